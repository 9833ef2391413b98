//! The outputs of a survey.

use std::ops::Range;

use super::columns::{Coded, coded_columns, plain_columns};
use super::lane_set::LaneSet;
use super::sites::SITES;
use super::status::Status;
use crate::Error;
use crate::math::trig::atan;
use crate::math::{greater, lesser};
use crate::simd::{ColumnMut, Floats, NAN, Scalar, Simd};

/// What the cells under a site hold.
#[derive(Clone, Copy, PartialEq)]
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

    /// A height that the ground is nowhere below, which a hole leaves unknown.
    #[inline]
    pub(crate) fn floor(&self) -> f32 {
        if self.has_ground() && !self.has_hole { self.lowest } else { f32::NEG_INFINITY }
    }

    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            lowest: lesser(other.lowest, self.lowest),
            highest: greater(other.highest, self.highest),
            steepness: greater(other.steepness, self.steepness),
            has_hole: self.has_hole | other.has_hole,
        }
    }
}

/// A block of them.
pub(crate) struct AreaColumns {
    /// The lowest, the highest and the steepness.
    pub(crate) extremes: [[f32; SITES]; 3],
    pub(crate) holes: LaneSet,
}

impl AreaColumns {
    #[inline]
    pub(crate) fn empty() -> Self {
        let Area { lowest, highest, steepness, .. } = Area::EMPTY;
        Self { extremes: [[lowest; SITES], [highest; SITES], [steepness; SITES]], holes: LaneSet::default() }
    }

    #[inline(always)]
    pub(crate) fn get(&self, lane: usize) -> Area {
        let [lowest, highest, steepness] = &self.extremes;
        Area {
            lowest: lowest[lane],
            highest: highest[lane],
            steepness: steepness[lane],
            has_hole: self.holes.has(lane),
        }
    }

    /// The lane must have no hole yet.
    #[inline]
    pub(crate) fn set(&mut self, lane: usize, area: Area) {
        let [lowest, highest, steepness] = &mut self.extremes;
        (lowest[lane], highest[lane], steepness[lane]) = (area.lowest, area.highest, area.steepness);
        self.holes.add(lane, area.has_hole.into());
    }
}

/// What must be right of an [`Area`], besides its highest ground.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Wants {
    pub(crate) lowest: bool,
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
        Wants { lowest: self.lowest.is_some(), slopes: self.slope.is_some(), holes: self.hole.is_some() }
    }

    pub(crate) fn check(&self, len: usize) -> Result<(), Error> {
        Error::check_any_length("status", self.status.as_ref().map(Coded::len), len)?;
        Error::check_any_length("hole", self.hole.as_ref().map(Coded::len), len)?;
        let floats = [("lowest", &self.lowest), ("highest", &self.highest), ("slope", &self.slope)];
        floats.into_iter().try_for_each(|(what, column)| {
            Error::check_any_length(what, column.as_ref().map(ColumnMut::len), len)
        })
    }

    /// A column at a time. Counts the lanes with no ground, which are misses if their rows are `valid`.
    pub(crate) fn set(&mut self, lanes: Range<usize>, valid: LaneSet, areas: &mut AreaColumns) -> usize {
        let has_ground = |row: usize| areas.get(row).has_ground();
        if let Some(column) = &mut self.status {
            for (row, lane) in lanes.clone().enumerate() {
                let status = Status::of(valid.has(row), has_ground(row));
                column.set(lane, status, status as u8);
            }
        }
        if let Some(column) = &mut self.hole {
            for (row, lane) in lanes.clone().enumerate() {
                let hole = areas.holes.has(row) | !has_ground(row);
                column.set(lane, hole, hole.into());
            }
        }
        let ([lowest, highest, slopes], mut misses) = (&mut areas.extremes, 0_u32);
        if self.slope.is_some() {
            slopes[..lanes.len()].iter_mut().for_each(|slope| *slope = atan(Scalar.splat(*slope).sqrt()).0);
        }
        for row in 0..lanes.len().min(SITES) {
            let has_ground = lowest[row] <= highest[row];
            let or_nan = |value: f32| if has_ground { value + 0.0 } else { NAN };
            [lowest[row], highest[row], slopes[row]] =
                [or_nan(lowest[row]), or_nan(highest[row]), or_nan(slopes[row])];
            misses += u32::from(!has_ground);
        }
        for (column, values) in
            [&mut self.lowest, &mut self.highest, &mut self.slope].into_iter().zip(&areas.extremes)
        {
            column.iter_mut().for_each(|column| column.copy_from(lanes.clone(), values));
        }
        misses as usize
    }
}
