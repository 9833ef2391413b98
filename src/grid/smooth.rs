//! Smooth normals, worked out from a cell's neighbours so that they take no memory and follow every edit.

use super::cell::{Corners, Fractions, Half, One, Place};
use super::storage::HeightGrid;
use super::tile::{ANTI, Cells, TRIANGLES, Tiles};
use crate::math::Slopes;
use crate::simd::{Floats, Ints, MAX_WIDTH, Mask, NAN, Portable, Scalar, Simd, step};

/// The first of four [flags](Cells::flags), for a cell on each of its grid's borders: by axis, and then by side.
const OUTERMOST: u32 = 1 << 8;

/// The central difference; one-sided beside a hole or the border, and level between two.
#[inline(always)]
fn vertex_slope<F: Floats>(before: F, here: F, after: F, spacing: F) -> F {
    let (has_before, has_after) = (before.is_number(), after.is_number());
    let rise = has_after.select(after, here) - has_before.select(before, here);
    rise / (has_before & has_after).select(spacing * 2.0, spacing)
}

/// The heights one step beyond two samples on the border, or NaN: from their columns and rows, the axis, and
/// the side, 0 for low and 1 for high.
pub(crate) type Beyond<'a> = &'a dyn Fn([[usize; 2]; 2], usize, usize) -> [f32; 2];

/// The eight samples around a cell: by axis, by side, and then along that side.
pub(crate) type Ring<F> = [[[F; 2]; 2]; 2];

impl HeightGrid {
    /// The slopes of the blend of the vertex normals at a cell's corners.
    #[inline(always)]
    pub(super) fn smooth_slopes<S: Simd>(
        &self,
        s: S,
        place: &Place<S::F>,
        half: Option<Half<S::M>>,
    ) -> Slopes<S::F> {
        let normals = corner_normals(
            self.corners(s, place.x.cell, place.z.cell),
            step!(s, self.ring(s, place)),
            self.spacings(s),
        );
        level_where_clamped(place, blend_normals(place.fractions(), half, normals))
    }

    /// Those of the samples around a cell that are beyond the border; NaN for the others.
    pub(crate) fn ring_beyond(&self, cell: [usize; 2], beyond: Beyond<'_>) -> Ring<f32> {
        let mut ring = [[[NAN; 2]; 2]; 2];
        for (axis, samples) in [self.columns(), self.rows()].into_iter().enumerate() {
            for side in (0..2).filter(|&side| cell[axis] == side * (samples - 2)) {
                let sample = |along| {
                    if axis == 0 {
                        [cell[0] + side, cell[1] + along]
                    } else {
                        [cell[0] + along, cell[1] + side]
                    }
                };
                ring[axis][side] = beyond([sample(0), sample(1)], axis, side);
            }
        }
        ring
    }

    /// The smooth slopes at a point that has ground, on a grid that others continue.
    pub(crate) fn smooth_slopes_across(&self, [x, z]: [f32; 2], beyond: Beyond<'_>) -> [f32; 2] {
        let (s, x, z) = (Scalar, Scalar.splat(x), Scalar.splat(z));
        let own = self.lattice().locate(x, z);
        let (place, half) =
            if self.has_holes() { self.solid_piece(s, x, z, s.mask(1)) } else { (own, self.half(s, &own)) };
        let (cell, mut ring) = ([place.x.cell.0 as usize, place.z.cell.0 as usize], self.ring(s, &place));
        let (heights, beyond) = (ring.as_flattened_mut().as_flattened_mut(), self.ring_beyond(cell, beyond));
        for (height, beyond) in heights.iter_mut().zip(beyond.as_flattened().as_flattened()) {
            *height = height.is_number().select(*height, *beyond);
        }
        // The four corners share one vector.
        let (Corners { c00, c01, c10, c11 }, [[west, east], [north, south]]) =
            (self.corners(s, place.x.cell, place.z.cell), ring);
        let four = |heights: [One; 4]| Portable.load(&heights.map(|height| height.0), 0);
        let along_x = [four([west[0], west[1], c00, c01]), four([c10, c11, east[0], east[1]])];
        let along_z = [four([north[0], c00, north[1], c10]), four([c01, south[0], c11, south[1]])];
        let parts = vertex_normal(four([c00, c01, c10, c11]), along_x, along_z, self.spacings(Portable))
            .map(|part| Portable.spill(part));
        let normals = [0, 1, 2, 3].map(|corner| [0, 1, 2].map(|axis| s.splat(parts[axis][corner])));
        let Slopes { x, z } = level_where_clamped(&place, blend_normals(place.fractions(), half, normals));
        [x.0, z.0]
    }

    #[inline(always)]
    fn spacings<S: Simd>(&self, s: S) -> [S::F; 2] {
        [s.splat(self.x.spacing), s.splat(self.z.spacing)]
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
}

impl<F: Floats> Tiles<F> {
    /// The flags of the cells that are on a border. None may be clamped.
    #[inline(always)]
    pub(crate) fn outermost(&self, cells: &Cells<F>, indices: F::I) -> F::I {
        let row = indices - (cells.near_triangle >> 1);
        let mut flags = row.splat(0);
        for (axis, cell) in [indices - row * self.row_length(), row].into_iter().enumerate() {
            let (flag, is_last) =
                (row.splat(OUTERMOST << (2 * axis)), cell.to_float().eq(self.axes[axis].last_cell));
            flags = flags | cell.equals(0).select(flag, 0) | is_last.select(flag << 1, 0);
        }
        flags
    }

    /// [`HeightGrid::smooth_slopes`] with another grid in each lane. `corners` reads the cells at some indices, and
    /// `beyond` has each lane's [`HeightGrid::ring_beyond`].
    #[inline(always)]
    pub(crate) fn smooth_slopes<S: Simd<F = F, I = F::I, M = F::M>>(
        &self,
        s: S,
        (indices, [u, v], flags, triangles): (S::I, [F; 2], S::I, S::I),
        beyond: &Ring<[f32; MAX_WIDTH]>,
        corners: impl Fn(S::I) -> [F; 4],
    ) -> Slopes<F> {
        // The cells on either side hold this one's corners. On a border, it stands in for the one that is missing.
        let (is_first, is_last) = (flags.has(OUTERMOST), flags.has(OUTERMOST << 1));
        let west = step!(s, corners(is_first.select(indices, indices - 1)));
        let east = step!(s, corners(is_last.select(indices, indices + 1)));
        let (north, south) =
            (step!(s, corners(indices - self.row_length())), step!(s, corners(indices + self.row_length())));
        let (c00, c01) = (is_first.select(west[0], west[2]), is_first.select(west[1], west[3]));
        let (c10, c11) = (is_last.select(east[2], east[0]), is_last.select(east[3], east[1]));
        let mut ring =
            [[[west[0], west[1]], [east[2], east[3]]], [[north[0], north[2]], [south[1], south[3]]]];
        for (side, (heights, beyond)) in
            ring.as_flattened_mut().iter_mut().zip(beyond.as_flattened()).enumerate()
        {
            let is_beyond = flags.has(OUTERMOST << side);
            *heights = [
                is_beyond.select(s.load(&beyond[0], 0), heights[0]),
                is_beyond.select(s.load(&beyond[1], 0), heights[1]),
            ];
        }
        let spacings = [self.axes[0].spacing, self.axes[1].spacing];
        let normals = step!(s, corner_normals(Corners { c00, c01, c10, c11 }, ring, spacings));
        let (fractions, is_flat) = (Fractions { u, v }, flags.has(TRIANGLES));
        let curved = step!(s, blend_normals(fractions, None, normals));
        if !is_flat.any() {
            return curved;
        }
        let half = Half { anti: flags.has(ANTI), far: triangles.has(1) };
        let flat = step!(s, blend_normals(fractions, Some(half), normals));
        Slopes { x: is_flat.select(flat.x, curved.x), z: is_flat.select(flat.z, curved.z) }
    }
}

/// Where flags from [`Tiles::outermost`] name any border.
#[inline(always)]
pub(crate) fn is_outermost<I: Ints>(flags: I) -> I::M {
    !(flags & (15 * OUTERMOST)).equals(0)
}

#[inline(always)]
fn vertex_normal<F: Floats>(here: F, along_x: [F; 2], along_z: [F; 2], spacings: [F; 2]) -> [F; 3] {
    let x = vertex_slope(along_x[0], here, along_x[1], spacings[0]);
    Slopes { x, z: vertex_slope(along_z[0], here, along_z[1], spacings[1]) }.normal()
}

#[inline(always)]
fn corner_normals<F: Floats>(
    own: Corners<F>,
    [[west, east], [north, south]]: Ring<F>,
    spacings: [F; 2],
) -> [[F; 3]; 4] {
    [
        vertex_normal(own.c00, [west[0], own.c10], [north[0], own.c01], spacings),
        vertex_normal(own.c01, [west[1], own.c11], [own.c00, south[0]], spacings),
        vertex_normal(own.c10, [own.c00, east[0]], [north[1], own.c11], spacings),
        vertex_normal(own.c11, [own.c01, east[1]], [own.c10, south[1]], spacings),
    ]
}

#[inline(always)]
fn blend_normals<F: Floats>(
    fractions: Fractions<F>,
    half: Option<Half<F::M>>,
    [n00, n01, n10, n11]: [[F; 3]; 4],
) -> Slopes<F> {
    let mut normal = n00;
    for axis in 0..3 {
        let corners = Corners { c00: n00[axis], c01: n01[axis], c10: n10[axis], c11: n11[axis] };
        normal[axis] = fractions.blend(corners, half).value;
    }
    Slopes::of_normal(normal)
}

/// Clamped ground is level along the clamped axis.
#[inline(always)]
fn level_where_clamped<F: Floats>(place: &Place<F>, slopes: Slopes<F>) -> Slopes<F> {
    Slopes { x: place.x.inside.select(slopes.x, 0.0), z: place.z.inside.select(slopes.z, 0.0) }
}
