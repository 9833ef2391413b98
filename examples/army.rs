//! Drives 100,000 vehicles over a generated terrain, and seats each one on the ground every frame.
//!
//! Run it with `cargo run --release --example army`. The same frames also go through a hand-written scalar
//! loop, for comparison.

#[path = "../benches/common/mod.rs"]
mod common;

use std::f32::consts::PI;
use std::time::{Duration, Instant};

use groundline::{Backend, Error, Footprint, Ground, HeightGrid, Output, Probes};

use common::baseline::{Poses, ScalarGrid};
use common::queries::{Area, Points};
use common::random::Random;
use common::scenes::GridScene;

const VEHICLES: usize = 100_000;
const LENGTH: f32 = 4.0;
const WIDTH: f32 = 2.0;
const FRAME_SECONDS: f32 = 1.0 / 60.0;
const RUN_TIME: Duration = Duration::from_secs(3);

/// A structure of arrays: one lane a property, one index a vehicle.
struct Army {
    x: Vec<f32>,
    y: Vec<f32>,
    z: Vec<f32>,
    yaw: Vec<f32>,
    pitch: Vec<f32>,
    roll: Vec<f32>,
    speed: Vec<f32>,
}

impl Army {
    fn new(field: Area) -> Self {
        let Points { x, z, yaw } = Points::scattered(field, VEHICLES, 1);
        let speed = Random::new(2).lane(VEHICLES, 5.0, 20.0);
        Self {
            x,
            y: vec![0.0; VEHICLES],
            z,
            yaw,
            pitch: vec![0.0; VEHICLES],
            roll: vec![0.0; VEHICLES],
            speed,
        }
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

    /// One call gives every vehicle its height, pitch and roll. Returns how many found no ground.
    fn seat(&mut self, ground: &impl Ground) -> Result<usize, Error> {
        let summary = ground.sample(
            Probes::new(&self.x, &self.z).yaw(&self.yaw).footprint(Footprint::new(LENGTH, WIDTH)),
            Output::new().height(&mut self.y).pitch(&mut self.pitch).roll(&mut self.roll),
        )?;
        Ok(summary.misses())
    }
}

fn main() -> Result<(), Error> {
    let hills = GridScene::fractal(1025);
    let grid = HeightGrid::builder(hills.side, hills.side).build(&hills.heights)?;
    let field = hills.area().shrunk(LENGTH);
    let mut army = Army::new(field);

    let (scalar_grid, mut scalar_poses) = (ScalarGrid::new(&hills), Poses::new(VEHICLES));
    let (mut simd_times, mut scalar_times, mut misses) = (Vec::new(), Vec::new(), 0);
    let run = Instant::now();
    while run.elapsed() < RUN_TIME {
        army.drive(field);

        let start = Instant::now();
        misses += army.seat(&grid)?;
        simd_times.push(start.elapsed());

        let start = Instant::now();
        scalar_grid.pose(&army.x, &army.z, &army.yaw, [LENGTH, WIDTH], &mut scalar_poses);
        scalar_times.push(start.elapsed());
    }

    println!("{VEHICLES} vehicles, {} frames, {misses} off the ground", simd_times.len());
    let (simd, scalar) = (median_milliseconds(simd_times), median_milliseconds(scalar_times));
    println!("SIMD    {simd:7.2} ms a frame on one thread ({})", Backend::best());
    println!("scalar  {scalar:7.2} ms a frame, {:.1} times as long", scalar / simd);
    let tilt_gap =
        largest_gap(&army.pitch, &scalar_poses.pitch).max(largest_gap(&army.roll, &scalar_poses.roll));
    println!(
        "The two agree to {:.1e} in height and {tilt_gap:.1e} radians.",
        largest_gap(&army.y, &scalar_poses.height)
    );
    if cfg!(debug_assertions) {
        println!("This is a debug build: add --release for real times.");
    }
    Ok(())
}

fn median_milliseconds(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}

fn largest_gap(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).max_by(f32::total_cmp).unwrap_or(0.0)
}
