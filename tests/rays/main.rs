//! Rays and sight lines on grids and meshes.

#[path = "../common/mod.rs"]
mod common;

mod backends;
mod batches;
mod cases;
mod hostile;
mod nearest;
mod one_surface;
mod packets;
mod support;
mod truth;
