//! The [`Ground`] trait, the four stages of a height query, casts and overlaps, and threads.

mod cast;
mod dispatch;
mod each;
mod footprint;
mod fused;
mod ground;
mod load;
mod normal_map;
mod one_unit;
mod overlap;
#[cfg(feature = "rayon")]
mod parallel;
mod pipeline;
mod sample;
mod store;
mod sweep;
mod view;

pub use each::sample_each;
pub use ground::Ground;
pub(crate) use ground::Sealed;
pub(crate) use overlap::Filler;
pub(crate) use overlap::on_this_thread;
#[cfg(feature = "rayon")]
pub(crate) use parallel::on_all_threads;
pub(crate) use view::View;
