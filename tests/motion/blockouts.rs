//! Levels as a designer blocks them out: boxes of round sizes at round places, whose faces meet and line up exactly.

use std::f32::consts::TAU;

use glam::Vec3;

use crate::common::random::Random;
use crate::common::scenes::Soup;
use crate::level::{FLOOR, cuboid, outlines};
use crate::player::{Player, Stage};

/// A kerb, a wall, a beam at about a person's height or a shelf. Half of them slope.
fn part(random: &mut Random) -> Soup {
    let round = |random: &mut Random, low: f32, high: f32| (random.between(low, high) * 10.0).round() / 10.0;
    let [x, z] = [(); 2].map(|()| round(random, -2.0, 1.5));
    let [width, depth] = [(); 2].map(|()| random.pick(&[0.1, 0.3, 1.0, 3.0]));
    let (y, height) = match random.below(6) {
        0..3 => (0.0, round(random, 0.1, 0.5)),
        3 => (0.0, round(random, 0.5, 3.0)),
        4 => (round(random, 1.6, 2.3), 0.2),
        _ => (round(random, 0.1, 0.9), 0.1),
    };
    let mut slopes = [0.0; 2];
    if random.one_in(2) {
        slopes[random.below(2)] = random.pick(&[-1.0, -0.5, -0.2, 0.2, 0.5, 1.0]);
    }
    let rise = |a: f32, c: f32| slopes[0] * (a - x - width / 2.0) + slopes[1] * (c - z - depth / 2.0);
    cuboid([x, y, z], [x + width, y + height, z + depth]).map(|[a, b, c]| [a, b + rise(a, c), c])
}

/// [`Player::frame`] checks that every move ends with room.
#[test]
fn a_steady_push_ends_with_room_and_does_not_shake() {
    for seed in 0..300 {
        let random = &mut Random::new(seed);
        let level = (0..3 + random.below(8)).fold(outlines(&[FLOOR]), |level, _| level.and(part(random)));
        let (stage, angle) = (Stage::new(random, &level, 0.3), random.between(0.0, TAU));
        let way = Vec3::new(angle.cos(), 0.0, angle.sin());
        let feet = stage.place(way * -7.0 + way.cross(Vec3::Y) * random.between(-1.0, 1.0));
        let mut player = Player { dt: 1.0 / random.pick(&[30.0, 60.0, 144.0]), ..Player::person(feet) };
        let speed = random.pick(&[1.5, 3.0, 7.0]);
        let path = player.run(&stage.terrain, stage.way(way * speed), 14.0 / speed);
        let last: Vec<_> = path[path.len() - 12..].iter().map(|moved| Vec3::from(moved.position)).collect();
        let travelled: f32 = last.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let spread = last.iter().map(|place| place.distance(last[0])).fold(0.0, f32::max);
        assert!(travelled <= 4.0 * (spread + player.rounding()), "{seed}: {last:?}");
    }
}
