//! An upright placement in each lane, as height queries use it, and limits carried exactly across it.

use crate::grid::{Tiles, tolerance};
use crate::math::vector::{difference, scaled};
use crate::math::{MAX_SLOPE, Slopes};
use crate::simd::{Floats, Ints, Mask};

/// With no turn and a scale of 1, each formula gives the bits of the offset alone. So a kernel may skip the
/// rest if no lane needs it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame<F> {
    pub(crate) offset: [F; 3],
    pub(crate) cos: F,
    pub(crate) sin: F,
    /// Along y; and along x and z.
    pub(crate) scale: F,
    pub(crate) widths: [F; 2],
}

impl<F: Floats> Frame<F> {
    /// From the first two quads of each lane's [`Transform`](super::transform::Transform).
    #[inline(always)]
    pub(crate) fn new([[x, y, z, scale], [cos, sin, widths @ ..]]: [[F; 4]; 2]) -> Self {
        Self { offset: [x, y, z], cos, sin, scale, widths }
    }

    #[inline(always)]
    pub(crate) fn own_point(&self, [x, z]: [F; 2], turned: bool) -> [F; 2] {
        let (x, z) = (x - self.offset[0], z - self.offset[2]);
        if !turned {
            return [x, z];
        }
        let (x, z) =
            ((x * self.cos - z * self.sin) / self.widths[0], (x * self.sin + z * self.cos) / self.widths[1]);
        // A finite point must stay finite, for a grid that clamps. NaN stays NaN.
        let (least, most) = (x.splat(f32::MIN), x.splat(f32::MAX));
        [least.max(most.min(x)), least.max(most.min(z))]
    }

    /// For the filters on a grid: a line's origin in its own coordinates, its direction along its own axes, and its own units in
    /// one of the world's. Their error is within that of [`Transforms`](super::transform::Transforms).
    #[inline(always)]
    pub(crate) fn own_line(&self, [origin, direction]: [[F; 3]; 2], turned: bool) -> ([[F; 3]; 2], F) {
        let origin = difference(origin, self.offset);
        if !turned {
            return ([origin, direction], self.scale);
        }
        let (per_unit, mut line) = (self.scale.splat(1.0) / self.scale, [origin, direction]);
        for [x, _, z] in &mut line {
            (*x, *z) = (*x * self.cos - *z * self.sin, *x * self.sin + *z * self.cos);
        }
        ([scaled(line[0], per_unit), line[1]], per_unit)
    }

    /// Each grid's [tolerances](super::layer::Layer::tolerances), as its layer worked them out.
    #[inline(always)]
    pub(crate) fn tolerances(
        &self,
        Tiles { axes: [along_x, along_z], .. }: &Tiles<F>,
        turned: bool,
    ) -> [F; 2] {
        let Self { offset: [x, _, z], cos, sin, scale, .. } = *self;
        let (size_x, size_z) = (along_x.magnitude(), along_z.magnitude());
        let mut sizes = [size_x + x.abs(), size_z + z.abs()];
        if turned {
            let (one, both) = (x.splat(1.0), size_x + size_z + (x.abs() + z.abs()) / scale);
            let only_moved = sin.eq(x.splat(0.0)) & cos.eq(one) & scale.eq(one);
            sizes = [only_moved.select(sizes[0], both), only_moved.select(sizes[1], both)];
        }
        [tolerance(along_x.spacing, sizes[0]), tolerance(along_z.spacing, sizes[1])]
    }

    /// The ceiling that parts the ground's own heights as `ceiling` parts them in the world.
    #[inline(always)]
    pub(crate) fn own_ceiling(&self, ceiling: F, scaled: bool) -> F {
        let unraised = greatest_within(ceiling, self.offset[1]);
        if scaled { greatest_factor(unraised, self.scale) } else { unraised }
    }

    /// No more than any of the ground's own heights that is at or above `floor` in the world.
    #[inline(always)]
    pub(crate) fn own_floor(&self, floor: F) -> F {
        let y = self.offset[1];
        (floor - y - ((floor.abs() + y.abs()) * (4.0 * f32::EPSILON) + 1e-30)) / self.scale
    }

    #[inline(always)]
    pub(crate) fn world_height(&self, height: F) -> F {
        height * self.scale + self.offset[1]
    }

    /// A mesh's slopes after its scale, which changes no bit of them if it is the same along every axis.
    #[inline(always)]
    pub(crate) fn stretched(&self, Slopes { x, z }: Slopes<F>) -> Slopes<F> {
        let (x, z) = (x * (self.scale / self.widths[0]), z * (self.scale / self.widths[1]));
        Slopes { x: x.clamp(-MAX_SLOPE, MAX_SLOPE), z: z.clamp(-MAX_SLOPE, MAX_SLOPE) }
    }

    #[inline(always)]
    pub(crate) fn world_slopes(&self, Slopes { x, z }: Slopes<F>) -> Slopes<F> {
        Slopes { x: x * self.cos + z * self.sin, z: z * self.cos - x * self.sin }
    }
}

/// The greatest value whose f32 sum with `shift` is at most `limit`.
///
/// Plain `limit - shift` can round to just below a floor that a unit stands on, which then falls through.
#[inline(always)]
pub(crate) fn greatest_within<F: Floats>(limit: F, shift: F) -> F {
    // Sums round down to the limit until halfway to the next float. This guess is at most two floats off.
    let guess = (limit - shift) + (stepped(limit, 1) - limit) * 0.5;
    let value = greatest_near(
        guess,
        1,
        #[inline(always)]
        |value| (value + shift).le(limit),
    );
    guess.is_finite().select(value, limit)
}

/// The greatest value whose f32 product with a positive `scale` is at most `limit`.
#[inline(always)]
fn greatest_factor<F: Floats>(limit: F, scale: F) -> F {
    let quotient = limit / scale;
    let guess = quotient + (stepped(limit, 1) - limit) / scale * 0.5;
    let value = greatest_near(
        guess,
        2,
        #[inline(always)]
        |value| (value * scale).le(limit),
    );
    value.is_finite().select(guess.is_finite().select(value, quotient), quotient)
}

/// The greatest of the floats within so many `steps` of a guess that `fits`, or else the one below them all. No test waits
/// for another.
#[inline(always)]
fn greatest_near<F: Floats>(guess: F, steps: i32, fits: impl Fn(F) -> F::M) -> F {
    let mut greatest = stepped(guess, -steps - 1);
    for step in -steps..=steps {
        greatest = fits(stepped(guess, step)).select(stepped(guess, step), greatest);
    }
    greatest
}

/// So many floats further up. Two's complement puts the negative ones in order, and the two zeros in one place.
#[inline(always)]
fn stepped<F: Floats>(value: F, steps: i32) -> F {
    const SIGN: u32 = 1 << 31;
    let bits = value.to_bits();
    let place = bits.has(SIGN).select(bits.splat(SIGN) - bits, bits) + steps as u32;
    place.has(SIGN).select(bits.splat(SIGN) - place, place).as_float_bits()
}

#[cfg(all(test, not(target_family = "wasm")))]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::simd::{Scalar, Simd};

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 20_000,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_next_value_is_beyond_the_limit(
            signs in any::<[bool; 2]>(),
            powers in [-30..30_i32, -30..30_i32, -1..2_i32],
            near in any::<bool>(),
            fractions in prop::array::uniform2(prop_oneof![0..4_u32, 0..1_u32 << 23, (1_u32 << 23) - 4..1 << 23]),
        ) {
            let powers = [powers[0], if near { powers[0] + powers[2] } else { powers[1] }];
            let [limit, shift] = [0, 1].map(|k| {
                f32::from_bits(u32::from(signs[k]) << 31 | ((127 + powers[k]) as u32) << 23 | fractions[k])
            });
            for (limit, shift) in [(limit, shift), (0.0, shift), (limit, 0.0), (0.0, 0.0)] {
                let value = greatest_within(Scalar.splat(limit), Scalar.splat(shift)).0;
                prop_assert!(value + shift <= limit && value.next_up() + shift > limit, "{limit} {shift}");
            }
            let scale = shift.abs().clamp(1e-6, 1e6);
            for limit in [limit, 0.0, limit * 1e-36] {
                let value = greatest_factor(Scalar.splat(limit), Scalar.splat(scale)).0;
                prop_assert!(value * scale <= limit && value.next_up() * scale > limit, "{limit} {scale}");
            }
        }
    }
}
