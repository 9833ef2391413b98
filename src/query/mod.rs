//! The [`Ground`] trait and the driver behind it: probes, a ground's kernel, feelers, pose, output.

mod cast;
mod direct;
mod dispatch;
mod each;
mod footprint;
mod ground;
mod load;
mod normal_map;
mod overlap;
#[cfg(feature = "rayon")]
mod parallel;
mod pipeline;
mod store;
mod view;

pub use each::sample_each;
pub use ground::Ground;
pub(crate) use ground::Sealed;
pub(crate) use overlap::Filler;
pub(crate) use overlap::on_this_thread;
#[cfg(feature = "rayon")]
pub(crate) use parallel::on_all_threads;
pub(crate) use view::View;
