//! Heights on a mesh that is tilted, where other triangles are floors than its own index lists.
//!
//! Each triangle that may be under a point is placed, and then judged and measured as if the mesh had been built that way.

use glam::Vec3;

use super::barycentric::height_in_sliver;
use super::record::Record;
use super::storage::TriangleMesh;
use crate::batch::SurfacePoint;
use crate::math::orient::orient;
use crate::math::{Slopes, clamp, widen};
use crate::simd::{Scalar, Simd};

/// A mesh under any rotation and scale. Its corners are rounded to f32 before the offset is added, so that it keeps
/// its detail far from zero.
pub(crate) struct Tilted<'a> {
    pub(crate) mesh: &'a TriangleMesh,
    /// Its own x, y and z in the world, which are at right angles.
    pub(crate) axes: [[f32; 3]; 3],
    pub(crate) offset: [f32; 3],
    pub(crate) is_mirrored: bool,
}

impl Tilted<'_> {
    /// A triangle as it lies in the world, but for the offset, if it is a floor there.
    #[inline]
    pub(crate) fn floor(&self, triangle: u32) -> Option<Record> {
        let own = &self.mesh.records[triangle as usize];
        let [a, b, c] = own.corners();
        let [a, b, c] = [self.place(a), self.place(b), self.place(c)];
        let is_floor =
            |placed: &Record| self.mesh.floor_rule.admits_placed(own, placed, self.axes[1][1] > 0.0);
        Some(Record::new(if self.is_mirrored { [a, c, b] } else { [a, b, c] }, 0, is_floor))
            .filter(Record::is_floor)
    }

    /// A triangle's ground at a point that is given from the offset, if it is a floor there.
    #[inline]
    pub(crate) fn ground_in(&self, triangle: u32, point: [f32; 2]) -> Option<SurfacePoint> {
        let record = self.floor(triangle)?;
        let (weights, [low, high], [slope_x, slope_z]) =
            (record.exact_weights(point), record.height_range(), record.slopes);
        let height = clamp(height_in_sliver(&record, weights)[0], low, high) + self.offset[1];
        weights.iter().all(|&weight| weight >= 0.0).then_some(SurfacePoint {
            height,
            slope_x,
            slope_z,
            triangle,
        })
    }

    /// The mesh's own smooth normal at a point, carried into the world as a renderer would. A triangle that is no
    /// floor of its own has none.
    pub(crate) fn smooth_slopes(&self, triangle: u32, point: [f32; 2]) -> Option<[f32; 2]> {
        let own = Some(&self.mesh.records[triangle as usize]).filter(|own| own.is_floor())?;
        let [a, b, c] = [0, 1, 2].map(|corner| self.place(own.corner(corner))).map(|[x, _, z]| [x, z]);
        let weights = [orient(b, c, point), orient(c, a, point), orient(a, b, point)];
        let normals = self.mesh.slopes_at_corners(triangle).map(|[x, z]| widen([-x, 1.0, -z]).normalize());
        let blend = normals[0] * weights[0] + normals[1] * weights[1] + normals[2] * weights[2];
        let [x, y, z] = self.axes.map(|axis| widen(axis) / widen(axis).length_squared());
        // The weights have one sign, which turns the normal over if the triangle has been.
        let normal = (x * blend.x + y * blend.y + z * blend.z).try_normalize()?;
        let normal = if self.is_mirrored { -normal } else { normal };
        let Slopes { x, z } = Slopes::of_normal(normal.as_vec3().to_array().map(|part| Scalar.splat(part)));
        (normal.y > 0.0).then_some([x.0, z.0])
    }

    #[inline(always)]
    fn place(&self, [x, y, z]: [f32; 3]) -> [f32; 3] {
        (Vec3::from(self.axes[0]) * x + Vec3::from(self.axes[1]) * y + Vec3::from(self.axes[2]) * z).into()
    }
}
