//! A line clipped to a grid's box, in f32 and in units of cells, with margins that cover the rounding.
//!
//! A place on it is a *share*, from 0 where it enters the box to 1 where it leaves or ends. So f32 stays
//! precise however far away the line began.

use glam::DVec3;

use super::axis::Axis;
use super::storage::HeightGrid;
use crate::geometry::{Intersections, Line, ROUNDING};
use crate::math::{greater, lesser, widen};
use crate::simd::{Floats, Ints, Mask, Scalar, Simd};

/// A relative error of sixteen f32 roundings, which is more than any coordinate here goes through.
pub(super) const COARSE: f32 = 8.0 * f32::EPSILON;

/// One coordinate of the clipped ray: `start + share * change`. The true one is within `margin` of that.
#[derive(Clone, Copy)]
pub(super) struct Track {
    pub(super) start: f32,
    pub(super) change: f32,
    /// The reciprocal of the change, for x and z, whose change is never let be zero.
    per_cell: f32,
    pub(super) margin: f32,
}

/// An interval of shares. Empty if `from` is the greater.
#[derive(Clone, Copy)]
pub(super) struct Stretch<F> {
    pub(super) from: F,
    pub(super) to: F,
}

impl Axis {
    /// The greatest error, in cells, of a place that is worked out in f32, given that the grid's lines are
    /// rounded too.
    #[inline(always)]
    pub(super) fn doubt(&self) -> f32 {
        COARSE * self.samples as f32 + f32::EPSILON * self.origin.abs() * self.per_unit
    }
}

impl Track {
    #[inline(always)]
    pub(super) fn at<F: Floats>(self, share: F) -> F {
        share * self.change + self.start
    }

    /// The least and the greatest that the coordinate may be within a stretch.
    #[inline(always)]
    pub(super) fn range<F: Floats>(self, stretch: Stretch<F>) -> [F; 2] {
        let (from, to) = (self.at(stretch.from), self.at(stretch.to));
        [from.min(to) - self.margin, from.max(to) + self.margin]
    }

    /// The slab test: the part of a stretch in which the coordinate may be from `low` to `low + size`.
    #[inline(always)]
    fn narrow<F: Floats>(self, stretch: Stretch<F>, low: F, size: f32) -> Stretch<F> {
        let at_low = (low - (self.start + self.margin)) * self.per_cell;
        let at_high = (low - (self.start - self.margin - size)) * self.per_cell;
        Stretch { from: at_low.min(at_high).max(stretch.from), to: at_low.max(at_high).min(stretch.to) }
    }
}

/// Strips are numbered in the order of travel. For a ray that runs against its axis, cell `k` is strip
/// `-1 - k`.
#[derive(Clone, Copy)]
pub(super) struct ClippedRay {
    /// Along x and z in cells, and along y in world units.
    pub(super) tracks: [Track; 3],
    /// An arc is `share * (1 - share)` times this above its track along y, which is its chord.
    arch: f32,
    /// Whichever of x and z changes more, mirrored so that it rises, and the other of the two.
    along: Track,
    across: Track,
    along_z: bool,
    /// The last cell across.
    edge: i32,
    /// The first and last strip of cells.
    pub(super) first: i32,
    pub(super) last: i32,
    /// The share beyond which nothing is wanted.
    pub(super) end: f32,
    /// The line's `t` at shares 0 and 1.
    times: [f64; 2],
}

/// A vector of strips, each with a cursor on one of the cells or blocks that the line touches in it.
pub(super) struct Strips<F: Floats> {
    along: F,
    across: F,
    last_across: F,
    pub(super) stretch: Stretch<F>,
    /// Where the cursor is on the grid and the line may touch what it points at.
    pub(super) live: F::M,
}

impl ClippedRay {
    /// `None` if no intersection that is wanted can be in the grid's box.
    #[inline(always)]
    pub(super) fn new(grid: &HeightGrid, line: &Line, intersections: &Intersections<'_>) -> Option<Self> {
        let bounds = grid.extent()?;
        let (min, max) = (widen(bounds.min).to_array(), widen(bounds.max).to_array());
        let mut furthest = 0.0;
        for axis in 0..3 {
            furthest += greater(max[axis] - line.origin[axis], line.origin[axis] - min[axis]);
        }
        let slack = furthest * ROUNDING;
        let (mut enter, mut exit) = (intersections.from(), intersections.reach());
        let inside = |point: [f64; 3]| {
            (0..3).fold(true, |inside, axis| inside & (point[axis] >= min[axis]) & (point[axis] <= max[axis]))
        };
        if line.is_curved() {
            let slack = slack + line.origin[1].abs() * ROUNDING;
            let span = line.span_within([DVec3::from(min) - slack, DVec3::from(max) + slack]);
            (enter, exit) = (greater(span[0], enter), lesser(span[1], exit));
        // Most sight lines need no clipping, and its divisions would hold up all that follows.
        } else if !(inside(line.origin) & inside(line.at(exit))) {
            // The patch test's error in height follows the height itself, not only the distance from the
            // origin.
            let slacks = [slack, slack + line.origin[1].abs() * ROUNDING, slack];
            for (axis, slack) in slacks.into_iter().enumerate() {
                let per_unit = 1.0 / line.direction[axis];
                let at_low = (min[axis] - line.origin[axis] - slack) * per_unit;
                let at_high = (max[axis] - line.origin[axis] + slack) * per_unit;
                enter = greater(lesser(at_low, at_high), enter);
                exit = lesser(greater(at_low, at_high), exit);
            }
        }
        if enter > exit {
            return None;
        }
        let start = line.at(enter);
        let change = |axis: usize| (exit - enter) * line.direction[axis];
        let in_cells = |axis: usize, lines: &Axis| {
            let (per_unit, count) = (f64::from(lines.per_unit), lines.samples as f32);
            let margin = lines.doubt() + (2.0 * slack * per_unit) as f32;
            if margin > count {
                // The rounding is wider than the grid, so every cell is in reach.
                return Track { start: 0.0, change: 1.0, per_cell: 1.0, margin: count };
            }
            let change = (change(axis) * per_unit) as f32;
            let change = if change.abs() < f32::EPSILON { f32::EPSILON } else { change };
            Track {
                start: ((start[axis] - min[axis]) * per_unit) as f32,
                change,
                per_cell: 1.0 / change,
                margin,
            }
        };
        let (x, z) = (in_cells(0, &grid.x), in_cells(2, &grid.z));
        let (height, rise) =
            (start[1] as f32, ((exit - enter) * line.heading(0.5 * (enter + exit)).y) as f32);
        let arch = (line.bend[1] * (enter - exit) * (exit - enter)) as f32;
        let slack =
            if line.is_curved() { slack + (exit * line.direction[1]).abs() * ROUNDING } else { slack };
        let margin =
            COARSE * (height.abs() + rise.abs() + arch.abs()) + (2.0 * slack) as f32 + f32::MIN_POSITIVE;

        let along_z = z.change.abs() > x.change.abs();
        let (columns, rows) = (grid.columns() as i32 - 1, grid.rows() as i32 - 1);
        // By index, as a branch would go wrong half of the time.
        let (tracks, counts, along) = ([x, z], [columns, rows], usize::from(along_z));
        let (along, across, count, count_across) =
            (tracks[along], tracks[1 - along], counts[along], counts[1 - along]);
        let [low, high] = along.range(Stretch { from: Scalar.splat(0.0), to: Scalar.splat(1.0) });
        let cell = |at: <Scalar as Simd>::F| at.clamp(0.0, (count - 1) as f32).0 as i32;
        let (low, high, sign) = (cell(low), cell(high), along.change.signum());
        let (first, last) = std::hint::select_unpredictable(sign > 0.0, (low, high), (!high, !low));
        Some(Self {
            tracks: [x, Track { start: height, change: rise, per_cell: 0.0, margin }, z],
            arch,
            along: Track {
                start: sign * along.start,
                change: sign * along.change,
                per_cell: sign * along.per_cell,
                ..along
            },
            across,
            along_z,
            edge: count_across - 1,
            first,
            last,
            end: 1.0,
            times: [enter, exit],
        })
    }

    /// For an arc, how far it is above its track at each end of a stretch, and the most that it strays from the straight
    /// line between those.
    #[inline(always)]
    pub(super) fn bulge<F: Floats>(&self, Stretch { from, to }: Stretch<F>) -> Option<[F; 3]> {
        if self.arch == 0.0 {
            return None;
        }
        let stray = (to - from) * (to - from) * (0.25 * self.arch.abs());
        Some([(from - from * from) * self.arch, (to - to * to) * self.arch, stray])
    }

    /// Its heights at each end of a stretch, and how far the true ones may be from the straight line between those.
    #[inline(always)]
    pub(super) fn heights<F: Floats>(&self, stretch: Stretch<F>) -> [F; 3] {
        let y = self.tracks[1];
        let [from, to, margin] = [y.at(stretch.from), y.at(stretch.to), stretch.to.splat(y.margin)];
        match self.bulge(stretch) {
            Some(bulge) => [from + bulge[0], to + bulge[1], margin + bulge[2]],
            None => [from, to, margin],
        }
    }

    /// The error in height that the margins in plan cause, for each unit of a cell's steepness.
    #[inline(always)]
    pub(super) fn blur(&self) -> f32 {
        let margin = self.along.margin + self.across.margin;
        4.0 * margin * (1.0 + margin)
    }

    /// Drops what lies beyond the line's `t`.
    #[inline(always)]
    pub(super) fn shorten(&mut self, t: f64) {
        let [enter, exit] = self.times;
        if t < exit {
            self.end = ((t - enter) / (exit - enter)) as f32 + COARSE;
            let furthest = self.along.start + self.end * self.along.change + self.along.margin;
            self.last = self.last.min(furthest as i32);
        }
    }

    /// A vector of strips `1 << shift` cells wide, each at the first cell or block that the line touches.
    #[inline(always)]
    pub(super) fn strips<S: Simd>(&self, s: S, first: i32, shift: u32) -> Strips<S::F> {
        // The reciprocal of a power of two, written as an exponent to save a division.
        let (size, per_cell) = ((1 << shift) as f32, f32::from_bits((127 - shift) << 23));
        let strip = s.lane_numbers(0).to_float() + first as f32;
        let stretch =
            self.along.narrow(Stretch { from: s.splat(0.0), to: s.splat(self.end) }, strip * size, size);
        let [low, high] = self.across.range(stretch);
        let edge = (self.edge >> shift) as f32;
        let last = s.splat((self.last >> shift) as f32);
        Strips {
            // Undoes the mirroring: strip `-1 - k` is cell `k`.
            along: (strip.min(last) + 0.5).abs() - 0.5,
            across: (low * per_cell).clamp(0.0, edge).to_int().to_float(),
            last_across: (high * per_cell).clamp(0.0, edge).to_int().to_float(),
            stretch,
            live: strip.le(last) & stretch.from.le(stretch.to),
        }
    }
}

impl<F: Floats> Strips<F> {
    /// The column and row of each cell or block.
    #[inline(always)]
    pub(super) fn place(&self, ray: &ClippedRay) -> [F; 2] {
        let along_z = self.along.splat(f32::from(u8::from(ray.along_z))).gt(self.along.splat(0.0));
        [along_z.select(self.across, self.along), along_z.select(self.along, self.across)]
    }

    /// The stretch within each cell or block, which is `size` cells wide.
    #[inline(always)]
    pub(super) fn within(&self, ray: &ClippedRay, size: f32) -> Stretch<F> {
        ray.across.narrow(self.stretch, self.across * size, size)
    }

    /// Keeps only the masked strips. The others point at the grid's corner, so that their gathers miss no
    /// cache.
    #[inline(always)]
    pub(super) fn only(self, mask: F::M) -> Self {
        let live = self.live & mask;
        let (along, last_across) = (live.select(self.along, 0.0), live.select(self.last_across, 0.0));
        Self { along, across: self.across.min(last_across), last_across, live, ..self }
    }

    /// Moves on to each strip's next cell or block. One that has no more stays put, so that its gather
    /// misses no cache.
    #[inline(always)]
    pub(super) fn step_across(&mut self) {
        self.live = self.live & self.across.lt(self.last_across);
        self.across = (self.across + 1.0).min(self.last_across);
    }
}
