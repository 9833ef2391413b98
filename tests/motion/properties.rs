//! What holds for a character of any size, speed and frame rate. [`Player::frame`] checks at every move that it is no
//! longer than asked, and ends in nothing.
//!
//! `cargo test --release --test motion -- --ignored` runs each on many more moves.

use std::f32::consts::FRAC_PI_2;

use glam::Vec3;
use groundline::Footing::{Grounded, Stuck};
use groundline::{
    Advanced, Diagonal, Ground, HeightGrid, Motion, Placement, Probe, Ray, Status, Surface, Terrain,
    TriangleMesh,
};

use crate::common::random::Random;
use crate::common::scenes::Soup;
use crate::level::{Room, cuboid, outlines};
use crate::player::{Player, Stage};

/// Tries one random case, and counts its moves.
type Property = fn(&mut Random, Player) -> usize;

fn hold(property: Property, seed: u64, moves: usize) {
    let (random, mut made) = (&mut Random::new(seed), 0);
    while made < moves {
        let player = Player::random(random);
        made += property(random, player).max(1);
    }
}

macro_rules! properties {
    ($($property:ident),*) => {$(
        mod $property {
            #[test]
            fn holds() {
                super::hold(super::$property, 1, 12_000);
            }

            #[test]
            #[ignore = "needs a release build"]
            fn holds_for_a_million_moves() {
                super::hold(super::$property, 2, 1_000_000);
            }
        }
    )*};
}

properties!(
    on_open_ground_its_feet_are_at_the_sampled_height,
    it_never_ends_beyond_a_surface,
    among_loose_triangles_it_ends_with_room,
    at_an_edge_it_stands_on_top_or_falls,
    it_crosses_what_is_low_or_narrow,
    a_jump_mounts_no_ledge_far_above_its_apex,
    it_slides_along_what_stops_it,
    under_a_soffit_it_gets_through_or_slides,
    under_a_steady_push_it_gets_on_or_is_still,
    what_moves_into_it_pushes_it_out
);

/// Outlines in radii, drawn out for 400 radii along z.
fn scaled(lines: &[&[[f32; 2]]], radius: f32) -> Soup {
    let scale = |[x, y, z]: [f32; 3]| [x * radius, y * radius, z * 10.0 * radius];
    Soup(outlines(lines).0.into_iter().map(|corners| corners.map(scale)).collect())
}

/// A grid of 17 by 17 samples, or a mesh of its triangles.
fn hills(random: &mut Random, spacing: f32, roughness: f32) -> Box<dyn Ground> {
    let surface = random.pick(&[
        Surface::Bilinear,
        Surface::Triangles(Diagonal::Main),
        Surface::Triangles(Diagonal::Checkerboard),
    ]);
    let heights = random.lane(17 * 17, 0.0, roughness * spacing);
    let grid =
        HeightGrid::builder(17, 17).spacing(spacing, spacing).surface(surface).build(&heights).unwrap();
    let (positions, triangles) = grid.triangles();
    if random.one_in(3) {
        Box::new(TriangleMesh::new(&positions, &triangles).unwrap())
    } else {
        Box::new(grid)
    }
}

fn heading(angle: f32) -> Vec3 {
    Vec3::new(angle.cos(), 0.0, angle.sin())
}

fn on_open_ground_its_feet_are_at_the_sampled_height(random: &mut Random, mut player: Player) -> usize {
    let spacing = player.radius * random.pick(&[0.4, 1.0, 3.0, 10.0]);
    let (ground, middle) = (hills(random, spacing, 0.69), 8.0 * spacing);
    player.body = player.body.step(random.pick(&[0.0, player.step]));
    // A mesh's ridge may fall away faster than the faces at a stride's two ends tell.
    player.body = player.body.snap(player.radius);
    player.feet = Vec3::new(middle, ground.height_at(middle, middle).unwrap(), middle);
    let (velocity, mut moves) = (heading(random.between(0.0, 6.3)) * player.speed(random), 0);
    while moves < 100
        && (player.feet + velocity * player.dt - middle).with_y(0.0).length() < middle - 1.5 * player.radius
    {
        let (expected, moved) = (player.feet + velocity * player.dt, player.frame(&ground, velocity));
        let sample = ground.sample_at(Probe::new(expected.x, expected.z));
        assert_eq!(
            (moved.position, moved.normal),
            ([expected.x, sample.height, expected.z], sample.normal),
            "{player:?} {moved:?}"
        );
        assert_eq!((moved.footing, moved.wall), (Grounded, false), "{player:?}");
        moves += 1;
    }
    moves
}

fn it_never_ends_beyond_a_surface(random: &mut Random, player: Player) -> usize {
    let (room, radius) = (Room::random(random), random.between(0.1, 0.35));
    let sizes = [
        radius,
        (radius * player.height / player.radius).clamp(2.0 * radius, 1.9),
        radius * player.step / player.radius,
    ];
    let mut player = Player { dt: player.dt, ..Player::new(sizes, room.standing_place(random)) };
    player.free_frame(&room.mesh, Vec3::ZERO);
    if player.footing == Stuck {
        return 0;
    }
    for _ in 0..20 {
        let velocity = heading(random.between(0.0, 6.3)) * player.speed(random);
        if player.footing == Grounded && random.one_in(2) {
            player.jump(random.between(0.0, 2.5));
        }
        for _ in 0..20 {
            let (before, moved) = (player, player.frame(&room.mesh, velocity));
            for y in [2.0 * player.rounding(), player.height / 2.0] {
                assert!(room.is_open(player.feet + Vec3::Y * y), "{before:?} at {velocity}: {moved:?}");
            }
        }
    }
    400
}

/// It rises to a ceiling that is nearly level and goes on under it; and it ends with an edge just within its gap.
#[test]
fn rounding_takes_no_room_from_the_end_of_a_move() {
    hold(it_never_ends_beyond_a_surface, 290_080_906, 1);
    for seed in [253_035_824, 1_377_937_693] {
        hold(among_loose_triangles_it_ends_with_room, seed, 1);
    }
}

/// The triangles crowd around its feet, its side and its head, on a slope.
fn among_loose_triangles_it_ends_with_room(random: &mut Random, mut player: Player) -> usize {
    let (radius, tall, slope) = (player.radius, player.height / player.radius, random.between(0.0, 1.1));
    let place = |at: Vec3| (at + Vec3::Y * (slope * at.x)) * radius;
    let edge = random.pick(&[30.0, 30.0, 1.5]);
    let mut soup = Soup(vec![
        [[-30.0, 0.0, -30.0], [-30.0, 0.0, 30.0], [edge, 0.0, 0.0]].map(|at| place(at.into()).into()),
    ]);
    for _ in 0..2 + random.below(5) {
        let y = random.pick(&[0.0, tall / 2.0, tall]) + random.between(-0.3, 1.5);
        let middle = place((heading(random.between(0.0, 6.3)) * random.between(0.0, 3.0)).with_y(y));
        let size =
            Vec3::new(1.0, random.pick(&[0.0, 0.2, 1.0]), 1.0) * radius * random.pick(&[0.7, 2.0, 7.0]);
        soup.0.push(
            [(); 3]
                .map(|()| (middle + size * Vec3::from([(); 3].map(|()| random.between(-1.0, 1.0)))).into()),
        );
    }
    let (stage, angle) = (Stage::new(random, &soup, radius), random.between(0.0, 6.3));
    player.feet = stage.place(place(heading(angle) * -random.between(1.0, 4.0)));
    if !player.body.has_room_one(&stage.terrain, player.feet.into()).unwrap() {
        return 0;
    }
    if random.one_in(4) {
        player.jump(random.between(0.0, 3.0) * radius);
    }
    let velocity = stage.way(heading(angle + random.between(-0.5, 0.5))) * player.speed(random);
    for _ in 0..25 {
        let (before, moved) = (player, player.free_frame(&stage.terrain, velocity));
        assert!(
            player.body.has_room_one(&stage.terrain, moved.position).unwrap(),
            "{before:?} at {velocity}: {moved:?}"
        );
    }
    25
}

fn at_an_edge_it_stands_on_top_or_falls(random: &mut Random, mut player: Player) -> usize {
    let (radius, drop) = (player.radius, random.pick(&[0.5, 1.0, 3.0, 10.0]) * random.between(0.8, 1.2));
    let foot = drop * random.pick(&[0.0, 0.0, 0.1, 0.5, -0.5]);
    let floor = [[foot.min(0.0) - 9.0, -drop], [99.0, -drop]];
    let stage =
        Stage::new(random, &scaled(&[&[[-99.0, 0.0], [0.0, 0.0], [foot, -drop]], &floor], radius), radius);
    player.feet = stage.place(Vec3::X * (-radius * random.between(0.0, 1.5)));
    let (stop, way) = (radius * random.between(0.0, 1.4), heading(random.between(-1.0, 1.0)));
    let (velocity, mut moves) = (way * player.speed(random), 0);
    while stage.own(player.feet).x < stop - player.rounding() {
        let share = ((stop - stage.own(player.feet).x) / (velocity.x * player.dt)).min(1.0);
        (moves, _) = (moves + 1, player.frame(&stage.terrain, stage.way(velocity * share)));
    }
    for moved in player.run(&stage.terrain, Vec3::ZERO, 1.5) {
        let y = stage.own(moved.position).y / radius;
        assert!(
            moved.footing != Grounded || y > -0.3 || y < 0.02 - drop,
            "{drop} {foot}: {player:?} {moved:?}"
        );
    }
    assert_eq!(player.footing, Grounded, "{drop} {foot}: {player:?}");
    moves + (1.5 / player.dt) as usize
}

fn it_crosses_what_is_low_or_narrow(random: &mut Random, mut player: Player) -> usize {
    let (radius, step) = (player.radius, player.step / player.radius);
    let mut line = vec![[-99.0, 0.0], [0.0, 0.0]];
    let (kind, pitch) = (random.below(5), random.pick(&[0.05, 0.2, 0.5, 1.5]));
    while line[line.len() - 1][0] < 5.0 {
        let ([x, y], run, high) =
            (line[line.len() - 1], pitch * random.between(0.5, 1.5), step * random.between(0.1, 0.98));
        let (width, depth) = (random.between(0.02, 0.98), random.between(0.5, 9.0));
        line.extend_from_slice(&match kind {
            // Rubble, blocks, stairs, and cracks with sloping and with upright sides.
            0 => [
                [x + run, high],
                [x + 2.0 * run, step * random.between(0.0, 0.98)],
                [x + 3.0 * run, 0.0],
                [x + 3.5 * run, 0.0],
            ],
            1 => [[x, high], [x + run, high], [x + run, 0.0], [x + 2.0 * run, 0.0]],
            2 => [[x, y + high], [x + 0.3, y + high], [x + 0.5, y + high], [x + 0.5 + run, y + high]],
            3 => [
                [x + width / 2.0, -depth],
                [x + width, 0.0],
                [x + width + run, 0.0],
                [x + width + 2.0 * run, 0.0],
            ],
            _ => [[x, -depth], [x + width, -depth], [x + width, 0.0], [x + width + run, 0.0]],
        });
    }
    let [end, top] = line[line.len() - 1];
    line.push([99.0, top]);
    let stage = Stage::new(random, &scaled(&[&line], radius), radius);
    let (way, speed) = (heading(random.between(-1.0, 1.0)), player.speed(random));
    let (from, way) = random.pick(&[(Vec3::X * -1.5, way), (Vec3::new(end + 1.5, top, 0.0), -way)]);
    player.feet = stage.place(from * radius);
    let seconds = (end + 3.0) * radius / (speed * way.x.abs());
    let path = player.run(&stage.terrain, stage.way(way * speed), seconds);
    let (gone, asked) = (
        (stage.own(player.feet).x - from.x * radius).abs(),
        speed * way.x.abs() * player.dt * path.len() as f32,
    );
    assert!(
        gone >= 0.9 * asked,
        "{gone} of {asked} by {way} over {line:?}: {player:?} at {}",
        stage.own(player.feet) / radius
    );
    path.len()
}

fn a_jump_mounts_no_ledge_far_above_its_apex(random: &mut Random, mut player: Player) -> usize {
    let (radius, apex) = (player.radius, player.step / player.radius + random.between(0.1, 4.0));
    let over = random.pick(&[-0.2, 0.31, 0.31, 0.6, 1.0]);
    let ledge = [[-99.0, 0.0], [0.0, 0.0], [0.0, apex + over], [999.0, apex + over]];
    let stage = Stage::new(random, &scaled(&[&ledge], radius), radius);
    let velocity = stage.way(heading(random.between(-0.5, 0.5)) * player.speed(random).max(8.0 * radius));
    player.feet = stage.place(Vec3::X * (-radius * random.between(1.02, 1.1)));
    player.frame(&stage.terrain, Vec3::ZERO);
    player.jump(apex * radius);
    let moves = player.run(&stage.terrain, velocity, 1.5).len();
    let is_on_top = stage.own(player.feet).y > 0.5 * (apex + over) * radius;
    assert!(
        is_on_top == (over < 0.0) || apex + over < player.step / radius + 0.02,
        "{apex} + {over}: {player:?} at {velocity}"
    );
    moves
}

fn it_slides_along_what_stops_it(random: &mut Random, mut player: Player) -> usize {
    let (radius, step, height) = (player.radius, player.step / player.radius, player.height / player.radius);
    let (high, tilt) = (step + random.between(0.05, 4.0), random.pick(&[0.0, 0.0, 0.3, -0.3]));
    let obstacles: [&[[f32; 2]]; 5] = [
        &[[0.0, 0.0], [0.0, high], [99.0, high]],
        &[[0.0, 0.0], [20.0 * random.between(0.05, 0.9), 20.0]],
        &[[0.0, 0.0], [-random.between(1.0, 4.0), 20.0]],
        &[[0.0, (step + height) / 2.0], [0.1, (step + height) / 2.0]],
        &[[-4.0, height + 1.0], [8.0, height - random.between(1.0, 2.0)]],
    ];
    let mut soup = scaled(&[&[[-99.0, 0.0], [99.0, 0.0]], random.pick(&obstacles)], radius);
    soup.0.iter_mut().flatten().for_each(|corner| corner[1] += tilt * corner[2]);
    let mut stage = Stage::new(random, &soup, radius);
    let mut slope = tilt;
    if random.one_in(4) {
        // A higher tile, with no face between it and the lower.
        let (side, cliff) = (400.0 * radius, random.pick(&[high, 3.0 * height]) * radius);
        (stage.terrain, slope) = (Terrain::new(), 0.0);
        for (x, y) in [(-side, 0.0), (0.0, cliff)] {
            let tile = HeightGrid::builder(2, 2)
                .spacing(side, side)
                .origin([x, y, -side / 2.0])
                .build(&[0.0; 4])
                .unwrap();
            stage.terrain.add("tile", tile, stage.placement()).unwrap();
        }
    }
    let own = heading(random.between(0.2, 1.2) * random.pick(&[-1.0, 1.0])) * player.speed(random);
    player.feet = stage.place(Vec3::X * (-4.0 * radius));
    let moves = player.run(&stage.terrain, stage.way(own), 12.0 * radius / own.x).len();
    let before = stage.own(player.feet);
    let path = player.run(&stage.terrain, stage.way(own), 10.0 * player.dt);
    let (after, asked) = (stage.own(player.feet), own.z * player.dt * path.len() as f32);
    let what = format!("{:?} {tilt} at {own}: {player:?} from {before} to {after}", &soup.0[2..]);
    assert!((after.x - before.x).abs() < radius / 8.0 && (after.z - before.z) / asked > 0.85, "{what}");
    assert!(
        (after.y - slope * after.z).abs() < radius / 8.0
            && path.iter().all(|moved| moved.footing == Grounded),
        "{what}"
    );
    assert!(path.iter().any(|moved| moved.wall && moved.contact.is_some()), "{what}");
    moves + path.len()
}

/// At 240 frames a second, these strides along a slope, a ledge, a beam and a roof are shorter than the way back to the gap.
#[test]
fn a_slow_slide_does_not_stall() {
    for seed in [875_770_146, 545_532_008, 596_253_203, 400_218_358, 743_087_301, 634_153_537] {
        hold(it_slides_along_what_stops_it, seed, 1);
    }
}

/// These ledges and beams run along a slope, and are a little higher than a step. The first four are followed
/// downhill, and the last is a wall that leans back.
#[test]
fn a_slope_adds_nothing_to_its_step_and_takes_nothing_from_a_slide() {
    let downhill = [5_883_834, 21_420_912, 54_261_005, 69_370_457];
    for seed in downhill.into_iter().chain([70_376_170, 147_182_551, 183_396_138, 417_996_513, 28_516_336]) {
        hold(it_slides_along_what_stops_it, seed, 1);
    }
}

/// It runs downhill along these ledges, which are less than a step over where its feet were a stride before.
#[test]
fn a_ledge_that_it_cannot_climb_is_no_tread() {
    for seed in [524_855_499, 869_490_379, 1_043_740_055] {
        hold(it_slides_along_what_stops_it, seed, 1);
    }
}

/// It stands on short faces that slope down, before spikes that are nearly a step high.
#[test]
fn rubble_takes_nothing_from_its_step() {
    for seed in [29_070_666, 95_360_615, 109_361_407, 182_548_805] {
        hold(it_crosses_what_is_low_or_narrow, seed, 1);
    }
}

fn under_a_steady_push_it_gets_on_or_is_still(random: &mut Random, mut player: Player) -> usize {
    let (spacing, roughness) =
        (player.radius * random.pick(&[1.0, 3.0, 10.0]), random.pick(&[1.0, 1.5, 2.5]));
    let (ground, middle) = (hills(random, spacing, roughness), 8.0 * spacing);
    player.feet = Vec3::new(middle, 3.0 * spacing, middle) + heading(random.between(0.0, 6.3)) * spacing;
    let (way, speed) = (heading(random.between(0.0, 6.3)), player.speed(random));
    let (mut places, is_inside) =
        (Vec::new(), |feet: Vec3| (feet - middle).with_y(0.0).length() < 0.7 * middle);
    while (places.len() as f32) < 3.0 / player.dt && is_inside(player.feet) {
        places.push(Vec3::from(player.frame(&ground, way * speed).position));
    }
    // It shakes if it keeps coming back to where it has been.
    let last = &places[places.len().saturating_sub((0.5 / player.dt) as usize)..];
    let travelled: f32 = last.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    let spread = last.iter().map(|place| place.distance(last[0])).fold(0.0, f32::max);
    assert!(
        travelled <= 6.0 * spread + 4.0 * player.rounding(),
        "{travelled} within {spread} at {}: {player:?} {:?}",
        way * speed,
        &last[last.len().saturating_sub(6)..]
    );
    places.len()
}

/// A flight of stairs, with the underside of the next one over it. That may end anywhere, with its edge bare.
fn under_a_soffit_it_gets_through_or_slides(random: &mut Random, mut player: Player) -> usize {
    let (radius, tall, step) = (player.radius, player.height / player.radius, player.step / player.radius);
    let (slope, rise) = (random.between(0.3, 0.9), random.between(0.3, 0.9) * step.min(1.0));
    let (tread, count) = (rise / slope, (3.0 / rise).ceil() as u8);
    let steps =
        (0..count).map(f32::from).flat_map(|at| [at, at + 1.0].map(|level| [at * tread, level * rise]));
    let (length, top) = (f32::from(count) * tread, f32::from(count) * rise);
    let stairs: Vec<_> = [[-99.0, 0.0]].into_iter().chain(steps).chain([[99.0, top]]).collect();
    // The manual's headroom over the noses.
    let crown = if tall > step + 2.2 { 0.5 } else { 1.0 };
    let spare = random.pick(&[0.03, 0.03, -0.1, -0.3, -0.6]);
    let soffit = |x: f32| [x, tall + slope * (rise + crown) + spare + rise + slope * x];
    let ends = [length + 3.0, random.between(-length, length).max(-tread)].map(soffit);
    let stage = Stage::new(random, &scaled(&[&stairs, &ends], radius), radius);
    let (is_up, aside) = (random.one_in(2), random.between(-1.0, 1.0));
    let (start, way) = if is_up { ([-tread - 2.0, 0.0], 1.0) } else { ([length + 1.5, top], -1.0) };
    player.feet = stage.place(Vec3::new(start[0], start[1], 0.0) * radius);
    let (velocity, speed) = (heading(aside) * Vec3::new(way, 0.0, 1.0), player.speed(random));
    // It may lose half of its speed.
    let run = length + tread + 3.5;
    let path = player.run(
        &stage.terrain,
        stage.way(velocity * speed),
        2.0 * run * radius / (speed * velocity.x.abs()),
    );
    let (made, asked) =
        (stage.own(player.feet) / radius, velocity * (speed * player.dt * path.len() as f32 / radius));
    assert!(spare < 0.0 || (made.x - start[0]) * way > run, "{slope} {rise} {made}: {player:?}");
    assert!(
        (made.z - asked.z).abs() < 0.1 * asked.length(),
        "{slope} {rise} {spare}: {made} of {asked}, {player:?}"
    );
    let is_back = |pair: &[Advanced]| {
        (stage.own(pair[1].position).x - stage.own(pair[0].position).x) * way < -2.0 * player.rounding()
    };
    assert!(!path.windows(2).any(is_back), "{slope} {rise} {spare}: {player:?}");
    path.len()
}

/// These seeds each make a pit whose gully has other sides a stride further up.
#[test]
fn it_climbs_no_gully_that_it_would_slip_from() {
    for seed in [156_732_861, 244_728_789, 270_940_679, 360_338_270, 459_167_390] {
        hold(under_a_steady_push_it_gets_on_or_is_still, seed, 1);
    }
}

/// In these pits it could walk off an edge and land behind it, shake in a gully, or cross its gap to and fro.
#[test]
fn it_goes_round_in_no_pit() {
    let seeds =
        [595_469_218, 829_729_076, 325_732_240, 2_135_659_285, 2_995_140_031, 2_390_682_761, 3_640_118_824];
    for seed in seeds {
        hold(under_a_steady_push_it_gets_on_or_is_still, seed, 1);
    }
}

/// The hillside drives it back as it falls, but it gets on along it.
#[test]
fn it_walks_off_a_terrace_while_it_pushes_into_the_hillside() {
    for (drop, angle) in
        [0.5, 1.0, 3.0].into_iter().flat_map(|drop| [0.3, 0.8, 1.05].map(|angle| (drop, angle)))
    {
        let mut level = outlines(&[&[[-9.0, -drop], [-drop / 2.0, -drop], [3.0, 6.0]]]);
        level.0.extend(cuboid([-3.0, -4.0, -3.0], [1.0, 0.0, 0.0]).0);
        let mut player = Player::person([-0.2, 0.0, -0.5]);
        player.run(&level.build(), heading(FRAC_PI_2 - angle) * 1.5, 5.0);
        assert!(player.feet.z > 1.0 && (player.feet.y + drop).abs() < 0.01, "{drop} {angle}: {player:?}");
    }
}

fn what_moves_into_it_pushes_it_out(random: &mut Random, mut player: Player) -> usize {
    let (radius, height) = (player.radius, player.height);
    let mut stage = Stage::new(random, &scaled(&[&[[-99.0, 0.0], [4.0, 0.0], [4.0, 20.0]]], radius), radius);
    let (thickness, pace) = (radius * random.pick(&[0.05, 0.3, 3.0]), radius * random.between(0.02, 0.45));
    let is_press = random.one_in(3);
    let (block, way, travel) = match is_press {
        true => (
            cuboid(
                [-9.0 * radius, 1.2 * height, -9.0 * radius],
                [9.0 * radius, 1.2 * height + thickness, 9.0 * radius],
            ),
            Vec3::NEG_Y,
            1.15 * height,
        ),
        false => (
            cuboid(
                [-2.0 * radius - thickness, -radius, -9.0 * radius],
                [-2.0 * radius, 2.0 * height, 9.0 * radius],
            ),
            Vec3::X,
            4.5 * radius,
        ),
    };
    let mover = stage.terrain.add("mover", block.build(), stage.placement()).unwrap();
    player.feet = stage.place(Vec3::ZERO);
    let frames = (travel / pace) as usize;
    let mut was_stuck = false;
    for frame in (0..frames).chain((0..=frames).rev()) {
        let gone = pace * frame as f32;
        stage.terrain.set_offset(mover, stage.place(way * gone)).unwrap();
        let (before, moved) = (player.feet, player.free_frame(&stage.terrain, Vec3::ZERO));
        let (own, room) =
            (stage.own(player.feet), if is_press { 0.2 * height - gone } else { 4.0 * radius - gone });
        let what =
            format!("{is_press} {thickness} at {gone}, with {room} to spare: {player:?} {moved:?} at {own}");
        assert!(
            own.y.abs() < radius / 16.0
                && own.z.abs() < radius / 16.0
                && own.x < 3.0 * radius + player.rounding(),
            "{what}"
        );
        if room > radius / 32.0 {
            assert!(moved.footing == Grounded && (is_press || own.x > gone - radius), "{what}");
            assert!(player.feet == before || moved.contact.is_some(), "{what}");
        } else if room < -radius / 32.0 {
            assert_eq!((moved.footing, player.feet), (Stuck, before), "{what}");
            was_stuck = true;
        }
    }
    assert!(was_stuck);
    2 * frames
}

/// Rounding turns the normals of the two walls, which then seem to open to one side.
#[test]
fn squeezed_between_parallel_walls_it_does_not_move_aside() {
    for seed in [638_366_445, 663_794_354] {
        hold(what_moves_into_it_pushes_it_out, seed, 1);
    }
}

#[test]
fn a_rider_keeps_its_place_on_a_platform_that_goes_any_way() {
    let random = &mut Random::new(3);
    for _ in 0..60 {
        let Player { body, radius, .. } = Player::random(random);
        let (mut world, deck) = (
            Terrain::new(),
            cuboid([-3.0, -0.2, -3.0].map(|part| part * radius), [3.0, 0.0, 3.0].map(|part| part * radius)),
        );
        let platform = world.add("lift", deck.build(), Placement::default()).unwrap();
        let (mut feet, way) = (
            Vec3::X * radius,
            Vec3::from([(); 3].map(|()| random.between(-1.0, 1.0))) * radius * random.pick(&[0.1, 1.0, 9.0]),
        );
        for frame in 1..20_u8 {
            let before = world.layer(platform).unwrap().placement();
            let after = Placement::new(way * f32::from(frame)).yaw(0.05 * f32::from(frame));
            world.set_placement(platform, after).unwrap();
            let carry = Vec3::from(after.to_world(before.to_local(feet))) - feet;
            let moved = body
                .advance_motion(&world, Motion::new(feet, [0.0, -0.01 * radius, 0.0]).carry(platform, carry))
                .unwrap();
            feet = moved.position.into();
            let own = Vec3::from(after.to_local(feet)) / radius;
            assert!(
                (moved.footing, moved.layer, moved.wall) == (Grounded, platform, false)
                    && own.distance(Vec3::X) < 0.01,
                "{moved:?} at {own}"
            );
            assert_eq!(world.blocked_one(Ray::new(feet + Vec3::Y * (radius / 8.0), Vec3::Y)), Status::Miss);
        }
    }
}
