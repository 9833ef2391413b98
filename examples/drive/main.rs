//! A car and a chase camera: over hills, under a bridge and over it.
//!
//!     cargo run --release --example drive              prints the lap
//!     cargo run --release --example drive -- lap.gif   also draws it

#[path = "../common/mod.rs"]
mod common;
#[cfg(not(target_family = "wasm"))]
mod shot;
mod world;

use std::error::Error;
use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use groundline::{ChaseBoom, Footprint, Forward, Ground, Probe};
use world::World;

const FRAMES: usize = 113;
const SECONDS_A_FRAME: f32 = 0.09;
const STEPS_A_FRAME: usize = 5;
const BOOM_LENGTH: f32 = 13.0;

/// The car and the camera at one moment.
struct Frame {
    position: Vec3,
    rotation: Quat,
    camera: Vec3,
    boom: f32,
}

/// Drives two laps and gives the second, by when the camera has settled.
fn drive(world: &World) -> Result<Vec<Frame>, Box<dyn Error>> {
    let (steps, dt) = (FRAMES * STEPS_A_FRAME, SECONDS_A_FRAME / STEPS_A_FRAME as f32);
    let mut boom = ChaseBoom::new(BOOM_LENGTH, 0.5)?;
    let (mut position, mut behind) = (world.road.at(world::START), Vec3::Z);
    let mut frames = Vec::new();
    for step in 1..=2 * steps {
        let next = world.road.at(world::START + step as f32 / steps as f32);
        let heading = (next - position).with_y(0.0);

        // `below` keeps the car on its own storey; the footprint tilts it as four wheels would.
        let probe = Probe::new(next.x, next.z)
            .below(position.y, 0.3 + heading.length())
            .direction(heading.x, heading.z, Forward::PlusZ)
            .footprint(Footprint::wheels(2.6, 2.0));
        let pose = world.terrain.sample_at(probe);
        if !pose.status.is_ground() {
            return Err(format!("the car left the ground at {next}").into());
        }
        position = next.with_y(pose.height);

        // The boom trails the heading, and shortens when a hill, a tree or the bridge is in the way.
        behind = behind.lerp(-heading.normalize(), 1.0 - (-0.6 * TAU * dt).exp()).normalize();
        let camera = boom.update(&world.terrain, position + 2.0 * Vec3::Y, behind.with_y(0.36), dt)?;

        if step > steps && step % STEPS_A_FRAME == 0 {
            let rotation = Quat::from_array(pose.rotation);
            frames.push(Frame { position, rotation, camera: camera.into(), boom: boom.reach() });
        }
    }
    Ok(frames)
}

fn main() -> Result<(), Box<dyn Error>> {
    let world = World::new()?;
    let frames = drive(&world)?;

    let crossing = frames.iter().filter(|frame| frame.position.with_y(0.0).length() < 1.5);
    let (under, over): (Vec<_>, Vec<_>) = crossing.partition(|frame| frame.position.y < world::DECK / 2.0);
    let (Some(under), Some(over)) = (under.first(), over.first()) else {
        return Err("the car did not pass both under the bridge and over it".into());
    };
    let shortest = frames.iter().map(|frame| frame.boom).fold(BOOM_LENGTH, f32::min);
    let steepest =
        frames.iter().map(|frame| (frame.rotation * Vec3::Y).angle_between(Vec3::Y)).fold(0.0, f32::max);
    println!("under the bridge at height {:.2}, over it at {:.2}", under.position.y, over.position.y);
    println!("the car tilted by up to {:.0} degrees", steepest.to_degrees());
    println!("the boom shortened from {BOOM_LENGTH} to {shortest:.1}");

    #[cfg(not(target_family = "wasm"))]
    {
        let car = common::shapes::car()?;
        let shots = frames.iter().map(|frame| shot::Shot { world: &world, car: &car, frame });
        common::film::write_if_asked(shots, SECONDS_A_FRAME)?;
    }
    Ok(())
}
