//! From a [`TriangleMesh`] to a [`HeightGrid`], which is smaller, faster to query and can be edited.
//!
//! [`Lattice`] copies a mesh that is a grid in all but form. [`Bake`] samples any other. Both see only the
//! mesh's floors.

mod axis;
mod bake;
mod deviation;
mod lattice;

pub use bake::Bake;
pub use lattice::Lattice;

use crate::{Error, HeightGrid, TriangleMesh};

const DEFAULT_MAX_SAMPLES: u64 = 16385 * 16385;

/// A grid made from a mesh, and how well it matches.
#[derive(Clone, Debug)]
pub struct Conversion {
    grid: HeightGrid,
    worst: deviation::Worst,
}

impl Conversion {
    /// The grid.
    pub fn grid(&self) -> &HeightGrid {
        &self.grid
    }

    /// The grid, to keep.
    pub fn into_grid(self) -> HeightGrid {
        self.grid
    }

    /// The greatest difference in height between the grid and the top of the mesh, where both have ground.
    pub fn worst_error(&self) -> f32 {
        self.worst.error
    }

    /// The x and z of [`worst_error`](Self::worst_error), unless that is zero.
    pub fn worst_error_at(&self) -> Option<[f32; 2]> {
        self.worst.at
    }
}

type Corners = [[f32; 3]; 3];

/// The triangles that can be stood on, with their numbers.
fn floors(mesh: &TriangleMesh) -> impl Iterator<Item = (u32, Corners)> {
    let records = (0..).zip(&mesh.records[..mesh.triangle_count()]);
    records.filter(|(_, record)| record.is_floor()).map(|(number, record)| (number, record.corners()))
}

fn no_floors() -> Error {
    Error::setting("the mesh's count of floor triangles", 0, "at least 1")
}

fn check_samples(columns: u64, rows: u64, max_samples: u64) -> Result<[usize; 2], Error> {
    let limit = max_samples.min(1 << 30);
    if columns.saturating_mul(rows) > limit {
        let size = format_args!("{columns} x {rows}");
        return Err(Error::setting("the grid's size", size, format!("at most {limit} samples")));
    }
    Ok([columns as usize, rows as usize])
}

/// Grid line `index`, as a [`HeightGrid`] places it.
fn line(origin: f32, spacing: f32, index: usize) -> f32 {
    origin + index as f32 * spacing
}
