//! glTF as optimisers write it: Draco, meshopt and quantized.

use meshoptimizer_rs::Workspace;
use meshoptimizer_rs::codec::{self, ExpMode, IndexEncoding};
use serde_json::json;

use super::*;
use crate::files::Ridges;
use crate::files::gltf::Gltf;
use crate::files::packed::{EDGEBREAKER, SEQUENTIAL, draco, meshopt};

const RIDGES: Ridges = Ridges { side: 9 };

#[test]
fn quantized_draco_is_read_by_either_method() {
    let expected =
        sorted(triangles(&read("a.glb", Gltf::new(&RIDGES.positions(), &RIDGES.triangles()).glb())));
    for method in [SEQUENTIAL, EDGEBREAKER] {
        // The heights span 32, so that whole numbers are within 2.5e-4 of a level.
        let found = triangles(&read(
            "a.glb",
            draco(&RIDGES.positions(), &RIDGES.triangles(), method, Some(16)).glb(),
        ));
        let rounded =
            found.iter().map(|triangle| triangle.map(|corner| corner.map(|part| (part * 1e3).round() / 1e3)));
        assert_eq!(sorted(rounded.collect()), expected);
    }
}

#[test]
fn packed_data_cannot_outgrow_what_the_document_promises() {
    let mut gltf = draco(&RIDGES.positions(), &RIDGES.triangles(), EDGEBREAKER, Some(16));
    gltf.json["accessors"][1]["count"] = 3.into();
    refusal("a.glb", gltf.glb(), "Draco");
    let mut gltf = meshopt(&CORNERS, &FACE, 0);
    for (count, cause) in
        [(4_000_000_000_u64, "beyond the limit"), (4_000_000, "cannot hold"), (99, "meshopt")]
    {
        gltf.json["bufferViews"][2]["extensions"]["EXT_meshopt_compression"]["count"] = count.into();
        refusal("a.glb", gltf.glb(), cause);
    }
}

#[test]
fn meshopts_filters_and_index_sequences_are_undone() {
    let work = &mut Workspace::default();
    let mut gltf = meshopt(&CORNERS, &FACE, 1);
    let exponential =
        codec::encode_filter_exp(3, 12, 15, CORNERS.as_flattened(), ExpMode::Separate, work).unwrap();
    let quaternion = codec::encode_filter_quat(1, 8, 16, &[0., 1., 0., 0.], work).unwrap();
    let octahedral = codec::encode_filter_oct(1, 8, 16, &[0., 1., 0., 0.], work).unwrap();
    let sequence = codec::encode_index_sequence(&FACE[0], IndexEncoding::DEFAULT, work).unwrap();
    let views = [
        gltf.add_packed_vertices(&exponential, 12, "EXPONENTIAL", 1),
        gltf.add_packed(&sequence, [3, 2], ["INDICES", "NONE"], 1),
        gltf.add_packed_vertices(&quaternion, 8, "QUATERNION", 1),
        gltf.add_packed_vertices(&octahedral, 8, "OCTAHEDRAL", 1),
    ];
    gltf.json["accessors"] = json!([
        {"bufferView": views[0], "componentType": 5126, "type": "VEC3", "count": 3},
        {"bufferView": views[1], "componentType": 5123, "type": "SCALAR", "count": 3},
        {"bufferView": views[2], "componentType": 5122, "normalized": true, "type": "VEC4", "count": 1},
        {"bufferView": views[3], "componentType": 5122, "normalized": true, "type": "VEC3", "count": 1},
    ]);
    gltf.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": {"ROTATION": 2, "TRANSLATION": 3}}});
    assert_near(&triangles(&read("a.glb", gltf.glb())), &[CORNERS.map(|[x, _, z]| [-x, 1., -z])]);
}

#[test]
fn an_extension_that_is_not_required_leaves_the_plain_data_to_read() {
    let mut gltf = Gltf::new(&CORNERS, &FACE);
    gltf.json["meshes"][0]["primitives"][0]["extensions"] =
        json!({"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}});
    gltf.json["bufferViews"][0]["extensions"] = json!({"EXT_meshopt_compression":
        {"buffer": 0, "byteLength": 1, "byteStride": 12, "count": 3, "mode": "ATTRIBUTES"}});
    assert_eq!(triangles(&read("a.glb", gltf.glb())), [CORNERS]);
}

#[test]
fn integer_positions_are_whole_or_shares_of_their_highest_value() {
    let shorts = |value: u16| [0, 0, 0, 0, 0, 0, value, 0, value, 0, 0, 0].map(u16::to_le_bytes).concat();
    let bytes = |value: u8| vec![0, 0, 0, 0, 0, 0, value, 0, value, 0, 0, 0];
    for (kind, data, whole, share) in [
        (5120, bytes(0x80), -128., -1.),
        (5121, bytes(51), 51., 0.2),
        (5122, shorts(0x7FFF), 32767., 1.),
        (5123, shorts(0xFFFF), 65535., 1.),
    ] {
        for (is_normalized, size) in [(false, whole), (true, share)] {
            let mut gltf = Gltf::new(&[], &FACE);
            let view = gltf.add_view(&data);
            gltf.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
            gltf.json["bufferViews"][view]["byteStride"] = (data.len() / 3).into();
            gltf.json["accessors"][0] = json!(
                {"bufferView": view, "componentType": kind, "normalized": is_normalized, "type": "VEC3", "count": 3});
            assert_eq!(
                triangles(&read("a.glb", gltf.glb())),
                [CORNERS.map(|corner| corner.map(|part| part * size))]
            );
        }
    }
}
