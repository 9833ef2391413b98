//! Terrain files as plain triangles, heights and a map.
//!
//! These are the readers behind `groundline::io`, which builds a ground from what they give. Each [`Format`] has a
//! cargo feature, and `readers` turns on all of them. The format is told by content first, then by extension.
//!
//! ```no_run
//! use groundline_formats::Options;
//!
//! let file = groundline_formats::read("hills.png", &Options::new().height_range(0.0, 600.0))?;
//! let first = file.heights().map(|heights| heights.values()[0]);
//! # Ok::<(), Box<groundline_formats::FileError>>(())
//! ```

// The readers share helpers, and a build with only some readers does not use them all.
#![cfg_attr(not(feature = "readers"), allow(dead_code, unused_imports, unused_mut, unused_variables))]

#[cfg(feature = "asc")]
mod asc;
#[cfg(feature = "png")]
mod atomic;
mod binary;
#[cfg(feature = "_reader")]
mod channels;
#[cfg(feature = "png")]
mod colours;
mod context;
#[cfg(feature = "dae")]
mod dae;
mod data;
mod disk;
#[cfg(feature = "raw")]
mod envi;
mod error;
#[cfg(feature = "exr")]
mod exr;
mod format;
mod geo;
#[cfg(feature = "gltf")]
mod gltf;
#[cfg(feature = "gzip")]
mod gzip;
#[cfg(feature = "_reader")]
mod heights;
mod held;
#[cfg(feature = "hgt")]
mod hgt;
#[cfg(feature = "_reader")]
mod holes;
mod log;
mod memory;
mod mesh_data;
#[cfg(feature = "_reader")]
mod mosaic;
#[cfg(feature = "npy")]
mod npy;
#[cfg(feature = "obj")]
mod obj;
mod option_checks;
mod options;
#[cfg(feature = "_reader")]
mod orientation;
#[cfg(feature = "_reader")]
mod packing;
#[cfg(any(feature = "png", feature = "bmp", feature = "jpeg", feature = "pgm", feature = "tga"))]
mod picture;
#[cfg(feature = "ply")]
mod ply;
#[cfg(any(feature = "dae", feature = "obj", feature = "ply", feature = "x"))]
mod polygon;
#[cfg(feature = "_reader")]
mod raster;
#[cfg(feature = "raw")]
mod raw;
mod read;
#[cfg(all(feature = "png", feature = "tiff"))]
mod save;
mod scene;
mod source;
#[cfg(feature = "stl")]
mod stl;
#[cfg(feature = "_reader")]
mod text;
#[cfg(feature = "3ds")]
mod three_ds;
#[cfg(feature = "tiff")]
mod tiff;
#[cfg(feature = "x")]
mod x;
#[cfg(feature = "_reader")]
mod xml;
#[cfg(feature = "xyz")]
mod xyz;

#[cfg(feature = "png")]
pub use atomic::{sidecars_of, write_atomically, write_raster};
#[cfg(feature = "png")]
pub use colours::{Colours, PngLayout, write_png};
pub use data::{Content, FileData, HeightData, Note};
pub use error::{FileError, FileErrorKind, OptionName, Place};
pub use format::Format;
pub use geo::frame::MapFrame;
pub use geo::units::by_name as length_unit;
pub use log::FileLog;
pub use memory::set_memory_advice;
pub use mesh_data::{MeshData, MeshObject};
pub use options::{ByteOrder, Encoding, Options, UpAxis};
#[cfg(feature = "crs")]
pub use read::read_array;
pub use read::{read, read_bytes, read_tiles};
#[cfg(all(feature = "png", feature = "tiff"))]
pub use save::{Heightmap, Levels};
