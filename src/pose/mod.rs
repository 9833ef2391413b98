//! From slopes and a heading to a body's normal, angles and rotation.

mod heading;
mod slopes;

pub(crate) use heading::Turn;
pub(crate) use slopes::{BodySlopes, Slopes};
