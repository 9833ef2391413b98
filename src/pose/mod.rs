//! From slopes and a heading to a body's normal, angles and rotation.

mod heading;
mod mapped;
mod slopes;

pub(crate) use heading::Turn;
pub(crate) use mapped::map_slopes;
pub(crate) use slopes::{BodySlopes, Slopes};
