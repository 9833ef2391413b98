//! Takes rays through a ground.

use super::View;
use crate::Error;
use crate::lanes::{Backend, Bounds, Hit, Hits, Ray, Rays, Status, Summary};
use crate::ray::{Crossing, Crossings, Line};
use crate::simd::Engine;
use crate::sphere::Ball;

/// Crossings that one search of `cast_all` keeps on the stack. A longer buffer takes more searches.
const PAGE: usize = 64;

/// A ground that takes rays, and the back end to use: `None` for the reference.
#[derive(Clone, Copy)]
pub(super) struct Caster<'a> {
    view: View<'a>,
    engine: Option<Engine>,
    bounds: Option<Bounds>,
}

pub(crate) fn cast(view: View<'_>, rays: &Rays<'_>, hits: &mut Hits<'_>) -> Result<Summary, Error> {
    Ok(Caster::for_batch(view, rays, hits)?.run(rays, hits))
}

pub(crate) fn cast_one(view: View<'_>, ray: &Ray) -> Hit {
    Caster::new(view, ray.backend).map_or(Hit::INVALID, |caster| caster.first(ray))
}

pub(crate) fn blocked_one(view: View<'_>, ray: &Ray) -> Status {
    Caster::new(view, ray.backend).map_or(Status::Invalid, |caster| caster.any(ray))
}

pub(crate) fn cast_all(view: View<'_>, ray: &Ray, hits: &mut [Hit]) -> Result<usize, Error> {
    let caster = Caster::new(view, ray.backend)?;
    if !ray.is_valid() {
        hits.fill(Hit::INVALID);
        return Ok(0);
    }
    if ray.radius > 0.0 {
        return Err(Error::setting("radius", ray.radius, "0 for `cast_all`"));
    }
    let count = caster.nearest(ray, hits);
    hits[count..].fill(Hit::MISS);
    Ok(count)
}

impl<'a> Caster<'a> {
    #[inline]
    fn new(view: View<'a>, backend: Option<Backend>) -> Result<Self, Error> {
        view.check_rays()?;
        Ok(Self { view, engine: Engine::choose(backend)?, bounds: view.bounds() })
    }

    pub(super) fn for_batch(view: View<'a>, rays: &Rays<'_>, hits: &Hits<'_>) -> Result<Self, Error> {
        rays.check()?;
        hits.check(rays.len())?;
        Self::new(view, rays.backend)
    }

    /// Answers rays and lanes that have been checked.
    pub(super) fn run(&self, rays: &Rays<'_>, hits: &mut Hits<'_>) -> Summary {
        let (needs_first, mut misses) = (hits.needs_first(), 0);
        for lane in 0..rays.len() {
            let ray = rays.lane(lane);
            let hit =
                if needs_first { self.first(&ray) } else { Hit { status: self.any(&ray), ..Hit::MISS } };
            hits.set(lane, &hit);
            misses += usize::from(hit.status != Status::Hit);
        }
        Summary { lanes: rays.len(), misses }
    }

    #[inline]
    fn first(&self, ray: &Ray) -> Hit {
        if !ray.is_valid() {
            return Hit::INVALID;
        }
        if ray.radius > 0.0 {
            return self.view.sphere_hit(self.engine, Ball::along(ray));
        }
        let Some(bounds) = &self.bounds else { return Hit::MISS };
        let (line, mut room) = (Line::new(ray, bounds), [Crossing::default()]);
        let mut crossings = Crossings::nearest(&line, &mut room);
        self.view.trace(self.engine, &line, &mut crossings);
        crossings.kept().first().map_or(Hit::MISS, |crossing| self.view.hit(&line, crossing))
    }

    #[inline]
    fn any(&self, ray: &Ray) -> Status {
        let (Some(bounds), true) = (&self.bounds, ray.is_valid() && ray.radius == 0.0) else {
            return self.first(ray).status;
        };
        let (line, mut room) = (Line::new(ray, bounds), [Crossing::default()]);
        let mut crossings = Crossings::any(&line, &mut room);
        self.view.trace(self.engine, &line, &mut crossings);
        if crossings.is_done() { Status::Hit } else { Status::Miss }
    }

    /// Writes the nearest hits of a valid ray, and gives their count.
    fn nearest(&self, ray: &Ray, hits: &mut [Hit]) -> usize {
        let Some(bounds) = &self.bounds else { return 0 };
        let (line, mut room) = (Line::new(ray, bounds), [Crossing::default(); PAGE]);
        let page = hits.len().min(PAGE);
        let mut crossings = Crossings::nearest(&line, &mut room[..page]);
        let (mut count, mut buried_in) = (0, None);
        while count < hits.len() {
            self.view.trace(self.engine, &line, &mut crossings);
            for crossing in crossings.kept() {
                // A start right on a grid is both buried and a crossing.
                let repeated = crossing.t == 0.0 && buried_in == Some(crossing.layer);
                if let (Some(slot), false) = (hits.get_mut(count), repeated) {
                    *slot = self.view.hit(&line, crossing);
                    count += 1;
                }
                buried_in = if crossing.is_buried() { Some(crossing.layer) } else { buried_in };
            }
            if crossings.kept().len() < page {
                break;
            }
            crossings.next_page(&line);
        }
        count
    }
}
