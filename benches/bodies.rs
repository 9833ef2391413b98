//! What spheres, scans, walkers, characters and separation cost, as a multiple of a plainer query.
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

use common::queries::{Area, Points, batches};
use common::random::Random;
use common::scenes::{GridScene, MeshScene};
use compare::{Table, Timer, Times, goal};
use groundline::{
    Bodies, Character, Ground, HeightGrid, Hits, Motions, Moves, Output, Outside, Probes, Rays, Scan,
    Separation, Spheres, Terrain, TriangleMesh, Walker,
};

const UNITS: usize = 16_384;
const RADIUS: f32 = 0.5;

static G1025: LazyLock<HeightGrid> = LazyLock::new(|| grounds::grid(&GridScene::fractal(1025)));
static ODD: LazyLock<HeightGrid> = LazyLock::new(|| grounds::odd(&GridScene::fractal(1025), false).0);
static M1: LazyLock<TriangleMesh> = LazyLock::new(|| grounds::mesh(&MeshScene::jittered(257)));
static ROOMS: LazyLock<TriangleMesh> = LazyLock::new(|| grounds::mesh(&MeshScene::rooms(16)));
static SLAB: LazyLock<TriangleMesh> = LazyLock::new(|| {
    let mut slab = MeshScene::default();
    slab.add_box([0.0, 256.0], [-0.3, 0.0], [0.0, 256.0]);
    grounds::mesh(&slab)
});
static TILES: LazyLock<Terrain> = LazyLock::new(|| grounds::tiles(&GridScene::fractal(1025), Outside::Miss));

/// A ground is built only if one of its rows runs.
type LazyGround = fn() -> &'static dyn Ground;
const GROUNDS: [(&str, LazyGround); 4] =
    [("G1025", || &*G1025), ("odd", || &*ODD), ("M1", || &*M1), ("tiles", || &*TILES)];

fn main() -> ExitCode {
    let mut table = Table::from_arguments();
    spheres(&mut table);
    scans(&mut table);
    movers(&mut table);
    jumpers(&mut table);
    separation(&mut table);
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
        while ends[0][0].len() < UNITS {
            let ([x, z], [dx, dz]) = (area.point(&mut random), random.direction());
            let lifted = |x, z| Some([x, ground.height_at(x, z)? + lift, z]);
            let (Some(from), Some(to)) = (lifted(x, z), lifted(x + dx, z + dz)) else { continue };
            for (columns, point) in ends.iter_mut().zip([from, to]) {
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
        table.row(&format!("a sweep {place} odd"), "the same as a ray", None, |timer| {
            beside_rays(timer, &*ODD, lift, true)
        });
        table.row(&format!("a sweep {place} tiles"), "the same as a ray", None, |timer| {
            beside_rays(timer, &*TILES, lift, true)
        });
        table.row(&format!("an overlap {place} M1"), "that ray", goal(3.0, 1.5), |timer| {
            beside_rays(timer, &*M1, lift, false)
        });
    }
}

fn beside_rays(timer: Timer, ground: &dyn Ground, lift: f32, swept: bool) -> Times {
    let batches: Vec<_> = batches(|seed| Paths::new(ground, lift, seed));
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

/// A robot's height scanner: 17 by 11 points, 0.1 apart.
fn scans(table: &mut Table) {
    let offsets: Vec<_> = (0..187_u8)
        .map(|at| [f32::from(at % 11) - 5.0, f32::from(at / 11) - 8.0].map(|line| line * 0.1))
        .collect();
    for (name, ground) in GROUNDS {
        table.row(&format!("a point of a scan of 187 on {name}"), "a lone height", goal(1.3, 1.0), |timer| {
            let (ground, units) = (ground(), UNITS / offsets.len());
            let mut heights = vec![0.0; units * offsets.len()];
            let points = batches(|seed| Points::scattered(inner_area(ground), heights.len(), seed));
            timer.turns(heights.len(), |side, batch| {
                let Points { x, z, yaw } = &points[batch];
                let scan = Scan::new(Probes::new(&x[..units], &z[..units]).yaw(&yaw[..units]), &offsets);
                match side {
                    0 => ground.sample(Probes::new(x, z), Output::new().height(&mut heights)).unwrap(),
                    _ => ground.scan(scan, &mut heights).unwrap(),
                };
            })
        });
    }
}

fn movers(table: &mut Table) {
    let boxes: [(&str, LazyGround); 2] = [("one slab", || &*SLAB), ("rooms", || &*ROOMS)];
    for (name, ground) in GROUNDS.into_iter().chain(boxes) {
        table.row(&format!("a character's move of 0.08 on {name}"), "a walker's", None, |timer| {
            let (ground, mut random) = (ground(), Random::new(3));
            let (starts, fall) = (batches(|seed| Paths::new(ground, 0.0, seed)), vec![-0.02; UNITS]);
            let (dx, dz): (Vec<_>, Vec<_>) =
                (0..UNITS).map(|_| random.direction()).map(|[x, z]| (x * 0.08, z * 0.08)).unzip();
            let mut position = starts[0].0[0].clone();
            timer.turns(UNITS, |side, batch| {
                position.clone_from(&starts[batch].0[0]);
                let position = position.each_mut().map(Vec::as_mut_slice);
                match side {
                    0 => Walker::new().walk(ground, Moves::new(position, [&dx, &dz])).unwrap(),
                    _ => Character::new(0.3, 1.8)
                        .advance(ground, Motions::new(position, [&dx, &fall, &dz]))
                        .unwrap(),
                };
            })
        });
    }
}

/// Characters at every stage of a jump, beside as many that walk.
fn jumpers(table: &mut Table) {
    for (name, ground) in GROUNDS {
        table.row(&format!("a character in the air over {name}"), "one on the ground", None, |timer| {
            let (ground, mut random) = (ground(), Random::new(3));
            let starts = batches(|seed| Paths::new(ground, 0.0, seed));
            let (dx, dz): (Vec<_>, Vec<_>) =
                (0..UNITS).map(|_| random.direction()).map(|[x, z]| (x * 0.08, z * 0.08)).unzip();
            // A jump that is 1.2 high, at 60 frames a second.
            let stages: Vec<_> = (0..UNITS).map(|_| random.between(-1.0, 1.0)).collect();
            let dy = [vec![-0.02; UNITS], stages.iter().map(|stage| stage * 0.08).collect()];
            let mut feet = starts[0].0[0].clone();
            timer.turns(UNITS, |side, batch| {
                feet.clone_from(&starts[batch].0[0]);
                if side == 1 {
                    feet[1].iter_mut().zip(&stages).for_each(|(y, stage)| *y += 1.2 * (1.0 - stage * stage));
                }
                let motions = Motions::new(feet.each_mut().map(Vec::as_mut_slice), [&dx, &dy[side], &dz]);
                Character::new(0.3, 1.8).advance(ground, motions).unwrap();
            })
        });
    }
}

fn separation(table: &mut Table) {
    // At this density a unit of radius 0.3 overlaps four others.
    let side = (UNITS as f32 * std::f32::consts::PI * 0.36 / 4.0).sqrt();
    let mut random = Random::new(1);
    let sizes: Vec<_> = (0..UNITS).map(|_| random.between(0.2, 0.4)).collect();
    for (crowd, side, mixed, goal) in [
        ("with 4 neighbours each", side, false, goal(1.0, 0.5)),
        ("of mixed sizes and weights", side, true, None),
        ("in one pile", 0.1, false, None),
    ] {
        table.row(&format!("separation, a unit, {crowd}"), "a character's move on G1025", goal, |timer| {
            let starts = batches(|seed| Paths::new(&*G1025, 0.0, seed));
            let crowds =
                batches(|seed| Points::scattered(Area { min: [0.0; 2], max: [side; 2] }, UNITS, seed));
            let (mut separation, mut feet) = (Separation::new(UNITS).unwrap(), starts[0].0[0].clone());
            let [level, run, mut dx, mut dz] = [0.0, 0.057, 0.0, 0.0].map(|value| vec![value; UNITS]);
            timer.turns(UNITS, |side, batch| {
                let Points { x, z, .. } = &crowds[batch];
                if side == 1 {
                    let bodies = Bodies::new([x, &level, z], 0.3, 1.8);
                    let bodies = if mixed { bodies.radii(&sizes).weights(&sizes) } else { bodies };
                    separation.push_apart(bodies, [&mut dx, &mut dz]).unwrap();
                    return;
                }
                feet.clone_from(&starts[batch].0[0]);
                let motions = Motions::new(feet.each_mut().map(Vec::as_mut_slice), [&run, &level, &run]);
                Character::new(0.3, 1.8).advance(&*G1025, motions).unwrap();
            })
        });
    }
}
