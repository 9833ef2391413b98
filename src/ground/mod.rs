//! The [`Ground`] trait and the driver behind it: probes, a ground's kernel, feelers, pose, output.

mod cast;
mod direct;
mod driver;
mod each;
mod feelers;
mod overlap;
#[cfg(feature = "rayon")]
mod parallel;
mod queries;
mod stance;
mod terrain;
mod touch;
mod trace;
mod view;
mod write;

pub use each::sample_each;
pub(crate) use overlap::{Filler, on_this_thread};
#[cfg(feature = "rayon")]
pub(crate) use parallel::on_all_threads;
pub use queries::Ground;
pub use terrain::{Layer, LayerSelection, Terrain};
pub(crate) use view::{Sealed, View};
