//! Reads a crowd's bodies, and lists each in the strips that it reaches.

use super::unit::{MIX, REACH, Unit};
use crate::batch::{BLOCK, Bodies, chunks};
use crate::math::{lesser, vector};
use crate::simd::{Floats, Ints, Mask, NAN, Queue, ROUNDER, Scratch, Simd};

/// A strip's width, in mean radii. So a batch of `n` has fewer than `2.32 n` entries, whatever its sizes.
const WIDTH: f64 = 8.0;
/// Strips further from zero are one strip. Within it, rounding adds no more than 1/16 to the strips that a body spans.
const FURTHEST: f32 = (1 << 18) as f32;

/// Fills the `units`, in whole vectors, and each one's x, z and reach, which is NaN in an invalid lane. Gives the strips to a unit of length.
#[inline(always)]
pub(super) fn read<S: Simd>(
    s: S,
    bodies: &Bodies<'_>,
    units: &mut [Unit],
    discs: &mut [&mut [f32]; 3],
) -> f32 {
    let (mut room, mut sums, mut count) = (Scratch::<6, BLOCK>::new(), [0.0; 8], 0);
    let mut given = room.lanes(bodies.len().min(BLOCK));
    for block in chunks(bodies.len(), BLOCK) {
        let len = block.len();
        bodies.copy_to(block.clone(), &mut given);
        for at in s.vectors(len) {
            let [x, y, z, radius, height, weight] = vector::load(s, &given, at);
            // Zero times anything that is not finite is NaN.
            let zero = x * 0.0 + y * 0.0 + z * 0.0 + radius * 0.0 + height * 0.0;
            let (is_valid, mut seed) =
                (s.live(at, len) & radius.gt(zero) & height.gt(zero) & weight.gt(zero), s.splat_int(0));
            for word in [x, y, z, radius, s.splat(0.0)] {
                seed = ((seed << 15 | seed >> 17) ^ word.to_bits()) * MIX;
            }
            let unit = [[x, y, z, radius], [height, weight, seed.as_float_bits(), s.splat(0.0)]];
            s.store_records(bytemuck::must_cast_slice_mut(units), block.start + at, unit);
            s.store(given[3], at, is_valid.select(radius, 0.0));
            for (column, values) in discs.iter_mut().zip([x, z, is_valid.select(radius * REACH, NAN)]) {
                s.store(column, block.start + at, values);
            }
            count += is_valid.count();
        }
        given[3][len.next_multiple_of(S::WIDTH)..].fill(0.0);
        for radii in given[3].as_chunks::<8>().0 {
            sums = std::array::from_fn(|lane| sums[lane] + f64::from(radii[lane]));
        }
    }
    lesser(count as f64 / (WIDTH * sums.iter().sum::<f64>()), 1e30) as f32
}

/// Queues a strip's number and the two words of a [`Key`](super::order::Key) for each strip of each disc. Gives the count of
/// strips from the first to the last.
#[inline(always)]
pub(super) fn list<S: Simd>(
    s: S,
    discs: &[&mut [f32]; 3],
    per_unit: f32,
    entries: &mut Queue<'_, 3>,
) -> usize {
    let [mut least, mut most] = [s.splat(ROUNDER + FURTHEST), s.splat(ROUNDER - FURTHEST)];
    for at in s.vectors(discs[0].len()) {
        let [x, z, reach] = vector::load(s, discs, at);
        let (first, last) = (strip_of(z - reach, per_unit), strip_of(z + reach, per_unit));
        let mut going = s.live(at, discs[0].len()) & reach.is_number();
        (least, most) = (going.select(first.min(least), least), going.select(last.max(most), most));
        let (mut strip, mut entry) = (first.to_bits(), s.lane_numbers(at) << 1 | 1);
        while going.any() {
            entries.push(s, going, [strip, entry, (x - reach).to_bits()]);
            (going, strip, entry) = (going & !strip.eq(last.to_bits()), strip + 1, entry & !1);
        }
    }
    (s.greatest(most) + s.greatest(-least)) as usize + 1
}

/// With [`ROUNDER`] added, so that the number is in the low bits.
#[inline(always)]
fn strip_of<F: Floats>(z: F, per_unit: f32) -> F {
    (z.clamp(-f32::MAX, f32::MAX) * per_unit).clamp(-FURTHEST, FURTHEST) + ROUNDER
}
