//! Builds an arbitrary mesh, and compares every back end with the reference on it.

#![no_main]

mod querying;

use groundline::{TriangleMesh, Winding};
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use querying::float;

fn build_and_query(bytes: &mut Unstructured<'_>) -> Result<()> {
    let scale = *bytes.choose(&[1.0, 1.0, 1e-20, 1e-42, 1e16])?;
    let mut positions = vec![[0.0; 3]; bytes.int_in_range(3..=32)?];
    for part in positions.as_flattened_mut() {
        *part = float(bytes)? * scale;
    }
    let mut triangles = vec![[0; 3]; bytes.int_in_range(1..=80)?];
    for index in triangles.as_flattened_mut() {
        // Now and then out of range.
        *index = u32::from(bytes.arbitrary::<u8>()?);
        *index %= if *index == 255 { 256 } else { positions.len() as u32 };
    }
    let (front, back) = triangles.split_at(bytes.choose_index(triangles.len())?);
    let mut builder =
        TriangleMesh::builder().object("front", &positions, front).object("back", &positions, back);
    builder = match bytes.int_in_range(0..=7)? {
        4 => builder.floor_objects_containing("back"),
        5 => builder.floor_max_slope(float(bytes)?),
        6 => builder.floor_winding(Winding::Clockwise),
        7 => builder.floor_winding(Winding::Either),
        _ => builder,
    };
    let Ok(mesh) = builder.build() else { return Ok(()) };
    let corners: Vec<_> = triangles.as_flattened().iter().map(|&index| positions[index as usize]).collect();
    querying::check(bytes, &mesh, &corners)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = build_and_query(&mut Unstructured::new(bytes));
});
