//! STL and PLY.

use groundline_formats::{Place, UpAxis};

use super::*;
use crate::files::meshes::{binary_stl, ply, text_stl};

#[test]
fn a_binary_stl_is_told_by_its_length_and_not_by_its_first_word() {
    for header in ["", "solid ground", "solid ground\nfacet normal 0 0 1\n"] {
        assert_eq!(triangles(&read("a.stl", binary_stl(header, &CORNERS, &FACE))), [CORNERS]);
    }
    let file = binary_stl("solid ground", &CORNERS, &[FACE[0]; 2]);
    refusal("a.stl", &file[..file.len() - 1], "promises 2 triangles");
    refusal("a.stl", [&file[..], &[0; 50]].concat(), "50 bytes follow");
    let as_stored = read_with("a.stl", binary_stl("", &CORNERS, &FACE), Options::new().up(UpAxis::Y));
    assert_eq!(triangles(&as_stored)[0][1], [0., -1., 0.]);
}

#[test]
fn each_solid_of_a_text_stl_is_an_object_however_it_was_saved() {
    let text = text_stl("road", &CORNERS, &FACE) + &text_stl("far bank", &CORNERS, &FACE);
    let wide = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms =
        [text.replace('\n', "\r\n"), text.replace('\n', "\r"), text.replace('.', ","), format!("\n {text}")];
    for form in forms.map(String::into_bytes).into_iter().chain([wide]) {
        let data = read("a.stl", form);
        assert_eq!((triangles(&data), names(&data)), (vec![CORNERS; 2], vec!["road", "far bank"]));
    }
    assert_eq!(triangles(&read("a.stl", text.to_uppercase())), [CORNERS; 2]);
}

#[test]
fn stl_errors_give_the_line() {
    let text = text_stl("a", &CORNERS, &FACE);
    for (old, new, line, cause) in [
        ("vertex 1.000", "vertex one", 6, "\"one\""),
        ("vertex 1.000", "vertex", 6, "needs x, y and z"),
        (" endloop", "vertex 1 1 1", 8, "3 vertices"),
        ("outer loop", "v 1 1 1", 3, "does not belong"),
        ("endsolid a\n", "", 8, "cut short"),
    ] {
        let options = Options::new().format(groundline_formats::Format::Stl);
        assert_eq!(
            refusal_with("a.stl", text.replace(old, new), options, cause).place(),
            Some(Place::Line(line))
        );
    }
}

const FORMS: [&str; 3] = ["ascii", "binary_little_endian", "binary_big_endian"];

#[test]
fn ply_polygons_are_cut_and_doubles_keep_their_detail() {
    // A dart, whose fan from the first corner would reach outside it.
    let dart = [[0., 0., 4.], [1., 0., 1.], [4., 0., 0.], [0., 0., 0.]];
    let far = dart.map(|[x, y, z]: [f64; 3]| [x / 64.0 + 5e6, y, z / 64.0]);
    for form in FORMS {
        let options = Options::new().scale([64.0; 3]).offset([-64.0 * 5e6, 0.0, 0.0]);
        let areas: Vec<_> = triangles(&read_with("a.ply", ply(form, &far, &[[0, 1, 2, 3]]), options))
            .into_iter()
            .map(plan_area)
            .collect();
        assert_eq!(areas, [2.0, 2.0], "{form}");
    }
}

#[test]
fn a_ply_header_may_take_any_form_and_other_properties_any_value() {
    let text = "ply\nformat ascii 1.0\ncomment Gel\u{e4}nde\n\nelement face 2\nproperty list uint8 int32 vertex_index\n\
                property list uchar float texcoord\nelement vertex 3\nproperty float32 Z\nproperty int y\n\
                property float x\nproperty float scalar_Illuminance_(PCV)\nend_header\n\
                3 0 1 2 2 0.5 nan\n2 0 1 0\n0 0 0 nan\n1. 0 0 -nan(ind)\n\n0 0 +1e0 1\n";
    let latin_1 = text.chars().map(|c| c as u8).collect();
    for form in [text.into(), text.replace('\n', "\r\n").into_bytes(), text.to_uppercase().into(), latin_1] {
        let data = read("a.ply", form);
        assert_eq!((triangles(&data), warning(&data, "under 3 corners")), (vec![CORNERS], None));
    }
}

#[test]
fn ply_errors_name_the_cause_and_the_place() {
    let text = String::from_utf8(ply("ascii", &CORNERS, &FACE)).unwrap();
    for (old, new, line, cause) in [
        ("double y", "real y", 6, "does not belong"),
        ("9 1 0 0", "9 1 0", 16, "properties of element vertex"),
        ("9 1 0 0", "9 1 0 0 0", 16, "properties of element vertex"),
        ("3 0 1 2", "3 0 -1 2", 17, "-1 is not a vertex"),
        ("edge 1", "edge 4000000000", 18, "cut short"),
        ("edge 1", "edge 0", 18, "more rows"),
    ] {
        assert_eq!(refusal("a.ply", text.replace(old, new), cause).place(), Some(Place::Line(line)), "{new}");
    }
    refusal("a.ply", text.replace("element face", "element tristrips"), "point clouds and strips");
    refusal("a.ply", text.replace("double y", "double w"), "x, y and z");
    for form in FORMS {
        refusal("a.ply", ply(form, &CORNERS, &[[0, 1, 3]]), "vertex 3");
    }
}

#[test]
fn blanks_may_follow_the_end_of_a_ply_header() {
    for encoding in ["ascii", "binary_little_endian"] {
        let mut file = crate::files::meshes::ply(encoding, &CORNERS, &FACE);
        let end = file.windows(10).position(|window| window == b"end_header").unwrap() + 10;
        file.splice(end..end, *b" \t");
        assert_eq!(triangles(&read("a.ply", file)), [CORNERS]);
    }
}
