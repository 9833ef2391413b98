//! Drives 100,000 vehicles, in no order, over a world of tiles and turned bridges, and seats each one on the
//! ground every frame. Meanwhile tiles stream in and out, and shells dig craters across their borders.
//!
//! Run it with `cargo run --release --example army`. The same frames also go through the scalar back end,
//! which must give the same bits.

#[path = "../benches/common/mod.rs"]
mod common;

use std::collections::VecDeque;
use std::f32::consts::PI;
use std::time::{Duration, Instant};

use groundline::{
    Backend, Error, Footprint, Ground, HeightGrid, Layer, LayerId, Output, Placement, Probes, Region,
    SharedGround, Terrain, TriangleMesh,
};

use common::queries::{Area, Points};
use common::random::Random;
use common::scenes::GridScene;

const VEHICLES: usize = 100_000;
const LENGTH: f32 = 4.0;
const WIDTH: f32 = 2.0;
/// How high a vehicle can climb in one frame.
const STEP: f32 = 1.0;
const TILE_CELLS: usize = 64;
const BRIDGES: usize = 300;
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
    fn new(hills: &GridScene) -> Result<Self, Error> {
        let (mut terrain, mut loaded, mut random) = (Terrain::new(), VecDeque::new(), Random::new(3));
        let (side, across) = (TILE_CELLS + 1, hills.side / TILE_CELLS);
        for [column, row] in
            (0..across * across).map(|tile| [tile % across, tile / across].map(|at| at * TILE_CELLS))
        {
            let height = |at: usize| hills.heights[(row + at / side) * hills.side + column + at % side];
            let tile =
                HeightGrid::builder(side, side).build(&(0..side * side).map(height).collect::<Vec<_>>())?;
            loaded.push_back(terrain.add("tile", tile, Placement::new([column as f32, 0.0, row as f32]))?);
        }
        // One arch, whose ends are under the ground, serves every bridge.
        let corner = |at: u32| {
            [
                (at / 2) as f32 * 6.0 - 12.0,
                [-2.0, 1.5, 2.5, 1.5, -2.0][at as usize / 2],
                (at % 2) as f32 * 8.0,
            ]
        };
        let strip: Vec<_> = (0..8).map(|at| [at, at + 1, at + 2]).collect();
        let arch = SharedGround::from(TriangleMesh::new(&(0..10).map(corner).collect::<Vec<_>>(), &strip)?);
        for _ in 0..BRIDGES {
            let [x, z] = hills.area().point(&mut random);
            let place = Placement::new([x, terrain.height_at(x, z).unwrap_or(0.0), z]);
            terrain.add(
                "bridge",
                arch.clone(),
                place.yaw(random.between(-PI, PI)).scale(random.between(0.8, 1.5)),
            )?;
        }
        Ok(Self { terrain, loaded, unloaded: None, random })
    }

    /// Brings back the tile that is out, lands a shell on a corner of four tiles, and takes another tile out.
    fn change(&mut self, field: Area) -> Result<(), Error> {
        if let Some((layer, grid)) =
            self.unloaded.take().and_then(|layer| Some((layer.placement(), layer.grid()?.clone())))
        {
            self.loaded.push_back(self.terrain.add("tile", grid, layer)?);
        }
        let [x, z] =
            field.point(&mut self.random).map(|at| (at / TILE_CELLS as f32).round() * TILE_CELLS as f32);
        let dent = |at_x: f32, at_z: f32| 0.1 * (4.0 - (at_x - x).hypot(at_z - z)).max(0.0);
        self.terrain.edit_heights(Region::new([x - 4.0, z - 4.0], [x + 4.0, z + 4.0]), |x, z, old| {
            old - dent(x, z)
        })?;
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
    speed: Vec<f32>,
}

impl Army {
    fn new(field: Area, ground: &impl Ground) -> Result<Self, Error> {
        let (Points { x, z, yaw }, mut y) = (Points::scattered(field, VEHICLES, 1), vec![0.0; VEHICLES]);
        ground.sample(Probes::new(&x, &z), Output::new().height(&mut y))?;
        Ok(Self { x, y, z, yaw, speed: Random::new(2).lane(VEHICLES, 5.0, 20.0) })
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

    /// One call gives every vehicle its height, normal, pitch and roll. One on a bridge stays on it, one under
    /// it stays under it, and one with no ground keeps its y. Returns how many of those there are.
    fn seat(&self, ground: &impl Ground, backend: Backend, poses: &mut Poses) -> Result<usize, Error> {
        let [y, normal_x, normal_y, normal_z, pitch, roll] = poses;
        let summary = ground.sample(
            Probes::new(&self.x, &self.z)
                .below(&self.y, STEP)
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
    let mut world = World::new(&hills)?;
    let field = hills.area().shrunk(LENGTH);
    let mut army = Army::new(field, &world.terrain)?;

    let backends = [Backend::best(), Backend::Scalar];
    let mut poses: [Poses; 2] = backends.map(|_| std::array::from_fn(|_| vec![0.0; VEHICLES]));
    let (mut times, mut misses, run) = ([Vec::new(), Vec::new()], 0, Instant::now());
    let mut changes = Vec::new();
    while run.elapsed() < RUN_TIME {
        let start = Instant::now();
        world.change(field)?;
        changes.push(start.elapsed());
        army.drive(field);
        for ((backend, poses), times) in backends.into_iter().zip(&mut poses).zip(&mut times) {
            let start = Instant::now();
            misses = army.seat(&world.terrain, backend, poses)?;
            times.push(start.elapsed());
        }
        let [simd, scalar] =
            poses.each_ref().map(|poses| poses.iter().flatten().map(|value| value.to_bits()));
        assert!(simd.eq(scalar), "the back ends must give the same bits");
        army.y.copy_from_slice(&poses[0][0]);
    }

    let (tiles, frames) = (world.loaded.len() + 1, changes.len());
    println!("{VEHICLES} vehicles in no order on {tiles} tiles and {BRIDGES} bridges, for {frames} frames");
    println!("In the last, {misses} were over the tile that was streamed out.");
    let [simd, scalar] = times.map(median_milliseconds);
    println!("SIMD    {simd:7.2} ms a frame on one thread ({})", backends[0]);
    println!("scalar  {scalar:7.2} ms a frame, {:.1} times as long", scalar / simd);
    println!("changes {:7.2} ms a frame: a tile out, a tile in and a crater", median_milliseconds(changes));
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
