//! The way between a layer's own coordinates and the world's.

use bytemuck::{Pod, Zeroable};
use glam::{DQuat, DVec3, Quat};

use super::frame::Frame;
use crate::math::vector::{cross, scaled};
use crate::math::{narrow, widen};
use crate::simd::{Floats, Scalar, Simd};

/// A placement's numbers. Kernels load them four at a time.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Transform {
    pub(crate) offset: [f32; 3],
    /// Along y. A grid has this scale along every axis.
    pub(crate) scale: f32,
    /// Of the yaw, unless it is [rolled](Self::is_rolled).
    pub(crate) cos: f32,
    pub(crate) sin: f32,
    /// The scale along x and z.
    pub(crate) widths: [f32; 2],
    /// A unit quaternion, whether a yaw or a rotation was given.
    pub(crate) rotation: [f32; 4],
    /// Only to be read back.
    pub(crate) yaw: f32,
}

impl Transform {
    pub(crate) const IDENTITY: Self = Self {
        offset: [0.0; 3],
        scale: 1.0,
        cos: 1.0,
        sin: 0.0,
        widths: [1.0; 2],
        rotation: [0.0, 0.0, 0.0, 1.0],
        yaw: 0.0,
    };

    #[inline(always)]
    pub(crate) fn floats(&self) -> &[f32] {
        bytemuck::must_cast_slice(std::slice::from_ref(self))
    }

    #[inline(always)]
    pub(crate) fn scales(&self) -> [f32; 3] {
        [self.widths[0], self.scale, self.widths[1]]
    }

    /// Whether its rotation is more than a yaw.
    #[inline(always)]
    fn is_rolled(&self) -> bool {
        (self.rotation[0] != 0.0) | (self.rotation[2] != 0.0)
    }

    /// Whether the ground's own up is not the world's.
    #[inline(always)]
    pub(crate) fn is_tilted(&self) -> bool {
        self.is_rolled() | (self.scale < 0.0)
    }

    /// Whether its scale is other than one positive factor.
    #[inline(always)]
    pub(crate) fn is_stretched(&self) -> bool {
        (self.widths != [self.scale; 2]) | (self.scale < 0.0)
    }

    /// Whether it does more than move.
    #[inline(always)]
    pub(crate) fn is_turned(&self) -> bool {
        self.cos != 1.0 || self.sin != 0.0 || self.is_rolled() || self.scales() != [1.0; 3]
    }

    /// The world's units in one of those that rays and spheres are met in.
    #[inline(always)]
    pub(crate) fn unit(&self) -> f64 {
        self.scale.abs().into()
    }

    /// The scale that is left along each axis, in those [units](Self::unit).
    #[inline(always)]
    pub(crate) fn stretch(&self) -> DVec3 {
        if self.is_stretched() { widen(self.scales()) / self.unit() } else { DVec3::ONE }
    }

    /// The ground's own axes in the world, scale included.
    #[inline]
    pub(crate) fn axes(&self) -> [[f32; 3]; 3] {
        let (Self { cos, sin, .. }, [wide, high, deep]) = (*self, self.scales());
        if !self.is_rolled() {
            return [
                [cos * wide, 0.0 * wide, -sin * wide],
                [0.0 * high, high, 0.0 * high],
                [sin * deep, 0.0 * deep, cos * deep],
            ];
        }
        let DQuat { x, y, z, w } = self.quaternion();

        // In this form a quarter turn gives exact zeros, so walls stay vertical.
        let [xx, yy, zz, ww] = [x * x, y * y, z * z, w * w];
        let per_square = 1.0 / (xx + yy + zz + ww);
        let axis = |axis, scale: f32| narrow(DVec3::from_array(axis) * per_square * f64::from(scale));
        [
            axis([(ww - yy) + (xx - zz), 2.0 * (x * y + w * z), 2.0 * (x * z - w * y)], wide),
            axis([2.0 * (x * y - w * z), (ww - xx) + (yy - zz), 2.0 * (y * z + w * x)], high),
            axis([2.0 * (x * z + w * y), 2.0 * (y * z - w * x), (ww - xx) + (zz - yy)], deep),
        ]
    }

    /// In every lane. It must not be tilted.
    #[inline(always)]
    pub(crate) fn splat<S: Simd>(&self, s: S) -> Frame<S::F> {
        let Self { offset: [x, y, z], cos, sin, scale, widths, .. } = *self;
        let (offset, widths) =
            ([s.splat(x), s.splat(y), s.splat(z)], [s.splat(widths[0]), s.splat(widths[1])]);
        Frame { offset, cos: s.splat(cos), sin: s.splat(sin), scale: s.splat(scale), widths }
    }

    /// A point's own x and z, rounded as a height query rounds them. It must not be tilted.
    #[inline(always)]
    pub(crate) fn own_point(&self, point: [f32; 2]) -> [f32; 2] {
        self.splat(Scalar).own_point(point.map(|at| Scalar.splat(at)), self.is_turned()).map(|at| at.0)
    }

    #[inline]
    pub(crate) fn world_point(&self, [x, y, z]: [f32; 3]) -> [f32; 3] {
        let turned = self.world_direction([x * self.widths[0], y * self.scale, z * self.widths[1]]);
        [0, 1, 2].map(|axis| turned[axis] + self.offset[axis] + 0.0)
    }

    /// Rotates, and does not scale.
    #[inline]
    pub(crate) fn world_direction(&self, own @ [x, y, z]: [f32; 3]) -> [f32; 3] {
        match self.is_rolled() {
            true => narrow(self.rotated(widen(own))),
            false => [x * self.cos + z * self.sin + 0.0, y, z * self.cos - x * self.sin + 0.0],
        }
    }

    /// A vector along the ground's own axes, as long as it was but for rounding.
    #[inline]
    pub(crate) fn unrotated(&self, world @ DVec3 { x, y, z }: DVec3) -> DVec3 {
        if self.is_rolled() {
            return self.quaternion().conjugate() * world;
        }
        let (cos, sin) = (f64::from(self.cos), f64::from(self.sin));
        DVec3::new(x * cos - z * sin, y, x * sin + z * cos)
    }

    /// The inverse of [`unrotated`](Self::unrotated), which allows for a rounded rotation not being quite unit.
    #[inline]
    fn rotated(&self, own @ DVec3 { x, y, z }: DVec3) -> DVec3 {
        if self.is_rolled() {
            let square = self.quaternion().length_squared();
            return self.quaternion() * own / (square * square);
        }
        let (cos, sin) = (f64::from(self.cos), f64::from(self.sin));
        let square = cos * cos + sin * sin;
        DVec3::new((x * cos + z * sin) / square, y, (z * cos - x * sin) / square)
    }

    #[inline(always)]
    fn quaternion(&self) -> DQuat {
        Quat::from_array(self.rotation).as_dquat()
    }

    /// A point of the world in the ground's own coordinates, in f64.
    #[inline(always)]
    pub(crate) fn own_exact(&self, point: DVec3) -> DVec3 {
        let moved = point - widen(self.offset);
        if self.is_turned() { self.unrotated(moved) / widen(self.scales()) } else { moved }
    }

    /// The inverse of [`own_exact`](Self::own_exact).
    #[inline(always)]
    pub(crate) fn world_exact(&self, own: DVec3) -> DVec3 {
        (if self.is_turned() { self.rotated(own * widen(self.scales())) } else { own }) + widen(self.offset)
    }
}

/// Any [`Transform`] in each lane, in f32, for the filters of rays and spheres.
pub(crate) struct Transforms<F> {
    offset: [F; 3],
    rotation: [F; 4],
    /// The reciprocal of [`Transform::unit`].
    pub(crate) per_unit: F,
    /// [`Transform::stretch`].
    pub(crate) stretch: [F; 3],
}

impl<F: Floats> Transforms<F> {
    /// Bounds the error of what it transforms, as a share of the distance from the layer's origin.
    pub(crate) const ERROR: f32 = 24.0 * f32::EPSILON;

    #[inline(always)]
    pub(crate) fn new([[x, y, z, scale], [_, _, width_x, width_z], rotation]: [[F; 4]; 3]) -> Self {
        let unit = scale.abs();
        let stretch = [width_x / unit, scale / unit, width_z / unit];
        Self { offset: [x, y, z], rotation, per_unit: unit.splat(1.0) / unit, stretch }
    }

    /// [`Transform::IDENTITY`] in each lane of a vector like this one.
    #[inline(always)]
    pub(crate) fn identity(like: F) -> Self {
        let (zero, one) = (like.splat(0.0), like.splat(1.0));
        Self { offset: [zero; 3], rotation: [zero, zero, zero, one], per_unit: one, stretch: [one; 3] }
    }

    /// [`Transform::unrotated`].
    #[inline(always)]
    pub(crate) fn unrotated(&self, world: [F; 3]) -> [F; 3] {
        let [x, y, z, w] = self.rotation;
        let twice = scaled(cross(world, [x, y, z]), w.splat(2.0));
        let bend = cross(twice, [x, y, z]);
        [
            world[0] + twice[0] * w + bend[0],
            world[1] + twice[1] * w + bend[1],
            world[2] + twice[2] * w + bend[2],
        ]
    }

    /// A point along the ground's own axes, in its [units](Transform::unit) and not yet divided by its stretch.
    #[inline(always)]
    pub(crate) fn own(&self, [x, y, z]: [F; 3]) -> [F; 3] {
        scaled(self.unrotated([x - self.offset[0], y - self.offset[1], z - self.offset[2]]), self.per_unit)
    }
}
