//! What tiles, props and storeys cost, as a multiple of the same work on one bare grid.
//!
//! `cargo bench --bench worlds [-- NAME...]`.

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
use std::iter::repeat_n;
use std::process::ExitCode;
use std::sync::{Arc, LazyLock};

use common::queries::{Points, SightLines, batches};
use common::random::Random;
use common::scenes::{GridScene, MeshScene};
use compare::{Table, Timer, Times, goal};
use crowd::Ask::{Feelers, WholeAnswer};
use crowd::{Answers, Ask, Crowd, UNITS, sampling, sighting};
use groundline::{
    Diagonal, Ground, HeightGrid, Hits, Layer, LayerId, Moves, Normals, Outside, Placement, Rays,
    SharedGround, Surface, Terrain, Walker,
};
use grounds::TILE_CELLS;

const BARE: &str = "the same on G1025";

static SCENE: LazyLock<GridScene> = LazyLock::new(|| GridScene::fractal(1025));
static G1025: LazyLock<Arc<HeightGrid>> = LazyLock::new(|| Arc::new(grounds::grid(&SCENE)));
static TILES: LazyLock<Terrain> = LazyLock::new(|| grounds::tiles(&SCENE, Outside::Miss));
/// The tiles, and 1,000 placements of one deck above them.
static TOWN: LazyLock<Terrain> = LazyLock::new(|| {
    let decks = repeat_n(grounds::deck([13.0, 8.0], true), 1000);
    grounds::with_props(grounds::tiles(&SCENE, Outside::Miss), (&G1025, SCENE.area()), 5.0, decks)
});

static TURNED_TOWN: LazyLock<Terrain> = LazyLock::new(|| grounds::turn_props(TOWN.clone()));

fn main() -> ExitCode {
    let mut table = Table::from_arguments();
    table.row("tiles, the whole answer", BARE, goal(2.5, 1.5), |timer| {
        beside_bare(timer, &TILES, &Crowd::scattered(SCENE.area()), WholeAnswer)
    });
    table.row("tiles, whole-number points: 3 in 100 on seams", BARE, goal(2.5, 1.5), |timer| {
        let point = |_, random: &mut Random| SCENE.area().point(random).map(f32::floor);
        beside_bare(timer, &TILES, &Crowd::new(|seed| Points::from_fn(UNITS, seed, point)), WholeAnswer)
    });
    table.row("tiles of spacing 0.977, with holes", "the same as one grid", goal(2.5, 1.5), odd_tiles);
    table.row("tiles of three sizes and spacings, over a sea", BARE, None, |timer| {
        beside_bare(
            timer,
            &with_sea(grounds::mixed_tiles(&SCENE)),
            &Crowd::scattered(SCENE.area()),
            WholeAnswer,
        )
    });
    table.row("tiles in four islands a million units apart", BARE, goal(2.5, 1.5), islands);
    table.row("tiles, smooth normals", BARE, None, smooth);
    let with_below = [
        ("tiles, feelers with below", &TILES, Feelers, goal(3.0, 1.6)),
        ("town, the whole answer", &TOWN, WholeAnswer, goal(4.0, 2.5)),
        ("town, feelers", &TOWN, Feelers, goal(5.0, 2.5)),
        (
            "town with each deck turned and scaled, the whole answer",
            &TURNED_TOWN,
            WholeAnswer,
            goal(5.0, 2.5),
        ),
        ("town with each deck turned and scaled, feelers", &TURNED_TOWN, Feelers, goal(5.0, 2.5)),
    ];
    for (work, terrain, ask, goal) in with_below {
        table.row(work, BARE, goal, |timer| {
            beside_bare(timer, terrain, &Crowd::scattered(SCENE.area()).standing_on(&**G1025), ask)
        });
    }
    table.row(
        "town with each deck turned and scaled, units on the decks too",
        BARE,
        goal(5.0, 2.5),
        |timer| {
            beside_bare(
                timer,
                &TURNED_TOWN,
                &Crowd::scattered(SCENE.area()).standing_on(&*TURNED_TOWN),
                WholeAnswer,
            )
        },
    );
    table.row("town of 1,000 different decks, units on them too", BARE, None, |timer| {
        let decks = (0..1000).map(|_| grounds::deck([13.0, 8.0], true));
        let town = grounds::with_props(TILES.clone(), (&G1025, SCENE.area()), 5.0, decks);
        beside_bare(timer, &town, &Crowd::scattered(SCENE.area()).standing_on(&town), WholeAnswer)
    });
    table.row("G1025 and a sea of one cell", BARE, goal(2.0, 1.3), sea);
    table.row("town, sight lines up to 60 long", BARE, goal(3.0, 1.5), |timer| {
        let lines = batches(|seed| SightLines::up_to(60.0, SCENE.area(), UNITS, seed, bare_height));
        sighting(timer, [&**G1025, &*TOWN], &lines)
    });
    table.row("G1025 and 2,000 small rocks, endless rays", BARE, goal(4.0, 2.0), rocks);
    table.row("points off the map of tiles that clamp", BARE, goal(8.0, 3.0), off_the_map);
    table.row("walkers on a terrain of one grid", BARE, goal(1.3, 1.05), walkers);
    table.row("50 storeys as layers", "the same as one mesh", goal(4.0, 2.0), storeys);
    table.row("200 tiles added at one spot and then placed", "20 tiles", goal(20.0, 12.0), stacked_tiles);
    for (change, work) in [(Change::Move, "moving"), (Change::Replace, "removing and adding")] {
        for (tiles, what) in [(true, "tile"), (false, "deck")] {
            let work = format!("streaming: {work} a {what} among 65,536");
            table.row(&work, "among 100", None, |timer| streaming(timer, change, tiles));
        }
    }
    let status = table.finish();
    print_memory();
    status
}

fn bare_height(x: f32, z: f32) -> f32 {
    G1025.height_at(x, z).expect("the scene has no holes")
}

fn beside_bare(timer: Timer, terrain: &Terrain, crowd: &Crowd, ask: Ask) -> Times {
    sampling(timer, [(&**G1025, crowd, ask), (terrain, crowd, ask)])
}

/// The sea lies at height 0, so it covers about half of the map.
fn with_sea(mut terrain: Terrain) -> Terrain {
    let sea = HeightGrid::builder(2, 2).spacing(4096.0, 4096.0).build(&[0.0; 4]).unwrap();
    terrain.add_grid("sea", sea, [-1536.0, 0.0, -1536.0]).unwrap();
    terrain
}

fn sea(timer: Timer) -> Times {
    beside_bare(timer, &with_sea(grounds::one_layer(&G1025)), &Crowd::scattered(SCENE.area()), WholeAnswer)
}

/// Checkerboard triangles whose borders round apart, with a round hole 80 cells wide.
fn odd_tiles(timer: Timer) -> Times {
    let in_hole =
        |at: usize| ((at % SCENE.side) as f32 - 500.0).hypot((at / SCENE.side) as f32 - 500.0) < 40.0;
    let heights =
        SCENE.heights.iter().enumerate().map(|(at, &height)| if in_hole(at) { f32::NAN } else { height });
    let scene = GridScene { side: SCENE.side, heights: heights.collect() };
    let build = |scene: &GridScene| {
        let builder =
            HeightGrid::builder(scene.side, scene.side).spacing(0.977, 0.977).origin([-500.3, 0.0, -500.3]);
        builder.surface(Surface::Triangles(Diagonal::Checkerboard)).build(&scene.heights).unwrap()
    };
    let mut tiles = Terrain::new();
    for ([x, z], tile) in grounds::cut(&scene) {
        tiles.add_grid("tile", build(&tile), [x * 0.977, 0.0, z * 0.977]).unwrap();
    }
    let point = |_, random: &mut Random| SCENE.area().point(random).map(|at| at * 0.977 - 500.3);
    let crowd = Crowd::new(|seed| Points::from_fn(UNITS, seed, point));
    sampling(timer, [(&build(&scene), &crowd, WholeAnswer), (&tiles, &crowd, WholeAnswer)])
}

fn islands(timer: Timer) -> Times {
    let apart = |at: f32| if at < 512.0 { at } else { at + 1_048_576.0 };
    let mut islands = TILES.clone();
    for tile in TILES.layers() {
        islands.set_offset(tile.id(), tile.offset().map(apart)).unwrap();
    }
    let crowd =
        Crowd::new(|seed| Points::from_fn(UNITS, seed, |_, random| SCENE.area().point(random).map(apart)));
    sampling(
        timer,
        [(&**G1025, &Crowd::scattered(SCENE.area()), WholeAnswer), (&islands, &crowd, WholeAnswer)],
    )
}

fn smooth(timer: Timer) -> Times {
    let (crowd, mut answers) = (Crowd::scattered(SCENE.area()), Answers::new(UNITS));
    let grounds: [&dyn Ground; 2] = [&**G1025, &*TILES];
    timer.turns(UNITS, |side, batch| {
        let probes = crowd.probes(batch, WholeAnswer).normals(Normals::Smooth);
        grounds[side].sample(probes, answers.output(WholeAnswer)).unwrap();
    })
}

/// First hits of rays that start at eye height, nearly level, and have no length limit.
fn rocks(timer: Timer) -> Times {
    let positions =
        vec![[-1.0, 0.0, -1.0], [-1.0, 0.0, 1.0], [1.0, 0.0, 1.0], [1.0, 0.0, -1.0], [0.0, 1.5, 0.0]];
    let triangles = (0..4).map(|corner| [corner, (corner + 1) % 4, 4]).collect();
    let rocks = repeat_n(Arc::new(grounds::mesh(&MeshScene { positions, triangles })), 2000);
    let terrain = grounds::with_props(grounds::one_layer(&G1025), (&G1025, SCENE.area()), 0.0, rocks);

    let rays = batches(|seed| {
        let Points { x, z, yaw } = Points::scattered(SCENE.area(), UNITS, seed);
        let y = x.iter().zip(&z).map(|(&x, &z)| bare_height(x, z) + 2.0).collect();
        let (dx, dz) = yaw.iter().map(|yaw| yaw.sin_cos()).unzip();
        [[x, y, z], [dx, Random::new(!seed).lane(UNITS, -0.1, 0.1), dz]]
    });
    let (grounds, mut distance): ([&dyn Ground; 2], _) = ([&**G1025, &terrain], vec![0.0; UNITS]);
    timer.turns(UNITS, |side, batch| {
        let [origin, direction] = rays[batch].each_ref().map(|vector| vector.each_ref().map(Vec::as_slice));
        grounds[side].cast(Rays::new(origin, direction), Hits::new().distance(&mut distance)).unwrap();
    })
}

fn off_the_map(timer: Timer) -> Times {
    let (map, margin) = (SCENE.area(), SCENE.area().shrunk(-256.0));
    let off_map = |_, random: &mut Random| loop {
        let point = margin.point(random);
        if !map.contains(point) {
            return point;
        }
    };
    let crowd = Crowd::new(|seed| Points::from_fn(UNITS, seed, off_map));
    let (bare, tiles) = (grounds::grid_with(&SCENE, Outside::Clamp), grounds::tiles(&SCENE, Outside::Clamp));
    sampling(timer, [(&bare, &crowd, WholeAnswer), (&tiles, &crowd, WholeAnswer)])
}

/// Each crowd steps there and back in turn, so that it stays on the map however long the row runs.
fn walkers(timer: Timer) -> Times {
    let terrain = grounds::one_layer(&G1025);
    let grounds: [&dyn Ground; 2] = [&**G1025, &terrain];
    let mut crowds = batches(|seed| {
        let Points { x, z, .. } = Points::scattered(SCENE.area().shrunk(4.0), UNITS, seed);
        let y = x.iter().zip(&z).map(|(&x, &z)| bare_height(x, z)).collect();
        ([x, y, z], 0)
    });
    let there_and_back = [0.1, -0.1].map(|by| vec![by; UNITS]);
    timer.turns(UNITS, |side, batch| {
        let ([x, y, z], way) = &mut crowds[batch];
        *way ^= 1;
        Walker::new().walk(grounds[side], Moves::new([x, y, z], [&there_and_back[*way]; 2])).unwrap();
    })
}

/// Level floors of 16 by 16 cells, one above another, with units on all of them.
fn storeys(timer: Timer) -> Times {
    const COUNT: usize = 50;
    const RISE: f32 = 3.0;
    let floor = GridScene { side: 17, heights: vec![0.0; 17 * 17] }.to_mesh(0.3);
    let (shared, mut layers) = (Arc::new(grounds::mesh(&floor)), Terrain::new());
    let mut tower = MeshScene { positions: Vec::new(), triangles: Vec::new() };
    for y in (0..COUNT).map(|storey| storey as f32 * RISE) {
        layers.add_mesh("storey", shared.clone(), [0.0, y, 0.0]).unwrap();
        let first = tower.positions.len() as u32;
        tower.positions.extend(floor.positions.iter().map(|&[x, _, z]| [x, y, z]));
        tower.triangles.extend(floor.triangles.iter().map(|corners| corners.map(|vertex| first + vertex)));
    }
    let (area, mut random) = (floor.area(), Random::new(1));
    let crowd = Crowd::scattered(area).below(|_, _| random.index(COUNT) as f32 * RISE);
    sampling(timer, [(&grounds::mesh(&tower), &crowd, WholeAnswer), (&layers, &crowd, WholeAnswer)])
}

/// Engines spawn a tile at the origin and place it afterwards. The times are for the whole job, so ten
/// times the tiles should cost ten times as much.
fn stacked_tiles(timer: Timer) -> Times {
    let tile = Arc::new(grounds::grid(&GridScene::fractal(TILE_CELLS + 1)));
    timer.turns(1, |side, _| {
        let mut terrain = Terrain::new();
        let add = |_| terrain.add_grid("tile", tile.clone(), [0.0; 3]).unwrap();
        let layers: Vec<_> = (0..[20, 200][side]).map(add).collect();
        for (index, layer) in layers.into_iter().enumerate() {
            let [x, z] = [index % 16, index / 16].map(|place| (place * TILE_CELLS) as f32);
            terrain.set_offset(layer, [x, 0.0, z]).unwrap();
        }
        black_box(terrain);
    })
}

#[derive(Clone, Copy)]
enum Change {
    Move,
    Replace,
}

/// A square of `count` placements of one tile, or of one deck with room between, `apart` times as far apart.
fn square(count: usize, tiles: bool, apart: f32) -> (Terrain, SharedGround, Vec<LayerId>) {
    let tile = || grounds::grid(&GridScene::fractal(TILE_CELLS + 1));
    let ground = if tiles { SharedGround::from(tile()) } else { grounds::deck([13.0, 8.0], true).into() };
    let (mut terrain, side, pitch) = (Terrain::new(), count.isqrt(), apart * if tiles { 64.0 } else { 31.0 });
    let place = |at: usize| Placement::new([(at % side) as f32 * pitch, 0.0, (at / side) as f32 * pitch]);
    let layers = (0..count).map(|at| terrain.add("", ground.clone(), place(at)).unwrap()).collect();
    (terrain, ground, layers)
}

/// The changes go round 100 layers spread over the world, so both sides have as much to keep in the caches.
fn streaming(timer: Timer, change: Change, tiles: bool) -> Times {
    const CHANGES: usize = 1000;
    let mut worlds = [100, 65_536].map(|count| square(count, tiles, 1.0));
    timer.turns(CHANGES, |side, _| {
        let (terrain, ground, layers) = &mut worlds[side];
        for step in 0..CHANGES {
            let at = step % 100 * layers.len() / 100;
            let [x, y, z] = terrain.layer(layers[at]).unwrap().offset();
            let place = Placement::new([x, 1.0 - y, z]);
            match change {
                Change::Move => terrain.set_placement(layers[at], place).unwrap(),
                Change::Replace => {
                    terrain.remove(layers[at]).unwrap();
                    layers[at] = terrain.add("", ground.clone(), place).unwrap();
                }
            }
        }
    })
}

/// What a terrain holds beyond its grounds and its `Layer`s.
fn print_memory() {
    println!("\n| layers | the index, bytes a layer |\n|---|--:|");
    for (tiles, what) in [(true, "tiles"), (false, "decks")] {
        for (count, apart, spread) in [(100, 1.0, ""), (65_536, 1.0, ""), (1000, 1000.0, ", far apart")] {
            let ((terrain, ..), (one, ..)) = (square(count, tiles, apart), square(1, tiles, apart));
            let each = (terrain.memory_bytes() - one.memory_bytes()) / (count - 1) - size_of::<Layer>();
            println!("| {count} {what}{spread} | {each} |");
        }
    }
}
