//! Finds the triangles that a line may cross, a node or a leaf at a time.

use super::bvh::slab_test::SlabTest;
use super::bvh::tree::{Bvh, FAN, LEAF};
use crate::geometry::ray::{Intersections, Line};
use crate::simd::{Engine, Floats, Ints, Mask, Scratch, Simd, dispatch, set_bits};

/// Fewer lines do not repay the set-up of a packet.
const SMALLEST_PACKET: usize = 4;

impl Bvh {
    /// Offers every intersection that is still wanted, for each of a group of lines.
    pub(crate) fn cast_lines(&self, engine: Engine, lines: &[Line], intersections: &mut [Intersections<'_>]) {
        let mut unfinished = (1 << lines.len()) - 1;
        if lines.len() >= SMALLEST_PACKET {
            unfinished = dispatch!(engine, |s| self.cast_packet(s, lines, intersections));
        }
        for lane in set_bits(unfinished) {
            dispatch!(engine, |s| self.cast_depth_first(s, &lines[lane], &mut intersections[lane]));
        }
    }

    #[inline(always)]
    fn cast_depth_first<S: Simd>(&self, s: S, line: &Line, intersections: &mut Intersections<'_>) {
        let mut slab_test = SlabTest::new(line, intersections);
        let mut room = Scratch::<2, { (Self::MAX_DEPTH + 1) * FAN }>::new();
        let [children, depths] = room.lanes((self.depth + 1) * FAN);
        let children: &mut [u32] = bytemuck::must_cast_slice_mut(children);
        // The root waits at depth zero.
        let mut waiting = 1;
        while waiting > 0 {
            waiting -= 1;
            let child = children[waiting];
            if depths[waiting] > slab_test.reach {
                continue;
            }
            if child & LEAF == 0 {
                let (node, first) = (&self.nodes[child as usize], waiting);
                for at in s.vectors(FAN) {
                    let (entered, depth) = slab_test.enters(s, node, at);
                    s.store_int(children, waiting, s.load_int(&node.children, at).compress(entered));
                    s.store(depths, waiting, depth.to_bits().compress(entered).as_float_bits());
                    waiting += entered.count();
                }
                if !intersections.wants_any() {
                    nearest_last(&mut children[first..waiting], &mut depths[first..waiting]);
                }
                continue;
            }
            slab_test.intersect_leaf(s, &self.leaves[(child & !LEAF) as usize], line, intersections);
            if intersections.is_done() {
                return;
            }
        }
    }
}

#[inline(always)]
fn nearest_last(children: &mut [u32], depths: &mut [f32]) {
    for next in 1..depths.len() {
        let (child, depth, mut slot) = (children[next], depths[next], next);
        while slot > 0 && depths[slot - 1] < depth {
            (children[slot], depths[slot]) = (children[slot - 1], depths[slot - 1]);
            slot -= 1;
        }
        (children[slot], depths[slot]) = (child, depth);
    }
}
