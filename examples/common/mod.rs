//! What the examples that draw a film share: shapes to build with, and a small ray caster.

#[cfg(not(target_family = "wasm"))]
pub mod film;
#[cfg(not(target_family = "wasm"))]
pub mod picture;
pub mod shapes;
