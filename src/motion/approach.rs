//! The smoothing kernels. The weight is above 0 and at most 1.

use crate::math::trig::{atan, sin_cos, wrap};
use crate::math::vector;
use crate::math::vector::{ALIGNED, ARRIVED, OPPOSITE, dot, nearer, unit};
use crate::simd::{Floats, Mask, Simd};

/// Where what is left of the way is at most this, a lane takes its target exactly.
#[inline(always)]
fn reach<S: Simd>(s: S, weight: f32, near: f32) -> S::F {
    s.splat(if weight == 1.0 { f32::INFINITY } else { near })
}

#[inline(always)]
pub(crate) fn heights<S: Simd>(s: S, weight: f32, max_sink: f32, state: &mut [f32], target: &[f32]) {
    let (reach, target) = (reach(s, weight, ARRIVED), &target[..state.len()]);
    s.each_vector(
        target.len(),
        #[inline(always)]
        |at| {
            let (from, to) = (s.load(state, at), s.load(target, at));
            let way = to - from;
            let between = (from + way * weight).max(from.min(to)).min(from.max(to));
            let next = (from.is_finite() & way.abs().gt(reach)).select(between.max(to - max_sink), to);
            s.store(state, at, to.is_finite().select(next + 0.0, from));
        },
    );
}

#[inline(always)]
pub(crate) fn angles<S: Simd>(s: S, weight: f32, state: &mut [f32], target: &[f32]) {
    let (reach, target) = (reach(s, weight, ARRIVED), &target[..state.len()]);
    s.each_vector(
        target.len(),
        #[inline(always)]
        |at| {
            let (from, to) = (s.load(state, at), s.load(target, at));
            let way = wrap(to - from);
            let next = (from.is_finite() & way.abs().gt(reach)).select(from + way * weight, to);
            s.store(state, at, to.is_finite().select(wrap(next) + 0.0, from));
        },
    );
}

/// Normals, or with four parts rotations. Only a share of the arc, not of the chord, is the same at any frame
/// rate. The sum and the difference of the two ends are at right angles, and span the arc's plane.
#[inline(always)]
pub(crate) fn directions<S: Simd, const N: usize>(
    s: S,
    weight: f32,
    state: &mut [&mut [f32]; N],
    target: &[&[f32]; N],
) {
    let reach = reach(s, weight, ALIGNED);
    for at in s.vectors(state[0].len()) {
        let (from, started) = unit(vector::load(s, state, at));
        let (to, good) = unit(vector::load(s, target, at));
        let mut to = if N == 4 { nearer(to, from) } else { to };
        let (mut sum, mut way) = (to, to);
        for part in 0..N {
            (sum[part], way[part]) = (to[part] + from[part], to[part] - from[part]);
        }
        let (sum_length, way_length) = (dot(sum, sum).sqrt(), dot(way, way).sqrt());
        let (sin, cos) = sin_cos(atan(way_length / sum_length) * (weight * 2.0 - 1.0));
        let (of_sum, of_way) = (cos / sum_length, sin / way_length);
        let on_the_way = started & way_length.gt(reach) & sum_length.gt(s.splat(OPPOSITE));
        for part in 0..N {
            to[part] = on_the_way.select(sum[part] * of_sum + way[part] * of_way, to[part]);
        }
        vector::update(s, state, at, good, to);
    }
}
