//! Two columns that are the halves of packed pairs, as points in plan often are.

use std::ops::Range;

use super::column::Column;
use super::memory::prefetch;
use super::staging::Staging;

#[derive(Clone, Copy)]
pub(crate) struct Pairs<'a> {
    columns: [Column<'a>; 2],
    /// Whether the second column is the lower half.
    is_swapped: bool,
    /// All but the last.
    packed: &'a [[f32; 2]],
}

impl<'a> Pairs<'a> {
    #[inline(always)]
    pub(crate) fn of(columns @ [first, second]: [Column<'a>; 2]) -> Option<Self> {
        let is_swapped = second.0.first < first.0.first;
        let (low, high) = if is_swapped { (second.0, first.0) } else { (first.0, second.0) };
        let are_halves = [low.stride, high.stride] == [size_of::<[f32; 2]>(); 2]
            && high.address(0) == low.address(0).wrapping_add(1);
        let len = low.len.min(high.len).checked_sub(1).filter(|_| are_halves)?;
        // SAFETY: each value is one of the two columns', which are shared for `'a`. Without the last pair, they all lie between
        // values of `low`, and so within the memory that its pointer was made from.
        let packed = unsafe { std::slice::from_raw_parts(low.address(0).cast(), len) };
        Some(Self { columns, is_swapped, packed })
    }

    /// Copies of some lanes, of which there must be one or more. It is one pass with a constant stride, which the compiler does
    /// in vectors.
    #[inline(always)]
    pub(crate) fn copied<const LEN: usize>(
        self,
        lanes: Range<usize>,
        rooms: [&mut Staging<LEN>; 2],
    ) -> [&[f32]; 2] {
        let ([first, second], last) = (rooms.map(|room| room.first(lanes.len())), lanes.end - 1);
        let halves = if self.is_swapped { (&mut *second, &mut *first) } else { (&mut *first, &mut *second) };
        part(&self.packed[lanes.start..last], halves.0, halves.1);
        [first[last - lanes.start], second[last - lanes.start]] =
            self.columns.map(|column| *column.get(last));
        [first, second]
    }

    /// The memory of the `len` lanes from `lane` on, as two runs of `len` values to [`prefetch`].
    #[inline(always)]
    pub(crate) fn runs(self, lane: usize, len: usize) -> [(&'a [f32], usize); 2] {
        [0, len].map(|half| (self.packed.as_flattened(), 2 * lane + half))
    }

    /// Hints that some lanes, which need not exist, will soon be read.
    #[inline(always)]
    pub(crate) fn prefetch(self, lanes: Range<usize>) {
        lanes.step_by(8).for_each(|lane| prefetch(self.packed, lane));
    }
}

#[inline(never)]
fn part(pairs: &[[f32; 2]], lows: &mut [f32], highs: &mut [f32]) {
    for ((low, high), pair) in lows.iter_mut().zip(highs).zip(pairs) {
        [*low, *high] = *pair;
    }
}
