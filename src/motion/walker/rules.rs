//! A walker's settings, checked and in the form that a stride needs.

use glam::Vec3;

use super::settings::Walker;
use crate::Error;
use crate::collide::body::Measures;
use crate::math::{greater, lesser};
use crate::motion::survey::Survey;
use crate::query::View;

/// Bounds the time that one lane can take.
pub(super) const MAX_STRIDES: f32 = 1024.0;
/// A stride that is refused is tried again in halves, down to this share of the walker's stride.
pub(super) const FINEST: f32 = 1.0 / 8.0;
/// Heights are compared with this much to spare for each unit of their size, so that stairs of exactly the
/// step's height are climbed despite rounding.
const HEIGHT_TOLERANCE: f32 = 1e-6;
/// The same for each unit of the stride.
const STRIDE_TOLERANCE: f32 = 1e-3;

pub(super) struct Rules<'a> {
    pub(super) walker: Walker,
    pub(super) survey: Survey<'a>,
    /// How far rounding may tilt the smallest face that matters, for each unit of distance from zero.
    pub(super) rounding: f32,
    /// The height above the feet of an eye that must not pass through anything either.
    pub(super) eye: Option<f32>,
}

impl<'a> Rules<'a> {
    pub(super) fn new(walker: &Walker, ground: View<'a>) -> Result<Self, Error> {
        Error::check_finite_not_negative("step", walker.step)?;
        Error::check_not_negative("max drop", walker.max_drop)?;
        if !walker.offset.is_finite() {
            return Err(Error::setting("offset", walker.offset, "finite"));
        }
        if !(walker.stride > 0.0 && walker.stride.is_finite()) {
            return Err(Error::setting("stride", walker.stride, "finite and above 0"));
        }
        let survey = Survey::new(ground, walker.backend, walker.max_slope)?;
        if walker.walls {
            ground.check_rays()?;
        }
        Ok(Self {
            walker: *walker,
            survey,
            rounding: f32::EPSILON / 2.0 / (walker.stride * FINEST),
            eye: None,
        })
    }

    #[inline(always)]
    pub(super) fn tolerance_at(&self, height: f32) -> f32 {
        height.abs() * HEIGHT_TOLERANCE + self.walker.stride * STRIDE_TOLERANCE
    }

    /// Where its feet are, unless the lane is invalid.
    #[inline(always)]
    pub(super) fn feet(&self, ([x, y, z], [dx, dz]): ([f32; 3], [f32; 2])) -> Option<Vec3> {
        // Zero times anything that is not finite is NaN.
        let feet = Vec3::new(x, y - self.walker.offset, z);
        ((feet * 0.0).element_sum() + dx * 0.0 + dz * 0.0 == 0.0).then_some(feet)
    }

    #[inline(always)]
    pub(super) fn measures(&self) -> Measures {
        let (Walker { step, max_drop, stride, .. }, climb) = (self.walker, self.survey.climb);
        // A stride on such ground is in no doubt, whatever the slopes at its ends.
        let gentle = lesser(lesser(step, max_drop) / (2.0 * stride), climb);
        let height = greater(self.eye.unwrap_or(0.0), step);
        Measures { size: stride, radius: 0.0, spare: 0.0, depth: 0.0, height, climb, gentle, held: gentle }
    }
}
