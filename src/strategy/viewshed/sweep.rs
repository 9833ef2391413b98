//! The sweep of a wedge: a quarter of the turn around an eye, a row of points at a time.
//!
//! A fan of rays keeps the steepest slope to the ground that each has crossed, as in the R2 algorithm. A point is seen if
//! it rises above the horizon between the two rays beside it. XDraw instead hands the horizon from point to point, which
//! blurs it with every row; here it is interpolated only when the rays double.

use super::bands::{Bands, SIDE, Source, layout};
use crate::batch::{Eye, Sight};
use crate::math::{greater, lesser};
use crate::simd::{Floats, Ints, MAX_WIDTH, Mask, Simd, enter, step};

/// The floats that a sweep needs for its horizons, if no row is further than this.
pub(super) fn room(distance: f32) -> usize {
    (SIDE + 1) * pitch(Sight::rays(distance))
}

/// The floats of one horizon, with room for the vectors that overshoot it.
#[inline(always)]
fn pitch(rays: usize) -> usize {
    rays.next_multiple_of(MAX_WIDTH) + 3 * MAX_WIDTH
}

/// How an eye sees the rows of a band.
#[derive(Default)]
struct Rows {
    /// In rows; its reciprocal; and its square in the world.
    distance: [f32; SIDE],
    per_row: [f32; SIDE],
    square: [f32; SIDE],
    /// How far to each side its points go, in columns. NaN beyond the disc.
    width: [f32; SIDE],
    /// The columns from the first up to the second hold those.
    columns: [[u32; SIDE]; 2],
}

/// Some rows of a band that have as many rays, in the order of the sweep.
#[derive(Clone, Copy)]
struct Run<'a> {
    sight: &'a Sight,
    eye: &'a Eye,
    rows: &'a Rows,
    /// The first one's place in the band, the step to the next, and their count.
    first: usize,
    side: isize,
    len: usize,
    /// The gaps between the rays.
    rays: usize,
    /// The band's, so many to a row.
    heights: &'a [f32],
    stride: usize,
}

/// Places in a table: the value before each, and its share of the way to the next.
#[derive(Clone, Copy)]
struct Places<F: Floats>(F::I, F);

impl<F: Floats> Places<F> {
    /// No value after `most + 1` is read.
    #[inline(always)]
    fn new(at: F, most: u32) -> Self {
        let before = at.to_int().at_most(most);
        Self(before, at - before.to_float())
    }

    #[inline(always)]
    fn interpolate<S: Simd<F = F, I = F::I>>(self, s: S, table: &[f32]) -> F {
        let [low, high] = s.gather_run(table, self.0);
        low + (high - low) * self.1
    }
}

/// `side` is 1 for the rows from the eye's on, and -1 for those before.
#[inline(always)]
pub(super) fn sweep<S: Simd>(
    s: S,
    (sight, eye, side): (&Sight, &Eye, isize),
    horizons: &mut [f32],
    (bands, source): (&mut Bands, &mut Source<'_, '_>),
) {
    let (layout @ [stride, _], end, mut rows) = (layout(sight.size), sight.size[1], Rows::default());
    let (mut row, mut rays) = ((eye.place[1].ceil() as isize + side.min(0)) as usize, Sight::FIRST_RAYS);
    row = if side < 0 && row == end { row - 1 } else { row };
    let ((horizon, before), mut doubles_at) =
        (horizons.split_at_mut(horizons.len() / (SIDE + 1)), Sight::FIRST_ROWS as f32);
    horizon[..MAX_WIDTH].fill(Sight::NO_HORIZON);
    while row < end {
        let (band, widest) = (row / SIDE, step!(s, rows.measure(s, sight, eye, row / SIDE)));
        if rows.width[row % SIDE].is_nan() {
            return;
        }
        // The rays beside the last that are needed reach a few columns further.
        let columns =
            (eye.place[0] - widest - 6.0) as usize..sight.size[0].min((eye.place[0] + widest + 7.0) as usize);
        let (heights, counts) = bands.band(layout, band, columns, source);
        while row / SIDE == band && row < end {
            let (first, mut len) = (row % SIDE, 0);
            if rows.width[first].is_nan() {
                return;
            }
            while rows.distance[first] >= doubles_at {
                step!(s, double(s, horizon, rays));
                (rays, doubles_at) = (2 * rays, 2.0 * doubles_at);
            }
            while row / SIDE == band
                && row < end
                && rows.distance[row % SIDE] < doubles_at
                && !rows.width[row % SIDE].is_nan()
            {
                (row, len) = (row.wrapping_add_signed(side), len + 1);
            }
            let run = Run { sight, eye, rows: &rows, first, side, len, rays, heights, stride };
            match sight.drop == 0.0 {
                true => enter!(s, run.pass::<S, false>(s, horizon, before, counts)),
                false => enter!(s, run.pass::<S, true>(s, horizon, before, counts)),
            }
        }
    }
}

/// Puts a ray between each two.
#[inline(always)]
fn double<S: Simd>(s: S, horizon: &mut [f32], rays: usize) {
    for at in (0..=2 * rays / S::WIDTH).rev().map(|vector| vector * S::WIDTH) {
        let values = Places::new(s.lane_numbers(at).to_float() * 0.5, rays as u32).interpolate(s, horizon);
        s.store(horizon, at, values);
    }
}

impl Rows {
    /// Gives the greatest width.
    #[inline(always)]
    fn measure<S: Simd>(&mut self, s: S, sight: &Sight, eye: &Eye, band: usize) -> f32 {
        let ([x, z], columns, mut widest) = (eye.place, sight.size[0] as f32, s.splat(0.0));
        for at in s.vectors(SIDE) {
            let distance = (s.lane_numbers(band * SIDE + at).to_float() - z).abs();
            let square = (distance * sight.spacing[1]) * (distance * sight.spacing[1]);
            let chord = (s.splat(eye.radius * eye.radius) - square).sqrt() / sight.spacing[0];
            // Without its diagonals, the wedge ends at the float before them.
            let before = distance.gt(s.splat(0.0)).select((distance.to_bits() - 1).as_float_bits(), -1.0);
            let width = (if sight.has_diagonals { distance } else { before }).min(chord);
            let reach = width.max(s.splat(0.0)) + (0.01 + x * 1e-6);
            s.store(&mut self.distance, at, distance);
            s.store(&mut self.per_row, at, s.splat(1.0) / distance.max(s.splat(1e-6)));
            s.store(&mut self.square, at, square);
            s.store(&mut self.width, at, width);
            s.store_int(&mut self.columns[0], at, (-reach + x + 1.0).clamp(0.0, columns).to_int());
            s.store_int(&mut self.columns[1], at, (reach + x + 1.0).clamp(0.0, columns).to_int());
            widest = reach.max(widest);
        }
        s.greatest(widest)
    }
}

impl Run<'_> {
    /// Takes the `horizon` over the rows, and counts the points that are seen. `before` is room for the horizon as it was
    /// before each. All rays go first, as a load that spans two fresh stores must wait for both to retire.
    #[inline(always)]
    fn pass<S: Simd, const CURVED: bool>(
        self,
        s: S,
        horizon: &mut [f32],
        before: &mut [f32],
        counts: &mut [u32],
    ) {
        // A ray that has left the disc or the map never comes back, and so is never needed again.
        let (x, width, half) =
            (self.eye.place[0], greater(self.rows.width[self.first], 0.0), self.rays as f32 * 0.5);
        let ray = |aside: f32| (half + half * (aside * self.rows.per_row[self.first])) as usize;
        let first = ray(-lesser(width, greater(x, 0.0))).saturating_sub(2);
        let last = ray(lesser(width, greater((self.sight.size[0] - 1) as f32 - x, 0.0))) + 3;
        let [first, last] =
            if self.rows.distance[self.first] < Sight::NEAREST { [0, self.rays] } else { [first, last] };
        for vector in first / S::WIDTH..=last.min(self.rays) / S::WIDTH {
            let mut steepest = s.load(horizon, vector * S::WIDTH);
            step!(s, self.raise::<S, CURVED>(s, vector * S::WIDTH, &mut steepest, before));
            s.store(horizon, vector * S::WIDTH, steepest);
        }
        // A row's vectors are too few for a loop of their own, so it is the rows that come one after another.
        let ends = [self.row(0), self.row(self.len - 1)];
        let widest = (ends[0].min(ends[1])..=ends[0].max(ends[1]))
            .map(|at| self.rows.columns[1][at] - self.rows.columns[0][at])
            .max();
        for offset in s.vectors(widest.unwrap_or(0) as usize) {
            step!(s, self.count_seen::<S, CURVED>(s, offset, before, counts));
        }
    }

    #[inline(always)]
    fn row(&self, step: usize) -> usize {
        self.first.wrapping_add_signed(step as isize * self.side) % SIDE
    }

    /// The slope of a `rise` to a point of a row that is so many columns aside.
    #[inline(always)]
    fn slope<F: Floats, const CURVED: bool>(&self, at: usize, rise: F, aside: F) -> F {
        let aside = aside * self.sight.spacing[0];
        (if CURVED { rise - (aside * aside + self.rows.square[at]) * self.sight.drop } else { rise })
            * self.rows.per_row[at]
    }

    /// Raises the horizon of a vector of rays to the ground where they cross each row. It is software-pipelined, as one
    /// row's chain of instructions is too long for the CPU to overlap many.
    #[inline(always)]
    fn raise<S: Simd, const CURVED: bool>(&self, s: S, ray: usize, steepest: &mut S::F, before: &mut [f32]) {
        let (half, last_column) = (self.rays as f32 * 0.5, self.sight.size[0] as u32 - 1);
        let (turns, x, y) =
            ((s.lane_numbers(ray).to_float() - half) / half, s.splat(self.eye.place[0]), s.splat(self.eye.y));
        let (edge, mut next) = (s.splat_int(last_column).to_float(), Places(s.splat_int(0), x));
        for step in 0..=self.len {
            let (places, at) = (next, self.row(step.wrapping_sub(1)));
            next = Places::new(
                (turns * self.rows.distance[self.row(step)] + x).max(s.splat(0.0)).min(edge),
                last_column - 1,
            );
            if step > 0 {
                s.store(&mut before[(step - 1) * pitch(self.rays) + ray..][..S::WIDTH], 0, *steepest);
                if self.rows.distance[at] >= Sight::NEAREST {
                    let ground = places.interpolate(s, &self.heights[at * self.stride..]);
                    *steepest = self
                        .slope::<_, CURVED>(at, ground - y, turns * self.rows.distance[at])
                        .max(*steepest);
                }
            }
        }
    }

    /// Counts those of a vector of each row's points that are in the wedge and above its horizon. It is pipelined too.
    #[inline(always)]
    fn count_seen<S: Simd, const CURVED: bool>(
        &self,
        s: S,
        offset: usize,
        before: &[f32],
        counts: &mut [u32],
    ) {
        let (Self { rows, eye, .. }, half, lanes) =
            (*self, s.splat(self.rays as f32 * 0.5), s.lane_numbers(offset));
        let (x, y, mut next) =
            (s.splat(eye.place[0]), s.splat(eye.y - self.sight.target), (half, Places(lanes, half)));
        for step in 0..=self.len {
            let ((aside, places), at, coming) = (next, self.row(step.wrapping_sub(1)), self.row(step));
            next.0 = (lanes + rows.columns[0][coming]).to_float() - x;
            next.1 = Places::new(
                (next.0 * (half * rows.per_row[coming]) + half).max(s.splat(0.0)).min(half + half),
                u32::MAX,
            );
            let column = rows.columns[0][at] as usize + offset;
            if step > 0 && column < rows.columns[1][at] as usize {
                let (hidden, points) = (
                    places.interpolate(s, &before[(step - 1) * pitch(self.rays)..]),
                    at * self.stride + column,
                );
                let slope = self.slope::<_, CURVED>(
                    at,
                    s.load(&self.heights[points..points + S::WIDTH], 0) - y,
                    aside,
                );
                let (seen, counts) = (
                    aside.abs().le(s.splat(rows.width[at])) & slope.ge(hidden),
                    &mut counts[points..points + S::WIDTH],
                );
                s.store_int(counts, 0, seen.select(s.load_int(counts, 0) + 1, s.load_int(counts, 0)));
            }
        }
    }
}
