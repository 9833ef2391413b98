//! The midphase: which of a shape's cells or triangles get the exact test of a ray.

use super::kind::Shape;
use crate::batch::{Detail, SurfacePoint};
use crate::geometry::{Intersections, Line};
use crate::grid::HeightGrid;
use crate::simd::Engine;

/// The kernels walk their indexes; the reference offers everything. The exact tests alone decide the answer.
pub(crate) trait Midphase: Sync {
    /// Offers every intersection that is still wanted.
    fn cast_line(&self, shape: Shape<'_>, line: &Line, intersections: &mut Intersections<'_>);
    /// The ground at a point, which tells whether a ray or a sphere starts under it.
    fn surface_at(&self, grid: &HeightGrid, x: f32, z: f32) -> Option<SurfacePoint>;
    /// Whether a terrain skips the layers that its index rules out.
    fn culls_layers(&self) -> bool;
}

impl Midphase for Engine {
    fn cast_line(&self, shape: Shape<'_>, line: &Line, intersections: &mut Intersections<'_>) {
        match shape {
            Shape::Grid(grid) => grid.cast_line(*self, line, intersections),
            Shape::Mesh(mesh) => mesh.cast_line(*self, line, intersections),
        }
    }

    fn surface_at(&self, grid: &HeightGrid, x: f32, z: f32) -> Option<SurfacePoint> {
        grid.sample_point(x, z, Detail::Face)
    }

    fn culls_layers(&self) -> bool {
        true
    }
}
