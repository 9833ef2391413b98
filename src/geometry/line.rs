//! A valid ray in f64, as the exact tests take it.

use std::hint::select_unpredictable;

use glam::DVec3;

use crate::batch::{Bounds, Curve, Ray};
use crate::math::{greater, lesser, widen};
use crate::simd::SMALL;

/// The exact tests' error, 2^-40. An intersection lies off its triangle or patch by less than this share of
/// the distance from the origin to the furthest corner.
pub(crate) const ROUNDING: f64 = 1.0 / (1_u64 << 40) as f64;

/// An origin that is further away than this many times the ground's size is moved closer, along the line.
pub(crate) const FAR: f64 = 4096.0;

/// The points `origin + t * direction + t * t * bend` for `t` from 0 to `reach`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Line {
    /// Where the ray starts: `origin` as an f32, unless `origin` has been moved closer.
    pub(crate) start: [f32; 3],
    pub(crate) origin: [f64; 3],
    /// Not normalised, as rounding it would make a ray that is aimed at a vertex pass beside it.
    pub(crate) direction: [f64; 3],
    /// Zero unless it [is curved](Self::is_curved).
    pub(crate) bend: [f64; 3],
    is_curved: bool,
    /// Finite; negative if the ray ends before `origin`.
    pub(crate) reach: f64,
    /// The axis of the direction's largest part.
    pub(crate) major: usize,
    /// The `t` from `start` to `origin`.
    pub(super) skipped: f64,
    /// World units in one of the ground's own; or if it is curved, the distance to report for each unit of `t`.
    pub(super) scale: f64,
    /// The ray's length in world units, made finite.
    pub(super) length: f32,
    /// It starts in a cave, and so is not buried by the grid over it.
    pub(crate) is_sheltered: bool,
}

impl Line {
    /// Whether it is an arc, or a sight line over a planet.
    #[inline(always)]
    pub(crate) fn is_curved(&self) -> bool {
        !SMALL && self.is_curved
    }

    /// The ray must be valid. `bounds` are those of the whole ground.
    #[inline(always)]
    pub(crate) fn new(ray: &Ray, bounds: &Bounds) -> Self {
        let mut line = Self::default();
        line.set(ray, bounds);
        line
    }

    /// [`new`](Self::new) in place. Copying a line that was just written stalls on store forwarding.
    #[inline(always)]
    pub(crate) fn set(&mut self, ray: &Ray, bounds: &Bounds) {
        *self = Self::unmoved(ray);
        self.come_near(bounds);
    }

    /// [`set`](Self::set) in the coordinates of a placed ground. `start` is the ray's origin there as a height query would
    /// round it, and `origin` the same unrounded. If the ground is more than moved, `turn` takes a direction into
    /// its axes, and has its scale.
    #[inline(always)]
    pub(crate) fn set_within_layer(
        &mut self,
        ray: &Ray,
        bounds: &Bounds,
        (start, origin): ([f32; 3], DVec3),
        turn: Option<(impl Fn(DVec3) -> DVec3, f64)>,
    ) {
        let mut line = Self { start, ..Self::unmoved(ray) };
        if let Some((turn, scale)) = turn {
            let direction = turn(line.direction.into());
            if line.is_curved() {
                (line.scale, line.bend) = (scale * line.scale, (turn(line.bend.into()) * scale).into());
            } else {
                line.scale = scale * DVec3::from(line.direction).length() / direction.length();
            }
            (line.direction, line.major, line.reach) =
                (direction.into(), major_axis(direction), line.reach / scale);
        }
        // The origin is not rounded, so that adjoining layers see the same line. Along an axis that the ray
        // does not move on it is, so that a vertical ray meets the ground that a height query finds.
        let is_still = DVec3::from(line.direction).cmpeq(DVec3::ZERO);
        *self = Self { origin: DVec3::select(is_still, widen(start), origin).into(), ..line };
        self.come_near(bounds);
    }

    /// In the world, from where the ray starts.
    #[inline(always)]
    pub(crate) fn unmoved(ray: &Ray) -> Self {
        let (origin, mut direction) = (widen(ray.origin), ray.path());
        let bend = match ray.curve {
            Curve::Straight => 0.0,
            Curve::Gravity(gravity) => -0.5 * f64::from(gravity),
            Curve::Planet(radius) => 0.5 * direction.with_y(0.0).length_squared() / f64::from(radius),
        };
        let is_curved = ray.curve.bends();
        let pace = || if matches!(ray.curve, Curve::Gravity(_)) { 1.0 } else { ray.path().length() };
        direction.y -= if ray.ends_at_aim { bend } else { 0.0 };
        let length = if ray.length < f32::MAX { ray.length } else { f32::MAX };
        let reach = if ray.ends_at_aim && ray.length == f32::INFINITY {
            1.0
        } else {
            // Half an f32 step further, so that a ray whose length is a hit's rounded distance finds that hit
            // again.
            f64::from(length) * (1.0 + 0.5 * f64::from(f32::EPSILON)) / pace()
        };
        Self {
            start: ray.origin,
            origin: origin.into(),
            direction: direction.into(),
            reach: if ray.ends_at_aim { lesser(reach, 1.0) } else { reach },
            major: major_axis(direction),
            bend: [0.0, bend, 0.0],
            is_curved,
            scale: if is_curved { pace() } else { 1.0 },
            skipped: 0.0,
            length,
            is_sheltered: false,
        }
    }

    /// Moves the origin closer if it is [`FAR`] away.
    #[inline(always)]
    fn come_near(&mut self, bounds: &Bounds) {
        let sides = widen(bounds.max) - widen(bounds.min);
        let far = FAR * (sides.x + sides.y + sides.z);
        let away = (DVec3::from(self.origin) - widen(bounds.min)).abs();
        if away.x + away.y + away.z > far && !self.is_curved() {
            self.approach(bounds, far);
        }
    }

    /// `start`, before any rounding.
    #[inline]
    pub(crate) fn true_start(&self) -> [f64; 3] {
        if self.skipped == 0.0 { self.origin } else { widen(self.start).into() }
    }

    /// How far ahead the box lies along the major axis.
    #[inline(always)]
    fn gap(&self, bounds: &Bounds) -> f64 {
        let (low, high, at) = (bounds.min[self.major], bounds.max[self.major], self.origin[self.major]);
        let ahead = self.direction[self.major] > 0.0;
        if ahead { f64::from(low) - at } else { at - f64::from(high) }
    }

    /// Moves the origin closer, since from far enough away even f64 cannot tell triangles apart. Each stride
    /// covers all but a millionth of the gap, and has so few bits that its product with the direction is
    /// exact.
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
        (DVec3::from(self.origin) + t * self.heading(0.5 * t)).into()
    }

    /// Its direction at `t`, which is also its mean direction up to twice that.
    #[inline(always)]
    pub(crate) fn heading(&self, t: f64) -> DVec3 {
        let direction = DVec3::from(self.direction);
        if self.is_curved() { direction + 2.0 * t * DVec3::from(self.bend) } else { direction }
    }

    /// The other two axes, then the major one.
    #[inline(always)]
    pub(crate) fn axes(&self) -> [usize; 3] {
        [[1, 2, 0], [2, 0, 1], [0, 1, 2]][self.major]
    }

    /// A vector's parts along those. Scalar code is quicker to index, and a loop that is vectorised `SELECTS`.
    #[inline(always)]
    pub(super) fn rotated<const SELECTS: bool, T: Copy>(&self, parts @ &[x, y, z]: &[T; 3]) -> [T; 3] {
        if SELECTS {
            let pick = |on_x, on_y, on_z| {
                select_unpredictable(self.major == 0, on_x, select_unpredictable(self.major == 1, on_y, on_z))
            };
            return [pick(y, z, x), pick(z, x, y), pick(x, y, z)];
        }
        let [i, j, k] = self.axes();
        [parts[i], parts[j], parts[k]]
    }
}

#[inline(always)]
fn major_axis(direction: DVec3) -> usize {
    let size = direction.abs();
    select_unpredictable(size.y > greater(size.x, size.z), 1, 2 * usize::from(size.z > size.x))
}
