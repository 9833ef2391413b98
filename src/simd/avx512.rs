//! Sixteen lanes in AVX-512.

use std::arch::x86_64::*;

use bytemuck::Pod;

use super::memory::{is_whole, last_index};
use super::traits::{Floats, Ints, Mask, Simd};
use super::x86::proven;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(());
#[derive(Clone, Copy)]
pub(crate) struct F(__m512);
#[derive(Clone, Copy)]
pub(crate) struct I(__m512i);
#[derive(Clone, Copy)]
pub(crate) struct M(u16);

impl Avx512 {
    #[inline(always)]
    pub(super) fn detect() -> Option<Self> {
        let present = super::avx2::Avx2::detect().is_some()
            && is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512bw");
        present.then_some(Self(()))
    }
}

// SAFETY: the token comes from `detect` alone, and `store_int` writes each lane as it is.
unsafe impl Simd for Avx512 {
    const WIDTH: usize = 16;
    const NEAR_CACHE: usize = 1 << 20;
    type F = F;
    type I = I;
    type M = M;

    #[inline(always)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512dq,avx512vl,avx512bw,bmi1,bmi2,popcnt")]
        fn with_avx512<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }
        // SAFETY: `self` came from `detect`, which checked these features.
        unsafe { with_avx512(kernel) }
    }

    inlined! {
        fn splat(self, value: f32) -> F = F(proven!(_mm512_set1_ps(value)));
        fn splat_int(self, value: u32) -> I = I(proven!(_mm512_set1_epi32(value as i32)));
        fn mask(self, bits: u32) -> M = M(bits as u16);
        fn permute(self, table: [F; 2], index: I) -> F = F(proven!(_mm512_permutex2var_ps(table[0].0, index.0, table[1].0)));
        fn greatest(self, value: F) -> f32 = proven!(_mm512_reduce_max_ps(value.0));
    }

    #[inline(always)]
    fn load_int(self, data: &[u32], at: usize) -> I {
        let first = data.as_ptr().wrapping_add(at);
        // SAFETY: `self` proves AVX-512. Either all lanes are in `data`, or only those that are get read.
        I(unsafe {
            if is_whole(data.len(), at, 16) {
                _mm512_loadu_si512(first.cast())
            } else {
                _mm512_maskz_loadu_epi32(self.live(at, data.len()).0, first.cast())
            }
        })
    }

    #[inline(always)]
    fn store_int(self, data: &mut [u32], at: usize, value: I) {
        let first = data.as_mut_ptr().wrapping_add(at);
        // SAFETY: `self` proves AVX-512. Either all lanes are in `data`, or only those that are get written.
        unsafe {
            if is_whole(data.len(), at, 16) {
                _mm512_storeu_si512(first.cast(), value.0);
            } else {
                _mm512_mask_storeu_epi32(first.cast(), self.live(at, data.len()).0, value.0);
            }
        }
    }

    #[inline(always)]
    fn gather_int(self, data: &[u32], index: I) -> I {
        let index = index.at_most(last_index(data.len(), 1));
        // SAFETY: `self` proves AVX-512, and every index is at most the last of `data`.
        I(unsafe { _mm512_i32gather_epi32::<4>(index.0, data.as_ptr().cast()) })
    }

    #[inline(always)]
    fn transpose<'a, const QUADS: usize, Q: Pod>(
        self,
        record: impl Fn(usize) -> &'a [Q; QUADS],
    ) -> [[F; 4]; QUADS] {
        let mut quads = [[self.splat(0.0); 4]; QUADS];
        for lane in 0..4 {
            let records = [record(lane), record(lane + 4), record(lane + 8), record(lane + 12)];
            // Two quads of a record are one load.
            let (pairs, odd) = quads.as_chunks_mut();
            for (pair, [first, second]) in pairs.iter_mut().enumerate() {
                let half = |at: usize| {
                    bytemuck::pod_read_unaligned(bytemuck::must_cast_slice(&records[at][2 * pair..][..2]))
                };
                proven!({
                    let low = _mm512_insertf32x8::<1>(_mm512_castps256_ps512(half(0)), half(1));
                    let high = _mm512_insertf32x8::<1>(_mm512_castps256_ps512(half(2)), half(3));
                    first[lane] = F(_mm512_shuffle_f32x4::<0x88>(low, high));
                    second[lane] = F(_mm512_shuffle_f32x4::<0xdd>(low, high));
                });
            }
            if let ([rows], quad) = (odd, QUADS - 1) {
                rows[lane] = F(proven!({
                    let row = _mm512_castps128_ps512(bytemuck::must_cast(records[0][quad]));
                    let row = _mm512_insertf32x4::<1>(row, bytemuck::must_cast(records[1][quad]));
                    let row = _mm512_insertf32x4::<2>(row, bytemuck::must_cast(records[2][quad]));
                    _mm512_insertf32x4::<3>(row, bytemuck::must_cast(records[3][quad]))
                }));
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
            let front = (_mm512_unpacklo_ps(a, b), _mm512_unpacklo_ps(c, d));
            let back = (_mm512_unpackhi_ps(a, b), _mm512_unpackhi_ps(c, d));
            [
                F(_mm512_shuffle_ps::<0x44>(front.0, front.1)),
                F(_mm512_shuffle_ps::<0xee>(front.0, front.1)),
                F(_mm512_shuffle_ps::<0x44>(back.0, back.1)),
                F(_mm512_shuffle_ps::<0xee>(back.0, back.1)),
            ]
        })
    }
}

impl F {
    inlined! {
        fn low_f64(self) -> __m512d = proven!(_mm512_cvtps_pd(_mm512_castps512_ps256(self.0)));
        fn high_f64(self) -> __m512d = proven!(_mm512_cvtps_pd(_mm512_extractf32x8_ps::<1>(self.0)));
    }
}

impl Floats for F {
    type I = I;
    type M = M;

    inlined! {
        fn splat(self, value: f32) -> F = F(proven!(_mm512_set1_ps(value)));
        fn sqrt(self) -> F = F(proven!(_mm512_sqrt_ps(self.0)));
        fn floor(self) -> F = F(proven!(_mm512_roundscale_ps::<{ _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC }>(self.0)));
        fn min(self, other: F) -> F = F(proven!(_mm512_min_ps(self.0, other.0)));
        fn max(self, other: F) -> F = F(proven!(_mm512_max_ps(self.0, other.0)));
        fn lt(self, other: F) -> M = M(proven!(_mm512_cmp_ps_mask::<_CMP_LT_OQ>(self.0, other.0)));
        fn le(self, other: F) -> M = M(proven!(_mm512_cmp_ps_mask::<_CMP_LE_OQ>(self.0, other.0)));
        fn eq(self, other: F) -> M = M(proven!(_mm512_cmp_ps_mask::<_CMP_EQ_OQ>(self.0, other.0)));
        fn to_bits(self) -> I = I(proven!(_mm512_castps_si512(self.0)));
        fn to_int(self) -> I = I(proven!(_mm512_cvttps_epi32(self.0)));
    }

    #[inline(always)]
    fn compare_products(a: F, b: F, c: F, d: F) -> (M, M) {
        proven!({
            let low = (_mm512_mul_pd(a.low_f64(), b.low_f64()), _mm512_mul_pd(c.low_f64(), d.low_f64()));
            let high = (_mm512_mul_pd(a.high_f64(), b.high_f64()), _mm512_mul_pd(c.high_f64(), d.high_f64()));
            let greater = [_mm512_cmplt_pd_mask(low.1, low.0), _mm512_cmplt_pd_mask(high.1, high.0)];
            let less = [_mm512_cmplt_pd_mask(low.0, low.1), _mm512_cmplt_pd_mask(high.0, high.1)];
            (M(u16::from_le_bytes(greater)), M(u16::from_le_bytes(less)))
        })
    }
}

// SAFETY: `lesser` is the unsigned minimum.
unsafe impl Ints for I {
    type F = F;
    type M = M;

    inlined! {
        fn splat(self, value: u32) -> I = I(proven!(_mm512_set1_epi32(value as i32)));
        fn eq(self, other: I) -> M = M(proven!(_mm512_cmpeq_epi32_mask(self.0, other.0)));
        fn as_float_bits(self) -> F = F(proven!(_mm512_castsi512_ps(self.0)));
        fn to_float(self) -> F = F(proven!(_mm512_cvtepi32_ps(self.0)));
        fn lesser(self, other: I) -> I = I(proven!(_mm512_min_epu32(self.0, other.0)));
        // Merging into the source, as the zeroing form waits on a stale register on some CPUs.
        fn compress(self, mask: M) -> I = I(proven!(_mm512_mask_compress_epi32(self.0, mask.0, self.0)));
    }
}

impl Mask for M {
    inlined! { fn bits(self) -> u32 = self.0.into(); }
}

operators! { F:
    Add add |a, b| proven!(_mm512_add_ps(a, b));
    Sub sub |a, b| proven!(_mm512_sub_ps(a, b));
    Mul mul |a, b| proven!(_mm512_mul_ps(a, b));
    Div div |a, b| proven!(_mm512_div_ps(a, b));
}
operators! { I:
    Add add |a, b| proven!(_mm512_add_epi32(a, b));
    Sub sub |a, b| proven!(_mm512_sub_epi32(a, b));
    Mul mul |a, b| proven!(_mm512_mullo_epi32(a, b));
    BitAnd bitand |a, b| proven!(_mm512_and_si512(a, b));
    BitOr bitor |a, b| proven!(_mm512_or_si512(a, b));
    BitXor bitxor |a, b| proven!(_mm512_xor_si512(a, b));
    Shl shl |a, b| proven!(_mm512_sllv_epi32(a, b));
    Shr shr |a, b| proven!(_mm512_srlv_epi32(a, b));
}
selects! { M:
    F |mask, a, b| F(proven!(_mm512_mask_blend_ps(mask.0, b.0, a.0)));
    I |mask, a, b| I(proven!(_mm512_mask_blend_epi32(mask.0, b.0, a.0)));
}
derived_operators!(F, I, M);
mask_operators!(M);
