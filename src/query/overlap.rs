//! Takes spheres through a ground.

use super::sweep::Sweeper;
use super::view::View;
use crate::Error;
use crate::batch::{Ball, Hit, Hits, Ray, Rays, Spheres, Status, Summary, chunks};
use crate::geometry::ray::PACKET;
use crate::geometry::sphere::Sphere;
use crate::simd::{Engine, Runner, set_bits};
use crate::terrain::BroadPhase;

/// How the lanes of a batch are shared out: [`on_this_thread`], or its parallel form.
pub(crate) type Filler = fn(Hits<'_>, usize, &(dyn Fn(usize) -> Hit + Sync)) -> Summary;

pub(crate) fn on_this_thread(hits: Hits<'_>, len: usize, answer: &(dyn Fn(usize) -> Hit + Sync)) -> Summary {
    hits.fill(0..len, answer)
}

pub(crate) fn overlap(view: View<'_>, spheres: &Spheres<'_>, mut hits: Hits<'_>) -> Result<Summary, Error> {
    Ok(run(view, check(view, spheres, &hits)?, &spheres.as_rays(), &mut hits))
}

pub(super) fn check(view: View<'_>, spheres: &Spheres<'_>, hits: &Hits<'_>) -> Result<Runner, Error> {
    view.check_rays()?;
    spheres.check()?;
    hits.check(spheres.len())?;
    Runner::choose(spheres.backend)
}

/// Answers a batch that has been checked, given as paths that end where they start.
pub(super) fn run(view: View<'_>, runner: Runner, spheres: &Rays<'_>, hits: &mut Hits<'_>) -> Summary {
    let (mut sweeper, mut misses) = (Sweeper::new(view, runner), spheres.len());
    for window in chunks(spheres.len(), PACKET) {
        let start = window.start;
        let all = u32::MAX >> (PACKET - window.len());
        hits.clear(window.clone());
        for lane in set_bits(all & !sweeper.filter(&spheres.lanes(window))) {
            let Ray { origin, radius, .. } = spheres.lane(start + lane);
            let hit =
                Sphere::at_rest(origin, radius).map_or(Hit::INVALID, |sphere| sweeper.hit(lane, sphere));
            hits.set(start + lane, &hit);
            misses -= usize::from(hit.status == Status::Hit);
        }
    }
    Summary { lanes: spheres.len(), misses }
}

pub(crate) fn overlap_one(view: View<'_>, ball: Ball) -> Result<Hit, Error> {
    view.check_rays()?;
    ball.check()?;
    Ok(Sphere::at_rest(ball.centre, ball.radius)
        .map_or(Hit::INVALID, |sphere| view.sphere_hit(&Engine::best(), sphere)))
}

impl Spheres<'_> {
    /// Checks the batch, and fills `hits` with what `find` gives for each valid lane.
    pub(crate) fn answer(
        &self,
        hits: Hits<'_>,
        fill: Filler,
        find: impl Fn(&dyn BroadPhase, Sphere) -> Hit + Sync,
    ) -> Result<Summary, Error> {
        self.check()?;
        hits.check(self.len())?;
        let runner = Runner::choose(self.backend)?;
        Ok(fill(hits, self.len(), &|lane| {
            let (centre, radius) = self.lane(lane);
            Sphere::at_rest(centre, radius).map_or(Hit::INVALID, |sphere| find(runner.broad_phase(), sphere))
        }))
    }
}
