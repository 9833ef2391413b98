//! Finds the cells that a line may cross, a vector of strips at a time.
//!
//! A strip is a band of the grid across the line's longer axis in plan, one cell or one pyramid block wide.
//! The line touches about two cells or blocks of each. Strips where it clears their heights are skipped,
//! coarsest first, and the cells that remain get the exact test.

use super::HeightGrid;
use super::course::{Course, Stretch};
use super::pyramid::{Level, Pyramid};
use crate::lanes::Detail;
use crate::ray::{Crossings, Line};
use crate::simd::{Engine, Floats, Mask, Simd, dispatch, set_bits};

/// The strips of one level that were tested last.
#[derive(Clone, Copy)]
struct Window {
    first: i32,
    /// A bit for each strip that the line may cross in.
    open: u32,
}

impl HeightGrid {
    /// Offers every crossing that `crossings` may still want.
    pub(crate) fn trace(&self, engine: Engine, line: &Line, crossings: &mut Crossings<'_>) {
        dispatch!(engine, |s| self.trace_with(s, line, crossings));
    }

    #[inline(always)]
    fn trace_with<S: Simd>(&self, s: S, line: &Line, crossings: &mut Crossings<'_>) {
        let [x, y, z] = line.start;
        if self.may_be_under(x, y, z) {
            self.cross_start(line, self.find_one(x, z, Detail::Height), crossings);
            if crossings.is_done() {
                return;
            }
        }
        let Some(mut course) = Course::new(self, line, crossings) else { return };
        let (width, mut next) = (S::WIDTH as i32, course.first);
        let levels = self.useful_levels((course.last - next) as u32, S::WIDTH as u32);
        let mut windows = [Window { first: i32::MIN, open: 0 }; Pyramid::MAX_LEVELS];
        'strips: while next <= course.last {
            for (level, window) in levels.iter().zip(&mut windows).rev() {
                let strip = next >> level.shift;
                if strip >= window.first + width {
                    *window = Window { first: strip, open: open_strips(s, &course, level, strip) };
                }
                let ahead = window.open >> (strip - window.first);
                if ahead == 0 {
                    next = (window.first + width) << level.shift;
                    continue 'strips;
                }
                next = next.max((strip + ahead.trailing_zeros() as i32) << level.shift);
            }
            self.cross_strips(s, line, &mut course, next, crossings);
            if crossings.is_done() {
                return;
            }
            next += width;
        }
    }

    /// False only where the point is surely above the ground, or beside it.
    #[inline(always)]
    fn may_be_under(&self, x: f32, y: f32, z: f32) -> bool {
        let s = crate::simd::Scalar;
        let place = self.locate(s.splat(x), s.splat(z));
        let super::cell::Corners { c00, c01, c10, c11 } = self.corners(s, place.x.cell, place.z.cell);
        // NaN beside a hole, where the ground may be another cell's.
        let rounding = (c00.abs() + c01.abs() + c10.abs() + c11.abs()) * 1e-6;
        let above = s.splat(y).gt(c00.max(c01).max(c10.max(c11)) + rounding);
        (place.x.inside & place.z.inside & !above).any()
    }

    /// The levels worth testing for a course over this many strips of cells.
    #[inline(always)]
    fn useful_levels(&self, strips: u32, width: u32) -> &[Level] {
        let count = if strips < width { 0 } else { (strips / (2 * width)).max(1).ilog2() as usize / 2 + 1 };
        &self.pyramid.levels[..count.min(self.pyramid.levels.len())]
    }

    /// Tests a vector of strips of cells against their corners, then the cells that may be crossed exactly.
    #[inline(always)]
    fn cross_strips<S: Simd>(
        &self,
        s: S,
        line: &Line,
        course: &mut Course,
        first: i32,
        crossings: &mut Crossings<'_>,
    ) {
        let mut strips = course.strips(s, first, 0);
        while strips.live.any() {
            let [column, row] = strips.place(course);
            let stretch = strips.in_cell(course);
            let open = strips.live & !self.clears_cell(s, course, [column, row], stretch);
            if open.any() {
                let (columns, rows) = (s.spill_int(column.to_int()), s.spill_int(row.to_int()));
                let starts = s.spill(stretch.from);
                for lane in set_bits(open.bits()) {
                    if starts[lane] > course.end {
                        continue;
                    }
                    self.cross_cell(line, columns[lane] as usize, rows[lane] as usize, crossings);
                    if crossings.is_done() {
                        return;
                    }
                    course.shorten(crossings.reach());
                }
            }
            strips.step_across();
        }
    }

    /// Where the line is surely above or surely below a cell's surface throughout. False beside a hole.
    #[inline(always)]
    fn clears_cell<S: Simd>(
        &self,
        s: S,
        course: &Course,
        [column, row]: [S::F; 2],
        stretch: Stretch<S::F>,
    ) -> S::M {
        let super::cell::Corners { c00, c01, c10, c11 } = self.corners(s, column.to_int(), row.to_int());
        let (rise_x, rise_z) = (c10 - c00, c01 - c00);
        let twist = (c11 - c01) - rise_x;
        let [x, y, z] = course.tracks;
        let (u0, u1) = (x.at(stretch.from) - column, x.at(stretch.to) - column);
        let (v0, v1) = (z.at(stretch.from) - row, z.at(stretch.to) - row);
        let above0 = (y.at(stretch.from) - c00) - (u0 * rise_x + v0 * (rise_z + u0 * twist));
        let above1 = (y.at(stretch.to) - c00) - (u1 * rise_x + v1 * (rise_z + u1 * twist));
        // Along a line, a patch leaves its chord by a quarter of this at most. Triangles leave the patch by a
        // quarter of the twist.
        let folded = f32::from(u8::from(self.surface != super::Surface::Bilinear));
        let sag = twist.abs() * (((u1 - u0) * (v1 - v0)).abs() + folded) * 0.25;
        let steepness = rise_x.abs() + rise_z.abs() + twist.abs();
        let margin = sag + steepness * course.blur() + y.margin;
        (above0.gt(margin) & above1.gt(margin)) | (above0.lt(-margin) & above1.lt(-margin))
    }
}

/// A bit for each of a vector of strips in which the line is within the heights of a block that it touches.
#[inline(always)]
fn open_strips<S: Simd>(s: S, course: &Course, level: &Level, first: i32) -> u32 {
    let mut strips = course.strips(s, first, level.shift);
    let [low, high] = course.tracks[1].range(strips.stretch);
    let mut open = s.mask(0);
    while strips.live.any() {
        let [column, row] = strips.place(course);
        let block = row.to_int() * level.size[0] as u32 + column.to_int();
        let [least, greatest, ..] = s.gather_quads(level.ranges.as_flattened(), block << 1);
        open = open | (strips.live & low.le(greatest) & high.ge(least));
        strips.step_across();
    }
    open.bits()
}
