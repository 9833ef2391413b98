//! The fixed cost of a call: batches of 16, and single heights.

use groundline::{Backend, Ground, HeightGrid, Output, Probes};

use super::scattered;
use crate::Outcome;
use crate::common::baseline::{Contacts, ScalarGrid};
use crate::common::queries::{BATCH_LEN, Points};
use crate::common::scenes::GridScene;
use crate::contender::Contender::{Groundline, Scalar, ScalarHeights};
use crate::contender::{backends, goal};
use crate::options::Options;
use crate::race::Race;
use crate::report::Report;
use crate::work::heights_one_by_one;

const SIXTEEN: &str = "small/16";
const HEIGHT_AT: &str = "small/height_at";

pub fn run(options: &Options, report: &mut Report) -> Outcome {
    if !options.wants_row(SIXTEEN) && !options.wants_row(HEIGHT_AT) {
        return Ok(());
    }
    let scene = GridScene::fractal(257);
    let grid = &HeightGrid::builder(scene.side, scene.side).build(&scene.heights)?;
    let (points, scalar) = (&scattered(scene.area()), ScalarGrid::new(&scene));
    let scalar_loop =
        |batch: usize, out: &mut _| scalar.sample_bilinear(&points[batch].x, &points[batch].z, out);

    if options.wants_row(SIXTEEN) {
        let mut race = Race::new(options, SIXTEEN, BATCH_LEN);
        for backend in backends() {
            race.enter(Groundline(backend), "", move |batch, out| {
                in_sixteens(grid, backend, &points[batch], out)
            });
        }
        race.enter(Scalar, "", scalar_loop);
        report.rows.push(race.run(&[goal(Scalar, 1.0, 2.0)])?);
    }

    if options.wants_row(HEIGHT_AT) {
        let mut race = Race::<Contacts>::new(options, HEIGHT_AT, BATCH_LEN);
        race.enter(Groundline(Backend::best()), "", |batch, out| {
            heights_one_by_one(grid, &points[batch], out)
        });
        race.enter_unchecked(Scalar, "", scalar_loop);
        race.enter(ScalarHeights, "", |batch, out| {
            scalar.sample_heights(&points[batch].x, &points[batch].z, &mut out.height);
        });
        report.rows.push(race.run(&[goal(Scalar, 0.7, 1.0)])?);
    }
    Ok(())
}

fn in_sixteens(grid: &HeightGrid, backend: Backend, points: &Points, out: &mut Contacts) {
    let [nx, ny, nz] = &mut out.normal;
    for start in (0..points.len()).step_by(16) {
        let lanes = || start..start + 16;
        let probes = Probes::new(&points.x[lanes()], &points.z[lanes()]).backend(backend);
        let output = Output::new().height(&mut out.height[lanes()]);
        grid.sample(probes, output.normal(&mut nx[lanes()], &mut ny[lanes()], &mut nz[lanes()]))
            .expect("equal lengths");
    }
}
