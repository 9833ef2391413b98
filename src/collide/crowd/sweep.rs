//! The narrow phase of a crowd: a vector of sorted entries against those before and after them.

use std::ops::Range;

use super::order::{Key, LAST};
use super::unit::{CROWDED, FIXED_ONE, LIGHTEST, MAX_PUSH, REACH, Sum, TWIN, Unit};
use crate::math::{greater, vector};
use crate::simd::{Engine, Floats, Ints, MAX_WIDTH, Mask, NAN, ROUNDER, Simd, dispatch, step};

pub(super) const COLUMNS: usize = 10;
/// A vector of entries that are near nothing lies at each end.
pub(super) const PADDING: usize = 2 * MAX_WIDTH;

/// The entries of some whole buckets, each from west to east.
pub(super) struct Entries<'a> {
    /// What stops a sweep eastward: an entry's west side. And one westward: the furthest east side of the entry and of those
    /// before it in its bucket. They are NaN where a sweep would come from another bucket.
    sides: [&'a [f32]; 2],
    /// x, z, the radius, the feet's height, the head's, the reciprocal of the weight, the seed, and the key's entry.
    bodies: [&'a [f32]; 8],
}

/// A [`Sum`] in each lane.
struct Sums<I> {
    /// With the bits of [`ROUNDER`] once for each overlap.
    push: [I; 2],
    overlaps: I,
    /// In the high half, with those that count in another strip. Without them a pile's second strip would never stop.
    peers: I,
}

impl<'a> Entries<'a> {
    /// Lays out in `room` the bodies of `keys`, each of whose `runs` is a sorted bucket.
    pub(super) fn new(
        engine: Engine,
        room: &'a mut [f32],
        runs: impl Iterator<Item = Range<usize>>,
        keys: &[Key],
        units: &[Unit],
    ) -> Self {
        let (mut columns, len) = (room.chunks_exact_mut(keys.len() + PADDING), keys.len());
        let [wests, easts, mut bodies @ ..]: [_; COLUMNS] =
            std::array::from_fn(|_| columns.next().expect("there is room for each column"));
        let (words, records) = (bytemuck::must_cast_slice(keys), bytemuck::must_cast_slice(units));
        dispatch!(engine, |s| for at in s.vectors(len) {
            let (pairs, evens) =
                ([s.load(words, 2 * at), s.load(words, 2 * at + width(s))], s.lane_numbers(0) << 1);
            let (entry, rank) = (s.permute(pairs, evens), s.permute(pairs, evens + 1).to_bits());
            let [[x, feet, z, radius], [height, weight, seed, _]] =
                s.gather_records(records, entry.to_bits() >> 1 << 3);
            let seed = (seed.to_bits() + (rank - rank.at_most(LAST)) * TWIN).as_float_bits();
            let lightness = (s.splat(1.0) / weight).min(s.splat(LIGHTEST));
            s.store(wests, MAX_WIDTH + at, x - radius * REACH);
            s.store(easts, MAX_WIDTH + at, x + radius * REACH);
            vector::store(
                s,
                &mut bodies,
                MAX_WIDTH + at,
                [x, z, radius, feet, feet + height, lightness, seed, entry],
            );
        });
        for run in runs.map(|run| MAX_WIDTH + run.start..MAX_WIDTH + run.end) {
            let mut furthest = f32::NEG_INFINITY;
            for east in &mut easts[run.clone()] {
                furthest = greater(*east, furthest);
                *east = furthest;
            }
            (wests[run.start], easts[run.end - 1]) = (NAN, NAN);
        }
        (wests[MAX_WIDTH + len], easts[MAX_WIDTH - 1]) = (NAN, NAN);
        Self { sides: [wests, easts], bodies: bodies.map(|column| &*column) }
    }

    /// `ALIKE` bodies have one radius and one weight, which takes a fifth of the arithmetic out of the loop.
    pub(super) fn sweep<const ALIKE: bool>(&self, engine: Engine, sums: &mut [Sum]) {
        dispatch!(engine, |s| for at in s.vectors(sums.len()) {
            let Sums { push: [x, z], overlaps, peers } =
                step!(s, self.meet::<_, ALIKE>(s, MAX_WIDTH + at, s.live(at, sums.len())));
            let (met, rounders) = (peers >> 16, overlaps * ROUNDER.to_bits());
            let (x, z, peers) =
                (x - rounders, z - rounders, met.at_most(CROWDED).eq(met).select(peers & 0xffff, met));
            let sum = [x.as_float_bits(), z.as_float_bits(), overlaps.as_float_bits(), peers.as_float_bits()];
            let sums = bytemuck::must_cast_slice_mut(sums);
            if s.is_whole(at, sums.len()) {
                s.store_quads(sums, at, sum);
            } else {
                let mut last = [[0.0; 4]; MAX_WIDTH];
                s.store_quads(&mut last, 0, sum);
                sums[at..].iter_mut().zip(last).for_each(|(to, from)| *to = from);
            }
        });
    }

    #[inline(always)]
    fn meet<S: Simd, const ALIKE: bool>(&self, s: S, at: usize, live: S::M) -> Sums<S::I> {
        // Cutting the columns to one length leaves one bounds check a step.
        let len = self.sides[0].len();
        let mut bodies = self.bodies;
        for column in &mut bodies {
            *column = &column[..len];
        }
        let (own @ [x, _, radius, ..], zero) = (vector::load(s, &bodies, at), s.splat_int(0));
        let mut sums = Sums { push: [zero; 2], overlaps: zero, peers: zero };
        for (side, way) in self.sides.into_iter().zip([1, -1]) {
            let (mut going, mut other, sign, side) = (live, at, way as f32, &side[..len]);
            let limit = (x + radius * (REACH * sign)) * sign;
            'sweep: loop {
                // A pile is looked for only now and then, or each step would wait for the last one's count.
                going = going & (sums.peers >> 16).at_most(CROWDED).eq(sums.peers >> 16);
                for _ in 0..=CROWDED {
                    other = other.wrapping_add_signed(way);
                    assert!(s.is_whole(other, len));
                    going = going & (s.load(side, other) * sign).le(limit);
                    if !going.any() {
                        break 'sweep;
                    }
                    let mut theirs = vector::load(s, &bodies, other);
                    if ALIKE {
                        (theirs[2], theirs[5]) = (own[2], own[5]);
                    }
                    step!(s, sums.add(own, theirs, going));
                }
            }
        }
        sums
    }
}

#[inline(always)]
fn width<S: Simd>(_: S) -> usize {
    S::WIDTH
}

impl<I: Ints> Sums<I> {
    #[inline(always)]
    fn add(
        &mut self,
        [x, z, radius, feet, head, lightness, seed, entry]: [I::F; 8],
        other: [I::F; 8],
        going: I::M,
    ) {
        // A pair that is in several strips counts in the first.
        let counts = (entry.to_bits() | other[7].to_bits()).has(1);
        let (mut way, reach, zero) = ([x - other[0], z - other[1]], radius + other[2], x.splat(0.0));
        let square = way[0] * way[0] + way[1] * way[1];
        let meets = going & square.lt(reach * reach) & feet.lt(other[4]) & other[3].lt(head);
        let (overlaps, is_peer) = (meets & counts, meets & (other[2] * 2.0).ge(radius));
        let (distance, on_one_spot) = (square.sqrt(), overlaps & square.eq(zero));
        let mut length = distance;
        if on_one_spot.any() {
            let (own, theirs) = (seed.to_bits(), other[6].to_bits());
            let apart =
                [((own & 0xffff) - (theirs & 0xffff)).to_float(), ((own >> 16) - (theirs >> 16)).to_float()];
            way = [on_one_spot.select(apart[0], way[0]), on_one_spot.select(apart[1], way[1])];
            length = (way[0] * way[0] + way[1] * way[1]).sqrt();
        }
        // The share is in fixed point already, which shortens the chain that waits for the division.
        let share = lightness
            .eq(other[5])
            .select(x.splat(0.5 * FIXED_ONE), lightness / (lightness + other[5]) * FIXED_ONE);
        let scale = (reach - distance) * share / (length * radius);
        for (sum, part) in self.push.iter_mut().zip(way) {
            *sum =
                overlaps.select(*sum + ((part * scale).clamp(-MAX_PUSH, MAX_PUSH) + ROUNDER).to_bits(), *sum);
        }
        self.overlaps = overlaps.select(self.overlaps + 1, self.overlaps);
        self.peers =
            is_peer.select(self.peers + counts.select(self.peers.splat(1 << 16 | 1), 1 << 16), self.peers);
    }
}
