//! Worked cases for a character of radius 0.3, height 1.8 and step 0.4.

use approx::assert_abs_diff_eq;
use groundline::Footing::{Airborne, Grounded, Invalid, Sliding, Stuck};
use groundline::{Advanced, Backend, Character, Ground, HeightGrid, Motions, Terrain, TriangleMesh};

use crate::lanes::{Lanes, assert_refused};
use crate::level::{FLOOR, Slab, flights, mesh, outlines};

pub const PERSON: Character = Character::new(0.3, 1.8).step(0.4);
const WALL: &[[f32; 2]] = &[[5.0, 0.0], [5.0, 3.0]];

/// Each of `times` equal moves, on which a batch and the reference must agree.
#[track_caller]
fn path(
    body: Character,
    ground: &dyn Ground,
    mut from: [f32; 3],
    by: [f32; 3],
    times: usize,
) -> Vec<Advanced> {
    let mut path = Vec::new();
    for _ in 0..times {
        body.advance_each(ground, [()], |()| (from, by), |(), moved| path.push(moved)).unwrap();
        let expected = body.backend(Backend::Reference).advance_one(ground, from, by).unwrap();
        assert_eq!(path.last(), Some(&expected), "from {from:?}");
        from = expected.position;
    }
    path
}

#[track_caller]
fn end(ground: &dyn Ground, from: [f32; 3], by: [f32; 3], times: usize) -> Advanced {
    path(PERSON, ground, from, by, times)[times - 1]
}

#[track_caller]
fn assert_just_under(value: f32, limit: f32) {
    assert!(limit - 0.005 < value && value < limit, "{value} is not just under {limit}");
}

#[test]
fn it_slides_along_a_wall_in_one_move_or_in_sixty() {
    let ground = outlines(&[FLOOR, WALL]).build();
    for times in [1, 60] {
        let moved = end(&ground, [3.0, 0.0, 0.0], [6.0, -0.01, 9.0].map(|part| part / times as f32), times);
        assert_just_under(moved.position[0], 4.7);
        assert_abs_diff_eq!(moved.position[2], 9.0, epsilon = 1e-4);
        assert_eq!(
            (moved.position[1], moved.footing, moved.wall, moved.ceiling),
            (0.0, Grounded, true, false)
        );
    }
}

#[test]
fn it_slides_along_whatever_stops_it_and_rests_without_shaking() {
    let obstacles: [&[[f32; 2]]; 7] = [
        &[[5.0, 0.0], [5.0, 0.45], [9.0, 0.45]],
        &[[5.0, 0.0], [7.0, 2.6]],
        &[[5.0, 0.0], [6.0, 4.0]],
        &[[5.5, 0.0], [4.5, 3.0]],
        &[[5.0, 1.0], [5.1, 1.0]],
        &[[3.0, 2.4], [9.0, 0.6]],
        &[[5.0, 0.0], [5.0, 0.35], [9.0, 0.35], [9.0, 1.9], [2.0, 1.9]],
    ];
    for (obstacle, speed) in
        obstacles.into_iter().flat_map(|obstacle| [0.02, 0.09, 0.5].map(|speed| (obstacle, speed)))
    {
        let (ground, times) = (outlines(&[FLOOR, obstacle]).build(), (3.0 / speed) as usize);
        let path = path(PERSON, &ground, [4.0, 0.0, 0.0], [speed, -0.01, speed], times);
        let (last @ Advanced { position: [x, y, z], .. }, what) =
            (path[times - 1], format!("{obstacle:?} at {speed}"));
        assert!((4.4..=5.0).contains(&x) && y == 0.0 && last.wall, "{what}: {last:?}");
        assert!((z - speed * times as f32).abs() < 1e-3, "{what}: {last:?}");
        assert!(path.iter().all(|moved| moved.footing == Grounded), "{what}");
        assert!(
            path[times - 3..].iter().all(|moved| (moved.position[0] - x).abs() < 1e-5),
            "{what}: {:?}",
            &path[times - 3..]
        );
    }
}

#[test]
fn it_comes_to_rest_in_a_corner() {
    for (half_width, speed) in [(4.0, 0.1), (4.0, 0.001), (0.7, 0.1), (12.0, 2.0)] {
        let mut corner = outlines(&[FLOOR]);
        for side in [-half_width, half_width] {
            let [a, b, c, d] = [[4.0, 0.0, 0.0], [4.0, 3.0, 0.0], [0.0, 3.0, side], [0.0, 0.0, side]];
            corner.0.extend([[a, b, c], [a, c, d]]);
        }
        let ground = corner.build();
        let near = end(&ground, [0.0; 3], [5.0, -0.1, 0.2], 1).position;
        let path = path(PERSON, &ground, near, [speed, -0.1, speed / 20.0], 30);
        assert!(path[20..].iter().all(|moved| *moved == path[20]), "{half_width}: {:?}", &path[20..]);
        assert_abs_diff_eq!(
            path[20].position[0],
            4.0 - 0.3 * half_width.hypot(4.0) / half_width,
            epsilon = 0.02
        );
    }
}

#[test]
fn it_is_grounded_all_the_way_up_and_down_stairs_at_any_speed() {
    for (flight, top) in flights() {
        for (speed, (from, to)) in [0.01, 0.02, 0.13, 0.5, 4.0]
            .into_iter()
            .flat_map(|speed| [([-0.5, 0.0], [3.5, top]), ([3.5, top], [-0.5, 0.0])].map(|way| (speed, way)))
        {
            let times = (4.0_f32 / speed).round() as usize;
            let path = path(
                PERSON,
                &flight,
                [from[0], from[1], 0.0],
                [(to[0] - from[0]) / times as f32, -0.01, 0.0],
                times,
            );
            assert_eq!(path.iter().find(|moved| moved.footing != Grounded || moved.wall), None, "at {speed}");
            assert_abs_diff_eq!(path[times - 1].position[..2], to, epsilon = 1e-3);
        }
    }
}

#[test]
fn a_ledge_of_exactly_the_step_is_climbed_and_a_higher_one_is_not() {
    for (body, step) in [(PERSON, 0.4), (PERSON.step(0.05), 0.05), (PERSON.step(1.0).max_slope(1.2), 1.0)] {
        for (height, climbs) in [(step, true), (step + 0.02, false)] {
            let ground = outlines(&[&[[-9.0, 0.0], [0.0, 0.0], [0.0, height], [9.0, height]]]).build();
            let [x, y, z] = path(body, &ground, [-1.0, 0.0, 0.0], [2.0, -0.1, 1.0], 1)[0].position;
            assert_eq!((x > 0.0, y), (climbs, if climbs { height } else { 0.0 }), "{body:?}");
            assert_abs_diff_eq!(z, 1.0, epsilon = 1e-3);
        }
    }
}

#[test]
fn it_falls_off_a_ledge_only_as_fast_as_it_is_told() {
    let ground = outlines(&[&[[-9.0, 3.0], [0.0, 3.0], [0.0, 0.0], [20.0, 0.0]]]).build();
    for speed in [0.01, 0.1] {
        let path = path(PERSON, &ground, [0.3 - speed / 2.0, 3.0, 0.0], [speed, -0.1, 0.0], 32);
        for (number, moved) in (0..30_u8).zip(&path) {
            assert_eq!(moved.footing, Airborne);
            assert_abs_diff_eq!(moved.position[1], 3.0 - 0.1 * f32::from(number), epsilon = 1e-4);
        }
        assert_eq!((path[31].position[1], path[31].footing), (0.0, Grounded));
    }
    assert_eq!(path(PERSON.snap(3.0), &ground, [-0.5, 3.0, 0.0], [2.0, 0.0, 0.0], 1)[0].position[1], 0.0);
}

#[test]
fn a_ceiling_ends_a_jump() {
    let ground = outlines(&[FLOOR, &[[20.0, 2.5], [-20.0, 2.5]]]).build();
    for dx in [0.0, 1.0] {
        let moved = end(&ground, [0.0; 3], [dx, 2.0, 0.0], 1);
        assert_just_under(moved.position[1], 0.7);
        assert_abs_diff_eq!(moved.position[0], dx, epsilon = 1e-5);
        assert_eq!((moved.footing, moved.ceiling, moved.wall), (Airborne, true, false));
    }
}

#[test]
fn a_doorway_must_be_higher_than_its_head() {
    for (lintel, passes) in [(1.9, true), (1.75, false), (1.4, false)] {
        let ground = outlines(&[FLOOR, &[[5.0, lintel], [5.0, 3.0]]]).build();
        let moved = end(&ground, [3.0, 0.0, 0.0], [4.0, -0.1, 0.0], 1);
        assert_eq!((moved.position[0] > 5.0, moved.wall, moved.footing), (passes, !passes, Grounded));
    }
}

#[test]
fn steep_ground_is_slid_down_and_cannot_be_climbed_by_jumping() {
    for slope in [1.1, 2.0, 6.0] {
        let grid =
            HeightGrid::builder(3, 2).spacing(8.0, 8.0).build(&[0.0, 0.0, 8.0 * slope].repeat(2)).unwrap();
        let (mut at, mut speed) = ([7.0, 0.0, 4.0], 0.0);
        for _ in 0..300 {
            let moved = end(&grid, at, [0.08, speed, 0.0], 1);
            (at, speed) = (moved.position, if moved.footing == Grounded { 0.1 } else { speed - 0.005 });
            assert!(at[1] < 1.06, "on a slope of {slope}: {moved:?}");
        }
        let path = path(PERSON, &grid, [10.0, 2.0 * slope + 2.0, 4.0], [0.0, -0.2, 0.0], 90);
        assert!(
            path.windows(2).all(|pair| (0.0..0.202).contains(&(pair[0].position[1] - pair[1].position[1])))
        );
        assert!(path.iter().any(|moved| moved.footing == Sliding), "on a slope of {slope}");
        assert_eq!((path[89].position[1], path[89].footing), (0.0, Grounded));
    }
}

#[test]
fn it_does_not_fall_into_a_crack_that_is_narrower_than_itself() {
    for (width, holds) in [(0.05, true), (0.59, true), (0.75, false)] {
        for ([dx, dz], floor) in [([0.03, 0.0], 0.0), ([0.01, 0.05], 0.2), ([0.03, 0.0], -0.2)] {
            let ground = outlines(&[
                &[[-9.0, 0.0], [0.0, 0.0], [0.0, -5.0]],
                &[[width, -5.0], [width, floor], [9.0, floor]],
            ]);
            let path = path(PERSON, &ground.build(), [-0.1, 0.0, 0.0], [dx, -0.1, dz], 90);
            assert_eq!(
                path.iter().all(|moved| moved.footing == Grounded && moved.position[1] > -0.3),
                holds,
                "{width}, {floor}"
            );
        }
    }
    let ground = mesh(&[Slab::strip([-9.0, 0.0], [0.0; 2]), Slab::strip([0.5, 9.0], [0.0; 2])]);
    let landed = end(&ground, [0.2, 3.0, 0.0], [0.0, -9.0, 0.0], 1);
    assert_eq!((landed.position, landed.footing), ([0.2, 0.0, 0.0], Grounded));
}

#[test]
fn one_that_starts_in_something_is_pushed_out_or_stuck() {
    let ground = outlines(&[FLOOR, WALL]).build();
    for x in [4.8, 4.99] {
        let freed = end(&ground, [x, 0.0, 0.0], [0.0; 3], 1);
        assert!((4.68..4.7).contains(&freed.position[0]) && freed.footing == Grounded, "{freed:?}");
    }
    let grid = HeightGrid::builder(2, 2).build(&[0.0; 4]).unwrap();
    for (ground, y) in [(&ground as &dyn Ground, -0.2), (&ground, -0.6), (&ground, -0.9), (&grid, -40.0)] {
        let freed = end(ground, [0.5, y, 0.5], [0.0, -0.01, 0.0], 1);
        assert_eq!((freed.position, freed.footing), ([0.5, 0.0, 0.5], Grounded), "from {y}");
    }
    for tight in [
        outlines(&[FLOOR, WALL, &[[4.6, 0.0], [4.6, 3.0]]]),
        outlines(&[FLOOR, &[[20.0, 1.4], [-20.0, 1.4]]]),
    ] {
        let stuck = end(&tight.build(), [4.8, 0.0, 0.0], [0.3, -0.1, 0.3], 1);
        assert_eq!((stuck.position, stuck.footing), ([4.8, 0.0, 0.0], Stuck));
    }
}

#[test]
fn it_names_its_ground_and_rises_with_a_lift() {
    let deck =
        HeightGrid::builder(2, 2).spacing(4.0, 4.0).materials(&[7]).build(&[0.0, 1.0, 0.0, 1.0]).unwrap();
    let (mut terrain, mut at) = (Terrain::new(), [2.0, 0.5, 2.0]);
    let lift = terrain.add_grid("lift", deck, [0.0; 3]).unwrap();
    for frame in 1..20_u8 {
        terrain.set_offset(lift, [0.0, f32::from(frame) / 8.0, 0.0]).unwrap();
        let moved = end(&terrain, at, [0.0, -0.01, 0.0], 1);
        assert_eq!((moved.position[1], moved.layer, moved.material), (0.5 + f32::from(frame) / 8.0, lift, 7));
        assert_abs_diff_eq!(moved.normal[0] / moved.normal[1], -0.25, epsilon = 1e-6);
        at = moved.position;
    }
}

#[test]
fn a_move_is_cut_to_its_limit_and_a_bad_lane_is_left_alone() {
    let plain = HeightGrid::builder(2, 2).spacing(999.0, 999.0).build(&[0.0; 4]).unwrap();
    assert_abs_diff_eq!(
        end(&plain, [1.0, 0.0, 1.0], [f32::MAX, 0.0, 0.0], 1).position[0],
        308.2,
        epsilon = 0.05
    );
    for (from, by) in [([1.0, f32::INFINITY, 1.0], [0.0; 3]), ([1.0, 0.0, 1.0], [0.1, f32::NAN, 0.0])] {
        let moved = end(&plain, from, by, 1);
        assert_eq!((moved.position, moved.footing), (from, Invalid));
    }
}

#[test]
fn a_body_that_cannot_exist_is_refused() {
    let (ground, mut position) = (outlines(&[FLOOR]).build(), Lanes::filled(1, [1.0; 3]));
    let bad = [
        (Character::new(0.0, 1.8), "radius"),
        (Character::new(0.3, 0.5), "height"),
        (PERSON.step(2.0), "step"),
        (PERSON.snap(-1.0), "snap"),
        (PERSON.max_slope(f32::NAN), "max slope"),
    ];
    for (body, cause) in bad {
        assert_refused(body.advance(&ground, Motions::new(position.parts_mut(), [&[1.0]; 3])), cause);
    }
    assert_refused(
        PERSON.advance(&ground, Motions::new(position.parts_mut(), [&[1.0]; 3]).wall(&mut [])),
        "wall",
    );
    let rayless = TriangleMesh::builder().object("", &[[0.0; 3]], &[[0; 3]]).rays(false).build().unwrap();
    assert_refused(PERSON.advance(&rayless, Motions::new(position.parts_mut(), [&[1.0]; 3])), "rays");
    assert_eq!(position.get(0), [1.0; 3]);
}
