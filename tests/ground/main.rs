//! Ground queries on grids and meshes.

#[path = "../common/mod.rs"]
mod common;

mod backends;
mod independence;
