//! Height and normal on grids: by terrain size, batch size and the spread of the units.

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion};
use groundline::{Diagonal, Ground, HeightGrid, Surface};

use crate::common::baseline::ScalarGrid;
use crate::common::queries::{BATCH_LEN, Points};
use crate::common::scenes::GridScene;
use crate::{Case, build_grid};

pub fn bench(criterion: &mut Criterion) {
    for side in [257, 1025, 4097] {
        let scene = GridScene::fractal(side);
        let grid = build_grid(&scene, Surface::Bilinear);
        let bytes = grid.memory_bytes() as f64 / scene.heights.len() as f64;
        println!("G{side}: {bytes:.1} bytes a sample");
        by_spread(criterion, &scene, &grid);
        if side == 1025 {
            by_batch_size(criterion, &scene, &grid);
        }
    }
}

fn by_spread(criterion: &mut Criterion, scene: &GridScene, grid: &HeightGrid) {
    let group = &mut criterion.benchmark_group(format!("grid/G{}", scene.side));
    let (area, scalar) = (scene.area(), ScalarGrid::new(scene));

    let clustered = Case::new("clustered", BATCH_LEN, |len, seed| Points::clustered(area, len, seed));
    for case in [Case::scattered("scattered", area, BATCH_LEN), clustered] {
        bilinear(group, &case, grid, scalar);
        let cells: Vec<_> =
            case.batches.iter().map(|batch| scalar.cell_indices(&batch.x, &batch.z)).collect();
        case.time_contacts(group, "loads and stores only", |batch, _, out| {
            scalar.copy_corners(&cells[batch], out)
        });
    }

    let case = Case::scattered("triangles", area, BATCH_LEN);
    case.time_backends(group, &build_grid(scene, Surface::Triangles(Diagonal::Main)));
    case.time_contacts(group, "scalar loop", |_, points, out| {
        scalar.sample_triangles(&points.x, &points.z, out)
    });

    let case = Case::scattered("one at a time", area, BATCH_LEN);
    case.time_contacts(group, "height_at", |_, points, out| {
        crate::work::heights_one_by_one(grid, points, out)
    });
    case.time_contacts(group, "scalar loop", |_, points, out| {
        scalar.sample_heights(&points.x, &points.z, &mut out.height)
    });
}

fn by_batch_size(criterion: &mut Criterion, scene: &GridScene, grid: &HeightGrid) {
    let group = &mut criterion.benchmark_group("batch size");
    for len in [1, 4, 16, 64, 256, 4_096, 65_536, 1_000_000, 10_000_000] {
        bilinear(group, &Case::scattered(len, scene.area(), len), grid, ScalarGrid::new(scene));
    }
}

fn bilinear(group: &mut BenchmarkGroup<WallTime>, case: &Case, grid: &dyn Ground, scalar: ScalarGrid) {
    case.time_backends(group, grid);
    case.time_contacts(group, "scalar loop", |_, points, out| {
        scalar.sample_bilinear(&points.x, &points.z, out)
    });
}
