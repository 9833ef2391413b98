//! Bounds tests and cache hints that the back ends share.

/// Marks the branch that calls it as unlikely.
#[cold]
#[inline]
pub(crate) fn rarely() {}

/// Whether a whole vector of `width` lanes lies at `at`. In a loop this is one comparison.
#[inline(always)]
pub(super) fn is_whole(len: usize, at: usize, width: usize) -> bool {
    let whole = at < len.saturating_sub(width - 1);
    if !whole {
        rarely();
    }
    whole
}

/// The greatest index at which `span` values can be read. Hardware gathers take signed indices.
#[inline(always)]
pub(super) fn last_index(len: usize, span: usize) -> u32 {
    assert!(len >= span, "a gather needs data");
    (len - span).min(i32::MAX as usize) as u32
}

/// A lane's index. The read is volatile only because a load is much cheaper than the lane extraction that the
/// compiler would put in its place.
#[inline(always)]
pub(super) fn reload(index: &u32) -> usize {
    // wasm cannot drop a volatile read that only fed a prefetch.
    if cfg!(target_family = "wasm") {
        return *index as usize;
    }
    // SAFETY: a reference is valid to read.
    unsafe { std::ptr::read_volatile(index) as usize }
}

/// Hints that `data[index]` will soon be read. Any index is allowed.
#[inline(always)]
pub(crate) fn prefetch<T>(data: &[T], index: usize) {
    prefetch_address(data.as_ptr().wrapping_add(index));
}

/// The same for the four values from `index` on. One such quad in eight straddles two cache lines, so without its second
/// nearly every wide vector of them would wait for memory.
#[inline(always)]
pub(crate) fn prefetch_quad(data: &[f32], index: usize) {
    prefetch(data, index);
    prefetch(data, index.wrapping_add(3));
}

/// Hints that all of a value will soon be read.
#[inline(always)]
pub(crate) fn prefetch_whole<T>(value: &T) {
    for offset in (0..size_of::<T>()).step_by(64).chain(size_of::<T>().checked_sub(1)) {
        prefetch_address(std::ptr::from_ref(value).cast::<u8>().wrapping_add(offset));
    }
}

#[inline(always)]
pub(super) fn prefetch_address<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch never faults or reads, whatever its address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: `prfm` is a hint: it never faults and changes no register, flag or memory.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{0}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = address;
}

/// Group prefetching for wasm, which has no prefetch instruction; elsewhere it does nothing. A load holds up all that
/// follows it, so cache misses overlap only in a loop that does nothing else.
#[inline(always)]
pub(crate) fn touch_each<'a, T: Copy + 'a>(values: impl Iterator<Item = Option<&'a T>>) {
    if cfg!(target_family = "wasm") {
        // SAFETY: a reference is valid to read.
        values.flatten().for_each(|value| _ = unsafe { std::ptr::read_volatile(value) });
    }
}
