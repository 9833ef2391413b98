//! The arm that holds a chase camera.

use super::checks::{check_place, check_size};
use super::{CameraSphere, Obstacles};
use crate::math::{lesser, widen};
use crate::{Error, Smoothing};

/// An arm from a pivot to a chase camera. It shortens at once when something is in the way, so that the
/// pivot stays in view, and grows back gradually.
///
/// ```
/// use groundline::{ChaseBoom, HeightGrid};
///
/// let hill = HeightGrid::builder(3, 2).spacing(10.0, 10.0).build(&[0.0, 0.0, 10.0, 0.0, 0.0, 10.0])?;
/// let mut boom = ChaseBoom::new(12.0, 0.5)?;
/// let camera = boom.update(&hill, [5.0, 2.0, 5.0], [1.0, 0.0, 0.0], 1.0 / 60.0)?;
/// assert!(camera[0] < 11.3 && boom.reach() < 6.3);
/// # Ok::<(), groundline::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChaseBoom {
    sphere: CameraSphere,
    length: f32,
    reach: f32,
    half_life: f32,
}

impl ChaseBoom {
    /// A boom at its full length, with a [`CameraSphere`] of this radius at its end.
    ///
    /// # Errors
    /// A length that is not from 0 to 1e18, or a radius that is not above 0 and at most 1e9.
    pub fn new(length: f32, radius: f32) -> Result<Self, Error> {
        let length = check_size("length", length)?;
        Ok(Self { sphere: CameraSphere::new(radius)?, length, reach: length, half_life: 0.25 })
    }

    /// Changes the full length, as to zoom. The boom eases to it.
    ///
    /// # Errors
    /// A length that is not from 0 to 1e18.
    pub fn set_length(&mut self, length: f32) -> Result<(), Error> {
        self.length = check_size("length", length)?;
        Ok(())
    }

    /// The time in which the boom regains half of what it lacks, at any frame rate. Default 0.25; 0 is at
    /// once.
    ///
    /// # Errors
    /// A half-life that is not from 0 to 1e18.
    pub fn set_half_life(&mut self, half_life: f32) -> Result<(), Error> {
        self.half_life = check_size("half-life", half_life)?;
        Ok(())
    }

    /// The full length.
    pub fn length(&self) -> f32 {
        self.length
    }

    /// The length after the last update.
    pub fn reach(&self) -> f32 {
        self.reach
    }

    /// Gives the camera's place for this frame. `direction` points from the pivot to the camera, and has any
    /// length but zero. A pivot too close to something for the sphere is first moved clear of it.
    ///
    /// # Errors
    /// A zero direction, a negative `dt`, a value that is not finite or beyond 1e18, or a mesh built without
    /// rays. The boom is then unchanged.
    pub fn update<'a>(
        &mut self,
        obstacles: impl Into<Obstacles<'a>>,
        pivot: impl Into<[f32; 3]>,
        direction: impl Into<[f32; 3]>,
        dt: f32,
    ) -> Result<[f32; 3], Error> {
        let (pivot, direction) = (check_place("pivot", pivot)?, check_place("direction", direction)?);
        let unit = widen(direction).try_normalize();
        let unit = unit.ok_or_else(|| Error::setting("direction", direction, "other than zero"))?;
        let weight = Smoothing::half_life(self.half_life, dt).to_weight()?;
        let wanted = f64::from(self.reach + (self.length - self.reach) * weight);

        let mut body = self.sphere.freed(obstacles.into().checked()?, pivot);
        let root = widen(body.at.position);
        let blocked = body.advance(unit * wanted).is_some();
        self.reach =
            if blocked { lesser(root.distance(widen(body.at.position)), wanted) } else { wanted } as f32;
        Ok(body.at.position)
    }
}
