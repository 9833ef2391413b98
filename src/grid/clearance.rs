//! A quick proof that a short segment passes over a grid, by a DDA over its bounding planes.
//!
//! On a world of tiles a line is cut into stubs, and setting up the walk for each would cost more than the walk.

use super::clipped_ray::COARSE;
use super::pyramid::Pyramid;
use super::storage::HeightGrid;
use crate::math::{greater, lesser};
use crate::simd::{Scalar, Simd};

/// A segment that crosses more blocks is better off with the walk, which takes a vector of them at once.
const MOST_BLOCKS: f32 = 40.0;
const BLOCK: f32 = Pyramid::FAN as f32;

impl HeightGrid {
    /// True only if a segment stays above all ground, were that moved by up to `room` in plan and `headroom` up.
    #[inline]
    pub(crate) fn is_cleared_by(&self, [from, to]: [[f32; 3]; 2], room: f32, headroom: f32) -> bool {
        // In plan, all is in cells. A place on the segment is a share of it.
        let axes = self.axes();
        let start = [0, 1].map(|axis| (from[2 * axis] - axes[axis].origin) * axes[axis].per_unit);
        let run = [0, 1].map(|axis| (to[2 * axis] - from[2 * axis]) * axes[axis].per_unit);
        let run = run.map(|run| greater(run.abs(), COARSE).copysign(run));
        let doubt = |axis: usize| {
            room * axes[axis].per_unit + axes[axis].doubt() + COARSE * (start[axis].abs() + run[axis].abs())
        };
        let (blur, per_cell) = (doubt(0) + doubt(1), run.map(f32::recip));
        let (mut share, mut end) = (0.0, 1.0);
        for axis in 0..2 {
            let sides = [-blur, (axes[axis].samples - 1) as f32 + blur];
            let [low, high] = sides.map(|side| (side - start[axis]) * per_cell[axis]);
            (share, end) = (greater(lesser(low, high), share), lesser(greater(low, high), end));
        }
        // Written so that NaN fails.
        if !(blur < 0.25 && (end - share) * (run[0].abs() + run[1].abs()) < MOST_BLOCKS * BLOCK) {
            return false;
        }
        // The segment may stray into a block that is not visited. No cell there rises by more than the grid's range.
        let ([low, high], rise) = (self.pyramid.top, to[1] - from[1]);
        let size = from[1].abs() + rise.abs() + low.abs() + high.abs();
        let height = from[1] - (headroom + 4.0 * (high - low) * blur + COARSE * size);

        let last = axes.map(|axis| ((axis.samples - 2) / Pyramid::FAN) as i32);
        let [mut column, mut row] = [0, 1].map(|axis| ((start[axis] + share * run[axis]) / BLOCK) as i32);
        let exit = |axis: usize, block: i32| {
            ((block + i32::from(run[axis] > 0.0)) as f32 * BLOCK - start[axis]) * per_cell[axis]
        };
        let (s, steps) = (Scalar, run.map(|run| run.signum() as i32));
        while share <= end {
            let (exits, block) =
                ([exit(0, column), exit(1, row)], [column.clamp(0, last[0]), row.clamp(0, last[1])]);
            let next = greater(lesser(lesser(exits[0], exits[1]), end), share);
            let plane = self.planes(s, s.splat_int(block[0] as u32), s.splat_int(block[1] as u32));
            let [u, v] = [0, 1].map(|axis| s.splat(start[axis] - block[axis] as f32 * BLOCK));
            // The clearance is linear along the segment, so it is least at one end.
            let (first, gain) =
                (plane.clearance(u, s.splat(height), v).0, plane.gain([run[0], rise, run[1]]).0);
            let is_clear = first + lesser(share * gain, next * gain) > plane.steepness().0 * blur;
            if !is_clear || next >= end {
                return is_clear;
            }
            let along_x = i32::from(exits[0] <= exits[1]);
            (column, row, share) = (column + along_x * steps[0], row + (1 - along_x) * steps[1], next);
        }
        true
    }
}
