//! What the test targets share. Include it with `#[path = "../common/mod.rs"] mod common;`.
#![allow(dead_code, reason = "each target uses a part")]

pub mod bits;
pub mod query;
pub mod random;
pub mod scenes;
