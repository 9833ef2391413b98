//! The inputs of a cast.

use super::amount::{Amount, is_radius};
use crate::Error;
use crate::simd::Backend;

/// One ray or sight line, for [`Ground::cast_one`](crate::Ground::cast_one) and its kin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Ray {
    pub(crate) origin: [f32; 3],
    /// The direction, or the end point if `ends_at_aim`.
    pub(crate) aim: [f32; 3],
    pub(crate) ends_at_aim: bool,
    pub(crate) length: f32,
    pub(crate) radius: f32,
    pub(crate) backend: Option<Backend>,
}

impl Ray {
    /// An endless ray. The direction may have any length but zero.
    #[inline]
    pub fn new(origin: impl Into<[f32; 3]>, direction: impl Into<[f32; 3]>) -> Self {
        let (origin, aim) = (origin.into(), direction.into());
        Self { origin, aim, ends_at_aim: false, length: f32::INFINITY, radius: 0.0, backend: None }
    }

    /// The line between two different points, both included.
    #[inline]
    pub fn between(from: impl Into<[f32; 3]>, to: impl Into<[f32; 3]>) -> Self {
        Self { ends_at_aim: true, ..Self::new(from, to) }
    }

    /// How far it reaches; see [`Rays::length`].
    #[inline]
    pub fn length(self, length: f32) -> Self {
        Self { length, ..self }
    }

    /// Sweeps a sphere; see [`Rays::radius`].
    #[inline]
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Forces a back end. The default is [`Backend::best`].
    #[inline]
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend: Some(backend), ..self }
    }

    #[inline]
    pub(crate) fn is_valid(&self) -> bool {
        let finite = |point: [f32; 3]| point[0].is_finite() & point[1].is_finite() & point[2].is_finite();
        let still = if self.ends_at_aim { self.origin } else { [0.0; 3] };
        let moves = (self.aim[0] != still[0]) | (self.aim[1] != still[1]) | (self.aim[2] != still[2]);
        finite(self.origin) & finite(self.aim) & moves & self.is_in_range()
    }

    /// Whether [`check`](Self::check) passes, without allocating its message.
    #[inline]
    pub(crate) fn is_in_range(&self) -> bool {
        (self.length >= 0.0) & is_radius(self.radius)
    }

    /// Refuses the length and the radius that a batch would refuse.
    #[inline]
    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.is_in_range() {
            return Ok(());
        }
        Error::check_not_negative("length", self.length)?;
        Amount::Same(self.radius).check_radius(1)
    }
}

/// A batch of rays or sight lines, as x, y and z columns of equal length.
///
/// A lane is [`Invalid`](crate::Status::Invalid) if its origin, direction or end is not finite, if it has no
/// direction, if its length is negative or NaN, or if its radius is not from 0 to 1e9.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Rays<'a> {
    pub(crate) origin: [&'a [f32]; 3],
    /// The directions, or the end points if `ends_at_aim`.
    pub(crate) aim: [&'a [f32]; 3],
    pub(crate) ends_at_aim: bool,
    pub(crate) length: Amount<'a>,
    pub(crate) radius: Amount<'a>,
    pub(crate) backend: Option<Backend>,
}

impl<'a> Rays<'a> {
    /// Endless rays. A direction may have any length but zero.
    #[inline]
    pub fn new(origin: [&'a [f32]; 3], direction: [&'a [f32]; 3]) -> Self {
        let (length, radius) = (Amount::Same(f32::INFINITY), Amount::Same(0.0));
        Self { origin, aim: direction, ends_at_aim: false, length, radius, backend: None }
    }

    /// The lines between pairs of different points, both included.
    #[inline]
    pub fn between(from: [&'a [f32]; 3], to: [&'a [f32]; 3]) -> Self {
        Self { ends_at_aim: true, ..Self::new(from, to) }
    }

    /// How far every ray reaches, in world units: zero or more, by default infinity. A hit at that very
    /// distance counts. A line [`between`](Self::between) two points can only be shortened.
    #[inline]
    pub fn length(self, length: f32) -> Self {
        Self { length: Amount::Same(length), ..self }
    }

    /// A [`length`](Self::length) for each lane.
    #[inline]
    pub fn lengths(self, lengths: &'a [f32]) -> Self {
        Self { length: Amount::Each(lengths), ..self }
    }

    /// Above zero, sweeps a sphere of this radius along each ray. Default 0, and at most 1e9.
    ///
    /// The distance is then the centre's travel, the point is the contact, and the normal runs from the
    /// contact to the centre. A sphere that starts in something hits at distance 0; one that only rests on it
    /// can leave.
    #[inline]
    pub fn radius(self, radius: f32) -> Self {
        Self { radius: Amount::Same(radius), ..self }
    }

    /// A [`radius`](Self::radius) for each lane.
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
        self.origin[0].len()
    }

    /// Whether there are no lanes.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The lanes before `index` and the rest, for a scheduler of your own.
    #[inline]
    pub fn split_at(self, index: usize) -> (Self, Self) {
        (self.map(|lane| &lane[..index.min(lane.len())]), self.map(|lane| &lane[index.min(lane.len())..]))
    }

    /// Some lanes, which must exist.
    #[inline(always)]
    pub(crate) fn lanes(self, lanes: std::ops::Range<usize>) -> Self {
        self.map(|column| &column[lanes.clone()])
    }

    #[inline(always)]
    fn map(self, part: impl Fn(&'a [f32]) -> &'a [f32]) -> Self {
        let (origin, aim) = (self.origin.map(&part), self.aim.map(&part));
        Self { origin, aim, length: self.length.map(&part), radius: self.radius.map(&part), ..self }
    }

    #[inline(always)]
    pub(crate) fn lane(&self, lane: usize) -> Ray {
        let point = |[x, y, z]: [&[f32]; 3]| [x[lane], y[lane], z[lane]];
        Ray {
            origin: point(self.origin),
            aim: point(self.aim),
            ends_at_aim: self.ends_at_aim,
            length: self.length.at(lane),
            radius: self.radius.at(lane),
            backend: self.backend,
        }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let names = if self.ends_at_aim {
            [["from x", "from y", "from z"], ["to x", "to y", "to z"]]
        } else {
            [["origin x", "origin y", "origin z"], ["direction x", "direction y", "direction z"]]
        };
        for (what, lane) in names.as_flattened().iter().zip([self.origin, self.aim].as_flattened()) {
            Error::check_length(what, lane.len(), self.len())?;
        }
        match self.length {
            Amount::Same(length) => Error::check_not_negative("length", length)?,
            Amount::Each(lengths) => Error::check_length("lengths", lengths.len(), self.len())?,
        }
        self.radius.check_radius(self.len())
    }
}
