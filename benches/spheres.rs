//! Sphere sweeps, overlaps and camera slides, beside plain rays. Criterion's throughput is queries a second.

#[path = "common/mod.rs"]
mod common;

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, Throughput};
use groundline::{
    CameraSphere, Diagonal, Error, Ground, HeightGrid, Hits, Model, Models, Rays, Spheres, Surface,
    TriangleMesh,
};

use common::queries::SightLines;
use common::scenes::{GridScene, SKY};

const LANES: usize = 2048;
const RADIUS: f32 = 0.5;

fn main() -> Result<(), Error> {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(400))
        .sample_size(10)
        .nresamples(1_000)
        .configure_from_args();
    let scene = GridScene::fractal(257);
    let grid = |surface| HeightGrid::builder(scene.side, scene.side).surface(surface).build(&scene.heights);
    let (bilinear, triangles) = (grid(Surface::Bilinear)?, grid(Surface::Triangles(Diagonal::Main))?);
    let jittered = scene.to_mesh(0.3);
    let mesh = TriangleMesh::new(&jittered.positions, &jittered.triangles)?;

    let lines = SightLines::new(scene.area(), LANES, 1, |x, z| bilinear.height_at(x, z).unwrap_or(SKY));
    let [from, to] = [&lines.from, &lines.to].map(|lanes| lanes.each_ref().map(Vec::as_slice));
    let (along, down) =
        (Rays::between(from, to), Rays::new(from, [&[0.0; LANES], &[-1.0; LANES], &[0.0; LANES]]));
    // The lines start 2 above the ground, so these spheres touch it.
    let touching = Spheres::new(from, 2.1);
    let (camera, mut distance) = (CameraSphere::new(RADIUS)?, vec![0.0; LANES]);

    for (name, ground) in
        [("G257 bilinear", &bilinear as &dyn Ground), ("G257 triangles", &triangles), ("M1", &mesh)]
    {
        let mut group = criterion.benchmark_group(format!("spheres/{name}"));
        group.throughput(Throughput::Elements(LANES as u64));
        for (row, rays) in [("ray", along), ("sweep", along.radius(RADIUS)), ("drop", down.radius(RADIUS))] {
            group.bench_function(row, |timer| {
                timer.iter(|| ground.cast(rays, Hits::new().distance(&mut distance)))
            });
        }
        group.bench_function("overlap", |timer| {
            timer.iter(|| ground.overlap(touching, Hits::new().distance(&mut distance)))
        });
        let slide =
            |[x, y, z]: [f32; 3]| black_box(camera.slide(ground, [x, y, z], [x + 0.5, y - 2.0, z])).is_ok();
        group.bench_function("slide", |timer| {
            timer.iter(|| (0..LANES).all(|line| slide(lines.ends(line)[0])))
        });
        group.finish();
    }

    let shapes = [Model::sphere([0.0; 3], 1.0)?, Model::box_around(&[[-1.0; 3], [1.0; 3]])?];
    let mut models: Vec<Model> = shapes.into_iter().cycle().take(100).collect();
    for (line, model) in models.iter_mut().enumerate() {
        model.set_transform(lines.ends(line)[1], [0.1, 0.7, 0.2, 0.6], [3.0, 1.0, 2.0])?;
    }
    let mut group = criterion.benchmark_group("spheres/100 models");
    group.throughput(Throughput::Elements(LANES as u64)).bench_function("sweep", |timer| {
        timer.iter(|| Models::new(&models).cast(along.radius(RADIUS), Hits::new().distance(&mut distance)));
    });
    group.finish();
    criterion.final_summary();
    Ok(())
}
