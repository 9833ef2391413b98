//! Memory for large tables that are read at random.

/// An empty vector with room for exactly `capacity` values, or `None` if the memory is not to be had.
///
/// On Linux a large one is marked for huge pages: scattered reads of a big table otherwise spend more time
/// on address translation than on the data.
pub(crate) fn large_vec<T>(capacity: usize) -> Option<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(capacity).ok()?;
    #[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
    advise_huge_pages(values.spare_capacity_mut());
    Some(values)
}

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
fn advise_huge_pages<T>(memory: &mut [T]) {
    use std::ffi::{c_int, c_void};

    const HUGE_PAGE: usize = 2 << 20;
    const MADV_HUGEPAGE: c_int = 14;
    unsafe extern "C" {
        fn madvise(address: *mut c_void, length: usize, advice: c_int) -> c_int;
    }

    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
    let length = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range is page-aligned and lies within `memory`. This advice changes how pages are
        // backed, never what they hold, and a refusal does no harm.
        unsafe { madvise(start.wrapping_add(skipped).cast(), length, MADV_HUGEPAGE) };
    }
}
