//! Reads from the ground that each lane belongs to, so that one kernel serves a whole ground and pairs of many.

use super::memory::{prefetch, reload};
use super::traits::Simd;

/// What a lane reads if its index is past the end of its table.
static BLANK: [f32; 16] = [0.0; 16];

/// The ground that each lane of a kernel reads: one for all lanes, or an array of one each.
pub(crate) trait Owners<'a, T: 'a>: Copy {
    /// The ground of all lanes, if that is known when compiling.
    fn shared(self) -> Option<&'a T>;

    /// Any lane is allowed, since those that are switched off hold any number.
    fn of(self, lane: usize) -> &'a T;

    /// [`Simd::gather_records`] from each lane's own table. An index past its end reads anything.
    #[inline(always)]
    fn records<S: Simd, const QUADS: usize>(
        self,
        s: S,
        lanes: S::I,
        table: impl Fn(&'a T) -> &'a [f32],
        index: S::I,
    ) -> [[S::F; 4]; QUADS] {
        const { assert!(4 * QUADS <= BLANK.len()) };
        if let Some(owner) = self.shared() {
            return s.gather_records(table(owner), index);
        }
        let (lanes, index) = (s.spill_int(lanes), s.spill_int(index));
        s.transpose(
            #[inline(always)]
            |lane| {
                let (table, at) = (table(self.of(reload(&lanes[lane]))), reload(&index[lane]));
                let is_whole = at as u64 + 4 * QUADS as u64 <= table.len() as u64;
                let first = std::hint::select_unpredictable(
                    is_whole,
                    table.as_ptr().wrapping_add(at),
                    BLANK.as_ptr(),
                );
                // SAFETY: a whole record lies there, in the table or in `BLANK`; a quad is aligned as a float is.
                unsafe { &*first.cast::<[[f32; 4]; QUADS]>() }
            },
        )
    }

    /// [`records`](Self::records) of one word. Each table must end in three words of padding.
    #[inline(always)]
    fn words<S: Simd>(self, s: S, lanes: S::I, table: impl Fn(&'a T) -> &'a [u32], index: S::I) -> S::I {
        if let Some(owner) = self.shared() {
            return s.gather_int(table(owner), index);
        }
        let [[word, ..]] = self.records(
            s,
            lanes,
            #[inline(always)]
            |owner| bytemuck::must_cast_slice(table(owner)),
            index,
        );
        super::traits::Floats::to_bits(word)
    }

    /// [`Simd::prefetch`] in each lane's own table.
    #[inline(always)]
    fn prefetch<S: Simd, U: 'a>(self, s: S, lanes: S::I, table: impl Fn(&'a T) -> &'a [U], index: S::I) {
        let (lanes, index) = (s.spill_int(lanes), s.spill_int(index));
        for lane in 0..S::WIDTH {
            prefetch(
                table(self.shared().unwrap_or_else(|| self.of(reload(&lanes[lane])))),
                reload(&index[lane]),
            );
        }
    }
}

impl<'a, T> Owners<'a, T> for &'a T {
    inlined! {
        fn shared(self) -> Option<&'a T> = Some(self);
        fn of(self, _lane: usize) -> &'a T = self;
    }
}

/// The owner of each lane, from a function that takes any number.
#[derive(Clone, Copy)]
struct By<F>(F);

impl<'a, T: 'a, F: Fn(usize) -> &'a T + Copy> Owners<'a, T> for By<F> {
    inlined! {
        fn shared(self) -> Option<&'a T> = None;
        fn of(self, lane: usize) -> &'a T = (self.0)(lane);
    }
}

/// The same part of each of a vector of owners from `at` on, [transposed](Simd::transpose). `N` is a power of two.
#[inline(always)]
pub(crate) fn parts_of<'a, S: Simd, T, const N: usize, const QUADS: usize>(
    s: S,
    (owners, at): (&[&'a T; N], usize),
    part: impl Fn(&'a T) -> &'a [f32],
) -> [[S::F; 4]; QUADS] {
    let owners = &owners[at % N / S::WIDTH * S::WIDTH..][..S::WIDTH];
    s.transpose(
        #[inline(always)]
        |lane| part(owners[lane]).as_chunks::<4>().0.first_chunk().expect("the part has so many quads"),
    )
}

/// The owner that a function gives each lane, whatever its number.
#[inline(always)]
pub(crate) fn by<'a, T: 'a>(owner: impl Fn(usize) -> &'a T + Copy) -> impl Owners<'a, T> {
    By(owner)
}

/// An owner for each of `N` lanes, a power of two.
#[inline(always)]
pub(crate) fn each<'a, T, const N: usize>(owners: &[&'a T; N]) -> impl Owners<'a, T> {
    by(
        #[inline(always)]
        move |lane: usize| owners[lane % N],
    )
}
