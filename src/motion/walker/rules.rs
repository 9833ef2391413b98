//! A walker's settings, checked and in the form that a stride needs, and the queries that it makes.

use std::f32::consts::FRAC_PI_2;

use super::settings::Walker;
use crate::math::{greater, lesser, trig};
use crate::{Error, Ground, Output, Probes, Rays, Status};

/// Bounds the time that one lane can take.
pub(super) const MAX_STRIDES: f32 = 1024.0;
/// Heights are compared with this much to spare for each unit of their size, so that stairs of exactly the
/// step's height are climbed despite rounding.
pub(super) const HEIGHT_SLACK: f32 = 1e-6;
/// The same for each unit of the stride.
const STRIDE_SLACK: f32 = 1e-3;
/// The same for a normal's y, so that ground of exactly the steepest slope is walked.
const NORMAL_SLACK: f32 = 1e-6;
/// A walker with no slope limit must still not look so far up that it finds the storey above.
const MAX_CLIMB: f32 = 4.0;

pub(super) struct Rules<'a> {
    pub(super) walker: Walker,
    ground: &'a dyn Ground,
    /// The least y of a normal that can be walked on.
    pub(super) level_enough: f32,
    /// How far above the step to look for ground, for each unit moved.
    pub(super) climb: f32,
    pub(super) slack: f32,
    /// How far above the feet to look for walls, if at all.
    pub(super) knee: Option<f32>,
}

impl<'a> Rules<'a> {
    pub(super) fn new(walker: &Walker, ground: &'a dyn Ground) -> Result<Self, Error> {
        Error::check_finite_not_negative("step", walker.step)?;
        Error::check_not_negative("max drop", walker.max_drop)?;
        Error::check_not_negative("max slope", walker.max_slope)?;
        if !walker.offset.is_finite() {
            return Err(Error::setting("offset", walker.offset, "finite"));
        }
        if !(walker.stride > 0.0 && walker.stride.is_finite()) {
            return Err(Error::setting("stride", walker.stride, "finite and above 0"));
        }
        let (sin, cos) = trig::sin_cos_one(lesser(walker.max_slope, FRAC_PI_2));
        let slack = walker.stride * STRIDE_SLACK;
        // A grid has no walls.
        let walls = walker.walls && ground.view().has_storeys();
        let rules = Self {
            walker: *walker,
            ground,
            level_enough: cos - NORMAL_SLACK,
            climb: if sin < cos * MAX_CLIMB { sin / cos } else { MAX_CLIMB },
            slack,
            knee: walls.then(|| greater(walker.step, walker.stride) + slack),
        };
        if walls {
            // A ground that takes no rays must be refused before any unit has moved.
            rules.blocked([&[]; 3], [&[]; 3], &mut [])?;
        }
        Ok(rules)
    }

    /// The highest ground at or below each point, or else the lowest: its height or NaN, and its normal.
    pub(super) fn look(&self, [x, y, z]: [&[f32]; 3], found: [&mut [f32]; 4]) -> Result<(), Error> {
        let [height, normal_x, normal_y, normal_z] = found;
        let probes = Probes::new(x, z).below(y, 0.0).fallback(f32::NAN);
        let probes = self.walker.backend.map_or(probes, |backend| probes.backend(backend));
        self.ground.sample(probes, Output::new().height(height).normal(normal_x, normal_y, normal_z))?;
        Ok(())
    }

    /// `Hit` where anything lies between the two ends of a line.
    pub(super) fn blocked(
        &self,
        from: [&[f32]; 3],
        to: [&[f32]; 3],
        blocked: &mut [Status],
    ) -> Result<(), Error> {
        let rays = Rays::between(from, to);
        self.ground.blocked(self.walker.backend.map_or(rays, |backend| rays.backend(backend)), blocked)?;
        Ok(())
    }
}
