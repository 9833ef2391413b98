//! Reads a crowd's bodies, and lists each in the strips that it reaches.

use super::unit::{MIX, REACH, Unit};
use crate::batch::{BLOCK, Bodies, chunks};
use crate::math::{lesser, vector};
use crate::simd::{Floats, Ints, Mask, NAN, Queue, ROUNDER, Scratch, Simd};

/// A strip's width, in mean radii. So a batch of `n` has fewer than `2.32 n` entries, whatever its sizes.
const WIDTH: f64 = 8.0;
/// Strips further from zero are one strip. Within it, rounding adds no more than 1/16 to the strips that a body spans.
const FURTHEST: f32 = (1 << 18) as f32;

/// Fills the `units`, and each one's x, z and reach, which is NaN in an invalid lane. Gives the strips to a unit of length.
#[inline(always)]
pub(super) fn read<S: Simd>(
    s: S,
    bodies: &Bodies<'_>,
    units: &mut [Unit],
    discs: &mut [&mut [f32]; 3],
) -> f32 {
    let (mut room, mut sums, mut count) = (Scratch::<7, BLOCK>::new(), [0.0; 8], 0);
    let [mut given @ .., seeds] = room.lanes(units.len().min(BLOCK));
    for block in chunks(units.len(), BLOCK) {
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
            s.store(seeds, at, seed.as_float_bits());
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
        let ([x, y, z, radii, heights, weights], seeds) =
            (given.each_ref().map(|column| &column[..len]), &seeds[..len]);
        for (row, unit) in units[block.start..][..len].iter_mut().enumerate() {
            let (feet, sizes) = ([x[row], y[row], z[row]], [radii[row], heights[row], weights[row]]);
            *unit = Unit { feet, sizes, seed: seeds[row].to_bits(), twins: 0 };
        }
    }
    lesser(count as f64 / (WIDTH * sums.iter().sum::<f64>()), 1e30) as f32
}

/// Queues a strip's number and the two words of a [`Key`](super::order::Key) for each strip of each disc.
#[inline(always)]
pub(super) fn list<S: Simd>(s: S, discs: &[&mut [f32]; 3], per_unit: f32, entries: &mut Queue<'_, 3>) {
    for at in s.vectors(discs[0].len()) {
        let [x, z, reach] = vector::load(s, discs, at);
        let (mut strip, last) = (strip_of(z - reach, per_unit), strip_of(z + reach, per_unit));
        let (mut going, mut entry) =
            (s.live(at, discs[0].len()) & reach.is_number(), s.lane_numbers(at) << 1 | 1);
        while going.any() {
            entries.push(s, going, [strip, entry, (x - reach).to_bits()]);
            (going, strip, entry) = (going & !strip.eq(last), strip + 1, entry & !1);
        }
    }
}

#[inline(always)]
fn strip_of<F: Floats>(z: F, per_unit: f32) -> F::I {
    ((z.clamp(-f32::MAX, f32::MAX) * per_unit).clamp(-FURTHEST, FURTHEST) + ROUNDER).to_bits()
}
