//! A body's three tests, each against a vector of triangles at a time.

use glam::{Vec2, Vec3};

use super::probes::{CHAMFER, Cone, Cylinder, Floor, Support, Touch, Wall};
use super::triangles::Triangles;
use crate::math::vector::{cross, difference, dot};
use crate::math::{greater, lesser};
use crate::simd::{Floats, Mask, Simd, enter, set_bits, step};

type Corners<F> = [[F; 3]; 3];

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
    /// Improves on the `nearest` wall.
    #[inline(always)]
    pub(super) fn find_wall<S: Simd>(
        &self,
        s: S,
        (within, chamfer): (&Cylinder, f32),
        grids_only: bool,
        nearest: &mut Option<Wall<'a>>,
    ) {
        let (near, axis) = (within.bounds(), Vec3::new(within.centre.x, 0.0, within.centre.y));
        let shoulder = greater(within.high - chamfer, within.low);
        for at in s.vectors(self.len) {
            let (corners, live) = step!(s, self.load(s, at, axis, &near));
            let live = live & corners[0][1].lt(s.splat(within.high));
            let live = if grids_only { live & self.are_grids(s, at) } else { live };
            let furthest = s.splat(nearest.map_or(within.radius, |wall| wall.distance));
            if !live.any() || !(live & step!(s, may_be_within(corners, furthest))).any() {
                continue;
            }
            let (found, lowest_side) = step!(s, nearest_in_slab(corners, [within.low, within.high]));
            if !(live & found[0].le(furthest)).any() {
                continue;
            }
            // The chamfer can only set a triangle back, so it is tested only if it would change the winner.
            let is_low = lowest_side.le(found[0] * Wall::TIE) & corners[0][1].le(s.splat(shoulder));
            let is_high = !is_low & corners[2][1].gt(s.splat(shoulder)) & found[0].gt(s.splat(0.0));
            let is_high = is_high & !self.are_grids(s, at) & s.splat(shoulder).lt(s.splat(within.high));
            let handicap = is_high.select(s.splat(Wall::TIE), 1.0);
            let mut found = [found[0] * handicap, found[1] * handicap, found[2] * handicap];
            let mut least = -s.greatest(live.select(-found[0], f32::NEG_INFINITY));
            if (live & is_high & found[0].eq(s.splat(least))).any() {
                let set_back = enter!(s, nearest_to_head(corners, [within.low, shoulder, within.high]));
                found = choose(is_high & set_back[0].gt(found[0]), set_back, found);
                least = -s.greatest(live.select(-found[0], f32::NEG_INFINITY));
            }
            let (live, [distance, x, z]) = (live & found[0].le(furthest), found);
            let (x, z) = (s.spill(x), s.spill(z));
            for lane in set_bits((live & distance.eq(s.splat(least))).bits()) {
                let wall = self.face(at + lane).map(|face| Wall {
                    distance: least,
                    offset: Vec2::new(x[lane], z[lane]),
                    face,
                });
                *nearest =
                    wall.filter(|wall| nearest.is_none_or(|nearest| wall.beats(&nearest))).or(*nearest);
            }
        }
    }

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
fn area<F: Floats>(a: [F; 3], b: [F; 3]) -> F {
    a[0] * b[2] - a[2] * b[0]
}

/// Whether barycentric weights, which are not normalised, put a point in its triangle.
#[inline(always)]
fn is_inside<F: Floats>([u, v, w]: [F; 3]) -> F::M {
    let zero = u.splat(0.0);
    (u.ge(zero) & v.ge(zero) & w.ge(zero)) | (u.le(zero) & v.le(zero) & w.le(zero))
}

/// The barycentric weights of the axis, and the height of the triangle's plane there.
#[inline(always)]
fn under_axis<F: Floats>([a, b, c]: Corners<F>) -> ([F; 3], F) {
    let [u, v, w] = [area(b, c), area(c, a), area(a, b)];
    ([u, v, w], a[1] + (v * (b[1] - a[1]) + w * (c[1] - a[1])) / (u + v + w))
}

/// The point of a rising edge that is nearest to a height.
#[inline(always)]
fn at_height<F: Floats>(from: [F; 3], to: [F; 3], height: f32) -> [F; 3] {
    let [x, y, z] = difference(to, from);
    let share = ((y.splat(height) - from[1]) / y).clamp(0.0, 1.0);
    [from[0] + x * share, from[1] + y * share, from[2] + z * share]
}

/// The part of a triangle between two heights, which has up to five sides.
#[inline(always)]
fn clipped<F: Floats>([a, b, c]: Corners<F>, [low, high]: [f32; 2]) -> [[F; 3]; 5] {
    let (is_under, is_over) = (b[1].lt(b[1].splat(low)), b[1].gt(b[1].splat(high)));
    let bottom = choose(is_under, at_height(b, c, low), at_height(a, b, low));
    let top = choose(is_over, at_height(a, b, high), at_height(b, c, high));
    [
        at_height(a, c, low),
        bottom,
        choose(is_under, bottom, choose(is_over, top, b)),
        top,
        at_height(a, c, high),
    ]
}

/// The share of a side at which it is nearest to the axis in plan, and that point. Built from the side's direction, the normal of
/// a long wall has no rounding along it.
#[inline(always)]
fn foot<F: Floats>(from: [F; 3], side @ [x, _, z]: [F; 3]) -> (F, [F; 2]) {
    let per_square = x.splat(1.0) / (x * x + z * z);
    let across = area(from, side) * per_square;
    (-(from[0] * x + from[2] * z) * per_square, [z * across, -x * across])
}

#[inline(always)]
fn choose<F: Floats, const N: usize>(mask: F::M, if_set: [F; N], mut if_clear: [F; N]) -> [F; N] {
    for (clear, set) in if_clear.iter_mut().zip(if_set) {
        *clear = mask.select(set, *clear);
    }
    if_clear
}

/// Where the box around a triangle comes so near the axis, with room for the rounding of [`nearest_in_slab`].
#[inline(always)]
fn may_be_within<F: Floats>([a, b, c]: Corners<F>, distance: F) -> F::M {
    let (mut square, mut size) = (distance.splat(0.0), distance);
    for axis in [0, 2] {
        let (least, most) = (a[axis].min(b[axis]).min(c[axis]), a[axis].max(b[axis]).max(c[axis]));
        let gap = least.max(-most).max(distance.splat(0.0));
        (square, size) = (square + gap * gap, size + most.max(-least));
    }
    let reach = distance + size * (32.0 * f32::EPSILON);
    !square.gt(reach * reach)
}

/// The distance from the axis, and the x and z, of the nearest point between two heights; and the distance of the lowest side there.
#[inline(always)]
fn nearest_in_slab<F: Floats>(corners: Corners<F>, [low, high]: [f32; 2]) -> ([F; 3], F) {
    let (polygon, zero) = (clipped(corners, [low, high]), corners[0][0].splat(0.0));
    let (mut least, mut nearest, mut lowest) = (zero.splat(f32::INFINITY), [zero; 2], zero);
    for side in 0..5 {
        let from = polygon[side];
        let (share, point) = foot(from, difference(polygon[(side + 1) % 5], from));
        // Its far end is the start of the next side.
        let point = choose(share.gt(zero) & share.lt(zero.splat(1.0)), point, [from[0], from[2]]);
        let square = dot(point, point);
        (nearest, least) = (choose(square.lt(least), point, nearest), square.min(least));
        lowest = if side == 0 { square } else { lowest };
    }
    // In line with a wall or a sliver, all three weights are rounding; the box around the polygon tells whether the axis is on it.
    let (weights, height) = under_axis(corners);
    let mut covers = is_inside(weights) & height.ge(zero.splat(low)) & height.le(zero.splat(high));
    if covers.any() {
        for axis in [0, 2] {
            let [a, b, c, d, e] = polygon;
            let [a, b, c, d, e] = [a[axis], b[axis], c[axis], d[axis], e[axis]];
            covers = covers & a.min(b).min(c).min(d).min(e).le(zero) & a.max(b).max(c).max(d).max(e).ge(zero);
        }
    }
    (choose(covers, [zero; 3], [least.sqrt(), nearest[0], nearest[1]]), lowest.sqrt())
}

/// [`nearest_in_slab`] for a head that is chamfered from its `shoulder` up, and a triangle that reaches past that but is off the axis.
#[inline(always)]
fn nearest_to_head<F: Floats>(corners: Corners<F>, [low, shoulder, high]: [f32; 3]) -> [F; 3] {
    let (polygon, zero) = (clipped(corners, [shoulder, high]), corners[0][0].splat(0.0));
    let mut nearest = nearest_in_slab(corners, [low, shoulder]).0;
    nearest[0] = corners[0][1].lt(zero.splat(shoulder)).select(nearest[0], f32::INFINITY);
    for side in 0..5 {
        let from = polygon[side];
        let side @ [dx, rise, dz] = difference(polygon[(side + 1) % 5], from);
        // The chamfer is tangent to a gentle side this far downhill from the foot. For a steep one it is NaN.
        let ((share, point), square) = (foot(from, side), dx * dx + dz * dz);
        let shift =
            -rise * (dot(point, point) / square / (square * (CHAMFER * CHAMFER) - rise * rise)).sqrt();
        let tangent = [point[0] + dx * shift, from[1] + rise * (share + shift), point[1] + dz * shift];
        let [x, y, z] = choose((share + shift).gt(zero) & (share + shift).lt(zero.splat(1.0)), tangent, from);
        let run = (x * x + z * z).sqrt();
        let distance = run + (y - shoulder) * (1.0 / CHAMFER);
        let scale = distance / run;
        nearest = choose(distance.lt(nearest[0]), [distance, x * scale, z * scale], nearest);
    }
    nearest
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
