//! parry's `HeightField`, `TriMesh` and `Compound`.

use std::rc::Rc;
use std::time::Duration;

use parry3d::math::{Pose, Vector};
use parry3d::query::{Ray, RayCast};
use parry3d::shape::{CompositeShapeRef, Compound, HeightField, HeightFieldCellStatus, SharedShape, TriMesh};
use parry3d::utils::Array2;

use crate::common::scenes::{GridScene, MeshScene};
use crate::{SingleRays, Structure, Town, timed};

/// A field around the origin, and the time that parry took to build it.
pub(crate) fn field(scene: &GridScene) -> (HeightField, Duration) {
    let (side, extent) = (scene.side, (scene.side - 1) as f32);
    let z_fastest = (0..side * side).map(|index| scene.heights[index % side * side + index / side]).collect();
    let (mut field, build_time) =
        timed(|| HeightField::new(Array2::new(side, side, z_fastest), Vector::new(extent, 1.0, extent)));
    // The scenes use the main diagonal, which is not parry's default.
    field.cells_statuses_mut().data_mut().fill(HeightFieldCellStatus::ZIGZAG_SUBDIVISION);
    (field, build_time)
}

/// A compound cannot hold a `TriMesh`, so each deck is its triangles.
#[inline(never)]
pub fn compound(town: &Town) -> Structure {
    let (compound, build_time) = timed(|| {
        let tiles = town.tiles.iter().map(|&([x, y, z], ref tile)| {
            let half = (tile.side - 1) as f32 / 2.0;
            (Pose::translation(x + half, y, z + half), SharedShape::new(field(tile).0))
        });
        let corners = town
            .deck
            .triangles
            .iter()
            .map(|corners| corners.map(|at| Vector::from(town.deck.positions[at as usize])));
        let deck: Vec<_> = corners.map(|[a, b, c]| SharedShape::triangle(a, b, c)).collect();
        let decks = town
            .decks
            .iter()
            .flat_map(|&[x, y, z]| deck.iter().map(move |part| (Pose::translation(x, y, z), part.clone())));
        Compound::new(tiles.chain(decks).collect())
    });
    let call = WithNormal { shape: Rc::new(compound), centre: Vector::ZERO };
    Structure { name: "Compound", build_time, bytes: 0, calls: vec![("ray and normal", Box::new(call))] }
}

#[inline(never)]
pub fn height_field(scene: &GridScene) -> Structure {
    let ((field, build_time), extent) = (field(scene), (scene.side - 1) as f32);
    let bytes = size_of_val(field.heights().data()) + size_of_val(field.cells_statuses().data());
    let call = WithNormal { shape: Rc::new(field), centre: Vector::new(extent / 2.0, 0.0, extent / 2.0) };
    Structure { name: "HeightField", build_time, bytes, calls: vec![("ray and normal", Box::new(call))] }
}

#[inline(never)]
pub fn tri_mesh(scene: &MeshScene) -> Structure {
    let (vertices, indices) = (scene.positions.iter().map(|&p| p.into()).collect(), scene.triangles.clone());
    let (mesh, build_time) = timed(|| TriMesh::new(vertices, indices).expect("the scene has triangles"));
    let mesh = Rc::new(mesh);
    Structure {
        name: "TriMesh",
        build_time,
        bytes: mesh.total_memory_size(),
        calls: vec![
            ("ray and normal", Box::new(WithNormal { shape: mesh.clone(), centre: Vector::ZERO })),
            ("ray, then normal", Box::new(NormalAfter(mesh))),
        ],
    }
}

/// The call that finds the normal with the hit.
struct WithNormal<Shape> {
    shape: Rc<Shape>,
    /// Where the shape's local origin lies in the scene.
    centre: Vector,
}

impl<Shape: RayCast> SingleRays for WithNormal<Shape> {
    #[inline(always)]
    fn cast_down(&self, origin: [f32; 3]) -> Option<(f32, [f32; 3])> {
        let ray = Ray::new(Vector::from(origin) - self.centre, Vector::NEG_Y);
        let hit = self.shape.cast_local_ray_and_get_normal(&ray, f32::MAX, false)?;
        Some((hit.time_of_impact, hit.normal.into()))
    }

    #[inline(always)]
    fn any_hit(&self, origin: [f32; 3], reach: [f32; 3]) -> bool {
        self.shape.intersects_local_ray(&Ray::new(Vector::from(origin) - self.centre, reach.into()), 1.0)
    }
}

/// Only the cast without a normal uses parry's SIMD box test, so it can be faster to add the normal after.
struct NormalAfter(Rc<TriMesh>);

impl SingleRays for NormalAfter {
    #[inline(always)]
    fn cast_down(&self, origin: [f32; 3]) -> Option<(f32, [f32; 3])> {
        let ray = Ray::new(origin.into(), Vector::NEG_Y);
        let (triangle, distance) = CompositeShapeRef(&*self.0).cast_local_ray(&ray, f32::MAX, false)?;
        Some((distance, self.0.triangle(triangle).scaled_normal().into()))
    }

    #[inline(always)]
    fn any_hit(&self, origin: [f32; 3], reach: [f32; 3]) -> bool {
        self.0.cast_local_ray(&Ray::new(origin.into(), reach.into()), 1.0, false).is_some()
    }
}
