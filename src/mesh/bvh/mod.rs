//! A bounding volume hierarchy (BVH) over every triangle, sixteen children to a node, for rays and spheres.

mod build;
pub(super) mod filter;
mod filters;
mod overlap;
mod packet;
pub(super) mod shortlist;
mod spheres;
mod split;
pub(super) mod tree;
mod visits;
