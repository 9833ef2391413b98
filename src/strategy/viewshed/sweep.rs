//! The sweep of a wedge: a quarter of the turn around an eye, a row of points at a time.
//!
//! A fan of rays keeps the steepest slope to the ground that each has crossed, as in the R2 algorithm. A point is seen if
//! it rises above the horizon between the two rays beside it. XDraw instead hands the horizon from point to point, which
//! blurs it with every row; here it is interpolated only when the rays double.

use super::bands::{Bands, SIDE, Source, layout};
use crate::batch::{Eye, Sight};
use crate::math::{greater, lesser};
use crate::simd::{Floats, Ints, MAX_WIDTH, Mask, Scalar, Simd, step};

/// A row, as an eye sees it.
#[derive(Clone, Copy)]
struct Row<'a> {
    sight: &'a Sight,
    eye: &'a Eye,
    /// In rows, and its reciprocal.
    distance: f32,
    per_row: f32,
    /// The square of that distance in the world.
    ahead: f32,
    /// Half the gaps between the rays.
    half: f32,
    heights: &'a [f32],
}

/// A place that is not negative, rounded down.
#[inline(always)]
fn index(at: f32) -> usize {
    Scalar.splat(greater(at, 0.0)).to_int().0 as usize
}

/// The values between those of a table at whole places. None is read from a place after `most + 1`.
#[inline(always)]
fn interpolate<S: Simd>(s: S, table: &[f32], at: S::F, most: usize) -> S::F {
    let before = at.to_int().at_most(most as u32);
    let [low, high, ..] = s.gather_quads_near(table, before);
    low + (high - low) * (at - before.to_float())
}

/// `side` is 1 for the rows from the eye's on, and -1 for those before.
#[inline(always)]
pub(super) fn sweep<S: Simd>(
    s: S,
    (sight, eye, side): (&Sight, &Eye, isize),
    horizon: &mut [f32],
    (bands, source): (&mut Bands, &mut Source<'_, '_>),
) {
    let ([x, z], [columns, rows], layout @ [stride, _]) = (eye.place, sight.size, layout(sight.size));
    let (reach, per_column) = (eye.radius * eye.radius * 1.00001, 1.0 / sight.spacing[0]);
    let (last, slack) = ((columns - 1) as f32, 0.01 + x * 1e-6);
    // Half the width of a row's part of the disc, in columns.
    let chord = |distance: f32| {
        (reach - (distance * sight.spacing[1]) * (distance * sight.spacing[1])).sqrt() * per_column
    };
    let (mut row, mut rays) = (z.ceil() as isize + side.min(0), Sight::FIRST_RAYS);
    row = if side < 0 { row.min(rows as isize - 1) } else { row };
    horizon[..MAX_WIDTH].fill(Sight::NO_HORIZON);
    while (0..rows as isize).contains(&row) && chord(row as f32 - z) >= 0.0 {
        // The rays beside the last that are needed reach a few columns further.
        let (band, widest) =
            (row as usize / SIDE, lesser(chord(row as f32 - z), (row as f32 - z).abs() + SIDE as f32) + 6.0);
        let (heights, counts) =
            bands.band(layout, band, index(x - widest)..columns.min(index(x + widest) + 1), source);
        while row as usize / SIDE == band && (row as usize) < rows {
            let (distance, start) = ((row as f32 - z).abs(), row as usize % SIDE * stride);
            let width = lesser(distance, chord(distance));
            if width.is_nan() {
                return;
            }
            while distance * (2.0 / Sight::FIRST_RAYS as f32) >= (rays / Sight::FIRST_RAYS) as f32 {
                step!(s, double(s, horizon, rays));
                rays *= 2;
            }
            let (per_row, ahead, half) =
                (1.0 / greater(distance, 1e-6), distance * sight.spacing[1], rays as f32 * 0.5);
            let this = Row {
                sight,
                eye,
                distance,
                per_row,
                ahead: ahead * ahead,
                half,
                heights: &heights[start..][..stride],
            };
            for column in
                (index(x - width - slack + 1.0)..columns.min(index(x + width + slack) + 1)).step_by(S::WIDTH)
            {
                step!(s, this.count_seen(s, column, horizon, &mut counts[start..][..stride]));
            }
            // Rays that have left the disc or the map are never needed again.
            let [first, end] = [-lesser(width, greater(x, 0.0)), lesser(width, greater(last - x, 0.0))]
                .map(|aside| aside * (half * per_row) + half);
            if distance >= Sight::NEAREST {
                for ray in
                    (index(first - 2.0) / S::WIDTH * S::WIDTH..=rays.min(index(end) + 3)).step_by(S::WIDTH)
                {
                    step!(s, this.raise(s, ray, horizon));
                }
            }
            row += side;
        }
    }
}

/// Puts a ray between each two.
#[inline(always)]
fn double<S: Simd>(s: S, horizon: &mut [f32], rays: usize) {
    for at in (0..=2 * rays / S::WIDTH).rev().map(|vector| vector * S::WIDTH) {
        let values = interpolate(s, horizon, s.lane_numbers(at).to_float() * 0.5, rays);
        s.store(horizon, at, values);
    }
}

impl Row<'_> {
    #[inline(always)]
    fn square<F: Floats>(&self, aside: F) -> F {
        (aside * self.sight.spacing[0]) * (aside * self.sight.spacing[0]) + self.ahead
    }

    /// Counts those of a vector of points that are in the wedge and above its horizon.
    #[inline(always)]
    fn count_seen<S: Simd>(&self, s: S, column: usize, horizon: &[f32], counts: &mut [u32]) {
        let (Self { sight, eye, half, per_row, .. }, distance) = (*self, s.splat(self.distance));
        let aside = s.lane_numbers(column).to_float() - eye.place[0];
        let (square, is_own) = (
            self.square(aside),
            if sight.has_diagonals { aside.abs().le(distance) } else { aside.abs().lt(distance) },
        );
        let slope = ((s.load(self.heights, column) - (eye.y - sight.target)) - square * sight.drop) * per_row;
        let hidden = interpolate(
            s,
            horizon,
            (aside * (half * per_row) + half).clamp(0.0, 2.0 * half),
            u32::MAX as usize,
        );
        let (seen, before) = (
            is_own & square.le(s.splat(eye.radius * eye.radius)) & slope.ge(hidden),
            s.load_int(counts, column),
        );
        s.store_int(counts, column, (seen & s.live(column, sight.size[0])).select(before + 1, before));
    }

    /// Raises the horizon of a vector of rays to the ground where they cross the row.
    #[inline(always)]
    fn raise<S: Simd>(&self, s: S, ray: usize, horizon: &mut [f32]) {
        let (Self { sight, eye, half, .. }, columns) = (*self, self.sight.size[0]);
        let aside = (s.lane_numbers(ray).to_float() - half) * (self.distance / half);
        let ground = interpolate(
            s,
            self.heights,
            (aside + eye.place[0]).clamp(0.0, (columns - 1) as f32),
            columns - 2,
        );
        let slope = ((ground - eye.y) - self.square(aside) * sight.drop) * self.per_row;
        s.store(horizon, ray, slope.max(s.load(horizon, ray)));
    }
}
