//! The broad phase of a crowd: a counting sort into strips, and a sort of each along x.

use super::sweep::{COLUMNS, Entries, PADDING};
use super::unit::{Sum, Unit};
use crate::batch::Bodies;
use crate::simd::{Engine, filled_vec};

/// A strip's width, in mean radii. So a batch of `n` has fewer than `2.3 n` entries, whatever its sizes.
const WIDTH: f64 = 8.0;
/// Whole strips of at least so many entries are swept together: few enough to stay in the cache.
const PIECE: usize = 1024;
/// Strips further from zero are one strip.
const FURTHEST: f64 = (1_u64 << 40) as f64;

/// The scratch memory for a batch.
#[derive(Clone)]
pub(crate) struct Strips {
    units: Vec<Unit>,
    totals: Vec<Sum>,
    /// Where each bucket ends in `keys`. A strip's bucket is the low bits of its number.
    ends: Vec<u32>,
    /// An entry's west side in the high half, as an ordered integer; then its lane; and a bit for its first strip.
    keys: Vec<u64>,
    sums: Vec<Sum>,
    columns: Vec<f32>,
}

/// Some whole buckets, and their part of the memory.
struct Part<'a> {
    /// The entry that they begin at, and where each ends.
    start: usize,
    ends: &'a [u32],
    keys: &'a mut [u64],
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

impl Strips {
    pub(crate) const MAX_CAPACITY: usize = 1 << 24;

    /// `None` if the memory is not to be had.
    pub(crate) fn new(capacity: usize) -> Option<Self> {
        let entries = 2 * capacity + capacity / 3 + 1;
        Some(Self {
            units: filled_vec(bytemuck::Zeroable::zeroed(), capacity)?,
            totals: filled_vec(Sum::default(), capacity)?,
            ends: filled_vec(0, bucket_count(capacity))?,
            keys: filled_vec(0, entries)?,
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
        let (len, entries) = (bodies.len(), self.list(bodies));
        let (units, totals) = (&self.units[..len], &mut self.totals[..len]);
        let (keys, sums) = (&mut self.keys[..entries], &mut self.sums[..entries]);
        Part { start: 0, ends: &self.ends[..bucket_count(len)], keys, sums, columns: &mut self.columns }
            .sweep(engine, units, parallel);
        totals.fill(Sum::default());
        for (&key, sum) in keys.iter().zip(&*sums) {
            let total = &mut totals[key as u32 as usize >> 1];
            let push = [0, 1].map(|axis| total.push[axis].wrapping_add(sum.push[axis]));
            *total =
                Sum { push, overlaps: total.overlaps + sum.overlaps, peers: total.peers + sum.peers, ..*sum };
        }
        for (lane, (unit, total)) in
            units.iter().zip(&*totals).enumerate().filter(|(_, (_, total))| total.overlaps > 0)
        {
            take(lane, unit.push(total));
        }
    }

    /// Puts each body in the buckets of its strips, and counts the entries.
    fn list(&mut self, bodies: &Bodies<'_>) -> usize {
        let (units, ends) = (&mut self.units[..bodies.len()], &mut self.ends[..bucket_count(bodies.len())]);
        let (mut radii, mut count) = (0.0, 0.0);
        for (lane, unit) in units.iter_mut().enumerate() {
            *unit = Unit::new(bodies.get(lane));
            if !unit.sizes[0].is_nan() {
                (radii, count) = (radii + f64::from(unit.sizes[0]), count + 1.0);
            }
        }
        let (per_unit, mask) = (count / (WIDTH * radii), ends.len() - 1);
        let listed =
            units.iter().enumerate().filter(|(_, unit)| !unit.sizes[0].is_nan()).map(|(lane, unit)| {
                let (z, reach) = (f64::from(unit.feet[2]), f64::from(unit.sizes[0]) * 1.001);
                let strip = |z: f64| ((z * per_unit).clamp(-FURTHEST, FURTHEST) + FURTHEST) as i64;
                (lane, unit, strip(z - reach)..strip(z + reach) + 1)
            });
        ends.fill(0);
        listed.clone().for_each(|(_, _, strips)| strips.for_each(|strip| ends[strip as usize & mask] += 1));
        let entries = ends.iter_mut().fold(0, |start, end| start + std::mem::replace(end, start));
        for (lane, unit, strips) in listed {
            let west = (unit.feet[0] - unit.reach()).to_bits();
            let key = u64::from(west ^ ((west as i32 >> 31) as u32 | 1 << 31)) << 32 | (lane as u64) << 1;
            for strip in strips.clone() {
                let end = &mut ends[strip as usize & mask];
                self.keys[*end as usize] = key | u64::from(strip == strips.start);
                *end += 1;
            }
        }
        entries as usize
    }
}

impl Part<'_> {
    #[cfg_attr(not(feature = "rayon"), allow(clippy::only_used_in_recursion))]
    fn sweep(self, engine: Engine, units: &[Unit], parallel: bool) {
        let Self { start, ends, keys, sums, columns } = self;
        let buckets = ends.partition_point(|&end| end as usize - start < keys.len() / 2);
        let middle = ends.get(buckets).map_or(0, |&end| end as usize - start);
        if middle < PIECE || keys.len() - middle < PIECE {
            return Entries::sorted(columns, (start, ends), keys, units).sweep(engine, sums);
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
