//! Wavefront OBJ.

use groundline_formats::{FileErrorKind, Place};

use super::*;

pub const VERTICES: &str = "v 0 0 0\nv 0 0 1\nv 1 0 0\n";

#[test]
fn text_is_read_however_it_was_saved() {
    let plain = format!("{VERTICES}f 1 2 3\n");
    let forms: [Vec<u8>; 11] = [
        format!("\u{FEFF}{plain}").into(),
        plain.replace('\n', "\r\n").into(),
        plain.replace('\n', "\r").into(),
        plain.replace(' ', " \t").trim_end().into(),
        plain.replace('\n', " # note\n").into(),
        plain.replace(' ', " \\\r\n").into(),
        format!("\u{FEFF}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [b"# caf\xE9 C:\\maps\\\nmtllib missing.mtl\n", plain.as_bytes(), b"\x1A"].concat(),
        format!("{VERTICES}vt 0 0\nvn -1.#IND 0 0\nf 1/1/1 2//1 -1/1\nl 1 2\n").into(),
        format!("f 1 2 3\n{VERTICES}").into(),
        "v 0 0 0 1\nv 0 0 1e0 0.5 0.5 0.5\nv +1. -0 .0 2\nf -3 -2 -1".into(),
    ];
    for form in forms {
        let data = read("a.obj", &form);
        assert_eq!(triangles(&data), [CORNERS], "{}", form.escape_ascii());
        assert_eq!(data.warnings, []);
    }
}

#[test]
fn decimal_commas_are_read_unless_they_could_mark_thousands() {
    let data = read("a.obj", "v 0 1,5 0\nv 0 0 1,250\nv 1 0 0\nf 1 2 3");
    assert_eq!(triangles(&data)[0][..2], [[0., 1.5, 0.], [0., 0., 1.25]]);
    warning(&data, "commas");
    let error = refusal("a.obj", "v 0 0 0\nv 0 0 1,250\nv 1 0 0\nf 1 2 3", "thousands");
    assert_eq!((error.kind(), error.place()), (FileErrorKind::Ambiguous, Some(Place::Line(2))));
}

#[test]
fn objects_and_groups_give_names() {
    let names_then_faces = ["", "g far hills", "o Box#2 # lid", "g top", "g default", "o caf\u{E9}"];
    let text = VERTICES.to_owned()
        + &names_then_faces.map(|name| format!("g unused\ng\n{name}\nf 1 2 3\n")).concat();
    let latin1: Vec<_> = text.chars().map(|c| c as u8).collect();
    for (bytes, last) in [(text.as_bytes(), "café"), (&latin1, r"caf\xE9")] {
        assert_eq!(names(&read("a.obj", bytes)), ["", "far hills", "Box#2", "Box#2/top", "Box#2", last]);
    }
}

#[test]
fn an_object_keeps_only_its_own_vertices() {
    let data = read("a.obj", format!("v 0 0 0\n{}v 0 0 1\nv 1 0 0\nf 1 -2 -1", "v 9 9 9\n".repeat(40)));
    assert_eq!(data.mesh().unwrap().objects()[0].positions(), CORNERS);
}

/// The areas of the triangles of a level polygon.
fn areas(outline: &[[i32; 2]]) -> Vec<f32> {
    triangles(&read("a.obj", polygon(outline))).into_iter().map(plan_area).collect()
}

fn polygon(outline: &[[i32; 2]]) -> String {
    let vertices: String = outline.iter().map(|[x, z]| format!("v {x} 0 {z}\n")).collect();
    let face: String = (1..=outline.len()).map(|index| format!(" {index}")).collect();
    format!("{vertices}f{face}")
}

#[test]
fn concave_polygons_are_covered_once_from_any_corner_in_either_winding() {
    let dart = vec![[0, 0], [0, 4], [1, 1], [4, 0]];
    let horseshoe = vec![[0, 0], [0, 3], [1, 3], [1, 1], [2, 1], [2, 3], [3, 3], [3, 0]];
    let repeated = vec![[0, 0], [0, 2], [1, 2], [1, 1], [1, 1], [2, 1], [2, 0]];
    let keyhole = vec![[0, 0], [0, 3], [3, 3], [3, 0], [0, 0], [1, 1], [2, 1], [2, 2], [1, 2], [1, 1]];
    for (mut outline, area) in [(dart, 4.0), (horseshoe, 7.0), (repeated, 3.0), (keyhole, 8.0)] {
        for side in [1.0, -1.0] {
            for _ in 0..outline.len() {
                let areas = areas(&outline);
                assert!(areas.iter().all(|area| area * side >= 0.0), "{outline:?}");
                assert_eq!(areas.iter().sum::<f32>(), area * side, "{outline:?}");
                outline.rotate_left(1);
            }
            outline.reverse();
        }
    }
}

/// With ties and straight runs along both axes.
#[test]
fn a_huge_concave_polygon_is_covered_once_with_every_corner() {
    let depth = |k: i32| k * k % 7 + (k + 1) % 3;
    let teeth =
        |side: i32| (0..3000).flat_map(move |k| [k, k + 1].map(|x| [x, side * (1 + depth(k + side))]));
    let mut outline: Vec<_> = teeth(1).chain(teeth(-1).collect::<Vec<_>>().into_iter().rev()).collect();
    outline.dedup();
    let area: i32 = (0..3000).map(|k| 2 + depth(k + 1) + depth(k - 1)).sum();
    assert!(outline.len() > 10_000);
    for [a, b, c, d] in [[1, 0, 0, 1], [0, -1, 1, 0], [-1, 0, 0, -1], [1, 1, 0, 1], [1, -3, 0, 1]] {
        let areas = areas(&outline.iter().map(|[x, z]| [a * x + b * z, c * x + d * z]).collect::<Vec<_>>());
        assert!(areas.iter().all(|&area| area > 0.0));
        assert_eq!((areas.len() + 2, areas.iter().sum::<f32>()), (outline.len(), area as f32));
    }
}

#[test]
fn a_polygon_that_crosses_itself_is_reported() {
    let tangle = |count: i32| {
        polygon(&(0..count).map(|k| [(k % 1009).pow(2) % 1009, k * 37 % 997]).collect::<Vec<_>>())
    };
    warning(&read("a.obj", tangle(100)), "cross themselves");
    refusal("a.obj", tangle(100_001), "limit");
}

#[test]
fn errors_give_the_line() {
    let faults = [
        ("f 1 2 4", "vertex 4"),
        ("f 0 1 2", "vertex 0"),
        ("f -4 1 2", "vertex -4"),
        ("f 1 2 x", "\"x\""),
        ("f 1 2", "cut short"),
        ("v 1 2", "x, y and z"),
        ("v 1 nan 2", "not finite"),
        ("v 1 2 1.#QNAN", "not a number"),
        ("v1 2 3", "not an OBJ statement"),
    ];
    for (line, cause) in faults {
        let error = refusal("a.obj", format!("{VERTICES}f 1 2 3\r\n\r{line}\n"), cause);
        assert_eq!(error.place(), Some(Place::Line(6)), "{error}");
    }
    refusal("a.obj", VERTICES, "no faces");
    refusal("a.obj", "v 1e39 0 0\nf 1 1 1", "not finite");
}

#[test]
fn what_is_skipped_is_reported_and_ground_that_would_be_lost_is_refused() {
    refusal("a.obj", format!("{VERTICES}f 1 2 3\nsurf 0 1 0 1"), "free-form surface");
    refusal("a.obj", format!("{VERTICES}f 1 2 3\ncall b.obj"), "another file");
    let data = read("a.obj", format!("{VERTICES}tint 0 1 0 1\nf 1 2\nf 1 2 3"));
    assert_eq!(triangles(&data), [CORNERS]);
    warning(&data, "\"tint\" on line 4");
    warning(&data, "under 3 corners");
}
