//! Lengths and sizes that are given once or for each lane.

use crate::Error;
use crate::simd::Column;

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

impl Amount<Column<'_>> {
    #[inline(always)]
    pub(crate) fn get(self, lane: usize) -> f32 {
        match self {
            Self::Same(value) => value,
            Self::Each(values) => *values.get(lane),
        }
    }

    /// Refuses one value for all that is not `good`, or a column that has not `len`. `names` are those of each form.
    pub(crate) fn check(
        self,
        names: [&'static str; 2],
        len: usize,
        (good, requirement): Rule,
    ) -> Result<(), Error> {
        match self {
            Self::Each(values) => Error::check_length(names[1], values.len(), len),
            Self::Same(value) if good(value) => Ok(()),
            Self::Same(value) => Err(Error::setting(names[0], value, requirement)),
        }
    }
}

/// A test of a setting, and its words.
pub(crate) type Rule = (fn(f32) -> bool, &'static str);

pub(super) fn check_radius(radius: f32) -> Result<(), Error> {
    if is_radius(radius) { Ok(()) } else { Err(Error::setting("radius", radius, "from 0 to 1e9")) }
}
