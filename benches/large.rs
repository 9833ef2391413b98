//! Builds a 16385 by 16385 grid and a mesh of 20 million triangles, checks their answers against the formula
//! that made them, and prints time and memory. It needs about 5 GB.
//!
//! `cargo bench --bench large` runs both; add `-- grid` or `-- mesh` for one. `-- --test` runs small ones.

mod common;

use std::time::Instant;

use common::random::Random;
use groundline::{Error, Ground, HeightGrid, Hits, Normals, Output, Probes, Rays, TriangleMesh};

const POINTS: usize = 1 << 18;
const SKY: f32 = 32.0;

/// Ridges along both axes. The sum is flat within each cell, so every surface through the samples is this one.
fn landscape(x: f32, z: f32) -> f32 {
    (x % 62.0 - 31.0).abs() * 0.25 + (z % 202.0 - 101.0).abs() * 0.125
}

fn samples(side: usize) -> impl Iterator<Item = [f32; 3]> {
    (0..side * side)
        .map(move |at| [(at % side) as f32, (at / side) as f32])
        .map(|[x, z]| [x, landscape(x, z), z])
}

fn timed<T>(what: &str, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    println!("  {what}: {:.2?}", start.elapsed());
    result
}

fn check(ground: &dyn Ground, side: usize, bytes: usize) -> Result<(), Error> {
    println!("  memory: {} MB", bytes / 1_000_000);
    let (mut random, last) = (Random::new(1), (side - 1) as f32);
    let [mut x, mut z] = [(); 2].map(|()| random.lane(POINTS, 0.0, last));
    x[..4].copy_from_slice(&[0.0, last, 0.0, last]);
    z[..4].copy_from_slice(&[0.0, 0.0, last, last]);
    let [mut height, mut nx, mut ny, mut nz] = [(); 4].map(|()| vec![0.0; POINTS]);
    let assert_right = |heights: &[f32], bound: f32| {
        for ((&x, &z), height) in x.iter().zip(&z).zip(heights) {
            assert!((height - landscape(x, z)).abs() <= bound, "the height at {x}, {z} is {height}");
        }
    };

    for normals in [Normals::Face, Normals::Smooth] {
        let output = Output::new().height(&mut height).normal(&mut nx, &mut ny, &mut nz);
        let probes = Probes::new(&x, &z).normals(normals);
        timed(&format!("{POINTS} heights, {normals:?} normals"), || ground.sample(probes, output))?;
        assert_right(&height, 1e-5);
        // Away from the ridges and valleys, both kinds of normal are the plane's.
        let slope = |at: f32, half: f32| {
            Some(at % (2.0 * half) - half).filter(|off| (1.0..half - 1.0).contains(&off.abs()))
        };
        for lane in 0..POINTS {
            if let (Some(across), Some(along)) = (slope(x[lane], 31.0), slope(z[lane], 101.0)) {
                let errors = [
                    nx[lane] / ny[lane] + 0.25_f32.copysign(across),
                    nz[lane] / ny[lane] + 0.125_f32.copysign(along),
                ];
                assert!(
                    errors.iter().all(|error| error.abs() < 1e-3),
                    "the normal at {}, {}",
                    x[lane],
                    z[lane]
                );
            }
        }
    }

    let [sky, zero, down] = [SKY, 0.0, -1.0].map(|value| vec![value; POINTS]);
    let rays = Rays::new([&x, &sky, &z], [&zero, &down, &zero]);
    // A mesh may build what rays need when the first one comes.
    timed("one ray", || ground.cast(rays.split_at(1).0, Hits::new()))?;
    timed(&format!("{POINTS} rays"), || ground.cast(rays, Hits::new().point(&mut nx, &mut height, &mut nz)))?;
    assert_right(&height, 1e-4);
    assert_eq!(ground.height_at(last.next_up(), last), None);
    Ok(())
}

fn grid(side: usize) -> Result<(), Error> {
    println!("A grid of {side} by {side} samples");
    let eighths: Vec<u16> = samples(side).map(|[_, height, _]| (height * 8.0) as u16).collect();
    let grid = timed("build", || HeightGrid::builder(side, side).height_scale(0.125).build_u16(&eighths))?;
    assert!(grid.memory_bytes() <= 10 * side * side);
    check(&grid, side, grid.memory_bytes())
}

fn mesh(side: usize) -> Result<(), Error> {
    let heights = samples(side).map(|[_, height, _]| height).collect();
    let scene = common::scenes::GridScene { side, heights }.to_mesh(0.0);
    println!("A mesh of {} triangles", scene.triangles.len());
    let builder = TriangleMesh::builder().object("", &scene.positions, &scene.triangles);
    #[cfg(feature = "rayon")]
    let builder = builder.parallel(true);
    let bare =
        timed("build for heights alone", || builder.clone().rays(false).smooth_normals(false).build())?;
    println!("  memory for heights alone: {} bytes a triangle", bare.memory_bytes() / bare.triangle_count());
    assert!(bare.memory_bytes() <= 100 * bare.triangle_count());
    drop(bare);
    let mesh = timed("build", || builder.smooth_normals(true).build())?;
    check(&mesh, side, mesh.memory_bytes())
}

fn main() -> Result<(), Error> {
    let given = |word: &str| std::env::args().any(|argument| argument == word);
    let small = given("--test") || !given("--bench");
    if given("grid") || !given("mesh") {
        grid(if small { 257 } else { 16_385 })?;
    }
    if given("mesh") || !given("grid") {
        mesh(if small { 257 } else { 3_164 })?;
    }
    println!("Every answer was right.");
    Ok(())
}
