//! Memory for large tables that are read at random.

use crate::Error;

/// An empty vector with room for exactly `capacity` values, or `None` if the memory is not to be had.
///
/// On Linux a large one is marked for huge pages: scattered reads of a big table otherwise spend more time
/// on address translation than on the data.
pub(crate) fn large_vec<T>(capacity: usize) -> Option<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(capacity).ok()?;
    advise_huge_pages(values.as_ptr() as *const u8, capacity * size_of::<T>());
    Some(values)
}

/// `vec![value; count]`, as a [`large_vec`].
pub(crate) fn filled_vec<T: Clone>(value: T, count: usize) -> Option<Vec<T>> {
    let mut values = large_vec(count)?;
    values.resize(count, value);
    Some(values)
}

/// `value` for each of a grid's `columns` by `rows` samples or cells.
pub(crate) fn table<T: Clone>(value: T, size @ [columns, rows]: [usize; 2]) -> Result<Vec<T>, Error> {
    filled_vec(value, columns * rows).ok_or_else(|| Error::no_memory("the grid's size", size))
}

/// Whether `bytes` more could be allocated now. Work made of many small allocations, each of which would abort
/// on failure, asks for its peak first. The block is never touched, so it costs no pages.
pub(crate) fn has_room(bytes: usize) -> bool {
    let mut block = Vec::<u8>::new();
    let has_room = block.try_reserve_exact(bytes).is_ok();
    // The compiler may drop an unused allocation, and call it a success.
    std::hint::black_box(&block);
    has_room
}

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
pub(crate) fn advise_huge_pages(_start: *const u8, _bytes: usize) {}

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
pub(crate) fn advise_huge_pages(start: *const u8, bytes: usize) {
    use std::ffi::{c_int, c_void};

    const HUGE_PAGE: usize = 2 << 20;
    const MADV_HUGEPAGE: c_int = 14;
    unsafe extern "C" {
        fn madvise(address: *const c_void, length: usize, advice: c_int) -> c_int;
    }

    let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
    let length = bytes.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: this advice changes how pages are backed, never what they hold, so it is sound on any range. A refusal
        // does no harm.
        unsafe { madvise(start.wrapping_add(skipped).cast(), length, MADV_HUGEPAGE) };
    }
}
