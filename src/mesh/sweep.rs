//! A sphere's search through the tree, nearest child first.

use std::array::from_fn;

use super::bvh::tree::{Bvh, FAN, LEAF, Leaf};
use crate::batch::Bounds;
use crate::geometry::sphere::{Search, take_least};
use crate::ids::NO_INDEX;
use crate::math::widen;

impl Bvh {
    /// Offers every triangle that the sphere may touch first.
    pub(crate) fn sweep_sphere(&self, search: &mut Search) {
        self.offer_node(search, 0);
    }

    fn offer_node(&self, search: &mut Search, node: u32) {
        let (node, swept) = (&self.nodes[node as usize], search.swept_box());
        let mut ranks: [_; FAN] = from_fn(|child| {
            let [min, max] = [0, 1].map(|side| from_fn(|axis| node.planes[axis][side][child]));
            rank_within(search, &swept, Bounds { min, max })
        });
        while let Some((child, _)) = take_least(&mut ranks).filter(|&(_, rank)| search.wants(rank)) {
            match node.children[child] {
                leaf if leaf & LEAF != 0 => offer_leaf(search, &self.leaves[(leaf & !LEAF) as usize]),
                node => self.offer_node(search, node),
            }
        }
    }
}

fn offer_leaf(search: &mut Search, leaf: &Leaf) {
    let swept = search.swept_box();
    for (slot, &number) in leaf.triangles.iter().enumerate().take_while(|&(_, &number)| number != NO_INDEX) {
        let corners = leaf.corners(slot);
        if Bounds::around(corners).and_then(|bounds| rank_within(search, &swept, bounds)).is_some() {
            search.offer_triangle(number, corners.map(widen));
        }
    }
}

/// [`Search::rank_box`], after a cheap overlap test with the swept box that rules out most boxes and unused slots.
#[inline(always)]
fn rank_within(search: &Search, swept: &Bounds, Bounds { min, max }: Bounds) -> Option<f64> {
    let meets = |axis: usize| (min[axis] <= swept.max[axis]) & (max[axis] >= swept.min[axis]);
    if meets(0) & meets(1) & meets(2) & (min[0] <= max[0]) { search.rank_box(min, max) } else { None }
}
