//! Edits to the grid of a layer. They never change its plan, so the index stays as it is.

use std::ops::Range;
use std::sync::Arc;

use super::layer::Shared;
use super::storage::Terrain;
use crate::Error;
use crate::grid::{Edit, HeightGrid};
use crate::ids::LayerId;

impl Terrain {
    /// [`HeightGrid::set_heights`] on a layer's grid. The heights are the grid's own, without the offset.
    ///
    /// A grid that is shared, with another layer, a clone of the terrain or an `Arc` of yours, is copied on
    /// its first edit, and the others keep the old one.
    ///
    /// # Errors
    /// A stale handle; a layer that is a mesh; and as for the grid's method.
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
    /// A stale handle; a layer that is a mesh; and as for the grid's method.
    pub fn set_cut_cells(
        &mut self,
        layer: LayerId,
        columns: Range<usize>,
        rows: Range<usize>,
        cut: &[bool],
    ) -> Result<(), Error> {
        self.edit(layer, |grid| grid.accept_cuts([columns, rows], cut))
    }

    fn edit<'a>(
        &mut self,
        layer: LayerId,
        accept: impl FnOnce(&HeightGrid) -> Result<Edit<'a>, Error>,
    ) -> Result<(), Error> {
        let layer = self.at_mut(self.slot(layer)?);
        let Shared::Grid(grid) = &mut layer.ground else {
            return Err(Error::setting(
                "the layer to edit",
                format_args!("the mesh {:?}", layer.name),
                "a grid",
            ));
        };
        let edit = accept(grid)?;
        Arc::make_mut(grid).apply(edit);
        Ok(())
    }
}
