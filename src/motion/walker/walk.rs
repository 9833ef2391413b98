//! The entry points of a walk, and a block of walkers through the broad phase and the looks that they share.

use super::foothold::Foothold;
use super::moves::{Moves, Outcome, Walked};
use super::rules::Rules;
use super::settings::Walker;
use super::stride::Walk;
use crate::batch::chunks;
use crate::collide::body::{BODIES, Open};
use crate::motion::survey::Crowd;
use crate::query::in_blocks;
use crate::{Error, Ground, LayerId, Output};

/// A position and a move.
type Unit = ([f32; 3], [f32; 2]);

impl Walker {
    /// Walks a batch, and counts the units whose outcome is not [`Outcome::Moved`]. It allocates nothing.
    ///
    /// # Errors
    /// Columns of unequal length, a bad setting, or [`walls`](Self::walls) with a mesh that was built without
    /// rays. Nothing has then been changed.
    pub fn walk(&self, ground: &dyn Ground, moves: Moves<'_>) -> Result<usize, Error> {
        moves.check()?;
        Ok(Rules::new(self, ground)?.run(moves))
    }

    /// [`walk`](Self::walk) on rayon's threads. A batch too small to repay waking them stays on this one.
    ///
    /// # Errors
    /// As for `walk`.
    #[cfg(feature = "rayon")]
    pub fn par_walk(&self, ground: &dyn Ground, moves: Moves<'_>) -> Result<usize, Error> {
        moves.check()?;
        let (rules, len) = (Rules::new(self, ground)?, moves.len());
        let work = if ground.view().has_storeys() { 32 } else { 8 };
        Ok(crate::query::share(moves, len, work, &|moves| rules.run(moves)))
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
            stopped += rules.run_structs(moves, walked);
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
        let walked = Rules::new(self, ground)?.walk_one((*position, by));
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
        Ok(Rules { eye: Some(self.offset), ..Rules::new(self, ground)? }.walk_one((eye, by)))
    }
}

impl<'a> Rules<'a> {
    fn walk_one(&self, unit @ (position, by): Unit) -> Walked {
        let Some(origin) = self.feet(unit) else { return Walked { position, ..Walked::INVALID } };
        self.survey.alone(|near| {
            near.restart(origin, self.walker.stride, LayerId::NONE);
            Walk { rules: self, near: self.walker.walls.then_some(near), origin, looks: [None; 2] }
                .walk(position, by)
        })
    }

    fn run(&self, mut moves: Moves<'_>) -> usize {
        let (mut units, mut walked) = ([Unit::default(); BODIES], [Walked::INVALID; BODIES]);
        let (mut crowd, mut stopped) = (self.survey.crowd(), 0);
        for lanes in chunks(moves.len(), BODIES) {
            lanes.clone().zip(&mut units).for_each(|(lane, unit)| *unit = moves.get(lane));
            stopped += self.walk_block(&mut crowd, &units[..lanes.len()], &mut walked[..lanes.len()]);
            lanes.zip(&walked).for_each(|(lane, walked)| moves.set(lane, walked));
        }
        stopped
    }

    #[inline(never)]
    fn run_structs(&self, units: &[Unit], walked: &mut [Walked]) -> usize {
        self.walk_block(&mut self.survey.crowd(), units, walked)
    }

    /// Answers the lanes on open ground. The rest are packed together for their first two looks, which for most are all.
    #[inline(never)]
    fn walk_block(&self, crowd: &mut Crowd<'a>, units: &[Unit], walked: &mut [Walked]) -> usize {
        let (walls, mut waiting, mut len) = (self.walker.walls, [0; BODIES], 0);
        if walls {
            crowd.search(units.iter().map(|&unit| self.course(unit)));
        }
        let mut looks = [Looks([[0.0; BODIES]; 7]), Looks([[0.0; BODIES]; 7])];
        for (lane, (&unit @ (position @ [x, _, z], [dx, dz]), walked)) in
            units.iter().zip(&mut *walked).enumerate()
        {
            if let Some(Open { height, normal, .. }) = crowd.open(lane) {
                let [x, z] = if self.strides([dx, dz]) > 0.0 { [x + dx, z + dz] } else { [x, z] };
                *walked =
                    Walked { position: [x, height + self.walker.offset, z], normal, outcome: Outcome::Moved };
            } else if let Some(feet) = self.feet(unit) {
                looks[0].aim(len, self.first_look(feet));
                (waiting[len], len) = (lane as u8, len + 1);
            } else {
                *walked = Walked { position, ..Walked::INVALID };
            }
        }
        let waiting = waiting[..len].iter().map(|&lane| usize::from(lane)).enumerate();
        looks[0].look(self, len);
        for (row, lane) in waiting.clone() {
            let (([x, y, z], by @ [dx, dz]), start) = (units[lane], looks[0].get(row));
            let here =
                if start.height.is_nan() { Foothold::level([x, y - self.walker.offset, z]) } else { start };
            let share = 1.0 / self.strides(by);
            looks[1].aim(row, self.next_look(&here, [x + dx * share, z + dz * share]));
        }
        looks[1].look(self, len);
        for (row, lane) in waiting {
            let (position @ [x, y, z], by) = units[lane];
            let origin = [x, y - self.walker.offset, z].into();
            let near = if walls { Some(crowd.surroundings(lane, origin, self.walker.stride)) } else { None };
            let looks = [Some(looks[0].get(row)), Some(looks[1].get(row))];
            walked[lane] = Walk { rules: self, near, origin, looks }.walk(position, by);
        }
        walked.iter().filter(|walked| walked.outcome != Outcome::Moved).count()
    }
}

/// The x, y and z of places to look down from, and the height and normal of the ground there.
struct Looks([[f32; BODIES]; 7]);

impl Looks {
    #[inline(always)]
    fn aim(&mut self, row: usize, place: [f32; 3]) {
        let [x, y, z, ..] = &mut self.0;
        [x[row], y[row], z[row]] = place;
    }

    fn look(&mut self, rules: &Rules<'_>, len: usize) {
        let [x, y, z, height, nx, ny, nz] = self.0.each_mut().map(|column| &mut column[..len]);
        rules.survey.look([x, y, z], Output::new().height(height).normal(nx, ny, nz));
    }

    #[inline(always)]
    fn get(&self, row: usize) -> Foothold {
        let [x, _, z, height, nx, ny, nz] = &self.0;
        Foothold { x: x[row], z: z[row], height: height[row], normal: [nx[row], ny[row], nz[row]] }
    }
}
