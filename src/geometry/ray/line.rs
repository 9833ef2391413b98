//! A valid ray, ready for the exact tests.

use glam::DVec3;

use super::intersections::Intersection;
use crate::batch::{Bounds, Hit, Ray, Status};
use crate::math::{greater, lesser};

/// Lines that go through a ground together, so that their waits for memory overlap.
pub(crate) const PACKET: usize = 16;

/// An intersection lies off its piece by less than this share of the distance from the origin to the piece's
/// furthest corner: 2^-40.
pub(crate) const ROUNDING: f64 = 1.0 / (1_u64 << 40) as f64;

/// An origin further than this many times the ground's size is moved up to it.
const FAR: f64 = 4096.0;

/// The points `origin + t * direction` for `t` from 0 to `reach`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Line {
    /// Where the ray starts. It is `origin` as an f32, unless that has been moved along.
    pub(crate) start: [f32; 3],
    pub(crate) origin: [f64; 3],
    /// As given, so that a ray aimed at a vertex meets that very vertex.
    pub(crate) direction: [f64; 3],
    /// Finite; negative if the ray ends before `origin`.
    pub(crate) reach: f64,
    /// The axis of the direction's largest part.
    pub(crate) major: usize,
    /// The `t` from `start` to `origin`.
    skipped: f64,
    length: f32,
}

impl Line {
    /// The ray must be valid. `bounds` are those of the whole ground.
    #[inline(always)]
    pub(crate) fn new(ray: &Ray, bounds: &Bounds) -> Self {
        let mut line = Self::default();
        line.set(ray, bounds);
        line
    }

    /// [`new`](Self::new) in place. A copy would read in wide pieces what was just written in narrow ones, and wait.
    #[inline(always)]
    pub(crate) fn set(&mut self, ray: &Ray, bounds: &Bounds) {
        *self = Self::unmoved(ray);
        self.come_near(bounds);
    }

    /// The line in the coordinates of a ground that is moved by `offset`, where `start` is the ray's origin as a
    /// height query would round it.
    #[inline]
    pub(crate) fn within_layer(ray: &Ray, bounds: &Bounds, start: [f32; 3], offset: [f32; 3]) -> Self {
        let line = Self::unmoved(ray);
        // Unrounded, so that layers that adjoin see one line; but a plumb line meets what the query finds.
        let origin = [0, 1, 2].map(|axis| match line.direction[axis] {
            0.0 => start[axis].into(),
            _ => line.origin[axis] - f64::from(offset[axis]),
        });
        let mut line = Self { start, origin, ..line };
        line.come_near(bounds);
        line
    }

    #[inline(always)]
    fn unmoved(ray: &Ray) -> Self {
        let (origin, aim) = (DVec3::from(widen(ray.origin)), DVec3::from(widen(ray.aim)));
        let direction = if ray.ends_at_aim { aim - origin } else { aim };
        let size = direction.abs();
        let level = 2 * usize::from(size.z > size.x);
        let major = std::hint::select_unpredictable(size.y > greater(size.x, size.z), 1, level);
        let length = if ray.length < f32::MAX { ray.length } else { f32::MAX };
        let reach = if ray.ends_at_aim && ray.length == f32::INFINITY {
            1.0
        } else {
            // Half a rounding further, so that a hit is found again by a ray as long as its distance.
            f64::from(length) * (1.0 + 0.5 * f64::from(f32::EPSILON)) / direction.length()
        };
        Self {
            start: ray.origin,
            origin: origin.into(),
            direction: direction.into(),
            reach: if ray.ends_at_aim { lesser(reach, 1.0) } else { reach },
            major,
            skipped: 0.0,
            length,
        }
    }

    #[inline(always)]
    fn come_near(&mut self, bounds: &Bounds) {
        let sides = DVec3::from(widen(bounds.max)) - DVec3::from(widen(bounds.min));
        let far = FAR * (sides.x + sides.y + sides.z);
        let away = (DVec3::from(self.origin) - DVec3::from(widen(bounds.min))).abs();
        if away.x + away.y + away.z > far {
            self.approach(bounds, far);
        }
    }

    /// `start`, before any rounding.
    #[inline]
    pub(crate) fn true_start(&self) -> [f64; 3] {
        if self.skipped == 0.0 { self.origin } else { widen(self.start) }
    }

    /// How far ahead the box lies along the major axis.
    #[inline(always)]
    fn gap(&self, bounds: &Bounds) -> f64 {
        let (low, high, at) = (bounds.min[self.major], bounds.max[self.major], self.origin[self.major]);
        let ahead = self.direction[self.major] > 0.0;
        if ahead { f64::from(low) - at } else { at - f64::from(high) }
    }

    /// From far enough away, even f64 cannot tell the ground's pieces apart. Each stride covers all but a
    /// millionth of the gap, and has so few bits that its product with the direction is exact.
    #[cold]
    fn approach(&mut self, bounds: &Bounds, far: f64) {
        for _ in 0..8 {
            if self.gap(bounds) <= far {
                break;
            }
            let stride = self.gap(bounds) / self.direction[self.major].abs() * (1.0 - 1e-6);
            let stride = f64::from_bits(stride.to_bits() & (u64::MAX << 29));
            self.origin = self.at(stride);
            self.skipped += stride;
        }
        self.reach -= self.skipped;
    }

    #[inline(always)]
    pub(crate) fn at(&self, t: f64) -> [f64; 3] {
        (DVec3::from(self.origin) + t * DVec3::from(self.direction)).into()
    }

    /// The other two axes, then the major one.
    #[inline(always)]
    pub(crate) fn axes(&self) -> [usize; 3] {
        [[1, 2, 0], [2, 0, 1], [0, 1, 2]][self.major]
    }

    /// The answer for an intersection of this line.
    #[inline]
    pub(crate) fn hit(&self, intersection: &Intersection, hit_point: &HitPoint, object: u32) -> Hit {
        let (normal, direction) = (DVec3::from(hit_point.normal), DVec3::from(self.direction));
        let (distance, point, normal) = if intersection.is_buried() {
            (0.0, widen(self.start), normal * normal.y.signum())
        } else {
            let distance = lesser((intersection.t + self.skipped) * direction.length(), self.length.into());
            (distance, hit_point.point, if normal.dot(direction) > 0.0 { -normal } else { normal })
        };
        // A triangle too thin for f64 has no normal of its own.
        let normal = if normal == DVec3::ZERO { -direction } else { normal };
        let narrow = |vector: [f64; 3]| vector.map(|part| part as f32 + 0.0);
        Hit {
            status: Status::Hit,
            distance: distance as f32 + 0.0,
            point: narrow(point),
            normal: narrow((normal / normal.length()).into()),
            object,
            triangle: intersection.triangle,
            ..Hit::MISS
        }
    }
}

#[inline(always)]
pub(crate) fn widen([x, y, z]: [f32; 3]) -> [f64; 3] {
    [x.into(), y.into(), z.into()]
}

/// The ground around an intersection.
pub(crate) struct HitPoint {
    /// On the line, then moved into the piece's box, so that level ground gives its very height.
    pub(crate) point: [f64; 3],
    /// Of any length, and to either side.
    pub(crate) normal: [f64; 3],
}
