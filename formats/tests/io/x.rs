//! DirectX .x.

use groundline_formats::Place;

use super::*;
use crate::files::x::{compress, from_blocks, mesh, text};

fn triangle(name: &str) -> String {
    mesh(name, &CORNERS, &FACE)
}

fn matrix(rows: &str, translation: &str) -> String {
    format!("FrameTransformMatrix {{ {}, 0, {translation}, 1;; }}", rows.replace(';', ", 0,"))
}

/// Templates, comments, strings and references that must all be skipped, around nested frames.
pub fn scene() -> String {
    let (turn, shift) = (matrix("0,0,-1; 0,1,0; 1,0,0", "0,5,0"), matrix("1,0,0; 0,1,0; 0,0,1", "10,0,0"));
    let skipped =
        "MeshMaterialList { 1;1;0;; { stone } Material { TextureFilename { \"a}//b#.png\"; } } }\n}";
    let (inner, second) = (triangle("slab").replace('}', skipped), triangle(""));
    format!(
        "template Mesh {{ <3D82AB44-62DA-11cf-AB39-0020AF71E433> DWORD n; array Vector v[n]; [...] }}
        // Frame {{
        # }}
        Frame 3rd floor {{ {turn} Frame {{ {inner} {shift} }} }}
        {second}
        AnimationSet {{ Animation {{ {{ slab }} }} }}"
    )
}

#[test]
fn frames_apply_the_child_first_and_roots_may_be_many() {
    let data = read("a.x", text(&scene()));
    assert_eq!(triangles(&data), [[[0., 5., -10.], [1., 5., -10.], [0., 5., -11.]], CORNERS]);
    assert_eq!(names(&data), ["3rd floor/slab", ""]);
    assert_eq!(data.warnings, []);
    let saved = [b"\xEF\xBB\xBF\r\n", &text(&scene().replace('\n', "\r"))[..]].concat();
    assert_eq!(triangles(&read("a.x", saved)), triangles(&data));
}

#[test]
fn a_mirrored_frame_keeps_its_winding() {
    let data = read(
        "a.x",
        text(&format!("Frame {{ {} {} }}", matrix("-1,0,0; 0,1,0; 0,0,1", "0,0,0"), triangle(""))),
    );
    assert_eq!(triangles(&data), [[[0., 0., 0.], [0., 0., 1.], [-1., 0., 0.]]]);
}

#[test]
fn a_mesh_appears_in_each_frame_that_refers_to_it_and_nowhere_else() {
    let frame =
        |y| format!("Frame at{y} {{ {} {{ tile }} }}", matrix("1,0,0; 0,1,0; 0,0,1", &format!("0,{y},0")));
    let data = read("a.x", text(&[frame(1), triangle("tile"), frame(2)].concat()));
    assert_eq!(triangles(&data).iter().map(|corners| corners[0][1]).collect::<Vec<_>>(), [1., 2.]);
    assert_eq!(names(&data), ["at1/tile", "at2/tile"]);
}

#[test]
fn polygons_are_cut_and_patches_are_refused() {
    let data = read("a.x", text("Mesh { 4; 0;0;4;, 1;0;1;, 4;0;0;, 0;0;0;; 2; 4;0,1,2,3;, 2;0,1;; }"));
    assert_eq!(triangles(&data).into_iter().map(plan_area).collect::<Vec<_>>(), [2., 2.]);
    refusal("a.x", text(&(triangle("") + "PatchMesh9 { }")), "patch mesh");
}

#[test]
fn a_skinned_mesh_stands_where_its_bones_put_it() {
    let raised = |y| matrix("1,0,0; 0,1,0; 0,0,1", &format!("0,{y},0"));
    let bone = |name, weights, y| {
        format!("SkinWeights {{ \"{name}\"; {weights}; 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,{y},0,1;; }}")
    };
    let file = |bones: &[String]| {
        let mesh = triangle("deck").replace('}', &(bones.concat() + "}"));
        let skeleton = format!("Frame hip {{ {} Frame knee {{ {} }} }}", raised(10), raised(20));
        text(&format!("Frame model {{ {} {mesh} }} {skeleton}", raised(100)))
    };
    // The first vertex follows the hip, the second is mostly the knee's, and the third has no weight.
    let data = read("a.x", file(&[bone("hip", "2; 0,1; 1,0.25", -2), bone("knee", "1; 1; 0.75", -6)]));
    assert_eq!(triangles(&data), [[[0., 8., 0.], [0., 20., 1.], [1., 100., 0.]]]);
    assert_eq!(data.warnings, []);
    refusal("a.x", file(&[bone("toe", "1; 0; 1", 0)]), "\"toe\", which is no frame");
    refusal("a.x", file(&[bone("hip", "1; 3; 1", 0)]), "a bone uses vertex 3");
}

#[test]
fn a_compressed_block_may_refer_to_the_block_before() {
    let plain = text("Mesh{3;0;0;0;0;0;1;1;0;0;1;3;0,1,");
    let first = miniz_oxide::deflate::compress_to_vec(&plain[16..], 6);
    // One block with fixed codes: copy 3 bytes from 4 back, which is "0,1" again.
    let repeat = vec![0x03, 0x62, 0x00];
    let last = miniz_oxide::deflate::compress_to_vec(b"}", 6);
    // The face is 0, 1, 0, and the rest of the copy is one number too many.
    let file = from_blocks(&plain, &[(plain.len() - 16, first), (3, repeat), (1, last)]);
    refusal("a.x", file, "(the counts before it may be wrong), but found \"1\"");
}

#[test]
fn errors_give_the_line_or_offset() {
    let line = |body: &str, cause| refusal("a.x", text(body), cause).place();
    assert_eq!(line(&triangle("").replace("3;0,1,2", "3;0,1,3"), "vertex 3"), Some(Place::Line(8)));
    assert_eq!(line("Mesh {\n4000000000;\n1;2;3;\n}", "expected a finite number"), Some(Place::Line(5)));
    assert_eq!(line("Mesh { 1.5; }", "a count"), Some(Place::Line(2)));
    line("Frame {", "cut short");
    line(&format!("Frame\u{A0}a {{ {} }}", triangle("")), "expected a block");
    assert_eq!(refusal("a.x", b"xof 0303bin 0032\x63\0", "99").place(), Some(Place::Offset(16)));
    refusal("a.x", b"xof 0303bin 0032\x07\0\xFF\xFF\xFF\xFF", "cut short");
    refusal("a.x", "xof 0303txt 0016", "float width");
}

#[test]
fn nesting_instancing_and_compression_stay_within_the_limits() {
    let nested = |depth| text(&format!("{}{}{}", "Frame{".repeat(depth), triangle(""), "}".repeat(depth)));
    assert_eq!(triangles(&read("a.x", nested(256))), [CORNERS]);
    assert_eq!(refusal("a.x", nested(257), "nesting").option(), Some(OptionName::MaxDepth));
    assert_eq!(triangles(&read_with("a.x", nested(50_000), Options::new().max_depth(usize::MAX))), [CORNERS]);

    let doubling: String = (0..80).map(|k| format!("Frame f{} {{ {{f{k}}} {{f{k}}} }}", k + 1)).collect();
    refusal("a.x", text(&(triangle("f0") + &doubling)), "triangles are beyond");
    refusal("a.x", text("Frame top { {a} } Frame a { {b} } Frame b { {a} }"), "contains itself");
    refusal(
        "a.x",
        text(&format!("{} Frame a {{ {{a}} {} }}", triangle(""), triangle(""))),
        "contains itself",
    );

    let padded = compress(&text(&(triangle("") + &" ".repeat(200_000))));
    assert!(padded.len() < 10_000);
    refusal_with("a.x", padded, Options::new().max_bytes(100_000), "bytes are beyond");
}
