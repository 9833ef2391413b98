//! Terrains, grid edits and smooth normals on meshes.

#[path = "../common/mod.rs"]
mod common;

mod backends;
mod casts;
mod edits;
mod layers;
mod smooth;
mod tiles;
mod worlds;
