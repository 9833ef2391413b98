//! The reference is within the bounds of docs/accuracy.md.

use approx::assert_abs_diff_eq;
use glam::{DQuat, DVec2, DVec3, EulerRot, Vec2, Vec3};
use groundline::{Backend, Forward, Ground, HeightGrid, Outside, Status, Surface};

use crate::common::query::{Answers, Heading, Query, Settings, Storey, Unit};
use crate::common::random::Random;
use crate::common::scenes::{GridPlan, SURFACES, answered_at, point_on_grid, point_on_mesh, soups};
use crate::exact::{Truth, on_patch, on_triangle};

/// The bound on normals, angles and rotations of level ground.
const POSE_BOUND: f64 = 1e-6;

fn assert_near(answers: &Answers, lane: usize, truth: Truth) {
    let ([height, x, y, z, ..], ..) = answers.lane(lane);
    assert_abs_diff_eq!(f64::from(height), truth.height, epsilon = truth.height_bound);
    let error = (Vec3::new(x, y, z).as_dvec3() - truth.normal()).abs().max_element();
    assert_abs_diff_eq!(error, 0.0, epsilon = POSE_BOUND + truth.slope_bound * truth.normal().y);
}

/// Holes and rims included: there is ground exactly where there is an exported triangle.
#[test]
fn grids_are_their_exported_triangles_or_bilinear_patches() {
    let (mut random, mut hits) = (Random::new(20), 0);
    for surface in [SURFACES; 6].concat().into_iter().chain([Surface::Bilinear; 10]) {
        let grid =
            GridPlan { outside: Outside::Miss, ..GridPlan::random(&mut random, surface) }.build(&mut random);
        let (positions, indices) = grid.triangles();
        let triangles: Vec<_> =
            indices.iter().map(|corners| corners.map(|at| positions[at as usize])).collect();
        let points: Vec<_> = (0..120).map(|_| point_on_grid(&mut random, &grid)).collect();
        let units: Vec<_> = points.iter().copied().map(Unit::at).collect();
        let answers = Query::new(&units, Settings::default()).on(&grid, Backend::Reference);
        for (lane, &point) in points.iter().enumerate() {
            let point = answered_at(&grid, point, answers.status[lane]);
            let truths: Vec<_> =
                triangles.iter().filter_map(|&corners| on_triangle(corners, point)).collect();
            assert_eq!(answers.status[lane] == Status::Hit, !truths.is_empty(), "{grid:?} at {point:?}");
            if truths.is_empty() {
                continue;
            }
            hits += 1;
            let (cell, far) = (answers.triangle[lane] as usize / 2, answers.triangle[lane] % 2 == 1);
            let (column, row) = (cell % (grid.columns() - 1), cell / (grid.columns() - 1));
            if surface == Surface::Bilinear {
                assert_near(&answers, lane, on_patch(&grid, [column, row], Vec2::from(point).as_dvec2()));
                continue;
            }
            // The named triangle is the one that holds its cell's low-z or high-z edge.
            let edge = [0, 1].map(|step| ((row + usize::from(far)) * grid.columns() + column + step) as u32);
            let top_row = |corners: &[u32; 3]| *corners.iter().min().unwrap() as usize / grid.columns();
            let named =
                |corners: &[u32; 3]| edge.iter().all(|at| corners.contains(at)) && top_row(corners) == row;
            let corners = triangles[indices.iter().position(named).unwrap()];
            let own = on_triangle(corners, [corners[0][0], corners[0][2]]).unwrap();
            let height_bound = truths[0].height_bound.max(own.height_bound);
            let slope_bound = 8.0 * own.slope_bound;
            assert_near(&answers, lane, Truth { height: truths[0].height, height_bound, slope_bound, ..own });
        }
    }
    assert!(hits > 3000, "{hits}");
}

#[test]
fn meshes_give_the_right_floor_of_all_their_triangles() {
    let mut random = Random::new(21);
    for (name, soup, scale) in soups(&mut random) {
        let (mesh, step) = (soup.build(), 0.5 * scale);
        let mut unit = |_| {
            let [x, y, z] = point_on_mesh(&mut random, &mesh);
            Unit { position: [x, y + scale * random.pick(&[0.0, -1.3, 1e3]), z], ..Unit::default() }
        };
        let units: Vec<_> = (0..150).map(&mut unit).collect();
        let settings = Settings { storey: Storey::Below, step, ..Settings::default() };
        let answers = Query::new(&units, settings).on(&mesh, Backend::Reference);
        for (lane, &Unit { position: [x, y, z], .. }) in units.iter().enumerate() {
            let truths: Vec<_> = soup.0.iter().filter_map(|&corners| on_triangle(corners, [x, z])).collect();
            assert_eq!(answers.status[lane].is_ground(), !truths.is_empty(), "{name} at {x:?}, {z:?}");
            let Some(&corners) = soup.0.get(answers.triangle[lane] as usize) else { continue };
            assert_near(&answers, lane, on_triangle(corners, [x, z]).unwrap());
            let (height, ceiling) = (answers.height()[lane], y + step);
            assert!(corners.iter().any(|corner| corner[1] <= height), "{name}: under its triangle");
            assert!(corners.iter().any(|corner| corner[1] >= height), "{name}: over its triangle");
            assert_eq!(answers.status[lane] == Status::Buried, height > ceiling);
            for other in truths {
                let [least, most] = [other.height - other.height_bound, other.height + other.height_bound];
                let nearer_below = least > f64::from(height) && most <= f64::from(ceiling);
                let lower_when_buried = height > ceiling && most < f64::from(height);
                assert!(!nearer_below && !lower_when_buried, "{name}: {other:?} beats {height:?}");
            }
        }
    }
}

#[test]
fn angles_and_rotations_follow_their_definitions() {
    let mut random = Random::new(22);
    for _ in 0..300 {
        let steepness = random.pick(&[0.0, 1e-3, 0.3, 1.0, 1.0, 3.0, 100.0]);
        let [rise_x, rise_z] = [0; 2].map(|_| random.between(-steepness, steepness));
        let grid = HeightGrid::builder(2, 2).build(&[0.0, rise_x, rise_z, 0.0]).unwrap();
        let slopes = DVec2::new(rise_x.into(), rise_z.into());
        let (normal, bound) =
            (DVec3::new(-slopes.x, 1.0, -slopes.y).normalize(), POSE_BOUND * (1.0 + slopes.length()));
        for heading in [Heading::Yaw, Heading::Direction(Forward::PlusZ), Heading::Direction(Forward::MinusZ)]
        {
            let (turns, length) = (random.pick(&[4.0, 1000.0]), random.pick(&[1e-38, 1.0, 1.0, 1e38]));
            let direction = [0; 2].map(|_| random.between(-1.0, 1.0) * length);
            let unit = Unit { yaw: random.between(-turns, turns), direction, ..Unit::default() };
            let [x, z] = direction.map(f64::from);
            let yaw = match heading {
                Heading::Direction(Forward::PlusZ) => x.atan2(z),
                Heading::Direction(_) => (-x).atan2(-z),
                _ => unit.yaw.into(),
            };
            let answers = Query::new(&[unit], Settings { heading, ..Settings::default() })
                .on(&grid, Backend::Reference);
            let [_, _, _, _, pitch, roll, x, y, z, w, slope, grade, camber] =
                answers.lane(0).0.map(f64::from);
            let (a, b) =
                (slopes.dot(DVec2::new(yaw.sin(), yaw.cos())), slopes.dot(DVec2::new(yaw.cos(), -yaw.sin())));
            let angles = [-a.atan(), (b / a.hypot(1.0)).atan(), slopes.length().atan(), a.atan(), b.atan()];
            assert_abs_diff_eq!([pitch, roll, slope, grade, camber][..], angles[..], epsilon = bound);

            let (found, expected) =
                (DQuat::from_xyzw(x, y, z, w), DQuat::from_euler(EulerRot::YXZ, yaw, angles[0], angles[1]));
            assert_abs_diff_eq!(found.to_array()[..], expected.to_array()[..], epsilon = bound);
            assert_abs_diff_eq!(found.length(), 1.0, epsilon = POSE_BOUND);
            assert_abs_diff_eq!(
                (found * DVec3::Y).to_array()[..],
                normal.to_array()[..],
                epsilon = 2.0 * bound
            );
        }
    }
}

#[test]
fn any_finite_yaw_gives_a_unit_rotation_that_fits_the_ground() {
    let (mut random, grid) =
        (Random::new(23), HeightGrid::builder(2, 2).build(&[0.0, 1.0, 2.0, 3.0]).unwrap());
    for yaw in (0..2000).map(|_| f32::from_bits(random.bits())).filter(|yaw| yaw.is_finite()) {
        let sample = grid.sample_at(groundline::Probe::new(0.5, 0.5).yaw(yaw));
        let rotation = glam::Quat::from_array(sample.rotation);
        assert_abs_diff_eq!(rotation.length(), 1.0, epsilon = 1e-6);
        assert_abs_diff_eq!((rotation * Vec3::Y).to_array()[..], sample.normal[..], epsilon = 2e-6);
    }
}
