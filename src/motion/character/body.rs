//! A character's settings, checked, and the measures of one lane's body.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::motions::Motion;
use super::settings::Character;
use crate::collide::body::{Course, Cylinder};
use crate::math::{clamp, greater, lesser};
use crate::motion::survey::{Survey, plan, skin_width};
use crate::{Error, Ground};

const RADII: RangeInclusive<f32> = 1e-6..=1e6;
const MAX_HEIGHT: f32 = 1e9;
/// The longest move in plan, the longest along y, and the deepest snap, in radii.
const MAX_MOVE: f32 = 1024.0;
/// A cone needs some slope, to have a way off an edge.
const LEAST_SLOPE: f32 = 0.01;

/// A kind of character on a ground.
pub(super) struct Kind<'a> {
    pub(super) survey: Survey<'a>,
    pub(super) clamps: bool,
    character: Character,
    body: Body,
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
    pub(super) skin: f32,
}

impl<'a> Kind<'a> {
    pub(super) fn new(character: &Character, ground: &'a dyn Ground) -> Result<Self, Error> {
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
        ground.view().check_rays()?;
        let body = Body::new(character, survey.climb, radius, height);
        Ok(Self { survey, clamps: ground.view().clamps(), character: *character, body })
    }

    /// A lane's body, unless the lane is invalid.
    #[inline(always)]
    pub(super) fn body(&self, motion: &Motion) -> Option<Body> {
        let mut body = self.body;
        if motion.radius.is_some() || motion.height.is_some() {
            let (radius, height) =
                (motion.radius.unwrap_or(body.radius), motion.height.unwrap_or(body.height));
            let exists = RADII.contains(&radius) && (2.0 * radius..=MAX_HEIGHT).contains(&height);
            body = exists.then(|| Body::new(&self.character, self.survey.climb, radius, height))?;
        }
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
        let look_ahead = clamp((step - cone) / slope, radius / 8.0, 3.0 * radius);
        // Neither a wall nor a floor can get past the cylinder between one test and the next.
        let stride = lesser(radius / 2.0, 0.9 * (height - cone) / (1.0 + slope));
        Self { radius, height, step, snap, slope, cone, look_ahead, stride, skin: 0.0 }
    }

    /// How far below its feet anything can matter.
    #[inline(always)]
    pub(super) fn depth(&self) -> f32 {
        self.snap
            + greater(self.step, self.cone)
            + self.slope * (self.stride + self.radius / 8.0)
            + 4.0 * self.skin
    }

    pub(super) fn limited(&self, by: Vec3) -> Vec3 {
        let limit = MAX_MOVE * self.radius;
        let share = lesser(f64::from(limit) / plan(by).as_dvec2().length(), 1.0) as f32;
        (by * share).with_y(clamp(by.y, -limit, limit))
    }

    /// Holds what a move is likely to test. Any slide ends within the sphere that has the move as a diameter.
    #[inline(always)]
    pub(super) fn region(&self, feet: Vec3, by: Vec3) -> Cylinder {
        let run = plan(by).length();
        let (climb, spare) =
            (self.slope * run, lesser(1.1 * self.look_ahead, self.radius / 2.0) + 3.0 * self.skin);
        Cylinder {
            centre: plan(feet) + plan(by) * 0.5,
            radius: (self.radius + spare + run * 0.5) * 1.01,
            low: feet.y + lesser(by.y, -climb) - self.depth() - 2.0 * self.skin,
            high: feet.y + self.height + greater(by.y, climb) + 4.0 * self.skin,
        }
    }

    #[inline(always)]
    pub(super) fn course(&self, &Motion { position, by, carry, .. }: &Motion) -> Course {
        let Cylinder { radius, low, high, .. } = self.region(Vec3::ZERO, by.into());
        let is_listed = carry == [0.0; 3] && radius < MAX_MOVE / 4.0 * self.radius;
        Course {
            feet: position,
            slope: self.slope,
            by: [by[0], by[2]],
            reach: if is_listed { radius } else { f32::NAN },
            low,
            high,
            tolerance: self.skin / 2.0,
        }
    }
}
