//! What is wrong with a file, where, and which option would mend it.

use std::fmt;
use std::path::{Path, PathBuf};

/// Why a file was refused. It prints as `file, place: cause (option: name)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileError {
    path: PathBuf,
    place: Option<Place>,
    kind: FileErrorKind,
    cause: String,
    option: Option<OptionName>,
}

/// The class of a [`FileError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileErrorKind {
    /// The operating system refused.
    Io(std::io::ErrorKind),
    /// The file is damaged, cut short, or not what its name says.
    Malformed,
    /// The format, or a part of it that the file needs, is not read by this build.
    Unsupported,
    /// The file can be read in several ways, and an option must say which.
    Ambiguous,
    /// The file is beyond a limit.
    Limit,
    /// An option is out of range or does not fit this file.
    BadOption,
}

/// A position in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// A line of text, counted from 1.
    Line(u64),
    /// A number of bytes from the start; in a compressed .x file, from the start of the unpacked data.
    Offset(u64),
}

macro_rules! option_names {
    ($($variant:ident $name:literal,)*) => {
        /// One of the options of a reader, so that a program can name it in its own terms.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum OptionName {
            $(#[doc = concat!("`Options::", $name, "`")] $variant,)*
        }

        impl OptionName {
            /// The name of the method that sets the option, such as `"byte_order"`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

option_names! {
    Format "format",
    Up "up",
    MirrorZ "mirror_z",
    Scale "scale",
    Offset "offset",
    Floor "floor_objects_containing",
    Spacing "spacing",
    Origin "origin",
    HeightScale "height_scale",
    HeightRange "height_range",
    FlipRows "flip_rows",
    Surface "surface",
    Outside "outside",
    Encoding "encoding",
    Nodata "nodata",
    Size "size",
    ByteOrder "byte_order",
    MaxSamples "max_samples",
    MaxTriangles "max_triangles",
    MaxDepth "max_depth",
    MaxBytes "max_bytes",
    Compact "compact",
}

impl FileError {
    /// The file, or the name that was given with its bytes.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where in the file the cause lies, if it has one place.
    pub fn place(&self) -> Option<Place> {
        self.place
    }

    /// The class of the error.
    pub fn kind(&self) -> FileErrorKind {
        self.kind
    }

    /// What is wrong, without the file, the place and the option.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// The option to set, change or drop so that the file loads, if there is one.
    pub fn option(&self) -> Option<OptionName> {
        self.option
    }

    /// An error with no file yet: [`Self::in_file`] adds it on the way out.
    pub fn new(kind: FileErrorKind, cause: impl Into<String>) -> Box<Self> {
        Box::new(Self { path: PathBuf::new(), place: None, kind, cause: cause.into(), option: None })
    }

    pub(crate) fn io(error: &std::io::Error) -> Box<Self> {
        Self::new(FileErrorKind::Io(error.kind()), error.to_string())
    }

    /// The same error, about the file at `path`.
    pub fn in_file(mut self: Box<Self>, path: &Path) -> Box<Self> {
        self.path = path.to_owned();
        self
    }

    /// Keeps a place that is already known, which is the more exact one.
    pub(crate) fn at(mut self: Box<Self>, place: Place) -> Box<Self> {
        self.place.get_or_insert(place);
        self
    }

    /// Says which part of the file the cause is about.
    pub(crate) fn about(mut self: Box<Self>, part: &str) -> Box<Self> {
        self.cause = format!("{part}: {}", self.cause);
        self
    }

    /// The same error, with the option that would mend it.
    pub fn mended_by(mut self: Box<Self>, option: OptionName) -> Box<Self> {
        self.option = Some(option);
        self
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        if let Some(place) = self.place {
            write!(f, ", {place}")?;
        }
        write!(f, ": {}", self.cause)?;
        write_option(f, self.option)
    }
}

impl std::error::Error for FileError {}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Offset(offset) => write!(f, "offset {offset}"),
        }
    }
}

pub(crate) fn write_option(f: &mut fmt::Formatter<'_>, option: Option<OptionName>) -> fmt::Result {
    option.map_or(Ok(()), |option| write!(f, " (option: {})", option.name()))
}
