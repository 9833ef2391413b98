//! Takes spheres through a ground.

use super::view::View;
use crate::Error;
use crate::batch::{Ball, Hit, Hits, Spheres, Summary};
use crate::geometry::sphere::Sphere;
use crate::simd::{Engine, Runner};
use crate::terrain::BroadPhase;

/// How the lanes of a batch are shared out: [`on_this_thread`], or its parallel form.
pub(crate) type Filler = fn(Hits<'_>, usize, &(dyn Fn(usize) -> Hit + Sync)) -> Summary;

pub(crate) fn on_this_thread(hits: Hits<'_>, len: usize, answer: &(dyn Fn(usize) -> Hit + Sync)) -> Summary {
    hits.fill(0..len, answer)
}

pub(crate) fn overlap(
    view: View<'_>,
    spheres: &Spheres<'_>,
    hits: Hits<'_>,
    fill: Filler,
) -> Result<Summary, Error> {
    view.check_rays()?;
    spheres.answer(hits, fill, |broad, sphere| view.sphere_hit(broad, sphere))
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

impl View<'_> {
    /// The answer for a sphere that moves or rests.
    pub(super) fn sphere_hit(self, broad: &dyn BroadPhase, sphere: Sphere) -> Hit {
        match self {
            Self::Terrain(layers) => layers.sphere_hit(broad, sphere),
            Self::Shape(shape) => (shape.contact(broad, sphere))
                .map_or(Hit::MISS, |contact| shape.sphere_hit(&sphere, &contact)),
        }
    }
}
