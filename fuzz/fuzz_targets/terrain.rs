//! Adds, moves, edits and removes arbitrary layers, and compares every back end with the reference on the result.

#![no_main]

mod querying;

use std::sync::Arc;

use groundline::{Backend, Ground, HeightGrid, Hit, LayerId, Outside, Ray, Terrain, TriangleMesh};
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use querying::common::scenes::SURFACES;
use querying::float;

fn point(bytes: &mut Unstructured<'_>) -> Result<[f32; 3]> {
    Ok([float(bytes)?, float(bytes)?, float(bytes)?])
}

fn floats(bytes: &mut Unstructured<'_>, count: usize) -> Result<Vec<f32>> {
    (0..count).map(|_| float(bytes)).collect()
}

fn grid(bytes: &mut Unstructured<'_>) -> Result<Option<HeightGrid>> {
    let [columns, rows] = [bytes.int_in_range(2..=6)?, bytes.int_in_range(2..=3)?];
    let builder =
        HeightGrid::builder(columns, rows).spacing(float(bytes)?, float(bytes)?).origin(point(bytes)?);
    let builder =
        builder.surface(*bytes.choose(&SURFACES)?).outside(*bytes.choose(&[Outside::Miss, Outside::Clamp])?);
    Ok(builder.build(&floats(bytes, columns * rows)?).ok())
}

fn mesh(bytes: &mut Unstructured<'_>) -> Result<Option<TriangleMesh>> {
    let positions = (0..5).map(|_| point(bytes)).collect::<Result<Vec<_>>>()?;
    let builder =
        TriangleMesh::builder().object("", &positions, &[[0, 1, 2], [0, 2, 3], [0, 4, 3], [0, 2, 4]]);
    Ok(builder.crease_angle(*bytes.choose(&[0.0, 1.0, 3.0])?).build().ok())
}

/// One change, which may be refused. The handle may be stale.
fn change(bytes: &mut Unstructured<'_>, terrain: &mut Terrain, layer: LayerId) -> Result<Option<LayerId>> {
    let offset = point(bytes)?;
    let [column, row, width, depth] = bytes.arbitrary::<[u8; 4]>()?.map(|value| usize::from(value % 4));
    let (columns, rows) = (column..column + width, row..row + depth);
    let _ = match bytes.int_in_range(0..=9)? {
        0 => return Ok(grid(bytes)?.and_then(|grid| terrain.add_grid("", grid, offset).ok())),
        1 => return Ok(mesh(bytes)?.and_then(|mesh| terrain.add_mesh("", mesh, offset).ok())),
        2 => terrain.remove(layer).map(drop),
        3 => terrain.set_offset(layer, offset),
        4 => terrain.set_enabled(layer, bytes.arbitrary()?),
        5 => terrain.set_heights(layer, columns, rows, &floats(bytes, width * depth)?),
        6 => terrain.set_cut_cells(layer, columns, rows, &bytes.arbitrary::<[bool; 9]>()?[..width * depth]),
        _ => return Ok(copy_beside(terrain, layer, [column % 2, row % 2])),
    };
    Ok(None)
}

/// Places a layer's ground again, whole widths of it further along x and z.
fn copy_beside(terrain: &mut Terrain, layer: LayerId, [x, z]: [usize; 2]) -> Option<LayerId> {
    let layer = terrain.layer(layer).ok()?.clone();
    let bounds = layer.bounds()?;
    let offset = [0, 1, 2]
        .map(|axis| layer.offset()[axis] + [x, 0, z][axis] as f32 * (bounds.max[axis] - bounds.min[axis]));
    match layer.grid() {
        Some(grid) => terrain.add_grid("", Arc::clone(grid), offset).ok(),
        None => terrain.add_mesh("", Arc::clone(layer.mesh()?), offset).ok(),
    }
}

fn compare_casts(ground: &dyn Ground, ray: Ray, radius: f32) {
    let answers = |backend| {
        let (ray, mut all) = (ray.backend(backend), [Hit::default(); 3]);
        ground.cast_all(ray, &mut all).unwrap();
        let first = ground.cast_one(ray);
        assert_eq!(ground.blocked_one(ray), first.status, "{ray:?}");
        format!("{:?}", (first, all, ground.cast_one(ray.radius(radius))))
    };
    let expected = answers(Backend::Reference);
    Backend::available()
        .skip(1)
        .for_each(|backend| assert_eq!(answers(backend), expected, "{ray:?}, {radius}"));
}

fn build_and_query(bytes: &mut Unstructured<'_>) -> Result<()> {
    let (mut terrain, mut handles) = (Terrain::new(), vec![LayerId::NONE]);
    for _ in 0..bytes.int_in_range(1..=40)? {
        let layer = *bytes.choose(&handles)?;
        handles.extend(change(bytes, &mut terrain, layer)?);
    }
    let boxes = terrain.layers().filter_map(|layer| layer.bounds());
    let landmarks: Vec<_> = boxes.flat_map(|bounds| [bounds.min, bounds.max]).chain([[0.0; 3]]).collect();
    let left_out = [*bytes.choose(&handles)?];
    let ground: Box<dyn Ground> = match terrain.except(&left_out) {
        Ok(selection) => Box::new(selection),
        Err(_) => Box::new(&terrain),
    };
    let (from, to) = (point(bytes)?, *bytes.choose(&landmarks)?);
    compare_casts(&ground, Ray::between(from, to), float(bytes)?);
    compare_casts(&ground, Ray::new(to, from), float(bytes)?);
    querying::check(bytes, &ground, &landmarks)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = build_and_query(&mut Unstructured::new(bytes));
});
