//! Scan conversion of a vector of sites: which cells of each row of its grid each one overlaps.

use super::tile::Tiles;
use crate::simd::{Floats, Mask};

/// A site that reaches into a cell by less than this share of it does not overlap it. So one that lies along the grid's
/// lines gets the same cells however they round.
const GRAZE: f32 = 1.0 / 1024.0;

/// Sites in their grids' cells. Those are numbered from -2 to one more than a grid has, so that the ring just beyond the
/// border is told from all that is further out.
#[derive(Clone, Copy)]
pub(crate) struct Outlines<F: Floats> {
    /// The count of the grid's cells along x and z.
    pub(crate) counts: [F; 2],
    /// The first and the last row.
    pub(crate) rows: [F; 2],
    /// Where it is a rectangle along the grid's axes, so that all its rows are alike.
    pub(super) is_upright: F::M,
    centre: [F; 2],
    /// Half its width along x.
    reach: F,
    /// For each pair of opposite sides, the separating axis test as a span of x: how far its middle moves with each row,
    /// and half its width. A disc has its radius in rows, and its columns for each row, in the first.
    slabs: [[F; 2]; 2],
    are_discs: bool,
}

/// The first and the last of so many cells that a span overlaps.
#[inline(always)]
fn cells<F: Floats>([low, high]: [F; 2], count: F) -> [F; 2] {
    let first = low.max(low.splat(-2.0)).min(count + 1.0).floor();
    [first, (-(-high).max(-count - 2.0).min(low.splat(1.0)).floor() - 1.0).max(first)]
}

impl<F: Floats> Outlines<F> {
    /// From the numbers of each [`Site`](crate::batch::Site), in its grid's coordinates.
    #[inline(always)]
    pub(crate) fn new(tiles: &Tiles<F>, [x, z, across, along, sin, cos]: [F; 6], are_discs: bool) -> Self {
        let ([columns, rows], zero) = (tiles.axes, x.splat(0.0));
        let (graze, aspect) = (columns.spacing.min(rows.spacing) * GRAZE, rows.spacing * columns.per_unit);
        let (across, along) = ((across - graze).max(zero), (along - graze).max(zero));
        let (mut wide, mut deep, mut slabs) = (across, along, [[along * rows.per_unit, aspect]; 2]);
        if !are_discs {
            (wide, deep) = (cos.abs() * across + sin.abs() * along, sin.abs() * across + cos.abs() * along);
            for (slab, [half, normal_x, minus_z]) in
                slabs.iter_mut().zip([[across, cos, sin], [along, sin, -cos]])
            {
                // A pair of sides that runs along x bounds no more than the rows do.
                let (lean, is_bound) = (minus_z / normal_x * aspect, normal_x.abs().gt(x.splat(1e-6)));
                let half = half / normal_x.abs() * columns.per_unit + lean.abs() * 0.5;
                *slab = [is_bound.select(lean, 0.0), is_bound.select(half, f32::INFINITY)];
            }
        }
        let (centre, deep) = (
            [(x - columns.origin) * columns.per_unit, (z - rows.origin) * rows.per_unit],
            deep * rows.per_unit,
        );
        let counts = [columns.last_cell + 1.0, rows.last_cell + 1.0];
        // The sine of a quarter turn's float is not quite zero.
        let is_upright = (sin * cos).abs().lt(x.splat(if are_discs { 0.0 } else { 1e-6 }));
        for slab in &mut slabs {
            slab[1] = (!is_upright).select(slab[1], f32::INFINITY);
        }
        let rows = cells([centre[1] - deep, centre[1] + deep], counts[1]);
        Self { counts, rows, is_upright, centre, reach: wide * columns.per_unit, slabs, are_discs }
    }

    /// The first and the last cell of a row of each, which must be among its rows.
    #[inline(always)]
    pub(crate) fn spans(&self, rows: F) -> [F; 2] {
        let (down, zero) = ((rows + 0.5) - self.centre[1], rows.splat(0.0));
        let (mut left, mut right) = (-self.reach, self.reach);
        if self.are_discs {
            let ([radius, aspect], nearest) = (self.slabs[0], (down.abs() - 0.5).max(zero));
            right = (((radius + nearest) * (radius - nearest)).max(zero).sqrt() * aspect).min(right);
            left = -right;
        } else {
            for [lean, half] in self.slabs {
                (left, right) = ((down * lean - half).max(left), (down * lean + half).min(right));
            }
        }
        cells([left + self.centre[0], right + self.centre[0]], self.counts[0])
    }
}
