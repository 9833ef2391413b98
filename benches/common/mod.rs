//! Scenes, queries and scalar baselines for the benchmarks, the examples and the tests.
//!
//! Include it with `#[path = ".../benches/common/mod.rs"] mod common;`. Nothing here uses the library.
//! Scenes and queries come from integer hashing and plain arithmetic, so they are the same on every platform.

#![allow(dead_code, reason = "each includer uses a part")]

pub mod baseline;
pub mod queries;
pub mod random;
pub mod scenes;
