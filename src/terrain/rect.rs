//! Rectangles in the xz plane.

use glam::DVec3;

use super::layers::frame::greatest_within;
use crate::Error;
use crate::batch::Bounds;
use crate::math::widen;
use crate::simd::{Floats, Scalar, Simd};

/// A rectangle as `[x, z]` corners, its edges included.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Rect {
    pub(crate) min: [f32; 2],
    pub(crate) max: [f32; 2],
}

impl Rect {
    /// Holds no point.
    pub(crate) const EMPTY: Self = Self { min: [f32::INFINITY; 2], max: [f32::NEG_INFINITY; 2] };

    /// The rectangle around some points, rounded outward.
    pub(crate) fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().map(|point| [point.x as f32, point.z as f32]).fold(Self::EMPTY, |rect, point| {
            rect.union(Self { min: point.map(f32::next_down), max: point.map(f32::next_up) })
        })
    }

    #[inline]
    pub(crate) fn under(&Bounds { min, max }: &Bounds) -> Self {
        Self { min: [min[0], min[2]], max: [max[0], max[2]] }
    }

    /// Refuses a caller's region that is not finite or runs backwards.
    pub(crate) fn checked(self) -> Result<Self, Error> {
        let Self { min, max } = self;
        let is_sound =
            (0..2).all(|axis| min[axis].is_finite() && max[axis].is_finite() && min[axis] <= max[axis]);
        is_sound
            .then_some(self)
            .ok_or_else(|| Error::setting("the region", [min, max], "finite, with its least x and z first"))
    }

    /// Its corners at height zero.
    pub(crate) fn corners(self) -> [DVec3; 4] {
        let Self { min, max } = self;
        [min, [min[0], max[1]], [max[0], min[1]], max].map(|[x, z]| widen([x, 0.0, z]))
    }

    /// Exactly the points that fall in this rectangle once `offset` is taken from them in f32.
    pub(crate) fn moved(self, offset: [f32; 2]) -> Self {
        let greatest = |limit, shift| greatest_within(Scalar.splat(limit), Scalar.splat(shift)).0;
        Self {
            min: [0, 1].map(|axis| -greatest(-self.min[axis], offset[axis])),
            max: [0, 1].map(|axis| greatest(self.max[axis], -offset[axis])),
        }
    }

    pub(crate) fn grown(self, by: [f32; 2]) -> Self {
        Self {
            min: [0, 1].map(|axis| self.min[axis] - by[axis]),
            max: [0, 1].map(|axis| self.max[axis] + by[axis]),
        }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            min: [0, 1].map(|axis| self.min[axis].min(other.min[axis])),
            max: [0, 1].map(|axis| self.max[axis].max(other.max[axis])),
        }
    }

    #[inline]
    pub(crate) fn meets(&self, other: &Self) -> bool {
        (0..2).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }

    pub(crate) fn centre(&self) -> [f32; 2] {
        [0, 1].map(|axis| self.min[axis].midpoint(self.max[axis]))
    }

    pub(crate) fn sides(&self) -> [f32; 2] {
        [0, 1].map(|axis| (self.max[axis] - self.min[axis]).max(0.0))
    }

    /// The greatest magnitude of an x, and of a z.
    pub(crate) fn magnitudes(&self) -> [f32; 2] {
        [0, 1].map(|axis| self.min[axis].abs().max(self.max[axis].abs()))
    }

    #[inline(always)]
    pub(crate) fn holds(&self, point: [f32; 2]) -> bool {
        self.contains(point.map(|at| Scalar.splat(at))).0
    }

    #[inline(always)]
    pub(crate) fn nearest<F: Floats>(&self, [x, z]: [F; 2]) -> [F; 2] {
        [x.clamp(self.min[0], self.max[0]), z.clamp(self.min[1], self.max[1])]
    }

    #[inline(always)]
    pub(crate) fn nearest_to(&self, point: [f32; 2]) -> [f32; 2] {
        self.nearest(point.map(|at| Scalar.splat(at))).map(|at| at.0)
    }

    #[inline(always)]
    pub(crate) fn contains<F: Floats>(&self, [x, z]: [F; 2]) -> F::M {
        let Self { min, max } = *self;
        within([x.splat(min[0]), x.splat(min[1]), x.splat(max[0]), x.splat(max[1])], [x, z])
    }

    /// The distance along x plus that along z. Squares would lose the lesser of the two far sooner.
    #[inline(always)]
    pub(crate) fn distance<F: Floats>(&self, [x, z]: [F; 2]) -> F {
        let nearest = self.nearest([x, z]);
        (x - nearest[0]).abs() + (z - nearest[1]).abs()
    }
}

/// Whether each point is in its own rectangle.
#[inline(always)]
pub(crate) fn within<F: Floats>([min_x, min_z, max_x, max_z]: [F; 4], [x, z]: [F; 2]) -> F::M {
    x.ge(min_x) & x.le(max_x) & z.ge(min_z) & z.le(max_z)
}
