//! groundline's C API. cbindgen makes `include/groundline.h` from the public items, with their doc comments.
//!
//! # Safety
//! Every `unsafe fn` here has the contract at the head of that header, which SAFETY comments call *the C
//! contract*: a pointer is null, or valid for as many values as the call is told of, and no other thread
//! writes what the call reads, or uses what it writes.

// The header lists its items in the order of these groups.
mod block;
mod columns;
mod pointers;
mod result;
mod version;

mod grid;
mod ground;
mod mesh;

mod file;
mod map;
mod terrain;

mod region;

mod read_back;

mod probes;
mod sample;
mod scan;

mod bodies;
mod cast;
mod character;
mod separation;

mod raster;
mod sites;
mod viewsheds;

// Re-exported so that the constants that only C uses are not dead code.
pub use character::footing::*;
pub use probes::GROUNDLINE_LIFT_ON;
pub use raster::passage::*;
pub use sample::status::*;
pub use version::*;
