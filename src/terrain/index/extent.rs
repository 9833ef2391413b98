//! The box that the index keeps of each layer.

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::base::{Bases, Placed, pack};
use crate::math::{greater, widen};
use crate::simd::{Mask, Scalar, Simd};
use crate::terrain::layers::layer::{Layer, MESH};
use crate::terrain::rect::Rect;

/// A box that holds a layer, grown by the error bound of every query on it. Two 16-byte loads.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Extent {
    pub(crate) rect: Rect,
    pub(crate) bottom: f32,
    pub(crate) top: f32,
    pub(crate) mask: u32,
    /// A mesh's [`Bases`].
    base: u32,
}

/// The extents of one kind of layer, by slot.
#[derive(Clone, Debug, Default)]
pub(crate) struct Extents {
    pub(super) boxes: Vec<Extent>,
    /// Each one's place among the slots of its tier.
    pub(super) positions: Vec<u32>,
}

impl std::ops::Index<u32> for Extents {
    type Output = Extent;

    #[inline(always)]
    fn index(&self, slot: u32) -> &Extent {
        &self.boxes[(slot & !MESH) as usize]
    }
}

impl Extents {
    #[inline(always)]
    pub(crate) fn gather<S: Simd>(&self, s: S, slots: S::I) -> [[S::F; 4]; 2] {
        // The shift also drops the flag of a mesh's slot.
        s.gather_records(bytemuck::must_cast_slice(&self.boxes), slots << 3)
    }

    pub(super) fn position(&mut self, slot: u32) -> &mut u32 {
        &mut self.positions[(slot & !MESH) as usize]
    }
}

impl Extent {
    pub(crate) const EMPTY: Self =
        Self { rect: Rect::EMPTY, bottom: f32::INFINITY, top: f32::NEG_INFINITY, mask: 0, base: 0 };

    pub(crate) fn of(layer: &Layer) -> Self {
        let (transform, mut extent) = (&layer.transform, Self { mask: layer.mask, ..Self::EMPTY });
        if layer.grid().is_some() {
            // Edits change a grid's heights but not its pages, so its rectangle must not depend on them.
            let (rect, magnitudes) = (layer.ground.rect(), layer.magnitudes());
            let error = [0, 1].map(|axis| layer.tolerances[axis] + 4.0 * f32::EPSILON * magnitudes[axis]);
            extent.rect =
                Rect::around(rect.grown(error).corners().map(|corner| transform.world_exact(corner)));
            // One that is all holes must still be found, by a survey of them.
            [extent.bottom, extent.top] = [transform.offset[1]; 2];
        }
        let Some(own) = layer.shape().bounds() else { return extent };
        // The box around a rotated box, by Arvo's method; or around a mesh's cylinder, which is tighter for a round one.
        let (centre, half) =
            (widen(own.min).midpoint(widen(own.max)), (widen(own.max) - widen(own.min)) / 2.0);
        let axes = transform.axes().map(widen);
        let ([x, y, z], reach) = (axes.map(DVec3::abs), centre.abs() + half);
        let round =
            (x * x + z * z).map(f64::sqrt) * layer.mesh().map_or(half.length(), |mesh| mesh.outline.radius);
        let size = (x * reach.x + y * reach.y + z * reach.z).element_sum();
        let error = (widen(transform.offset).abs() + size) * f64::from(8.0 * f32::EPSILON) + 1e-36;
        let (middle, reach) =
            (transform.world_exact(centre), (x * half.x + z * half.z).min(round) + y * half.y + error);
        let [low, high] = [middle - reach, middle + reach];
        (extent.bottom, extent.top) = (low.y as f32, high.y as f32);
        if let Some(mesh) = layer.mesh() {
            let floor = if layer.tilted {
                extent.bottom
            } else {
                mesh.lowest_floor * transform.scale + transform.offset[1]
            };
            extent.rect = Rect::around([low, high]);
            extent.base = pack(
                bytemuck::must_cast(extent),
                &Placed { middle, axes, half, error },
                &mesh.outline,
                floor,
            );
        }
        extent
    }

    #[inline(always)]
    pub(crate) fn lowest_floor(&self) -> f32 {
        Bases::one(bytemuck::must_cast(*self)).lowest_floor().0
    }

    /// Whether a vertical line that reaches no higher than `top` surely misses a mesh.
    #[inline(always)]
    pub(crate) fn is_missed(&self, point: [f32; 2], top: f32) -> bool {
        let (point, bases) = (point.map(|at| Scalar.splat(at)), Bases::one(bytemuck::must_cast(*self)));
        bases.are_missed([point; 2], Scalar.splat(0.0), Scalar.splat(top)).any()
    }

    pub(crate) fn union(self, other: &Self) -> Self {
        let (bottom, top) = (self.bottom.min(other.bottom), self.top.max(other.top));
        Self { rect: self.rect.union(other.rect), bottom, top, ..self }
    }

    /// The greatest magnitude of a coordinate, or zero if it is empty.
    pub(crate) fn magnitude(&self) -> f32 {
        let Self { rect: Rect { min, max }, bottom, top, .. } = *self;
        [-min[0], -min[1], -bottom, max[0], max[1], top].into_iter().fold(0.0, |most, at| greater(at, most))
    }

    pub(crate) fn longest_side(&self) -> f32 {
        let [x, z] = self.rect.sides();
        x.max(z)
    }
}
