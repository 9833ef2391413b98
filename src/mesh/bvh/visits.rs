//! A packet of rays or spheres down their meshes' trees, breadth first.
//!
//! Depth first, each step waits on the one before and on memory, and ends in a branch that cannot be
//! predicted. A whole packet's visits to one level are independent, so they run as short loops with neither.
//! They come in no order of distance, though, so lanes that meet many boxes are left to the caller.

use super::tree::{FAN, LEAF, Node};
use crate::batch::Bounds;
use crate::geometry::PACKET;
use crate::mesh::index::MAX_TRIANGLES;
use crate::mesh::storage::TriangleMesh;
use crate::simd::{Ints, Mask, Owners, Queue, Simd, Staging, enter, prefetch, touch_each};

/// A visit is one of [`Node::children`] with the lane in the bits from here up, which no child uses.
const LANE_SHIFT: u32 = 31 - PACKET.ilog2();
const _: () = assert!(MAX_TRIANGLES <= 1 << LANE_SHIFT);
/// The most visits that may wait for each lane of a packet, to nodes and leaves together.
const BUDGET: usize = 20;
/// The last node may overshoot the budget, and a queue needs a spare vector.
const SPARE: usize = 2 * FAN;

/// Stack space for a packet's visits. A whole batch shares it, as it is cleared on first use.
pub(crate) type Room = [Staging<{ PACKET * BUDGET + SPARE }>; 4];

/// What a packet's lanes are tested against boxes with.
pub(crate) trait BoxTest {
    /// Whether a packet that goes over the budget is given up whole. Lines that meet so many boxes mostly end in the first.
    const GIVES_UP: bool = false;

    /// A bit for each of a node's boxes that the lane may meet.
    fn boxes_met<S: Simd>(&self, s: S, lane: usize, node: &Node) -> u32;
}

/// A box for each lane of a packet, in its mesh's own coordinates: the least corner and the greatest, by axis.
#[derive(Default)]
pub(crate) struct Boxes([[[f32; PACKET]; 3]; 2]);

impl Boxes {
    /// Sets the ends of a vector of them along one axis.
    #[inline(always)]
    pub(crate) fn set<S: Simd>(&mut self, s: S, at: usize, axis: usize, [least, greatest]: [S::F; 2]) {
        s.store(&mut self.0[0][axis], at, least);
        s.store(&mut self.0[1][axis], at, greatest);
    }

    #[inline(always)]
    pub(crate) fn get(&self, lane: usize) -> Bounds {
        let [[a, b, c], [d, e, f]] = &self.0;
        Bounds { min: [a[lane], b[lane], c[lane]], max: [d[lane], e[lane], f[lane]] }
    }
}

impl BoxTest for Boxes {
    #[inline(always)]
    fn boxes_met<S: Simd>(&self, s: S, lane: usize, node: &Node) -> u32 {
        node.overlapping(s, &self.get(lane))
    }
}

/// The visits to leaves of those of `len` lanes that have a bit in `searched`. Lanes that go over the budget
/// lose their bit.
#[inline(always)]
pub(crate) fn visit_leaves<'a, 'r, S: Simd, T: BoxTest>(
    s: S,
    meshes: impl Owners<'a, TriangleMesh>,
    test: &T,
    len: usize,
    searched: &mut u32,
    room: &'r mut Room,
) -> &'r mut [u32] {
    let budget = len * BUDGET;
    let [nodes, leaves, masks, children] = room.each_mut().map(|room| room.first(budget + SPARE));
    let (mut nodes, mut leaves) = (Queue::new([nodes]), Queue::new([leaves]));
    let [masks, children] = [masks, children].map(bytemuck::must_cast_slice_mut::<f32, u32>);
    for at in s.vectors(len) {
        // The root is node zero.
        nodes.push(s, s.mask(*searched >> at), [s.lane_numbers(at) << LANE_SHIFT]);
    }
    while nodes.len > 0 {
        let len = nodes.restart();
        let [visits] = nodes.rows(len);
        enter!(s, test_boxes(s, meshes, test, visits, masks));
        let allowed = budget.saturating_sub(leaves.len);
        if T::GIVES_UP
            && masks[..len].iter().map(|entered| entered.count_ones() as usize).sum::<usize>() > allowed
        {
            *searched = 0;
            return &mut [];
        }
        let mut count = 0;
        for (&visit, &entered) in visits.iter().zip(&*masks) {
            if count >= allowed && !T::GIVES_UP {
                *searched &= !(1 << lane_of(visit));
                continue;
            }
            let (node, lane_bits) =
                (&meshes.of(lane_of(visit)).nodes()[index_of(visit)], visit >> LANE_SHIFT << LANE_SHIFT);
            count += list_children(s, node, entered, lane_bits, &mut children[count..][..FAN]);
        }
        for at in s.vectors(count) {
            let (visits, live) = (s.load_int(children, at), s.live(at, count));
            nodes.push(s, live & !visits.has(LEAF), [visits]);
            leaves.push(s, live & visits.has(LEAF), [visits]);
        }
    }
    let (len, [leaves]) = (leaves.len, leaves.into_columns());
    &mut leaves[..len]
}

/// Writes for each visit a bit for each child whose box may be met. Listing the children is another loop, so
/// that more of these long chains of arithmetic fit in the CPU at once.
#[inline(always)]
fn test_boxes<'a, S: Simd>(
    s: S,
    meshes: impl Owners<'a, TriangleMesh>,
    test: &impl BoxTest,
    visits: &[u32],
    masks: &mut [u32],
) {
    for (at, (&visit, mask)) in visits.iter().zip(masks).enumerate() {
        prefetch_ahead::<S, _>(meshes, TriangleMesh::nodes, visits, at);
        *mask = test.boxes_met(s, lane_of(visit), &meshes.of(lane_of(visit)).nodes()[index_of(visit)]);
    }
}

#[inline(always)]
pub(crate) fn lane_of(visit: u32) -> usize {
    (visit >> LANE_SHIFT) as usize % PACKET
}

#[inline(always)]
pub(crate) fn index_of(visit: u32) -> usize {
    (visit & ((1 << LANE_SHIFT) - 1)) as usize
}

/// Prefetches the node or leaf of a later visit than `at`, if the table is too large to stay in the cache.
#[inline(always)]
pub(crate) fn prefetch_ahead<'a, S: Simd, T: bytemuck::Pod>(
    meshes: impl Owners<'a, TriangleMesh>,
    table: impl Fn(&'a TriangleMesh) -> &'a [T],
    visits: &[u32],
    at: usize,
) {
    const AHEAD: usize = 6;
    const GROUP: usize = 32;
    if cfg!(target_family = "wasm") && at.is_multiple_of(GROUP) {
        for &visit in visits.iter().skip(at).take(GROUP) {
            let table = table(meshes.of(lane_of(visit)));
            if let Some(value) = table.get(index_of(visit)).filter(|_| size_of_val(table) > S::NEAR_CACHE) {
                touch_each(bytemuck::bytes_of(value).iter().step_by(64).map(Some));
            }
        }
    }
    if let Some(&visit) = visits.get(at + AHEAD)
        && let table = table(meshes.of(lane_of(visit)))
        && size_of_val(table) > S::NEAR_CACHE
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
