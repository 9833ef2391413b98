//! A vector of triangles or quads in f32, as a [`Filter`](super::filter::Filter) sees them.

use crate::math::vector::{cross, difference, dot, scaled};
use crate::simd::{Floats, Mask};

/// Pieces of ground that lie within the convex hull of their corners, which are relative to a sphere's start.
pub(crate) trait Convex<F: Floats> {
    fn corners(&self) -> &[[F; 3]];

    /// Roughly, the vector from the piece's nearest point to `point`. An error makes a filter looser, but
    /// never wrong.
    fn offset_to(&self, point: [F; 3]) -> [F; 3];
}

pub(crate) struct Triangles<F> {
    corners: [[F; 3]; 3],
    /// From each corner to the next.
    edges: [[F; 3]; 3],
    /// The reciprocals of the edges' squared lengths.
    per_square: [F; 3],
    normal: [F; 3],
}

impl<F: Floats> Triangles<F> {
    #[inline(always)]
    pub(crate) fn new(corners @ [a, b, c]: [[F; 3]; 3]) -> Self {
        let edges @ [ab, bc, ca] = [difference(b, a), difference(c, b), difference(a, c)];
        let one = a[0].splat(1.0);
        let per_square = [one / dot(ab, ab), one / dot(bc, bc), one / dot(ca, ca)];
        Self { corners, edges, per_square, normal: cross(ca, ab) }
    }
}

impl<F: Floats> Convex<F> for Triangles<F> {
    #[inline(always)]
    fn corners(&self) -> &[[F; 3]] {
        &self.corners
    }

    #[inline(always)]
    fn offset_to(&self, point: [F; 3]) -> [F; 3] {
        let zero = point[0].splat(0.0);
        let (mut nearest, mut least, mut over_face) = ([zero; 3], zero.splat(f32::INFINITY), zero.eq(zero));
        for side in 0..3 {
            let (edge, from_corner) = (self.edges[side], difference(point, self.corners[side]));
            let along = (dot(from_corner, edge) * self.per_square[side]).clamp(0.0, 1.0);
            let offset = difference(from_corner, scaled(edge, along));
            let square = dot(offset, offset);
            for axis in 0..3 {
                nearest[axis] = square.lt(least).select(offset[axis], nearest[axis]);
            }
            least = square.min(least);
            over_face = over_face & dot(cross(self.normal, edge), from_corner).gt(zero);
        }
        let height = dot(self.normal, difference(point, self.corners[0])) / dot(self.normal, self.normal);
        for (nearest, normal) in nearest.iter_mut().zip(self.normal) {
            *nearest = over_face.select(normal * height, *nearest);
        }
        nearest
    }
}

/// Cells of a grid, or parts of them. The nearest point is sought on the parallelogram that fits the corners.
pub(crate) struct Quads<F> {
    corners: [[F; 3]; 4],
    middle: [F; 3],
    /// The parallelogram's size along x and z, and its rise over each.
    run: [F; 2],
    rise: [F; 2],
    /// The reciprocals of its sides' squared lengths, and of its squared area.
    per_square: [F; 2],
    per_area: F,
}

impl<F: Floats> Quads<F> {
    /// From the low and high side along each axis, and the heights by x and then by z.
    #[inline(always)]
    pub(crate) fn new(x: [F; 2], z: [F; 2], [c00, c01, c10, c11]: [F; 4]) -> Self {
        let run = [x[1] - x[0], z[1] - z[0]];
        let rise = [((c10 - c00) + (c11 - c01)) * 0.5, ((c01 - c00) + (c11 - c10)) * 0.5];
        let squares = [run[0] * run[0] + rise[0] * rise[0], run[1] * run[1] + rise[1] * rise[1]];
        let (one, skew) = (c00.splat(1.0), rise[0] * rise[1]);
        Self {
            corners: [[x[0], c00, z[0]], [x[0], c01, z[1]], [x[1], c10, z[0]], [x[1], c11, z[1]]],
            middle: [(x[0] + x[1]) * 0.5, ((c00 + c01) + (c10 + c11)) * 0.25, (z[0] + z[1]) * 0.5],
            run,
            rise,
            per_square: [one / squares[0], one / squares[1]],
            per_area: one / (squares[0] * squares[1] - skew * skew),
        }
    }

    /// The parallelogram's normal, which is not unit.
    #[inline(always)]
    pub(super) fn upward(&self) -> [F; 3] {
        let Self { run, rise, .. } = *self;
        [-rise[0] * run[1], run[0] * run[1], -rise[1] * run[0]]
    }
}

impl<F: Floats> Convex<F> for Quads<F> {
    #[inline(always)]
    fn corners(&self) -> &[[F; 3]] {
        &self.corners
    }

    /// Least squares in the two sides' fractions. As for two segments, each is clamped and the other solved
    /// again.
    #[inline(always)]
    fn offset_to(&self, point: [F; 3]) -> [F; 3] {
        let ([x, y, z], Self { run, rise, per_square, .. }) = (difference(point, self.middle), self);
        let (along_x, along_z) = (x * run[0] + y * rise[0], z * run[1] + y * rise[1]);
        let (skew, square_z) = (rise[0] * rise[1], run[1] * run[1] + rise[1] * rise[1]);
        let u = ((along_x * square_z - along_z * skew) * self.per_area).clamp(-0.5, 0.5);
        let v = ((along_z - skew * u) * per_square[1]).clamp(-0.5, 0.5);
        let u = ((along_x - skew * v) * per_square[0]).clamp(-0.5, 0.5);
        [x - u * run[0], y - (u * rise[0] + v * rise[1]), z - v * run[1]]
    }
}
