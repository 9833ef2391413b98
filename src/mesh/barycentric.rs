//! Heights within a triangle.

use super::record::Record;
use crate::simd::{Floats, Mask};

/// The height at a point in a triangle, from its barycentric weights. It is exact at the corners and on level
/// ground.
#[inline(always)]
pub(super) fn height_in<F: Floats>(
    [_, [_, _, ay, by], [cy, ..]]: [[F; 4]; 3],
    [on_a, on_b, on_c]: [F; 3],
) -> F {
    let whole = on_a + on_b + on_c;
    let per_area = whole.splat(1.0) / whole;
    let between = ay + (on_b * per_area * (by - ay) + on_c * per_area * (cy - ay));
    on_b.eq(whole).select(by, on_c.eq(whole).select(cy, between))
}

/// The same in f64, for a sliver.
pub(super) fn height_in_sliver(record: &Record, [on_a, on_b, on_c]: [f64; 3]) -> [f32; 1] {
    let [ay, by, cy] = record.heights.map(f64::from);
    [((on_a * ay + on_b * by + on_c * cy) / (on_a + on_b + on_c)) as f32]
}

/// Keeps a height within those of its triangle's corners.
#[inline(always)]
pub(super) fn clamp_height<F: Floats>([_, [_, _, ay, by], [cy, ..]]: [[F; 4]; 3], height: F) -> F {
    height.max(ay.min(by).min(cy)).min(ay.max(by).max(cy))
}
