//! The outputs of a survey.

use super::columns::{Coded, coded_columns, plain_columns};
use super::status::Status;
use crate::Error;
use crate::math::trig::atan;
use crate::math::{greater, lesser};
use crate::simd::{ColumnMut, Floats, NAN, Scalar, Simd};

/// What the cells under a site hold.
#[derive(Clone, Copy)]
pub(crate) struct Area {
    pub(crate) lowest: f32,
    pub(crate) highest: f32,
    /// The square of the greatest rise over run.
    pub(crate) steepness: f32,
    pub(crate) has_hole: bool,
}

impl Area {
    pub(crate) const EMPTY: Self =
        Self { lowest: f32::INFINITY, highest: f32::NEG_INFINITY, steepness: 0.0, has_hole: false };

    #[inline]
    pub(crate) fn has_ground(&self) -> bool {
        self.lowest <= self.highest
    }

    /// NaN in `other` changes nothing.
    #[inline]
    pub(crate) fn add(&mut self, other: Self) {
        (self.lowest, self.highest) =
            (lesser(other.lowest, self.lowest), greater(other.highest, self.highest));
        self.steepness = greater(other.steepness, self.steepness);
        self.has_hole |= other.has_hole;
    }
}

/// What must be right of an [`Area`], besides its heights.
#[derive(Clone, Copy, Default)]
pub(crate) struct Wants {
    pub(crate) slopes: bool,
    pub(crate) holes: bool,
}

/// The columns for a [survey](crate::Ground::survey) to fill, each as long as the sites. A lane with no ground has NaN
/// for its heights and its slope, and has a hole.
#[derive(Debug, Default)]
#[must_use]
pub struct Areas<'a> {
    status: Option<Coded<'a, Status, u8>>,
    lowest: Option<ColumnMut<'a>>,
    highest: Option<ColumnMut<'a>>,
    slope: Option<ColumnMut<'a>>,
    hole: Option<Coded<'a, bool, u8>>,
}

impl<'a> Areas<'a> {
    /// No columns yet.
    pub fn new() -> Self {
        Self::default()
    }

    coded_columns! {
        /// `Hit` if the site has any ground, `Miss` if it is off the map or all holes, or `Invalid`.
        status, status_column: Status, u8;
        /// Whether any of the site lacks ground: at a hole, beyond the border, or where a tile is missing.
        hole, hole_column: bool, u8;
    }

    plain_columns! {
        /// The lowest corner of the site's cells.
        lowest, lowest_column: f32;
        /// The highest corner of the site's cells.
        highest, highest_column: f32;
        /// The steepest slope in the site's cells, in radians.
        slope, slope_column: f32;
    }

    /// The lanes before `index` and the rest, to go with [`Sites::split_at`](crate::Sites::split_at).
    pub fn split_at(mut self, index: usize) -> (Self, Self) {
        let [lowest, highest, slope] = [&mut self.lowest, &mut self.highest, &mut self.slope]
            .map(|column| column.as_mut().map(|column| column.split_off(index)));
        let status = self.status.as_mut().map(|column| column.split_off(index));
        let hole = self.hole.as_mut().map(|column| column.split_off(index));
        (Self { status, lowest, highest, slope, hole }, self)
    }

    pub(crate) fn wants(&self) -> Wants {
        Wants { slopes: self.slope.is_some(), holes: self.hole.is_some() }
    }

    pub(crate) fn check(&self, len: usize) -> Result<(), Error> {
        Error::check_any_length("status", self.status.as_ref().map(Coded::len), len)?;
        Error::check_any_length("hole", self.hole.as_ref().map(Coded::len), len)?;
        let floats = [("lowest", &self.lowest), ("highest", &self.highest), ("slope", &self.slope)];
        floats.into_iter().try_for_each(|(what, column)| {
            Error::check_any_length(what, column.as_ref().map(ColumnMut::len), len)
        })
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, lane: usize, status: Status, area: &Area) {
        let (or_nan, hole) = (
            |value: f32| if status == Status::Hit { value + 0.0 } else { NAN },
            area.has_hole | (status != Status::Hit),
        );
        self.status.iter_mut().for_each(|column| column.set(lane, status, status as u8));
        self.hole.iter_mut().for_each(|column| column.set(lane, hole, hole.into()));
        self.lowest.iter_mut().for_each(|column| *column.get_mut(lane) = or_nan(area.lowest));
        self.highest.iter_mut().for_each(|column| *column.get_mut(lane) = or_nan(area.highest));
        let slope = || atan(Scalar.splat(area.steepness).sqrt()).0;
        self.slope.iter_mut().for_each(|column| *column.get_mut(lane) = or_nan(slope()));
    }
}
