//! One line, or one bundle of them, through the tree: depth first and nearest box first.

use super::filter::Filter;
use super::tree::{Bvh, FAN, LEAF, Leaf, Node};
use crate::math::lesser;
use crate::simd::{Floats, Ints, Mask, Scratch, Simd, enter};

/// What goes down a tree.
pub(in crate::mesh) trait Descent {
    /// The depth beyond which nothing more is wanted, or a negative one to stop.
    fn reach(&self) -> f32;
    /// Which of a vector of a node's boxes it may enter, and a depth that is not past the entry.
    fn enter<S: Simd>(&mut self, s: S, node: &Node, at: usize) -> (S::M, S::F);
    fn visit<S: Simd>(&mut self, s: S, leaf: &Leaf);
}

/// A line, and the exact test of those of a leaf's triangles that have a bit, which gives the new reach.
impl Descent for (Filter, &mut dyn FnMut(&Leaf, u32) -> f32) {
    #[inline(always)]
    fn reach(&self) -> f32 {
        self.0.reach
    }

    #[inline(always)]
    fn enter<S: Simd>(&mut self, s: S, node: &Node, at: usize) -> (S::M, S::F) {
        self.0.slab_test(s, node, at)
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, s: S, leaf: &Leaf) {
        let (filter, exact) = self;
        let candidates = filter.candidates(s, leaf);
        if candidates != 0 {
            filter.reach = lesser(exact(leaf, candidates), filter.reach);
        }
    }
}

impl Bvh {
    /// [`search`](Self::search) for one line.
    #[inline(never)]
    pub(in crate::mesh) fn descend<S: Simd>(
        &self,
        s: S,
        filter: Filter,
        exact: &mut dyn FnMut(&Leaf, u32) -> f32,
    ) {
        self.search(s, &mut (filter, exact));
    }

    #[inline(always)]
    pub(super) fn search<S: Simd>(&self, s: S, lines: &mut impl Descent) {
        // A stack of the children to visit, and the depths at which the line enters them. Zeroed, it holds
        // the root.
        let mut room = Scratch::<2, { (Self::MAX_DEPTH + 1) * FAN }>::new();
        let [children, depths] = room.lanes((self.depth + 1) * FAN);
        let (children, mut waiting): (&mut [u32], usize) = (bytemuck::must_cast_slice_mut(children), 1);
        enter!(
            s,
            while waiting > 0 && lines.reach() >= 0.0 {
                waiting -= 1;
                let child = children[waiting];
                if depths[waiting] > lines.reach() {
                    continue;
                }
                if child & LEAF == 0 {
                    let (node, first) = (&self.nodes[child as usize], waiting);
                    for at in s.vectors(FAN) {
                        let (entered, depth) = lines.enter(s, node, at);
                        s.store_int(children, waiting, s.load_int(&node.children, at).compress(entered));
                        s.store(depths, waiting, depth.to_bits().compress(entered).as_float_bits());
                        waiting += entered.count();
                    }
                    sort_nearest_last(&mut children[first..waiting], &mut depths[first..waiting]);
                    continue;
                }
                lines.visit(s, &self.leaves[(child & !LEAF) as usize]);
            }
        );
    }
}

/// An insertion sort, as a line enters few of a node's boxes.
#[inline(always)]
fn sort_nearest_last(children: &mut [u32], depths: &mut [f32]) {
    for next in 1..depths.len() {
        let (child, depth, mut slot) = (children[next], depths[next], next);
        while slot > 0 && depths[slot - 1] < depth {
            (children[slot], depths[slot]) = (children[slot - 1], depths[slot - 1]);
            slot -= 1;
        }
        (children[slot], depths[slot]) = (child, depth);
    }
}
