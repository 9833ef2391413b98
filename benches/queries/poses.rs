//! Five-feeler footprints: yaw in; height, pitch and roll out.

use std::hint::black_box;

use criterion::Criterion;
use groundline::{Ground, Surface};

use crate::common::baseline::{Poses, ScalarGrid};
use crate::common::queries::BATCH_LEN;
use crate::common::scenes::{GridScene, MeshScene};
use crate::work::{CAR, build_mesh, cars, pose_output};
use crate::{Case, build_grid, simd_backends};

pub fn bench(criterion: &mut Criterion) {
    let group = &mut criterion.benchmark_group("footprint");
    let mut out = Poses::new(BATCH_LEN);
    let (scene, level) = (GridScene::fractal(1025), MeshScene::jittered(257));
    let on_grid = Case::scattered("G1025", scene.area(), BATCH_LEN);
    let on_mesh = Case::scattered("M1", level.area(), BATCH_LEN);

    let scalar = ScalarGrid::new(&scene);
    on_grid.time(group, "scalar loop", |_, points| {
        scalar.pose(&points.x, &points.z, &points.yaw, CAR, black_box(&mut out))
    });

    let (grid, mesh) = (build_grid(&scene, Surface::Bilinear), build_mesh(&level, false));
    for (case, ground) in [(on_grid, &grid as &dyn Ground), (on_mesh, &mesh)] {
        for backend in simd_backends() {
            case.time(group, backend.name(), |_, points| {
                ground.sample(cars(points).backend(backend), pose_output(&mut out)).expect("equal lengths");
            });
        }
    }
}
