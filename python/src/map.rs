//! Map coordinates. A heightmap's x and z are the caller's plan whichever axis is up, so no place is turned here.

use groundline::io;
use numpy::ndarray::ArrayView2;
use numpy::{Element, PyReadonlyArray2, PyReadwriteArrayDyn};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::axes::Up;
use crate::input::Rows;

#[pyclass(frozen, module = "groundline._native")]
pub struct MapFrame(pub io::MapFrame);

fn row<T: Copy, const N: usize>(rows: ArrayView2<'_, T>, index: usize) -> [T; N] {
    std::array::from_fn(|part| rows[[index, part]])
}

/// Fills each row of `out` from its index, without the GIL.
fn fill<T: Element, const N: usize>(
    mut out: PyReadwriteArrayDyn<'_, T>,
    answer: impl Fn(usize) -> [T; N] + Sync,
) -> PyResult<()> {
    let (py, rows) = (out.py(), out.as_slice_mut()?.as_chunks_mut().0);
    py.detach(|| rows.iter_mut().enumerate().for_each(|(index, row)| *row = answer(index)));
    Ok(())
}

#[pymethods]
impl MapFrame {
    /// From its pickled form.
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        let refusal = |error| PyValueError::new_err(format!("the pickled map is damaged: {error}"));
        serde_json::from_str(json).map(Self).map_err(refusal)
    }

    fn __getnewargs__(&self) -> PyResult<(String,)> {
        serde_json::to_string(&self.0)
            .map(|json| (json,))
            .map_err(|error| PyValueError::new_err(error.to_string()))
    }

    fn with_origin(&self, origin: [f32; 2]) -> Self {
        Self(self.0.clone().with_origin(origin))
    }

    fn to_ground(
        &self,
        points: PyReadonlyArray2<'_, f64>,
        out: PyReadwriteArrayDyn<'_, f32>,
    ) -> PyResult<()> {
        let points = points.as_array();
        fill(out, |index| self.0.to_ground(row(points, index)))
    }

    fn to_map(&self, points: Rows<'_>, out: PyReadwriteArrayDyn<'_, f64>) -> PyResult<()> {
        let points = points.as_array();
        fill(out, |index| self.0.to_map(row(points, index)))
    }

    /// The library's true z runs against the northing. With z up, the caller's y runs along it.
    fn true_normal(
        &self,
        points: PyReadonlyArray2<'_, f64>,
        normals: Rows<'_>,
        up: Up,
        out: PyReadwriteArrayDyn<'_, f32>,
    ) -> PyResult<()> {
        let (points, normals) = (points.as_array(), normals.as_array());
        fill(out, |index| match (up, row(normals, index)) {
            (Up::Y, normal) => self.0.true_normal(row(points, index), normal),
            (Up::Z, [x, y, z]) => {
                let [east, up, south] = self.0.true_normal(row(points, index), [x, z, y]);
                [east, 0.0 - south, up]
            }
        })
    }

    fn step_on_ground(
        &self,
        points: PyReadonlyArray2<'_, f64>,
        steps: Rows<'_>,
        up: Up,
        out: PyReadwriteArrayDyn<'_, f32>,
    ) -> PyResult<()> {
        let (points, steps) = (points.as_array(), steps.as_array());
        fill(out, |index| {
            let [east, second] = row(steps, index);
            self.0.step_on_ground(row(points, index), [east, if up == Up::Y { second } else { -second }])
        })
    }

    fn extent(&self) -> [[f64; 2]; 2] {
        self.0.extent()
    }

    fn planet_radius(&self) -> Option<f64> {
        self.0.planet_radius()
    }

    fn unit(&self) -> Option<f64> {
        self.0.unit()
    }
}
