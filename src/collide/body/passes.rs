//! A body's cone and its segments, each against a vector of triangles at a time.

use glam::{Vec2, Vec3};

use super::probes::{Cone, Cylinder, Floor, Support, Touch};
use super::triangles::Triangles;
use crate::math::vector::{cross, difference, dot};
use crate::math::{greater, lesser};
use crate::simd::{Floats, Mask, Simd, set_bits, step};

pub(super) type Corners<F> = [[F; 3]; 3];

/// Where each triangle holds a cone up: the fields of a [`Support`].
#[derive(Clone, Copy)]
struct Contacts<F> {
    rank: F,
    point: [F; 3],
    /// How steeply the tip rises toward the point, or [`ON_EDGE`] or [`ON_TIP`].
    rate: F,
}

const ON_EDGE: f32 = -1.0;
const ON_TIP: f32 = -2.0;

impl<'a> Triangles<'a> {
    /// Improves on a `floor`. This is the drop cutter of machining: the highest of each face's and each edge's contact.
    #[inline(always)]
    pub(super) fn drop_cone<S: Simd>(&self, s: S, within: &Cylinder, cone: &Cone, floor: &mut Floor<'a>) {
        let (near, axis) = (within.bounds(), Vec3::new(within.centre.x, 0.0, within.centre.y));
        for at in s.vectors(self.len) {
            let (corners, live) = step!(s, self.load(s, at, axis, &near));
            if !live.any() {
                continue;
            }
            let (found, slopes, tread) =
                step!(s, touch(corners, within.radius, *cone, !self.are_grids(s, at)));
            let live =
                live & found.point[1].ge(s.splat(cone.span[0])) & found.point[1].le(s.splat(cone.span[1]));
            let tread = (live & found.point[1].le(s.splat(cone.step))).select(tread, f32::NEG_INFINITY);
            floor.tread = greater(s.greatest(tread), floor.tread);
            let live = live & found.rank.ge(s.splat(floor.support.map_or(within.low, |best| best.rank)));
            if !live.any() {
                continue;
            }
            let rank = s.greatest(live.select(found.rank, f32::NEG_INFINITY));
            let ([x, y, z], [slope_x, slope_z]) = (found.point, slopes);
            let parts =
                [s.spill(x), s.spill(y), s.spill(z), s.spill(found.rate), s.spill(slope_x), s.spill(slope_z)];
            for lane in set_bits((live & found.rank.eq(s.splat(rank))).bits()) {
                let (offset, height) = (Vec2::new(parts[0][lane], parts[2][lane]), parts[1][lane]);
                let (touch, tip, slopes) = match parts[3][lane] {
                    ON_TIP => (Touch::Tip, height, Vec2::new(parts[4][lane], parts[5][lane])),
                    ON_EDGE => (Touch::Edge, rank, offset.normalize_or_zero() * cone.slope),
                    rate => (Touch::Steep, rank, offset.normalize_or_zero() * rate),
                };
                floor.offer(self.face(at + lane).map(|face| Support {
                    rank,
                    tip,
                    slopes,
                    height,
                    offset,
                    touch,
                    face,
                }));
            }
        }
    }

    /// The signs of three triple products. Neighbours share one of them exactly, so no segment slips between the two.
    #[inline(always)]
    pub(super) fn pierce<S: Simd>(&self, s: S, from: Vec3, to: Vec3, first: &mut f32) {
        let (near, way, zero) = (Cylinder::around(from, to).bounds(), to - from, s.splat(0.0));
        let way = [s.splat(way.x), s.splat(way.y), s.splat(way.z)];
        for at in s.vectors(self.len) {
            let ([a, b, c], live) = step!(s, self.load(s, at, from, &near));
            if !live.any() {
                continue;
            }
            let [u, v, w] = [dot(way, cross(b, c)), dot(way, cross(c, a)), dot(way, cross(a, b))];
            let share = dot(a, cross(difference(b, a), difference(c, a))) / (u + v + w);
            let pierces = is_inside([u, v, w]);
            let hits = live & pierces & share.ge(zero) & share.le(s.splat(1.0));
            if hits.any() {
                *first = lesser(0.0 - s.greatest(hits.select(-share, f32::NEG_INFINITY)), *first);
            }
        }
    }
}

/// Twice the signed area that two points span with the axis, seen from above.
#[inline(always)]
pub(super) fn area<F: Floats>(a: [F; 3], b: [F; 3]) -> F {
    a[0] * b[2] - a[2] * b[0]
}

/// Whether barycentric weights, which are not normalised, put a point in its triangle.
#[inline(always)]
pub(super) fn is_inside<F: Floats>([u, v, w]: [F; 3]) -> F::M {
    let zero = u.splat(0.0);
    (u.ge(zero) & v.ge(zero) & w.ge(zero)) | (u.le(zero) & v.le(zero) & w.le(zero))
}

/// The barycentric weights of the axis, and the height of the triangle's plane there.
#[inline(always)]
pub(super) fn under_axis<F: Floats>([a, b, c]: Corners<F>) -> ([F; 3], F) {
    let [u, v, w] = [area(b, c), area(c, a), area(a, b)];
    ([u, v, w], a[1] + (v * (b[1] - a[1]) + w * (c[1] - a[1])) / (u + v + w))
}

#[inline(always)]
pub(super) fn choose<F: Floats, const N: usize>(mask: F::M, if_set: [F; N], mut if_clear: [F; N]) -> [F; N] {
    for (clear, set) in if_clear.iter_mut().zip(if_set) {
        *clear = mask.select(set, *clear);
    }
    if_clear
}

/// Each triangle's contact with a cone, its slopes, and its height as a [tread](Floor::tread). Only those of `meshes` are
/// treads, or meet the tip.
#[inline(always)]
fn touch<F: Floats>(
    corners @ [a, b, c]: Corners<F>,
    radius: f32,
    cone: Cone,
    meshes: F::M,
) -> (Contacts<F>, [F; 2], F) {
    let (zero, one, none) = (a[0].splat(0.0), a[0].splat(1.0), a[0].splat(f32::NEG_INFINITY));
    let mut best = Contacts { rank: none, point: [zero; 3], rate: zero };
    for (from, to) in [(a, b), (b, c), (a, c)] {
        // Along the edge, in shares of it: the foot of the perpendicular from the axis, and half the chord in the disc.
        let edge @ [dx, rise, dz] = difference(to, from);
        let square = dx * dx + dz * dz;
        let (per_square, moment) = (one / square, area(from, edge).abs());
        let foot = -(from[0] * dx + from[2] * dz) * per_square;
        let half = (square * (radius * radius) - moment * moment).sqrt() * per_square;
        let (first, last) = (foot - half, foot + half);
        // The side of the cone is tangent to a gentle edge this far along; a steep edge is met as high as it goes.
        let spare = square * (cone.slope * cone.slope) - rise * rise;
        let tangent = spare.gt(zero).select(foot + moment * per_square * rise / spare.sqrt(), f32::INFINITY);
        let share = tangent.min(last).clamp(0.0, 1.0);
        let point @ [x, y, z] = [from[0] + dx * share, from[1] + rise * share, from[2] + dz * share];
        let rate = (rise * per_square * radius / half).min(zero.splat(Cone::SHEER));
        let rate = (tangent.gt(last) & last.lt(one)).select(rate, ON_EDGE);
        let meets = first.le(one) & last.ge(zero);
        best.improve(meets, Contacts { rank: y - (x * x + z * z).sqrt() * cone.slope, point, rate });
    }
    let ([u, v, w], height) = under_axis(corners);
    let (side, other) = (difference(b, a), difference(c, a));
    let per_area = one / area(side, other);
    let slopes @ [x, z] = [
        (side[1] * other[2] - other[1] * side[2]) * per_area,
        (other[1] * side[0] - side[1] * other[0]) * per_area,
    ];
    let slope = dot(slopes, slopes).sqrt();
    // The point of the rim that is straight uphill. Its height is interpolated, as a sheer plane's would be all rounding.
    let scale = slope.gt(zero).select(zero.splat(radius) / slope, 0.0);
    let rim = [x * scale, zero, z * scale];
    let weights @ [of_a, of_b, of_c] =
        [u + area(rim, difference(b, c)), v + area(rim, other), w - area(rim, side)];
    let rim = [rim[0], a[1] + (of_b * side[1] + of_c * other[1]) / (of_a + of_b + of_c), rim[2]];
    // So would the weights in a sliver, which its edges stand in for.
    let size = (side[0] * side[0] + side[2] * side[2]) + (other[0] * other[0] + other[2] * other[2]);
    let sheer = zero.splat(Cone::SHEER);
    let holds_rim = is_inside(weights) & slope.lt(sheer) & (size * per_area.abs()).lt(sheer);
    let on_rim = Contacts { rank: rim[1] - radius * cone.slope, point: rim, rate: slope };
    best.improve(holds_rim & slope.gt(zero.splat(cone.slope)), on_rim);
    let is_gentle = meshes & slope.le(zero.splat(cone.slope * Cone::LEEWAY));
    let on_tip =
        Contacts { rank: height + cone.tolerance, point: [zero, height, zero], rate: zero.splat(ON_TIP) };
    best.improve(is_gentle & is_inside([u, v, w]), on_tip);
    let ([x, y, z], inner) = (best.point, radius * (1.0 - Cone::FOOTHOLD));
    let is_tread = is_gentle & best.rank.gt(none) & (x * x + z * z).le(zero.splat(inner * inner));
    (best, slopes, is_tread.select(height.min(y), none))
}

impl<F: Floats> Contacts<F> {
    #[inline(always)]
    fn improve(&mut self, touches: F::M, other: Self) {
        let wins = touches & other.rank.gt(self.rank);
        (self.rank, self.rate) = (wins.select(other.rank, self.rank), wins.select(other.rate, self.rate));
        self.point = choose(wins, other.point, self.point);
    }
}
