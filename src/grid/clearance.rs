//! A quick proof that short segments pass over their grids, by a DDA over the bounding planes, a segment in each lane.
//!
//! On a world of tiles a line is cut into stubs, and setting up the walk for each would cost more than the walk.

use super::bounding_plane::BoundingPlane;
use super::clipped_ray::COARSE;
use super::pyramid::Pyramid;
use super::storage::HeightGrid;
use super::tile::Tiles;
use crate::simd::{Floats, MAX_WIDTH, Mask, Owners, Simd, Tables};

/// A segment that crosses more blocks is better off with the walk, which takes a vector of them at once.
const MOST_BLOCKS: f32 = 40.0;
const BLOCK: f32 = Pyramid::FAN as f32;

/// How far things may be from where they seem, in a grid's own units.
pub(crate) struct Tolerances<F> {
    /// A segment's ends, along any axis; and besides that along y.
    pub(crate) place: F,
    pub(crate) height: F,
    /// The ground of a seam, from the grid's border.
    pub(crate) border: f32,
}

impl<F: Floats> Tiles<F> {
    /// The `live` lanes whose segments surely stay above all of their grids' ground.
    #[inline(always)]
    pub(crate) fn are_cleared_by<'a, S: Simd<F = F, I = F::I, M = F::M>>(
        &self,
        s: S,
        (grids, at): (impl Owners<'a, HeightGrid>, usize),
        [from, to]: [[F; 3]; 2],
        tolerances: &Tolerances<F>,
        live: S::M,
    ) -> S::M {
        // Along x and z, all is in cells. A place on the segment is a share of it.
        let (zero, one) = (s.splat(0.0), s.splat(1.0));
        let ([mut start, mut run, mut per_cell], [mut error, mut border]) = ([[zero; 2]; 3], [zero; 2]);
        for (axis, lines) in self.axes.iter().enumerate() {
            start[axis] = (from[2 * axis] - lines.origin) * lines.per_unit;
            let change = (to[2 * axis] - from[2 * axis]) * lines.per_unit;
            run[axis] = change.abs().lt(s.splat(COARSE)).select(s.splat(COARSE), change);
            per_cell[axis] = one / run[axis];
            let rounding = (lines.last_cell + 4.0 + start[axis].abs() + run[axis].abs()) * COARSE;
            error =
                error + rounding + (tolerances.place + lines.origin.abs() * f32::EPSILON) * lines.per_unit;
            border = border + lines.per_unit * tolerances.border;
        }
        let (reach, mut share, mut end) = (error + border, zero, one);
        for (axis, lines) in self.axes.iter().enumerate() {
            let low = (-reach - start[axis]) * per_cell[axis];
            let high = (lines.last_cell + 1.0 + reach - start[axis]) * per_cell[axis];
            (share, end) = (low.min(high).max(share), low.max(high).min(end));
        }
        // Written so that NaN fails.
        let mut clear = live
            & reach.lt(s.splat(0.25))
            & ((end - share) * (run[0].abs() + run[1].abs())).lt(s.splat(MOST_BLOCKS * BLOCK));
        // The segment may stray into a block that is not visited, and a seam may step up. No cell rises by more than
        // the grid's range.
        let (planes, mut ranges) =
            (Tables::new(s, grids, at, |grid| grid.pyramid.planes.as_flattened()), [[0.0; MAX_WIDTH]; 2]);
        (0..S::WIDTH).for_each(|lane| [ranges[0][lane], ranges[1][lane]] = planes.owner(lane).pyramid.top);
        let [low, high] = crate::math::vector::load(s, &ranges, 0);
        let rise = to[1] - from[1];
        let rounding = (from[1].abs() + rise.abs() + low.abs() + high.abs()) * COARSE
            + tolerances.place
            + tolerances.height;
        let height =
            from[1] - ((high - low) * (error * 4.0 + border * 2.0) + (rounding + 2.0 * tolerances.border));

        let (mut block, mut last, mut step) = ([zero; 2], [zero; 2], [zero; 2]);
        for (axis, lines) in self.axes.iter().enumerate() {
            block[axis] = ((start[axis] + share * run[axis]) * (1.0 / BLOCK)).clamp(0.0, 2e6).floor();
            (last[axis], step[axis]) =
                ((lines.last_cell * (1.0 / BLOCK)).floor(), run[axis].gt(zero).select(one, -1.0));
        }
        let (mut going, row_length) = (clear & share.le(end), last[0].to_int() + 1);
        while going.any() {
            let (mut exits, mut place) = ([zero; 2], [zero; 2]);
            for axis in 0..2 {
                exits[axis] = ((block[axis] + step[axis].max(zero)) * BLOCK - start[axis]) * per_cell[axis];
                place[axis] = block[axis].max(zero).min(last[axis]);
            }
            let next = exits[0].min(exits[1]).min(end).max(share);
            let index = going.select(place[1].to_int() * row_length + place[0].to_int(), 0) << 1;
            let [top, slopes, ..] = planes.quads(s, index);
            let plane = BoundingPlane::unpack(top, slopes);
            // The clearance is linear along the segment, so it is least at one end.
            let first = plane.clearance(start[0] - place[0] * BLOCK, height, start[1] - place[1] * BLOCK);
            let gain = plane.gain([run[0], rise, run[1]]);
            clear =
                clear & (!going | (first + (share * gain).min(next * gain)).gt(plane.steepness() * reach));
            going = going & clear & next.lt(end);
            let along_x = exits[0].le(exits[1]);
            block = [block[0] + along_x.select(step[0], 0.0), block[1] + (!along_x).select(step[1], 0.0)];
            share = next;
        }
        clear
    }
}
