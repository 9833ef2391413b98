//! A line against a triangle.
//!
//! The corners are projected along the line, each by itself, so triangles that share a corner share its
//! image. Whether the line's own image is inside is then decided exactly, which leaves no crack.

use glam::DVec3;

use super::intersections::Intersections;
use super::line::{HitPoint, Line, widen};
use crate::math::{greater, lesser};

#[derive(Clone, Copy)]
pub(crate) struct Triangle(pub(crate) [[f32; 3]; 3]);

/// A corner seen from the line: two coordinates across it, and the depth along its major axis.
#[derive(Clone, Copy)]
struct Image {
    x: f64,
    y: f64,
    depth: f64,
}

impl Triangle {
    /// Offers the intersection, from either side. A line in the triangle's plane has none.
    #[inline]
    pub(crate) fn intersect(&self, line: &Line, number: u32, intersections: &mut Intersections<'_>) {
        let ([i, j, k], Line { origin, direction, .. }) = (line.axes(), line);
        // No division, so that a corner right on the line lands on zero.
        let scale = if direction[i] == 0.0 && direction[j] == 0.0 { 1.0 } else { direction[k] };
        let project = |corner: &[f32; 3]| {
            let offset = |axis: usize| f64::from(corner[axis]) - origin[axis];
            let depth = offset(k);
            Image {
                x: offset(i) * scale - depth * direction[i],
                y: offset(j) * scale - depth * direction[j],
                depth,
            }
        };
        let (a, b, c) = (project(&self.0[0]), project(&self.0[1]), project(&self.0[2]));
        let (on_a, on_b, on_c) = (b.cross(c), c.cross(a), a.cross(b));
        if (lesser(lesser(on_a, on_b), on_c) < 0.0) == (greater(greater(on_a, on_b), on_c) > 0.0) {
            return;
        }
        let on_edge = on_a == 0.0 || on_b == 0.0 || on_c == 0.0;
        let depth = if !on_edge {
            let blend = (on_a * a.depth + on_b * b.depth + on_c * c.depth) / (on_a + on_b + on_c);
            within(blend, [a.depth, b.depth, c.depth])
        } else if on_a == 0.0 {
            b.depth_on_edge(c)
        } else if on_b == 0.0 {
            c.depth_on_edge(a)
        } else {
            a.depth_on_edge(b)
        };
        intersections.offer(depth / direction[k], number, on_edge);
    }

    #[inline]
    pub(crate) fn hit_point(&self, point: [f64; 3]) -> HitPoint {
        let [a, b, c] = self.0.map(|corner| DVec3::from(widen(corner)));
        HitPoint {
            point: [0, 1, 2].map(|axis| within(point[axis], [a[axis], b[axis], c[axis]])),
            normal: (b - a).cross(c - a).into(),
        }
    }
}

#[inline(always)]
fn within(value: f64, [a, b, c]: [f64; 3]) -> f64 {
    lesser(greater(value, lesser(lesser(a, b), c)), greater(greater(a, b), c))
}

impl Image {
    /// Has the exact sign, and at least 44 good bits.
    #[inline(always)]
    fn cross(self, other: Self) -> f64 {
        let (left, right) = (self.x * other.y, self.y * other.x);
        if (left - right).abs() >= left.abs() / 256.0 {
            return left - right;
        }
        (left - right) + (lost_in_product(self.x, other.y) - lost_in_product(self.y, other.x))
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

/// What rounding takes from `a * b`, exactly, by Dekker's splitting.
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
