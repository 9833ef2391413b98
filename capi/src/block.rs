//! Turns the caller's columns into slices, a block at a time: gather to the stack, query, scatter.
//!
//! The Rust API stages its own strided columns in the same way, but lends them only from Rust's structs. Here
//! no reference ever covers the bytes between a column's values, and none overlaps another, however the
//! caller's columns lie.

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::Range;

use arrayvec::ArrayVec;
use bytemuck::Pod;

use crate::columns::{Input, Output, overlap};
use crate::pointers::make_room;
use crate::result::Result;

/// The most lanes in a block: the same as in the Rust API's own.
pub(crate) const BLOCK: usize = 256;
/// The most columns of 32-bit values that any query stages.
const COLUMNS: usize = 36;

/// The stack space of a block, aligned to a cache line.
#[repr(align(64))]
struct Room(MaybeUninit<[u32; COLUMNS * BLOCK]>);

/// Values on the stack that go to a column when the block ends.
struct Scatter {
    from: *const u8,
    to: *mut u8,
    stride: usize,
    /// The bytes of one lane.
    size: usize,
}

/// Lends some lanes of columns as slices. Every input must be read before the first [`write`](Self::write).
pub(crate) struct Block<'a> {
    lanes: Range<usize>,
    /// The part of the room that has not been lent.
    free: Range<*mut u8>,
    /// The addresses of the outputs that were lent where they lie.
    in_place: ArrayVec<Range<usize>, COLUMNS>,
    scatters: ArrayVec<Scatter, COLUMNS>,
    /// Invariant, so that no slice outlives its block.
    slices: PhantomData<fn(&'a ()) -> &'a ()>,
}

/// Calls `query` for each block of at most `lanes` units, and adds up what it counts.
///
/// An empty batch is one empty block, so that its settings are checked too. A query refuses its settings on the
/// first block or never, so a failure has written nothing.
pub(crate) fn in_blocks(
    count: usize,
    lanes: usize,
    mut query: impl FnMut(&mut Block<'_>) -> Result<usize>,
) -> Result<usize> {
    let (mut room, mut total) = (Room(MaybeUninit::uninit()), 0);
    let first = room.0.as_mut_ptr().cast::<u8>();
    for start in (0..count.max(1)).step_by(lanes) {
        let mut block = Block {
            lanes: start..count.min(start + lanes),
            free: first..first.wrapping_add(size_of::<Room>()),
            in_place: ArrayVec::new(),
            scatters: ArrayVec::new(),
            slices: PhantomData,
        };
        total += query(&mut block)?;
        for scatter in &block.scatters {
            // SAFETY: it was made for these lanes, and the block's slices ended with the query.
            unsafe { scatter.run(block.lanes.len()) };
        }
    }
    Ok(total)
}

/// Copies whole inputs, for a query that cannot take its batch in blocks.
pub(crate) fn gather_all(
    inputs: impl Iterator<Item = Input>,
    count: usize,
    copies: &mut [Vec<f32>],
) -> Result {
    for (input, copy) in inputs.zip(copies) {
        make_room("the copy of a column", copy, count)?;
        in_blocks(count, BLOCK, |block| {
            copy.extend_from_slice(block.read(input));
            Ok(0)
        })?;
    }
    Ok(())
}

/// Writes a whole output of such a query.
pub(crate) fn scatter_all<T: Pod, V: Copy>(
    values: &[V],
    output: Output<T>,
    number: impl Fn(V) -> T,
) -> Result {
    let write = |block: &mut Block<'_>| {
        block.write_mapped(Some(output), &values[block.lanes.clone()], &number);
        Ok(0)
    };
    in_blocks(values.len(), BLOCK, write).map(drop)
}

impl<'a> Block<'a> {
    pub(crate) fn len(&self) -> usize {
        self.lanes.len()
    }

    /// A copy of an input.
    pub(crate) fn read(&mut self, column: Input) -> &'a [f32] {
        self.copy(column)
    }

    /// A copy of an input, to change.
    pub(crate) fn copy(&mut self, column: Input) -> &'a mut [f32] {
        // SAFETY: `gather` gives that many values, in room that nothing else has.
        unsafe { std::slice::from_raw_parts_mut(self.gather(column), self.len()) }
    }

    /// A copy of a column, which is written back when the block ends.
    pub(crate) fn update<T: Pod>(&mut self, column: Output<T>) -> &'a mut [T] {
        let copy = self.gather(column.as_input());
        self.scatter_later(copy, column);
        // SAFETY: as in `copy`.
        unsafe { std::slice::from_raw_parts_mut(copy, self.len()) }
    }

    /// An output: where it lies if it is dense and overlaps no other such, and else a stand-in.
    pub(crate) fn write<T: Pod>(&mut self, column: Output<T>) -> &'a mut [T] {
        let (span, len) = (column.span(&self.lanes), self.len() * column.width());
        let dense = column.is_dense() || self.len() == 1;
        let first = if dense && !self.in_place.iter().any(|other| overlap(other, &span)) {
            self.in_place.push(span);
            column.start_of(&self.lanes)
        } else {
            let stand_in = self.take::<T>(len);
            // SAFETY: the room has `len` values, and zeros are valid for a `Pod`.
            unsafe { stand_in.write_bytes(0, len) };
            self.scatter_later(stand_in, column);
            stand_in
        };
        // SAFETY: it is fresh room, or the column's own values, which no other slice covers: inputs are copies.
        unsafe { std::slice::from_raw_parts_mut(first, len) }
    }

    /// Hands an output to a builder's method, unless it was left out.
    pub(crate) fn attach<B, T: Pod>(
        &mut self,
        builder: B,
        column: Option<Output<T>>,
        method: impl FnOnce(B, &'a mut [T]) -> B,
    ) -> B {
        match column {
            Some(column) => method(builder, self.write(column)),
            None => builder,
        }
    }

    /// Writes an output whose Rust type is not C's, such as an enum.
    pub(crate) fn write_mapped<T: Pod, V: Copy>(
        &mut self,
        column: Option<Output<T>>,
        values: &[V],
        number: impl Fn(V) -> T,
    ) {
        if let Some(column) = column {
            self.write(column).iter_mut().zip(values).for_each(|(to, &value)| *to = number(value));
        }
    }

    /// A column that is none of the caller's, with one value in every lane.
    pub(crate) fn filled(&mut self, value: f32) -> &'a mut [f32] {
        let first = self.take::<f32>(self.len());
        // SAFETY: the room has that many values, which nothing else has, and each is written before the slice
        // is made.
        unsafe {
            (0..self.len()).for_each(|lane| first.add(lane).write(value));
            std::slice::from_raw_parts_mut(first, self.len())
        }
    }

    /// Uninitialised room for `len` values.
    fn take<T>(&mut self, len: usize) -> *mut T {
        let (first, bytes) = (self.free.start, (len * size_of::<T>()).next_multiple_of(align_of::<Room>()));
        assert!(bytes <= self.free.end.addr() - first.addr(), "a block has run out of room");
        self.free.start = first.wrapping_add(bytes);
        first.cast()
    }

    fn gather<T: Pod>(&mut self, column: Input<T>) -> *mut T {
        assert!(self.in_place.is_empty(), "an input is read while an output that may overlap it is lent");
        assert!(column.width() == 1, "rows are only written");
        let (len, stride) = (self.len(), column.stride());
        let (from, to) = (column.start_of(&self.lanes), self.take::<T>(len));
        // SAFETY: the column has these lanes, the room has as many, and no slice covers either.
        unsafe {
            if column.is_dense() {
                to.copy_from_nonoverlapping(from, len);
            } else {
                (0..len).for_each(|lane| to.add(lane).write(from.byte_add(lane * stride).read()));
            }
        }
        to
    }

    fn scatter_later<T: Copy>(&mut self, from: *const T, column: Output<T>) {
        let (to, size) = (column.start_of(&self.lanes).cast(), column.width() * size_of::<T>());
        self.scatters.push(Scatter { from: from.cast(), to, stride: column.stride(), size });
    }
}

impl Scatter {
    /// # Safety
    /// Both sides must have so many lanes, and no reference may cover them.
    unsafe fn run(&self, lanes: usize) {
        let &Self { from, to, stride, size } = self;
        let copy = |size: usize| {
            for lane in 0..lanes {
                // SAFETY: the lane exists on both sides, one of which is the block's own room.
                unsafe { to.add(lane * stride).copy_from_nonoverlapping(from.add(lane * size), size) };
            }
        };
        // With a constant size, each copy is one move and not a call.
        match size {
            1 => copy(1),
            4 => copy(4),
            16 => copy(16),
            _ => copy(size),
        }
    }
}
