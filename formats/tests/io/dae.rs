//! COLLADA.

use groundline_formats::UpAxis;

use super::*;
use crate::files::meshes::{collada, dae};

const INPUTS: &str =
    r##"<input semantic="NORMAL" offset="0"/><input semantic="VERTEX" source="#v" offset="1"/>"##;
const ONE: &str = r##"<node name="lawn"><instance_geometry url="#g"/></node>"##;
/// A square of 3 by 3, and one of 1 by 1 within it.
const SQUARES: [[f32; 3]; 8] = [
    [0., 0., 0.],
    [0., 0., 3.],
    [3., 0., 3.],
    [3., 0., 0.],
    [1., 0., 1.],
    [1., 0., 2.],
    [2., 0., 2.],
    [2., 0., 1.],
];

fn triangle(asset: &str, nodes: &str) -> String {
    collada(asset, &CORNERS, &format!("<triangles>{INPUTS}<p>9 0 9 1 9 2</p></triangles>"), nodes)
}

/// Each kind of face, and its area.
fn faces() -> [(String, f32); 6] {
    [
        ("polylist", "<vcount>4 3</vcount><p>0 0 0 1 0 2 0 3 0 4 0 5 0 6</p>", 9.5),
        ("polygons", "<p>0 0 0 1 0 2 0 3</p><p>0 4 0 5 0 6</p>", 9.5),
        ("polygons", "<ph><p>0 0 0 1 0 2 0 3</p><h>0 4 0 5 0 6 0 7</h></ph>", 8.),
        ("tristrips", "<p>0 0 0 1 0 3 0 2</p>", 9.),
        ("trifans", "<p>0 0 0 1 0 2 0 3</p>", 9.),
        ("triangles", "<p>0 0 <!-- a note --> 0 1 0 2</p>", 4.5),
    ]
    .map(|(kind, body, area)| (format!("<{kind}>{INPUTS}{body}</{kind}>"), area))
}

pub fn parts() -> String {
    let nodes = r##"<node><rotate>0 1 0 9</rotate><scale>1 2 3</scale><instance_node url="#part"/></node>"##;
    collada("<unit meter='2'/><up_axis>Z_UP</up_axis>", &SQUARES, &faces().map(|face| face.0).concat(), nodes)
}

#[test]
fn each_kind_of_face_covers_its_area() {
    for (faces, area) in faces() {
        let data = read(
            "a.dae",
            collada("", &SQUARES, &format!("<lines>{INPUTS}<p>0 0 0 1</p></lines>{faces}"), ONE),
        );
        let areas: Vec<_> = triangles(&data).into_iter().map(plan_area).collect();
        assert!(areas.iter().all(|&area| area > 0.0), "{faces}");
        assert_eq!((areas.iter().sum::<f32>(), names(&data)), (area, vec!["lawn/g"]), "{faces}");
    }
}

#[test]
fn the_unit_and_the_up_axis_are_applied() {
    for (asset, options, expected) in [
        ("<unit meter='0.5'/>", Options::new(), [[0., 0., 0.5], [0.5, 0., 0.]]),
        ("<up_axis>Z_UP</up_axis>", Options::new(), [[0., 1., 0.], [1., 0., 0.]]),
        ("<up_axis>X_UP</up_axis>", Options::new(), [[0., 0., 1.], [0., 1., 0.]]),
        ("<up_axis>Z_UP</up_axis>", Options::new().up(UpAxis::Y), [[0., 0., 1.], [1., 0., 0.]]),
    ] {
        assert_eq!(triangles(&read_with("a.dae", triangle(asset, ONE), options))[0][1..], expected);
    }
}

#[test]
fn transforms_apply_last_first_through_nodes_and_instances() {
    let nodes = r##"<node><translate>10 0 0</translate><rotate>0 1 0 90</rotate>
        <node><scale>2 2 2</scale><instance_node url="#part"/></node>
        <node><matrix>-1 0 0 0 0 1 0 7 0 0 1 0 0 0 0 1</matrix><instance_node url="#part"/></node></node>"##;
    let expected =
        [[[10., 0., 0.], [12., 0., 0.], [10., 0., -2.]], [[10., 7., 0.], [10., 7., 1.], [11., 7., 0.]]];
    assert_near(&triangles(&read("a.dae", triangle("", nodes))), &expected);
}

#[test]
fn nothing_outside_is_opened_and_nothing_blows_up() {
    let plain = dae(&CORNERS, &FACE);
    let entity =
        plain.replace("<COLLADA", "<!DOCTYPE a [<!ENTITY b '0 1 2'>]><COLLADA").replace("0 1 2<", "&b;<");
    refusal("a.dae", entity, "entity \"b\" is not expanded");
    refusal("a.dae", plain.replace("\"#g", "\"other.dae#g"), "is not opened");
    refusal("a.dae", plain.replace("0 1 2<", "0 1 3<"), "vertex 3");
    refusal("a.dae", plain.replace("count=\"3", "count=\"4000000000"), "do not fit");
    refusal("a.dae", plain.replace("instance_geometry", "instance_controller"), "skins");
    refusal("a.dae", triangle("", r##"<node id="a"><instance_node url="#a"/></node>"##), "contains itself");
    let deep = "<node>".repeat(50_000) + ONE + &"</node>".repeat(50_000);
    refusal("a.dae", triangle("", &deep), "nesting");
    let twice = |level| format!(r##"<instance_node url="#n{level}"/>"##).repeat(2);
    let chain: Vec<_> =
        (0..60).map(|level| format!(r#"<node id="n{level}">{}</node>"#, twice(level + 1))).collect();
    refusal(
        "a.dae",
        triangle("", &(chain.concat() + &ONE.replace("name=\"lawn", "id=\"n60"))),
        "beyond the limit",
    );
}
