//! A packet of lines through their meshes' trees: rays, and the vertical lines of height queries.

use super::filter::{ERROR, Filter};
use super::tree::{FAN, Leaf, Node};
use super::visits::{BoxTest, Room, index_of, lane_of, prefetch_ahead, visit_leaves};
use crate::geometry::{PACKET, RayVector};
use crate::math::{greater, lesser};
use crate::mesh::storage::TriangleMesh;
use crate::simd::{Floats, Mask, Owners, SMALL, Simd, enter, set_bits};

/// What gives lanes the exact test of the triangles that their filters let through.
pub(crate) trait Exact {
    /// Tests those of a leaf's triangles that have a bit. Gives the multiple of the lane's direction beyond which nothing more is
    /// wanted, or a negative one to stop.
    fn test(&mut self, lane: usize, leaf: &Leaf, slots: u32) -> f32;

    /// The same for many `visits`, each lowering its lane's multiple.
    fn test_together(&mut self, visits: &mut [(usize, &Leaf, u32)], multiples: &mut [f32; PACKET]) {
        self.test_in_turn(visits, multiples);
    }

    #[inline(always)]
    fn test_in_turn(&mut self, visits: &[(usize, &Leaf, u32)], multiples: &mut [f32; PACKET]) {
        for &(lane, leaf, slots) in visits {
            if multiples[lane] >= 0.0 {
                multiples[lane] = lesser(self.test(lane, leaf, slots), multiples[lane]);
            }
        }
    }
}

impl<F: FnMut(usize, &Leaf, u32) -> f32> Exact for F {
    #[inline(always)]
    fn test(&mut self, lane: usize, leaf: &Leaf, slots: u32) -> f32 {
        self(lane, leaf, slots)
    }
}

/// The fields of [`Filter`], each with a value for every lane. They are set up a vector at a time, with no f64.
#[derive(Default)]
#[repr(align(64))]
pub(crate) struct Filters {
    pub(super) origins: [[[f32; PACKET]; 3]; 2],
    pub(super) rates: [[f32; PACKET]; 3],
    near_sides: [[u32; PACKET]; 3],
    major: [u32; PACKET],
    rotated_origin: [[f32; PACKET]; 3],
    rotated_direction: [[f32; PACKET]; 3],
    errors: [f32; PACKET],
    pub(super) reach: [f32; PACKET],
    /// The depth of one whole direction.
    scales: [f32; PACKET],
    /// Any one intersection ends a lane's search, as for a sight line.
    any: bool,
}

impl Filters {
    #[inline(always)]
    pub(crate) fn new(any: bool) -> Self {
        Self { any, ..Self::default() }
    }

    /// Sets up a vector of lanes, and gives those whose directions f32 can hold. A length is a multiple of the
    /// direction, and a radius is an error bound.
    #[inline(always)]
    pub(crate) fn set<S: Simd>(&mut self, s: S, at: usize, lines: RayVector<S::F>) -> S::M {
        let RayVector { origin, direction, length, radius } = lines;
        let [x, y, z] = [direction[0].abs(), direction[1].abs(), direction[2].abs()];
        let scale = x.max(y).max(z);
        let (is_x, is_y) = (x.eq(scale), y.eq(scale));
        s.store_int(&mut self.major, at, is_x.select(s.splat_int(0), is_y.select(s.splat_int(1), 2)));
        for axis in 0..3 {
            let (next, last, backward) = ((axis + 1) % 3, (axis + 2) % 3, direction[axis].to_bits() >> 31);
            let rotated_origin = is_x.select(origin[next], is_y.select(origin[last], origin[axis]));
            let rotated = is_x.select(direction[next], is_y.select(direction[last], direction[axis])) / scale;
            let padding = crate::simd::Ints::as_float_bits(radius.to_bits() | backward << 31);
            s.store(&mut self.origins[0][axis], at, origin[axis] + padding);
            s.store(&mut self.origins[1][axis], at, origin[axis] - padding);
            s.store(&mut self.rates[axis], at, scale / direction[axis]);
            s.store_int(&mut self.near_sides[axis], at, backward << FAN.ilog2());
            s.store(&mut self.rotated_origin[axis], at, rotated_origin);
            s.store(&mut self.rotated_direction[axis], at, rotated);
        }
        // The projection along the line may double an error.
        s.store(&mut self.errors, at, radius * 2.0);
        s.store(&mut self.scales, at, scale * (1.0 + 4.0 * ERROR));
        s.store(&mut self.reach, at, length * scale * (1.0 + 4.0 * ERROR) + f32::MIN_POSITIVE);
        scale.is_finite() & scale.gt(s.splat(0.0))
    }

    /// Inlined, this loads only the fields that a test uses.
    #[inline(always)]
    fn get(&self, lane: usize) -> Filter {
        #[inline(always)]
        fn of<T: Copy>([x, y, z]: &[[T; PACKET]; 3], lane: usize) -> [T; 3] {
            [x[lane], y[lane], z[lane]]
        }
        Filter {
            origins: [of(&self.origins[0], lane), of(&self.origins[1], lane)],
            rates: of(&self.rates, lane),
            near_sides: of(&self.near_sides, lane),
            major: self.major[lane],
            rotated_origin: of(&self.rotated_origin, lane),
            rotated_direction: of(&self.rotated_direction, lane),
            origin_error: self.errors[lane],
            from: 0.0,
            reach: self.reach[lane],
        }
    }

    /// Searches those of `len` lanes that have a bit: breadth first as far as the `horizon`, and then depth first for any
    /// that go further.
    ///
    /// Lines through many storeys meet too many boxes for the first, but mostly end soon. So a few of them scout, depth
    /// first, and their hits set a horizon for the rest. Each packet leaves one for the next, or zero if that did not help.
    #[inline(always)]
    pub(crate) fn search<'a, S: Simd>(
        &mut self,
        s: S,
        meshes: impl Owners<'a, TriangleMesh>,
        (len, mut left): (usize, u32),
        (room, horizon): (&mut Room, &mut f32),
        exact: &mut dyn Exact,
    ) {
        const SCOUTS: usize = 3;
        let whole = self.reach;
        for most in [SCOUTS, PACKET] {
            let tries = len > 1 && *horizon > 0.0 && (most == SCOUTS || horizon.is_finite());
            let mut shallow = if tries { left } else { 0 };
            if shallow != 0 {
                self.reach.iter_mut().zip(whole).for_each(|(reach, whole)| *reach = lesser(*horizon, whole));
                let visits = visit_leaves(s, meshes, self, len, &mut shallow, room);
                enter!(s, self.test_leaves(s, meshes, visits, exact));
                if shallow != 0 {
                    left = if horizon.is_finite() { self.beyond(horizon, &whole, left) } else { 0 };
                } else if most == PACKET {
                    *horizon = 0.0;
                }
            }
            let mut scouts = 0;
            for lane in set_bits(left).take(if tries && shallow == 0 { most } else { PACKET }) {
                let (filter, mut reach) = (Filter { reach: whole[lane], ..self.get(lane) }, whole[lane]);
                let exact = &mut |leaf: &Leaf, slots| {
                    reach = lesser(self.depth(lane, exact.test(lane, leaf, slots)), reach);
                    reach
                };
                meshes.of(lane).bvh.iter().for_each(|bvh| bvh.descend(s, filter, exact));
                (self.reach[lane], left, scouts) = (reach, left ^ 1 << lane, scouts | 1 << lane);
            }
            if left == 0 {
                return;
            }
            *horizon = self.horizon_for(scouts, &whole);
        }
    }

    /// Gives the `lanes` that may have more to find past the `horizon`, and moves that to suit the others.
    #[inline(never)]
    fn beyond(&self, horizon: &mut f32, whole: &[f32; PACKET], lanes: u32) -> u32 {
        let goes_on = |&lane: &usize| self.reach[lane] >= *horizon && whole[lane] > *horizon;
        let left = set_bits(lanes).filter(goes_on).fold(0_u32, |left, lane| left | 1 << lane);
        let suits = 4 * left.count_ones() <= lanes.count_ones();
        *horizon = self.horizon_for(if suits { lanes ^ left } else { 0 }, whole);
        left
    }

    /// A little past the deepest hit of some lanes; or infinity, if none has a depth.
    #[inline(never)]
    fn horizon_for(&self, lanes: u32, whole: &[f32; PACKET]) -> f32 {
        let hits = set_bits(lanes).filter(|&lane| self.reach[lane] < lesser(whole[lane] * 0.99, 1e30));
        let deepest = hits.map(|lane| self.reach[lane]).fold(0.0, greater);
        if deepest > 0.0 { 1.25 * deepest } else { f32::INFINITY }
    }

    /// The filter is one loop and the exact tests another, as only the second has branches that follow no pattern. But a sight line is
    /// tested at once, since a hit spares it the rest of its leaves.
    #[inline(always)]
    fn test_leaves<'a, S: Simd>(
        &mut self,
        s: S,
        meshes: impl Owners<'a, TriangleMesh>,
        visits: &[u32],
        exact: &mut dyn Exact,
    ) {
        const BATCH: usize = 64;
        let leaf = |visit| &meshes.of(lane_of(visit)).leaves()[index_of(visit)];
        let Some(&first) = visits.first() else { return };
        let (mut found, mut multiples) = ([(0, leaf(first), 0); BATCH], [f32::INFINITY; PACKET]);
        let mut count = 0;
        for (at, &visit) in visits.iter().enumerate() {
            prefetch_ahead::<S, _>(meshes, TriangleMesh::leaves, visits, at);
            let lane = lane_of(visit);
            if !SMALL && multiples[lane] < 0.0 {
                continue;
            }
            let slots = self.get(lane).candidates(s, leaf(visit));
            if !SMALL && self.any {
                if slots != 0 {
                    multiples[lane] = lesser(exact.test(lane, leaf(visit), slots), multiples[lane]);
                }
                continue;
            }
            found[count % BATCH] = (lane, leaf(visit), slots);
            count += usize::from(slots != 0);
            if count == BATCH {
                exact.test_together(&mut found[..std::mem::take(&mut count)], &mut multiples);
            }
        }
        exact.test_together(&mut found[..count], &mut multiples);
        (0..PACKET).for_each(|lane| self.shorten(lane, multiples[lane]));
    }

    /// Nothing beyond a multiple of a lane's direction is wanted.
    #[inline(always)]
    pub(super) fn shorten(&mut self, lane: usize, multiple: f32) {
        self.reach[lane] = lesser(self.depth(lane, multiple), self.reach[lane]);
    }

    #[inline(always)]
    fn depth(&self, lane: usize, multiple: f32) -> f32 {
        if multiple < 0.0 { -1.0 } else { multiple * self.scales[lane] + f32::MIN_POSITIVE }
    }
}

impl BoxTest for Filters {
    const GIVES_UP: bool = true;

    #[inline(always)]
    fn boxes_met<S: Simd>(&self, s: S, lane: usize, node: &Node) -> u32 {
        let (filter, mut entered) = (self.get(lane), 0);
        for at in s.vectors(FAN) {
            entered |= filter.slab_test(s, node, at).0.bits() << at;
        }
        entered
    }
}
