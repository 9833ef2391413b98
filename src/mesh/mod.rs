//! Triangle meshes: packing, the plan index and kernels.

mod barycentric;
mod builder;
pub(crate) mod bvh;
mod cast;
mod cover;
mod exact;
mod floors;
mod grades;
mod index;
mod inside;
mod outline;
mod record;
mod sample;
mod search;
mod shells;
mod smooth;
mod source;
mod storage;
mod threads;
mod tilted;
mod weld;

pub use builder::TriangleMeshBuilder;
pub use floors::Winding;
pub(crate) use grades::Grades;
pub(crate) use outline::Outline;
pub(crate) use record::Record;
pub(crate) use sample::PAIRS;
pub(crate) use search::Wanted;
pub use storage::TriangleMesh;
pub(crate) use tilted::{Pose, Tilted};
