//! Puts thousands of units on the ground every frame.
//!
//! Build a ground once, then send it *columns*: slices with one value for each unit. A *lane* is one unit's
//! place in them.
//!
//! ```
//! use groundline::{Ground, HeightGrid, Output, Probes, Status};
//!
//! let ground = HeightGrid::builder(2, 2).spacing(8.0, 8.0).build(&[0.0, 4.0, 0.0, 4.0])?;
//! let (x, z) = ([2.0, 50.0], [4.0, 4.0]);
//! let (mut height, mut status) = ([0.0; 2], [Status::Miss; 2]);
//! ground.sample(Probes::new(&x, &z), Output::new().height(&mut height).status(&mut status))?;
//! assert_eq!((height[0], status), (1.0, [Status::Hit, Status::Miss]));
//! # Ok::<(), groundline::Error>(())
//! ```
//!
//! Y is up, angles are radians, and distances are in the units of the ground's coordinates.
//!
//! | To | Use |
//! |---|---|
//! | make a ground | [`HeightGrid`], [`TriangleMesh`], or several as a [`Terrain`] |
//! | read or convert one | [`io`], with a feature for each format; [`convert`]; [`NormalMap`] |
//! | place units | [`Ground::sample`] with [`Probes`] and [`Output`]; [`Column`], [`Fields`] or [`sample_each`] for structs |
//! | tilt vehicles | [`Footprint`], [`Scan`], [`Alignment`], [`Smoothing`] |
//! | shoot, pick and see | [`Ground::cast`] with [`Rays`] and [`Hits`]; [`Ground::blocked`] |
//! | collide | [`Rays::radius`], [`Ground::overlap`], [`Model`] |
//! | move people and cameras | [`Character`], [`Walker`], [`Separation`], [`FirstPerson`], [`CameraSphere`], [`ChaseBoom`] |
//! | run a strategy game | [`Viewsheds`], [`Ground::survey`], [`Passability`], [`Rays::gravity`], [`AirSurface`] |
//!
//! Queries allocate nothing, keep no state and give the same bits on every [`Backend`] and platform. A bad
//! lane is [`Status::Invalid`] and spoils no other; a bad setting or bad data is an [`Error`].

mod batch;
mod collide;
pub mod convert;
mod error;
mod geometry;
mod grid;
mod ids;
pub mod io;
mod math;
mod mesh;
mod model;
mod motion;
mod normal_map;
mod query;
mod reference;
mod shape;
mod simd;
mod strategy;
mod terrain;

pub use batch::{
    Alignment, Areas, Ball, Bodies, Bounds, Footprint, Forward, Hit, Hits, Normals, Orientations, Output,
    Probe, Probes, Ray, Rays, Sample, Scan, Sites, Spheres, Status, Summary, Tilt, answers,
};
pub use error::{Error, ErrorKind};
pub use grid::{Diagonal, HeightGrid, HeightGridBuilder, Outside, SampleOrder, Surface};
pub use ids::{LayerId, NO_INDEX};
pub use mesh::{TriangleMesh, TriangleMeshBuilder, Winding};
pub use model::{Model, Models};
pub use motion::{
    Advanced, CameraMove, CameraSphere, Character, ChaseBoom, Contact, FirstPerson, Footing, Motion, Motions,
    Moves, Obstacles, Outcome, Separation, Smoothing, Walked, Walker, keep_clearance,
};
pub use normal_map::{NormalLayout, NormalMap};
pub use query::{Ground, cast_each, sample_each};
pub use simd::{Backend, Column, ColumnMut, Fields};
pub use strategy::{AirSurface, Observers, Passability, Passage, Raster, Viewsheds};
pub use terrain::{Layer, LayerSelection, Placement, Region, SharedGround, Terrain};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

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
#[doc = include_str!("../docs/characters.md")]
struct CharactersPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/cameras.md")]
struct CamerasPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/strategy.md")]
struct StrategyPage;
