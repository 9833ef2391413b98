//! What spheres, scans and characters cost, as a multiple of a plainer query.
//!
//! `cargo bench --bench bodies [-- NAME...]`. The rows beside rapier's controller are in `benches/peers`.

mod common;
#[path = "common/compare.rs"]
mod compare;
#[allow(dead_code, reason = "each benchmark uses a part")]
#[path = "common/grounds.rs"]
mod grounds;

use std::process::ExitCode;
use std::sync::LazyLock;

use common::queries::{Area, BATCH_COUNT};
use common::random::Random;
use common::scenes::{GridScene, MeshScene};
use compare::{Table, Timer, Times, goal};
use groundline::{Ground, HeightGrid, Hits, Rays, Spheres, TriangleMesh};

const UNITS: usize = 16_384;
const RADIUS: f32 = 0.5;

static G1025: LazyLock<HeightGrid> = LazyLock::new(|| grounds::grid(&GridScene::fractal(1025)));
static M1: LazyLock<TriangleMesh> = LazyLock::new(|| grounds::mesh(&MeshScene::jittered(257)));

fn main() -> ExitCode {
    let mut table = Table::from_arguments();
    spheres(&mut table);
    table.finish()
}

fn inner_area(ground: &dyn Ground) -> Area {
    let bounds = ground.bounds().unwrap();
    Area { min: [bounds.min[0], bounds.min[2]], max: [bounds.max[0], bounds.max[2]] }.shrunk(4.0)
}

/// Paths that are 1 long in plan, with both ends at one height above the ground.
struct Paths([[Vec<f32>; 3]; 2]);

impl Paths {
    fn new(ground: &dyn Ground, lift: f32, seed: u64) -> Self {
        let (mut random, area) = (Random::new(seed), inner_area(ground));
        let mut ends: [[Vec<f32>; 3]; 2] = Default::default();
        for _ in 0..UNITS {
            let ([x, z], [dx, dz]) = (area.point(&mut random), random.direction());
            for (columns, [x, z]) in ends.iter_mut().zip([[x, z], [x + dx, z + dz]]) {
                let point = [x, ground.height_at(x, z).unwrap() + lift, z];
                columns.iter_mut().zip(point).for_each(|(column, part)| column.push(part));
            }
        }
        Self(ends)
    }

    fn end(&self, end: usize) -> [&[f32]; 3] {
        self.0[end].each_ref().map(Vec::as_slice)
    }
}

fn spheres(table: &mut Table) {
    // On these slopes, up to an eighth of the spheres touch at the first height, and up to a third at the second.
    for (place, lift) in [("just above", 0.6), ("grazing", 0.56)] {
        let goal = |floor, target| goal(floor, target).filter(|_| place == "just above");
        table.row(&format!("a sweep {place} G1025"), "the same as a ray", goal(8.0, 4.0), |timer| {
            beside_rays(timer, &*G1025, lift, true)
        });
        table.row(&format!("a sweep {place} M1"), "the same as a ray", goal(5.0, 2.5), |timer| {
            beside_rays(timer, &*M1, lift, true)
        });
        table.row(&format!("an overlap {place} M1"), "that ray", goal(3.0, 1.5), |timer| {
            beside_rays(timer, &*M1, lift, false)
        });
    }
}

fn beside_rays(timer: Timer, ground: &dyn Ground, lift: f32, swept: bool) -> Times {
    let batches: Vec<_> = (0..BATCH_COUNT as u64).map(|seed| Paths::new(ground, lift, seed)).collect();
    let (mut distance, mut misses) = (vec![0.0; UNITS], 0);
    let times = timer.turns(UNITS, |side, batch| {
        let (paths, hits) = (&batches[batch], Hits::new().distance(&mut distance));
        let rays = Rays::between(paths.end(0), paths.end(1));
        let summary = match side {
            0 => ground.cast(rays, hits),
            _ if swept => ground.cast(rays.radius(RADIUS), hits),
            _ => ground.overlap(Spheres::new(paths.end(0), RADIUS), hits),
        };
        misses = summary.unwrap().misses();
    });
    eprintln!("{}% of these spheres touch:", 100 * (UNITS - misses) / UNITS);
    times
}
