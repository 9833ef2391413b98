//! Tables of many owners, each found with one load.

use std::ptr::NonNull;
use std::sync::Arc;

/// What an empty place holds, so that reading its first record takes no other branch than any other read.
static BLANK: [f32; 4] = [0.0; 4];

/// Numbered slices of floats, each within a shared `T` that is kept alive here.
///
/// Going through each owner would be two more dependent loads a lane, from cache lines of their own.
#[derive(Clone, Debug)]
pub(crate) struct Shelf<T> {
    /// Each is [`BLANK`], or borrowed from the owner at the same place.
    slices: Vec<NonNull<[f32]>>,
    owners: Vec<Option<Arc<T>>>,
}

// SAFETY: the pointers stand for `&[f32]`, which is `Send` and `Sync`; the bounds are those of `Arc<T>`.
unsafe impl<T: Send + Sync> Send for Shelf<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Send + Sync> Sync for Shelf<T> {}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self { slices: Vec::new(), owners: Vec::new() }
    }
}

impl<T> Shelf<T> {
    /// Fills a place with a slice of an owner, or empties it.
    pub(crate) fn set(&mut self, place: usize, owner: Option<&Arc<T>>, slice: fn(&T) -> &[f32]) {
        let blank = NonNull::from(&BLANK[..]);
        if place >= self.slices.len() {
            self.slices.resize(place + 1, blank);
            self.owners.resize(place + 1, None);
        }
        self.slices[place] = owner.map_or(blank, |owner| slice(owner).into());
        self.owners[place] = owner.cloned();
    }

    /// The four floats from `index` on in a place's slice, or zeros if there are not so many.
    #[inline(always)]
    pub(crate) fn quad(&self, place: u32, index: usize) -> &[f32; 4] {
        // SAFETY: the slice is static, or was borrowed from a `T` that `owners` still shares. A shared `Arc` is
        // neither moved, dropped nor lent mutably, and `set` cannot run while `self` is borrowed.
        let slice = self.slices.get(place as usize).map(|slice| unsafe { slice.as_ref() });
        slice.and_then(|slice| slice.get(index..index.wrapping_add(4))?.first_chunk()).unwrap_or(&BLANK)
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        size_of_val(&self.slices[..]) + size_of_val(&self.owners[..])
    }
}
