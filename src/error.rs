//! The crate's one error type.

use groundline_formats::FileError;

use crate::ids::LayerId;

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

    /// A grid's sample is infinite, or so large that its slopes would be.
    #[error(
        "the height at column {column}, row {row} is {value:?}, but must be NaN (a hole) or within {limit:?} of 0"
    )]
    #[non_exhaustive]
    Height {
        /// The sample's column.
        column: usize,
        /// The sample's row.
        row: usize,
        /// Its height in the world, after scale and origin.
        value: f32,
        /// The greatest magnitude that this grid accepts.
        limit: f32,
    },

    /// A height is outside the levels of a compact grid.
    #[error("the height at column {column}, row {row} is {value:?}, but the compact grid holds only {:?} to {:?}", range[0], range[1])]
    #[non_exhaustive]
    Level {
        /// The sample's column.
        column: usize,
        /// The sample's row.
        row: usize,
        /// Its height, after scale and origin.
        value: f32,
        /// The grid's lowest and highest level.
        range: [f32; 2],
    },

    /// A mesh's vertex is not finite, or too far away.
    #[error("vertex {vertex}{} is {position:?}, but must be finite and within 1e18 of 0", of_object(object))]
    #[non_exhaustive]
    Vertex {
        /// The object's name, which may be empty.
        object: String,
        /// The vertex's number in the object.
        vertex: usize,
        /// What was given.
        position: [f32; 3],
    },

    /// A triangle names a vertex that does not exist.
    #[error("triangle {triangle}{} has index {index}, but there are {vertices} vertices", of_object(object))]
    #[non_exhaustive]
    Index {
        /// The object's name, which may be empty.
        object: String,
        /// The triangle's number in the object.
        triangle: usize,
        /// The index that is out of range.
        index: u32,
        /// The object's count of vertices.
        vertices: usize,
    },

    /// A handle names no layer of this terrain.
    #[error("the terrain has no layer {layer}: it was removed, or never added")]
    #[non_exhaustive]
    Layer {
        /// The handle.
        layer: LayerId,
    },

    /// A file cannot be read or written, or its content is refused.
    #[error(transparent)]
    File(#[from] Box<FileError>),

    /// A mesh is not a regular lattice, so [`Lattice`](crate::convert::Lattice) cannot make a grid of it.
    #[error("the mesh is no regular lattice: at x = {x}, z = {z}, {cause}")]
    #[non_exhaustive]
    Lattice {
        /// The x of the vertex, or of the cell's first corner.
        x: f32,
        /// Its z.
        z: f32,
        /// What is wrong there.
        cause: String,
    },
}

/// The class of an [`Error`], without its details: for matching, and for error codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// [`Error::Length`].
    Length,
    /// [`Error::Setting`].
    Setting,
    /// [`Error::Height`] and [`Error::Level`].
    Height,
    /// [`Error::Vertex`].
    Vertex,
    /// [`Error::Index`].
    Index,
    /// [`Error::Layer`].
    Layer,
    /// [`Error::File`]. [`FileError::kind`] tells more.
    File,
    /// [`Error::Lattice`].
    Lattice,
}

fn of_object(name: &str) -> String {
    if name.is_empty() { String::new() } else { format!(" of object {name:?}") }
}

impl Error {
    /// Which variant it is.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Length { .. } => ErrorKind::Length,
            Self::Setting { .. } => ErrorKind::Setting,
            Self::Height { .. } | Self::Level { .. } => ErrorKind::Height,
            Self::Vertex { .. } => ErrorKind::Vertex,
            Self::Index { .. } => ErrorKind::Index,
            Self::Layer { .. } => ErrorKind::Layer,
            Self::File(_) => ErrorKind::File,
            Self::Lattice { .. } => ErrorKind::Lattice,
        }
    }

    #[cold]
    pub(crate) fn setting(
        name: &'static str,
        value: impl std::fmt::Debug,
        requirement: impl Into<String>,
    ) -> Self {
        Self::Setting { name, value: format!("{value:?}"), requirement: requirement.into() }
    }

    /// A table of `columns` by `rows` could not be allocated.
    #[cold]
    pub(crate) fn no_memory(name: &'static str, [columns, rows]: [usize; 2]) -> Self {
        Self::too_large(name, format_args!("{columns} by {rows}"))
    }

    /// The memory that follows from a count or a size is not to be had.
    #[cold]
    pub(crate) fn too_large(name: &'static str, value: impl std::fmt::Debug) -> Self {
        Self::setting(name, value, "small enough for the free memory")
    }

    /// Infinity passes; NaN does not.
    #[inline]
    pub(crate) fn check_not_negative(name: &'static str, value: f32) -> Result<(), Self> {
        if value >= 0.0 { Ok(()) } else { Err(Self::setting(name, value, "zero or more")) }
    }

    #[inline]
    pub(crate) fn check_finite_not_negative(name: &'static str, value: f32) -> Result<(), Self> {
        let good = (0.0..f32::INFINITY).contains(&value);
        if good { Ok(()) } else { Err(Self::setting(name, value, "finite and not negative")) }
    }

    /// An angle from 0 to a quarter turn or a half turn. The bound is what catches degrees.
    #[inline]
    pub(crate) fn check_angle(name: &'static str, radians: f32, most: f32) -> Result<(), Self> {
        if (0.0..=most).contains(&radians) {
            return Ok(());
        }
        let most = if most < std::f32::consts::PI { "pi / 2" } else { "pi" };
        Err(Self::setting(name, radians, format!("from 0 to {most} radians (not degrees)")))
    }

    /// [`check_length`](Self::check_length) for a column that may be left out.
    #[inline(always)]
    pub(crate) fn check_any_length(
        what: &'static str,
        found: Option<usize>,
        expected: usize,
    ) -> Result<(), Self> {
        Self::check_length(what, found.unwrap_or(expected), expected)
    }

    #[inline]
    pub(crate) fn check_length(what: &'static str, found: usize, expected: usize) -> Result<(), Self> {
        if found == expected { Ok(()) } else { Err(Self::Length { what, expected, found }) }
    }
}
