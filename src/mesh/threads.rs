//! Shares the pieces of a build among threads, if the caller asked for that.

/// Where a build runs. The mesh is the same either way.
#[derive(Clone, Copy, Debug)]
pub(super) enum Threads {
    /// The calling thread only. Rayon is never touched, so its global pool does not start.
    Caller,
    /// Rayon's current pool.
    #[cfg(feature = "rayon")]
    Pool,
}

impl Threads {
    /// Builds two independent parts of a mesh. On a pool, each fills the other's serial stretches.
    pub(super) fn join<A: Send, B: Send>(
        self,
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        match self {
            #[cfg(feature = "rayon")]
            Self::Pool => rayon::join(first, second),
            Self::Caller => (first(), second()),
        }
    }

    /// Builds independent pieces, and gives the results in order.
    pub(super) fn map<T: Send, R: Send>(
        self,
        pieces: Vec<T>,
        build: impl Fn(T) -> R + Send + Sync,
    ) -> Vec<R> {
        match self {
            #[cfg(feature = "rayon")]
            Self::Pool if pieces.len() > 1 => {
                use rayon::prelude::*;
                pieces.into_par_iter().map(build).collect()
            }
            _ => pieces.into_iter().map(build).collect(),
        }
    }
}
