//! Several grids and meshes as one ground.

mod bins;
mod edit;
mod index;
mod kernel;
mod layer;
mod path;
mod plan;
mod rays;
mod seams;
mod selection;
mod single;
mod spheres;
mod stitch;
mod storage;
mod visit;

pub use layer::Layer;
pub use selection::LayerSelection;
pub(crate) use selection::Layers;
pub use storage::Terrain;
