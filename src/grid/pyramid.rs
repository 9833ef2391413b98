//! A min-max pyramid: the lowest and highest sample of ever larger blocks of cells, so that a query can skip
//! empty space.

use std::ops::Range;

use super::axis::Axis;
use crate::simd::filled_vec;

/// The range of no samples. Every comparison with a real height fails.
pub(super) const EMPTY: [f32; 2] = [f32::INFINITY, f32::NEG_INFINITY];

/// Square blocks of `1 << shift` cells a side; the last column and row of them may be cut short.
#[derive(Clone)]
pub(crate) struct Level {
    pub(crate) shift: u32,
    /// The count of blocks along x and z.
    pub(crate) size: [usize; 2],
    /// The least and greatest corner of each block's cells, x fastest. Samples that are not ground are left
    /// out, and a block with no sample has its least above its greatest. One more at the end lets any
    /// block be read as four floats. A compact grid keeps none for its finest level.
    pub(crate) ranges: Vec<[f32; 2]>,
}

/// Levels of blocks of 4, 16, 64 and so on cells a side, up to a single block: a byte a sample.
#[derive(Clone)]
pub(crate) struct Pyramid {
    pub(crate) levels: Vec<Level>,
    /// A packed [`BoundingPlane`](super::bounding_plane::BoundingPlane) for each range of the first level.
    pub(super) planes: Vec<[f32; 2]>,
    /// The blocks in a row of the first level, and the range of the last. Every ray reads them, and on a world of
    /// many tiles each step through `levels` is a cache miss.
    pub(super) planes_a_row: u32,
    pub(super) top: [f32; 2],
}

/// NaN in `other` changes nothing.
#[inline(always)]
pub(super) fn union(range: [f32; 2], other: [f32; 2]) -> [f32; 2] {
    [
        if other[0] < range[0] { other[0] } else { range[0] },
        if other[1] > range[1] { other[1] } else { range[1] },
    ]
}

impl Level {
    /// The blocks along an axis that hold any of these samples, of which there must be one.
    pub(super) fn holding(&self, axis: usize, samples: &Range<usize>) -> Range<usize> {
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
    pub(super) const MAX_LEVELS: usize = Axis::MAX_SAMPLES.ilog(Self::FAN) as usize;

    /// Empty blocks for a grid of this many cells. `None` if the memory is not to be had.
    pub(super) fn new(mut size: [usize; 2], compact: bool) -> Option<Self> {
        let mut levels: Vec<Level> = Vec::new();
        while levels.is_empty() || size != [1, 1] {
            size = size.map(|count| count.div_ceil(Self::FAN));
            let shift = (levels.len() as u32 + 1) * Self::FAN.ilog2();
            let is_kept = !(compact && levels.is_empty()) || size == [1, 1];
            levels.push(Level {
                shift,
                size,
                ranges: filled_vec(EMPTY, usize::from(is_kept) * (size[0] * size[1] + 1))?,
            });
        }
        let (planes, planes_a_row) =
            (filled_vec([0.0; 2], levels[0].size[0] * levels[0].size[1] + 1)?, levels[0].size[0] as u32);
        Some(Self { levels, planes, planes_a_row, top: EMPTY })
    }

    pub(super) fn memory_bytes(&self) -> usize {
        let ranges = self.levels.iter().map(|level| size_of::<Level>() + size_of_val(&level.ranges[..]));
        ranges.sum::<usize>() + size_of_val(&self.planes[..])
    }
}
