//! For a mesh too large for the cache: one read that names the likely triangle under a point.
//!
//! Each top bin of one sheet has four words. A word holds one of the bin's four largest triangles, over a row of
//! the bin's 4 by 4 map, which says in two bits which of the four is under the middle of each part. Five guesses
//! in six are right on open ground, and those need neither the bins nor the lists.

use super::{FINE_BITS, PlanIndex, bin, entry};
use crate::mesh::record::Record;
use crate::mesh::threads::Threads;
use crate::simd::{Engine, Floats, Ints, Mask, Simd, dispatch, large_vec};

pub(crate) const MAP_BITS: u32 = 8;
/// The guess in a bin that is empty, split or has storeys.
pub(crate) const NO_GUESS: u32 = u32::MAX >> MAP_BITS;
const BINS_A_PIECE: usize = 1 << 14;

impl PlanIndex {
    /// The guide, or nothing if it would take more than `spare` words or seldom help.
    pub(super) fn make_guide(&self, records: &[Record], spare: usize, threads: Threads) -> Vec<[u32; 4]> {
        let tops = &self.bins[..self.sides[0].bins as usize * self.sides[1].bins as usize];
        let count = |wanted: fn(u32) -> bool| tops.iter().filter(|&&own| wanted(own & bin::KIND)).count();
        let helps = 4 * count(|kind| kind == bin::SHEET) >= 3 * count(|kind| kind != 0);
        let fits = 4 * tops.len() <= spare && records.len() <= NO_GUESS as usize;
        let Some(mut guide) = (helps && fits).then(|| large_vec(tops.len())).flatten() else {
            return Vec::new();
        };
        guide.resize(tops.len(), [0; 4]);
        let pieces = (0..).step_by(BINS_A_PIECE).zip(guide.chunks_mut(BINS_A_PIECE)).collect();
        threads.map(pieces, |(first, piece): (usize, &mut [[u32; 4]])| {
            dispatch!(Engine::best(), |s| self.fill_guide(s, records, first, piece));
        });
        guide
    }

    #[inline(always)]
    fn fill_guide<S: Simd>(&self, s: S, records: &[Record], first: usize, piece: &mut [[u32; 4]]) {
        let columns = self.sides[0].bins as usize;
        let part = self.sides.map(|side| (1 << (FINE_BITS - 2)) as f32 / side.scale);
        for (bins, at) in piece.chunks_mut(S::WIDTH).zip((first..).step_by(S::WIDTH)) {
            // The middle of each bin's first part.
            let (mut x, mut z) = (s.spill(s.splat(0.0)), s.spill(s.splat(0.0)));
            for lane in 0..bins.len() {
                x[lane] = self.sides[0].min + (((at + lane) % columns * 4) as f32 + 0.5) * part[0];
                z[lane] = self.sides[1].min + (((at + lane) / columns * 4) as f32 + 0.5) * part[1];
            }
            let start = [s.load(&x, 0), s.load(&z, 0)];
            let own = s.load_int(&self.bins, at);
            let mut place = (own & bin::KIND).equals(bin::SHEET).select(own & bin::OFFSET, 0);
            let (mut triangles, mut rows) = ([own; 4], [s.splat_int(0); 4]);
            for (rank, triangle) in (0..).zip(&mut triangles) {
                let word = s.gather_int(&self.lists, place);
                *triangle = word & entry::TRIANGLE;
                place = (word & entry::REST).equals(0).select(place, place + 1);
                if rank > 0 {
                    paint(s, records, *triangle, rank, start, part, &mut rows);
                }
            }
            for (number, (triangle, row)) in triangles.into_iter().zip(rows).enumerate() {
                let triangle = (own & bin::KIND).equals(bin::SHEET).select(triangle, NO_GUESS);
                for (words, word) in bins.iter_mut().zip(s.spill_int(triangle << MAP_BITS | row)) {
                    words[number] = word;
                }
            }
        }
    }

    /// The likely triangle under each point, from the guide's words for its top bin.
    #[inline(always)]
    pub(crate) fn guess<F: Floats>(&self, [x, z]: [F; 2], words: [F; 4]) -> F::I {
        let row = pick(words, self.sides[1].fine(z) >> (FINE_BITS - 2));
        pick(words, row >> (self.sides[0].fine(x) >> (FINE_BITS - 3) & 6)) >> MAP_BITS
    }
}

/// The word that the low two bits of `number` name.
#[inline(always)]
fn pick<F: Floats>([a, b, c, d]: [F; 4], number: F::I) -> F::I {
    number.has(2).select(number.has(1).select(d, c), number.has(1).select(b, a)).to_bits()
}

/// Writes `rank` in the parts whose middles are in the triangle. Rounding can only spoil a guess.
#[inline(always)]
fn paint<S: Simd>(
    s: S,
    records: &[Record],
    triangle: S::I,
    rank: u32,
    [x, z]: [S::F; 2],
    part: [f32; 2],
    rows: &mut [S::I; 4],
) {
    let [[ax, az, bx, bz], [cx, cz, ..]] =
        s.gather_records(bytemuck::must_cast_slice(records), triangle * Record::FLOATS);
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
