//! The broad phase's last step, which every query shares: lanes walk their pages' lists. A layer whose occupancy mask a
//! lane meets is a candidate, and one whose box it meets too makes a pair.
//!
//! Lists differ in length, so the walk goes in rounds, with the lanes that are not done packed together (stream
//! compaction). The narrow phase runs whenever the pairs fill their queue, so no crowd of layers can overflow it.

use super::lists::Lists;
use super::storage::Index;
use crate::simd::{Floats, Ints, MAX_WIDTH, Mask, Queue, Scalar, Simd, enter, prefetch, step};
use crate::terrain::layers::layer::MESH;

/// Lane, list, a key for the page that the list is from or [`ANY_PAGE`], and the parts of the page that the lane meets.
pub(crate) type Walking<'a> = Queue<'a, 4>;
/// Lane, slot, and the span of the lane that is within the layer's box.
pub(crate) type Pairs<'a> = Queue<'a, 4>;

/// The list is the only one that the lane will find these layers in.
pub(crate) const ANY_PAGE: u32 = 0;

/// The points or segments of a block, as the broad phase tests them.
pub(crate) trait Volumes {
    /// Whether one may lie in several pages. If not, the queues leave their pages unwritten.
    const SPAN_PAGES: bool;

    /// Which of a vector of lanes meet an [`Extent`](super::extent::Extent) from the list of a page, and along what span.
    fn meet<S: Simd>(&self, s: S, lanes: S::I, pages: S::I, extents: [[S::F; 4]; 2]) -> (S::M, [S::F; 2]);

    /// Two heights that every mesh's box which a lane now meets reaches between.
    fn heights(&self, lane: usize) -> [f32; 2];
}

/// The length of the candidates' and the pairs' columns for so many `lanes`, in vectors of this `width`.
#[inline(always)]
pub(crate) const fn length(lanes: usize, width: usize) -> usize {
    if lanes + 4 * width < 12 * MAX_WIDTH { lanes + 4 * width } else { 12 * MAX_WIDTH }
}

pub(crate) struct BroadPhase<'a, V> {
    index: &'a Index,
    mask: Option<u32>,
    pub(crate) volumes: &'a mut V,
    pub(crate) walking: Walking<'a>,
    /// Lane, slot and page.
    candidates: Queue<'a, 3>,
    pairs: Pairs<'a>,
    /// Answers the pairs, and may shrink the volumes to what can still improve on those answers.
    narrow_phase: &'a mut dyn FnMut(&mut V, &Pairs<'_>),
}

impl<'a, V: Volumes> BroadPhase<'a, V> {
    #[inline(always)]
    pub(crate) fn new(
        (index, mask): (&'a Index, Option<u32>),
        (volumes, walking): (&'a mut V, Walking<'a>),
        [candidates @ .., a, b, c, d]: [&'a mut [f32]; 7],
        narrow_phase: &'a mut dyn FnMut(&mut V, &Pairs<'_>),
    ) -> Self {
        Self {
            index,
            mask,
            volumes,
            walking,
            candidates: Queue::new(candidates),
            pairs: Queue::new([a, b, c, d]),
            narrow_phase,
        }
    }

    /// Takes each walking lane to the end of its list.
    #[inline(never)]
    pub(crate) fn walk<S: Simd>(&mut self, s: S, lists: &Lists) {
        enter!(
            s,
            for round in 0_u32.. {
                let len @ 1.. = self.walking.restart() else { break };
                self.walking.rows(len)[1].iter().for_each(|&list| lists.prefetch(list));
                if lists.has_towers {
                    self.narrow(lists, len, round == 0);
                }
                for at in s.vectors(len) {
                    step!(s, self.visit(s, lists, at, s.live(at, len)));
                    if self.candidates.free() < 4 * S::WIDTH {
                        self.test_boxes(s);
                    }
                }
                // Where many lists are long, the answers so far rule out most of the rest.
                if round > 0 && self.walking.len >= 2 * MAX_WIDTH {
                    self.test_boxes(s);
                    self.flush();
                }
            }
        );
        self.test_boxes(s);
    }

    /// Takes those of the first `len` lanes that have long lists past the storeys above them, and ends the lists below.
    #[inline(never)]
    fn narrow(&mut self, lists: &Lists, len: usize, are_whole: bool) {
        let [lanes, rests, ..] = self.walking.columns();
        for (&lane, list) in lanes.iter().zip(&mut rests[..len]) {
            if Lists::are_long(Scalar.splat_int(*list)).any() {
                *list = lists.narrow(
                    (*list, are_whole),
                    self.volumes.heights(lane as usize),
                    &self.index.extents,
                );
            }
        }
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, s: S, lists: &Lists, at: usize, live: S::M) {
        let [lanes, list, pages, parts] = self.walking.read(s, at);
        let rest = lists.split_four(
            s,
            live.select(list, 0),
            parts,
            #[inline(always)]
            |slots, is_candidate| match V::SPAN_PAGES {
                true => self.candidates.push(s, is_candidate, [lanes, slots, pages]),
                false => self.candidates.push(s, is_candidate, [lanes, slots]),
            },
        );
        if (!rest.equals(0)).any() {
            self.walking.push(s, !rest.equals(0), [lanes, rest, pages, parts]);
        }
    }

    #[inline(never)]
    fn test_boxes<S: Simd>(&mut self, s: S) {
        let (len, boxes) = (self.candidates.restart(), &self.index.extents.boxes[..]);
        for &slot in self.candidates.rows(len)[1] {
            prefetch(boxes, (slot & !MESH) as usize);
        }
        enter!(
            s,
            for at in s.vectors(len) {
                let [lanes, slots, pages] = self.candidates.read(s, at);
                let extents = step!(s, self.index.extents.gather(s, slots));
                let (meets, span) = step!(s, self.volumes.meet(s, lanes, pages, extents));
                self.pair(s, s.live(at, len) & meets, ([lanes, slots], span), extents[1][2]);
            }
        );
    }

    /// Queues a pair for each lane that `meets` its layer's box, if the query selects the layer's mask.
    #[inline(always)]
    pub(super) fn pair<S: Simd>(
        &mut self,
        s: S,
        mut meets: S::M,
        ([lanes, slots], [from, to]): ([S::I; 2], [S::F; 2]),
        masks: S::F,
    ) {
        if let Some(mask) = self.mask {
            meets = meets & !(masks.to_bits() & mask).equals(0);
        }
        self.pairs.push(s, meets, [lanes, slots, from.to_bits(), to.to_bits()]);
        if self.pairs.free() < S::WIDTH {
            self.flush();
        }
    }

    /// Runs the narrow phase on the pairs that are waiting.
    #[inline(never)]
    pub(crate) fn flush(&mut self) {
        if self.pairs.len > 0 {
            (self.narrow_phase)(self.volumes, &self.pairs);
            self.pairs.restart();
        }
    }
}
