//! The range of heights, the steepest slope and the holes of the cells under a vector of sites, each on its own grid.

use super::outline::Outlines;
use super::storage::{CUT, HeightGrid};
use super::tile::{ANTI, Grids, TRIANGLES, Tiles};
use crate::simd::{Floats, Ints, Mask, NAN, Owners, Simd, prefetch, set_bits, step};

/// What the cells under a vector of sites hold. Its first three are those of an [`Area`](crate::batch::Area).
#[derive(Clone, Copy)]
pub(crate) struct Survey<F: Floats> {
    pub(crate) extremes: [F; 3],
    pub(crate) has_hole: F::M,
    /// For the borders at the least and the greatest x, and then z: the first and the last of the cells just beyond it that
    /// the site overlaps. They run backwards if there is none.
    pub(crate) beyond: [[F; 2]; 4],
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
    ) -> Survey<F> {
        let (none @ [least, most], [columns, rows], zero) =
            ([s.splat(f32::INFINITY), s.splat(f32::NEG_INFINITY)], outlines.counts, s.splat(0.0));
        let mut found = Survey { extremes: [least, most, zero], has_hole: s.mask(0), beyond: [none; 4] };
        // Heights alone are all among the corners of every second cell; and of every second row, where rows are alike.
        let (is_whole, ring) = (!(live & self.flagged()).any(), s.splat(-1.0));
        let stride = if wants_slopes || !is_whole { 1.0 } else { 2.0 };
        let (mut row, last_row) = (outlines.rows[0].max(ring), outlines.rows[1].min(rows));
        let mut going = live & row.le(last_row);
        let mut done = s.mask(0);
        if stride == 2.0 {
            done = step!(s, self.survey_runs(s, grids, (outlines, going), &mut found));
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
                step!(
                    s,
                    self.survey_row(s, grids, (cells, reads), (count, stride, wants_slopes), &mut found)
                );
            }
            (row, going) = (next, going & next.le(last_row));
        }
        found
    }

    /// Answers the upright rectangles on whole f32 grids that are a vector wide, and gives their lanes. A row of such a
    /// site's corners is one run of floats, which needs no gather.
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
        let mut done = (live
            & outlines.is_upright
            & !self.packing().0
            & len.ge(s.splat(S::WIDTH as f32))
            & north.le(south)
            & west.le(east))
        .bits();
        let [firsts, lasts, lens, strides] = [
            s.spill_int((north.to_int() * self.row_length() + west.to_int()) << 1),
            s.spill_int((south.to_int() * self.row_length() + west.to_int()) << 1),
            s.spill_int(len.to_int()),
            s.spill_int(self.row_length() << 2),
        ];
        let (mut lowest, mut highest) = (s.spill(found.extremes[0]), s.spill(found.extremes[1]));
        let run_of = |lane: usize| {
            [firsts[lane] as usize, lasts[lane] as usize, strides[lane] as usize, lens[lane] as usize]
        };
        for lane in set_bits(done) {
            let (grid, [mut start, last, stride, len]) = (grids.owner(lane), run_of(lane));
            if grid.has_holes() {
                done ^= 1 << lane;
                continue;
            }
            // Each row also prefetches that of a later lane.
            let next = (lane + 2) % S::WIDTH;
            let (coming, [mut ahead, _, step, width]) = (grids.owner(next).corner_floats(), run_of(next));
            let (mut low, mut high) = (s.splat(f32::INFINITY), s.splat(f32::NEG_INFINITY));
            loop {
                prefetch(coming, ahead);
                prefetch(coming, ahead.wrapping_add(width / 2));
                prefetch(coming, ahead.wrapping_add(width).wrapping_sub(1));
                let (run, mut at) = (&grid.corner_floats()[start..start + len], 0);
                let (mut least, mut most) =
                    (s.load(&run[len - S::WIDTH..], 0), s.load(&run[len - S::WIDTH..], 0));
                while at + S::WIDTH < len {
                    let heights = s.load(&run[at..at + S::WIDTH], 0);
                    (least, most, at) = (heights.min(least), heights.max(most), at + S::WIDTH);
                }
                (low, high) = (least.min(low), most.max(high));
                if start == last {
                    break;
                }
                (start, ahead) = (last.min(start + stride), ahead.wrapping_add(step));
            }
            (lowest[lane], highest[lane]) = (-s.greatest(-low), s.greatest(high));
        }
        (found.extremes[0], found.extremes[1]) = (s.load(&lowest, 0), s.load(&highest, 0));
        s.mask(done)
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
