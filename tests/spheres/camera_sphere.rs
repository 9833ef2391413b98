//! Stopping and sliding.

use glam::{Quat, Vec3};
use groundline::{CameraSphere, Ground, Model, Models, Obstacles, Ray, Status, Surface, Terrain};

use crate::common::random::Random;
use crate::common::scenes::Soup;
use crate::worlds::{BOTH_SURFACES, assert_near, floor, grid, vector, wall, yard};

const RADIUS: f32 = 0.5;
/// The radius and the gap left at rest.
const REST: f32 = RADIUS * 65.0 / 64.0;

fn slide<'a>(obstacles: impl Into<Obstacles<'a>>, from: Vec3, by: Vec3) -> Vec3 {
    CameraSphere::new(RADIUS).unwrap().slide(obstacles, from, from + by).unwrap().position.into()
}

/// Pushes the same way until the sphere has settled, and checks that it then never moves.
#[track_caller]
fn settle(ground: &dyn Ground, from: Vec3, by: Vec3, frames: usize) -> Vec3 {
    let rest = (0..frames).fold(from, |at, _| slide(ground, at, by));
    assert_eq!(slide(ground, rest, by), rest, "it jitters when pushed by {by}");
    assert_eq!(ground.overlap_one(rest.into(), RADIUS * 0.995).status, Status::Miss);
    rest
}

#[test]
fn it_stops_at_a_wall_or_slides_along_it() {
    let (yard, sphere, from) = (yard(), CameraSphere::new(RADIUS).unwrap(), [0.0, 2.0, 0.0]);
    let stopped = sphere.stop(&yard, from, [40.0, 2.0, 40.0]).unwrap();
    assert_near(stopped.position, [5.0 - REST, 2.0, 5.0 - REST], 1e-5);
    assert_eq!(stopped.normal, Some([-1.0, 0.0, 0.0]));
    assert_near(
        sphere.slide(&yard, from, [40.0, 2.0, 40.0]).unwrap().position,
        [5.0 - REST, 2.0, 40.0],
        1e-4,
    );
    assert_near(
        sphere.slide(&yard, from, [40.0, -9.0, 40.0]).unwrap().position,
        [5.0 - REST, REST, 40.0],
        1e-4,
    );

    let free = sphere.slide(&yard, from, [1.1, 2.2, 3.3]).unwrap();
    assert_eq!((free.position, free.normal), ([1.1, 2.2, 3.3], None));
}

#[test]
fn it_loses_no_speed_over_seams_however_slowly_it_goes() {
    for surface in BOTH_SURFACES {
        let flat = grid(41, surface, |_, _| 0.0);
        for speed in [0.002, 0.03, 0.3] {
            let by = Vec3::new(1.0, -0.5, 0.7) * speed;
            (0..100).fold(Vec3::new(1.9, REST, 1.9), |at, _| {
                let next = slide(&flat, at, by);
                assert_near(next, at + by.with_y(0.0), 0.02 * speed);
                next
            });
        }
    }
}

#[test]
fn it_comes_to_rest_in_corners_and_leaves_them_freely() {
    for half_width in [2.0, 5.0, 20.0, 60.0] {
        let walls = wall([0.0, 0.0], [-20.0, half_width]).and(wall([0.0, 0.0], [-20.0, -half_width]));
        let corner = floor(0.0).and(walls).build();
        for speed in [0.1, 1.0, 50.0] {
            let rest = settle(&corner, Vec3::new(-9.0, 1.0, 0.2), Vec3::new(1.0, -0.3, 0.05) * speed, 150);
            let apex = -RADIUS * half_width.hypot(20.0) / half_width;
            assert_near(rest, [apex, RADIUS, 0.0], 0.03 * -apex + 0.03);
            assert_eq!(slide(&corner, rest, Vec3::NEG_X), rest - Vec3::X);
        }
    }
}

#[test]
fn it_comes_to_rest_in_a_bowl_and_runs_along_a_curved_valley() {
    for surface in BOTH_SURFACES {
        let bowl = grid(17, surface, |x, z| {
            0.1 * ((x - 8.0).powi(2) + (z - 8.0).powi(2) + 0.5 * (x - 8.0) * (z - 8.0))
        });
        for speed in [0.3, 5.0] {
            assert_near(
                settle(&bowl, Vec3::new(4.0, 6.0, 9.0), Vec3::NEG_Y * speed, 400),
                [8.0, 0.5, 8.0],
                0.2,
            );
        }
        let valley = grid(41, surface, |x, z| 0.3 * (z - 20.0 - 2.0 * (0.2 * x).sin()).abs());
        let end =
            (0..100).fold(Vec3::new(2.0, 2.0, 20.0), |at, _| slide(&valley, at, Vec3::new(0.3, -0.3, 0.0)));
        assert!(end.x > 27.0, "{end}");
    }
}

#[test]
fn it_never_ends_inside_anything_or_outside_its_walls() {
    for (seed, far) in [(30, 0.0), (31, 0.0), (32, 3000.0)] {
        let (random, shift) = (&mut Random::new(seed), Vec3::new(far, 0.0, -far));
        let corners = [[1.0, 1.0], [11.0, 2.0], [10.0, 11.0], [4.0, 7.0], [1.0, 1.0]];
        let room = corners.windows(2).fold(floor(4.0), |room, ends| room.and(wall(ends[0], ends[1])));
        let mut terrain = Terrain::new();
        terrain
            .add_grid("land", grid(13, Surface::Bilinear, |_, _| random.between(-0.8, 0.8)), shift)
            .unwrap();
        terrain.add_mesh("room", room.build(), shift).unwrap();
        let mut models =
            [Model::sphere([0.0; 3], 1.0).unwrap(), Model::box_around(&[[-0.7; 3], [0.7; 3]]).unwrap()];
        for (model, place) in models.iter_mut().zip([[5.0, 1.0, 4.0], [8.0, 1.0, 7.0]]) {
            model
                .set_transform(shift + Vec3::from(place), Quat::from_rotation_z(0.6), [1.5, 0.6, 1.0])
                .unwrap();
        }
        let mut at = shift + Vec3::new(8.0, 3.0, 4.0);
        for _ in 0..700 {
            let reach = random.pick(&[0.05, 1.0, 1.0, 100.0]);
            let by = vector(random, reach);
            let next = slide(Obstacles::new(&terrain).models(&models), at, by);
            assert!(next.distance(at + by) <= by.length() + 0.02, "{at} by {by} went back to {next}");
            at = next;
            assert_eq!(terrain.overlap_one(at.into(), RADIUS * 0.99).status, Status::Miss, "{at}");
            assert_eq!(
                Models::new(&models).overlap_one(at.into(), RADIUS * 0.99).status,
                Status::Miss,
                "{at}"
            );
            assert!(
                (at - shift).cmpgt(Vec3::new(1.0, -1.0, 1.0)).all()
                    && (at - shift).cmplt(Vec3::new(11.0, 4.0, 11.0)).all()
            );
        }
    }
}

#[test]
fn it_is_pushed_out_of_what_has_moved_onto_it() {
    let (raised, yard) = (grid(9, Surface::Bilinear, |_, _| 7.0), yard());
    let stay = |obstacles: Obstacles<'_>, at: [f32; 3]| slide(obstacles, at.into(), Vec3::ZERO);
    assert_near(stay((&raised).into(), [4.0, 1.0, 4.0]), [4.0, 7.5, 4.0], 0.01);
    assert_near(stay((&yard).into(), [4.9, 0.2, 0.0]), [4.5, 0.5, 0.0], 0.02);

    // The nearest face of this crate is the one on the floor.
    let crates = [Model::box_around(&[[-2.0, 0.0, -2.0], [2.0, 3.0, 2.0]]).unwrap()];
    let out = stay(Obstacles::new(&yard).models(&crates), [0.0, 0.6, 0.0]);
    assert!(
        out.y > RADIUS && Models::new(&crates).overlap_one(out.into(), RADIUS).status == Status::Miss,
        "{out}"
    );
    assert_near(stay(Obstacles::default().models(&crates), [1.5, 1.5, 0.0]), [2.5, 1.5, 0.0], 0.01);
}

#[test]
fn it_can_leave_a_gap_that_is_too_tight_but_not_through_the_sides() {
    let slot = floor(0.0).and(floor(0.4)).build();
    let end = (0..10).fold(Vec3::new(0.0, 0.2, 0.0), |at, _| slide(&slot, at, Vec3::new(1.0, 1.0, 0.0)));
    assert_near(end, [10.0, 0.4 - REST / 4.0, 0.0], 0.001);
}

#[test]
fn it_does_not_dwindle_in_a_tight_gap() {
    let (duct, by) = (floor(0.0).and(floor(0.8)).build(), Vec3::new(0.005, 0.002, 0.0));
    let end = (0..1000).fold(Vec3::new(0.0, 0.4, 0.0), |at, _| slide(&duct, at, by));
    assert_near(end, [5.0, 0.8 - REST / 2.0, 0.0], 0.01);
}

#[test]
fn a_centre_on_a_floor_stays_over_it_under_something_low() {
    for headroom in [0.002, 0.1, 0.7] {
        let end = slide(&floor(0.0).and(floor(headroom)).build(), Vec3::ZERO, Vec3::ZERO);
        assert!((0.0..headroom).contains(&end.y), "{headroom}: {end}");
    }
}

#[test]
fn a_centre_on_a_ceiling_stays_under_it() {
    let slab = Soup::cube().placed(4.0, [-1.0, 6.0, -1.0]);
    let ceiling = slab.0.as_flattened().iter().map(|corner| corner[1]).fold(f32::MAX, f32::min);
    let hall = floor(0.0).and(slab).build();
    for gap in [1e-4, 1e-6, 0.0, -1e-6] {
        let end = slide(&hall, Vec3::new(0.3, ceiling - gap, 0.1), Vec3::ZERO);
        assert_near(end, [0.3, ceiling - RADIUS, 0.1], RADIUS / 64.0);
    }
}

#[test]
fn a_model_does_not_push_it_through_another() {
    let block =
        |x: [f32; 2], half: f32| Model::box_around(&[[x[0], -half, -half], [x[1], half, half]]).unwrap();
    for speed in [0.02, 0.1, 0.3] {
        let fronts = (0..).map(|frame| -2.0 + speed * frame as f32).take_while(|&front| front < 0.0);
        let end = fronts.fold(Vec3::NEG_X, |at, front| {
            let models = [block([0.0, 0.1], 9.0), block([front - 4.0, front], 2.0)];
            slide(Obstacles::default().models(&models), at, Vec3::ZERO)
        });
        assert!(end.x < 0.0, "{speed}: {end}");
    }
}

#[test]
fn in_a_tight_gap_it_leaves_a_model_by_a_near_way() {
    let person = [Model::box_around(&[[-0.3, -0.1, -0.3], [0.3, 1.8, 0.3]]).unwrap()];
    let (duct, start) = (floor(0.0).and(floor(0.9)).build(), Vec3::new(0.1, 0.45, 0.0));
    let end = slide(Obstacles::new(&duct).models(&person), start, Vec3::ZERO);
    assert!((0.4..1.1).contains(&end.distance(start)) && end.y == 0.45, "{end}");
}

#[test]
fn a_sphere_can_leave_where_a_long_drop_put_it() {
    let (random, ground) = (&mut Random::new(9), grid(3, Surface::Bilinear, |x, z| 0.1 * x + 0.05 * z));
    for _ in 0..300 {
        let from = Vec3::new(random.between(0.5, 1.5), random.between(10.0, 200.0), random.between(0.5, 1.5));
        let rest = from - Vec3::Y * ground.cast_one(Ray::new(from, Vec3::NEG_Y).radius(RADIUS)).distance;
        assert_eq!(ground.cast_one(Ray::new(rest, Vec3::Y).radius(RADIUS)).status, Status::Miss, "{from}");
    }
}

#[test]
fn bad_input_is_refused() {
    assert!([0.0, -1.0, f32::NAN, 1e30].iter().all(|&radius| CameraSphere::new(radius).is_err()));
    let (sphere, yard) = (CameraSphere::new(RADIUS).unwrap(), yard());
    for bad in [f32::NAN, f32::INFINITY, -1e30] {
        assert!(sphere.slide(&yard, [bad, 1.0, 0.0], [0.0; 3]).unwrap_err().to_string().starts_with("from"));
        assert!(sphere.stop(&yard, [0.0; 3], [0.0, 1.0, bad]).unwrap_err().to_string().starts_with("to"));
    }
}
