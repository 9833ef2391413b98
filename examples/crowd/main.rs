//! A crowd runs up stairs, through doorways and down in a lift, while a player leaps off the deck and over a wall.
//!
//!     cargo run --release --example crowd                prints what happened
//!     cargo run --release --example crowd -- crowd.gif   also draws it

#[path = "../common/mod.rs"]
mod common;
mod level;
#[cfg(not(target_family = "wasm"))]
mod shot;

use std::error::Error;

use glam::{Vec2, Vec3, Vec3Swizzles};
use groundline::{Character, Footing, LayerId, Placement};
use level::{DECK, PERIOD, lift_height};

const PERSON: Character = Character::new(0.3, 1.8).step(0.4);
const PEOPLE: u8 = 40;
const DT: f32 = 1.0 / 60.0;
const STEPS_A_FRAME: usize = 5;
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
    ([7.0, -4.0], 0.2, Then::RunOn),
    ([8.5, -3.3], 0.9, Then::AwaitLift(DECK)),
    ([8.5, -0.5], 1.1, Then::AwaitLift(0.05)),
    ([6.0, 4.0], 2.0, Then::RunOn),
    ([-8.0, 4.0], 0.2, Then::RunOn),
];
const PLAYER_ROUTE: Route = &[
    ([-10.0, 4.5], 0.0, Then::RunOn),
    ([-10.0, -3.0], 0.0, Then::RunOn),
    ([2.0, -2.6], 0.0, Then::Jump),
    ([4.0, 1.0], 0.0, Then::RunOn),
    ([1.8, 0.4], 0.0, Then::Jump),
    ([-2.0, 0.4], 0.0, Then::RunOn),
    ([-3.0, 4.0], 0.0, Then::RunOn),
];

struct Person {
    route: Route,
    /// Its own place in the crowd, from -1 to 1, and its speed.
    spread: Vec2,
    speed: f32,
    /// How many places it has reached.
    reached: usize,
    feet: Vec3,
    rise: f32,
    footing: Footing,
    layer: LayerId,
}

impl Person {
    fn new(number: u8) -> Self {
        let along = f32::from(number) / f32::from(PEOPLE);
        Self {
            route: if number == 0 { PLAYER_ROUTE } else { CROWD_ROUTE },
            spread: Vec2::from_angle(f32::from(number) * 2.4) * along.sqrt(),
            speed: 4.5 - 2.0 * (along * 7.0).fract(),
            reached: if number == 0 { 0 } else { CROWD_ROUTE.len() - 1 },
            feet: Vec3::new(if number == 0 { -7.0 } else { 14.0 * along - 3.0 }, 0.0, 4.0),
            rise: 0.0,
            footing: Footing::Airborne,
            layer: LayerId::NONE,
        }
    }

    /// This frame's move. The velocity and gravity are the game's own.
    fn steer(&mut self, lift: f32) -> Vec3 {
        let (place, spread, then) = self.route[self.reached % self.route.len()];
        let way = Vec2::from(place) + self.spread * spread - self.feet.xz();
        if way.length() < 0.2 && self.footing == Footing::Grounded {
            self.reached += usize::from(!matches!(then, Then::AwaitLift(height) if height != lift));
            self.rise = if then == Then::Jump { JUMP } else { self.rise };
        }
        self.rise -= GRAVITY * DT;
        let run = way.clamp_length_max(self.speed * DT);
        Vec3::new(run.x, self.rise * DT, run.y)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let (mut terrain, lift) = level::build()?;
    let mut people: Vec<_> = (0..PEOPLE).map(Person::new).collect();
    let (mut frames, mut rides, mut slides, mut highest) = (Vec::new(), 0, 0, 0.0_f32);
    let steps = (7.0 * PERIOD / DT) as usize;
    for step in 0..steps {
        // Riders are carried by their platform's change of placement.
        let height = lift_height(step as f32 * DT);
        let (before, after) = (terrain.layer(lift)?.placement(), Placement::new([0.0, height, 0.0]));
        terrain.set_placement(lift, after)?;
        for rider in people.iter_mut().filter(|person| person.layer == lift) {
            rider.feet = after.to_world(before.to_local(rider.feet)).into();
            rides += 1;
        }

        let wishes = people.iter_mut().map(|person| (person.steer(height), person));
        let read = |(by, person): &(Vec3, &mut Person)| (person.feet.into(), by.to_array());
        slides += PERSON.advance_each(&terrain, wishes, read, |(_, person), moved| {
            (person.feet, person.footing, person.layer) = (moved.position.into(), moved.footing, moved.layer);
            if moved.footing == Footing::Grounded || moved.ceiling {
                person.rise = 0.0;
            }
        })?;

        highest = highest.max(people[0].feet.y);
        if step >= steps * 5 / 7 && step % STEPS_A_FRAME == 0 {
            frames.push((terrain.clone(), people.iter().map(|person| person.feet).collect::<Vec<_>>()));
        }
    }

    if let Some(lost) =
        people.iter().find(|person| person.reached < 2 * person.route.len() || person.feet.y < 0.0)
    {
        return Err(format!("someone has not been all the way round, and is at {}", lost.feet).into());
    }
    assert!(slides > 0 && rides > 0, "the route must lead along walls and over the lift");
    println!("{PEOPLE} people went round, in {steps} moves each");
    println!("{slides} moves slid along something, and {rides} were made on the lift");
    println!("the player leapt to {highest:.2}, from a deck at {DECK}");

    #[cfg(not(target_family = "wasm"))]
    {
        use common::shapes::Paint;
        let figures = [shot::figure(Paint::Red)?, shot::figure(Paint::Glass)?];
        let shots = frames.into_iter().map(|(level, people)| shot::Shot::new(level, &people, &figures));
        common::film::write_if_asked(
            shots.collect::<Result<Vec<_>, _>>()?.into_iter(),
            STEPS_A_FRAME as f32 * DT,
        )?;
    }
    Ok(())
}
