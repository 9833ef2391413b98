//! Shares the pieces of a build among threads.

/// Builds two independent parts of a mesh. Together, each fills the other's serial stretches.
pub(super) fn build_both<A: Send, B: Send>(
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
pub(super) fn build_each<T: Send, R: Send>(pieces: Vec<T>, build: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    #[cfg(feature = "rayon")]
    if pieces.len() > 1 {
        use rayon::prelude::*;
        return pieces.into_par_iter().map(build).collect();
    }
    pieces.into_iter().map(build).collect()
}
