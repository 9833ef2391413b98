//! `par_sample` against `sample`. It should cost nothing extra on tiny batches.

use criterion::Criterion;
use groundline::{Ground, Probes, Surface};

use crate::common::baseline::Poses;
use crate::common::scenes::GridScene;
use crate::work::{cars, contact_output, pose_output, sample_contacts};
use crate::{Case, build_grid};

pub fn bench(criterion: &mut Criterion) {
    let group = &mut criterion.benchmark_group("threads");
    let scene = GridScene::fractal(1025);
    let grid: &dyn Ground = &build_grid(&scene, Surface::Bilinear);
    for len in [16, 256, 4_096, 16_384, 65_536, 262_144, 1_000_000] {
        let case = Case::scattered(format!("{len} normals"), scene.area(), len);
        case.time_contacts(group, "sample", |_, points, out| {
            sample_contacts(grid, Probes::new(&points.x, &points.z), out);
        });
        case.time_contacts(group, "par_sample", |_, points, out| {
            grid.par_sample(Probes::new(&points.x, &points.z), contact_output(out)).expect("equal lengths");
        });

        let (case, mut out) = (Case { name: format!("{len} poses"), ..case }, Poses::new(len));
        case.time(group, "sample", |_, points| {
            grid.sample(cars(points), pose_output(&mut out)).expect("equal lengths");
        });
        case.time(group, "par_sample", |_, points| {
            grid.par_sample(cars(points), pose_output(&mut out)).expect("equal lengths");
        });
    }
}
