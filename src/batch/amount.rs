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
pub(crate) enum Amount<C> {
    Same(f32),
    Each(C),
}

impl<C> Amount<C> {
    #[inline(always)]
    pub(super) fn map<D>(self, change: impl FnOnce(C) -> D) -> Amount<D> {
        match self {
            Self::Same(value) => Amount::Same(value),
            Self::Each(values) => Amount::Each(change(values)),
        }
    }
}

impl Amount<&[f32]> {
    #[inline(always)]
    pub(super) fn at(self, lane: usize) -> f32 {
        match self {
            Self::Same(value) => value,
            Self::Each(values) => values[lane],
        }
    }
}

pub(super) fn check_radius(radius: f32) -> Result<(), Error> {
    if is_radius(radius) { Ok(()) } else { Err(Error::setting("radius", radius, "from 0 to 1e9")) }
}
