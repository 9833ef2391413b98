//! A ground that Python's threads share.
//!
//! It is copy-on-write: a query takes a snapshot and releases the GIL, and an edit copies what a snapshot still
//! holds. So no query sees half an edit. The mutex is only locked with the GIL held and with no call into Python,
//! so a fork never inherits it locked, as it could a reader-writer lock that is held for a whole query.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use groundline::{Error, Ground, HeightGrid, Terrain, TriangleMesh};
use pyo3::prelude::*;

use crate::axes::Up;
use crate::errors::exception;

#[derive(Clone)]
pub enum Shape {
    Grid(Arc<HeightGrid>),
    Mesh(Arc<TriangleMesh>),
    Terrain(Arc<Terrain>),
}

#[pyclass(frozen, module = "groundline._native")]
pub struct Handle {
    shape: Arc<Mutex<Shape>>,
    /// Selects some of a terrain's layers.
    mask: Option<u32>,
    pub up: Up,
}

impl Handle {
    pub fn new(shape: Shape, up: Up) -> Self {
        Self { shape: Arc::new(Mutex::new(shape)), mask: None, up }
    }

    pub fn lock(&self) -> MutexGuard<'_, Shape> {
        self.shape.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn snapshot(&self) -> Shape {
        self.lock().clone()
    }

    /// Runs a query on a snapshot, without the GIL.
    pub fn query<T: Send>(
        &self,
        py: Python<'_>,
        query: impl FnOnce(&dyn Ground) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let shape = self.snapshot();
        let answer = py.detach(|| match (&shape, self.mask) {
            (Shape::Grid(grid), _) => query(grid),
            (Shape::Mesh(mesh), _) => query(mesh),
            (Shape::Terrain(terrain), None) => query(terrain),
            (Shape::Terrain(terrain), Some(mask)) => query(&terrain.masked(mask)),
        });
        answer.map_err(|error| exception(error, self.up))
    }
}

#[pymethods]
impl Handle {
    fn bounds(&self, py: Python<'_>) -> PyResult<Option<[[f32; 3]; 2]>> {
        let bounds = self.query(py, |ground| Ok(ground.bounds()))?;
        Ok(bounds.map(|bounds| [bounds.min, bounds.max].map(|corner| self.up.to_caller(corner))))
    }

    /// A view that follows the terrain's later changes.
    fn masked(&self, mask: u32) -> Self {
        Self { shape: Arc::clone(&self.shape), mask: Some(mask), up: self.up }
    }
}
