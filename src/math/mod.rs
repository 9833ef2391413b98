//! Arithmetic with the same bits on every target: trigonometry, exact orientation, vectors, and slopes to a
//! pose.

mod checksum;
mod double;
mod heading;
mod order;
pub(crate) mod orient;
mod slopes;
mod sort;
pub(crate) mod trig;
pub(crate) mod vector;

pub(crate) use checksum::Checksum;
pub(crate) use double::{magnitude, narrow, widen};
pub(crate) use heading::Turn;
pub(crate) use order::{clamp, greater, lesser};
pub(crate) use slopes::{BodySlopes, MAX_SLOPE, Slopes};
pub(crate) use sort::{ordered, sorted_pairs};
