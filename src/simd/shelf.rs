//! Items in numbered places, each with a table of floats that is found with one load.

use std::ptr::NonNull;
use std::sync::Arc;

use super::memory::{last_index, prefetch, prefetch_address, reload};
use super::traits::{Ints, MAX_WIDTH, Simd};

/// The table of a place that has none, so that reading its first record takes the same branch as any other read.
static BLANK: [f32; 4] = [0.0; 4];

/// An item that may share a table with others. Going through the item and its `Arc` would be two more dependent
/// loads a lane, from cache lines of their own.
pub(crate) trait Shelved {
    type Holder;

    fn holder(&self) -> Option<&Arc<Self::Holder>>;
    fn table(holder: &Self::Holder) -> &[f32];
}

pub(crate) struct Shelf<T> {
    items: Vec<Option<T>>,
    /// Each is [`BLANK`], or was borrowed through the `Arc` of the item in the same place since it last changed.
    /// They end after the last place that has held a table.
    tables: Vec<NonNull<[f32]>>,
}

// SAFETY: the pointers stand for `&[f32]`, which is `Send` and `Sync`.
unsafe impl<T: Send> Send for Shelf<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Sync> Sync for Shelf<T> {}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self { items: Vec::new(), tables: Vec::new() }
    }
}

impl<T: Shelved + Clone> Clone for Shelf<T> {
    fn clone(&self) -> Self {
        let items = self.items.clone();
        Self { tables: items[..self.tables.len()].iter().map(table_of).collect(), items }
    }
}

fn table_of<T: Shelved>(item: &Option<T>) -> NonNull<[f32]> {
    let table = item.as_ref().and_then(T::holder).map(|holder| T::table(holder));
    table.filter(|table| table.len() >= BLANK.len()).unwrap_or(&BLANK).into()
}

impl<T: Shelved> Shelf<T> {
    /// The count of places, full or not.
    pub(crate) fn len(&self) -> usize {
        self.items.len()
    }

    #[inline(always)]
    pub(crate) fn get(&self, place: u32) -> Option<&T> {
        self.items.get(place as usize)?.as_ref()
    }

    /// Hints that the first cache `lines` of a place's item will soon be read.
    #[inline(always)]
    pub(crate) fn prefetch(&self, place: u32, lines: usize) {
        let first = self.items.as_ptr().wrapping_add(place as usize).cast::<u8>();
        (0..lines).for_each(|line| prefetch_address(first.wrapping_add(64 * line)));
    }

    /// Fills, changes or empties a place, and adds any that are missing up to it.
    pub(crate) fn update<R>(&mut self, place: u32, change: impl FnOnce(&mut Option<T>) -> R) -> R {
        let (place, blank) = (place as usize, table_of::<T>(&None));
        if place >= self.items.len() {
            self.items.resize_with(place + 1, || None);
        }
        // First, in case the change panics.
        self.tables.get_mut(place).into_iter().for_each(|table| *table = blank);
        let result = change(&mut self.items[place]);
        if self.items[place].as_ref().and_then(T::holder).is_some() {
            self.tables.resize(self.tables.len().max(place + 1), blank);
            self.tables[place] = table_of(&self.items[place]);
        }
        result
    }

    /// The table of each lane's place, or of the last. There must be one.
    #[inline(always)]
    pub(crate) fn tables<'a, S: Simd>(&'a self, s: S, places: S::I) -> impl Fn(usize) -> &'a [f32] {
        let tables = &self.tables[..];
        let places = s.spill_int(places.at_most(last_index(tables.len(), 1)));
        #[inline(always)]
        // SAFETY: no place is past the last. The table is static, or was borrowed from what an item's `Arc` points to. That
        // stays put when the item moves. The item has not been lent mutably since, so the `Arc` is still there and shared.
        move |lane: usize| unsafe { tables.get_unchecked(reload(&places[..S::WIDTH][lane])).as_ref() }
    }

    /// Hints that some floats of each lane's table will soon be read.
    #[inline(always)]
    pub(crate) fn prefetch_tables<S: Simd, const N: usize>(&self, s: S, places: S::I, indices: [S::I; N]) {
        let (table, mut spilled) = (self.tables(s, places), [[0; MAX_WIDTH]; N]);
        for (spilled, index) in spilled.iter_mut().zip(indices) {
            *spilled = s.spill_int(index);
        }
        for lane in 0..S::WIDTH {
            let table = table(lane);
            spilled.iter().for_each(|index| prefetch(table, reload(&index[lane])));
        }
    }

    /// For each lane, the four floats from its index on in its place's table, or the last four.
    #[inline(always)]
    pub(crate) fn quads<'a, S: Simd>(
        &'a self,
        s: S,
        places: S::I,
        index: S::I,
    ) -> impl Fn(usize) -> &'a [f32; 4] {
        let (table, index) = (self.tables(s, places), s.spill_int(index.at_most(i32::MAX as u32)));
        #[inline(always)]
        move |lane| {
            let table = table(lane);
            // SAFETY: `table_of` lets no table have less than a quad.
            unsafe { &*table.as_ptr().add((reload(&index[lane]) + 4).min(table.len())).sub(4).cast() }
        }
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        size_of_val(&self.items[..]) + size_of_val(&self.tables[..])
    }
}
