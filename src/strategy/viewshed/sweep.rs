//! The sweep of a wedge: a quarter of the turn around an eye, a row of points at a time.
//!
//! A fan of rays keeps the steepest slope to the ground that each has crossed, as in the R2 algorithm. A point is seen if
//! it rises above the horizon between the two rays beside it. XDraw instead hands the horizon from point to point, which
//! blurs it with every row; here it is interpolated only when the rays double.

use wide::u8x16;

use super::bands::{Bands, SIDE, Source, layout, slot};
use super::rows::{Rows, float};
use crate::batch::{Eye, Sight};
use crate::math::lesser;
use crate::simd::{Floats, Ints, MAX_WIDTH, Mask, Simd, enter, step};

/// The floats that a sweep needs for its horizons, if no row is further than this.
pub(super) fn room(distance: usize) -> usize {
    (SIDE + 2) * pitch(Sight::rays(distance))
}

/// The floats of one horizon, with room for the vectors that overshoot it.
#[inline(always)]
fn pitch(rays: usize) -> usize {
    rays.next_multiple_of(MAX_WIDTH) + 3 * MAX_WIDTH
}

/// Some of those that have as many rays.
#[derive(Clone, Copy)]
struct Run<'a> {
    sight: Sight,
    eye: Eye,
    rows: &'a Rows,
    /// How many rows the sweep passed before `rows`.
    passed: usize,
    first: usize,
    end: usize,
    /// The gaps between the rays.
    rays: usize,
    heights: &'a [f32],
}

/// Places in a table: the value before each, and its share of the way to the next.
#[derive(Clone, Copy)]
struct Places<F: Floats>(F::I, F);

impl<F: Floats> Places<F> {
    /// They are kept between 0 and `end`, and no value after `most + 1` is read.
    #[inline(always)]
    fn new(at: F, end: F, most: u32) -> Self {
        let at = at.max(at.splat(0.0)).min(end);
        let before = at.to_int().at_most(most);
        Self(before, at - before.to_float())
    }

    #[inline(always)]
    fn within(at: F) -> Self {
        Self(at.to_int(), at - at.to_int().to_float())
    }

    /// The first lane's value is number `first`, which is at `at` in the table.
    #[inline(always)]
    fn interpolate<S: Simd<F = F, I = F::I>>(
        self,
        s: S,
        table: &[f32],
        [at, first]: [u32; 2],
        are_close: bool,
    ) -> F {
        let [low, high] = s.gather_run(table, [at, first], self.0, are_close);
        low + (high - low) * self.1
    }
}

/// `side` is 1 for the rows from the eye's on, and -1 for those from the eye's back.
#[inline(always)]
pub(super) fn sweep<S: Simd>(
    s: S,
    (sight, eye, side): (&Sight, &Eye, isize),
    horizons: &mut [f32],
    (bands, source): (&mut Bands, &mut Source<'_, '_>),
) {
    let (layout @ [stride, _], [x, z], mut rows) = (layout(sight.size), eye.place, Rows::default());
    let nearest = z as usize + usize::from(side > 0 && float(z as usize) < z);
    let reach = eye.radius * 1.0001 / sight.spacing[1] - (float(nearest) - z).abs() + 1.0;
    let total = (if side > 0 { sight.size[1] - nearest } else { nearest + usize::from(z >= 0.0) })
        .min(reach as usize);
    let ((horizon, before), mut rays) =
        (horizons.split_at_mut(horizons.len() / (SIDE + 2)), Sight::FIRST_RAYS);
    horizon[..MAX_WIDTH].fill(Sight::NO_HORIZON);
    // Rows are taken from the eye's on, not a band at a time, so that all observers' loops are as long, and are predicted.
    for passed in (0..total).step_by(SIDE) {
        let (row, last) = (nearest.wrapping_add_signed(passed as isize * side), SIDE.min(total - passed));
        let held = [row / SIDE, row.wrapping_add_signed((last - 1) as isize * side) / SIDE];
        let slots = [slot(layout, held[0]), slot(layout, held[1])];
        step!(s, rows.measure(s, (sight, eye, side), row, (slots, stride)));
        // The rays beside the last that are needed reach a few columns further.
        let furthest = float(passed + last);
        let widest = lesser(furthest, (eye.radius * eye.radius).sqrt() / sight.spacing[0]);
        let columns = (x - widest - 4.0) as usize..sight.size[0].min((x + widest + 5.0) as usize);
        bands.hold(layout, held[0], columns.clone(), source);
        bands.hold(layout, held[1], columns, source);
        let ((heights, counts), mut first) = (bands.tables(), 0);
        let is_plain = sight.drop == 0.0 && x >= furthest && x + furthest < float(sight.size[0] - 1);
        while first < last {
            if rays < Sight::rays(passed + first) {
                step!(s, double(s, horizon, rays));
                rays *= 2;
            }
            let end = if passed + first == 0 { last.min(Sight::FIRST_ROWS) } else { last };
            let run = Run { sight: *sight, eye: *eye, rows: &rows, passed, first, end, rays, heights };
            match is_plain {
                true => enter!(s, run.pass::<S, true>(s, horizon, before, counts)),
                false => enter!(s, run.pass::<S, false>(s, horizon, before, counts)),
            }
            first = end;
        }
    }
}

/// Adds 1 to each of a vector's counts that has a bit, up to 255.
#[inline(always)]
fn count(counts: &mut [u8], bits: u32) {
    /// A byte for each bit.
    static ONES: [u64; 256] = {
        let (mut table, mut bits) = ([0; 256], 1);
        while bits < 256 {
            (table[bits], bits) = (table[bits / 2] << 8 | (bits % 2) as u64, bits + 1);
        }
        table
    };
    let (ones, mut sums) = ([ONES[bits as usize & 255], ONES[(bits >> 8) as usize & 255]], [0; MAX_WIDTH]);
    sums[..counts.len()].copy_from_slice(counts);
    let sums = u8x16::from_array(sums).saturating_add(bytemuck::must_cast(ones));
    counts.copy_from_slice(&sums.to_array()[..counts.len()]);
}

/// Puts a ray between each two.
#[inline(always)]
fn double<S: Simd>(s: S, horizon: &mut [f32], rays: usize) {
    for at in (0..=2 * rays / S::WIDTH).rev().map(|vector| vector * S::WIDTH) {
        let places = Places::within(s.lane_numbers(at % 2).to_float() * 0.5);
        let values = places.interpolate(s, horizon, [at as u32 / 2, 0], true);
        s.store(horizon, at, values);
    }
}

impl Run<'_> {
    /// Takes the `horizon` over the rows, and counts the points that are seen. `before` is room for the horizon as it was
    /// before each. All rays go first, as a load that spans two fresh stores must wait for both to retire. A `PLAIN` run is on
    /// a flat world, and none of its rays leaves the map.
    #[inline(always)]
    fn pass<S: Simd, const PLAIN: bool>(
        self,
        s: S,
        horizon: &mut [f32],
        before: &mut [f32],
        counts: &mut [u8],
    ) {
        let (mut ends, [across, along]) = ([self.end as u32 + 1; MAX_WIDTH], self.sight.spacing);
        let is_inside = PLAIN && float(self.passed + self.end) * (across + along) <= self.eye.radius;
        for vector in 0..(self.rays + 1).div_ceil(S::WIDTH) {
            if vector % S::WIDTH == 0 && !is_inside {
                ends = s.spill_int(step!(s, self.ends::<S, PLAIN>(s, vector)));
            }
            let (ray, end) = (vector * S::WIDTH, ends[vector % S::WIDTH] as usize);
            if end > self.first {
                step!(s, Self { end: end - 1, ..self }.raise::<S, PLAIN>(s, ray, horizon, before));
            }
        }
        // A row's vectors are too few for a loop of their own, so it is the rows that come one after another.
        for offset in (0..).step_by(S::WIDTH) {
            let mut rows = 0;
            for at in s.vectors(SIDE) {
                rows |= s.load(&self.rows.count, at).gt(s.splat(float(offset))).bits() << at;
            }
            match rows & ((1 << self.end) - (1 << self.first)) {
                0 => break,
                rows => step!(s, self.count_seen::<S, PLAIN>(s, (rows, offset), before, counts)),
            }
        }
    }

    /// For each vector of rays from this one on, the first row with no point that needs it, or one past the run's end. A ray
    /// that has left the disc or the map never comes back.
    #[inline(always)]
    fn ends<S: Simd, const PLAIN: bool>(&self, s: S, vector: usize) -> S::I {
        let ([x, _], [across, along], half) = (self.eye.place, self.sight.spacing, float(self.rays) * 0.5);
        let right = (s.lane_numbers(vector) * S::WIDTH as u32).to_float() - half;
        let left = -right - (S::WIDTH - 1) as f32;
        // A point needs the ray beyond it.
        let turn = ((right.max(left) - (1.25 + half * 1e-6)) / half).max(s.splat(0.0));
        // In squares, so that it overflows where the rows' chords do. NaN is no limit.
        let square = (turn * across) * (turn * across) + along * along;
        let mut reach = (s.splat(self.eye.radius * self.eye.radius) / square).sqrt().min(s.splat(f32::MAX));
        if !PLAIN {
            reach = (right.gt(left).select(s.splat(float(self.sight.size[0] - 1) - x), x).max(s.splat(0.0))
                / turn)
                .min(reach);
        }
        (reach * 1.0001 + (1.0 - float(self.passed))).clamp(0.0, float(self.end + 1)).to_int()
    }

    /// How far a point of a row that is so many columns aside is above the eye, if on a flat world it is `rise`.
    #[inline(always)]
    fn curved<F: Floats, const PLAIN: bool>(&self, at: usize, rise: F, aside: F) -> F {
        let aside = aside * self.sight.spacing[0];
        if PLAIN || self.sight.drop == 0.0 {
            rise
        } else {
            rise - (aside * aside + self.rows.square[at]) * self.sight.drop
        }
    }

    /// Where rays cross a row, so many columns aside.
    #[inline(always)]
    fn crossings<F: Floats, const PLAIN: bool>(&self, aside: F) -> Places<F> {
        let (at, last) = (aside + self.eye.place[0], self.sight.size[0] as u32 - 1);
        if PLAIN { Places::within(at) } else { Places::new(at, at.splat(last as f32), last - 1) }
    }

    /// Raises the horizon of a vector of rays to the ground where they cross each row. The first ray's places are found for
    /// all rows at once, so that no load waits for its row's arithmetic.
    #[inline(always)]
    fn raise<S: Simd, const PLAIN: bool>(&self, s: S, ray: usize, horizon: &mut [f32], before: &mut [f32]) {
        let (half, rows) = (float(self.rays) * 0.5, self.rows);
        let (turns, mut firsts, mut starts) =
            ((s.lane_numbers(ray).to_float() - half) / half, [0; SIDE], rows.start);
        for at in s.vectors(SIDE).filter(|_| S::WIDTH > 4) {
            let places =
                self.crossings::<_, PLAIN>(s.load(&rows.distance, at) * ((float(ray) - half) / half));
            s.store_int(&mut firsts, at, places.0);
            s.store_int(&mut starts, at, places.0 + s.load_int(&rows.start, at));
        }
        // Until just before they double, the rays are less than a column apart. Only eight lanes gain by that.
        let close = (self.rays / Sight::FIRST_RAYS * (Sight::FIRST_ROWS - 1)).saturating_sub(self.passed);
        let close = if S::WIDTH == 8 { close.max(self.first).min(self.end) } else { self.first };
        let mut state = (s.load(horizon, ray), &mut before[ray + self.first * pitch(self.rays)..]);
        state = Self { end: close, ..*self }.climb::<S, PLAIN>(s, (turns, true), [&starts, &firsts], state);
        state =
            Self { first: close, ..*self }.climb::<S, PLAIN>(s, (turns, false), [&starts, &firsts], state);
        s.store(state.1, 0, state.0);
        s.store(horizon, ray, state.0);
    }

    /// The loop of [`raise`](Self::raise). Gives the steepest slopes, and what is left of `before`.
    #[inline(always)]
    fn climb<'b, S: Simd, const PLAIN: bool>(
        self,
        s: S,
        (turns, are_close): (S::F, bool),
        [starts, firsts]: [&[u32; SIDE]; 2],
        (mut steepest, mut before): (S::F, &'b mut [f32]),
    ) -> (S::F, &'b mut [f32]) {
        for at in self.first..self.end.min(SIDE) {
            let (row, aside);
            ((row, before), aside) = (before.split_at_mut(pitch(self.rays)), turns * self.rows.distance[at]);
            s.store(&mut row[..S::WIDTH], 0, steepest);
            let ground = self.crossings::<_, PLAIN>(aside).interpolate(
                s,
                self.heights,
                [starts[at], firsts[at]],
                are_close,
            );
            steepest = (self.curved::<_, PLAIN>(at, ground - self.eye.y, aside) * self.rows.hiding[at])
                .max(steepest);
        }
        (steepest, before)
    }

    /// Counts those of a vector of each row's points that are in the wedge and above its horizon.
    #[inline(always)]
    fn count_seen<S: Simd, const PLAIN: bool>(
        &self,
        s: S,
        (wanted, offset): (u32, usize),
        before: &[f32],
        counts: &mut [u8],
    ) {
        let (Self { rows, eye, heights, .. }, half) = (*self, float(self.rays) * 0.5);
        let (lanes, [x, y]) = (s.lane_numbers(offset).to_float(), [eye.place[0], eye.y - self.sight.target]);
        let counts = &mut counts[..heights.len()];
        let ([mut firsts, mut starts, mut points, mut lives, mut seen], mut steps) =
            ([[0; SIDE]; 5], [0.0; SIDE]);
        for at in s.vectors(SIDE) {
            let (column, step) = (
                s.load(&rows.column, at) + float(offset),
                s.load(&rows.per_row, at) * (half * Sight::INSIDE),
            );
            let first = if S::WIDTH > 4 { ((column - x) * step + half).to_int() } else { s.splat_int(0) };
            let live = (s.load(&rows.count, at) - float(offset)).clamp(0.0, S::WIDTH as f32).to_int();
            s.store(&mut steps, at, step);
            s.store_int(&mut firsts, at, first);
            s.store_int(&mut starts, at, first + s.lane_numbers(at) * pitch(self.rays) as u32);
            s.store_int(&mut points, at, column.to_int() + s.load_int(&rows.start, at));
            s.store_int(&mut lives, at, (s.splat_int(1) << live) - 1);
        }
        // A wedge widens and its disc then narrows, so the rows with a point here adjoin.
        let range = wanted.trailing_zeros() as usize..SIDE.min(wanted.ilog2() as usize + 1);
        for at in range.clone() {
            let (aside, point) = (lanes + rows.column[at] - x, points[at] as usize);
            let heights = &heights[point..point + S::WIDTH];
            let rays = Places::within(aside * steps[at] + half);
            let hidden = rays.interpolate(s, before, [starts[at], firsts[at]], false);
            let slope = self.curved::<_, PLAIN>(at, s.load(heights, 0) - y, aside) * rows.per_row[at];
            seen[at] = slope.ge(hidden).bits();
        }
        // Apart, as the loop above is bound by the length of its chain of operations.
        for at in range {
            let point = points[at] as usize;
            count(&mut counts[point..point + S::WIDTH], seen[at] & lives[at]);
        }
    }
}
