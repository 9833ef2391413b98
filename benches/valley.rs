//! What each query costs in the valley, as a multiple of the same work on the bare grid under it.
//!
//! `cargo bench --bench valley [-- NAME...]`. The rows beside Jolt are in `benches/peers`.

mod common;
#[path = "common/compare.rs"]
mod compare;
#[allow(dead_code, reason = "each benchmark uses a part")]
#[path = "common/valley.rs"]
mod valley;

use std::process::ExitCode;
use std::sync::LazyLock;

use common::queries::Points;
use compare::{Table, Timer, Times, goal};
use groundline::{
    Character, Footprint, Ground, HeightGrid, Hits, Motions, Moves, Normals, Output, Probes, Rays, Scan,
    Spheres, Status, Terrain, Walker,
};
use valley::{LAND, SEA, Valley};

const UNITS: usize = 16_384;
const BATCHES: usize = 8;
const STEP: f32 = 0.5;

static SCENE: LazyLock<Valley> = LazyLock::new(Valley::generate);
static GRID: LazyLock<(HeightGrid, Vec<Crowd>)> = LazyLock::new(|| peopled(SCENE.grid(), 0));
static TILES: World = LazyLock::new(|| peopled(SCENE.tiles(), 0));
static VALLEY: World = LazyLock::new(|| peopled(SCENE.terrain(), 6));
static TILTED: World = LazyLock::new(|| peopled(SCENE.tilted(), 6));
/// Other kinds of world, so that no tuning suits the valley alone.
static OTHERS: [(&str, World); 3] = [
    ("one grid", LazyLock::new(|| peopled(SCENE.untiled(), 6))),
    ("forest", LazyLock::new(|| peopled(Valley::forest().terrain(), 6))),
    ("fences", LazyLock::new(|| peopled(Valley::fences().terrain(), 6))),
];

type World = LazyLock<(Terrain, Vec<Crowd>)>;

/// Units in no order, each with a heading.
struct Crowd {
    feet: [Vec<f32>; 3],
    yaw: Vec<f32>,
    /// The heading along x and z.
    ahead: [Vec<f32>; 2],
}

/// Drops units on a ground, and lets them walk straight ahead, so that some end pressed against a prop.
fn peopled<G: Ground>(ground: G, moves: usize) -> (G, Vec<Crowd>) {
    let bare = SCENE.grid();
    let crowd = |seed| {
        let Points { x, z, yaw } = Points::scattered(SCENE.area().shrunk(40.0), UNITS, seed);
        let mut y = vec![0.0; UNITS];
        bare.sample(Probes::new(&x, &z), Output::new().height(&mut y)).unwrap();
        ground.sample(Probes::new(&x, &z), Output::new().height_in_place(&mut y, 2.2)).unwrap();
        let (sines, cosines) = yaw.iter().map(|yaw| yaw.sin_cos()).unzip();
        let mut crowd = Crowd { feet: [x, y, z], yaw, ahead: [sines, cosines] };
        let [dx, dy, dz] = crowd.moves(0.4);
        for _ in 0..moves {
            let feet = crowd.feet.each_mut().map(Vec::as_mut_slice);
            Character::new(0.3, 1.8).advance(&ground, Motions::new(feet, [&dx, &dy, &dz])).unwrap();
        }
        crowd
    };
    let crowds = (1..=BATCHES as u64).map(crowd).collect();
    (ground, crowds)
}

impl Crowd {
    fn probes(&self) -> Probes<'_> {
        Probes::new(&self.feet[0], &self.feet[2]).below(&self.feet[1], STEP).yaw(&self.yaw)
    }

    /// A move of this length along each heading, with some gravity.
    fn moves(&self, length: f32) -> [Vec<f32>; 3] {
        let [dx, dz] = self.ahead.each_ref().map(|part| part.iter().map(|part| part * length).collect());
        [dx, vec![-length / 4.0; UNITS], dz]
    }

    /// Lines along each heading, whose ends are `lift` above the feet and above the ground there.
    fn lines(&self, ground: &dyn Ground, length: f32, lift: f32) -> [[Vec<f32>; 3]; 2] {
        let (mut from, mut to, moves) = (self.feet.clone(), self.feet.clone(), self.moves(length));
        for axis in [0, 2] {
            to[axis].iter_mut().zip(&moves[axis]).for_each(|(at, run)| *at += run);
        }
        let [x, y, z] = &mut to;
        // An end that was left inside a hill would get the sea that lies under it, far below.
        let mut land = vec![0.0; UNITS];
        GRID.0.sample(Probes::new(x, z), Output::new().height(&mut land)).unwrap();
        y.iter_mut().zip(land).for_each(|(y, land)| *y = y.max(land));
        ground.sample(Probes::new(x, z), Output::new().height_in_place(y, STEP)).unwrap();
        from[1].iter_mut().chain(y).for_each(|y| *y += lift);
        [from, to]
    }
}

type Side<'a> = (&'a dyn Ground, &'a [Crowd]);
type Work = fn(Timer, [Side<'_>; 2]) -> Times;

/// A row's name; its floor on tiles; its floor and its target in the valley; and the work.
const ROWS: [(&str, Option<[f64; 3]>, Work); 10] = [
    ("the whole answer", Some([2.0, 5.0, 3.0]), |timer, sides| sampling(timer, sides, |probes| probes)),
    ("four wheels", Some([2.5, 6.0, 3.5]), |timer, sides| {
        sampling(timer, sides, |probes| probes.footprint(Footprint::wheels(4.0, 2.0)))
    }),
    ("smooth normals", Some([2.5, 4.0, 2.5]), |timer, sides| {
        sampling(timer, sides, |probes| probes.normals(Normals::Smooth))
    }),
    ("a point of a scan of 187", None, scanning),
    ("a sphere of 0.4 swept 1", Some([1.5, 2.5, 1.5]), |timer, sides| {
        casting(timer, sides, [1.0, 0.6], |ground, [from, to], distance, _| {
            ground.cast(Rays::between(from, to).radius(0.4), Hits::new().distance(distance)).unwrap().misses()
        })
    }),
    ("an overlap of 0.4", None, |timer, sides| {
        casting(timer, sides, [1.0, 0.6], |ground, [_, centres], distance, _| {
            ground.overlap(Spheres::new(centres, 0.4), Hits::new().distance(distance)).unwrap().misses()
        })
    }),
    ("sight lines of 32", Some([1.7, 3.5, 2.0]), |timer, sides| {
        casting(timer, sides, [32.0, 1.7], |ground, [from, to], _, status| {
            ground.blocked(Rays::between(from, to), status).unwrap().misses()
        })
    }),
    ("rays of 1", Some([1.7, 3.0, 1.5]), |timer, sides| {
        casting(timer, sides, [1.0, 0.6], |ground, [from, to], distance, _| {
            ground.cast(Rays::between(from, to), Hits::new().distance(distance)).unwrap().misses()
        })
    }),
    ("a character's move of 0.08", Some([2.0, 5.0, 3.0]), |timer, sides| {
        moving_by(timer, sides, [0.08; 2], advance_characters)
    }),
    ("a walker's move", Some([2.0, 5.0, 3.0]), |timer, sides| {
        moving_by(timer, sides, [0.08; 2], |ground, feet, [dx, _, dz]| {
            Walker::new().walk(ground, Moves::new(feet, [dx, dz])).unwrap()
        })
    }),
];

fn main() -> ExitCode {
    let mut table = Table::from_arguments();
    for (work, goals, run) in ROWS {
        let mut row = |place: &str, goal, world: &'static World| {
            table.row(&format!("{work}, {place}"), "the bare grid", goal, |timer| {
                run(timer, [(&GRID.0, &GRID.1), (&world.0, &world.1)])
            });
        };
        row("tiles", goals.and_then(|[floor, ..]| goal(floor, 1.0)), &TILES);
        row("valley", goals.and_then(|[_, floor, target]| goal(floor, target)), &VALLEY);
        row("tilted", goals.and_then(|[_, floor, target]| goal(2.0 * floor, 2.0 * target)), &TILTED);
        OTHERS.iter().for_each(|(place, world)| row(place, None, world));
    }
    for (work, _, run) in [ROWS[0], ROWS[4], ROWS[6]] {
        table.row(&format!("{work}, props masked out"), "no props", goal(1.1, 1.0), |timer| {
            let mut bare = VALLEY.0.clone();
            VALLEY
                .0
                .layers()
                .filter(|layer| layer.mesh().is_some())
                .for_each(|prop| drop(bare.remove(prop.id())));
            run(timer, [(&bare, &TILES.1), (&VALLEY.0.masked(LAND | SEA), &TILES.1)])
        });
    }
    table.row("a character's move of 2, valley", "a move of 0.08", goal(3.0, 2.0), |timer| {
        moving_by(timer, [(&VALLEY.0, &VALLEY.1); 2], [0.08, 2.0], advance_characters)
    });
    table.finish()
}

fn sampling(timer: Timer, sides: [Side<'_>; 2], ask: fn(Probes<'_>) -> Probes<'_>) -> Times {
    let (mut columns, mut status) = ([(); 6].map(|()| vec![0.0; UNITS]), vec![Status::Miss; UNITS]);
    timer.turns(UNITS, |side, batch| {
        let ((ground, crowds), [height, x, y, z, pitch, roll]) = (sides[side], &mut columns);
        let output = Output::new().height(height).normal(x, y, z).pitch(pitch).roll(roll).status(&mut status);
        ground.sample(ask(crowds[batch % BATCHES].probes()), output).unwrap();
    })
}

/// A robot's height scanner: 17 by 11 points, 0.1 apart.
fn scanning(timer: Timer, sides: [Side<'_>; 2]) -> Times {
    const ROBOTS: usize = 256;
    let point = |at: u8| [f32::from(at % 11) - 5.0, f32::from(at / 11) - 8.0].map(|line| line * 0.1);
    let pattern: Vec<_> = (0..187).map(point).collect();
    let mut heights = vec![0.0; ROBOTS * pattern.len()];
    timer.turns(heights.len(), |side, batch| {
        let (ground, crowds) = sides[side];
        let (robots, _) = crowds[batch % BATCHES].probes().split_at(ROBOTS);
        ground.scan(Scan::new(robots, &pattern), &mut heights).unwrap();
    })
}

/// Answers lines from one end to the other, and counts the misses.
type Cast = fn(&dyn Ground, [[&[f32]; 3]; 2], &mut [f32], &mut [Status]) -> usize;

fn casting(timer: Timer, sides: [Side<'_>; 2], [length, lift]: [f32; 2], cast: Cast) -> Times {
    let lines = sides.map(|(ground, crowds)| -> Vec<_> {
        crowds.iter().map(|crowd| crowd.lines(ground, length, lift)).collect()
    });
    let (mut distance, mut status, mut misses) = (vec![0.0; UNITS], vec![Status::Miss; UNITS], [0; 2]);
    let times = timer.turns(UNITS, |side, batch| {
        let ends = lines[side][batch % BATCHES].each_ref().map(|end| end.each_ref().map(Vec::as_slice));
        misses[side] = cast(sides[side].0, ends, &mut distance, &mut status);
    });
    let [beside, work] = misses.map(|misses| 100 * (UNITS - misses) / UNITS);
    eprintln!("{work}% of these hit, beside {beside}%:");
    times
}

/// Moves feet, and counts the units that were hindered.
type Move = fn(&dyn Ground, [&mut [f32]; 3], [&[f32]; 3]) -> usize;

fn advance_characters(ground: &dyn Ground, feet: [&mut [f32]; 3], moves: [&[f32]; 3]) -> usize {
    Character::new(0.3, 1.8).advance(ground, Motions::new(feet, moves)).unwrap()
}

fn moving_by(timer: Timer, sides: [Side<'_>; 2], lengths: [f32; 2], advance: Move) -> Times {
    let moves = lengths.map(|length| Vec::from_iter(sides[0].1.iter().map(|crowd| crowd.moves(length))));
    // Each kind of body first stands as it would after a move of its own.
    let stand = |ground, crowd: &Crowd| {
        let mut feet = crowd.feet.clone();
        advance(ground, feet.each_mut().map(Vec::as_mut_slice), [&[0.0; UNITS]; 3]);
        feet
    };
    let starts =
        sides.map(|(ground, crowds)| Vec::from_iter(crowds.iter().map(|crowd| stand(ground, crowd))));
    let mut feet = starts[0][0].clone();
    timer.turns(UNITS, |side, batch| {
        let (ground, _) = sides[side];
        feet.clone_from(&starts[side][batch % BATCHES]);
        let moves = moves[side][batch % BATCHES].each_ref().map(Vec::as_slice);
        advance(ground, feet.each_mut().map(Vec::as_mut_slice), moves);
    })
}
