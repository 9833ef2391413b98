//! Slopes from a normal map. `reference/normal_map.rs` has the same formula in scalar code.

use crate::batch::{Found, NormalField};
use crate::math::Slopes;
use crate::simd::{Floats, Ints, Mask, Simd};

/// The float whose lowest bits count in ones.
const TWO_TO_THE_23: f32 = 8_388_608.0;

/// Replaces the slopes that were found at `x` and `z` wherever the map has a normal.
#[inline(always)]
pub(crate) fn map_slopes<S: Simd>(s: S, field: &NormalField, x: &[f32], z: &[f32], found: &mut Found<'_>) {
    for at in s.vectors(x.len()) {
        let (column, across, within_x) = locate(field, 0, s.load(x, at));
        let (row, down, within_z) = locate(field, 1, s.load(z, at));
        let index = (row * field.size[0] as u32 + column) << 1;
        let [n00, n01, n10, n11] = s.gather_quads(bytemuck::must_cast_slice(&field.codes), index);
        let near = blend(decode(n00), decode(n10), across);
        let far = blend(decode(n01), decode(n11), across);
        let normal = blend(near, far, down);
        let has_normal = within_x & within_z & normal[1].gt(s.splat(0.0));
        let mapped = Slopes::of_normal(normal);
        s.store(found.slope_x, at, has_normal.select(mapped.x, s.load(found.slope_x, at)));
        s.store(found.slope_z, at, has_normal.select(mapped.z, s.load(found.slope_z, at)));
    }
}

/// The cell along one axis, how far into it, and whether that is on the map.
#[inline(always)]
fn locate<F: Floats>(field: &NormalField, axis: usize, at: F) -> (F::I, F, F::M) {
    let within = at.ge(at.splat(field.min[axis])) & at.le(at.splat(field.max[axis]));
    let cells = (field.size[axis] - 1) as f32;
    let place = ((at - field.min[axis]) * field.scale[axis]).clamp(0.0, cells);
    let cell = place.min(at.splat(cells - 1.0)).to_int();
    (cell, place - small_to_float::<F>(cell), within)
}

#[inline(always)]
fn decode<F: Floats>(code: F) -> [F; 3] {
    let code = code.to_bits();
    let x = (small_to_float::<F>(code & 0xffff) - NormalField::ZERO) * (1.0 / NormalField::ONE);
    let z = (small_to_float::<F>(code >> 16) - NormalField::ZERO) * (1.0 / NormalField::ONE);
    let y = (x.splat(1.0) - x * x - z * z).max(x.splat(NormalField::LEAST_Y_SQUARED)).sqrt();
    let is_normal = !code.equals(NormalField::HOLE);
    [is_normal.select(x, 0.0), is_normal.select(y, 0.0), is_normal.select(z, 0.0)]
}

#[inline(always)]
fn blend<F: Floats>(a: [F; 3], b: [F; 3], share: F) -> [F; 3] {
    let rest = share.splat(1.0) - share;
    [a[0] * rest + b[0] * share, a[1] * rest + b[1] * share, a[2] * rest + b[2] * share]
}

/// Exact below 2^23.
#[inline(always)]
fn small_to_float<F: Floats>(value: F::I) -> F {
    (value | TWO_TO_THE_23.to_bits()).as_float_bits() - TWO_TO_THE_23
}
