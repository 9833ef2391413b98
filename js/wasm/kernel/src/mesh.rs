//! Builds a triangle mesh.

use std::sync::Arc;

use groundline::{TriangleMesh, Winding};
use wasm_bindgen::prelude::*;

use crate::ground::{Ground, Kind};
use crate::stage::{Stage, With};

const WINDINGS: [Winding; 3] = [Winding::Either, Winding::CounterClockwise, Winding::Clockwise];

#[wasm_bindgen]
impl Ground {
    /// The objects' vertices and triangles lie one after another, in the order of `names`.
    pub fn mesh(stage: &mut Stage, names: Vec<String>, floors: Vec<String>) -> Option<Ground> {
        stage.run(|arguments| {
            let mut mesh = TriangleMesh::builder()
                .with(arguments.choice(&WINDINGS), |mesh, winding| mesh.floor_winding(winding))
                .with(arguments.value(), |mesh, radians| mesh.floor_max_slope(radians))
                .with(arguments.flag(), |mesh, wanted| mesh.rays(wanted))
                .with(arguments.flag(), |mesh, wanted| mesh.smooth_normals(wanted))
                .with(arguments.value(), |mesh, radians| mesh.crease_angle(radians))
                .with(arguments.input(), |mesh, materials| mesh.materials(materials));
            let (sizes, matrices) = (arguments.column::<[u32; 3]>(), arguments.column::<[[f32; 4]; 4]>());
            let (mut positions, mut triangles) = (&*arguments.column(), &*arguments.column());
            for ((name, &[vertices, faces, is_moved]), matrix) in names.into_iter().zip(&*sizes).zip(matrices)
            {
                let own = positions.split_off(..vertices as usize).zip(triangles.split_off(..faces as usize));
                let (positions, triangles) = own.ok_or("the objects' sizes do not add up")?;
                mesh = match is_moved {
                    0 => mesh.object(name, positions, triangles),
                    _ => mesh.transformed_object(
                        name,
                        positions,
                        triangles,
                        matrix.map(|[x, y, z, _]| [x, y, z]),
                    ),
                };
            }
            let mesh = floors.into_iter().fold(mesh, |mesh, text| mesh.floor_objects_containing(text));
            Ok(Self(Kind::Mesh(Arc::new(mesh.build()?))))
        })
    }
}
