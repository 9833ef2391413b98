//! Smooth normals, worked out from a cell's neighbours so that they take no memory and follow every edit.

use super::cell::{Corners, Half, Place};
use super::storage::HeightGrid;
use crate::math::Slopes;
use crate::simd::{Floats, Ints, Mask, NAN, Simd};

/// The central difference; one-sided beside a hole or the border, and level between two.
#[inline(always)]
fn vertex_slope<F: Floats>(before: F, here: F, after: F, spacing: f32) -> F {
    let (has_before, has_after) = (before.is_number(), after.is_number());
    let rise = has_after.select(after, here) - has_before.select(before, here);
    rise / (has_before & has_after).select(here.splat(2.0 * spacing), spacing)
}

impl HeightGrid {
    /// The slopes of the blend of the vertex normals at a cell's corners.
    #[inline(always)]
    pub(super) fn smooth_slopes<S: Simd>(
        &self,
        s: S,
        place: &Place<S::F>,
        half: Option<Half<S::M>>,
    ) -> Slopes<S::F> {
        let (column, row) = (place.x.cell, place.z.cell);
        let own = self.corners(s, column, row);
        let west = self.neighbour(s, column - 1, row, column.equals(0));
        let east = self.neighbour(s, column + 1, row, column.equals(self.columns() as u32 - 2));
        let north = self.neighbour(s, column, row - 1, row.equals(0));
        let south = self.neighbour(s, column, row + 1, row.equals(self.rows() as u32 - 2));
        let n00 = self.vertex_normal(own.c00, [west.c00, own.c10], [north.c00, own.c01]);
        let n01 = self.vertex_normal(own.c01, [west.c01, own.c11], [own.c00, south.c01]);
        let n10 = self.vertex_normal(own.c10, [own.c00, east.c10], [north.c10, own.c11]);
        let n11 = self.vertex_normal(own.c11, [own.c01, east.c11], [own.c10, south.c11]);
        let mut normal = n00;
        for axis in 0..3 {
            let corners = Corners { c00: n00[axis], c01: n01[axis], c10: n10[axis], c11: n11[axis] };
            normal[axis] = place.fractions().blend(corners, half).value;
        }
        // Clamped ground is level along the clamped axis.
        let slopes = Slopes::of_normal(normal);
        Slopes { x: place.x.inside.select(slopes.x, 0.0), z: place.z.inside.select(slopes.z, 0.0) }
    }

    /// A cell's corners; NaN where the cell is `missing`, whatever was read there.
    #[inline(always)]
    fn neighbour<S: Simd>(&self, s: S, column: S::I, row: S::I, missing: S::M) -> Corners<S::F> {
        let (Corners { c00, c01, c10, c11 }, nan) = (self.corners(s, column, row), s.splat(NAN));
        Corners {
            c00: missing.select(nan, c00),
            c01: missing.select(nan, c01),
            c10: missing.select(nan, c10),
            c11: missing.select(nan, c11),
        }
    }

    #[inline(always)]
    fn vertex_normal<F: Floats>(&self, here: F, along_x: [F; 2], along_z: [F; 2]) -> [F; 3] {
        let x = vertex_slope(along_x[0], here, along_x[1], self.x.spacing);
        Slopes { x, z: vertex_slope(along_z[0], here, along_z[1], self.z.spacing) }.normal()
    }
}
