//! The entry points of a character's move.

use super::answers::{Advanced, Footing};
use super::batch::BLANK;
use super::body::Kind;
use super::motions::{Motion, Motions};
use super::place::Scene;
use super::settings::Character;
use crate::batch::Coded;
use crate::query::in_blocks;
use crate::{Bodies, ColumnMut, Error, Ground, LayerId};

impl Character {
    /// Moves a batch, and counts the characters that met a wall or a ceiling, are stuck or are invalid. It allocates
    /// nothing.
    ///
    /// One that begins on the ground and is not rising follows the ground. Any other is airborne, and goes up or
    /// down only as far as its move says.
    ///
    /// # Errors
    /// Columns of unequal length, a body that cannot exist, or a mesh that was built without rays. Nothing has then
    /// been changed.
    #[inline(always)]
    pub fn advance(&self, ground: &dyn Ground, motions: Motions<'_>) -> Result<usize, Error> {
        motions.check()?;
        Ok(Kind::new(self, ground.view())?.run(motions))
    }

    /// [`advance`](Self::advance) on rayon's threads. A batch too small to repay waking them stays on this one.
    ///
    /// # Errors
    /// As for `advance`.
    #[cfg(feature = "rayon")]
    pub fn par_advance(&self, ground: &dyn Ground, motions: Motions<'_>) -> Result<usize, Error> {
        /// A move takes about as long as this many plain grid lanes.
        const WORK: usize = 32;
        motions.check()?;
        let (kind, len) = (Kind::new(self, ground.view())?, motions.len());
        Ok(crate::query::share(motions, len, WORK, &|motions| kind.run(motions)))
    }

    /// [`advance`](Self::advance) for one character, from where its feet are.
    ///
    /// # Errors
    /// As for `advance`.
    pub fn advance_one(
        &self,
        ground: &dyn Ground,
        position: [f32; 3],
        by: [f32; 3],
    ) -> Result<Advanced, Error> {
        self.advance_motion(ground, Motion::new(position, by))
    }

    /// [`advance_one`](Self::advance_one) for a character that has a size of its own, or is carried.
    ///
    /// # Errors
    /// As for `advance`.
    pub fn advance_motion(&self, ground: &dyn Ground, motion: Motion) -> Result<Advanced, Error> {
        let kind = Kind::new(self, ground.view())?;
        let Some(body) = kind.body(&motion) else {
            return Ok(Advanced::unmoved(motion.position, Footing::Invalid));
        };
        let (mut answer, on_tip) = kind.survey.alone(|near| {
            let mut scene = Scene { kind: &kind, body, near, origin: motion.position.into() };
            scene.restart(scene.origin, LayerId::NONE);
            scene.advance(&motion)
        });
        if let Some(radius) = on_tip {
            let ground = kind.survey.look_at(answer.ceiling_for(radius).into());
            answer.stand_on(radius, (ground.height, ground.normal, ground.layer, ground.material));
        }
        Ok(answer)
    }

    /// [`advance`](Self::advance) for characters that are stored as structs. `read` gives one's position and move, as a
    /// pair or as a [`Motion`], and `write` gets it back. They are called as for [`sample_each`](crate::sample_each).
    ///
    /// # Errors
    /// As for `advance`. Neither closure has then been called.
    pub fn advance_each<U, M: Into<Motion>>(
        &self,
        ground: &dyn Ground,
        units: impl IntoIterator<Item = U>,
        mut read: impl FnMut(&U) -> M,
        write: impl FnMut(U, Advanced),
    ) -> Result<usize, Error> {
        let (kind, mut hindered) = (Kind::new(self, ground.view())?, 0);
        let blank = (Motion::new([0.0; 3], [0.0; 3]), BLANK);
        in_blocks(units, (|unit: &U| read(unit).into(), write), blank, |motions, answers| {
            hindered += kind.run_structs(motions, answers);
        });
        Ok(hindered)
    }

    /// Tests whether each of a batch of bodies would be clear of every wall and ceiling, as before standing up from a
    /// crouch, and counts those that would not. An invalid lane has no room.
    ///
    /// # Errors
    /// As for [`advance`](Self::advance).
    pub fn has_room(
        &self,
        ground: &dyn Ground,
        bodies: Bodies<'_>,
        room: &mut [bool],
    ) -> Result<usize, Error> {
        Kind::new(self, ground.view())?.find_room(bodies, Coded::Values(room))
    }

    /// [`has_room`](Self::has_room) with any stride, as numbers.
    ///
    /// # Errors
    /// As for [`advance`](Self::advance).
    #[inline(always)]
    pub fn has_room_column(
        &self,
        ground: &dyn Ground,
        bodies: Bodies<'_>,
        room: ColumnMut<'_, u8>,
    ) -> Result<usize, Error> {
        Kind::new(self, ground.view())?.find_room(bodies, Coded::Numbers(room))
    }

    /// [`has_room`](Self::has_room) for one character of this size, with its feet at a place.
    ///
    /// # Errors
    /// As for [`advance`](Self::advance).
    pub fn has_room_one(&self, ground: &dyn Ground, [x, y, z]: [f32; 3]) -> Result<bool, Error> {
        Ok(self.has_room(ground, Bodies::new([&[x], &[y], &[z]], self.radius, self.height), &mut [false])?
            == 0)
    }
}
