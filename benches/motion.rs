//! 100,000 vehicles: smoothed poses against a scalar loop, the struct adapter against plain lanes, and walkers.

mod common;
#[allow(dead_code, reason = "each benchmark uses a part")]
#[path = "common/work.rs"]
mod work;

use std::f32::consts::{PI, TAU};
use std::hint::black_box;

use common::baseline::{Contacts, Poses, ScalarGrid};
use common::queries::Points;
use common::scenes::GridScene;
use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput, criterion_group, criterion_main};
use groundline::answers::{Height, Normal, Pitch, Roll};
use groundline::{
    Alignment, Footprint, Ground, HeightGrid, Moves, Orientations, Output, Probe, Probes, Smoothing, Walker,
    sample_each,
};
use work::CAR;

const UNITS: usize = 100_000;
const HALF_LIFE: f32 = 0.1;
const DT: f32 = 1.0 / 60.0;

/// Two frames far apart, taken in turn, so that the smoothing never settles.
struct World {
    scene: GridScene,
    grid: HeightGrid,
    frames: [Points; 2],
}

fn motion(criterion: &mut Criterion) {
    let scene = GridScene::fractal(1025);
    let grid =
        HeightGrid::builder(scene.side, scene.side).build(&scene.heights).expect("the scene is a grid");
    let frames = [1, 2].map(|seed| Points::scattered(scene.area().shrunk(4.0), UNITS, seed));
    let world = World { scene, grid, frames };
    type Bench = fn(&mut BenchmarkGroup<'_, WallTime>, &World);
    for (name, bench) in [("vehicles", vehicles as Bench), ("adapter", adapter), ("stages", stages)] {
        bench(criterion.benchmark_group(name).throughput(Throughput::Elements(UNITS as u64)), &world);
    }
}

fn time(group: &mut BenchmarkGroup<'_, WallTime>, name: &str, mut work: impl FnMut(usize)) {
    let mut frame = 0;
    group.bench_function(name, |bencher| {
        bencher.iter(|| {
            frame ^= 1;
            black_box(&mut work)(frame);
        });
    });
}

fn vehicles(group: &mut BenchmarkGroup<'_, WallTime>, world: &World) {
    let (mut target, mut shown) = (Poses::new(UNITS), Poses::new(UNITS));
    time(group, "scalar", |frame| {
        let Points { x, z, yaw } = &world.frames[frame];
        ScalarGrid::new(&world.scene).pose(x, z, yaw, CAR, &mut target);
        smooth_in_a_loop(&mut shown, &target, 1.0 - (-black_box(DT) / HALF_LIFE).exp2());
    });
    time(group, "groundline", |frame| {
        let smoothing = Smoothing::half_life(HALF_LIFE, DT);
        world.grid.sample(work::cars(&world.frames[frame]), work::pose_output(&mut target)).unwrap();
        smoothing.heights(&mut shown.height, &target.height, 0.0).unwrap();
        smoothing.angles(&mut shown.pitch, &target.pitch).unwrap();
        smoothing.angles(&mut shown.roll, &target.roll).unwrap();
    });
}

/// The compiler is free to vectorise this, and it checks nothing.
fn smooth_in_a_loop(shown: &mut Poses, target: &Poses, weight: f32) {
    for (shown, &target) in shown.height.iter_mut().zip(&target.height) {
        let next = *shown + (target - *shown) * weight;
        *shown = if next > target { next } else { target };
    }
    for (shown, target) in [(&mut shown.pitch, &target.pitch), (&mut shown.roll, &target.roll)] {
        for (shown, &target) in shown.iter_mut().zip(target) {
            let way = target - *shown;
            *shown += (way - if way > PI { TAU } else { 0.0 } + if way < -PI { TAU } else { 0.0 }) * weight;
        }
    }
}

/// As large as Bevy's `Transform`.
#[derive(Clone, Default)]
#[repr(align(16))]
struct Unit {
    position: [f32; 3],
    yaw: f32,
    normal: [f32; 3],
    pitch: f32,
    roll: f32,
}

fn adapter(group: &mut BenchmarkGroup<'_, WallTime>, World { grid, frames: [points, _], .. }: &World) {
    let unit = |lane| Unit {
        position: [points.x[lane], 0.0, points.z[lane]],
        yaw: points.yaw[lane],
        ..Unit::default()
    };
    let mut units: Vec<_> = (0..UNITS).map(unit).collect();
    let (mut poses, mut contacts) = (Poses::new(UNITS), Contacts::new(UNITS));
    let place = |unit: &&mut Unit| Probe::new(unit.position[0], unit.position[2]);
    let places = Probes::new(&points.x, &points.z);

    time(group, "pose/lanes", |_| {
        _ = grid.sample(work::cars(points), work::pose_output(&mut poses)).unwrap()
    });
    time(group, "pose/structs", |_| {
        let car = |unit: &&mut Unit| place(unit).yaw(unit.yaw).footprint(Footprint::new(CAR[0], CAR[1]));
        sample_each(grid, &mut units, car, |unit, (Height(y), Pitch(pitch), Roll(roll))| {
            (unit.position[1], unit.pitch, unit.roll) = (y, pitch, roll);
        });
    });
    time(group, "normal/lanes", |_| work::sample_contacts(grid, places, &mut contacts));
    time(group, "normal/structs", |_| {
        sample_each(grid, &mut units, place, |unit, (Height(y), Normal(normal))| {
            (unit.position[1], unit.normal) = (y, normal);
        });
    });
    time(group, "height/lanes", |_| {
        _ = grid.sample(places, Output::new().height(&mut poses.height)).unwrap()
    });
    time(group, "height/structs", |_| {
        _ = sample_each(grid, &mut units, place, |unit, Height(y)| unit.position[1] = y)
    });
}

fn stages(group: &mut BenchmarkGroup<'_, WallTime>, World { grid, frames, .. }: &World) {
    let contacts = frames.each_ref().map(|points| {
        let mut contacts = Contacts::new(UNITS);
        work::sample_contacts(grid, Probes::new(&points.x, &points.z), &mut contacts);
        contacts
    });
    let normals = contacts.each_ref().map(|contacts| contacts.normal.each_ref().map(Vec::as_slice));
    let mut lanes = [0; 4].map(|_| vec![0.0; UNITS]);
    time(group, "smooth normals", |frame| {
        let [x, y, z, _] = &mut lanes;
        Smoothing::half_life(HALF_LIFE, DT).normals([x, y, z], normals[frame]).unwrap();
    });
    time(group, "orient", |frame| {
        let [x, y, z, w] = &mut lanes;
        let rotation = Orientations::new().rotation(x, y, z, w);
        Alignment::new(normals[frame]).yaw(&frames[frame].yaw).tilt_limit(0.5).orient(rotation).unwrap();
    });
    let Points { mut x, mut z, .. } = frames[0].clone();
    let (mut y, there_and_back) = (contacts[0].height.clone(), [0.1, -0.1].map(|by| vec![by; UNITS]));
    time(group, "walk", |frame| {
        Walker::new().walk(grid, Moves::new([&mut x, &mut y, &mut z], [&there_and_back[frame]; 2])).unwrap();
    });
}

criterion_group!(benches, motion);
criterion_main!(benches);
