//! A point on a mesh, by testing every triangle.

use super::{clamp, max, min};
use crate::lanes::Spot;
use crate::mesh::{Record, TriangleMesh};
use crate::simd::orient::orient;

/// The highest floor at or below the ceiling; failing that, the lowest. Of equals, the first.
pub(crate) fn find(mesh: &TriangleMesh, x: f32, z: f32, ceiling: f32) -> Option<Spot> {
    let (mut highest_below, mut lowest): (Option<Spot>, Option<Spot>) = (None, None);
    for (triangle, record) in (0..).zip(&mesh.records).filter(|(_, record)| record.is_floor()) {
        let Some(height) = height_in(record, [x, z]) else { continue };
        let spot = Spot { height, slope_x: record.slopes[0], slope_z: record.slopes[1], triangle };
        if height <= ceiling && highest_below.is_none_or(|best| height > best.height) {
            highest_below = Some(spot);
        }
        if lowest.is_none_or(|best| height < best.height) {
            lowest = Some(spot);
        }
    }
    highest_below.or(lowest)
}

fn height_in(record: &Record, point: [f32; 2]) -> Option<f32> {
    let ([a, b, c], [ay, by, cy]) = (record.plan, record.heights);
    let reach = |axis: usize| min(min(a[axis], b[axis]), c[axis])..=max(max(a[axis], b[axis]), c[axis]);
    if !(reach(0).contains(&point[0]) && reach(1).contains(&point[1])) {
        return None;
    }
    let exact = [orient(b, c, point), orient(c, a, point), orient(a, b, point)];
    if exact.iter().any(|&weight| weight < 0.0) {
        return None;
    }

    let height = if record.is_sliver() {
        let weighted = exact[0] * f64::from(ay) + exact[1] * f64::from(by) + exact[2] * f64::from(cy);
        (weighted / (exact[0] + exact[1] + exact[2])) as f32
    } else {
        let [x, z] = point;
        let weight = |p: [f32; 2], q: [f32; 2]| (p[0] - x) * (q[1] - z) - (p[1] - z) * (q[0] - x);
        let (on_a, on_b, on_c) = (weight(b, c), weight(c, a), weight(a, b));
        let whole = on_a + on_b + on_c;
        if on_b == whole {
            by
        } else if on_c == whole {
            cy
        } else {
            ay + (on_b * (1.0 / whole) * (by - ay) + on_c * (1.0 / whole) * (cy - ay))
        }
    };
    Some(clamp(height, min(min(ay, by), cy), max(max(ay, by), cy)))
}
