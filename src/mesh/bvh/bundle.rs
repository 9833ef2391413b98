//! A packet of rays that fan out from one origin, as a camera's or a lidar's do, goes down the tree as one.
//!
//! Boxes are tested against all of its directions at once, by interval arithmetic. From one origin, each of a triangle's
//! edges is a plane, so a vector of rays takes three dot products. Depths and error bounds are as in [`filter`](super::filter).

use super::descent::Descent;
use super::filter::ERROR;
use super::packet::{Exact, Filters};
use super::tree::{Bvh, FAN, Leaf, Node};
use crate::geometry::PACKET;
use crate::ids::NO_INDEX;
use crate::math::lesser;
use crate::math::vector::{cross, difference, dot, load};
use crate::simd::{Floats, Ints, Mask, Simd, enter, set_bits, step};

/// The most that the directions may differ along an axis, and the fewest rays that repay a bundle.
const WIDEST: f32 = 0.75;
const FEWEST: u32 = 8;
/// The nodes and leaves that it may visit, with one more for each ray that comes near a triangle. Where the rays are
/// further apart than the leaves are wide, it would visit all that lie between them.
const PATIENCE: isize = 24;

struct Bundle<'a, 'b> {
    filters: &'a mut Filters,
    exact: Exact<'b>,
    lanes: u32,
    origin: [f32; 3],
    /// By axis. Each one's largest part is 1 or -1.
    directions: [[f32; PACKET]; 3],
    /// For each axis, the reciprocals of less than the least part, and of more than the greatest.
    rates: [[f32; 2]; 3],
    /// The greatest of the lanes'.
    reach: f32,
    /// In slots of nodes and leaves.
    patience: isize,
}

impl Filters {
    /// Searches the `lanes` if they make a bundle, and gives those that are still to be searched. None may have an error bound.
    #[inline(always)]
    pub(in crate::mesh) fn search_bundle<S: Simd>(
        &mut self,
        s: S,
        bvh: &Bvh,
        lanes: u32,
        exact: Exact<'_>,
    ) -> u32 {
        let origin = |lane: u32| self.origins[0].each_ref().map(|column| column[lane as usize % PACKET]);
        let first = origin(lanes.trailing_zeros());
        match lanes.count_ones() >= FEWEST && origin(lanes.ilog2()) == first {
            true => self.search_from(s, (bvh, first), lanes, exact),
            false => lanes,
        }
    }

    #[inline(never)]
    fn search_from<S: Simd>(
        &mut self,
        s: S,
        (bvh, origin): (&Bvh, [f32; 3]),
        lanes: u32,
        exact: Exact<'_>,
    ) -> u32 {
        let (directions, rates, patience) = ([[0.0; PACKET]; 3], [[0.0; 2]; 3], PATIENCE * FAN as isize);
        let mut bundle =
            Bundle { filters: self, exact, lanes, origin, directions, rates, reach: 0.0, patience };
        if !enter!(s, bundle.measure(s)) {
            return lanes;
        }
        bvh.search(s, &mut bundle);
        if bundle.patience < 0 { bundle.lanes } else { 0 }
    }
}

impl Bundle<'_, '_> {
    /// Says whether the lanes make one.
    #[inline(always)]
    fn measure<S: Simd>(&mut self, s: S) -> bool {
        for axis in 0..3 {
            let ([mut least, mut most], mut strays) = ([s.splat(1.0), s.splat(-1.0)], s.mask(0));
            for at in s.vectors(PACKET) {
                let (part, live) =
                    (s.splat(1.0) / s.load(&self.filters.rates[axis], at), s.mask(self.lanes >> at));
                (least, most) = (live.select(part, 1.0).min(least), live.select(part, -1.0).max(most));
                strays = strays
                    | live & !s.load(&self.filters.origins[0][axis], at).eq(s.splat(self.origin[axis]));
                s.store(&mut self.directions[axis], at, part);
            }
            let (least, most) = (-s.greatest(-least), s.greatest(most));
            if strays.any() || most - least > WIDEST {
                return false;
            }
            self.rates[axis] = [1.0 / (least - ERROR), 1.0 / (most + ERROR)];
        }
        self.shorten(s);
        true
    }

    #[inline(always)]
    fn shorten<S: Simd>(&mut self, s: S) {
        let mut most = s.splat(-1.0);
        for at in s.vectors(PACKET) {
            most = s.mask(self.lanes >> at).select(s.load(&self.filters.reach, at), -1.0).max(most);
        }
        self.reach = s.greatest(most);
    }

    /// The slab test of boxes that are relative to the origin. The least direction must not pass a box's greatest side, and the
    /// greatest must come to its least: each bounds the entry or the exit, by its sign.
    #[inline(always)]
    fn slab_test<F: Floats>(&self, sides: [[F; 2]; 3]) -> (F::M, F) {
        let (mut entry, mut exit) = (sides[0][0].splat(0.0), sides[0][0].splat(self.reach));
        for ([low, high], [least, most]) in sides.into_iter().zip(self.rates) {
            for (depth, enters) in [(high * least, least < 0.0), (low * most, most > 0.0)] {
                (entry, exit) = if enters { (depth.max(entry), exit) } else { (entry, depth.min(exit)) };
            }
        }
        let entry = entry * (1.0 - 2.0 * ERROR);
        (entry.le(exit) & entry.is_finite(), entry)
    }

    /// A bit for each of a vector of triangles that a ray may meet. It keeps the normals of their edges' planes, the error bound
    /// of a dot product with those, and the depth at which the triangle starts.
    #[inline(always)]
    fn face<S: Simd>(&self, s: S, leaf: &Leaf, at: usize, faces: &mut [[f32; FAN]; 11]) -> u32 {
        let (zero, [x, y, z]) = (s.splat(0.0), self.origin);
        let corners = leaf.seen_from(s, at, [1.0; 3], [s.splat(x), s.splat(y), s.splat(z)]);
        let (mut sides, mut size, [a, b, c]) = ([[zero; 2]; 3], zero, corners);
        for (axis, sides) in sides.iter_mut().enumerate() {
            *sides = [a[axis].min(b[axis]).min(c[axis]), a[axis].max(b[axis]).max(c[axis])];
            size = size.max(-sides[0]).max(sides[1]);
        }
        let padding = size * ERROR + 1e-15;
        for [low, high] in &mut sides {
            (*low, *high) = (*low - padding, *high + padding);
        }
        let (entered, entry) = self.slab_test(sides);
        let entered = entered & !s.load_int(&leaf.triangles, at).equals(NO_INDEX);
        if !entered.any() {
            return 0;
        }
        // An edge from the corners as they are stored has an error that follows its own length.
        let (stored, mut longest) = (leaf.seen_from(s, at, [1.0; 3], [zero; 3]), zero);
        for (corner, columns) in faces.as_chunks_mut::<3>().0.iter_mut().enumerate() {
            let edge @ [x, y, z] = difference(stored[(corner + 1) % 3], stored[corner]);
            longest = longest.max(x.abs()).max(y.abs()).max(z.abs());
            for (column, part) in columns.iter_mut().zip(cross(corners[corner], edge)) {
                s.store(column, at, part);
            }
        }
        // The bound overflows before any product can.
        s.store(&mut faces[9], at, size * (longest + padding) * 8.0 * (2.0 * ERROR) + 1e-37);
        s.store(&mut faces[10], at, entry);
        entered.bits()
    }

    /// The lanes that may meet one of those triangles. It is missed if two of the products surely differ in sign.
    #[inline(always)]
    fn meeting<S: Simd>(&self, s: S, faces: &[[f32; FAN]; 11], slot: usize) -> u32 {
        let (mut parts, mut lanes) = ([s.splat(0.0); 11], 0);
        for (part, column) in parts.iter_mut().zip(faces) {
            *part = s.splat(column[slot % FAN]);
        }
        let ([normals @ .., margin, entry], directions) = (parts, &self.directions);
        let normals = normals.as_chunks::<3>().0;
        for at in s.vectors(PACKET) {
            let way = load(s, directions, at);
            let [a, b, c] = [dot(normals[0], way), dot(normals[1], way), dot(normals[2], way)];
            let outside = a.min(b).min(c).lt(-margin) & a.max(b).max(c).gt(margin);
            lanes |= (entry.le(s.load(&self.filters.reach, at)) & !outside).bits() << at;
        }
        lanes & self.lanes
    }
}

impl Descent for Bundle<'_, '_> {
    #[inline(always)]
    fn reach(&self) -> f32 {
        if self.patience < 0 { -1.0 } else { self.reach }
    }

    #[inline(always)]
    fn enter<S: Simd>(&mut self, s: S, node: &Node, at: usize) -> (S::M, S::F) {
        let mut sides = [[s.splat(0.0); 2]; 3];
        for ((sides, [low, high]), origin) in sides.iter_mut().zip(&node.planes).zip(self.origin) {
            *sides = [s.load(low, at) - origin, s.load(high, at) - origin];
        }
        self.patience -= S::WIDTH as isize;
        self.slab_test(sides)
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, s: S, leaf: &Leaf) {
        let (mut faces, mut slots, mut met) = ([[0.0; FAN]; 11], 0, 0);
        for at in s.vectors(FAN) {
            slots |= step!(s, self.face(s, leaf, at, &mut faces)) << at;
        }
        for slot in set_bits(slots) {
            for lane in set_bits(step!(s, self.meeting(s, &faces, slot))) {
                let reach = self.filters.depth(lane, (self.exact)(lane, leaf, 1 << slot));
                self.filters.reach[lane] = lesser(reach, self.filters.reach[lane]);
                (self.lanes, met) = (self.lanes & !(u32::from(reach < 0.0) << lane), met + 1);
            }
        }
        self.patience += (met - 1) * FAN as isize;
        if met > 0 {
            self.shorten(s);
        }
    }
}
