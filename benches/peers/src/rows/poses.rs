//! Poses: from the slope under a unit, and from five feelers on one thread and on two.

use groundline::{Ground, HeightGrid, Probes};

use super::scattered;
use crate::Outcome;
use crate::answers::Whole;
use crate::common::baseline::ScalarGrid;
use crate::common::queries::{BATCH_LEN, Points, batches};
use crate::common::scenes::GridScene;
use crate::contender::Contender::{Groundline, OneThread, Scalar};
use crate::contender::{backends, goal};
use crate::options::Options;
use crate::race::Race;
use crate::report::{Report, Row};
use crate::work::{CAR, cars, contact_output, pose_output};

type Measure = fn(&Options, &str, &GridScene, &HeightGrid) -> Outcome<Row>;

pub fn run(options: &Options, report: &mut Report) -> Outcome {
    let rows = [
        ("whole/G1025", whole_answer as Measure),
        ("pose/G1025", against_scalar),
        ("threads/G1025", on_two_threads),
    ];
    for (name, row) in rows {
        if options.wants_row(name) {
            let scene = GridScene::fractal(1025);
            let grid = HeightGrid::builder(scene.side, scene.side).build(&scene.heights)?;
            report.rows.push(row(options, name, &scene, &grid)?);
        }
    }
    Ok(())
}

/// Height, normal, pitch, roll and status.
fn whole_answer(options: &Options, name: &str, scene: &GridScene, grid: &HeightGrid) -> Outcome<Row> {
    const UNITS: usize = 16_384;
    let points = &batches(|seed| Points::scattered(scene.area(), UNITS, seed));
    let scalar = ScalarGrid::new(scene);
    let mut race = Race::new(options, name, UNITS);
    for backend in backends() {
        race.enter(Groundline(backend), "", move |batch, Whole { answers, status }| {
            let Points { x, z, yaw } = &points[batch];
            let output = contact_output(&mut answers.contacts).status(status);
            let output = output.pitch(&mut answers.pitch).roll(&mut answers.roll);
            grid.sample(Probes::new(x, z).yaw(yaw).backend(backend), output).expect("equal lengths");
        });
    }
    race.enter(Scalar, "", |batch, out| {
        let Points { x, z, yaw } = &points[batch];
        scalar.whole_answer(x, z, yaw, &mut out.answers);
    });
    race.run(&[goal(Scalar, 6.0, 16.0)])
}

fn against_scalar(options: &Options, name: &str, scene: &GridScene, grid: &HeightGrid) -> Outcome<Row> {
    let (points, scalar) = (&scattered(scene.area()), ScalarGrid::new(scene));
    let mut race = Race::new(options, name, BATCH_LEN);
    for backend in backends() {
        race.enter(Groundline(backend), "", move |batch, out| {
            grid.sample(cars(&points[batch]).backend(backend), pose_output(out)).expect("equal lengths");
        });
    }
    race.enter(Scalar, "", |batch, out| {
        let Points { x, z, yaw } = &points[batch];
        scalar.pose(x, z, yaw, CAR, out);
    });
    race.run(&[goal(Scalar, 6.0, 13.0)])
}

fn on_two_threads(options: &Options, name: &str, scene: &GridScene, grid: &HeightGrid) -> Outcome<Row> {
    const UNITS: usize = 1_000_000;
    let points = &batches(|seed| Points::scattered(scene.area(), UNITS, seed));
    let pool = &rayon::ThreadPoolBuilder::new().num_threads(2).build()?;
    let mut race = Race::new(options, name, UNITS);
    for backend in backends() {
        let probes = move |batch: usize| cars(&points[batch]).backend(backend);
        race.enter(Groundline(backend), "on two threads", move |batch, out| {
            pool.install(|| grid.par_sample(probes(batch), pose_output(out))).expect("equal lengths");
        });
        race.enter(OneThread(backend), "", move |batch, out| {
            grid.sample(probes(batch), pose_output(out)).expect("equal lengths");
        });
    }
    race.run(&backends().map(|backend| goal(OneThread(backend), 1.6, 1.9)).collect::<Vec<_>>())
}
