//! The sweep of a wedge: a quarter of the turn around an eye, a row of points at a time.
//!
//! A fan of rays keeps the steepest slope to the ground that each has crossed, as in the R2 algorithm. A point is seen if
//! it rises above the horizon between the two rays beside it. XDraw instead hands the horizon from point to point, which
//! blurs it with every row; here it is interpolated only when the rays double.

use super::bands::{Bands, SIDE, Source, layout};
use crate::batch::{Eye, Sight};
use crate::math::greater;
use crate::simd::{Floats, Ints, MAX_WIDTH, Mask, Scalar, Simd, step};

/// How an eye sees the rows of a band.
#[derive(Default)]
struct Rows {
    /// In rows, and its reciprocal.
    distance: [f32; SIDE],
    per_row: [f32; SIDE],
    /// How far to each side its points go, in columns. NaN beyond the disc.
    width: [f32; SIDE],
    /// The columns from the first up to the second hold those.
    columns: [[u32; SIDE]; 2],
    /// The rays that later rows need, as shares of the fan. Those that have left the disc or the map never come back.
    fan: [[f32; SIDE]; 2],
}

/// One row, as an eye sees it.
#[derive(Clone, Copy)]
struct Row {
    sight: Sight,
    eye: Eye,
    distance: f32,
    per_row: f32,
    /// Half the gaps between the rays.
    half: f32,
}

/// The values between those of a table at whole places. None is read from a place after `most + 1`.
#[inline(always)]
fn interpolate<S: Simd>(s: S, table: &[f32], at: S::F, most: u32) -> S::F {
    let before = at.to_int().at_most(most);
    let [low, high] = s.gather_run(table, before);
    low + (high - low) * (at - before.to_float())
}

/// `side` is 1 for the rows from the eye's on, and -1 for those before.
#[inline(always)]
pub(super) fn sweep<S: Simd>(
    s: S,
    (&sight, &eye, side): (&Sight, &Eye, isize),
    horizon: &mut [f32],
    (bands, source): (&mut Bands, &mut Source<'_, '_>),
) {
    let (layout @ [stride, _], end, mut rows) = (layout(sight.size), sight.size[1], Rows::default());
    let (mut row, mut rays) = ((eye.place[1].ceil() as isize + side.min(0)) as usize, Sight::FIRST_RAYS);
    row = if side < 0 && row == end { row - 1 } else { row };
    let mut doubles_at = Sight::FIRST_ROWS as f32;
    horizon[..MAX_WIDTH].fill(Sight::NO_HORIZON);
    while row < end {
        let band = row / SIDE;
        step!(s, rows.measure(s, &sight, &eye, band));
        // The rays beside the last that are needed reach a few columns further.
        let (first, last) =
            (rows.columns[0].iter().min().unwrap_or(&0), rows.columns[1].iter().max().unwrap_or(&0));
        if rows.width[row % SIDE].is_nan() {
            return;
        }
        let (heights, counts) = bands.band(
            layout,
            band,
            (*first as usize).saturating_sub(6)..sight.size[0].min(*last as usize + 6),
            source,
        );
        while row / SIDE == band && row < end {
            let (at, heights, counts) = (
                row % SIDE,
                &heights[row % SIDE * stride..][..stride],
                &mut counts[row % SIDE * stride..][..stride],
            );
            if rows.width[at].is_nan() {
                return;
            }
            while rows.distance[at] >= doubles_at {
                step!(s, double(s, horizon, rays));
                (rays, doubles_at) = (2 * rays, 2.0 * doubles_at);
            }
            let this = Row {
                sight,
                eye,
                distance: rows.distance[at],
                per_row: rows.per_row[at],
                half: rays as u32 as f32 * 0.5,
            };
            let columns = [rows.columns[0][at] as usize, rows.columns[1][at] as usize];
            step!(s, this.count_seen(s, (columns, rows.width[at]), heights, horizon, counts));
            if this.distance >= Sight::NEAREST {
                let [first, last] =
                    [0, 1].map(|end| Scalar.splat(rows.fan[end][at] * this.half).to_int().0 as usize);
                step!(s, this.raise(s, [first.saturating_sub(2), rays.min(last + 3)], heights, horizon));
            }
            row = row.wrapping_add_signed(side);
        }
    }
}

/// Puts a ray between each two.
#[inline(always)]
fn double<S: Simd>(s: S, horizon: &mut [f32], rays: usize) {
    for at in (0..=2 * rays / S::WIDTH).rev().map(|vector| vector * S::WIDTH) {
        let values = interpolate(s, horizon, s.lane_numbers(at).to_float() * 0.5, rays as u32);
        s.store(horizon, at, values);
    }
}

impl Rows {
    #[inline(always)]
    fn measure<S: Simd>(&mut self, s: S, sight: &Sight, eye: &Eye, band: usize) {
        let ([x, z], columns, one) = (eye.place, sight.size[0] as f32, s.splat(1.0));
        for at in s.vectors(SIDE) {
            let distance = (s.lane_numbers(band * SIDE + at).to_float() - z).abs();
            let (ahead, per_row) = (distance * sight.spacing[1], one / distance.max(s.splat(1e-6)));
            let chord = (s.splat(eye.radius * eye.radius) - ahead * ahead).sqrt() / sight.spacing[0];
            // Without its diagonals, the wedge ends at the float before them.
            let before = distance.gt(s.splat(0.0)).select((distance.to_bits() - 1).as_float_bits(), -1.0);
            let width = (if sight.has_diagonals { distance } else { before }).min(chord);
            let reach = distance.min(chord).max(s.splat(0.0));
            let slack = reach + (0.01 + x * 1e-6);
            s.store(&mut self.distance, at, distance);
            s.store(&mut self.per_row, at, per_row);
            s.store(&mut self.width, at, width);
            s.store_int(&mut self.columns[0], at, (-slack + x + 1.0).clamp(0.0, columns).to_int());
            s.store_int(&mut self.columns[1], at, (slack + x + 1.0).clamp(0.0, columns).to_int());
            s.store(
                &mut self.fan[0],
                at,
                (one - reach.min(s.splat(greater(x, 0.0))) * per_row).max(s.splat(0.0)),
            );
            s.store(
                &mut self.fan[1],
                at,
                one + reach.min(s.splat(greater(columns - 1.0 - x, 0.0))) * per_row,
            );
        }
    }
}

impl Row {
    /// The rise from a height for each row, to ground that is so many columns aside.
    #[inline(always)]
    fn slope<F: Floats>(&self, ground: F, from: f32, aside: F) -> F {
        if self.sight.drop == 0.0 {
            return (ground - from) * self.per_row;
        }
        let (aside, ahead) = (aside * self.sight.spacing[0], self.distance * self.sight.spacing[1]);
        ((ground - from) - (aside * aside + ahead * ahead) * self.sight.drop) * self.per_row
    }

    /// Counts the points that are in the wedge and above its horizon.
    #[inline(always)]
    fn count_seen<S: Simd>(
        &self,
        s: S,
        ([first, end], width): ([usize; 2], f32),
        heights: &[f32],
        horizon: &[f32],
        counts: &mut [u32],
    ) {
        let (Self { eye, half, .. }, mut columns, mut at) = (*self, s.lane_numbers(first).to_float(), first);
        while at < end {
            let (aside, counts) = (columns - eye.place[0], &mut counts[at..at + S::WIDTH]);
            let slope = self.slope(s.load(&heights[at..at + S::WIDTH], 0), eye.y - self.sight.target, aside);
            let hidden = interpolate(
                s,
                horizon,
                (aside * (half * self.per_row) + half).clamp(0.0, 2.0 * half),
                u32::MAX,
            );
            let before = s.load_int(counts, 0);
            s.store_int(
                counts,
                0,
                (aside.abs().le(s.splat(width)) & slope.ge(hidden)).select(before + 1, before),
            );
            (columns, at) = (columns + S::WIDTH as f32, at + S::WIDTH);
        }
    }

    /// Raises the horizon of some rays to the ground where they cross the row.
    #[inline(always)]
    fn raise<S: Simd>(&self, s: S, [first, last]: [usize; 2], heights: &[f32], horizon: &mut [f32]) {
        let (Self { eye, half, .. }, columns, mut at) =
            (*self, self.sight.size[0] as u32, first / S::WIDTH * S::WIDTH);
        let (mut rays, apart) = (s.lane_numbers(at).to_float() - half, self.distance / half);
        while at <= last {
            let (aside, horizon) = (rays * apart, &mut horizon[at..at + S::WIDTH]);
            let ground =
                interpolate(s, heights, (aside + eye.place[0]).clamp(0.0, (columns - 1) as f32), columns - 2);
            let steepest = self.slope(ground, eye.y, aside).max(s.load(horizon, 0));
            s.store(horizon, 0, steepest);
            (rays, at) = (rays + S::WIDTH as f32, at + S::WIDTH);
        }
    }
}
