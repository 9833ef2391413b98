//! A sphere against one two-sided triangle: the time of impact with its face, edges and corners, and the
//! closest point.

use glam::DVec3;

use crate::math::{greater, lesser, magnitude};

/// A radius is raised to this share of the distance to the triangle. That is far above f64's rounding, so no
/// sphere slips between two triangles, and far below f32's, so no answer shows it.
pub(in crate::collide) const LEAST_RADIUS: f64 = 1e-13;
/// A triangle narrower than this share of its length has no usable normal, and is treated as its three edges.
pub(in crate::collide) const LEAST_WIDTH: f64 = 1e-8;

pub(in crate::collide) struct Triangle {
    /// Relative to the sphere's centre.
    corners: [DVec3; 3],
    /// From each corner to the next.
    edges: [DVec3; 3],
    /// Unit, with the corners counter-clockwise around it.
    normal: Option<DVec3>,
    least_radius: f64,
}

/// A triangle's nearest point to another point.
pub(in crate::collide) struct Nearest {
    /// Relative to the sphere's centre.
    pub(in crate::collide) point: DVec3,
    pub(in crate::collide) distance: f64,
    on_face: bool,
}

impl Triangle {
    #[inline]
    pub(in crate::collide) fn new([a, b, c]: [DVec3; 3], centre: DVec3) -> Self {
        let (corners, edges) = ([a - centre, b - centre, c - centre], [b - a, c - b, a - c]);
        let (cross, size) = (edges[2].cross(edges[0]), greater(magnitude(edges[0]), magnitude(edges[2])));
        let area = cross.length();
        Self {
            corners,
            edges,
            normal: (area > LEAST_WIDTH * size * size).then(|| cross / area),
            least_radius: LEAST_RADIUS * (magnitude(corners[0]) + size),
        }
    }

    /// How far a sphere goes before it touches: zero if it does already. `None` if that is beyond `limit`.
    /// The direction is unit, or zero for a sphere at rest.
    #[inline]
    pub(in crate::collide) fn entry(&self, direction: DVec3, radius: f64, limit: f64) -> Option<f64> {
        let radius = greater(radius, self.least_radius);
        if let Some(normal) = self.normal {
            let (height, climb) = (-normal.dot(self.corners[0]), normal.dot(direction));
            let gap = height.abs() - radius;
            if gap > 0.0 && height * climb >= 0.0 {
                return None;
            }
            // Nothing of the triangle is touched before its plane is.
            let to_plane = if gap > 0.0 { gap / climb.abs() } else { 0.0 };
            if to_plane > limit {
                return None;
            }
            if self.is_over_face(normal, direction * to_plane) {
                return Some(to_plane);
            }
        }
        self.rim_entry(direction, radius).filter(|&travel| travel <= limit)
    }

    /// If [`entry`](Self::entry) would raise this radius, a box that the centre must also be in. Otherwise a
    /// triangle that is vast along one axis would raise it so much as to be touched from far away along the
    /// others.
    #[inline]
    pub(in crate::collide) fn confines(&self, radius: f64) -> Option<[DVec3; 2]> {
        (radius < self.least_radius).then(|| {
            let [a, b, c] = self.corners;
            let (low, high) = (a.min(b).min(c), a.max(b).max(c));
            [low - (low.abs() * LEAST_RADIUS + radius), high + (high.abs() * LEAST_RADIUS + radius)]
        })
    }

    /// The travel to the first contact with an edge or a corner.
    fn rim_entry(&self, direction: DVec3, radius: f64) -> Option<f64> {
        let mut first = f64::INFINITY;
        for (&corner, &edge) in self.corners.iter().zip(&self.edges) {
            first = lesser(first, point_entry(corner, direction, radius));
            let square = edge.length_squared();
            if square > 0.0 {
                // Seen along itself, an edge is a point.
                let (corner_along, speed_along) = (corner.dot(edge) / square, direction.dot(edge) / square);
                let travel =
                    point_entry(corner - edge * corner_along, direction - edge * speed_along, radius);
                if travel < first && (0.0..=1.0).contains(&(travel * speed_along - corner_along)) {
                    first = travel;
                }
            }
        }
        first.is_finite().then_some(first)
    }

    #[inline]
    fn is_over_face(&self, normal: DVec3, point: DVec3) -> bool {
        (0..3).all(|side| normal.cross(self.edges[side]).dot(point - self.corners[side]) >= 0.0)
    }

    pub(in crate::collide) fn nearest(&self, to: DVec3) -> Nearest {
        if let Some(normal) = self.normal.filter(|&normal| self.is_over_face(normal, to)) {
            let height = normal.dot(to - self.corners[0]);
            return Nearest { point: to - normal * height, distance: height.abs(), on_face: true };
        }
        let (mut point, mut least) = (to, f64::INFINITY);
        for (&corner, &edge) in self.corners.iter().zip(&self.edges) {
            let (along, square) = ((to - corner).dot(edge), edge.length_squared());
            let on_edge = corner + edge * if along > 0.0 { lesser(along / square, 1.0) } else { 0.0 };
            if on_edge.distance_squared(to) < least {
                (point, least) = (on_edge, on_edge.distance_squared(to));
            }
        }
        Nearest { point, distance: least.sqrt(), on_face: false }
    }

    /// The unit normal from the nearest point to `to`. Where the two coincide, the one that faces `side`.
    pub(in crate::collide) fn normal_towards(&self, to: DVec3, nearest: &Nearest, side: DVec3) -> DVec3 {
        let apart = nearest.distance > 4.0 * self.least_radius;
        let outward = if apart { (to - nearest.point) / nearest.distance } else { side };
        match self.normal {
            Some(normal) if nearest.on_face || !apart => {
                normal * if normal.dot(outward) < 0.0 { -1.0 } else { 1.0 }
            }
            _ => outward,
        }
    }
}

/// The time at which a sphere that leaves the origin at `velocity` touches a point; infinity for never.
#[inline]
fn point_entry(point: DVec3, velocity: DVec3, radius: f64) -> f64 {
    if point.length_squared() <= radius * radius {
        return 0.0;
    }
    let (approach, square) = (point.dot(velocity), velocity.length_squared());
    if approach <= 0.0 || square == 0.0 {
        return f64::INFINITY;
    }
    // Worked back from the closest approach, since the usual discriminant cancels for a distant point.
    let closest = approach / square;
    let spare = radius * radius - (point - velocity * closest).length_squared();
    if spare < 0.0 { f64::INFINITY } else { greater(closest - (spare / square).sqrt(), 0.0) }
}
