//! Height grids: storage, builder and kernels.

mod axis;
mod bounding_plane;
mod builder;
mod cast;
mod cell;
mod clearance;
mod clipped_ray;
mod edit;
mod export;
mod flags;
mod intersect;
mod kernel;
mod pyramid;
mod ranges;
mod rectangle;
mod rim;
mod sample;
mod smooth;
mod storage;
mod surface;
mod tile;

pub(crate) use axis::{Axis, Ruler, is_round};
pub use builder::HeightGridBuilder;
pub(crate) use clearance::Tolerances;
pub(crate) use edit::Edit;
pub(crate) use export::halves;
pub(crate) use pyramid::Pyramid;
pub(crate) use rectangle::places;
pub(crate) use smooth::{Beyond, Ring, is_outermost};
pub use storage::HeightGrid;
pub use surface::{Diagonal, Outside, SampleOrder, Surface};
pub(crate) use tile::{Cells, Tile, Tiles, tolerance};
