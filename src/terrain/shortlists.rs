//! The broad phase of a packet of short rays: for each, the layers whose boxes it enters, nearest first.
//!
//! Rays need different numbers of pages and layers, so both are worked through in rounds, with the rows that are
//! not done packed together. All is in f32, with margins that cover its rounding.

use super::index::{Extent, LayerIndex, Tier};
use super::lists::Lists;
use crate::geometry::ray::{PACKET, Packet, RayVector};
use crate::simd::{Floats, Ints, MAX_WIDTH, Mask, Queue, Scratch, Simd, set_bits, step};

/// A ray whose box in plan meets more pages of a tier is better off marching along them.
const MOST_PAGES: f32 = 64.0;
const MOST_LAYERS: usize = 8;
/// Lists wait until there are this many, so that their tests fill whole vectors.
const BATCH: usize = 96;

pub(super) struct Shortlists {
    /// How far along its ray, at the least, each layer's box is; and its slot.
    entries: [[(f32, u32); MOST_LAYERS]; PACKET],
    lens: [usize; PACKET],
    /// The lanes whose lists are whole.
    pub(super) listed: u32,
    /// For each ray: its origin and the margin; the reciprocal of its whole run along each axis, and its length.
    segments: [[f32; 8]; PACKET],
    /// Where each ends.
    ends: [[f32; PACKET]; 3],
    /// The least x and z of each, and the greatest.
    rects: [[f32; PACKET]; 4],
}

impl Shortlists {
    pub(super) fn new() -> Self {
        let entries = [[(0.0, 0); MOST_LAYERS]; PACKET];
        Self {
            entries,
            lens: [0; PACKET],
            listed: 0,
            segments: [[0.0; 8]; PACKET],
            ends: [[0.0; PACKET]; 3],
            rects: [[0.0; PACKET]; 4],
        }
    }

    #[inline]
    pub(super) fn of(&self, lane: usize) -> &[(f32, u32)] {
        &self.entries[lane][..self.lens[lane]]
    }

    /// A listed ray's two ends, rounded.
    #[inline]
    pub(super) fn segment(&self, lane: usize) -> [[f32; 3]; 2] {
        let [x, y, z, ..] = self.segments[lane];
        [[x, y, z], self.ends.each_ref().map(|ends| ends[lane])]
    }

    #[inline(always)]
    pub(super) fn fill<S: Simd>(&mut self, s: S, index: &LayerIndex, packet: &Packet<'_>) {
        (self.listed, self.lens) = (packet.searched, [0; PACKET]);
        for at in s.vectors(packet.len()) {
            step!(s, self.measure(s, at, packet.load(s, at), packet.rays.ends_at_aim));
        }
        for tier in &index.tiers {
            if self.listed != 0 {
                step!(s, self.look_up(s, tier, bytemuck::must_cast_slice(&index.extents)));
            }
        }
    }

    /// Turns a vector of rays into segments, and drops those that f32 cannot hold.
    #[inline(always)]
    fn measure<S: Simd>(&mut self, s: S, at: usize, ray: RayVector<S::F>, ends_at_aim: bool) {
        let RayVector { origin, direction: [x, y, z], length, .. } = ray;
        let pace = (x * x + y * y + z * z).sqrt();
        let reach = if ends_at_aim { (length / pace).min(s.splat(1.0)) } else { length / pace };
        let (run, length) = ([x * reach, y * reach, z * reach], pace * reach);
        let margin = (origin[0].abs() + origin[1].abs() + origin[2].abs() + length) * 4e-6 + 1e-30;
        let sound = pace.gt(s.splat(1e-15)) & pace.lt(s.splat(1e15)) & margin.lt(s.splat(1e24));
        self.listed &= !((!sound).bits() << at);
        let mut words = [margin, margin, margin, margin, margin, margin, margin, length];
        for axis in 0..3 {
            // A run too short to divide by is lengthened, within the margin.
            let lengthened = run[axis].abs().lt(margin * 0.125).select(margin * 0.125, run[axis]);
            s.store(&mut self.ends[axis], at, origin[axis] + run[axis]);
            (words[axis], words[4 + axis]) = (origin[axis], s.splat(1.0) / lengthened);
        }
        for (word, values) in words.into_iter().enumerate() {
            let segments = self.segments[at..at + S::WIDTH].iter_mut();
            segments.zip(s.spill(values)).for_each(|(segment, value)| segment[word] = value);
        }
        for (side, axis) in [0, 2].into_iter().enumerate() {
            let end = origin[axis] + run[axis];
            s.store(&mut self.rects[side], at, origin[axis].min(end) - margin);
            s.store(&mut self.rects[2 + side], at, origin[axis].max(end) + margin);
        }
    }

    /// Tests each ray against the lists of the pages that its rectangle meets.
    #[inline(always)]
    fn look_up<S: Simd>(&mut self, s: S, tier: &Tier, extents: &[f32]) {
        let mut room = (
            Scratch::<6, { PACKET + MAX_WIDTH }>::new(),
            Scratch::<2, { BATCH + PACKET + MAX_WIDTH }>::new(),
        );
        let waiting = &mut Queue::new(room.1.lanes(BATCH + PACKET + MAX_WIDTH));
        let Some(pages) = &tier.pages else {
            for &slot in &tier.slots {
                for at in s.vectors(PACKET) {
                    waiting.push(s, s.mask(self.listed >> at), [s.lane_numbers(at), s.splat_int(slot)]);
                }
                step!(s, self.test(s, Lists::NONE, extents, waiting));
            }
            return;
        };
        let mut scanning = Queue::new(room.0.lanes(PACKET + MAX_WIDTH));
        for at in s.vectors(PACKET) {
            let mut sides = [s.splat_int(0); 4];
            for (side, number) in sides.iter_mut().enumerate() {
                *number = pages.layout.number(side % 2, s.load(&self.rects[side], at));
            }
            let [west, north, east, south] = sides;
            let count = (east - west + 1).to_float() * (south - north + 1).to_float();
            self.listed &= !(count.gt(s.splat(MOST_PAGES)).bits() << at);
            scanning.push(s, s.mask(self.listed >> at), [s.lane_numbers(at), west, north, west, east, south]);
        }
        while scanning.len > 0 {
            let len = scanning.restart();
            for at in s.vectors(len) {
                let ([lanes, column, row, west, east, south], live) = (scanning.read(s, at), s.live(at, len));
                let (lists, wraps) = (pages.lists_of(s, column, row), column.eq(east));
                waiting.push(s, live & !lists.equals(0), [lanes, lists]);
                let next =
                    [lanes, wraps.select(west, column + 1), wraps.select(row + 1, row), west, east, south];
                scanning.push(s, live & !(wraps & row.eq(south)), next);
            }
            if waiting.len > BATCH || scanning.len == 0 {
                step!(s, self.test(s, &pages.lists, extents, waiting));
            }
        }
    }

    /// The slab test of each waiting ray against every box on its list.
    #[inline(always)]
    fn test<S: Simd>(&mut self, s: S, lists: &Lists, extents: &[f32], waiting: &mut Queue<'_, 2>) {
        while waiting.len > 0 {
            let len = waiting.restart();
            for at in s.vectors(len) {
                let ([lanes, list], live) = (waiting.read(s, at), s.live(at, len));
                let (slots, rest) = lists.split(s, live.select(list, 0));
                waiting.push(s, !rest.equals(0), [lanes, rest]);
                let [[west, north, east, south], [bottom, top, ..]] =
                    s.gather_records(extents, slots * Extent::FLOATS);
                let [origin, per_run] = s.gather_records(self.segments.as_flattened(), lanes << 3);
                let (mut enter, mut leave, margin, length) =
                    (s.splat(0.0), s.splat(1.0), origin[3], per_run[3]);
                for (axis, [low, high]) in
                    [[west, east], [bottom, top], [north, south]].into_iter().enumerate()
                {
                    let at_low = (low - origin[axis] - margin) * per_run[axis];
                    let at_high = (high - origin[axis] + margin) * per_run[axis];
                    (enter, leave) = (at_low.min(at_high).max(enter), at_low.max(at_high).min(leave));
                }
                let (lanes, slots, distances) =
                    (s.spill_int(lanes), s.spill_int(slots), s.spill(enter * length - margin));
                for row in set_bits((live & enter.le(leave)).bits()) {
                    self.add(lanes[row] as usize, (distances[row], slots[row]));
                }
            }
        }
    }

    /// An insertion sort. Several pages may list one layer.
    #[inline]
    fn add(&mut self, lane: usize, entry: (f32, u32)) {
        let (entries, mut at) = (&mut self.entries[lane], self.lens[lane]);
        // No slot is zero, so the unused entries match none.
        let used = |(k, other): (usize, &(f32, u32))| if k < at { other.1 } else { 0 };
        if entries.iter().enumerate().map(used).fold(false, |known, slot| known | (slot == entry.1)) {
            return;
        }
        if at == MOST_LAYERS {
            self.listed &= !(1 << lane);
            return;
        }
        while at > 0 && entries[at - 1].0 > entry.0 {
            entries[at] = entries[at - 1];
            at -= 1;
        }
        entries[at] = entry;
        self.lens[lane] += 1;
    }
}
