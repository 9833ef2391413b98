//! The inputs of a cast.

use std::ops::Range;

use super::amount::{Amount, check_radius, is_radius};
use super::curve::Curve;
use crate::Error;
use crate::math::widen;
use crate::simd::{Backend, Column, Staging, prefetch};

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
    pub(crate) curve: Curve,
    pub(crate) backend: Option<Backend>,
}

impl Ray {
    /// An endless ray. The direction may have any length but zero.
    #[inline]
    pub fn new(origin: impl Into<[f32; 3]>, direction: impl Into<[f32; 3]>) -> Self {
        let (origin, aim) = (origin.into(), direction.into());
        Self {
            origin,
            aim,
            ends_at_aim: false,
            length: f32::INFINITY,
            radius: 0.0,
            curve: Curve::Straight,
            backend: None,
        }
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

    /// Makes it the arc of a projectile; see [`Rays::gravity`].
    #[inline]
    pub fn gravity(self, gravity: f32) -> Self {
        Self { curve: Curve::Gravity(gravity), ..self }
    }

    /// Allows for a planet's curvature; see [`Rays::planet_radius`].
    #[inline]
    pub fn planet_radius(self, radius: f32) -> Self {
        Self { curve: Curve::Planet(radius), ..self }
    }

    /// Forces a back end. The default is [`Backend::best`].
    #[inline]
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend: Some(backend), ..self }
    }

    /// Its direction, or the way from one end to the other, in f64.
    #[inline(always)]
    pub(crate) fn path(&self) -> glam::DVec3 {
        if self.ends_at_aim { widen(self.aim) - widen(self.origin) } else { widen(self.aim) }
    }

    /// As a block of one.
    #[inline]
    pub(crate) fn as_block(&self) -> RayBlock<'_> {
        let [origin, aim] = [&self.origin, &self.aim].map(|point| point.each_ref().map(std::slice::from_ref));
        let (length, radius) = (Amount::Same(self.length), Amount::Same(self.radius));
        RayBlock { origin, aim, ends_at_aim: self.ends_at_aim, length, radius, curve: self.curve }
    }

    #[inline]
    pub(crate) fn is_valid(&self) -> bool {
        let finite = |point: [f32; 3]| point[0].is_finite() & point[1].is_finite() & point[2].is_finite();
        let still = if self.ends_at_aim { self.origin } else { [0.0; 3] };
        let moves = (self.aim[0] != still[0]) | (self.aim[1] != still[1]) | (self.aim[2] != still[2]);
        finite(self.origin)
            & finite(self.aim)
            & (moves | self.curve.pulls())
            & (self.length >= 0.0)
            & is_radius(self.radius)
    }

    /// Whether its settings pass, without allocating an error's message.
    #[inline]
    pub(crate) fn is_accepted(&self) -> bool {
        (self.length >= 0.0) & is_radius(self.radius)
            && self.curve.fits(self.ends_at_aim, self.radius != 0.0)
            && self.backend.is_none_or(Backend::is_available)
    }

    /// Refuses the settings that a batch would refuse.
    #[inline]
    pub(crate) fn check(&self) -> Result<(), Error> {
        Error::check_not_negative("length", self.length)?;
        self.curve.check(self.ends_at_aim, self.radius != 0.0)?;
        check_radius(self.radius)
    }
}

/// A batch of rays or sight lines, as x, y and z columns of equal length.
///
/// A lane is [`Invalid`](crate::Status::Invalid) if its origin, direction or end is not finite, if it has no
/// direction, if its length is negative or NaN, or if its radius is not from 0 to 1e9.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Rays<'a> {
    pub(crate) columns: RayColumns<Column<'a>>,
    pub(crate) backend: Option<Backend>,
}

/// The columns of [`Rays`], as they were given or as slices.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RayColumns<C> {
    pub(crate) origin: [C; 3],
    /// The directions, or the end points if `ends_at_aim`.
    pub(crate) aim: [C; 3],
    pub(crate) ends_at_aim: bool,
    pub(crate) length: Amount<C>,
    pub(crate) radius: Amount<C>,
    pub(crate) curve: Curve,
}

/// The rays that a kernel sees.
pub(crate) type RayBlock<'a> = RayColumns<&'a [f32]>;

impl<'a> Rays<'a> {
    /// Endless rays. A direction may have any length but zero.
    #[inline]
    pub fn new(origin: [&'a [f32]; 3], direction: [&'a [f32]; 3]) -> Self {
        Self::from_columns(origin.map(Column::new), direction.map(Column::new))
    }

    /// [`new`](Self::new) with any stride.
    #[inline]
    pub fn from_columns(origin: [Column<'a>; 3], direction: [Column<'a>; 3]) -> Self {
        Self { columns: RayColumns::new(origin, direction, false), backend: None }
    }

    /// The lines between pairs of different points, both included.
    #[inline]
    pub fn between(from: [&'a [f32]; 3], to: [&'a [f32]; 3]) -> Self {
        Self::between_columns(from.map(Column::new), to.map(Column::new))
    }

    /// [`between`](Self::between) with any stride.
    #[inline]
    pub fn between_columns(from: [Column<'a>; 3], to: [Column<'a>; 3]) -> Self {
        Self { columns: RayColumns::new(from, to, true), backend: None }
    }

    /// How far every ray reaches, in world units: zero or more, by default infinity. A hit at that very
    /// distance counts. A line [`between`](Self::between) two points can only be shortened.
    #[inline]
    pub fn length(self, length: f32) -> Self {
        Self { columns: RayColumns { length: Amount::Same(length), ..self.columns }, ..self }
    }

    /// A [`length`](Self::length) for each lane.
    #[inline]
    pub fn lengths(self, lengths: &'a [f32]) -> Self {
        self.lengths_column(Column::new(lengths))
    }

    /// [`lengths`](Self::lengths) with any stride.
    #[inline]
    pub fn lengths_column(self, lengths: impl Into<Column<'a>>) -> Self {
        Self { columns: RayColumns { length: Amount::Each(lengths.into()), ..self.columns }, ..self }
    }

    /// Above zero, sweeps a sphere of this radius along each ray. Default 0, and at most 1e9.
    ///
    /// The distance is then the centre's travel, the point is the contact, and the normal runs from the
    /// contact to the centre. A sphere that starts in something hits at distance 0; one that only rests on it
    /// can leave.
    #[inline]
    pub fn radius(self, radius: f32) -> Self {
        Self { columns: RayColumns { radius: Amount::Same(radius), ..self.columns }, ..self }
    }

    /// A [`radius`](Self::radius) for each lane.
    #[inline]
    pub fn radii(self, radii: &'a [f32]) -> Self {
        self.radii_column(Column::new(radii))
    }

    /// [`radii`](Self::radii) with any stride.
    #[inline]
    pub fn radii_column(self, radii: impl Into<Column<'a>>) -> Self {
        Self { columns: RayColumns { radius: Amount::Each(radii.into()), ..self.columns }, ..self }
    }

    /// Makes each ray the arc of a projectile that falls along -Y with this acceleration. Its direction is then its
    /// velocity, which may be zero, and **lengths and distances are times of flight**. The hit is the root of a
    /// quadratic, so nothing is too thin to stop it. It replaces any [`planet_radius`](Self::planet_radius).
    ///
    /// ```
    /// use groundline::{Ground, HeightGrid, Ray};
    ///
    /// let field = HeightGrid::builder(2, 2).spacing(100.0, 100.0).build(&[0.0; 4])?;
    /// let hit = field.cast_one(Ray::new([0.0, 15.0, 1.0], [20.0, 10.0, 0.0]).gravity(10.0));
    /// assert_eq!((hit.distance, hit.point), (3.0, [60.0, 0.0, 1.0]));
    /// # Ok::<(), groundline::Error>(())
    /// ```
    #[inline]
    pub fn gravity(self, gravity: f32) -> Self {
        Self { columns: RayColumns { curve: Curve::Gravity(gravity), ..self.columns }, ..self }
    }

    /// Takes the ground for a map of a planet of this radius, on which it drops away from a straight line by
    /// `d * d / (2 * radius)` at a distance `d` in plan. A line [`between`](Self::between) two points still joins them.
    /// It replaces any [`gravity`](Self::gravity).
    #[inline]
    pub fn planet_radius(self, radius: f32) -> Self {
        Self { columns: RayColumns { curve: Curve::Planet(radius), ..self.columns }, ..self }
    }

    /// Forces a back end. The default is [`Backend::best`].
    #[inline]
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend: Some(backend), ..self }
    }

    /// The count of lanes.
    #[inline]
    pub fn len(&self) -> usize {
        self.columns.origin[0].len()
    }

    /// Whether there are no lanes.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The lanes before `index` and the rest, for a scheduler of your own.
    #[inline]
    pub fn split_at(self, index: usize) -> (Self, Self) {
        [0, 1]
            .map(|half| Self { columns: self.columns.map(|column| column.split_at(index)[half]), ..self })
            .into()
    }

    /// Some lanes as slices: where they lie if nothing is between them, and else copied to `room`.
    #[inline(always)]
    pub(crate) fn block<const LEN: usize>(
        self,
        lanes: Range<usize>,
        room: &'a mut [Staging<LEN>; 8],
    ) -> RayBlock<'a> {
        let mut room = room.iter_mut();
        self.columns.map(|column| {
            // A block takes so long that the CPU's own prefetcher loses track of the columns.
            let next = (lanes.end..self.len().min(lanes.end + LEN)).step_by(16);
            next.for_each(|lane| prefetch(column.as_slice().unwrap_or_default(), lane));
            column.dense(lanes.clone(), room.next().expect("there is room for each column"))
        })
    }

    /// With `at_rest`, they are [`Spheres`](crate::Spheres).
    pub(crate) fn check(&self, at_rest: bool) -> Result<(), Error> {
        let RayColumns { origin, aim, ends_at_aim, length, radius, curve } = self.columns;
        curve.check(ends_at_aim, !matches!(radius, Amount::Same(0.0)))?;
        let names = match ends_at_aim {
            _ if at_rest => [["centre x", "centre y", "centre z"]; 2],
            true => [["from x", "from y", "from z"], ["to x", "to y", "to z"]],
            false => [["origin x", "origin y", "origin z"], ["direction x", "direction y", "direction z"]],
        };
        for (what, column) in names.as_flattened().iter().zip([origin, aim].as_flattened()) {
            Error::check_length(what, column.len(), self.len())?;
        }
        match length {
            Amount::Same(length) => Error::check_not_negative("length", length)?,
            Amount::Each(lengths) => Error::check_length("lengths", lengths.len(), self.len())?,
        }
        match radius {
            Amount::Same(radius) => check_radius(radius),
            Amount::Each(radii) => Error::check_length("radii", radii.len(), self.len()),
        }
    }
}

impl<C> RayColumns<C> {
    /// With no end but the aim, and no radius.
    #[inline(always)]
    pub(crate) fn new(origin: [C; 3], aim: [C; 3], ends_at_aim: bool) -> Self {
        let (length, radius) = (Amount::Same(f32::INFINITY), Amount::Same(0.0));
        Self { origin, aim, ends_at_aim, length, radius, curve: Curve::Straight }
    }

    #[inline(always)]
    fn map<D>(self, mut change: impl FnMut(C) -> D) -> RayColumns<D> {
        let (origin, aim) = (self.origin.map(&mut change), self.aim.map(&mut change));
        let (length, radius) = (self.length.map(&mut change), self.radius.map(change));
        RayColumns { origin, aim, ends_at_aim: self.ends_at_aim, length, radius, curve: self.curve }
    }
}

impl RayBlock<'_> {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.origin[0].len()
    }

    /// Some lanes, which must exist.
    #[inline(always)]
    pub(crate) fn lanes(self, lanes: Range<usize>) -> Self {
        self.map(|column| &column[lanes.clone()])
    }

    #[inline(always)]
    pub(crate) fn lane(&self, lane: usize) -> Ray {
        let point = |[x, y, z]: [&[f32]; 3]| [x[lane], y[lane], z[lane]];
        let (origin, aim, length, radius) =
            (point(self.origin), point(self.aim), self.length.at(lane), self.radius.at(lane));
        Ray { origin, aim, ends_at_aim: self.ends_at_aim, length, radius, curve: self.curve, backend: None }
    }
}
