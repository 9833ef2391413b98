//! The sweep of a wedge: a quarter of the turn around an eye, a row of points at a time.
//!
//! A fan of rays keeps the steepest slope to the ground that each has crossed, as in the R2 algorithm. A point is seen if
//! it rises above the horizon between the two rays beside it. XDraw instead hands the horizon from point to point, which
//! blurs it with every row; here it is interpolated only when the rays double.

use wide::u8x16;

use super::bands::{Bands, SIDE, Source, layout, slot};
use crate::batch::{Eye, Sight};
use crate::math::greater;
use crate::simd::{Floats, Ints, MAX_WIDTH, Mask, Simd, enter, set_bits, step};

/// The floats that a sweep needs for its horizons, if no row is further than this.
pub(super) fn room(distance: f32) -> usize {
    (SIDE + 2) * pitch(Sight::rays(distance))
}

/// The floats of one horizon, with room for the vectors that overshoot it.
#[inline(always)]
fn pitch(rays: usize) -> usize {
    rays.next_multiple_of(MAX_WIDTH) + 3 * MAX_WIDTH
}

/// How an eye sees some rows, in the order of the sweep.
#[derive(Default)]
#[repr(align(64))]
struct Rows {
    /// In rows; its reciprocal; and its square in the world.
    distance: [f32; SIDE],
    per_row: [f32; SIDE],
    square: [f32; SIDE],
    /// The eye's height, or infinity for a row that is so near that it hides nothing.
    eye: [f32; SIDE],
    /// How far to each side its points go, in columns. NaN beyond the disc.
    width: [f32; SIDE],
    /// The first of the columns that hold those, and their count.
    column: [f32; SIDE],
    count: [f32; SIDE],
    /// Where in the tables it starts, and where that first column is.
    start: [u32; SIDE],
    point: [u32; SIDE],
}

/// Some of those that have as many rays.
#[derive(Clone, Copy)]
struct Run<'a> {
    sight: &'a Sight,
    eye: &'a Eye,
    rows: &'a Rows,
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

    /// Of points so many columns aside, among twice `half` rays.
    #[inline(always)]
    fn among_rays(aside: F, half: F, per_row: F) -> Self {
        Self::new(aside * (half * per_row) + half, half + half, u32::MAX)
    }

    /// The first lane's value is number `first`, which is at `at` in the table.
    #[inline(always)]
    fn interpolate<S: Simd<F = F, I = F::I>>(self, s: S, table: &[f32], [at, first]: [u32; 2]) -> F {
        let [low, high] = s.gather_run(table, [at, first], self.0);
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
        (horizons.split_at_mut(horizons.len() / (SIDE + 2)), Sight::FIRST_ROWS as f32);
    horizon[..MAX_WIDTH].fill(Sight::NO_HORIZON);
    // Rows are taken from the eye's on, not a band at a time, so that all observers' loops are as long, and are predicted.
    while row < end && (row as f32 - eye.place[1]).abs() * sight.spacing[1] <= eye.radius * 1.0001 {
        let (mut first, last) = (0, SIDE.min(if side > 0 { end - row } else { row + 1 }));
        let held = [row / SIDE, row.wrapping_add_signed((last - 1) as isize * side) / SIDE];
        let widest = step!(
            s,
            rows.measure(
                s,
                (sight, eye, side),
                row,
                ([slot(layout, held[0]), slot(layout, held[1])], stride)
            )
        );
        // The rays beside the last that are needed reach a few columns further.
        let columns =
            (eye.place[0] - widest - 6.0) as usize..sight.size[0].min((eye.place[0] + widest + 7.0) as usize);
        bands.hold(layout, held[0], columns.clone(), source);
        bands.hold(layout, held[1], columns, source);
        let (heights, counts) = bands.tables();
        row = row.wrapping_add_signed(last as isize * side);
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

/// Adds 1 to each of [`MAX_WIDTH`] counts that has a bit, up to 255.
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
    let ones = bytemuck::must_cast([ONES[bits as usize & 255], ONES[(bits >> 8) as usize & 255]]);
    let sums = bytemuck::pod_read_unaligned::<u8x16>(counts).saturating_add(ones);
    counts.copy_from_slice(&sums.to_array());
}

/// Puts a ray between each two.
#[inline(always)]
fn double<S: Simd>(s: S, horizon: &mut [f32], rays: usize) {
    for at in (0..=2 * rays / S::WIDTH).rev().map(|vector| vector * S::WIDTH) {
        let values = Places::new(s.lane_numbers(at).to_float() * 0.5, s.splat(f32::MAX), rays as u32)
            .interpolate(s, horizon, [at as u32 / 2; 2]);
        s.store(horizon, at, values);
    }
}

impl Rows {
    /// From the row `first` on, whose band and the next are in these slots. Gives the greatest width.
    #[inline(always)]
    fn measure<S: Simd>(
        &mut self,
        s: S,
        (sight, eye, side): (&Sight, &Eye, isize),
        first: usize,
        (slots, stride): ([usize; 2], usize),
    ) -> f32 {
        let ([x, z], columns, mut widest) = (eye.place, sight.size[0] as f32, s.splat(0.0));
        for at in s.vectors(SIDE) {
            let row = s.lane_numbers(at) * side as u32 + first as u32;
            let is_first = (row >> SIDE.ilog2()).equals((first / SIDE) as u32);
            let start = ((is_first.select(s.splat_int(slots[0] as u32), slots[1] as u32) << SIDE.ilog2())
                + (row & (SIDE as u32 - 1)))
                * stride as u32;
            let distance = (row.to_float() - z).abs();
            let square = (distance * sight.spacing[1]) * (distance * sight.spacing[1]);
            let chord = (s.splat(eye.radius * eye.radius) - square).sqrt() / sight.spacing[0];
            // Without its diagonals, the wedge ends at the float before them.
            let before = distance.gt(s.splat(0.0)).select((distance.to_bits() - 1).as_float_bits(), -1.0);
            let width = (if sight.has_diagonals { distance } else { before }).min(chord);
            let reach = width.max(s.splat(0.0)) + (0.01 + x * 1e-6);
            s.store(&mut self.distance, at, distance);
            s.store(&mut self.per_row, at, s.splat(1.0) / distance.max(s.splat(1e-6)));
            s.store(&mut self.square, at, square);
            s.store(
                &mut self.eye,
                at,
                distance.ge(s.splat(Sight::NEAREST)).select(s.splat(eye.y), f32::INFINITY),
            );
            s.store(&mut self.width, at, width);
            let (first, end) = (
                (-reach + x + 1.0).clamp(0.0, columns).to_int(),
                (reach + x + 1.0).clamp(0.0, columns).to_int(),
            );
            s.store(&mut self.column, at, first.to_float());
            s.store(&mut self.count, at, (end - first).to_float());
            s.store_int(&mut self.start, at, start);
            s.store_int(&mut self.point, at, start + first);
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
        counts: &mut [u8],
    ) {
        let (x, half, all) = (self.eye.place[0], self.rays as f32 * 0.5, (1 << self.end) - (1 << self.first));
        let (east, per_ray) = (greater((self.sight.size[0] - 1) as f32 - x, 0.0), 1.0 / half);
        for ray in s.vectors(self.rays + 1) {
            // A ray that has left the disc or the map never comes back, and so is never needed again.
            let (right, left) = (ray as i32 as f32 - 3.0 - half, half - (ray + S::WIDTH + 2) as i32 as f32);
            let (turn, edge) =
                if right > left { (right * per_ray, east) } else { (left * per_ray, greater(x, 0.0)) };
            let mut needed = 0;
            for at in s.vectors(SIDE) {
                let (distance, width) = (s.load(&self.rows.distance, at), s.load(&self.rows.width, at));
                needed |= ((distance * turn).le(width.clamp(0.0, edge))
                    | distance.lt(s.splat(Sight::NEAREST)))
                .bits()
                    << at;
            }
            if let Some(last) = (needed & all).checked_ilog2() {
                let mut steepest = s.load(horizon, ray);
                step!(
                    s,
                    Self { end: last as usize + 1, ..self }.raise::<S, PLAIN>(s, ray, &mut steepest, before)
                );
                s.store(horizon, ray, steepest);
            }
        }
        // A row's vectors are too few for a loop of their own, so it is the rows that come one after another.
        for offset in (0..).step_by(S::WIDTH) {
            let mut rows = 0;
            for at in s.vectors(SIDE) {
                rows |= s.load(&self.rows.count, at).gt(s.splat(offset as f32)).bits() << at;
            }
            match rows & all {
                0 => break,
                rows => step!(s, self.count_seen::<S, PLAIN>(s, (rows, offset), before, counts)),
            }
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
        let (turns, x) = ((s.lane_numbers(ray).to_float() - half) / half, self.eye.place[0]);
        let (edge, mut firsts, mut starts) = (s.splat(last as f32), [0; SIDE], rows.start);
        for at in s.vectors(SIDE).filter(|_| S::WIDTH > 4) {
            let places =
                Places::new(s.load(&rows.distance, at) * ((ray as f32 - half) / half) + x, edge, last - 1);
            s.store_int(&mut firsts, at, places.0);
            s.store_int(&mut starts, at, places.0 + s.load_int(&rows.start, at));
        }
        let (mut before, end) = (&mut before[ray + self.first * pitch(self.rays)..], self.end.min(SIDE));
        for at in self.first..end {
            let row;
            (row, before) = before.split_at_mut(pitch(self.rays));
            s.store(&mut row[..S::WIDTH], 0, *steepest);
            let aside = turns * rows.distance[at];
            let places =
                if PLAIN { Places::within(aside + x) } else { Places::new(aside + x, edge, last - 1) };
            let ground = places.interpolate(s, self.heights, [starts[at], firsts[at]]);
            *steepest = self.slope::<_, PLAIN>(at, ground - rows.eye[at], aside).max(*steepest);
        }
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
        let (Self { rows, eye, heights, .. }, half) = (*self, s.splat(self.rays as f32 * 0.5));
        let (lanes, [x, y]) = (s.lane_numbers(offset).to_float(), [eye.place[0], eye.y - self.sight.target]);
        let (heights, counts) = (&heights[offset..], &mut counts[offset..heights.len()]);
        let (mut firsts, mut starts) = ([0; SIDE], [0; SIDE]);
        for at in s.vectors(SIDE) {
            let aside = s.load(&rows.column, at) + offset as f32 - x;
            let first = if S::WIDTH > 4 {
                Places::among_rays(aside, half, s.load(&rows.per_row, at)).0
            } else {
                s.splat_int(0)
            };
            s.store_int(&mut firsts, at, first);
            s.store_int(&mut starts, at, first + s.lane_numbers(at) * pitch(self.rays) as u32);
        }
        for at in set_bits(wanted & ((1 << SIDE) - 1)).map(|at| at % SIDE) {
            let (aside, point) = (lanes + rows.column[at] - x, rows.point[at] as usize);
            let (heights, counts) =
                (&heights[point..point + MAX_WIDTH], &mut counts[point..point + MAX_WIDTH]);
            let rays = Places::among_rays(aside, half, s.splat(rows.per_row[at]));
            let hidden = rays.interpolate(s, before, [starts[at], firsts[at]]);
            let slope = self.slope::<_, PLAIN>(at, s.load(heights, 0) - y, aside);
            let seen = aside.abs().le(s.splat(rows.width[at])) & slope.ge(hidden);
            count(counts, seen.bits());
        }
    }
}
