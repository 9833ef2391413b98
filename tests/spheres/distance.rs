//! Distances in f64, by other means than the library's: every surface here is a family of line segments.

use glam::{DVec3, Vec3};
use groundline::HeightGrid;

pub fn wide(point: impl Into<Vec3>) -> DVec3 {
    point.into().as_dvec3()
}

/// The least value of a function that has one valley between two places.
pub fn valley(mut low: f64, mut high: f64, value: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..48 {
        let (left, right) = (low + (high - low) * 0.45, low + (high - low) * 0.55);
        if value(left) < value(right) { high = right } else { low = left }
    }
    value(low).min(value(high))
}

fn to_segment(point: DVec3, from: DVec3, to: DVec3) -> f64 {
    let share = (point - from).dot(to - from) / from.distance_squared(to).max(1e-300);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}

/// The least distance between a segment and a triangle. A point is a segment of no length.
pub fn path_to_triangle([from, to]: [DVec3; 2], triangle: [[f32; 3]; 3]) -> f64 {
    let [a, b, c] = triangle.map(wide);
    let to_point = |point: DVec3| {
        let (u, v, normal) = (b - a, c - a, (b - a).cross(c - a));
        let [s, t] =
            [(point - a).cross(v), u.cross(point - a)].map(|part| part.dot(normal) / normal.dot(normal));
        let face =
            if s >= 0.0 && t >= 0.0 && s + t <= 1.0 { point.distance(a + u * s + v * t) } else { f64::MAX };
        face.min(to_segment(point, a, b)).min(to_segment(point, b, c)).min(to_segment(point, c, a))
    };
    if from == to { to_point(from) } else { valley(0.0, 1.0, |share| to_point(from.lerp(to, share))) }
}

/// The distance to a bilinear grid of spacing 1 at the origin, or `reach` if that is less.
pub fn to_bilinear(point: DVec3, grid: &HeightGrid, reach: f64) -> f64 {
    let near = |at: f64, samples: usize| (at - reach) as usize..((at + reach) as usize + 1).min(samples - 1);
    let cells = near(point.x, grid.columns()).flat_map(|x| near(point.z, grid.rows()).map(move |z| (x, z)));
    let distances = cells.map(|(x, z)| {
        let [a, b, c, d] = [(x, z), (x + 1, z), (x, z + 1), (x + 1, z + 1)]
            .map(|(x, z)| wide([x as f32, grid.stored_height(x, z).unwrap(), z as f32]));
        let to_ruling = |u: f64| to_segment(point, a.lerp(b, u), c.lerp(d, u));
        let coarse = (0..=16).map(|step| f64::from(step) / 16.0).map(|u| (u, to_ruling(u)));
        let (best, _) = coarse.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        valley((best - 0.0625).max(0.0), (best + 0.0625).min(1.0), to_ruling)
    });
    distances.fold(reach, f64::min)
}
