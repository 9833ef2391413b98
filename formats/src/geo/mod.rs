//! Georeferencing: where a heightmap lies on its map, and how large its cells are on the ground.

#[cfg(feature = "_reader")]
pub(super) mod cell;
pub(super) mod crs;
pub(super) mod frame;
#[cfg(feature = "_reader")]
pub(super) mod prj;
#[cfg(feature = "_reader")]
pub(super) mod sidecars;
pub(super) mod transform;
pub(super) mod units;
