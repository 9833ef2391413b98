//! What a back end provides. Every operation gives the same bits on every back end.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

use bytemuck::Pod;

use super::memory::{is_whole, last_index, prefetch, reload};

/// `enter!(s, kernel(s, ..))` runs the call through [`Simd::enter`].
macro_rules! enter {
    ($s:expr, $call:expr) => {
        $crate::simd::Simd::enter(
            $s,
            #[inline(always)]
            || $call,
        )
    };
}
pub(crate) use enter;

/// `step!(s, call)` is one step of a hot loop. A debug build gives every inlined temporary a stack slot, so
/// there the step gets a frame of its own. In a release build it is just the call.
macro_rules! step {
    ($s:expr, $call:expr) => {{
        #[cfg(debug_assertions)]
        let result = $crate::simd::enter!($s, $call);
        #[cfg(not(debug_assertions))]
        let result = $call;
        result
    }};
}
pub(crate) use step;

/// The widest back end's lane count, which every other one divides.
pub(crate) const MAX_WIDTH: usize = 16;

/// The one NaN that outputs hold. The bits of `f32::NAN` are not promised.
pub(crate) const NAN: f32 = f32::from_bits(0x7fc0_0000);

/// Adding 1.5 * 2^23 leaves no bit for a fraction, and the integer in the low bits.
pub(crate) const ROUNDER: f32 = 12_582_912.0;

/// A back end.
///
/// # Safety
/// Holding one, or any of its vectors, must prove that the CPU runs it. [`store_int`](Self::store_int) must
/// write all `WIDTH` lanes unchanged: indices are clamped in a vector, stored, and then used with no bounds
/// check.
pub(crate) unsafe trait Simd: Copy {
    const WIDTH: usize;
    /// The bytes of a table that CPUs with this back end keep close. Reads of a larger one repay a prefetch.
    const NEAR_CACHE: usize = 256 << 10;
    type F: Floats<I = Self::I, M = Self::M>;
    type I: Ints<F = Self::F, M = Self::M>;
    type M: Mask;

    /// Runs `kernel` in a function of its own, compiled with this back end's CPU features. A debug build
    /// gives every inlined temporary a stack slot, so a long kernel enters again for each step to keep its
    /// frame small.
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R;

    fn splat(self, value: f32) -> Self::F;
    fn splat_int(self, value: u32) -> Self::I;
    /// The mask whose lane `i` is bit `i`. Bits past the width are ignored.
    fn mask(self, bits: u32) -> Self::M;

    /// `data[at..]`, with zero in lanes past the end.
    fn load_int(self, data: &[u32], at: usize) -> Self::I;
    /// Writes `data[at..]`, dropping lanes past the end.
    fn store_int(self, data: &mut [u32], at: usize, value: Self::I);

    /// `data[index]` for each lane. An index past the end reads the last value; `data` must not be empty.
    fn gather_int(self, data: &[u32], index: Self::I) -> Self::I;
    /// Each lane's record, as a vector for each of its words. A quad is any 16 bytes.
    fn transpose<'a, const QUADS: usize, Q: Pod>(
        self,
        record: impl Fn(usize) -> &'a [Q; QUADS],
    ) -> [[Self::F; 4]; QUADS];

    /// Transposes each square of four lanes by four rows. With no four lanes, it changes nothing.
    fn transpose_squares(self, rows: [Self::F; 4]) -> [Self::F; 4];

    /// The record that starts at each lane's index, [transposed](Self::transpose).
    ///
    /// # Safety
    /// A whole record must lie at every index, and the values must be aligned to two bytes or more.
    #[inline(always)]
    unsafe fn read_records<const QUADS: usize>(
        self,
        data: &[impl Pod],
        indices: &[u32],
    ) -> [[Self::F; 4]; QUADS] {
        self.transpose(
            #[inline(always)]
            |lane| {
                let index = if Self::WIDTH > 4 { reload(&indices[lane]) } else { indices[lane] as usize };
                // SAFETY: the caller proves that the record ends within `data`, and its alignment.
                unsafe { &*data.as_ptr().add(index).cast::<[[u16; 8]; QUADS]>() }
            },
        )
    }

    /// [`read_records`](Self::read_records) at any index. One too near the end reads the last whole record;
    /// `data` must have one.
    #[inline(always)]
    fn gather_records<const QUADS: usize>(self, data: &[f32], index: Self::I) -> [[Self::F; 4]; QUADS] {
        let indices = self.spill_int(index.at_most(last_index(data.len(), 4 * QUADS)));
        // SAFETY: no index is past the last whole record.
        step!(self, unsafe { self.read_records(data, &indices) })
    }

    #[inline(always)]
    fn gather_quads(self, data: &[f32], index: Self::I) -> [Self::F; 4] {
        self.gather_records::<1>(data, index)[0]
    }

    /// [`transpose`](Self::transpose) of one quad for each lane.
    #[inline(always)]
    fn read_quads<'a>(self, quad: impl Fn(usize) -> &'a [f32; 4]) -> [Self::F; 4] {
        step!(
            self,
            self.transpose(
                #[inline(always)]
                |lane| std::array::from_ref(quad(lane)),
            )
        )[0]
    }

    /// The values at each index and after it, in a table whose index `first` is `data[at]`. A wide back end loads two vectors
    /// from there on, and permutes them, so `data` must have those and one more value, and a lane whose pair is not among them
    /// reads anything. Indices that `are_close` are less than a vector past `first`, which spares AVX2 half its permutes.
    #[inline(always)]
    fn gather_run(
        self,
        data: &[f32],
        [at, first]: [u32; 2],
        index: Self::I,
        _are_close: bool,
    ) -> [Self::F; 2] {
        if Self::WIDTH <= 4 {
            let [here, next, ..] = self.gather_quads(data, index + (at - first));
            return [here, next];
        }
        let (run, offsets) = (&data[at as usize..at as usize + 2 * Self::WIDTH], index - first);
        let table = [self.load(run, 0), self.load(run, Self::WIDTH)];
        [self.permute(table, offsets), self.permute(table, offsets + 1)]
    }

    /// For each index below twice the width, that lane of two vectors.
    #[inline(always)]
    fn permute(self, table: [Self::F; 2], index: Self::I) -> Self::F {
        let mut lanes = [0.0; 2 * MAX_WIDTH];
        self.store(&mut lanes, 0, table[0]);
        self.store(&mut lanes, Self::WIDTH, table[1]);
        self.gather(&lanes, index)
    }

    /// The inverse of [`transpose`](Self::transpose): writes a record for each lane, from the lane `at` on.
    /// A quad is one load for a later gather, where four columns would be four.
    #[inline(always)]
    fn store_records<const QUADS: usize>(
        self,
        records: &mut [[[f32; 4]; QUADS]],
        at: usize,
        quads: [[Self::F; 4]; QUADS],
    ) {
        for (quad, columns) in quads.into_iter().enumerate() {
            let [a, b, c, d] = self.transpose_squares(columns);
            let rows = [self.spill(a), self.spill(b), self.spill(c), self.spill(d)];
            for (lane, record) in records[at..at + Self::WIDTH].iter_mut().enumerate() {
                record[quad] = match Self::WIDTH {
                    1 => [rows[0][0], rows[1][0], rows[2][0], rows[3][0]],
                    _ => rows[lane % 4].as_chunks().0[lane / 4],
                };
            }
        }
    }

    /// The inverse of [`store_quads`](Self::store_quads).
    #[inline(always)]
    fn load_quads(self, quads: &[[f32; 4]], at: usize) -> [Self::F; 4] {
        let quads = &quads[at..at + Self::WIDTH];
        self.transpose(
            #[inline(always)]
            |lane| std::array::from_ref(&quads[lane]),
        )[0]
    }

    #[inline(always)]
    fn store_quads(self, quads: &mut [[f32; 4]], at: usize, columns: [Self::F; 4]) {
        self.store_records(quads.as_chunks_mut().0, at, [columns]);
    }

    #[inline(always)]
    fn load(self, data: &[f32], at: usize) -> Self::F {
        self.load_int(bytemuck::must_cast_slice(data), at).as_float_bits()
    }

    #[inline(always)]
    fn store(self, data: &mut [f32], at: usize, value: Self::F) {
        self.store_int(bytemuck::must_cast_slice_mut(data), at, value.to_bits());
    }

    #[inline(always)]
    fn gather(self, data: &[f32], index: Self::I) -> Self::F {
        self.gather_int(bytemuck::must_cast_slice(data), index).as_float_bits()
    }

    /// Hints that `data[index]` will soon be read, for each lane. Any index is allowed.
    #[inline(always)]
    fn prefetch<T>(self, data: &[T], index: Self::I) {
        for index in &self.spill_int(index)[..Self::WIDTH] {
            prefetch(data, reload(index));
        }
    }

    /// Where each vector of a run of `len` lanes starts.
    #[inline(always)]
    fn vectors(self, len: usize) -> impl Iterator<Item = usize> {
        (0..len.div_ceil(Self::WIDTH)).map(|vector| vector * Self::WIDTH)
    }

    /// A loop over [`vectors`](Self::vectors) with the tail apart, for the hottest loops: slices that were
    /// cut to `len` then need no test of their end.
    #[inline(always)]
    fn each_vector(self, len: usize, mut body: impl FnMut(usize)) {
        if cfg!(groundline_small) {
            return self.vectors(len).for_each(body);
        }
        let mut at = 0;
        while self.is_whole(at, len) {
            body(at);
            at += Self::WIDTH;
        }
        if at < len {
            body(at);
        }
    }

    /// `at`, `at + 1` and so on.
    #[inline(always)]
    fn lane_numbers(self, at: usize) -> Self::I {
        self.load_int(&[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15], 0) + at as u32
    }

    /// Whether all of the vector at `at` lies inside a run of `len`. Loads and stores make this very test.
    #[inline(always)]
    fn is_whole(self, at: usize, len: usize) -> bool {
        at < len.saturating_sub(Self::WIDTH - 1)
    }

    /// The lanes of the vector at `at` that lie inside a run of `len`.
    #[inline(always)]
    fn live(self, at: usize, len: usize) -> Self::M {
        if is_whole(len, at, Self::WIDTH) {
            return !self.mask(0);
        }
        self.mask((1 << len.saturating_sub(at)) - 1)
    }

    /// The greatest lane. None may be NaN.
    #[inline(always)]
    fn greatest(self, value: Self::F) -> f32 {
        let (mut lanes, mut half) = (self.spill(value), Self::WIDTH / 2);
        while half > 0 {
            for lane in 0..half {
                lanes[lane] = if lanes[lane] > lanes[lane + half] { lanes[lane] } else { lanes[lane + half] };
            }
            half /= 2;
        }
        lanes[0]
    }

    /// The lanes, for scalar code; zero past the width.
    #[inline(always)]
    fn spill(self, value: Self::F) -> [f32; MAX_WIDTH] {
        bytemuck::must_cast(self.spill_int(value.to_bits()))
    }

    #[inline(always)]
    fn spill_int(self, value: Self::I) -> [u32; MAX_WIDTH] {
        let mut lanes = [0; MAX_WIDTH];
        self.store_int(&mut lanes, 0, value);
        lanes
    }
}

/// Lanes of `f32`. Comparisons are false for NaN.
pub(crate) trait Floats:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
    + Div<f32, Output = Self>
    + Neg<Output = Self>
    + Select<Self::M, Self>
    + Select<Self::M, f32>
{
    type I: Ints<F = Self, M = Self::M>;
    type M: Mask;

    /// `value` in every lane of a vector like this one.
    fn splat(self, value: f32) -> Self;
    fn sqrt(self) -> Self;
    fn lt(self, other: Self) -> Self::M;
    fn le(self, other: Self) -> Self::M;
    fn eq(self, other: Self) -> Self::M;
    fn to_bits(self) -> Self::I;
    /// Rounds toward zero. Lanes outside `0..2^31` differ between back ends: clamp first.
    fn to_int(self) -> Self::I;
    /// Compares `a * b` with `c * d` exactly, in f64: where it is greater, and where it is less.
    fn compare_products(a: Self, b: Self, c: Self, d: Self) -> (Self::M, Self::M);

    /// `if self < other { self } else { other }`, so NaN in `self` gives `other`.
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        self.lt(other).select(self, other)
    }

    /// `if self > other { self } else { other }`, so NaN in `self` gives `other`.
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        other.lt(self).select(self, other)
    }

    /// NaN gives `low`.
    #[inline(always)]
    fn clamp(self, low: f32, high: f32) -> Self {
        self.max(self.splat(low)).min(self.splat(high))
    }

    #[inline(always)]
    fn gt(self, other: Self) -> Self::M {
        other.lt(self)
    }

    #[inline(always)]
    fn ge(self, other: Self) -> Self::M {
        other.le(self)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        (self.to_bits() & 0x7fff_ffff).as_float_bits()
    }

    /// Not NaN.
    #[inline(always)]
    fn is_number(self) -> Self::M {
        self.eq(self)
    }

    #[inline(always)]
    fn is_finite(self) -> Self::M {
        self.abs().lt(self.splat(f32::INFINITY))
    }

    /// The nearest integer, for magnitudes below 2^22. Baseline x86-64 has no rounding instruction.
    #[inline(always)]
    fn round(self) -> Self {
        (self + ROUNDER) - ROUNDER
    }

    /// For magnitudes below 2^22. The sign of a zero differs between back ends.
    #[inline(always)]
    fn floor(self) -> Self {
        let nearest = self.round();
        nearest - self.lt(nearest).select(self.splat(1.0), 0.0)
    }

    /// The one NaN pattern and the one zero that outputs hold.
    #[inline(always)]
    fn canonical(self) -> Self {
        self.is_number().select(self + 0.0, NAN)
    }
}

/// Lanes of `u32`. Arithmetic wraps; shifts must be below 32.
///
/// # Safety
/// No lane of [`lesser`](Self::lesser) may exceed either side: it is what keeps gathers within their data.
pub(crate) unsafe trait Ints:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<Output = Self>
    + Shr<Output = Self>
    + Add<u32, Output = Self>
    + Sub<u32, Output = Self>
    + Mul<u32, Output = Self>
    + BitAnd<u32, Output = Self>
    + BitOr<u32, Output = Self>
    + BitXor<u32, Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
    + Select<Self::M, Self>
    + Select<Self::M, u32>
{
    type F: Floats<I = Self, M = Self::M>;
    type M: Mask;

    /// `value` in every lane of a vector like this one.
    fn splat(self, value: u32) -> Self;
    fn eq(self, other: Self) -> Self::M;
    fn as_float_bits(self) -> Self::F;
    /// The nearest float to each lane read as an `i32`.
    fn to_float(self) -> Self::F;
    fn lesser(self, other: Self) -> Self;
    /// The masked lanes, moved to the front in order. The rest differ between back ends.
    fn compress(self, mask: Self::M) -> Self;

    #[inline(always)]
    fn at_most(self, most: u32) -> Self {
        self.lesser(self.splat(most))
    }

    #[inline(always)]
    fn equals(self, value: u32) -> Self::M {
        self.eq(self.splat(value))
    }

    /// Where all of `bits` are set.
    #[inline(always)]
    fn has(self, bits: u32) -> Self::M {
        (self & bits).equals(bits)
    }
}

/// What [`Mask::select`] takes: two vectors, or a vector and a constant.
pub(crate) trait Select<M, Other> {
    fn blend(self, mask: M, other: Other) -> Self;
}

/// A truth value for each lane.
pub(crate) trait Mask:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// Lane `i` as bit `i`.
    fn bits(self) -> u32;

    /// `if_set` in the lanes that are set, and `if_clear` in the others.
    #[inline(always)]
    fn select<T: Select<Self, U>, U>(self, if_set: T, if_clear: U) -> T {
        if_set.blend(self, if_clear)
    }

    /// [`select`](Self::select) on a mask that follows no pattern. At width one, `select` may become a
    /// branch.
    #[inline(always)]
    fn select_unpredictable<F: Floats<M = Self>>(self, if_set: F, if_clear: F) -> F {
        self.select(if_set, if_clear)
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.bits() != 0
    }

    #[inline(always)]
    fn count(self) -> usize {
        self.bits().count_ones() as usize
    }
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
