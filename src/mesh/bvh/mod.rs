//! A bounding volume hierarchy (BVH) over every triangle, sixteen children to a node, for rays and spheres.

mod build;
mod bundle;
mod descent;
pub(super) mod filter;
mod overlap;
pub(crate) mod packet;
mod split;
pub(crate) mod tree;
pub(crate) mod visits;
