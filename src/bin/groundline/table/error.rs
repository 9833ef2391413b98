//! What is wrong with a table, and on which line.

use std::fmt::Display;

#[derive(Clone, Debug)]
pub struct TableError {
    pub(super) line: Option<u64>,
    pub(super) cause: String,
}

impl TableError {
    pub(super) fn at(line: u64, cause: impl Display) -> Self {
        Self { line: Some(line), cause: cause.to_string() }
    }
}

impl Display for TableError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

impl std::error::Error for TableError {}
