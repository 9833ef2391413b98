//! Moves that are tried on the ground before they are made.

mod foothold;
mod moves;
mod rules;
mod settings;
mod stride;
mod walk;

pub use moves::{Moves, Outcome, Walked};
pub use settings::Walker;
