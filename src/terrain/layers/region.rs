//! Edits and height ranges over a rectangle of the world, which reach every grid under it.

use std::collections::HashMap;

use glam::DVec3;

use super::layer::Layer;
use super::selection::Layers;
use super::storage::Terrain;
use crate::Error;
use crate::grid::{Edit, HeightGrid, Rectangle, places};
use crate::ids::LayerId;
use crate::math::{narrow, widen};
use crate::simd::{Floats, Scalar, Simd, large_vec};
use crate::terrain::rect::Rect;

/// A rectangle of the world in plan, its edges included, and the grids under it. Meshes play no part.
///
/// An edit reaches the grids that are switched off too, so that tiles still meet when they are switched on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Region {
    rect: Rect,
    mask: Option<u32>,
}

impl Region {
    /// From the least x and z to the greatest.
    pub fn new(min: impl Into<[f32; 2]>, max: impl Into<[f32; 2]>) -> Self {
        Self { rect: Rect { min: min.into(), max: max.into() }, mask: None }
    }

    /// Only the grids whose masks share a bit with this one, so that a crater leaves the sea alone. A sample on the
    /// seam with a tile that is left out keeps its height, so that the two still meet.
    pub fn masked(self, mask: u32) -> Self {
        Self { mask: Some(mask), ..self }
    }

    fn admits(&self, layer: &Layer) -> bool {
        self.mask.is_none_or(|mask| mask & layer.mask != 0)
    }
}

/// A grid under a region, and a rectangle of its samples.
struct Part<'a> {
    layer: &'a Layer,
    grid: &'a HeightGrid,
    samples: Rectangle,
}

/// A value for each column and row of a rectangle, x fastest.
fn tabulate<T>(rectangle: &Rectangle, value: impl FnMut((usize, usize)) -> T) -> Result<Vec<T>, Error> {
    let size = rectangle.each_ref().map(ExactSizeIterator::len);
    let mut values = large_vec(size[0] * size[1]).ok_or_else(|| Error::no_memory("the edit's size", size))?;
    values.extend(places(rectangle).map(value));
    Ok(values)
}

fn world_vertex(layer: &Layer, grid: &HeightGrid, [column, row]: [usize; 2]) -> [f32; 3] {
    layer.transform.world_point([grid.x.line(column), grid.height(column, row), grid.z.line(row)])
}

impl Terrain {
    /// Replaces the height of every sample in a region with `height(x, z, old)`, all in the world's coordinates.
    /// NaN is a hole. A sample that tiles share is asked for once, so their borders stay equal even under a random edit.
    ///
    /// A shared grid is copied on its first change, as by [`set_heights`](Self::set_heights).
    ///
    /// ```
    /// use groundline::{Ground, HeightGrid, Region, Terrain};
    ///
    /// let mut world = Terrain::new();
    /// for corner in [[0.0, 0.0, 0.0], [8.0, 0.0, 0.0], [0.0, 0.0, 8.0], [8.0, 0.0, 8.0]] {
    ///     world.add_grid("tile", HeightGrid::builder(9, 9).build(&[0.0; 81])?, corner)?;
    /// }
    /// let crater = Region::new([5.0, 5.0], [11.0, 11.0]);
    /// world.edit_heights(crater, |x, z, old| old - (3.0 - (x - 8.0).hypot(z - 8.0)).max(0.0))?;
    /// assert_eq!(world.height_at(8.0, 8.0), Some(-3.0));
    /// assert_eq!(world.height_range(crater)?, Some([-3.0, 0.0]));
    /// # Ok::<(), groundline::Error>(())
    /// ```
    ///
    /// # Errors
    /// A region that is not finite or runs backwards; a height that its grid would refuse; too little memory. No grid
    /// has then changed.
    pub fn edit_heights(
        &mut self,
        region: Region,
        mut height: impl FnMut(f32, f32, f32) -> f32,
    ) -> Result<(), Error> {
        let (mut edits, mut on_borders) = (Vec::new(), HashMap::new());
        let parts = self.parts(&region, 2.0)?;
        let disabled: Vec<&Layer> =
            parts.iter().map(|part| part.layer).filter(|layer| !layer.enabled).collect();
        for Part { layer, grid, samples } in parts.into_iter().filter(|part| region.admits(part.layer)) {
            let size = samples.each_ref().map(ExactSizeIterator::len);
            on_borders
                .try_reserve(2 * (size[0] + size[1]))
                .map_err(|_| Error::no_memory("the edit's size", size))?;
            let new = |(column, row)| {
                let is_on_border = layer.is_on_border([grid.x.line(column), grid.z.line(row)]);
                let vertex = match is_on_border {
                    true => self.shared_vertex(&region, &disabled, (layer, grid), [column, row]),
                    false => Some(world_vertex(layer, grid, [column, row])),
                };
                let new =
                    vertex.filter(|&[x, _, z]| region.rect.holds([x, z])).and_then(|vertex @ [x, y, z]| {
                        let key = vertex.map(|part| Scalar.splat(part).canonical().0.to_bits());
                        let new = match is_on_border {
                            true => *on_borders.entry(key).or_insert_with(|| height(x, z, y)),
                            false => height(x, z, y),
                        };
                        (new != y).then_some(new)
                    });
                new.map_or(grid.height(column, row), |new| {
                    (new - layer.transform.offset[1]) / layer.transform.scale
                })
            };
            let heights = tabulate(&samples, new)?;
            grid.accept_heights(samples.clone(), &heights)?;
            let same = |((column, row), new): (_, &f32)| {
                grid.stored_height(column, row).map_or(new.is_nan(), |old| old == *new)
            };
            if !places(&samples).zip(&heights).all(same) {
                edits.push((layer.slot, samples, heights));
            }
        }
        self.check_room_to_edit(edits.iter().map(|edit| edit.0))?;
        edits
            .into_iter()
            .for_each(|(slot, samples, heights)| self.apply(slot, Edit::Heights(samples, &heights)));
        Ok(())
    }

    /// Makes a hole of every cell whose centre is in a region if `cut(x, z, was_cut)` is true, and otherwise
    /// restores it.
    ///
    /// # Errors
    /// A region that is not finite or runs backwards; too little memory. No grid has then changed.
    pub fn edit_cut_cells(
        &mut self,
        region: Region,
        cut: impl FnMut(f32, f32, bool) -> bool,
    ) -> Result<(), Error> {
        self.edit_cells(region, HeightGrid::is_cut, cut, HeightGrid::accept_cuts)
    }

    /// Gives every cell whose centre is in a region the material `material(x, z, old)`.
    ///
    /// # Errors
    /// As for [`edit_cut_cells`](Self::edit_cut_cells).
    pub fn edit_materials(
        &mut self,
        region: Region,
        material: impl FnMut(f32, f32, u8) -> u8,
    ) -> Result<(), Error> {
        let old = |grid: &HeightGrid, column, row| grid.material(column, row).unwrap_or(0);
        self.edit_cells(region, old, material, HeightGrid::accept_materials)
    }

    /// Each grid that an edit of a region may change, in the order added, with the columns and the rows of its samples
    /// there. Its cells are those between them. Read them with [`HeightGrid::read_heights`] and its kin, to draw, save
    /// or send; [`set_heights`](Self::set_heights) and its kin then restore them bit for bit.
    ///
    /// # Errors
    /// A region that is not finite or runs backwards.
    pub fn samples_in(&self, region: Region) -> Result<Vec<(LayerId, Rectangle)>, Error> {
        let parts = self.parts(&region, 2.0)?.into_iter().filter(|part| region.admits(part.layer));
        let mut samples: Vec<_> = parts.map(|part| (part.layer.id, part.samples)).collect();
        samples.sort_unstable_by_key(|&(layer, _)| layer);
        Ok(samples)
    }

    fn edit_cells<T: PartialEq>(
        &mut self,
        region: Region,
        old: impl Fn(&HeightGrid, usize, usize) -> T,
        mut change: impl FnMut(f32, f32, T) -> T,
        accept: for<'a> fn(&HeightGrid, Rectangle, &'a [T]) -> Result<Edit<'a>, Error>,
    ) -> Result<(), Error> {
        let mut changed = Vec::new();
        let parts = self.parts(&region, 0.0)?.into_iter();
        for Part { layer, grid, samples } in parts.filter(|part| region.admits(part.layer)) {
            let cells = samples.map(|samples| samples.start..samples.end - 1);
            let new = |(column, row)| {
                let [first, last] = [0, 1].map(|step| layer.vertex(grid, [column + step, row + step], 0.0));
                let ([x, _, z], old) = (narrow(first.midpoint(last)), old(grid, column, row));
                if region.rect.holds([x, z]) { change(x, z, old) } else { old }
            };
            let values = tabulate(&cells, new)?;
            if places(&cells).zip(&values).any(|((column, row), new)| *new != old(grid, column, row)) {
                changed.push((layer.slot, cells, values));
            }
        }
        let edits = changed
            .iter()
            .filter_map(|(slot, cells, values)| Some(accept(self.at(*slot).grid()?, cells.clone(), values)));
        let edits: Vec<_> = edits.collect::<Result<_, _>>()?;
        self.check_room_to_edit(changed.iter().map(|change| change.0))?;
        changed.iter().zip(edits).for_each(|(change, edit)| self.apply(change.0, edit));
        Ok(())
    }

    /// The lowest and the highest sample of the enabled grids' cells that a region overlaps, in the world,
    /// or `None` if they have
    /// no ground. All of the grids' ground in the region lies between the two. A turned grid counts the cells of
    /// the box around the region in its own axes.
    ///
    /// # Errors
    /// A region that is not finite or runs backwards.
    pub fn height_range(&self, region: Region) -> Result<Option<[f32; 2]>, Error> {
        let mut range = [f32::INFINITY, f32::NEG_INFINITY];
        let parts = self.parts(&region, 0.0)?.into_iter();
        let seen = parts.filter(|part| part.layer.enabled && region.admits(part.layer));
        for Part { layer, grid, samples: [columns, rows] } in seen {
            for height in grid.height_range(columns, rows)?.into_iter().flatten() {
                let [_, height, _] = layer.transform.world_point([0.0, height, 0.0]);
                range = [range[0].min(height), range[1].max(height)];
            }
        }
        Ok((range[0] <= range[1]).then_some(range))
    }

    /// The samples of the cells that a region overlaps, once it has grown by some of each grid's tolerances. Masks play
    /// no part.
    fn parts(&self, region: &Region, tolerances: f32) -> Result<Vec<Part<'_>>, Error> {
        let slots = self.grids.index.meeting(&region.rect.checked()?).into_iter();
        let part = |slot| {
            let (layer, grid) = (self.at(slot), self.at(slot).grid()?);
            let corners = region.rect.corners().map(|corner| narrow(layer.transform.own_exact(corner)));
            let own = corners
                .map(|[x, _, z]| Rect { min: [x, z], max: [x, z] })
                .into_iter()
                .fold(Rect::EMPTY, Rect::union);
            let own = own.grown(layer.tolerances.map(|tolerance| tolerance * tolerances));
            let samples = [0, 1].map(|axis| {
                let lines = grid.axes()[axis];
                let (first, last) = (lines.cell_at(own.min[axis]), lines.cell_at(own.max[axis]));
                first + usize::from(lines.line(first + 1) <= own.min[axis])
                    ..last + 1 + usize::from(lines.line(last) < own.max[axis])
            });
            own.meets(&layer.ground.rect()).then_some(Part { layer, grid, samples })
        };
        Ok(slots.chain(self.disabled.iter().copied()).filter_map(part).collect())
    }

    /// Where a sample on a border is in the world. Tiles that share it round its place differently, so all take the greatest.
    /// `None` if it is shared with a tile that the region leaves out.
    fn shared_vertex(
        &self,
        region: &Region,
        disabled: &[&Layer],
        (layer, grid): (&Layer, &HeightGrid),
        sample: [usize; 2],
    ) -> Option<[f32; 3]> {
        let own @ [x, y, z] = world_vertex(layer, grid, sample);
        let (place, height_tolerance): (DVec3, _) = (widen([x, 0.0, z]), layer.height_tolerance(y, 0.0));
        let others = Layers::from(self).grids_at([x, z]).chain(disabled.iter().copied());
        let mut greatest = own;
        for (other, _) in layer.borders().flat_map(|border| border.facing(place, others.clone())) {
            let Some(sample) = other.layer.sample_near(other.layer.transform.own_exact(place)) else {
                continue;
            };
            let twin = world_vertex(other.layer, other.grid, sample);
            if !((twin[1] - y).abs() <= height_tolerance || (twin[1].is_nan() && y.is_nan())) {
                continue;
            }
            if region.admits(other.layer) {
                greatest = [0, 1, 2].map(|axis| greatest[axis].max(twin[axis]));
                continue;
            }
            // Where an edited grid goes on over the twin's cell, as land does over a sea, this is no seam with it.
            let inward = other.layer.vertex(other.grid, sample.map(|line| line.abs_diff(1)), 0.0);
            let [x, _, z] = narrow(place.midpoint(inward));
            if !others.clone().any(|over| region.admits(over) && over.spans(over.transform.own_point([x, z])))
            {
                return None;
            }
        }
        Some(greatest)
    }
}
