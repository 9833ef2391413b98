//! A grid's formula with another grid in each lane, for a terrain's tiles: locate, fetch and blend.

use bytemuck::{Pod, Zeroable};

use super::axis::Ruler;
use super::cell::{Corners, Fractions, triangle_number};
use super::rectangle::places;
use super::rim::may_be_on_rim;
use super::samples::{first_word, read_corners};
use super::storage::{CUT, HeightGrid};
use super::surface::Surface;
use crate::batch::{CLAMPED, Detail, SurfaceVector};
use crate::math::Slopes;
use crate::simd::{Floats, Ints, MAX_WIDTH, Mask, NAN, Owners, Scalar, Simd, Tables, set_bits};

/// The low bits of a count of cells. Flags are above them.
const COUNT: u32 = (1 << 24) - 1;
/// Over the columns: the three bits of the diagonals' parity rule.
const PARITY_SHIFT: u32 = 24;
/// Over the rows, and in [`Cells::flags`] beside the cut flags.
pub(super) const TRIANGLES: u32 = 1 << 24;
/// The grid has cuts or diagonals that must be read cell by cell.
const FLAGGED: u32 = 1 << 25;
pub(super) const ANTI: u32 = 1 << 26;
const COMPACT: u32 = 1 << 27;

/// What locating a point needs to know of a grid.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Tile {
    origin: [f32; 2],
    spacing: [f32; 2],
    cells: [u32; 2],
}

/// A [`Tile`] in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Tiles<F: Floats> {
    pub(crate) axes: [Ruler<F>; 2],
    cells: [F::I; 2],
}

/// The grids of a vector of lanes, with their tables of corners.
pub(crate) type Grids<'a, O> = Tables<'a, HeightGrid, O>;

/// A vector of points, each in a cell of its own grid.
#[derive(Clone, Copy)]
pub(crate) struct Cells<F: Floats> {
    /// A NaN along x switches the lane off.
    pub(crate) fractions: [F; 2],
    pub(crate) runs: [F; 2],
    pub(crate) near_triangle: F::I,
    pub(crate) flags: F::I,
}

/// How far a border may be from where it was meant to be: a few roundings of numbers of this `magnitude`. Near
/// zero it still carries the rounding of the larger numbers that it was worked out from.
#[inline(always)]
pub(crate) fn tolerance<F: Floats>(spacing: F, magnitude: F) -> F {
    (spacing * (1.0 / 1024.0)).max(magnitude * (4.0 * f32::EPSILON))
}

impl Tile {
    #[inline(always)]
    pub(crate) fn splat<S: Simd>(self, s: S) -> Tiles<S::F> {
        let (Self { origin, spacing, cells }, bits) = (self, f32::from_bits);
        let (columns, rows) = (s.splat(bits(cells[0])), s.splat(bits(cells[1])));
        Tiles::new([
            s.splat(origin[0]),
            s.splat(origin[1]),
            s.splat(spacing[0]),
            s.splat(spacing[1]),
            columns,
            rows,
        ])
    }

    pub(crate) fn sides(&self) -> [f32; 2] {
        [0, 1].map(|axis| (self.cells[axis] & COUNT) as f32 * self.spacing[axis])
    }
}

impl HeightGrid {
    #[inline]
    pub(crate) fn tile(&self) -> Tile {
        let [by_column, by_row, flip] = self.parity.unwrap_or_default();
        let parity = (by_column | by_row << 1 | flip << 2) << PARITY_SHIFT;
        let triangles = if self.surface == Surface::Bilinear { 0 } else { TRIANGLES };
        let flagged = if self.cut_cells > 0 || self.parity.is_none() { FLAGGED } else { 0 };
        let compact = if self.samples.levels.is_some() { COMPACT } else { 0 };
        let cells =
            [(self.columns() as u32 - 1) | parity, (self.rows() as u32 - 1) | triangles | flagged | compact];
        Tile { origin: [self.x.origin, self.z.origin], spacing: self.spacing(), cells }
    }

    /// Those of the vector of lanes at `at`.
    #[inline(always)]
    pub(crate) fn of_lanes<'a, S: Simd, O: Owners<'a, Self>>(s: S, grids: O, at: usize) -> Grids<'a, O> {
        Tables::new(s, grids, at, |lane| grids.of(at + lane).corner_floats())
    }

    /// The table that [`read_corners`] reads.
    #[inline(always)]
    pub(crate) fn corner_floats(&self) -> &[f32] {
        self.samples.floats()
    }

    /// What to add to the flags of a lane that is [flagged](Cells::flagged).
    #[inline]
    pub(crate) fn flags_at(&self, cell: u32) -> u32 {
        let anti = self.parity.is_none() && self.diagonals.get(cell as usize) == 1;
        self.cut_flags(Scalar, Scalar.splat_int(cell)).0 | if anti { ANTI } else { 0 }
    }
}

impl<F: Floats> Tiles<F> {
    /// From the six words of each lane's tile.
    #[inline(always)]
    pub(crate) fn new([origin_x, origin_z, spacing_x, spacing_z, columns, rows]: [F; 6]) -> Self {
        let cells = [columns.to_bits(), rows.to_bits()];
        let x = Ruler::new(origin_x, spacing_x, (cells[0] & COUNT).to_float());
        Self { axes: [x, Ruler::new(origin_z, spacing_z, (cells[1] & COUNT).to_float())], cells }
    }

    /// Those of the vector of lanes at `at`.
    #[inline(always)]
    pub(crate) fn of<'a, S: Simd<F = F, I = F::I>>(
        s: S,
        grids: impl Owners<'a, HeightGrid>,
        at: usize,
    ) -> Self {
        if let Some(grid) = grids.shared() {
            return grid.tile().splat(s);
        }
        let mut words = [[0.0; MAX_WIDTH]; 6];
        for lane in 0..S::WIDTH {
            let tile: [f32; 6] = bytemuck::must_cast(grids.of(at + lane).tile());
            words.iter_mut().zip(tile).for_each(|(column, word)| column[lane] = word);
        }
        Self::new(crate::math::vector::load(s, &words, 0))
    }

    /// How far each point is inside the nearest border.
    #[inline(always)]
    pub(crate) fn depth(&self, [x, z]: [F; 2]) -> F {
        let [along_x, along_z] = &self.axes;
        (x - along_x.origin).min(along_x.end - x).min((z - along_z.origin).min(along_z.end - z))
    }

    /// The samples in a row, and so the step in a cell's index from one row to the next.
    #[inline(always)]
    pub(crate) fn row_length(&self) -> F::I {
        (self.cells[0] & COUNT) + 1
    }

    /// Which are compact, and the length of a row.
    #[inline(always)]
    pub(crate) fn packing(&self) -> (F::M, F::I) {
        (self.cells[1].has(COMPACT), self.row_length())
    }

    /// The column and row of the cell that each point falls in, or of the nearest.
    #[inline(always)]
    pub(crate) fn cell_at(&self, [x, z]: [F; 2]) -> [F::I; 2] {
        [self.axes[0].locate(x).cell, self.axes[1].locate(z).cell]
    }

    /// The corners of a cell of each lane's grid, by x and then by z.
    #[inline(always)]
    pub(crate) fn corners<'a, S: Simd<F = F, I = F::I, M = F::M>>(
        &self,
        s: S,
        grids: &Grids<'a, impl Owners<'a, HeightGrid>>,
        [column, row]: [S::I; 2],
    ) -> [F; 4] {
        self.corners_of(s, grids, row * self.row_length() + column)
    }

    #[inline(always)]
    pub(super) fn corners_of<'a, S: Simd<F = F, I = F::I, M = F::M>>(
        &self,
        s: S,
        grids: &Grids<'a, impl Owners<'a, HeightGrid>>,
        cells: S::I,
    ) -> [F; 4] {
        read_corners(
            s,
            self.packing(),
            cells,
            #[inline(always)]
            |index| grids.quads(s, index),
        )
    }

    /// Hints that the first corners of a cell will soon be read. Its last are the first of the next along x, and
    /// may lie in another cache line.
    #[inline(always)]
    pub(crate) fn prefetch<'a, S: Simd<F = F, I = F::I>>(
        &self,
        s: S,
        grids: &Grids<'a, impl Owners<'a, HeightGrid>>,
        [column, row]: [S::I; 2],
    ) {
        grids.prefetch(s, first_word(self.packing(), row * self.row_length() + column));
    }

    /// Where the outermost corners are of the first, the last and the middle row of cells around padded segments; and the most
    /// lines that each crosses along an axis.
    #[inline(always)]
    pub(crate) fn words_around(&self, [from, to]: [[F; 2]; 2], padding: F) -> ([F::I; 6], F) {
        let mut spans = [[self.cells[0]; 2]; 2];
        for (axis, lines) in self.axes.iter().enumerate() {
            let (low, high) = (from[axis].min(to[axis]) - padding, from[axis].max(to[axis]) + padding);
            spans[axis] = [lines.guess(low), lines.guess(high)];
        }
        let ([[west, east], [north, south]], mut words) = (spans, [self.cells[0]; 6]);
        for (words, row) in words.as_chunks_mut().0.iter_mut().zip([north, south, (north + south) >> 1]) {
            let first = row * self.row_length();
            *words = [first_word(self.packing(), first + west), first_word(self.packing(), first + east + 1)];
        }
        (words, (east - west).to_float().max((south - north).to_float()))
    }

    /// The height of the bilinear patch over each point's cell, whatever the surface and the cuts.
    #[inline(always)]
    pub(crate) fn bilinear_height<'a, S: Simd<F = F, I = F::I, M = F::M>>(
        &self,
        s: S,
        grids: &Grids<'a, impl Owners<'a, HeightGrid>>,
        [x, z]: [F; 2],
    ) -> F {
        let (x, z) = (self.axes[0].locate(x), self.axes[1].locate(z));
        let [c00, c01, c10, c11] = self.corners(s, grids, [x.cell, z.cell]);
        Fractions { u: x.fraction, v: z.fraction }
            .blend_as::<true>(Corners { c00, c01, c10, c11 }, None)
            .value
    }

    /// The surface within [located](Self::locate) cells that have these corners.
    #[inline(always)]
    pub(crate) fn surface<'a, S: Simd<F = F, I = F::I, M = F::M>>(
        s: S,
        grids: &Grids<'a, impl Owners<'a, HeightGrid>>,
        (mut cells, index): (Cells<F>, F::I),
        (corners, detail): ([F; 4], Detail),
    ) -> SurfaceVector<F> {
        cells.flags = consult(s, grids, cells.flags, index);
        cells.blend(corners, detail).0
    }

    /// Which of the `live` rectangles, from a first column and row to a last, have a cut cell.
    #[inline(always)]
    pub(crate) fn have_cuts<'a, S: Simd<F = F, I = F::I, M = F::M>>(
        &self,
        s: S,
        grids: &Grids<'a, impl Owners<'a, HeightGrid>>,
        [[west, north], [east, south]]: [[S::I; 2]; 2],
        live: S::M,
    ) -> S::M {
        let (flagged, mut cut) = (live & self.flagged(), 0);
        for row in set_bits(flagged.bits()) {
            let [west, north, east, south] =
                [west, north, east, south].map(|part| s.spill_int(part)[row] as usize);
            let (grid, mut cells) = (grids.owner(row), places(&[west..east + 1, north..south + 1]));
            cut |= u32::from(cells.any(|(column, row)| grid.is_cut(column, row))) << row;
        }
        s.mask(cut)
    }

    /// Where the grid has cuts or diagonals that must be read cell by cell.
    #[inline(always)]
    pub(super) fn flagged(&self) -> F::M {
        self.cells[1].has(FLAGGED)
    }

    #[inline(always)]
    fn flags_by_rule(&self, [column, row]: [F::I; 2]) -> F::I {
        let parity = self.cells[0] >> PARITY_SHIFT;
        let anti = ((column & parity) ^ (row & parity >> 1) ^ parity >> 2) & 1;
        self.cells[1] & (TRIANGLES | FLAGGED) | anti << ANTI.ilog2()
    }

    /// All the flags of cells that exist.
    #[inline(always)]
    pub(super) fn flags<'a, S: Simd<F = F, I = F::I, M = F::M>>(
        &self,
        s: S,
        grids: &Grids<'a, impl Owners<'a, HeightGrid>>,
        cell: [S::I; 2],
    ) -> S::I {
        consult(s, grids, self.flags_by_rule(cell), cell[1] * self.row_length() + cell[0])
    }

    /// Each point's cell and its index. A point beyond the border gets the nearest, as clamped ground.
    #[inline(always)]
    pub(crate) fn locate(&self, [x, z]: [F; 2]) -> (Cells<F>, F::I) {
        let (x, z) = (self.axes[0].locate(x), self.axes[1].locate(z));
        let number = z.cell * (self.cells[0] & COUNT) + x.cell;
        let cells = Cells {
            fractions: [x.fraction, z.fraction],
            runs: [x.inside.select(x.width, f32::INFINITY), z.inside.select(z.width, f32::INFINITY)],
            near_triangle: (x.inside & z.inside).select(number << 1, CLAMPED),
            flags: self.flags_by_rule([x.cell, z.cell]),
        };
        (cells, number + z.cell)
    }
}

/// Adds those flags that are kept cell by cell.
#[inline(always)]
fn consult<'a, S: Simd>(
    s: S,
    grids: &Grids<'a, impl Owners<'a, HeightGrid>>,
    flags: S::I,
    cells: S::I,
) -> S::I {
    if !flags.has(FLAGGED).any() {
        return flags;
    }
    let (cells, mut more) = (s.spill_int(cells), [0; MAX_WIDTH]);
    for row in set_bits(flags.has(FLAGGED).bits()) {
        more[row] = grids.owner(row).flags_at(cells[row]);
    }
    flags | s.load_int(&more, 0)
}

impl<F: Floats> Cells<F> {
    /// Where the flags need [`HeightGrid::flags_at`].
    #[inline(always)]
    pub(crate) fn flagged(&self) -> F::M {
        self.flags.has(FLAGGED)
    }

    /// The surface within each point's own cell, and where the point may be on a hole's rim.
    #[inline(always)]
    pub(crate) fn blend(&self, [c00, c01, c10, c11]: [F; 4], detail: Detail) -> (SurfaceVector<F>, F::M) {
        let (corners, [u, v]) = (Corners { c00, c01, c10, c11 }, self.fractions);
        let (fractions, triangles) = (Fractions { u, v }, self.flags.has(TRIANGLES));
        let (mut blend, mut half, mut triangle) = (fractions.blend(corners, None), None, self.near_triangle);
        if triangles.any() {
            half = Some(fractions.half(self.flags.has(ANTI)));
            let flat = fractions.blend(corners, half);
            blend.value = triangles.select(flat.value, blend.value);
            blend.rise_x = triangles.select(flat.rise_x, blend.rise_x);
            blend.rise_z = triangles.select(flat.rise_z, blend.rise_z);
            triangle = triangles.select(triangle_number(triangle, half), triangle);
        }
        let (mut height, mut on_rim) = (blend.value, triangles & !triangles);
        if (!(c00 + c01 + c10 + c11).is_number() | self.flags.has(CUT)).any() {
            height = (blend.is_solid() & !self.flags.has(CUT)).select(height, NAN);
            on_rim = may_be_on_rim(fractions, corners, half, self.flags);
        }
        let level = Slopes { x: u.splat(0.0), z: u.splat(0.0) };
        let slopes = if detail == Detail::Height { level } else { blend.slopes(self.runs) };
        (SurfaceVector { height, slopes, triangle }, on_rim)
    }
}
