//! Takes rays through a ground: a batch in packets, and what those leave a ray at a time.

use std::mem::take;

use super::sweep::Sweeper;
use super::view::View;
use crate::Error;
use crate::batch::{Bounds, Hit, Hits, Ray, Rays, Status, Summary, chunks};
use crate::geometry::ray::{Line, PACKET, Packet};
use crate::geometry::sphere::Sphere;
use crate::simd::{Backend, Engine, Runner, prefetch, set_bits};
use crate::terrain::{Layers, PacketSearch, Shape};

/// Fewer rays do not repay the set-up of a packet.
const SMALLEST_PACKET: usize = 4;

/// A ground that takes rays, and the back end to use.
#[derive(Clone, Copy)]
pub(super) struct Caster<'a> {
    view: View<'a>,
    runner: Runner,
    /// Of a grid or a mesh, unless it is empty.
    bounds: Option<Bounds>,
}

pub(crate) fn cast(view: View<'_>, rays: &Rays<'_>, hits: &mut Hits<'_>) -> Result<Summary, Error> {
    Ok(Caster::for_batch(view, rays, hits)?.run(rays, hits))
}

/// Whether [`cast_one`] takes a ray, without allocating an error's message.
#[inline]
pub(super) fn accepts(view: View<'_>, ray: &Ray) -> bool {
    ray.is_in_range() && view.takes_rays() && ray.backend.is_none_or(Backend::is_available)
}

pub(crate) fn cast_one(view: View<'_>, ray: &Ray) -> Result<Hit, Error> {
    ray.check()?;
    Ok(Caster::new(view, ray.backend)?.one(ray, false))
}

pub(crate) fn blocked_one(view: View<'_>, ray: &Ray) -> Result<Status, Error> {
    ray.check()?;
    Ok(Caster::new(view, ray.backend)?.one(ray, true).status)
}

/// A summary whose misses are the clear lines alone.
pub(super) fn without_invalid(summary: Summary, status: &[Status]) -> Summary {
    Summary { misses: status.iter().filter(|&&status| status == Status::Miss).count(), ..summary }
}

pub(crate) fn cast_all(view: View<'_>, ray: &Ray, hits: &mut [Hit]) -> Result<usize, Error> {
    let caster = Caster::new(view, ray.backend)?;
    ray.check()?;
    // A count has no way to say `Invalid`, and zero would read as a clear line.
    if !ray.is_valid() {
        return Err(Error::setting("the ray", [ray.origin, ray.aim], "finite, and have a direction"));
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

    /// Answers a batch that has been checked.
    pub(super) fn run(&self, rays: &Rays<'_>, hits: &mut Hits<'_>) -> Summary {
        let any = !hits.needs_first();
        if let (Runner::Kernels(engine), View::Terrain(layers), SMALLEST_PACKET..) =
            (self.runner, self.view, rays.len())
        {
            return self.through_terrain(engine, layers, rays, hits);
        }
        let (Runner::Kernels(engine), View::Shape(shape), Some(bounds), SMALLEST_PACKET..) =
            (self.runner, self.view, self.bounds, rays.len())
        else {
            return take(hits).fill(0..rays.len(), |lane| self.one(&rays.lane(lane), any));
        };
        let (mut packet, mut misses) = (Packet::new(*rays, bounds, any), rays.len());
        let mut sweeper = None;
        for window in chunks(rays.len(), PACKET) {
            let start = window.start;
            // A packet takes so long that the CPU's own prefetcher loses track of the columns.
            for column in [rays.origin, rays.aim].as_flattened() {
                prefetch(column, window.end + PACKET / 2);
                prefetch(column, window.end + PACKET);
            }
            hits.clear(window.clone());
            packet.start(engine, window.clone());
            match shape {
                _ if packet.searched == 0 => {}
                Shape::Grid(grid) => grid.cast_packet(engine, &mut packet),
                Shape::Mesh(mesh) => mesh.cast_packet(engine, &mut packet),
            }
            // The misses are written already.
            let mut open = u32::MAX >> (PACKET - packet.len()) & !(packet.searched & !packet.hit);
            if packet.spheres != 0 {
                open &= !(sweeper
                    .get_or_insert_with(|| Sweeper::new(self.view, self.runner))
                    .filter(&rays.lanes(window))
                    & packet.spheres);
            }
            for lane in set_bits(open) {
                let hit = match (packet.hit >> lane & 1, packet.invalid >> lane & 1) {
                    (1, _) if any => only_status(true),
                    (1, _) => shape.hit(&packet.lines[lane], &packet.nearest[lane]),
                    (_, 1) => Hit::INVALID,
                    _ => match &sweeper {
                        Some(sweeper) if packet.spheres >> lane & 1 == 1 => {
                            sweeper.hit(lane, Sphere::along(&rays.lane(start + lane)))
                        }
                        _ => self.one(&rays.lane(start + lane), any),
                    },
                };
                hits.set(start + lane, &hit);
                misses -= usize::from(hit.status == Status::Hit);
            }
        }
        Summary { lanes: rays.len(), misses }
    }

    #[inline(never)]
    fn through_terrain(
        &self,
        engine: Engine,
        layers: Layers<'_>,
        rays: &Rays<'_>,
        hits: &mut Hits<'_>,
    ) -> Summary {
        // Each layer has bounds of its own.
        let mut packet = Packet::new(*rays, Bounds { min: [0.0; 3], max: [0.0; 3] }, !hits.needs_first());
        let (mut search, mut misses) = (PacketSearch::new(), 0);
        for window in chunks(rays.len(), PACKET) {
            let start = window.start;
            packet.start(engine, window);
            let answered = search.run(layers, engine, &mut packet, start);
            for (lane, hit) in search.hits[..packet.len()].iter_mut().enumerate() {
                if answered >> lane & 1 == 0 {
                    *hit = self.one(&rays.lane(start + lane), packet.any);
                }
                hits.set(start + lane, hit);
                misses += usize::from(hit.status != Status::Hit);
            }
        }
        Summary { lanes: rays.len(), misses }
    }

    /// One ray's first hit. With `any`, only its status is right.
    #[inline(always)]
    fn one(&self, ray: &Ray, any: bool) -> Hit {
        let broad = self.runner.broad_phase();
        match (self.view, &self.bounds) {
            _ if !ray.is_valid() => Hit::INVALID,
            _ if ray.radius > 0.0 => self.view.sphere_hit(broad, Sphere::along(ray)),
            (View::Terrain(layers), _) => layers.first_hit(broad, ray, any),
            (View::Shape(shape), Some(bounds)) if any => {
                only_status(shape.blocks(broad, &line_for(shape, ray, bounds)))
            }
            (View::Shape(shape), Some(bounds)) => shape.first_hit(broad, &line_for(shape, ray, bounds)),
            (View::Shape(_), None) => Hit::MISS,
        }
    }

    /// Writes the nearest hits of a valid ray, and gives their count.
    fn nearest(&self, ray: &Ray, hits: &mut [Hit]) -> usize {
        match (self.view, &self.bounds) {
            _ if hits.is_empty() => 0,
            (View::Terrain(layers), _) => layers.nearest_hits(self.runner.broad_phase(), ray, hits),
            (_, None) => 0,
            (View::Shape(shape), Some(bounds)) => {
                let mut count = 0;
                shape.each_hit(
                    self.runner.broad_phase(),
                    &line_for(shape, ray, bounds),
                    hits.len(),
                    &mut |hit| {
                        hits[count] = hit;
                        count += 1;
                        count < hits.len()
                    },
                );
                count
            }
        }
    }
}

#[inline(always)]
fn line_for(shape: Shape<'_>, ray: &Ray, bounds: &Bounds) -> Line {
    let mut line = Line::new(ray, bounds);
    if let Shape::Grid(grid) = shape {
        grid.snap_to_border(&mut line);
    }
    line
}

#[inline(always)]
fn only_status(blocked: bool) -> Hit {
    Hit { status: if blocked { Status::Hit } else { Status::Miss }, ..Hit::MISS }
}
