//! Rays through a mesh: a packet breadth first, or one line depth first.

use super::bvh::filter::{Filter, depth_beyond};
use super::bvh::tree::{Bvh, FAN, LEAF};
use super::storage::TriangleMesh;
use crate::geometry::ray::{Intersections, Line, Packet};
use crate::simd::{Engine, Floats, Ints, Mask, Scratch, Simd, dispatch, prefetch, set_bits};

impl TriangleMesh {
    pub(crate) fn cast_packet(&self, engine: Engine, packet: &mut Packet<'_>) {
        let Some(bvh) = &self.bvh else { return };
        dispatch!(engine, |s| bvh.cast_breadth_first(s, packet));
        // A first hit's normal comes from its triangle's record, which may lie across two cache lines.
        for lane in set_bits(if packet.any { 0 } else { packet.hit }) {
            let triangle = packet.nearest[lane].triangle as usize;
            prefetch(&self.records, triangle);
            prefetch(&self.records, triangle + 1);
        }
    }

    /// Offers every intersection that is still wanted.
    pub(crate) fn cast_line(&self, engine: Engine, line: &Line, intersections: &mut Intersections<'_>) {
        let Some(bvh) = &self.bvh else { return };
        dispatch!(engine, |s| bvh.cast_depth_first(s, line, intersections));
    }
}

impl Bvh {
    #[inline(always)]
    fn cast_depth_first<S: Simd>(&self, s: S, line: &Line, intersections: &mut Intersections<'_>) {
        let mut filter = Filter::new(line, intersections);
        // A stack of the children to visit, and the depths at which the line enters them. Zeroed, it holds
        // the root.
        let mut room = Scratch::<2, { (Self::MAX_DEPTH + 1) * FAN }>::new();
        let [children, depths] = room.lanes((self.depth + 1) * FAN);
        let children: &mut [u32] = bytemuck::must_cast_slice_mut(children);
        let mut waiting = 1;
        while waiting > 0 {
            waiting -= 1;
            let child = children[waiting];
            if depths[waiting] > filter.reach {
                continue;
            }
            if child & LEAF == 0 {
                let (node, first) = (&self.nodes[child as usize], waiting);
                for at in s.vectors(FAN) {
                    let (entered, depth) = filter.slab_test(s, node, at);
                    s.store_int(children, waiting, s.load_int(&node.children, at).compress(entered));
                    s.store(depths, waiting, depth.to_bits().compress(entered).as_float_bits());
                    waiting += entered.count();
                }
                if !intersections.wants_any() {
                    sort_nearest_last(&mut children[first..waiting], &mut depths[first..waiting]);
                }
                continue;
            }
            let leaf = &self.leaves[(child & !LEAF) as usize];
            let candidates = filter.candidates(s, leaf);
            if candidates != 0 {
                leaf.intersect(candidates, line, intersections);
                if intersections.is_done() {
                    return;
                }
                filter.reach = depth_beyond(line, intersections.reach());
            }
        }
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
