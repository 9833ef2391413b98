//! In a clearing of the valley, a crowd of all sizes keeps apart as it runs up stairs, through doorways and down in a
//! lift, while a player leaps off the deck and over a wall. Then 100,000 roam the whole valley, and a frame is timed.
//!
//!     cargo run --release --example crowd                prints what happened
//!     cargo run --release --example crowd -- crowd.gif   also draws it

#[path = "../../benches/common/mod.rs"]
mod common;
#[allow(dead_code, reason = "the other examples draw more shapes")]
#[path = "../common/mod.rs"]
mod drawing;
mod level;
mod people;
mod roam;
mod shot;
#[allow(dead_code, reason = "the benchmarks use the rest")]
#[path = "../../benches/common/valley.rs"]
mod valley;

use std::error::Error;

use glam::Vec3;
use groundline::{Bodies, Character, Column, ColumnMut, Footing, Motion, Placement, Separation};
use level::{DECK, Level, PERIOD, lift_height};
use people::Person;

const PERSON: Character = Character::new(0.3, 1.8).step(0.4);
const PEOPLE: u8 = 32;
const DT: f32 = 1.0 / 60.0;
const STEPS_A_FRAME: usize = 5;

fn main() -> Result<(), Box<dyn Error>> {
    let Level { mut terrain, lift, site, paints } = level::build()?;
    let mut people: Vec<_> = (0..PEOPLE).map(|number| Person::new(number, site)).collect();
    let mut separation = Separation::new(people.len())?;
    let (mut frames, mut rides, mut slides, mut highest) = (Vec::new(), 0, 0, 0.0_f32);
    let steps = (10.0 * PERIOD / DT) as usize;
    for step in 0..steps {
        let height = lift_height(step as f32 * DT);
        let (before, after) = (terrain.layer(lift)?.placement(), Placement::new(site + Vec3::Y * height));
        terrain.set_placement(lift, after)?;

        let mut moves: Vec<[f32; 3]> =
            people.iter_mut().map(|person| person.steer(site, height, DT).into()).collect();
        let (feet, sizes): (Vec<_>, Vec<_>) =
            people.iter().map(|person| (person.feet.to_array(), person.size)).unzip();
        let ([radii, heights], [dx, _, dz]) =
            (Column::new(&sizes).parts(), ColumnMut::new(&mut moves).parts());
        let bodies = Bodies::from_columns(Column::new(&feet).parts(), 0.3, 1.8)
            .radii_column(radii)
            .heights_column(heights);
        separation.push_apart_columns(bodies.weights_column(radii), [dx, dz])?;

        let read = |(person, by): &(&mut Person, [f32; 3])| {
            let motion = Motion::new(person.feet, *by).radius(person.size[0]).height(person.size[1]);
            let carried = Vec3::from(after.to_world(before.to_local(person.feet))) - person.feet;
            if person.layer == lift { motion.carry(lift, carried) } else { motion }
        };
        slides +=
            PERSON.advance_each(&terrain, people.iter_mut().zip(moves), read, |(person, _), moved| {
                (person.feet, person.footing, person.layer) =
                    (moved.position.into(), moved.footing, moved.layer);
                if matches!(moved.footing, Footing::Grounded | Footing::Stuck) || moved.ceiling {
                    person.rise = 0.0;
                }
                rides += usize::from(moved.layer == lift);
            })?;

        highest = highest.max(people[0].feet.y - site.y);
        if step >= steps * 8 / 10 && step % STEPS_A_FRAME == 0 {
            frames.push((
                terrain.clone(),
                people.iter().map(|person| (person.feet, person.size)).collect::<Vec<_>>(),
            ));
        }
    }

    if let Some(lost) = people.iter().find(|person| person.laps() < 2) {
        return Err(format!("someone has not been all the way round, and is at {}", lost.feet - site).into());
    }
    assert!(slides > 0 && rides > 0, "the route must lead along walls and over the lift");
    println!("{PEOPLE} people went round, in {steps} moves each");
    println!("{slides} moves slid along something, and {rides} were made on the lift");
    println!("the player leapt to {highest:.2}, from a deck at {DECK}");
    roam::time(&terrain, PERSON, DT)?;

    let figures = [shot::figure(drawing::shapes::Paint::Red)?, shot::figure(drawing::shapes::Paint::Glass)?];
    let shot = |(level, people): (_, Vec<_>)| shot::Shot::new((level, site, &paints), &people, &figures);
    let shots = frames.into_iter().map(shot).collect::<Result<Vec<_>, _>>()?;
    Ok(drawing::film::write_if_asked(shots.into_iter(), STEPS_A_FRAME as f32 * DT)?)
}
