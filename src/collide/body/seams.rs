//! Tells a seam that a body may cross untested from the border of a tile.

use glam::Vec3;

use super::placed::Placed;
use super::probes::Cylinder;
use crate::shape::Shape;

/// The most edges that wait for their twins. A longer seam is left to the rule of a stride.
const EDGES: usize = 12;

/// Whether some grids are one unbroken surface within a region around `origin`. Their borders there are half-edges, which
/// all run the same way round their grids, and each must have a twin that runs back. `are_same` judges two ends.
#[inline]
pub(super) fn are_joined<'a>(
    grids: impl Iterator<Item = Placed<'a>>,
    (origin, region): (Vec3, &Cylinder),
    are_same: impl Fn(Vec3, Vec3) -> bool,
) -> bool {
    let (mut waiting, mut len) = ([[Vec3::ZERO; 2]; EDGES], 0);
    for layer in grids {
        let (Shape::Grid(grid), relative) = (layer.shape, layer.relative_to(origin)) else { return false };
        let (near, axes) = (relative.own_box(region), grid.axes());
        for (axis, is_high) in [(0, false), (0, true), (1, false), (1, true)] {
            let (across, along, other) = (axes[axis], axes[1 - axis], 2 - 2 * axis);
            let is_clear =
                if is_high { near.max[2 * axis] < across.end } else { near.min[2 * axis] > across.origin };
            if is_clear {
                continue;
            }
            let border = if is_high { [grid.columns(), grid.rows()][axis] - 1 } else { 0 };
            let vertex = |line| {
                let (column, row) = if axis == 0 { (border, line) } else { (line, border) };
                relative.point([grid.x.line(column), grid.height(column, row), grid.z.line(row)])
            };
            for cell in along.cell_at(near.min[other])..along.cell_at(near.max[other]) + 1 {
                let turn = usize::from(is_high != (axis == 0));
                let [from, to] = [vertex(cell + turn), vertex(cell + 1 - turn)];
                match waiting[..len]
                    .iter()
                    .position(|&[start, end]| are_same(start, to) && are_same(end, from))
                {
                    Some(twin) => (waiting[twin], len) = (waiting[len - 1], len - 1),
                    None if len == EDGES => return false,
                    None => (waiting[len], len) = ([from, to], len + 1),
                }
            }
        }
    }
    len == 0
}
