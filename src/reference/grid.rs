//! A point on a grid.

use super::order::clamp;
use super::pose;
use crate::batch::{CLAMPED, Normals, SurfacePoint};
use crate::grid::{Axis, HeightGrid, Outside, Surface};
use crate::math::orient::orient;

/// The height one step beyond a sample on the border, along an axis and to a side; or NaN.
type Beyond<'a> = &'a dyn Fn([usize; 2], usize, usize) -> f32;

/// A cell's corners, as steps in column and row.
const CORNERS: [[usize; 2]; 4] = [[0, 0], [0, 1], [1, 0], [1, 1]];

#[derive(Clone, Copy)]
enum Shape {
    Bilinear,
    /// `far` is the triangle that holds the cell's high-z edge.
    Triangle {
        main: bool,
        far: bool,
    },
}

pub(crate) fn find(grid: &HeightGrid, x: f32, z: f32, normals: Normals) -> Option<SurfacePoint> {
    find_in_tile(grid, [x, z], normals, &|_, _, _| f32::NAN)
}

/// [`find`] on a grid that others may continue.
pub(super) fn find_in_tile(
    grid: &HeightGrid,
    [x, z]: [f32; 2],
    normals: Normals,
    beyond: Beyond<'_>,
) -> Option<SurfacePoint> {
    let point = [clamp(x, grid.x.origin, grid.x.end), clamp(z, grid.z.origin, grid.z.end)];
    let is_beyond = |axis: &Axis, at: f32| at < axis.reach[0] || at > axis.reach[1];
    let (clamped_x, clamped_z) = (is_beyond(&grid.x, x), is_beyond(&grid.z, z));
    if !(x.is_finite() && z.is_finite()) || ((clamped_x || clamped_z) && grid.outside() == Outside::Miss) {
        return None;
    }
    let mut cells = cells_at(&grid.z, point[1])
        .flat_map(|row| cells_at(&grid.x, point[0]).map(move |column| [column, row]));
    let spot = cells.find_map(|cell| in_cell(grid, cell, point, normals, beyond))?;
    Some(SurfacePoint {
        height: spot.height,
        slope_x: if clamped_x { 0.0 } else { spot.slope_x },
        slope_z: if clamped_z { 0.0 } else { spot.slope_z },
        triangle: if clamped_x || clamped_z { CLAMPED } else { spot.triangle },
    })
}

/// The cell that holds a coordinate, or the two that share it, the later first.
fn cells_at(axis: &Axis, at: f32) -> impl Iterator<Item = usize> {
    let (mut cell, mut beyond) = (0_usize, axis.samples - 1);
    while beyond - cell > 1 {
        let middle = cell.midpoint(beyond);
        *(if axis.line(middle) <= at { &mut cell } else { &mut beyond }) = middle;
    }
    (cell.saturating_sub(1)..=cell).rev().filter(move |&cell| at <= axis.line(cell + 1))
}

fn in_cell(
    grid: &HeightGrid,
    [column, row]: [usize; 2],
    point: [f32; 2],
    normals: Normals,
    beyond: Beyond<'_>,
) -> Option<SurfacePoint> {
    if grid.is_cut(column, row) {
        return None;
    }
    let (x0, x1) = (grid.x.line(column), grid.x.line(column + 1));
    let (z0, z1) = (grid.z.line(row), grid.z.line(row + 1));
    let (u, v) = ((point[0] - x0) / (x1 - x0), (point[1] - z0) / (z1 - z0));
    let heights = CORNERS.map(|[across, down]| grid.height(column + across, row + down));
    let [has00, has01, has10, has11] = heights.map(|height| !height.is_nan());

    let shape = if grid.surface() == Surface::Bilinear {
        (has00 && has01 && has10 && has11).then_some(Shape::Bilinear)?
    } else {
        let main = grid.is_main(column, row);
        let has_near = has00 && has10 && if main { has11 } else { has01 };
        let has_far = has01 && has11 && if main { has00 } else { has10 };
        let side = if main { orient([x0, z0], [x1, z1], point) } else { orient([x0, z1], [x1, z0], point) };
        let far = match (has_near, has_far) {
            (true, true) => v > if main { u } else { 1.0 - u } || v == 1.0,
            (true, false) if side <= 0.0 => false,
            (false, true) if side >= 0.0 => true,
            _ => return None,
        };
        Shape::Triangle { main, far }
    };

    let [height, rise_x, rise_z] = blend(heights, u, v, shape);
    // A triangle beside a hole can be met at its tip, whose height is exact too.
    let height = match shape {
        Shape::Triangle { main, far: false } if v == 1.0 => heights[if main { 3 } else { 1 }],
        Shape::Triangle { main, far: true } if v == 0.0 => heights[if main { 0 } else { 2 }],
        _ => height,
    };
    let [slope_x, slope_z] = match normals {
        Normals::Face => [rise_x / (x1 - x0), rise_z / (z1 - z0)],
        Normals::Smooth => {
            let corners =
                CORNERS.map(|[across, down]| vertex_normal(grid, [column + across, row + down], beyond));
            pose::slopes_of_normal(
                [0, 1, 2].map(|axis| blend(corners.map(|normal| normal[axis]), u, v, shape)[0]),
            )
        }
    };
    let far = matches!(shape, Shape::Triangle { far: true, .. });
    let triangle = 2 * (row * (grid.columns() - 1) + column) + usize::from(far);
    Some(SurfacePoint { height, slope_x, slope_z, triangle: triangle as u32 })
}

/// The value at (u, v), and its rise over the whole cell along x and z.
fn blend([c00, c01, c10, c11]: [f32; 4], u: f32, v: f32, shape: Shape) -> [f32; 3] {
    let lerp = |from: f32, to: f32, t: f32| if t == 1.0 { to } else { from + t * (to - from) };
    match shape {
        Shape::Bilinear => {
            let twist = (c11 - c01) - (c10 - c00);
            [lerp(lerp(c00, c10, u), lerp(c01, c11, u), v), (c10 - c00) + v * twist, (c01 - c00) + u * twist]
        }
        Shape::Triangle { main, far } => {
            let (from, to, from_edge) = if far { (c01, c11, v - 1.0) } else { (c00, c10, v) };
            let rise_z = if main == far { c01 - c00 } else { c11 - c10 };
            [lerp(from, to, u) + from_edge * rise_z, to - from, rise_z]
        }
    }
}

fn vertex_normal(grid: &HeightGrid, sample: [usize; 2], beyond: Beyond<'_>) -> [f32; 3] {
    let here = grid.height(sample[0], sample[1]);
    pose::normal([0, 1].map(|axis| {
        let lines = grid.axes()[axis];
        let next = |side: usize| {
            if sample[axis] == [0, lines.samples - 1][side] {
                return Some(beyond(sample, axis, side)).filter(|height| !height.is_nan());
            }
            let mut next = sample;
            next[axis] = sample[axis] + 2 * side - 1;
            grid.stored_height(next[0], next[1])
        };
        match (next(0), next(1)) {
            (Some(before), Some(after)) => (after - before) / (2.0 * lines.spacing),
            (before, after) => (after.unwrap_or(here) - before.unwrap_or(here)) / lines.spacing,
        }
    }))
}
