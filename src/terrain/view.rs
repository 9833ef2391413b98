//! The kinds of ground, behind one plain value, so that no kernel is compiled in a user's crate.

use super::layers::Layers;
use crate::shape::Shape;

/// A borrowed ground. Other crates cannot name it.
#[derive(Clone, Copy, Debug)]
pub enum View<'a> {
    Shape(Shape<'a>),
    Terrain(Layers<'a>),
}
