//! From slopes and a heading to a body's normal, angles and rotation.

pub(crate) mod approach;
mod heading;
mod mapped;
mod orient;
mod slopes;
mod vector;

pub(crate) use heading::Turn;
pub(crate) use mapped::map_slopes;
pub(crate) use orient::orient;
pub(crate) use slopes::{BodySlopes, Slopes};
