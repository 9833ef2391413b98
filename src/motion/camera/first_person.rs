//! A camera that walks.

use std::f32::consts::FRAC_PI_2;

use glam::DVec3;

use super::checks::check_place;
use super::{CameraSphere, Obstacles};
use crate::collide::Planes;
use crate::math::{clamp, greater, trig, widen};
use crate::{Error, Forward, Ground, Outcome, Walked, Walker};

/// An eye on a [`Walker`], whose [offset](Walker::offset) is the eye's height.
///
/// It turns about world Y and never rolls. Walking changes only its position: the view direction stays as it
/// is over any ground, and the distance covered in plan does not depend on where it looks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct FirstPerson {
    walker: Walker,
    sphere: Option<CameraSphere>,
    /// The local z of the view direction: 1 or -1.
    ahead: f32,
    position: [f32; 3],
    yaw: f32,
    pitch: f32,
    pitch_limits: [f32; 2],
}

impl FirstPerson {
    /// An eye at a place, level and with yaw 0, looking along its own -Z (Bevy, Godot) or +Z (Unity,
    /// Direct3D). Its pitch is limited to 89 degrees either way. Its first walk, even of zero, puts it on the
    /// ground.
    ///
    /// # Errors
    /// A position that is not finite and within 1e18 of 0.
    pub fn new(walker: Walker, position: impl Into<[f32; 3]>, forward: Forward) -> Result<Self, Error> {
        const LIMIT: f32 = FRAC_PI_2 * (89.0 / 90.0);
        let (position, ahead) =
            (check_place("position", position)?, if forward == Forward::PlusZ { 1.0 } else { -1.0 });
        Ok(Self {
            walker,
            sphere: None,
            ahead,
            position,
            yaw: 0.0,
            pitch: 0.0,
            pitch_limits: [-LIMIT, LIMIT],
        })
    }

    /// A sphere around the eye, so that it slides along walls and models. Its radius should be well under the
    /// eye's height.
    pub fn sphere(self, sphere: CameraSphere) -> Self {
        Self { sphere: Some(sphere), ..self }
    }

    /// The lowest and the highest pitch, in radians. The present pitch is brought within them.
    ///
    /// # Errors
    /// Limits that are out of order, or beyond a quarter turn.
    pub fn set_pitch_limits(&mut self, lowest: f32, highest: f32) -> Result<(), Error> {
        if !(-FRAC_PI_2 <= lowest && lowest <= highest && highest <= FRAC_PI_2) {
            return Err(Error::setting(
                "the pitch range",
                lowest..=highest,
                "in order, and within pi / 2 radians (not degrees) of level",
            ));
        }
        self.pitch_limits = [lowest, highest];
        self.look(self.yaw, self.pitch)
    }

    /// Puts the eye somewhere else, whatever is in between.
    ///
    /// # Errors
    /// A position that is not finite and within 1e18 of 0.
    pub fn set_position(&mut self, position: impl Into<[f32; 3]>) -> Result<(), Error> {
        self.position = check_place("position", position)?;
        Ok(())
    }

    /// Sets the yaw about world Y, and the pitch, which is positive upwards. Both are radians.
    ///
    /// # Errors
    /// An angle that is not finite.
    pub fn look(&mut self, yaw: f32, pitch: f32) -> Result<(), Error> {
        check_pair("the yaw and pitch", [yaw, pitch])?;
        (self.yaw, self.pitch) =
            (trig::wrap_one(yaw), clamp(pitch, self.pitch_limits[0], self.pitch_limits[1]));
        Ok(())
    }

    /// Adds to the yaw and the pitch.
    ///
    /// # Errors
    /// An angle that is not finite.
    pub fn turn(&mut self, yaw: f32, pitch: f32) -> Result<(), Error> {
        self.look(self.yaw + yaw, self.pitch + pitch)
    }

    /// Walks these distances in plan, ahead and along the camera's own +X, and follows the ground. Unless the
    /// outcome is [`Outcome::Moved`], the walker refused the move.
    ///
    /// # Errors
    /// A distance that is not finite, or a bad setting of the walker.
    pub fn walk<'a>(
        &mut self,
        obstacles: impl Into<Obstacles<'a>>,
        ahead: f32,
        right: f32,
    ) -> Result<Outcome, Error> {
        check_pair("the distance ahead and right", [ahead, right])?;
        let (obstacles, (sin, cos), along_z) =
            (obstacles.into(), trig::sin_cos_one(self.yaw), ahead * self.ahead);
        let Some(ground) = obstacles.ground else { return Ok(Outcome::NoGround) };
        let by = [sin * along_z + cos * right, cos * along_z - sin * right];
        let walked = match self.sphere {
            Some(sphere) => self.slide(obstacles, ground, sphere, by)?,
            None => self.walker.walk_eye(ground, self.position, by)?,
        };
        self.position = walked.position;
        Ok(walked.outcome)
    }

    /// Lets the sphere turn the move and the walker make it. A sphere can duck under a ceiling, but the eye stays at its height,
    /// so what it then is in turns the move further, in plan.
    fn slide(
        &self,
        obstacles: Obstacles<'_>,
        ground: &dyn Ground,
        sphere: CameraSphere,
        [dx, dz]: [f32; 2],
    ) -> Result<Walked, Error> {
        const TRIES: usize = 4;
        let (walked, [x, y, z]) = (self.walker.walk_eye(ground, self.position, [dx, dz])?, self.position);
        // The sphere goes the way that the eye would, or a long step uphill would run it into the slope.
        let goal = if walked.outcome == Outcome::Moved { walked.position } else { [x + dx, y, z + dz] };
        let slid = sphere.slide(obstacles, self.position, goal)?;
        if slid.normal.is_none() {
            return Ok(walked);
        }
        let (wish, mut planes) =
            ((widen(slid.position) - widen(self.position)).with_y(0.0), Planes::default());
        let allowed = sphere.way_out(obstacles, self.position).map_or(0.0, DVec3::length);
        for _ in 0..TRIES {
            let longest = greater(wish.length(), widen([dx, 0.0, dz]).length());
            let Some(by) = planes.nearest_within(wish, longest) else { break };
            let walked = self.walker.walk_eye(ground, self.position, [by.x as f32, by.z as f32])?;
            let Some(out) = sphere.way_out(obstacles, walked.position).filter(|out| out.length() > allowed)
            else {
                return Ok(walked);
            };
            let level = out.with_y(0.0);
            planes.add(level, (level.dot(by) + out.length_squared()) / level.length());
        }
        let mut stopped = self.walker.walk_eye(ground, self.position, [0.0; 2])?;
        stopped.outcome = Outcome::Wall;
        Ok(stopped)
    }

    /// The eye's place.
    pub fn position(&self) -> [f32; 3] {
        self.position
    }

    /// Radians about world Y, between -π and π.
    pub fn yaw(&self) -> f32 {
        self.yaw
    }

    /// Radians above the horizon.
    pub fn pitch(&self) -> f32 {
        self.pitch
    }

    /// The unit view direction.
    pub fn direction(&self) -> [f32; 3] {
        let ((sin, cos), (up, level)) = (trig::sin_cos_one(self.yaw), trig::sin_cos_one(self.pitch));
        [sin * level * self.ahead, up, cos * level * self.ahead].map(|value| value + 0.0)
    }

    /// The camera's rotation as a unit quaternion: x, y, z, w.
    pub fn rotation(&self) -> [f32; 4] {
        let (yaw, pitch) =
            (trig::sin_cos_one(self.yaw / 2.0), trig::sin_cos_one(self.pitch / 2.0 * -self.ahead));
        [yaw.1 * pitch.0, yaw.0 * pitch.1, -yaw.0 * pitch.0, yaw.1 * pitch.1].map(|value| value + 0.0)
    }
}

fn check_pair(name: &'static str, pair: [f32; 2]) -> Result<(), Error> {
    if pair.iter().all(|value| value.is_finite()) {
        Ok(())
    } else {
        Err(Error::setting(name, pair, "finite"))
    }
}
