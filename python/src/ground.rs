//! A ground that Python's threads share.
//!
//! It is copy-on-write: a query takes a snapshot and releases the GIL, and an edit copies what a snapshot still
//! holds. So no query sees half an edit. The mutex is only locked with the GIL held and with no call into Python,
//! so a fork never inherits it locked, as it could a reader-writer lock that is held for a whole query.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use groundline::{Error, Ground, HeightGrid, Terrain, TriangleMesh};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::anchor::{Site, global};
use crate::axes::Up;
use crate::errors::exception;
use crate::input::{Input, Positions};
use crate::layout::Layout;

#[derive(Clone)]
pub enum Shape {
    Grid(Arc<HeightGrid>),
    Mesh(Arc<TriangleMesh>),
    Terrain(Arc<Terrain>),
}

pub struct State {
    pub shape: Shape,
    /// Of a terrain's, only the anchor counts.
    pub site: Site,
    /// Empty unless it is a terrain.
    pub layout: Layout,
}

#[pyclass(frozen, module = "groundline._native")]
pub struct Handle {
    state: Arc<Mutex<State>>,
    /// Selects some of a terrain's layers.
    mask: Option<u32>,
    pub up: Up,
}

/// A ground as it was at one moment.
pub struct Snapshot {
    pub shape: Shape,
    pub site: Site,
    is_spread: bool,
    mask: Option<u32>,
}

impl Handle {
    pub fn new(shape: Shape, site: Site) -> Self {
        let state = State { shape, site, layout: Layout::default() };
        Self { state: Arc::new(Mutex::new(state)), mask: None, up: site.up }
    }

    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn grid(&self) -> PyResult<Arc<HeightGrid>> {
        match self.snapshot().shape {
            Shape::Grid(grid) => Ok(grid),
            _ => Err(PyTypeError::new_err("expected a grid")),
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        let State { shape, site, layout } = &*self.lock();
        Snapshot { shape: shape.clone(), site: *site, is_spread: layout.is_spread(), mask: self.mask }
    }
}

impl Snapshot {
    /// Runs a query without the GIL.
    pub fn query<T: Send>(
        &self,
        py: Python<'_>,
        query: impl FnOnce(&dyn Ground) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let answer = py.detach(|| match (&self.shape, self.mask) {
            (Shape::Grid(grid), _) => query(grid),
            (Shape::Mesh(mesh), _) => query(mesh),
            (Shape::Terrain(terrain), None) => query(terrain),
            (Shape::Terrain(terrain), Some(mask)) => query(&terrain.masked(mask)),
        });
        answer.map_err(|error| exception(error, self.site.up))
    }

    pub fn in_plan<'a>(&self, points: &'a Positions<'_>) -> PyResult<Input<'a, 2>> {
        let Site { anchor, up, .. } = self.site;
        self.within_reach(points.input(up.plan([0, 1]), up.plan(anchor)))
    }

    pub fn in_space<'a>(&self, points: &'a Positions<'_>) -> PyResult<Input<'a, 3>> {
        self.within_reach(points.input(self.site.up.to_library([0, 1, 2]), self.site.shift()))
    }

    fn within_reach<'a, const N: usize>(&self, input: Input<'a, N>) -> PyResult<Input<'a, N>> {
        if self.is_spread {
            self.site.check_reach(input.exact_distances())?;
        }
        Ok(input)
    }
}

#[pymethods]
impl Handle {
    fn bounds(&self, py: Python<'_>) -> PyResult<Option<[[f64; 3]; 2]>> {
        let ground = self.snapshot();
        let (bounds, shift) = (ground.query(py, |ground| Ok(ground.bounds()))?, ground.site.shift());
        let corner = |corner| [0, 1, 2].map(|axis| global(self.up.to_caller(corner)[axis], shift[axis]));
        Ok(bounds.map(|bounds| [bounds.min, bounds.max].map(corner)))
    }

    /// In the caller's plan.
    fn anchor(&self) -> [f64; 2] {
        self.up.plan(self.lock().site.anchor)
    }

    /// A view that follows the terrain's later changes.
    fn masked(&self, mask: u32) -> Self {
        Self { state: Arc::clone(&self.state), mask: Some(mask), up: self.up }
    }
}
