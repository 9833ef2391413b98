//! A terrain's layers: where each stands, which of them a query sees, and edits.

pub(super) mod edit;
pub(super) mod frame;
pub(super) mod layer;
pub(super) mod placement;
pub(super) mod region;
pub(super) mod selection;
pub(super) mod storage;
pub(super) mod transform;

pub(crate) use frame::Frame;
pub use layer::{Layer, SharedGround};
pub use placement::Placement;
pub use region::Region;
pub use selection::LayerSelection;
pub(crate) use selection::Layers;
pub use storage::Terrain;
pub(crate) use transform::{Transform, Transforms};
