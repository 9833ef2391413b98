//! A move ends where the next finds room. Otherwise the body would be pushed back, though nothing has moved into it.

use std::ops::Range;

use glam::{Quat, Vec3};
use groundline::{Footing, Placement, Terrain};

use crate::characters::PERSON;
use crate::common::scenes::Soup;
use crate::level::{FLOOR, outlines};

/// Makes `count` moves of different lengths along x, each from the level's origin, which is far from zero.
#[track_caller]
fn assert_moves_end_with_room(level: Soup, lengths: Range<f32>, count: u16) {
    let (mut world, origin, yaw) = (Terrain::new(), [600.0, 7.0, 500.0], 0.7);
    world.add("level", level.build(), Placement::new(origin).yaw(yaw)).unwrap();
    let start = PERSON.advance_one(&world, origin, [0.0; 3]).unwrap();
    assert_eq!((start.footing, start.wall), (Footing::Grounded, false));
    for share in (0..count).map(|at| f32::from(at) / f32::from(count)) {
        let length = lengths.start + (lengths.end - lengths.start) * share;
        let by = Quat::from_rotation_y(yaw) * Vec3::new(length, -0.01, 0.0);
        let moved = PERSON.advance_one(&world, start.position, by.into()).unwrap();
        assert!(PERSON.has_room_one(&world, moved.position).unwrap(), "by {length}: {moved:?}");
    }
}

/// The cone comes onto a rail beside the ramp, which the roof leaves no room to stand on.
#[test]
fn when_it_leaves_a_ramp_under_a_beam() {
    let (ramp, roof, beam) =
        ([[-3.0, 2.4], [3.0, -2.4]], [[3.0, 1.82], [-3.0, 1.82]], [[3.0, 1.77], [0.31, 1.77]]);
    let mut level = outlines(&[&ramp, &roof, &beam]);
    level.0.push([[-0.5, 0.28, 0.1], [-0.5, -3.0, 0.1], [2.0, -0.72, 0.1]]);
    assert_moves_end_with_room(level, 0.0..0.15, 150);
}

#[test]
fn when_its_head_is_level_with_an_eave() {
    for rise in [0.03, 0.04, 0.05, 0.06, -0.03, -0.04, -0.05, -0.06_f32] {
        let (slope, run) = (0.9 * rise.signum(), rise.abs() / 0.9);
        let (ramp, eave) =
            ([[-9.0, -9.0 * slope], [9.0, 9.0 * slope]], [[9.0, 1.8 + rise], [0.31, 1.8 + rise]]);
        assert_moves_end_with_room(outlines(&[&ramp, &eave]), run - 2e-4..run + 2e-4, 100);
    }
}

/// The moves bring the face to the body's side just at its knee, where the test for walls ends and that of the cone begins.
#[test]
fn when_it_meets_a_face_that_leans_back() {
    let (knee, side) = (0.452_344, 0.301_025);
    for lean in [0.04, 0.05, 0.06, 0.07, 0.08, 0.09] {
        let face = [-5.0, 20.0].map(|y| [0.31 + lean * y, y]);
        let length = 0.31 + lean * knee - side;
        assert_moves_end_with_room(outlines(&[FLOOR, &face]), length - 1e-5..length + 1e-5, 200);
    }
}

/// The ledge's edge is less than the body's gap over its feet, and its head is nearer than that to a roof that slopes.
#[test]
fn when_it_hangs_beside_a_ledge_with_no_room_on_top() {
    let ground = outlines(&[&[[-9.0, 0.001], [-0.2, 0.001]], &[[9.0, 0.915_8], [-9.0, 2.715_8]]]).build();
    let moved = PERSON.advance_one(&ground, [0.0; 3], [0.0; 3]).unwrap();
    assert_eq!((moved.position, moved.wall), ([0.0; 3], false));
}
