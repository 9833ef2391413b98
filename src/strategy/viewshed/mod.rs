//! Viewsheds, by a sweep of the horizon outward from each observer.

mod bands;
mod observers;
mod rows;
mod scratch;
mod sweep;
mod worker;

pub use observers::Observers;
pub use scratch::Viewsheds;
