//! Several grids and meshes as one ground.

mod bins;
mod cast;
mod edit;
mod index;
mod layer;
mod path;
mod plan;
mod sample;
mod seams;
mod selection;
mod shape;
mod stitch;
mod storage;
mod sweep;
mod visit;

pub use layer::Layer;
pub use selection::LayerSelection;
pub(crate) use selection::Layers;
pub(crate) use shape::{BroadPhase, Shape};
pub use storage::Terrain;
