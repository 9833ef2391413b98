//! What layers, edits and smooth normals cost, each beside its plainest relative.
//!
//! `cargo bench --bench terrain [-- NAME]`. The two sides of a row take turns, and each keeps its best time.

mod common;
#[allow(dead_code, reason = "other benchmarks use more of it")]
#[path = "common/work.rs"]
mod work;

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use common::baseline::Contacts;
use common::queries::{Area, BATCH_LEN, Points, SightLines};
use common::random::Random;
use common::scenes::{GridScene, MeshScene};
use groundline::{Ground, HeightGrid, LayerId, Normals, Probes, Rays, Status, Terrain, TriangleMesh};

const ROUNDS: usize = 16;

/// Prints the nanoseconds for each of `count` items. `work` is given the side, 0 or 1, and the round.
fn compare(name: &str, rounds: usize, count: usize, mut work: impl FnMut(usize, usize)) {
    let mut best = [f64::INFINITY; 2];
    for (round, side) in (0..rounds).flat_map(|round| [(round, 0), (round, 1)]) {
        let start = Instant::now();
        work(side, round);
        best[side] = best[side].min(start.elapsed().as_secs_f64() * 1e9 / count as f64);
    }
    println!("| {name} | {:.1} | {:.1} | {:.2} |", best[0], best[1], best[1] / best[0]);
}

fn grid(scene: &GridScene) -> HeightGrid {
    HeightGrid::builder(scene.side, scene.side).build(&scene.heights).unwrap()
}

/// An arched deck of eight triangles, with its middle at the origin.
fn bridge([length, width]: [f32; 2], along_x: bool) -> Arc<TriangleMesh> {
    let corner = |at: u32| {
        let (along, across) = ((at / 2) as f32 / 4.0 - 0.5, (at % 2) as f32 - 0.5);
        let [x, z] =
            if along_x { [along * length, across * width] } else { [across * width, along * length] };
        [x, 1.0 - 4.0 * along * along, z]
    };
    let positions: Vec<_> = (0..10).map(corner).collect();
    let triangles: Vec<_> = (0..8).map(|at| [at, at + 1, at + 2]).collect();
    Arc::new(TriangleMesh::new(&positions, &triangles).unwrap())
}

/// A grid, and bridges of this size at random places 5 above it.
fn bridged(ground: &Arc<HeightGrid>, area: Area, count: usize, size: [f32; 2]) -> Terrain {
    let (mut terrain, mut random) = (Terrain::new(), Random::new(7));
    terrain.add_grid("ground", ground.clone(), [0.0; 3]).unwrap();
    for number in 0..count {
        let [x, z] = area.point(&mut random);
        let y = ground.height_at(x, z).unwrap() + 5.0;
        terrain.add_mesh("bridge", bridge(size, number % 2 == 0), [x, y, z]).unwrap();
    }
    terrain
}

/// A scene cut into tiles of 64 cells a side.
fn tiled(scene: &GridScene) -> Terrain {
    let (mut terrain, tiles) = (Terrain::new(), scene.side / 64);
    for [column, row] in (0..tiles * tiles).map(|tile| [tile % tiles * 64, tile / tiles * 64]) {
        let heights = (0..65 * 65).map(|at| scene.heights[(row + at / 65) * scene.side + column + at % 65]);
        let tile = grid(&GridScene { side: 65, heights: heights.collect() });
        terrain.add_grid("tile", tile, [column as f32, 0.0, row as f32]).unwrap();
    }
    terrain
}

fn queries(name: &str, bare: &HeightGrid, terrain: &Terrain, area: Area) {
    let (grounds, mut out): ([&dyn Ground; 2], _) = ([bare, terrain], Contacts::new(BATCH_LEN));
    for (order, make) in
        [("scattered", Points::scattered as fn(_, _, _) -> _), ("in squads", Points::clustered)]
    {
        let batches: Vec<Points> = (0..ROUNDS as u64).map(|seed| make(area, BATCH_LEN, seed)).collect();
        compare(&format!("lane, {order}: {name}"), ROUNDS, BATCH_LEN, |side, round| {
            work::sample_contacts(grounds[side], Probes::new(&batches[round].x, &batches[round].z), &mut out);
        });
    }
    let lines = SightLines::new(area, 2048, 1, |x, z| bare.height_at(x, z).unwrap());
    let [from, to] = [&lines.from, &lines.to].map(|end| end.each_ref().map(Vec::as_slice));
    let mut status = vec![Status::Miss; lines.len()];
    compare(&format!("sight line: {name}"), ROUNDS, lines.len(), |side, _| {
        grounds[side].blocked(Rays::between(from, to), &mut status).unwrap();
    });
}

fn layers() {
    for side in [257, 1025] {
        let scene = GridScene::fractal(side);
        let (bare, area) = (Arc::new(grid(&scene)), scene.area());
        let terrains = [
            ("as one layer", bridged(&bare, area, 0, [0.0; 2])),
            ("with 100 bridges of 16 by 4", bridged(&bare, area, 100, [16.0, 4.0])),
            ("with 1,000 of 3 by 2", bridged(&bare, area, 1000, [3.0, 2.0])),
            ("in tiles of 64 cells", tiled(&scene)),
        ];
        for (name, terrain) in terrains {
            queries(&format!("G{side} bare, and {name}"), &bare, &terrain, area);
        }
    }
}

fn moves() {
    let scene = GridScene::fractal(1025);
    let (bare, mut random) = (Arc::new(grid(&scene)), Random::new(1));
    let mut terrains = [100, 10_000].map(|count| bridged(&bare, scene.area(), count, [16.0, 4.0]));
    let ids: Vec<LayerId> = terrains[0].layers().skip(1).map(|layer| layer.id()).collect();
    compare("moving a layer: among 100, and 10,000", ROUNDS, ids.len(), |side, _| {
        for &layer in &ids {
            let [x, z] = scene.area().point(&mut random);
            terrains[side].set_offset(layer, [x, 0.0, z]).unwrap();
        }
    });
}

fn edits() {
    let (mut grids, mut random) = ([257, 4097].map(|side| grid(&GridScene::fractal(side))), Random::new(1));
    let heights = random.lane(256, -9.0, 9.0);
    for (place, spread) in [("within one region", Some(241)), ("anywhere", None)] {
        compare(&format!("16 by 16 edit {place}: G257, and G4097"), ROUNDS, 200, |side, _| {
            for _ in 0..200 {
                let [x, z] = [0; 2].map(|_| random.index(spread.unwrap_or(grids[side].columns() - 16)));
                grids[side].set_heights(x..x + 16, z..z + 16, &heights).unwrap();
            }
        });
    }
}

fn smooth() {
    let build = |scene: &MeshScene, smooth: bool| {
        let builder = TriangleMesh::builder().object("", &scene.positions, &scene.triangles);
        builder.rays(false).smooth_normals(smooth).build().unwrap()
    };
    let rim = (0..=100_000).map(|at| (at as f32 * 6e-5).sin_cos()).map(|(x, z)| [900.0 * x, 0.0, 900.0 * z]);
    let fan = MeshScene {
        positions: rim.chain([[0.0, 900.0, 0.0]]).collect(),
        triangles: (0..100_000).map(|at| [100_001, at, at + 1]).collect(),
    };
    for (name, scene) in [("M2", MeshScene::jittered(1025)), ("a fan of 100,000", fan)] {
        let name = format!("building a triangle of {name}: without smooth normals, and with");
        compare(&name, 2, scene.triangles.len(), |side, _| drop(black_box(build(&scene, side == 1))));
    }
    let scene = MeshScene::jittered(257);
    let (mesh, points) = (build(&scene, true), Points::scattered(scene.area(), BATCH_LEN, 1));
    let mut out = Contacts::new(BATCH_LEN);
    compare("lane on M1: face normals, and smooth", ROUNDS, BATCH_LEN, |side, _| {
        let normals = [Normals::Face, Normals::Smooth][side];
        work::sample_contacts(&mesh, Probes::new(&points.x, &points.z).normals(normals), &mut out);
    });
}

fn main() {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    println!("| work | first, ns | second, ns | ratio |\n|---|--:|--:|--:|");
    let groups = [("layers", layers as fn()), ("moves", moves), ("edits", edits), ("smooth", smooth)];
    groups.iter().filter(|(name, _)| name.contains(&filter)).for_each(|(_, run)| run());
}
