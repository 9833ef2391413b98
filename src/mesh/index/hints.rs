//! The hint table: one read that names the likely triangle under a point, for meshes too large for the cache.
//!
//! A bin has four words. Each holds one of the four largest triangles of the bin's top sheet, over a row of a
//! 4 by 4 map that says, in two bits, which of the four is under the middle of each part. On open ground five
//! hints in six are right, and those points need neither the bins nor the lists.
//!
//! Only a triangle that is above all else in its bin is named, so a point strictly inside it has found its
//! highest floor.

use super::axes::turned;
use super::bin_grid::{BinGrid, PARTS};
use super::storage::{HEADER, PlanIndex, bin, entry};
use crate::mesh::record::Record;
use crate::mesh::threads::Threads;
use crate::simd::{Engine, Floats, Ints, Mask, Simd, dispatch, large_vec};

const MAP_BITS: u32 = 8;
pub(in crate::mesh) const NO_HINT: u32 = u32::MAX >> MAP_BITS;
pub(super) const MAX_HINTED_TRIANGLES: usize = NO_HINT as usize;
const BINS_A_PIECE: usize = 1 << 14;

/// The triangle that a bin's four words name for a part of it, or [`NO_HINT`].
#[inline(always)]
pub(in crate::mesh) fn hinted_triangle<F: Floats>([a, b, c, d]: [F; 4], part: F::I) -> F::I {
    let words = [a.to_bits(), b.to_bits(), c.to_bits(), d.to_bits()];
    pick(words, pick(words, part >> 2) >> ((part & 3) << 1)) >> MAP_BITS
}

/// The word that the low two bits of `number` name.
#[inline(always)]
fn pick<I: Ints>([a, b, c, d]: [I; 4], number: I) -> I {
    number.has(2).select(number.has(1).select(d, c), number.has(1).select(b, a))
}

/// The table for `grids`, which are in the order of their bins. It is empty if there are none, or no memory.
pub(super) fn hint_table(
    index: &PlanIndex,
    records: &[Record],
    grids: &[BinGrid],
    threads: Threads,
) -> Vec<[u32; 4]> {
    let len = grids.last().map_or(0, |grid| grid.end() as usize + 1);
    let Some(mut table) = large_vec(len) else { return Vec::new() };
    table.resize(len, [NO_HINT << MAP_BITS; 4]);
    let (mut pieces, mut rest) = (Vec::new(), &mut table[..]);
    for grid in grids.iter().rev() {
        let own = rest.split_off_mut(grid.first as usize..).unwrap_or_default();
        let own = own[..(grid.end() - grid.first) as usize].chunks_mut(BINS_A_PIECE);
        pieces.extend((0..).step_by(BINS_A_PIECE).zip(own).map(|piece| (grid, piece)));
    }
    threads.map(pieces, |(grid, (first, piece))| {
        dispatch!(Engine::best(), |s| fill(s, index, records, grid, first, piece));
    });
    table
}

/// Fills the hints of a run of a grid's bins, from its `first`, with a bin in each lane.
#[inline(always)]
fn fill<S: Simd>(
    s: S,
    index: &PlanIndex,
    records: &[Record],
    grid: &BinGrid,
    first: usize,
    piece: &mut [[u32; 4]],
) {
    let (columns, part) = (grid.bins()[0], grid.scale.map(|scale| 1.0 / scale));
    for (hints, at) in piece.chunks_mut(S::WIDTH).zip((first..).step_by(S::WIDTH)) {
        // The middle of each bin's first part.
        let (mut x, mut z) = (s.spill(s.splat(0.0)), s.spill(s.splat(0.0)));
        for (lane, number) in (at as u32..).enumerate().take(hints.len()) {
            x[lane] = grid.min[0] + ((number % columns * PARTS) as f32 + 0.5) * part[0];
            z[lane] = grid.min[1] + ((number / columns * PARTS) as f32 + 0.5) * part[1];
        }
        let start = [s.load(&x, 0), s.load(&z, 0)];
        let own = s.load_int(&index.bins, grid.first as usize + at);
        let (sheet, stack) = ((own & bin::KIND).equals(bin::SHEET), (own & bin::KIND).equals(bin::STACK));
        let mut place = stack.select((own & bin::OFFSET) + HEADER, sheet.select(own & bin::OFFSET, 0));
        let (mut triangles, mut rows) = ([own; 4], [s.splat_int(0); 4]);
        for (rank, triangle) in (0..).zip(&mut triangles) {
            let word = s.gather_int(&index.lists, place);
            *triangle = (sheet | (stack & word.has(entry::CLEAR))).select(word & entry::TRIANGLE, NO_HINT);
            place = (word & entry::REST).equals(0).select(place, place + 1);
            if rank > 0 {
                paint(s, (records, grid), word & entry::TRIANGLE, rank, start, part, &mut rows);
            }
        }
        for (number, (triangle, row)) in triangles.into_iter().zip(rows).enumerate() {
            for (words, word) in hints.iter_mut().zip(s.spill_int(triangle << MAP_BITS | row)) {
                words[number] = word;
            }
        }
    }
}

/// Writes `rank` in the parts whose middles are in the triangle. Rounding can only spoil a hint.
#[inline(always)]
fn paint<S: Simd>(
    s: S,
    (records, grid): (&[Record], &BinGrid),
    triangle: S::I,
    rank: u32,
    [x, z]: [S::F; 2],
    part: [f32; 2],
    rows: &mut [S::I; 4],
) {
    let [[ax, az, bx, bz], [cx, cz, ..]] =
        s.gather_records(bytemuck::must_cast_slice(records), triangle * Record::FLOATS);
    let axes = [s.splat(grid.axes.0[0]), s.splat(grid.axes.0[1])];
    let ([ax, az], [bx, bz], [cx, cz]) =
        (turned(axes, [ax, az]), turned(axes, [bx, bz]), turned(axes, [cx, cz]));
    // For each edge: how far inside it the first middle is, and how that grows by column and by row.
    let mut edges = [[ax, az, bx, bz], [bx, bz, cx, cz], [cx, cz, ax, az]];
    for edge in &mut edges {
        let [from_x, from_z, to_x, to_z] = *edge;
        let (along_x, along_z) = (to_x - from_x, to_z - from_z);
        edge[..3].copy_from_slice(&[
            along_x * (z - from_z) - along_z * (x - from_x),
            -along_z * part[0],
            along_x * part[1],
        ]);
    }
    for (row, map) in rows.iter_mut().enumerate() {
        for column in 0..4 {
            let mut inside = !s.mask(0);
            for [first, by_column, by_row, _] in edges {
                inside = inside & (first + by_row * row as f32 + by_column * column as f32).gt(s.splat(0.0));
            }
            *map = inside.select(*map & !(3 << (2 * column)) | rank << (2 * column), *map);
        }
    }
}
