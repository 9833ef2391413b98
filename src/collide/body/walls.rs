//! The nearest wall within a body's cylinder, among a vector of triangles at a time.

use glam::{Vec2, Vec3};

use super::passes::{Corners, area, choose, is_inside, under_axis};
use super::probes::{CHAMFER, Cylinder, Wall};
use super::triangles::Triangles;
use crate::math::greater;
use crate::math::vector::{difference, dot};
use crate::simd::{Floats, Mask, Simd, enter, set_bits, step};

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
        nearest = choose(distance.lt(nearest[0]) & run.gt(zero), [distance, x * scale, z * scale], nearest);
    }
    nearest
}
