//! Heights, poses and scans.

use std::ops::Range;

use groundline::{ColumnMut, Footprint, Normals, Output, Probes, Scan, Summary};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::builders::With;
use crate::errors::choose;
use crate::ground::{Handle, Snapshot};
use crate::input::{Input, Positions, Rows, block, blocks, scalars};
use crate::memory;
use crate::output::{Field, borrow};

/// Points in plan, yaws, the heights of the feet, the step and the fallback.
#[derive(FromPyObject)]
pub struct Units<'py>(Positions<'py>, Option<Rows<'py>>, Option<Rows<'py>>, f32, f32);

struct Batch<'a> {
    points: Input<'a, 2>,
    yaw: Option<Input<'a, 1>>,
    below: Option<Input<'a, 1>>,
    step: f32,
    fallback: f32,
}

impl<'a> Batch<'a> {
    fn new(Units(points, yaw, below, step, fallback): &'a Units<'_>, ground: &Snapshot) -> PyResult<Self> {
        let [yaw, below] = [yaw, below].map(|rows| rows.as_ref().map(scalars));
        Ok(Self { points: ground.in_plan(points)?, yaw, below, step: *step, fallback: *fallback })
    }

    fn probes(&mut self, lanes: &Range<usize>) -> Probes<'_> {
        let [x, z] = self.points.columns(lanes.clone());
        Probes::from_columns(x, z)
            .fallback(self.fallback)
            .with(block(&mut self.yaw, lanes), Probes::yaw)
            .with(block(&mut self.below, lanes), |probes, y| probes.below(y, self.step))
    }

    /// Writes NaN over the rows of invalid units. With no status beside it, the fallback would pass for a miss.
    fn mark_invalid(&mut self, lanes: Range<usize>, summary: Summary, heights: &mut [f32]) {
        if self.fallback.is_nan() || summary.misses() == 0 {
            return;
        }
        let [yaw, below] = [&mut self.yaw, &mut self.below].map(|input| block(input, &lanes));
        let row = heights.len() / lanes.len();
        for column in self.points.slices(lanes).into_iter().chain(yaw).chain(below) {
            // With no early exit, the compiler does this test in vectors.
            if column.iter().fold(false, |any, value| any | !value.is_finite()) {
                let rows = heights.chunks_mut(row).zip(column);
                rows.filter(|(_, value)| !value.is_finite()).for_each(|(row, _)| row.fill(f32::NAN));
            }
        }
    }
}

/// The Python class of the same name.
#[derive(FromPyObject)]
pub struct PyFootprint {
    length: f32,
    width: f32,
    wheels: bool,
    lift: Option<bool>,
    slope_limit: Option<f32>,
}

impl From<PyFootprint> for Footprint {
    fn from(given: PyFootprint) -> Self {
        let new = if given.wheels { Self::wheels } else { Self::new };
        new(given.length, given.width).with(given.lift, Self::lift).with(given.slope_limit, Self::slope_limit)
    }
}

#[pyfunction]
pub fn height(handle: &Handle, units: Units<'_>, out: &Bound<'_, PyAny>) -> PyResult<()> {
    let ground = handle.snapshot();
    let (mut batch, mut field) = (Batch::new(&units, &ground)?, Field::new(out, "height")?);
    let heights = field.values()?;
    ground.query(out.py(), |ground| {
        for lanes in blocks(batch.points.len()) {
            let heights = &mut heights[lanes.clone()];
            let summary = ground.sample(batch.probes(&lanes), Output::new().height(heights))?;
            batch.mark_invalid(lanes, summary, heights);
        }
        Ok(())
    })
}

#[pyfunction]
pub fn scan(handle: &Handle, units: Units<'_>, offsets: Rows<'_>, out: &Bound<'_, PyAny>) -> PyResult<()> {
    let ground = handle.snapshot();
    let (mut batch, mut field) = (Batch::new(&units, &ground)?, Field::new(out, "the scan")?);
    let heights = field.values()?;
    let pairs = offsets.as_slice()?.as_chunks().0;
    let offsets = memory::collect("offsets", pairs.iter().map(|&pair| handle.up.plan(pair)))?;
    ground.query(out.py(), |ground| {
        for lanes in blocks(batch.points.len()) {
            let rows = &mut heights[lanes.start * offsets.len()..lanes.end * offsets.len()];
            let summary = ground.scan(Scan::new(batch.probes(&lanes), &offsets), rows)?;
            batch.mark_invalid(lanes, summary, rows);
        }
        Ok(())
    })
}

#[pyfunction]
pub fn sample(
    handle: &Handle,
    units: Units<'_>,
    footprint: Option<PyFootprint>,
    normals: &Bound<'_, PyAny>,
    out: &Bound<'_, PyDict>,
) -> PyResult<()> {
    let normals = choose("normals", normals, &[("face", Normals::Face), ("smooth", Normals::Smooth)])?;
    let ground = handle.snapshot();
    let (mut batch, footprint) = (Batch::new(&units, &ground)?, footprint.map(Footprint::from));
    borrow!(out: height.values, normal.vectors, pitch.values, roll.values, rotation.vectors, slope.values);
    borrow!(out: status.values, layer.indices, object.indices, triangle.indices, material.values);
    ground.query(out.py(), |ground| {
        for lanes in blocks(batch.points.len()) {
            let probes = batch.probes(&lanes).normals(normals).with(footprint, Probes::footprint);
            let output = Output::new()
                .with(height.get_mut(lanes.clone()), Output::height)
                .with(normal.get_mut(lanes.clone()).map(ColumnMut::new), Output::normal_column)
                .with(pitch.get_mut(lanes.clone()), Output::pitch)
                .with(roll.get_mut(lanes.clone()), Output::roll)
                .with(rotation.get_mut(lanes.clone()).map(ColumnMut::new), Output::rotation_column)
                .with(slope.get_mut(lanes.clone()), Output::slope)
                .with(status.get_mut(lanes.clone()).map(ColumnMut::new), Output::status_column)
                .with(layer.get_mut(lanes.clone()).map(ColumnMut::new), Output::layer_column)
                .with(object.get_mut(lanes.clone()), Output::object)
                .with(triangle.get_mut(lanes.clone()), Output::triangle)
                .with(material.get_mut(lanes.clone()), Output::material);
            ground.sample(probes, output)?;
            handle.up.all_to_caller(normal.get_mut(lanes.clone()).unwrap_or_default());
            handle.up.all_to_caller(rotation.get_mut(lanes).unwrap_or_default());
        }
        Ok(())
    })
}
