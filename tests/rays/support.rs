//! Rays as data, and comparisons across back ends.

use glam::Vec3;
use groundline::{Backend, Ground, HeightGrid, Hit, Hits, Ray, Rays, Status, Surface};

use crate::common::random::Random;
use crate::common::scenes::point_on_grid;

pub const DOWN: [f32; 3] = [0.0, -1.0, 0.0];

/// Rays as x, y and z lanes.
#[derive(Default)]
pub struct Volley {
    pub origin: [Vec<f32>; 3],
    /// Directions, or end points if `between`.
    pub aim: [Vec<f32>; 3],
    pub lengths: Vec<f32>,
    pub between: bool,
}

impl Volley {
    pub fn push(&mut self, origin: [f32; 3], aim: [f32; 3], length: f32) {
        for axis in 0..3 {
            self.origin[axis].push(origin[axis]);
            self.aim[axis].push(aim[axis]);
        }
        self.lengths.push(length);
    }

    /// Rays at, along and past the places that `place` gives; from near, from afar and from one another.
    /// One in ten has an awkward value.
    pub fn awkward(
        random: &mut Random,
        count: usize,
        scale: f32,
        place: impl Fn(&mut Random) -> [f32; 3],
    ) -> Self {
        let mut volley = Self { between: random.one_in(2), ..Self::default() };
        for _ in 0..count {
            let (target, other) = (place(random), place(random));
            let reach = scale * random.pick(&[1.0, 1.0, 1.0, 4.0, 4.0, 1e3, 1e7]);
            let mut offset = || {
                let any = random.between(-2.0, 2.0);
                reach * random.pick(&[any, any, any, 0.0, 1.0, -1.0])
            };
            let (near, lifted) = (target.map(|at| at + offset()), [other[0], other[1] + scale, other[2]]);
            let mut origin = random.pick(&[near, near, near, other, lifted, lifted]);
            let stretch = random.pick(&[1.0, 1.0, 1.0, 0.37, 1e-12, 1e9]);
            let direction = [0, 1, 2].map(|axis| (target[axis] - origin[axis]) * stretch);
            let end = [target[0], target[1] + scale * random.pick(&[0.0, 0.0, 1.0, -1.0]), target[2]];
            let mut aim = if volley.between { end } else { direction };
            let mut length =
                random.pick(&[f32::INFINITY, f32::INFINITY, f32::INFINITY, reach, 3.0 * scale, 0.0]);
            if random.one_in(10) {
                let mut fields: Vec<_> = origin.iter_mut().chain(&mut aim).chain([&mut length]).collect();
                *fields[random.below(7)] = random.awkward();
            }
            volley.push(origin, aim, length);
        }
        volley
    }

    pub fn over_grid(random: &mut Random, grid: &HeightGrid, count: usize) -> Self {
        Self::awkward(random, count, grid.spacing()[0], |random| {
            let [x, z] = point_on_grid(random, grid);
            [x, grid.height_at(x, z).unwrap_or(grid.origin()[1]), z]
        })
    }

    /// Rays of a cell or two, whose ends are on the ground, or just over it or under it.
    pub fn skimming(random: &mut Random, grid: &HeightGrid, count: usize) -> Self {
        let (mut volley, spacing) = (Self { between: random.one_in(2), ..Self::default() }, grid.spacing());
        for _ in 0..count {
            let start = point_on_grid(random, grid);
            let reach = random.pick(&[0.0, 0.1, 0.5, 0.5, 2.0]);
            let end = [0, 1].map(|axis| start[axis] + spacing[axis] * reach * random.between(-1.0, 1.0));
            let [from, to] = [start, end].map(|[x, z]| {
                let lift = spacing[0] * random.pick(&[-1e-3, 0.0, 0.0, 1e-6, 1e-3, 0.05, 0.3, 0.3, 1.0, 1.0]);
                [x, random.beside(grid.height_at(x, z).unwrap_or(grid.origin()[1]) + lift), z]
            });
            let way = Vec3::from(to) - Vec3::from(from);
            let direction = way * random.pick(&[1.0, 1.0, 1e-21, 1e21]);
            let length = way.as_dvec3().length() as f32 * random.pick(&[1.0, 1.0, 0.5]);
            volley.push(from, if volley.between { to } else { direction.into() }, length);
        }
        volley
    }

    pub fn len(&self) -> usize {
        self.lengths.len()
    }

    pub fn rays(&self) -> Rays<'_> {
        let [origin, aim] = [&self.origin, &self.aim].map(|lanes| lanes.each_ref().map(Vec::as_slice));
        (if self.between { Rays::between(origin, aim) } else { Rays::new(origin, aim) })
            .lengths(&self.lengths)
    }

    pub fn ray(&self, lane: usize) -> Ray {
        let [origin, aim] =
            [&self.origin, &self.aim].map(|lanes| lanes.each_ref().map(|values| values[lane]));
        (if self.between { Ray::between(origin, aim) } else { Ray::new(origin, aim) })
            .length(self.lengths[lane])
    }
}

/// Every output lane of a cast.
pub struct Answers {
    pub status: Vec<Status>,
    floats: [Vec<f32>; 7],
    numbers: [Vec<u32>; 2],
}

impl Answers {
    /// Filled with values that no cast gives.
    pub fn new(len: usize) -> Self {
        let (floats, numbers) =
            ([-7.0; 7].map(|value| vec![value; len]), [0xdead; 2].map(|value| vec![value; len]));
        Self { status: vec![Status::Clamped; len], floats, numbers }
    }

    pub fn lanes(&mut self) -> Hits<'_> {
        let ([distance, x, y, z, nx, ny, nz], [object, triangle]) = (&mut self.floats, &mut self.numbers);
        let hits = Hits::new().status(&mut self.status).distance(distance).point(x, y, z).normal(nx, ny, nz);
        hits.object(object).triangle(triangle)
    }

    pub fn bits(&self) -> Vec<Bits> {
        let lane = |lane: usize| {
            let floats = self.floats.each_ref().map(|values| values[lane].to_bits());
            (self.status[lane], floats, self.numbers.each_ref().map(|values| values[lane]))
        };
        (0..self.status.len()).map(lane).collect()
    }
}

pub type Bits = (Status, [u32; 7], [u32; 2]);

pub fn bits(hit: &Hit) -> Bits {
    let ([x, y, z], [nx, ny, nz]) = (hit.point, hit.normal);
    (hit.status, [hit.distance, x, y, z, nx, ny, nz].map(f32::to_bits), [hit.object, hit.triangle])
}

/// The first hit, on which every back end must agree with the reference, and with `blocked_one`.
#[track_caller]
pub fn cast(ground: &dyn Ground, ray: Ray) -> Hit {
    let expected = ground.cast_one(ray.backend(Backend::Reference));
    for backend in Backend::available().filter(|&backend| backend != Backend::Reference) {
        let (ray, found) = (ray.backend(backend), ground.cast_one(ray.backend(backend)));
        assert!(
            bits(&found) == bits(&expected),
            "{ray:?} on {:?}: {found:?}, not {expected:?}",
            ground.bounds()
        );
        assert_eq!(ground.blocked_one(ray), expected.status, "{ray:?}");
    }
    expected
}

/// Up to `most` hits, on which every back end must agree.
#[track_caller]
pub fn cast_all(ground: &dyn Ground, ray: Ray, most: usize) -> Vec<Hit> {
    let on = |backend| {
        let mut hits = vec![Hit::default(); most];
        let count = ground.cast_all(ray.backend(backend), &mut hits);
        assert_eq!(count.is_err(), ground.blocked_one(ray) == Status::Invalid);
        let count = count.unwrap_or(0);
        assert!(hits.iter().enumerate().all(|(index, hit)| (hit.status == Status::Hit) == (index < count)));
        hits[..count].to_vec()
    };
    let expected = on(Backend::Reference);
    for backend in Backend::available().filter(|&backend| backend != Backend::Reference) {
        assert!(on(backend).iter().map(bits).eq(expected.iter().map(bits)), "{backend}: {ray:?}");
    }
    expected
}

/// A grid with spacing 1 from the origin.
pub fn grid(size: [usize; 2], surface: Surface, mut height: impl FnMut(usize, usize) -> f32) -> HeightGrid {
    let heights: Vec<f32> = (0..size[0] * size[1]).map(|at| height(at % size[0], at / size[0])).collect();
    HeightGrid::builder(size[0], size[1]).surface(surface).build(&heights).unwrap()
}
