//! Terrain files: meshes and heightmaps.
//!
//! [`read`] gives a file's triangles or heights, to inspect or to hand to a builder. Each [`Format`] has a
//! cargo feature, and `readers` turns on all of them. The format is told by content first, then by extension.

// The readers share helpers, and a build with only some readers does not use them all.
#![cfg_attr(not(feature = "readers"), allow(dead_code, unused_imports, unused_variables))]

mod context;
mod data;
mod format;
mod mesh_data;
#[cfg(feature = "obj")]
mod obj;
mod options;
#[cfg(any(feature = "obj", feature = "x"))]
mod polygon;
mod read;
mod text;

pub use crate::error::file::{FileError, FileErrorKind, OptionName, Place};
pub use data::{Content, FileData, HeightData, Note};
pub use format::Format;
pub use mesh_data::{MeshData, MeshObject};
pub use options::{ByteOrder, Encoding, Options, UpAxis};
pub use read::{read, read_bytes};
