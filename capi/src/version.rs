//! The version of the header, and that of the library.

use std::ffi::c_char;

/// The version of this header.
pub const GROUNDLINE_VERSION_MAJOR: u32 = 0;
pub const GROUNDLINE_VERSION_MINOR: u32 = 1;
pub const GROUNDLINE_VERSION_PATCH: u32 = 0;

/// The version of the library that is linked, as "MAJOR.MINOR.PATCH". The text lasts as long as the library.
#[unsafe(no_mangle)]
pub extern "C" fn groundline_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
