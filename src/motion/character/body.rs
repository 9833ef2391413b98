//! A character's settings, checked, and the measures of one lane's body.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::motions::Motion;
use super::settings::Character;
use crate::Error;
use crate::collide::body::{Measures, skin_width};
use crate::math::{clamp, greater, lesser};
use crate::motion::survey::{Survey, plan};
use crate::query::View;

const RADII: RangeInclusive<f32> = 1e-6..=1e6;
const MAX_HEIGHT: f32 = 1e9;
/// The longest move in plan, the longest along y, and the deepest snap, in radii.
const MAX_MOVE: f32 = 1024.0;
/// A cone needs some slope, to have a way off an edge.
const LEAST_SLOPE: f32 = 0.01;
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
pub(super) struct Body {
    pub(super) radius: f32,
    pub(super) height: f32,
    pub(super) step: f32,
    pub(super) snap: f32,
    /// The rise over run of the cone's side, which is the steepest that it walks on; and the cone's height.
    pub(super) slope: f32,
    pub(super) cone: f32,
    /// How far beyond the rim a steep face must have risen by a step.
    pub(super) look_ahead: f32,
    /// The longest part of a move that is made at once.
    pub(super) stride: f32,
    /// The longest such part in plan, on the ground and in the air.
    pub(super) runs: [f32; 2],
    /// How far below its feet anything can matter, but for the skin.
    pub(super) depth: f32,
    pub(super) skin: f32,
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
        let body = Body::new(character, survey.climb, radius, height);
        Ok(Self { survey, clamps: ground.clamps(), character: *character, body })
    }

    /// A lane's body but for its skin, unless there can be none of its size.
    #[inline(always)]
    pub(super) fn sized(&self, motion: &Motion) -> Option<Body> {
        if motion.radius.is_none() && motion.height.is_none() {
            return Some(self.body);
        }
        let (radius, height) =
            (motion.radius.unwrap_or(self.body.radius), motion.height.unwrap_or(self.body.height));
        let exists = RADII.contains(&radius) && (2.0 * radius..=MAX_HEIGHT).contains(&height);
        exists.then(|| Body::new(&self.character, self.survey.climb, radius, height))
    }

    /// A lane's body, unless the lane is invalid.
    #[inline(always)]
    pub(super) fn body(&self, motion: &Motion) -> Option<Body> {
        let body = self.sized(motion)?;
        // Zero times anything that is not finite is NaN.
        let zero =
            Vec3::from(motion.position) * 0.0 + Vec3::from(motion.by) * 0.0 + Vec3::from(motion.carry) * 0.0;
        (zero.element_sum() == 0.0)
            .then_some(Body { skin: skin_width(motion.position.into(), body.radius), ..body })
    }
}

impl Body {
    #[inline]
    fn new(character: &Character, climb: f32, radius: f32, height: f32) -> Self {
        let default_step = greater((character.height - 2.0 * character.radius) / 3.0, character.radius);
        let step = lesser(
            character.step.unwrap_or(default_step * (radius / character.radius)),
            height - radius / 2.0,
        );
        let snap = lesser(character.snap.unwrap_or(step), MAX_MOVE * radius);
        let slope = clamp(climb, LEAST_SLOPE, 0.85 * height / radius);
        let cone = slope * radius;
        // Even with no step it must follow a slope, whatever the faces within a stride.
        let step = greater(step, cone / 32.0);
        let look_ahead = clamp((step - cone) / slope, radius / 8.0, 3.0 * radius);
        // Neither a wall nor a floor can get past the cylinder between one test and the next.
        let stride = lesser(radius / 2.0, 0.9 * (height - cone) / (1.0 + 2.0 * slope));
        // Nor can a ledge get under the tip, unless it is low enough to walk onto, or to land on.
        let runs = [lesser(step / slope, stride), lesser(MOUNT * radius / slope, stride)];
        let depth = snap + greater(step, cone) + slope * (stride + radius / 8.0);
        Self { radius, height, step, snap, slope, cone, look_ahead, stride, runs, depth, skin: 0.0 }
    }

    pub(super) fn limited(&self, by: Vec3) -> Vec3 {
        let limit = MAX_MOVE * self.radius;
        let share = lesser(f64::from(limit) / plan(by).as_dvec2().length(), 1.0) as f32;
        (by * share).with_y(clamp(by.y, -limit, limit))
    }

    #[inline(always)]
    pub(super) fn measures(&self) -> Measures {
        let (Self { radius, height, slope, .. }, spare) =
            (*self, lesser(1.1 * self.look_ahead, self.radius / 2.0));
        Measures {
            size: radius,
            radius,
            spare,
            depth: self.depth,
            height,
            climb: slope,
            gentle: slope,
            held: self.snap / self.runs[0],
        }
    }
}
