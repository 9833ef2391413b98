//! Smooth normals, worked out from a cell's neighbours so that they take no memory and follow every edit.

use super::cell::{Corners, Half, One, Place};
use super::storage::HeightGrid;
use crate::math::Slopes;
use crate::simd::{Floats, Ints, Mask, NAN, Portable, Scalar, Simd, prefetch};

/// The central difference; one-sided beside a hole or the border, and level between two.
#[inline(always)]
fn vertex_slope<F: Floats>(before: F, here: F, after: F, spacing: f32) -> F {
    let (has_before, has_after) = (before.is_number(), after.is_number());
    let rise = has_after.select(after, here) - has_before.select(before, here);
    rise / (has_before & has_after).select(here.splat(2.0 * spacing), spacing)
}

/// The height one step beyond a sample on the border, or NaN: from the sample's column and row, the axis, and
/// the side, 0 for low and 1 for high.
pub(crate) type Beyond<'a> = &'a dyn Fn([usize; 2], usize, usize) -> f32;

/// The eight samples around a cell: by axis, by side, and then along that side.
type Ring<F> = [[[F; 2]; 2]; 2];

impl HeightGrid {
    /// The slopes of the blend of the vertex normals at a cell's corners.
    #[inline(always)]
    pub(super) fn smooth_slopes<S: Simd>(
        &self,
        s: S,
        place: &Place<S::F>,
        half: Option<Half<S::M>>,
    ) -> Slopes<S::F> {
        let [[west, east], [north, south]] = self.ring(s, place);
        let own = self.corners(s, place.x.cell, place.z.cell);
        let n00 = self.vertex_normal(own.c00, [west[0], own.c10], [north[0], own.c01]);
        let n01 = self.vertex_normal(own.c01, [west[1], own.c11], [own.c00, south[0]]);
        let n10 = self.vertex_normal(own.c10, [own.c00, east[0]], [north[1], own.c11]);
        let n11 = self.vertex_normal(own.c11, [own.c01, east[1]], [own.c10, south[1]]);
        blend_normals(place, half, [n00, n01, n10, n11])
    }

    /// The smooth slopes at a point that has ground, on a grid that others continue.
    pub(crate) fn smooth_slopes_across(&self, [x, z]: [f32; 2], beyond: Beyond<'_>) -> [f32; 2] {
        let (s, x, z) = (Scalar, Scalar.splat(x), Scalar.splat(z));
        let own = self.lattice().locate(x, z);
        let (place, half) =
            if self.has_holes() { self.solid_piece(s, x, z, s.mask(1)) } else { (own, self.half(s, &own)) };
        let (cell, mut ring) = ([place.x.cell.0 as usize, place.z.cell.0 as usize], self.ring(s, &place));
        for (axis, samples) in [self.columns(), self.rows()].into_iter().enumerate() {
            for side in (0..2).filter(|&side| cell[axis] == side * (samples - 2)) {
                for (along, height) in ring[axis][side].iter_mut().enumerate() {
                    let steps = if axis == 0 { [side, along] } else { [along, side] };
                    *height = s.splat(beyond([cell[0] + steps[0], cell[1] + steps[1]], axis, side));
                }
            }
        }
        // The four corners share one vector.
        let (Corners { c00, c01, c10, c11 }, [[west, east], [north, south]]) =
            (self.corners(s, place.x.cell, place.z.cell), ring);
        let four = |heights: [One; 4]| Portable.load(&heights.map(|height| height.0), 0);
        let along_x = [four([west[0], west[1], c00, c01]), four([c10, c11, east[0], east[1]])];
        let along_z = [four([north[0], c00, north[1], c10]), four([c01, south[0], c11, south[1]])];
        let parts =
            self.vertex_normal(four([c00, c01, c10, c11]), along_x, along_z).map(|part| Portable.spill(part));
        let normals = [0, 1, 2, 3].map(|corner| [0, 1, 2].map(|axis| s.splat(parts[axis][corner])));
        let Slopes { x, z } = blend_normals(&place, half, normals);
        [x.0, z.0]
    }

    /// Hints that the rows before and after a triangle's cell will soon be read.
    #[inline]
    pub(crate) fn prefetch_ring(&self, triangle: u32) {
        let (column, row) = self.cell_of(triangle);
        for row in [row.wrapping_sub(1), row + 1] {
            prefetch(&self.pairs, row.wrapping_mul(self.columns()).wrapping_add(column));
        }
    }

    #[inline(always)]
    fn ring<S: Simd>(&self, s: S, place: &Place<S::F>) -> Ring<S::F> {
        let (column, row) = (place.x.cell, place.z.cell);
        let west = self.neighbour(s, column - 1, row, column.equals(0));
        let east = self.neighbour(s, column + 1, row, column.equals(self.columns() as u32 - 2));
        let north = self.neighbour(s, column, row - 1, row.equals(0));
        let south = self.neighbour(s, column, row + 1, row.equals(self.rows() as u32 - 2));
        [[[west.c00, west.c01], [east.c10, east.c11]], [[north.c00, north.c10], [south.c01, south.c11]]]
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

#[inline(always)]
fn blend_normals<F: Floats>(
    place: &Place<F>,
    half: Option<Half<F::M>>,
    [n00, n01, n10, n11]: [[F; 3]; 4],
) -> Slopes<F> {
    let mut normal = n00;
    for axis in 0..3 {
        let corners = Corners { c00: n00[axis], c01: n01[axis], c10: n10[axis], c11: n11[axis] };
        normal[axis] = place.fractions().blend(corners, half).value;
    }
    // Clamped ground is level along the clamped axis.
    let slopes = Slopes::of_normal(normal);
    Slopes { x: place.x.inside.select(slopes.x, 0.0), z: place.z.inside.select(slopes.z, 0.0) }
}
