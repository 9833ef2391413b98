//! Things that move: smoothing and alignment, and walkers and cameras, which use only the public queries.

mod alignment;
mod approach;
mod camera;
mod orient;
mod smoothing;
mod walker;

pub use camera::{CameraMove, CameraSphere, ChaseBoom, FirstPerson, Obstacles, keep_clearance};
pub use smoothing::Smoothing;
pub use walker::{Moves, Outcome, Walker};
