//! Moves characters.

use groundline::{Character, LayerId, Motions};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::builders::With;
use crate::ground::Handle;
use crate::input::{Positions, Rows, blocks, directions};
use crate::output::{PositionField, Staged, StagedVectors, borrow};

/// The Python class of the same name.
#[derive(FromPyObject)]
pub struct PyCharacter {
    radius: f32,
    height: f32,
    step: Option<f32>,
    snap: Option<f32>,
    max_slope: Option<f32>,
}

impl From<PyCharacter> for Character {
    fn from(given: PyCharacter) -> Self {
        Self::new(given.radius, given.height)
            .with(given.step, Self::step)
            .with(given.snap, Self::snap)
            .with(given.max_slope, Self::max_slope)
    }
}

#[pyfunction]
pub fn advance(
    handle: &Handle,
    character: PyCharacter,
    positions: Positions<'_>,
    moves: Rows<'_>,
    out: &Bound<'_, PyDict>,
) -> PyResult<()> {
    let (character, ground) = (Character::from(character), handle.snapshot());
    let (mut starts, mut moves) = (ground.in_space(&positions)?, directions(&moves, handle.up));
    let mut position = PositionField::named(out, "position")?;
    borrow!(out: footing.values, normal.vectors, layer.indices);
    borrow!(out: material.values, wall.values, ceiling.values);
    let (mut footing, mut layer) = (Staged::new(footing), Staged::new(layer));
    let (mut position, mut normal) = (position.staged(ground.site)?, StagedVectors::new(normal));
    ground.query(out.py(), |ground| {
        for lanes in blocks(starts.len()) {
            let mut feet = position.scratch(lanes.len());
            for (column, start) in feet.iter_mut().zip(starts.slices(lanes.clone())) {
                column.copy_from_slice(start);
            }
            let motions = Motions::new(feet, moves.slices(lanes.clone()))
                .with(footing.room(lanes.clone()), Motions::footing)
                .with(normal.room(lanes.clone()), |motions, [x, y, z]| motions.normal(x, y, z))
                .with(layer.room(lanes.clone()), Motions::layer)
                .with(material.get_mut(lanes.clone()), Motions::material)
                .with(wall.get_mut(lanes.clone()), Motions::wall)
                .with(ceiling.get_mut(lanes.clone()), Motions::ceiling);
            character.advance(ground, motions)?;
            footing.store(lanes.clone(), |footing| footing as u8);
            layer.store(lanes.clone(), LayerId::number);
            position.store(lanes.clone(), handle.up);
            normal.store(lanes, handle.up);
        }
        Ok(())
    })
}
