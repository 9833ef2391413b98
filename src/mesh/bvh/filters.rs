//! The filters of a whole packet, set up a vector of rays at a time and with no f64.

use super::filter::{ERROR, Filter};
use super::tree::FAN;
use crate::batch::Bounds;
use crate::geometry::ray::{FAR, PACKET, Packet, RayVector};
use crate::simd::{Floats, Mask, Simd};

/// The fields of [`Filter`], each with a value for every lane.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct Filters {
    origin: [[f32; PACKET]; 3],
    rates: [[f32; PACKET]; 3],
    near_sides: [[u32; PACKET]; 3],
    major: [u32; PACKET],
    rotated_origin: [[f32; PACKET]; 3],
    rotated_direction: [[f32; PACKET]; 3],
    pub(super) reach: [f32; PACKET],
}

impl Filters {
    /// Sets up a vector of lanes, and gives those that can be filtered. From far away, f32 cannot tell
    /// triangles apart.
    #[inline(always)]
    pub(super) fn set<S: Simd>(&mut self, s: S, packet: &Packet<'_>, at: usize) -> S::M {
        let RayVector { origin, direction, length, .. } = packet.load(s, at);
        let [x, y, z] = [direction[0].abs(), direction[1].abs(), direction[2].abs()];
        let scale = x.max(y).max(z);
        let (is_x, is_y) = (x.eq(scale), y.eq(scale));
        s.store_int(&mut self.major, at, is_x.select(s.splat_int(0), is_y.select(s.splat_int(1), 2)));

        let Bounds { min, max } = packet.bounds;
        let (mut square, mut away, mut size) = (s.splat(0.0), s.splat(0.0), 0.0);
        for axis in 0..3 {
            let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
            let rotated_origin = is_x.select(origin[next], is_y.select(origin[last], origin[axis]));
            let rotated = is_x.select(direction[next], is_y.select(direction[last], direction[axis])) / scale;
            s.store(&mut self.origin[axis], at, origin[axis]);
            s.store(&mut self.rates[axis], at, scale / direction[axis]);
            s.store_int(&mut self.near_sides[axis], at, direction[axis].to_bits() >> 31 << FAN.ilog2());
            s.store(&mut self.rotated_origin[axis], at, rotated_origin);
            s.store(&mut self.rotated_direction[axis], at, rotated);
            square = square + rotated * rotated;
            (away, size) = (away + (origin[axis] - min[axis]).abs(), size + (max[axis] - min[axis]));
        }
        let reach = length / square.sqrt();
        let reach = if packet.rays.ends_at_aim { reach.min(scale) } else { reach };
        s.store(&mut self.reach, at, reach * (1.0 + 2.0 * ERROR) + f32::MIN_POSITIVE);
        // Well short of where a `Line` moves its origin, so the two agree on depths.
        scale.is_finite() & away.lt(s.splat(size * (FAR / 2.0) as f32))
    }

    /// Inlined, this loads only the fields that a test uses.
    #[inline(always)]
    pub(super) fn get(&self, lane: usize) -> Filter {
        #[inline(always)]
        fn of<T: Copy>([x, y, z]: &[[T; PACKET]; 3], lane: usize) -> [T; 3] {
            [x[lane], y[lane], z[lane]]
        }
        Filter {
            origin: of(&self.origin, lane),
            rates: of(&self.rates, lane),
            near_sides: of(&self.near_sides, lane),
            major: self.major[lane],
            rotated_origin: of(&self.rotated_origin, lane),
            rotated_direction: of(&self.rotated_direction, lane),
            origin_error: 0.0,
            from: 0.0,
            reach: self.reach[lane],
        }
    }
}
