//! The lowest and highest sample of ever larger blocks of cells, which lets a query skip empty space.

use std::ops::Range;

use super::edit::check_rectangle;
use super::storage::HeightGrid;
use crate::Error;

/// The range of no samples. Every comparison with a real height fails.
const EMPTY: [f32; 2] = [f32::INFINITY, f32::NEG_INFINITY];

/// Square blocks of `1 << shift` cells a side; the last column and row of them may be cut short.
#[derive(Clone)]
pub(crate) struct Level {
    pub(crate) shift: u32,
    /// The count of blocks along x and z.
    pub(crate) size: [usize; 2],
    /// The least and greatest corner of each block's cells, x fastest. Samples that are not ground are left
    /// out, and a block with no sample has its least above its greatest. One more at the end lets any
    /// block be read as four floats.
    pub(crate) ranges: Vec<[f32; 2]>,
}

/// Levels of blocks of 4, 16, 64 and so on cells a side, up to a single block: a byte a sample.
#[derive(Clone)]
pub(crate) struct Pyramid {
    pub(crate) levels: Vec<Level>,
    /// A packed [`BoundingPlane`](super::bounding plane::BoundingPlane) for each range of the first level.
    pub(super) planes: Vec<[f32; 2]>,
}

/// NaN in `other` changes nothing.
#[inline(always)]
fn union(range: [f32; 2], other: [f32; 2]) -> [f32; 2] {
    [
        if other[0] < range[0] { other[0] } else { range[0] },
        if other[1] > range[1] { other[1] } else { range[1] },
    ]
}

impl Level {
    #[inline]
    pub(crate) fn range(&self, column: usize, row: usize) -> [f32; 2] {
        self.ranges[row * self.size[0] + column]
    }

    /// The blocks along an axis that hold any of these samples, of which there must be one.
    fn holding(&self, axis: usize, samples: &Range<usize>) -> Range<usize> {
        samples.start.saturating_sub(1) >> self.shift
            ..(((samples.end - 1) >> self.shift) + 1).min(self.size[axis])
    }

    /// This level's blocks along an axis within one block of the level above.
    #[inline]
    pub(crate) fn within(&self, axis: usize, parent: usize) -> Range<usize> {
        parent * Pyramid::FAN..((parent + 1) * Pyramid::FAN).min(self.size[axis])
    }
}

impl Pyramid {
    /// Blocks, or cells, along each side of a block of the level above.
    pub(crate) const FAN: usize = 4;
    pub(super) const MAX_LEVELS: usize = super::Axis::MAX_SAMPLES.ilog(Self::FAN) as usize;

    /// Empty blocks for a grid of this many cells.
    pub(super) fn new(mut size: [usize; 2]) -> Self {
        let mut levels: Vec<Level> = Vec::new();
        while levels.is_empty() || size != [1, 1] {
            size = size.map(|count| count.div_ceil(Self::FAN));
            let shift = (levels.len() as u32 + 1) * Self::FAN.ilog2();
            levels.push(Level { shift, size, ranges: vec![EMPTY; size[0] * size[1] + 1] });
        }
        Self { planes: vec![[0.0; 2]; levels[0].ranges.len()], levels }
    }

    /// The range of the whole grid.
    #[inline]
    pub(crate) fn top(&self) -> [f32; 2] {
        self.levels.last().map_or(EMPTY, |level| level.ranges[0])
    }

    pub(super) fn memory_bytes(&self) -> usize {
        let ranges = self.levels.iter().map(|level| size_of::<Level>() + size_of_val(&level.ranges[..]));
        ranges.sum::<usize>() + size_of_val(&self.planes[..])
    }
}

impl HeightGrid {
    /// The lowest and the highest ground in a rectangle of samples, exactly, or `None` if there is none. A sample
    /// that holes have left with no ground does not count. The cost follows the rectangle's outline, not its area.
    ///
    /// # Errors
    /// A range that runs backwards or off the grid.
    pub fn height_range(&self, columns: Range<usize>, rows: Range<usize>) -> Result<Option<[f32; 2]>, Error> {
        let samples = [columns, rows];
        check_rectangle(&samples, [self.columns(), self.rows()], ["columns", "rows"])?;
        let range = self.range_in_block(self.pyramid.levels.len() - 1, [0, 0], &samples);
        Ok((range[0] <= range[1]).then_some(range))
    }

    fn range_in_block(&self, level: usize, block: [usize; 2], wanted: &[Range<usize>; 2]) -> [f32; 2] {
        let own = self.block_samples(self.pyramid.levels[level].shift, block);
        let shared =
            [0, 1].map(|axis| own[axis].start.max(wanted[axis].start)..own[axis].end.min(wanted[axis].end));
        if shared.iter().any(Range::is_empty) {
            return EMPTY;
        }
        if shared == own {
            return self.pyramid.levels[level].range(block[0], block[1]);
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
        for index in 0..self.pyramid.levels.len() {
            let level = &self.pyramid.levels[index];
            let width = level.size[0];
            let (block_columns, block_rows) = (level.holding(0, &columns), level.holding(1, &rows));
            for row in block_rows {
                for column in block_columns.clone() {
                    let range = match index.checked_sub(1).map(|below| &self.pyramid.levels[below]) {
                        None => {
                            let [range, plane] = self.survey([column, row]);
                            self.pyramid.planes[row * width + column] = plane;
                            range
                        }
                        Some(below) => blocks_within(below, [column, row])
                            .map(|[column, row]| below.range(column, row))
                            .fold(EMPTY, union),
                    };
                    self.pyramid.levels[index].ranges[row * width + column] = range;
                }
            }
        }
    }

    /// The columns and rows of the corners of a block's cells.
    #[inline]
    pub(super) fn block_samples(&self, shift: u32, [column, row]: [usize; 2]) -> [Range<usize>; 2] {
        let along = |block: usize, samples: usize| block << shift..(((block + 1) << shift) + 1).min(samples);
        [along(column, self.columns()), along(row, self.rows())]
    }

    #[inline]
    pub(super) fn range_of_samples(&self, [columns, rows]: [Range<usize>; 2]) -> [f32; 2] {
        let mut range = EMPTY;
        for row in rows {
            for column in columns.clone() {
                let widened = union(range, [self.height(column, row); 2]);
                if !self.may_have_holes || widened == range || self.is_ground(column, row) {
                    range = widened;
                }
            }
        }
        range
    }

    /// Whether any ground touches a sample.
    fn is_ground(&self, column: usize, row: usize) -> bool {
        let (x, z) = (column.min(self.columns() - 2), row.min(self.rows() - 2));
        let corners = self.pairs[z * self.columns() + x..][..2].as_flattened();
        let whole = !corners.iter().sum::<f32>().is_nan() && !self.is_cut(x, z);
        whole || self.find_height(self.x.line(column), self.z.line(row)).is_some()
    }
}

fn blocks_within(level: &Level, [column, row]: [usize; 2]) -> impl Iterator<Item = [usize; 2]> {
    level.within(1, row).flat_map(move |row| level.within(0, column).map(move |column| [column, row]))
}
