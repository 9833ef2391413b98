//! Owned columns, for callers that keep none of their own.

use super::output::Output;
use super::probes::Probes;
use super::status::Status;
use crate::simd::NAN;

/// Owned, reusable columns: positions and yaws in; height, normal, pitch, roll and status out.
/// Refilling it allocates nothing once it has grown.
///
/// ```
/// use groundline::{Batch, Footprint, Ground, HeightGrid};
///
/// let grid = HeightGrid::builder(2, 2).spacing(8.0, 8.0).build(&[0.0, 0.0, 4.0, 4.0])?;
/// let mut batch = Batch::new();
/// batch.push([4.0, 0.0, 4.0], 0.0);
/// let (probes, output) = batch.lanes();
/// grid.sample(probes.footprint(Footprint::new(4.0, 2.0)), output)?;
/// assert_eq!(batch.height(), [2.0]);
/// # Ok::<(), groundline::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Batch {
    position: [Vec<f32>; 3],
    yaw: Vec<f32>,
    height: Vec<f32>,
    normal: [Vec<f32>; 3],
    pitch: Vec<f32>,
    roll: Vec<f32>,
    status: Vec<Status>,
}

impl Batch {
    /// An empty batch.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a unit, with its yaw in radians. Its answers are those of a miss until the next query.
    pub fn push(&mut self, position: impl Into<[f32; 3]>, yaw: f32) {
        let [x, y, z] = position.into();
        let values = [x, y, z, yaw, NAN, 0.0, 1.0, 0.0, 0.0, 0.0];
        self.floats().into_iter().zip(values).for_each(|(lane, value)| lane.push(value));
        self.status.push(Status::Miss);
    }

    /// Removes every unit and keeps the memory.
    pub fn clear(&mut self) {
        self.floats().into_iter().for_each(Vec::clear);
        self.status.clear();
    }

    /// The number of units.
    pub fn len(&self) -> usize {
        self.status.len()
    }

    /// Whether there are no units.
    pub fn is_empty(&self) -> bool {
        self.status.is_empty()
    }

    /// The x, y and z columns, to move the units.
    pub fn position_mut(&mut self) -> [&mut [f32]; 3] {
        self.position.each_mut().map(Vec::as_mut_slice)
    }

    /// The yaw column, to turn the units.
    pub fn yaw_mut(&mut self) -> &mut [f32] {
        &mut self.yaw
    }

    /// The arguments of a query for the highest ground, which ignores each unit's y.
    pub fn lanes(&mut self) -> (Probes<'_>, Output<'_>) {
        let (probes, output) = self.lanes_below(0.0);
        (Probes { y: None, ..probes }, output)
    }

    /// The arguments of a query for each unit's storey; see [`Probes::below`].
    pub fn lanes_below(&mut self, step: f32) -> (Probes<'_>, Output<'_>) {
        let ([x, y, z], [nx, ny, nz]) = (&self.position, &mut self.normal);
        let output = Output::new().height(&mut self.height).normal(nx, ny, nz).status(&mut self.status);
        (Probes::new(x, z).yaw(&self.yaw).below(y, step), output.pitch(&mut self.pitch).roll(&mut self.roll))
    }

    /// The last query's heights.
    pub fn height(&self) -> &[f32] {
        &self.height
    }

    /// The last query's normals: x, y and z columns.
    pub fn normal(&self) -> [&[f32]; 3] {
        self.normal.each_ref().map(Vec::as_slice)
    }

    /// The last query's pitches, in radians.
    pub fn pitch(&self) -> &[f32] {
        &self.pitch
    }

    /// The last query's rolls, in radians.
    pub fn roll(&self) -> &[f32] {
        &self.roll
    }

    /// The last query's statuses.
    pub fn status(&self) -> &[Status] {
        &self.status
    }

    fn floats(&mut self) -> [&mut Vec<f32>; 10] {
        let ([x, y, z], [nx, ny, nz]) = (&mut self.position, &mut self.normal);
        [x, y, z, &mut self.yaw, &mut self.height, nx, ny, nz, &mut self.pitch, &mut self.roll]
    }
}
