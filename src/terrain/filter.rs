//! The spheres' filter on a terrain: a path is clear if it passes every layer whose box it meets.
//!
//! Scattered lanes seldom share a layer, so each runs its grids' filter at width one.

use super::index::Tier;
use super::layer::Layer;
use super::plan::Rect;
use super::selection::Layers;
use crate::batch::{Bounds, Detail, Rays};
use crate::geometry::sphere::Filter;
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
            sound.0 && self.terrain.index.tiers.iter().all(|tier| self.passes(tier, &path, &swept))
        };
        (0..rays.len()).map(|lane| u32::from(is_clear(lane)) << lane).sum()
    }

    fn passes(self, tier: &Tier, path: &Path, &Bounds { min, max }: &Bounds) -> bool {
        let (rect, mut clear) = (Rect { min: [min[0], min[2]], max: [max[0], max[2]] }, true);
        let mut visit = |slot: u32| {
            let extent = &self.terrain.index.extents[slot as usize];
            if extent.rect.meets(&rect) && min[1] <= extent.top && extent.bottom <= max[1] {
                clear = clear && self.get(slot).is_none_or(|layer| layer.is_passed_by(path));
            }
        };
        match &tier.pages {
            Some(pages) if pages.layout.count_under(&rect) > MOST_PAGES => return false,
            Some(pages) => pages.for_each_under(&rect, visit),
            None => tier.slots.iter().for_each(|&slot| visit(slot)),
        }
        clear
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
        let [dx, dz] = [dx * frame.cos - dz * frame.sin, dx * frame.sin + dz * frame.cos];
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
