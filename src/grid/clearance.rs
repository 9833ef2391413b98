//! Quick proofs that segments pass over their grids, a segment in each lane: by the cells under a short one, or else by a
//! DDA over the bounding planes.
//!
//! Setting up the walk would cost more than either. On a world of tiles, even a long line is cut into stubs.

use super::bounding_plane::BoundingPlane;
use super::clipped_ray::COARSE;
use super::pyramid::Pyramid;
use super::storage::HeightGrid;
use super::tile::{Grids, Tiles};
use crate::simd::{Floats, MAX_WIDTH, Mask, Owners, Simd, step};

/// A segment that crosses more blocks is better off with the walk, which takes a vector of them at once.
const MOST_BLOCKS: f32 = 40.0;
/// A short segment spans fewer cells along each axis.
const SHORT: f32 = 3.0;
const BLOCK: f32 = Pyramid::FAN as f32;

/// How far things may be from where they seem, in a grid's own units.
pub(crate) struct Tolerances<F> {
    /// A segment's ends, along any axis; and besides that along y.
    pub(crate) place: F,
    pub(crate) height: F,
    /// The ground of a seam, from the grid's border.
    pub(crate) border: F,
}

/// A vector of segments over their grids. Along x and z, all is in cells. A place on a segment is a share of it.
#[derive(Clone, Copy)]
pub(crate) struct Flights<'a, F: Floats> {
    tiles: &'a Tiles<F>,
    start: [F; 2],
    run: [F; 2],
    /// At the start, less what rounding may take from it; and its change.
    height: F,
    rise: F,
    /// The error bound of a place, and the width of a seam.
    error: F,
    border: F,
    /// [`Tolerances::border`].
    step: F,
}

impl<'a, F: Floats> Flights<'a, F> {
    #[inline(always)]
    pub(crate) fn new(tiles: &'a Tiles<F>, [from, to]: [[F; 3]; 2], tolerances: &Tolerances<F>) -> Self {
        let (zero, rise) = (from[0].splat(0.0), to[1] - from[1]);
        let ([mut start, mut run], [mut error, mut border]) = ([[zero; 2]; 2], [zero; 2]);
        for (axis, lines) in tiles.axes.iter().enumerate() {
            start[axis] = (from[2 * axis] - lines.origin) * lines.per_unit;
            let change = (to[2 * axis] - from[2 * axis]) * lines.per_unit;
            run[axis] = change.abs().lt(zero.splat(COARSE)).select(zero.splat(COARSE), change);
            let rounding = (lines.last_cell + 4.0 + start[axis].abs() + run[axis].abs()) * COARSE;
            error =
                error + rounding + (tolerances.place + lines.origin.abs() * f32::EPSILON) * lines.per_unit;
            border = border + lines.per_unit * tolerances.border;
        }
        let rounding = (from[1].abs() + rise.abs()) * COARSE + tolerances.place + tolerances.height;
        Self { tiles, start, run, height: from[1] - rounding, rise, error, border, step: tolerances.border }
    }

    /// Those of the `live` lanes that are worth trying by their cells, and of those the ones that surely stay above them.
    /// A lane that comes near a border is left out, and all are unless most are short.
    #[inline(always)]
    pub(crate) fn pass_cells<S: Simd<F = F, I = F::I, M = F::M>>(
        &self,
        s: S,
        grids: &Grids<'a, impl Owners<'a, HeightGrid>>,
        live: S::M,
    ) -> [S::M; 2] {
        let (Self { tiles, start, run, .. }, zero) = (*self, s.splat(0.0));
        let (reach, [mut first, mut last]) = (self.error + self.border, [[zero; 2]; 2]);
        // Written so that NaN fails.
        let mut tried = live & reach.lt(s.splat(0.25));
        for (axis, lines) in tiles.axes.iter().enumerate() {
            let (low, high) =
                (start[axis] + run[axis].min(zero) - reach, start[axis] + run[axis].max(zero) + reach);
            tried =
                tried & run[axis].abs().lt(s.splat(SHORT)) & low.gt(zero) & high.lt(lines.last_cell + 1.0);
            (first[axis], last[axis]) = (low.floor(), high.floor());
        }
        if 2 * tried.count() <= live.count() {
            return [s.mask(0); 2];
        }
        // The others stay in a cell that is near them, as any other would be a cache miss.
        for (axis, lines) in tiles.axes.iter().enumerate() {
            first[axis] = first[axis].max(zero).min(lines.last_cell);
            last[axis] = tried.select(last[axis], first[axis]);
        }
        // The rows' cache misses would otherwise come one after another.
        step!(s, tiles.prefetch(s, grids, [last[0].to_int() + 1, first[1].to_int()]));
        step!(s, tiles.prefetch(s, grids, [first[0].to_int(), last[1].to_int()]));
        step!(s, tiles.prefetch(s, grids, [last[0].to_int() + 1, last[1].to_int()]));
        let (mut clear, mut cell, mut going) = (tried, first, tried);
        while going.any() {
            let corners = step!(s, tiles.corners(s, grids, [cell[0].to_int(), cell[1].to_int()]));
            clear = clear & step!(s, self.pass_cell(cell, corners, reach));
            let ends_row = cell[0].ge(last[0]);
            going = going & clear & !(ends_row & cell[1].ge(last[1]));
            cell =
                [ends_row.select(first[0], cell[0] + 1.0), (going & ends_row).select(cell[1] + 1.0, cell[1])];
        }
        [tried, clear]
    }

    /// Where both ends are above the plane that fits a cell's corners. Its patch and its triangles stray from that by a
    /// quarter of the twist.
    #[inline(always)]
    fn pass_cell(&self, [column, row]: [F; 2], [c00, c01, c10, c11]: [F; 4], reach: F) -> F::M {
        let (near, far, side) = (c10 - c00, c11 - c01, c01 - c00);
        let (rise_x, rise_z, twist) = ((near + far) * 0.5, side + (far - near) * 0.5, (far - near).abs());
        let (u, v) = (self.start[0] - column - 0.5, self.start[1] - row - 0.5);
        let above =
            (self.height - c00) - (near + side + (far - near) * 0.5) * 0.5 - (u * rise_x + v * rise_z);
        let gain = self.rise - (self.run[0] * rise_x + self.run[1] * rise_z);
        let rounding =
            (rise_x.abs() + rise_z.abs() + twist) * (reach * 4.0) + (c00.abs() * COARSE + f32::MIN_POSITIVE);
        (above + gain.min(u.splat(0.0))).gt(twist * 0.25 + rounding) & gain.is_number()
    }

    /// The `live` lanes that surely stay above all of their grids' bounding planes, and the ground of their seams.
    #[inline(always)]
    pub(crate) fn pass_planes<S: Simd<F = F, I = F::I, M = F::M>>(
        &self,
        s: S,
        grids: &Grids<'a, impl Owners<'a, HeightGrid>>,
        live: S::M,
    ) -> S::M {
        let (Self { tiles, start, run, rise, error, border, .. }, zero, one) =
            (*self, s.splat(0.0), s.splat(1.0));
        let per_cell = [one / run[0], one / run[1]];
        let (reach, mut share, mut end) = (error + border, zero, one);
        for (axis, lines) in tiles.axes.iter().enumerate() {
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
            (grids.beside(s, |grid| grid.pyramid.planes.as_flattened()), [[0.0; MAX_WIDTH]; 2]);
        (0..S::WIDTH).for_each(|lane| [ranges[0][lane], ranges[1][lane]] = planes.owner(lane).pyramid.top);
        let [low, high] = crate::math::vector::load(s, &ranges, 0);
        let rounding = (low.abs() + high.abs()) * COARSE + self.step * 2.0;
        let height = self.height - ((high - low) * (error * 4.0 + border * 2.0) + rounding);

        let (mut block, mut last, mut step) = ([zero; 2], [zero; 2], [zero; 2]);
        for (axis, lines) in tiles.axes.iter().enumerate() {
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
