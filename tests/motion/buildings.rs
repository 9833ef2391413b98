//! The details of ordinary buildings: chamfers, kerbs, lips, soffits, attics and handrails.

use glam::{Quat, Vec3};
use groundline::Footing::{Grounded, Stuck};
use groundline::{CameraSphere, FirstPerson, Forward, Motion, Outcome, Placement, Terrain, Walker};

use crate::common::random::Random;
use crate::common::scenes::Soup;
use crate::level::{FLOOR, cuboid, outlines};
use crate::player::{Player, Stage};

/// The faces are as steep as the default `max_slope`, and so lie along the cone's side.
#[test]
fn its_feet_only_rise_on_the_way_over_a_chamfer() {
    let random = &mut Random::new(1);
    for _ in 0..40 {
        let cut = random.pick(&[0.02, 0.05, 0.1]);
        let kerb = outlines(&[&[[-20.0, 0.0], [0.0, 0.0], [0.0, 0.2 - cut], [cut, 0.2], [20.0, 0.2]]]);
        let (stage, across) = (Stage::new(random, &kerb, 0.3), random.between(0.1, 1.0));
        let mut player = Player::person(stage.place(Vec3::X * -0.4));
        let path = player.run(&stage.terrain, stage.way(Vec3::new(across, 0.0, 1.5)), 0.8 / across);
        assert!(path.iter().all(|moved| moved.footing == Grounded), "{cut} at {across}");
        assert!(
            path.is_sorted_by(|last, next| last.position[1] < next.position[1] + 1e-3),
            "{cut} at {across}"
        );
    }
}

/// A frame may end with the edge beyond its radius, but within its gap.
#[test]
fn it_keeps_its_footing_up_and_down_a_kerb_wherever_a_frame_ends() {
    let kerb = outlines(&[&[[-20.0, 0.0], [0.0, 0.0], [0.0, 0.35], [20.0, 0.35]]]).build();
    for end in (0..40_u8).map(|at| -0.2995 - 5e-5 * f32::from(at)) {
        for (y, way) in [(0.35, -1.5), (0.0, 1.5)] {
            let mut player = Player::person([end - way / 60.0, y, 0.0]);
            let path = player.run(&kerb, Vec3::X * way, 0.1);
            assert!(path.iter().all(|moved| moved.footing == Grounded), "{way} to {end}: {path:?}");
        }
    }
}

/// It leaves the lip a radius further on, where the ramp is lower by more than its `snap`.
#[test]
fn it_is_held_to_a_ramp_below_a_lip() {
    let ground = outlines(&[&[[-20.0, 0.3], [0.0, 0.3], [0.0, 0.0], [5.0, -4.0]]]).build();
    let path = Player::person([-0.5, 0.3, 0.0]).run(&ground, Vec3::X * 1.5, 1.0);
    assert!(path.iter().all(|moved| moved.footing == Grounded) && path[59].position[1] < -0.7, "{path:?}");
}

#[test]
fn a_setback_in_a_wall_is_no_foothold() {
    for back in [0.001, 0.003, 0.005] {
        let courses = (0..12_u8).map(f32::from).flat_map(|at| [at, at + 1.0].map(|y| [at * back, y / 4.0]));
        let wall: Vec<_> = [[-20.0, 0.0]]
            .into_iter()
            .chain(courses)
            .chain([[12.0 * back, 3.0], [12.0 * back, 9.0]])
            .collect();
        let level = outlines(&[&wall]).build();
        for start in [[-1.0, 0.0, 0.0], [-0.31, 5.0, 0.0]] {
            let mut player = Player::person(start);
            let path = player.run(&level, Vec3::new(3.0, 0.0, 1.0), 2.0);
            assert_eq!(player.feet.y, 0.0, "{back}");
            assert!(path.iter().all(|moved| moved.footing != Grounded || moved.position[1] == 0.0), "{back}");
            assert!(
                path.is_sorted_by(|last, next| last.position[0] < next.position[0] + 4.0 * back),
                "{back}"
            );
        }
    }
}

/// Such a body's cone passes over the plinth, and first touches the ledge above it.
#[test]
fn a_plinth_does_not_add_to_a_step_that_is_lower_than_the_cone() {
    for (depth, climbs) in [(0.002, false), (0.05, false), (0.08, true), (0.25, true)] {
        let level =
            outlines(&[&[[-9.0, 0.0], [0.0, 0.0], [0.0, 0.28], [depth, 0.28], [depth, 0.55], [9.0, 0.55]]])
                .build();
        for speed in [0.5, 2.0, 9.0] {
            let mut player = Player::new([0.5, 2.0, 0.3], [-1.0, 0.0, 0.0]);
            let path = player.run(&level, Vec3::X * speed, 2.0 / speed);
            assert_eq!(player.feet.y, if climbs { 0.55 } else { 0.0 }, "{depth} at {speed}");
            assert!(path.iter().all(|moved| moved.footing == Grounded), "{depth} at {speed}");
        }
    }
}

#[test]
fn a_ledge_on_a_landing_is_measured_from_the_landing() {
    for (ledge, climbs) in [(0.39, true), (0.45, false), (0.7, false)] {
        let level =
            outlines(&[&[[-4.0, -4.0], [0.0, 0.0], [0.02, 0.0], [0.02, ledge], [9.0, ledge]]]).build();
        let mut player = Player::person([-1.0, -1.0, 0.0]);
        player.run(&level, Vec3::X * 3.0, 1.0);
        assert_eq!(player.feet.y == ledge, climbs, "{ledge}: {player:?}");
    }
}

#[test]
fn it_keeps_its_footing_along_a_ditch_or_a_slot() {
    let ditch = [[-2.0, 3.0], [0.0, 0.0], [2.0, 3.0]];
    let gutter = [[-1.0, 3.7], [0.0, 0.0], [0.0, 3.7]];
    let slot = [[-2.0, 0.3], [-0.25, 0.3], [-0.25, -3.0], [0.25, -3.0], [0.25, 0.3], [2.0, 0.3]];
    for (outline, [x, y]) in [(&ditch[..], [0.0, 0.4]), (&gutter, [-0.31, 2.2]), (&slot, [0.0, 0.15])] {
        for (fall, aside) in [0.0, 0.05, 0.4].into_iter().flat_map(|fall| [(fall, 0.0), (fall, 0.9)]) {
            let mut soup = outlines(&[outline]);
            soup.0.iter_mut().flatten().for_each(|corner| corner[1] -= fall * corner[2]);
            let (level, mut player) = (soup.build(), Player::person([x, y, 0.0]));
            player.run(&level, Vec3::ZERO, 1.0);
            let path = player.run(&level, Vec3::new(aside, 0.0, 3.0), 1.0);
            assert!(path.iter().all(|moved| moved.footing == Grounded), "{outline:?} {fall} {aside}");
            assert!(player.feet.z > 2.5, "{outline:?} {fall} {aside}: {player:?}");
        }
    }
}

#[test]
fn stairs_under_a_soffit_take_the_headroom_that_the_manual_gives() {
    let (rise, tread) = (0.18, 0.28);
    let steps =
        (0..8_u8).map(f32::from).flat_map(|at| [[at * tread, at * rise], [at * tread, (at + 1.0) * rise]]);
    let stairs: Vec<_> = [[-20.0, 0.0]].into_iter().chain(steps).chain([[20.0, 8.0 * rise]]).collect();
    let level = |headroom: f32| {
        outlines(&[&stairs, &[[9.0 * tread, headroom + 10.0 * rise], [-tread, headroom]]]).build()
    };

    let (mut player, high) = (Player::person([-1.0, 0.0, 0.0]), level(2.02));
    for (way, end) in [(1.5, 8.0 * rise), (-1.5, 0.0)] {
        player.run(&high, Vec3::X * way, 3.0);
        assert_eq!(player.feet.y, end);
    }
    // Under a lower one, it slides along the step that it cannot take.
    let path = player.run(&level(1.9), Vec3::new(1.5, 0.0, 0.5), 4.0);
    assert!(player.feet.x < 0.2 && player.feet.z > 1.9, "{player:?}");
    assert!(path.iter().filter_map(|moved| moved.contact).all(|contact| contact.normal[0] < 0.0));
}

#[test]
fn a_shelf_through_its_shins_leaves_it_no_room() {
    let level = outlines(&[FLOOR]).and(cuboid([-2.0, 0.2, -2.0], [2.0, 0.3, 2.0])).build();
    let mut player = Player::person([0.0; 3]);
    assert!(!player.body.has_room_one(&level, [0.0; 3]).unwrap());
    assert_eq!(player.free_frame(&level, Vec3::ZERO).footing, Stuck);
}

#[test]
fn it_walks_under_a_ceiling_of_just_its_height() {
    let random = &mut Random::new(1);
    for _ in 0..100 {
        let y = random.between(0.0, 3.0);
        let level = outlines(&[&[[-20.0, y], [20.0, y]], &[[20.0, y + 1.8], [0.0, y + 1.8]]]);
        let stage = Stage::new(random, &level, 0.3);
        let mut player = Player::person(stage.place(Vec3::new(-1.0, y, 0.0)));
        assert!(
            player.run(&stage.terrain, stage.way(Vec3::X * 3.0), 1.0).iter().all(|moved| !moved.wall),
            "{y}"
        );
    }
}

/// A head that rises keeps its gap. [`Player::frame`] checks that each move ends with room.
#[test]
fn it_takes_no_kerb_that_leaves_just_its_height_under_a_ceiling() {
    let random = &mut Random::new(1);
    for _ in 0..40 {
        let y = random.between(0.05, 0.35);
        let kerb = [[-20.0, 0.0], [0.0, 0.0], [0.0, y], [20.0, y]];
        let stage = Stage::new(random, &outlines(&[&kerb, &[[20.0, y + 1.8], [-20.0, y + 1.8]]]), 0.3);
        let mut player = Player::person(stage.place(Vec3::NEG_X));
        player.run(&stage.terrain, stage.way(Vec3::X * 2.0), 1.0);
        assert!(stage.own(player.feet).y < 0.01, "{y}: {player:?}");
    }
}

#[test]
fn what_has_come_through_its_axis_has_a_unit_normal() {
    let level = outlines(&[FLOOR]).and(cuboid([-2.0, 1.5, -2.0], [2.0, 1.6, 2.0])).build();
    let moved = Player::person([0.0; 3]).free_frame(&level, Vec3::ZERO);
    assert_eq!((moved.footing, moved.contact.map(|contact| contact.normal)), (Stuck, Some([0.0, -1.0, 0.0])));
}

/// A level that is turned, and so far from zero that places are rounded by a fifth of a millimetre.
struct Far(Terrain, Quat);

impl Far {
    const OFFSET: Vec3 = Vec3::new(3000.0, 0.0, -2000.0);

    fn new(random: &mut Random, level: &Soup) -> Self {
        let (mut terrain, yaw) = (Terrain::new(), random.between(-3.0, 3.0));
        terrain.add("level", level.build(), Placement::new(Self::OFFSET).yaw(yaw)).unwrap();
        Self(terrain, Quat::from_rotation_y(yaw))
    }

    fn eye(&self, feet: Vec3) -> FirstPerson {
        FirstPerson::new(Walker::new().offset(1.7), Self::OFFSET + self.1 * feet.with_y(1.7), Forward::PlusZ)
            .unwrap()
    }

    /// The outcome, and where the eye then is in the level.
    fn walk(&self, eye: &mut FirstPerson, by: Vec3) -> (Outcome, Vec3) {
        let Vec3 { x, z, .. } = self.1 * by;
        (eye.walk(&self.0, z, x).unwrap(), self.1.inverse() * (Vec3::from(eye.position()) - Self::OFFSET))
    }
}

#[test]
fn an_eye_slides_along_a_wall_and_under_an_attics_roof() {
    let random = &mut Random::new(2);
    for lean in [0.0, 0.5, 1.0, 2.0].repeat(4) {
        let level =
            Far::new(random, &outlines(&[FLOOR, &[[1.0 + 1.7 * lean, 0.0], [1.0 - 2.3 * lean, 4.0]]]));
        let mut eye = level.eye(Vec3::Z * -9.0).sphere(CameraSphere::new(0.3).unwrap());
        let by = Vec3::new(random.between(0.01, 0.04), 0.0, 0.04);
        let path: Vec<_> = (0..300).map(|_| level.walk(&mut eye, by)).collect();
        let (end, clearance) = (path[299].1, 0.3 * lean.hypot(1.0));
        assert!(path.iter().all(|(outcome, _)| *outcome == Outcome::Moved), "{lean} by {by}");
        assert!(end.z > 2.8 && (1.0 - end.x - clearance).abs() < 0.02, "{lean} by {by}: {end}");
    }
}

#[test]
fn a_handrail_stops_an_eye_at_any_speed() {
    let random = &mut Random::new(3);
    for _ in 0..60 {
        let rail = cuboid([0.0, 0.95, -9.0], [random.pick(&[0.002, 0.05]), 1.0, 9.0]);
        let level = Far::new(random, &outlines(&[FLOOR]).and(rail));
        let by = Vec3::new(random.pick(&[0.01, 0.07, 0.13, 0.6]), 0.0, 0.0);
        let (mut eye, by) =
            (level.eye(Vec3::X * -random.between(0.3, 0.9)), by.with_z(by.x * random.between(-1.0, 1.0)));
        let stop = (0..100).map(|_| level.walk(&mut eye, by)).find(|(outcome, _)| *outcome != Outcome::Moved);
        assert!(
            stop.is_some_and(|(outcome, at)| outcome == Outcome::Wall && at.x < 0.01),
            "by {by}: {stop:?}"
        );
        assert_eq!(level.walk(&mut eye, -by).0, Outcome::Moved);
    }
}

#[test]
fn a_walker_crosses_and_follows_the_cracks_between_floor_pieces() {
    let random = &mut Random::new(5);
    for (gap, cellar) in [(1e-4, -0.8), (0.002, -0.8), (0.01, -0.8), (0.01, -5.0)].repeat(10) {
        let corners = [[0.0, 0.0], [0.0, -2.0], [-2.0, 0.0], [-2.0, -2.0]]
            .map(|at| at.map(|at| at * (1.0 + gap / 2.0)));
        let pieces = corners.map(|[x, z]| cuboid([x, -0.2, z], [x + 2.0, 0.0, z + 2.0]));
        let level = pieces.into_iter().fold(outlines(&[&[[-9.0, cellar], [9.0, cellar]]]), Soup::and).build();
        let start = random.pick(&[-gap / 2.0, 0.7]);
        let (mut feet, by) = ([-gap / 2.0 - 1.0, 0.0, start], [random.pick(&[0.004, 0.02, 0.25]), 0.0]);
        while feet[0] < 1.0 {
            assert_eq!(Walker::new().walk_one(&level, &mut feet, by), Ok(Outcome::Moved), "{gap}: {feet:?}");
            assert_eq!(feet[1], 0.0, "{gap}: {feet:?}");
        }
    }
}

#[test]
fn a_rider_that_a_landing_scrapes_stays_on_its_lift() {
    for (speed, x) in [0.5, 1.0, 3.0].into_iter().flat_map(|speed| [0.75, 0.9, 0.99].map(|x| (speed, x))) {
        let mut world = Terrain::new();
        let lift =
            world.add_mesh("lift", cuboid([-1.0, -0.2, -1.0], [1.0, 0.0, 1.0]).build(), [0.0; 3]).unwrap();
        world.add_mesh("landing", cuboid([1.02, 2.8, -3.0], [5.0, 3.0, 3.0]).build(), [0.0; 3]).unwrap();
        let (mut feet, rise) = ([x, 0.0, 0.0], speed / 60.0);
        for y in (1..).map(|frame| frame as f32 * rise).take_while(|&y| y < 2.3) {
            world.set_offset(lift, [0.0, y, 0.0]).unwrap();
            let motion = Motion::new(feet, [0.0, -0.003, 0.0]).carry(lift, [0.0, rise, 0.0]);
            let moved = Player::person(feet).body.advance_motion(&world, motion).unwrap();
            assert_eq!(moved.footing, Grounded, "{speed} from {x}: {moved:?}");
            feet = moved.position;
        }
        assert!(feet[0] < 0.73 && feet[1] > 2.2, "{speed} from {x}: {feet:?}");
    }
}

/// Rounding may put its axis under a tread that a height query finds it beside.
#[test]
fn a_walker_passes_the_very_nose_of_an_open_tread() {
    let random = &mut Random::new(4);
    let stair = outlines(&[FLOOR]).and(cuboid([0.0, 0.14, -20.0], [0.3, 0.18, 20.0]));
    for _ in 0..200 {
        let (stage, along) = (Stage::new(random, &stair, 0.3), random.between(-19.0, 19.0));
        let (mut feet, by) = (stage.place(Vec3::new(-0.01, 0.0, along)).into(), stage.way(Vec3::X * 0.01));
        assert_eq!(
            Walker::new().walk_one(&stage.terrain, &mut feet, [by.x, by.z]),
            Ok(Outcome::Moved),
            "{along}"
        );
    }
}
