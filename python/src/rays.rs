//! Rays and sight lines.

use groundline::{Hits, LayerId, Ray, Rays, Status};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::builders::With;
use crate::ground::Handle;
use crate::input::{self, Amount, Positions, Rows, block, blocks, scalars};
use crate::output::{Field, PositionField, Staged, StagedVectors, borrow};

/// `curve` is the gravity, and the planet's radius.
#[pyfunction]
pub fn cast(
    handle: &Handle,
    origins: Positions<'_>,
    directions: Rows<'_>,
    length: Amount<'_>,
    radius: Amount<'_>,
    curve: (Option<f32>, Option<f32>),
    out: &Bound<'_, PyDict>,
) -> PyResult<()> {
    let ground = handle.snapshot();
    let (mut origins, mut directions) =
        (ground.in_space(&origins)?, input::directions(&directions, handle.up));
    let [(length, mut lengths), (radius, mut radii)] =
        [&length, &radius].map(|(all, each)| (*all, each.as_ref().map(scalars)));
    let mut point = PositionField::named(out, "point")?;
    borrow!(out: status.values, distance.values, normal.vectors);
    borrow!(out: layer.indices, object.indices, triangle.indices, material.values);
    let (mut status, mut layer) = (Staged::new(status), Staged::new(layer));
    let (mut point, mut normal) = (point.staged(ground.site)?, StagedVectors::new(normal));
    ground.query(out.py(), |ground| {
        for lanes in blocks(origins.len()) {
            let rays = Rays::new(origins.slices(lanes.clone()), directions.slices(lanes.clone()))
                .length(length)
                .radius(radius)
                .with(block(&mut lengths, &lanes), Rays::lengths)
                .with(block(&mut radii, &lanes), Rays::radii)
                .with(curve.0, Rays::gravity)
                .with(curve.1, Rays::planet_radius);
            let hits = Hits::new()
                .with(status.room(lanes.clone()), Hits::status)
                .with(distance.get_mut(lanes.clone()), Hits::distance)
                .with(point.room(lanes.clone()), |hits, [x, y, z]| hits.point(x, y, z))
                .with(normal.room(lanes.clone()), |hits, [x, y, z]| hits.normal(x, y, z))
                .with(layer.room(lanes.clone()), Hits::layer)
                .with(object.get_mut(lanes.clone()), Hits::object)
                .with(triangle.get_mut(lanes.clone()), Hits::triangle)
                .with(material.get_mut(lanes.clone()), Hits::material);
            ground.cast(rays, hits)?;
            status.store(lanes.clone(), |status| status as u8);
            layer.store(lanes.clone(), LayerId::number);
            point.store(lanes.clone(), handle.up);
            normal.store(lanes, handle.up);
        }
        Ok(())
    })
}

#[pyfunction]
pub fn blocked(
    handle: &Handle,
    starts: Positions<'_>,
    ends: Positions<'_>,
    planet_radius: Option<f32>,
    out: &Bound<'_, PyAny>,
) -> PyResult<()> {
    let ground = handle.snapshot();
    let (mut starts, mut ends) = (ground.in_space(&starts)?, ground.in_space(&ends)?);
    let mut field = Field::new(out, "blocked")?;
    let mut status = Staged::new(field.values()?);
    ground.query(out.py(), |ground| {
        for lanes in blocks(starts.len()) {
            let (from, to) = (starts.slices(lanes.clone()), ends.slices(lanes.clone()));
            let found = status.room(lanes.clone()).unwrap_or_default();
            ground.blocked(Rays::between(from, to).with(planet_radius, Rays::planet_radius), found)?;
            // The library refuses a line with equal ends. It is a point, as where a unit looks at itself.
            for (lane, status) in
                found.iter_mut().enumerate().filter(|(_, status)| **status == Status::Invalid)
            {
                let [start, end] = [from, to].map(|parts| parts.map(|part| part[lane]));
                if start == end {
                    *status = ground.try_blocked_one(Ray::new(start, [0.0, 1.0, 0.0]).length(0.0))?;
                }
            }
            // A bool has no room for `Invalid`, and such a line must not pass for clear.
            status.store(lanes, |status| status != Status::Miss);
        }
        Ok(())
    })
}
