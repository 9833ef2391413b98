//! The range of heights, the steepest slope and the holes of the cells under a vector of sites, each on its own grid.

use super::outline::Outlines;
use super::storage::{CUT, HeightGrid};
use super::tile::{ANTI, Grids, TRIANGLES, Tiles};
use crate::simd::{Floats, Ints, MAX_WIDTH, Mask, NAN, Owners, SMALL, Simd, prefetch, set_bits, step};

/// How many lanes ahead a site is prefetched.
const AHEAD: usize = 2;

/// What the cells under a vector of sites hold. Its first three are those of an [`Area`](crate::batch::Area).
#[derive(Clone, Copy)]
pub(crate) struct Survey<F: Floats> {
    pub(crate) extremes: [F; 3],
    pub(crate) has_hole: F::M,
    /// For the borders at the least and the greatest x, and then z: the first and the last of the cells just beyond it that
    /// the site overlaps. They run backwards if there is none.
    pub(crate) beyond: [[F; 2]; 4],
}

impl<F: Floats> Survey<F> {
    #[inline(always)]
    pub(crate) fn empty<S: Simd<F = F, M = F::M>>(s: S) -> Self {
        let none @ [least, most] = [s.splat(f32::INFINITY), s.splat(f32::NEG_INFINITY)];
        Self { extremes: [least, most, s.splat(0.0)], has_hole: s.mask(0), beyond: [none; 4] }
    }

    #[inline(always)]
    fn widen<S: Simd<F = F>>(&mut self, s: S, [lowest, highest]: [&[f32]; 2]) {
        let [low, high, _] = &mut self.extremes;
        (*low, *high) = (s.load(lowest, 0).min(*low), s.load(highest, 0).max(*high));
    }
}

impl<F: Floats> Tiles<F> {
    /// The slopes are left at zero unless they are wanted.
    #[inline(always)]
    pub(crate) fn survey<'a, S: Simd<F = F, I = F::I, M = F::M>>(
        &self,
        s: S,
        grids: &Grids<'a, impl Owners<'a, HeightGrid>>,
        (outlines, live): (&Outlines<F>, S::M),
        wants_slopes: bool,
        found: &mut Survey<F>,
    ) {
        let ([columns, rows], zero) = (outlines.counts, s.splat(0.0));
        // Heights alone are all among the corners of every second cell; and of every second row, where rows are alike.
        let (is_whole, ring) = (!(live & self.flagged()).any(), s.splat(-1.0));
        let stride = if wants_slopes || !is_whole { 1.0 } else { 2.0 };
        let (mut row, last_row) = (outlines.rows[0].max(ring), outlines.rows[1].min(rows));
        let mut going = live & row.le(last_row);
        let mut done = s.mask(0);
        if stride == 2.0 {
            done = step!(s, self.survey_runs(s, grids, (outlines, going), found));
            let [first, last] = outlines.spans(row);
            going = going & !(done & row.min(first).ge(zero) & last_row.lt(rows) & last.lt(columns));
        }
        while going.any() {
            let [first, last] = outlines.spans(row);
            let is_on_grid = row.ge(zero) & row.lt(rows);
            if (going & !(is_on_grid & first.ge(zero) & last.lt(columns))).any() {
                for (side, [column, own_row]) in [[ring, ring], [columns, rows]].into_iter().enumerate() {
                    let (is_beside, [top, bottom]) =
                        (going & first.le(column) & last.ge(column), found.beyond[side]);
                    found.beyond[side] = [is_beside.select(row.min(top), top), is_beside.select(row, bottom)];
                    let (is_row, [left, right]) = (going & row.eq(own_row), found.beyond[2 + side]);
                    found.beyond[2 + side] =
                        [is_row.select(first.max(ring), left), is_row.select(last.min(columns), right)];
                }
            }
            let last_on_grid = last_row.min(rows - 1.0);
            let next = (outlines.is_upright & is_on_grid)
                .select(done.select(last_on_grid, row + stride).min(last_on_grid).max(row + 1.0), row + 1.0);
            let (first, last) = (first.max(zero), last.min(columns - 1.0));
            let reads = going & !done & is_on_grid & first.le(last);
            // Each lane's rows are far from every other's, so the CPU's own prefetcher cannot follow them.
            let (coming, width) = (
                going.select(next + stride, 0.0).max(zero).min(last_on_grid.max(zero)),
                s.greatest(reads.select(last - first, 0.0)),
            );
            for step in (0..if width > 2.0 { width.min(32.0) as u32 + 8 } else { 0 }).step_by(8) {
                step!(
                    s,
                    self.prefetch(
                        s,
                        grids,
                        [(first + step as f32).min(last + 1.0).max(zero).to_int(), coming.to_int()]
                    )
                );
            }
            if reads.any() {
                let count = (width / stride).ceil() as u32 + 1;
                let cells = [reads.select(first, 0.0), reads.select(last, 0.0), reads.select(row, 0.0)];
                step!(s, self.survey_row(s, grids, (cells, reads), (count, stride, wants_slopes), found));
            }
            (row, going) = (next, going & next.le(last_row));
        }
    }

    /// Answers the upright rectangles on whole grids that are a vector wide, and gives their lanes. A row of such a
    /// site's corners is one run of words, which needs no gather.
    #[inline(always)]
    fn survey_runs<'a, S: Simd<F = F, I = F::I, M = F::M>>(
        &self,
        s: S,
        grids: &Grids<'a, impl Owners<'a, HeightGrid>>,
        (outlines, live): (&Outlines<F>, S::M),
        found: &mut Survey<F>,
    ) -> S::M {
        let ([west, east], [north, south], zero) =
            (outlines.spans(outlines.rows[0]), outlines.rows, s.splat(0.0));
        let (west, north, east, south) = (
            west.max(zero),
            north.max(zero),
            east.min(outlines.counts[0] - 1.0),
            south.min(outlines.counts[1] - 1.0),
        );
        let len = (east - west + 2.0) * 2.0;
        let is_run = live
            & outlines.is_upright
            & !s.mask(grids.bits(s, HeightGrid::has_holes))
            & len.ge(s.splat(S::WIDTH as f32))
            & north.le(south)
            & west.le(east);
        let compact = is_run & self.packing().0;
        if !SMALL && compact.any() {
            let (mut lowest, mut highest) = (s.spill(found.extremes[0]), s.spill(found.extremes[1]));
            let sides = [s.spill(west), s.spill(north), s.spill(east + 1.0), s.spill(south + 1.0)];
            for lane in set_bits(compact.bits()).map(|lane| lane % MAX_WIDTH) {
                let samples = sides.each_ref().map(|side| side[lane] as usize);
                [lowest[lane], highest[lane]] = step!(s, grids.owner(lane).samples.extremes(s, samples));
            }
            found.widen(s, [&lowest, &highest]);
        }
        let strides = s.spill_int(self.row_length() << 2);
        let first = (north.to_int() * self.row_length() + west.to_int()) << 1;
        let ends = s.spill_int(((south - north).to_int() * self.row_length()) << 1);
        // Three vectors of each row at a time, which for most sites is all.
        let (mut along, mut going, width) = (zero, is_run & !compact, S::WIDTH as f32);
        while going.any() {
            let start = along.min(len - width);
            let last = (len - width - start).min(s.splat(2.0 * width));
            let [firsts, middles, lasts] = [
                s.spill_int(first + start.to_int()),
                s.spill_int(last.min(s.splat(width)).to_int()),
                s.spill_int(last.to_int()),
            ];
            let (mut lowest, mut highest) = (s.spill(found.extremes[0]), s.spill(found.extremes[1]));
            for lane in set_bits(going.bits()).map(|lane| lane % MAX_WIDTH) {
                let next = (lane + AHEAD) % S::WIDTH;
                [lowest[lane], highest[lane]] = extremes(
                    s,
                    &grids.owner(lane).corner_floats()[firsts[lane] as usize..],
                    [middles[lane], lasts[lane], strides[lane], ends[lane]],
                    (grids.owner(next).corner_floats(), firsts[next] as usize),
                );
            }
            found.widen(s, [&lowest, &highest]);
            along = along + 3.0 * width;
            going = going & along.lt(len);
        }
        is_run
    }

    /// A lane whose span has ended repeats its last cell, which changes no extreme.
    #[inline(always)]
    fn survey_row<'a, S: Simd<F = F, I = F::I, M = F::M>>(
        &self,
        s: S,
        grids: &Grids<'a, impl Owners<'a, HeightGrid>>,
        ([mut column, last, row], reads): ([F; 3], S::M),
        (count, stride, wants_slopes): (u32, f32, bool),
        found: &mut Survey<F>,
    ) {
        let ([mut lowest, mut highest, mut steepest], mut has_hole, row) =
            (found.extremes, s.mask(0), row.to_int());
        let start = row * self.row_length();
        for _ in 0..count {
            let own = column.min(last).to_int();
            let (mut corners, mut flags) = (step!(s, self.corners_of(s, grids, start + own)), s.splat_int(0));
            if stride == 1.0 {
                flags = step!(s, self.flags(s, grids, [own, row]));
                for corner in &mut corners {
                    *corner = (!flags.has(CUT)).select(*corner, NAN);
                }
            }
            let [c00, c01, c10, c11] = corners;
            let is_whole = ((c00 + c01) + (c10 + c11)).is_number();
            // NaN changes neither.
            lowest = c00.min(c01.min(c10.min(c11.min(s.splat(f32::INFINITY))))).min(lowest);
            highest = c00.max(c01.max(c10.max(c11.max(s.splat(f32::NEG_INFINITY))))).max(highest);
            if wants_slopes {
                steepest = is_whole.select(self.steepness(corners, flags), 0.0).max(steepest);
            }
            (column, has_hole) = (column + stride, has_hole | !is_whole);
        }
        for (extreme, new) in found.extremes.iter_mut().zip([lowest, highest, steepest]) {
            *extreme = reads.select(new, *extreme);
        }
        found.has_hole = found.has_hole | (reads & has_hole);
    }

    /// The square of a cell's greatest slope. A triangle has one side along each axis, and a patch is steepest at a corner,
    /// where two sides meet.
    #[inline(always)]
    fn steepness(&self, [c00, c01, c10, c11]: [F; 4], flags: F::I) -> F {
        let (near, far) = ((c10 - c00) * self.axes[0].per_unit, (c11 - c01) * self.axes[0].per_unit);
        let (left, right) = ((c01 - c00) * self.axes[1].per_unit, (c11 - c10) * self.axes[1].per_unit);
        let (near, far, left, right) = (near * near, far * far, left * left, right * right);
        let (main, anti) = ((near + right).max(far + left), (near + left).max(far + right));
        flags.has(TRIANGLES).select(flags.has(ANTI).select(anti, main), main.max(anti))
    }
}

/// The least and the greatest in three vectors of each row: at its start, at `middle` and at `last`. The final row starts
/// at `end`. Each row also prefetches that of a later site.
#[inline(always)]
fn extremes<S: Simd>(
    s: S,
    floats: &[f32],
    [middle, last, stride, end]: [u32; 4],
    (coming, ahead): (&[f32], usize),
) -> [f32; 2] {
    let (end, len) = (end as usize, end as usize + S::WIDTH);
    let [a, b, c] = [
        &floats[..len],
        &floats[middle as usize..middle as usize + len],
        &floats[last as usize..last as usize + len],
    ];
    let (mut low, mut high, mut at) = (s.splat(f32::INFINITY), s.splat(f32::NEG_INFINITY), 0);
    loop {
        (0..3 * S::WIDTH).step_by(16).for_each(|line| prefetch(coming, ahead + at + line));
        prefetch(coming, ahead + at + last as usize + S::WIDTH - 1);
        let [a, b, c] = [s.load(a, at), s.load(b, at), s.load(c, at)];
        (low, high) = (a.min(b).min(c).min(low), a.max(b).max(c).max(high));
        if at == end {
            return [-s.greatest(-low), s.greatest(high)];
        }
        at = end.min(at + stride as usize);
    }
}
