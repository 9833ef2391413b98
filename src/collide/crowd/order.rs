//! Puts a bucket's entries in order from west to east.

use bytemuck::{Pod, Zeroable};

use super::unit::Unit;
use crate::math::{greater, lesser};
use crate::simd::ROUNDER;

/// A bucket with fewer entries does not repay the counts of a radix sort.
const FEW: usize = 24;

/// A body in one of its strips.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(8))]
pub(super) struct Key {
    /// Its lane, and then a bit for its first strip.
    pub(super) entry: u32,
    /// The bits of its west side. Once sorted, how many bodies just like it come before it.
    pub(super) rank: u32,
}

impl Key {
    #[inline(always)]
    pub(super) fn lane(self) -> usize {
        self.entry as usize >> 1
    }
}

/// A radix sort on 16 bits of each west side's place in the bucket leaves few ties, which a comparison sort settles.
pub(super) fn sort(keys: &mut [Key], spare: &mut [Key], units: &[Unit]) {
    if keys.len() < FEW {
        keys.iter_mut().for_each(|key| key.rank = 0);
    } else {
        quantise(keys);
        radix_sort(keys, &mut spare[..keys.len()]);
    }
    // Bodies that are alike in every way come together, so that they can be numbered.
    let bits = |key: Key| units[key.lane()].bits();
    for ties in keys.chunk_by_mut(|a, b| a.rank == b.rank) {
        if ties.len() > 1 {
            ties.sort_unstable_by(|&a, &b| {
                let order = units[a.lane()].west().total_cmp(&units[b.lane()].west());
                order.then_with(|| (bits(a), a.entry).cmp(&(bits(b), b.entry)))
            });
        }
        ties[0].rank = 0;
        for at in 1..ties.len() {
            ties[at].rank = if bits(ties[at]) == bits(ties[at - 1]) { ties[at - 1].rank + 1 } else { 0 };
        }
    }
}

fn quantise(keys: &mut [Key]) {
    let (mut least, mut most) = (f32::INFINITY, f32::NEG_INFINITY);
    for pair in keys.chunks(2) {
        let [a, b] = [pair[0], pair[pair.len() - 1]].map(|key| f32::from_bits(key.rank));
        (least, most) = (lesser(lesser(a, b), least), greater(greater(a, b), most));
    }
    let scale = 65535.0 / (most - least);
    for key in keys {
        key.rank = (lesser((f32::from_bits(key.rank) - least) * scale, 65535.0) + ROUNDER).to_bits() & 0xffff;
    }
}

fn radix_sort(keys: &mut [Key], spare: &mut [Key]) {
    let (digits, mut starts) =
        (|key: &Key| [key.rank as u8, (key.rank >> 8) as u8].map(usize::from), [[0_u32; 2]; 256]);
    for [low, high] in keys.iter().map(digits) {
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
