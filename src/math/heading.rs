//! Angles as a sine and a cosine.

use super::trig;
use crate::simd::{Floats, Mask, Simd};

/// The sine and cosine of an angle.
#[derive(Clone, Copy)]
pub(crate) struct Turn<F> {
    pub(crate) sin: F,
    pub(crate) cos: F,
}

impl<F: Floats> Turn<F> {
    #[inline(always)]
    pub(crate) fn none<S: Simd<F = F>>(s: S) -> Self {
        Self { sin: s.splat(0.0), cos: s.splat(1.0) }
    }

    /// Half of a finite yaw, which a rotation needs and which doubles cheaply.
    #[inline(always)]
    pub(crate) fn half_of_yaw(yaw: F) -> Self {
        let (sin, cos) = trig::sin_cos(yaw * 0.5);
        Self { sin, cos }
    }

    /// Half of the yaw of a finite direction, or with `backward` of its opposite. A zero direction has yaw 0.
    #[inline(always)]
    pub(crate) fn half_of_direction(x: F, z: F, backward: bool) -> Self {
        let (x, z) = if backward { (-x, -z) } else { (x, z) };
        // Scaled first, as the squares of a very long or short direction would overflow or vanish.
        let size = x.abs().max(z.abs());
        let some = size.gt(x.splat(0.0));
        let (x, z) = (some.select(x / size, 0.0), some.select(z / size, 1.0));
        let far = (x * x + z * z).sqrt() + z.abs();
        // Of the two forms of the half angle, the one that does not cancel.
        let ahead = z.ge(x.splat(0.0));
        Self::along(ahead.select(x, x.lt(x.splat(0.0)).select(-far, far)), ahead.select(far, x.abs()))
    }

    /// The angle whose sine and cosine are in this proportion.
    #[inline(always)]
    pub(crate) fn along(sin: F, cos: F) -> Self {
        let scale = sin.splat(1.0) / (sin * sin + cos * cos).sqrt();
        Self { sin: sin * scale, cos: cos * scale }
    }

    /// The place in plan of an offset along the x and z of a body that has this yaw.
    #[inline(always)]
    pub(crate) fn place(self, [x, z]: [F; 2], [across, along]: [F; 2]) -> [F; 2] {
        [x + (along * self.sin + across * self.cos), z + (along * self.cos - across * self.sin)]
    }

    #[inline(always)]
    pub(crate) fn doubled(self) -> Self {
        Self { sin: self.sin * self.cos * 2.0, cos: (self.cos - self.sin) * (self.cos + self.sin) }
    }
}
