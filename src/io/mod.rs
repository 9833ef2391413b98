//! Terrain files: meshes and heightmaps.
//!
//! [`load`] gives a ground; [`read`] gives plain triangles or heights, to inspect or to hand to a builder.
//! Each [`Format`] has a cargo feature, and `readers` turns on all of them. The format is told by content
//! first, then by extension.
//!
//! ```no_run
//! use groundline::{Ground, io};
//!
//! let hills = io::load("hills.png", &io::Options::new().spacing(2.0, 2.0).height_range(0.0, 600.0))?;
//! let height = hills.height_at(3.0, 4.0);
//! # Ok::<(), groundline::Error>(())
//! ```

// The readers share helpers, and a build with only some readers does not use them all.
#![cfg_attr(not(feature = "readers"), allow(dead_code, unused_imports, unused_mut, unused_variables))]

#[cfg(feature = "asc")]
mod asc;
#[cfg(feature = "png")]
mod atomic;
mod binary;
mod channels;
mod context;
mod data;
mod disk;
#[cfg(feature = "exr")]
mod exr;
mod format;
mod geo;
#[cfg(feature = "gltf")]
mod gltf;
mod heights;
#[cfg(feature = "hgt")]
mod hgt;
mod load;
mod memory;
mod mesh_data;
#[cfg(feature = "png")]
mod normal_map;
#[cfg(feature = "npy")]
mod npy;
#[cfg(feature = "obj")]
mod obj;
mod option_checks;
mod options;
#[cfg(any(feature = "png", feature = "bmp", feature = "jpeg", feature = "pgm", feature = "tga"))]
mod picture;
#[cfg(feature = "ply")]
mod ply;
#[cfg(any(feature = "obj", feature = "ply", feature = "x"))]
mod polygon;
mod raster;
#[cfg(feature = "raw")]
mod raw;
mod read;
mod scene;
mod series;
#[cfg(feature = "stl")]
mod stl;
#[cfg(feature = "_reader")]
mod text;
#[cfg(feature = "3ds")]
mod three_ds;
#[cfg(feature = "tiff")]
mod tiff;
#[cfg(feature = "_reader")]
mod unicode;
#[cfg(feature = "x")]
mod x;
#[cfg(feature = "xyz")]
mod xyz;

pub use crate::error::file::{FileError, FileErrorKind, OptionName, Place};
pub use data::{Content, FileData, HeightData, Note};
pub use format::Format;
pub use geo::frame::MapFrame;
pub use load::{Loaded, load, load_bytes};
pub use mesh_data::{MeshData, MeshObject};
#[cfg(feature = "png")]
pub use normal_map::NormalMapFormat;
pub use options::{ByteOrder, Encoding, Options, UpAxis};
pub use read::{read, read_bytes};
