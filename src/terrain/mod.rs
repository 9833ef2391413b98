//! Several grids and meshes as one ground.
//!
//! Every query has one shape: the broad phase in [`index`] turns a block of points or segments into pairs of a
//! lane and a layer, a narrow phase answers the pairs, and each lane keeps its best answer.

mod heights;
mod index;
mod layers;
mod rays;
mod rect;
mod seams;
mod view;

pub(crate) use index::{Kinds, PairPacket, SEGMENTS, SegmentRoom, Segments};
pub(crate) use layers::{Frame, Layers, Transform, Transforms};
pub use layers::{Layer, LayerSelection, Placement, Region, SharedGround, Terrain};
pub(crate) use rect::Rect;
pub(crate) use seams::border::Border;
pub(crate) use view::View;
