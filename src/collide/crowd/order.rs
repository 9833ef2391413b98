//! Puts a bucket's entries in order from west to east.

use bytemuck::{Pod, Zeroable};

use super::unit::Unit;
use crate::simd::{Engine, Floats, Ints, Mask, NAN, ROUNDER, Simd, dispatch, prefetch};

/// A bucket with fewer entries does not repay the counts of a radix sort.
const FEW: usize = 24;
/// The greatest place in a bucket.
pub(super) const LAST: u32 = 0xffff;

/// A body in one of its strips.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(8))]
pub(super) struct Key {
    /// Its lane, and then a bit for its first strip.
    pub(super) entry: u32,
    /// The bits of its west side. Once sorted, it is over [`LAST`] by as many bodies just like it as come before it.
    pub(super) rank: u32,
}

impl Key {
    #[inline(always)]
    pub(super) fn lane(self) -> usize {
        self.entry as usize >> 1
    }

    #[inline(always)]
    pub(super) fn twins(self) -> u32 {
        self.rank.saturating_sub(LAST)
    }
}

/// A radix sort on 16 bits of each west side's place in the bucket leaves few ties, which a comparison sort settles.
pub(super) fn sort(engine: Engine, mut keys: &mut [Key], spare: &mut [Key], units: &[Unit]) {
    if keys.len() < FEW {
        return settle(keys, units);
    }
    dispatch!(engine, |s| quantise(s, bytemuck::must_cast_slice_mut(keys)));
    radix_sort(keys, &mut spare[..keys.len()], units);
    while let Some(first) = keys.windows(2).position(|pair| pair[0].rank == pair[1].rank) {
        let count = keys[first..].iter().take_while(|key| key.rank == keys[first].rank).count();
        let ties;
        (ties, keys) = keys[first..].split_at_mut(count);
        settle(ties, units);
    }
}

/// Bodies that are alike in every way come together, so that they can be numbered.
fn settle(ties: &mut [Key], units: &[Unit]) {
    let bits = |key: Key| units[key.lane()].bits();
    ties.sort_unstable_by(|&a, &b| {
        let order = units[a.lane()].west().total_cmp(&units[b.lane()].west());
        order.then_with(|| (bits(a), a.entry).cmp(&(bits(b), b.entry)))
    });
    ties[0].rank = LAST;
    for at in 1..ties.len() {
        ties[at].rank = if bits(ties[at]) == bits(ties[at - 1]) { ties[at - 1].rank + 1 } else { LAST };
    }
}

/// Every other one of the keys' `words` is a west side.
#[inline(always)]
fn quantise<S: Simd>(s: S, words: &mut [f32]) {
    let (len, [mut least, mut most]) = (words.len(), [s.splat(f32::INFINITY), s.splat(f32::NEG_INFINITY)]);
    let are_sides = |at: usize| 0xaaaa_aaaa >> (at % 2);
    for at in s.vectors(len) {
        let sides = (s.mask(are_sides(at)) & s.live(at, len)).select(s.load(words, at), NAN);
        (least, most) = (sides.min(least), sides.max(most));
    }
    let (least, last) = (-s.greatest(-least), LAST as f32);
    let scale = last / (s.greatest(most) - least);
    for at in s.vectors(len) {
        let (given, is_side) = (s.load(words, at), s.mask(are_sides(at)));
        let place =
            (((is_side.select(given, least) - least) * scale).min(s.splat(last)) + ROUNDER).to_bits() & LAST;
        s.store(words, at, is_side.select(place.as_float_bits(), given));
    }
}

fn radix_sort(keys: &mut [Key], spare: &mut [Key], units: &[Unit]) {
    let (digits, mut starts) =
        (|key: &Key| [key.rank as u8, (key.rank >> 8) as u8].map(usize::from), [[0_u32; 2]; 256]);
    for key in &*keys {
        // The sweep will read it.
        prefetch(units, key.lane());
        let [low, high] = digits(key);
        starts[low][0] += 1;
        starts[high][1] += 1;
    }
    starts.iter_mut().fold([0; 2], |sums, counts| {
        let [low, high] = std::mem::replace(counts, sums);
        [sums[0] + low, sums[1] + high]
    });
    let mut deal = |digit: usize, from: &[Key], to: &mut [Key]| {
        for key in from {
            let start = &mut starts[digits(key)[digit]][digit];
            to[*start as usize] = *key;
            *start += 1;
        }
    };
    deal(0, keys, spare);
    deal(1, spare, keys);
}
