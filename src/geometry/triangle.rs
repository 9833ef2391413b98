//! A line against a triangle: a watertight test, after Woop, Benthin and Wald.
//!
//! The corners are sheared along the line, which turns it into the point (0, 0) of a plane. A corner lands in
//! the same place for every triangle that shares it, and the signs of the three edge functions, which tell
//! whether that point is inside, are exact. So no line slips between two triangles.

use glam::DVec3;

use super::hit::HitPoint;
use super::intersections::Intersections;
use super::line::{Line, ROUNDING};
use super::parabola::roots;
use crate::math::{greater, lesser, magnitude, widen};

#[derive(Clone, Copy)]
pub(crate) struct Triangle(pub(crate) [[f32; 3]; 3]);

/// A corner seen from the line: two coordinates across it, and the depth along its major axis.
#[derive(Clone, Copy)]
struct Projected {
    x: f64,
    y: f64,
    depth: f64,
}

impl Triangle {
    /// Offers the intersection, from either side. A line in the triangle's plane has none.
    #[inline(always)]
    pub(crate) fn intersect(&self, line: &Line, number: u32, intersections: &mut Intersections<'_>) {
        if line.is_curved() {
            return self.intersect_curve(line, number, intersections);
        }
        if let Some((t, on_edge)) = self.meet(line) {
            intersections.offer(t, number, on_edge);
        }
    }

    /// The `t` at which a straight line meets it, and whether that is on an edge. They come back in registers: through memory, the
    /// caller's copy would stall on store forwarding.
    #[inline(never)]
    fn meet(&self, line: &Line) -> Option<(f64, bool)> {
        let ([a, b, c], pace) = self.project::<false>(line);
        let (on_a, on_b, on_c) = (b.cross(c), c.cross(a), a.cross(b));
        // Signs that differ mean a miss, and three zeros a line in the triangle's plane.
        if (lesser(lesser(on_a, on_b), on_c) < 0.0) == (greater(greater(on_a, on_b), on_c) > 0.0) {
            return None;
        }
        let on_edge = on_a == 0.0 || on_b == 0.0 || on_c == 0.0;
        let depth = if !on_edge {
            depth_within([a, b, c], [on_a, on_b, on_c])
        } else if on_a == 0.0 {
            b.depth_on_edge(c)
        } else if on_b == 0.0 {
            c.depth_on_edge(a)
        } else {
            a.depth_on_edge(b)
        };
        let mut t = depth / pace;
        if t < 0.0 || t > line.reach {
            let end = if t < 0.0 { 0.0 } else { line.reach };
            if is_near_an_end([a, b, c], (t - end) * pace) && self.is_reached(line, end, t) {
                t = end;
            }
        }
        Some((t, on_edge))
    }

    /// [`meet`](Self::meet) with no branch, for a line that passes well within the edges: its `t`, or infinity if that is
    /// well beyond an end. Any other gets NaN.
    #[inline(always)]
    pub(super) fn meet_clearly(&self, line: &Line) -> f64 {
        let ([a, b, c], pace) = self.project::<true>(line);
        let [(on_a, p), (on_b, q), (on_c, r)] = [b.rough_cross(c), c.rough_cross(a), a.rough_cross(b)];
        let is_inside = (lesser(lesser(on_a, on_b), on_c) > 0.0) | (greater(greater(on_a, on_b), on_c) < 0.0);
        let t = depth_within([a, b, c], [on_a, on_b, on_c]) / pace;
        let beyond = greater(-t, t - line.reach);
        let missed = if is_near_an_end([a, b, c], beyond * pace) { f64::NAN } else { f64::INFINITY };
        if p & q & r & is_inside { if beyond > 0.0 { missed } else { t } } else { f64::NAN }
    }

    /// The corners as a line sees them, and its direction along its major axis.
    #[inline(always)]
    fn project<const SELECTS: bool>(&self, line: &Line) -> ([Projected; 3], f64) {
        let (origin, [across, along, pace]) =
            (line.rotated::<SELECTS, _>(&line.origin), line.rotated::<SELECTS, _>(&line.direction));
        // The shear is scaled so as to need no division. A corner right on the line then lands exactly on zero.
        let scale = if (across == 0.0) & (along == 0.0) { 1.0 } else { pace };
        let mut projected = [Projected { x: 0.0, y: 0.0, depth: 0.0 }; 3];
        for (projected, corner) in projected.iter_mut().zip(&self.0) {
            let DVec3 { x, y, z: depth } = widen(line.rotated::<SELECTS, _>(corner)) - DVec3::from(origin);
            *projected = Projected { x: x * scale - depth * across, y: y * scale - depth * along, depth };
        }
        (projected, pace)
    }

    /// Offers the roots of a parabola's distance from the plane that lie within the edges. Those are moved outward by far
    /// more than the rounding, so that no curve slips between two triangles.
    #[inline(never)]
    fn intersect_curve(&self, line: &Line, number: u32, intersections: &mut Intersections<'_>) {
        let corner = |at: usize| widen(self.0[at]) - DVec3::from(line.origin);
        let ([a, b, c], direction) = ([corner(0), corner(1), corner(2)], DVec3::from(line.direction));
        // Most triangles are all on one side of the parabola's own plane.
        let (side, (low, high)) = (direction.cross(line.bend.into()), (a.min(b).min(c), a.max(b).max(c)));
        let (size, offsets) = (magnitude(low) + magnitude(high), [side.dot(a), side.dot(b), side.dot(c)]);
        let margin = 1e-6 * size * magnitude(direction) * magnitude(line.bend.into());
        if greater(
            lesser(lesser(offsets[0], offsets[1]), offsets[2]),
            -greater(greater(offsets[0], offsets[1]), offsets[2]),
        ) > margin
        {
            return;
        }
        let normal = (b - a).cross(c - a);
        for t in roots(normal.dot(line.bend.into()), normal.dot(direction), -normal.dot(a)) {
            let (point, tolerance) = (
                t * line.heading(0.5 * t),
                ROUNDING * (size + lesser(t * magnitude(direction), 64.0 * size)),
            );
            let is_inside = |(from, to): (DVec3, DVec3)| {
                let inward = normal.cross(to - from);
                inward.dot(point - from) >= -tolerance * inward.length()
            };
            // The box blunts the tips of a sliver.
            if magnitude(point - point.clamp(low, high)) <= tolerance
                && [(a, b), (b, c), (c, a)].into_iter().all(is_inside)
            {
                intersections.offer(t, number, false);
            }
        }
    }

    /// Whether the line meets the plane at or within its `end`, though the rounded `t` lies just beyond. The exact
    /// side of the plane decides, so an end that lies on a face always meets it.
    #[cold]
    fn is_reached(&self, line: &Line, end: f64, t: f64) -> bool {
        let [a, b, c] = self.0.map(widen);
        let point = |DVec3 { x, y, z }| robust::Coord3D { x, y, z };
        // Positive behind the plane, as its normal points.
        let behind = robust::orient3d(point(a), point(b), point(c), point(line.at(end).into()));
        let climb = (b - a).cross(c - a).dot(line.direction.into());
        behind == 0.0 || ((behind > 0.0) == (climb > 0.0)) == (t < end)
    }

    #[inline(always)]
    pub(crate) fn hit_point(&self, point: [f64; 3]) -> HitPoint {
        let [a, b, c] = [widen(self.0[0]), widen(self.0[1]), widen(self.0[2])];
        let clamped = |axis: usize| within(point[axis], [a[axis], b[axis], c[axis]]);
        HitPoint { point: [clamped(0), clamped(1), clamped(2)], normal: (b - a).cross(c - a).into() }
    }
}

/// Whether an intersection that is this much deeper than an end of the line may be on either side of it.
#[inline(always)]
fn is_near_an_end([a, b, c]: [Projected; 3], depth: f64) -> bool {
    depth.abs() <= 1e-9 * (a.depth.abs() + b.depth.abs() + c.depth.abs())
}

/// The depth at some barycentric weights.
#[inline(always)]
fn depth_within([a, b, c]: [Projected; 3], [on_a, on_b, on_c]: [f64; 3]) -> f64 {
    let blend = (on_a * a.depth + on_b * b.depth + on_c * c.depth) / (on_a + on_b + on_c);
    within(blend, [a.depth, b.depth, c.depth])
}

/// Clamps a value to the range of three others.
#[inline(always)]
fn within(value: f64, [a, b, c]: [f64; 3]) -> f64 {
    lesser(greater(value, lesser(lesser(a, b), c)), greater(greater(a, b), c))
}

impl Projected {
    /// The edge function. It has the exact sign and at least 44 good bits: where the products nearly cancel,
    /// their rounding errors are added back.
    #[inline(always)]
    fn cross(self, other: Self) -> f64 {
        match self.rough_cross(other) {
            (cross, true) => cross,
            (cross, false) => cross + (lost_in_product(self.x, other.y) - lost_in_product(self.y, other.x)),
        }
    }

    /// The same without those errors, and whether that is as good.
    #[inline(always)]
    fn rough_cross(self, other: Self) -> (f64, bool) {
        let (left, right) = (self.x * other.y, self.y * other.x);
        (left - right, (left - right).abs() >= left.abs() / 256.0)
    }

    /// Where the line meets the edge between two corners: the same bits from either end, and from either of
    /// the edge's triangles.
    fn depth_on_edge(self, other: Self) -> f64 {
        let (own, others) = (self.x.abs() + self.y.abs(), other.x.abs() + other.y.abs());
        if own == 0.0 || others == 0.0 {
            return if own == 0.0 { self.depth } else { other.depth };
        }
        let blend = (self.depth * others + other.depth * own) / (own + others);
        within(blend, [self.depth, other.depth, other.depth])
    }
}

/// The rounding error of `a * b`, exactly, by Dekker's product. A fused multiply-add is slow where it is
/// emulated.
#[cold]
fn lost_in_product(a: f64, b: f64) -> f64 {
    let split = |value: f64| {
        let spread = value * f64::from((1 << 27) + 1);
        let high = spread - (spread - value);
        (high, value - high)
    };
    let ((a_high, a_low), (b_high, b_low)) = (split(a), split(b));
    a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low
}
