//! Several grids and meshes as one ground.

mod best;
mod border;
mod cast;
mod cast_all;
mod edit;
mod extend;
mod index;
mod layer;
mod layout;
mod lists;
mod pages;
mod path;
mod placement;
mod plan;
mod point;
mod props;
mod region;
mod sample;
mod seams;
mod selection;
mod shape;
mod stitch;
mod storage;
mod sweep;
mod tiles;
mod whole;

pub use layer::{Layer, SharedGround};
pub use placement::Placement;
pub(crate) use plan::Rect;
pub use region::Region;
pub use selection::LayerSelection;
pub(crate) use selection::Layers;
pub(crate) use shape::{BroadPhase, Shape};
pub use storage::Terrain;
