//! A block of points against a grid.

use super::HeightGrid;
use super::cell::{Blend, Half, Place};
use super::storage::CUT;
use crate::lanes::{CLAMPED, Detail, Found, NAN, Points, Spot};
use crate::pose::Slopes;
use crate::simd::{Engine, Floats, Ints, Mask, Scalar, Simd, dispatch, prefetch, set_bits};

/// Beyond this many pairs a grid outgrows the near caches, and asking for a block's cells early pays.
const PREFETCH_ABOVE: usize = 1 << 18;

/// The surface under a vector of points.
struct Patch<F: Floats> {
    place: Place<F>,
    half: Option<Half<F::M>>,
    height: Blend<F>,
    /// Where there is ground, unless the lane is on a rim.
    solid: F::M,
    /// Where the point may be on the edge of a hole, which takes an exact look at more than one cell.
    rim: F::M,
}

impl HeightGrid {
    /// A grid has one surface, so the ceiling plays no part.
    pub(crate) fn find(&self, engine: Engine, points: &Points<'_>, found: &mut Found<'_>) {
        dispatch!(engine, |s| self.find_with(s, points, found));
    }

    #[inline]
    pub(crate) fn find_height(&self, x: f32, z: f32) -> Option<f32> {
        let patch = self.patch(Scalar, Scalar.splat(x), Scalar.splat(z));
        if patch.rim.0 {
            return self.on_rim(x, z, Detail::Height).map(|spot| spot.height);
        }
        patch.solid.0.then_some(patch.height.value.0)
    }

    /// [`find`](Self::find) for one point.
    pub(crate) fn find_one(&self, x: f32, z: f32, detail: Detail) -> Option<Spot> {
        let patch = self.patch(Scalar, Scalar.splat(x), Scalar.splat(z));
        if patch.rim.0 {
            return self.on_rim(x, z, detail);
        }
        patch.solid.0.then(|| self.spot(&patch.place, patch.half, patch.height, detail))
    }

    #[inline(always)]
    fn find_with<S: Simd>(&self, s: S, points: &Points<'_>, found: &mut Found<'_>) {
        let Points { x, z, detail, .. } = *points;
        if self.pairs.len() > PREFETCH_ABOVE {
            for at in s.vectors(x.len()) {
                let cells =
                    self.cell_index(self.x.guess_cell(s.load(x, at)), self.z.guess_cell(s.load(z, at)));
                for &cell in &s.spill_int(cells)[..S::WIDTH] {
                    prefetch(&self.pairs, cell as usize);
                }
            }
        }
        for at in s.vectors(x.len()) {
            let Patch { place, half, height, solid, rim } = self.patch(s, s.load(x, at), s.load(z, at));
            s.store(found.height, at, height.value.when_else(solid, NAN));
            if detail != Detail::Height {
                let slopes = self.slopes(s, &place, half, height, detail);
                s.store(found.slope_x, at, slopes.x);
                s.store(found.slope_z, at, slopes.z);
                s.store_int(found.triangle, at, self.triangle_number(&place, half));
            }
            if self.may_have_holes {
                for lane in set_bits((rim & s.live(at, x.len())).bits()).map(|lane| at + lane) {
                    found.set(lane, self.on_rim(x[lane], z[lane], detail));
                }
            }
        }
    }

    #[inline(always)]
    fn patch<S: Simd>(&self, s: S, x: S::F, z: S::F) -> Patch<S::F> {
        let place = self.locate(x, z);
        let corners = self.corners(s, place.x.cell, place.z.cell);
        let half = self.half(s, &place);
        let height = place.blend(corners, half);
        if !self.may_have_holes {
            return Patch { place, half, height, solid: place.covered, rim: s.mask(0) };
        }
        let uncut = !self.flags(s, self.cell_index(place.x.cell, place.z.cell)).has(CUT);
        let solid = place.covered & uncut & (height.rise_x + height.rise_z).is_number();
        let whole = uncut & (corners.c00 + corners.c01 + corners.c10 + corners.c11).is_number();
        let mut on_edge = place.x.fraction.eq(s.splat(0.0)) | place.z.fraction.eq(s.splat(0.0));
        if let Some(half) = half {
            // Each fraction is within three roundings of its true value.
            on_edge = on_edge | (place.z.fraction - place.diagonal(half.anti)).abs().lt(s.splat(1e-6));
        }
        Patch { place, half, height, solid, rim: place.covered & on_edge & !whole }
    }

    #[inline(always)]
    fn slopes<S: Simd>(
        &self,
        s: S,
        place: &Place<S::F>,
        half: Option<Half<S::M>>,
        height: Blend<S::F>,
        detail: Detail,
    ) -> Slopes<S::F> {
        place.level_outside(match detail {
            Detail::Smooth => self.smooth_slopes(s, place, half),
            Detail::Height | Detail::Face => place.face_slopes(height),
        })
    }

    #[inline(always)]
    fn triangle_number<F: Floats>(&self, place: &Place<F>, half: Option<Half<F::M>>) -> F::I {
        let near = (self.cell_index(place.x.cell, place.z.cell) - place.z.cell) << 1;
        let number = match half {
            Some(half) => (near + 1).when(half.far, near),
            None => near,
        };
        number.when_else(place.x.inside & place.z.inside, CLAMPED)
    }

    pub(super) fn spot(
        &self,
        place: &Place<<Scalar as Simd>::F>,
        half: Option<Half<<Scalar as Simd>::M>>,
        height: Blend<<Scalar as Simd>::F>,
        detail: Detail,
    ) -> Spot {
        let Slopes { x, z } = self.slopes(Scalar, place, half, height, detail);
        Spot {
            height: height.value.0,
            slope_x: x.0,
            slope_z: z.0,
            triangle: self.triangle_number(place, half).0,
        }
    }
}
