//! A grid or a mesh behind one type: a whole ground by itself, or what a layer places.

mod cast;
mod kind;
mod midphase;

pub(crate) use kind::Shape;
pub(crate) use midphase::Midphase;
