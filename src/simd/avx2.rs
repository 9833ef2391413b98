//! Eight lanes in AVX2.

use std::arch::x86_64::*;

use bytemuck::Pod;

use super::memory::{is_whole, last_index, reload};
use super::traits::{Floats, Ints, Mask, Simd};
use super::x86::proven;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());
#[derive(Clone, Copy)]
pub(crate) struct F(__m256);
#[derive(Clone, Copy)]
pub(crate) struct I(__m256i);
#[derive(Clone, Copy)]
pub(crate) struct M(__m256);

/// For each mask, the numbers of its set lanes, four bits each. Shifts unpack them faster than a widening load does bytes.
static SET_LANES: [u32; 256] = {
    let mut table = [0; 256];
    let mut mask = 1_usize;
    while mask < 256 {
        table[mask] = table[mask & (mask - 1)] << 4 | mask.trailing_zeros();
        mask += 1;
    }
    table
};

impl Avx2 {
    #[inline(always)]
    pub(super) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }
}

// SAFETY: the token comes from `detect` alone, and `store_int` writes each lane as it is.
unsafe impl Simd for Avx2 {
    const WIDTH: usize = 8;
    type F = F;
    type I = I;
    type M = M;

    #[inline(always)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_avx2<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }
        // SAFETY: `self` came from `detect`, which checked these features.
        unsafe { with_avx2(kernel) }
    }

    inlined! {
        fn splat(self, value: f32) -> F = F(proven!(_mm256_set1_ps(value)));
        fn splat_int(self, value: u32) -> I = I(proven!(_mm256_set1_epi32(value as i32)));
    }

    #[inline(always)]
    fn mask(self, bits: u32) -> M {
        let own_bit = I(bytemuck::must_cast([1, 2, 4, 8, 16, 32, 64, 128]));
        (own_bit & bits).eq(own_bit)
    }

    #[inline(always)]
    fn load_int(self, data: &[u32], at: usize) -> I {
        let first = data.as_ptr().wrapping_add(at);
        // SAFETY: `self` proves AVX2. Either all lanes are in `data`, or only those that are get read.
        I(unsafe {
            if is_whole(data.len(), at, 8) {
                _mm256_loadu_si256(first.cast())
            } else {
                _mm256_maskload_epi32(first.cast(), _mm256_castps_si256(self.live(at, data.len()).0))
            }
        })
    }

    #[inline(always)]
    fn store_int(self, data: &mut [u32], at: usize, value: I) {
        let first = data.as_mut_ptr().wrapping_add(at);
        // SAFETY: `self` proves AVX2. Either all lanes are in `data`, or only those that are get written.
        unsafe {
            if is_whole(data.len(), at, 8) {
                _mm256_storeu_si256(first.cast(), value.0);
            } else {
                _mm256_maskstore_epi32(
                    first.cast(),
                    _mm256_castps_si256(self.live(at, data.len()).0),
                    value.0,
                );
            }
        }
    }

    /// A permute across halves is slow on AMD's CPUs, and slower yet from memory, so the loads are of a kind that the compiler
    /// does not fold into it.
    #[inline(always)]
    fn gather_run(self, data: &[f32], [at, first]: [u32; 2], index: I, are_close: bool) -> [F; 2] {
        let (run, offsets, mut pair) =
            (&data[at as usize..at as usize + 17], index - first, [self.splat(0.0); 2]);
        for (next, values) in pair.iter_mut().enumerate() {
            // SAFETY: `self` proves AVX2, and the run has 16 values from `next` on.
            *values = unsafe {
                let table = run.as_ptr().add(next).cast::<__m256i>();
                let low = I(_mm256_permutevar8x32_epi32(_mm256_lddqu_si256(table), offsets.0));
                let high = I(_mm256_permutevar8x32_epi32(_mm256_lddqu_si256(table.add(1)), offsets.0));
                if are_close { low } else { M((offsets << 28).as_float_bits().0).select(high, low) }
            }
            .as_float_bits();
        }
        pair
    }

    /// Eight loads: on most CPUs that stop at AVX2, the gather instruction is slower.
    #[inline(always)]
    fn gather_int(self, data: &[u32], index: I) -> I {
        let index = self.spill_int(index.at_most(last_index(data.len(), 1)));
        let mut values = [0; 8];
        for (value, index) in values.iter_mut().zip(&index) {
            // SAFETY: every index is at most the last of `data`.
            *value = unsafe { *data.get_unchecked(reload(index)) };
        }
        I(bytemuck::must_cast(values))
    }

    #[inline(always)]
    fn transpose<'a, const QUADS: usize, Q: Pod>(
        self,
        record: impl Fn(usize) -> &'a [Q; QUADS],
    ) -> [[F; 4]; QUADS] {
        let mut quads = [[self.splat(0.0); 4]; QUADS];
        for lane in 0..4 {
            let (low, high) = (record(lane), record(lane + 4));
            for (quad, rows) in quads.iter_mut().enumerate() {
                rows[lane] = F(proven!(_mm256_set_m128(
                    bytemuck::must_cast(high[quad]),
                    bytemuck::must_cast(low[quad])
                )));
            }
        }
        for rows in &mut quads {
            *rows = self.transpose_squares(*rows);
        }
        quads
    }

    #[inline(always)]
    fn transpose_squares(self, [F(a), F(b), F(c), F(d)]: [F; 4]) -> [F; 4] {
        proven!({
            let front = (_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d));
            let back = (_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d));
            [
                F(_mm256_shuffle_ps::<0x44>(front.0, front.1)),
                F(_mm256_shuffle_ps::<0xee>(front.0, front.1)),
                F(_mm256_shuffle_ps::<0x44>(back.0, back.1)),
                F(_mm256_shuffle_ps::<0xee>(back.0, back.1)),
            ]
        })
    }
}

impl F {
    /// Exact products, of the low four lanes and of the high four.
    #[inline(always)]
    fn times_f64(self, other: F) -> [__m256d; 2] {
        let (a, b): ([__m128; 2], [__m128; 2]) = (bytemuck::must_cast(self.0), bytemuck::must_cast(other.0));
        proven!([
            _mm256_mul_pd(_mm256_cvtps_pd(a[0]), _mm256_cvtps_pd(b[0])),
            _mm256_mul_pd(_mm256_cvtps_pd(a[1]), _mm256_cvtps_pd(b[1])),
        ])
    }

    #[inline(always)]
    fn less_f64(self, left: [__m256d; 2], right: [__m256d; 2]) -> M {
        proven!({
            let low = _mm256_castpd_ps(_mm256_cmp_pd::<_CMP_LT_OQ>(left[0], right[0]));
            let high = _mm256_castpd_ps(_mm256_cmp_pd::<_CMP_LT_OQ>(left[1], right[1]));
            let interleaved = _mm256_castps_pd(_mm256_shuffle_ps::<0x88>(low, high));
            M(_mm256_castpd_ps(_mm256_permute4x64_pd::<0xd8>(interleaved)))
        })
    }
}

impl Floats for F {
    type I = I;
    type M = M;

    inlined! {
        fn splat(self, value: f32) -> F = F(proven!(_mm256_set1_ps(value)));
        fn sqrt(self) -> F = F(proven!(_mm256_sqrt_ps(self.0)));
        fn floor(self) -> F = F(proven!(_mm256_floor_ps(self.0)));
        fn min(self, other: F) -> F = F(proven!(_mm256_min_ps(self.0, other.0)));
        fn max(self, other: F) -> F = F(proven!(_mm256_max_ps(self.0, other.0)));
        fn lt(self, other: F) -> M = M(proven!(_mm256_cmp_ps::<_CMP_LT_OQ>(self.0, other.0)));
        fn le(self, other: F) -> M = M(proven!(_mm256_cmp_ps::<_CMP_LE_OQ>(self.0, other.0)));
        fn eq(self, other: F) -> M = M(proven!(_mm256_cmp_ps::<_CMP_EQ_OQ>(self.0, other.0)));
        fn to_bits(self) -> I = I(proven!(_mm256_castps_si256(self.0)));
        fn to_int(self) -> I = I(proven!(_mm256_cvttps_epi32(self.0)));
    }

    #[inline(always)]
    fn compare_products(a: F, b: F, c: F, d: F) -> (M, M) {
        let (left, right) = (a.times_f64(b), c.times_f64(d));
        (a.less_f64(right, left), a.less_f64(left, right))
    }
}

// SAFETY: `lesser` is the unsigned minimum.
unsafe impl Ints for I {
    type F = F;
    type M = M;

    inlined! {
        fn splat(self, value: u32) -> I = I(proven!(_mm256_set1_epi32(value as i32)));
        fn eq(self, other: I) -> M = M(proven!(_mm256_castsi256_ps(_mm256_cmpeq_epi32(self.0, other.0))));
        fn as_float_bits(self) -> F = F(proven!(_mm256_castsi256_ps(self.0)));
        fn lesser(self, other: I) -> I = I(proven!(_mm256_min_epu32(self.0, other.0)));
        fn to_float(self) -> F = F(proven!(_mm256_cvtepi32_ps(self.0)));
    }

    #[inline(always)]
    fn compress(self, mask: M) -> I {
        let shifts = I(bytemuck::must_cast([0, 4, 8, 12, 16, 20, 24, 28]));
        let order = self.splat(SET_LANES[mask.bits() as usize & 0xff]) >> shifts;
        I(proven!(_mm256_permutevar8x32_epi32(self.0, order.0)))
    }
}

impl Mask for M {
    inlined! { fn bits(self) -> u32 = proven!(_mm256_movemask_ps(self.0)) as u32; }
}

impl std::ops::Not for M {
    type Output = M;
    inlined! { fn not(self) -> M = self ^ M(bytemuck::must_cast([u32::MAX; 8])); }
}

operators! { F:
    Add add |a, b| proven!(_mm256_add_ps(a, b));
    Sub sub |a, b| proven!(_mm256_sub_ps(a, b));
    Mul mul |a, b| proven!(_mm256_mul_ps(a, b));
    Div div |a, b| proven!(_mm256_div_ps(a, b));
}
operators! { M:
    BitAnd bitand |a, b| proven!(_mm256_and_ps(a, b));
    BitOr bitor |a, b| proven!(_mm256_or_ps(a, b));
    BitXor bitxor |a, b| proven!(_mm256_xor_ps(a, b));
}
operators! { I:
    Add add |a, b| proven!(_mm256_add_epi32(a, b));
    Sub sub |a, b| proven!(_mm256_sub_epi32(a, b));
    Mul mul |a, b| proven!(_mm256_mullo_epi32(a, b));
    BitAnd bitand |a, b| proven!(_mm256_and_si256(a, b));
    BitOr bitor |a, b| proven!(_mm256_or_si256(a, b));
    BitXor bitxor |a, b| proven!(_mm256_xor_si256(a, b));
    Shl shl |a, b| proven!(_mm256_sllv_epi32(a, b));
    Shr shr |a, b| proven!(_mm256_srlv_epi32(a, b));
}
selects! { M:
    F |mask, a, b| F(proven!(_mm256_blendv_ps(b.0, a.0, mask.0)));
    I |mask, a, b| mask.select(a.as_float_bits(), b.as_float_bits()).to_bits();
}
derived_operators!(F, I, M);
