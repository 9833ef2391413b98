//! No sequence of moves takes a walker, an eye, a boom or a character to the far side of a surface.

use glam::Vec3;
use groundline::{CameraSphere, ChaseBoom, FirstPerson, Footing, Forward, Ground, Outcome, Status, Walker};

use crate::characters::PERSON;
use crate::common::random::Random;
use crate::level::{FLOOR, Room, outlines};

/// Gives each of many rooms, with a place in it and a list of moves. A move is kept up for a while, to press on
/// whatever it meets.
fn in_rooms(seed: u64, mut check: impl FnMut(&Room, Vec3, &[Vec3])) {
    let random = &mut Random::new(seed);
    for _ in 0..40 {
        let (room, mut moves) = (Room::random(random), Vec::new());
        while moves.len() < 300 {
            let (speed, times) = random.pick(&[(0.02, 20), (0.1, 20), (0.1, 20), (0.6, 4), (9.0, 1)]);
            let way =
                Vec3::new(random.between(-1.0, 1.0), random.between(-1.5, 0.7), random.between(-1.0, 1.0));
            moves.extend(std::iter::repeat_n(way * speed, times));
        }
        check(&room, room.standing_place(random), &moves);
    }
}

#[test]
fn a_walker_stays_in_the_open() {
    let (mut made, mut refused) = (0, 0);
    in_rooms(1, |room, start, moves| {
        for walker in [Walker::new(), Walker::new().step(0.1).max_slope(1.5).partial_moves(true)] {
            let mut at = start.to_array();
            for by in moves {
                let (from, outcome) = (at, walker.walk_one(&room.mesh, &mut at, [by.x, by.z]).unwrap());
                assert!(room.is_open(Vec3::from(at) + Vec3::Y * 0.002), "{from:?} by {by} to {at:?}");
                *if outcome == Outcome::Moved { &mut made } else { &mut refused } += 1;
            }
        }
    });
    assert!(made > 5000 && refused > 2000, "{made} made, {refused} refused");
}

#[test]
fn an_eye_stays_in_the_open() {
    in_rooms(2, |room, start, moves| {
        let bare =
            FirstPerson::new(Walker::new().offset(1.7), start + Vec3::Y * 1.7, Forward::PlusZ).unwrap();
        for mut eye in [bare, bare.sphere(CameraSphere::new(0.3).unwrap())] {
            for by in moves {
                let from = eye.position();
                eye.walk(&room.mesh, by.z, by.x).unwrap();
                assert!(room.is_open(eye.position()), "{from:?} by {by} to {eye:?}");
            }
        }
    });
}

#[test]
fn a_boom_stays_on_the_side_of_a_pivot_that_is_on_the_ground() {
    in_rooms(3, |room, pivot, moves| {
        for &way in moves.iter().step_by(10) {
            let camera = ChaseBoom::new(8.0, 0.4).unwrap().update(&room.mesh, pivot, way, 0.016).unwrap();
            assert!(room.is_open(camera), "{pivot} toward {way} to {camera:?}");
        }
    });
}

#[test]
fn a_character_stays_in_the_open_and_out_of_every_wall() {
    let mut seen = Vec::new();
    in_rooms(4, |room, mut at, moves| {
        for &by in moves {
            let moved = PERSON.advance_one(&room.mesh, at.into(), by.into()).unwrap();
            let (from, feet) = (at, Vec3::from(moved.position));
            for centre in [0.71, 1.1, 1.5].map(|y| feet + Vec3::Y * y) {
                let is_free = room.mesh.overlap_one(centre.into(), 0.2999).status == Status::Miss;
                assert!(room.is_open(centre) && is_free, "{from} by {by}: {moved:?}");
            }
            assert!(room.is_open(feet + Vec3::Y * 0.002), "{from} by {by}: {moved:?}");
            at = feet;
            seen.push(moved.footing);
        }
    });
    assert!(
        [Footing::Grounded, Footing::Airborne, Footing::Sliding].iter().all(|footing| seen.contains(footing))
    );
    assert!(!seen.contains(&Footing::Stuck));
}

#[test]
fn an_eye_stops_under_a_ceiling_that_the_ground_rises_to() {
    let ground = outlines(&[&[FLOOR[0], [0.0, 0.0], [20.0, 5.0]], &[[20.0, 2.4], [-20.0, 2.4]]]).build();
    let eye = FirstPerson::new(Walker::new().offset(1.7), [-1.0, 1.7, 0.0], Forward::PlusZ).unwrap();
    for (mut eye, highest) in [(eye.sphere(CameraSphere::new(0.3).unwrap()), 2.1), (eye, 2.4)] {
        (0..200).for_each(|_| _ = eye.walk(&ground, 0.0, 0.05).unwrap());
        assert!((highest - 0.03..=highest).contains(&eye.position()[1]), "{eye:?}");
    }
}

#[test]
fn a_boom_on_a_slope_stays_above_it() {
    let ground = outlines(&[&[[-20.0, -6.0], [20.0, 6.0]]]).build();
    for x in (1..100_u8).map(|tenths| f32::from(tenths) / 10.0) {
        let pivot = [x, ground.height_at(x, 0.0).unwrap(), 0.0];
        let [x, y, _] =
            ChaseBoom::new(8.0, 0.4).unwrap().update(&ground, pivot, [0.0, -0.5, 1.0], 0.016).unwrap();
        assert!(y > 0.3 * x + 0.4, "from {pivot:?}");
    }
}
