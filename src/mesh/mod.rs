//! Triangle meshes: packing, the plan index and kernels.

mod barycentric;
mod builder;
mod bvh;
mod cast;
mod cover;
mod index;
mod inside;
mod record;
mod sample;
mod search;
mod shells;
mod smooth;
mod source;
mod storage;
mod sweep;
mod threads;
mod weld;

pub use builder::{TriangleMeshBuilder, Winding};
pub(crate) use bvh::shortlist::{Shortlist, Shortlists};
pub(crate) use record::Record;
pub use storage::TriangleMesh;
