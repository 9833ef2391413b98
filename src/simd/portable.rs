//! Four lanes through `wide`: SSE2, NEON or wasm simd128, chosen at compile time.

use wide::{f32x4, f64x4, u32x4};

use bytemuck::Pod;

use super::memory::{is_whole, last_index};
use super::traits::{Floats, Ints, Mask, Simd};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;
#[derive(Clone, Copy)]
pub(crate) struct F(f32x4);
#[derive(Clone, Copy)]
pub(crate) struct I(u32x4);
#[derive(Clone, Copy)]
pub(crate) struct M(f32x4);

/// `data[index]`, or the last value.
#[inline(always)]
pub(super) fn word(data: &[u32], index: u32) -> u32 {
    *data.get(index as usize).or(data.last()).expect("a gather needs data")
}

/// The lanes of a vector that runs past the end. A small build calls this, as it would else be most of each load.
#[cfg_attr(groundline_small, inline(never))]
#[cfg_attr(not(groundline_small), inline(always))]
fn load_tail(data: &[u32], at: usize) -> u32x4 {
    let lane = |lane: usize| data.get(at.saturating_add(lane)).copied().unwrap_or(0);
    u32x4::from_array([lane(0), lane(1), lane(2), 0])
}

#[cfg_attr(groundline_small, inline(never))]
#[cfg_attr(not(groundline_small), inline(always))]
fn store_tail(data: &mut [u32], at: usize, value: u32x4) {
    let lanes = value.to_array();
    match data.get_mut(at..).unwrap_or_default() {
        [a, b, c] => [*a, *b, *c, _] = lanes,
        [a, b] => [*a, *b, _, _] = lanes,
        [a] => *a = lanes[0],
        _ => {}
    }
}

/// For each mask, the lanes that take the next lane's value, and then those that take the one after that. A
/// set lane so moves down by the number of clear lanes below it, with no shuffle that SSE2 lacks.
#[cfg(not(target_feature = "simd128"))]
static MOVES: [[u32x4; 2]; 16] = {
    let mut table = [[[0_u32; 4]; 2]; 16];
    let mut entry = 0_usize;
    while entry < 16 * 4 {
        let (mask, lane) = (entry / 4, entry % 4);
        let gap = (!mask & ((1 << lane) - 1)).count_ones() as usize;
        if mask >> lane & 1 == 1 && gap & 1 != 0 {
            table[mask][0][lane - 1] = u32::MAX;
        }
        if mask >> lane & 1 == 1 && gap & 2 != 0 {
            table[mask][1][lane - gap] = u32::MAX;
        }
        entry += 1;
    }
    bytemuck::must_cast(table)
};

/// For each mask, the bytes of its set lanes, in order.
#[cfg(target_feature = "simd128")]
static SWIZZLES: [u32x4; 16] = {
    let mut table = [[0_u32; 4]; 16];
    let mut entry = 0_usize;
    while entry < 16 * 4 {
        let (mask, lane) = (entry / 4, entry % 4);
        if mask >> lane & 1 == 1 {
            table[mask][(mask & ((1 << lane) - 1)).count_ones() as usize] =
                0x0302_0100 + 0x0404_0404 * lane as u32;
        }
        entry += 1;
    }
    bytemuck::must_cast(table)
};

// SAFETY: every CPU of the target runs it, and `store_int` writes each lane as it is.
unsafe impl Simd for Portable {
    const WIDTH: usize = 4;
    type F = F;
    type I = I;
    type M = M;

    /// Not inlined, so that a caller's frame does not carry this back end's spills.
    #[inline(never)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    inlined! {
        fn splat(self, value: f32) -> F = F(f32x4::splat(value));
        fn splat_int(self, value: u32) -> I = I(u32x4::splat(value));
        fn mask(self, bits: u32) -> M = (I(u32x4::from_array([1, 2, 4, 8])) & !bits).equals(0);
    }

    #[inline(always)]
    fn load_int(self, data: &[u32], at: usize) -> I {
        if is_whole(data.len(), at, 4) {
            // SAFETY: four lanes lie at `at`, and an array of them is aligned as one is.
            return I(u32x4::from_array(unsafe { *data.as_ptr().add(at).cast() }));
        }
        I(load_tail(data, at))
    }

    #[inline(always)]
    fn store_int(self, data: &mut [u32], at: usize, value: I) {
        if is_whole(data.len(), at, 4) {
            // SAFETY: four lanes lie at `at`, and an array of them is aligned as one is.
            unsafe { *data.as_mut_ptr().add(at).cast() = value.0.to_array() };
            return;
        }
        store_tail(data, at, value.0);
    }

    #[inline(always)]
    fn gather_int(self, data: &[u32], index: I) -> I {
        if cfg!(groundline_small) {
            // One clamp for the vector, so that the compiler needs no branch for each lane.
            let lanes = index.at_most(last_index(data.len(), 1)).0.to_array();
            // SAFETY: no index is past the last value.
            return I(u32x4::from_array(lanes.map(|lane| unsafe { *data.get_unchecked(lane as usize) })));
        }
        let [a, b, c, d] = index.0.to_array();
        I(u32x4::from_array([word(data, a), word(data, b), word(data, c), word(data, d)]))
    }

    #[inline(always)]
    fn transpose<'a, const QUADS: usize, Q: Pod>(
        self,
        record: impl Fn(usize) -> &'a [Q; QUADS],
    ) -> [[F; 4]; QUADS] {
        let records = [record(0), record(1), record(2), record(3)];
        let mut quads = [[self.splat(0.0); 4]; QUADS];
        for (quad, values) in quads.iter_mut().enumerate() {
            let rows = [records[0][quad], records[1][quad], records[2][quad], records[3][quad]];
            let [a, b, c, d] = bytemuck::must_cast::<_, [f32x4; 4]>(rows);
            *values = self.transpose_squares([F(a), F(b), F(c), F(d)]);
        }
        quads
    }

    #[inline(always)]
    fn transpose_squares(self, [F(a), F(b), F(c), F(d)]: [F; 4]) -> [F; 4] {
        let [a, b, c, d] = f32x4::transpose([a, b, c, d]);
        [F(a), F(b), F(c), F(d)]
    }
}

impl F {
    #[inline(always)]
    fn to_f64(self) -> f64x4 {
        let [a, b, c, d] = self.0.to_array();
        f64x4::from_array([a.into(), b.into(), c.into(), d.into()])
    }
}

impl Floats for F {
    type I = I;
    type M = M;

    inlined! {
        fn splat(self, value: f32) -> F = F(f32x4::splat(value));
        fn sqrt(self) -> F = F(self.0.sqrt());
        fn lt(self, other: F) -> M = M(self.0.simd_lt(other.0));
        fn le(self, other: F) -> M = M(self.0.simd_le(other.0));
        fn eq(self, other: F) -> M = M(self.0.simd_eq(other.0));
        fn to_bits(self) -> I = I(self.0.to_bits());
        fn to_int(self) -> I = I(self.0.fast_trunc_int().cast_unsigned());
    }

    // On x86 the instructions treat NaN and zeros as the trait's compare and select does.
    #[cfg(target_feature = "sse2")]
    inlined! {
        fn min(self, other: F) -> F = F(self.0.fast_min(other.0));
        fn max(self, other: F) -> F = F(self.0.fast_max(other.0));
    }

    // wasm's `pmin` and `pmax` do too, with their operands exchanged.
    #[cfg(target_feature = "simd128")]
    inlined! {
        fn min(self, other: F) -> F = F(other.0.fast_min(self.0));
        fn max(self, other: F) -> F = F(other.0.fast_max(self.0));
    }

    #[inline(always)]
    fn compare_products(a: F, b: F, c: F, d: F) -> (M, M) {
        let (left, right) = (a.to_f64() * b.to_f64(), c.to_f64() * d.to_f64());
        (Portable.mask(left.simd_gt(right).to_bitmask()), Portable.mask(left.simd_lt(right).to_bitmask()))
    }
}

// SAFETY: `lesser` is the unsigned minimum.
unsafe impl Ints for I {
    type F = F;
    type M = M;

    inlined! {
        fn splat(self, value: u32) -> I = I(u32x4::splat(value));
        fn eq(self, other: I) -> M = M(f32x4::from_bits(self.0.simd_eq(other.0)));
        fn as_float_bits(self) -> F = F(f32x4::from_bits(self.0));
        fn lesser(self, other: I) -> I = I(self.0.min(other.0));
        fn to_float(self) -> F = F(self.0.cast_signed().round_float());
    }

    #[cfg(target_feature = "simd128")]
    #[inline(always)]
    fn compress(self, mask: M) -> I {
        use std::arch::wasm32::{u8x16_swizzle, v128};
        use std::mem::transmute;
        // SAFETY: both types are sixteen bytes of any value.
        unsafe {
            let [lanes, order] =
                transmute::<[u32x4; 2], [v128; 2]>([self.0, SWIZZLES[mask.bits() as usize & 15]]);
            I(transmute::<v128, u32x4>(u8x16_swizzle(lanes, order)))
        }
    }

    #[cfg(not(target_feature = "simd128"))]
    #[inline(always)]
    fn compress(self, mask: M) -> I {
        let [by_one, by_two] = MOVES[mask.bits() as usize & 15];
        let [a, b, c, d] = self.0.to_array();
        let moved = by_one.select(u32x4::from_array([b, c, d, a]), self.0);
        let [a, b, c, d] = moved.to_array();
        I(by_two.select(u32x4::from_array([c, d, a, b]), moved))
    }
}

impl Mask for M {
    inlined! {
        fn bits(self) -> u32 = self.0.to_bitmask();
        // A table of nibbles, as baseline x86-64 cannot count bits.
        fn count(self) -> usize = (0x4332_3221_3221_2110_u64 >> (4 * self.bits()) & 7) as usize;
    }
}

operators! { F: Add add |a, b| a + b; Sub sub |a, b| a - b; Mul mul |a, b| a * b; Div div |a, b| a / b; }
operators! { I:
    Add add |a, b| a + b; Sub sub |a, b| a - b; Mul mul |a, b| a * b;
    BitAnd bitand |a, b| a & b; BitOr bitor |a, b| a | b; BitXor bitxor |a, b| a ^ b;
    Shl shl |a, b| a << b; Shr shr |a, b| a >> b;
}
selects! { M:
    F |mask, a, b| F(mask.0.select(a.0, b.0));
    I |mask, a, b| I(mask.0.to_bits().select(a.0, b.0));
}
derived_operators!(F, I, M);
mask_operators!(M);
