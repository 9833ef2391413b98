//! The crate's one error type.

pub(crate) mod file;

use file::FileError;

/// Why a call was refused. A call that fails has written and changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A slice is not as long as the others, or as the size that was given.
    #[error("{what} has {found} values, but {expected} are needed")]
    #[non_exhaustive]
    Length {
        /// The slice.
        what: &'static str,
        /// The length that it must have.
        expected: usize,
        /// The length that it has.
        found: usize,
    },

    /// A setting is out of its range, or does not fit another.
    #[error("{name} is {value}, but must be {requirement}")]
    #[non_exhaustive]
    Setting {
        /// The setting.
        name: &'static str,
        /// What was given.
        value: String,
        /// What is accepted.
        requirement: String,
    },

    /// A file cannot be read or written, or its content is refused.
    #[error(transparent)]
    File(#[from] Box<FileError>),
}

impl Error {
    pub(crate) fn setting(
        name: &'static str,
        value: impl std::fmt::Debug,
        requirement: impl Into<String>,
    ) -> Self {
        Self::Setting { name, value: format!("{value:?}"), requirement: requirement.into() }
    }

    pub(crate) fn check_length(what: &'static str, found: usize, expected: usize) -> Result<(), Self> {
        if found == expected { Ok(()) } else { Err(Self::Length { what, expected, found }) }
    }
}
