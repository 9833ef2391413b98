//! The time to build a grid or a real level, for each sample or triangle.

use std::time::Duration;

use groundline::{Backend, HeightGrid, TriangleMesh};
use rivals::{Structure, timed};

use super::levels;
use crate::Outcome;
use crate::common::scenes::{GridScene, MeshScene};
use crate::contender::Contender::{Groundline, Obvhs, Parry};
use crate::contender::{Contender, goal};
use crate::options::Options;
use crate::report::{Report, Row, Timing};

/// Builds once, and says how long the part that counts took.
type Build<'a> = (Contender, &'a dyn Fn() -> Duration);

pub fn run(options: &Options, report: &mut Report) -> Outcome {
    if options.wants_row("build/G1025") {
        report.rows.push(grid(options, "build/G1025"));
    }
    for path in &options.levels {
        let label = path.file_stem().unwrap_or_default().to_string_lossy();
        for (kind, rays) in [("with", true), ("without", false)] {
            let name = format!("build/{label}/{kind}-rays");
            if options.wants_row(&name) {
                report.rows.push(level(options, &name, &levels::read(path)?, rays));
            }
        }
    }
    Ok(())
}

/// The goal is to take at most 5 times as long as parry, and then 2.
fn grid(options: &Options, name: &str) -> Row {
    println!("{name}");
    let scene = GridScene::fractal(1025);
    let ours = || {
        let builder = HeightGrid::builder(scene.side, scene.side);
        timed(|| builder.build(&scene.heights).expect("the scene is valid")).1
    };
    let parry = || rivals::parry::height_field(&scene).build_time;
    let builds: [Build; 2] = [(Groundline(Backend::best()), &ours), (Parry, &parry)];
    let timings = best_times(options, &builds, scene.heights.len());
    Row::new(name.to_owned(), timings, &[goal(Parry, 1.0 / 5.0, 1.0 / 2.0)])
}

/// The goal is to take at most twice as long as the slowest peer, and then no longer.
fn level(options: &Options, name: &str, scene: &MeshScene, rays: bool) -> Row {
    println!("{name}");
    // On one thread, as a plain call builds, and without smooth normals, which no peer builds.
    let ours = || {
        let builder = TriangleMesh::builder().object("level", &scene.positions, &scene.triangles);
        timed(|| builder.rays(rays).smooth_normals(false).build().expect("the level is valid")).1
    };
    let quickest = |trees: Vec<Structure>| trees.iter().map(|tree| tree.build_time).min().unwrap_or_default();
    let builds: &[Build] = &[
        (Groundline(Backend::best()), &ours),
        (Parry, &|| rivals::parry::tri_mesh(scene).build_time),
        (Obvhs, &|| quickest(rivals::obvhs::trees(scene, options.quick))),
        #[cfg(feature = "embree")]
        (Contender::Embree, &|| rivals::embree::scene(scene, false).build_time),
    ];
    let timings = best_times(options, builds, scene.triangles.len());
    let peers = timings.iter().filter(|timing| timing.who.backend().is_none());
    let slowest = peers.max_by(|a, b| a.nanoseconds.total_cmp(&b.nanoseconds));
    let slowest = slowest.map(|timing| goal(timing.who, 1.0 / 2.0, 1.0));
    Row::new(name.to_owned(), timings, slowest.as_slice())
}

/// The contenders take turns, and each keeps its best time: a first build also pays for fresh pages.
fn best_times(options: &Options, builds: &[Build], items: usize) -> Vec<Timing> {
    let mut entries: Vec<_> = (builds.iter().filter(|(who, _)| options.wants(*who)))
        .map(|&(who, build)| (Timing { who, call: String::new(), nanoseconds: f64::INFINITY }, build))
        .collect();
    for _ in 0..options.rounds() {
        for (timing, build) in &mut entries {
            timing.record(build(), items);
        }
    }
    entries.into_iter().map(|(timing, _)| timing).collect()
}
