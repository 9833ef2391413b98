//! Writes a whole map, or the part that an edit has changed.

use std::ops::Range;

use super::judge::Judge;
use super::settings::{Passability, Passage};
use super::ways::ISLAND;
use crate::batch::{LaneSet, Site, SiteColumns};
use crate::grid::places;
use crate::shape::Shape;
use crate::strategy::raster::Raster;
use crate::terrain::{Kinds, Rect};
use crate::{Error, Ground};

impl Passability {
    /// Writes the whole map, of passages or of bytes. It allocates nothing.
    ///
    /// # Errors
    /// A map of the wrong size, a bad setting, or a mesh built without rays. Nothing has then been written.
    pub fn fill(
        &self,
        ground: &dyn Ground,
        raster: Raster,
        map: &mut [impl From<Passage>],
    ) -> Result<(), Error> {
        Judge::new(self, ground, raster, map.len())?.fill([0..raster.columns(), 0..raster.rows()], map)
    }

    /// [`fill`](Self::fill) on rayon's threads.
    ///
    /// # Errors
    /// As for `fill`.
    #[cfg(feature = "rayon")]
    pub fn par_fill(
        &self,
        ground: &dyn Ground,
        raster: Raster,
        map: &mut [impl From<Passage> + Send],
    ) -> Result<(), Error> {
        use rayon::prelude::*;
        const ROWS: usize = 64;
        let (judge, columns) = (Judge::new(self, ground, raster, map.len())?, raster.columns());
        let bands = map.par_chunks_mut(ROWS * columns).enumerate();
        bands.try_for_each(|(band, map)| {
            judge.fill([0..columns, band * ROWS..band * ROWS + map.len() / columns], map)
        })
    }

    /// Brings a map up to date after a change to the ground between a least and a greatest x and z, at a cost that follows
    /// that rectangle. It gives the columns and the rows that were written.
    ///
    /// # Errors
    /// As for [`fill`](Self::fill); a rectangle that is not finite or runs backwards.
    pub fn refill(
        &self,
        ground: &dyn Ground,
        raster: Raster,
        [min, max]: [[f32; 2]; 2],
        map: &mut [impl From<Passage>],
    ) -> Result<[Range<usize>; 2], Error> {
        let judge = Judge::new(self, ground, raster, map.len())?;
        // A sample shapes the grid's cells around it, which count for the raster's cells near them, and their neighbours.
        let rect = Rect { min, max }.checked()?;
        let (sites, mut widest) =
            (SiteColumns::new([Site::square(rect.centre(), rect.sides().map(|side| side / 2.0))]), 0.0_f32);
        ground.view().for_each_site_pair(
            judge.block(&sites, LaneSet::first(1)),
            Kinds::Grids,
            None,
            &mut |pairs| {
                for &(_, shape, layer) in pairs {
                    let Shape::Grid(grid) = shape else { continue };
                    widest = widest
                        .max((grid.x.spacing + grid.z.spacing) * layer.map_or(1.0, |layer| layer.scale()));
                }
            },
        );
        let grown = |corner: [f32; 2], side: f32| {
            [0, 1].map(|axis| corner[axis] + side * (widest + judge.margin + raster.axes[axis].spacing))
        };
        let mut cells = raster.near(grown(min, -1.0), grown(max, 1.0));
        // A way onto a floor overhead changes all of it.
        let is_roofed = |place: [f32; 2]| {
            ground.height_at(place[0], place[1]).is_some_and(|top| judge.is_overhead(place, top))
        };
        if ground.view().has_meshes()
            && places(&cells).any(|(column, row)| is_roofed(raster.position(column, row)))
        {
            cells = [0, 1].map(|axis| {
                cells[axis].start.saturating_sub(ISLAND)
                    ..raster.axes[axis].samples.min(cells[axis].end + ISLAND)
            });
        }
        judge.fill(cells.clone(), &mut map[cells[1].start * raster.columns()..]).map(|()| cells)
    }
}
