//! A grid or a mesh behind one type: a whole ground by itself, or what a layer places.

mod broad_phase;
mod cast;
mod kind;
mod sweep;

pub(crate) use broad_phase::BroadPhase;
pub(crate) use kind::Shape;
