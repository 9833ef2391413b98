//! The `groundline` command, mesh to grid, and normal maps.

mod cast;
mod convert;
mod describe;
mod excel;
mod maps;
mod normal_map;
#[cfg(target_os = "linux")]
mod pressure;
mod sample;
mod strategy;
mod support;
mod tables;
