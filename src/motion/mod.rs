//! Things that move: smoothing and alignment, and walkers, characters and cameras, which work on any ground.

mod alignment;
mod approach;
mod camera;
mod character;
mod orient;
mod separation;
mod smoothing;
mod survey;
mod walker;

pub use camera::{CameraMove, CameraSphere, ChaseBoom, FirstPerson, Obstacles, keep_clearance};
pub use character::{Advanced, Character, Contact, Footing, Motion, Motions};
pub use separation::Separation;
pub use smoothing::Smoothing;
pub use walker::{Moves, Outcome, Walked, Walker};
