//! Which of two heights is the better answer.

use crate::simd::{Floats, Scalar, Simd};

/// Where a height is a better answer than the best so far: the highest at or below the ceiling; failing that,
/// the lowest. NaN is no answer.
#[inline(always)]
pub(crate) fn beats<F: Floats>(height: F, best: F, ceiling: F) -> F::M {
    let has_floor = best.le(ceiling);
    (has_floor & height.gt(best) & height.le(ceiling)) | (!has_floor & height.is_number() & !height.ge(best))
}

/// [`beats`], with a tie going to the lesser handle or number.
#[inline(always)]
pub(crate) fn wins<T: Ord>(height: f32, best: f32, ceiling: f32, ids: impl Fn() -> [T; 2]) -> bool {
    beats(Scalar.splat(height), Scalar.splat(best), Scalar.splat(ceiling)).0
        || (height == best && ids()[0] < ids()[1])
}
