//! The delay line of a software pipeline.

use std::mem::MaybeUninit;

/// A ring buffer on the stack. Nothing is cleared, so a short batch pays only for what it uses.
pub(crate) struct Fifo<'a, T> {
    /// Borrowed, so that the two counts can stay in registers. Those that were pushed to are initialised.
    slots: &'a mut [MaybeUninit<T>],
    pushed: usize,
    popped: usize,
}

impl<'a, T: Copy> Fifo<'a, T> {
    #[inline(always)]
    pub(crate) fn new(slots: &'a mut [MaybeUninit<T>]) -> Self {
        Self { slots, pushed: 0, popped: 0 }
    }

    /// If every slot is waiting, this overwrites the oldest.
    #[inline(always)]
    pub(crate) fn push(&mut self, value: T) {
        self.slots[self.pushed % self.slots.len()].write(value);
        self.pushed += 1;
    }

    /// The value that was pushed after so many others, unless a later one has taken its slot.
    #[inline(always)]
    pub(crate) fn numbered(&mut self, number: usize) -> &mut T {
        assert!(number < self.pushed, "it has not been pushed");
        // SAFETY: that push wrote this slot.
        unsafe { self.slots[number % self.slots.len()].assume_init_mut() }
    }

    /// The oldest value, of which there must be one.
    #[inline(always)]
    pub(crate) fn pop(&mut self) -> T {
        assert!(self.popped < self.pushed, "nothing is waiting");
        self.popped += 1;
        // SAFETY: fewer were popped than pushed, so a push has written this slot.
        unsafe { self.slots[(self.popped - 1) % self.slots.len()].assume_init() }
    }
}
