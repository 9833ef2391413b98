//! Rectangles in plan, and limits carried exactly across a layer's placement.

use glam::DVec3;

use crate::batch::Bounds;
use crate::math::widen;
use crate::simd::{Floats, Ints, Mask, Scalar, Simd};

/// A rectangle as `[x, z]` corners, its edges included.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Rect {
    pub(crate) min: [f32; 2],
    pub(crate) max: [f32; 2],
}

impl Default for Rect {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Rect {
    /// Holds no point.
    pub(super) const EMPTY: Self = Self { min: [f32::INFINITY; 2], max: [f32::NEG_INFINITY; 2] };

    /// The rectangle around some points, rounded outward.
    pub(super) fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().map(|point| [point.x as f32, point.z as f32]).fold(Self::EMPTY, |rect, point| {
            rect.union(Self { min: point.map(f32::next_down), max: point.map(f32::next_up) })
        })
    }

    #[inline]
    pub(super) fn under(&Bounds { min, max }: &Bounds) -> Self {
        Self { min: [min[0], min[2]], max: [max[0], max[2]] }
    }

    /// Its corners at height zero.
    pub(super) fn corners(self) -> [DVec3; 4] {
        let Self { min, max } = self;
        [min, [min[0], max[1]], [max[0], min[1]], max].map(|[x, z]| widen([x, 0.0, z]))
    }

    /// Exactly the points that fall in this rectangle once `offset` is taken from them in f32.
    pub(super) fn moved(self, offset: [f32; 2]) -> Self {
        let greatest = |limit, shift| greatest_within(Scalar.splat(limit), Scalar.splat(shift)).0;
        Self {
            min: [0, 1].map(|axis| -greatest(-self.min[axis], offset[axis])),
            max: [0, 1].map(|axis| greatest(self.max[axis], -offset[axis])),
        }
    }

    pub(super) fn grown(self, by: [f32; 2]) -> Self {
        Self {
            min: [0, 1].map(|axis| self.min[axis] - by[axis]),
            max: [0, 1].map(|axis| self.max[axis] + by[axis]),
        }
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self {
            min: [0, 1].map(|axis| self.min[axis].min(other.min[axis])),
            max: [0, 1].map(|axis| self.max[axis].max(other.max[axis])),
        }
    }

    #[inline]
    pub(super) fn meets(&self, other: &Self) -> bool {
        (0..2).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }

    pub(super) fn sides(&self) -> [f32; 2] {
        [0, 1].map(|axis| (self.max[axis] - self.min[axis]).max(0.0))
    }

    /// The greatest magnitude of an x, and of a z.
    pub(super) fn magnitudes(&self) -> [f32; 2] {
        [0, 1].map(|axis| self.min[axis].abs().max(self.max[axis].abs()))
    }

    #[inline(always)]
    pub(super) fn holds(&self, point: [f32; 2]) -> bool {
        self.contains(point.map(|at| Scalar.splat(at))).0
    }

    #[inline(always)]
    pub(super) fn nearest<F: Floats>(&self, [x, z]: [F; 2]) -> [F; 2] {
        [x.clamp(self.min[0], self.max[0]), z.clamp(self.min[1], self.max[1])]
    }

    #[inline(always)]
    pub(super) fn nearest_to(&self, point: [f32; 2]) -> [f32; 2] {
        self.nearest(point.map(|at| Scalar.splat(at))).map(|at| at.0)
    }

    #[inline(always)]
    pub(super) fn contains<F: Floats>(&self, [x, z]: [F; 2]) -> F::M {
        let Self { min, max } = *self;
        within([x.splat(min[0]), x.splat(min[1]), x.splat(max[0]), x.splat(max[1])], [x, z])
    }

    /// The distance along x plus that along z. Squares would lose the lesser of the two far sooner.
    #[inline(always)]
    pub(super) fn distance<F: Floats>(&self, [x, z]: [F; 2]) -> F {
        let nearest = self.nearest([x, z]);
        (x - nearest[0]).abs() + (z - nearest[1]).abs()
    }
}

/// Whether each point is in its own rectangle.
#[inline(always)]
pub(super) fn within<F: Floats>([min_x, min_z, max_x, max_z]: [F; 4], [x, z]: [F; 2]) -> F::M {
    x.ge(min_x) & x.le(max_x) & z.ge(min_z) & z.le(max_z)
}

/// The greatest value whose f32 sum with `shift` is at most `limit`.
///
/// Plain `limit - shift` can round to just below a floor that a unit stands on, which then falls through.
#[inline(always)]
pub(super) fn greatest_within<F: Floats>(limit: F, shift: F) -> F {
    // Sums round down to the limit until halfway to the next float. This guess is at most two floats off.
    let guess = (limit - shift) + (next_up(limit) - limit) * 0.5;
    let mut value = next_up(guess);
    for _ in 0..3 {
        value = (value + shift).le(limit).select(value, -next_up(-value));
    }
    guess.is_finite().select(value, limit)
}

/// The greatest value whose f32 product with a positive `scale` is at most `limit`.
#[inline(always)]
pub(super) fn greatest_factor<F: Floats>(limit: F, scale: F) -> F {
    let quotient = limit / scale;
    let guess = quotient + (next_up(limit) - limit) / scale * 0.5;
    let mut value = next_up(next_up(guess));
    for _ in 0..5 {
        value = (value * scale).le(limit).select(value, -next_up(-value));
    }
    value.is_finite().select(guess.is_finite().select(value, quotient), quotient)
}

#[inline(always)]
fn next_up<F: Floats>(value: F) -> F {
    let bits = (value + 0.0).to_bits();
    value.lt(value.splat(0.0)).select(bits - 1, bits + 1).as_float_bits()
}

#[cfg(all(test, not(target_family = "wasm")))]
mod tests {
    use proptest::prelude::*;

    use super::*;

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
