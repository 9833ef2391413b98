//! Takes rays through a ground.

use super::View;
use crate::Error;
use crate::lanes::{Amount, Backend, Bounds, Hit, Hits, Ray, Rays, Status, Summary};
use crate::ray::Line;
use crate::simd::{Engine, set_bits};
use crate::sphere::Ball;

/// Sight lines that are screened together, a bit each.
const SIGHT_BLOCK: usize = u32::BITS as usize;

/// A ground that takes rays, and the back end to use: `None` for the reference.
#[derive(Clone, Copy)]
pub(super) struct Caster<'a> {
    view: View<'a>,
    engine: Option<Engine>,
    /// Of a grid or a mesh.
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
        let bounds = if matches!(view, View::Terrain(_)) { None } else { view.bounds() };
        Ok(Self { view, engine: Engine::choose(backend)?, bounds })
    }

    pub(super) fn for_batch(view: View<'a>, rays: &Rays<'_>, hits: &Hits<'_>) -> Result<Self, Error> {
        rays.check()?;
        hits.check(rays.len())?;
        Self::new(view, rays.backend)
    }

    /// Answers rays and lanes that have been checked.
    pub(super) fn run(&self, rays: &Rays<'_>, hits: &mut Hits<'_>) -> Summary {
        let mut misses = 0;
        if hits.needs_first() {
            for lane in 0..rays.len() {
                let hit = self.first(&rays.lane(lane));
                hits.set(lane, &hit);
                misses += usize::from(hit.status != Status::Hit);
            }
        } else {
            let mut unwanted = [Status::Miss; SIGHT_BLOCK];
            for start in (0..rays.len()).step_by(SIGHT_BLOCK) {
                let block = rays.split_at(start).1.split_at(SIGHT_BLOCK).0;
                let status = hits.status.as_mut().map_or(&mut unwanted[..], |status| &mut status[start..]);
                misses += self.any_of_block(&block, &mut status[..block.len()]);
            }
        }
        Summary { lanes: rays.len(), misses }
    }

    /// Tests up to [`SIGHT_BLOCK`] lines, and gives the count of misses.
    fn any_of_block(&self, rays: &Rays<'_>, status: &mut [Status]) -> usize {
        let settled = match (self.view, self.engine, rays.radius) {
            (View::Grid(grid), Some(engine), Amount::Same(0.0)) => grid.surely_blocked(engine, rays),
            _ => 0,
        };
        status.fill(Status::Hit);
        for lane in set_bits(!settled).take_while(|&lane| lane < rays.len()) {
            status[lane] = self.any(&rays.lane(lane));
        }
        status.iter().filter(|&&status| status != Status::Hit).count()
    }

    #[inline]
    fn first(&self, ray: &Ray) -> Hit {
        if !ray.is_valid() {
            return Hit::INVALID;
        }
        if ray.radius > 0.0 {
            return self.view.sphere_hit(self.engine, Ball::along(ray));
        }
        match (self.view, &self.bounds) {
            (View::Terrain(layers), _) => layers.first_hit(self.engine, ray),
            (view, Some(bounds)) => view.first_hit(self.engine, &Line::new(ray, bounds)),
            (_, None) => Hit::MISS,
        }
    }

    #[inline]
    fn any(&self, ray: &Ray) -> Status {
        let blocked = match (self.view, &self.bounds) {
            _ if !(ray.is_valid() && ray.radius == 0.0) => return self.first(ray).status,
            (View::Terrain(layers), _) => layers.blocks(self.engine, ray),
            (view, Some(bounds)) => view.blocks(self.engine, &Line::new(ray, bounds)),
            (_, None) => false,
        };
        if blocked { Status::Hit } else { Status::Miss }
    }

    /// Writes the nearest hits of a valid ray, and gives their count.
    fn nearest(&self, ray: &Ray, hits: &mut [Hit]) -> usize {
        match (self.view, &self.bounds) {
            _ if hits.is_empty() => 0,
            (View::Terrain(layers), _) => layers.nearest_hits(self.engine, ray, hits),
            (_, None) => 0,
            (view, Some(bounds)) => {
                let mut count = 0;
                view.each_hit(self.engine, &Line::new(ray, bounds), hits.len(), &mut |hit| {
                    hits[count] = hit;
                    count += 1;
                    count < hits.len()
                });
                count
            }
        }
    }
}
