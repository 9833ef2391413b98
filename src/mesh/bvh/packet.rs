//! A group of lines through the tree, breadth first.
//!
//! One line's steps wait on each other and on memory. The visits of a whole group are independent, can be
//! prefetched, and leave no branch to mispredict. They come in no useful order, though, so lines that meet
//! many boxes are finished depth first.

use super::slab_test::SlabTest;
use super::tree::{Bvh, FAN, LEAF, Node};
use crate::geometry::ray::{Intersections, Line, PACKET};
use crate::simd::{Ints, Mask, Scratch, Simd, prefetch};

/// A visit is a child with the line's lane in these bits, which no child uses.
const LANE_SHIFT: u32 = 31 - PACKET.ilog2();
/// The visits that a group may queue.
const BUDGET: usize = 32 * PACKET;

#[inline(always)]
fn lane_and_index(visit: u32) -> (usize, usize) {
    ((visit >> LANE_SHIFT) as usize % PACKET, (visit & ((1 << LANE_SHIFT) - 1)) as usize)
}

/// Asks for the node or leaf of a later visit.
#[inline(always)]
fn prefetch_visit<T: bytemuck::Pod>(table: &[T], visit: Option<&u32>) {
    let first = lane_and_index(visit.copied().unwrap_or(0)).1 * size_of::<T>();
    for line in 0..size_of::<T>() / 64 {
        prefetch::<u8>(bytemuck::must_cast_slice(table), first + 64 * line);
    }
}

/// Puts the children that have a bit in `entered` at the front of `list`, and counts them.
#[inline(always)]
fn list_children<S: Simd>(s: S, node: &Node, mut entered: u32, tag: u32, list: &mut [u32]) -> usize {
    let mut count = 0;
    if S::WIDTH > 4 {
        for at in s.vectors(FAN) {
            let entered = s.mask(entered >> at);
            s.store_int(list, count, (s.load_int(&node.children, at) | tag).compress(entered));
            count += entered.count();
        }
        return count;
    }
    // A line enters few boxes, so one turn with no branch in it is nearly always enough.
    loop {
        for _ in 0..3 {
            list[count % FAN] = node.children[(entered | 1 << FAN).trailing_zeros() as usize % FAN] | tag;
            count += usize::from(entered != 0);
            entered &= entered.wrapping_sub(1);
        }
        if entered == 0 {
            return count;
        }
    }
}

impl Bvh {
    /// Gives a bit for each line that is not finished. Nothing has been offered for those.
    #[inline(always)]
    pub(in crate::mesh) fn cast_packet<S: Simd>(
        &self,
        s: S,
        lines: &[Line],
        intersections: &mut [Intersections<'_>],
    ) -> u32 {
        const { assert!(crate::mesh::index::MAX_TRIANGLES <= 1 << LANE_SHIFT) };
        let mut slab_tests = [SlabTest::default(); PACKET];
        let mut room = Scratch::<3, { BUDGET + 2 * FAN }>::new();
        let [nodes, leaves, found] =
            room.lanes(BUDGET + 2 * FAN).map(bytemuck::must_cast_slice_mut::<f32, u32>);
        for (lane, (line, intersections)) in lines.iter().zip(&*intersections).enumerate() {
            (slab_tests[lane], nodes[lane]) =
                (SlabTest::new(line, intersections), (lane as u32) << LANE_SHIFT);
        }
        let (mut done, mut node_count, mut leaf_count) = (0, lines.len(), 0);
        while done < node_count && node_count + leaf_count < BUDGET {
            let (allowed, mut count) = (BUDGET - node_count - leaf_count, 0);
            while done < node_count && count < allowed {
                prefetch_visit(&self.nodes, nodes.get(done + 3));
                let (lane, index) = lane_and_index(nodes[done]);
                let (node, tag) = (&self.nodes[index], (lane as u32) << LANE_SHIFT);
                // Apart from the stores, which would make each vector load the slab_test again.
                let mut entered = 0;
                for at in s.vectors(FAN) {
                    entered |= slab_tests[lane].enters(s, node, at).0.bits() << at;
                }
                count += list_children(s, node, entered, tag, &mut found[count..][..FAN]);
                done += 1;
            }
            for &visit in &found[..count] {
                (nodes[node_count], leaves[leaf_count]) = (visit, visit);
                node_count += usize::from(visit & LEAF == 0);
                leaf_count += usize::from(visit & LEAF != 0);
            }
        }
        let unfinished =
            nodes[done..node_count].iter().fold(0, |lanes, &visit| lanes | 1 << lane_and_index(visit).0);
        let leaves = &leaves[..leaf_count];
        for (at, &visit) in leaves.iter().enumerate() {
            prefetch_visit(&self.leaves, leaves.get(at + 3));
            let (lane, index) = lane_and_index(visit);
            if unfinished >> lane & 1 == 0 && !intersections[lane].is_done() {
                slab_tests[lane].intersect_leaf(
                    s,
                    &self.leaves[index],
                    &lines[lane],
                    &mut intersections[lane],
                );
            }
        }
        unfinished
    }
}
