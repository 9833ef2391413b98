//! Bodies that slide along walls, climb stairs, jump and fall.

mod advance;
mod body;
mod feet;
mod kernel;
mod motions;
mod planes;
mod push_out;
mod settings;
mod slide;
mod strides;

pub use motions::{Advanced, Footing, Motions};
pub use settings::Character;
