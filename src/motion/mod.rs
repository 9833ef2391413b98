//! Things that move over a ground, built only on its public queries.

mod walker;

pub use walker::{Moves, Outcome, Walker};
