//! Sight lines and first hits on each back end. Criterion's throughput is rays a second.
//!
//! `benches/peers` compares sight lines with other libraries.

mod common;

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput};
use groundline::{Backend, Diagonal, Ground, HeightGrid, Hits, Ray, Rays, Status, Surface, TriangleMesh};

use common::queries::{Area, SightLines, batches};
use common::scenes::{GridScene, MeshScene, SKY};

const LEN: usize = 16_384;

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(400))
        .sample_size(10)
        .nresamples(2_000)
        .configure_from_args();
    let scene = GridScene::fractal(1025);
    for (name, surface) in
        [("bilinear", Surface::Bilinear), ("triangles", Surface::Triangles(Diagonal::Main))]
    {
        let grid = HeightGrid::builder(scene.side, scene.side).surface(surface).build(&scene.heights);
        bench(
            &mut criterion,
            &format!("rays/G1025/{name}"),
            &grid.expect("the scene is valid"),
            scene.area(),
        );
    }
    let scene = MeshScene::jittered(257);
    let mesh = TriangleMesh::new(&scene.positions, &scene.triangles).expect("the scene is valid");
    bench(&mut criterion, "rays/M1", &mesh, scene.area());
    criterion.final_summary();
}

fn lanes(lanes: &[Vec<f32>; 3]) -> [&[f32]; 3] {
    lanes.each_ref().map(Vec::as_slice)
}

fn bench(criterion: &mut Criterion, name: &str, ground: &dyn Ground, area: Area) {
    let height = |x, z| ground.height_at(x, z).expect("the scene has no holes");
    let all_lines = batches(|seed| SightLines::new(area, LEN, seed, height));
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(LEN as u64));
    let mut time = |name: String, run: &mut dyn FnMut(&SightLines) -> usize| {
        let mut batches = all_lines.iter().cycle();
        group.bench_function(name, |bencher| {
            bencher.iter(|| batches.next().map(|lines| run(black_box(lines))))
        });
    };
    let (mut status, mut distance) = (vec![Status::Miss; LEN], vec![0.0; LEN]);
    let mut first_hits = |rays: Rays<'_>| {
        ground.cast(rays, Hits::new().distance(&mut distance)).expect("equal lengths").misses()
    };
    let [sky, zero, minus_one, nan] = [SKY, 0.0, -1.0, f32::NAN].map(|value| vec![value; LEN]);
    for backend in Backend::available().filter(|&backend| backend != Backend::Reference) {
        time(format!("sight/{backend}"), &mut |SightLines { from, to }| {
            let rays = Rays::between(lanes(from), lanes(to)).backend(backend);
            ground.blocked(rays, &mut status).expect("equal lengths").misses()
        });
        time(format!("first hit/{backend}"), &mut |SightLines { from, to }| {
            first_hits(Rays::between(lanes(from), lanes(to)).backend(backend))
        });
        time(format!("down/{backend}"), &mut |SightLines { from: [x, _, z], .. }| {
            first_hits(Rays::new([x, &sky, z], [&zero, &minus_one, &zero]).backend(backend))
        });
    }
    time("invalid".into(), &mut |lines| first_hits(Rays::new(lanes(&lines.from), [&nan; 3])));
    time("sight/one at a time".into(), &mut |lines| {
        let rays = (0..LEN).map(|line| lines.ends(line)).map(|[from, to]| Ray::between(from, to));
        rays.filter(|&ray| ground.blocked_one(ray) == Status::Hit).count()
    });
}
