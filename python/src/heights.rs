//! Heights, poses and scans.

use std::ops::Range;

use groundline::{ColumnMut, Footprint, Normals, Output, Probes, Scan};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::builders::With;
use crate::errors::choose;
use crate::ground::Handle;
use crate::input::{Input, Rows, blocks, in_plan, scalars};
use crate::output::{Field, borrow};

/// Points in plan, yaws, the heights of the feet, the step and the fallback.
#[derive(FromPyObject)]
pub struct Units<'py>(Rows<'py>, Option<Rows<'py>>, Option<Rows<'py>>, f32, f32);

struct Batch<'a> {
    points: Input<'a, 2>,
    yaw: Option<Input<'a, 1>>,
    below: Option<Input<'a, 1>>,
    step: f32,
    fallback: f32,
}

impl<'a> Batch<'a> {
    fn new(Units(points, yaw, below, step, fallback): &'a Units<'_>, handle: &Handle) -> Self {
        let [yaw, below] = [yaw, below].map(|rows| rows.as_ref().map(scalars));
        Self { points: in_plan(points, handle.up), yaw, below, step: *step, fallback: *fallback }
    }

    fn probes(&mut self, lanes: &Range<usize>) -> Probes<'_> {
        let ([x, z], step) = (self.points.slices(lanes.clone()), self.step);
        let [yaw, below] = [&mut self.yaw, &mut self.below]
            .map(|input| input.as_mut().map(|input| input.slices(lanes.clone())[0]));
        Probes::new(x, z)
            .fallback(self.fallback)
            .with(yaw, Probes::yaw)
            .with(below, |probes, y| probes.below(y, step))
    }
}

/// The Python class of the same name.
#[derive(FromPyObject)]
pub struct PyFootprint {
    length: f32,
    width: f32,
    wheels: bool,
    lift: bool,
    slope_limit: Option<f32>,
}

impl From<PyFootprint> for Footprint {
    fn from(given: PyFootprint) -> Self {
        let new = if given.wheels { Self::wheels } else { Self::new };
        new(given.length, given.width).lift(given.lift).with(given.slope_limit, Self::slope_limit)
    }
}

#[pyfunction]
pub fn height(handle: &Handle, units: Units<'_>, out: &Bound<'_, PyAny>) -> PyResult<()> {
    let (mut batch, mut field) = (Batch::new(&units, handle), Field::new(out, "height")?);
    let heights = field.values()?;
    handle.query(out.py(), |ground| {
        for lanes in blocks(batch.points.len()) {
            ground.sample(batch.probes(&lanes), Output::new().height(&mut heights[lanes]))?;
        }
        Ok(())
    })
}

#[pyfunction]
pub fn scan(handle: &Handle, units: Units<'_>, offsets: Rows<'_>, out: &Bound<'_, PyAny>) -> PyResult<()> {
    let (mut batch, mut field) = (Batch::new(&units, handle), Field::new(out, "the scan")?);
    let heights = field.values()?;
    let offsets: Vec<_> =
        offsets.as_slice()?.as_chunks().0.iter().map(|&pair| handle.up.plan(pair)).collect();
    handle.query(out.py(), |ground| {
        for lanes in blocks(batch.points.len()) {
            let rows = &mut heights[lanes.start * offsets.len()..lanes.end * offsets.len()];
            ground.scan(Scan::new(batch.probes(&lanes), &offsets), rows)?;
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
    let (mut batch, footprint) = (Batch::new(&units, handle), footprint.map(Footprint::from));
    borrow!(out: height.values, normal.vectors, pitch.values, roll.values, rotation.vectors, slope.values);
    borrow!(out: status.values, layer.indices, object.indices, triangle.indices, material.values);
    handle.query(out.py(), |ground| {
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
