//! What the `read_*` targets require of a reader: no panic, and either an error or sound data within the limits.
//!
//! `.ci/run fuzz` first writes their seeds, with `cargo test --features readers --test io -- --ignored write_fuzz_seeds`.

use groundline_formats::{FileData, Format, Options};

const MAX_COUNT: usize = 1 << 16;

pub fn limited() -> Options {
    Options::new().max_samples(MAX_COUNT as u64).max_triangles(MAX_COUNT as u64).max_bytes(1 << 22)
}

#[allow(dead_code, reason = "some targets read no bytes of a format")]
pub fn check(bytes: &[u8], formats: &[Format]) {
    for options in formats.iter().map(|&format| limited().format(format)).chain([limited()]) {
        groundline_formats::read_bytes(bytes, "N44W072", &options).iter().for_each(check_data);
    }
}

pub fn check_data(data: &FileData) {
    if let Some(mesh) = data.mesh() {
        assert!((1..=MAX_COUNT).contains(&mesh.triangle_count()));
        for object in mesh.objects() {
            assert!(object.positions().as_flattened().iter().all(|coordinate| coordinate.is_finite()));
            let last = object.triangles().as_flattened().iter().max().map(|&index| index as usize + 1);
            assert_eq!(last, Some(object.positions().len()));
        }
    }
    if let Some(heights) = data.heights() {
        let (columns, rows) = (heights.columns(), heights.rows());
        assert!(columns >= 2 && rows >= 2 && columns * rows <= MAX_COUNT);
        assert_eq!(heights.values().len(), columns * rows);
        assert!(heights.values().iter().all(|height| !height.is_infinite()));
        assert!(heights.spacing().iter().all(|&step| step.is_finite() && step > 0.0));
        assert!(heights.map().is_none_or(|map| map.extent().as_flattened().iter().all(|at| !at.is_nan())));
    }
}
