//! Worked answers.

use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};

use approx::assert_abs_diff_eq;
use glam::Vec3;
use groundline::{Ground, HeightGrid, Outside, Ray, Status, Surface, Terrain, TriangleMesh};

use crate::common::random::Random;
use crate::common::scenes::{SURFACES, Soup};
use crate::worlds::{BOTH_SURFACES, assert_near, grid, vector, wall, yard};

const DOWN: [f32; 3] = [0.0, -1.0, 0.0];
const EAST: [f32; 3] = [1.0, 0.0, 0.0];

#[test]
fn height_is_not_clearance() {
    for surface in BOTH_SURFACES {
        let slope = grid(11, surface, |x, _| x);
        let (positions, triangles) = slope.triangles();
        for ground in [&slope as &dyn Ground, &TriangleMesh::new(&positions, &triangles).unwrap()] {
            let hit = ground.cast_one(Ray::new([5.0, 20.0, 5.0], [0.0, -3.0, 0.0]).radius(1.0));
            assert_eq!(hit.status, Status::Hit);
            assert_abs_diff_eq!(20.0 - hit.distance, 5.0 + SQRT_2, epsilon = 1e-5);
            assert_near(hit.point, [5.0 + FRAC_1_SQRT_2, 5.0 + FRAC_1_SQRT_2, 5.0], 1e-5);
            assert_near(hit.normal, [-FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.0], 1e-6);

            assert_eq!(ground.overlap_one([5.0, 6.42, 5.0], 1.0).status, Status::Miss);
            assert_abs_diff_eq!(
                ground.overlap_one([5.0, 6.0, 5.0], 1.0).distance,
                FRAC_1_SQRT_2,
                epsilon = 1e-6
            );
        }
    }
}

#[test]
fn a_fast_sphere_stops_before_a_thin_wall_from_either_side() {
    let wall = wall([50.0, -5.0], [50.0, 5.0]).build();
    for (from, to, normal) in [(0.0, 100.0, -1.0), (100.0, 0.0, 1.0)] {
        let path = Ray::between([from, 4.0, 0.0], [to, 4.0, 0.0]).radius(0.5);
        let hit = wall.cast_one(path);
        assert_eq!((hit.distance, hit.point, hit.normal), (49.5, [50.0, 4.0, 0.0], [normal, 0.0, 0.0]));
        assert_eq!(wall.blocked_one(path), Status::Hit);
    }
    let within = |length| wall.cast_one(Ray::new([0.0, 4.0, 0.0], EAST).radius(0.5).length(length)).status;
    assert_eq!([49.4, 49.5, f32::INFINITY].map(within), [Status::Miss, Status::Hit, Status::Hit]);
}

#[test]
fn edges_vertices_and_triangles_without_area_are_met_exactly() {
    let (tip, end) = ([0.0; 3], [-4.0, 0.0, 0.0]);
    for triangle in [[tip, end, [-2.0, -3.0, 0.0]], [tip, end, [-1.0, 0.0, 0.0]], [tip, end, end]] {
        let mesh = Soup(vec![triangle]).build();
        let edge = mesh.cast_one(Ray::new([-2.0, 10.0, 3.0], DOWN).radius(5.0));
        assert_eq!((edge.distance, edge.point, edge.normal), (6.0, [-2.0, 0.0, 0.0], [0.0, 0.8, 0.6]));
        let vertex = mesh.cast_one(Ray::new([3.0, 10.0, 0.0], DOWN).radius(5.0));
        assert_eq!((vertex.distance, vertex.point, vertex.normal), (6.0, tip, [0.6, 0.8, 0.0]));
        assert_eq!(mesh.cast_one(Ray::new([-9.0, 0.0, 0.0], EAST).radius(1.0)).distance, 4.0);
        assert_eq!(mesh.cast_one(Ray::new([5.01, 10.0, 0.0], DOWN).radius(5.0)).status, Status::Miss);
    }
    assert_eq!(Soup(vec![[tip; 3]]).build().overlap_one([3.0, 4.0, 0.0], 5.0).distance, 5.0);
}

#[test]
fn a_sphere_at_rest_can_leave_and_roll_but_not_sink() {
    let (ramp, random) = (grid(21, Surface::Bilinear, |x, z| 0.25 * x + 0.5 * z), &mut Random::new(1));
    for _ in 0..200 {
        let from = Vec3::new(10.0, 20.0, 10.0) + vector(random, 3.0);
        let hit = ramp.cast_one(Ray::new(from, DOWN).radius(0.7));
        let (rest, normal) = (from - Vec3::Y * hit.distance, Vec3::from(hit.normal));
        let along = normal.cross(vector(random, 1.0)).normalize() + normal * 1e-6;
        let go = |direction: Vec3| ramp.cast_one(Ray::new(rest, direction).radius(0.7).length(4.0));
        assert_eq!([go(normal).status, go(along).status], [Status::Miss; 2]);
        assert!(go(along - normal * 0.1).distance < 1e-4);
    }
}

#[test]
fn a_sphere_that_starts_in_something_hits_the_nearest_part_at_once() {
    for direction in [EAST, DOWN, [-1.0, 1.0, 0.0]] {
        let hit = yard().cast_one(Ray::new([4.75, 0.5, 1.0], direction).radius(1.0));
        assert_eq!((hit.status, hit.distance), (Status::Hit, 0.0));
        assert_eq!((hit.point, hit.normal), ([5.0, 0.5, 1.0], [-1.0, 0.0, 0.0]));
    }
    let on_the_floor = yard().overlap_one([0.0, 0.0, 1.0], 1.0);
    assert_eq!((on_the_floor.distance, on_the_floor.normal), (0.0, [0.0, 1.0, 0.0]));
}

#[test]
fn a_centre_under_a_grid_is_buried_and_told_the_way_up() {
    for surface in BOTH_SURFACES {
        let slope = grid(11, surface, |x, _| 0.75 * x);
        let hit = slope.overlap_one([4.0, -7.0, 5.0], 0.5);
        assert_eq!(hit.status, Status::Hit);
        assert_abs_diff_eq!(hit.distance, -8.0, epsilon = 1e-5);
        assert_near(hit.normal, [-0.6, 0.8, 0.0], 1e-6);
        let swept = slope.cast_one(Ray::new([4.0, -7.0, 5.0], DOWN).radius(0.5));
        assert_eq!((swept.status, swept.distance, swept.normal), (Status::Hit, 0.0, hit.normal));
    }
}

#[test]
fn a_centre_on_a_curved_patch_is_pushed_up() {
    let random = &mut Random::new(2);
    let bumps = grid(6, Surface::Bilinear, |_, _| random.between(-0.5, 0.5));
    for _ in 0..300 {
        let (x, z) = (random.between(0.0, 5.0), random.between(0.0, 5.0));
        let hit = bumps.overlap_one([x, bumps.height_at(x, z).unwrap() + random.pick(&[0.0, 1e-4]), z], 1.0);
        assert!(hit.normal[1] > 0.5 && hit.distance < 0.01, "{hit:?}");
    }
}

#[test]
fn a_hole_passes_small_spheres_and_catches_large_ones_on_its_rim() {
    for surface in BOTH_SURFACES {
        let cut: Vec<bool> = (0..9).map(|cell| cell == 4).collect();
        let builder = HeightGrid::builder(4, 4).surface(surface).outside(Outside::Clamp).cut_cells(&cut);
        let ground = builder.build(&[0.0; 16]).unwrap();
        let drop = |x, radius| ground.cast_one(Ray::new([x, 5.0, 1.5], DOWN).radius(radius));
        assert_eq!([drop(1.5, 0.49).status, drop(-2.0, 1.0).status], [Status::Miss; 2]);
        assert_abs_diff_eq!(drop(1.5, 1.3).distance, 5.0 - 1.2, epsilon = 1e-6);
        assert_eq!(ground.overlap_one([-2.0, -1.0, 1.5], 1.0).status, Status::Miss);
    }
}

#[test]
fn the_smallest_spheres_do_not_slip_through_seams() {
    let random = &mut Random::new(3);
    for surface in &SURFACES[..4] {
        let ground = grid(6, *surface, |_, _| random.between(-0.2, 0.2));
        for _ in 0..300 {
            let [x, z] = [0; 2].map(|_| 1.0 + 0.5 * random.below(7) as f32);
            let (aim, away) =
                (Vec3::new(x, ground.height_at(x, z).unwrap(), z), vector(random, 1.0).with_y(3.0));
            let away = random.pick(&[away, Vec3::Y]);
            let hit = ground.cast_one(Ray::new(aim + away, -away).radius(random.pick(&[1e-40, 1e-12, 1e-6])));
            assert_near(hit.point, aim, 1e-4);
            assert!(hit.normal[1] > 0.8, "{hit:?}");
        }
    }
}

#[test]
fn huge_input_is_answered() {
    let flat = grid(65, Surface::Bilinear, |_, _| 2.0);
    let far = flat.cast_one(Ray::new([9.0, 1e30, 9.0], [0.0, -1e-30, 0.0]).radius(1.0));
    assert_eq!((far.distance, far.point), (1e30, [9.0, 2.0, 9.0]));
    assert_eq!(flat.cast_one(Ray::new([9.0, 3e9, 9.0], DOWN).radius(1e9)).distance, 2e9);
    assert_eq!(flat.cast_one(Ray::new([9.0, 5.0, 9.0], [0.0, 1.0, 0.0]).radius(1.0)).status, Status::Miss);
    assert_eq!(flat.overlap_one([9.0, 5.0, 9.0], 1e9).distance, 3.0);
    assert_eq!(flat.overlap_one([f32::MAX, 5.0, 9.0], 1e9).status, Status::Miss);
    for radius in [-1.0, 2e9, f32::INFINITY, f32::NAN] {
        assert_eq!(flat.overlap_one([9.0, 5.0, 9.0], radius).status, Status::Invalid);
        assert_eq!(flat.cast_one(Ray::new([9.0, 5.0, 9.0], DOWN).radius(radius)).status, Status::Invalid);
    }

    let spike = HeightGrid::builder(2, 2).build(&[0.0, 0.0, 0.0, 1e6]).unwrap();
    let side = spike.cast_one(Ray::new([-5.0, 5e5, 1.0], EAST).radius(0.1));
    assert_abs_diff_eq!(side.distance, 5.4, epsilon = 1e-3);
    let needle = HeightGrid::builder(2, 2).build(&[0.0, 0.0, 0.0, 4e17]).unwrap();
    let side = needle.cast_one(Ray::new([-5.0, 2e17, 1.0], EAST).radius(0.1));
    assert_eq!(side.status, Status::Hit);
}

/// Rounding hides which pieces of such a cell are near the path. Opening them all takes seconds a sweep.
#[test]
fn sweeps_along_a_needle_or_a_ribbon_end() {
    let needle = HeightGrid::builder(2, 2).spacing(6.0, 4.0).build(&[0.0, 1e13, 0.0, -12.0]).unwrap();
    let ribbon = HeightGrid::builder(2, 2).spacing(1e30, 11.5).build(&[8.5, 0.0, 0.0, 8.25]).unwrap();
    for step in 0..300 {
        let sweep = Ray::between([0.0, 0.0, -11.0], [6.0, 1e13, 4.0]).radius(1.5 + step as f32 * 1e-3);
        assert_eq!(needle.cast_one(sweep).status, Status::Hit);
        let sweep = Ray::between([-7.5, 9.0, 0.25], [1e30, 9.0, 11.5]).radius(1e-9 * (step + 1) as f32);
        assert_eq!(ribbon.cast_one(sweep).status, Status::Miss);
    }
}

#[test]
fn a_terrain_names_the_layer_that_is_touched() {
    let mut terrain = Terrain::new();
    let land = terrain.add_grid("land", grid(11, Surface::Bilinear, |_, _| 0.0), [100.0, 1.0, 0.0]).unwrap();
    let fence = terrain.add_mesh("fence", wall([0.0, 0.0], [0.0, 10.0]).build(), [105.0, 0.0, 0.0]).unwrap();
    let swept = terrain.cast_one(Ray::new([101.0, 3.0, 5.0], EAST).radius(1.0));
    assert_eq!((swept.layer, swept.distance, swept.point), (fence, 3.0, [105.0, 3.0, 5.0]));
    let touching = |y| terrain.overlap_one([104.5, y, 5.0], 1.0);
    assert_eq!([touching(1.25).layer, touching(1.75).layer], [land, fence]);
    assert_eq!((touching(-3.0).status, touching(-3.0).distance), (Status::Hit, -4.0));
}
