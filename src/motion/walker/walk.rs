//! The entry points of a walk: check the call, then send it to the kernel or to the reference.

use std::slice;

use super::moves::{Moves, Outcome};
use super::rules::Rules;
use super::settings::Walker;
use super::{kernel, reference};
use crate::simd::Runner;
use crate::{Error, Ground};

impl Walker {
    /// Walks a batch, and counts the units whose outcome is not [`Outcome::Moved`]. It allocates nothing.
    ///
    /// # Errors
    /// Columns of unequal length, a bad setting, or [`walls`](Self::walls) with a mesh that was built without
    /// rays. Nothing has then been changed.
    pub fn walk(&self, ground: &dyn Ground, mut moves: Moves<'_>) -> Result<usize, Error> {
        moves.check()?;
        let rules = Rules::new(self, ground)?;
        match Runner::choose(self.backend)? {
            Runner::Kernels(engine) => kernel::walk(engine, &rules, moves),
            Runner::Reference => reference::walk(&rules, &mut moves),
        }
    }

    /// [`walk`](Self::walk) for one unit, by a move along x and z.
    ///
    /// # Errors
    /// As for `walk`.
    pub fn walk_one(
        &self,
        ground: &dyn Ground,
        position: &mut [f32; 3],
        by: [f32; 2],
    ) -> Result<Outcome, Error> {
        let mut outcome = [Outcome::Moved];
        let moves = Moves::new(position.each_mut().map(slice::from_mut), by.each_ref().map(slice::from_ref));
        self.walk(ground, moves.outcome(&mut outcome))?;
        Ok(outcome[0])
    }
}
