//! The lengths and radii of rays and spheres.

use crate::Error;

/// The largest radius. Beyond it f64 cannot tell which part of a ground is nearest, and all would be
/// searched.
pub(crate) const MAX_RADIUS: f32 = 1e9;

/// NaN is no radius.
#[inline]
pub(crate) fn is_radius(radius: f32) -> bool {
    (0.0..=MAX_RADIUS).contains(&radius)
}

/// One value for the whole batch, or one a lane.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Amount<'a> {
    Same(f32),
    Each(&'a [f32]),
}

impl<'a> Amount<'a> {
    #[inline(always)]
    pub(super) fn at(self, lane: usize) -> f32 {
        match self {
            Self::Same(value) => value,
            Self::Each(values) => values[lane],
        }
    }

    #[inline(always)]
    pub(super) fn map(self, part: impl Fn(&'a [f32]) -> &'a [f32]) -> Self {
        match self {
            Self::Same(_) => self,
            Self::Each(values) => Self::Each(part(values)),
        }
    }

    pub(super) fn check_radius(self, len: usize) -> Result<(), Error> {
        match self {
            Self::Same(radius) if is_radius(radius) => Ok(()),
            Self::Same(radius) => Err(Error::setting("radius", radius, "from 0 to 1e9")),
            Self::Each(radii) => Error::check_length("radii", radii.len(), len),
        }
    }
}
