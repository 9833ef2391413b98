//! glTF and GLB.

use std::fs;

use groundline_formats::{FileErrorKind, Place};
use serde_json::{Value, json};

use super::*;
use crate::files::float_bytes;
use crate::files::gltf::Gltf;

fn triangle(change: impl FnOnce(&mut Value)) -> Vec<u8> {
    let mut gltf = Gltf::new(&CORNERS, &FACE);
    change(&mut gltf.json);
    gltf.glb()
}

#[test]
fn nodes_place_and_name_their_meshes() {
    let half = 0.5_f64.sqrt();
    let nodes = json!([
        {"children": [1, 2], "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,5,0,1]},
        {"name": "ramp", "mesh": 0, "translation": [10, 0, 0], "rotation": [0, half, 0, half], "scale": [2, 2, 2]},
        {"mesh": 0, "scale": [-1, 1, 1]},
        {"name": "not in the scene", "mesh": 0},
    ]);
    let data = read("a.glb", triangle(|json| json["nodes"] = nodes));
    let (turned, mirrored) =
        ([[10., 5., 0.], [12., 5., 0.], [10., 5., -2.]], [[0., 5., 0.], [-1., 5., 0.], [0., 5., 1.]]);
    assert_near(&triangles(&data), &[turned, mirrored]);
    assert_eq!(names(&data), ["ramp", "mesh"]);
}

#[test]
fn strips_and_fans_face_one_way_and_lines_are_no_ground() {
    let strip = [[0., 0., 0.], [0., 0., 1.], [1., 0., 0.], [1., 0., 1.]];
    for (mode, corners) in [(5, strip), (6, [0, 1, 3, 2].map(|index| strip[index]))] {
        let mut gltf = Gltf::new(&corners, &[]);
        gltf.json["meshes"][0]["primitives"] =
            [mode, 1].map(|mode| json!({"attributes": {"POSITION": 0}, "mode": mode})).into();
        assert_eq!(
            triangles(&read("a.glb", gltf.glb())).into_iter().map(plan_area).collect::<Vec<_>>(),
            [0.5, 0.5]
        );
    }
}

#[test]
fn interleaved_positions_and_narrow_indices_are_read() {
    for (component_type, indices) in [(5121, &[0, 1, 2][..]), (5123, &[0, 0, 1, 0, 2, 0])] {
        let mut gltf = Gltf::new(&[], &FACE);
        let view = gltf.add_view(&float_bytes(CORNERS.map(|[x, y, z]| [9., x, y, z]).as_flattened()));
        gltf.json["bufferViews"][view]["byteStride"] = 16.into();
        gltf.json["accessors"] = json!([
            {"bufferView": view, "byteOffset": 4, "componentType": 5126, "type": "VEC3", "count": 3},
            {"bufferView": gltf.add_view(indices), "componentType": component_type, "type": "SCALAR", "count": 3},
        ]);
        assert_eq!(triangles(&read("a.glb", gltf.glb())), [CORNERS]);
    }
}

/// A triangle whose last vertex is raised by a sparse accessor, drawn at each of its own vertices.
pub fn sparse_and_instanced() -> Gltf {
    let mut gltf = Gltf::new(&CORNERS, &FACE);
    let (indices, values) = (gltf.add_view(&[2]), gltf.add_view(&float_bytes(&[1., 7., 0.])));
    gltf.json["accessors"][0]["sparse"] = json!({"count": 1, "indices": {"bufferView": indices, "componentType": 5121}, "values": {"bufferView": values}});
    gltf.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}});
    gltf
}

#[test]
fn sparse_accessors_and_gpu_instances_are_applied() {
    let mut gltf = sparse_and_instanced();
    let last_corners =
        |gltf: &Gltf| triangles(&read("a.glb", gltf.glb())).iter().map(|t| t[2]).collect::<Vec<_>>();
    assert_eq!(last_corners(&gltf), [[1., 7., 0.], [1., 7., 1.], [2., 14., 0.]]);
    gltf.json["accessors"][0]["bufferView"] = Value::Null;
    assert_eq!(last_corners(&gltf), [[1., 7., 0.], [1., 7., 0.], [2., 14., 0.]]);
    gltf.json["accessors"][0]["count"] = 3_000_000.into();
    refusal("a.glb", gltf.glb(), "no data");
    gltf.json["accessors"][0]["count"] = 2.into();
    refusal("a.glb", gltf.glb(), "sparse indices");
}

#[test]
fn textures_cannot_refuse_a_file_but_unknown_geometry_does_by_name() {
    let textured = triangle(|json| {
        json["extensionsRequired"] = json!(["KHR_texture_basisu", "KHR_materials_unlit"]);
        json["images"] = json!([{"uri": "missing.png"}]);
        json["textures"] = json!([{}]);
    });
    assert_eq!(triangles(&read("a.glb", textured)), [CORNERS]);
    let error =
        refusal("a.glb", triangle(|json| json["extensionsRequired"] = json!(["EXT_voxels"])), "EXT_voxels");
    assert_eq!(error.kind(), FileErrorKind::Unsupported);
    refusal("a.gltf", r#"{"asset": {"version": "1.0"}, "nodes": {}}"#, "only glTF 2");
}

#[test]
fn whole_numbers_may_have_a_point_and_an_accessor_no_data() {
    fn to_reals(value: &mut Value) {
        match value {
            Value::Number(number) => *value = number.as_f64().into(),
            Value::Array(values) => values.iter_mut().for_each(to_reals),
            Value::Object(values) => values.values_mut().for_each(to_reals),
            _ => {}
        }
    }
    let mut gltf = sparse_and_instanced();
    let expected = triangles(&read("a.glb", gltf.glb()));
    to_reals(&mut gltf.json);
    assert_eq!(triangles(&read("a.glb", gltf.glb())), expected);
    refusal("a.glb", triangle(|json| json["nodes"][0]["mesh"] = 0.5.into()), "0.5");
    let zeros = triangle(|json| json["accessors"][0]["bufferView"] = Value::Null);
    assert_eq!(triangles(&read("a.glb", zeros)), [[[0.; 3]; 3]]);
}

#[test]
fn hidden_nodes_are_left_out_if_the_file_requires_it() {
    let visible = |visible: bool| json!({"KHR_node_visibility": {"visible": visible}});
    for (required, kept, fate) in [(json!(["KHR_node_visibility"]), 1, "left out"), (json!([]), 3, "kept")] {
        let file = triangle(|json| {
            json["extensionsRequired"] = required;
            json["nodes"] = json!([
                {"mesh": 0, "children": [1]},
                {"mesh": 0, "children": [2], "extensions": visible(false)},
                {"mesh": 0, "extensions": visible(true)},
            ]);
        });
        let data = read("a.glb", file);
        assert_eq!((triangles(&data).len(), warning(&data, fate)), (kept, None));
    }
}

#[test]
fn every_index_and_range_is_checked() {
    let faults = [
        ("/accessors/0/count", json!(2), "vertex 2"),
        ("/accessors/0/count", json!(4_000_000_000_u32), "do not fit"),
        ("/accessors/1/count", json!(2), "whole triangles"),
        ("/accessors/1/count", json!(300_000_000), "beyond the limit"),
        ("/accessors/0/type", json!("VEC2"), "VEC3"),
        ("/accessors/0/bufferView", json!(9), "buffer view 9"),
        ("/bufferViews/0/byteOffset", json!(u32::MAX), "cut short"),
        ("/bufferViews/0/buffer", json!(1), "buffer 1"),
        ("/meshes/0/primitives/0/indices", json!(9), "accessor 9"),
        ("/nodes/0", json!({"mesh": 1}), "mesh 1"),
        ("/nodes/0", json!({"children": [1]}), "node 1"),
        ("/nodes/0", json!({"children": [0]}), "contains itself"),
        ("/scenes/0/nodes/0", json!(5), "node 5"),
    ];
    for (pointer, value, cause) in faults {
        refusal("a.glb", triangle(|json| *json.pointer_mut(pointer).unwrap() = value), cause);
    }
    assert_eq!(refusal("a.gltf", "{\n\"asset\": {},\n\"nodes\": 3}", "JSON").place(), Some(Place::Line(3)));
}

#[test]
fn shared_nodes_cannot_blow_a_file_up() {
    let chain = |length: usize, copies: usize| {
        let links = (1..=length).map(|child| json!({"children": vec![child; copies]}));
        triangle(|json| json["nodes"] = links.chain([json!({"mesh": 0})]).collect())
    };
    assert_eq!(triangles(&read("a.glb", chain(3, 2))).len(), 8);
    refusal("a.glb", chain(24, 2), "instancing");
    refusal("a.glb", chain(100, 2), "triangles are beyond");
    refusal("a.glb", chain(256, 1), "nesting");
}

/// A triangle whose first corner a morph target lifts by 2. Its last corner hangs on two joints, the others on one.
pub fn posed(nodes: serde_json::Value) -> Vec<u8> {
    let mut gltf = Gltf::new(&CORNERS, &FACE);
    let mut accessor = |bytes: &[u8], component: u32, kind: &str, count: usize| {
        let view = gltf.add_view(bytes);
        let all = gltf.json["accessors"].as_array_mut().unwrap();
        all.push(json!({"bufferView": view, "componentType": component, "type": kind, "count": count}));
        all.len() - 1
    };
    let floats = crate::files::float_bytes;
    let lift = accessor(&floats(&[0., 2., 0., 0., 0., 0., 0., 0., 0.]), 5126, "VEC3", 3);
    let joints = accessor(&[0, 1, 0, 0].repeat(3), 5121, "VEC4", 3);
    let weights = accessor(&floats(&[1., 0., 0., 0., 1., 0., 0., 0., 0.5, 0.5, 0., 0.]), 5126, "VEC4", 3);
    let lowered = |y| [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., y, 0., 1.];
    let inverses = accessor(&floats([lowered(0.), lowered(-1.)].as_flattened()), 5126, "MAT4", 2);
    gltf.json["meshes"][0] = json!({"weights": [0.5], "primitives": [{
        "attributes": {"POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights}, "targets": [{"POSITION": lift}],
    }]});
    gltf.json["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": inverses}]);
    (gltf.json["nodes"], gltf.json["scenes"][0]["nodes"]) = (nodes, json!([0, 1]));
    gltf.glb()
}

pub fn skinned() -> Vec<u8> {
    posed(json!([
        {"mesh": 0, "skin": 0, "translation": [50, 50, 50]},
        {"translation": [0, 10, 0], "children": [2]},
        {"translation": [0, 5, 0]},
    ]))
}

#[test]
fn a_mesh_is_morphed_by_its_default_weights_and_stands_where_its_joints_put_it() {
    let levels =
        |file| triangles(&read("a.glb", file)).iter().map(|t| t.map(|[_, y, _]| y)).collect::<Vec<_>>();
    assert_eq!(
        levels(posed(json!([{"mesh": 0}, {"mesh": 0, "weights": [2]}]))),
        [[1., 0., 0.], [4., 0., 0.]]
    );
    assert_eq!(triangles(&read("a.glb", skinned())), [[[0., 11., 0.], [0., 10., 1.], [1., 12., 0.]]]);
    refusal("a.glb", posed(json!([{"mesh": 0, "skin": 0}, {}])), "node 2 does not exist");
}

#[test]
fn what_is_left_out_is_reported() {
    let data = read(
        "a.glb",
        triangle(|json| {
            (json["scenes"], json["scene"]) = (json!([{}, {"nodes": [0]}]), 1.into());
        }),
    );
    warning(&data, "only scene 1");
    assert_eq!(triangles(&read("a.glb", triangle(|json| json["scenes"] = json!([])))), [CORNERS]);
}

#[test]
fn buffers_are_read_only_from_within_the_folder() {
    let (gltf, outer) = (Gltf::new(&CORNERS, &FACE), folder("gltf"));
    let (path, outside) = (outer.join("level/a.gltf"), outer.join("outside.bin"));
    fs::create_dir_all(outer.join("level/data")).unwrap();
    fs::write(outer.join("level/data/my hill.bin"), &gltf.buffer).unwrap();
    fs::write(&outside, &gltf.buffer).unwrap();
    let read_by = |uri: &str| {
        fs::write(&path, gltf.with_uri(uri)).unwrap();
        groundline_formats::read(&path, &Options::new())
    };
    for uri in ["data/my%20hill.bin", "./data\\my hill.bin"] {
        assert_eq!(triangles(&read_by(uri).unwrap()), [CORNERS]);
    }
    let url = format!("file://{}", outside.display());
    let mut escapes = vec!["../outside.bin", "%2E%2E%2Foutside.bin", "data", outside.to_str().unwrap(), &url];
    #[cfg(unix)]
    std::os::unix::fs::symlink(&outside, outer.join("level/link.bin")).unwrap();
    escapes.extend(cfg!(unix).then_some("link.bin"));
    for uri in escapes {
        assert!(read_by(uri).unwrap_err().cause().contains("is not opened"), "{uri}");
    }
    assert!(read_by("missing.bin").unwrap_err().cause().contains("missing.bin"));
    refusal(path.to_str().unwrap(), gltf.with_uri("data/my%20hill.bin"), "another file");
}
