//! A packet of rays through the tree.

use super::filter::depth_beyond;
use super::filters::Filters;
use super::tree::{Bvh, FAN, Leaf, Node};
use super::visits::{BoxTest, Room, index_of, lane_of, prefetch_ahead};
use crate::geometry::ray::{Intersection, Intersections, Packet};
use crate::math::lesser;
use crate::simd::{Mask, Simd, enter};

impl BoxTest for Filters {
    #[inline(always)]
    fn boxes_met<S: Simd>(&self, s: S, lane: usize, node: &Node) -> u32 {
        let (filter, mut entered) = (self.get(lane), 0);
        for at in s.vectors(FAN) {
            entered |= filter.slab_test(s, node, at).0.bits() << at;
        }
        entered
    }
}

impl Bvh {
    /// Searches the packet's rays, but for those that cannot be filtered or go over the budget.
    #[inline(always)]
    pub(in crate::mesh) fn cast_breadth_first<S: Simd>(&self, s: S, packet: &mut Packet<'_>) {
        let (mut filters, mut room) = (Filters::default(), Room::new());
        for at in s.vectors(packet.len()) {
            packet.searched &= !((!enter!(s, filters.set(s, packet, at))).bits() << at);
        }
        let visits = self.visit_leaves(s, &filters, packet.len(), &mut packet.searched, &mut room);
        enter!(s, self.test_leaves(s, &mut filters, visits, packet));
    }

    #[inline(always)]
    fn test_leaves<S: Simd>(&self, s: S, filters: &mut Filters, visits: &[u32], packet: &mut Packet<'_>) {
        let (leaves, mut open) = (&self.leaves[..], packet.searched);
        for (at, &visit) in visits.iter().enumerate() {
            prefetch_ahead::<S, _>(leaves, visits, at);
            let (lane, leaf) = (lane_of(visit), &leaves[index_of(visit)]);
            if open >> lane & 1 == 0 {
                continue;
            }
            let candidates = filters.get(lane).candidates(s, leaf);
            if candidates != 0 {
                filters.reach[lane] = lesser(intersect(leaf, candidates, lane, packet), filters.reach[lane]);
                open &= !if packet.any { packet.hit } else { 0 };
            }
        }
    }
}

/// Gives a leaf's candidates the exact test, and returns the depth beyond which nothing is wanted. Only here
/// does a ray need its f64 line, so a clear sight line seldom pays for one.
#[inline(never)]
fn intersect(leaf: &Leaf, candidates: u32, lane: usize, packet: &mut Packet<'_>) -> f32 {
    if packet.hit >> lane & 1 == 0 {
        packet.set_line(lane);
    }
    let mut room = [Intersection::default()];
    let mut intersections = Intersections::first(&packet.lines[lane], &mut room, packet.any);
    leaf.intersect(candidates, &packet.lines[lane], &mut intersections);
    packet.keep(lane, &intersections);
    depth_beyond(&packet.lines[lane], intersections.reach())
}
