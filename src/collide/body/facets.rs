//! A grid's cell as triangles.

use crate::batch::Bounds;
use crate::grid::{Axis, HeightGrid, Surface, halves};
use crate::math::{clamp, greater, lesser};

/// Facets lie within this share of the radius of their patch, unless that would make them narrower than the next.
const DEVIATION: f32 = 1.0 / 32.0;
const NARROWEST: f32 = 1.0 / 4.0;
/// The same for a patch that is no steeper than 1, which little but the tip touches.
const GENTLE_DEVIATION: f32 = 1.0 / 8.0;
const MAX_CUTS: f32 = 4095.0;

/// A cell's span along one axis, cut into equal parts.
struct Parts {
    ends: [f32; 2],
    count: u32,
}

impl Parts {
    #[inline(always)]
    fn new(axis: &Axis, cell: usize, cuts: f32, radius: f32) -> Self {
        let cuts = lesser(cuts, axis.spacing / (NARROWEST * radius));
        Self { ends: [axis.line(cell), axis.line(cell + 1)], count: clamp(cuts, 0.0, MAX_CUTS) as u32 + 1 }
    }

    /// Those that a span reaches.
    #[inline(always)]
    fn within(&self, low: f32, high: f32) -> std::ops::Range<u32> {
        let per_part = self.count as f32 / (self.ends[1] - self.ends[0]);
        let part = |at: f32| (((at - self.ends[0]) * per_part) as u32).min(self.count - 1);
        part(low)..part(high) + 1
    }

    /// The share of the span at a line between parts, and its coordinate.
    #[inline(always)]
    fn line(&self, line: u32) -> (f32, f32) {
        let share = line as f32 / self.count as f32;
        (share, between(self.ends[0], self.ends[1], share))
    }
}

/// Exact at both ends, so that cells meet.
#[inline(always)]
fn between(from: f32, to: f32, share: f32) -> f32 {
    if share == 1.0 { to } else { from + (to - from) * share }
}

/// Gives `take` the number and corners of a cell's triangles, or of those facets of its bilinear patch that are over the
/// disc within the box `near`, all in the grid's own units. No facet is above the patch, so the true height under a cone's tip is never
/// beaten by its stand-in.
#[inline(always)]
pub(crate) fn for_each_facet(
    grid: &HeightGrid,
    [column, row]: [usize; 2],
    (near, radius): (&Bounds, f32),
    mut take: impl FnMut(u32, [[f32; 3]; 3]),
) {
    let [c00, c01] = [grid.height(column, row), grid.height(column, row + 1)];
    let [c10, c11] = [grid.height(column + 1, row), grid.height(column + 1, row + 1)];
    let (number, is_patch) =
        (2 * (row * (grid.columns() - 1) + column) as u32, grid.surface() == Surface::Bilinear);
    // A quad strays from its two triangles by a quarter of its twist, and a cut along both axes quarters that.
    let twist = (c11 - c01) - (c10 - c00);
    if grid.is_cut(column, row) || (is_patch && twist.is_nan()) {
        return;
    }
    let slope_x = greater((c10 - c00).abs(), (c11 - c01).abs()) / grid.x.spacing;
    let slope_z = greater((c01 - c00).abs(), (c11 - c10).abs()) / grid.z.spacing;
    let deviation = if slope_x * slope_x + slope_z * slope_z <= 1.0 { GENTLE_DEVIATION } else { DEVIATION };
    let cuts = if is_patch { (twist.abs() / (4.0 * deviation * radius)).sqrt() } else { 0.0 };
    let (across, along) = (Parts::new(&grid.x, column, cuts, radius), Parts::new(&grid.z, row, cuts, radius));
    let is_main = if is_patch { twist <= 0.0 } else { grid.is_main(column, row) };
    if across.count * along.count == 1 {
        let ([west, east], [north, south]) = (across.ends, along.ends);
        let quad = [[[west, c00, north], [west, c01, south]], [[east, c10, north], [east, c11, south]]];
        for (half, corners @ [a, b, c]) in (0..).zip(halves(quad, is_main)) {
            if !(a[1] + b[1] + c[1]).is_nan() {
                take(number + if is_patch { 0 } else { half }, corners);
            }
        }
        return;
    }
    let [middle_x, middle_z] = [0, 2].map(|axis| near.min[axis].midpoint(near.max[axis]));
    let reach = greater(near.max[0] - middle_x, near.max[2] - middle_z);
    let reach = reach + (middle_x.abs() + middle_z.abs() + reach) * (8.0 * f32::EPSILON);
    for part in across.within(near.min[0], near.max[0]) {
        let [(left, west), (right, east)] = [across.line(part), across.line(part + 1)];
        let aside = greater(greater(west - middle_x, middle_x - east), 0.0);
        // A box without end gives NaN, which narrows nothing.
        let chord = ((reach - aside) * (reach + aside)).sqrt();
        let parts =
            along.within(greater(middle_z - chord, near.min[2]), lesser(middle_z + chord, near.max[2]));
        let sides = [left, right].map(|u| [between(c00, c10, u), between(c01, c11, u)]);
        let ends = |line| {
            let (v, z) = along.line(line);
            [[west, between(sides[0][0], sides[0][1], v), z], [east, between(sides[1][0], sides[1][1], v), z]]
        };
        let mut north = ends(parts.start);
        for south in parts.map(|part| ends(part + 1)) {
            let [first, second] = halves([[north[0], south[0]], [north[1], south[1]]], is_main);
            take(number, first);
            take(number, second);
            north = south;
        }
    }
}
