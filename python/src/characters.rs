//! Moves characters, and finds room for them.

use std::ops::Range;

use groundline::{Bodies, Character, ColumnMut, Motions};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::builders::With;
use crate::ground::Handle;
use crate::input::{Input, Positions, Rows, block, blocks, directions, scalars};
use crate::output::{Field, PositionField, StagedVectors, borrow};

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

/// Each unit's own radius and height.
#[derive(FromPyObject)]
pub struct Sizes<'py>(Option<Rows<'py>>, Option<Rows<'py>>);

pub struct SizeInputs<'a> {
    radii: Option<Input<'a, 1>>,
    heights: Option<Input<'a, 1>>,
}

impl Sizes<'_> {
    pub fn inputs(&self) -> SizeInputs<'_> {
        SizeInputs { radii: self.0.as_ref().map(scalars), heights: self.1.as_ref().map(scalars) }
    }
}

impl SizeInputs<'_> {
    /// A block of units, which have the given radius and height unless they have their own.
    pub fn bodies<'a>(
        &'a mut self,
        feet: [&'a [f32]; 3],
        [radius, height]: [f32; 2],
        lanes: &Range<usize>,
    ) -> Bodies<'a> {
        Bodies::new(feet, radius, height)
            .with(block(&mut self.radii, lanes), Bodies::radii)
            .with(block(&mut self.heights, lanes), Bodies::heights)
    }
}

/// `rides` holds the layer that each stood on, and how far that has moved under it.
#[pyfunction]
pub fn advance(
    handle: &Handle,
    character: PyCharacter,
    positions: Positions<'_>,
    moves: Rows<'_>,
    sizes: Sizes<'_>,
    rides: Option<(PyReadonlyArray1<'_, i32>, Rows<'_>)>,
    out: &Bound<'_, PyDict>,
) -> PyResult<()> {
    let (character, ground, mut sizes) = (Character::from(character), handle.snapshot(), sizes.inputs());
    let (mut starts, mut moves) = (ground.in_space(&positions)?, directions(&moves, handle.up));
    let platforms = rides.as_ref().map(|(platforms, _)| platforms.as_slice()).transpose()?;
    let mut carry = rides.as_ref().map(|(_, by)| directions(by, handle.up));
    let mut position = PositionField::named(out, "position")?;
    borrow!(out: footing.values, normal.vectors, layer.indices, material.values, wall.values, ceiling.values);
    borrow!(out: contact_normal.vectors, contact_layer.indices, contact_object.indices);
    let (mut position, mut layers) = (position.staged(ground.site)?, Vec::new());
    let (mut normal, mut contact_normal) = (StagedVectors::new(normal), StagedVectors::new(contact_normal));
    ground.query(out.py(), |ground| {
        for lanes in blocks(starts.len()) {
            let mut feet = position.scratch(lanes.len());
            for (column, start) in feet.iter_mut().zip(starts.slices(lanes.clone())) {
                column.copy_from_slice(start);
            }
            // The library reads the platforms from the column that it writes the layers to.
            layers.resize(lanes.len(), 0_u32);
            if let Some(platforms) = platforms {
                layers.copy_from_slice(bytemuck::cast_slice(&platforms[lanes.clone()]));
            }
            let needs_layers = platforms.is_some() || !layer.is_empty();
            let motions = Motions::new(feet, moves.slices(lanes.clone()))
                .with(block(&mut sizes.radii, &lanes), Motions::radii)
                .with(block(&mut sizes.heights, &lanes), Motions::heights)
                .with(carry.as_mut().map(|by| by.slices(lanes.clone())), Motions::carry)
                .with(needs_layers.then(|| ColumnMut::new(&mut layers)), Motions::layer_column)
                .with(footing.get_mut(lanes.clone()).map(ColumnMut::new), Motions::footing_column)
                .with(normal.room(lanes.clone()), |motions, [x, y, z]| motions.normal(x, y, z))
                .with(material.get_mut(lanes.clone()), Motions::material)
                .with(wall.get_mut(lanes.clone()), Motions::wall)
                .with(ceiling.get_mut(lanes.clone()), Motions::ceiling)
                .with(contact_normal.room(lanes.clone()), |motions, [x, y, z]| {
                    motions.contact_normal(x, y, z)
                })
                .with(contact_layer.get_mut(lanes.clone()).map(ColumnMut::new), Motions::contact_layer_column)
                .with(contact_object.get_mut(lanes.clone()), Motions::contact_object);
            character.advance(ground, motions)?;
            if let Some(layer) = layer.get_mut(lanes.clone()) {
                layer.copy_from_slice(&layers);
            }
            for vectors in [&mut position, &mut normal, &mut contact_normal] {
                vectors.store(lanes.clone(), handle.up);
            }
        }
        Ok(())
    })
}

#[pyfunction]
pub fn has_room(
    handle: &Handle,
    character: PyCharacter,
    positions: Positions<'_>,
    sizes: Sizes<'_>,
    out: &Bound<'_, PyAny>,
) -> PyResult<()> {
    let (size, ground, mut sizes) = ([character.radius, character.height], handle.snapshot(), sizes.inputs());
    let (character, mut feet) = (Character::from(character), ground.in_space(&positions)?);
    let mut field = Field::new(out, "has_room")?;
    let room = field.values()?;
    ground.query(out.py(), |ground| {
        blocks(feet.len()).try_for_each(|lanes| {
            let bodies = sizes.bodies(feet.slices(lanes.clone()), size, &lanes);
            character.has_room(ground, bodies, &mut room[lanes]).map(drop)
        })
    })
}
