//! Smoothing, orientation, walkers and the struct adapter.

#[path = "../common/mod.rs"]
mod common;

mod allocation;
mod crowd;
mod each;
mod lanes;
mod level;
mod orientation;
mod smoothing;
mod walkers;
