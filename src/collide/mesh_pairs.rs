//! A packet of spheres through their meshes' trees, breadth first, with another mesh in each lane if need be.
//!
//! Only a few of a leaf's triangles are near a sphere. Those of all the packet's visits are packed together, so
//! that the filter works on full vectors.

use super::candidates::Candidates;
use super::convex::Triangles;
use super::exact::search::Search;
use super::filter::Filter;
use crate::geometry::PACKET;
use crate::mesh::TriangleMesh;
use crate::mesh::bvh::tree::{FAN, Leaf};
use crate::mesh::bvh::visits::{Boxes, Room, index_of, lane_of, prefetch_ahead, visit_leaves};
use crate::simd::{Floats, Ints, MAX_WIDTH, Mask, Owners, Scratch, Simd, enter, set_bits};

/// Pairs are filtered once so many wait.
const BATCH: usize = 6 * FAN;
/// The last leaf may overshoot that, and a store needs a spare vector.
const ROOM: usize = BATCH + 2 * FAN;

/// The filters of a packet, each mesh's stretch, and the swept boxes in the meshes' own coordinates.
#[derive(Default)]
pub(super) struct Paths {
    origins: [[f32; PACKET]; 3],
    motions: [[f32; PACKET]; 5],
    stretches: [[f32; PACKET]; 3],
    boxes: Boxes,
    /// The lanes that are worth filtering. The box of a long path holds too much that it never comes near.
    short: u32,
}

/// The triangles that one sphere may touch, or the most promising of them.
#[derive(Clone, Copy)]
pub(crate) struct Shortlist {
    candidates: Candidates,
    /// For each candidate, its leaf times the slots in a leaf, plus its slot.
    places: [u32; MAX_WIDTH],
}

pub(super) struct Shortlists {
    lists: [Option<Shortlist>; PACKET],
    /// The lanes whose list was offered all that they may touch.
    complete: u32,
    /// The lanes whose list was begun for this packet.
    begun: u32,
}

impl Shortlist {
    /// Gives each the exact test, the most promising first, and says whether that settles the search.
    pub(super) fn offer(&self, mesh: &TriangleMesh, search: &mut Search) -> bool {
        let mut candidates = self.candidates;
        while let Some(place) = candidates.take(search).map(|index| self.places[index] as usize) {
            mesh.leaves()[place / FAN].offer_slot(place % FAN, search);
        }
        !candidates.lacks(search)
    }
}

impl Shortlists {
    #[inline]
    pub(super) fn new() -> Self {
        Self { lists: [const { None }; PACKET], complete: 0, begun: 0 }
    }

    #[inline]
    pub(super) fn get(&self, lane: usize) -> Option<&Shortlist> {
        self.lists[lane].as_ref().filter(|_| (self.complete & self.begun) >> lane & 1 == 1)
    }

    #[inline]
    fn push(&mut self, lane: usize, place: u32, bound: f32) {
        let list = match &mut self.lists[lane] {
            Some(list) if self.begun >> lane & 1 == 1 => list,
            stale => stale.insert(Shortlist { candidates: Candidates::new(), places: [0; MAX_WIDTH] }),
        };
        self.begun |= 1 << lane;
        if let Some(index) = list.candidates.push(bound) {
            list.places[index] = place;
        }
    }
}

/// Pairs of a sphere and a triangle whose boxes meet.
struct Pairs<'a> {
    /// Nine coordinates relative to the sphere's start, the five of its [`Filter::motion`], its lane, and the
    /// triangle's place.
    columns: &'a mut [[f32; ROOM]; 16],
    len: usize,
}

impl Paths {
    /// Sets up a vector of lanes, of which only the `sound` can be filtered. No coordinate of a stretched mesh is
    /// beyond its `extent`.
    #[inline(always)]
    pub(super) fn set<S: Simd>(
        &mut self,
        s: S,
        at: usize,
        (filter, sound): (Filter<S::F>, S::M),
        extent: S::F,
        stretch: [S::F; 3],
    ) {
        let [min, max] = filter.swept_box(extent);
        for axis in 0..3 {
            let (first, last) = (min[axis] / stretch[axis], max[axis] / stretch[axis]);
            s.store(&mut self.origins[axis], at, filter.origin[axis]);
            s.store(&mut self.stretches[axis], at, stretch[axis]);
            self.boxes.set(s, at, axis, [first.min(last), first.max(last)]);
        }
        for (column, part) in self.motions.iter_mut().zip(filter.motion()) {
            s.store(column, at, part);
        }
        self.short |= (sound & filter.is_short()).bits() << at;
    }

    /// Gives a bit for each of `len` spheres that surely touches nothing, and lists what others may touch.
    #[inline(always)]
    pub(super) fn filter<'a, S: Simd>(
        &self,
        s: S,
        meshes: impl Owners<'a, TriangleMesh>,
        len: usize,
        (found, room): (&mut Shortlists, &mut Room),
    ) -> u32 {
        (found.complete, found.begun) = (self.short, 0);
        if found.complete != 0 {
            let visits = visit_leaves(s, meshes, &self.boxes, len, &mut found.complete, room);
            enter!(s, self.filter_leaves(s, meshes, visits, found));
        }
        found.complete & !found.begun
    }

    #[inline(always)]
    fn filter_leaves<'a, S: Simd>(
        &self,
        s: S,
        meshes: impl Owners<'a, TriangleMesh>,
        visits: &[u32],
        found: &mut Shortlists,
    ) {
        let mut room = Scratch::new();
        let mut pairs = Pairs { columns: room.whole(), len: 0 };
        for (at, &visit) in visits.iter().enumerate() {
            prefetch_ahead::<S, _>(meshes, TriangleMesh::leaves, visits, at);
            let (lane, index) = (lane_of(visit), index_of(visit));
            pairs.add(s, self, lane, &meshes.of(lane).leaves()[index], index);
            if pairs.len >= BATCH || at + 1 == visits.len() {
                enter!(s, pairs.filter(s, found));
            }
        }
    }
}

impl Pairs<'_> {
    /// Appends a sphere with those triangles of leaf `index` that are near it.
    #[inline(always)]
    fn add<S: Simd>(&mut self, s: S, paths: &Paths, lane: usize, leaf: &Leaf, index: usize) {
        let ([x, y, z], swept) = (&paths.origins, paths.boxes.get(lane));
        let origin = [s.splat(x[lane]), s.splat(y[lane]), s.splat(z[lane])];
        let stretch = [paths.stretches[0][lane], paths.stretches[1][lane], paths.stretches[2][lane]];
        for at in s.vectors(FAN) {
            let (near, end) = (leaf.overlapping(s, at, &swept), self.len.min(BATCH + FAN));
            // A narrow vector is mostly empty. On a wide one, the branch would be mispredicted too often.
            if S::WIDTH < FAN && !near.any() {
                continue;
            }
            for (column, part) in
                self.columns.iter_mut().zip(leaf.seen_from(s, at, stretch, origin).as_flattened())
            {
                s.store(column, end, part.to_bits().compress(near).as_float_bits());
            }
            for (column, motion) in self.columns[9..].iter_mut().zip(&paths.motions) {
                s.store(column, end, s.splat(motion[lane]));
            }
            s.store(&mut self.columns[14], end, s.splat_int(lane as u32).as_float_bits());
            s.store(
                &mut self.columns[15],
                end,
                s.lane_numbers(index * FAN + at).compress(near).as_float_bits(),
            );
            self.len += near.count();
        }
    }

    /// Moves those that pass the filter to the shortlists, and drops the rest.
    #[inline(always)]
    fn filter<S: Simd>(&mut self, s: S, found: &mut Shortlists) {
        let len = std::mem::take(&mut self.len).min(BATCH + FAN);
        for at in s.vectors(len) {
            let mut parts = [s.splat(0.0); 14];
            for (part, column) in parts.iter_mut().zip(&*self.columns) {
                *part = s.load(column, at);
            }
            let [ax, ay, az, bx, by, bz, cx, cy, cz, motion @ ..] = parts;
            let triangles = Triangles::new([[ax, ay, az], [bx, by, bz], [cx, cy, cz]]);
            let approach = Filter::from_motion(motion).approach(&triangles, s.live(at, len));
            let bounds = s.spill(approach.bound());
            for pair in set_bits(approach.may_touch.bits()) {
                let [lane, place] = [14, 15].map(|column| self.columns[column][at + pair].to_bits());
                found.push(lane as usize % PACKET, place, bounds[pair]);
            }
        }
    }
}
