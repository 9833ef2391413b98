//! The file readers, on small files that the tests write.

mod arrays;
mod dae;
mod encodings;
mod every_format;
mod files;
mod georeferencing;
mod gltf;
mod held;
mod maps;
#[cfg(target_os = "linux")]
mod memory;
mod mosaics;
mod obj;
mod options;
mod packed_gltf;
mod pictures;
mod raw;
mod stl_ply;
mod systems;
mod three_ds;
mod tiff;
mod x;

use std::path::PathBuf;

use groundline_formats::{FileData, FileError, MapFrame, OptionName, Options};

/// One triangle that faces up.
const CORNERS: [[f32; 3]; 3] = [[0., 0., 0.], [0., 0., 1.], [1., 0., 0.]];
const FACE: [[u32; 3]; 1] = [[0, 1, 2]];

#[track_caller]
fn read_with(name: &str, bytes: impl AsRef<[u8]>, options: Options) -> FileData {
    groundline_formats::read_bytes(bytes.as_ref(), name, &options).unwrap()
}

#[track_caller]
fn read(name: &str, bytes: impl AsRef<[u8]>) -> FileData {
    read_with(name, bytes, Options::new())
}

/// The error, which must name the file and mention `cause`.
#[track_caller]
fn refusal_with(name: &str, bytes: impl AsRef<[u8]>, options: Options, cause: &str) -> FileError {
    let error = *groundline_formats::read_bytes(bytes.as_ref(), name, &options).unwrap_err();
    assert!(error.to_string().starts_with(name) && error.cause().contains(cause), "{error}");
    error
}

#[track_caller]
fn refusal(name: &str, bytes: impl AsRef<[u8]>, cause: &str) -> FileError {
    refusal_with(name, bytes, Options::new(), cause)
}

/// The option of the warning that mentions `text`.
#[track_caller]
fn warning(data: &FileData, text: &str) -> Option<OptionName> {
    let found = data.warnings.iter().find(|note| note.text().contains(text));
    found.unwrap_or_else(|| panic!("no {text:?} in {:?}", data.warnings)).option()
}

fn triangles(data: &FileData) -> Vec<[[f32; 3]; 3]> {
    let objects = data.mesh().unwrap().objects().iter();
    objects
        .flat_map(|object| object.triangles().iter().map(|t| t.map(|i| object.positions()[i as usize])))
        .collect()
}

/// In an order that does not hang on the file's: codecs reorder triangles, and turn their corners round.
fn sorted(mut triangles: Vec<[[f32; 3]; 3]>) -> Vec<[[f32; 3]; 3]> {
    for triangle in &mut triangles {
        let least = (0..3).find(|&first| triangle.iter().all(|other| triangle[first] <= *other));
        triangle.rotate_left(least.unwrap());
    }
    triangles.sort_by(|a, b| a.partial_cmp(b).unwrap());
    triangles
}

fn names(data: &FileData) -> Vec<&str> {
    data.mesh().unwrap().objects().iter().map(|object| object.name()).collect()
}

/// The area seen from above; negative if the triangle faces down.
fn plan_area([a, b, c]: [[f32; 3]; 3]) -> f32 {
    ((b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2])) / 2.0
}

#[track_caller]
fn assert_near(found: &[[[f32; 3]; 3]], expected: &[[[f32; 3]; 3]]) {
    let [found, expected] = [found, expected].map(|triangles| triangles.as_flattened().as_flattened());
    approx::assert_abs_diff_eq!(found, expected, epsilon = 1e-5);
}

/// Stands for NaN in [`heights`], so that lists can be compared.
const HOLE: f32 = f32::INFINITY;

fn heights(data: &FileData) -> Vec<f32> {
    data.heights().unwrap().values().iter().map(|&value| if value.is_nan() { HOLE } else { value }).collect()
}

fn spacing(data: &FileData) -> [f32; 2] {
    data.heights().unwrap().spacing()
}

fn map(data: &FileData) -> MapFrame {
    data.map().unwrap()
}

/// Reads the first of `files`, with the rest beside it.
fn read_among(test: &str, files: &[(&str, &[u8])], options: Options) -> Result<FileData, Box<FileError>> {
    let folder = folder(test);
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.join(name), bytes).unwrap());
    groundline_formats::read(folder.join(files[0].0), &options)
}

/// The option of an error that mentions `cause`.
#[track_caller]
fn failure(result: Result<FileData, Box<FileError>>, cause: &str) -> Option<OptionName> {
    let error = result.unwrap_err();
    assert!(error.cause().contains(cause), "{error}");
    error.option()
}

/// An empty folder for one test.
fn folder(name: &str) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("formats").join(name);
    _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}
