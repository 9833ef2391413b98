//! The inputs of an overlap.

use super::amount::Amount;
use super::rays::Rays;
use crate::Error;
use crate::simd::Backend;

/// One sphere at rest, for [`Ground::try_overlap_one`](crate::Ground::try_overlap_one).
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Ball {
    pub(crate) centre: [f32; 3],
    pub(crate) radius: f32,
}

impl Ball {
    /// The centre may be a glam vector. The radius is from 0 to 1e9.
    #[inline]
    pub fn new(centre: impl Into<[f32; 3]>, radius: f32) -> Self {
        Self { centre: centre.into(), radius }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        Amount::Same(self.radius).check_radius(1)
    }
}

/// A batch of spheres at rest, for [`Ground::overlap`](crate::Ground::overlap).
///
/// A lane is [`Invalid`](crate::Status::Invalid) if its centre is not finite, or its radius not from 0 to
/// 1e9.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Spheres<'a> {
    centre: [&'a [f32]; 3],
    radius: Amount<'a>,
    pub(crate) backend: Option<Backend>,
}

impl<'a> Spheres<'a> {
    /// The centres, as x, y and z columns of equal length, and one radius for all: from 0 to 1e9.
    #[inline]
    pub fn new(centre: [&'a [f32]; 3], radius: f32) -> Self {
        Self { centre, radius: Amount::Same(radius), backend: None }
    }

    /// A radius for each lane instead.
    #[inline]
    pub fn radii(self, radii: &'a [f32]) -> Self {
        Self { radius: Amount::Each(radii), ..self }
    }

    /// Forces a back end. The default is [`Backend::best`].
    #[inline]
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend: Some(backend), ..self }
    }

    /// The count of lanes.
    #[inline]
    pub fn len(&self) -> usize {
        self.centre[0].len()
    }

    /// Whether there are no lanes.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The lanes before `index` and the rest, to go with [`Hits::split_at`](crate::Hits::split_at).
    #[inline]
    pub fn split_at(self, index: usize) -> (Self, Self) {
        let [front, back] = [0, 1].map(|half| {
            let part = |lane: &'a [f32]| <[_; 2]>::from(lane.split_at(index.min(lane.len())))[half];
            Self { centre: self.centre.map(part), radius: self.radius.map(part), ..self }
        });
        (front, back)
    }

    /// The spheres as paths that end where they start.
    #[inline]
    pub(crate) fn as_rays(&self) -> Rays<'a> {
        Rays { radius: self.radius, backend: self.backend, ..Rays::between(self.centre, self.centre) }
    }

    /// A lane's centre and radius.
    #[inline]
    pub(crate) fn lane(&self, lane: usize) -> ([f32; 3], f32) {
        (self.centre.map(|values| values[lane]), self.radius.at(lane))
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        for (what, lane) in ["centre x", "centre y", "centre z"].into_iter().zip(self.centre) {
            Error::check_length(what, lane.len(), self.len())?;
        }
        self.radius.check_radius(self.len())
    }
}
