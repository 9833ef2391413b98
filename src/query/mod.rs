//! The [`Ground`] trait, the four stages of a height query, casts and overlaps, and threads.

mod cast;
mod cast_each;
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
mod scan;
mod store;
mod storey;
mod structs;
mod sweep;
mod view;

pub use cast_each::cast_each;
pub use each::sample_each;
pub use ground::Ground;
pub(crate) use ground::Sealed;
pub(crate) use overlap::Filler;
pub(crate) use overlap::on_this_thread;
#[cfg(feature = "rayon")]
pub(crate) use parallel::{Split, on_all_threads, share};
pub(crate) use structs::{STRUCTS, in_blocks};
pub(crate) use sweep::Sweeper;
pub(crate) use view::View;
