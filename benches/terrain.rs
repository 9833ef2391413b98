//! What layers, edits and smooth normals cost, each beside its plainest relative.
//!
//! `cargo bench --bench terrain [-- NAME...]`. The rows that have floors are in `benches/worlds.rs`.

mod common;
#[allow(dead_code, reason = "no row here has a goal")]
#[path = "common/compare.rs"]
mod compare;
#[allow(dead_code, reason = "each benchmark uses a part")]
#[path = "common/crowd.rs"]
mod crowd;
#[allow(dead_code, reason = "each benchmark uses a part")]
#[path = "common/grounds.rs"]
mod grounds;

use std::cell::LazyCell;
use std::hint::black_box;
use std::process::ExitCode;
use std::sync::Arc;

use common::queries::{Area, BATCH_LEN, Points, SightLines};
use common::random::Random;
use common::scenes::{GridScene, MeshScene};
use compare::Table;
use crowd::Ask::Contact;
use crowd::{Answers, Crowd, sampling, sighting};
use groundline::{Ground, HeightGrid, LayerId, Normals, Outside, Terrain, TriangleMesh};

fn main() -> ExitCode {
    let mut table = Table::from_arguments();
    layers(&mut table);
    moves(&mut table);
    edits(&mut table);
    smooth(&mut table);
    table.finish()
}

/// A grid, and bridges of this size at random places 5 above it.
fn bridged(ground: &Arc<HeightGrid>, area: Area, count: usize, size: [f32; 2]) -> Terrain {
    let bridges = (0..count).map(|number| grounds::deck(size, number % 2 == 0));
    grounds::with_props(grounds::one_layer(ground), (ground, area), 5.0, bridges)
}

fn layers(table: &mut Table) {
    type Build = fn(&GridScene, &Arc<HeightGrid>) -> Terrain;
    let terrains: [(&str, Build); 4] = [
        ("as one layer", |_, bare| grounds::one_layer(bare)),
        ("with 100 bridges of 16 by 4", |scene, bare| bridged(bare, scene.area(), 100, [16.0, 4.0])),
        ("with 1,000 of 3 by 2", |scene, bare| bridged(bare, scene.area(), 1000, [3.0, 2.0])),
        ("in tiles of 64 cells", |scene, _| grounds::tiles(scene, Outside::Miss)),
    ];
    for side in [257, 1025] {
        let scene = GridScene::fractal(side);
        let (bare, area) = (Arc::new(grounds::grid(&scene)), scene.area());
        for (name, build) in terrains {
            let terrain = LazyCell::new(|| build(&scene, &bare));
            let work = |query: &str| format!("layers, {query}: G{side} {name}");
            for (order, place) in
                [("scattered", Points::scattered as fn(_, _, _) -> _), ("in squads", Points::clustered)]
            {
                table.row(&work(order), "the bare grid", None, |timer| {
                    let crowd = Crowd::new(|seed| place(area, BATCH_LEN, seed));
                    sampling(timer, [(&*bare, &crowd, Contact), (&*terrain, &crowd, Contact)])
                });
            }
            table.row(&work("sight lines"), "the bare grid", None, |timer| {
                let lines = SightLines::new(area, 2048, 1, |x, z| bare.height_at(x, z).unwrap());
                sighting(timer, [&*bare, &*terrain], &[lines])
            });
        }
    }
}

fn moves(table: &mut Table) {
    table.row("moves: a layer among 10,000", "among 100", None, |timer| {
        let scene = GridScene::fractal(1025);
        let (bare, mut random) = (Arc::new(grounds::grid(&scene)), Random::new(1));
        let mut terrains = [100, 10_000].map(|count| bridged(&bare, scene.area(), count, [16.0, 4.0]));
        let ids: Vec<LayerId> = terrains[0].layers().skip(1).map(|layer| layer.id()).collect();
        timer.turns(ids.len(), |side, _| {
            for &layer in &ids {
                let [x, z] = scene.area().point(&mut random);
                terrains[side].set_offset(layer, [x, 0.0, z]).unwrap();
            }
        })
    });
}

fn edits(table: &mut Table) {
    const EDITS: usize = 200;
    for (place, spread) in [("within one region", Some(241)), ("anywhere", None)] {
        table.row(&format!("edits: 16 by 16 {place} on G4097"), "on G257", None, |timer| {
            let mut grids = [257, 4097].map(|side| grounds::grid(&GridScene::fractal(side)));
            let mut random = Random::new(1);
            let heights = random.lane(256, -9.0, 9.0);
            timer.turns(EDITS, |side, _| {
                for _ in 0..EDITS {
                    let [x, z] = [0; 2].map(|_| random.index(spread.unwrap_or(grids[side].columns() - 16)));
                    grids[side].set_heights(x..x + 16, z..z + 16, &heights).unwrap();
                }
            })
        });
    }
}

fn smooth(table: &mut Table) {
    let build = |scene: &MeshScene, smooth: bool| {
        let builder = TriangleMesh::builder().object("", &scene.positions, &scene.triangles);
        builder.rays(false).smooth_normals(smooth).build().unwrap()
    };
    for (name, scene) in [("M2", (|| MeshScene::jittered(1025)) as fn() -> _), ("a fan of 100,000", fan)] {
        table.row(&format!("smooth normals: building a triangle of {name}"), "without", None, |timer| {
            let scene = scene();
            timer.turns(scene.triangles.len(), |side, _| drop(black_box(build(&scene, side == 1))))
        });
    }
    table.row("smooth normals: contact on M1", "face normals", None, |timer| {
        let scene = MeshScene::jittered(257);
        let crowd = Crowd::new(|seed| Points::scattered(scene.area(), BATCH_LEN, seed));
        let (mesh, mut answers) = (build(&scene, true), Answers::new(BATCH_LEN));
        timer.turns(BATCH_LEN, |side, batch| {
            let probes = crowd.probes(batch, Contact).normals([Normals::Face, Normals::Smooth][side]);
            mesh.sample(probes, answers.output(Contact)).unwrap();
        })
    });
}

/// A cone whose tip is shared by every triangle.
fn fan() -> MeshScene {
    let rim = (0..=100_000).map(|at| (at as f32 * 6e-5).sin_cos()).map(|(x, z)| [900.0 * x, 0.0, 900.0 * z]);
    MeshScene {
        positions: rim.chain([[0.0, 900.0, 0.0]]).collect(),
        triangles: (0..100_000).map(|at| [100_001, at, at + 1]).collect(),
    }
}
