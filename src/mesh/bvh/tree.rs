//! The nodes and leaves of the tree.

use bytemuck::{Pod, Zeroable};

use crate::simd::MAX_WIDTH;

/// The children of a node, and the triangles of a leaf.
pub(crate) const FAN: usize = MAX_WIDTH;

/// Set in a child that is a leaf; the other bits are its place in the list.
pub(crate) const LEAF: u32 = 1 << 31;

/// The boxes of a node's children. A slot that is not used has its least corner above its greatest.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Node {
    /// By axis, the least and then the greatest coordinate of each child.
    pub(crate) planes: [[[f32; FAN]; 2]; 3],
    pub(crate) children: [u32; FAN],
}

/// A copy of some triangles, a lane each.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Leaf {
    /// By axis, then by corner.
    pub(in crate::mesh) coordinates: [[[f32; FAN]; 3]; 3],
    /// The triangles' numbers, then [`NO_INDEX`](crate::NO_INDEX) in the lanes that are not used.
    pub(crate) triangles: [u32; FAN],
}

#[derive(Clone)]
pub(crate) struct Bvh {
    /// The first is the root, which even an empty mesh has.
    pub(crate) nodes: Vec<Node>,
    pub(crate) leaves: Vec<Leaf>,
    /// The most nodes on a path from the root: at most [`Self::MAX_DEPTH`].
    pub(crate) depth: usize,
}

impl Bvh {
    /// No path from the root has more nodes, whatever the triangles.
    pub(crate) const MAX_DEPTH: usize = super::split::MAX_DEPTH + 1;

    pub(crate) fn memory_bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.leaves[..])
    }
}

impl Leaf {
    /// A triangle's corners, in the order given.
    #[inline(always)]
    pub(crate) fn corners(&self, lane: usize) -> [[f32; 3]; 3] {
        let [x, y, z] = &self.coordinates;
        let corner = |corner: usize| [x[corner][lane], y[corner][lane], z[corner][lane]];
        [corner(0), corner(1), corner(2)]
    }
}
