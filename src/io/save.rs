//! Saves a grid as a heightmap.

use std::path::Path;

use groundline_formats::{Heightmap, Levels, MapFrame};

use super::surfaces::surface_name;
use crate::{Error, HeightGrid};

/// Saves a heightmap that [`load`](super::load) and GDAL read as the same ground, with no options. Features `png`
/// and `tiff`.
///
/// The extension picks the format: `.tif` and `.r32` are exact, and `.png`, `.r16` and `.raw` have 16 bits, whose
/// [`Levels`] are returned. All but `.tif` get GDAL's sidecars. `map` is that of the file that the grid was loaded
/// or made from. A diagonal for each cell is not kept, nor a missing cell whose corners are there.
///
/// # Errors
/// [`Error::File`] for another extension, the map of another grid, or a file that cannot be written. A file that
/// was there is then left whole.
pub fn save(
    path: impl AsRef<Path>,
    grid: &HeightGrid,
    map: Option<&MapFrame>,
) -> Result<Option<Levels>, Error> {
    let [x, _, z] = grid.origin();
    let heightmap = Heightmap {
        size: [grid.columns(), grid.rows()],
        row: &|row, heights| {
            for (column, height) in heights.iter_mut().enumerate() {
                *height = grid.stored_height(column, row).unwrap_or(f32::NAN);
            }
        },
        spacing: grid.spacing(),
        origin: [x, z],
        surface: surface_name(grid.surface()).unwrap_or("bilinear"),
        map,
    };
    Ok(heightmap.save(path.as_ref())?)
}
