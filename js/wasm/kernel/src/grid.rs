//! Builds and edits a height grid.

use std::sync::Arc;

use groundline::io::SURFACES;
use groundline::{HeightGrid, Outside};
use wasm_bindgen::prelude::*;

use crate::ground::{Ground, Kind};
use crate::stage::{Stage, With};

#[wasm_bindgen(js_name = surfaceNames)]
pub fn surface_names() -> String {
    SURFACES.map(|(name, _)| name).join(" ")
}

#[wasm_bindgen]
impl Ground {
    pub fn grid(stage: &mut Stage) -> Option<Ground> {
        stage.run(|arguments| {
            let [columns, rows] = [(); 2].map(|()| arguments.given::<u32>() as usize);
            let grid = HeightGrid::builder(columns, rows)
                .with(arguments.value::<[f32; 2]>(), |grid, [x, z]| grid.spacing(x, z))
                .with(arguments.value::<[f32; 3]>(), |grid, origin| grid.origin(origin))
                .with(arguments.value(), |grid, scale| grid.height_scale(scale))
                .with(arguments.choice(&SURFACES), |grid, (_, surface)| grid.surface(surface))
                .with(arguments.choice(&[Outside::Miss, Outside::Clamp]), |grid, rule| grid.outside(rule))
                .with(arguments.input(), |grid, materials| grid.materials(materials))
                .build(arguments.column())?;
            Ok(Self(Kind::Grid(Arc::new(grid))))
        })
    }

    #[wasm_bindgen(js_name = setHeights)]
    pub fn set_heights(&mut self, stage: &mut Stage) -> bool {
        let Kind::Grid(grid) = &mut self.0 else { unreachable!() };
        let done = stage.run(|arguments| {
            let [column, row, columns, rows] = [(); 4].map(|()| arguments.given::<u32>() as usize);
            let (columns, rows) = (column..column.saturating_add(columns), row..row.saturating_add(rows));
            Ok(Arc::make_mut(grid).set_heights(columns, rows, arguments.column())?)
        });
        done.is_some()
    }

    pub fn triangles(&self, stage: &mut Stage) -> Option<Triangles> {
        let Kind::Grid(grid) = &self.0 else { unreachable!() };
        let (positions, indices) = stage.run(|_| Ok(grid.try_triangles()?))?;
        Some(Triangles { positions: positions.into_flattened(), indices: indices.into_flattened() })
    }
}

/// A grid's surface. Each part can be taken once, so that it is not copied twice.
#[wasm_bindgen]
pub struct Triangles {
    positions: Vec<f32>,
    indices: Vec<u32>,
}

#[wasm_bindgen]
impl Triangles {
    pub fn positions(&mut self) -> Vec<f32> {
        std::mem::take(&mut self.positions)
    }

    pub fn indices(&mut self) -> Vec<u32> {
        std::mem::take(&mut self.indices)
    }
}
