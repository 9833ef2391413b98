//! Triangle meshes: packing, the plan index and kernels.

mod builder;
pub(crate) mod bvh;
mod guess;
mod index;
mod inside;
mod kernel;
mod queue;
mod record;
mod single;
mod smooth;
mod storage;
mod stragglers;

pub use builder::{TriangleMeshBuilder, Winding};
pub(crate) use queue::Queue;
pub(crate) use record::Record;
pub use storage::TriangleMesh;

/// Maps independent pieces of a build, on rayon's threads if there are several pieces.
fn build_each<T: Send, R: Send>(pieces: Vec<T>, build: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    #[cfg(feature = "rayon")]
    if pieces.len() > 1 {
        use rayon::prelude::*;
        return pieces.into_par_iter().map(build).collect();
    }
    pieces.into_iter().map(build).collect()
}
