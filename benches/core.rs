//! What awkward grids, meshes and calls cost, as a multiple of the plain case.
//!
//! `cargo bench --bench core [-- NAME...]`. The rows beside other libraries are in `benches/peers`.

mod common;
#[path = "common/compare.rs"]
mod compare;
#[allow(dead_code, reason = "each benchmark uses a part")]
#[path = "common/crowd.rs"]
mod crowd;
#[allow(dead_code, reason = "each benchmark uses a part")]
#[path = "common/grounds.rs"]
mod grounds;

use std::hint::black_box;
use std::process::ExitCode;
use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use common::queries::{Points, batches};
use common::random::Random;
use common::scenes::{GridScene, MeshScene};
use compare::{Table, Timer, Times, goal};
use crowd::Ask::{Contact, ContactWithStatus, Feelers, WholeAnswer};
use crowd::{Answers, Crowd, UNITS, sampling};
use groundline::answers::{Height, Pitch, Roll};
use groundline::{
    Column, ColumnMut, Fields, Footprint, Ground, HeightGrid, Output, Probe, Probes, Sample, TriangleMesh,
    sample_each,
};

const SIDE: usize = 1025;
const CELLS: usize = SIDE - 1;

static SCENE: LazyLock<GridScene> = LazyLock::new(|| GridScene::fractal(SIDE));
static G1025: LazyLock<HeightGrid> = LazyLock::new(|| grounds::grid(&SCENE));
static CROWD: LazyLock<Crowd> = LazyLock::new(|| Crowd::scattered(SCENE.area()));
static M1_SCENE: LazyLock<MeshScene> = LazyLock::new(|| MeshScene::jittered(257));
static M1: LazyLock<TriangleMesh> = LazyLock::new(|| grounds::mesh(&M1_SCENE));

fn main() -> ExitCode {
    let mut table = Table::from_arguments();
    grids(&mut table);
    holes(&mut table);
    meshes(&mut table);
    columns(&mut table);
    calls(&mut table);
    table.finish()
}

fn grids(table: &mut Table) {
    table.row("contact with status", "contact", goal(1.25, 1.1), |timer| {
        sampling(timer, [(&*G1025, &CROWD, Contact), (&*G1025, &CROWD, ContactWithStatus)])
    });
    for (name, cut) in [("odd", false), ("odd (a hole of cut cells)", true)] {
        table.row(&format!("contact with status on {name}"), "contact on G1025", goal(1.7, 1.4), |timer| {
            let (odd, area) = grounds::odd(&SCENE, cut);
            sampling(timer, [(&*G1025, &CROWD, Contact), (&odd, &Crowd::scattered(area), ContactWithStatus)])
        });
        for (work, ask, floor) in [("the whole answer", WholeAnswer, 1.3), ("feelers", Feelers, 1.4)] {
            table.row(
                &format!("{work} on {name} with below"),
                "the same on G1025",
                goal(floor, 1.15),
                |timer| {
                    let (odd, area) = grounds::odd(&SCENE, cut);
                    let on_plain = Crowd::scattered(SCENE.area()).standing_on(&*G1025);
                    let on_odd = Crowd::scattered(area).standing_on(&odd);
                    sampling(timer, [(&*G1025, &on_plain, ask), (&odd, &on_odd, ask)])
                },
            );
        }
    }
}

/// A whole-number point lies on a corner of four cells, so in or beside a hole it must look at them all.
fn holes(table: &mut Table) {
    let grids: [(_, _, fn() -> HeightGrid); 3] = [
        ("a coastline of NaN samples", goal(3.0, 1.5), nan_coastline),
        ("a coastline of cut cells", goal(3.0, 1.5), cut_coastline),
        ("NaN samples at random", None, random_holes),
    ];
    for (name, goal, build) in grids {
        table.row(
            &format!("whole-number points, half holes: {name}"),
            "contact with status",
            goal,
            |timer| {
                let rounded = Crowd::new(|seed| Points::scattered(SCENE.area(), UNITS, seed).rounded());
                sampling(
                    timer,
                    [(&*G1025, &CROWD, ContactWithStatus), (&build(), &rounded, ContactWithStatus)],
                )
            },
        );
    }
    table.row("contact after a hole is made and filled", "a fresh build", goal(1.1, 1.0), |timer| {
        let (fresh, mut mended) = (grounds::grid(&SCENE), grounds::grid(&SCENE));
        for (height, is_cut) in [(f32::NAN, true), (SCENE.heights[9 * SIDE + 9], false)] {
            mended.set_heights(9..10, 9..10, &[height]).unwrap();
            mended.set_cut_cells(99..100, 99..100, &[is_cut]).unwrap();
        }
        sampling(timer, [(&fresh, &CROWD, Contact), (&mended, &CROWD, Contact)])
    });
}

fn median_height() -> f32 {
    *SCENE.heights.clone().select_nth_unstable_by(SIDE * SIDE / 2, f32::total_cmp).1
}

fn without_samples(mut is_hole: impl FnMut(f32) -> bool) -> HeightGrid {
    let heights = SCENE.heights.iter().map(|&height| if is_hole(height) { f32::NAN } else { height });
    grounds::grid(&GridScene { side: SIDE, heights: heights.collect() })
}

fn nan_coastline() -> HeightGrid {
    let sea_level = median_height();
    without_samples(|height| height < sea_level)
}

fn cut_coastline() -> HeightGrid {
    let sea_level = median_height();
    let is_sea = |cell: usize| SCENE.heights[cell / CELLS * SIDE + cell % CELLS] < sea_level;
    let cut: Vec<bool> = (0..CELLS * CELLS).map(is_sea).collect();
    HeightGrid::builder(SIDE, SIDE).cut_cells(&cut).build(&SCENE.heights).unwrap()
}

fn random_holes() -> HeightGrid {
    let mut random = Random::new(1);
    without_samples(|_| random.index(2) == 0)
}

fn meshes(table: &mut Table) {
    let mut row = |work: &str, goal, make: &dyn Fn() -> (MeshScene, Crowd)| {
        table.row(work, "M1", goal, |timer| {
            let ((scene, crowd), on_m1) = (make(), Crowd::scattered(M1_SCENE.area()));
            sampling(timer, [(&*M1, &on_m1, Contact), (&grounds::mesh(&scene), &crowd, Contact)])
        });
    };
    let m1_with = |other: MeshScene| (joined([M1_SCENE.clone(), other]), Crowd::scattered(M1_SCENE.area()));

    row("M1 with one stray triangle a million units away", goal(2.0, 1.2), &|| m1_with(stray([1e6, 1e6])));
    row("M1 with 40 strays in all directions", goal(2.0, 1.2), &|| {
        m1_with(joined((0..40).map(|turn| stray(spiral(turn, 1e3 * 1.2_f32.powi(turn))))))
    });

    let ocean = |y| triangle([[-1e5, y, -1e5], [0.0, y, 1e5], [1e5, y, -1e5]]);
    row("M1 over one triangle 200 km wide", goal(2.0, 1.3), &|| m1_with(ocean(-50.0)));
    row("M1 cut by one triangle 200 km wide", goal(2.0, 1.3), &|| m1_with(ocean(0.0)));
    row("M1 under one triangle 200 km wide, with below", None, &|| {
        let (scene, crowd) = m1_with(ocean(50.0));
        (scene, crowd.standing_on(&*M1))
    });
    row("M1 over an ocean of 8,192 triangles", goal(2.0, 1.3), &|| m1_with(plain(65, 2e5)));
    row("M1 over that ocean, from points out on it", goal(2.0, 1.3), &|| {
        (m1_with(plain(65, 2e5)).0, Crowd::scattered(plain(65, 2e5).area()))
    });

    let squeezed = |change: fn([f32; 3]) -> [f32; 3]| on_every_triangle(moved(M1_SCENE.clone(), change));
    row("M1 squeezed to cells of 100 to 1, along x", goal(3.0, 1.5), &|| {
        squeezed(|[x, y, z]| [x / 100.0, y, z])
    });
    row("M1 squeezed to cells of 100 to 1, along z", goal(3.0, 1.5), &|| {
        squeezed(|[x, y, z]| [x, y, z / 100.0])
    });
    row("M1 squeezed to cells of 100 to 1, along a diagonal", goal(3.0, 1.5), &|| {
        squeezed(|[x, y, z]| [x + z / 100.0, y, x - z / 100.0])
    });
    row("M1 squeezed to cells of 1,000 to 1, at 30 degrees", goal(3.0, 1.5), &|| {
        squeezed(|[x, y, z]| [0.866 * x + z / 2000.0, y, 0.5 * x - z / 1155.0])
    });
    row("32 roads of cells of 100 to 1, at all angles", goal(3.0, 1.5), &|| {
        let road = |number: u8| {
            let ((sin, cos), [east, south]) =
                (f32::from(number).sin_cos(), [number % 6, number / 6].map(|at| 300.0 * f32::from(at)));
            moved(MeshScene::jittered(46), |[x, y, z]| {
                [east + 5.0 * x * cos - z / 20.0 * sin, y, south + 5.0 * x * sin + z / 20.0 * cos]
            })
        };
        on_every_triangle(joined((0..32).map(road)))
    });

    // These have about as many triangles as M1.
    let piece = |side, [east, south]: [f32; 2]| {
        moved(MeshScene::jittered(side), |[x, y, z]| [x + east, y, z + south])
    };
    for (count, side) in [(2, 182), (16, 65)] {
        row(&format!("a mesh of {count} islands far apart"), goal(2.0, 1.3), &|| {
            on_every_triangle(joined((0..count).map(|turn| piece(side, spiral(turn, 1e4 * turn as f32)))))
        });
    }
    row("a mesh of a diagonal strip, 16 cells by 4,096", goal(3.0, 1.5), &|| {
        let strip = joined((0..256).map(|step| piece(17, [16.0 * step as f32, 0.0])));
        on_every_triangle(moved(strip, |[x, y, z]| [x + z, y, x - z]))
    });
    row("a mesh of a town on a plain 30 times as wide", goal(2.0, 1.3), &|| {
        on_every_triangle(joined([MeshScene::jittered(182), plain(182, 30.0 * 181.0)]))
    });
}

fn triangle(corners: [[f32; 3]; 3]) -> MeshScene {
    MeshScene { positions: corners.to_vec(), triangles: vec![[0, 1, 2]] }
}

fn stray([x, z]: [f32; 2]) -> MeshScene {
    triangle([[x, 0.0, z], [x, 0.0, z + 1.0], [x + 1.0, 0.0, z]])
}

/// A level square around the origin, below all other scenes, with `side` vertices a side.
fn plain(side: usize, width: f32) -> MeshScene {
    let place = |at: f32| (at / (side - 1) as f32 - 0.5) * width;
    moved(MeshScene::jittered(side), |[x, _, z]| [place(x), -50.0, place(z)])
}

/// A place at `distance` from the origin. Each turn is a golden angle on, so no two directions are alike.
fn spiral(turn: i32, distance: f32) -> [f32; 2] {
    <[f32; 2]>::from((2.4 * turn as f32).sin_cos()).map(|part| part * distance)
}

fn moved(scene: MeshScene, change: impl Fn([f32; 3]) -> [f32; 3]) -> MeshScene {
    MeshScene { positions: scene.positions.into_iter().map(change).collect(), ..scene }
}

fn joined(scenes: impl IntoIterator<Item = MeshScene>) -> MeshScene {
    let mut all = MeshScene { positions: Vec::new(), triangles: Vec::new() };
    for MeshScene { positions, triangles } in scenes {
        let first = all.positions.len() as u32;
        all.triangles.extend(triangles.iter().map(|corners| corners.map(|vertex| first + vertex)));
        all.positions.extend(positions);
    }
    all
}

/// The scene, with units that are as likely to stand on one triangle as on another.
fn on_every_triangle(scene: MeshScene) -> (MeshScene, Crowd) {
    let place = |_, random: &mut Random| {
        let corners = scene.triangles[random.index(scene.triangles.len())];
        let [a, b, c] = corners.map(|vertex| scene.positions[vertex as usize]);
        let [u, v] = [(); 2].map(|()| random.between(0.0, 1.0));
        let [u, v] = if u + v > 1.0 { [1.0 - u, 1.0 - v] } else { [u, v] };
        [0, 2].map(|axis| a[axis] + u * (b[axis] - a[axis]) + v * (c[axis] - a[axis]))
    };
    let crowd = Crowd::new(|seed| Points::from_fn(UNITS, seed, place));
    (scene, crowd)
}

/// A unit as an engine might keep it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Component {
    position: [f32; 3],
    yaw: f32,
    normal: [f32; 3],
    tilt: [f32; 2],
    status: [u8; 4],
}

fn columns(table: &mut Table) {
    let plain = |batch: usize, answers: &mut Answers| {
        G1025.sample(CROWD.probes(batch, WholeAnswer), answers.output(WholeAnswer)).unwrap();
    };
    let positions =
        |points: &Points| points.x.iter().zip(&points.z).map(|(&x, &z)| [x, 0.0, z]).collect::<Vec<_>>();
    table.row("the whole answer, packed positions and normals", "plain columns", goal(1.6, 1.25), |timer| {
        let positions: Vec<_> = CROWD.batches.iter().map(positions).collect();
        let (mut answers, mut normals) = (Answers::new(UNITS), vec![[0.0; 3]; UNITS]);
        timer.turns(UNITS, |side, batch| {
            if side == 0 {
                return plain(batch, &mut answers);
            }
            let [x, _, z] = Column::new(&positions[batch]).parts();
            let output = answers.output(WholeAnswer).normal_column(ColumnMut::new(&mut normals));
            G1025.sample(Probes::from_columns(x, z).yaw(&CROWD.batches[batch].yaw), output).unwrap();
        })
    });
    table.row(
        "the whole answer, every column a field of one struct",
        "plain columns",
        goal(1.6, 1.25),
        |timer| {
            let army = |points: &Points| {
                positions(points)
                    .into_iter()
                    .zip(&points.yaw)
                    .map(|(position, &yaw)| Component { position, yaw, ..Component::zeroed() })
                    .collect::<Vec<_>>()
            };
            let mut armies: Vec<_> = CROWD.batches.iter().map(army).collect();
            // Each batch of structs holds its own answers, so each plain batch gets its own too.
            let mut answers = batches(|_| Answers::new(UNITS));
            timer.turns(UNITS, |side, batch| {
                if side == 0 {
                    return plain(batch, &mut answers[batch]);
                }
                let mut fields = Fields::new(&mut armies[batch]);
                let [x, y, z] = fields.column(|unit| &unit.position).unwrap().parts();
                let [pitch, roll] = fields.column(|unit| &unit.tilt).unwrap().parts();
                let probes = Probes::from_columns(x, z).yaw_column(fields.column(|unit| &unit.yaw).unwrap());
                let output = (Output::new().height_column(y).pitch_column(pitch).roll_column(roll))
                    .normal_column(fields.column(|unit| &unit.normal).unwrap())
                    .status_column(fields.column(|unit| &unit.status[0]).unwrap());
                G1025.sample(probes, output).unwrap();
            })
        },
    );
}

fn calls(table: &mut Table) {
    let (car, truck) = (Footprint::new(4.0, 2.0), Footprint::new(8.0, 2.5));
    let vehicles = [car, truck.lift(true), Footprint::new(6.0, 3.5).slope_limit(0.5)].map(Some);
    table.row("sample_each on mixed footprints", "on one footprint", goal(1.5, 1.1), |timer| {
        each_unit(timer, [&[Some(car)], &vehicles])
    });
    table.row("sample_each on mixed footprints and none", "on one footprint", goal(1.5, 1.1), |timer| {
        each_unit(timer, [&[Some(car)], &[Some(car), Some(truck), None]])
    });
    // On G257 this is the cost of a call. On G1025 each call also waits for its own cache miss.
    for side in [257, 1025] {
        for (name, all) in [("the whole answer", false), ("every field", true)] {
            let goal = goal(15.0, 8.0).filter(|_| !all);
            table.row(
                &format!("sample_at on G{side}, {name}"),
                "a unit of a whole-answer batch",
                goal,
                |timer| one_by_one(timer, &GridScene::fractal(side), all),
            );
        }
    }
}

/// Times `sample_at`, reading what the batch gives or `all` that there is.
fn one_by_one(timer: Timer, scene: &GridScene, all: bool) -> Times {
    let (grid, crowd, mut answers) =
        (grounds::grid(scene), Crowd::scattered(scene.area()), Answers::new(UNITS));
    timer.turns(UNITS, |side, batch| {
        let Points { x, z, yaw } = &crowd.batches[batch];
        let probes = x.iter().zip(z).zip(yaw).map(|((&x, &z), &yaw)| Probe::new(x, z).yaw(yaw));
        match side {
            0 => _ = grid.sample(crowd.probes(batch, WholeAnswer), answers.output(WholeAnswer)).unwrap(),
            _ if all => probes.for_each(|probe| _ = black_box(grid.sample_at(probe))),
            _ => probes.for_each(|probe| {
                let Sample { height, normal, pitch, roll, status, .. } = grid.sample_at(probe);
                black_box((height, normal, pitch, roll, status));
            }),
        }
    })
}

struct Unit {
    position: [f32; 3],
    yaw: f32,
    pitch: f32,
    roll: f32,
    footprint: Option<Footprint>,
}

/// Times `sample_each` on units that each draw a footprint at random from their side's list.
fn each_unit(timer: Timer, footprints: [&[Option<Footprint>]; 2]) -> Times {
    let mut armies = footprints.map(|footprints| {
        batches(|seed| {
            let (points, mut random) = (Points::scattered(SCENE.area(), UNITS, seed), Random::new(!seed));
            let unit = |index: usize| Unit {
                position: [points.x[index], 0.0, points.z[index]],
                yaw: points.yaw[index],
                pitch: 0.0,
                roll: 0.0,
                footprint: footprints[random.index(footprints.len())],
            };
            (0..UNITS).map(unit).collect::<Vec<_>>()
        })
    });
    let read = |unit: &&mut Unit| {
        let probe = Probe::new(unit.position[0], unit.position[2]).yaw(unit.yaw);
        unit.footprint.map_or(probe, |footprint| probe.footprint(footprint))
    };
    let grid = &*G1025;
    timer.turns(UNITS, |side, batch| {
        let units = black_box(&mut armies[side][batch]);
        sample_each(grid, units, read, |unit, (Height(y), Pitch(pitch), Roll(roll))| {
            (unit.position[1], unit.pitch, unit.roll) = (y, pitch, roll);
        });
    })
}
