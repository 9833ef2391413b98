//! A tree of boxes over every triangle, sixteen children to a node, for rays and spheres.

pub(super) mod build;
pub(super) mod packet;
pub(super) mod slab_test;
pub(super) mod split;
pub(super) mod tree;
