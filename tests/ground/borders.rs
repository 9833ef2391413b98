//! A grid has ground on its borders as a user would write them.

use groundline::{
    Backend, Ground, HeightGrid, Hits, Outside, Placement, Ray, Rays, Spheres, Status, Terrain,
};

use crate::answers_at;
use crate::common::random::Random;

/// Heights, rays and spheres all find ground of this height, on every back end.
#[track_caller]
fn assert_ground(ground: &dyn Ground, [x, z]: [f32; 2], height: f32) {
    let answers = answers_at(ground, [[x, z]; 5]);
    assert_eq!(answers.status, [Status::Hit; 5], "at {x}, {z}");
    assert_eq!((answers.height()[0], ground.height_at(x, z)), (height, Some(height)), "at {x}, {z}");
    let [over, under] = [2.0, -2.0].map(|by| [x, height + by, z]);
    let is_ground = |distance: f32| (distance - 2.0).abs() <= 1e-5;
    assert!(is_ground(ground.cast_one(Ray::new(over, [0.0, -1.0, 0.0])).distance), "a ray at {x}, {z}");
    assert_eq!(ground.cast_one(Ray::new(under, [1.0, -1.0, 1.0])).distance, 0.0, "a buried ray at {x}, {z}");
    for backend in Backend::available() {
        let ([over, under], mut distance) = ([over, under].map(|point| point.map(|at| [at; 5])), [0.0; 5]);
        let down = Rays::new([&over[0], &over[1], &over[2]], [&[0.0; 5], &[-1.0; 5], &[0.0; 5]]);
        ground.cast(down.backend(backend), Hits::new().distance(&mut distance)).unwrap();
        assert!(distance.into_iter().all(is_ground), "rays at {x}, {z} on {backend}");
        let buried = Spheres::new([&under[0], &under[1], &under[2]], 0.01).backend(backend);
        assert_eq!(
            ground.overlap(buried, Hits::new()).unwrap().misses(),
            0,
            "spheres at {x}, {z} on {backend}"
        );
    }
}

#[test]
fn the_last_of_81_samples_at_a_spacing_of_a_fiftieth_is_at_1_6() {
    let heights: Vec<f32> = (0..81 * 81).map(|at| (at % 81 + at / 81) as f32 / 64.0).collect();
    let grid = HeightGrid::builder(81, 81).spacing(0.02, 0.02).build(&heights).unwrap();
    assert_ground(&grid, [1.6, 1.6], 2.5);
    assert_ground(&grid, [0.0, 1.6], 1.25);
    assert_eq!(grid.nearest(1.6, 0.0), Some(1.25));
    assert_eq!([grid.height_at(1.600_001, 1.0), grid.height_at(-1e-30, 1.0)], [None; 2]);
}

#[test]
fn every_corner_is_ground_alone_and_as_a_layer() {
    let mut random = Random::new(177);
    for case in 0..400 {
        let size = [0; 2].map(|_| 2 + random.below(120));
        let spacing = [0; 2].map(|_| (1 + random.below(300)) as f64 / random.pick(&[10.0, 100.0, 1000.0]));
        let mut decimal = || (random.below(2001) as f64 - 1000.0) * random.pick(&[0.0, 0.01, 0.1, 1.0]);
        let (mut origin, offset) = ([decimal(), decimal()], [decimal(), decimal()]);
        let extent = [0, 1].map(|axis| (size[axis] - 1) as f64 * spacing[axis]);
        let mut given = origin.map(|at| at as f32);
        if case % 3 == 0 {
            // Centred, in the caller's own f32.
            origin = extent.map(|extent| -extent / 2.0);
            given = [0, 1].map(|axis| (size[axis] - 1) as f32 * spacing[axis] as f32 / -2.0);
        }
        let grid = HeightGrid::builder(size[0], size[1])
            .spacing(spacing[0] as f32, spacing[1] as f32)
            .origin([given[0], 0.0, given[1]])
            .outside(random.pick(&[Outside::Miss, Outside::Miss, Outside::Clamp]))
            .build(&vec![3.0; size[0] * size[1]])
            .unwrap();
        let (mut world, turned) = (Terrain::new(), random.one_in(3));
        let placement = Placement::new([offset[0] as f32, 0.0, offset[1] as f32]);
        world.add("", grid.clone(), placement.yaw(if turned { std::f32::consts::PI } else { 0.0 })).unwrap();
        for far in 1..random.pick(&[1, 2, 6]) {
            world.add_grid("far", grid.clone(), [far as f32 * 1e4, 0.0, 0.0]).unwrap();
        }
        for corner in [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]] {
            let own = [0, 1].map(|axis| origin[axis] + corner[axis] * extent[axis]);
            let placed = [0, 1].map(|axis| offset[axis] + if turned { -own[axis] } else { own[axis] });
            assert_ground(&grid, own.map(|at| at as f32), 3.0);
            assert_ground(&world, placed.map(|at| at as f32), 3.0);
        }
        let beyond = [origin[0] + extent[0] + spacing[0], origin[1]].map(|at| at as f32);
        assert_ne!(answers_at(&grid, [beyond]).status, [Status::Hit]);
    }
}
