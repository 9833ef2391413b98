//! The entry points of a walk: check the call, then send it to the kernel or to the reference.

use super::moves::{Moves, Outcome, Walked};
use super::rules::Rules;
use super::settings::Walker;
use super::{kernel, reference};
use crate::query::{STRUCTS, in_blocks};
use crate::simd::Runner;
use crate::{Error, Ground};

impl Walker {
    /// Walks a batch, and counts the units whose outcome is not [`Outcome::Moved`]. It allocates nothing.
    ///
    /// # Errors
    /// Columns of unequal length, a bad setting, or [`walls`](Self::walls) with a mesh that was built without
    /// rays. Nothing has then been changed.
    pub fn walk(&self, ground: &dyn Ground, moves: Moves<'_>) -> Result<usize, Error> {
        moves.check()?;
        Ok(run(&Rules::new(self, ground)?, moves))
    }

    /// [`walk`](Self::walk) on rayon's threads. A batch too small to repay waking them stays on this one.
    ///
    /// # Errors
    /// As for `walk`.
    #[cfg(feature = "rayon")]
    pub fn par_walk(&self, ground: &dyn Ground, moves: Moves<'_>) -> Result<usize, Error> {
        moves.check()?;
        let (rules, len) = (Rules::new(self, ground)?, moves.len());
        let work = if rules.has_storeys { 64 } else { 8 };
        Ok(crate::query::share(moves, len, work, &|moves| run(&rules, moves)))
    }

    /// [`walk`](Self::walk) for units that are stored as structs. `read` gives a unit's position and its move along x
    /// and z, and `write` gets the unit back. They are called as for [`sample_each`](crate::sample_each).
    ///
    /// # Errors
    /// As for `walk`. Neither closure has then been called.
    pub fn walk_each<U>(
        &self,
        ground: &dyn Ground,
        units: impl IntoIterator<Item = U>,
        read: impl FnMut(&U) -> ([f32; 3], [f32; 2]),
        write: impl FnMut(U, Walked),
    ) -> Result<usize, Error> {
        let (rules, mut stopped) = (Rules::new(self, ground)?, 0);
        in_blocks(units, (read, write), (Default::default(), Walked::INVALID), |moves, walked| {
            stopped += run_structs(&rules, moves, walked);
        });
        Ok(stopped)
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
        let walked = reference::walk_one(&Rules::new(self, ground)?, *position, by);
        *position = walked.position;
        Ok(walked.outcome)
    }

    /// A walk on which the point at the offset, too, crosses no surface.
    pub(in crate::motion) fn walk_eye(
        &self,
        ground: &dyn Ground,
        eye: [f32; 3],
        by: [f32; 2],
    ) -> Result<Walked, Error> {
        Ok(reference::walk_one(&Rules { eye: Some(self.offset), ..Rules::new(self, ground)? }, eye, by))
    }
}

fn run(rules: &Rules<'_>, mut moves: Moves<'_>) -> usize {
    match rules.surveyor.runner {
        Runner::Kernels(engine) => kernel::walk(engine, rules, moves),
        Runner::Reference => reference::walk(rules, &mut moves),
    }
}

fn run_structs(rules: &Rules<'_>, moves: &[([f32; 3], [f32; 2])], walked: &mut [Walked]) -> usize {
    let (mut columns, mut outcome, len) = ([[0.0; STRUCTS]; 8], [Outcome::Invalid; STRUCTS], moves.len());
    let [x, y, z, dx, dz, nx, ny, nz] = columns.each_mut().map(|column| &mut column[..len]);
    for (lane, &unit) in moves.iter().enumerate() {
        ([x[lane], y[lane], z[lane]], [dx[lane], dz[lane]]) = unit;
    }
    let stopped = run(rules, Moves::new([x, y, z], [dx, dz]).normal(nx, ny, nz).outcome(&mut outcome[..len]));
    for (lane, walked) in walked.iter_mut().enumerate() {
        *walked = Walked {
            position: [x[lane], y[lane], z[lane]],
            normal: [nx[lane], ny[lane], nz[lane]],
            outcome: outcome[lane],
        };
    }
    stopped
}
