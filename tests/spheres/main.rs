//! Sphere sweeps and overlaps, models and cameras.

#[path = "../common/mod.rs"]
mod common;

mod accuracy;
mod batches;
mod camera_sphere;
mod cameras;
mod cases;
mod distance;
mod models;
mod worlds;
