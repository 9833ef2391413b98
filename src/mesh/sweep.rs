//! A sphere's search through the tree, nearest box first.

use std::array::from_fn;

use super::bvh::tree::{Bvh, FAN, LEAF, Leaf};
use crate::geometry::sphere::{Search, take_least};
use crate::ids::NO_INDEX;
use crate::math::{greater, lesser, widen};
use crate::simd::set_bits;

impl Bvh {
    /// Offers every triangle that the sphere may touch first.
    pub(crate) fn sweep_sphere(&self, search: &mut Search) {
        self.offer_node(search, 0);
    }

    fn offer_node(&self, search: &mut Search, node: u32) {
        let node = &self.nodes[node as usize];
        nearest_first(search, &node.planes, |search, slot| match node.children[slot] {
            leaf if leaf & LEAF != 0 => offer_leaf(search, &self.leaves[(leaf & !LEAF) as usize]),
            node => self.offer_node(search, node),
        });
    }
}

fn offer_leaf(search: &mut Search, leaf: &Leaf) {
    let mut planes = [[[0.0; FAN]; 2]; 3];
    for ([least, greatest], [a, b, c]) in planes.iter_mut().zip(&leaf.coordinates) {
        for slot in 0..FAN {
            let is_used = leaf.triangles[slot] != NO_INDEX;
            least[slot] = if is_used { lesser(lesser(a[slot], b[slot]), c[slot]) } else { f32::INFINITY };
            greatest[slot] = greater(greater(a[slot], b[slot]), c[slot]);
        }
    }
    nearest_first(search, &planes, |search, slot| {
        search.offer_triangle(leaf.triangles[slot], leaf.corners(slot).map(widen));
    });
}

/// Opens boxes in order of rank, for as long as they can hold the winner. They are laid out as a node's are.
#[inline(always)]
fn nearest_first(
    search: &mut Search,
    planes: &[[[f32; FAN]; 2]; 3],
    mut open: impl FnMut(&mut Search, usize),
) {
    // A cheap overlap test with the swept box rules out most boxes, and the slots that are not used.
    let swept = search.swept_box();
    let overlaps = (0..FAN).fold(0, |overlaps, slot| {
        let meets = |axis: usize| {
            (planes[axis][0][slot] <= swept.max[axis]) & (planes[axis][1][slot] >= swept.min[axis])
        };
        let is_used = planes[0][0][slot] <= planes[0][1][slot];
        overlaps | u32::from(meets(0) & meets(1) & meets(2) & is_used) << slot
    });
    let (mut ranks, mut slots, mut len) = ([None; FAN], [0; FAN], 0);
    for slot in set_bits(overlaps) {
        let [min, max] = [0, 1].map(|side| from_fn(|axis| planes[axis][side][slot]));
        (ranks[len], slots[len]) = (search.rank_box(min, max), slot);
        len += usize::from(ranks[len].is_some());
    }
    while let Some((index, _)) = take_least(&mut ranks[..len]).filter(|&(_, rank)| search.wants(rank)) {
        open(search, slots[index]);
    }
}
