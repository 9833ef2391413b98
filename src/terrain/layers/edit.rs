//! Edits to the grid of one layer.

use std::ops::Range;
use std::sync::Arc;

use super::layer::Shared;
use super::storage::Terrain;
use crate::Error;
use crate::grid::{Edit, HeightGrid};
use crate::ids::LayerId;
use crate::simd::has_room;

impl Terrain {
    /// [`HeightGrid::set_heights`] on a layer's grid. The heights are the grid's own, without the placement.
    ///
    /// A grid that is shared, with another layer, a clone of the terrain or an `Arc` of yours, is copied on
    /// its first edit, and the others keep the old one.
    ///
    /// # Errors
    /// A stale handle; a layer that is a mesh; too little memory for a copy; and as for the grid's method.
    pub fn set_heights(
        &mut self,
        layer: LayerId,
        columns: Range<usize>,
        rows: Range<usize>,
        heights: &[f32],
    ) -> Result<(), Error> {
        self.edit(layer, |grid| grid.accept_heights([columns, rows], heights))
    }

    /// [`HeightGrid::set_cut_cells`] on a layer's grid; otherwise as [`set_heights`](Self::set_heights).
    ///
    /// # Errors
    /// A stale handle; a layer that is a mesh; too little memory for a copy; and as for the grid's method.
    pub fn set_cut_cells(
        &mut self,
        layer: LayerId,
        columns: Range<usize>,
        rows: Range<usize>,
        cut: &[bool],
    ) -> Result<(), Error> {
        self.edit(layer, |grid| grid.accept_cuts([columns, rows], cut))
    }

    /// [`HeightGrid::set_materials`] on a layer's grid; otherwise as [`set_heights`](Self::set_heights).
    ///
    /// # Errors
    /// A stale handle; a layer that is a mesh; too little memory for a copy; and as for the grid's method.
    pub fn set_materials(
        &mut self,
        layer: LayerId,
        columns: Range<usize>,
        rows: Range<usize>,
        materials: &[u8],
    ) -> Result<(), Error> {
        self.edit(layer, |grid| grid.accept_materials([columns, rows], materials))
    }

    fn edit<'a>(
        &mut self,
        layer: LayerId,
        accept: impl FnOnce(&HeightGrid) -> Result<Edit<'a>, Error>,
    ) -> Result<(), Error> {
        let layer = self.layer(layer)?;
        let not_a_grid =
            || Error::setting("the layer to edit", format_args!("the mesh {:?}", layer.name), "a grid");
        let edit = accept(layer.grid().ok_or_else(not_a_grid)?)?;
        self.check_room_to_edit([layer.slot])?;
        self.apply(layer.slot, edit);
        Ok(())
    }

    /// Refuses an edit if there is no memory to copy those of its grids that are shared.
    pub(super) fn check_room_to_edit(&self, slots: impl IntoIterator<Item = u32>) -> Result<(), Error> {
        let grids = slots.into_iter().filter_map(|slot| self.at(slot).grid());
        let shared = grids.filter(|grid| Arc::strong_count(grid) > 1);
        let bytes = shared.fold(0, |bytes: usize, grid| bytes.saturating_add(grid.memory_bytes()));
        let refusal = || Error::too_large("the copy of the shared grids", format_args!("{bytes} bytes"));
        has_room(bytes).then_some(()).ok_or_else(refusal)
    }

    /// Makes an edit that the slot's grid has accepted.
    pub(crate) fn apply(&mut self, slot: u32, edit: Edit<'_>) {
        self.update(slot, |layer| {
            if let Shared::Grid(grid) = &mut layer.ground {
                Arc::make_mut(grid).apply(edit);
            }
        });
        if let Some(layer) = self.grids.layers.get(slot).filter(|layer| layer.enabled) {
            self.grids.index.refresh(layer);
        }
    }
}
