//! Turns an intersection into the answer that a caller gets.

use glam::DVec3;

use super::intersections::Intersection;
use super::line::Line;
use crate::batch::{Hit, Status};
use crate::math::{lesser, narrow, widen};

/// The ground at an intersection.
pub(crate) struct HitPoint {
    /// The point on the line, clamped to the box of its triangle or patch, so level ground gives its exact
    /// height.
    pub(crate) point: [f64; 3],
    /// Of any length, and to either side.
    pub(crate) normal: [f64; 3],
}

impl Line {
    /// From the ray's start, in world units.
    #[inline(always)]
    pub(crate) fn distance(&self, t: f64) -> f64 {
        if self.is_curved() {
            return t * self.scale;
        }
        (t + self.skipped) * DVec3::from(self.direction).length() * self.scale
    }

    /// A hit's distance.
    #[inline(always)]
    pub(crate) fn distance_to(&self, intersection: &Intersection) -> f32 {
        if intersection.is_buried() {
            0.0
        } else {
            lesser(self.distance(intersection.t), self.length.into()) as f32 + 0.0
        }
    }

    /// The answer for an intersection of this line.
    #[inline(always)]
    pub(crate) fn hit(&self, intersection: &Intersection, hit_point: &HitPoint, object: u32) -> Hit {
        let (normal, direction) = (DVec3::from(hit_point.normal), self.heading(intersection.t));
        let (point, normal) = if intersection.is_buried() {
            (widen(self.start), normal * normal.y.signum())
        } else {
            (hit_point.point.into(), if normal.dot(direction) > 0.0 { -normal } else { normal })
        };
        // A triangle too thin for f64 has no normal of its own.
        let normal = if normal == DVec3::ZERO { -direction } else { normal };
        Hit {
            status: Status::Hit,
            distance: self.distance_to(intersection),
            point: narrow(point),
            normal: narrow(normal / normal.length()),
            object,
            triangle: intersection.triangle,
            ..Hit::MISS
        }
    }
}
