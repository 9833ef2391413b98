//! What the driver asks a ground's kernel, a block at a time, and what it gets back.

use crate::simd::NAN;

/// Lanes in a block: enough to hide memory latency, few enough that a block's lanes stay in the first cache.
pub(crate) const BLOCK: usize = 256;

/// The triangle of a lane that a grid clamped.
pub(crate) const CLAMPED: u32 = u32::MAX - 1;

/// How much a kernel must work out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    /// Only `height` need be written.
    Height,
    /// Only `height` and the surface's own slopes need be written.
    Slopes,
    /// Everything, with the surface's own slopes.
    Face,
    /// Everything, with the slopes of the blended vertex normals.
    Smooth,
}

/// Up to [`BLOCK`] places to look. A non-finite x or z finds nothing, which is how a lane is switched off.
#[derive(Clone, Copy)]
pub(crate) struct Points<'a> {
    pub(crate) x: &'a [f32],
    pub(crate) z: &'a [f32],
    /// Find the highest ground at or below this; failing that, the lowest. Without it, the highest.
    pub(crate) ceiling: Option<&'a [f32]>,
    pub(crate) detail: Detail,
}

/// A kernel's answers, in slices at least as long as the points. Where the height is NaN there is no ground,
/// and the other lanes may hold anything; so may all lanes past the points' length.
pub(crate) struct Found<'a> {
    pub(crate) height: &'a mut [f32],
    pub(crate) slope_x: &'a mut [f32],
    pub(crate) slope_z: &'a mut [f32],
    pub(crate) triangle: &'a mut [u32],
    /// Written by a terrain alone, with its own number for the layer.
    pub(crate) layer: &'a mut [u32],
}

/// One lane of [`Found`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct SurfacePoint {
    pub(crate) height: f32,
    pub(crate) slope_x: f32,
    pub(crate) slope_z: f32,
    pub(crate) triangle: u32,
}

impl<'a> Found<'a> {
    pub(crate) const LANES: usize = 5;

    #[inline(always)]
    pub(crate) fn new([height, slope_x, slope_z, triangle, layer]: [&'a mut [f32]; Found::LANES]) -> Self {
        let [triangle, layer] = [triangle, layer].map(bytemuck::must_cast_slice_mut);
        Self { height, slope_x, slope_z, triangle, layer }
    }

    #[inline]
    pub(crate) fn get(&self, lane: usize) -> SurfacePoint {
        let (slope_x, slope_z) = (self.slope_x[lane], self.slope_z[lane]);
        SurfacePoint { height: self.height[lane], slope_x, slope_z, triangle: self.triangle[lane] }
    }

    #[inline]
    pub(crate) fn set(&mut self, lane: usize, spot: Option<SurfacePoint>) {
        let spot = spot.unwrap_or(SurfacePoint { height: NAN, slope_x: 0.0, slope_z: 0.0, triangle: 0 });
        self.height[lane] = spot.height;
        self.slope_x[lane] = spot.slope_x;
        self.slope_z[lane] = spot.slope_z;
        self.triangle[lane] = spot.triangle;
    }
}
