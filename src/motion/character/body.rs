//! A character's settings, checked and in the form that a stride needs, and its state during a move.

use glam::{Vec2, Vec3};

use super::motions::{Advanced, Footing};
use super::settings::Character;
use crate::math::{clamp, greater, lesser};
use crate::motion::foothold::{Foothold, Surveyor};
use crate::{Error, Ground, Hit};

pub(super) struct Body<'a> {
    pub(super) surveyor: Surveyor<'a>,
    pub(super) radius: f32,
    pub(super) step: f32,
    pub(super) snap: f32,
    /// The longest part of a move that is made at once.
    pub(super) stride: f32,
    /// The height above the feet of the centre of the capsule's upper end.
    shoulder: f32,
    /// How many radii above the steepest slope a centre must be to clear it.
    secant: f32,
}

/// Where a character's feet are, and what they are on.
#[derive(Clone, Copy)]
pub(super) struct Stance {
    pub(super) feet: Vec3,
    pub(super) footing: Footing,
    pub(super) ground: Option<Foothold>,
}

/// What a move has run into.
#[derive(Clone, Copy, Default)]
pub(super) struct Met {
    pub(super) wall: bool,
    pub(super) ceiling: bool,
}

/// A capsule at one place.
#[derive(Clone, Copy)]
pub(super) struct Capsule {
    /// The centre of its lower end.
    pub(super) bottom: Vec3,
    /// The height of the centre of its upper end.
    pub(super) top: f32,
}

impl<'a> Body<'a> {
    pub(super) fn new(character: &Character, ground: &'a dyn Ground) -> Result<Self, Error> {
        let &Character { radius, height, .. } = character;
        if !(1e-6..=1e6).contains(&radius) {
            return Err(Error::setting("radius", radius, "from 1e-6 to 1e6"));
        }
        if !(2.0 * radius..=1e9).contains(&height) {
            return Err(Error::setting(
                "height",
                height,
                format!("from two radii, {:?}, to 1e9", 2.0 * radius),
            ));
        }
        let room = height - 2.0 * radius;
        let step = character.step.unwrap_or(room / 3.0);
        // The sizes are decimal to the caller, so their sum may be a rounding over.
        if !(0.0..=room + height * f32::EPSILON).contains(&step) {
            return Err(Error::setting(
                "step",
                step,
                format!("from 0 to the height less two radii, {room:?}"),
            ));
        }
        let snap = character.snap.unwrap_or(step);
        Error::check_finite_not_negative("snap", snap)?;
        let surveyor = Surveyor::new(ground, character.backend, character.max_slope, radius / 8.0)?;
        ground.view().check_rays()?;
        let secant = (1.0 + surveyor.climb * surveyor.climb).sqrt();
        Ok(Self { surveyor, radius, step, snap, stride: radius / 3.0, shoulder: height - radius, secant })
    }

    /// The gap that is kept at a contact: more than the error of a bilinear grid's facets, and of the place in f32.
    #[inline]
    pub(super) fn skin(&self, feet: Vec3) -> f32 {
        let size = greater(greater(feet.x.abs(), feet.y.abs()), feet.z.abs());
        clamp(size * (8.0 * f32::EPSILON), self.radius / 256.0, self.radius / 4.0)
    }

    /// The height above the feet of the centre of the capsule's lower end.
    #[inline]
    fn hip(&self, skin: f32) -> f32 {
        let clearance = self.radius + 2.0 * skin;
        lesser(greater(self.step + clearance, clearance * self.secant), self.shoulder)
    }

    /// The highest ground that feet at `y` can meet, after a run in plan. Anything higher meets the capsule.
    #[inline]
    pub(super) fn ceiling(&self, y: f32, skin: f32, run: f32) -> f32 {
        y + (greater(self.hip(skin) - self.radius, self.step + skin) + run * self.surveyor.climb)
    }

    #[inline]
    pub(super) fn capsule(&self, feet: Vec3, skin: f32) -> Capsule {
        Capsule { bottom: feet.with_y(feet.y + self.hip(skin)), top: feet.y + self.shoulder }
    }

    /// The capsule's nearest contact within `radius` of its axis.
    pub(super) fn contact(&self, capsule: Capsule, radius: f32) -> Option<Hit> {
        let hit = self.surveyor.caster().capsule_hit(capsule.bottom.into(), capsule.top, radius);
        hit.status.is_ground().then_some(hit)
    }
}

impl Stance {
    #[inline]
    pub(super) fn on(ground: Foothold) -> Self {
        Self {
            feet: Vec3::new(ground.x, ground.height, ground.z),
            footing: Footing::Grounded,
            ground: Some(ground),
        }
    }

    #[inline]
    pub(super) fn airborne(feet: Vec3) -> Self {
        Self { feet, footing: Footing::Airborne, ground: None }
    }

    /// Whether it follows the ground on a move that rises by `dy`.
    #[inline]
    pub(super) fn is_held(&self, dy: f32) -> bool {
        self.footing == Footing::Grounded && self.ground.is_some() && dy <= 0.0
    }

    #[inline]
    pub(super) fn answer(&self, Met { wall, ceiling }: Met) -> Advanced {
        let Foothold { normal, layer, material, .. } = self.ground.unwrap_or(Foothold::level([0.0; 3]));
        Advanced {
            position: (self.feet + 0.0).into(),
            footing: self.footing,
            normal,
            layer,
            material,
            wall,
            ceiling,
        }
    }
}

/// The part in plan.
#[inline]
pub(super) fn plan(vector: impl Into<Vec3>) -> Vec2 {
    let Vec3 { x, z, .. } = vector.into();
    Vec2::new(x, z)
}
