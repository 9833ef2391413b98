//! The entry points of a character's move.

use super::body::Body;
use super::kernel::Kernel;
use super::motions::{Advanced, Footing, Motions};
use super::settings::Character;
use crate::batch::chunks;
use crate::query::{STRUCTS, in_blocks};
use crate::{Error, Ground};

const BLANK: ([[f32; 3]; 2], Advanced) = ([[0.0; 3]; 2], Advanced::unmoved([0.0; 3], Footing::Invalid));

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
    pub fn advance(&self, ground: &dyn Ground, motions: Motions<'_>) -> Result<usize, Error> {
        motions.check()?;
        Ok(run(&Body::new(self, ground)?, motions))
    }

    /// [`advance`](Self::advance) on rayon's threads. A batch too small to repay waking them stays on this one.
    ///
    /// # Errors
    /// As for `advance`.
    #[cfg(feature = "rayon")]
    pub fn par_advance(&self, ground: &dyn Ground, motions: Motions<'_>) -> Result<usize, Error> {
        /// A move takes about as long as this many plain grid lanes.
        const WORK: usize = 128;
        motions.check()?;
        let (body, len) = (Body::new(self, ground)?, motions.len());
        Ok(crate::query::share(motions, len, WORK, &|motions| run(&body, motions)))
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
        Ok(Body::new(self, ground)?.advance([position, by]))
    }

    /// [`advance`](Self::advance) for characters that are stored as structs. `read` gives one's position and move,
    /// and `write` gets it back. They are called as for [`sample_each`](crate::sample_each).
    ///
    /// # Errors
    /// As for `advance`. Neither closure has then been called.
    pub fn advance_each<U>(
        &self,
        ground: &dyn Ground,
        units: impl IntoIterator<Item = U>,
        mut read: impl FnMut(&U) -> ([f32; 3], [f32; 3]),
        write: impl FnMut(U, Advanced),
    ) -> Result<usize, Error> {
        let body = Body::new(self, ground)?;
        let mut kernel = Kernel::new(&body, true);
        let mut hindered = 0;
        in_blocks(units, (|unit: &U| read(unit).into(), write), BLANK, |moves, answers| {
            hindered += kernel.advance(moves, answers);
        });
        Ok(hindered)
    }
}

fn run(body: &Body<'_>, mut motions: Motions<'_>) -> usize {
    // Large values that pass through a tuple take their room on the stack twice.
    let mut kernel = Kernel::new(body, motions.names_ground());
    let mut moves = [BLANK.0; STRUCTS];
    let mut answers = [BLANK.1; STRUCTS];
    let mut hindered = 0;
    for lanes in chunks(motions.len(), STRUCTS) {
        lanes.clone().zip(&mut moves).for_each(|(lane, unit)| *unit = motions.get(lane));
        hindered += kernel.advance(&moves[..lanes.len()], &mut answers[..lanes.len()]);
        lanes.zip(&answers).for_each(|(lane, answer)| motions.set(lane, answer));
    }
    hindered
}
