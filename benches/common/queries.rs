//! Batches of points, sight lines and sensors' rays.

use std::f32::consts::{PI, TAU};

use super::random::Random;

/// Queries in a standard batch.
pub const BATCH_LEN: usize = 65_536;

/// Benchmarks rotate through this many batches, so that a large scene does not shrink to the cache lines of one.
pub const BATCH_COUNT: usize = 32;

/// [`BATCH_COUNT`] batches, each made from its own seed.
pub fn batches<T>(make: impl FnMut(u64) -> T) -> Vec<T> {
    (1..=BATCH_COUNT as u64).map(make).collect()
}

/// A rectangle in plan, as `[x, z]` corners.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub min: [f32; 2],
    pub max: [f32; 2],
}

impl Area {
    pub fn shrunk(self, margin: f32) -> Self {
        Self { min: self.min.map(|v| v + margin), max: self.max.map(|v| v - margin) }
    }

    pub fn contains(self, point: [f32; 2]) -> bool {
        (0..2).all(|axis| (self.min[axis]..=self.max[axis]).contains(&point[axis]))
    }

    pub fn point(self, random: &mut Random) -> [f32; 2] {
        [0, 1].map(|axis| random.between(self.min[axis], self.max[axis]))
    }
}

/// Units in plan, each with a heading.
#[derive(Clone, Debug, Default)]
pub struct Points {
    pub x: Vec<f32>,
    pub z: Vec<f32>,
    pub yaw: Vec<f32>,
}

impl Points {
    /// Units spread evenly over the area, in no order.
    pub fn scattered(area: Area, count: usize, seed: u64) -> Self {
        Self::from_fn(count, seed, |_, random| area.point(random))
    }

    /// Squads of 256 consecutive units, each squad within a square 16 wide.
    pub fn clustered(area: Area, count: usize, seed: u64) -> Self {
        const SQUAD: usize = 256;
        const REACH: f32 = 8.0;
        let mut centre = [0.0; 2];
        Self::from_fn(count, seed, |unit, random| {
            if unit % SQUAD == 0 {
                centre = area.shrunk(REACH).point(random);
            }
            centre.map(|v| v + random.between(-REACH, REACH))
        })
    }

    /// Units at the places that `place` gives for each index, with random headings.
    pub fn from_fn(count: usize, seed: u64, mut place: impl FnMut(usize, &mut Random) -> [f32; 2]) -> Self {
        let mut random = Random::new(seed);
        let (x, z) = (0..count).map(|unit| place(unit, &mut random).into()).unzip();
        Self { x, z, yaw: random.lane(count, -PI, PI) }
    }

    /// The same units moved to whole coordinates, which on many levels are edges and vertices.
    pub fn rounded(mut self) -> Self {
        self.x.iter_mut().chain(&mut self.z).for_each(|v| *v = (*v + 0.5).floor());
        self
    }

    pub fn len(&self) -> usize {
        self.x.len()
    }

    pub fn is_empty(&self) -> bool {
        self.x.is_empty()
    }
}

/// Segments between two observers, as x, y and z lanes.
#[derive(Clone, Debug, Default)]
pub struct SightLines {
    pub from: [Vec<f32>; 3],
    pub to: [Vec<f32>; 3],
}

impl SightLines {
    /// Lines with both ends inside the area and 2 above `ground(x, z)`, 1 to 100 apart in plan.
    pub fn new(area: Area, count: usize, seed: u64, ground: impl Fn(f32, f32) -> f32) -> Self {
        Self::up_to(100.0, area, count, seed, ground)
    }

    /// As [`Self::new`], 1 to `longest` apart.
    pub fn up_to(
        longest: f32,
        area: Area,
        count: usize,
        seed: u64,
        ground: impl Fn(f32, f32) -> f32,
    ) -> Self {
        const EYE_HEIGHT: f32 = 2.0;
        let mut random = Random::new(seed);
        let mut lines = Self::default();
        while lines.len() < count {
            let (from, direction) = (area.point(&mut random), random.direction());
            let distance = random.between(1.0, longest);
            let to = [0, 1].map(|axis| from[axis] + direction[axis] * distance);
            if area.contains(to) {
                for (lanes, [x, z]) in [(&mut lines.from, from), (&mut lines.to, to)] {
                    for (lane, value) in lanes.iter_mut().zip([x, ground(x, z) + EYE_HEIGHT, z]) {
                        lane.push(value);
                    }
                }
            }
        }
        lines
    }

    /// Both ends of one line.
    pub fn ends(&self, line: usize) -> [[f32; 3]; 2] {
        [&self.from, &self.to].map(|[x, y, z]| [x[line], y[line], z[line]])
    }

    pub fn len(&self) -> usize {
        self.from[0].len()
    }

    pub fn is_empty(&self) -> bool {
        self.from[0].is_empty()
    }
}

/// The rays of one picture or one sweep.
pub const SENSOR_RAYS: usize = 16_384;

/// A ray's direction from its number and the robot's yaw.
pub type Pattern = fn(usize, f32) -> [f32; 3];

/// 128 by 128 pixels over 90 degrees, looking a little down; and 16 rings of 1,024 rays.
pub const SENSORS: [(&str, Pattern); 2] = [
    ("camera", |ray, yaw| {
        let [across, down] = [ray % 128, ray / 128].map(|pixel| (pixel as f32 - 63.5) / 64.0);
        [yaw.sin() + across * yaw.cos(), -0.3 - down, yaw.cos() - across * yaw.sin()]
    }),
    ("lidar", |ray, yaw| {
        let (sin, cos) = (yaw + TAU * (ray % 1024) as f32 / 1024.0).sin_cos();
        [sin, 0.15 - 0.04 * (ray / 1024) as f32, cos]
    }),
];
