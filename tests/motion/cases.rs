//! Places where a player would notice a fault, each with gravity at 60 frames a second unless it says otherwise.

use approx::assert_abs_diff_eq;
use glam::Vec3;
use groundline::Footing::{Grounded, Invalid, Stuck};
use groundline::{
    Bodies, Character, Column, ColumnMut, Diagonal, Fields, Footing, Ground, HeightGrid, LayerId, Motion,
    Motions, Outcome, Outside, Placement, Surface, Terrain, TriangleMesh, Walker,
};

use crate::characters::PERSON;
use crate::common::random::Random;
use crate::common::scenes::Soup;
use crate::lanes::assert_refused;
use crate::level::{FLOOR, cuboid, outlines};
use crate::player::Player;

fn stairs(rise: f32, tread: f32) -> TriangleMesh {
    let steps = (0..10_u8)
        .map(f32::from)
        .flat_map(|step| [[step * tread, step * rise], [step * tread, (step + 1.0) * rise]]);
    let line: Vec<_> = [[-20.0, 0.0]].into_iter().chain(steps).chain([[20.0, 10.0 * rise]]).collect();
    outlines(&[&line]).build()
}

fn flat(side: f32, origin: [f32; 3]) -> HeightGrid {
    HeightGrid::builder(2, 2).spacing(side, side).origin(origin).build(&[0.0; 4]).unwrap()
}

#[test]
fn it_does_not_hang_beside_a_ledge() {
    let ground = outlines(&[&[[-9.0, 3.0], [0.0, 3.0], [0.0, 0.0], [9.0, 0.0]]]).build();
    for (past, y) in [(0.005, 3.0), (0.29, 3.0), (0.31, 0.0)] {
        let mut player = Player::person([past - 1.0, 3.0, 0.0]);
        player.run(&ground, Vec3::X * 2.0, 29.5 / 60.0);
        player.run(&ground, Vec3::ZERO, 2.0);
        assert_eq!((player.feet.y, player.footing), (y, Grounded), "{past} past the edge");
    }
}

#[test]
fn stairs_are_climbed_at_any_frame_rate_and_when_crouching() {
    for (body, rate) in [Character::new(0.5, 2.0).step(0.3), Character::new(0.3, 1.0)]
        .into_iter()
        .flat_map(|body| [30.0, 60.0, 500.0].map(|rate| (body, rate)))
    {
        let mut player = Player { body, dt: 1.0 / rate, ..Player::new([0.3, 1.0, 0.3], [-1.0, 0.0, 0.0]) };
        let path = player.run(&stairs(0.2, 0.25), Vec3::X * 1.5, 3.0);
        assert!(path.iter().all(|moved| moved.footing == Grounded && !moved.wall), "{body:?} at {rate}");
        assert_abs_diff_eq!(player.feet.to_array()[..], [3.5, 2.0, 0.0], epsilon = 0.06);
    }
    let crouched = Motion::new([-1.0, 0.0, 0.0], [7.0, -0.1, 0.0]).height(1.0);
    assert_abs_diff_eq!(
        Character::new(0.3, 1.8).advance_motion(&stairs(0.39, 0.3), crouched).unwrap().position[1],
        3.9,
        epsilon = 1e-5
    );
}

#[test]
fn cracks_teeth_and_rubble_are_crossed_by_characters_and_walkers() {
    let random = &mut Random::new(1);
    let rough = |heights: &[f32], run: f32| {
        let points = (1..).zip(heights).map(|(at, &y)| [at as f32 * run, y]);
        let end = [[(heights.len() + 1) as f32 * run, 0.0], [20.0, 0.0]];
        outlines(&[&[[-20.0, 0.0], [0.0, 0.0]].into_iter().chain(points).chain(end).collect::<Vec<_>>()])
            .build()
    };
    let mut grounds: Vec<(Box<dyn Ground>, bool)> =
        vec![(Box::new(rough(&[-0.5], 0.1)), false), (Box::new(rough(&[0.06, 0.0].repeat(10), 0.05)), true)];
    for run in [0.05, 0.1, 0.2].repeat(4) {
        grounds.push((Box::new(rough(&random.lane((3.0 / run) as usize, 0.0, 0.3), run)), true));
        let (columns, surface) =
            ((8.0 / run) as usize, random.pick(&[Surface::Bilinear, Surface::Triangles(Diagonal::Main)]));
        let grid = HeightGrid::builder(columns, 41)
            .spacing(run, run)
            .origin([-2.0, 0.0, -20.0 * run])
            .surface(surface);
        grounds.push((Box::new(grid.build(&random.lane(columns * 41, 0.0, 0.3)).unwrap()), true));
    }
    for (number, (ground, is_for_walkers)) in grounds.iter().enumerate() {
        let mut player = Player::person([-1.0, 0.3, 0.013]);
        player.run(ground, Vec3::X * 1.5, 3.0);
        assert!(player.feet.x > 3.4, "ground {number}: {player:?}");
        let mut at = [-1.0, 0.3, 0.013];
        for _ in 0..180 * usize::from(*is_for_walkers) {
            assert_eq!(
                Walker::new().walk_one(ground, &mut at, [0.025, 0.0]),
                Ok(Outcome::Moved),
                "ground {number} at {at:?}"
            );
        }
    }
}

#[test]
fn a_squat_body_walks_on_level_ground_and_on_ramps() {
    for (height, slope) in
        [0.6, 0.65, 0.8].into_iter().flat_map(|height| [0.0, 0.5, 0.99, -0.99].map(|slope| (height, slope)))
    {
        let ground = outlines(&[&[FLOOR[0], [0.0, 0.0], [20.0, 20.0 * slope]]]).build();
        let mut player =
            Player { body: Character::new(0.3, height), ..Player::new([0.3, height, 0.3], [-1.0, 0.0, 0.0]) };
        player.run(&ground, Vec3::X * 1.5, 119.5 / 60.0);
        assert_abs_diff_eq!(player.feet.to_array()[..], [2.0, 2.0 * slope, 0.0], epsilon = 1e-3);
    }
}

#[test]
fn a_jump_of_one_does_not_mount_a_box_of_one_and_a_third() {
    for (top, end) in [(1.3, 0.0), (1.1, 0.0), (1.05, 1.05)] {
        let ground = outlines(&[&[FLOOR[0], [0.0, 0.0], [0.0, top], [20.0, top]]]).build();
        let mut player = Player::person([-0.5, 0.0, 0.0]);
        player.jump(1.0);
        player.run(&ground, Vec3::X * 3.0, 2.0);
        assert_eq!(player.feet.y, end);
    }
}

#[test]
fn a_higher_tile_is_a_wall() {
    let mut world = Terrain::new();
    world.add_grid("low", flat(20.0, [0.0; 3]), [-20.0, 0.0, 0.0]).unwrap();
    let high = world.add_grid("high", flat(20.0, [0.0; 3]), [0.0, 2.5, 0.0]).unwrap();
    let mut player = Player::person([-1.0, 0.0, 2.0]);
    let contact = player.run(&world, Vec3::new(2.0, 0.0, 1.0), 119.5 / 60.0)[119].contact.unwrap();
    assert_abs_diff_eq!(player.feet.to_array()[..], [-0.3, 0.0, 4.0], epsilon = 0.002);
    assert_eq!((contact.normal, contact.layer), ([-1.0, 0.0, 0.0], high));
}

#[test]
fn it_comes_to_rest_on_crumpled_ground() {
    let grid = HeightGrid::builder(3, 3).surface(Surface::Triangles(Diagonal::Main));
    let grid = grid.build(&[0.0, 0.0, 2.5, 1.5, 1.0, 2.5, 0.5, 2.5, 1.5]).unwrap();
    let mut player = Player::person([0.5, grid.height_at(0.5, 0.25).unwrap(), 0.25]);
    let path: Vec<_> = (0..240).map(|_| player.free_frame(&grid, Vec3::new(5.0, 0.0, 3.0))).collect();
    assert!(
        path[200..].iter().all(|moved| moved.position == path[200].position && moved.footing == Grounded),
        "{:?}",
        &path[234..]
    );
}

#[test]
fn a_press_leaves_it_stuck_where_it_is_until_it_lifts() {
    for thickness in [0.1, 0.5, 3.0] {
        let mut world = Terrain::new();
        world.add_grid("floor", flat(20.0, [-10.0, 0.0, -10.0]), [0.0; 3]).unwrap();
        let press = world
            .add_mesh("press", cuboid([-2.0, 0.0, -2.0], [2.0, thickness, 2.0]).build(), [0.0; 3])
            .unwrap();
        let mut player = Player::person([0.0; 3]);
        for y in (1..100_u8).rev().chain(1..100).map(|level| f32::from(level) * 0.02 + 0.01) {
            world.set_offset(press, [0.0, y, 0.0]).unwrap();
            let moved = player.free_frame(&world, Vec3::ZERO);
            assert_eq!(
                (moved.position, moved.footing),
                ([0.0; 3], if y < 1.8 { Stuck } else { Grounded }),
                "{thickness} at {y}"
            );
        }
    }
}

#[test]
fn a_door_that_slides_shut_pushes_it_aside() {
    for (x, pace) in [0.0, 0.01, -0.03, 0.2].into_iter().flat_map(|x| [0.01, 0.1, 2.0].map(|pace| (x, pace)))
    {
        let mut world = Terrain::new();
        world.add_grid("floor", flat(20.0, [-10.0, 0.0, -10.0]), [0.0; 3]).unwrap();
        world.add_mesh("jamb", cuboid([-0.1, 0.0, 0.6], [0.1, 3.0, 5.0]).build(), [0.0; 3]).unwrap();
        let door =
            world.add_mesh("door", cuboid([-0.05, 0.0, -3.0], [0.05, 3.0, 0.6]).build(), [0.0; 3]).unwrap();
        let mut player = Player::person([x, 0.0, 0.0]);
        for frame in (0..=(2.0 / pace) as u16).rev() {
            world.set_offset(door, [0.0, 0.0, -pace * f32::from(frame)]).unwrap();
            assert_eq!(
                player.free_frame(&world, Vec3::ZERO).footing,
                Grounded,
                "from {x} at {pace}: {player:?}"
            );
        }
        let side = player.feet.x.signum();
        assert!(
            (0.35..0.8).contains(&player.feet.x.abs()) && (x < 0.1 || side > 0.0),
            "from {x} at {pace}: {player:?}"
        );
        player.run(&world, Vec3::X * side, 1.0);
        assert!(player.feet.x * side > 1.3);
    }
}

#[test]
fn a_wall_scrapes_a_rider_off_and_a_lift_keeps_it() {
    for (pace, end) in [
        (Vec3::X * 20.0, [4.7, 0.0, 0.0]),
        (Vec3::Y * 60.0, [0.0, 60.5, 0.0]),
        (Vec3::Y * -0.3, [0.0, 0.2, 0.0]),
        (Vec3::Y * -9.0, [0.0; 3]),
    ] {
        let mut world = Terrain::new();
        world.add_mesh("yard", outlines(&[FLOOR, &[[5.0, 0.0], [5.0, 3.0]]]).build(), [0.0; 3]).unwrap();
        let raft =
            world.add_mesh("raft", cuboid([-1.0, 0.3, -1.0], [1.0, 0.5, 1.0]).build(), [0.0; 3]).unwrap();
        let (mut feet, mut layer, mut footing) = ([[0.0, 0.5, 0.0]], [raft], [Grounded]);
        for frame in 1..=60_u8 {
            world.set_offset(raft, pace * f32::from(frame) / 60.0).unwrap();
            let carry = [if layer == [raft] { (pace / 60.0).to_array() } else { [0.0; 3] }];
            let motions = Motions::from_columns(
                ColumnMut::new(&mut feet).parts(),
                Column::new(&[[0.0, -0.05, 0.0]]).parts(),
            );
            PERSON
                .advance(
                    &world,
                    motions
                        .carry_columns(Column::new(&carry).parts())
                        .layer(&mut layer)
                        .footing(&mut footing),
                )
                .unwrap();
            assert!(pace.x > 0.0 || footing == [Grounded], "at {pace}, frame {frame}");
        }
        assert_abs_diff_eq!(feet[0][..], end, epsilon = 0.003);
    }
}

#[test]
fn it_walks_and_jumps_in_a_tunnel_under_a_whole_grid() {
    let roof = [[20.0, 3.0], [-20.0, 3.0]];
    for (tunnel, cover) in
        [(outlines(&[FLOOR, &roof]), 9.0), (outlines(&[FLOOR]), 9.0), (outlines(&[FLOOR]), 2.2)]
    {
        let mut world = Terrain::new();
        world.add_mesh("tunnel", tunnel.build(), [0.0; 3]).unwrap();
        for x in [-20.0, 0.0] {
            world.add_grid("hill", flat(20.0, [x, cover, -10.0]), [0.0; 3]).unwrap();
        }
        let mut player = Player::person([-2.0, 0.0, 0.0]);
        player.jump(1.0);
        (0..120).for_each(|_| _ = player.free_frame(&world, Vec3::X * 2.0));
        assert_abs_diff_eq!(player.feet.to_array()[..], [2.0, 0.0, 0.0], epsilon = 1e-3);
    }
}

#[test]
fn far_from_zero_slopes_are_judged_and_moves_are_straight() {
    for (degrees, climbs) in [(44.5_f32, true), (45.5, false)] {
        let heights = [0.0, 0.0, 8.0 * degrees.to_radians().tan()].repeat(2);
        let grid = HeightGrid::builder(3, 2)
            .spacing(8.0, 8.0)
            .origin([5000.0, 0.0, 5000.0])
            .build(&heights)
            .unwrap();
        let mut player = Player::person([5007.0, 0.0, 5004.0]);
        player.run(&grid, Vec3::X * 1.5, 4.0);
        assert!(if climbs { player.feet.y > 4.0 } else { player.feet.y < 0.3 }, "{degrees}: {player:?}");
    }
    let (ground, velocity) = (flat(100.0, [20_000.0, 0.0, 20_000.0]), Vec3::new(0.5, 0.0, 0.2));
    let mut player = Player::person([20_050.0, 0.0, 20_050.0]);
    for _ in 0..60 {
        let expected = player.feet + velocity * player.dt;
        assert_eq!(Vec3::from(player.frame(&ground, velocity).position), expected);
    }
}

#[test]
fn it_walks_on_ground_that_a_grid_extends_and_on_an_underside() {
    let grid = HeightGrid::builder(2, 2).outside(Outside::Clamp).build(&[0.0, 0.5, 0.0, 0.5]).unwrap();
    let mut player = Player::person([-1.0, -7.0, 5.0]);
    (0..120).for_each(|_| _ = player.free_frame(&grid, Vec3::X * 1.5));
    assert_abs_diff_eq!(player.feet.to_array()[..], [2.0, 0.5, 5.0], epsilon = 1e-3);

    let mut world = Terrain::new();
    world.add_grid("floor", flat(20.0, [-10.0, 0.0, -10.0]), [0.0; 3]).unwrap();
    world.add_mesh("solid", cuboid([-5.0, 3.0, -5.0], [5.0, 9.0, 5.0]).build(), [0.0; 3]).unwrap();
    let mut player = Player::person([0.0, 4.0, 0.0]);
    player.run(&world, Vec3::X, 2.0);
    assert_eq!((player.feet.y, player.footing), (3.0, Grounded));
}

#[test]
fn a_contact_names_the_wall_or_the_ceiling() {
    let [wall, roof] = [outlines(&[&[[2.0, 0.0], [2.0, 3.0]]]), outlines(&[&[[1.0, 2.0], [-9.0, 2.0]]])];
    let house = TriangleMesh::builder()
        .object("wall", wall.0.as_flattened(), &wall.indices())
        .object("roof", roof.0.as_flattened(), &roof.indices())
        .build();
    let mut world = Terrain::new();
    world.add_grid("floor", flat(20.0, [-10.0, 0.0, -10.0]), [0.0; 3]).unwrap();
    let house = world.add("house", house.unwrap(), Placement::default()).unwrap();
    for (by, expected) in [
        ([3.0, 0.0, 1.0], Some(([-1.0, 0.0, 0.0], 0))),
        ([0.0, 1.0, 0.0], Some(([0.0, -1.0, 0.0], 1))),
        ([1.0, 0.0, 0.0], None),
    ] {
        let contact = PERSON.advance_one(&world, [0.0; 3], by).unwrap().contact;
        assert_eq!(
            contact.map(|contact| (contact.normal, contact.object, contact.layer)),
            expected.map(|(normal, object)| (normal, object, house))
        );
    }
}

#[test]
fn lanes_have_sizes_of_their_own_and_ask_for_room_to_stand() {
    #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
    #[repr(C)]
    struct Unit {
        feet: [f32; 3],
        size: [f32; 2],
    }
    let ground = outlines(&[FLOOR, &[[9.0, 1.2], [2.0, 1.2], [2.0, 3.0]]]).build();
    let sizes =
        [[0.3, 1.8], [0.5, 1.8], [0.3, 1.0], [0.0, 1.0], [0.3, f32::NAN], [-0.3, 1.0], [f32::INFINITY; 2]];
    let (mut units, mut footing) = (sizes.map(|size| Unit { feet: [0.0; 3], size }), [Footing::Airborne; 7]);
    let mut fields = Fields::new(&mut units);
    let (feet, [radii, heights]) =
        (fields.column(|unit| &unit.feet).unwrap(), fields.column(|unit| &unit.size).unwrap().parts());
    let motions = Motions::from_columns(feet.parts(), Column::new(&[[4.0, -0.1, 0.0]; 7]).parts());
    assert_eq!(
        PERSON.advance(&ground, motions.radii_column(radii).heights_column(heights).footing(&mut footing)),
        Ok(6)
    );
    assert_abs_diff_eq!(
        units.map(|unit| unit.feet[0])[..],
        [1.7, 1.5, 4.0, 0.0, 0.0, 0.0, 0.0],
        epsilon = 0.003
    );
    assert_eq!(footing, [Grounded, Grounded, Grounded, Invalid, Invalid, Invalid, Invalid]);

    let (bodies, mut room) =
        (Bodies::new([&[1.6, 1.8, 4.0, 4.0, f32::NAN], &[0.0; 5], &[0.0; 5]], 0.3, 1.8), [false; 5]);
    assert_eq!(PERSON.has_room(&ground, bodies.heights(&[1.8, 1.8, 1.8, 1.1, 1.8]), &mut room), Ok(3));
    assert_eq!(room, [true, false, false, true, false]);
    assert_eq!([1.6, 4.0].map(|x| PERSON.has_room_one(&ground, [x, 0.0, 0.0]).unwrap()), [true, false]);
    assert_refused(PERSON.has_room(&ground, Bodies::new([&[0.0]; 3], -1.0, 1.8), &mut [false]), "radius");
    assert_refused(PERSON.has_room(&ground, bodies, &mut [false]), "room");
    let [mut x, mut y, mut z] = [[0.0]; 3];
    assert_refused(
        PERSON.advance(&ground, Motions::new([&mut x, &mut y, &mut z], [&[0.0]; 3]).carry([&[0.0]; 3])),
        "layer",
    );
    assert_refused(
        PERSON.advance(
            &ground,
            Motions::new([&mut x, &mut y, &mut z], [&[0.0]; 3]).carry([&[]; 3]).layer(&mut [LayerId::NONE]),
        ),
        "carry x",
    );
}

/// Rounding has left the side of a ramp not quite upright. The rim is over it where it is 0.9 under the feet.
#[test]
fn it_is_not_held_up_by_the_plane_of_a_sheer_face() {
    let side = [
        [3001.4856, -1.168_255_1, 3008.0461],
        [2997.85, 0.891_936_8, 3003.73],
        [3001.4104, -1.444_573_3, 3007.9568],
    ];
    let feet = [3001.0, 0.124_010_97, 3007.0];
    let moved = Character::new(0.3, 1.8)
        .step(0.0)
        .advance_one(&Soup(vec![side]).build(), feet, [0.0, -0.02, 0.0])
        .unwrap();
    assert_eq!(
        (moved.position, moved.footing, moved.wall),
        ([3001.0, feet[1] - 0.02, 3007.0], Footing::Airborne, false)
    );
}

/// The roof is 4 over the kerb, but the box around it comes down to the kerb's top.
#[test]
fn it_steps_onto_a_bevelled_kerb_under_a_sloping_roof() {
    let ground =
        outlines(&[&[[-20.0, 0.0], [0.0, 0.0], [0.2, 0.6], [20.0, 0.6]], &[[20.0, 8.0], [-20.0, 0.3]]])
            .build();
    let (person, mut feet) = (Character::new(0.3, 1.8).step(0.7), [-1.0, 0.0, 0.0]);
    for _ in 0..50 {
        feet = person.advance_one(&ground, feet, [0.04, -0.01, 0.0]).unwrap().position;
    }
    assert_abs_diff_eq!(feet[..], [1.0, 0.6, 0.0], epsilon = 1e-4);
}

/// A wall runs aslant up a slope, and the push is into the corner of the two. The slope is too steep to stand on, and so
/// is the gully between them.
#[test]
fn a_push_into_a_corner_does_not_hold_it_on_a_steep_face() {
    for (lean, angle) in [(0.0, 0.5), (0.0, 1.5), (-0.2, 1.0_f32)] {
        let slope = [[-9.0, -13.5, -30.0], [-9.0, -13.5, 30.0], [9.0, 13.5, 0.0]];
        let wall = [[-20.0, -30.0], [20.0, -30.0], [0.0, 40.0]].map(|[x, y]| [x, y, 0.4 + x + lean * y]);
        let mut player = Player { dt: 1.0 / 144.0, ..Player::person([0.0, 0.45, -0.6]) };
        let path =
            player.run(&Soup(vec![slope, wall]).build(), Vec3::new(angle.cos(), 0.0, angle.sin()) * 6.0, 1.0);
        // Only the frame that takes it into the corner may be level.
        let level = path.windows(2).filter(|pair| pair[1].position[1] >= pair[0].position[1]).count();
        assert!(level <= 1, "{lean}: {path:?}");
    }
}
