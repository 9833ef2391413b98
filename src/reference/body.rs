//! A body's tests against every triangle of every layer, one at a time.

use glam::{Vec2, Vec3};

use super::order::{clamp, max, min};
use crate::batch::{Bounds, CLAMPED, Normals};
use crate::collide::body::{
    CHAMFER, Cone, Cylinder, Face, Floor, Placed, Support, Surroundings, Touch, Wall, for_each_facet,
};
use crate::ids::LayerId;
use crate::shape::Shape;
use crate::terrain::View;

pub(crate) struct Everything<'a> {
    view: View<'a>,
    origin: Vec3,
    radius: f32,
    ignored: LayerId,
}

impl<'a> Everything<'a> {
    pub(crate) fn new(view: View<'a>) -> Self {
        Self { view, origin: Vec3::ZERO, radius: 1.0, ignored: LayerId::NONE }
    }

    fn for_each_layer(&self, mut visit: impl FnMut(Placed<'a>)) {
        match self.view {
            View::Shape(shape) => visit(shape.into()),
            View::Terrain(layers) => {
                layers.iter().filter(|layer| layer.id() != self.ignored).for_each(|layer| visit(layer.into()))
            }
        }
    }

    /// Visits those whose boxes meet a cylinder's, with their corners from the lowest up and relative to `from`.
    fn for_each_triangle(&self, within: Cylinder, from: Vec3, mut visit: impl FnMut([Vec3; 3], Face<'a>)) {
        let near = within.bounds();
        self.for_each_layer(|layer| {
            let relative = layer.relative_to(self.origin);
            let mut take = |number, corners: [[f32; 3]; 3]| {
                let mut corners = corners.map(|corner| relative.point(corner));
                for (low, high) in [(0, 1), (1, 2), (0, 1)] {
                    if corners[low].y > corners[high].y {
                        corners.swap(low, high);
                    }
                }
                if meets(corners, &near) {
                    visit(corners.map(|corner| corner - from), layer.face(number));
                }
            };
            match layer.shape {
                Shape::Mesh(mesh) => {
                    (0..).zip(&mesh.records).for_each(|(number, record)| take(number, record.corners()))
                }
                Shape::Grid(grid) => {
                    let own = relative.own_box(&Cylinder {
                        radius: within.radius + self.radius,
                        low: 0.0,
                        high: 0.0,
                        ..within
                    });
                    super::exhaustive::cells(grid).for_each(|cell| {
                        for_each_facet(grid, cell, (&own, self.radius / layer.transform.scale), &mut take)
                    });
                }
            }
        });
    }

    fn nearest(
        &self,
        within: Cylinder,
        chamfer: f32,
        is_wanted: impl Fn(&Face<'a>) -> bool,
    ) -> Option<Wall<'a>> {
        let mut nearest: Option<Wall<'a>> = None;
        self.for_each_triangle(within, Vec3::new(within.centre.x, 0.0, within.centre.y), |corners, face| {
            let (distance, offset) = match face.shape {
                Shape::Grid(_) => nearest_point(corners, within.low, within.high),
                Shape::Mesh(_) => nearest_to_head(corners, within, chamfer),
            };
            let wall = Wall { distance, offset, face };
            let counts = is_wanted(&face) && corners[0].y < within.high && distance <= within.radius;
            if counts && nearest.is_none_or(|nearest| wall.beats(&nearest)) {
                nearest = Some(wall);
            }
        });
        nearest
    }
}

impl<'a> Surroundings<'a> for Everything<'a> {
    fn restart(&mut self, origin: Vec3, radius: f32, ignored: LayerId) {
        (self.origin, self.radius, self.ignored) = (origin, radius, ignored);
    }

    fn wall_to_head(&mut self, within: Cylinder, chamfer: f32) -> Option<Wall<'a>> {
        self.nearest(within, chamfer, |_| true)
    }

    fn grid_above(&mut self, within: Cylinder) -> Option<Wall<'a>> {
        self.nearest(Cylinder { high: f32::INFINITY, ..within }, 0.0, |face| {
            matches!(face.shape, Shape::Grid(_))
        })
    }

    fn floor(&mut self, &within: &Cylinder, &cone: &Cone, floor: &mut Floor<'a>) {
        self.for_each_layer(|layer| {
            let (Shape::Grid(grid), transform) = (layer.shape, layer.transform) else { return };
            let [x, z] =
                transform.own_point([self.origin.x + within.centre.x, self.origin.z + within.centre.y]);
            let Some(own) =
                super::grid::find(grid, x, z, Normals::Face).filter(|own| own.triangle != CLAMPED)
            else {
                return;
            };
            let height = own.height * transform.scale + transform.offset[1] - self.origin.y;
            let (cos, sin) = (transform.cos, transform.sin);
            let slopes =
                Vec2::new(own.slope_x * cos + own.slope_z * sin, own.slope_z * cos - own.slope_x * sin);
            let support = cone.on_tip(height, slopes, layer.face(own.triangle));
            floor.offer(
                (support.rank >= within.low
                    && height <= within.high
                    && (cone.span[0]..=cone.span[1]).contains(&height))
                .then_some(support),
            );
        });
        self.for_each_triangle(within, Vec3::new(within.centre.x, 0.0, within.centre.y), |corners, face| {
            let (Some(support), tread) = touch(corners, face, within.radius, cone) else { return };
            let height = support.height;
            if (cone.span[0]..=cone.span[1]).contains(&height) {
                let inner = within.radius * (1.0 - Cone::FOOTHOLD);
                let is_foothold = support.offset.length_squared() <= inner * inner;
                if let Some(at_axis) = tread.filter(|_| height <= cone.step && is_foothold) {
                    floor.tread = max(min(at_axis, height), floor.tread);
                }
                floor.offer((support.rank >= within.low).then_some(support));
            }
        });
    }

    fn cast(&mut self, from: Vec3, to: Vec3) -> f32 {
        let (way, mut first) = (to - from, f32::INFINITY);
        self.for_each_triangle(Cylinder::around(from, to), from, |[a, b, c], _| {
            let [u, v, w] = [b.cross(c), c.cross(a), a.cross(b)].map(|normal| way.dot(normal));
            let share = a.dot((b - a).cross(c - a)) / (u + v + w);
            if is_inside([u, v, w]) && (0.0..=1.0).contains(&share) {
                first = min(share + 0.0, first);
            }
        });
        first
    }
}

fn meets([a, b, c]: [Vec3; 3], near: &Bounds) -> bool {
    let overlaps = |axis: usize| {
        min(min(a[axis], b[axis]), c[axis]) <= near.max[axis]
            && max(max(a[axis], b[axis]), c[axis]) >= near.min[axis]
    };
    a.y <= near.max[1] && c.y >= near.min[1] && overlaps(0) && overlaps(2)
}

fn plan(point: Vec3) -> Vec2 {
    Vec2::new(point.x, point.z)
}

fn area(a: Vec3, b: Vec3) -> f32 {
    plan(a).perp_dot(plan(b))
}

fn is_inside(weights: [f32; 3]) -> bool {
    weights.iter().all(|&weight| weight >= 0.0) || weights.iter().all(|&weight| weight <= 0.0)
}

/// The barycentric weights of the axis, and the height of the plane there.
fn under_axis([a, b, c]: [Vec3; 3]) -> ([f32; 3], f32) {
    let [u, v, w] = [area(b, c), area(c, a), area(a, b)];
    ([u, v, w], a.y + (v * (b.y - a.y) + w * (c.y - a.y)) / (u + v + w))
}

/// [`nearest_point`] for a cylinder whose top has a chamfer.
fn nearest_to_head(
    corners @ [a, _, c]: [Vec3; 3],
    Cylinder { low, high, .. }: Cylinder,
    chamfer: f32,
) -> (f32, Vec2) {
    let (whole, shoulder) = (nearest_point(corners, low, high), max(high - chamfer, low));
    let lowest_side = nearest_on(sides(corners, low, high)[0]).length();
    let is_low = lowest_side <= whole.0 * Wall::TIE && a.y <= shoulder;
    if is_low || !(whole.0 > 0.0 && shoulder < high && c.y > shoulder) {
        return whole;
    }
    let mut nearest =
        if a.y < shoulder { nearest_point(corners, low, shoulder) } else { (f32::INFINITY, Vec2::ZERO) };
    for (from, side) in sides(corners, shoulder, high) {
        let ((share, point), square) = (foot(from, side), plan(side).length_squared());
        let shift = -side.y
            * (point.length_squared() / square / (square * (CHAMFER * CHAMFER) - side.y * side.y)).sqrt();
        let (point, y) = match share + shift > 0.0 && share + shift < 1.0 {
            true => (point + plan(side) * shift, from.y + side.y * (share + shift)),
            false => (plan(from), from.y),
        };
        let distance = point.length() + (y - shoulder) * (1.0 / CHAMFER);
        if distance < nearest.0 && point.length() > 0.0 {
            nearest = (distance, point * (distance / point.length()));
        }
    }
    if nearest.0 > whole.0 * Wall::TIE { nearest } else { (whole.0 * Wall::TIE, whole.1 * Wall::TIE) }
}

/// The point of a side that is nearest to the axis, but for its far end.
fn nearest_on((from, side): (Vec3, Vec3)) -> Vec2 {
    let (share, point) = foot(from, side);
    if share > 0.0 && share < 1.0 { point } else { plan(from) }
}

/// The start and the run of each side of the part of a triangle between two heights.
fn sides([a, b, c]: [Vec3; 3], low: f32, high: f32) -> [(Vec3, Vec3); 5] {
    let at =
        |from: Vec3, to: Vec3, y: f32| from + (to - from) * clamp((y - from.y) / (to.y - from.y), 0.0, 1.0);
    let bottom = if b.y < low { at(b, c, low) } else { at(a, b, low) };
    let top = if b.y > high { at(a, b, high) } else { at(b, c, high) };
    let middle = if b.y < low {
        bottom
    } else if b.y > high {
        top
    } else {
        b
    };
    let polygon = [at(a, c, low), bottom, middle, top, at(a, c, high)];
    std::array::from_fn(|side| (polygon[side], polygon[(side + 1) % 5] - polygon[side]))
}

/// The share of a side at which its line is nearest to the axis, and the point there.
fn foot(from: Vec3, side: Vec3) -> (f32, Vec2) {
    let per_square = 1.0 / plan(side).length_squared();
    (-plan(from).dot(plan(side)) * per_square, -plan(side).perp() * (area(from, side) * per_square))
}

/// The distance and the way from the axis to the part of a triangle between two heights.
fn nearest_point(corners: [Vec3; 3], low: f32, high: f32) -> (f32, Vec2) {
    let (weights, height) = under_axis(corners);
    let polygon = sides(corners, low, high);
    let spans = |axis: usize| {
        polygon.iter().any(|(at, _)| at[axis] <= 0.0) && polygon.iter().any(|(at, _)| at[axis] >= 0.0)
    };
    if is_inside(weights) && (low..=high).contains(&height) && spans(0) && spans(2) {
        return (0.0, Vec2::ZERO);
    }
    let (mut least, mut nearest) = (f32::INFINITY, Vec2::ZERO);
    for point in polygon.map(nearest_on) {
        if point.length_squared() < least {
            (least, nearest) = (point.length_squared(), point);
        }
    }
    (least.sqrt(), nearest)
}

/// Where a triangle holds a cone up, and if it is a tread, the height of its plane at the axis.
fn touch<'a>(
    corners @ [a, b, c]: [Vec3; 3],
    face: Face<'a>,
    radius: f32,
    cone: Cone,
) -> (Option<Support<'a>>, Option<f32>) {
    let mut best: Option<Support<'a>> = None;
    let mut offer = |rank: f32, point: Vec3, touch: Touch, slopes: Vec2| {
        if rank > best.map_or(f32::NEG_INFINITY, |best| best.rank) {
            let tip = if touch == Touch::Tip { point.y } else { rank };
            best = Some(Support { rank, tip, slopes, height: point.y, offset: plan(point), touch, face });
        }
    };
    for (from, edge) in [(a, b - a), (b, c - b), (a, c - a)] {
        let (square, moment) = (plan(edge).length_squared(), area(from, edge).abs());
        let per_square = 1.0 / square;
        let foot = -plan(from).dot(plan(edge)) * per_square;
        let half = (square * (radius * radius) - moment * moment).sqrt() * per_square;
        if foot - half <= 1.0 && foot + half >= 0.0 {
            let (last, spare) = (foot + half, square * (cone.slope * cone.slope) - edge.y * edge.y);
            let tangent =
                if spare > 0.0 { foot + moment * per_square * edge.y / spare.sqrt() } else { f32::INFINITY };
            let point = from + edge * clamp(min(tangent, last), 0.0, 1.0);
            let (touch, rate) = match tangent > last && last < 1.0 {
                true => (Touch::Steep, min(edge.y * per_square * radius / half, Cone::SHEER)),
                false => (Touch::Edge, cone.slope),
            };
            offer(
                point.y - plan(point).length() * cone.slope,
                point,
                touch,
                plan(point).normalize_or_zero() * rate,
            );
        }
    }
    let (([u, v, w], height), side, other) = (under_axis(corners), b - a, c - a);
    let slopes = Vec2::new(side.y * other.z - other.y * side.z, other.y * side.x - side.y * other.x)
        * (1.0 / area(side, other));
    let slope = slopes.length();
    let uphill = slopes * if slope > 0.0 { radius / slope } else { 0.0 };
    let rim = Vec3::new(uphill.x, 0.0, uphill.y);
    let weights = [u + area(rim, b - c), v + area(rim, other), w - area(rim, side)];
    let rim = rim
        .with_y(a.y + (weights[1] * side.y + weights[2] * other.y) / (weights[0] + weights[1] + weights[2]));
    let aspect =
        (plan(side).length_squared() + plan(other).length_squared()) * (1.0 / area(side, other)).abs();
    if is_inside(weights) && slope < Cone::SHEER && aspect < Cone::SHEER && slope > cone.slope {
        offer(rim.y - radius * cone.slope, rim, Touch::Steep, uphill.normalize_or_zero() * slope);
    }
    let is_tread = matches!(face.shape, Shape::Mesh(_)) && slope <= cone.slope * Cone::LEEWAY;
    if is_tread && is_inside([u, v, w]) {
        offer(height + cone.tolerance, Vec3::new(0.0, height, 0.0), Touch::Tip, slopes);
    }
    (best, is_tread.then_some(height))
}
