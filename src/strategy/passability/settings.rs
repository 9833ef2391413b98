//! A kind of unit, and what a cell is to it.

use crate::Backend;

/// Whether a unit can be in a cell of a raster, or the first reason why not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
#[non_exhaustive]
pub enum Passage {
    /// It can.
    Open = 0,
    /// Some of the cell is a hole, or off the map.
    #[default]
    NoGround = 1,
    /// Some of it is too far under the water.
    Deep = 2,
    /// Some of it is too steep.
    Steep = 3,
    /// A prop stands in it, or between it and the next.
    Blocked = 4,
    /// It is the edge of a floor that an open cell beside it is too far below.
    Ledge = 5,
}

impl From<Passage> for u8 {
    fn from(passage: Passage) -> Self {
        passage as Self
    }
}

/// What a kind of unit can cross. It fills a map with a [`Passage`] for each cell of a [`Raster`](crate::Raster).
///
/// A cell is judged by the highest floor at its centre if that is a prop's and will do, as a bridge's deck will, and
/// otherwise by the grids' ground in it, so that units pass under a tree but not through its trunk. A floor overhead of up to
/// 8 by 8 cells with no way onto it, such as the top of a crown, will not do.
///
/// ```
/// use groundline::{HeightGrid, Passability, Passage::*, Raster};
///
/// let land = HeightGrid::builder(4, 3).spacing(4.0, 4.0).build(&[-2.0, 0.0, 0.0, 9.0].repeat(3))?;
/// let mut map = [NoGround; 6];
/// Passability::new(0.6, 0.3, 2.0).water(0.0, 1.0).fill(&land, Raster::of_cells(&land)?, &mut map)?;
/// assert_eq!(map[..3], [Deep, Open, Steep]);
/// # Ok::<(), groundline::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Passability {
    pub(super) max_slope: f32,
    pub(super) step: f32,
    pub(super) height: f32,
    pub(super) water: Option<[f32; 2]>,
    pub(super) backend: Option<Backend>,
}

impl Passability {
    /// For a unit that climbs slopes of up to `max_slope` radians and ledges of up to `step`, and needs a `height` of
    /// headroom, which must be above the step.
    pub const fn new(max_slope: f32, step: f32, height: f32) -> Self {
        Self { max_slope, step, height, water: None, backend: None }
    }

    /// It wades in water at this `level` up to this `depth`. If the sea is a layer, mask that out of the ground.
    pub const fn water(self, level: f32, depth: f32) -> Self {
        Self { water: Some([level, depth]), ..self }
    }

    /// Forces a back end; see [`Probes::backend`](crate::Probes::backend).
    pub const fn backend(self, backend: Backend) -> Self {
        Self { backend: Some(backend), ..self }
    }
}
