//! A table of floats from each owner of a vector of lanes, found once for the many reads that follow.

use std::marker::PhantomData;

use super::memory::{last_index, prefetch_address, reload};
use super::owners::Owners;
use super::traits::{Ints, MAX_WIDTH, Simd};

/// Going through an owner for each read would take three times the instructions.
pub(crate) struct Tables<'a, T, O> {
    owners: O,
    at: usize,
    /// Where each table starts, and where its last quad does. A shared owner has only the first.
    firsts: [*const f32; MAX_WIDTH],
    lasts: [u32; MAX_WIDTH],
    borrow: PhantomData<&'a T>,
}

// By hand, as deriving them would need `T` to be `Copy`.
impl<T, O: Copy> Copy for Tables<'_, T, O> {}
impl<T, O: Copy> Clone for Tables<'_, T, O> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'a, T, O: Owners<'a, T>> Tables<'a, T, O> {
    /// For the vector of lanes at `at`. `table` takes a lane of the vector, and must give at least a quad.
    #[inline(always)]
    pub(crate) fn new<S: Simd>(_: S, owners: O, at: usize, table: impl Fn(usize) -> &'a [f32]) -> Self {
        let first = table(0);
        let (mut firsts, mut lasts) = ([first.as_ptr(); MAX_WIDTH], [last_index(first.len(), 4); MAX_WIDTH]);
        for lane in (1..S::WIDTH).filter(|_| owners.shared().is_none()) {
            let table = table(lane);
            (firsts[lane], lasts[lane]) = (table.as_ptr(), last_index(table.len(), 4));
        }
        Self { owners, at, firsts, lasts, borrow: PhantomData }
    }

    /// Another table of the same owners.
    #[inline(always)]
    pub(crate) fn beside<S: Simd>(&self, s: S, table: impl Fn(&'a T) -> &'a [f32]) -> Self {
        Self::new(s, self.owners, self.at, |lane| table(self.owner(lane)))
    }

    /// The owner of a lane of the vector.
    #[inline(always)]
    pub(crate) fn owner(&self, lane: usize) -> &'a T {
        self.owners.of(self.at + lane)
    }

    /// A bit for each lane whose owner passes a test.
    #[inline(always)]
    pub(crate) fn bits<S: Simd>(&self, _: S, test: impl Fn(&'a T) -> bool) -> u32 {
        match self.owners.shared() {
            Some(owner) => 0_u32.wrapping_sub(test(owner).into()),
            None => (0..S::WIDTH).fold(0, |bits, lane| bits | u32::from(test(self.owner(lane))) << lane),
        }
    }

    #[inline(always)]
    fn first(&self, lane: usize) -> *const f32 {
        self.firsts[if self.owners.shared().is_some() { 0 } else { lane }]
    }

    /// [`Simd::gather_quads`] from each lane's table.
    #[inline(always)]
    pub(crate) fn quads<S: Simd>(&self, s: S, index: S::I) -> [S::F; 4] {
        let index = s.spill_int(index.lesser(s.load_int(&self.lasts, 0)));
        s.read_quads(
            #[inline(always)]
            |lane| {
                let at = if S::WIDTH > 4 { reload(&index[lane]) } else { index[lane] as usize };
                // SAFETY: every lane has a table that is borrowed for `'a`, and no index is past its last quad.
                unsafe { &*self.first(lane).add(at).cast::<[f32; 4]>() }
            },
        )
    }

    /// [`Simd::prefetch`] in a table that all lanes share. The broad phase has asked for what pairs will read.
    #[inline(always)]
    pub(crate) fn prefetch<S: Simd>(&self, s: S, index: S::I) {
        if self.owners.shared().is_some() {
            let index = s.spill_int(index);
            (0..S::WIDTH)
                .for_each(|lane| prefetch_address(self.first(lane).wrapping_add(reload(&index[lane]))));
        }
    }
}
