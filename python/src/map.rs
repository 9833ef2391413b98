//! Map coordinates. A heightmap's x and z are the caller's plan whichever axis is up, so nothing is turned here.

use groundline::io;
use numpy::{Element, PyReadonlyArray2, PyReadwriteArrayDyn};
use pyo3::prelude::*;

#[pyclass(frozen, module = "groundline._native")]
pub struct MapFrame(pub io::MapFrame);

fn convert<A: Element + Copy, B: Element>(
    points: &PyReadonlyArray2<'_, A>,
    out: &mut PyReadwriteArrayDyn<'_, B>,
    convert: impl Fn([A; 2]) -> [B; 2] + Sync,
) -> PyResult<()> {
    let (py, points, out) = (points.py(), points.as_array(), out.as_slice_mut()?.as_chunks_mut().0);
    py.detach(|| {
        for (place, point) in out.iter_mut().zip(points.rows()) {
            *place = convert([point[0], point[1]]);
        }
    });
    Ok(())
}

#[pymethods]
impl MapFrame {
    fn to_ground(
        &self,
        points: PyReadonlyArray2<'_, f64>,
        mut out: PyReadwriteArrayDyn<'_, f32>,
    ) -> PyResult<()> {
        convert(&points, &mut out, |point| self.0.to_ground(point))
    }

    fn to_map(
        &self,
        points: PyReadonlyArray2<'_, f32>,
        mut out: PyReadwriteArrayDyn<'_, f64>,
    ) -> PyResult<()> {
        convert(&points, &mut out, |point| self.0.to_map(point))
    }

    fn extent(&self) -> [[f64; 2]; 2] {
        self.0.extent()
    }

    fn is_geographic(&self) -> bool {
        self.0.is_geographic()
    }
}
