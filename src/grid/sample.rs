//! The surface of a grid under a block, a whole batch or one point: the kernel, then rims and smooth normals.

use super::cell::{Corners, One, triangle_number};
use super::kernel::with_kernel;
use super::rim::RIM_LANES;
use super::storage::HeightGrid;
use crate::batch::{Detail, Found, Points, Sink, SurfacePoint, SurfaceVector};
use crate::math::Slopes;
use crate::simd::{Engine, Floats, Mask, Scalar, Simd, dispatch, enter, step};

impl HeightGrid {
    /// The surface under a block of points. A grid has one storey, so the ceiling plays no part.
    pub(crate) fn sample_block(&self, engine: Engine, points: &Points<'_>, found: &mut Found<'_>) {
        let Points { x, z, detail, .. } = *points;
        if detail == Detail::Height {
            self.sample_into(engine, x, z, &mut found.height);
        } else {
            self.sample_into(engine, x, z, found);
        }
        if detail == Detail::Smooth {
            dispatch!(engine, |s| for at in s.vectors(x.len()) {
                let ground = s.load(found.height, at).is_number() & s.live(at, x.len());
                found.store_slopes(s, at, self.smooth_at(s, s.load(x, at), s.load(z, at), ground));
            });
        }
    }

    /// Gives `sink` the surface under any number of points, with face slopes, and counts the misses.
    #[inline(always)]
    pub(crate) fn sample_into<K: Sink>(&self, engine: Engine, x: &[f32], z: &[f32], sink: &mut K) -> usize {
        if !self.has_holes() {
            return self.run_kernel(engine, x, z, sink, 0, &mut []);
        }
        self.sample_beside_holes(engine, x, z, sink)
    }

    #[inline(never)]
    fn sample_beside_holes(&self, engine: Engine, x: &[f32], z: &[f32], sink: &mut impl Sink) -> usize {
        let mut misses = 0;
        for (start, x) in (0..).step_by(RIM_LANES).zip(x.chunks(RIM_LANES)) {
            let (z, rims) = (&z[start..], &mut [0; RIM_LANES / 32][..x.len().div_ceil(32)]);
            misses += self.run_kernel(engine, x, z, sink, start, rims);
            if rims.iter().any(|&bits| bits != 0) {
                misses +=
                    dispatch!(engine, |s| self.settle_rims(s, x, z, rims, sink.part(start..start + x.len())));
            }
        }
        misses
    }

    /// The points are the sink's lanes from `start` on.
    #[inline(always)]
    fn run_kernel<K: Sink>(
        &self,
        engine: Engine,
        x: &[f32],
        z: &[f32],
        sink: &mut K,
        start: usize,
        rims: &mut [u32],
    ) -> usize {
        with_kernel!(self, Fitting => dispatch!(engine, |s| {
            Fitting::new(self).run::<_, K>(s, x, z, sink.part(start..start + x.len()), rims)
        }))
    }

    /// [`sample_block`](Self::sample_block) at width one.
    #[inline(always)]
    pub(crate) fn sample_point(&self, x: f32, z: f32, detail: Detail) -> Option<SurfacePoint> {
        // Most points are inside a whole cell. Skipping clamps and rims halves the cost of a call.
        if detail != Detail::Smooth
            && let Some(place) = self.lattice().locate_interior(x, z)
            && let (column, row) = (place.x.cell.0 as usize, place.z.cell.0 as usize)
            && let Some(corners) = self.whole_cell(column, row)
        {
            let half = self.half(Scalar, &place);
            let blend = place.fractions().blend_as::<true>(corners, half);
            let triangle = triangle_number(self.lattice().near_triangle(&place), half);
            return Some(
                SurfaceVector { height: blend.value, slopes: blend.slopes(place.runs()), triangle }.point(),
            );
        }
        let point = self.sample_any_point(x, z, detail);
        (!point.height.is_nan()).then_some(point)
    }

    #[inline(never)]
    fn sample_any_point(&self, x: f32, z: f32, detail: Detail) -> SurfacePoint {
        let (s, x, z) = (Scalar, Scalar.splat(x), Scalar.splat(z));
        let (mut surface, on_rim) = with_kernel!(self, Fitting => Fitting::new(self).run_once(s, x, z));
        if on_rim.any() {
            surface = enter!(s, self.on_rim(s, x, z, on_rim));
        }
        if detail == Detail::Smooth && surface.height.is_number().any() {
            surface.slopes = enter!(s, self.smooth_at(s, x, z, s.mask(1)));
        }
        surface.point()
    }

    /// A cell's corners, unless it has a hole.
    #[inline(always)]
    fn whole_cell(&self, column: usize, row: usize) -> Option<Corners<One>> {
        let [c00, c01, c10, c11] = self.samples.cell(column, row);
        if self.has_holes() && ((c00 + c01 + c10 + c11).is_nan() || self.is_cut(column, row)) {
            return None;
        }
        let s = Scalar;
        Some(Corners { c00: s.splat(c00), c01: s.splat(c01), c10: s.splat(c10), c11: s.splat(c11) })
    }

    /// The smooth slopes at the points that have `ground`.
    #[inline(always)]
    fn smooth_at<S: Simd>(&self, s: S, x: S::F, z: S::F, ground: S::M) -> Slopes<S::F> {
        if self.has_holes() {
            let (place, half) = enter!(s, self.solid_piece(s, x, z, ground));
            return enter!(s, self.smooth_slopes(s, &place, half));
        }
        let place = self.lattice().locate(x, z);
        step!(s, self.smooth_slopes(s, &place, self.half(s, &place)))
    }
}
