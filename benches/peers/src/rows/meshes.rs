//! Height and normal on the generated meshes, and the time to build one.

use groundline::Backend;
use rivals::timed;

use super::{enter_backends, enter_peers, scattered};
use crate::Outcome;
use crate::common::baseline::ScalarGrid;
use crate::common::queries::BATCH_LEN;
use crate::common::scenes::{GridScene, MeshScene, SKY};
use crate::contender::Contender::{Embree, Groundline, Obvhs, Parry, ScalarOnGrid};
use crate::contender::goal;
use crate::options::Options;
use crate::race::Race;
use crate::report::{Report, Row, Timing};
use crate::structures::Site;
use crate::work::build_mesh;

pub fn run(options: &Options, report: &mut Report) -> Outcome {
    for (label, side) in [("M1", 257), ("M2", 1025)] {
        let name = format!("mesh/{label}");
        if !options.wants_row(&name) {
            continue;
        }
        let (scene, grid) = (MeshScene::jittered(side), GridScene::fractal(side));
        let mut site = Site::new(options, report, label).counting_leaks(&scene);
        let (mesh, peers) = site.mesh_and_peers(&scene, false);

        let (points, scalar) = (scattered(scene.area()), ScalarGrid::new(&grid));
        let mut race = Race::new(options, &name, BATCH_LEN);
        let over_embree = if side == 257 { 22.0 } else { 12.0 };
        let mut goals =
            vec![goal(Embree, 7.0, over_embree), goal(Obvhs, 18.0, 30.0), goal(Parry, 30.0, 50.0)];
        enter_backends(&mut race, &mesh, &points);
        enter_peers(&mut race, &peers, &points, SKY);
        if side == 257 {
            race.enter_unchecked(ScalarOnGrid, "", |batch, out| {
                scalar.sample_bilinear(&points[batch].x, &points[batch].z, out);
            });
            goals.push(goal(ScalarOnGrid, 1.0 / 3.0, 1.0 / 3.0));
        }
        report.rows.push(race.run(&goals)?);
    }
    for (name, rays) in [("build/M2/with-rays", true), ("build/M2/without-rays", false)] {
        if options.wants_row(name) {
            report.rows.push(build(options, name, rays));
        }
    }
    Ok(())
}

/// groundline builds on all threads; parry's `TriMesh` has no parallel build.
fn build(options: &Options, name: &str, rays: bool) -> Row {
    println!("{name}");
    let scene = MeshScene::jittered(1025);
    let [mut ours, mut parry] = [(Groundline(Backend::best()), ""), (Parry, "TriMesh")]
        .map(|(who, call)| Timing { who, call: call.to_owned(), nanoseconds: f64::INFINITY });
    for _ in 0..options.rounds() / 3 {
        let (mesh, time) = timed(|| build_mesh(&scene, rays));
        ours.record(time, mesh.triangle_count());
        if options.wants(Parry) {
            parry.record(rivals::parry::tri_mesh(&scene).build_time, scene.triangles.len());
        }
    }
    let timings = [ours, parry].into_iter().filter(|timing| timing.nanoseconds.is_finite()).collect();
    Row::new(name.to_owned(), timings, &[goal(Parry, 1.0, 2.0)])
}
