//! The sweep of a wedge: a quarter of the turn around an eye, a row of points at a time.
//!
//! A fan of rays keeps the steepest slope to the ground that each has crossed, as in the R2 algorithm. A point is seen if
//! it rises above the horizon between the two rays beside it. XDraw instead hands the horizon from point to point, which
//! blurs it with every row; here it is interpolated only when the rays double.

use super::bands::{Bands, SIDE, Source, layout};
use crate::batch::{Eye, Sight};
use crate::math::{greater, lesser};
use crate::simd::{Floats, Ints, MAX_WIDTH, Mask, Scalar, Simd, step};

/// The floats of the ring of horizons, unless two take more. They stay in the nearest cache.
const KEPT: usize = 4096;

/// How an eye sees the rows of a band.
#[derive(Default)]
struct Rows {
    /// In rows, and its reciprocal.
    distance: [f32; SIDE],
    per_row: [f32; SIDE],
    /// The square of that distance in the world.
    square: [f32; SIDE],
    /// Half the gaps between the rays there.
    half: [f32; SIDE],
    /// How far to each side its points go, in columns. NaN beyond the disc.
    width: [f32; SIDE],
    /// The columns from the first up to the second hold those.
    columns: [[u32; SIDE]; 2],
    /// The rays that later rows need, as shares of the fan. Those that have left the disc or the map never come back.
    fan: [[f32; SIDE]; 2],
}

/// The values between those of a table at whole places. None is read from a place after `most + 1`.
#[inline(always)]
fn interpolate<S: Simd>(s: S, table: &[f32], at: S::F, most: u32) -> S::F {
    let before = at.to_int().at_most(most);
    let [low, high] = s.gather_run(table, before);
    low + (high - low) * (at - before.to_float())
}

/// The floats that the horizons of a sweep take, if no row is further than this.
pub(super) fn room(distance: f32) -> usize {
    KEPT.max(2 * pitch(distance))
}

/// The floats of one horizon, with room for the vectors that overshoot it.
#[inline(always)]
fn pitch(distance: f32) -> usize {
    Sight::rays(distance).next_multiple_of(MAX_WIDTH) + 3 * MAX_WIDTH
}

/// `side` is 1 for the rows from the eye's on, and -1 for those before.
///
/// A load that spans two stores must wait for them to retire. So several rows each leave their horizon in a ring, and only
/// then are their points tested against those.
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
    let pitch = pitch(lesser(eye.radius / sight.spacing[1] * 1.001, end as f32));
    let (ring, mut slot, mut doubles_at) =
        (1 << (KEPT / pitch).clamp(2, SIDE).ilog2(), 0, Sight::FIRST_ROWS as f32);
    let view = View::new(s, sight, eye);
    horizons[..MAX_WIDTH].fill(Sight::NO_HORIZON);
    while row < end {
        let band = row / SIDE;
        step!(s, rows.measure(s, sight, eye, band));
        if rows.width[row % SIDE].is_nan() {
            return;
        }
        // The rays beside the last that are needed reach a few columns further.
        let (first, last) =
            (rows.columns[0].iter().min().unwrap_or(&0), rows.columns[1].iter().max().unwrap_or(&0));
        let (heights, counts) = bands.band(
            layout,
            band,
            (*first as usize).saturating_sub(6)..sight.size[0].min(*last as usize + 6),
            source,
        );
        loop {
            let (first_row, first_slot) = (row, slot);
            while slot < first_slot + ring - 1
                && row / SIDE == band
                && row < end
                && !rows.width[row % SIDE].is_nan()
            {
                let (at, [from, to]) = (row % SIDE, [slot, slot + 1].map(|slot| (slot & (ring - 1)) * pitch));
                while rows.distance[at] >= doubles_at {
                    step!(s, double(s, &mut horizons[from..][..pitch], rays));
                    (rays, doubles_at) = (2 * rays, 2.0 * doubles_at);
                }
                rows.half[at] = rays as i32 as f32 * 0.5;
                step!(
                    s,
                    view.raise(s, (&rows, at), &heights[at * stride..][..stride], horizons, [from, to, rays])
                );
                (row, slot) = (row.wrapping_add_signed(side), slot + 1);
            }
            for step in 0..slot - first_slot {
                let (at, horizon) = (
                    first_row.wrapping_add_signed(step as isize * side) % SIDE,
                    &horizons[((first_slot + step) & (ring - 1)) * pitch..],
                );
                step!(
                    s,
                    view.count_seen(
                        s,
                        (&rows, at),
                        &heights[at * stride..],
                        horizon,
                        &mut counts[at * stride..]
                    )
                );
            }
            if slot == first_slot {
                break;
            }
        }
        if row / SIDE == band {
            return;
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
            s.store(&mut self.square, at, ahead * ahead);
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

/// What all rows share, in vectors.
struct View<F> {
    x: F,
    /// The heights that slopes to the ground are measured from: the eye's, and that less the target's.
    from: [F; 2],
    /// The planet's drop, and the distance between columns, if it curves.
    curve: Option<[F; 2]>,
    last_column: u32,
}

impl<F: Floats> View<F> {
    #[inline(always)]
    fn new<S: Simd<F = F>>(s: S, sight: &Sight, eye: &Eye) -> Self {
        let curve =
            if sight.drop == 0.0 { None } else { Some([s.splat(sight.drop), s.splat(sight.spacing[0])]) };
        Self {
            x: s.splat(eye.place[0]),
            from: [s.splat(eye.y), s.splat(eye.y - sight.target)],
            curve,
            last_column: sight.size[0] as u32 - 1,
        }
    }

    /// The rise for each row, from that to ground that is so many columns aside.
    #[inline(always)]
    fn slope(&self, (rows, at): (&Rows, usize), rise: F, aside: F) -> F {
        let Some([drop, spacing]) = self.curve else { return rise * rows.per_row[at] };
        (rise - ((aside * spacing) * (aside * spacing) + rows.square[at]) * drop) * rows.per_row[at]
    }

    /// Counts the points of a row that are in the wedge and above its horizon.
    #[inline(always)]
    fn count_seen<S: Simd<F = F, I = F::I, M = F::M>>(
        &self,
        s: S,
        row @ (rows, at): (&Rows, usize),
        heights: &[f32],
        horizon: &[f32],
        counts: &mut [u32],
    ) {
        let (mut column, half) = (rows.columns[0][at] as usize, s.splat(rows.half[at]));
        let (mut columns, per_column) = (s.lane_numbers(column).to_float(), half * rows.per_row[at]);
        while column < rows.columns[1][at] as usize {
            let (aside, counts) = (columns - self.x, &mut counts[column..column + S::WIDTH]);
            let slope = self.slope(row, s.load(&heights[column..column + S::WIDTH], 0) - self.from[1], aside);
            let hidden = interpolate(
                s,
                horizon,
                (aside * per_column + half).max(s.splat(0.0)).min(half + half),
                u32::MAX,
            );
            let before = s.load_int(counts, 0);
            s.store_int(
                counts,
                0,
                (aside.abs().le(s.splat(rows.width[at])) & slope.ge(hidden)).select(before + 1, before),
            );
            (columns, column) = (columns + S::WIDTH as f32, column + S::WIDTH);
        }
    }

    /// Writes the next horizon: that of each ray, raised to the ground where it crosses a row.
    #[inline(always)]
    fn raise<S: Simd<F = F, I = F::I>>(
        &self,
        s: S,
        row @ (rows, at): (&Rows, usize),
        heights: &[f32],
        horizons: &mut [f32],
        [from, to, rays]: [usize; 3],
    ) {
        let (half, distance) = (rows.half[at], rows.distance[at]);
        if distance < Sight::NEAREST {
            return horizons.copy_within(from..from + MAX_WIDTH, to);
        }
        let ray_at = |end: usize| Scalar.splat(rows.fan[end][at] * half).to_int().0 as usize;
        let (mut ray, last) = (ray_at(0).saturating_sub(2) / S::WIDTH * S::WIDTH, rays.min(ray_at(1) + 3));
        let (mut turns, apart, edge) = (
            s.lane_numbers(ray).to_float() - half,
            distance / half,
            s.splat_int(self.last_column).to_float(),
        );
        while ray <= last {
            let aside = turns * apart;
            let ground =
                interpolate(s, heights, (aside + self.x).max(s.splat(0.0)).min(edge), self.last_column - 1);
            let steepest = self
                .slope(row, ground - self.from[0], aside)
                .max(s.load(&horizons[from + ray..][..S::WIDTH], 0));
            s.store(&mut horizons[to + ray..][..S::WIDTH], 0, steepest);
            (turns, ray) = (turns + S::WIDTH as f32, ray + S::WIDTH);
        }
    }
}
