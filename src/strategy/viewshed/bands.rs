//! A direct-mapped cache of a raster's heights and counts, in bands of rows.
//!
//! Observers overlap, so each point is sampled once for all of them. It is filled in the orientation of the sweep, so that
//! every wedge runs along rows, and a map of any size takes a few megabytes.

use std::ops::Range;

use wide::u8x16;

use crate::batch::BLOCK;
use crate::simd::{MAX_WIDTH, filled_vec};

/// The rows of a band, and the columns of each of the blocks that it is sampled in.
pub(super) const SIDE: usize = BLOCK.isqrt();
/// The points that are kept, unless that would be fewer than [`LEAST_BANDS`].
const BUDGET: usize = 9 << 17;
const LEAST_BANDS: usize = 16;
const NONE: usize = usize::MAX;

pub(super) type Block = [[f32; SIDE]; SIDE];

/// Lends the caller's map, under a lock if threads share it.
pub(super) type Access<'a> = &'a mut dyn FnMut(&mut dyn FnMut(&mut [u8]));

/// Where heights come from and counts go.
pub(super) struct Source<'a, 'b> {
    pub(super) size: [usize; 2],
    /// Fills a block, given its first column and row.
    pub(super) heights: &'a dyn Fn([usize; 2], &mut Block),
    /// The steps in the map from a column to the next, and from a row to the next.
    pub(super) strides: [usize; 2],
    pub(super) map: Access<'b>,
}

#[derive(Clone)]
pub(super) struct Bands {
    heights: Vec<f32>,
    counts: Vec<u8>,
    /// The band in each slot.
    held: Vec<usize>,
    /// For each block of each slot. The counts of the others are zero.
    is_sampled: Vec<bool>,
}

/// The values in a row, with room for the vectors that overshoot it; and the count of slots.
#[inline(always)]
pub(super) fn layout([columns, rows]: [usize; 2]) -> [usize; 2] {
    let stride = columns.next_multiple_of(SIDE) + 3 * MAX_WIDTH;
    [stride, (BUDGET / (SIDE * stride)).max(LEAST_BANDS).min(rows.div_ceil(SIDE))]
}

/// Where a band is kept. Two that adjoin never share a slot.
#[inline(always)]
pub(super) fn slot([_, slots]: [usize; 2], band: usize) -> usize {
    if band < slots { band } else { band % slots }
}

impl Bands {
    /// Room for a raster in either orientation.
    pub(super) fn new([columns, rows]: [usize; 2]) -> Option<Self> {
        let ([stride, slots], [other_stride, other_slots]) =
            (layout([columns, rows]), layout([rows, columns]));
        let len = (stride * slots).max(other_stride * other_slots) * SIDE;
        let held = filled_vec(NONE, slots.max(other_slots))?;
        Some(Self {
            heights: filled_vec(0.0, len)?,
            counts: filled_vec(0, len)?,
            held,
            is_sampled: filled_vec(false, len / BLOCK)?,
        })
    }

    /// Samples at least these columns of a band.
    #[inline(always)]
    pub(super) fn hold(
        &mut self,
        layout @ [stride, _]: [usize; 2],
        band: usize,
        columns: Range<usize>,
        source: &mut Source<'_, '_>,
    ) {
        let slot = slot(layout, band);
        if self.held[slot] != band {
            self.flush(slot, source);
            self.held[slot] = band;
        }
        for block in columns.start / SIDE..columns.end.div_ceil(SIDE) {
            if !self.is_sampled[slot * (stride / SIDE) + block] {
                self.sample([stride, slot, block], source);
            }
        }
    }

    /// The heights and the counts of all slots.
    #[inline(always)]
    pub(super) fn tables(&mut self) -> (&[f32], &mut [u8]) {
        (&self.heights, &mut self.counts)
    }

    #[inline(never)]
    fn sample(&mut self, [stride, slot, block]: [usize; 3], source: &Source<'_, '_>) {
        let mut heights = [[0.0; SIDE]; SIDE];
        (source.heights)([block * SIDE, self.held[slot] * SIDE], &mut heights);
        for (row, heights) in heights.iter().enumerate() {
            self.heights[(slot * SIDE + row) * stride + block * SIDE..][..SIDE].copy_from_slice(heights);
        }
        self.is_sampled[slot * (stride / SIDE) + block] = true;
    }

    /// Adds a slot's counts to the map, and empties it.
    #[inline(never)]
    fn flush(&mut self, slot: usize, source: &mut Source<'_, '_>) {
        let (band, size @ [columns, rows]) = (std::mem::replace(&mut self.held[slot], NONE), source.size);
        let ([stride, _], [along, across]) = (layout(size), source.strides);
        if band == NONE {
            return;
        }
        // A row's last vector may count points beyond its end.
        for row in self.counts[slot * SIDE * stride..].chunks_mut(stride).take(SIDE) {
            row[columns.next_multiple_of(SIDE)..][..MAX_WIDTH].fill(0);
        }
        (source.map)(&mut |map| {
            let blocks = self.is_sampled[slot * (stride / SIDE)..][..stride / SIDE].iter_mut().enumerate();
            for first in
                blocks.filter_map(|(block, is_sampled)| std::mem::take(is_sampled).then_some(block * SIDE))
            {
                let mut bytes = [[0; SIDE]; SIDE];
                for (row, bytes) in bytes.iter_mut().enumerate() {
                    let counts =
                        self.counts[(slot * SIDE + row) * stride + first..].first_chunk_mut::<SIDE>();
                    *bytes = counts.map(std::mem::take).unwrap_or_default();
                }
                if bytes == [[0; SIDE]; SIDE] {
                    continue;
                }
                let ([mut len, mut lines], mut step) =
                    ([SIDE.min(columns - first), SIDE.min(rows - band * SIDE)], across);
                if along != 1 {
                    bytes = std::array::from_fn(|column| std::array::from_fn(|row| bytes[row][column]));
                    (len, lines, step) = (lines, len, along);
                }
                for (line, bytes) in bytes[..lines].iter().enumerate() {
                    let counts = &mut map[first * along + band * SIDE * across + line * step..][..len];
                    match counts.first_chunk_mut() {
                        Some(counts) => {
                            *counts = u8x16::from_array(*counts)
                                .saturating_add(u8x16::from_array(*bytes))
                                .to_array()
                        }
                        None => counts
                            .iter_mut()
                            .zip(bytes)
                            .for_each(|(count, &more)| *count = count.saturating_add(more)),
                    }
                }
            }
        });
    }

    pub(super) fn flush_all(&mut self, source: &mut Source<'_, '_>) {
        (0..self.held.len()).for_each(|slot| self.flush(slot, source));
    }
}
