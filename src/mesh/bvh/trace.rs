//! Finds the triangles that a line may cross, a node or a leaf at a time.

use super::beam::Beam;
use super::{Bvh, FAN, LEAF};
use crate::ray::{Crossings, Line};
use crate::simd::{Engine, Floats, Ints, Mask, Scratch, Simd, dispatch, set_bits};

/// Fewer lines do not repay the set-up of a wave.
const SMALLEST_WAVE: usize = 4;

impl Bvh {
    /// Offers every crossing that is still wanted, for each of a group of lines.
    pub(crate) fn trace(&self, engine: Engine, lines: &[Line], crossings: &mut [Crossings<'_>]) {
        let mut unfinished = (1 << lines.len()) - 1;
        if lines.len() >= SMALLEST_WAVE {
            unfinished = dispatch!(engine, |s| self.trace_wave(s, lines, crossings));
        }
        for lane in set_bits(unfinished) {
            dispatch!(engine, |s| self.trace_depth_first(s, &lines[lane], &mut crossings[lane]));
        }
    }

    #[inline(always)]
    fn trace_depth_first<S: Simd>(&self, s: S, line: &Line, crossings: &mut Crossings<'_>) {
        let mut beam = Beam::new(line, crossings);
        let mut room = Scratch::<2, { (Self::MAX_DEPTH + 1) * FAN }>::new();
        let [children, depths] = room.lanes((self.depth + 1) * FAN);
        let children: &mut [u32] = bytemuck::must_cast_slice_mut(children);
        // The root waits at depth zero.
        let mut waiting = 1;
        while waiting > 0 {
            waiting -= 1;
            let child = children[waiting];
            if depths[waiting] > beam.reach {
                continue;
            }
            if child & LEAF == 0 {
                let (node, first) = (&self.nodes[child as usize], waiting);
                for at in s.vectors(FAN) {
                    let (entered, depth) = beam.enters(s, node, at);
                    s.store_int(children, waiting, s.load_int(&node.children, at).compress(entered));
                    s.store(depths, waiting, depth.to_bits().compress(entered).as_float_bits());
                    waiting += entered.count();
                }
                if !crossings.wants_any() {
                    nearest_last(&mut children[first..waiting], &mut depths[first..waiting]);
                }
                continue;
            }
            beam.cross_leaf(s, &self.leaves[(child & !LEAF) as usize], line, crossings);
            if crossings.is_done() {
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
