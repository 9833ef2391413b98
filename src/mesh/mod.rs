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

/// Builds two independent parts of a mesh. Together, each fills the other's serial stretches.
fn build_both<A: Send, B: Send>(
    triangles: usize,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    match triangles {
        #[cfg(feature = "rayon")]
        4096.. => rayon::join(first, second),
        _ => (first(), second()),
    }
}

/// Maps independent pieces of a build, on rayon's threads if there are several pieces.
fn build_each<T: Send, R: Send>(pieces: Vec<T>, build: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    #[cfg(feature = "rayon")]
    if pieces.len() > 1 {
        use rayon::prelude::*;
        return pieces.into_par_iter().map(build).collect();
    }
    pieces.into_iter().map(build).collect()
}
