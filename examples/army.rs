//! Drives 100,000 vehicles over a generated terrain, and seats each one on the ground every frame.
//!
//! Run it with `cargo run --release --example army`. The same frames also go through the scalar back end,
//! which must give the same bits.

#[path = "../benches/common/mod.rs"]
mod common;

use std::f32::consts::PI;
use std::time::{Duration, Instant};

use groundline::{Backend, Error, Footprint, Ground, HeightGrid, Output, Probes};

use common::queries::{Area, Points};
use common::random::Random;
use common::scenes::GridScene;

const VEHICLES: usize = 100_000;
const LENGTH: f32 = 4.0;
const WIDTH: f32 = 2.0;
const FRAME_SECONDS: f32 = 1.0 / 60.0;
const RUN_TIME: Duration = Duration::from_secs(3);

/// A structure of arrays: one column a property, one index a vehicle.
struct Army {
    x: Vec<f32>,
    z: Vec<f32>,
    yaw: Vec<f32>,
    speed: Vec<f32>,
}

impl Army {
    fn new(field: Area) -> Self {
        let Points { x, z, yaw } = Points::scattered(field, VEHICLES, 1);
        let speed = Random::new(2).lane(VEHICLES, 5.0, 20.0);
        Self { x, z, yaw, speed }
    }

    /// Moves each vehicle along its heading, or turns it round at the edge of the field.
    fn drive(&mut self, field: Area) {
        for vehicle in 0..VEHICLES {
            let (sin, cos) = self.yaw[vehicle].sin_cos();
            let distance = self.speed[vehicle] * FRAME_SECONDS;
            let next = [self.x[vehicle] + sin * distance, self.z[vehicle] + cos * distance];
            if field.contains(next) {
                [self.x[vehicle], self.z[vehicle]] = next;
            } else {
                self.yaw[vehicle] -= PI.copysign(self.yaw[vehicle]);
            }
        }
    }

    /// One call gives every vehicle its height, normal, pitch and roll. Returns how many found no ground.
    fn seat(&self, ground: &impl Ground, backend: Backend, poses: &mut Poses) -> Result<usize, Error> {
        let [y, normal_x, normal_y, normal_z, pitch, roll] = poses;
        let summary = ground.sample(
            Probes::new(&self.x, &self.z)
                .yaw(&self.yaw)
                .footprint(Footprint::new(LENGTH, WIDTH))
                .backend(backend),
            Output::new().height(y).normal(normal_x, normal_y, normal_z).pitch(pitch).roll(roll),
        )?;
        Ok(summary.misses())
    }
}

/// The columns of height, normal x, y and z, pitch and roll.
type Poses = [Vec<f32>; 6];

fn main() -> Result<(), Error> {
    let hills = GridScene::fractal(1025);
    let grid = HeightGrid::builder(hills.side, hills.side).build(&hills.heights)?;
    let field = hills.area().shrunk(LENGTH);
    let mut army = Army::new(field);

    let backends = [Backend::best(), Backend::Scalar];
    let mut poses: [Poses; 2] = backends.map(|_| std::array::from_fn(|_| vec![0.0; VEHICLES]));
    let (mut times, mut misses, run) = ([Vec::new(), Vec::new()], 0, Instant::now());
    while run.elapsed() < RUN_TIME {
        army.drive(field);
        for ((backend, poses), times) in backends.into_iter().zip(&mut poses).zip(&mut times) {
            let start = Instant::now();
            misses += army.seat(&grid, backend, poses)?;
            times.push(start.elapsed());
        }
        let [simd, scalar] =
            poses.each_ref().map(|poses| poses.iter().flatten().map(|value| value.to_bits()));
        assert!(simd.eq(scalar), "the back ends must give the same bits");
    }

    println!("{VEHICLES} vehicles, {} frames, {misses} off the ground", times[0].len());
    let [simd, scalar] = times.map(median_milliseconds);
    println!("SIMD    {simd:7.2} ms a frame on one thread ({})", backends[0]);
    println!("scalar  {scalar:7.2} ms a frame, {:.1} times as long", scalar / simd);
    println!("Every height, normal, pitch and roll had the same bits on both.");
    if cfg!(debug_assertions) {
        println!("This is a debug build: add --release for real times.");
    }
    Ok(())
}

fn median_milliseconds(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}
