//! Moves that are tried on the ground before they are made.

mod kernel;
mod moves;
mod reference;
mod rules;
mod settings;
mod stride;
mod walk;

pub use moves::{Moves, Outcome, Walked};
pub use settings::Walker;
