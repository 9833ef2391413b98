//! The part of a glTF document that places triangles. Nothing else in it can refuse a file.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::context::{Parsed, malformed, unsupported};
use crate::{FileError, Place, memory};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    pub extensions_required: Vec<String>,
    #[serde(default, deserialize_with = "whole")]
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<Skin>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<View>,
    pub buffers: Vec<Buffer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    #[serde(default, deserialize_with = "whole")]
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub name: Option<String>,
    #[serde(default, deserialize_with = "whole")]
    pub children: Vec<usize>,
    #[serde(default, deserialize_with = "whole")]
    pub mesh: Option<usize>,
    #[serde(default, deserialize_with = "whole")]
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
    #[serde(rename = "KHR_node_visibility")]
    pub visibility: Option<Visibility>,
}

#[derive(Deserialize)]
pub(super) struct Visibility {
    pub visible: Option<bool>,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    pub attributes: Attributes,
}

/// Accessors by their use.
#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct Attributes {
    #[serde(default, deserialize_with = "whole")]
    pub position: Option<usize>,
    #[serde(default, deserialize_with = "whole")]
    pub translation: Option<usize>,
    #[serde(default, deserialize_with = "whole")]
    pub rotation: Option<usize>,
    #[serde(default, deserialize_with = "whole")]
    pub scale: Option<usize>,
    #[serde(default, deserialize_with = "whole")]
    joints_0: Option<usize>,
    #[serde(default, deserialize_with = "whole")]
    weights_0: Option<usize>,
    #[serde(default, deserialize_with = "whole")]
    joints_1: Option<usize>,
    #[serde(default, deserialize_with = "whole")]
    weights_1: Option<usize>,
}

impl Attributes {
    /// The accessors of each set of four joints, and of their weights.
    pub fn influences(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        self.joints_0.zip(self.weights_0).into_iter().chain(self.joints_1.zip(self.weights_1))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Skin {
    #[serde(default, deserialize_with = "whole")]
    pub joints: Vec<usize>,
    #[serde(default, deserialize_with = "whole")]
    pub inverse_bind_matrices: Option<usize>,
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
    #[serde(default, deserialize_with = "whole")]
    pub indices: Option<usize>,
    #[serde(default, deserialize_with = "whole")]
    pub mode: Option<u32>,
    #[serde(default)]
    pub targets: Vec<Attributes>,
    #[serde(default)]
    pub extensions: PrimitiveExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Draco>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Draco {
    #[serde(deserialize_with = "whole")]
    pub buffer_view: usize,
    /// The numbers of the attributes within the Draco data.
    pub attributes: Attributes,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    #[serde(default, deserialize_with = "whole")]
    pub buffer_view: Option<usize>,
    #[serde(default, deserialize_with = "whole")]
    pub byte_offset: usize,
    #[serde(deserialize_with = "whole")]
    pub component_type: u32,
    #[serde(deserialize_with = "whole")]
    pub count: u32,
    #[serde(default)]
    pub normalized: bool,
    #[serde(rename = "type")]
    pub kind: String,
    pub sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    #[serde(deserialize_with = "whole")]
    pub count: u32,
    pub indices: SparsePart,
    pub values: SparsePart,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparsePart {
    #[serde(deserialize_with = "whole")]
    pub buffer_view: usize,
    #[serde(default, deserialize_with = "whole")]
    pub byte_offset: usize,
    #[serde(default, deserialize_with = "whole")]
    pub component_type: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct View {
    #[serde(deserialize_with = "whole")]
    pub buffer: usize,
    #[serde(default, deserialize_with = "whole")]
    pub byte_offset: usize,
    #[serde(deserialize_with = "whole")]
    pub byte_length: usize,
    #[serde(default, deserialize_with = "whole")]
    pub byte_stride: Option<usize>,
    #[serde(default)]
    pub extensions: ViewExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression")]
    pub meshopt: Option<Meshopt>,
    #[serde(rename = "KHR_meshopt_compression")]
    pub ratified_meshopt: Option<Meshopt>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Meshopt {
    #[serde(deserialize_with = "whole")]
    pub buffer: usize,
    #[serde(default, deserialize_with = "whole")]
    pub byte_offset: usize,
    #[serde(deserialize_with = "whole")]
    pub byte_length: usize,
    #[serde(deserialize_with = "whole")]
    pub byte_stride: usize,
    #[serde(deserialize_with = "whole")]
    pub count: usize,
    pub mode: String,
    pub filter: Option<String>,
}

impl Meshopt {
    pub fn unpacked_length(&self) -> u64 {
        (self.count as u64).saturating_mul(self.byte_stride as u64)
    }
}

#[derive(Deserialize)]
pub(super) struct Buffer {
    pub uri: Option<String>,
}

/// JSON has one kind of number, so glTF lets an integer be written as `2.0` or `2e0`.
fn whole<'de, D: Deserializer<'de>, T: DeserializeOwned>(json: D) -> Result<T, D::Error> {
    fn mend(value: &mut Value) {
        match (value.as_f64(), value) {
            (_, Value::Array(values)) => values.iter_mut().for_each(mend),
            (Some(real), value) if value.is_f64() && real as u64 as f64 == real => {
                *value = (real as u64).into()
            }
            _ => {}
        }
    }
    let mut value = Value::deserialize(json)?;
    mend(&mut value);
    T::deserialize(value).map_err(D::Error::custom)
}

impl Document {
    /// Whether the name of a required extension contains `text`.
    pub fn requires(&self, text: &str) -> bool {
        self.extensions_required.iter().any(|name| name.contains(text))
    }

    pub fn parse(json: &[u8]) -> Parsed<Self> {
        // serde cannot fail to allocate. This covers the document and the nodes made of it: a copy of each string,
        // and each object and list item in lists that double.
        let cost = |byte: &u8| match byte {
            b'{' => 1024,
            b',' => 64,
            _ => 2,
        };
        memory::check_free(json.iter().map(cost).fold(0, usize::saturating_add))?;
        let json = String::from_utf8_lossy(json);
        let json = json.trim_end_matches('\0');
        let document = serde_json::from_str::<Self>(json).map_err(|error| refusal(json, &error))?;
        document.check_extensions()?;
        Ok(document)
    }

    fn check_extensions(&self) -> Parsed<()> {
        const HARMLESS: [&str; 9] =
            ["material", "texture", "light", "shader", "technique", "anim", "audio", "xmp", "gpu_instancing"];
        // Draco and meshopt are refused where they are met, if their features are off.
        const READ: [&str; 5] = [
            "KHR_draco_mesh_compression",
            "EXT_meshopt_compression",
            "KHR_meshopt_compression",
            "KHR_mesh_quantization",
            "KHR_node_visibility",
        ];
        let is_needed = |name: &&String| {
            !READ.contains(&name.as_str()) && !HARMLESS.iter().any(|part| name.contains(part))
        };
        let needed: Vec<_> = self.extensions_required.iter().filter(is_needed).take(8).collect();
        if needed.is_empty() {
            return Ok(());
        }
        Err(unsupported(format!("the extensions {needed:?} are not read; export the file without them")))
    }
}

/// glTF 1 has objects where glTF 2 has arrays, so it shows as an error of type.
fn refusal(json: &str, error: &serde_json::Error) -> Box<FileError> {
    let version = |value: Value| value["asset"]["version"].as_str().map(str::to_owned);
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
