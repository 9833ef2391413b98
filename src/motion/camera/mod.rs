//! Cameras that respect the ground. They are plain values that the caller keeps.

mod boom;
mod checks;
mod clearance;
mod first_person;
mod obstacles;
mod sphere;

pub use boom::ChaseBoom;
pub use clearance::keep_clearance;
pub use first_person::FirstPerson;
pub use obstacles::Obstacles;
pub use sphere::{CameraMove, CameraSphere};
