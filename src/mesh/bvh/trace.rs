//! Finds the triangles that lines may cross, a node or a leaf at a time.
//!
//! Each line goes depth first. A group of them take turns, so that each one's next node or leaf arrives from
//! memory while the others work.

use bytemuck::{Pod, Zeroable};

use super::beam::Beam;
use super::{Bvh, FAN, LEAF};
use crate::ray::{Crossings, GROUP, Line, Triangle};
use crate::simd::{Engine, Mask, Scratch, Simd, dispatch, prefetch, set_bits};

/// A node on a line's path from the root.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Frame {
    node: u32,
    /// A bit for each child that the line may enter and has not yet. Never zero.
    waiting: u32,
    /// The depth at which it enters each child.
    depths: [f32; FAN],
}

const FRAME_WORDS: usize = size_of::<Frame>() / size_of::<f32>();
/// Enough for a whole group in any usual tree. In a deeper one, fewer lines go together.
const FRAMES: usize = 8 * GROUP;

/// One line's way through the tree.
struct Walk<'a> {
    beam: Beam,
    /// The node or leaf to test next.
    next: u32,
    path: &'a mut [Frame],
    len: usize,
}

impl Bvh {
    /// Offers every crossing that is still wanted, for each of up to [`GROUP`] lines.
    pub(crate) fn trace(&self, engine: Engine, lines: &[Line], crossings: &mut [Crossings<'_>]) {
        const { assert!(FRAMES >= Self::MAX_DEPTH) };
        let mut room = Scratch::<1, { FRAMES * FRAME_WORDS }>::new();
        let together = if self.depth * GROUP <= FRAMES { GROUP } else { FRAMES / self.depth };
        let words = together.min(lines.len()) * self.depth * FRAME_WORDS;
        let [room] = room.lanes(words);
        let frames = bytemuck::cast_slice_mut(&mut room[..words]);
        for (lines, crossings) in lines.chunks(together).zip(crossings.chunks_mut(together)) {
            dispatch!(engine, |s| self.trace_with(s, lines, crossings, frames));
        }
    }

    #[inline(always)]
    fn trace_with<S: Simd>(
        &self,
        s: S,
        lines: &[Line],
        crossings: &mut [Crossings<'_>],
        mut frames: &mut [Frame],
    ) {
        let mut walks = [const { None }; GROUP];
        for ((walk, line), crossings) in walks.iter_mut().zip(lines).zip(&*crossings) {
            let path = frames.split_off_mut(..self.depth).unwrap_or_default();
            *walk = Some(Walk { beam: Beam::new(line, crossings), next: 0, path, len: 0 });
        }
        // A bit for each line that is at a node, and for each at a leaf. Like steps are taken together, which
        // spares a branch that no CPU can predict.
        let mut turns = [(1_u32 << lines.len()) - 1, 0];
        while turns != [0, 0] {
            let [at_nodes, at_leaves] = std::mem::take(&mut turns);
            for lane in set_bits(at_nodes) {
                let Some(walk) = &mut walks[lane] else { continue };
                self.test_node(s, walk, crossings[lane].wants_any());
                self.move_on(walk, crossings[lane].wants_any(), lane, &mut turns);
            }
            for lane in set_bits(at_leaves) {
                let Some(walk) = &mut walks[lane] else { continue };
                self.test_leaf(s, walk, &lines[lane], &mut crossings[lane]);
                self.move_on(walk, crossings[lane].wants_any(), lane, &mut turns);
            }
        }
    }

    #[inline(always)]
    fn test_node<S: Simd>(&self, s: S, walk: &mut Walk<'_>, any: bool) {
        let (node, frame) = (&self.nodes[walk.next as usize], &mut walk.path[walk.len]);
        let mut waiting = 0;
        for at in s.vectors(FAN) {
            let (entered, depth) = walk.beam.enters(s, node, at);
            waiting |= entered.bits() << at;
            if !any {
                s.store(&mut frame.depths, at, depth);
            }
        }
        (frame.node, frame.waiting) = (walk.next, waiting);
        walk.len += usize::from(waiting != 0);
    }

    #[inline(always)]
    fn test_leaf<S: Simd>(&self, s: S, walk: &mut Walk<'_>, line: &Line, crossings: &mut Crossings<'_>) {
        let (leaf, mut lanes) = (&self.leaves[(walk.next & !LEAF) as usize], 0);
        for at in s.vectors(FAN) {
            lanes |= walk.beam.may_cross(s, leaf, at).bits() << at;
        }
        for lane in set_bits(lanes) {
            Triangle(leaf.corners(lane)).cross(line, leaf.triangles[lane], crossings);
            if crossings.is_done() {
                walk.len = 0;
                return;
            }
            walk.beam.shorten(crossings.reach());
        }
    }

    /// Picks a line's next child, if it has one left: the nearest, unless `any` crossing will do.
    #[inline(always)]
    fn move_on(&self, walk: &mut Walk<'_>, any: bool, lane: usize, turns: &mut [u32; 2]) {
        while let Some(frame) = walk.path.get_mut(walk.len.wrapping_sub(1)) {
            let mut slot = frame.waiting.trailing_zeros() as usize % FAN;
            if !any {
                // Depths are not negative, so their bits are in their order.
                let key =
                    |slot: usize| u64::from(frame.depths[slot % FAN].abs().to_bits()) << 32 | slot as u64;
                slot = set_bits(frame.waiting).map(key).fold(u64::MAX, u64::min) as usize % FAN;
                if frame.depths[slot] > walk.beam.reach {
                    walk.len -= 1;
                    continue;
                }
            }
            frame.waiting ^= 1 << slot;
            walk.len -= usize::from(frame.waiting == 0);
            walk.next = self.nodes[frame.node as usize].children[slot];
            let (is_leaf, index) = (walk.next & LEAF != 0, (walk.next & !LEAF) as usize);
            turns[0] |= u32::from(!is_leaf) << lane;
            turns[1] |= u32::from(is_leaf) << lane;
            let leaf = (bytemuck::must_cast_slice::<_, u8>(&self.leaves), index * size_of::<super::Leaf>());
            let node = (bytemuck::must_cast_slice::<_, u8>(&self.nodes), index * size_of::<super::Node>());
            let (bytes, first) = std::hint::select_unpredictable(is_leaf, leaf, node);
            for line in 0..size_of::<super::Leaf>() / 64 {
                let within_node = (line * 64).min(size_of::<super::Node>() - 64);
                prefetch(bytes, first + std::hint::select_unpredictable(is_leaf, line * 64, within_node));
            }
            return;
        }
    }
}
