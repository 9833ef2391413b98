//! Takes spheres through a ground.

use super::View;
use crate::Error;
use crate::lanes::{Hit, Hits, Spheres, Summary};
use crate::simd::Engine;
use crate::sphere::Ball;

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
    spheres.answer(hits, fill, |engine, ball| view.sphere_hit(engine, ball))
}

pub(crate) fn overlap_one(view: View<'_>, centre: [f32; 3], radius: f32) -> Hit {
    let ball = Ball::at_rest(centre, radius).filter(|_| view.check_rays().is_ok());
    ball.map_or(Hit::INVALID, |ball| view.sphere_hit(Some(Engine::best()), ball))
}

impl Spheres<'_> {
    /// Checks the batch, and fills `hits` with what `find` gives for each valid lane.
    pub(crate) fn answer(
        &self,
        hits: Hits<'_>,
        fill: Filler,
        find: impl Fn(Option<Engine>, Ball) -> Hit + Sync,
    ) -> Result<Summary, Error> {
        self.check()?;
        hits.check(self.len())?;
        let engine = Engine::choose(self.backend)?;
        Ok(fill(hits, self.len(), &|lane| {
            let (centre, radius) = self.lane(lane);
            Ball::at_rest(centre, radius).map_or(Hit::INVALID, |ball| find(engine, ball))
        }))
    }
}

impl View<'_> {
    /// The answer for a sphere that moves or rests.
    pub(super) fn sphere_hit(self, engine: Option<Engine>, ball: Ball) -> Hit {
        if let Self::Terrain(layers) = self {
            return layers.sphere_hit(engine, ball);
        }
        self.touch(engine, ball).map_or(Hit::MISS, |touch| ball.hit(&touch, self.object(touch.triangle)))
    }
}
