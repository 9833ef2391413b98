//! Terrains, grid edits, materials, checksums and smooth normals on meshes.

#[path = "../common/mod.rs"]
mod common;

mod backends;
mod bases;
mod bodies;
mod casts;
mod caves;
mod contents;
mod cuts;
mod edits;
mod layers;
mod placements;
mod props;
mod regions;
mod seams;
mod smooth;
mod strides;
mod tiles;
mod towers;
mod worlds;
