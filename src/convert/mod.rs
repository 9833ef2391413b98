//! From a [`TriangleMesh`] to a [`HeightGrid`], which is smaller, faster to query and can be edited.
//!
//! [`Lattice`] copies a mesh that is a grid in all but form. [`Bake`] samples any other. Both see only the
//! mesh's floors.
//!
//! [`TriangleMesh`]: crate::TriangleMesh
//! [`HeightGrid`]: crate::HeightGrid

mod axis;
mod bake;
mod conversion;
mod deviation;
mod floors;
mod lattice;
mod samples;

pub use bake::Bake;
pub use conversion::Conversion;
pub use lattice::Lattice;
