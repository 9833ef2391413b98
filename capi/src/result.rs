//! Result codes, their messages, and the guard that keeps panics from crossing into C.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use groundline::ErrorKind;

use self::groundline_result::*;

/// What a call returns. Later versions may add codes.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum groundline_result {
    /// The call did its work.
    GROUNDLINE_OK = 0,
    /// A pointer that is needed is null, or a pointer is not aligned for its type.
    GROUNDLINE_ERROR_POINTER = 1,
    /// A column's stride is too small, too large, or would misalign its values.
    GROUNDLINE_ERROR_STRIDE = 2,
    /// A descriptor's `struct_size` is not one that this library knows.
    GROUNDLINE_ERROR_STRUCT_SIZE = 3,
    /// A field holds none of the constants that it takes.
    GROUNDLINE_ERROR_ENUM = 4,
    /// A setting or a count is out of range, does not fit another, or needs more memory than is free.
    GROUNDLINE_ERROR_SETTING = 5,
    /// A height, a vertex or a triangle's index is refused.
    GROUNDLINE_ERROR_DATA = 6,
    /// The call is for another kind of ground.
    GROUNDLINE_ERROR_KIND = 7,
    /// The terrain has no such layer.
    GROUNDLINE_ERROR_LAYER = 8,
    /// A file cannot be read, or its content or an option for it is refused.
    GROUNDLINE_ERROR_FILE = 9,
    /// A bug in groundline. Outputs may be half written; free a ground that the call was changing.
    GROUNDLINE_ERROR_PANIC = 10,
}

pub(crate) struct Failure {
    code: groundline_result,
    message: String,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

impl groundline_result {
    #[cold]
    pub(crate) fn because(self, message: impl Into<String>) -> Failure {
        Failure { code: self, message: message.into() }
    }
}

impl Failure {
    /// For a value that is none of the constants that start with `prefix`.
    pub(crate) fn unknown(name: &str, value: u32, prefix: &str) -> Self {
        GROUNDLINE_ERROR_ENUM.because(format!("`{name}` is {value}, which is no {prefix}* constant"))
    }
}

impl From<groundline::Error> for Failure {
    fn from(error: groundline::Error) -> Self {
        let code = match error.kind() {
            ErrorKind::Height | ErrorKind::Vertex | ErrorKind::Index => GROUNDLINE_ERROR_DATA,
            ErrorKind::Layer => GROUNDLINE_ERROR_LAYER,
            ErrorKind::File => GROUNDLINE_ERROR_FILE,
            _ => GROUNDLINE_ERROR_SETTING,
        };
        code.because(error.to_string())
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Runs the body of an exported function, and turns its failure or its panic into a code and a message.
pub(crate) fn guard(body: impl FnOnce() -> Result) -> groundline_result {
    let failure = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return GROUNDLINE_OK,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
            GROUNDLINE_ERROR_PANIC.because(format!("a bug in groundline: {text}"))
        }
    };
    // `with` would panic in a C++ destructor that runs after the thread's own have.
    _ = LAST_ERROR.try_with(|last| last.replace(c_string(&failure.message)));
    failure.code
}

/// A name from a file may hold a NUL, which would end the text early.
pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// Why this thread's latest failed call failed, in UTF-8; empty if none has. The text belongs to groundline,
/// and lasts until another call fails on this thread, or the thread ends.
#[unsafe(no_mangle)]
pub extern "C" fn groundline_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_code_and_a_message() {
        let message = || LAST_ERROR.with_borrow(|last| last.to_str().unwrap().to_owned());
        assert_eq!(guard(|| panic!("plain")), GROUNDLINE_ERROR_PANIC);
        assert_eq!(message(), "a bug in groundline: plain");
        assert_eq!(guard(|| panic!("lane\0{}", std::hint::black_box(7))), GROUNDLINE_ERROR_PANIC);
        assert_eq!(message(), "a bug in groundline: lane\u{fffd}7");
    }
}
