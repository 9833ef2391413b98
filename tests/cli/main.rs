//! The `groundline` command, mesh to grid, and normal maps.

mod cast;
mod convert;
mod describe;
mod normal_map;
mod sample;
mod support;
mod tables;
