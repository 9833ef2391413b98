//! Stack space for a block's lanes. A short batch pays to clear only what it uses.

use std::mem::MaybeUninit;

use super::traits::MAX_WIDTH;

/// Room for `LANES` slices of up to `LEN` values. `LEN` is a multiple of [`MAX_WIDTH`], or 1 for a lone
/// point.
#[repr(C, align(64))]
pub(crate) struct Scratch<const LANES: usize, const LEN: usize>(MaybeUninit<[[f32; LEN]; LANES]>);

impl<const LANES: usize, const LEN: usize> Scratch<LANES, LEN> {
    /// Give the result a `let` of its own: a debug build keeps a copy for each tuple that it passes through.
    #[inline]
    pub(crate) const fn new() -> Self {
        Self(MaybeUninit::uninit())
    }

    /// All of it, zeroed.
    #[inline(always)]
    pub(crate) fn whole(&mut self) -> &mut [[f32; LEN]; LANES] {
        self.0.write([[0.0; LEN]; LANES])
    }

    /// Zeroed slices of `len` values, rounded up to whole vectors.
    #[inline(always)]
    pub(crate) fn lanes(&mut self, len: usize) -> [&mut [f32]; LANES] {
        const { assert!(LEN == 1 || LEN.is_multiple_of(MAX_WIDTH)) };
        assert!(len <= LEN, "more lanes than a block");
        let len = len.next_multiple_of(MAX_WIDTH).min(LEN);
        let first = self.0.as_mut_ptr().cast::<f32>();
        // SAFETY: `len <= LEN`, so `LANES * len` floats fit in the array, which is
        // borrowed for as long as the slice. They are zeroed, a valid `f32`, before the slice is made.
        let mut rest = unsafe {
            first.write_bytes(0, LANES * len);
            std::slice::from_raw_parts_mut(first, LANES * len)
        };
        cut(&mut rest, len)
    }

    /// [`lanes`](Self::lanes) for whole numbers.
    #[inline(always)]
    pub(crate) fn integers(&mut self, len: usize) -> [&mut [u32]; LANES] {
        self.lanes(len).map(bytemuck::must_cast_slice_mut)
    }
}

/// Takes slices of `len` values, rounded up to whole vectors, off the front of some room.
#[inline(always)]
pub(crate) fn split_lanes<'a, const LANES: usize>(
    room: &mut &'a mut [f32],
    len: usize,
) -> [&'a mut [f32]; LANES] {
    cut(room, len.next_multiple_of(MAX_WIDTH))
}

#[inline(always)]
fn cut<'a, const LANES: usize>(room: &mut &'a mut [f32], len: usize) -> [&'a mut [f32]; LANES] {
    // A closure that did the work would be left out of line, which hides that the lengths are equal.
    let mut lanes: [&mut [f32]; LANES] = std::array::from_fn(|_| Default::default());
    for lane in &mut lanes {
        (*lane, *room) = std::mem::take(room).split_at_mut(len);
    }
    lanes
}
