//! A path finder's map of where a kind of unit can go.

mod fill;
mod judge;
mod settings;
mod ways;

pub use settings::{Passability, Passage};
