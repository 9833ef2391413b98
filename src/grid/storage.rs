//! How a grid is stored, and what can be read back from it.

use std::fmt;

use super::axis::Axis;
use super::builder::HeightGridBuilder;
use super::pyramid::Pyramid;
use super::surface::{Outside, Surface};
use crate::batch::Bounds;
use crate::simd::{Ints, Scalar, Simd};

/// Heights on a regular lattice: columns along +x, rows along +z. Query it through [`Ground`](crate::Ground).
///
/// Grid line `k` lies at `origin + k * spacing` as computed in f32. Edges and vertices belong to the ground,
/// the outer border and a hole's rim included.
#[derive(Clone)]
pub struct HeightGrid {
    pub(crate) x: Axis,
    pub(crate) z: Axis,
    pub(super) origin_y: f32,
    pub(super) surface: Surface,
    pub(super) outside: Outside,
    /// For each sample but those of the last row, its world height and that of the sample one row on. So a
    /// cell's four corners are one 16-byte load.
    pub(super) pairs: Vec<[f32; 2]>,
    /// Two flag bits for each cell, numbered as `pairs` are. Empty if none is set.
    pub(super) cell_flags: Vec<u32>,
    /// What `cell_flags` becomes when the first is set, so that no edit has to clear a map's worth of them.
    pub(super) spare_flags: Vec<u32>,
    /// False only if there is no NaN sample and no cut cell. It changes no answer.
    pub(super) may_have_holes: bool,
    pub(crate) pyramid: Pyramid,
}

pub(super) const CUT: u32 = 1;
/// With [`Diagonal::PerCell`](super::Diagonal::PerCell).
pub(super) const ANTI: u32 = 2;

impl HeightGrid {
    /// Starts a grid of `columns` by `rows` samples (not cells): at least 2 and at most 2^22 a side, and at
    /// most 2^30 in all.
    pub fn builder<'a>(columns: usize, rows: usize) -> HeightGridBuilder<'a> {
        HeightGridBuilder::new(columns, rows)
    }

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

    /// A sample's world height, after scale and origin. `None` for a hole, and off the grid.
    #[inline]
    pub fn stored_height(&self, column: usize, row: usize) -> Option<f32> {
        let on_grid = column < self.columns() && row < self.rows();
        on_grid.then(|| self.height(column, row)).filter(|height| !height.is_nan())
    }

    /// The height of the sample closest in plan; halfway, the one further along the axis. `None` if that
    /// sample is a hole, and outside the grid unless it clamps.
    pub fn nearest(&self, x: f32, z: f32) -> Option<f32> {
        let place = self.locate(Scalar.splat(x), Scalar.splat(z));
        let closest = |cell: u32, fraction: f32| cell as usize + usize::from(fraction >= 0.5);
        let column = closest(place.x.cell.0, place.x.fraction.0);
        self.stored_height(column, closest(place.z.cell.0, place.z.fraction.0)).filter(|_| place.covered.0)
    }

    /// The memory that the grid holds, in bytes.
    pub fn memory_bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&self.pairs[..])
            + size_of_val(&self.cell_flags[..])
            + size_of_val(&self.spare_flags[..])
            + self.pyramid.memory_bytes()
    }

    #[inline]
    pub(crate) fn extent(&self) -> Option<Bounds> {
        let [low, high] = self.pyramid.top();
        (low <= high).then_some(Bounds {
            min: [self.x.origin, low, self.z.origin],
            max: [self.x.end, high, self.z.end],
        })
    }

    /// A sample's world height, NaN for a hole. The sample must exist.
    #[inline]
    pub(crate) fn height(&self, column: usize, row: usize) -> f32 {
        let pair_row = row.min(self.rows() - 2);
        self.pairs[pair_row * self.columns() + column][row - pair_row]
    }

    #[inline]
    pub(crate) fn is_cut(&self, column: usize, row: usize) -> bool {
        self.flags(Scalar, Scalar.splat_int((row * self.columns() + column) as u32)).has(CUT).0
    }

    /// Whether the main diagonal splits the cell. Bilinear cells count as main.
    #[inline]
    pub(crate) fn is_main(&self, column: usize, row: usize) -> bool {
        !self.anti(Scalar, Scalar.splat_int(column as u32), Scalar.splat_int(row as u32)).0
    }

    #[inline(always)]
    pub(super) fn cell_index<I: Ints>(&self, column: I, row: I) -> I {
        row * self.columns() as u32 + column
    }

    /// The cells' flags, in the low two bits.
    #[inline(always)]
    pub(super) fn flags<S: Simd>(&self, s: S, cell: S::I) -> S::I {
        if self.cell_flags.is_empty() {
            return s.splat_int(0);
        }
        s.gather_int(&self.cell_flags, cell >> 4) >> ((cell & 15) << 1)
    }

    #[inline(always)]
    pub(super) fn anti<S: Simd>(&self, s: S, column: S::I, row: S::I) -> S::M {
        let Surface::Triangles(diagonal) = self.surface else { return s.mask(0) };
        match diagonal.parity() {
            Some([by_column, by_row, flip]) => ((column & by_column) ^ (row & by_row) ^ flip).equals(1),
            None => self.flags(s, self.cell_index(column, row)).has(ANTI),
        }
    }

    /// Sets or clears one flag of a cell.
    pub(super) fn set_flag(&mut self, column: usize, row: usize, flag: u32, on: bool) {
        if on && self.cell_flags.is_empty() {
            self.cell_flags = std::mem::take(&mut self.spare_flags);
        }
        let cell = row * self.columns() + column;
        if let Some(word) = self.cell_flags.get_mut(cell / 16) {
            let bit = flag << (cell % 16 * 2);
            *word = if on { *word | bit } else { *word & !bit };
        }
        self.may_have_holes |= on && flag == CUT;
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
            .finish_non_exhaustive()
    }
}
