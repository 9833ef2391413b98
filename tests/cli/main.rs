//! The `groundline` command, mesh to grid, and normal maps.

mod convert;
mod describe;
mod normal_map;
mod sample;
mod support;
mod tables;
