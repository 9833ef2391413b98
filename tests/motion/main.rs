//! Smoothing, orientation, walkers, characters, scans and the struct adapters.

#[path = "../common/mod.rs"]
mod common;

mod allocation;
mod angles;
mod blockouts;
mod buildings;
mod cases;
mod characters;
mod closed_rooms;
mod crowd;
mod each;
mod ends;
mod forms;
mod lanes;
mod level;
mod orientation;
mod passages;
mod player;
mod properties;
mod scans;
mod separation;
mod sheets;
mod smoothing;
mod walkers;
