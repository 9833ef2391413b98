//! The inputs of viewsheds.

use crate::batch::{Amount, Rule};
use crate::{Backend, Column, Error};

const RADIUS: Rule = (|radius| radius >= 0.0, "zero or more");
pub(super) const HEIGHT: Rule = (|height| height.abs() <= 1e18, "finite and within 1e18 of 0");

/// A batch of those who look, for [`Viewsheds`](crate::Viewsheds). A column is a slice, a vector, an array or a [`Column`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Observers<'a> {
    pub(super) place: [Column<'a>; 2],
    pub(super) y: Option<Column<'a>>,
    pub(super) radius: Amount<Column<'a>>,
    pub(super) eye: Amount<Column<'a>>,
    pub(super) target: f32,
    pub(super) planet_radius: f32,
    pub(super) backend: Option<Backend>,
}

impl<'a> Observers<'a> {
    /// They see as far in plan as `radius`, which may be infinite, from a height of `eye` above the ground.
    pub fn new(x: impl Into<Column<'a>>, z: impl Into<Column<'a>>, radius: f32, eye: f32) -> Self {
        let (place, radius, eye) = ([x.into(), z.into()], Amount::Same(radius), Amount::Same(eye));
        Self { place, y: None, radius, eye, target: 0.0, planet_radius: f32::INFINITY, backend: None }
    }

    /// A radius for each lane.
    pub fn radii(self, radii: impl Into<Column<'a>>) -> Self {
        Self { radius: Amount::Each(radii.into()), ..self }
    }

    /// An eye height for each lane.
    pub fn eyes(self, eyes: impl Into<Column<'a>>) -> Self {
        Self { eye: Amount::Each(eyes.into()), ..self }
    }

    /// Their eyes are above these heights and not above the ground, as for aircraft and those on a bridge.
    pub fn y(self, y: impl Into<Column<'a>>) -> Self {
        Self { y: Some(y.into()), ..self }
    }

    /// A point is seen if something this high above its ground would be. Default 0.
    pub fn target(self, height: f32) -> Self {
        Self { target: height, ..self }
    }

    /// Allows for a planet's curvature, as [`Rays::planet_radius`](crate::Rays::planet_radius) does.
    pub fn planet_radius(self, radius: f32) -> Self {
        Self { planet_radius: radius, ..self }
    }

    /// Forces a back end. The default is [`Backend::best`].
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend: Some(backend), ..self }
    }

    pub(super) fn len(&self) -> usize {
        self.place[0].len()
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        Error::check_length("z", self.place[1].len(), self.len())?;
        Error::check_any_length("y", self.y.map(|y| y.len()), self.len())?;
        self.radius.check(["radius", "radii"], self.len(), RADIUS)?;
        self.eye.check(["eye", "eyes"], self.len(), HEIGHT)?;
        Amount::Same(self.target).check(["target"; 2], 0, HEIGHT)?;
        Amount::Same(self.planet_radius).check(
            ["the planet's radius"; 2],
            0,
            (|radius| radius > 0.0, "above 0"),
        )
    }
}
