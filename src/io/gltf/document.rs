//! The part of a glTF document that places triangles. Nothing else in it can refuse a file.

use serde::Deserialize;

use crate::io::context::{Parsed, malformed, unsupported};
use crate::io::{FileError, Place};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    pub extensions_required: Vec<String>,
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<View>,
    pub buffers: Vec<Buffer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub name: Option<String>,
    pub children: Vec<usize>,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    pub weights: Option<Vec<f64>>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: [f64; 3],
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub extensions: NodeExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    pub attributes: Attributes,
}

/// Accessors by their use.
#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct Attributes {
    pub position: Option<usize>,
    pub translation: Option<usize>,
    pub rotation: Option<usize>,
    pub scale: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Mesh {
    pub name: Option<String>,
    pub primitives: Vec<Primitive>,
    pub weights: Vec<f64>,
}

#[derive(Deserialize)]
pub(super) struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<usize>,
    pub mode: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    pub buffer_view: Option<usize>,
    #[serde(default)]
    pub byte_offset: usize,
    pub component_type: u32,
    pub count: u32,
    #[serde(rename = "type")]
    pub kind: String,
    pub sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    pub count: u32,
    pub indices: SparsePart,
    pub values: SparsePart,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparsePart {
    pub buffer_view: usize,
    #[serde(default)]
    pub byte_offset: usize,
    #[serde(default)]
    pub component_type: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct View {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: Option<usize>,
}

#[derive(Deserialize)]
pub(super) struct Buffer {
    pub uri: Option<String>,
}

impl Document {
    pub fn parse(json: &[u8]) -> Parsed<Self> {
        let json = String::from_utf8_lossy(json);
        let json = json.trim_end_matches('\0');
        let document = serde_json::from_str::<Self>(json).map_err(|error| refusal(json, &error))?;
        document.check_extensions()?;
        Ok(document)
    }

    fn check_extensions(&self) -> Parsed<()> {
        const HARMLESS: [&str; 9] =
            ["material", "texture", "light", "shader", "technique", "anim", "audio", "xmp", "gpu_instancing"];
        let is_needed = |name: &&String| !HARMLESS.iter().any(|part| name.contains(part));
        let needed: Vec<_> = self.extensions_required.iter().filter(is_needed).take(8).collect();
        if needed.is_empty() {
            return Ok(());
        }
        Err(unsupported(format!("the extensions {needed:?} are not read; export the file without them")))
    }
}

/// glTF 1 has objects where glTF 2 has arrays, so it shows as an error of type.
fn refusal(json: &str, error: &serde_json::Error) -> Box<FileError> {
    let version = |value: serde_json::Value| value["asset"]["version"].as_str().map(str::to_owned);
    let version = error.is_data().then(|| serde_json::from_str(json).ok().and_then(version)).flatten();
    if version.is_some_and(|version| version.starts_with(['0', '1'])) {
        return old_version();
    }
    let problem = if error.is_eof() { "cut short" } else { "not valid glTF" };
    malformed(format!("the JSON is {problem}: {error:.200}")).at(Place::Line(error.line() as u64))
}

pub(super) fn old_version() -> Box<FileError> {
    unsupported("only glTF 2 is read; convert the file")
}

/// The element that an index in the document refers to.
pub(super) fn element<'a, T>(list: &'a [T], index: usize, what: &str) -> Parsed<&'a T> {
    list.get(index)
        .ok_or_else(|| malformed(format!("{what} {index} does not exist; there are {}", list.len())))
}
