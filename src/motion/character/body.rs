//! A character's settings, checked, and the measures of one lane's body.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::motions::Motion;
use super::settings::Character;
use crate::Error;
use crate::collide::body::{CHAMFER, Measures, skin_width};
use crate::math::{clamp, greater, lesser};
use crate::motion::survey::{Survey, plan};
use crate::query::View;
use crate::simd::{Floats, Mask, Scalar, Simd};

const RADII: RangeInclusive<f32> = 1e-6..=1e6;
const MAX_HEIGHT: f32 = 1e9;
/// The longest move in plan, the longest along y, and the deepest snap, in radii.
const MAX_MOVE: f32 = 1024.0;
/// A cone needs some slope, to have a way off an edge.
const LEAST_SLOPE: f32 = 0.01;
/// The cone is this much steeper than the limit. Levels have faces of exactly that slope, such as chamfers of 45 degrees, and
/// rounding would else choose where along one it touches, and so how high the feet are.
const STEEPER: f32 = 1.0 + 1.0 / 512.0;
/// The highest edge over its feet that a body in the air lands on, in radii.
pub(super) const MOUNT: f32 = 0.28;

/// A kind of character on a ground.
pub(super) struct Kind<'a> {
    pub(super) survey: Survey<'a>,
    pub(super) clamps: bool,
    character: Character,
    pub(super) body: Body,
}

/// An upright cylinder whose lower end is a cone, with its tip at the feet.
#[derive(Clone, Copy)]
pub(super) struct Body<F = f32> {
    pub(super) radius: F,
    pub(super) height: F,
    pub(super) step: F,
    pub(super) snap: F,
    /// The rise over run of the cone's side, which is the steepest that it walks on; and the cone's height.
    pub(super) slope: F,
    pub(super) cone: F,
    /// How far beyond the rim a steep face must have risen by a step.
    pub(super) look_ahead: F,
    /// The longest part of a move that is made at once.
    pub(super) stride: F,
    /// The longest such part in plan, on the ground and in the air.
    pub(super) runs: [F; 2],
    /// How far below its feet anything can matter, but for the skin.
    pub(super) depth: F,
    pub(super) skin: F,
}

impl<'a> Kind<'a> {
    pub(super) fn new(character: &Character, ground: View<'a>) -> Result<Self, Error> {
        let &Character { radius, height, step, snap, .. } = character;
        if !RADII.contains(&radius) {
            return Err(Error::setting("radius", radius, "from 1e-6 to 1e6"));
        }
        if !(2.0 * radius..=MAX_HEIGHT).contains(&height) {
            return Err(Error::setting(
                "height",
                height,
                format!("from two radii, {:?}, to 1e9", 2.0 * radius),
            ));
        }
        if let Some(step) = step.filter(|step| !(0.0..=height).contains(step)) {
            return Err(Error::setting("step", step, format!("from 0 to the height, {height:?}")));
        }
        snap.map_or(Ok(()), |snap| Error::check_finite_not_negative("snap", snap))?;
        let survey = Survey::new(ground, character.backend, character.max_slope)?;
        ground.check_rays()?;
        let body = Body::new(character, survey.climb, [radius, height].map(|size| Scalar.splat(size)))
            .map(|part| part.0);
        Ok(Self { survey, clamps: ground.clamps(), character: *character, body })
    }

    /// A lane's radius and height.
    #[inline(always)]
    pub(super) fn size(&self, motion: &Motion) -> [f32; 2] {
        [motion.radius.unwrap_or(self.body.radius), motion.height.unwrap_or(self.body.height)]
    }

    /// A body but for its skin.
    #[inline(always)]
    pub(super) fn sized<F: Floats>(&self, size: [F; 2]) -> Body<F> {
        Body::new(&self.character, self.survey.climb, size)
    }

    /// A lane's body, unless the lane is invalid.
    #[inline(always)]
    pub(super) fn body(&self, motion: &Motion) -> Option<Body> {
        let body = match (motion.radius, motion.height, self.size(motion).map(|size| Scalar.splat(size))) {
            (None, None, _) => self.body,
            (.., size) => can_exist(size).any().then(|| self.sized(size).map(|part| part.0))?,
        };
        // Zero times anything that is not finite is NaN.
        let zero =
            Vec3::from(motion.position) * 0.0 + Vec3::from(motion.by) * 0.0 + Vec3::from(motion.carry) * 0.0;
        (zero.element_sum() == 0.0)
            .then_some(Body { skin: skin_width(motion.position.into(), body.radius), ..body })
    }
}

#[inline(always)]
pub(super) fn can_exist<F: Floats>([radius, height]: [F; 2]) -> F::M {
    let is_within = radius.ge(radius.splat(*RADII.start())) & radius.le(radius.splat(*RADII.end()));
    is_within & height.ge(radius * 2.0) & height.le(height.splat(MAX_HEIGHT))
}

impl<F: Floats> Body<F> {
    #[inline(always)]
    fn new(character: &Character, climb: f32, [radius, height]: [F; 2]) -> Self {
        let default_step = greater((character.height - 2.0 * character.radius) / 3.0, character.radius);
        let step = match character.step {
            Some(step) => radius.splat(step),
            None => radius / character.radius * default_step,
        };
        let step = step.min(height - radius / 2.0);
        let snap =
            if let Some(snap) = character.snap { radius.splat(snap) } else { step }.min(radius * MAX_MOVE);
        let slope = radius.splat(greater(climb * STEEPER, LEAST_SLOPE)).min(height * 0.85 / radius);
        let cone = slope * radius;
        // Even with no step it must follow a slope, whatever the faces within a stride.
        let step = step.max(cone / 32.0);
        let look_ahead = ((step - cone) / slope).max(radius / 8.0).min(radius * 3.0);
        // Neither a wall nor a floor can get past the cylinder between one test and the next.
        let stride = (radius / 2.0).min((height - cone) * 0.9 / (slope * 2.0 + 1.0));
        // Nor can a ledge get under the tip, unless it is low enough to walk onto, or to land on.
        let runs = [(step / slope).min(stride), (radius * MOUNT / slope).min(stride)];
        let depth = snap + step.max(cone) + slope * (stride + radius / 8.0);
        Self {
            radius,
            height,
            step,
            snap,
            slope,
            cone,
            look_ahead,
            stride,
            runs,
            depth,
            skin: radius.splat(0.0),
        }
    }

    #[inline(always)]
    pub(super) fn lane_measures(&self) -> Measures<F> {
        let (Self { radius, height, slope, depth, .. }, spare) =
            (*self, (self.look_ahead * 1.1).min(self.radius / 2.0));
        Measures {
            size: radius,
            radius,
            spare,
            depth,
            height,
            climb: slope,
            gentle: slope,
            held: self.snap / self.runs[0],
        }
    }
}

impl<F> Body<F> {
    #[inline(always)]
    fn map<G>(self, to: impl Fn(F) -> G) -> Body<G> {
        Body {
            radius: to(self.radius),
            height: to(self.height),
            step: to(self.step),
            snap: to(self.snap),
            slope: to(self.slope),
            cone: to(self.cone),
            look_ahead: to(self.look_ahead),
            stride: to(self.stride),
            runs: self.runs.map(&to),
            depth: to(self.depth),
            skin: to(self.skin),
        }
    }
}

impl Body {
    #[inline]
    pub(super) fn limited(&self, by: Vec3) -> Vec3 {
        let limit = MAX_MOVE * self.radius;
        if by.abs().element_sum() < limit / 2.0 {
            return by;
        }
        let share = lesser(f64::from(limit) / plan(by).as_dvec2().length(), 1.0) as f32;
        (by * share).with_y(clamp(by.y, -limit, limit))
    }

    /// The depth of the chamfer round its head. It leaves a crown as wide as a stride is long, so that nothing gets past that, and
    /// ends above every knee.
    #[inline(always)]
    pub(super) fn chamfer(&self) -> f32 {
        let knee = self.cone + self.step + self.slope * self.stride + self.radius / 32.0;
        clamp(self.height - knee, 0.0, CHAMFER * self.radius / 2.0)
    }

    #[inline(always)]
    pub(super) fn measures(&self) -> Measures {
        Measures::new(self.map(|part| Scalar.splat(part)).lane_measures().to_array().map(|part| part.0))
    }
}
