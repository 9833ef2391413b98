//! Random walks of a million moves through each of several real levels, which are kept outside the repository.
//!
//! `TERRAINS=FOLDER cargo test --release --all-features --test levels -- --ignored --nocapture`

#[allow(dead_code, reason = "the benchmarks use the rest")]
#[path = "../benches/common/random.rs"]
mod random;

use std::path::PathBuf;

use glam::Vec3;
use groundline::io::{self, Loaded, Options};
use groundline::{Advanced, Character, Footing, Ground, Probe, Ray, Status};
use random::Random;

const CHARACTERS: usize = 1000;
const MOVES: usize = 1000;

/// A person's scale, from a level's height.
type Scale = fn(f32) -> f32;

/// A level, and a person of 1.8 times `scale` in it.
struct Level {
    ground: Loaded,
    scale: f32,
    person: Character,
    min: Vec3,
    max: Vec3,
}

#[derive(Debug, Default)]
struct Tally {
    grounded: usize,
    against_walls: usize,
    /// The levels are not closed, so some walk off an edge, by moves that each pass the checks.
    off_an_edge: usize,
    faults: usize,
}

impl Level {
    fn load(name: &str, scale: Scale) -> Self {
        let folder = std::env::var_os("TERRAINS").expect("TERRAINS must name the folder of real terrains");
        let ground = io::load(PathBuf::from(folder).join("files").join(name), &Options::new()).unwrap();
        let bounds = ground.bounds().unwrap();
        let (min, max) = (Vec3::from(bounds.min), Vec3::from(bounds.max));
        let scale = scale(max.y - min.y);
        Self { ground, scale, person: Character::new(0.3 * scale, 1.8 * scale).step(0.4 * scale), min, max }
    }

    fn above(&self, feet: Vec3, height: f32) -> Vec3 {
        feet + Vec3::Y * (height * self.scale)
    }

    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        from == to || self.ground.blocked_one(Ray::between(from, to)) == Status::Miss
    }

    /// Whether the body touches nothing, and nothing lies between it and its feet.
    fn has_room(&self, feet: Vec3, radius: f32) -> bool {
        let is_free = |height| {
            self.ground.overlap_one(self.above(feet, height).into(), radius * self.scale).status
                == Status::Miss
        };
        [0.75, 1.0, 1.25, 1.5].into_iter().all(is_free)
            && self.is_clear(self.above(feet, 0.02), self.above(feet, 0.75))
    }

    fn standing_place(&self, random: &mut Random) -> Vec3 {
        let mut places = (0..1_000_000).filter_map(|_| {
            let high = Vec3::from([0, 1, 2].map(|axis| random.between(self.min[axis], self.max[axis])));
            let hit = self.ground.cast_one(Ray::new(high, Vec3::NEG_Y));
            let feet = Vec3::from(hit.point);
            // A ray that starts within a solid meets its underside, which is no floor.
            let floor = self.ground.sample_at(Probe::new(feet.x, feet.z).below(feet.y, 0.01 * self.scale));
            let is_floor = (floor.height - feet.y).abs() < 0.01 * self.scale;
            (is_floor && hit.normal[1].abs() > 0.8 && self.has_room(feet, 0.35)).then_some(feet)
        });
        places.next().expect("the level has a floor with headroom")
    }

    fn advance(&self, from: Vec3, by: Vec3) -> Advanced {
        self.person.advance_one(&self.ground, from.into(), by.into()).unwrap()
    }

    /// Whether clear lines at waist height lead to the end of a move. One that slid round a corner is made again in
    /// short parts, to find them.
    fn is_joined(&self, mut from: Vec3, by: Vec3, to: Vec3) -> bool {
        let sees = |a, b| self.is_clear(self.above(a, 1.1), self.above(b, 1.1));
        let parts = (by.length() / (0.05 * self.scale)).ceil();
        for _ in 0..parts as usize {
            if sees(from, to) {
                return true;
            }
            let next = Vec3::from(self.advance(from, by / parts).position);
            if !sees(from, next) {
                return false;
            }
            from = next;
        }
        sees(from, to)
    }

    /// One character keeps each heading and speed for a while, to press on whatever it meets, and sometimes jumps.
    fn wander(&self, random: &mut Random, tally: &mut Tally) {
        let (mut at, mut way, mut rise) = (self.standing_place(random), Vec3::ZERO, 0.0);
        for _ in 0..MOVES {
            if way == Vec3::ZERO || random.index(40) == 0 {
                let ([x, z], speeds) = (random.direction(), [0.02, 0.08, 0.08, 0.08, 0.08, 0.3, 0.3, 2.0]);
                way = Vec3::new(x, 0.0, z) * speeds[random.index(speeds.len())];
            }
            let by = way.with_y(rise) * self.scale;
            let moved = self.advance(at, by);
            let to = Vec3::from(moved.position);
            let is_sound = !matches!(moved.footing, Footing::Stuck | Footing::Invalid)
                && self.has_room(to, 0.299)
                && self.is_joined(at, by, to);
            if !is_sound && tally.faults < 5 {
                println!("from {at:?} by {by:?}: {moved:?}; room: {}", self.has_room(to, 0.299));
            }
            let (is_grounded, has_left) =
                (moved.footing == Footing::Grounded, self.above(to, 2.0).y < self.min.y);
            tally.grounded += usize::from(is_grounded);
            tally.against_walls += usize::from(moved.wall);
            tally.off_an_edge += usize::from(has_left);
            tally.faults += usize::from(!is_sound);
            rise = match is_grounded {
                true if random.index(100) == 0 => 0.1,
                true => -0.003,
                false => f32::max(rise - 0.003, -1.0),
            };
            (at, rise) = if has_left || !is_sound { (self.standing_place(random), 0.0) } else { (to, rise) };
        }
    }
}

#[test]
#[ignore = "needs the real terrains, and a release build"]
fn no_character_passes_through_a_surface_or_ends_in_one() {
    let levels: [(&str, Scale); 6] = [
        ("recast_dungeon.obj", |_| 1.0),
        ("recast_undulating.obj", |_| 1.0),
        ("godot_truck_town.gltf", |_| 1.0),
        ("dbpro_room.x", |height| height / 14.0),
        ("irrlicht_room.3ds", |height| height / 6.0),
        ("blitz_canyon.x", |height| height / 40.0),
    ];
    let mut faults = 0;
    for (name, scale) in levels {
        let (level, mut random, mut tally) = (Level::load(name, scale), Random::new(1), Tally::default());
        (0..CHARACTERS).for_each(|_| level.wander(&mut random, &mut tally));
        println!("{name}, {} moves: {tally:?}", CHARACTERS * MOVES);
        assert!(tally.grounded > 100_000 && tally.against_walls > 1000, "the walks must meet the level");
        faults += tally.faults;
    }
    assert_eq!(faults, 0);
}
