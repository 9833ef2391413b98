//! Scan conversion of a site: which cells of each row of a grid it overlaps.

use super::storage::HeightGrid;
use crate::batch::Site;
use crate::math::{greater, lesser};
use crate::simd::{Floats, Scalar, Simd};

/// A site that reaches into a cell by less than this share of it does not overlap it. So one that lies along the grid's
/// lines gets the same cells however they round.
const GRAZE: f32 = 1.0 / 1024.0;

/// A site in a grid's coordinates. Its cells are numbered from -2 to one more than the grid has, so that the ring just
/// beyond the border is told from all that is further out.
#[derive(Clone, Copy, Default)]
pub(crate) struct Outline {
    /// In cells.
    centre: [f32; 2],
    /// The first and the last column, and the first and the last row.
    pub(crate) bounds: [[i32; 2]; 2],
    /// Half its width along x, in cells.
    reach: f32,
    /// For each pair of opposite sides, the separating axis test as a span of x: how far its middle moves with each row,
    /// and half its width. A disc has its radius in rows, and its columns for each row, in the first.
    slabs: [[f32; 2]; 2],
    is_disc: bool,
}

/// The first and the last of so many cells that a span overlaps.
#[inline(always)]
fn cells<F: Floats>([low, high]: [F; 2], count: f32) -> [F; 2] {
    let first = low.clamp(-2.0, count + 1.0).floor();
    [first, (-(-high).clamp(-count - 2.0, 1.0).floor() - 1.0).max(first)]
}

impl Outline {
    #[inline(always)]
    pub(crate) fn new(grid: &HeightGrid, site: &Site) -> Self {
        let (HeightGrid { x, z, .. }, [sin, cos]) = (grid, site.ahead);
        let graze = GRAZE * lesser(x.spacing, z.spacing);
        let half = [greater(site.half[0] - graze, 0.0), greater(site.half[1] - graze, 0.0)];
        let centre = [(site.centre[0] - x.origin) * x.per_unit, (site.centre[1] - z.origin) * z.per_unit];
        let ([wide, deep], aspect) = (Site { half, ..*site }.reach(), z.spacing * x.per_unit);
        let bounds = |centre: f32, reach: f32, samples: usize| {
            let [first, last] =
                cells([Scalar.splat(centre - reach), Scalar.splat(centre + reach)], (samples - 1) as f32);
            [first.0 as i32, last.0 as i32]
        };
        // A pair of sides that runs along x bounds no more than the rows do.
        let slab = |half: f32, across: f32, along: f32| {
            let per_unit = 1.0 / across;
            let lean = along * per_unit * aspect;
            if across.abs() < 1e-6 {
                [0.0, f32::INFINITY]
            } else {
                [lean, half * per_unit.abs() * x.per_unit + 0.5 * lean.abs()]
            }
        };
        Self {
            centre,
            bounds: [
                bounds(centre[0], wide * x.per_unit, x.samples),
                bounds(centre[1], deep * z.per_unit, z.samples),
            ],
            reach: wide * x.per_unit,
            slabs: if site.is_disc {
                [[deep * z.per_unit, aspect]; 2]
            } else {
                [slab(half[0], cos, sin), slab(half[1], sin, -cos)]
            },
            is_disc: site.is_disc,
        }
    }

    /// The first and the last cell of each of some rows, which must be within its bounds.
    #[inline(always)]
    pub(crate) fn spans<F: Floats>(&self, grid: &HeightGrid, rows: F) -> [F; 2] {
        let (down, zero) = ((rows + 0.5) - self.centre[1], rows.splat(0.0));
        let (mut left, mut right) = (rows.splat(-self.reach), rows.splat(self.reach));
        if self.is_disc {
            let ([radius, aspect], nearest) = (self.slabs[0], (down.abs() - 0.5).max(zero));
            right = (((nearest + radius) * (-nearest + radius)).max(zero).sqrt() * aspect).min(right);
            left = -right;
        } else {
            for [lean, half] in self.slabs {
                (left, right) = ((down * lean - half).max(left), (down * lean + half).min(right));
            }
        }
        cells([left + self.centre[0], right + self.centre[0]], (grid.columns() - 1) as f32)
    }

    #[inline]
    pub(crate) fn is_within(&self, grid: &HeightGrid) -> bool {
        let [[west, east], [north, south]] = self.bounds;
        west >= 0 && north >= 0 && east < grid.columns() as i32 - 1 && south < grid.rows() as i32 - 1
    }

    /// For each of the grid's borders, the first and the last of the cells just beyond it that it overlaps, as columns
    /// and rows.
    pub(crate) fn beyond(&self, grid: &HeightGrid) -> [Option<[[i32; 2]; 2]>; 4] {
        let ([[west, east], [north, south]], mut runs) = (self.bounds, [None; 4]);
        let [columns, rows] = [grid.columns(), grid.rows()].map(|samples| samples as i32 - 1);
        let is_within = west >= 0 && east < columns;
        for row in (north.max(-1)..=south.min(rows)).filter(|&row| !is_within || row == -1 || row == rows) {
            let [first, last] = self.spans(grid, Scalar.splat(row as f32)).map(|column| column.0 as i32);
            if (row == -1 || row == rows) && first <= columns && last >= -1 {
                runs[usize::from(row == rows)] = Some([[first.max(-1), row], [last.min(columns), row]]);
            }
            for (run, column) in runs[2..].iter_mut().zip([-1, columns]) {
                if (first..=last).contains(&column) {
                    *run = Some([run.map_or([column, row], |[start, _]| start), [column, row]]);
                }
            }
        }
        runs
    }
}
