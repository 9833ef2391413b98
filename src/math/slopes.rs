//! A plane's slopes, along the world's axes and along a body's. No result is a negative zero.

use super::heading::Turn;
use super::trig::atan;
use crate::simd::Floats;

/// No slope is steeper, so that sums of squared slopes stay finite.
pub(crate) const MAX_SLOPE: f32 = 1e18;

/// Rise over run along world x and z.
#[derive(Clone, Copy)]
pub(crate) struct Slopes<F> {
    pub(crate) x: F,
    pub(crate) z: F,
}

/// Rise over run along a body's +Z axis and its +X axis, in plan.
#[derive(Clone, Copy)]
pub(crate) struct BodySlopes<F> {
    pub(crate) along: F,
    pub(crate) across: F,
}

impl<F: Floats> Slopes<F> {
    #[inline(always)]
    pub(crate) fn normal(self) -> [F; 3] {
        let (zero, one) = (self.x.splat(0.0), self.x.splat(1.0));
        let y = one / (self.x * self.x + self.z * self.z + one).sqrt();
        [zero - self.x * y, y, zero - self.z * y]
    }

    /// The slopes of the plane with this upward normal, of about unit length or less.
    #[inline(always)]
    pub(crate) fn of_normal([x, y, z]: [F; 3]) -> Self {
        let y = y.max(y.splat(1.0 / MAX_SLOPE));
        Self { x: -x / y, z: -z / y }
    }

    /// The angle between the normal and +Y.
    #[inline(always)]
    pub(crate) fn angle(self) -> F {
        atan(self.steepness())
    }

    /// Rise over run straight uphill.
    #[inline(always)]
    pub(crate) fn steepness(self) -> F {
        (self.x * self.x + self.z * self.z).sqrt()
    }

    #[inline(always)]
    pub(crate) fn in_body(self, yaw: Turn<F>) -> BodySlopes<F> {
        BodySlopes { along: self.x * yaw.sin + self.z * yaw.cos, across: self.x * yaw.cos - self.z * yaw.sin }
    }
}

impl<F: Floats> BodySlopes<F> {
    #[inline(always)]
    pub(crate) fn in_world(self, yaw: Turn<F>) -> Slopes<F> {
        Slopes {
            x: self.along * yaw.sin + self.across * yaw.cos,
            z: self.along * yaw.cos - self.across * yaw.sin,
        }
    }

    #[inline(always)]
    pub(crate) fn pitch(self) -> F {
        self.along.splat(0.0) - atan(self.along)
    }

    #[inline(always)]
    pub(crate) fn roll(self) -> F {
        atan(self.tan_roll()) + 0.0
    }

    #[inline(always)]
    pub(crate) fn tan_roll(self) -> F {
        self.across / (self.along * self.along + 1.0).sqrt()
    }

    /// Yaw, then pitch, then roll, as a quaternion. Each half angle bisects two vectors: no trigonometry.
    #[inline(always)]
    pub(crate) fn rotation(self, half_yaw: Turn<F>) -> [F; 4] {
        let square = self.along * self.along + 1.0;
        let run = square.sqrt();
        let pitch = Turn::along(-self.along, run + 1.0);
        let roll = Turn::along(self.across, (square + self.across * self.across).sqrt() + run);
        let (x, y) = (half_yaw.cos * pitch.sin, half_yaw.sin * pitch.cos);
        let (minus_z, w) = (half_yaw.sin * pitch.sin, half_yaw.cos * pitch.cos);
        [
            x * roll.cos + y * roll.sin + 0.0,
            y * roll.cos - x * roll.sin + 0.0,
            w * roll.sin - minus_z * roll.cos + 0.0,
            w * roll.cos + minus_z * roll.sin + 0.0,
        ]
    }
}
