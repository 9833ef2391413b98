//! Worked cases on meshes.

use groundline::{Backend, Ground, NO_INDEX, Probe, Status, TriangleMesh, Winding};

use crate::common::bits::simd_backends;
use crate::common::query::{Query, Settings, Storey, Unit};
use crate::common::random::Random;
use crate::common::scenes::Soup;
use crate::{answers_at, lattice};

/// A level square of side 8 from the origin.
pub fn floor(height: f32) -> Soup {
    let [a, b, c, d] = [[0.0, 0.0], [0.0, 8.0], [8.0, 8.0], [8.0, 0.0]].map(|[x, z]| [x, height, z]);
    Soup(vec![[a, b, c], [a, c, d]])
}

fn assert_all_hit(mesh: &TriangleMesh, points: impl Iterator<Item = [f32; 2]>) {
    let units: Vec<_> = points.map(Unit::at).collect();
    let query = Query { outputs: 0, ..Query::new(&units, Settings::default()) };
    for backend in simd_backends() {
        assert_eq!(query.on(mesh, backend).summary.misses(), 0, "{backend}");
    }
}

#[test]
fn a_jittered_mesh_leaks_at_no_vertex_or_edge() {
    const CELLS: usize = 256;
    let sheet = Soup::sheet(&mut Random::new(40), CELLS, 0.24, 1.0);
    for (scale, origin) in [(1.0, [0.0; 3]), (0.1, [1000.3, 0.0, -2000.7])] {
        let soup = sheet.clone().placed(scale, origin);
        let mut points = Vec::new();
        for ((column, row), cell) in lattice(CELLS, CELLS).zip(soup.0.chunks(2)) {
            // A rounded midpoint of the outer border may really be outside.
            let inner = [column, row].iter().all(|at| (1..CELLS - 1).contains(at));
            for &[a, b, c] in cell {
                points.extend([a, b, c].map(|[x, _, z]| [x, z]));
                let midpoints =
                    [[a, b], [b, c], [c, a]].map(|[p, q]| [0, 2].map(|axis| (p[axis] + q[axis]) * 0.5));
                points.extend(midpoints.into_iter().filter(|_| inner));
            }
        }
        points.sort_unstable_by_key(|point| point.map(f32::to_bits));
        points.dedup();
        let degenerate = Soup(soup.0.iter().step_by(9).map(|&[a, b, _]| [a, b, a]).collect());
        assert_all_hit(&degenerate.and(soup).build(), points.into_iter());
    }
}

#[test]
fn a_fan_leaks_neither_at_its_hub_nor_beside_it() {
    let mut random = Random::new(41);
    for origin in [[0.0; 3], [1000.3, 0.0, -2000.7]] {
        let mesh = Soup::fan(97).placed(1.0, origin).build();
        let hub = [origin[0], origin[2]];
        assert_all_hit(&mesh, (0..100).map(|_| hub.map(|at| random.beside(at))));
        let answers = answers_at(&mesh, [hub]);
        assert_eq!((answers.height()[0], answers.triangle[0]), (1.0, 0));
    }
}

/// Regular levels put edges on the borders of the index's bins, where rounding picks the bin.
#[test]
fn a_point_on_the_rim_of_a_lone_tile_is_ground() {
    let mut random = Random::new(42);
    for _ in 0..300 {
        let (rows, start, size) = (2 + random.below(14), random.between(-2.0, 0.0), random.between(1.0, 9.0));
        let mut tile = |row: usize| {
            let twelfths = if row == 0 { 12 } else { random.pick(&[3, 4, 6, 6, 8, 9]) };
            let end = random.beside(start + size * twelfths as f32 / 12.0);
            floor(0.0)
                .map(|[x, y, z]| {
                    [if x == 0.0 { start } else { end }, y, (z / 16.0 + row as f32) * size / rows as f32]
                })
                .0
        };
        let soup = Soup((0..rows).flat_map(&mut tile).collect());
        assert_all_hit(&soup.build(), soup.0.as_flattened().iter().map(|&[x, _, z]| [x, z]));
    }
}

#[test]
fn the_border_is_ground_and_the_next_float_is_not() {
    let across = [0.0_f32.next_down(), 0.0, 3.0, 8.0, 8.0_f32.next_up()];
    let answers = answers_at(&floor(2.0).build(), lattice(5, 5).map(|(x, z)| [across[x], across[z]]));
    for ((x, z), status) in lattice(5, 5).zip(answers.status) {
        assert_eq!(status.is_ground(), x % 4 != 0 && z % 4 != 0, "{x}, {z}");
    }
}

#[test]
fn a_unit_stays_on_its_storey_or_is_buried() {
    let feet = [0.1, 4.4, 4.5, 4.8, 5.0, 99.0, -0.5, -3.0];
    let units = feet.map(|y| Unit { position: [2.0, y, 3.0], step: 0.5, ..Unit::default() });
    for soup in [floor(0.0).and(floor(5.0)), floor(5.0).and(floor(0.0))] {
        for (storey, own_steps) in [(Storey::Below, false), (Storey::InPlace, false), (Storey::Below, true)] {
            let step = if own_steps { 50.0 } else { 0.5 };
            let query = Query::new(&units, Settings { storey, step, own_steps, ..Settings::default() });
            let answers = query.assert_backends_agree(&soup.build(), "storeys");
            assert_eq!(answers.height(), [0.0, 0.0, 5.0, 5.0, 5.0, 5.0, 0.0, 0.0]);
            assert_eq!(answers.status, [[Status::Hit; 7].as_slice(), &[Status::Buried]].concat());
        }
        assert_eq!(soup.build().height_at(2.0, 3.0), Some(5.0));
    }
}

#[test]
fn ties_go_to_the_lowest_triangle_number() {
    let mesh = floor(-1.0).and(floor(1.0)).and(floor(1.0)).and(floor(-1.0)).build();
    assert_eq!(answers_at(&mesh, [[1.0, 5.0], [4.0, 4.0], [5.0, 1.0]]).triangle, [2, 2, 3]);
    assert_eq!(mesh.sample_at(Probe::new(4.0, 4.0).below(-9.0, 0.0)).triangle, 0);
}

#[test]
fn filters_narrow_the_floors_and_keep_the_numbering() {
    let (ground, indices) = (floor(0.0), floor(0.0).indices());
    let underside = floor(2.0).map(|[x, y, z]| [z, y, x]);
    let roof = floor(4.0).map(|[x, y, z]| [x, y + x, z]);
    let wall = floor(0.0).map(|[x, _, z]| [1.0, x * 9.0, z]);
    let objects = [("road", &ground), ("ceiling", &underside), ("roof", &roof), ("wall", &wall)];
    let all = objects.iter().fold(TriangleMesh::builder(), |builder, (name, soup)| {
        builder.object(*name, soup.0.as_flattened(), &indices)
    });
    for (builder, floors, object, height) in [
        (all.clone(), 6, 2, 5.0),
        (all.clone().floor_max_slope(0.79), 6, 2, 5.0),
        (all.clone().floor_max_slope(0.78), 4, 1, 2.0),
        (all.clone().floor_winding(Winding::Clockwise), 2, 1, 2.0),
        (all.clone().floor_max_slope(0.0).floor_winding(Winding::CounterClockwise), 2, 0, 0.0),
        (all.clone().floor_objects_containing("oad"), 2, 0, 0.0),
        (all.clone().floor_objects_containing("oad").floor_objects_containing("ceil"), 4, 1, 2.0),
    ] {
        let mesh = builder.build().unwrap();
        let answers = answers_at(&mesh, [[1.0, 2.0], [9.0, 2.0]]);
        assert_eq!((mesh.triangle_count(), mesh.floor_count(), answers.height()[0]), (8, floors, height));
        assert_eq!(answers.object, [object, NO_INDEX]);
        assert!(mesh.object_triangles(object).unwrap().contains(&answers.triangle[0]));
        assert_eq!(mesh.object_name(object), Some(objects[object as usize].0));
        assert!(answers.floats[2][0] > 0.7, "the normal points up");
        assert_eq!((mesh.triangle(2), mesh.triangle(8)), (Some(underside.0[0]), None));
        assert_eq!(mesh.bounds().map(|bounds| bounds.max), Some([8.0, 72.0, 8.0]));
    }
}

#[test]
fn a_mesh_without_floors_misses_everywhere() {
    let wall = floor(0.0).map(|[x, _, z]| [1.0, x, z]);
    for mesh in [TriangleMesh::builder().build().unwrap(), Soup::default().build(), wall.build()] {
        for backend in Backend::available() {
            let answers = Query::new(&[Unit::at([1.0, 1.0])], Settings::default()).on(&mesh, backend);
            assert_eq!(answers.status, [Status::Miss]);
        }
        assert_eq!((mesh.height_at(1.0, 1.0), mesh.bounds().is_some()), (None, mesh.triangle_count() > 0));
    }
}
