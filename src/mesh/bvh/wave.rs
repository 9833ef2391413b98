//! A group of lines through the tree, breadth first.
//!
//! One line's steps wait on each other and on memory. The visits of a whole group are independent, can be
//! prefetched, and leave no branch to mispredict. They come in no useful order, though, so lines that meet
//! many boxes are finished depth first.

use super::beam::Beam;
use super::{Bvh, FAN, LEAF};
use crate::ray::{Crossings, GROUP, Line};
use crate::simd::{Ints, Mask, Scratch, Simd, prefetch};

/// A visit is a child with the line's lane in these bits, which no child uses.
const LANE_SHIFT: u32 = 31 - GROUP.ilog2();
/// The visits that a group may queue.
const BUDGET: usize = 32 * GROUP;

#[inline(always)]
fn lane_and_index(visit: u32) -> (usize, usize) {
    ((visit >> LANE_SHIFT) as usize % GROUP, (visit & ((1 << LANE_SHIFT) - 1)) as usize)
}

/// Asks for the node or leaf of a later visit.
#[inline(always)]
fn prefetch_visit<T: bytemuck::Pod>(table: &[T], visit: Option<&u32>) {
    let first = lane_and_index(visit.copied().unwrap_or(0)).1 * size_of::<T>();
    for line in 0..size_of::<T>() / 64 {
        prefetch::<u8>(bytemuck::must_cast_slice(table), first + 64 * line);
    }
}

impl Bvh {
    /// Gives a bit for each line that is not finished. Nothing has been offered for those.
    #[inline(always)]
    pub(super) fn trace_wave<S: Simd>(&self, s: S, lines: &[Line], crossings: &mut [Crossings<'_>]) -> u32 {
        const { assert!(crate::mesh::index::MAX_TRIANGLES <= 1 << LANE_SHIFT) };
        let mut beams = [Beam::default(); GROUP];
        let mut room = Scratch::<3, { BUDGET + 2 * FAN }>::new();
        let [nodes, leaves, found] =
            room.lanes(BUDGET + 2 * FAN).map(bytemuck::must_cast_slice_mut::<f32, u32>);
        for (lane, (line, crossings)) in lines.iter().zip(&*crossings).enumerate() {
            (beams[lane], nodes[lane]) = (Beam::new(line, crossings), (lane as u32) << LANE_SHIFT);
        }
        let (mut done, mut node_count, mut leaf_count) = (0, lines.len(), 0);
        while done < node_count && node_count + leaf_count < BUDGET {
            let (allowed, mut count) = (BUDGET - node_count - leaf_count, 0);
            while done < node_count && count < allowed {
                prefetch_visit(&self.nodes, nodes.get(done + 3));
                let (lane, index) = lane_and_index(nodes[done]);
                let (node, tag) = (&self.nodes[index], (lane as u32) << LANE_SHIFT);
                for at in s.vectors(FAN) {
                    let (entered, _) = beams[lane].enters(s, node, at);
                    s.store_int(found, count, (s.load_int(&node.children, at) | tag).compress(entered));
                    count += entered.count();
                }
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
            if unfinished >> lane & 1 == 0 && !crossings[lane].is_done() {
                beams[lane].cross_leaf(s, &self.leaves[index], &lines[lane], &mut crossings[lane]);
            }
        }
        unfinished
    }
}
