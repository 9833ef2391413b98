//! The broad phase of a crowd: a counting sort into strips, and a sort of each along x.

use std::ops::Range;

use super::listing;
use super::order::{Key, sort};
use super::sweep::{COLUMNS, Entries, PADDING};
use super::unit::{Sum, Unit};
use crate::batch::Bodies;
use crate::simd::{Engine, Queue, dispatch, filled_vec};

/// Whole strips of at least so many entries are swept together: few enough to stay in the cache.
const PIECE: usize = 1024;

/// The scratch memory for a batch.
#[derive(Clone)]
pub(crate) struct Strips {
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
            units: filled_vec(bytemuck::Zeroable::zeroed(), capacity)?,
            totals: filled_vec(Sum::default(), capacity)?,
            ends: filled_vec(0, bucket_count(capacity))?,
            keys: filled_vec(bytemuck::Zeroable::zeroed(), entries)?,
            sums: filled_vec(Sum::default(), entries)?,
            columns: filled_vec(0.0, floats_for(entries + (entries / PIECE + 1) * PADDING))?,
        })
    }

    pub(crate) fn capacity(&self) -> usize {
        self.units.len()
    }

    /// Gives `take` the push of each lane that overlaps another.
    pub(crate) fn push_apart(
        &mut self,
        (engine, parallel): (Engine, bool),
        bodies: &Bodies<'_>,
        mut take: impl FnMut(usize, [f32; 2]),
    ) {
        let (len, entries) = (bodies.len(), self.list(engine, bodies));
        let (units, totals) = (&mut self.units[..len], &mut self.totals[..len]);
        let (keys, sums) = (&mut self.keys[..entries], &mut self.sums[..entries]);
        Part { start: 0, ends: &self.ends[..bucket_count(len)], keys, sums, columns: &mut self.columns }
            .sweep(engine, units, parallel);
        totals.fill(Sum::default());
        for (key, Sum(sum)) in keys.iter().zip(&*sums) {
            let Sum(total) = &mut totals[key.lane()];
            *total = std::array::from_fn(|part| total[part].wrapping_add(sum[part]));
            if key.rank != 0 {
                units[key.lane()].twins = key.rank;
            }
        }
        for (lane, (unit, &total)) in units.iter().zip(&*totals).enumerate() {
            if total.0[2] > 0 {
                take(lane, unit.push(total));
            }
        }
    }

    /// Puts each body in the buckets of its strips, and counts the entries.
    fn list(&mut self, engine: Engine, bodies: &Bodies<'_>) -> usize {
        let (len, mut columns) = (bodies.len(), self.columns.chunks_exact_mut(self.keys.len() + PADDING));
        let [x, z, reaches, listed @ ..]: [_; 6] =
            std::array::from_fn(|_| columns.next().expect("there is room for each column"));
        let (mut discs, mut entries) = ([x, z, reaches].map(|column| &mut column[..len]), Queue::new(listed));
        let per_unit = dispatch!(engine, |s| listing::read(s, bodies, &mut self.units[..len], &mut discs));
        dispatch!(engine, |s| listing::list(s, &discs, per_unit, &mut entries));

        let (ends, [strips, lanes, wests]) =
            (&mut self.ends[..bucket_count(len)], entries.columns.map(|column| &column[..entries.len]));
        let mask = ends.len() - 1;
        ends.fill(0);
        strips.iter().for_each(|&strip| ends[strip as usize & mask] += 1);
        ends.iter_mut().fold(0, |start, end| start + std::mem::replace(end, start));
        for ((&strip, &entry), &rank) in strips.iter().zip(lanes).zip(wests) {
            let end = &mut ends[strip as usize & mask];
            self.keys[*end as usize] = Key { entry, rank };
            *end += 1;
        }
        strips.len()
    }
}

impl Part<'_> {
    #[cfg_attr(not(feature = "rayon"), allow(clippy::only_used_in_recursion))]
    fn sweep(self, engine: Engine, units: &[Unit], parallel: bool) {
        let Self { start, ends, keys, sums, columns } = self;
        let buckets = ends.partition_point(|&end| end as usize - start < keys.len() / 2);
        let middle = ends.get(buckets).map_or(0, |&end| end as usize - start);
        if middle < PIECE || keys.len() - middle < PIECE {
            for bucket in runs(start, ends) {
                sort(&mut keys[bucket], bytemuck::must_cast_slice_mut(sums), units);
            }
            return Entries::new(engine, columns, runs(start, ends), keys, units).sweep(engine, sums);
        }
        let (ends, keys, sums) =
            (ends.split_at(buckets + 1), keys.split_at_mut(middle), sums.split_at_mut(middle));
        let front = |columns: &mut [f32]| {
            Part { start, ends: ends.0, keys: keys.0, sums: sums.0, columns }.sweep(engine, units, parallel)
        };
        let back = |columns: &mut [f32]| {
            Part { start: start + middle, ends: ends.1, keys: keys.1, sums: sums.1, columns }
                .sweep(engine, units, parallel)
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
