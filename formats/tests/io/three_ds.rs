//! 3D Studio .3ds. Expected values are in the file's own axes.

use std::f32::consts::FRAC_PI_2;

use groundline_formats::{Place, UpAxis};

use super::*;
use crate::files::three_ds::{IDENTITY, NODE, Node, file, object};

fn placed(objects: &[Vec<u8>], nodes: &[Node]) -> Vec<[[f32; 3]; 3]> {
    let nodes: Vec<_> = nodes.iter().map(Node::write).collect();
    triangles(&read_with("a.3ds", file(objects, &nodes), Options::new().up(UpAxis::Y)))
}

fn shifted([x, y, z]: [f32; 3]) -> [[f32; 3]; 3] {
    CORNERS.map(|corner| [corner[0] + x, corner[1] + y, corner[2] + z])
}

const AT_X_5: [f32; 12] = [1., 0., 0., 0., 1., 0., 0., 0., 1., 5., 0., 0.];

#[test]
fn without_a_keyframer_vertices_lie_as_stored_with_z_up() {
    let data = read("a.3ds", file(&[object("hill", &shifted([0., 2., 0.]), &FACE, AT_X_5)], &[]));
    assert_eq!(triangles(&data), [[[0., 0., -2.], [0., 1., -2.], [1., 0., -2.]]]);
    assert_eq!(names(&data), ["hill"]);
}

#[test]
fn the_mesh_matrix_is_undone_and_the_pivot_subtracted_before_the_keys_apply() {
    let node = Node { name: "a", pivot: [0., 1., 0.], position: [0., 0., 20.], scale: [2.; 3], ..NODE };
    let found = placed(&[object("a", &shifted([5., 0., 0.]), &FACE, AT_X_5)], &[node]);
    assert_near(&found, &[[[0., -2., 20.], [0., -2., 22.], [2., -2., 20.]]]);
}

#[test]
fn a_child_follows_its_parent_and_angles_are_clockwise() {
    let parent = Node { name: "$$$DUMMY", id: 7, rotation: [FRAC_PI_2, 0., 0., 1.], pivot: [9.; 3], ..NODE };
    let child = Node { name: "a", id: 3, parent: 7, position: [10., 0., 0.], ..NODE };
    let found = placed(&[object("a", &CORNERS, &FACE, IDENTITY)], &[child, parent]);
    assert_near(&found, &[[[0., -10., 0.], [0., -10., 1.], [0., -11., 0.]]]);
}

#[test]
fn a_mirrored_object_stays_where_it_is_stored() {
    let mut mirrored = AT_X_5;
    mirrored[0] = -1.0;
    let node = Node { name: "a", position: [5., 0., 0.], ..NODE };
    assert_near(&placed(&[object("a", &CORNERS, &FACE, mirrored)], &[node]), &[CORNERS]);
}

#[test]
fn objects_are_instanced_told_apart_and_never_dropped() {
    let objects = [("a", 0.), ("a", 1.), ("flat", 2.), ("loose", 3.)].map(|(name, y)| {
        object(name, &shifted([0., y, 0.]), &FACE, if name == "flat" { [0.; 12] } else { IDENTITY })
    });
    let nodes = [("a", 0), ("a", 1), ("a", 2), ("flat", 3)].map(|(name, id)| Node {
        name,
        id,
        position: [id.into(), 0., 0.],
        ..NODE
    });
    let expected = [[0., 0., 0.], [1., 1., 0.], [2., 0., 0.], [0., 2., 0.], [0., 3., 0.]];
    assert_near(&placed(&objects, &nodes), &expected.map(shifted));
}

#[test]
fn nodes_nest_256_deep() {
    let link = |id: u16| Node { name: "a", id, parent: id.wrapping_sub(1), ..NODE }.write();
    let chain =
        |depth| file(&[object("a", &CORNERS, &FACE, IDENTITY)], &(0..depth).map(link).collect::<Vec<_>>());
    assert_eq!(triangles(&read("a.3ds", chain(256))).len(), 256);
    refusal("a.3ds", chain(257), "nesting");
}

#[test]
fn bad_indices_and_cycles_are_refused() {
    let error = refusal("a.3ds", file(&[object("a", &CORNERS, &[[0, 1, 3]], IDENTITY)], &[]), "vertex 3");
    assert_eq!(error.place(), Some(Place::Offset(142)));
    let cycle = [(0, 1), (1, 0)].map(|(id, parent)| Node { name: "a", id, parent, ..NODE }.write());
    refusal("a.3ds", file(&[object("a", &CORNERS, &FACE, IDENTITY)], &cycle), "contains itself");
}
