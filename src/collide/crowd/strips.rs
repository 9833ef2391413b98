//! The broad phase of a crowd: a counting sort into strips, and a sort of each along x.

use std::ops::Range;

use super::listing;
use super::order::{Key, sort};
use super::sweep::{COLUMNS, Entries, PADDING};
use super::unit::{Sum, Unit, push};
use crate::batch::{BLOCK, Bodies, chunks};
use crate::simd::{
    ColumnMut, Engine, Floats, Ints, MAX_WIDTH, Mask, Queue, SMALL, Scratch, Simd, dispatch, filled_vec,
};

/// Whole strips of at least so many entries are swept together: few enough to stay in the cache.
const PIECE: usize = 1024;

/// The scratch memory for a batch.
#[derive(Clone)]
pub(crate) struct Strips {
    /// These two have a vector more than the capacity.
    units: Vec<Unit>,
    totals: Vec<Sum>,
    /// Where each bucket ends in `keys`. A strip's bucket is the low bits of its number.
    ends: Vec<u32>,
    keys: Vec<Key>,
    sums: Vec<Sum>,
    columns: Vec<f32>,
}

/// Some whole buckets, and their part of the memory.
struct Part<'a> {
    /// The entry that they begin at, and where each ends.
    start: usize,
    ends: &'a [u32],
    keys: &'a mut [Key],
    sums: &'a mut [Sum],
    columns: &'a mut [f32],
}

/// More than the strips that any two bodies reach, so no pair that overlaps is in one bucket by two strips.
fn bucket_count(len: usize) -> usize {
    (len / 3 + 8).next_power_of_two()
}

/// The floats that a sweep of so many entries takes, in one piece or in several.
fn floats_for(entries: usize) -> usize {
    COLUMNS * (entries + PADDING)
}

/// The entries of each bucket that has any, counted from `start`.
fn runs(start: usize, ends: &[u32]) -> impl Iterator<Item = Range<usize>> {
    let ends = ends.iter().map(move |&end| end as usize - start);
    ends.scan(0, |first, end| Some(std::mem::replace(first, end)..end)).filter(|run| !run.is_empty())
}

impl Strips {
    pub(crate) const MAX_CAPACITY: usize = 1 << 24;

    /// `None` if the memory is not to be had.
    pub(crate) fn new(capacity: usize) -> Option<Self> {
        let entries = 2 * capacity + capacity / 3 + 1;
        Some(Self {
            units: filled_vec(bytemuck::Zeroable::zeroed(), capacity + MAX_WIDTH)?,
            totals: filled_vec(Sum::default(), capacity + MAX_WIDTH)?,
            ends: filled_vec(0, bucket_count(capacity))?,
            keys: filled_vec(bytemuck::Zeroable::zeroed(), entries)?,
            sums: filled_vec(Sum::default(), entries)?,
            columns: filled_vec(0.0, floats_for(entries + (entries / PIECE + 1) * PADDING))?,
        })
    }

    pub(crate) fn capacity(&self) -> usize {
        self.units.len() - MAX_WIDTH
    }

    /// Adds its push to each lane that overlaps another, and counts those.
    pub(crate) fn push_apart(
        &mut self,
        (engine, parallel): (Engine, bool),
        bodies: &Bodies<'_>,
        by: &mut [ColumnMut<'_>; 2],
    ) -> usize {
        let (len, ([entries, buckets], salt)) = (bodies.len(), self.list(engine, bodies));
        let (units, totals) = (&mut self.units[..len], &mut self.totals[..len]);
        let (keys, sums) = (&mut self.keys[..entries], &mut self.sums[..entries]);
        Part { start: 0, ends: &self.ends[..buckets], keys, sums, columns: &mut self.columns }.sweep(
            engine,
            units,
            [parallel, bodies.are_alike()],
        );
        totals.fill(Sum::default());
        for (key, Sum(sum)) in keys.iter().zip(&*sums) {
            let Sum(total) = &mut totals[key.lane()];
            *total = std::array::from_fn(|part| total[part].wrapping_add(sum[part]));
            if key.twins() != 0 {
                units[key.lane()].twins = key.twins();
            }
        }
        let (mut room, mut pushed) = (Scratch::<2, BLOCK>::new(), 0);
        let mut moves = room.lanes(len.min(BLOCK));
        for block in chunks(len, BLOCK) {
            by.iter().zip(&mut moves).for_each(|(by, moves)| by.as_column().copy_to(block.clone(), moves));
            pushed += dispatch!(engine, |s| self.add_pushes(s, block.clone(), salt, &mut moves));
            by.iter_mut().zip(&moves).for_each(|(by, moves)| by.copy_from(block.clone(), moves));
        }
        pushed
    }

    #[inline(always)]
    fn add_pushes<S: Simd>(
        &self,
        s: S,
        block: Range<usize>,
        salt: u32,
        moves: &mut [&mut [f32]; 2],
    ) -> usize {
        let mut pushed = 0;
        for at in s.vectors(block.len()) {
            let lanes = block.start + at..block.start + at + S::WIDTH;
            let units: &[[[f32; 4]; 2]] = bytemuck::must_cast_slice(&self.units[lanes.clone()]);
            let totals = self.totals[lanes].as_chunks::<1>().0;
            let ([total], unit) = (
                s.transpose(
                    #[inline(always)]
                    |lane| &totals[lane],
                ),
                s.transpose(
                    #[inline(always)]
                    |lane| &units[lane],
                ),
            );
            let overlaps = s.live(at, block.len()) & !total[2].to_bits().equals(0);
            for (column, part) in moves.iter_mut().zip(push(unit, total, salt)) {
                let given = s.load(column, at);
                s.store(column, at, overlaps.select(given + part, given));
            }
            pushed += overlaps.count();
        }
        pushed
    }

    /// Puts each body in the buckets of its strips, and gives the counts of the entries and the buckets, and the crowd's salt.
    fn list(&mut self, engine: Engine, bodies: &Bodies<'_>) -> ([usize; 2], u32) {
        let (len, mut columns) = (bodies.len(), self.columns.chunks_exact_mut(self.keys.len() + PADDING));
        let mut entries =
            Queue::new(std::array::from_fn(|_| columns.next().expect("there is room for each column")));
        let (span, salt) = dispatch!(engine, |s| listing::list(s, bodies, &mut self.units, &mut entries));
        let buckets = bucket_count(len).min(span.next_power_of_two());

        let (ends, [strips, lanes, wests]) = (&mut self.ends[..buckets], entries.rows(entries.len));
        let (mask, keys) = (buckets - 1, &mut self.keys[..]);
        ends.fill(0);
        strips.iter().for_each(|&strip| ends[strip as usize & mask] += 1);
        ends.iter_mut().fold(0, |start, end| start + std::mem::replace(end, start));
        for ((&strip, &entry), &rank) in strips.iter().zip(lanes).zip(wests) {
            let end = &mut ends[strip as usize & mask];
            keys[*end as usize] = Key { entry, rank };
            *end += 1;
        }
        ([strips.len(), buckets], salt)
    }
}

impl Part<'_> {
    #[cfg_attr(not(feature = "rayon"), allow(unused_variables))]
    fn sweep(self, engine: Engine, units: &[Unit], how @ [parallel, alike]: [bool; 2]) {
        let Self { start, ends, keys, sums, columns } = self;
        let buckets = ends.partition_point(|&end| end as usize - start < keys.len() / 2);
        let middle = ends.get(buckets).map_or(0, |&end| end as usize - start);
        if middle < PIECE || keys.len() - middle < PIECE {
            for bucket in runs(start, ends) {
                sort(engine, &mut keys[bucket], bytemuck::must_cast_slice_mut(sums), units);
            }
            let entries = Entries::new(engine, columns, runs(start, ends), keys, units);
            return if alike && !SMALL {
                entries.sweep::<true>(engine, sums)
            } else {
                entries.sweep::<false>(engine, sums)
            };
        }
        let (ends, keys, sums) =
            (ends.split_at(buckets + 1), keys.split_at_mut(middle), sums.split_at_mut(middle));
        let front = |columns: &mut [f32]| {
            Part { start, ends: ends.0, keys: keys.0, sums: sums.0, columns }.sweep(engine, units, how)
        };
        let back = |columns: &mut [f32]| {
            Part { start: start + middle, ends: ends.1, keys: keys.1, sums: sums.1, columns }
                .sweep(engine, units, how)
        };
        #[cfg(feature = "rayon")]
        if parallel {
            let columns = columns.split_at_mut(floats_for(middle + (middle / PIECE - 1) * PADDING));
            rayon::join(|| { front }(columns.0), || { back }(columns.1));
            return;
        }
        ({ front })(columns);
        ({ back })(columns);
    }
}
