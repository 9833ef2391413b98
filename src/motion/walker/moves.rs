//! The columns of a batch of walkers.

use std::ops::Range;

use crate::batch::{Coded, coded_columns};
use crate::collide::body::BODIES;
use crate::{Column, ColumnMut, Error};

/// How a walker's move ended. With anything but `Moved`, the move was not made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
#[non_exhaustive]
pub enum Outcome {
    /// The whole move was made. A move of zero always is, if there is ground under the unit.
    #[default]
    Moved = 0,
    /// The floor ends, or has a hole.
    NoGround = 1,
    /// The ground is steeper than [`max_slope`](crate::Walker::max_slope).
    TooSteep = 2,
    /// A ledge is higher than the [`step`](crate::Walker::step).
    TooHigh = 3,
    /// A drop is deeper than [`max_drop`](crate::Walker::max_drop).
    TooDeep = 4,
    /// A [wall](crate::Walker::walls) stands in the way.
    Wall = 5,
    /// The move is longer than 1,024 [strides](crate::Walker::stride), and was not tried.
    TooFar = 6,
    /// The position or the move is NaN or infinite. The lane is left as it was.
    Invalid = 7,
}

/// How one unit's walk ended, for [`Walker::walk_each`](crate::Walker::walk_each).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Walked {
    /// Where it is now.
    pub position: [f32; 3],
    /// The unit normal of the ground there; +Y if there is none.
    pub normal: [f32; 3],
    /// Whether it made the move, or why not.
    pub outcome: Outcome,
}

impl Walked {
    pub(super) const INVALID: Self =
        Self { position: [0.0; 3], normal: [0.0, 1.0, 0.0], outcome: Outcome::Invalid };
}

/// Where a batch of walkers is and where each wants to go: borrowed columns of equal length.
#[derive(Debug)]
#[must_use]
pub struct Moves<'a> {
    position: [ColumnMut<'a>; 3],
    by: [Column<'a>; 2],
    outcome: Option<Coded<'a, Outcome, u8>>,
    normal: Option<[ColumnMut<'a>; 3]>,
}

impl<'a> Moves<'a> {
    /// The x, y and z columns, which are read and written, and this frame's moves along x and z.
    #[inline]
    pub fn new(position: [&'a mut [f32]; 3], by: [&'a [f32]; 2]) -> Self {
        Self::from_columns(position.map(ColumnMut::new), by.map(Column::new))
    }

    /// [`new`](Self::new) with any stride.
    #[inline]
    pub fn from_columns(position: [ColumnMut<'a>; 3], by: [Column<'a>; 2]) -> Self {
        Self { position, by, outcome: None, normal: None }
    }

    coded_columns! {
        /// A column for how each move ended.
        outcome, outcome_column: Outcome, u8;
    }

    /// Columns for the unit normal of the ground where each unit ends; +Y if there is none.
    #[inline]
    pub fn normal(self, x: &'a mut [f32], y: &'a mut [f32], z: &'a mut [f32]) -> Self {
        Self { normal: Some([x, y, z].map(ColumnMut::new)), ..self }
    }

    /// [`normal`](Self::normal) as packed vectors, with any stride.
    #[inline]
    pub fn normal_column(self, normal: ColumnMut<'a, [f32; 3]>) -> Self {
        Self { normal: Some(normal.parts()), ..self }
    }

    /// The lanes before `index` and the rest, for a scheduler of your own. An index past the end leaves the
    /// second part empty.
    pub fn split_at(mut self, index: usize) -> (Self, Self) {
        let front = Self {
            position: self.position.each_mut().map(|column| column.split_off(index)),
            by: self.by.each_mut().map(|column| column.split_off(index)),
            outcome: self.outcome.as_mut().map(|column| column.split_off(index)),
            normal: self
                .normal
                .as_mut()
                .map(|columns| columns.each_mut().map(|column| column.split_off(index))),
        };
        (front, self)
    }

    pub(super) fn len(&self) -> usize {
        self.position[0].len()
    }

    #[inline(always)]
    pub(super) fn get(&self, lane: usize) -> ([f32; 3], [f32; 2]) {
        let ([x, y, z], [dx, dz]) = (&self.position, self.by);
        (
            [*x.as_column().get(lane), *y.as_column().get(lane), *z.as_column().get(lane)],
            [*dx.get(lane), *dz.get(lane)],
        )
    }

    /// Copies the positions and the moves of some lanes.
    pub(super) fn copy_to(&self, lanes: Range<usize>, [x, y, z, dx, _, dz]: &mut [[f32; BODIES]; 6]) {
        let columns = self.position.iter().map(ColumnMut::as_column).chain(self.by);
        columns.zip([x, y, z, dx, dz]).for_each(|(column, values)| column.copy_to(lanes.clone(), values));
    }

    /// Answers some lanes as if all were on open ground, from their feet and their normals.
    pub(super) fn set_open(
        &mut self,
        lanes: Range<usize>,
        [x, y, z, normal @ ..]: &[[f32; BODIES]; 6],
        offset: f32,
    ) {
        let y = y.map(|y| y + offset);
        let columns = self.position.iter_mut().chain(self.normal.iter_mut().flatten());
        columns
            .zip([x, &y, z].into_iter().chain(normal))
            .for_each(|(column, values)| column.copy_from(lanes.clone(), values));
        self.outcome
            .iter_mut()
            .for_each(|column| column.fill(lanes.clone(), Outcome::Moved, Outcome::Moved as u8));
    }

    #[inline(always)]
    pub(super) fn set(&mut self, lane: usize, to: &Walked) {
        let [x, y, z] = &mut self.position;
        [*x.get_mut(lane), *y.get_mut(lane), *z.get_mut(lane)] = to.position;
        if let Some([x, y, z]) = &mut self.normal {
            [*x.get_mut(lane), *y.get_mut(lane), *z.get_mut(lane)] = to.normal;
        }
        if let Some(outcome) = &mut self.outcome {
            outcome.set(lane, to.outcome, to.outcome as u8);
        }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let ([_, y, z], [dx, dz]) = (&self.position, self.by);
        let outcome = self.outcome.as_ref().map_or(self.len(), Coded::len);
        [("y", y.len()), ("z", z.len()), ("move x", dx.len()), ("move z", dz.len()), ("outcome", outcome)]
            .into_iter()
            .chain(
                ["normal x", "normal y", "normal z"]
                    .into_iter()
                    .zip(self.normal.iter().flatten().map(ColumnMut::len)),
            )
            .try_for_each(|(what, len)| Error::check_length(what, len, self.len()))
    }
}

#[cfg(feature = "rayon")]
impl crate::query::Split for Moves<'_> {
    fn split(self, index: usize) -> (Self, Self) {
        self.split_at(index)
    }
}
