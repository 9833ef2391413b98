//! The nodes and leaves of the tree.

use bytemuck::{Pod, Zeroable};

use crate::geometry::{Intersections, Line, Triangle};
use crate::mesh::index::MAX_TRIANGLES;
use crate::simd::{MAX_WIDTH, set_bits};

/// The children of a node, and the triangles of a leaf.
pub(crate) const FAN: usize = MAX_WIDTH;

/// Set in a child that is a leaf; the other bits are its index in [`Bvh::leaves`].
pub(crate) const LEAF: u32 = 1 << 31;

/// The boxes of a node's children. A slot that is not used has its least corner above its greatest.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Node {
    /// By axis, the least and then the greatest coordinate of each child.
    pub(crate) planes: [[[f32; FAN]; 2]; 3],
    pub(crate) children: [u32; FAN],
}

/// A copy of some triangles, laid out so that one vector holds the same coordinate of many.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Leaf {
    /// By axis, then by corner.
    pub(crate) coordinates: [[[f32; FAN]; 3]; 3],
    /// The triangles' numbers, then [`NO_INDEX`](crate::NO_INDEX) in the slots that are not used.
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
    /// After this many splits the build halves every run, so that no arrangement of triangles makes the tree
    /// deeper.
    pub(super) const MAX_SAH_DEPTH: usize = 28;
    /// No path from the root has more nodes, whatever the triangles.
    pub(crate) const MAX_DEPTH: usize = Self::MAX_SAH_DEPTH + (MAX_TRIANGLES / FAN).ilog2() as usize + 2;

    pub(crate) fn memory_bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.leaves[..])
    }
}

impl Leaf {
    /// A triangle's corners, in the order given.
    #[inline(always)]
    pub(crate) fn corners(&self, slot: usize) -> [[f32; 3]; 3] {
        let [x, y, z] = &self.coordinates;
        let corner = |corner: usize| [x[corner][slot], y[corner][slot], z[corner][slot]];
        [corner(0), corner(1), corner(2)]
    }

    /// Gives the exact test to each triangle that has a bit in `slots`.
    #[inline(always)]
    pub(crate) fn intersect(&self, slots: u32, line: &Line, intersections: &mut Intersections<'_>) {
        for slot in set_bits(slots) {
            Triangle(self.corners(slot)).intersect(line, self.triangles[slot], intersections);
            if intersections.is_done() {
                return;
            }
        }
    }
}
