//! Puts thousands of units on the ground every frame.

mod error;
pub mod io;

pub use error::Error;
