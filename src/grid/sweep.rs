//! A sphere's search through the pyramid, nearest block first.

use std::ops::Range;

use glam::DVec3;

use super::axis::Axis;
use super::pyramid::Pyramid;
use super::storage::HeightGrid;
use super::surface::Surface;
use crate::batch::Bounds;
use crate::geometry::sphere::{Search, take_least};
use crate::math::widen;

const FAN: usize = Pyramid::FAN;

impl HeightGrid {
    /// Offers every cell that the sphere may touch first.
    pub(crate) fn sweep_sphere(&self, search: &mut Search) {
        let Bounds { min, max } = search.swept_box();
        let cells = [cells_near(&self.x, min[0], max[0]), cells_near(&self.z, min[2], max[2])];
        self.offer_block(search, self.pyramid.levels.len() - 1, [0, 0], &cells);
    }

    /// Opens the children of a block that lie within `cells`, nearest first. Those of the finest level are
    /// cells.
    fn offer_block(&self, search: &mut Search, level: usize, block: [usize; 2], cells: &[Range<usize>; 2]) {
        let below = level.checked_sub(1).map(|below| &self.pyramid.levels[below]);
        let shift = below.map_or(0, |below| below.shift);
        let [columns, rows] = [0, 1].map(|axis| {
            (block[axis] * FAN).max(cells[axis].start >> shift)
                ..((block[axis] + 1) * FAN).min(cells[axis].end.div_ceil(1 << shift))
        });
        let mut ranks = [None; FAN * FAN];
        let ranks = &mut ranks[..columns.len() * rows.len()];
        let child =
            |index: usize| [columns.start + index % columns.len(), rows.start + index / columns.len()];
        for (index, rank) in ranks.iter_mut().enumerate() {
            let [column, row] = child(index);
            let [low, high] =
                below.map_or_else(|| self.cell_range(column, row), |level| level.range(column, row));
            if low <= high {
                let line = |axis: &Axis, block: usize| axis.line((block << shift).min(axis.samples - 1));
                let min = [line(&self.x, column), low, line(&self.z, row)];
                *rank = search.rank_box(min, [line(&self.x, column + 1), high, line(&self.z, row + 1)]);
            }
        }
        while let Some((index, _)) = take_least(ranks).filter(|&(_, rank)| search.wants(rank)) {
            match below {
                Some(_) => self.offer_block(search, level - 1, child(index), cells),
                None => self.offer_cell(search, child(index)),
            }
        }
    }

    fn cell_range(&self, column: usize, row: usize) -> [f32; 2] {
        self.range_of_samples([column..column + 2, row..row + 2])
    }

    /// Offers the cell's patch or triangles, where they are ground.
    pub(crate) fn offer_cell(&self, search: &mut Search, [column, row]: [usize; 2]) {
        let corner = |[column, row]: [usize; 2]| -> DVec3 {
            widen([self.x.line(column), self.height(column, row), self.z.line(row)])
        };
        let (number, halves) =
            (2 * (row * (self.columns() - 1) + column) as u32, self.cell_triangles(column, row));
        if self.surface != Surface::Bilinear {
            for (number, half) in (number..).zip(halves) {
                half.into_iter().for_each(|samples| search.offer_triangle(number, samples.map(corner)));
            }
        } else if halves[0].is_some() {
            let samples = [[column, row], [column, row + 1], [column + 1, row], [column + 1, row + 1]];
            search.offer_patch(number, samples.map(corner));
        }
    }
}

/// The cells that a stretch of an axis meets. Rounding moves a grid line by up to half a cell, so the
/// stretch is widened by three quarters of one.
fn cells_near(axis: &Axis, from: f32, to: f32) -> Range<usize> {
    let cell = |at: f32, spare: f64| {
        ((f64::from(at) - f64::from(axis.origin)) / f64::from(axis.spacing) + spare) as usize
    };
    cell(from, -0.75).min(axis.samples - 2)..cell(to, 0.75).min(axis.samples - 2) + 1
}
