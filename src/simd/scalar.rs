//! One lane, so that a single query or a rare case can run a kernel's formula without a block around it.

use bytemuck::Pod;

use super::portable::word;
use super::traits::{Floats, Ints, Mask, Simd};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Scalar;
#[derive(Clone, Copy)]
pub(crate) struct F(pub(crate) f32);
#[derive(Clone, Copy)]
pub(crate) struct I(pub(crate) u32);
#[derive(Clone, Copy)]
pub(crate) struct M(pub(crate) bool);

// SAFETY: every CPU of the target runs it, and `store_int` writes each lane as it is.
unsafe impl Simd for Scalar {
    const WIDTH: usize = 1;
    type F = F;
    type I = I;
    type M = M;

    #[inline(never)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    inlined! {
        fn splat(self, value: f32) -> F = F(value);
        fn splat_int(self, value: u32) -> I = I(value);
        fn mask(self, bits: u32) -> M = M(bits & 1 == 1);
        fn load_int(self, data: &[u32], at: usize) -> I = I(data.get(at).copied().unwrap_or(0));
        fn gather_int(self, data: &[u32], index: I) -> I = I(word(data, index.0));
    }

    #[inline(always)]
    fn transpose<'a, const QUADS: usize, Q: Pod>(
        self,
        record: impl Fn(usize) -> &'a [Q; QUADS],
    ) -> [[F; 4]; QUADS] {
        let record = record(0);
        std::array::from_fn(|quad| bytemuck::must_cast::<_, [f32; 4]>(record[quad]).map(F))
    }

    #[inline(always)]
    fn transpose_squares(self, rows: [F; 4]) -> [F; 4] {
        rows
    }

    #[inline(always)]
    fn store_int(self, data: &mut [u32], at: usize, value: I) {
        if let Some(slot) = data.get_mut(at) {
            *slot = value.0;
        }
    }
}

impl Floats for F {
    type I = I;
    type M = M;

    inlined! {
        fn splat(self, value: f32) -> F = F(value);
        fn to_bits(self) -> I = I(self.0.to_bits());
        // Unlike `as`, this spends nothing on saturating.
        fn to_int(self) -> I = I(wide::f32x4::splat(self.0).fast_trunc_int().to_array()[0] as u32);
        fn min(self, other: F) -> F = F(if self.0 < other.0 { self.0 } else { other.0 });
        fn max(self, other: F) -> F = F(if self.0 > other.0 { self.0 } else { other.0 });
        fn sqrt(self) -> F = F(self.0.sqrt());
        fn lt(self, other: F) -> M = M(self.0 < other.0);
        fn le(self, other: F) -> M = M(self.0 <= other.0);
        fn eq(self, other: F) -> M = M(self.0 == other.0);
    }

    #[inline(always)]
    fn compare_products(a: F, b: F, c: F, d: F) -> (M, M) {
        let (left, right) = (f64::from(a.0) * f64::from(b.0), f64::from(c.0) * f64::from(d.0));
        (M(left > right), M(left < right))
    }
}

// SAFETY: `lesser` is the unsigned minimum.
unsafe impl Ints for I {
    type F = F;
    type M = M;

    inlined! {
        fn splat(self, value: u32) -> I = I(value);
        fn as_float_bits(self) -> F = F(f32::from_bits(self.0));
        fn lesser(self, other: I) -> I = I(self.0.min(other.0));
        fn to_float(self) -> F = F(self.0 as i32 as f32);
        fn eq(self, other: I) -> M = M(self.0 == other.0);
        fn compress(self, _mask: M) -> I = self;
    }
}

impl Mask for M {
    inlined! { fn bits(self) -> u32 = self.0.into(); }

    /// Through the bits, with a mask that the compiler cannot see through. x86 has no conditional move for
    /// floats, so it would make a branch of anything that it knew to be a select.
    #[inline(always)]
    fn select_unpredictable<T: Floats<M = Self>>(self, if_set: T, if_clear: T) -> T {
        let (a, b) = (if_set.to_bits(), if_clear.to_bits());
        ((a ^ b) & std::hint::black_box(u32::from(self.0).wrapping_neg()) ^ b).as_float_bits()
    }
}

operators! { F: Add add |a, b| a + b; Sub sub |a, b| a - b; Mul mul |a, b| a * b; Div div |a, b| a / b; }
operators! { I:
    Add add |a, b| a.wrapping_add(b); Sub sub |a, b| a.wrapping_sub(b); Mul mul |a, b| a.wrapping_mul(b);
    BitAnd bitand |a, b| a & b; BitOr bitor |a, b| a | b; BitXor bitxor |a, b| a ^ b;
    Shl shl |a, b| a << b; Shr shr |a, b| a >> b;
}
selects! { M:
    F |mask, a, b| if mask.0 { a } else { b };
    I |mask, a, b| std::hint::select_unpredictable(mask.0, a, b);
}
derived_operators!(F, I, M);
mask_operators!(M);
