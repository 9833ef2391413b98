//! Which side of a line a point is on, in plan, decided exactly.

use crate::simd::{Floats, Mask, Simd, set_bits};

/// Twice the signed area of the plan triangle, positive if it turns from +x toward +z. The sign is exact.
#[inline]
pub(crate) fn orient(a: [f32; 2], b: [f32; 2], c: [f32; 2]) -> f64 {
    let point = |[x, y]: [f32; 2]| robust::Coord { x: f64::from(x), y: f64::from(y) };
    robust::orient2d(point(a), point(b), point(c))
}

/// `to - from` in plan, rounded.
#[derive(Clone, Copy)]
pub(crate) struct Offset<F> {
    pub(crate) x: F,
    pub(crate) z: F,
}

/// A cross product in f32, whose sign is right wherever its magnitude is above `doubt`.
#[derive(Clone, Copy)]
pub(crate) struct Cross<F> {
    pub(crate) value: F,
    pub(crate) doubt: F,
}

impl<F: Floats> Offset<F> {
    #[inline(always)]
    pub(crate) fn between(from: [F; 2], to: [F; 2]) -> Self {
        Self { x: to[0] - from[0], z: to[1] - from[1] }
    }

    /// Whether nothing was rounded away. One of the two ways back is exact, whichever end is the larger.
    #[inline(always)]
    pub(crate) fn is_exact(self, from: [F; 2], to: [F; 2]) -> F::M {
        let x = (from[0] + self.x).eq(to[0]) & (to[0] - self.x).eq(from[0]);
        x & (from[1] + self.z).eq(to[1]) & (to[1] - self.z).eq(from[1])
    }

    #[inline(always)]
    pub(crate) fn cross(self, other: Self) -> Cross<F> {
        let left = self.x * other.z;
        // Each product carries three roundings, and where the sign is in question the two are about equal:
        // eight roundings of one cover both. The constant covers underflow.
        Cross { value: left - self.z * other.x, doubt: left.abs() * (4.0 * f32::EPSILON) + 1e-37 }
    }

    /// Where the cross product of these very offsets is positive, and where it is negative.
    #[inline(always)]
    pub(crate) fn exact_sign(self, other: Self) -> (F::M, F::M) {
        F::compare_products(self.x, other.z, self.z, other.x)
    }
}

impl<F: Floats> Cross<F> {
    #[inline(always)]
    pub(crate) fn surely_positive(self) -> F::M {
        self.value.gt(self.doubt)
    }

    #[inline(always)]
    pub(crate) fn surely_negative(self) -> F::M {
        self.value.lt(-self.doubt)
    }
}

/// Where [`orient`] of a line's two ends and a point is positive, and where it is negative, in the `live`
/// lanes.
#[inline(always)]
pub(crate) fn side_of_line<S: Simd>(
    s: S,
    [from, to]: [[S::F; 2]; 2],
    point: [S::F; 2],
    live: S::M,
) -> (S::M, S::M) {
    let (a, b) = (Offset::between(point, from), Offset::between(point, to));
    let exact = a.is_exact(point, from) & b.is_exact(point, to);
    let (positive, negative) = a.exact_sign(b);
    let (mut positive, mut negative) = (positive & exact, negative & exact);
    for lane in set_bits((live & !exact).bits()) {
        let [from, to, point] = [
            [s.spill(from[0])[lane], s.spill(from[1])[lane]],
            [s.spill(to[0])[lane], s.spill(to[1])[lane]],
            [s.spill(point[0])[lane], s.spill(point[1])[lane]],
        ];
        let area = orient(from, to, point);
        positive = positive | s.mask(u32::from(area > 0.0) << lane);
        negative = negative | s.mask(u32::from(area < 0.0) << lane);
    }
    (positive, negative)
}
