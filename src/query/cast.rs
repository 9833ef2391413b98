//! Takes rays and spheres through a ground or a list of models, a block at a time.

use std::mem::MaybeUninit;

use super::view::View;
use crate::Error;
use crate::batch::{Curve, Hit, Hits, LaneSet, Needs, Ray, RayBlock, Rays, Status, Summary, chunks};
use crate::collide::Sphere;
use crate::geometry::Sorted;
use crate::mesh::bvh::visits::Room;
use crate::simd::{Backend, Engine, Runner, Staging};
use crate::terrain::{Kinds, SEGMENTS, SegmentRoom};

/// Fewer lanes do not repay the set-up of a block.
const SMALLEST_BLOCK: usize = 4;

/// What a batch's blocks share: room for the broad phase and for meshes' trees, and a mesh's horizon.
pub(crate) struct Shared<'a> {
    rooms: (&'a mut SegmentRoom, &'a mut Room),
    horizon: f32,
}

impl Shared<'_> {
    #[inline(always)]
    pub(super) fn lend(work: impl FnOnce(&mut Shared<'_>)) {
        let mut broad = const { MaybeUninit::uninit() };
        let mut visits = const { MaybeUninit::uninit() };
        work(&mut Shared {
            rooms: (Staging::several(&mut broad), Staging::several(&mut visits)),
            horizon: f32::INFINITY,
        });
    }
}

/// What rays and spheres meet. The lanes that it is given are valid. With `any`, only a hit's status need be right.
pub(crate) trait Target: Copy + Sync {
    /// Refuses one that lacks what rays and spheres need, or that takes no such curve.
    fn check(self, curve: Curve) -> Result<(), Error>;
    /// Gives `take` the hit of each lane that has one.
    fn answer_block(
        self,
        engine: Engine,
        lanes: (&RayBlock<'_>, &Sorted),
        needs: Needs,
        shared: &mut Shared<'_>,
        take: &mut dyn FnMut(usize, &Hit),
    );
    /// The first hit of a ray that has no radius.
    fn cast_line(self, runner: Runner, ray: &Ray, any: bool) -> Hit;
    /// The answer for a sphere, whose path is this ray.
    fn touch(self, runner: Runner, ray: &Ray, sphere: Sphere) -> Hit;
}

/// What a batch asks of each lane.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Query {
    /// The first hit of a ray, or of a sphere along it.
    Cast,
    /// The nearest contact of a sphere, given as a line that ends where it starts.
    Overlap,
}

/// A target that has been checked, and the back end to use.
#[derive(Clone, Copy)]
pub(crate) struct Caster<T> {
    pub(crate) target: T,
    pub(crate) runner: Runner,
}

impl Query {
    pub(crate) fn batch(
        self,
        target: impl Target,
        rays: &Rays<'_>,
        hits: &mut Hits<'_>,
    ) -> Result<Summary, Error> {
        Ok(Caster::for_batch(self, target, rays, hits)?.run(self, rays, hits))
    }

    #[inline]
    pub(crate) fn one(self, target: impl Target, ray: &Ray, any: bool) -> Result<Hit, Error> {
        ray.check()?;
        Ok(Caster::new(target, ray.backend, ray.curve)?.one(self, ray, any))
    }
}

impl<T: Target> Caster<T> {
    #[inline]
    pub(super) fn new(target: T, backend: Option<Backend>, curve: Curve) -> Result<Self, Error> {
        target.check(curve)?;
        Ok(Self { target, runner: Runner::choose(backend)? })
    }

    pub(super) fn for_batch(
        query: Query,
        target: T,
        rays: &Rays<'_>,
        hits: &Hits<'_>,
    ) -> Result<Self, Error> {
        rays.check(query == Query::Overlap)?;
        hits.check(rays.len())?;
        Self::new(target, rays.backend, rays.columns.curve)
    }

    /// Answers a batch that has been checked.
    pub(super) fn run(&self, query: Query, rays: &Rays<'_>, hits: &mut Hits<'_>) -> Summary {
        let mut room = MaybeUninit::uninit();
        let (room, needs, mut misses) = (Staging::<SEGMENTS>::several(&mut room), hits.needs(), rays.len());
        Shared::lend(|shared| {
            for window in chunks(rays.len(), SEGMENTS) {
                let (start, block) = (window.start, rays.block(window.clone(), room));
                hits.fill(window, &Hit::MISS);
                self.run_block(query, &block, needs, shared, &mut |lane, hit| {
                    hits.set(start + lane, hit, needs);
                    misses -= usize::from(hit.status == Status::Hit);
                });
            }
        });
        Summary { lanes: rays.len(), misses }
    }

    /// Gives `take` every answer but the misses, and perhaps those too, for up to [`SEGMENTS`] lanes.
    pub(super) fn run_block(
        &self,
        query: Query,
        rays: &RayBlock<'_>,
        needs: Needs,
        shared: &mut Shared<'_>,
        take: &mut dyn FnMut(usize, &Hit),
    ) {
        let (Runner::Kernels(engine), SMALLEST_BLOCK..) = (self.runner, rays.len()) else {
            return (0..rays.len())
                .for_each(|lane| take(lane, &self.one(query, &rays.lane(lane), needs == Needs::Status)));
        };
        let sorted = Sorted::new(engine, rays, query == Query::Overlap);
        sorted.invalid.iter().for_each(|lane| take(lane, &Hit::INVALID));
        self.target.answer_block(engine, (rays, &sorted), needs, shared, take);
    }

    #[inline(always)]
    fn one(&self, query: Query, ray: &Ray, any: bool) -> Hit {
        let touch = |sphere| self.target.touch(self.runner, ray, sphere);
        match query {
            Query::Overlap => Sphere::at_rest(ray.origin, ray.radius).map_or(Hit::INVALID, touch),
            Query::Cast if !ray.is_valid() => Hit::INVALID,
            Query::Cast if ray.radius > 0.0 => touch(Sphere::along(ray)),
            Query::Cast => self.target.cast_line(self.runner, ray, any),
        }
    }
}

impl Target for View<'_> {
    #[inline]
    fn check(self, _: Curve) -> Result<(), Error> {
        self.check_rays()
    }

    fn answer_block(
        self,
        engine: Engine,
        (rays, sorted): (&RayBlock<'_>, &Sorted),
        needs: Needs,
        Shared { rooms: (broad, room), horizon }: &mut Shared<'_>,
        take: &mut dyn FnMut(usize, &Hit),
    ) {
        match self {
            _ if sorted.lines == LaneSet::default() => {}
            Self::Terrain(layers) => {
                layers.cast_block(engine, (rays, sorted.lines), (Kinds::All, needs), (broad, room), take)
            }
            Self::Shape(shape) => {
                shape.cast_block(engine, (rays, sorted.lines), needs, (room, horizon), take)
            }
        }
        match self {
            _ if sorted.spheres == LaneSet::default() => {}
            Self::Terrain(layers) => {
                layers.touch_block(engine, (rays, sorted.spheres), needs, (broad, room), take)
            }
            Self::Shape(shape) => shape.touch_block(engine, (rays, sorted.spheres), room, take),
        }
    }

    #[inline]
    fn cast_line(self, runner: Runner, ray: &Ray, any: bool) -> Hit {
        match self {
            Self::Terrain(layers) => layers.first_hit(runner.midphase(), Kinds::All, ray, any),
            Self::Shape(shape) => shape.cast_one(runner.midphase(), ray, any),
        }
    }

    fn touch(self, runner: Runner, ray: &Ray, sphere: Sphere) -> Hit {
        match self {
            Self::Terrain(layers) => layers.sphere_hit(runner.midphase(), ray, sphere),
            Self::Shape(shape) => {
                let contact = shape.contact(runner.midphase(), sphere, None);
                contact.map_or(Hit::MISS, |contact| shape.sphere_hit(&sphere, &contact))
            }
        }
    }
}

/// These are not generic, so that no kernel is compiled in a user's crate.
impl View<'_> {
    pub(super) fn cast(self, query: Query, rays: &Rays<'_>, hits: &mut Hits<'_>) -> Result<Summary, Error> {
        query.batch(self, rays, hits)
    }

    pub(super) fn try_cast_one(self, query: Query, ray: &Ray, any: bool) -> Result<Hit, Error> {
        query.one(self, ray, any)
    }

    /// What [`try_cast_one`](Self::try_cast_one) would refuse is invalid. It asks first, since an error's message
    /// would allocate.
    pub(super) fn cast_one(self, query: Query, ray: &Ray, any: bool) -> Hit {
        let is_accepted = ray.is_accepted() && self.takes_rays();
        if is_accepted { self.try_cast_one(query, ray, any).unwrap_or(Hit::INVALID) } else { Hit::INVALID }
    }

    pub(super) fn cast_all(self, ray: &Ray, hits: &mut [Hit]) -> Result<usize, Error> {
        let runner = Caster::new(self, ray.backend, ray.curve)?.runner;
        ray.check()?;
        // A count has no way to say `Invalid`, and zero would read as a clear line.
        if !ray.is_valid() {
            return Err(Error::setting("the ray", [ray.origin, ray.aim], "finite, and have a direction"));
        }
        if ray.radius > 0.0 {
            return Err(Error::setting("radius", ray.radius, "0 for `cast_all`"));
        }
        if ray.curve != Curve::Straight {
            return Err(Error::setting("the ray's curve", ray.curve, "straight for `cast_all`"));
        }
        let count = match self {
            _ if hits.is_empty() => 0,
            Self::Terrain(layers) => layers.nearest_hits(runner.midphase(), ray, hits),
            Self::Shape(shape) => shape.nearest_hits(runner.midphase(), ray, hits),
        };
        hits[count..].fill(Hit::MISS);
        Ok(count)
    }
}

/// A summary whose misses are the clear lines alone.
pub(super) fn without_invalid(summary: Summary, status: &[Status]) -> Summary {
    Summary { misses: status.iter().filter(|&&status| status == Status::Miss).count(), ..summary }
}
