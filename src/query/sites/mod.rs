//! Takes sites through a ground, a block at a time: the broad phase pairs them with layers, and each pair with a grid is
//! surveyed, and each with a mesh tested.

mod lattice;
mod pairs;
mod strata;
mod survey;
mod touching;

pub(crate) use pairs::SiteBlock;
