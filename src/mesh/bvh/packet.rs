//! A packet of rays through the tree, breadth first.
//!
//! Depth first, each step waits on the one before and on memory, and ends in a branch that cannot be
//! predicted. A whole packet's visits to one level are independent, so they run as short loops with neither.
//! They come in no order of distance, though, so rays that meet many boxes are left to the depth-first
//! search.

use super::filter::depth_beyond;
use super::filters::Filters;
use super::tree::{Bvh, FAN, LEAF, Leaf, Node};
use crate::geometry::ray::{Intersection, Intersections, PACKET, Packet};
use crate::math::lesser;
use crate::mesh::index::MAX_TRIANGLES;
use crate::simd::{Ints, Mask, Queue, Scratch, Simd, enter, prefetch};

/// A visit is one of [`Node::children`] with the ray's lane in the bits from here up, which no child uses.
const LANE_SHIFT: u32 = 31 - PACKET.ilog2();
const _: () = assert!(MAX_TRIANGLES <= 1 << LANE_SHIFT);
/// The most visits that may wait for each ray of a packet, to nodes and leaves together.
const BUDGET: usize = 20;
/// The last node may overshoot the budget, and a queue needs a spare vector.
const SPARE: usize = 2 * FAN;

impl Bvh {
    /// Searches the packet's rays, but for those that cannot be filtered or go over the budget.
    #[inline(always)]
    pub(in crate::mesh) fn cast_breadth_first<S: Simd>(&self, s: S, packet: &mut Packet<'_>) {
        let (mut filters, mut room) = (Filters::default(), Scratch::<4, { PACKET * BUDGET + SPARE }>::new());
        let budget = packet.len() * BUDGET;
        let [nodes, leaves, masks, children] = room.lanes(budget + SPARE);
        let (mut nodes, mut leaves) = (Queue::new([nodes]), Queue::new([leaves]));
        let [masks, children] = [masks, children].map(bytemuck::must_cast_slice_mut::<f32, u32>);
        for at in s.vectors(packet.len()) {
            packet.searched &= !((!enter!(s, filters.set(s, packet, at))).bits() << at);
            // The root is node zero.
            nodes.push(s, s.mask(packet.searched >> at), [s.lane_numbers(at) << LANE_SHIFT]);
        }
        while nodes.len > 0 {
            let len = nodes.restart();
            let visits = &nodes.columns[0][..len];
            enter!(s, self.test_boxes(s, &filters, visits, masks));
            let (table, allowed) = (&self.nodes[..], budget.saturating_sub(leaves.len));
            let mut count = 0;
            for (&visit, &entered) in visits.iter().zip(&*masks) {
                if count >= allowed {
                    packet.searched &= !(1 << lane_of(visit));
                    continue;
                }
                let (node, lane_bits) = (&table[index_of(visit)], visit >> LANE_SHIFT << LANE_SHIFT);
                count += list_children(s, node, entered, lane_bits, &mut children[count..][..FAN]);
            }
            for at in s.vectors(count) {
                let (visits, live) = (s.load_int(children, at), s.live(at, count));
                nodes.push(s, live & !visits.has(LEAF), [visits]);
                leaves.push(s, live & visits.has(LEAF), [visits]);
            }
        }
        enter!(s, self.test_leaves(s, &mut filters, &leaves.columns[0][..leaves.len], packet));
    }

    /// Writes for each visit a bit for each child whose box the ray may enter. Listing the children is
    /// another loop, so that more of these long chains of arithmetic fit in the CPU at once.
    #[inline(always)]
    fn test_boxes<S: Simd>(&self, s: S, filters: &Filters, visits: &[u32], masks: &mut [u32]) {
        let nodes = &self.nodes[..];
        for (at, (&visit, mask)) in visits.iter().zip(masks).enumerate() {
            prefetch_ahead::<S, _>(nodes, visits, at);
            let (filter, node, mut entered) = (filters.get(lane_of(visit)), &nodes[index_of(visit)], 0);
            for at in s.vectors(FAN) {
                entered |= filter.slab_test(s, node, at).0.bits() << at;
            }
            *mask = entered;
        }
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

#[inline(always)]
fn lane_of(visit: u32) -> usize {
    (visit >> LANE_SHIFT) as usize % PACKET
}

#[inline(always)]
fn index_of(visit: u32) -> usize {
    (visit & ((1 << LANE_SHIFT) - 1)) as usize
}

/// Prefetches the node or leaf of a later visit than `at`, if the table is too large to stay in the cache.
#[inline(always)]
fn prefetch_ahead<S: Simd, T: bytemuck::Pod>(table: &[T], visits: &[u32], at: usize) {
    const AHEAD: usize = 6;
    if size_of_val(table) > S::NEAR_CACHE
        && let Some(&visit) = visits.get(at + AHEAD)
    {
        for line in 0..size_of::<T>() / 64 {
            prefetch::<u8>(bytemuck::must_cast_slice(table), index_of(visit) * size_of::<T>() + 64 * line);
        }
    }
}

/// Puts a visit for each child that has a bit in `entered` at the front of `list`, and counts them.
#[inline(always)]
fn list_children<S: Simd>(s: S, node: &Node, mut entered: u32, lane_bits: u32, list: &mut [u32]) -> usize {
    let mut count = 0;
    if S::WIDTH > 4 {
        for at in s.vectors(FAN) {
            let entered = s.mask(entered >> at);
            s.store_int(list, count, (s.load_int(&node.children, at) | lane_bits).compress(entered));
            count += entered.count();
        }
        return count;
    }
    // Narrow vectors compress slowly. A ray enters few boxes, so one branch-free round of three nearly always
    // does.
    loop {
        for _ in 0..3 {
            list[count % FAN] =
                node.children[(entered | 1 << FAN).trailing_zeros() as usize % FAN] | lane_bits;
            count += usize::from(entered != 0);
            entered &= entered.wrapping_sub(1);
        }
        if entered == 0 {
            return count;
        }
    }
}
