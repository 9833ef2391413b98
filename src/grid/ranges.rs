//! Keeps the pyramid up to date, and reads ranges of heights from it.

use std::ops::Range;

use super::pyramid::{EMPTY, Level, Pyramid, union};
use super::rectangle::{check_rectangle, places};
use super::storage::HeightGrid;
use crate::Error;
use crate::batch::Detail;
use crate::simd::{Engine, Mask, Simd, dispatch};

impl HeightGrid {
    /// The lowest and the highest ground in a rectangle of samples, exactly, or `None` if there is none. A
    /// sample that holes have left with no ground does not count. The cost follows the rectangle's outline,
    /// not its area.
    ///
    /// # Errors
    /// A range that runs backwards or off the grid.
    pub fn height_range(&self, columns: Range<usize>, rows: Range<usize>) -> Result<Option<[f32; 2]>, Error> {
        let samples = [columns, rows];
        check_rectangle(&samples, [self.columns(), self.rows()], ["columns", "rows"])?;
        let range = self.range_in_block(self.pyramid.levels.len() - 1, [0, 0], &samples);
        Ok((range[0] <= range[1]).then_some(range))
    }

    /// The lowest and the highest ground of a block.
    #[inline]
    pub(crate) fn block_range(&self, level: &Level, block @ [column, row]: [usize; 2]) -> [f32; 2] {
        let kept = level.ranges.get(row * level.size[0] + column).copied();
        kept.unwrap_or_else(|| self.range_of_samples(self.block_samples(level.shift, block)))
    }

    fn range_in_block(&self, level: usize, block: [usize; 2], wanted: &[Range<usize>; 2]) -> [f32; 2] {
        let own = self.block_samples(self.pyramid.levels[level].shift, block);
        let shared =
            [0, 1].map(|axis| own[axis].start.max(wanted[axis].start)..own[axis].end.min(wanted[axis].end));
        if shared.iter().any(Range::is_empty) {
            return EMPTY;
        }
        if shared == own {
            return self.block_range(&self.pyramid.levels[level], block);
        }
        let Some(below) = level.checked_sub(1) else { return self.range_of_samples(shared) };
        let children = blocks_within(&self.pyramid.levels[below], block);
        children.map(|child| self.range_in_block(below, child, wanted)).fold(EMPTY, union)
    }

    /// Brings the pyramid up to date after a change to these samples, which must be on the grid.
    pub(crate) fn refresh_pyramid(&mut self, columns: Range<usize>, rows: Range<usize>) {
        if columns.is_empty() || rows.is_empty() {
            return;
        }
        let blocks = |level: &Level| [level.holding(0, &columns), level.holding(1, &rows)];
        let smallest = blocks(&self.pyramid.levels[0]);
        dispatch!(Engine::best(), |s| self.refresh_smallest_blocks(s, smallest));
        for index in 1..self.pyramid.levels.len() {
            for (column, row) in places(&blocks(&self.pyramid.levels[index])) {
                let below = &self.pyramid.levels[index - 1];
                let children =
                    blocks_within(below, [column, row]).map(|child| self.block_range(below, child));
                let (range, level) = (children.fold(EMPTY, union), &mut self.pyramid.levels[index]);
                level.ranges[row * level.size[0] + column] = range;
            }
        }
        self.pyramid.top = self.pyramid.levels.last().map_or(EMPTY, |level| level.ranges[0]);
    }

    /// Fits ranges and bounding planes, to a vector of blocks at a time.
    #[inline(always)]
    fn refresh_smallest_blocks<S: Simd>(&mut self, s: S, [columns, rows]: [Range<usize>; 2]) {
        let width = self.pyramid.levels[0].size[0];
        for row in rows {
            for first in columns.clone().step_by(S::WIDTH) {
                let fit = self.fit_blocks(s, s.lane_numbers(first), s.splat_int(row as u32));
                let (low, high) = (s.spill(fit.range[0]), s.spill(fit.range[1]));
                let (height, slopes) = (s.spill(fit.plane[0]), s.spill(fit.plane[1]));
                for (lane, column) in (first..columns.end).enumerate().take(S::WIDTH) {
                    let mut range = [low[lane], high[lane]];
                    // Beside holes, a sample may be left with no ground, and must not count.
                    if (self.cut_cells > 0 || fit.has_nan.bits() >> lane & 1 == 1) && range != EMPTY {
                        range =
                            self.range_of_samples(self.block_samples(Pyramid::FAN.ilog2(), [column, row]));
                    }
                    self.pyramid.levels[0]
                        .ranges
                        .get_mut(row * width + column)
                        .into_iter()
                        .for_each(|kept| *kept = range);
                    self.pyramid.planes[row * width + column] = [height[lane], slopes[lane]];
                }
            }
        }
    }

    /// The columns and rows of the corners of a block's cells.
    #[inline]
    fn block_samples(&self, shift: u32, [column, row]: [usize; 2]) -> [Range<usize>; 2] {
        let along = |block: usize, samples: usize| block << shift..(((block + 1) << shift) + 1).min(samples);
        [along(column, self.columns()), along(row, self.rows())]
    }

    #[inline]
    pub(super) fn range_of_samples(&self, [columns, rows]: [Range<usize>; 2]) -> [f32; 2] {
        let mut range = EMPTY;
        for row in rows {
            for column in columns.clone() {
                let widened = union(range, [self.height(column, row); 2]);
                if !self.has_holes() || widened == range || self.is_ground(column, row) {
                    range = widened;
                }
            }
        }
        range
    }

    /// Whether any ground touches a sample.
    fn is_ground(&self, column: usize, row: usize) -> bool {
        let (x, z) = (column.min(self.columns() - 2), row.min(self.rows() - 2));
        let corners = self.samples.cell(x, z);
        let whole = !corners.iter().sum::<f32>().is_nan() && !self.is_cut(x, z);
        whole || self.sample_point(self.x.line(column), self.z.line(row), Detail::Height).is_some()
    }
}

fn blocks_within(level: &Level, [column, row]: [usize; 2]) -> impl Iterator<Item = [usize; 2]> {
    level.within(1, row).flat_map(move |row| level.within(0, column).map(move |column| [column, row]))
}
