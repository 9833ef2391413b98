//! Rays that are parabolas.

use crate::Error;
use crate::simd::SMALL;

/// What bends a ray.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Curve {
    Straight,
    /// An acceleration along -Y. The direction is a velocity, and lengths are times.
    Gravity(f32),
    /// The radius of the planet that the ground was flattened from.
    Planet(f32),
}

impl Curve {
    #[inline(always)]
    pub(crate) fn bends(self) -> bool {
        !SMALL && self != Self::Straight
    }

    /// Whether it is in range, and fits a ray of this kind.
    #[inline]
    pub(crate) fn fits(self, ends_at_aim: bool, has_radius: bool) -> bool {
        match self {
            Self::Straight => true,
            _ if SMALL => false,
            Self::Gravity(gravity) => gravity.is_finite() && !ends_at_aim && !has_radius,
            Self::Planet(radius) => radius > 0.0 && !has_radius,
        }
    }

    #[inline]
    pub(super) fn check(self, ends_at_aim: bool, has_radius: bool) -> Result<(), Error> {
        match self {
            _ if self.fits(ends_at_aim, has_radius) => Ok(()),
            _ if SMALL => Err(Error::setting(
                "the ray's curve",
                self,
                "straight in a build with `--cfg groundline_small`",
            )),
            Self::Gravity(gravity) => {
                Err(Error::setting("gravity", gravity, "finite, and for rays with a direction and no radius"))
            }
            _ => Err(Error::setting(
                "the curvature",
                self,
                "that of a radius above 0, and for rays with no radius",
            )),
        }
    }

    /// Whether a ray moves though it has no direction.
    #[inline]
    pub(crate) fn pulls(self) -> bool {
        matches!(self, Self::Gravity(gravity) if gravity != 0.0)
    }
}
