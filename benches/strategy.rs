//! What compact grids and the queries of a strategy game cost, as a multiple of a plainer query.
//!
//! `cargo bench --bench strategy [-- NAME...]`. The row beside GDAL is `benches/peers/viewshed`.

mod common;
#[path = "common/compare.rs"]
mod compare;
#[allow(dead_code, reason = "each benchmark uses a part")]
#[path = "common/grounds.rs"]
mod grounds;
#[allow(dead_code, reason = "each benchmark uses a part")]
#[path = "common/valley.rs"]
mod valley;

use std::process::ExitCode;
use std::sync::LazyLock;

use common::queries::{Area, BATCH_LEN, Points, batches};
use common::random::Random;
use common::scenes::GridScene;
use compare::{Table, Timer, Times, goal};
use groundline::{
    AirSurface, Areas, Ground, HeightGrid, HeightGridBuilder, Hits, Observers, Output, Passability, Passage,
    Probes, Raster, Rays, Sites, Status, Terrain, Viewsheds,
};
use valley::{SEA, SEA_LEVEL, SPACING, Valley};

const LANES: usize = 16_384;

static G1025: LazyLock<HeightGrid> = LazyLock::new(|| grounds::grid(&GridScene::fractal(1025)));
static COMPACT: LazyLock<HeightGrid> = LazyLock::new(|| twins(1025, |builder| builder).1);
static TILES: LazyLock<Terrain> = LazyLock::new(|| Valley::generate().tiles());
static VALLEY: LazyLock<Terrain> = LazyLock::new(|| Valley::generate().terrain());

/// A ground is built only if one of its rows runs. Each has 1025 samples a side, so far apart.
type LazyGround = fn() -> (&'static dyn Ground, f32);
const GROUNDS: [(&str, LazyGround); 4] = [
    ("G1025", || (&*G1025, 1.0)),
    ("compact G1025", || (&*COMPACT, 1.0)),
    ("tiles", || (&*TILES, SPACING)),
    ("the valley", || (Box::leak(Box::new(VALLEY.masked(!SEA))), SPACING)),
];

fn main() -> ExitCode {
    let mut table = Table::from_arguments();
    compact(&mut table);
    for (name, ground) in GROUNDS {
        let goal = |floor, target| goal(floor, target).filter(|_| name == "G1025");
        table.row(
            &format!("100 cells of 10,000 viewsheds of 32 on {name}"),
            "a sight line to one",
            goal(1.0, 0.2),
            |timer| viewsheds(timer, ground()),
        );
        for (work, turned, slopes, goal) in [
            ("the range of a site of 16", false, false, goal(10.0, 3.0)),
            ("the range of a turned site of 16", true, false, None),
            ("all of a turned site of 16", true, true, None),
        ] {
            table.row(&format!("{work} on {name}"), "the whole answer", goal, |timer| {
                sites(timer, ground().0, [turned, slopes])
            });
        }
        for (work, pitch) in [("a lobbed arc", 0.8), ("a flat arc", 0.2)] {
            table.row(&format!("{work} on {name}"), "a ray of its length", goal(3.0, 2.0), |timer| {
                arcs(timer, ground().0, pitch)
            });
        }
        for work in ["one viewshed", "passability", "an air surface"] {
            table.row(&format!("a point of {work} on {name}"), "a height", None, |timer| {
                maps(timer, ground(), work)
            });
        }
    }
    table.finish()
}

/// A compact grid, after the plain one of its heights.
fn twins(
    side: usize,
    settings: fn(HeightGridBuilder<'_>) -> HeightGridBuilder<'_>,
) -> (HeightGrid, HeightGrid) {
    let (builder, mut heights) =
        (settings(HeightGrid::builder(side, side)), GridScene::fractal(side).heights);
    let compact = builder.compact(true).build(&heights).unwrap();
    compact.read_heights(0..side, 0..side, &mut heights).unwrap();
    (builder.build(&heights).unwrap(), compact)
}

fn area(ground: &dyn Ground) -> Area {
    let bounds = ground.bounds().unwrap();
    Area { min: [bounds.min[0], bounds.min[2]], max: [bounds.max[0], bounds.max[2]] }.shrunk(40.0)
}

fn compact(table: &mut Table) {
    type Settings = fn(HeightGridBuilder<'_>) -> HeightGridBuilder<'_>;
    let rows: [(_, _, Settings, _); 4] = [
        ("G1025", 1025, |builder| builder, goal(1.4, 1.1)),
        ("G4097", 4097, |builder| builder, goal(1.0, 0.7)),
        ("G1025 at a spacing of 30", 1025, |builder| builder.spacing(30.0, 30.0), None),
        ("G4097 at a spacing of 30", 4097, |builder| builder.spacing(30.0, 30.0), None),
    ];
    for (name, side, settings, goal) in rows {
        table.row(&format!("contact on a compact {name}"), "the f32 grid", goal, |timer| {
            let grids: [_; 2] = twins(side, settings).into();
            let bytes = grids.each_ref().map(|grid| grid.memory_bytes() as f64 / (side * side) as f64);
            eprintln!("{:.2} bytes a sample, and {:.2} as f32:", bytes[1], bytes[0]);
            contacts(timer, [&grids[0], &grids[1]])
        });
    }
    table.row("contact on compact tiles", "f32 tiles", None, |timer| {
        let mut compact = Terrain::new();
        for ([x, z], tile) in grounds::cut(&GridScene::fractal(1025)) {
            let builder = HeightGrid::builder(tile.side, tile.side).compact_levels(1.0 / 256.0, -128.0);
            compact.add_grid("tile", builder.build(&tile.heights).unwrap(), [x, 0.0, z]).unwrap();
        }
        contacts(timer, [&grounds::tiles(&GridScene::fractal(1025), groundline::Outside::Miss), &compact])
    });
}

fn contacts(timer: Timer, grounds: [&dyn Ground; 2]) -> Times {
    let points = batches(|seed| Points::scattered(area(grounds[0]), BATCH_LEN, seed));
    let [mut height, mut x, mut y, mut z] = [(); 4].map(|()| vec![0.0; BATCH_LEN]);
    timer.turns(BATCH_LEN, |side, batch| {
        let probes = Probes::new(&points[batch].x, &points[batch].z);
        grounds[side]
            .sample(probes, Output::new().height(&mut height).normal(&mut x, &mut y, &mut z))
            .unwrap();
    })
}

fn raster(spacing: f32) -> Raster {
    Raster::new([1025; 2], [0.0; 2], [spacing; 2]).unwrap()
}

fn viewsheds(timer: Timer, (ground, spacing): (&dyn Ground, f32)) -> Times {
    const OBSERVERS: usize = 10_000;
    let disc: Vec<_> = (0..65 * 65_i16)
        .map(|at| [at % 65 - 32, at / 65 - 32].map(f32::from))
        .filter(|[x, z]| x.hypot(*z) <= 32.0)
        .collect();
    let points = batches(|seed| Points::scattered(area(ground), OBSERVERS, seed));
    // The lines of one observer in 400, in the order of the cells.
    let lines = batches(|seed| {
        let (Points { x, z, .. }, mut ends) =
            (Points::scattered(area(ground), OBSERVERS / 400, seed), [(); 6].map(|()| Vec::new()));
        for ((&x, &z), [dx, dz]) in
            x.iter().zip(&z).flat_map(|place| disc.iter().map(move |&step| (place, step)))
        {
            let above = |x: f32, z: f32, lift: f32| [x, ground.height_at(x, z).unwrap() + lift, z];
            let row = [above(x, z, 2.0), above(x + dx * spacing, z + dz * spacing, 1.0)];
            ends.iter_mut().zip(row.as_flattened()).for_each(|(column, &part)| column.push(part));
        }
        ends
    });
    let (mut scratch, mut map) = (Viewsheds::new(raster(spacing)).unwrap(), vec![0; 1025 * 1025]);
    let mut status = vec![Status::Miss; lines[0][0].len()];
    let [line, cells] = timer.turns(status.len(), |side, batch| {
        let ([x, y, z, a, b, c], Points { x: eyes_x, z: eyes_z, .. }) = (&lines[batch], &points[batch]);
        let observers = Observers::new(eyes_x, eyes_z, 32.0 * spacing, 2.0).target(1.0);
        match side {
            0 => ground.blocked(Rays::between([x, y, z], [a, b, c]), &mut status).unwrap(),
            _ => scratch.add(ground, observers, &mut map, &mut status[..OBSERVERS]).unwrap(),
        };
    });
    [line, cells / 400.0 * 100.0]
}

fn sites(timer: Timer, ground: &dyn Ground, [turned, slopes]: [bool; 2]) -> Times {
    let points = batches(|seed| Points::scattered(area(ground), LANES, seed));
    let ([mut a, mut b, mut c, mut d, mut e, mut f], mut status) =
        ([(); 6].map(|()| vec![0.0; LANES]), vec![Status::Miss; LANES]);
    timer.turns(LANES, |side, batch| {
        let (Points { x, z, yaw }, areas) = (&points[batch], Areas::new().lowest(&mut a).highest(&mut b));
        let sites = Sites::rectangles(x, z, 16.0, 16.0);
        if side == 1 {
            ground
                .survey(
                    if turned { sites.yaw(yaw) } else { sites },
                    if slopes { areas.slope(&mut c) } else { areas },
                )
                .unwrap();
            return;
        }
        let output = Output::new().height(&mut a).normal(&mut b, &mut c, &mut d).pitch(&mut e).roll(&mut f);
        ground.sample(Probes::new(x, z).yaw(yaw), output.status(&mut status)).unwrap();
    })
}

/// Shells with a range of 50 to 200 on level ground. The ray goes from the gun to a point 2 above where the shell lands.
fn arcs(timer: Timer, ground: &dyn Ground, pitch: f32) -> Times {
    const SHELLS: usize = 4096;
    let field = area(ground);
    let shells = batches(|seed| {
        let (mut random, mut columns) = (Random::new(seed), [(); 9].map(|()| Vec::new()));
        while columns[0].len() < SHELLS {
            let ([x, z], [dx, dz]) = (field.point(&mut random), random.direction());
            let speed = (random.between(50.0, 200.0) * 9.81 / (2.0 * pitch).sin()).sqrt();
            let gun = [x, ground.height_at(x, z).unwrap() + 2.0, z];
            let velocity = [dx * pitch.cos(), pitch.sin(), dz * pitch.cos()].map(|part| part * speed);
            let hit = ground.cast_one(groundline::Ray::new(gun, velocity).gravity(9.81));
            let row = [gun, velocity, [hit.point[0], hit.point[1] + 2.0, hit.point[2]]];
            columns
                .iter_mut()
                .zip(row.as_flattened())
                .filter(|_| hit.status == Status::Hit)
                .for_each(|(column, &part)| column.push(part));
        }
        columns
    });
    let mut distance = vec![0.0; SHELLS];
    timer.turns(SHELLS, |side, batch| {
        let [x, y, z, dx, dy, dz, a, b, c] = &shells[batch];
        let rays = if side == 0 {
            Rays::between([x, y, z], [a, b, c])
        } else {
            Rays::new([x, y, z], [dx, dy, dz]).gravity(9.81)
        };
        ground.cast(rays, Hits::new().distance(&mut distance)).unwrap();
    })
}

fn maps(timer: Timer, (ground, spacing): (&dyn Ground, f32), work: &str) -> Times {
    let (raster, count) = (raster(spacing), raster(spacing).count());
    let (Points { x, z, .. }, mut heights) = (Points::scattered(area(ground), count, 1), vec![0.0; count]);
    let (mut scratch, mut seen, mut passages) =
        (Viewsheds::new(raster).unwrap(), vec![0; count], vec![Passage::Open; count]);
    let observer = Observers::new(&[400.0], &[500.0], f32::INFINITY, 20.0);
    timer.turns(count, |side, _| match (side, work) {
        (0, _) => _ = ground.sample(Probes::new(&x, &z), Output::new().height(&mut heights)).unwrap(),
        (_, "one viewshed") => _ = scratch.add(ground, observer, &mut seen, &mut [Status::Miss]).unwrap(),
        (_, "passability") => {
            Passability::new(0.6, 0.4, 2.0).water(SEA_LEVEL, 1.0).fill(ground, raster, &mut passages).unwrap()
        }
        _ => _ = AirSurface::new(20.0).build(ground, raster).unwrap(),
    })
}
