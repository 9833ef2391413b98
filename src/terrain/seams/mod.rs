//! What makes adjoining grids answer as one.
//!
//! Nothing about seams is stored, so a layer comes and goes without touching its neighbours. A query works them
//! out when it falls within a grid's tolerance of a border, which few do.

pub(super) mod border;
mod gaps;
mod ribbons;
