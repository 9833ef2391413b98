//! Puts thousands of units on the ground every frame.

mod error;

pub use error::Error;
