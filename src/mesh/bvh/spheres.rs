//! A packet of spheres through the tree.
//!
//! Only a few of a leaf's triangles are near a sphere. Those of all the packet's visits are packed together, so
//! that the filter works on full vectors.

use super::shortlist::Shortlists;
use super::tree::{Bvh, FAN, Leaf, Node};
use super::visits::{BoxTest, Room, index_of, lane_of, prefetch_ahead};
use crate::batch::{Bounds, Rays};
use crate::geometry::ray::PACKET;
use crate::geometry::sphere::{Filter, Triangles};
use crate::simd::{Floats, Ints, Mask, Scratch, Simd, enter, set_bits};

/// Pairs are filtered once so many wait.
const BATCH: usize = 6 * FAN;
/// The last leaf may overshoot that, and a store needs a spare vector.
const ROOM: usize = BATCH + 2 * FAN;

/// The filters and swept boxes of a packet.
#[derive(Default)]
struct Paths {
    origins: [[f32; PACKET]; 3],
    motions: [[f32; PACKET]; 5],
    boxes: [[[f32; PACKET]; 3]; 2],
}

/// Pairs of a sphere and a triangle whose boxes meet.
struct Pairs<'a> {
    /// Nine coordinates relative to the sphere's start, the five of its [`Filter::motion`], its lane, and the
    /// triangle's place.
    columns: &'a mut [[f32; ROOM]; 16],
    len: usize,
}

impl Bvh {
    /// Gives a bit for each sphere that surely touches nothing. Long paths are left out: their boxes hold too much
    /// that they never come near.
    #[inline(always)]
    pub(in crate::mesh) fn filter_spheres<S: Simd>(
        &self,
        s: S,
        rays: &Rays<'_>,
        bounds: &Bounds,
        found: &mut Shortlists,
    ) -> u32 {
        let (mut paths, mut room) = (Paths::default(), Room::new());
        (found.complete, found.begun) = (0, 0);
        for at in s.vectors(rays.len()) {
            found.complete |= enter!(s, paths.set(s, rays, bounds, at)).bits() << at;
        }
        if found.complete != 0 {
            let visits = self.visit_leaves(s, &paths, rays.len(), &mut found.complete, &mut room);
            enter!(s, self.filter_leaves(s, &paths, visits, found));
        }
        found.complete & !found.begun
    }

    #[inline(always)]
    fn filter_leaves<S: Simd>(&self, s: S, paths: &Paths, visits: &[u32], found: &mut Shortlists) {
        let (leaves, mut room) = (&self.leaves[..], Scratch::new());
        let mut pairs = Pairs { columns: room.whole(), len: 0 };
        for (at, &visit) in visits.iter().enumerate() {
            prefetch_ahead::<S, _>(leaves, visits, at);
            pairs.add(s, paths, lane_of(visit), &leaves[index_of(visit)], index_of(visit));
            if pairs.len >= BATCH || at + 1 == visits.len() {
                enter!(s, pairs.filter(s, found));
            }
        }
    }
}

impl Paths {
    /// Sets up a vector of lanes, and gives those that are worth filtering.
    #[inline(always)]
    fn set<S: Simd>(&mut self, s: S, rays: &Rays<'_>, bounds: &Bounds, at: usize) -> S::M {
        let (filter, sound) = Filter::of_rays(s, rays, at);
        let [min, max] = filter.swept_box(bounds);
        for axis in 0..3 {
            s.store(&mut self.origins[axis], at, filter.origin[axis]);
            s.store(&mut self.boxes[0][axis], at, min[axis]);
            s.store(&mut self.boxes[1][axis], at, max[axis]);
        }
        for (column, part) in self.motions.iter_mut().zip(filter.motion()) {
            s.store(column, at, part);
        }
        sound & filter.is_short()
    }

    #[inline(always)]
    fn swept_box(&self, lane: usize) -> Bounds {
        let [[a, b, c], [d, e, f]] = &self.boxes;
        Bounds { min: [a[lane], b[lane], c[lane]], max: [d[lane], e[lane], f[lane]] }
    }
}

impl BoxTest for Paths {
    #[inline(always)]
    fn boxes_met<S: Simd>(&self, s: S, lane: usize, node: &Node) -> u32 {
        node.overlapping(s, &self.swept_box(lane))
    }
}

impl Pairs<'_> {
    /// Appends a sphere with those triangles of leaf `index` that are near it.
    #[inline(always)]
    fn add<S: Simd>(&mut self, s: S, paths: &Paths, lane: usize, leaf: &Leaf, index: usize) {
        let ([x, y, z], swept) = (&paths.origins, paths.swept_box(lane));
        let origin = [s.splat(x[lane]), s.splat(y[lane]), s.splat(z[lane])];
        for at in s.vectors(FAN) {
            let (near, end) = (leaf.overlapping(s, at, &swept), self.len.min(BATCH + FAN));
            // A narrow vector is mostly empty. On a wide one, the branch would be mispredicted too often.
            if S::WIDTH < FAN && !near.any() {
                continue;
            }
            for (column, part) in self.columns.iter_mut().zip(leaf.seen_from(s, at, origin).as_flattened()) {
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
