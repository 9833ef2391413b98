//! Drives 100,000 vehicles on wheels, in no order, through a valley of 256 tiles and 10,000 rocks, trees, houses and
//! decks, and seats each one on the ground every frame. Meanwhile tiles stream in and out, and shells dig craters
//! across their borders.
//!
//! Run it with `cargo run --release --example army`. The same frames also go through the scalar back end,
//! which must give the same bits. With `-- valley.gif`, it also films some of the vehicles.

#[path = "../../benches/common/mod.rs"]
mod common;
#[allow(dead_code, reason = "the other examples use the rest")]
#[path = "../common/mod.rs"]
mod drawing;
mod shot;
#[allow(dead_code, reason = "the benchmarks use the rest")]
#[path = "../../benches/common/valley.rs"]
mod valley;

use std::collections::VecDeque;
use std::f32::consts::PI;
use std::sync::Arc;
use std::time::{Duration, Instant};

use groundline::{Backend, Error, Footprint, Ground, Layer, LayerId, Output, Probes, Region, Terrain};

use common::queries::{Area, Points};
use common::random::Random;
use shot::Shot;
use valley::{LAND, PROP, PROPS, SPACING, TILE_CELLS, Valley};

const VEHICLES: usize = 100_000;
const LENGTH: f32 = 4.0;
const WIDTH: f32 = 2.0;
/// How high a vehicle can climb in one frame.
const STEP: f32 = 1.0;
const TILE_SIDE: f32 = TILE_CELLS as f32 * SPACING;
const FRAME_SECONDS: f32 = 1.0 / 60.0;
const RUN_TIME: Duration = Duration::from_secs(3);

struct World {
    terrain: Terrain,
    /// The tiles that are in the terrain, the one that has been there longest first.
    loaded: VecDeque<LayerId>,
    unloaded: Option<Layer>,
    random: Random,
}

impl World {
    fn new(terrain: Terrain) -> Self {
        let loaded = terrain.layers().filter(|layer| layer.mask() == LAND).map(Layer::id).collect();
        Self { terrain, loaded, unloaded: None, random: Random::new(3) }
    }

    /// Brings back the tile that is out, lands a shell on a corner of four tiles, and takes another tile out.
    fn change(&mut self, field: Area) -> Result<(), Error> {
        if let Some((layer, grid)) =
            self.unloaded.take().and_then(|layer| Some((layer.placement(), layer.grid()?.clone())))
        {
            self.loaded.push_back(self.terrain.add("tile", grid, layer)?);
        }
        let [x, z] = field.point(&mut self.random).map(|at| (at / TILE_SIDE).round() * TILE_SIDE);
        let dent = |at_x: f32, at_z: f32| 0.1 * (4.0 - (at_x - x).hypot(at_z - z)).max(0.0);
        let crater = Region::new([x - 4.0, z - 4.0], [x + 4.0, z + 4.0]).masked(LAND);
        self.terrain.edit_heights(crater, |x, z, old| old - dent(x, z))?;
        self.unloaded = self.loaded.pop_front().map(|tile| self.terrain.remove(tile)).transpose()?;
        Ok(())
    }
}

/// A structure of arrays: one column a property, one index a vehicle.
struct Army {
    x: Vec<f32>,
    y: Vec<f32>,
    z: Vec<f32>,
    yaw: Vec<f32>,
    /// The move of a frame along x and z.
    stride: Vec<[f32; 2]>,
}

impl Army {
    fn new(field: Area, ground: &impl Ground) -> Result<Self, Error> {
        let (Points { x, z, yaw }, mut y) = (Points::scattered(field, VEHICLES, 1), vec![0.0; VEHICLES]);
        ground.sample(Probes::new(&x, &z), Output::new().height(&mut y))?;
        let speeds = Random::new(2).lane(VEHICLES, 5.0, 20.0);
        let stride =
            |(yaw, speed): (&f32, f32)| [yaw.sin(), yaw.cos()].map(|part| part * speed * FRAME_SECONDS);
        Ok(Self { stride: yaw.iter().zip(speeds).map(stride).collect(), x, y, z, yaw })
    }

    /// Moves each vehicle along its heading, or turns it round at the edge of the field.
    fn drive(&mut self, field: Area) {
        for vehicle in 0..VEHICLES {
            let [dx, dz] = self.stride[vehicle];
            let next = [self.x[vehicle] + dx, self.z[vehicle] + dz];
            if field.contains(next) {
                [self.x[vehicle], self.z[vehicle]] = next;
            } else {
                self.yaw[vehicle] -= PI.copysign(self.yaw[vehicle]);
                self.stride[vehicle] = [-dx, -dz];
            }
        }
    }

    /// One call gives every vehicle its height, normal, pitch and roll. One on a deck stays on it, one under
    /// it stays under it, and one with no ground keeps its y. Returns how many of those there are.
    fn seat(&self, ground: &impl Ground, backend: Backend, poses: &mut Poses) -> Result<usize, Error> {
        let [y, normal_x, normal_y, normal_z, pitch, roll] = poses;
        let summary = ground.par_sample(
            Probes::new(&self.x, &self.z)
                .below(&self.y, STEP)
                .yaw(&self.yaw)
                .footprint(Footprint::wheels(LENGTH, WIDTH))
                .backend(backend),
            Output::new().height(y).normal(normal_x, normal_y, normal_z).pitch(pitch).roll(roll),
        )?;
        Ok(summary.misses())
    }
}

/// The columns of height, normal x, y and z, pitch and roll.
type Poses = [Vec<f32>; 6];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let valley = Valley::generate();
    let (mut world, field) = (World::new(valley.terrain()), valley.area().shrunk(LENGTH));
    let mut army = Army::new(field, &world.terrain.masked(!PROP))?;

    let backends = [Backend::best(), Backend::Scalar];
    let mut poses: [Poses; 2] = backends.map(|_| std::array::from_fn(|_| vec![0.0; VEHICLES]));
    let (mut times, mut misses, run) = ([Vec::new(), Vec::new()], 0, Instant::now());
    let mut changes = Vec::new();
    while run.elapsed() < RUN_TIME {
        let start = Instant::now();
        world.change(field)?;
        army.drive(field);
        let upkeep = start.elapsed();
        changes.push(upkeep);
        for ((backend, poses), times) in backends.into_iter().zip(&mut poses).zip(&mut times) {
            let start = Instant::now();
            misses = army.seat(&world.terrain, backend, poses)?;
            times.push(upkeep + start.elapsed());
        }
        let [simd, scalar] =
            poses.each_ref().map(|poses| poses.iter().flatten().map(|value| value.to_bits()));
        assert!(simd.eq(scalar), "the back ends must give the same bits");
        army.y.copy_from_slice(&poses[0][0]);
    }

    let (tiles, frames) = (world.loaded.len() + 1, changes.len());
    println!("{VEHICLES} vehicles in no order on {tiles} tiles among {PROPS} props, for {frames} frames");
    println!("In the last, {misses} had no ground.");
    let [simd, scalar] = times.map(median_milliseconds);
    println!("SIMD    {simd:7.2} ms a frame on {} threads ({})", rayon::current_num_threads(), backends[0]);
    println!("scalar  {scalar:7.2} ms a frame, {:.1} times as long", scalar / simd);
    println!(
        "of each {:7.2} ms is driving, a tile out, a tile in and a crater",
        median_milliseconds(changes)
    );
    println!("Every height, normal, pitch and roll had the same bits on both.");
    if cfg!(debug_assertions) {
        println!("This is a debug build: add --release for real times.");
    }

    let (mut poses, car) = (poses[0].clone(), Arc::new(drawing::shapes::car()?));
    let film = (0..36).map(|_| {
        for _ in 0..4 {
            army.drive(field);
            army.seat(&world.terrain, backends[0], &mut poses).expect("these calls worked above");
            army.y.copy_from_slice(&poses[0]);
        }
        let pose =
            |at: usize| ([army.x[at], army.y[at], army.z[at]], [army.yaw[at], poses[4][at], poses[5][at]]);
        // All of them would hide the ground.
        Shot::new(&valley, &car, (0..VEHICLES).step_by(16).map(pose))
    });
    Ok(drawing::film::write_if_asked(film, 4.0 * FRAME_SECONDS)?)
}

fn median_milliseconds(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}
