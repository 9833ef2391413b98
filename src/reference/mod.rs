//! The scalar reference: one lane at a time, in plain code that can be checked by eye.
//!
//! It shares data and constants with the kernels, and no formula but the exact tests of rays, which are
//! scalar on every back end. Every back end must give its bits.

mod footprint;
pub(crate) mod grid;
mod lane;
pub(crate) mod mesh;
mod normal_map;
pub(crate) mod orient;
pub(crate) mod pose;
pub(crate) mod rays;
pub(crate) mod smoothing;
pub(crate) mod spheres;
pub(crate) mod terrain;
pub(crate) mod trig;

pub(crate) use lane::{Scene, sample};

// These three differ from std's on NaN and signed zeros, where std's differ between targets.

pub(crate) fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

pub(crate) fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

pub(crate) fn clamp(value: f32, low: f32, high: f32) -> f32 {
    min(max(value, low), high)
}
