//! Quick proofs that a short path meets nothing on a terrain, from the layers whose boxes meet its own.
//!
//! Scattered lanes seldom share a layer, so each runs its grids' sphere filter at width one.

use super::layer::Layer;
use super::plan::Rect;
use super::selection::Layers;
use crate::batch::{Bounds, Detail, Rays};
use crate::geometry::sphere::Filter;
use crate::ids::LayerId;
use crate::math::widen;
use crate::simd::{Scalar, Simd};

type Path = Filter<<Scalar as Simd>::F>;

/// A path over more pages is left to the exact search, which stops early.
const MOST_PAGES: usize = 16;

impl Layers<'_> {
    /// A bit for each of up to a packet of spheres that surely touches nothing.
    pub(crate) fn filter_spheres(self, rays: &Rays<'_>) -> u32 {
        let is_clear = |lane| {
            let (path, sound) = Filter::of_rays(Scalar, rays, lane);
            // The layers' boxes have room for their own rounding.
            let [min, max] = path.swept_box(&Bounds { min: [0.0; 3], max: [0.0; 3] });
            let swept = Bounds { min: min.map(|part| part.0), max: max.map(|part| part.0) };
            let mut pages = self.terrain.index.tiers.iter().filter_map(|tier| tier.pages.as_ref());
            sound.0
                && pages.all(|pages| pages.layout.count_under(&Rect::under(&swept)) <= MOST_PAGES)
                && self.all_meeting(&swept, |layer| layer.is_passed_by(&path))
        };
        (0..rays.len()).map(|lane| u32::from(is_clear(lane)) << lane).sum()
    }

    /// Whether nothing but this layer reaches into a box, and it only if it is a grid.
    pub(crate) fn has_only_grid(self, grid: LayerId, within: &Bounds) -> bool {
        self.all_meeting(within, |layer| layer.id == grid && layer.grid().is_some())
    }

    /// Whether a test holds for every layer whose box meets this one.
    #[inline]
    fn all_meeting(self, bounds: &Bounds, test: impl Fn(&Layer) -> bool) -> bool {
        let (index, rect) = (&self.terrain.index, Rect::under(bounds));
        index.tiers.iter().all(|tier| {
            let mut holds = true;
            tier.for_each_meeting(&rect, &index.extents, |slot| {
                let extent = &index.extents[slot as usize];
                if holds && bounds.min[1] <= extent.top && extent.bottom <= bounds.max[1] {
                    holds = self.get(slot).is_none_or(&test);
                }
            });
            holds
        })
    }
}

impl Layer {
    /// True only if it is a grid, and the path starts above it and touches no cell.
    fn is_passed_by(&self, path: &Path) -> bool {
        let (Some(grid), frame) = (self.grid(), &self.frame) else { return false };
        let ([x, y, z], [dx, dy, dz, reach, radius]) =
            (path.origin.map(|part| part.0), path.motion().map(|part| part.0));
        // The radius grows by the rounding of the placement, and by the move that takes a centre out of a seam.
        let size: f32 = [x, y, z, reach, radius].into_iter().chain(frame.offset).map(f32::abs).sum();
        let radius = (radius + 16.0 * f32::EPSILON * size) / frame.scale + self.margins[0] + self.margins[1];
        let [dx, dy, dz] = frame.own_direction(widen([dx, dy, dz])).as_vec3().to_array();
        let ([x, z], y) = (frame.own_point([x, z]), (y - frame.offset[1]) / frame.scale);
        let mut own =
            Filter::from_motion([dx, dy, dz, reach / frame.scale, radius].map(|part| Scalar.splat(part)));
        own.origin = [x, y, z].map(|part| Scalar.splat(part));
        // Over a hole, a rounding could hide that the centre is under its rim.
        let [x, z] = self.ground.plan().nearest_to([x, z]);
        let is_above = grid.sample_point(x, z, Detail::Height).is_some_and(|under| under.height <= y);
        grid.extent().is_some_and(|bounds| grid.clears(Scalar, &own, &bounds, Scalar.mask(is_above.into())).0)
    }
}
