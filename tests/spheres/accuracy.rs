//! Seeded sweeps and overlaps against independent distances.

use glam::{DVec3, Vec3};
use groundline::{Ground, Hit, Ray, Status, Surface};

use crate::common::random::Random;
use crate::common::scenes::{SURFACES, Soup};
use crate::distance::{path_to_triangle, to_bilinear, wide};
use crate::worlds::{grid, vector};

/// Checks sweeps and overlaps around a place. `clearance(path, reach)` is a path's least distance from the
/// ground, or anything from `reach` up if it is further. Errors may be `tolerance(radius)`.
fn check(
    ground: &dyn Ground,
    random: &mut Random,
    count: usize,
    clearance: impl Fn([DVec3; 2], f64) -> f64,
    tolerance: impl Fn(f64) -> f64,
) {
    let (mut swept, mut overlapping, mut clear) = (0, 0, 0);
    for _ in 0..count {
        let (from, radius) =
            (Vec3::new(3.0, 2.0, 3.0) + vector(random, 4.0), random.pick(&[0.02, 0.3, 0.7, 1.5]));
        let to = Vec3::new(3.0, 0.0, 3.0) + vector(random, 3.0);
        let (hit, still) =
            (ground.cast_one(Ray::between(from, to).radius(radius)), ground.overlap_one(from.into(), radius));
        if still.distance < 0.0 {
            assert!(hit.distance == 0.0 && from.y < ground.height_at(from.x, from.z).unwrap());
            continue;
        }
        let (start, radius) = (wide(from), f64::from(radius));
        let (within, what) =
            (tolerance(radius), format!("{from} to {to}, radius {radius}: {hit:?} {still:?}"));
        let distance = |point| clearance([point; 2], 1.1 * radius);
        let check_contact = |hit: &Hit, centre: DVec3, gap: f64| {
            assert!((distance(centre) - gap).abs() <= within, "{what}");
            assert!(distance(wide(hit.point)) <= within, "{what}");
            assert!((wide(hit.point) + wide(hit.normal) * gap).distance(centre) <= 2.0 * within, "{what}");
            assert!((wide(hit.normal).length() - 1.0).abs() < 1e-6, "{what}");
        };
        if still.status == Status::Hit {
            check_contact(&still, start, still.distance.into());
            assert!(hit.distance == 0.0 || f64::from(still.distance) > radius - within, "{what}");
            overlapping += 1;
            continue;
        }
        let mut end = wide(to);
        if hit.status == Status::Hit {
            end = start + (end - start).normalize() * f64::from(hit.distance);
            check_contact(&hit, end, radius);
            swept += 1;
        } else {
            clear += 1;
        }
        assert!(clearance([start, end], radius) >= radius - within, "passed through: {what}");
    }
    assert!(swept.min(overlapping).min(clear) > 0, "{swept} swept, {overlapping} overlapping, {clear} clear");
}

fn check_triangles(ground: &dyn Ground, triangles: &[[[f32; 3]; 3]], random: &mut Random) {
    let clearance =
        |path, _| triangles.iter().map(|&triangle| path_to_triangle(path, triangle)).fold(f64::MAX, f64::min);
    check(ground, random, 70, clearance, |_| 4e-6);
}

#[test]
fn meshes_are_exact() {
    let random = &mut Random::new(10);
    let lines = Soup::scattered(random, 20, 3.0).0.into_iter().map(|[a, b, _]| [a, b, random.pick(&[a, b])]);
    let lines = Soup(lines.collect());
    for soup in
        [Soup::scattered(random, 25, 3.0), Soup::slivers(random, 25), Soup::sheet(random, 4, 0.2, 1.0), lines]
    {
        check_triangles(&soup.build(), &soup.0, random);
    }
}

#[test]
fn triangle_grids_are_their_exported_triangles() {
    let random = &mut Random::new(11);
    for &surface in &SURFACES[1..4] {
        let ground =
            grid(6, surface, |_, _| if random.one_in(12) { f32::NAN } else { random.between(-1.0, 1.0) });
        let (positions, triangles) = ground.triangles();
        let corners: Vec<_> =
            triangles.iter().map(|triangle| triangle.map(|at| positions[at as usize])).collect();
        check_triangles(&ground, &corners, random);
    }
}

#[test]
fn bilinear_grids_are_within_half_a_percent_of_the_radius() {
    let random = &mut Random::new(12);
    for relief in [0.1, 1.0, 3.0] {
        let ground = grid(7, Surface::Bilinear, |_, _| random.between(-relief, relief));
        let clearance = |[from, to]: [DVec3; 2], reach: f64| {
            let steps = (3.0 * from.distance(to) / reach.max(0.2)).ceil() as u32;
            let places = (0..=steps).map(|step| from.lerp(to, f64::from(step) / f64::from(steps.max(1))));
            places.map(|place| to_bilinear(place, &ground, reach)).fold(reach, f64::min)
        };
        check(&ground, random, 120, clearance, |radius| 0.005 * radius);
    }
}

#[test]
fn a_small_sphere_lands_on_the_height_and_normal_that_are_sampled() {
    let random = &mut Random::new(13);
    let ground = grid(7, Surface::Bilinear, |_, _| random.between(-0.5, 0.5));
    for _ in 0..200 {
        let [x, z] = [0; 2].map(|_| random.below(6) as f32 + random.between(0.1, 0.9));
        let hit = ground.cast_one(Ray::new([x, 3.0, z], [0.0, -1.0, 0.0]).radius(0.01));
        let sample = ground.sample_at(groundline::Probe::new(hit.point[0], hit.point[2]));
        assert!((sample.height - hit.point[1]).abs() < 3e-5 && sample.triangle == hit.triangle, "{hit:?}");
        assert!(Vec3::from(sample.normal).distance(hit.normal.into()) < 0.02, "{hit:?} {sample:?}");
    }
}
