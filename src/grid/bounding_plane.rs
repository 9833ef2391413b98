//! A bounding plane over each of the pyramid's smallest blocks.
//!
//! On a slope, a block's highest sample is far above most of its ground, so a line at eye height would have
//! to look at nearly every cell. A plane that leans with the block hugs it.

use super::clipped_ray::{COARSE, ClippedRay};
use super::pyramid::Pyramid;
use super::storage::HeightGrid;
use crate::simd::{Floats, Ints, Mask, Simd, step};

/// No ground in the block is above `height + u * slope_x + v * slope_z`, at `u` and `v` cells from its first
/// corner. The height has room for the rounding of that sum and of a height query.
#[derive(Clone, Copy)]
pub(super) struct BoundingPlane<F> {
    height: F,
    slope_x: F,
    slope_z: F,
}

impl<F: Floats> BoundingPlane<F> {
    /// Any slopes make a true bounding plane, so the two share a word: its low half is the high half of
    /// `slope_z`.
    #[inline(always)]
    pub(super) fn unpack(height: F, slopes: F) -> Self {
        Self { height, slope_x: slopes, slope_z: (slopes.to_bits() << 16).as_float_bits() }
    }

    /// How far a point is above the bounding plane.
    #[inline(always)]
    pub(super) fn clearance(&self, u: F, y: F, v: F) -> F {
        (y - self.height) - (u * self.slope_x + v * self.slope_z)
    }

    /// How much that grows with a move.
    #[inline(always)]
    pub(super) fn gain(&self, [u, y, v]: [F; 3]) -> F {
        y - (self.slope_x * u + self.slope_z * v)
    }

    #[inline(always)]
    pub(super) fn steepness(&self) -> F {
        self.slope_x.abs() + self.slope_z.abs()
    }
}

impl HeightGrid {
    /// The bounding planes of blocks, by column and row of blocks.
    #[inline(always)]
    pub(super) fn planes<S: Simd>(&self, s: S, column: S::I, row: S::I) -> BoundingPlane<S::F> {
        let block = row * self.pyramid.planes_a_row + column;
        let [height, slopes, ..] = s.gather_quads(self.pyramid.planes.as_flattened(), block << 1);
        BoundingPlane::unpack(height, slopes)
    }

    /// Asks for the bounding planes over points spread along a clipped ray.
    #[inline(always)]
    pub(super) fn prefetch_planes<S: Simd>(&self, s: S, ray: &ClippedRay) {
        const POINTS: usize = 16;
        let [x, _, z] = ray.tracks;
        for at in s.vectors(POINTS) {
            let share = s.lane_numbers(at).to_float() * (1.0 / (POINTS - 1) as f32);
            let (column, row) =
                (x.at(share).to_int() >> Pyramid::FAN.ilog2(), z.at(share).to_int() >> Pyramid::FAN.ilog2());
            s.prefetch(&self.pyramid.planes, row * self.pyramid.planes_a_row + column);
        }
    }

    /// False only where the point is surely above the ground, or beside it.
    #[inline(always)]
    pub(super) fn may_be_under<S: Simd>(&self, s: S, [x, y, z]: [S::F; 3]) -> S::M {
        let place = self.lattice().locate(x, z);
        let (column, row) = (place.x.cell >> Pyramid::FAN.ilog2(), place.z.cell >> Pyramid::FAN.ilog2());
        let (x, z) = (x.clamp(self.x.origin, self.x.end), z.clamp(self.z.origin, self.z.end));
        let u = self.x.guess(x) - (column << Pyramid::FAN.ilog2()).to_float();
        let v = self.z.guess(z) - (row << Pyramid::FAN.ilog2()).to_float();
        let plane = self.planes(s, column, row);
        let above = plane.clearance(u, y, v).gt(plane.steepness() * (self.x.doubt() + self.z.doubt()));
        place.x.inside & place.z.inside & !above
    }

    /// Fits the smallest blocks at these columns and rows of blocks. One past the border stands for the last.
    #[inline(always)]
    pub(super) fn fit_blocks<S: Simd>(&self, s: S, column: S::I, row: S::I) -> Fit<S::F> {
        // Three cells each way hold all of a block's 5 by 5 samples. At the border, the last cell is read
        // again.
        const CELLS: [u32; 3] = [0, 2, 3];
        let last = [self.columns() as u32 - 2, self.rows() as u32 - 2];
        let first = [
            (column << Pyramid::FAN.ilog2()).at_most(last[0]),
            (row << Pyramid::FAN.ilog2()).at_most(last[1]),
        ];
        let (mut across, mut down) = ([first[0]; 3], [first[1]; 3]);
        for (step, cell) in CELLS.into_iter().enumerate() {
            (across[step], down[step]) =
                ((first[0] + cell).at_most(last[0]), (first[1] + cell).at_most(last[1]));
        }

        let mut cells = [[[s.splat(0.0); 4]; 3]; 3];
        for (cells, row) in cells.iter_mut().zip(down) {
            for (cell, column) in cells.iter_mut().zip(across) {
                *cell = step!(s, self.corners_of(s, self.cell_index(column, row)));
            }
        }

        // The plane leans as the block's four corners do.
        let [c00, c01, c10, c11] = [cells[0][0][0], cells[2][0][1], cells[0][2][2], cells[2][2][3]];
        let slope_x = ((c10 - c00) + (c11 - c01)) / ((across[2] - first[0] + 1).to_float() * 2.0);
        let slope_z = ((c01 - c00) + (c11 - c10)) / ((down[2] - first[1] + 1).to_float() * 2.0);
        let (slope_x, slope_z) =
            (slope_x.is_number().select(slope_x, 0.0), slope_z.is_number().select(slope_z, 0.0));
        let slopes = (slope_x.to_bits() & 0xffff_0000 | slope_z.to_bits() >> 16).as_float_bits();
        let tilt = BoundingPlane::unpack(s.splat(0.0), slopes);

        // It is then raised until it clears every sample. NaN changes no minimum or maximum.
        let (mut low, mut high) = (s.splat(f32::INFINITY), s.splat(f32::NEG_INFINITY));
        let (mut top, mut has_nan) = (high, s.mask(0));
        // Each line of samples, as a cell and a side of it.
        const LINES: [[usize; 2]; 5] = [[0, 0], [0, 1], [1, 0], [1, 1], [2, 1]];
        let mut rises = [s.splat(0.0); 5];
        for (rise, [cell, side]) in rises.iter_mut().zip(LINES) {
            *rise = (across[cell] - first[0] + side as u32).to_float() * tilt.slope_x;
        }
        for [row, far] in LINES {
            let ahead = (down[row] - first[1] + far as u32).to_float() * tilt.slope_z;
            for (&aside, [column, side]) in rises.iter().zip(LINES) {
                let height = cells[row][column][2 * side + far];
                (low, high, top) = (height.min(low), height.max(high), (height - (aside + ahead)).max(top));
                has_nan = has_nan | !height.is_number();
            }
        }
        let size = high.max(-low).max(s.splat(0.0)) + tilt.steepness() * Pyramid::FAN as f32;
        Fit { range: [low, high], plane: [top + (size * COARSE + f32::MIN_POSITIVE), slopes], has_nan }
    }
}

/// What bounds each of a vector of blocks.
pub(super) struct Fit<F: Floats> {
    /// The lowest and the highest sample.
    pub(super) range: [F; 2],
    /// The bounding plane, packed.
    pub(super) plane: [F; 2],
    pub(super) has_nan: F::M,
}
