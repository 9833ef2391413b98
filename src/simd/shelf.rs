//! Items in numbered places, each with a table of floats that is found with one load.

use std::ptr::NonNull;
use std::sync::Arc;

use super::memory::prefetch_address;
use super::traits::{MAX_WIDTH, Simd};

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
    item.as_ref().and_then(T::holder).map_or(&BLANK[..], |holder| T::table(holder)).into()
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

    /// A place's table, or zeros if it has none.
    #[inline(always)]
    pub(crate) fn table(&self, place: u32) -> &[f32] {
        // SAFETY: the table is static, or was borrowed from what an item's `Arc` points to. That stays put when
        // the item moves. The item has not been lent mutably since, so the `Arc` is still there and shared.
        self.tables.get(place as usize).map_or(&BLANK, |table| unsafe { table.as_ref() })
    }

    /// The four floats from `index` on in a place's table, or zeros if there are not so many.
    #[inline(always)]
    pub(crate) fn quad(&self, place: u32, index: usize) -> &[f32; 4] {
        self.table(place).get(index..index.wrapping_add(4)).and_then(<[f32]>::first_chunk).unwrap_or(&BLANK)
    }

    /// A [`quad`](Self::quad) from each lane's place.
    #[inline(always)]
    pub(crate) fn quads<S: Simd>(&self, s: S, places: &[u32; MAX_WIDTH], index: S::I) -> [S::F; 4] {
        let index = s.spill_int(index);
        s.transpose(
            #[inline(always)]
            |lane| std::array::from_ref(self.quad(places[lane], index[lane] as usize)),
        )[0]
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        size_of_val(&self.items[..]) + size_of_val(&self.tables[..])
    }
}
