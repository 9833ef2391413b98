//! Things that move: smoothing and alignment, and walkers, characters and cameras, which work on any ground.

mod alignment;
mod approach;
mod camera;
mod character;
mod foothold;
mod orient;
mod smoothing;
mod walker;

pub use camera::{CameraMove, CameraSphere, ChaseBoom, FirstPerson, Obstacles, keep_clearance};
pub use character::{Advanced, Character, Footing, Motions};
pub use smoothing::Smoothing;
pub use walker::{Moves, Outcome, Walked, Walker};
