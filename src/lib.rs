//! Puts thousands of units on the ground every frame.

pub mod convert;
mod error;
mod grid;
mod ground;
pub mod io;
mod lanes;
mod mesh;
mod model;
mod motion;
mod normal_map;
mod pose;
mod ray;
mod reference;
mod simd;
mod sphere;

pub use error::Error;
pub use grid::{Diagonal, HeightGrid, HeightGridBuilder, Outside, SampleOrder, Surface};
pub use ground::sample_each;
pub use ground::{Ground, Layer, LayerSelection, Terrain};
pub use lanes::Spheres;
pub use lanes::{Alignment, Orientations, Tilt, answers};
pub use lanes::{
    Backend, Batch, Bounds, Footprint, Forward, Hit, Hits, LayerId, NO_INDEX, Normals, Output, Probe, Probes,
    Ray, Rays, Sample, Status, Summary,
};
pub use mesh::{TriangleMesh, TriangleMeshBuilder, Winding};
pub use model::{Model, Models};
pub use motion::{CameraMove, CameraSphere, ChaseBoom, FirstPerson, Obstacles, keep_clearance};
pub use motion::{Moves, Outcome, Walker};
pub use normal_map::{NormalLayout, NormalMap};
pub use pose::Smoothing;

#[cfg(all(doctest, feature = "readers"))]
#[doc = include_str!("../docs/files.md")]
struct FilesPage;

#[cfg(all(doctest, feature = "png"))]
#[doc = include_str!("../docs/converting.md")]
struct ConvertingPage;

#[cfg(all(doctest, feature = "rayon"))]
#[doc = include_str!("../docs/guide.md")]
struct GuidePage;

#[cfg(doctest)]
#[doc = include_str!("../docs/worlds.md")]
struct WorldsPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/accuracy.md")]
struct AccuracyPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/rays.md")]
struct RaysPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/spheres.md")]
struct SpheresPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/cameras.md")]
struct CamerasPage;
