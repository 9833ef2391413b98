//! A floating origin. The library works in f32, which rounds a northing to half a metre. So a ground that is far
//! from zero is built around an *anchor* beside it: positions lose the anchor in f64 on their way in, and regain
//! it on their way out. Near zero the anchor is 0, and no bit changes. Heights are never shifted.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::axes::Up;

/// The caller's coordinates of the library's zero, along the library's x and z.
pub type Anchor = [f64; 2];

/// Within this distance of zero, f32 rounds by half a millimetre at most.
const NEAR: f64 = 16_384.0;
/// Beyond this distance, f32 rounds by 6 cm or more.
pub const ROUGH: f64 = 1_048_576.0;
/// No map reaches this far, and f64 itself rounds by a tenth of a millimetre. Such a ground gets no anchor, and the
/// library judges it as it is.
pub const FARTHEST: f64 = 1e12;

/// How far from its anchor a ground with cells of this size may lie. Cells under a hundredth of a unit are not in
/// metres, but degrees or the like, so the distance is counted in cells.
pub fn near(cell: f64) -> f64 {
    if cell < 0.01 { NEAR * cell } else { NEAR }
}

/// Where a grid or a mesh lies in plan.
#[pyclass(frozen, module = "groundline._native")]
#[derive(Clone, Copy)]
pub struct Site {
    pub anchor: Anchor,
    /// The distance from the anchor to the furthest corner.
    pub reach: f64,
    /// The width of a typical cell or triangle.
    pub cell: f64,
    pub up: Up,
}

#[pymethods]
impl Site {
    /// From the least and the greatest corner in plan.
    #[new]
    pub fn new(low: [f64; 2], high: [f64; 2], cell: f64, up: Up) -> Self {
        let (low, high) = (up.plan(low), up.plan(high));
        let is_far = |axis: usize| low[axis].max(-high[axis]) > near(cell) && low[axis].abs() < FARTHEST;
        let anchor = [0, 1].map(|axis| if is_far(axis) { low[axis] } else { 0.0 });
        let [x, z] = [0, 1].map(|axis| (anchor[axis] - low[axis]).max(high[axis] - anchor[axis]));
        Self { anchor, reach: (x * x + z * z).sqrt(), cell, up }
    }

    /// The anchor as a point in the caller's space.
    #[getter]
    pub fn shift(&self) -> [f64; 3] {
        self.up.to_caller([self.anchor[0], 0.0, self.anchor[1]])
    }
}

impl Site {
    /// A point in the caller's plan as the library's x and z.
    pub fn local_in_plan(&self, point: [f64; 2]) -> [f32; 2] {
        let [x, z] = self.up.plan(point);
        [local(x, self.anchor[0]), local(z, self.anchor[1])]
    }

    /// No one anchor serves a terrain whose layers are a continent apart. What it would round is refused.
    pub fn check_reach(&self, mut from_anchor: impl Iterator<Item = f64>) -> PyResult<()> {
        if from_anchor.any(|distance| distance.is_finite() && distance.abs() > ROUGH) {
            return Err(PyValueError::new_err(format!(
                "the terrain's layers lie too far apart for float32, which would round a position more than \
                 {ROUGH} from {:?}: give the layers there a terrain of their own, or disable the others",
                self.shift()
            )));
        }
        Ok(())
    }
}

/// A coordinate of the caller's as the library's.
#[inline]
pub fn local(coordinate: impl Into<f64>, shift: f64) -> f32 {
    (coordinate.into() - shift) as f32
}

/// A coordinate of the library's as the caller's. With no shift, even the sign of zero is kept.
#[inline]
pub fn global(coordinate: f32, shift: f64) -> f64 {
    if shift == 0.0 { coordinate.into() } else { f64::from(coordinate) + shift }
}
