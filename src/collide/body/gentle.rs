//! Judges the grid under a vector of moves. Where all that a move can reach is gentle, a body's cone rests on its tip
//! throughout, so the move needs no triangle.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::probes::Cylinder;
use crate::batch::{Detail, SurfaceVector};
use crate::grid::{HeightGrid, Tiles};
use crate::simd::{Floats, Ints, Mask, Owners, Simd, step};
use crate::terrain::Frame;

/// A move that covers more cells than this along an axis is not tried.
const MAX_CELLS: f32 = 16.0;

/// A move in plan, and the cylinder around its middle that holds all that it may touch.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Course {
    pub(crate) feet: [f32; 3],
    /// The steepest ground that is gentle.
    pub(crate) slope: f32,
    pub(crate) by: [f32; 2],
    /// The cylinder's; NaN leaves the lane out. Its heights are from the feet.
    pub(crate) reach: f32,
    pub(crate) low: f32,
    pub(crate) high: f32,
    /// How near feet must be to the ground to be on it, and the most that rounding may come to.
    pub(crate) tolerance: f32,
}

/// What a vector of grids is to their moves.
pub(super) struct Verdicts<F: Floats> {
    /// Some of it may be within the cylinder, or above it.
    pub(super) is_near: F::M,
    /// It is gentle, whole and under the feet.
    pub(super) is_gentle: F::M,
    /// The feet begin on it.
    pub(super) holds_feet: F::M,
    /// At the end of the move, in the world.
    pub(super) surface: SurfaceVector<F>,
}

impl Course {
    pub(crate) const NONE: Self = bytemuck::must_cast([f32::NAN; 10]);

    #[inline]
    pub(super) fn region(&self) -> Cylinder {
        Cylinder { centre: Vec2::from(self.by) * 0.5, radius: self.reach, low: self.low, high: self.high }
    }
}

/// Within `border` of its edge, a tile's ground may be its neighbour's.
#[inline(always)]
pub(super) fn judge<'a, S: Simd>(
    s: S,
    (tiles, frame, border): (Tiles<S::F>, Frame<S::F>, f32),
    owners: (impl Owners<'a, HeightGrid>, S::I),
    [[x, y, z, limit], [dx, dz, reach, low], [_, tolerance, ..]]: [[S::F; 4]; 3],
) -> Verdicts<S::F> {
    let (start, end) = (frame.own_point([x, z], true), frame.own_point([x + dx, z + dz], true));
    let middle = [(start[0] + end[0]) * 0.5, (start[1] + end[1]) * 0.5];
    let (size, own_size) = (x.abs() + z.abs() + reach, middle[0].abs() + middle[1].abs());
    let own_reach = (reach + size * (2.0 * f32::EPSILON)) / frame.scale + own_size * (4.0 * f32::EPSILON);
    let first = tiles.cell_at([middle[0] - own_reach, middle[1] - own_reach]);
    let last = tiles.cell_at([middle[0] + own_reach, middle[1] + own_reach]);
    let more = [(last[0] - first[0]).to_float(), (last[1] - first[1]).to_float()];
    let is_small = more[0].max(more[1]).lt(s.splat(MAX_CELLS));
    let [along_x, along_z] = &tiles.axes;
    let per_run = [s.splat(1.0) / along_x.spacing, s.splat(1.0) / along_z.spacing];
    let (mut steepest, mut highest, mut lowest, mut sum) =
        (s.splat(0.0), s.splat(f32::MIN), s.splat(f32::MAX), s.splat(0.0));
    let counts =
        [s.greatest(is_small.select(more[0], 0.0)) as u32, s.greatest(is_small.select(more[1], 0.0)) as u32];
    for row in 0..=counts[1] {
        let row = more[1].gt(s.splat(row as f32)).select(first[1] + row, last[1]);
        for column in 0..=counts[0] {
            let column = more[0].gt(s.splat(column as f32)).select(first[0] + column, last[0]);
            let [c00, c01, c10, c11] = step!(s, tiles.corners(s, owners, [column, row]));
            // A patch's slope along each axis is greatest on one of its sides.
            let slope_x = (c10 - c00).abs().max((c11 - c01).abs()) * per_run[0];
            let slope_z = (c01 - c00).abs().max((c11 - c10).abs()) * per_run[1];
            steepest = (slope_x * slope_x + slope_z * slope_z).max(steepest);
            (highest, lowest) =
                (c00.max(c01.max(c10.max(c11.max(highest)))), c00.min(c01.min(c10.min(c11.min(lowest)))));
            sum = sum + (c00 + c01) + (c10 + c11);
        }
    }
    let (slope, heights) = (steepest.sqrt(), highest.abs().max(lowest.abs()) * frame.scale + y.abs());
    let rounding = ((size * 0.5 + own_size * frame.scale) * slope + heights * 1.5) * f32::EPSILON;
    let is_near = !(is_small & (frame.world_height(highest) + rounding * 4.0 + tolerance).lt(y + low));
    let is_gentle = is_small
        & sum.is_number()
        & slope.le(limit * 0.98)
        & rounding.le(tolerance)
        & (own_size * (128.0 * f32::EPSILON)).le(along_x.spacing.min(along_z.spacing))
        & tiles.depth(middle).gt(own_reach + border);
    let is_gentle = is_gentle & !step!(s, tiles.have_cuts(s, owners, [first, last], is_gentle));
    let above = y - frame.world_height(step!(s, tiles.surface(s, owners, start, Detail::Height)).height);
    let own = step!(s, tiles.surface(s, owners, end, Detail::Face));
    Verdicts {
        is_near,
        is_gentle: is_gentle & above.ge(-tolerance),
        holds_feet: above.le(tolerance),
        surface: SurfaceVector {
            height: frame.world_height(own.height),
            slopes: frame.world_slopes(own.slopes),
            ..own
        },
    }
}
