//! Height grids: storage, builder and kernels.

mod axis;
mod builder;
mod cell;
mod course;
mod crossing;
mod edit;
mod export;
mod kernel;
pub(crate) mod pyramid;
mod rays;
mod rim;
mod roof;
mod single;
mod smooth;
mod spheres;
mod storage;
mod stream;
mod surface;

pub(crate) use axis::Axis;
pub use builder::HeightGridBuilder;
pub(crate) use edit::Edit;
pub use storage::HeightGrid;
pub(crate) use stream::Sink;
pub use surface::{Diagonal, Outside, SampleOrder, Surface};
