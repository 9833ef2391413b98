//! Pushes overlapping units apart.

use groundline::Separation;
use pyo3::prelude::*;

use crate::anchor::Site;
use crate::axes::Up;
use crate::characters::Sizes;
use crate::errors::exception;
use crate::input::{Positions, Rows, block, scalars};
use crate::memory;
use crate::output::Field;

/// The library's scratch memory, which grows to the largest crowd.
#[pyclass(module = "groundline._native")]
pub struct SeparationScratch {
    separation: Separation,
    capacity: usize,
    up: Up,
}

#[pymethods]
impl SeparationScratch {
    #[new]
    fn new(up: Up) -> PyResult<Self> {
        Ok(Self { separation: Separation::new(0).map_err(|error| exception(error, up))?, capacity: 0, up })
    }

    fn push_apart(
        &mut self,
        positions: Positions<'_>,
        size: [f32; 2],
        sizes: Sizes<'_>,
        weights: Option<Rows<'_>>,
        out: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        let (up, mut field) = (self.up, Field::<f32>::new(out, "the pushes")?);
        let pushes = field.vectors::<3>()?;
        let (all, refusal) = (0..pushes.len(), |error| exception(error, up));
        if all.end > self.capacity {
            (self.separation, self.capacity) = (Separation::new(all.end).map_err(refusal)?, all.end);
        }
        // Any two units may meet, so the batch is one block, of up to eight columns.
        memory::check_free("bytes, for the crowd's columns", 8 * size_of::<f32>() * all.end)?;
        let [low, high] =
            positions.extent().map(|corner| up.to_library(corner)).map(|[x, _, z]| up.plan([x, z]));
        let mut feet = positions.input(up.to_library([0, 1, 2]), Site::new(low, high, 1.0, up).shift());
        let (mut sizes, mut weights) = (sizes.inputs(), weights.as_ref().map(scalars));
        let pushed = out.py().detach(|| {
            let [mut along_x, mut along_z] = [(); 2].map(|()| vec![0.0; all.end]);
            let mut bodies = sizes.bodies(feet.slices(all.clone()), size, &all);
            if let Some(weights) = block(&mut weights, &all) {
                bodies = bodies.weights(weights);
            }
            self.separation.push_apart(bodies, [&mut along_x, &mut along_z])?;
            for (push, (x, z)) in pushes.iter_mut().zip(along_x.into_iter().zip(along_z)) {
                *push = up.to_caller([x, 0.0, z]);
            }
            Ok(())
        });
        pushed.map_err(refusal)
    }
}
