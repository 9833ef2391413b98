//! Answers in f64, worked out from the definitions and sharing nothing with the crate.

use glam::{DVec2, DVec3, Vec3};
use groundline::HeightGrid;

use crate::common::scenes::grid_point;

pub const EPSILON: f64 = f32::EPSILON as f64;

/// The ground at a point, and the bounds that docs/accuracy.md puts on the crate's answer.
#[derive(Clone, Copy, Debug)]
pub struct Truth {
    pub height: f64,
    pub slopes: DVec2,
    pub height_bound: f64,
    pub slope_bound: f64,
}

impl Truth {
    pub fn normal(&self) -> DVec3 {
        DVec3::new(-self.slopes.x, 1.0, -self.slopes.y).normalize()
    }
}

/// The greatest magnitude among some heights, and their range.
fn extremes(heights: &[f64]) -> (f64, f64) {
    let [low, high] = [f64::min, f64::max].map(|pick| heights.iter().copied().reduce(pick).unwrap());
    (high.max(-low), high - low)
}

/// `None` outside the triangle's plan, or if that has no area.
pub fn on_triangle(corners: [[f32; 3]; 3], [x, z]: [f32; 2]) -> Option<Truth> {
    let [a, b, c] = corners.map(|corner| Vec3::from(corner).as_dvec3());
    let plan = |corner: DVec3| robust::Coord { x: corner.x, y: corner.z };
    let point = Vec3::new(x, 0.0, z).as_dvec3();
    let area = robust::orient2d(plan(a), plan(b), plan(c));
    let weights =
        [[b, c], [c, a], [a, b]].map(|[from, to]| robust::orient2d(plan(from), plan(to), plan(point)) / area);
    if area == 0.0 || !weights.iter().all(|&weight| weight >= 0.0) {
        return None;
    }
    let (normal, size) = ((b - a).cross(c - a), a.max(b).max(c) - a.min(b).min(c));
    let slopes = DVec2::new(normal.x, normal.z) / area;
    let ((magnitude, range), thinness) =
        (extremes(&[a.y, b.y, c.y]), (size.x * size.z / area.abs()).min(64.0));
    Some(Truth {
        height: weights[0] * a.y + weights[1] * b.y + weights[2] * c.y,
        slopes,
        height_bound: EPSILON * (magnitude + 8.0 * thinness * range) + 1e-44,
        slope_bound: EPSILON * slopes.length(),
    })
}

/// The bilinear patch of a cell that has all four corners.
pub fn on_patch(grid: &HeightGrid, [column, row]: [usize; 2], point: DVec2) -> Truth {
    let [low, high] = [0, 1].map(|step| {
        glam::Vec2::from(grid_point(grid, (column + step) as f32, (row + step) as f32)).as_dvec2()
    });
    let heights @ [h00, h10, h01, h11] = [[0, 0], [1, 0], [0, 1], [1, 1]]
        .map(|[across, down]| f64::from(grid.stored_height(column + across, row + down).unwrap()));
    let (DVec2 { x: u, y: v }, (magnitude, range)) = ((point - low) / (high - low), extremes(&heights));
    let rises =
        DVec2::new((h10 - h00) * (1.0 - v) + (h11 - h01) * v, (h01 - h00) * (1.0 - u) + (h11 - h10) * u);
    Truth {
        height: h00 * (1.0 - u) * (1.0 - v) + h10 * u * (1.0 - v) + h01 * (1.0 - u) * v + h11 * u * v,
        slopes: rises / (high - low),
        height_bound: EPSILON * (magnitude + 8.0 * range) + 1e-44,
        slope_bound: 8.0 * EPSILON * range / (high - low).min_element(),
    }
}
