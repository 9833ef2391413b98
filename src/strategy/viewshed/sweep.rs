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

/// How an eye sees the rows of a band, in the order of the sweep.
#[derive(Default)]
#[repr(align(64))]
struct Rows {
    /// In rows; its reciprocal; and its square in the world.
    distance: [f32; SIDE],
    per_row: [f32; SIDE],
    square: [f32; SIDE],
    /// How far to each side its points go, in columns. NaN beyond the disc.
    width: [f32; SIDE],
    /// The first of the columns that hold those, and their count.
    column: [f32; SIDE],
    count: [u32; SIDE],
    /// Where in the band it starts, and where that first column is.
    start: [u32; SIDE],
    point: [u32; SIDE],
}

/// Some rows of a band that have as many rays.
#[derive(Clone, Copy)]
struct Run<'a> {
    sight: &'a Sight,
    eye: &'a Eye,
    rows: &'a Rows,
    first: usize,
    end: usize,
    /// The gaps between the rays.
    rays: usize,
    /// The band's.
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

    /// Of points so many columns aside, among twice `half` rays.
    #[inline(always)]
    fn among_rays(aside: F, half: F, per_row: F) -> Self {
        Self::new(aside * (half * per_row) + half, half + half, u32::MAX)
    }

    /// The table begins at `start`, and the first lane's value is `first`.
    #[inline(always)]
    fn interpolate<S: Simd<F = F, I = F::I>>(self, s: S, table: &[f32], [start, first]: [u32; 2]) -> F {
        let [low, high] = s.gather_run(table, [start, first], self.0);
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
        let band = row / SIDE;
        let (mut first, rows_left) =
            if side > 0 { (row % SIDE, end - row) } else { (SIDE - 1 - row % SIDE, SIDE) };
        let (widest, last) =
            (step!(s, rows.measure(s, (sight, eye, side), band, stride)), SIDE.min(first + rows_left));
        if rows.width[first].is_nan() {
            return;
        }
        // The rays beside the last that are needed reach a few columns further.
        let columns =
            (eye.place[0] - widest - 6.0) as usize..sight.size[0].min((eye.place[0] + widest + 7.0) as usize);
        let (heights, counts) = bands.band(layout, band, columns, source);
        row = row.wrapping_add_signed((last - first) as isize * side);
        while first < last {
            if rows.width[first].is_nan() {
                return;
            }
            while rows.distance[first] >= doubles_at {
                step!(s, double(s, horizon, rays));
                (rays, doubles_at) = (2 * rays, 2.0 * doubles_at);
            }
            let mut alike = 0;
            for at in s.vectors(SIDE) {
                alike |= (s.load(&rows.distance, at).lt(s.splat(doubles_at))
                    & s.load(&rows.width, at).is_number())
                .bits()
                    << at;
            }
            let end = last.min(first + (alike >> first).trailing_ones() as usize);
            let run = Run {
                sight,
                eye,
                rows: &rows,
                first: std::mem::replace(&mut first, end),
                end,
                rays,
                heights,
            };
            let (x, furthest) = (eye.place[0], rows.distance[end - 1]);
            match sight.drop == 0.0 && x >= furthest && x + furthest < (sight.size[0] - 1) as f32 {
                true => enter!(s, run.pass::<S, true>(s, horizon, before, counts)),
                false => enter!(s, run.pass::<S, false>(s, horizon, before, counts)),
            }
        }
    }
}

/// Puts a ray between each two.
#[inline(always)]
fn double<S: Simd>(s: S, horizon: &mut [f32], rays: usize) {
    for at in (0..=2 * rays / S::WIDTH).rev().map(|vector| vector * S::WIDTH) {
        let values = Places::new(s.lane_numbers(at).to_float() * 0.5, s.splat(f32::MAX), rays as u32)
            .interpolate(s, horizon, [0, at as u32 / 2]);
        s.store(horizon, at, values);
    }
}

impl Rows {
    /// Gives the greatest width.
    #[inline(always)]
    fn measure<S: Simd>(
        &mut self,
        s: S,
        (sight, eye, side): (&Sight, &Eye, isize),
        band: usize,
        stride: usize,
    ) -> f32 {
        let ([x, z], columns, mut widest) = (eye.place, sight.size[0] as f32, s.splat(0.0));
        for at in s.vectors(SIDE) {
            let row = s.lane_numbers(at) ^ if side > 0 { 0 } else { SIDE as u32 - 1 };
            let distance = ((row + (band * SIDE) as u32).to_float() - z).abs();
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
            let (first, end) = (
                (-reach + x + 1.0).clamp(0.0, columns).to_int(),
                (reach + x + 1.0).clamp(0.0, columns).to_int(),
            );
            s.store(&mut self.column, at, first.to_float());
            s.store_int(&mut self.count, at, end - first);
            s.store_int(&mut self.start, at, row * stride as u32);
            s.store_int(&mut self.point, at, row * stride as u32 + first);
            widest = reach.max(widest);
        }
        s.greatest(widest)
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
            step!(s, self.raise::<S, PLAIN>(s, vector * S::WIDTH, &mut steepest, before));
            s.store(horizon, vector * S::WIDTH, steepest);
        }
        // A row's vectors are too few for a loop of their own, so it is the rows that come one after another.
        let widest = self.rows.count[self.first..self.end].iter().copied().max();
        for offset in s.vectors(widest.unwrap_or(0) as usize) {
            step!(s, self.count_seen::<S, PLAIN>(s, offset, before, counts));
        }
    }

    /// The slope of a `rise` to a point of a row that is so many columns aside.
    #[inline(always)]
    fn slope<F: Floats, const PLAIN: bool>(&self, at: usize, rise: F, aside: F) -> F {
        let aside = aside * self.sight.spacing[0];
        (if PLAIN || self.sight.drop == 0.0 {
            rise
        } else {
            rise - (aside * aside + self.rows.square[at]) * self.sight.drop
        }) * self.rows.per_row[at]
    }

    /// Raises the horizon of a vector of rays to the ground where they cross each row. The first ray's places are found for
    /// all rows at once, so that no load waits for its row's arithmetic.
    #[inline(always)]
    fn raise<S: Simd, const PLAIN: bool>(&self, s: S, ray: usize, steepest: &mut S::F, before: &mut [f32]) {
        let (half, last, rows) = (self.rays as f32 * 0.5, self.sight.size[0] as u32 - 1, self.rows);
        let (turns, [x, y]) =
            ((s.lane_numbers(ray).to_float() - half) / half, [self.eye.place[0], self.eye.y]);
        let (edge, mut firsts, mut row_before) = (s.splat(last as f32), [0; SIDE], ray);
        for at in s.vectors(SIDE).filter(|_| S::WIDTH > 4) {
            let places =
                Places::new(s.load(&rows.distance, at) * ((ray as f32 - half) / half) + x, edge, last - 1);
            s.store_int(&mut firsts, at, places.0);
        }
        #[allow(clippy::needless_range_loop, reason = "it indexes several columns")]
        for at in self.first..self.end.min(SIDE) {
            assert!(s.is_whole(row_before, before.len()));
            s.store(before, row_before, *steepest);
            row_before += pitch(self.rays);
            if rows.distance[at] >= Sight::NEAREST {
                let aside = turns * rows.distance[at];
                let places =
                    if PLAIN { Places::within(aside + x) } else { Places::new(aside + x, edge, last - 1) };
                let ground = places.interpolate(s, self.heights, [rows.start[at], firsts[at]]);
                *steepest = self.slope::<_, PLAIN>(at, ground - y, aside).max(*steepest);
            }
        }
    }

    /// Counts those of a vector of each row's points that are in the wedge and above its horizon.
    #[inline(always)]
    fn count_seen<S: Simd, const PLAIN: bool>(
        &self,
        s: S,
        offset: usize,
        before: &[f32],
        counts: &mut [u32],
    ) {
        let (Self { rows, eye, heights, .. }, half) = (*self, s.splat(self.rays as f32 * 0.5));
        let (lanes, [x, y]) = (s.lane_numbers(offset).to_float(), [eye.place[0], eye.y - self.sight.target]);
        let (counts, mut firsts, mut row_before) = (&mut counts[..heights.len()], [0; SIDE], 0);
        for at in s.vectors(SIDE).filter(|_| S::WIDTH > 4) {
            let aside = s.load(&rows.column, at) + offset as f32 - x;
            s.store_int(&mut firsts, at, Places::among_rays(aside, half, s.load(&rows.per_row, at)).0);
        }
        #[allow(clippy::needless_range_loop, reason = "it indexes several columns")]
        for at in self.first..self.end.min(SIDE) {
            let (aside, point) = (lanes + rows.column[at] - x, rows.point[at] as usize + offset);
            if offset < rows.count[at] as usize {
                assert!(s.is_whole(point, heights.len()));
                let hidden = Places::among_rays(aside, half, s.splat(rows.per_row[at])).interpolate(
                    s,
                    before,
                    [row_before, firsts[at]],
                );
                let slope = self.slope::<_, PLAIN>(at, s.load(heights, point) - y, aside);
                let seen = aside.abs().le(s.splat(rows.width[at])) & slope.ge(hidden);
                s.store_int(
                    counts,
                    point,
                    seen.select(s.load_int(counts, point) + 1, s.load_int(counts, point)),
                );
            }
            row_before += pitch(self.rays) as u32;
        }
    }
}
