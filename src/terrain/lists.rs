//! Short lists of slots, kept side by side so that a vector of lanes can each walk its own.

use crate::simd::{Floats, Ints, Mask, Simd};

/// A *list* is a word: zero if it is empty, a slot if it has only that, or this flag over a place in the pool.
const POOLED: u32 = 1 << 31;

/// A pool of blocks whose sizes are powers of two. Each holds a length, two or more slots, and a zero.
#[derive(Clone, Debug, Default)]
pub(super) struct Lists {
    pool: Vec<u32>,
    /// For each size, a free list: the first spare block, which begins with the next.
    spare: [u32; 32],
}

impl Lists {
    pub(super) const NONE: &Self = &Self { pool: Vec::new(), spare: [0; 32] };

    #[inline]
    pub(super) fn slots<'a>(&'a self, list: &'a u32) -> &'a [u32] {
        if list & POOLED == 0 {
            return &std::slice::from_ref(list)[..usize::from(*list != 0)];
        }
        let block = &self.pool[(list ^ POOLED) as usize..];
        &block[1..=block[0] as usize]
    }

    /// The first slot of each list, which is zero for an empty one, and a list of the rest for this method.
    #[inline(always)]
    pub(super) fn split<S: Simd>(&self, s: S, lists: S::I) -> (S::I, S::I) {
        let pooled = lists.has(POOLED);
        if !pooled.any() {
            return (lists, s.splat_int(0));
        }
        let [_, first, second, third] =
            s.gather_quads(bytemuck::must_cast_slice(&self.pool), pooled.select(lists ^ POOLED, 0));
        let rest = third.to_bits().equals(0).select(second.to_bits(), lists + 1);
        (pooled.select(first.to_bits(), lists), pooled.select(rest, 0))
    }

    /// Puts a slot at a position in a list.
    pub(super) fn insert(&mut self, list: &mut u32, at: usize, slot: u32) {
        let len = self.slots(list).len();
        if len == 0 {
            *list = slot;
            return;
        }
        let slots = self.resize(list, len + 1);
        slots.copy_within(at..len, at + 1);
        slots[at] = slot;
    }

    /// Takes out one mention of a slot, which the list must have.
    pub(super) fn remove(&mut self, list: &mut u32, slot: u32) {
        let slots = self.slots(list);
        // Whole chunks are compared with no early exit, which the compiler does in vectors.
        let has_it = |chunk: &[u32]| chunk.iter().fold(false, |any, &other| any | (other == slot));
        let skipped = 16 * slots.chunks(16).position(has_it).expect("the slot is listed");
        let (at, len) =
            (skipped + slots[skipped..].iter().take_while(|&&other| other != slot).count(), slots.len());
        if len <= 2 {
            let other = slots.get(1 - at).copied().unwrap_or(0);
            self.release(*list);
            *list = other;
            return;
        }
        let first = (*list ^ POOLED) as usize + 1;
        self.pool.copy_within(first + at + 1..first + len, first + at);
        self.resize(list, len - 1);
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of_val(&self.pool[..])
    }

    /// Gives a list two or more slots, keeping those that fit, and moves it if its size of block changes.
    fn resize(&mut self, list: &mut u32, len: usize) -> &mut [u32] {
        let old_len = self.slots(list).len();
        if old_len == 1 || size_class(old_len) != size_class(len) {
            let block = self.allocate(size_class(len));
            if old_len == 1 {
                self.pool[block + 1] = *list;
            } else {
                let first = (*list ^ POOLED) as usize + 1;
                self.pool.copy_within(first..first + old_len.min(len), block + 1);
                self.release(*list);
            }
            *list = POOLED | block as u32;
        }
        let block = &mut self.pool[(*list ^ POOLED) as usize..];
        (block[0], block[len + 1]) = (len as u32, 0);
        &mut block[1..=len]
    }

    fn allocate(&mut self, class: usize) -> usize {
        if self.spare[class] == 0 {
            self.pool.resize(self.pool.len() + (1 << class), 0);
            return self.pool.len() - (1 << class);
        }
        let block = (self.spare[class] ^ POOLED) as usize;
        self.spare[class] = self.pool[block];
        block
    }

    fn release(&mut self, list: u32) {
        if list & POOLED != 0 {
            let head = &mut self.pool[(list ^ POOLED) as usize];
            *head = std::mem::replace(&mut self.spare[size_class(*head as usize)], list);
        }
    }
}

/// The logarithm of the size of a list's block.
fn size_class(len: usize) -> usize {
    (len + 2).next_power_of_two().ilog2() as usize
}
