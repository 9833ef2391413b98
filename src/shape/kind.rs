//! Which of the two a shape is, and its heights.

use crate::batch::{Bounds, Detail, Found, Points, SurfacePoint};
use crate::grid::HeightGrid;
use crate::ids::NO_INDEX;
use crate::mesh::TriangleMesh;
use crate::simd::Engine;

/// A borrowed grid or mesh. Other crates cannot name it.
#[derive(Clone, Copy, Debug)]
pub enum Shape<'a> {
    Grid(&'a HeightGrid),
    Mesh(&'a TriangleMesh),
}

impl Shape<'_> {
    /// The surface under a block of points.
    #[inline]
    pub(crate) fn sample_block(self, engine: Engine, points: &Points<'_>, found: &mut Found<'_>) {
        match self {
            Self::Grid(grid) => grid.sample_block(engine, points, found),
            Self::Mesh(mesh) => mesh.sample_block(engine, points, found),
        }
    }

    /// [`sample_block`](Self::sample_block) at width one. An infinite ceiling is none.
    #[inline(always)]
    pub(crate) fn sample_point(self, x: f32, z: f32, ceiling: f32, detail: Detail) -> Option<SurfacePoint> {
        match self {
            Self::Grid(grid) => grid.sample_point(x, z, detail),
            Self::Mesh(mesh) => mesh.sample_point(x, z, ceiling, detail),
        }
    }

    /// Whether the answer can depend on the ceiling.
    #[inline]
    pub(crate) fn has_storeys(self) -> bool {
        matches!(self, Self::Mesh(_))
    }

    /// The object that a triangle belongs to.
    #[inline]
    pub(crate) fn object(self, triangle: u32) -> u32 {
        match self {
            Self::Grid(_) => NO_INDEX,
            // Most props are one object, and reading a record is a cache miss.
            Self::Mesh(mesh) if mesh.object_count() == 1 => 0,
            Self::Mesh(mesh) => mesh.records[triangle as usize].object(),
        }
    }

    /// A triangle's material. Clamped ground has a number beyond any list, and so none.
    #[inline]
    pub(crate) fn material(self, triangle: u32) -> u8 {
        let material = match self {
            Self::Grid(grid) => grid.materials.get(triangle as usize / 2),
            Self::Mesh(mesh) => mesh.materials.get(triangle as usize),
        };
        material.copied().unwrap_or(0)
    }

    pub(crate) fn checksum(self) -> u64 {
        match self {
            Self::Grid(grid) => grid.content_checksum(),
            Self::Mesh(mesh) => mesh.content_checksum(),
        }
    }

    #[inline]
    pub(crate) fn bounds(self) -> Option<Bounds> {
        match self {
            Self::Grid(grid) => grid.extent(),
            Self::Mesh(mesh) => mesh.extent,
        }
    }
}
