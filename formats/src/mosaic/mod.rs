//! Several heightmaps on one lattice, as one.

mod canvas;
mod files;
#[cfg(feature = "vrt")]
mod vrt;

pub(crate) use files::of_files;
#[cfg(feature = "vrt")]
pub(crate) use vrt::of_vrt;
