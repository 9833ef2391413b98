//! Triangle meshes: packing, the plan index and kernels.

mod builder;
mod bvh;
mod cast;
mod guess;
mod index;
mod inside;
mod record;
mod sample;
mod single;
mod smooth;
mod storage;
mod sweep;
mod tail;
mod threads;

pub use builder::{TriangleMeshBuilder, Winding};
pub(crate) use record::Record;
pub use storage::TriangleMesh;
