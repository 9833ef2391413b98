//! A tilted plane over each of the pyramid's smallest blocks.
//!
//! On a slope, a block's highest sample is far above most of its ground, so a line at eye height would have to
//! look at nearly every cell. A plane that leans with the block hugs it.

use super::clipped_ray::{COARSE, ClippedRay};
use super::pyramid::Pyramid;
use super::storage::HeightGrid;
use crate::simd::{Floats, Ints, Scalar, Simd};

/// No ground in the block is above `height + u * slope_x + v * slope_z`, at `u` and `v` cells from its first
/// corner. The height has room for the rounding of that sum and of a height query.
#[derive(Clone, Copy)]
pub(super) struct BoundingPlane<F> {
    height: F,
    slope_x: F,
    slope_z: F,
}

impl<F: Floats> BoundingPlane<F> {
    /// Any slopes make a true bounding plane, so the two share a word: its low half is the high half of `slope_z`.
    #[inline(always)]
    fn unpack(height: F, slopes: F) -> Self {
        Self { height, slope_x: slopes, slope_z: (slopes.to_bits() << 16).as_float_bits() }
    }

    /// How far a point is above the bounding plane.
    #[inline(always)]
    pub(super) fn clearance(&self, u: F, y: F, v: F) -> F {
        (y - self.height) - (u * self.slope_x + v * self.slope_z)
    }

    /// How much that grows with a move.
    #[inline(always)]
    pub(super) fn gain(&self, [u, y, v]: [f32; 3]) -> F {
        self.height.splat(y) - (self.slope_x * u + self.slope_z * v)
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
        let block = row * self.pyramid.levels[0].size[0] as u32 + column;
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
            s.prefetch(&self.pyramid.planes, row * self.pyramid.levels[0].size[0] as u32 + column);
        }
    }

    /// False only where the point is surely above the ground, or beside it.
    #[inline(always)]
    pub(super) fn may_be_under(&self, [x, y, z]: [f32; 3]) -> bool {
        let place = self.locate(Scalar.splat(x), Scalar.splat(z));
        let [column, row] = [place.x.cell, place.z.cell].map(|cell| cell >> Pyramid::FAN.ilog2());
        let within = |axis: &super::Axis, at: f32, block: u32| {
            Scalar.splat((at - axis.origin) * axis.per_unit - (block * Pyramid::FAN as u32) as f32)
        };
        let plane = self.planes(Scalar, column, row);
        let clearance =
            plane.clearance(within(&self.x, x, column.0), Scalar.splat(y), within(&self.z, z, row.0));
        let above = clearance.gt(plane.steepness() * (self.x.doubt() + self.z.doubt()));
        (place.x.inside & place.z.inside & !above).0
    }

    /// The range and the packed bounding plane of one of the smallest blocks.
    pub(super) fn survey(&self, block: [usize; 2]) -> [[f32; 2]; 2] {
        const SIDE: usize = Pyramid::FAN + 1;
        let [columns, rows] = self.block_samples(Pyramid::FAN.ilog2(), block);
        let mut heights = [[f32::NAN; SIDE]; SIDE];
        for (heights, row) in heights.iter_mut().zip(rows.clone()) {
            for (height, column) in heights.iter_mut().zip(columns.clone()) {
                *height = self.height(column, row);
            }
        }
        let (width, depth) = (columns.len() - 1, rows.len() - 1);
        let [c00, c01, c10, c11] =
            [heights[0][0], heights[depth][0], heights[0][width], heights[depth][width]];
        let slope = |rise: f32, cells: usize| {
            if rise.is_nan() { 0 } else { (rise / (2 * cells) as f32).to_bits() >> 16 }
        };
        let slopes = slope((c10 - c00) + (c11 - c01), width) << 16 | slope((c01 - c00) + (c11 - c10), depth);
        let tilt = BoundingPlane::unpack(Scalar.splat(0.0), Scalar.splat_int(slopes).as_float_bits());
        // By column, so that the comparisons of a row do not wait on one another. NaN changes nothing.
        let mut extremes =
            [[f32::INFINITY, f32::NEG_INFINITY, f32::NEG_INFINITY].map(|start| Scalar.splat(start)); SIDE];
        for (v, heights) in heights.iter().enumerate() {
            for (u, (&height, [low, high, top])) in heights.iter().zip(&mut extremes).enumerate() {
                let height = Scalar.splat(height);
                let above = tilt.clearance(Scalar.splat(u as f32), height, Scalar.splat(v as f32));
                (*low, *high, *top) = (height.min(*low), height.max(*high), above.max(*top));
            }
        }
        let [low, high, top] =
            extremes.into_iter().fold(extremes[0], |a, b| [a[0].min(b[0]), a[1].max(b[1]), a[2].max(b[2])]);
        let size = high.max(-low).max(Scalar.splat(0.0)) + tilt.steepness() * Pyramid::FAN as f32;
        // Beside holes, a sample may be left with no ground.
        let range =
            if self.may_have_holes { self.range_of_samples([columns, rows]) } else { [low.0, high.0] };
        [range, [(top + (size * COARSE + f32::MIN_POSITIVE)).0, f32::from_bits(slopes)]]
    }
}
