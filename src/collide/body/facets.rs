//! A grid's cell as triangles.

use glam::Vec3;

use super::placed::Relative;
use crate::batch::Bounds;
use crate::grid::{HeightGrid, Surface};
use crate::math::{clamp, lesser};

/// Facets lie within this share of the radius of their patch, unless that would make them narrower than the next.
const DEVIATION: f32 = 1.0 / 32.0;
const NARROWEST: f32 = 1.0 / 4.0;
const MAX_CUTS: f32 = 4096.0;

/// Gives `take` the number and corners of a cell's triangles, or of those facets of its bilinear patch that are over
/// the box `own`. No facet is above the patch, so the true height under a cone's tip is never beaten by its stand-in.
#[inline]
pub(crate) fn for_each_facet(
    (grid, relative): (&HeightGrid, &Relative),
    [column, row]: [usize; 2],
    (own, radius): (&Bounds, f32),
    take: &mut impl FnMut(u32, [Vec3; 3]),
) {
    let corner = |[column, row]: [usize; 2]| {
        relative.point([grid.x.line(column), grid.height(column, row), grid.z.line(row)])
    };
    let (number, halves) =
        (2 * (row * (grid.columns() - 1) + column) as u32, grid.cell_triangles(column, row));
    if grid.surface() != Surface::Bilinear || halves[0].is_none() {
        let solid = (number..).zip(halves).filter_map(|(number, half)| Some((number, half?)));
        return solid.for_each(|(number, samples)| take(number, samples.map(corner)));
    }
    let [c00, c01, c10, c11] =
        [[column, row], [column, row + 1], [column + 1, row], [column + 1, row + 1]].map(corner);
    // A quad strays from its two triangles by a quarter of its twist, and a cut along both axes quarters that.
    let twist = (c11.y - c01.y) - (c10.y - c00.y);
    let cuts = (twist.abs() / (4.0 * DEVIATION * radius)).sqrt();
    let [(columns, across), (rows, along)] =
        [(&grid.x, column, 0, c10), (&grid.z, row, 2, c01)].map(|(axis, cell, part, end)| {
            let most = (end - c00).with_y(0.0).length() / (NARROWEST * radius);
            let count = clamp(lesser(cuts, most), 0.0, MAX_CUTS - 1.0) as u32 + 1;
            let (start, width) = (axis.line(cell), axis.line(cell + 1) - axis.line(cell));
            let part_at = |at: f32| (((at - start) / width * count as f32) as u32).min(count - 1);
            (part_at(own.min[part])..=part_at(own.max[part]), 1.0 / count as f32)
        });
    let between = |from: Vec3, to: Vec3, share: f32| from + (to - from) * share;
    for column in columns {
        let [near, far] = [column, column + 1]
            .map(|line| line as f32 * across)
            .map(|u| [between(c00, c10, u), between(c01, c11, u)]);
        for row in rows.clone() {
            let [[a, b], [c, d]] = [near, far]
                .map(|[from, to]| [row, row + 1].map(|line| between(from, to, line as f32 * along)));
            let halves = if twist > 0.0 { [[a, b, c], [c, b, d]] } else { [[a, d, c], [a, b, d]] };
            halves.into_iter().for_each(|half| take(number, half));
        }
    }
}
