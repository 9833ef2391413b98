//! One sphere through a mesh's tree, depth first and nearest box first.

use std::array::from_fn;

use super::candidates::Candidates;
use super::convex::Triangles;
use super::exact::search::{Search, take_least};
use crate::math::widen;
use crate::mesh::TriangleMesh;
use crate::mesh::bvh::tree::{Bvh, FAN, LEAF, Leaf};
use crate::simd::{Engine, Mask, Simd, dispatch, enter, prefetch_whole, set_bits};

/// A short path that meets no more of a node's boxes opens them in any order, as ranking them costs more.
const FEW_BOXES: u32 = 4;

impl TriangleMesh {
    /// Offers every triangle that the sphere may touch first.
    pub(super) fn sweep_sphere(&self, engine: Engine, search: &mut Search) {
        let Some(bvh) = &self.bvh else { return };
        dispatch!(engine, |s| bvh.offer_node(s, search, 0));
    }
}

impl Bvh {
    #[inline(always)]
    fn offer_node<S: Simd>(&self, s: S, search: &mut Search, node: u32) {
        let (node, swept) = (&self.nodes[node as usize], search.swept_box());
        let mut overlaps = node.overlapping(s, &swept);
        // Depth first, each child waits on memory. This at least lets the waits overlap.
        set_bits(overlaps).take(FEW_BOXES as usize).for_each(|slot| self.prefetch(node.children[slot]));
        let mut ranks = None;
        if overlaps.count_ones() > FEW_BOXES || !search.is_short() {
            let ranks = ranks.insert([None; FAN]);
            for slot in set_bits(overlaps) {
                let [min, max] = [0, 1].map(|side| from_fn(|axis| node.planes[axis][side][slot]));
                ranks[slot] = search.rank_box(min, max);
            }
        }
        while overlaps != 0 {
            let slot = match ranks.as_mut().map(|ranks| take_least(ranks)) {
                None => overlaps.trailing_zeros() as usize,
                Some(Some((slot, rank))) if search.wants(rank) => slot,
                Some(_) => return,
            };
            overlaps ^= 1 << slot;
            match node.children[slot] {
                leaf if leaf & LEAF != 0 => enter!(s, self.leaves[(leaf & !LEAF) as usize].offer(s, search)),
                node => self.offer_child(s, search, node),
            }
        }
    }

    /// Breaks the recursion, which cannot be inlined.
    #[inline(never)]
    fn offer_child<S: Simd>(&self, s: S, search: &mut Search, node: u32) {
        enter!(s, self.offer_node(s, search, node));
    }

    #[inline(always)]
    fn prefetch(&self, child: u32) {
        match child & LEAF {
            0 => prefetch_whole(&self.nodes[child as usize]),
            _ => prefetch_whole(&self.leaves[(child & !LEAF) as usize]),
        }
    }
}

impl Leaf {
    #[inline(always)]
    fn offer<S: Simd>(&self, s: S, search: &mut Search) {
        let (swept, origin, mut candidates) =
            (search.swept_box(), search.filter(s).origin, Candidates::new());
        let stretch = search.sphere.stretch.as_vec3().to_array();
        for at in s.vectors(FAN) {
            let live = self.overlapping(s, at, &swept);
            if live.any() {
                candidates.add(
                    s,
                    at,
                    search,
                    &Triangles::new(self.seen_from(s, at, stretch, origin)),
                    live,
                    0.0,
                );
            }
        }
        while let Some(slot) = candidates.take(search) {
            self.offer_slot(slot, search);
        }
    }

    #[inline(never)]
    pub(super) fn offer_slot(&self, slot: usize, search: &mut Search) {
        search.offer_triangle(self.triangles[slot], self.corners(slot).map(widen));
    }
}
