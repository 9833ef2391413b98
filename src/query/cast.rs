//! Takes rays through a ground.

use super::view::View;
use crate::Error;
use crate::batch::{Bounds, Hit, Hits, Ray, Rays, Status, Summary};
use crate::geometry::ray::{Intersection, Intersections, Line, PACKET};
use crate::geometry::sphere::Sphere;
use crate::simd::{Backend, Runner, prefetch};

/// A ground that takes rays, and the back end to use.
#[derive(Clone, Copy)]
pub(super) struct Caster<'a> {
    view: View<'a>,
    runner: Runner,
    /// Of a grid or a mesh.
    bounds: Option<Bounds>,
}

pub(crate) fn cast(view: View<'_>, rays: &Rays<'_>, hits: &mut Hits<'_>) -> Result<Summary, Error> {
    Ok(Caster::for_batch(view, rays, hits)?.run(rays, hits))
}

pub(crate) fn cast_one(view: View<'_>, ray: &Ray) -> Result<Hit, Error> {
    ray.check()?;
    Ok(Caster::new(view, ray.backend)?.first(ray))
}

pub(crate) fn blocked_one(view: View<'_>, ray: &Ray) -> Result<Status, Error> {
    ray.check()?;
    Ok(Caster::new(view, ray.backend)?.any(ray))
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
        Ok(Self { view, runner: Runner::choose(backend)?, bounds })
    }

    pub(super) fn for_batch(view: View<'a>, rays: &Rays<'_>, hits: &Hits<'_>) -> Result<Self, Error> {
        rays.check()?;
        hits.check(rays.len())?;
        Self::new(view, rays.backend)
    }

    /// Answers rays and lanes that have been checked.
    pub(super) fn run(&self, rays: &Rays<'_>, hits: &mut Hits<'_>) -> Summary {
        let (needs_first, mut misses) = (hits.needs_first(), 0);
        let mut answer = |lane: usize, hit: Hit| {
            match &mut hits.status {
                Some(status) if !needs_first => status[lane] = hit.status,
                _ => hits.set(lane, &hit),
            }
            misses += usize::from(hit.status != Status::Hit);
        };
        let (mut lines, mut lanes, mut len) = ([Line::default(); PACKET], [0; PACKET], 0);
        for lane in 0..rays.len() {
            let ray = rays.lane(lane);
            match &self.bounds {
                Some(bounds) if ray.is_valid() && ray.radius == 0.0 => {
                    lines[len].set(&ray, bounds);
                    lanes[len] = lane;
                    len += 1;
                }
                _ if needs_first => answer(lane, self.first(&ray)),
                _ => answer(lane, Hit { status: self.any(&ray), ..Hit::MISS }),
            }
            if len == PACKET || (len > 0 && lane + 1 == rays.len()) {
                // The packet takes too long for the CPU to keep track of these lanes by itself.
                for values in [rays.origin, rays.aim].as_flattened() {
                    prefetch(values, lane + 2 * PACKET);
                }
                self.run_packet(&lines, len, needs_first, |index, hit| answer(lanes[index], hit));
                len = 0;
            }
        }
        Summary { lanes: rays.len(), misses }
    }

    /// Answers the first `len` lines, on a grid or a mesh; without `needs_first`, with only a status.
    #[inline]
    fn run_packet(
        &self,
        lines: &[Line; PACKET],
        len: usize,
        needs_first: bool,
        mut answer: impl FnMut(usize, Hit),
    ) {
        let View::Shape(shape) = self.view else { return };
        let mut rooms = [[Intersection::default()]; PACKET];
        let mut each_line = lines.iter();
        let mut packet = rooms.each_mut().map(|room| {
            let line = each_line.next().unwrap_or(&lines[0]);
            if needs_first { Intersections::nearest(line, room) } else { Intersections::any(line, room) }
        });
        self.runner.broad_phase().cast_lines(shape, &lines[..len], &mut packet[..len]);
        for (index, (line, intersections)) in lines[..len].iter().zip(&packet).enumerate() {
            let hit = match intersections.kept() {
                [first] if needs_first => shape.hit(line, first),
                kept => Hit { status: if kept.is_empty() { Status::Miss } else { Status::Hit }, ..Hit::MISS },
            };
            answer(index, hit);
        }
    }

    #[inline]
    fn first(&self, ray: &Ray) -> Hit {
        if !ray.is_valid() {
            return Hit::INVALID;
        }
        if ray.radius > 0.0 {
            return self.view.sphere_hit(self.runner.broad_phase(), Sphere::along(ray));
        }
        match (self.view, &self.bounds) {
            (View::Terrain(layers), _) => layers.first_hit(self.runner.broad_phase(), ray),
            (View::Shape(shape), Some(bounds)) => {
                shape.first_hit(self.runner.broad_phase(), &Line::new(ray, bounds))
            }
            (_, None) => Hit::MISS,
        }
    }

    #[inline]
    fn any(&self, ray: &Ray) -> Status {
        let blocked = match (self.view, &self.bounds) {
            _ if !(ray.is_valid() && ray.radius == 0.0) => return self.first(ray).status,
            (View::Terrain(layers), _) => layers.blocks(self.runner.broad_phase(), ray),
            (View::Shape(shape), Some(bounds)) => {
                shape.blocks(self.runner.broad_phase(), &Line::new(ray, bounds))
            }
            (_, None) => false,
        };
        if blocked { Status::Hit } else { Status::Miss }
    }

    /// Writes the nearest hits of a valid ray, and gives their count.
    fn nearest(&self, ray: &Ray, hits: &mut [Hit]) -> usize {
        match (self.view, &self.bounds) {
            _ if hits.is_empty() => 0,
            (View::Terrain(layers), _) => layers.nearest_hits(self.runner.broad_phase(), ray, hits),
            (_, None) => 0,
            (View::Shape(shape), Some(bounds)) => {
                let mut count = 0;
                shape.each_hit(self.runner.broad_phase(), &Line::new(ray, bounds), hits.len(), &mut |hit| {
                    hits[count] = hit;
                    count += 1;
                    count < hits.len()
                });
                count
            }
        }
    }
}
