//! Things that move over a ground, built only on its public queries.

mod camera;
mod walker;

pub use camera::{CameraMove, CameraSphere, ChaseBoom, FirstPerson, Obstacles, keep_clearance};
pub use walker::{Moves, Outcome, Walker};
