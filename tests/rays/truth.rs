//! Answers against f64 formulas that share nothing with the library's.

use approx::assert_abs_diff_eq;
use glam::{DVec3, Vec3};
use groundline::{Ground, HeightGrid, Hit, Ray, Status};

use crate::common::random::Random;
use crate::common::scenes::{SURFACES, Soup};
use crate::support::grid;

fn wide(vector: [f32; 3]) -> DVec3 {
    Vec3::from(vector).as_dvec3()
}

/// Within one f32 rounding of the true distance, point and normal.
#[track_caller]
fn assert_close(hit: &Hit, origin: DVec3, point: DVec3, normal: DVec3) {
    let normal = normal.normalize() * normal.dot(origin - point).signum();
    let found = [&[hit.distance][..], &hit.point, &hit.normal].concat();
    for (found, expected) in
        found.into_iter().zip([&[origin.distance(point)][..], &point.to_array(), &normal.to_array()].concat())
    {
        assert_abs_diff_eq!(f64::from(found), expected, epsilon = 6e-8 * expected.abs() + 1e-9);
    }
}

#[test]
fn every_hit_of_a_soup_is_that_of_cramer_s_rule() {
    let (random, mut count) = (&mut Random::new(1), 0);
    let soup = Soup::scattered(random, 200, 2.0);
    let (mesh, mut hits) = (soup.build(), [Hit::default(); 40]);
    for _ in 0..300 {
        let [from, to] = [0; 2].map(|_| [0; 3].map(|_| random.between(-1.0, 9.0)));
        let (origin, step) = (wide(from), wide(to) - wide(from));
        let solve = |(number, corners): (u32, &[[f32; 3]; 3])| {
            let [a, b, c] = corners.map(wide);
            let DVec3 { x: u, y: v, z: t } =
                glam::DMat3::from_cols(b - a, c - a, -step).inverse() * (origin - a);
            (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && (0.0..=1.0).contains(&t))
                .then(|| (t, number, (b - a).cross(c - a)))
        };
        let mut expected: Vec<_> = (0..).zip(&soup.0).filter_map(solve).collect();
        expected.sort_by(|a, b| a.0.total_cmp(&b.0));
        assert_eq!(mesh.cast_all(Ray::between(from, to), &mut hits), Ok(expected.len()));
        for (hit, (t, number, normal)) in hits.iter().zip(expected) {
            assert_eq!(hit.triangle, number);
            assert_close(hit, origin, origin + t * step, normal);
            count += 1;
        }
    }
    assert!(count > 300, "{count} hits");
}

fn bilinear(grid: &HeightGrid, x: f64, z: f64) -> f64 {
    let corner = |right: f64, down: f64| {
        let (column, row) = (x.floor() + right, z.floor() + down);
        let height = grid.stored_height(column as usize, row as usize).unwrap();
        f64::from(height) * (1.0 - (x - column).abs()) * (1.0 - (z - row).abs())
    };
    corner(0.0, 0.0) + corner(0.0, 1.0) + corner(1.0, 0.0) + corner(1.0, 1.0)
}

#[test]
fn the_first_hit_of_a_bilinear_grid_is_that_of_fine_steps_and_bisection() {
    const STEPS: u32 = 1500;
    let (random, mut count) = (&mut Random::new(2), 0);
    let grid = grid([9, 9], SURFACES[0], |_, _| random.between(-1.0, 1.0));
    for _ in 0..200 {
        let mut end = |low| [random.between(0.1, 7.9), random.between(low, 1.1), random.between(0.1, 7.9)];
        let (from, to) = (end(1.0), end(-1.5));
        let (hit, at) = (grid.cast_one(Ray::between(from, to)), |t: f64| wide(from).lerp(wide(to), t));
        let under = |t: f64| at(t).y <= bilinear(&grid, at(t).x, at(t).z);
        let Some(mut after) = (0..=STEPS).map(|step| f64::from(step) / f64::from(STEPS)).find(|&t| under(t))
        else {
            assert_eq!(hit.status, Status::Miss);
            continue;
        };
        let mut before = after - 1.0 / f64::from(STEPS);
        for _ in 0..45 {
            let middle = before.midpoint(after);
            *(if under(middle) { &mut after } else { &mut before }) = middle;
        }
        let point = at(after);
        let slope = |x, z| {
            (bilinear(&grid, point.x + x, point.z + z) - bilinear(&grid, point.x - x, point.z - z)) / 2e-5
        };
        assert_close(&hit, wide(from), point, DVec3::new(-slope(1e-5, 0.0), 1.0, -slope(0.0, 1e-5)));
        count += 1;
    }
    assert!((80..190).contains(&count), "{count} hits");
}
