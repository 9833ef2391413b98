//! Bodies that slide along walls, climb stairs, jump and fall.

mod advance;
mod answers;
mod batch;
mod body;
mod foothold;
mod head;
mod motions;
mod mover;
mod place;
mod settings;
mod settle;
mod slide;

pub use answers::{Advanced, Contact, Footing};
pub use motions::{Motion, Motions};
pub use settings::Character;
