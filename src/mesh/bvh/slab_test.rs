//! The f32 tests that rule out a node's boxes and a leaf's triangles.

use super::tree::{FAN, Leaf, Node};
use crate::geometry::ray::{Intersections, Line, Triangle};
use crate::ids::NO_INDEX;
use crate::simd::{Floats, Ints, Mask, Simd, set_bits};

/// Eight f32 roundings: more than a depth or an image goes through.
const COARSE: f32 = 4.0 * f32::EPSILON;

/// A line in f32, with margins that cover the rounding. Depths are world units along its major axis.
#[derive(Clone, Copy, Default)]
pub(in crate::mesh) struct SlabTest {
    /// By axis: which of a box's planes comes first; then for that and the other, an origin and a depth for
    /// each unit that err to the safe side.
    first_plane: [usize; 3],
    origins: [[f32; 2]; 3],
    rates: [[f32; 2]; 3],
    /// The other two axes, then the major one; the origin and the direction in that order.
    axes: [usize; 3],
    origin: [f32; 3],
    direction: [f32; 3],
    /// How far that origin is from the line's.
    shift: f32,
    /// Depth for each unit of `t`.
    scale: f64,
    /// The depths between which intersections are wanted.
    from: f32,
    pub(in crate::mesh) reach: f32,
}

impl SlabTest {
    #[inline(always)]
    pub(in crate::mesh) fn new(line: &Line, intersections: &Intersections<'_>) -> Self {
        let (axes, scale) = (line.axes(), line.direction[line.major].abs());
        let per_scale = 1.0 / scale;
        let mut slab_test = Self {
            first_plane: [0; 3],
            origins: [[0.0; 2]; 3],
            rates: [[0.0; 2]; 3],
            axes,
            origin: [0.0; 3],
            direction: [0.0; 3],
            shift: 0.0,
            scale,
            from: (intersections.from() * scale) as f32 * (1.0 - COARSE),
            reach: 0.0,
        };
        for (axis, &ordered) in axes.iter().enumerate() {
            let (origin, rate) = (line.origin[axis] as f32, (scale / line.direction[axis]) as f32);
            // A rate that overflows hides a drift of less than the constant, within any mesh's reach.
            let drifts = rate.is_infinite() && line.direction[axis] != 0.0;
            let doubt = (origin.abs() * f32::EPSILON + if drifts { 1e-12 } else { 1e-37 }).copysign(rate);
            slab_test.first_plane[axis] = usize::from(rate < 0.0);
            slab_test.origins[axis] = [origin + doubt, origin - doubt];
            slab_test.rates[axis] = [rate * (1.0 - COARSE), rate * (1.0 + COARSE)];
            slab_test.origin[axis] = line.origin[ordered] as f32;
            slab_test.direction[axis] = (line.direction[ordered] * per_scale) as f32;
            slab_test.shift += 2.0 * (line.origin[axis] - f64::from(origin)).abs() as f32;
        }
        slab_test.shorten(intersections.reach());
        slab_test
    }

    #[inline(always)]
    fn shorten(&mut self, t: f64) {
        self.reach = (t * self.scale) as f32 * (1.0 + COARSE) + f32::MIN_POSITIVE;
    }

    /// Where the line may enter a vector of a node's boxes, and the depth at which.
    #[inline(always)]
    pub(in crate::mesh) fn enters<S: Simd>(&self, s: S, node: &Node, at: usize) -> (S::M, S::F) {
        let (mut enter, mut exit) = (s.splat(self.from), s.splat(self.reach));
        for axis in 0..3 {
            let (planes, first) = (&node.planes[axis], self.first_plane[axis] & 1);
            let ([near, far], [near_rate, far_rate]) = (self.origins[axis], self.rates[axis]);
            // NaN, from a line that runs within a plane, narrows nothing.
            enter = ((s.load(&planes[first], at) - near) * near_rate).max(enter);
            exit = ((s.load(&planes[first ^ 1], at) - far) * far_rate).min(exit);
        }
        (enter.le(exit), enter)
    }

    /// Offers the intersections of a leaf's triangles.
    #[inline(always)]
    pub(in crate::mesh) fn intersect_leaf<S: Simd>(
        &mut self,
        s: S,
        leaf: &Leaf,
        line: &Line,
        intersections: &mut Intersections<'_>,
    ) {
        let mut lanes = 0;
        for at in s.vectors(FAN) {
            lanes |= self.may_intersect(s, leaf, at).bits() << at;
        }
        for lane in set_bits(lanes) {
            Triangle(leaf.corners(lane)).intersect(line, leaf.triangles[lane], intersections);
            if intersections.is_done() {
                return;
            }
            self.shorten(intersections.reach());
        }
    }

    /// Where the line may cross a vector of a leaf's triangles: the exact test's formula, in f32.
    #[inline(always)]
    fn may_intersect<S: Simd>(&self, s: S, leaf: &Leaf, at: usize) -> S::M {
        let zero = s.splat(0.0);
        let (mut images, mut widest) = ([[zero; 3]; 3], zero);
        for (corner, image) in images.iter_mut().enumerate() {
            for (axis, part) in image.iter_mut().enumerate() {
                *part = s.load(&leaf.coordinates[self.axes[axis]][corner], at) - self.origin[axis];
            }
            let depth = image[2] * self.direction[2];
            *image = [image[0] - depth * self.direction[0], image[1] - depth * self.direction[1], depth];
            widest = widest.max(image[0].abs().max(image[1].abs()));
        }
        let [[ax, ay, a], [bx, by, b], [cx, cy, c]] = images;
        let (on_a, on_b, on_c) = (bx * cy - by * cx, cx * ay - cy * ax, ax * by - ay * bx);
        let (nearest, furthest) = (a.min(b).min(c), a.max(b).max(c));
        let error = (widest + furthest.max(-nearest)) * COARSE + self.shift;
        let doubt = (widest + error) * error * 5.0 + 1e-37;
        let outside = on_a.min(on_b).min(on_c).lt(-doubt) & on_a.max(on_b).max(on_c).gt(doubt);
        let out_of_reach = nearest.gt(error + self.reach) | (furthest + error).lt(s.splat(self.from));
        !(outside | out_of_reach | s.load_int(&leaf.triangles, at).equals(NO_INDEX))
    }
}
