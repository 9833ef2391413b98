//! A line against a bilinear patch.
//!
//! The line is clipped to the cell in plan. There its height above the patch is a quadratic in `t`, even for an arc, whose
//! roots are the intersections. Two cells work out the same `t` and the same height on the side that they
//! share, so one of them always sees a change of sign, and no line slips between them.

use super::hit::HitPoint;
use super::intersections::Intersections;
use super::line::{Line, ROUNDING};
use super::parabola::roots;
use crate::math::{greater, lesser};

/// One cell of a grid.
pub(crate) struct Patch {
    /// The cell's low and high side.
    pub(crate) x: [f64; 2],
    pub(crate) z: [f64; 2],
    /// The corners' heights, by x and then by z.
    pub(crate) heights: [[f64; 2]; 2],
}

/// The line's way through the slab between two opposite sides of a cell.
struct Slab {
    /// The `t` of entry and of exit.
    times: [f64; 2],
    /// The fraction of the cell's width at `t` = 0, and its change with `t`.
    start: f64,
    rate: f64,
}

impl Slab {
    #[inline(always)]
    fn new([low, high]: [f64; 2], origin: f64, direction: f64) -> Option<Self> {
        let times = if direction == 0.0 {
            (low..=high).contains(&origin).then_some([f64::NEG_INFINITY, f64::INFINITY])?
        } else {
            let (at_low, at_high) = ((low - origin) / direction, (high - origin) / direction);
            [lesser(at_low, at_high), greater(at_low, at_high)]
        };
        Some(Self { times, start: (origin - low) / (high - low), rate: direction / (high - low) })
    }

    /// The fraction at `t`, which is the cell's entry (`end` 0) or exit (1). Exact on a side.
    #[inline(always)]
    fn fraction(&self, t: f64, end: usize) -> f64 {
        let side = |end: usize| f64::from(u8::from((end == 1) == (self.rate > 0.0)));
        let between = lesser(greater(self.start + t * self.rate, 0.0), 1.0);
        let other = std::hint::select_unpredictable(t == self.times[1 - end], side(1 - end), between);
        std::hint::select_unpredictable(t == self.times[end], side(end), other)
    }

    fn runs_along_a_side(&self) -> bool {
        self.rate == 0.0 && (self.start == 0.0 || self.start == 1.0)
    }
}

/// Exact at both ends, and on level ground.
#[inline(always)]
fn lerp(from: f64, to: f64, fraction: f64) -> f64 {
    std::hint::select_unpredictable(fraction == 1.0, to, from + fraction * (to - from))
}

impl Patch {
    /// Offers the intersections, of which there can be two, from either side.
    pub(crate) fn intersect(&self, line: &Line, number: u32, intersections: &mut Intersections<'_>) {
        let ([ox, oy, oz], [dx, dy, dz]) = (line.origin, line.direction);
        let (Some(x), Some(z)) = (Slab::new(self.x, ox, dx), Slab::new(self.z, oz, dz)) else { return };
        let along_a_side = x.runs_along_a_side() || z.runs_along_a_side();
        let within_reach = |t: f64| if t > line.reach && self.holds_end(line) { line.reach } else { t };
        if dx == 0.0 && dz == 0.0 {
            let below = self.height(x.start, z.start) - oy;
            let times =
                if line.is_curved() { roots(line.bend[1], dy, -below) } else { [below / dy, f64::NAN] };
            return times
                .into_iter()
                .for_each(|t| intersections.offer(within_reach(t), number, along_a_side));
        }
        let enter = greater(greater(x.times[0], z.times[0]), 0.0);
        let exit = lesser(x.times[1], z.times[1]);
        if enter > exit {
            return;
        }
        let (u, v, lift) = (x.fraction(enter, 0), z.fraction(enter, 0), line.bend[1]);
        let first = (oy + enter * (dy + enter * lift)) - self.height(u, v);
        let last = (oy + exit * (dy + exit * lift)) - self.height(x.fraction(exit, 1), z.fraction(exit, 1));
        // After `enter` by `s`, the line is above the patch by `first + slope * s + bend * s * s`.
        let [rise_x, rise_z] = self.rises(u, v);
        let slope = (dy + 2.0 * enter * lift) - (rise_x * x.rate + rise_z * z.rate);
        let bend = -(self.twist() * x.rate * z.rate - lift);
        let discriminant = slope * slope - 4.0 * bend * first;
        // The root at which that height falls (-1) or rises (1) through zero, by the form of the quadratic
        // formula that has no cancellation.
        let root = |sense: f64| {
            let spread = sense * greater(discriminant, 0.0).sqrt();
            let (over, under) = std::hint::select_unpredictable(
                sense * slope > 0.0,
                (-2.0 * first, slope + spread),
                (spread - slope, 2.0 * bend),
            );
            enter + over / under
        };
        // The ends are on opposite sides, so there is exactly one root, whatever the discriminant's rounding.
        if first != 0.0 && last != 0.0 && (first < 0.0) != (last < 0.0) {
            let t = lesser(greater(root(last.signum()), enter), exit);
            return intersections.offer(within_reach(t), number, along_a_side || t == enter || t == exit);
        }
        if first == 0.0 {
            intersections.offer(enter, number, true);
        }
        if last == 0.0 {
            intersections.offer(exit, number, true);
        }
        // The ends are on one side or on the patch, but between them the patch may bulge through the line.
        let leaves = (first * bend > 0.0 && discriminant >= 0.0).then(|| root(-first.signum()));
        let returns = (last * bend > 0.0 && discriminant > 0.0).then(|| root(last.signum()));
        // Only the first root can stand for an end on the patch, or that end would count twice.
        let mut roots = [leaves, returns].into_iter().flatten().filter(|&t| enter < t && t < exit);
        let first = roots.next();
        for t in first.map(within_reach).into_iter().chain(roots) {
            intersections.offer(t, number, along_a_side);
        }
    }

    /// Whether the line's end lies on the patch, to within rounding. Its root may have been rounded past it.
    fn holds_end(&self, line: &Line) -> bool {
        let [x, y, z] = line.at(line.reach);
        let ([u, v], [[c00, c01], [c10, c11]]) = (self.fractions(x, z), self.heights);
        let relief = (c01 - c00).abs() + (c10 - c00).abs() + (c11 - c00).abs();
        (0.0..=1.0).contains(&u)
            && (0.0..=1.0).contains(&v)
            && (y - self.height(u, v)).abs() <= ROUNDING * relief
    }

    /// The fractions of the cell's width at a place in it.
    #[inline]
    pub(crate) fn fractions(&self, x: f64, z: f64) -> [f64; 2] {
        [(x - self.x[0]) / (self.x[1] - self.x[0]), (z - self.z[0]) / (self.z[1] - self.z[0])]
    }

    #[inline(always)]
    pub(crate) fn height(&self, u: f64, v: f64) -> f64 {
        let [[c00, c01], [c10, c11]] = self.heights;
        lerp(lerp(c00, c10, u), lerp(c01, c11, u), v)
    }

    /// The rise over the cell's whole width along x and along z.
    #[inline(always)]
    fn rises(&self, u: f64, v: f64) -> [f64; 2] {
        let [[c00, c01], [c10, c11]] = self.heights;
        [lerp(c10 - c00, c11 - c01, v), lerp(c01 - c00, c11 - c10, u)]
    }

    #[inline(always)]
    fn twist(&self) -> f64 {
        let [[c00, c01], [c10, c11]] = self.heights;
        (c11 - c01) - (c10 - c00)
    }

    pub(crate) fn hit_point(&self, [x, y, z]: [f64; 3]) -> HitPoint {
        let within = |value, [low, high]: [f64; 2]| lesser(greater(value, low), high);
        let [[c00, c01], [c10, c11]] = self.heights;
        let range = [lesser, greater].map(|pick| pick(pick(c00, c01), pick(c10, c11)));
        let point = [within(x, self.x), within(y, range), within(z, self.z)];
        let [u, v] = self.fractions(point[0], point[2]);
        let [rise_x, rise_z] = self.rises(u, v);
        HitPoint {
            point,
            normal: [-rise_x / (self.x[1] - self.x[0]), 1.0, -rise_z / (self.z[1] - self.z[0])],
        }
    }
}
