//! Writes glTF files whose geometry is packed with Draco or meshopt.

use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshEncoder, PointAttribute,
};
use meshoptimizer_rs::Workspace;
use meshoptimizer_rs::codec::{self, IndexEncoding, VertexEncoding};
use serde_json::json;

use super::float_bytes;
use super::gltf::Gltf;

pub const SEQUENTIAL: i32 = 0;
pub const EDGEBREAKER: i32 = 1;

/// Quantized to `bits`, or exact.
pub fn draco(positions: &[[f32; 3]], triangles: &[[u32; 3]], method: i32, bits: Option<i32>) -> Gltf {
    let (mut mesh, mut attribute) = (Mesh::new(), PointAttribute::new());
    attribute.init(GeometryAttributeType::Position, 3, DataType::Float32, false, positions.len());
    attribute.buffer_mut().write(0, &float_bytes(positions.as_flattened()));
    mesh.set_num_points(positions.len());
    mesh.add_attribute(attribute);
    mesh.set_num_faces(triangles.len());
    mesh.set_faces_from_flat_indices(triangles.as_flattened());
    let (mut encoder, mut options, mut packed) =
        (MeshEncoder::new(), EncoderOptions::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    options.set_encoding_method(method);
    if let Some(bits) = bits {
        options.set_attribute_int(0, "quantization_bits", bits);
    }
    encoder.encode(&options, &mut packed).unwrap();

    let mut gltf = Gltf::new(&[], &[]);
    gltf.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    gltf.json["accessors"] = json!([
        {"componentType": 5126, "type": "VEC3", "count": positions.len()},
        {"componentType": 5125, "type": "SCALAR", "count": 3 * triangles.len()},
    ]);
    gltf.json["meshes"][0]["primitives"][0]["extensions"] = json!({"KHR_draco_mesh_compression":
        {"bufferView": gltf.add_view(packed.data()), "attributes": {"POSITION": 0}}});
    gltf
}

/// The older name of the extension has version 0 of the vertex codec, and the newer one version 1.
pub const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

pub fn meshopt(positions: &[[f32; 3]], triangles: &[[u32; 3]], version: u8) -> Gltf {
    let mut gltf = Gltf::new(&[], &[]);
    gltf.json["extensionsRequired"] = json!([MESHOPT[usize::from(version)]]);
    let indices = triangles.as_flattened();
    let packed =
        codec::encode_index_buffer(indices, IndexEncoding::DEFAULT, &mut Workspace::default()).unwrap();
    let views = [
        gltf.add_packed_vertices(&float_bytes(positions.as_flattened()), 12, "NONE", version),
        gltf.add_packed(&packed, [indices.len(), 4], ["TRIANGLES", "NONE"], version),
    ];
    for (accessor, count) in [positions.len(), indices.len()].into_iter().enumerate() {
        gltf.json["accessors"][accessor]["bufferView"] = views[accessor].into();
        gltf.json["accessors"][accessor]["count"] = count.into();
    }
    gltf
}

impl Gltf {
    pub fn add_packed_vertices(&mut self, bytes: &[u8], stride: usize, filter: &str, version: u8) -> usize {
        let (count, encoding) = (bytes.len() / stride, VertexEncoding::new(version, 2).unwrap());
        let packed = codec::encode_vertex_buffer(bytes, count, stride, encoding, &mut Workspace::default());
        self.add_packed(&packed.unwrap(), [count, stride], ["ATTRIBUTES", filter], version)
    }

    /// The view itself lies in a buffer that has no data.
    pub fn add_packed(
        &mut self,
        packed: &[u8],
        [count, stride]: [usize; 2],
        [mode, filter]: [&str; 2],
        version: u8,
    ) -> usize {
        let index = self.add_view(packed);
        let mut extension = self.json["bufferViews"][index].take();
        (extension["count"], extension["byteStride"]) = (count.into(), stride.into());
        (extension["mode"], extension["filter"]) = (mode.into(), filter.into());
        self.json["buffers"] = json!([self.json["buffers"][0], {}]);
        self.json["bufferViews"][index] = json!({
            "buffer": 1, "byteLength": count * stride, "extensions": {MESHOPT[usize::from(version)]: extension}});
        index
    }
}
