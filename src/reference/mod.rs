//! The scalar reference: one lane at a time, in plain code that can be checked by eye.
//!
//! It shares data and constants with the kernels, and no formula but the exact tests of orientation, rays and
//! spheres, which are scalar on every back end. Every back end must give its bits.

pub(crate) mod area;
pub(crate) mod body;
pub(crate) mod exhaustive;
mod footprint;
mod grid;
pub(crate) mod lane;
mod mesh;
mod normal_map;
pub(crate) mod order;
pub(crate) mod orient;
pub(crate) mod pose;
pub(crate) mod scene;
pub(crate) mod separation;
pub(crate) mod smoothing;
mod terrain;
pub(crate) mod trig;
pub(crate) mod viewshed;
