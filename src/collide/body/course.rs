//! The space that a move may touch.

use glam::{Vec2, Vec3};

use super::probes::Cylinder;
use crate::simd::{Floats, Scalar, Simd};

/// How far a body's tests reach from its feet.
#[derive(Clone, Copy)]
pub(crate) struct Measures<F = f32> {
    /// The size that its skin and its facets follow.
    pub(crate) size: F,
    /// From its axis: what it touches on open ground, and what more it may look at off it.
    pub(crate) radius: F,
    pub(crate) spare: F,
    pub(crate) depth: F,
    pub(crate) height: F,
    /// The steepest ground that it follows, and the steepest on which no stride is in doubt.
    pub(crate) climb: F,
    pub(crate) gentle: F,
    /// The steepest that it is held to where it passes from one face to another.
    pub(crate) held: F,
}

/// The gap that a body keeps, and the most that a height may be off by: above the rounding of its place in f32.
#[inline(always)]
pub(super) fn skin_widths<F: Floats>([x, y, z]: [F; 3], size: F) -> F {
    (x.abs().max(y.abs()).max(z.abs()) * (8.0 * f32::EPSILON)).max(size * (1.0 / 256.0)).min(size * 0.25)
}

/// [`skin_widths`] for one body.
#[inline(always)]
pub(crate) fn skin_width(Vec3 { x, y, z }: Vec3, size: f32) -> f32 {
    skin_widths([Scalar.splat(x), Scalar.splat(y), Scalar.splat(z)], Scalar.splat(size)).0
}

impl<F: Copy> Measures<F> {
    #[inline(always)]
    pub(crate) fn new([size, radius, spare, depth, height, climb, gentle, held]: [F; 8]) -> Self {
        Self { size, radius, spare, depth, height, climb, gentle, held }
    }

    #[inline(always)]
    pub(crate) fn to_array(self) -> [F; 8] {
        [self.size, self.radius, self.spare, self.depth, self.height, self.climb, self.gentle, self.held]
    }
}

impl<F: Floats> Measures<F> {
    /// The radius, bottom and top of a cylinder about the middle of a move, and the radius and bottom of the part of it
    /// that matters on open ground. Any slide ends within the sphere that has the move as a diameter.
    #[inline(always)]
    pub(super) fn regions(&self, [dx, dy, dz]: [F; 3], skin: F) -> ([F; 3], [F; 2]) {
        let run = (dx * dx + dz * dz).sqrt();
        let (radius, climb) = ((self.radius + skin * 3.0 + run * 0.5) * 1.01, self.climb * run + skin * 4.0);
        let low = dy.min(-climb) - self.depth - skin * 6.0;
        ([radius * 1.002 + self.spare, low, self.height + (dy + skin * 4.0).max(climb)], [radius, -climb])
    }
}

impl Measures {
    /// Holds what a move is likely to test.
    #[inline]
    pub(crate) fn region(&self, feet: Vec3, by: Vec3, skin: f32) -> Cylinder {
        let splat = |value| Scalar.splat(value);
        let measures = Measures::new(self.to_array().map(splat));
        let ([radius, low, high], _) = measures.regions([splat(by.x), splat(by.y), splat(by.z)], splat(skin));
        let centre = Vec2::new(feet.x, feet.z) + Vec2::new(by.x, by.z) * 0.5;
        Cylinder { centre, radius: radius.0, low: feet.y + low.0, high: feet.y + high.0 }
    }
}
