//! Conservative f32 tests of a line against a node's boxes and a leaf's triangles, a vector at a time.
//!
//! They may let through what the line misses, but never drop what the exact test would hit. Margins here
//! cover the errors that grow with distance; the padding of the boxes covers the rest.

use glam::DVec3;

use super::tree::{FAN, Leaf, Node};
use crate::batch::Ray;
use crate::geometry::{Intersections, Line};
use crate::ids::NO_INDEX;
use crate::simd::{Floats, Ints, Mask, Simd};

/// A relative error of eight f32 roundings, which is more than any depth or projection here goes through.
pub(super) const ERROR: f32 = 4.0 * f32::EPSILON;

/// A line in f32. A *depth* is a distance from its origin along its major axis.
#[derive(Clone, Copy)]
pub(in crate::mesh) struct Filter {
    /// Its origin, moved forward and back along each axis by the error bound, for the near and far sides of boxes.
    pub(super) origins: [[f32; 3]; 2],
    /// Depth for each unit along an axis: infinite if the line is parallel to it.
    pub(super) rates: [f32; 3],
    /// [`FAN`] along the axes that the line runs against, where it meets a box's greatest side first; else 0.
    pub(super) near_sides: [u32; 3],
    /// The axis of the direction's largest part.
    pub(super) major: u32,
    /// The origin and the direction, with the axes rotated to put the major one last. The direction is 1 or
    /// -1 there.
    pub(super) rotated_origin: [f32; 3],
    pub(super) rotated_direction: [f32; 3],
    /// Bounds the distance from this line to the true one.
    pub(super) origin_error: f32,
    /// The depths between which intersections are wanted.
    pub(super) from: f32,
    pub(in crate::mesh) reach: f32,
}

/// A depth that is not short of the line's `t`.
#[inline(always)]
pub(in crate::mesh) fn depth_beyond(line: &Line, t: f64) -> f32 {
    (t * line.direction[line.major].abs()) as f32 * (1.0 + ERROR) + f32::MIN_POSITIVE
}

impl Filter {
    #[inline(always)]
    pub(in crate::mesh) fn new(line: &Line, intersections: &Intersections<'_>) -> Self {
        let ([i, j, k], scale) = (line.axes(), line.direction[line.major].abs());
        let (exact_origin, exact_direction) = (DVec3::from(line.origin), DVec3::from(line.direction));
        let origin = exact_origin.as_vec3().to_array();
        let direction = (exact_direction * scale.recip()).as_vec3().to_array();
        let near_side = |axis: usize| u32::from(line.direction[axis].is_sign_negative()) * FAN as u32;
        Self {
            origins: [origin; 2],
            rates: (scale / exact_direction).as_vec3().to_array(),
            near_sides: [near_side(0), near_side(1), near_side(2)],
            major: k as u32,
            rotated_origin: [origin[i], origin[j], origin[k]],
            rotated_direction: [direction[i], direction[j], direction[k]],
            origin_error: 2.0 * (exact_origin - exact_origin.as_vec3().as_dvec3()).abs().element_sum() as f32,
            from: (intersections.from() * scale) as f32 * (1.0 - ERROR),
            reach: depth_beyond(line, intersections.reach()),
        }
    }

    /// For all that is within a chord's radius of it.
    pub(in crate::mesh) fn of_chord(chord: &Ray) -> Self {
        let mut line = Line::unmoved(chord);
        if line.direction == [0.0; 3] {
            (line.direction[0], line.reach) = (1.0, 0.0);
        }
        let filter = Self::new(&line, &Intersections::nearest(&line, &mut []));
        let padded = |side: f32| {
            [0, 1, 2].map(|axis| {
                chord.origin[axis] + side * (1.5 * chord.radius).copysign(line.direction[axis] as f32)
            })
        };
        Self { origins: [padded(1.0), padded(-1.0)], origin_error: 2.0 * chord.radius, ..filter }
    }

    /// The slab test: which of a vector of a node's boxes the line may enter, and a depth that is not past
    /// the entry.
    #[inline(always)]
    pub(in crate::mesh) fn slab_test<S: Simd>(&self, s: S, node: &Node, at: usize) -> (S::M, S::F) {
        let (mut entry, mut exit) = (s.splat(self.from), s.splat(self.reach));
        for axis in 0..3 {
            // The mask changes nothing, but lets the compiler drop its bounds checks.
            let (planes, side) = (node.planes[axis].as_flattened(), self.near_sides[axis] as usize & FAN);
            let near = s.load(&planes[side..][..FAN], at) - self.origins[0][axis];
            let far = s.load(&planes[side ^ FAN..][..FAN], at) - self.origins[1][axis];
            // A line that runs within a plane gives NaN, which narrows nothing.
            (entry, exit) = ((near * self.rates[axis]).max(entry), (far * self.rates[axis]).min(exit));
        }
        // One factor covers the rounding of both ends.
        let entry = entry * (1.0 - 2.0 * ERROR);
        (entry.le(exit), entry)
    }

    /// A bit for each of a leaf's triangles that the line may intersect.
    #[inline(always)]
    pub(in crate::mesh) fn candidates<S: Simd>(&self, s: S, leaf: &Leaf) -> u32 {
        let [x, y, z] = &leaf.coordinates;
        let (rotations, mut slots) = ([y, z, x, y, z, x], 0);
        let major = self.major as usize % 4;
        for at in s.vectors(FAN) {
            let used = !s.load_int(&leaf.triangles, at).equals(NO_INDEX);
            let coordinates = [rotations[major], rotations[major + 1], rotations[major + 2]];
            slots |= (used & !self.misses(s, coordinates, at)).bits() << at;
        }
        slots
    }

    /// The exact test's formula in f32. A triangle is missed if two of its edge functions surely differ in
    /// sign.
    #[inline(always)]
    fn misses<S: Simd>(&self, s: S, [xs, ys, zs]: [&[[f32; FAN]; 3]; 3], at: usize) -> S::M {
        let (origin, direction) = (self.rotated_origin, self.rotated_direction);
        let mut projected = [[s.splat(0.0); 4]; 3];
        for (corner, projected) in projected.iter_mut().enumerate() {
            let depth = (s.load(&zs[corner], at) - origin[2]) * direction[2];
            let x = (s.load(&xs[corner], at) - origin[0]) - depth * direction[0];
            let y = (s.load(&ys[corner], at) - origin[1]) - depth * direction[1];
            *projected = [x, y, depth, x.abs().max(y.abs())];
        }
        let [[ax, ay, a, a_size], [bx, by, b, b_size], [cx, cy, c, c_size]] = projected;
        let (on_a, on_b, on_c) = (bx * cy - by * cx, cx * ay - cy * ax, ax * by - ay * bx);
        let (nearest, furthest, size) = (a.min(b).min(c), a.max(b).max(c), a_size.max(b_size).max(c_size));
        // The error of a projected coordinate, and from that of an edge function.
        let error = size * ERROR + (furthest.max(-nearest) * ERROR + self.origin_error);
        let margin = (size + error) * (error * 5.0) + 1e-37;
        let outside = on_a.min(on_b).min(on_c).lt(-margin) & on_a.max(on_b).max(on_c).gt(margin);
        outside | nearest.gt(error + self.reach) | (furthest + error).lt(s.splat(self.from))
    }
}
