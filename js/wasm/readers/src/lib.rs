//! The compiled half of `groundline/readers`. It gives plain heights or triangles, which the kernel builds from.

mod files;
mod options;

use std::path::PathBuf;

use groundline_formats::{Content, FileData, FileError, MapFrame, Note, OptionName};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

/// A file that has been read.
#[wasm_bindgen]
pub struct Found(FileData, PathBuf);

/// A terrain file and those that go with it.
#[wasm_bindgen]
#[derive(Default)]
pub struct Files(Vec<(PathBuf, Vec<u8>)>);

#[wasm_bindgen]
impl Files {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, name: &str, bytes: Vec<u8>) {
        self.0.push((name.into(), bytes));
    }

    /// `options` is JSON, and so is what it throws.
    pub fn read(self, options: &str) -> Result<Found, JsValue> {
        let options = options::parse(options).map_err(|cause| json!({ "cause": cause }).to_string())?;
        let (name, file) = files::read(self.0, options).map_err(|error| refusal(&error))?;
        Ok(Found(file, name))
    }
}

#[wasm_bindgen]
impl Found {
    /// JSON of all but the large arrays.
    pub fn description(&self) -> String {
        let FileData { format, content, warnings, assumptions } = &self.0;
        let content = match content {
            Content::Heights(grid) => json!({
                "columns": grid.columns(),
                "rows": grid.rows(),
                "spacing": grid.spacing(),
                "origin": grid.origin(),
                "surface": grid.surface_name().unwrap_or("bilinear"),
            }),
            Content::Mesh(mesh) => mesh.objects().iter().map(|object| object.name()).collect(),
        };
        let description = json!({
            "name": self.1.to_string_lossy(),
            "format": format.to_string(),
            "content": content,
            "map": self.0.map().as_ref().map(map),
            "warnings": notes(warnings),
            "assumptions": notes(assumptions),
        });
        description.to_string()
    }

    /// The last use of a heightmap, so that its samples are not copied twice.
    #[wasm_bindgen(js_name = intoHeights)]
    pub fn into_heights(self) -> Vec<f32> {
        if let Content::Heights(grid) = self.0.content { grid.into_values() } else { Vec::new() }
    }

    pub fn positions(&self, object: usize) -> Option<Vec<f32>> {
        Some(self.0.mesh()?.objects()[object].positions().as_flattened().to_vec())
    }

    pub fn indices(&self, object: usize) -> Option<Vec<u32>> {
        Some(self.0.mesh()?.objects()[object].triangles().as_flattened().to_vec())
    }
}

fn notes(notes: &[Note]) -> Value {
    notes
        .iter()
        .map(|note| json!({ "text": note.text(), "option": note.option().map(OptionName::name) }))
        .collect()
}

/// Nothing is reprojected, so a map is an affine transform of the ground. Long steps lose little to rounding.
fn map(map: &MapFrame) -> Value {
    const STEP: f32 = 1_048_576.0;
    let origin = map.to_map([0.0; 2]);
    let axis = |step| [0, 1].map(|part| (map.to_map(step)[part] - origin[part]) / f64::from(STEP));
    json!({ "isGeographic": map.is_geographic(), "origin": origin, "x": axis([STEP, 0.0]), "z": axis([0.0, STEP]) })
}

fn refusal(error: &FileError) -> String {
    let place = error.place().map(|place| format!(", {place}")).unwrap_or_default();
    let cause = format!("{}{place}: {}", error.path().display(), error.cause());
    json!({ "cause": cause, "option": error.option().map(OptionName::name) }).to_string()
}
