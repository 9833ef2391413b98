//! The narrow phase of a crowd: a vector of sorted entries against those before and after them.

use super::unit::{CROWDED, FIXED_ONE, MAX_PUSH, Sum, Unit, seed};
use crate::math::greater;
use crate::simd::{Engine, Floats, Ints, MAX_WIDTH, Mask, ROUNDER, Simd, dispatch, step};

pub(super) const COLUMNS: usize = 10;
/// A vector of entries that belong to no bucket lies at each end.
pub(super) const PADDING: usize = 2 * MAX_WIDTH;
const NO_BUCKET: u32 = u32::MAX;

/// The entries of some whole buckets, each from west to east.
pub(super) struct Entries<'a> {
    /// The bucket, then a bit for a body's first strip.
    buckets: &'a [f32],
    west: &'a [f32],
    /// The furthest east side of this entry and of those before it in its bucket.
    east: &'a [f32],
    /// x, z, the radius, the feet's height, the head's, the reciprocal of the weight, and the seed.
    bodies: [&'a [f32]; 7],
}

/// A [`Sum`] in each lane.
struct Sums<I> {
    push: [I; 2],
    overlaps: I,
    peers: I,
    /// The peers, with those that count in another strip. Without them a pile's second strip would never stop.
    met: I,
}

impl<'a> Entries<'a> {
    /// Sorts the `keys` of buckets that begin at the entry `start`, and lays their bodies out in `room`.
    pub(super) fn sorted(
        room: &'a mut [f32],
        (start, ends): (usize, &[u32]),
        keys: &mut [u64],
        units: &[Unit],
    ) -> Self {
        let (mut columns, len) = (room.chunks_exact_mut(keys.len() + PADDING), keys.len());
        let [buckets, wests, easts, x, z, radii, feet, heads, lightness, seeds]: [_; COLUMNS] =
            std::array::from_fn(|_| columns.next().expect("there is room for each column"));
        buckets[..MAX_WIDTH].fill(f32::from_bits(NO_BUCKET));
        buckets[MAX_WIDTH + len..].fill(f32::from_bits(NO_BUCKET));
        let (unit_of, mut first) = (|key: u64| &units[key as u32 as usize >> 1], 0);
        let bits = |key: u64| bytemuck::must_cast::<_, [u32; 6]>(*unit_of(key));
        for end in ends.iter().map(|&end| end as usize - start) {
            if end == first {
                continue;
            }
            let (keys, mut east, mut twins) = (&mut keys[first..end], f32::NEG_INFINITY, 0);
            keys.sort_unstable();
            // Bodies that are alike in every way come together, so that they can be numbered.
            for level in keys.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter(|level| level.len() > 1) {
                level.sort_unstable_by_key(|&key| (bits(key), key));
            }
            for (index, &key) in keys.iter().enumerate() {
                let (unit, at) = (unit_of(key), MAX_WIDTH + first + index);
                let is_twin =
                    index > 0 && keys[index - 1] >> 32 == key >> 32 && bits(keys[index - 1]) == bits(key);
                (twins, east) =
                    (if is_twin { twins + 1 } else { 0 }, greater(unit.feet[0] + unit.reach(), east));
                let (bucket, [radius, height, weight]) = ((first as u32) << 1 | key as u32 & 1, unit.sizes);
                (buckets[at], wests[at], easts[at]) =
                    (f32::from_bits(bucket), unit.feet[0] - unit.reach(), east);
                [x[at], feet[at], z[at]] = unit.feet;
                (radii[at], heads[at], lightness[at]) = (radius, unit.feet[1] + height, 1.0 / weight);
                bytemuck::must_cast_slice_mut(seeds)[at] = seed(unit.feet, radius, twins);
            }
            first = end;
        }
        Self {
            buckets,
            west: wests,
            east: easts,
            bodies: [x, z, radii, feet, heads, lightness, seeds].map(|column| &*column),
        }
    }

    pub(super) fn sweep(&self, engine: Engine, sums: &mut [Sum]) {
        dispatch!(engine, |s| for at in s.vectors(sums.len()) {
            let Sums { push: [x, z], overlaps, peers, met } =
                step!(s, self.meet(s, MAX_WIDTH + at, s.live(at, sums.len())));
            let peers = met.at_most(CROWDED).eq(met).select(peers, met);
            let (x, z, overlaps, peers) =
                (s.spill_int(x), s.spill_int(z), s.spill_int(overlaps), s.spill_int(peers));
            let seeds: &[u32] = bytemuck::must_cast_slice(&self.bodies[6][MAX_WIDTH + at..]);
            for (lane, sum) in sums[at..].iter_mut().take(width(s)).enumerate() {
                *sum = Sum {
                    push: [x[lane] as i32, z[lane] as i32],
                    overlaps: overlaps[lane],
                    peers: peers[lane],
                    seed: seeds[lane],
                };
            }
        });
    }

    #[inline(always)]
    fn meet<S: Simd>(&self, s: S, at: usize, live: S::M) -> Sums<S::I> {
        let (own, bucket) =
            (crate::math::vector::load(s, &self.bodies, at), s.load(self.buckets, at).to_bits());
        let (west, east, zero) = (s.load(self.west, at), own[0] + own[2] * 1.001, s.splat_int(0));
        let mut sums = Sums { push: [zero; 2], overlaps: zero, peers: zero, met: zero };
        for eastward in [true, false] {
            let (mut going, mut other) = (live, at);
            loop {
                other = if eastward { other + 1 } else { other - 1 };
                let theirs = s.load(self.buckets, other).to_bits();
                let is_near = if eastward {
                    s.load(self.west, other).le(east)
                } else {
                    s.load(self.east, other).ge(west)
                };
                going = going
                    & is_near
                    & ((theirs ^ bucket) >> 1).equals(0)
                    & sums.met.at_most(CROWDED).eq(sums.met);
                if !going.any() {
                    break;
                }
                // A pair that is in several strips counts in the first.
                let counts = (theirs | bucket).has(1);
                step!(s, sums.add(own, crate::math::vector::load(s, &self.bodies, other), [going, counts]));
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
        [x, z, radius, feet, head, lightness, seed]: [I::F; 7],
        other: [I::F; 7],
        [going, counts]: [I::M; 2],
    ) {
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
        let share = lightness / (lightness + other[5]);
        let scale = (reach - distance) * share.is_number().select(share, 0.5) / (length * radius);
        for (sum, part) in self.push.iter_mut().zip(way) {
            let fixed = ((part * scale).clamp(-MAX_PUSH, MAX_PUSH) * FIXED_ONE + ROUNDER).to_bits()
                - ROUNDER.to_bits();
            *sum = overlaps.select(*sum + fixed, *sum);
        }
        self.overlaps = overlaps.select(self.overlaps + 1, self.overlaps);
        self.peers = (is_peer & counts).select(self.peers + 1, self.peers);
        self.met = is_peer.select(self.met + 1, self.met);
    }
}
