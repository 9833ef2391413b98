//! What a command asks of a table.

use super::number::Mark;

/// A column that a command reads. The required ones come first.
#[derive(Clone, Copy)]
pub struct Column {
    pub name: &'static str,
    /// What an absent column or an empty cell means; `None` if the column is required.
    pub default: Option<f32>,
    /// Other words for it. A header with one of them is warned of, but not used.
    pub(super) akin: &'static [&'static str],
    /// Whether it is read as `f64`, and not rounded to `f32`.
    pub(super) is_double: bool,
    /// In a header that has this name too, its own name means something else.
    pub(super) unless: Option<&'static str>,
}

impl Column {
    pub const fn required(name: &'static str) -> Self {
        Self { name, default: None, akin: &[], is_double: false, unless: None }
    }

    pub const fn double(name: &'static str) -> Self {
        Self { is_double: true, ..Self::required(name) }
    }

    pub const fn optional(name: &'static str, default: f32, akin: &'static [&'static str]) -> Self {
        Self { default: Some(default), akin, ..Self::required(name) }
    }

    pub fn unless(self, unless: Option<&'static str>) -> Self {
        Self { unless, ..self }
    }
}

/// What the user has said about the file. The rest is found out from it.
#[derive(Default)]
pub struct Dialect {
    pub separator: Option<u8>,
    pub decimal: Option<Mark>,
    /// The cells' columns from left to right, `_` for one to skip. Replaces any header.
    pub columns: Option<Vec<String>>,
    /// Whether the cells that hold no column are wanted too.
    pub keep: bool,
}
