//! The [`Ground`] trait and the driver behind it: probes, a ground's kernel, feelers, pose, output.

mod driver;
mod each;
mod feelers;
#[cfg(feature = "rayon")]
mod parallel;
mod queries;
mod stance;
mod terrain;
mod view;
mod write;

pub use each::sample_each;
pub use queries::Ground;
pub use terrain::{Layer, LayerSelection, Terrain};
pub(crate) use view::{Sealed, View};
