//! What every reader is handed: the options, the limits, and a place for its notes.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use super::{FileError, FileErrorKind, Note, OptionName, Options, Place};

/// A reader's result. The error gets its file name on the way out.
pub(crate) type Parsed<T> = Result<T, Box<FileError>>;

pub(crate) fn malformed(cause: impl Into<String>) -> Box<FileError> {
    FileError::new(FileErrorKind::Malformed, cause)
}

pub(crate) fn unsupported(cause: impl Into<String>) -> Box<FileError> {
    FileError::new(FileErrorKind::Unsupported, cause)
}

pub(crate) fn ambiguous(option: OptionName, cause: impl Into<String>) -> Box<FileError> {
    FileError::new(FileErrorKind::Ambiguous, cause).mended_by(option)
}

pub(crate) fn bad_option(option: OptionName, cause: impl Into<String>) -> Box<FileError> {
    FileError::new(FileErrorKind::BadOption, cause).mended_by(option)
}

pub(crate) fn unknown_system(what: impl std::fmt::Display) -> Box<FileError> {
    unsupported(format!(
        "the coordinate system is not understood: {what}; give the cell size, or reproject the map with gdalwarp"
    ))
    .mended_by(OptionName::Spacing)
}

/// Turns a panic in another crate's decoder into an error.
pub(crate) fn contained<T>(decode: impl FnOnce() -> Parsed<T>) -> Parsed<T> {
    catch_unwind(AssertUnwindSafe(decode))
        .unwrap_or_else(|_| Err(malformed("the decoder failed on damaged data")))
}

pub(crate) fn offset(bytes: usize) -> Place {
    Place::Offset(bytes as u64)
}

fn check_limit(found: u64, limit: u64, unit: &str, option: OptionName) -> Parsed<()> {
    if found <= limit {
        return Ok(());
    }
    let cause = format!("{found} {unit} are beyond the limit of {limit}");
    Err(FileError::new(FileErrorKind::Limit, cause).mended_by(option))
}

impl Options {
    /// Whether the file's own scale, offset and unit of heights apply, as no option replaces them.
    pub(crate) fn keeps_stated_scale(&self) -> bool {
        self.height_scale.is_none() && self.height_range.is_none()
    }

    pub(crate) fn check_triangles(&self, count: u64) -> Parsed<()> {
        // Three corners of each must have a `u32` number.
        let limit = self.max_triangles.min(u64::from(u32::MAX / 3));
        check_limit(count, limit, "triangles", OptionName::MaxTriangles)
    }

    pub(crate) fn check_depth(&self, depth: usize) -> Parsed<()> {
        check_limit(depth as u64, self.max_depth as u64, "levels of nesting", OptionName::MaxDepth)
    }

    pub(crate) fn check_bytes(&self, count: u64) -> Parsed<()> {
        check_limit(count, self.max_bytes.min(isize::MAX as u64), "bytes", OptionName::MaxBytes)
    }

    pub(crate) fn check_samples(&self, count: u64, unit: &str) -> Parsed<()> {
        check_limit(count, self.max_samples.min(isize::MAX as u64 / 4), unit, OptionName::MaxSamples)
    }

    /// The number of samples, if a heightmap may have this size.
    pub(crate) fn check_size(&self, columns: usize, rows: usize) -> Parsed<usize> {
        if columns < 2 || rows < 2 {
            return Err(malformed(format!(
                "a heightmap needs 2 x 2 samples, but this has {columns} x {rows}"
            )));
        }
        let count = (columns as u64).saturating_mul(rows as u64);
        self.check_samples(count, &format!("samples ({columns} x {rows})"))?;
        match self.size {
            Some([x, z]) if [x, z] != [columns, rows] => Err(bad_option(
                OptionName::Size,
                format!("the file has {columns} x {rows} samples, not {x} x {z}"),
            )),
            _ => Ok(count as usize),
        }
    }
}

pub(crate) struct Context<'a> {
    pub options: &'a Options,
    /// The file's path, or the name that came with its bytes.
    pub name: &'a Path,
    /// Whether `name` is a real path, so that files beside it may be opened.
    pub on_disk: bool,
    /// Whether the file is one of a mosaic's.
    pub is_tile: bool,
    /// Whether only the size and the place are wanted, so that a reader may leave the samples out.
    pub is_outline: bool,
    pub warnings: Vec<Note>,
    pub assumptions: Vec<Note>,
}

impl<'a> Context<'a> {
    pub fn new(options: &'a Options, name: &'a Path, on_disk: bool) -> Self {
        Self {
            options,
            name,
            on_disk,
            is_tile: false,
            is_outline: false,
            warnings: Vec::new(),
            assumptions: Vec::new(),
        }
    }

    /// Runs `read` with other options or another name, and keeps its notes.
    pub fn within<T>(&mut self, options: &Options, name: &Path, read: impl FnOnce(&mut Context) -> T) -> T {
        let mut inner = Context { options, name, warnings: Vec::new(), assumptions: Vec::new(), ..*self };
        let result = read(&mut inner);
        self.warnings.append(&mut inner.warnings);
        self.assumptions.append(&mut inner.assumptions);
        result
    }

    pub fn warn(&mut self, option: impl Into<Option<OptionName>>, text: impl Into<String>) {
        self.warnings.push(Note { text: text.into(), option: option.into() });
    }

    pub fn assume(&mut self, option: impl Into<Option<OptionName>>, text: impl Into<String>) {
        self.assumptions.push(Note { text: text.into(), option: option.into() });
    }

    /// A warning about the file's cell size, which matters only if that is used.
    pub fn warn_of_spacing(&mut self, text: impl Into<String>) {
        if self.options.spacing.is_none() {
            self.warn(OptionName::Spacing, text);
        }
    }

    pub fn assume_of_spacing(&mut self, text: impl Into<String>) {
        if self.options.spacing.is_none() {
            self.assume(OptionName::Spacing, text);
        }
    }

    /// A warning about the file's scale of heights, which matters only if that is used.
    pub fn warn_of_heights(&mut self, text: impl Into<String>) {
        if self.options.keeps_stated_scale() {
            self.warn(OptionName::HeightScale, text);
        }
    }
}

/// Refuses a header that promises more than `packed` bytes could hold at the format's `best_ratio`.
pub(crate) fn check_plausible(unpacked: u64, packed: usize, best_ratio: u64) -> Parsed<()> {
    if unpacked <= (packed as u64).saturating_mul(best_ratio) {
        return Ok(());
    }
    Err(malformed(format!(
        "the file is cut short: {packed} bytes cannot hold the samples that its header promises"
    )))
}

/// The most bytes that one byte of a deflate stream can stand for.
pub(crate) const DEFLATE_RATIO: u64 = 1032;
