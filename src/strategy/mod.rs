//! Maps that a strategy game draws from its ground, each on a [`Raster`] of the caller's.

mod air;
mod passability;
mod raster;
mod viewshed;

pub use air::AirSurface;
pub use passability::{Passability, Passage};
pub use raster::Raster;
pub use viewshed::{Observers, Viewsheds};
