//! Smoothing, orientation, walkers, characters, scans and the struct adapters.

#[path = "../common/mod.rs"]
mod common;

mod allocation;
mod angles;
mod characters;
mod closed_rooms;
mod crowd;
mod each;
mod forms;
mod lanes;
mod level;
mod orientation;
mod scans;
mod smoothing;
mod walkers;
