//! The guide's loop around a character, and the random bodies, frame rates and places that properties are held over.

use glam::{Quat, Vec3};
use groundline::{Advanced, Character, Footing, Ground, Placement, Terrain};

use crate::common::random::Random;
use crate::common::scenes::Soup;

pub const GRAVITY: f32 = 9.8;

/// A character with gravity. Its speeds are for a second.
#[derive(Clone, Copy, Debug)]
pub struct Player {
    pub body: Character,
    pub radius: f32,
    pub height: f32,
    pub step: f32,
    pub dt: f32,
    pub feet: Vec3,
    pub rise: f32,
    pub footing: Footing,
}

impl Player {
    pub fn new([radius, height, step]: [f32; 3], feet: impl Into<Vec3>) -> Self {
        let (body, feet) = (Character::new(radius, height).step(step), feet.into());
        Self { body, radius, height, step, dt: 1.0 / 60.0, feet, rise: 0.0, footing: Footing::Airborne }
    }

    pub fn person(feet: impl Into<Vec3>) -> Self {
        Self::new([0.3, 1.8, 0.4], feet)
    }

    /// From a mouse to a giant, squat or thin, at 15 to 240 frames a second.
    pub fn random(random: &mut Random) -> Self {
        let radius = random.pick(&[0.05, 0.3, 0.3, 2.0]) * random.between(0.6, 1.7);
        let height = radius * random.pick(&[2.0, 2.5, 4.0, 6.0, 10.0]);
        let step = (radius * random.between(0.3, 2.2)).min(0.6 * height);
        Self {
            dt: 1.0 / random.pick(&[15.0, 30.0, 60.0, 60.0, 144.0, 240.0]),
            ..Self::new([radius, height, step], Vec3::ZERO)
        }
    }

    /// From a stroll to a sprint.
    pub fn speed(&self, random: &mut Random) -> f32 {
        self.radius * random.pick(&[2.0, 5.0, 5.0, 15.0, 50.0]) * random.between(0.8, 1.2)
    }

    /// In proportion to its size, so that a fall takes as many frames for any.
    pub fn gravity(&self) -> f32 {
        GRAVITY * self.radius / 0.3
    }

    /// One frame at a velocity in plan. The move must be no longer than asked, but for a step or a snap, and the body
    /// must end clear of all surfaces and on the side of them where it began.
    #[track_caller]
    pub fn frame(&mut self, ground: &dyn Ground, velocity: Vec3) -> Advanced {
        let (before, moved) = (*self, self.free_frame(ground, velocity));
        let (asked, made) =
            (velocity.with_y(before.rise - self.gravity() * self.dt) * self.dt, self.feet - before.feet);
        let (rounding, run) = (self.rounding(), asked.with_y(0.0).length());
        let what = format_args!("{before:?} at {velocity}: {moved:?}");
        assert!(made.with_y(0.0).length() <= asked.length() + rounding, "too far: {what}");
        // One that ended its last move within its gap of the ground begins this one on it.
        let began = || self.body.advance_one(ground, before.feet.into(), [0.0; 3]).unwrap().footing;
        if self.footing != Footing::Grounded
            && before.footing != Footing::Grounded
            && run < self.radius / 3.0
            && began() != Footing::Grounded
        {
            assert!(made.length() <= asked.length() + rounding, "too far through the air: {what}");
        }
        // Spheres that fit the cylinder and its cone, of which the lowest touches the cone's side.
        let (lowest, radius) =
            (1.42 * self.radius, (self.radius - rounding).min((self.height - 1.42 * self.radius) * 0.99));
        for y in [lowest, (lowest + self.height - radius) / 2.0, self.height - radius - rounding] {
            let hit = ground.overlap_one((self.feet + Vec3::Y * y).into(), 0.96 * radius.min(y / 1.42));
            assert!(!hit.status.is_ground(), "in a surface at {y}: {what}, {hit:?}");
        }
        assert!(self.body.has_room_one(ground, moved.position).unwrap(), "with no room: {what}");
        assert!(!matches!(self.footing, Footing::Stuck | Footing::Invalid), "{what}");
        moved
    }

    /// A frame with no checks, for a world that moves.
    pub fn free_frame(&mut self, ground: &dyn Ground, velocity: Vec3) -> Advanced {
        self.rise -= self.gravity() * self.dt;
        let by = velocity.with_y(self.rise) * self.dt;
        let moved = self.body.advance_one(ground, self.feet.into(), by.into()).unwrap();
        if matches!(moved.footing, Footing::Grounded | Footing::Stuck) || (moved.ceiling && self.rise > 0.0) {
            self.rise = 0.0;
        }
        (self.feet, self.footing) = (moved.position.into(), moved.footing);
        moved
    }

    /// The frames of so many seconds.
    #[track_caller]
    pub fn run(&mut self, ground: &dyn Ground, velocity: Vec3, seconds: f32) -> Vec<Advanced> {
        let mut path = Vec::new();
        for _ in 0..(seconds / self.dt).ceil() as usize {
            path.push(self.frame(ground, velocity));
        }
        path
    }

    /// Takes off for an apex this high, allowing for the frame rate.
    pub fn jump(&mut self, apex: f32) {
        self.rise = (2.0 * self.gravity() * apex).sqrt() + self.gravity() * self.dt / 2.0;
    }

    /// The gap that it keeps, which covers the rounding of its place.
    pub fn rounding(&self) -> f32 {
        (self.radius / 256.0).max(self.feet.abs().max_element() * 1e-6) * 1.5
    }
}

/// A level that is turned about y and moved, so that no test leans on an axis or on zero.
pub struct Stage {
    pub terrain: Terrain,
    yaw: f32,
    turn: Quat,
    offset: Vec3,
}

impl Stage {
    pub fn new(random: &mut Random, soup: &Soup, radius: f32) -> Self {
        let (yaw, far) = (random.between(-3.0, 3.0), random.pick(&[0.0, 20.0, 600.0]) * radius);
        let (mut terrain, offset) = (Terrain::new(), Vec3::new(far, far / 10.0, -far / 2.0));
        terrain.add("level", soup.build(), Placement::new(offset).yaw(yaw)).unwrap();
        Self { terrain, yaw, turn: Quat::from_rotation_y(yaw), offset }
    }

    pub fn placement(&self) -> Placement {
        Placement::new(self.offset).yaw(self.yaw)
    }

    pub fn place(&self, own: Vec3) -> Vec3 {
        self.turn * own + self.offset
    }

    pub fn way(&self, own: Vec3) -> Vec3 {
        self.turn * own
    }

    pub fn own(&self, place: impl Into<Vec3>) -> Vec3 {
        self.turn.inverse() * (place.into() - self.offset)
    }
}
