//! Which of the overlapping grids under a site show.

use std::mem::replace;

use super::pairs::around;
use crate::batch::{Area, Site};
use crate::math::greater;
use crate::terrain::Rect;

/// The grids under a site, summed so that their order makes no difference.
#[derive(Clone, Copy)]
pub(super) struct Strata {
    /// Of those that cover it, the one with the highest floor, and the others. Last, the tiles, which lie under a part of it.
    areas: [Area; 3],
    /// The rectangle around those parts, and the sum of their sizes, which exceeds its size only if they overlap.
    hull: Rect,
    size: f64,
}

impl Strata {
    pub(super) const EMPTY: Self = Self { areas: [Area::EMPTY; 3], hull: Rect::EMPTY, size: 0.0 };

    #[inline]
    pub(super) fn add_cover(&mut self, area: Area) {
        let ([top, others, _], rank) =
            (&mut self.areas, |area: Area| (area.floor(), area.highest, area.steepness));
        *others = others.union(if rank(area) > rank(*top) { replace(top, area) } else { area });
    }

    pub(super) fn add_tile(&mut self, area: Area, tile: &Rect, site: Site) {
        // Neighbours may overlap by their rounding.
        let tile = tile.grown(tile.magnitudes().map(|size| -4.0 * f32::EPSILON * size));
        let part = Rect { min: around(site).nearest_to(tile.min), max: around(site).nearest_to(tile.max) };
        (self.areas[2], self.hull) = (self.areas[2].union(area), self.hull.union(part));
        self.size += f64::from(part.sides()[0] * part.sides()[1]);
    }

    #[inline]
    pub(super) fn tiles_overlap(&self) -> bool {
        self.size > f64::from(self.hull.sides()[0] * self.hull.sides()[1])
    }

    /// Occlusion culling by ranges of height: the ground is nowhere below the highest floor, and what does not rise above that
    /// is hidden. The bound is tight if all that is left is the one sheet that has that floor.
    #[inline]
    pub(super) fn bound(&self) -> (Area, bool) {
        let [top, others, tiles] = &self.areas;
        if !(others.has_ground() || tiles.has_ground()) {
            return (Area { has_hole: top.has_hole || !top.has_ground(), ..*top }, true);
        }
        let (floor, mut shown, mut sheets) = (greater(top.floor(), tiles.floor()), Area::EMPTY, 0);
        for (area, overlaps) in [(top, false), (others, true), (tiles, self.tiles_overlap())] {
            if area.highest > floor {
                shown = shown.union(*area);
                sheets += 1 + u32::from(overlaps | (area.floor() < floor));
            }
        }
        let (has_hole, highest) = (floor == f32::NEG_INFINITY, greater(shown.highest, floor));
        (
            Area { lowest: if has_hole { shown.lowest } else { floor }, highest, has_hole, ..shown },
            sheets <= 1,
        )
    }
}
