//! A point on a mesh, by testing every triangle.

use super::order::{clamp, max, min};
use super::pose;
use crate::batch::{Normals, SurfacePoint};
use crate::math::MAX_SLOPE;
use crate::math::orient::orient;
use crate::mesh::{Record, Tilted, TriangleMesh};

/// The highest floor at or below the ceiling; failing that, the lowest. Of equals, the first.
pub(crate) fn find(
    mesh: &TriangleMesh,
    x: f32,
    z: f32,
    ceiling: f32,
    normals: Normals,
) -> Option<SurfacePoint> {
    let floors = (0..).zip(&mesh.records).filter(|(_, record)| record.is_floor());
    let spot = pick(
        floors.filter_map(|(triangle, record)| Some(on(record, triangle, height_in(record, [x, z])?))),
        ceiling,
    )?;
    let [slope_x, slope_z] = match normals {
        Normals::Face => [spot.slope_x, spot.slope_z],
        Normals::Smooth => smooth_slopes(mesh, spot.triangle, [x, z]),
    };
    Some(SurfacePoint { slope_x, slope_z, ..spot })
}

/// [`find`] on a tilted mesh, at a point of the world. Its slopes are worked out in f32, but for a sliver's.
pub(crate) fn find_tilted(
    tilted: &Tilted<'_>,
    [x, z]: [f32; 2],
    ceiling: f32,
    normals: Normals,
) -> Option<SurfacePoint> {
    let point = [x - tilted.offset[0], z - tilted.offset[2]];
    let spots = (0..tilted.mesh.records.len() as u32).filter_map(|triangle| {
        let record = tilted.floor(triangle)?;
        let spot = on(&record, triangle, height_in(&record, point)? + tilted.offset[1]);
        let corner = |corner: usize| [record.plan[corner][0], record.heights[corner], record.plan[corner][1]];
        let [[ux, uy, uz], [vx, vy, vz]] =
            [1, 2].map(|end| [0, 1, 2].map(|axis| corner(end)[axis] - corner(0)[axis]));
        let [slope_x, slope_z] =
            [uy * vz - uz * vy, ux * vy - uy * vx].map(|rise| rise / (ux * vz - uz * vx) + 0.0);
        let is_plain = !record.is_sliver() && slope_x.abs() + slope_z.abs() < MAX_SLOPE;
        Some(if is_plain { SurfacePoint { slope_x, slope_z, ..spot } } else { spot })
    });
    let spot = pick(spots, ceiling)?;
    let smooth = (normals == Normals::Smooth).then(|| tilted.smooth_slopes(spot.triangle, point)).flatten();
    Some(smooth.map_or(spot, |[slope_x, slope_z]| SurfacePoint { slope_x, slope_z, ..spot }))
}

fn on(record: &Record, triangle: u32, height: f32) -> SurfacePoint {
    SurfacePoint { height, slope_x: record.slopes[0], slope_z: record.slopes[1], triangle }
}

fn pick(spots: impl Iterator<Item = SurfacePoint>, ceiling: f32) -> Option<SurfacePoint> {
    let (mut highest_below, mut lowest): (Option<SurfacePoint>, Option<SurfacePoint>) = (None, None);
    for spot in spots {
        if spot.height <= ceiling && highest_below.is_none_or(|best| spot.height > best.height) {
            highest_below = Some(spot);
        }
        if lowest.is_none_or(|best| spot.height < best.height) {
            lowest = Some(spot);
        }
    }
    highest_below.or(lowest)
}

/// The slopes of the corners' normals, blended by the areas that the point makes with the other two.
fn smooth_slopes(mesh: &TriangleMesh, triangle: u32, point: [f32; 2]) -> [f32; 2] {
    let record = &mesh.records[triangle as usize];
    let [a, b, c] = record.plan;
    let shares = if record.is_sliver() {
        let exact = [orient(b, c, point), orient(c, a, point), orient(a, b, point)];
        exact.map(|weight| (weight / (exact[0] + exact[1] + exact[2])) as f32)
    } else {
        let weights = [weight(b, c, point), weight(c, a, point), weight(a, b, point)];
        weights.map(|weight| weight * (1.0 / (weights[0] + weights[1] + weights[2])))
    };
    let [a, b, c] = mesh.slopes_at_corners(triangle).map(pose::normal);
    pose::slopes_of_normal(
        [0, 1, 2].map(|axis| a[axis] * shares[0] + b[axis] * shares[1] + c[axis] * shares[2]),
    )
}

/// Twice the area that a point makes with an edge, in f32.
fn weight(p: [f32; 2], q: [f32; 2], [x, z]: [f32; 2]) -> f32 {
    (p[0] - x) * (q[1] - z) - (p[1] - z) * (q[0] - x)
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
        let (on_a, on_b, on_c) = (weight(b, c, point), weight(c, a, point), weight(a, b, point));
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
