//! Surveys rectangles and discs, and finds the layers that they touch.

use std::ops::Range;

use groundline::{Areas, Column, ColumnMut, Sites, Status};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::builders::With;
use crate::ground::{Handle, Snapshot};
use crate::input::{Amount, Input, Positions, Rows, block, blocks, scalars};
use crate::memory;
use crate::output::{Field, borrow};

/// Centres, yaws, and the widths and lengths of rectangles; or with no lengths, the radii of discs. The two sizes are
/// both for all, or both for each.
#[derive(FromPyObject)]
pub struct PySites<'py>(Positions<'py>, Option<Rows<'py>>, Amount<'py>, Option<Amount<'py>>);

struct Batch<'a> {
    centres: Input<'a, 2>,
    /// The yaws, the widths or radii, and the lengths.
    each: [Option<Input<'a, 1>>; 3],
    width: f32,
    length: Option<f32>,
}

impl<'a> Batch<'a> {
    fn new(PySites(centres, yaws, width, length): &'a PySites<'_>, ground: &Snapshot) -> PyResult<Self> {
        let each = [yaws.as_ref(), width.1.as_ref(), length.as_ref().and_then(|length| length.1.as_ref())];
        let (each, length) = (each.map(|rows| rows.map(scalars)), length.as_ref().map(|length| length.0));
        Ok(Self { centres: ground.in_plan(centres)?, each, width: width.0, length })
    }

    fn sites(&mut self, lanes: &Range<usize>) -> Sites<'_> {
        let ([x, z], [yaws, widths, lengths]) =
            (self.centres.slices(lanes.clone()), self.each.each_mut().map(|each| block(each, lanes)));
        match self.length {
            None => Sites::discs(x, z, self.width).with(widths, Sites::radii),
            Some(length) => Sites::rectangles(x, z, self.width, length)
                .with(widths.zip(lengths), |sites, (widths, lengths)| sites.sizes(widths, lengths)),
        }
        .with(yaws, Sites::yaw)
    }
}

#[pyfunction]
pub fn survey(handle: &Handle, sites: PySites<'_>, out: &Bound<'_, PyDict>) -> PyResult<()> {
    let ground = handle.snapshot();
    let mut batch = Batch::new(&sites, &ground)?;
    borrow!(out: status.values, lowest.values, highest.values, slope.values, hole.values);
    ground.query(out.py(), |ground| {
        blocks(batch.centres.len()).try_for_each(|lanes| {
            let areas = Areas::new()
                .with(status.get_mut(lanes.clone()).map(ColumnMut::new), Areas::status_column)
                .with(lowest.get_mut(lanes.clone()), Areas::lowest)
                .with(highest.get_mut(lanes.clone()), Areas::highest)
                .with(slope.get_mut(lanes.clone()), Areas::slope)
                .with(hole.get_mut(lanes.clone()), Areas::hole);
            ground.survey(batch.sites(&lanes), areas).map(drop)
        })
    })
}

/// Each site that touches a layer, and that layer.
type Touches<'py> = (Bound<'py, PyArray1<isize>>, Bound<'py, PyArray1<i32>>);

#[pyfunction]
pub fn touching<'py>(
    handle: &Handle,
    sites: PySites<'py>,
    heights: [Rows<'py>; 2],
    status: &Bound<'py, PyAny>,
) -> PyResult<Touches<'py>> {
    let (py, ground, mut field) = (status.py(), handle.snapshot(), Field::<u8>::new(status, "status")?);
    let (mut batch, mut heights) = (Batch::new(&sites, &ground)?, heights.each_ref().map(scalars));
    let (codes, mut touches) = (field.values()?, Vec::new());
    // The library lists a call's touches afresh, so the batch is one block, of up to seven columns.
    let all = 0..codes.len();
    memory::check_free("bytes, for the sites' columns", 8 * size_of::<f32>() * all.end)?;
    ground.query(py, |ground| {
        let mut status = vec![Status::Miss; all.end];
        let heights = heights.each_mut().map(|input| Column::new(input.slices(all.clone())[0]));
        ground.touching(batch.sites(&all), heights, &mut status, &mut touches)?;
        codes.iter_mut().zip(status).for_each(|(code, status)| *code = status as u8);
        Ok(())
    })?;
    let lanes = memory::collect("touches", touches.iter().map(|(lane, _)| lane.cast_signed()))?;
    let layers = memory::collect("touches", touches.iter().map(|(_, layer)| layer.number().cast_signed()))?;
    Ok((lanes.into_pyarray(py), layers.into_pyarray(py)))
}
