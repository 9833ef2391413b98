//! Writes glTF and GLB files.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{float_bytes, integer_bytes};

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    /// One node with one mesh. Accessor 0 has the positions and accessor 1 the indices.
    pub fn new(positions: &[[f32; 3]], triangles: &[[u32; 3]]) -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"name": "mesh", "primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": positions.len()},
                {"bufferView": 1, "componentType": 5125, "type": "SCALAR", "count": 3 * triangles.len()},
            ],
            "bufferViews": [],
            "buffers": [{}],
        });
        let mut gltf = Self { json, buffer: Vec::new() };
        gltf.add_view(&float_bytes(positions.as_flattened()));
        gltf.add_view(&integer_bytes(triangles.as_flattened()));
        gltf
    }

    pub fn add_view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = self.buffer.len().into();
        let views = self.json["bufferViews"].as_array_mut().unwrap();
        views.push(view);
        views.len() - 1
    }

    pub fn with_uri(&self, uri: &str) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"][0]["uri"] = uri.into();
        serde_json::to_vec_pretty(&json).unwrap()
    }

    pub fn embedded(&self) -> Vec<u8> {
        self.with_uri(&format!(
            "data:application/octet-stream;base64,{}",
            BASE64_STANDARD.encode(&self.buffer)
        ))
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let [text, data] = [json.len() as u32, self.buffer.len() as u32];
        let header = integer_bytes(&[2, 28 + text + data, text]);
        [b"glTF", &header[..], b"JSON", &json, &data.to_le_bytes(), b"BIN\0", &self.buffer].concat()
    }
}
