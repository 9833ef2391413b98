//! How a grid is stored, and what can be read back from it.

use std::fmt;

use super::axis::Axis;
use super::flags::CellFlags;
use super::pyramid::Pyramid;
use super::rectangle::{CellBounds, places};
use super::samples::Samples;
use super::surface::{Outside, Surface};
use crate::Error;
use crate::batch::Bounds;
use crate::math::{Checksum, MAX_SLOPE};
use crate::simd::{Ints, Scalar, Simd};

/// Heights on a regular lattice: columns along +x, rows along +z. Query it through [`Ground`](crate::Ground).
///
/// Grid line `k` lies at `origin + k * spacing` as computed in f32. Edges and vertices belong to the ground,
/// the outer border and a hole's rim included. A point within the rounding of the outer border counts as on it.
#[derive(Clone)]
pub struct HeightGrid {
    pub(crate) x: Axis,
    pub(crate) z: Axis,
    pub(super) origin_y: f32,
    pub(super) surface: Surface,
    pub(super) outside: Outside,
    pub(super) samples: Samples,
    /// [`CUT`] and [`ENCLOSED`]. Unless it is compact they always have their room, so that an edit allocates nothing.
    pub(super) cuts: Cuts,
    /// The [parity rule](crate::Diagonal::parity) of the diagonals, unless they are given cell by cell.
    pub(super) parity: Option<[u32; 3]>,
    /// 1 for the anti diagonal. Empty but with [`Diagonal::PerCell`](crate::Diagonal::PerCell).
    pub(super) diagonals: CellFlags<1>,
    /// Counts, not flags, so that a grid whose holes are filled is as fast as a new one.
    pub(super) nan_samples: usize,
    pub(super) cut_cells: usize,
    /// Holds every cut cell, so that points elsewhere need not read `cuts`. It shrinks only when none is
    /// left.
    pub(super) cut_bounds: Option<CellBounds>,
    pub(crate) pyramid: Pyramid,
    /// One for each cell, x fastest, or none.
    pub(crate) materials: Vec<u8>,
}

pub(super) type Cuts = CellFlags<2>;
pub(super) const CUT: u32 = 1;
/// The cell is cut, and so are those that share its low-x side, its low-z side and the corner between them.
/// No point that falls in it is on a rim.
pub(super) const ENCLOSED: u32 = 2;

/// The greatest magnitude of a height: it keeps sums of heights finite and slopes within [`MAX_SLOPE`].
#[inline]
pub(super) fn height_limit(x: &Axis, z: &Axis) -> f32 {
    (x.narrowest.min(z.narrowest) * (0.5 * MAX_SLOPE)).min(1e37)
}

impl HeightGrid {
    /// The count of samples along x.
    #[inline]
    pub fn columns(&self) -> usize {
        self.x.samples
    }

    /// The count of samples along z.
    #[inline]
    pub fn rows(&self) -> usize {
        self.z.samples
    }

    /// The distance between samples along x and z.
    pub fn spacing(&self) -> [f32; 2] {
        [self.x.spacing, self.z.spacing]
    }

    /// Where sample (0, 0) with value 0 lies.
    pub fn origin(&self) -> [f32; 3] {
        [self.x.origin, self.origin_y, self.z.origin]
    }

    /// The surface between the samples.
    #[inline]
    pub fn surface(&self) -> Surface {
        self.surface
    }

    /// What lies beyond the border.
    #[inline]
    pub fn outside(&self) -> Outside {
        self.outside
    }

    /// The scale and the offset of a [compact](crate::HeightGridBuilder::compact) grid's levels.
    pub fn compact_levels(&self) -> Option<[f32; 2]> {
        self.samples.levels.map(|levels| [levels.scale, levels.offset])
    }

    /// A sample's world height, after scale and origin. `None` for a hole, and off the grid.
    #[inline]
    pub fn stored_height(&self, column: usize, row: usize) -> Option<f32> {
        let on_grid = column < self.columns() && row < self.rows();
        on_grid.then(|| self.height(column, row)).filter(|height| !height.is_nan())
    }

    /// A cell's material. `None` if the grid was built without materials, and off the grid.
    pub fn material(&self, column: usize, row: usize) -> Option<u8> {
        let on_grid = column < self.columns() - 1 && row < self.rows() - 1;
        on_grid.then(|| self.materials.get(row * (self.columns() - 1) + column).copied())?
    }

    /// The memory that the grid holds, in bytes.
    pub fn memory_bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(self.samples.floats())
            + self.cuts.memory_bytes()
            + self.diagonals.memory_bytes()
            + self.pyramid.memory_bytes()
            + self.materials.len()
    }

    pub(crate) fn content_checksum(&self) -> u64 {
        let mut sum = Checksum::new("grid");
        sum.words([self.columns() as u32, self.rows() as u32, u32::from(self.outside == Outside::Clamp)]);
        sum.words([u32::from(self.surface == Surface::Bilinear)]);
        sum.floats([self.x.origin, self.z.origin, self.x.spacing, self.z.spacing]);
        sum.floats(
            places(&[0..self.columns(), 0..self.rows()]).map(|(column, row)| self.height(column, row)),
        );
        sum.words(places(&[0..self.columns() - 1, 0..self.rows() - 1]).map(|(column, row)| {
            let material = u32::from(self.material(column, row).unwrap_or(0));
            material << 2 | u32::from(self.is_cut(column, row)) << 1 | u32::from(self.is_main(column, row))
        }));
        sum.finish()
    }

    #[inline]
    pub(crate) fn extent(&self) -> Option<Bounds> {
        let [low, high] = self.pyramid.top;
        (low <= high).then_some(Bounds {
            min: [self.x.origin, low, self.z.origin],
            max: [self.x.end, high, self.z.end],
        })
    }

    /// Its x axis, and its z axis.
    #[inline]
    pub(crate) fn axes(&self) -> [&Axis; 2] {
        [&self.x, &self.z]
    }

    /// A sample's world height, NaN for a hole. The sample must exist.
    #[inline(always)]
    pub(crate) fn height(&self, column: usize, row: usize) -> f32 {
        self.samples.get(column, row)
    }

    #[inline]
    pub(crate) fn is_cut(&self, column: usize, row: usize) -> bool {
        self.cut_cells > 0 && self.cuts.get(row * self.columns() + column) & CUT != 0
    }

    #[inline]
    pub(crate) fn has_holes(&self) -> bool {
        self.nan_samples + self.cut_cells > 0
    }

    #[inline]
    pub(super) fn height_limit(&self) -> f32 {
        height_limit(&self.x, &self.z)
    }

    /// Refuses a height that it cannot hold.
    #[inline]
    pub(super) fn check_height(&self, [column, row]: [usize; 2], value: f32) -> Result<(), Error> {
        match self.samples.levels {
            Some(levels) if !levels.holds(value) => {
                Err(Error::Level { column, row, value, range: levels.range() })
            }
            _ if value.abs() > self.height_limit() => {
                Err(Error::Height { column, row, value, limit: self.height_limit() })
            }
            _ => Ok(()),
        }
    }

    /// Whether the main diagonal splits the cell. Bilinear cells count as main.
    #[inline]
    pub(crate) fn is_main(&self, column: usize, row: usize) -> bool {
        !self.anti(Scalar, Scalar.splat_int(column as u32), Scalar.splat_int(row as u32)).0
    }

    #[inline(always)]
    pub(crate) fn cell_index<I: Ints>(&self, column: I, row: I) -> I {
        row * self.columns() as u32 + column
    }

    /// The cells' [`CUT`] and [`ENCLOSED`] flags.
    #[inline(always)]
    pub(super) fn cut_flags<S: Simd>(&self, s: S, cell: S::I) -> S::I {
        if self.cut_cells > 0 { self.cuts.gather(s, cell) } else { s.splat_int(0) }
    }

    /// Where the anti diagonal splits the cell.
    #[inline(always)]
    pub(super) fn anti<S: Simd>(&self, s: S, column: S::I, row: S::I) -> S::M {
        self.anti_by(s, self.parity, column, row)
    }

    /// [`anti`](Self::anti) with a copy of `parity`, which a loop can keep in registers.
    #[inline(always)]
    pub(super) fn anti_by<S: Simd>(&self, s: S, parity: Option<[u32; 3]>, column: S::I, row: S::I) -> S::M {
        match parity {
            Some([by_column, by_row, flip]) => ((column & by_column) ^ (row & by_row)).equals(flip ^ 1),
            None => self.diagonals.gather(s, self.cell_index(column, row)).equals(1),
        }
    }
}

impl fmt::Debug for HeightGrid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("HeightGrid")
            .field("columns", &self.columns())
            .field("rows", &self.rows())
            .field("spacing", &self.spacing())
            .field("origin", &self.origin())
            .field("surface", &self.surface)
            .field("outside", &self.outside)
            .field("compact_levels", &self.compact_levels())
            .finish_non_exhaustive()
    }
}
