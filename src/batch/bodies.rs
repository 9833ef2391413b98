//! The places and sizes of a batch of units.

use std::ops::Range;

use super::amount::{Amount, Rule};
use crate::Error;
use crate::simd::Column;

/// Upright cylinders, as borrowed columns of equal length: for [`Separation`](crate::Separation) and
/// [`Character::has_room`](crate::Character::has_room).
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Bodies<'a> {
    feet: [Column<'a>; 3],
    /// The radius, the height and the weight.
    sizes: [Amount<Column<'a>>; 3],
}

impl<'a> Bodies<'a> {
    /// The x, y and z of their feet, and one size for all: finite and above 0.
    #[inline]
    pub fn new(feet: [&'a [f32]; 3], radius: f32, height: f32) -> Self {
        Self::from_columns(feet.map(Column::new), radius, height)
    }

    /// [`new`](Self::new) with any stride.
    #[inline]
    pub fn from_columns(feet: [Column<'a>; 3], radius: f32, height: f32) -> Self {
        Self { feet, sizes: [radius, height, 1.0].map(Amount::Same) }
    }

    /// A radius for each lane.
    #[inline]
    pub fn radii(self, radii: &'a [f32]) -> Self {
        self.radii_column(Column::new(radii))
    }

    /// [`radii`](Self::radii) with any stride.
    #[inline]
    pub fn radii_column(mut self, radii: impl Into<Column<'a>>) -> Self {
        self.sizes[0] = Amount::Each(radii.into());
        self
    }

    /// A height for each lane.
    #[inline]
    pub fn heights(self, heights: &'a [f32]) -> Self {
        self.heights_column(Column::new(heights))
    }

    /// [`heights`](Self::heights) with any stride.
    #[inline]
    pub fn heights_column(mut self, heights: impl Into<Column<'a>>) -> Self {
        self.sizes[1] = Amount::Each(heights.into());
        self
    }

    /// A weight for each lane: above 0, by default 1. Of two that overlap, the lighter gives way more, and one of
    /// infinite weight only to another.
    #[inline]
    pub fn weights(self, weights: &'a [f32]) -> Self {
        self.weights_column(Column::new(weights))
    }

    /// [`weights`](Self::weights) with any stride.
    #[inline]
    pub fn weights_column(mut self, weights: impl Into<Column<'a>>) -> Self {
        self.sizes[2] = Amount::Each(weights.into());
        self
    }

    pub(crate) fn len(&self) -> usize {
        self.feet[0].len()
    }

    /// Whether one radius and one weight were given for all.
    pub(crate) fn are_alike(&self) -> bool {
        matches!(self.sizes, [Amount::Same(_), _, Amount::Same(_)])
    }

    /// Of those that are finite and above 0; NaN if there is none.
    pub(crate) fn mean_radius(&self) -> f64 {
        let radii = match self.sizes[0] {
            Amount::Same(radius) => return radius.into(),
            Amount::Each(radii) => (0..radii.len()).map(move |lane| f64::from(*radii.get(lane))),
        };
        let valid = radii.filter(|&radius| radius > 0.0 && radius.is_finite());
        let (sum, count) = valid.fold((0.0, 0), |(sum, count), radius| (sum + radius, count + 1));
        sum / f64::from(count)
    }

    /// A lane's feet; and its radius, height and weight.
    #[inline(always)]
    pub(crate) fn get(&self, lane: usize) -> ([f32; 3], [f32; 3]) {
        let ([x, y, z], [radius, height, weight]) = (self.feet, self.sizes);
        ([*x.get(lane), *y.get(lane), *z.get(lane)], [radius.get(lane), height.get(lane), weight.get(lane)])
    }

    /// Copies what [`get`](Self::get) gives for some lanes to the front of six columns.
    #[inline]
    pub(crate) fn copy_to(&self, lanes: Range<usize>, columns: &mut [&mut [f32]; 6]) {
        for (amount, column) in self.feet.map(Amount::Each).into_iter().chain(self.sizes).zip(columns) {
            match amount {
                Amount::Same(value) => column[..lanes.len()].fill(value),
                Amount::Each(values) => values.copy_to(lanes.clone(), column),
            }
        }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        Error::check_length("y", self.feet[1].len(), self.len())?;
        Error::check_length("z", self.feet[2].len(), self.len())?;
        let names = [["radius", "radii"], ["height", "heights"], ["weight", "weights"]];
        let rule: Rule = (|value| value > 0.0 && value.is_finite(), "finite and above 0");
        self.sizes.iter().zip(names).try_for_each(|(size, names)| size.check(names, self.len(), rule))
    }
}
