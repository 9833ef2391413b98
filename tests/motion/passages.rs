//! The curved passages of ordinary levels: winding stairs, arches, pipes and domes.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};
use groundline::Footing::Grounded;

use crate::common::random::Random;
use crate::common::scenes::Soup;
use crate::level::{FLOOR, cuboid, outlines};
use crate::player::{Player, Stage};

const CASES: u64 = 40;

/// A person at any frame rate, and a speed from a stroll to a sprint.
fn person(random: &mut Random) -> (Player, f32) {
    let dt = 1.0 / random.pick(&[30.0, 60.0, 144.0]);
    (Player { dt, ..Player::person(Vec3::ZERO) }, random.pick(&[1.0, 3.0, 7.0]) * random.between(0.8, 1.2))
}

/// The surface that joins each row of points to the next.
fn loft(rows: impl IntoIterator<Item = Vec<Vec3>>) -> Soup {
    let rows: Vec<_> = rows.into_iter().collect();
    let quads = rows.windows(2).flat_map(|rows| rows[0].windows(2).zip(rows[1].windows(2)));
    Soup(
        quads
            .flat_map(|(a, b)| [[a[0], a[1], b[1]], [a[0], b[1], b[0]]])
            .map(|at| at.map(Vec3::into))
            .collect(),
    )
}

fn around(angle: f32, radius: f32, y: f32) -> Vec3 {
    Quat::from_rotation_y(angle) * Vec3::new(radius, y, 0.0)
}

/// Whether a path turns right back more than once.
fn shakes(places: &[Vec3], rounding: f32) -> bool {
    let moves: Vec<_> = places.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let turns_back = |pair: &&[Vec3]| {
        pair[0].dot(pair[1]) < 0.0 && pair[0].length().min(pair[1].length()) > 2.0 * rounding
    };
    moves.windows(2).filter(turns_back).count() > 1
}

/// Its treads are open, or closed with or without a soffit. Beside the post they are steeper than the body's cone.
#[test]
fn it_keeps_its_footing_up_and_down_a_winding_stair() {
    for seed in (0..CASES).chain([70, 74, 177]) {
        let random = &mut Random::new(seed);
        let (mut player, speed) = person(random);
        let (post, wall, treads) =
            (random.between(0.1, 0.3), random.between(1.1, 1.8), 14 + random.below(8) as u8);
        let (turn, rise, kind) = (TAU / f32::from(treads), random.between(0.17, 0.21), random.below(3));
        let spoke =
            |at: f32, y: f32| vec![around(at * turn, post * 0.9, y), around(at * turn, wall * 1.1, y)];
        let (steps, mut level) = ((0..2 * treads).map(f32::from), outlines(&[FLOOR]));
        if kind == 0 {
            for at in steps.clone() {
                let section = [[0.0, 0.0], [1.1, 0.0], [1.1, -0.04], [0.0, -0.04], [0.0, 0.0]];
                level = level.and(loft(section.map(|[ahead, y]| spoke(at + ahead, (at + 1.0) * rise + y))));
            }
        } else {
            level = level
                .and(loft(steps.clone().flat_map(|at| [spoke(at, at * rise), spoke(at, (at + 1.0) * rise)])));
        }
        if kind == 1 {
            level = level.and(loft(steps.map(|at| spoke(at, at * rise - 0.1))));
        }
        for radius in [post, wall] {
            level = level.and(loft(
                (0..=treads).map(|at| [0.0, 12.0].map(|y| around(f32::from(at) * turn, radius, y)).to_vec()),
            ));
        }
        let (stage, outward) = (Stage::new(random, &level, 0.3), random.between(-0.3, 0.6));
        player.feet = stage.place(around(0.5 * turn, (post + wall) / 2.0, rise));
        for (way, end) in [(1.0, f32::from(2 * treads - 4) * rise), (-1.0, 0.01)] {
            let mut time = 4.0 * TAU * wall / speed;
            while (end - stage.own(player.feet).y) * way > 0.0 {
                let out = stage.own(player.feet).with_y(0.0).normalize();
                let moved = player.frame(
                    &stage.terrain,
                    stage.way(Vec3::Y.cross(out) * way + out * outward).normalize() * speed,
                );
                time -= player.dt;
                assert!(time > 0.0 && moved.footing == Grounded, "{seed}, {way}: {player:?}");
            }
        }
    }
}

#[test]
fn it_slides_along_a_pipe_or_a_vault() {
    for seed in 0..CASES {
        let random = &mut Random::new(seed);
        let (mut player, speed) = person(random);
        let (radius, sides, start) =
            (random.between(1.3, 2.5), 8 + random.below(25) as u8, random.between(0.0, 1.0));
        let floor = random.pick(&[0.0, 0.0, 0.5, 1.0]) * (2.0 * radius - 2.5);
        let ring = (0..=sides).map(|at| (f32::from(at % sides) + start) / f32::from(sides) * TAU);
        let ring: Vec<_> =
            ring.map(|angle| [angle.cos(), angle.sin() + 1.0].map(|part| part * radius)).collect();
        let stage = Stage::new(random, &outlines(&[&ring, &[[-20.0, floor], [20.0, floor]]]), 0.3);
        player.feet = stage.place(Vec3::new(0.0, floor + 0.25, -15.0));
        let velocity = around(-random.between(0.1, 3.0), speed, 0.0);
        let path = player.run(&stage.terrain, stage.way(velocity), 3.0);
        let last = &path[path.len() / 2..];
        let places: Vec<_> = last.iter().map(|moved| stage.own(moved.position).with_z(0.0)).collect();
        assert!(stage.own(player.feet).z + 15.0 > 0.8 * velocity.z * 3.0, "{seed}: {player:?}");
        assert!(
            last.iter().all(|moved| moved.footing == Grounded) && !shakes(&places, player.rounding()),
            "{seed}"
        );
    }
}

/// As on any sphere or cone of quads, those at the pole have a triangle with next to no width.
fn dome(random: &mut Random) -> (Stage, f32) {
    let (radius, tall) = (random.between(2.2, 6.0), random.between(2.1, 4.0));
    let (sides, rings) = (8 + random.below(25) as u8, 1 + random.below(8) as u8);
    let meridian = |side: u8| {
        let latitudes = (0..=rings).map(|ring| f32::from(ring) / f32::from(rings) * PI / 2.0);
        latitudes
            .map(|up| {
                around(f32::from(side % sides) / f32::from(sides) * TAU, radius * up.cos(), tall * up.sin())
            })
            .collect()
    };
    (Stage::new(random, &loft((0..=sides).map(meridian)).and(outlines(&[FLOOR])), 0.3), radius)
}

#[test]
fn its_head_catches_on_no_crease_of_a_dome() {
    for seed in 0..CASES {
        let random = &mut Random::new(seed);
        let ((mut player, speed), (stage, radius)) = (person(random), dome(random));
        player.feet = stage.place(Vec3::ZERO);
        player.run(&stage.terrain, around(random.between(0.0, TAU), speed, 0.0), radius / speed);
        let mut way = 0.0;
        for _ in 0..(1.0 / player.dt) as usize {
            let (before, out) = (player.feet, stage.own(player.feet).with_y(0.0).normalize());
            let moved = player.frame(&stage.terrain, stage.way(Quat::from_rotation_y(0.7) * out * speed));
            assert_eq!(moved.footing, Grounded, "{seed}");
            way += player.feet.distance(before);
        }
        assert!(way > 0.3 * speed, "{seed}: {way} at {speed}");
    }
}

#[test]
fn a_sliver_overhead_takes_no_room() {
    let sliver = [[-2.0, 0.0, -2.0], [2.0, 3.0, 2.0], [2.000_000_2, 3.0, 2.0]];
    for seed in 0..CASES {
        let random = &mut Random::new(seed);
        let stage = Stage::new(random, &outlines(&[FLOOR]).and(Soup(vec![sliver])), 0.3);
        for _ in 0..100 {
            let feet = stage.place(Vec3::new(1.0, 0.0, 1.0) * random.between(0.8, 2.0));
            assert!(
                Player::person(feet).body.has_room_one(&stage.terrain, feet.into()).unwrap(),
                "{seed}: {feet}"
            );
        }
    }
}

#[test]
fn an_arch_lets_it_through() {
    for seed in 0..CASES {
        let random = &mut Random::new(seed);
        let (mut player, speed) = person(random);
        let (half, sides, thick) =
            (random.between(0.4, 0.9), 2 + random.below(15) as u8, random.pick(&[0.0, 0.1, 0.5]));
        let spring = random.between(2.25, 2.4) - half;
        let curve = (0..=sides)
            .map(|at| f32::from(at) / f32::from(sides) * PI)
            .map(|angle| [half * angle.cos(), half * angle.sin()]);
        let outline: Vec<_> = [[half, -spring]].into_iter().chain(curve).chain([[-half, -spring]]).collect();
        let row = |(z, scale): (f32, f32)| {
            outline.iter().map(|&[x, y]| Vec3::new(x * scale, spring + y * scale, z)).collect()
        };
        let wall = loft([(0.0, 20.0), (0.0, 1.0), (thick, 1.0), (thick, 20.0)].map(row));
        let sill = cuboid([-half, -1.0, 0.0], [half, random.pick(&[0.0, 0.05, 0.15]), thick + 0.05]);
        let stage = Stage::new(random, &wall.and(sill).and(outlines(&[FLOOR])), 0.3);
        player.feet = stage.place(Vec3::new(random.between(-2.0, 2.0), 0.0, -random.between(0.5, 2.0)));
        let mut time = 12.0 / speed;
        while stage.own(player.feet).z < 1.0 {
            let way = (2.0 * Vec3::Z - stage.own(player.feet)).with_y(0.0).normalize();
            player.frame(&stage.terrain, stage.way(way * speed));
            time -= player.dt;
            assert!(time > 0.0, "{seed}: {player:?}");
        }
    }
}
