//! The box that the index keeps of each layer.

use bytemuck::{Pod, Zeroable};

use crate::math::{greater, widen};
use crate::simd::Simd;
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
    /// No floor of a mesh is lower. That rules out a tree's crown or a deck for those who pass under it.
    pub(crate) lowest_floor: f32,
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
    pub(super) fn gather<S: Simd>(&self, s: S, slots: S::I) -> [[S::F; 4]; 2] {
        // The shift also drops the flag of a mesh's slot.
        s.gather_records(bytemuck::must_cast_slice(&self.boxes), slots << 3)
    }

    pub(super) fn position(&mut self, slot: u32) -> &mut u32 {
        &mut self.positions[(slot & !MESH) as usize]
    }
}

impl Extent {
    pub(crate) const EMPTY: Self = Self {
        rect: Rect::EMPTY,
        bottom: f32::INFINITY,
        top: f32::NEG_INFINITY,
        mask: 0,
        lowest_floor: f32::INFINITY,
    };

    pub(crate) fn of(layer: &Layer) -> Self {
        let (transform, mut extent) = (&layer.transform, Self { mask: layer.mask, ..Self::EMPTY });
        if layer.grid().is_some() {
            // Edits change a grid's heights but not its pages, so its rectangle must not depend on them.
            let (rect, magnitudes) = (layer.ground.rect(), layer.magnitudes());
            let error = [0, 1].map(|axis| layer.tolerances[axis] + 4.0 * f32::EPSILON * magnitudes[axis]);
            extent.rect =
                Rect::around(rect.grown(error).corners().map(|corner| transform.world_exact(corner)));
        }
        let Some(own) = layer.shape().bounds() else { return extent };
        // The box around a rotated box, by Arvo's method; or around a mesh's cylinder, which is tighter for a round one.
        let (centre, half) =
            (widen(own.min).midpoint(widen(own.max)), (widen(own.max) - widen(own.min)) / 2.0);
        let [x, y, z] = transform.axes().map(|axis| widen(axis).abs());
        let round = (x * x + z * z).map(f64::sqrt) * layer.mesh().map_or(half.length(), |mesh| mesh.radius);
        let (reach, half) = (centre.abs() + half, (x * half.x + z * half.z).min(round) + y * half.y);
        let size = (x * reach.x + y * reach.y + z * reach.z).element_sum();
        let error = (widen(transform.offset).abs() + size) * f64::from(8.0 * f32::EPSILON) + 1e-36;
        let [low, high] = [-1.0, 1.0].map(|side| transform.world_exact(centre) + (half + error) * side);
        let rect = if layer.grid().is_some() { extent.rect } else { Rect::around([low, high]) };
        let upright = layer.mesh().filter(|_| !layer.tilted);
        let lowest_floor =
            upright.map_or(low.y as f32, |mesh| mesh.lowest_floor * transform.scale + transform.offset[1]);
        Self { rect, bottom: low.y as f32, top: high.y as f32, lowest_floor, ..extent }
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
