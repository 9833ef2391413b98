//! Height and normal on meshes, and their build. A build's throughput is triangles a second.

use criterion::{Criterion, Throughput};
use groundline::Probes;

use crate::common::queries::{BATCH_LEN, Points};
use crate::common::scenes::{MeshScene, SKY};
use crate::work::{build_mesh, heights_one_by_one, sample_contacts};
use crate::{Case, simd_backends};

pub fn bench(criterion: &mut Criterion) {
    for (name, side) in [("M1", 257), ("M2", 1025)] {
        let group = &mut criterion.benchmark_group(format!("mesh/{name}"));
        let scene = MeshScene::jittered(side);
        let (mesh, area) = (build_mesh(&scene, false), scene.area());
        println!(
            "{name}: {:.1} bytes a triangle, without the tree for rays",
            mesh.memory_bytes() as f64 / scene.triangles.len() as f64
        );

        Case::scattered("scattered", area, BATCH_LEN).time_backends(group, &mesh);
        Case::new("clustered", BATCH_LEN, |len, seed| Points::clustered(area, len, seed))
            .time_backends(group, &mesh);

        let (case, feet) = (Case::scattered("below", area, BATCH_LEN), vec![SKY; BATCH_LEN]);
        for backend in simd_backends() {
            case.time_contacts(group, backend.name(), |_, points, out| {
                sample_contacts(
                    &mesh,
                    Probes::new(&points.x, &points.z).below(&feet, 0.5).backend(backend),
                    out,
                );
            });
        }

        let case = Case::scattered("one at a time", area, BATCH_LEN);
        case.time_contacts(group, "height_at", |_, points, out| heights_one_by_one(&mesh, points, out));

        group.throughput(Throughput::Elements(scene.triangles.len() as u64));
        for (name, rays) in [("build", false), ("build with rays", true)] {
            group.bench_function(name, |bencher| bencher.iter(|| build_mesh(&scene, rays)));
        }
    }
}
