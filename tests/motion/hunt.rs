use glam::{Quat, Vec3};
use groundline::Footing::Grounded;
use crate::common::random::Random;
use crate::common::scenes::Soup;
use crate::level::{FLOOR, cuboid, outlines};
use crate::player::{Player, Stage};

fn hunt(kind: usize) {
    let seeds: std::ops::Range<u64> = match std::env::var("S") { Ok(s) => { let s = s.parse().unwrap(); s..s+1 } _ => 0..std::env::var("N").map_or(30, |n| n.parse().unwrap()) };
    let tr = std::env::var("S").is_ok();
    for seed in seeds {
        let random = &mut Random::new(seed);
        let mut level = outlines(&[FLOOR]);
        let q = |random: &mut Random, a: f32, b: f32| (random.between(a, b) * 10.0).round() / 10.0;
        for _ in 0..3 + random.below(8) {
            let (x, z) = (q(random, -2.0, 1.5), q(random, -2.0, 1.5));
            let (w, d) = (random.pick(&[0.1, 0.3, 1.0, 3.0]), random.pick(&[0.1, 0.3, 1.0, 3.0]));
            let (y, h) = match random.below(6) { 0 | 1 => (0.0, q(random, 0.1, 0.5)), 2 => (0.0, q(random, 0.5, 3.0)), 3 => (q(random, 1.6, 2.3), 0.2), 4 => (q(random, 0.1, 0.9), 0.1), _ => (0.0, 0.2) };
            let mut part: Soup = cuboid([x, y, z], [x + w, y + h, z + d]);
            let mut shear = [0.0; 2];
            if kind == 1 && random.one_in(2) { shear[random.below(2)] = random.pick(&[-1.0, -0.5, -0.2, 0.2, 0.5, 1.0]); part = part.map(|[a, b, c]| [a, b + shear[0] * (a - x - w / 2.0) + shear[1] * (c - z - d / 2.0), c]); }
            if tr { println!("box x {x} {:.1} y {y} {:.1} z {z} {:.1} shear {shear:?}", x + w, y + h, z + d); }
            level = level.and(part);
        }
        let stage = Stage::new(random, &level, 0.3);
        let angle = random.between(0.0, 6.28);
        let way = Vec3::new(angle.cos(), 0.0, angle.sin());
        let mut player = Player { dt: 1.0 / random.pick(&[30.0, 60.0, 144.0]), ..Player::person(stage.place(way * -4.5 + way.cross(Vec3::Y) * random.between(-1.0, 1.0))) };
        if !player.body.has_room_one(&stage.terrain, player.feet.into()).unwrap() { continue; }
        let speed = random.pick(&[1.5, 3.0, 7.0]);
        let ok = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            let path = player.run(&stage.terrain, stage.way(way * speed), 14.0 / speed);
            let last: Vec<Vec3> = path[path.len() - 12..].iter().map(|m| stage.own(m.position)).collect();
            if tr { for m in &path[path.len() - 4..] { println!("{:.4} {:?} {:?}", stage.own(m.position), m.footing, m.contact.map(|c| stage.own(stage.place(Vec3::ZERO) + Vec3::from(c.normal)))); } }
            let travelled: f32 = last.windows(2).map(|p| p[0].distance(p[1])).sum();
            let spread = last.iter().map(|p| p.distance(last[0])).fold(0.0, f32::max);
            let what = format!("seed {seed} at {:.3} way {way:.2} stride {:.3}", last[11], speed * player.dt);
            if travelled > 4.0 * spread + 4.0 * player.rounding() { println!("SHAKE{kind} {what} {travelled:.3} {spread:.3}"); }
            else if travelled < 0.02 * 11.0 * speed * player.dt {
                if path[path.len() - 12..].iter().any(|m| m.footing != Grounded) { println!("ALOFT{kind} {what}"); return; }
                for turn in [-1.0_f32, -0.7, -0.35, 0.35, 0.7, 1.0] {
                    let (mut other, e) = (player, Quat::from_rotation_y(turn) * way);
                    other.dt = 0.01;
                    let p = other.run(&stage.terrain, stage.way(e), 0.15);
                    if p.iter().all(|m| !m.wall) { println!("CATCH{kind} {what} turn {turn} to {:.3}", stage.own(other.feet)); break; }
                }
            }
        }));
        if ok.is_err() { println!("PANIC{kind} seed {seed}"); }
    }
}
#[test] fn k0() { hunt(0) }
#[test] fn k1() { hunt(1) }
