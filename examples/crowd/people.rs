//! The people of the clearing, and where they wish to go.

use glam::{Vec2, Vec3, Vec3Swizzles};
use groundline::{Footing, LayerId};

use crate::PEOPLE;
use crate::level::DECK;

const GRAVITY: f32 = 16.0;
const JUMP: f32 = 6.0;

/// What someone does on reaching a place on the route.
#[derive(Clone, Copy, PartialEq)]
enum Then {
    RunOn,
    Jump,
    /// Waits until the lift is at this height.
    AwaitLift(f32),
}

/// The x and z of each place, how far the crowd spreads around it, and what is done there. Nobody aims for the
/// doorways themselves: they slide along the walls until they find them.
type Route = &'static [([f32; 2], f32, Then)];

const CROWD_ROUTE: Route = &[
    ([-10.0, 4.5], 0.8, Then::RunOn),
    ([-10.0, -4.0], 0.8, Then::RunOn),
    ([-2.0, -4.0], 1.5, Then::RunOn),
    ([7.0, -4.0], 0.7, Then::RunOn),
    ([8.5, -3.3], 0.9, Then::AwaitLift(DECK)),
    ([8.5, -0.5], 1.1, Then::AwaitLift(0.05)),
    ([6.0, 4.0], 2.0, Then::RunOn),
    ([-8.0, 4.0], 0.7, Then::RunOn),
];
/// The places of that route that are reached from the deck.
const UPSTAIRS: std::ops::Range<usize> = 2..6;
const PLAYER_ROUTE: Route = &[
    ([-10.0, 4.5], 0.0, Then::RunOn),
    ([-10.0, -3.0], 0.0, Then::RunOn),
    ([2.0, -2.6], 0.0, Then::Jump),
    ([4.0, 1.0], 0.0, Then::RunOn),
    ([1.8, 0.4], 0.0, Then::Jump),
    ([-2.0, 0.4], 0.0, Then::RunOn),
    ([-3.0, 4.0], 0.0, Then::RunOn),
];

pub struct Person {
    route: Route,
    /// Its own place in the crowd, from -1 to 1, and its speed.
    spread: Vec2,
    speed: f32,
    /// How many places it has reached.
    reached: usize,
    /// Its radius and height.
    pub size: [f32; 2],
    pub feet: Vec3,
    pub rise: f32,
    pub footing: Footing,
    pub layer: LayerId,
}

impl Person {
    pub fn new(number: u8, site: Vec3) -> Self {
        let along = f32::from(number) / f32::from(PEOPLE);
        Self {
            route: if number == 0 { PLAYER_ROUTE } else { CROWD_ROUTE },
            spread: Vec2::from_angle(f32::from(number) * 2.4) * along.sqrt(),
            speed: 4.5 - 2.0 * (along * 7.0).fract(),
            reached: if number == 0 { 0 } else { CROWD_ROUTE.len() - 1 },
            size: [0.3, 1.8].map(|part| part * [1.0, 0.65, 0.85, 1.1][usize::from(number % 4)]),
            feet: site + Vec3::new(if number == 0 { -7.0 } else { 14.0 * along - 3.0 }, 0.0, 4.0),
            rise: 0.0,
            footing: Footing::Airborne,
            layer: LayerId::NONE,
        }
    }

    pub fn laps(&self) -> usize {
        self.reached / self.route.len()
    }

    /// This frame's move. The velocity and gravity are the game's own.
    pub fn steer(&mut self, site: Vec3, lift: f32, dt: f32) -> Vec3 {
        let (feet, (place, spread, then)) = (self.feet - site, self.route[self.reached % self.route.len()]);
        // One that has been pushed off the deck or the lift goes on from the yard.
        if self.route == CROWD_ROUTE && UPSTAIRS.contains(&(self.reached % self.route.len())) && feet.y < 0.02
        {
            self.reached += UPSTAIRS.end - self.reached % self.route.len();
        }
        let way = Vec2::from(place) + self.spread * spread - feet.xz();
        if way.length() < 0.2 + 0.4 * spread.min(1.0) && self.footing == Footing::Grounded {
            self.reached += usize::from(!matches!(then, Then::AwaitLift(height) if height != lift));
            self.rise = if then == Then::Jump { JUMP } else { self.rise };
        }
        self.rise -= GRAVITY * dt;
        let run = way.clamp_length_max(self.speed * dt);
        Vec3::new(run.x, self.rise * dt, run.y)
    }
}
