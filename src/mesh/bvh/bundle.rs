//! A packet of rays that fan out from one origin, as a camera's or a lidar's do, goes down the tree as one.
//!
//! Boxes are tested against all of its directions at once, by interval arithmetic: along x, y and z, and across the plane of
//! its scan line. From one origin, each of a triangle's edges is a plane, so a vector of rays takes three dot products. Depths and
//! error bounds are as in [`filter`](super::filter).

use glam::Vec3;

use super::descent::Descent;
use super::filter::ERROR;
use super::packet::Filters;
use super::tree::{Bvh, FAN, Leaf, Node};
use crate::geometry::{PACKET, Packet, Trials, Triangle};
use crate::ids::NO_INDEX;
use crate::math::greater;
use crate::math::vector::{cross, difference, dot, load};
use crate::simd::{Engine, Floats, Ints, Mask, Simd, enter, set_bits, step};

/// The most that the directions may differ along an axis, and the fewest rays that repay a bundle.
const WIDEST: f32 = 0.75;
const FEWEST: u32 = 8;
/// The nodes and leaves that it may visit, with one more for each ray that comes near a triangle. Where the rays are
/// further apart than the leaves are wide, it would visit all that lie between them.
const PATIENCE: isize = 40;

struct Bundle<'a, 'b> {
    engine: Engine,
    filters: &'a mut Filters,
    packet: &'a mut Packet<'b>,
    /// The exact tests wait until they can shorten the search, or a lane has two.
    trials: Trials,
    lanes: u32,
    origin: [f32; 3],
    /// By axis. Each one's largest part is 1 or -1.
    directions: [[f32; PACKET]; 3],
    /// A fourth axis, across the first and the last direction. The magnitudes of its parts add up to one at most.
    across: [f32; 3],
    /// For each of the four, the reciprocals of less than the least part, and of more than the greatest.
    rates: [[f32; 2]; 4],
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
        packet: (Engine, &mut Packet<'_>),
    ) -> u32 {
        let origin = |lane: u32| self.origins[0].each_ref().map(|column| column[lane as usize % PACKET]);
        let first = origin(lanes.trailing_zeros());
        match lanes.count_ones() >= FEWEST && origin(lanes.ilog2()) == first {
            true => self.search_from(s, (bvh, first), lanes, packet),
            false => lanes,
        }
    }

    #[inline(never)]
    fn search_from<S: Simd>(
        &mut self,
        s: S,
        (bvh, origin): (&Bvh, [f32; 3]),
        lanes: u32,
        (engine, packet): (Engine, &mut Packet<'_>),
    ) -> u32 {
        let mut bundle = Bundle {
            engine,
            filters: self,
            packet,
            trials: Trials::default(),
            lanes,
            origin,
            directions: [[0.0; PACKET]; 3],
            across: [0.0; 3],
            rates: [[0.0; 2]; 4],
            reach: 0.0,
            patience: PATIENCE * FAN as isize,
        };
        if !enter!(s, bundle.measure(s)) {
            return lanes;
        }
        bvh.search(s, &mut bundle);
        bundle.settle(s);
        if bundle.patience < 0 { bundle.lanes } else { 0 }
    }
}

impl Bundle<'_, '_> {
    /// Says whether the lanes make one.
    #[inline(always)]
    fn measure<S: Simd>(&mut self, s: S) -> bool {
        let mut strays = s.mask(0);
        for at in s.vectors(PACKET) {
            for axis in 0..3 {
                let is_own = s.load(&self.filters.origins[0][axis], at).eq(s.splat(self.origin[axis]));
                strays = strays | s.mask(self.lanes >> at) & !is_own;
                s.store(&mut self.directions[axis], at, s.splat(1.0) / s.load(&self.filters.rates[axis], at));
            }
        }
        let [x, y, z] = &self.directions;
        let way = |lane: u32| Vec3::new(x[lane as usize], y[lane as usize], z[lane as usize]);
        let across = way(self.lanes.trailing_zeros()).cross(way(self.lanes.ilog2()));
        self.across = (across / (across.abs().element_sum() + 1e-30)).into();
        let mut spans = [[s.splat(1.0), s.splat(-1.0)]; 4];
        for at in s.vectors(PACKET) {
            let (way @ [x, y, z], live) = (load(s, &self.directions, at), s.mask(self.lanes >> at));
            for ([least, most], part) in spans.iter_mut().zip([x, y, z, self.along_fourth(way)]) {
                (*least, *most) = (live.select(part, 1.0).min(*least), live.select(part, -1.0).max(*most));
            }
        }
        let mut widest = 0.0;
        for (rates, [least, most]) in self.rates.iter_mut().zip(spans) {
            let (least, most) = (-s.greatest(-least), s.greatest(most));
            (*rates, widest) =
                ([1.0 / (least - 2.0 * ERROR), 1.0 / (most + 2.0 * ERROR)], greater(most - least, widest));
        }
        self.shorten(s);
        !strays.any() && widest <= WIDEST
    }

    #[inline(always)]
    fn along_fourth<F: Floats>(&self, [x, y, z]: [F; 3]) -> F {
        x * self.across[0] + y * self.across[1] + z * self.across[2]
    }

    #[inline(always)]
    fn settle<S: Simd>(&mut self, s: S) {
        if self.trials.lanes != 0 {
            for lane in set_bits(self.packet.settle(self.engine, &mut self.trials)) {
                self.filters.shorten(lane, self.packet.reach(lane));
            }
            self.lanes &= !(self.packet.hit * u32::from(self.packet.any));
            enter!(s, self.shorten(s));
        }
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
    fn slab_test<F: Floats>(&self, sides: [[F; 2]; 4]) -> (F::M, F) {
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
        let (mut sides, mut size, [a, b, c]) = ([[zero; 2]; 4], zero, corners);
        let fourth = [self.along_fourth(a), self.along_fourth(b), self.along_fourth(c)];
        for (sides, [a, b, c]) in
            sides.iter_mut().zip([[a[0], b[0], c[0]], [a[1], b[1], c[1]], [a[2], b[2], c[2]], fourth])
        {
            *sides = [a.min(b).min(c), a.max(b).max(c)];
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
        let mut sides = [[s.splat(0.0); 2]; 4];
        for (axis, [low, high]) in node.planes.iter().enumerate() {
            sides[axis] = [s.load(low, at) - self.origin[axis], s.load(high, at) - self.origin[axis]];
            // Rounding is monotonic, so these sums bound those of any point within the box.
            let [low, high] = [sides[axis][0] * self.across[axis], sides[axis][1] * self.across[axis]];
            sides[3] = [sides[3][0] + low.min(high), sides[3][1] + low.max(high)];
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
            let mut lanes = step!(s, self.meeting(s, &faces, slot));
            if lanes & self.trials.lanes != 0 {
                self.settle(s);
                lanes = step!(s, self.meeting(s, &faces, slot));
            }
            if lanes != 0 {
                step!(s, self.trials.add(s, lanes, Triangle(leaf.corners(slot)), leaf.triangles[slot]));
                met += lanes.count_ones() as isize;
            }
        }
        self.patience += (met - 1) * FAN as isize;
        if self.lanes & !(self.trials.lanes | self.packet.hit) == 0 {
            self.settle(s);
        }
    }
}
