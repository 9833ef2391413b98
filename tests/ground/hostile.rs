//! Meshes that defeat an index, and extents at the ends of f32.

use approx::assert_relative_eq;
use groundline::{Ground, HeightGrid, Probe, Status, TriangleMesh};

use crate::common::query::{Query, Settings, Storey, Unit};
use crate::common::random::Random;
use crate::common::scenes::{SURFACES, Soup, point_on_mesh};
use crate::meshes::floor;

const COUNT: usize = 100_000;

fn assert_right_in_bounded_memory(soup: &Soup) -> TriangleMesh {
    let (mut random, indices) = (Random::new(90), soup.indices());
    let builder = TriangleMesh::builder().object("", soup.0.as_flattened(), &indices);
    let mesh = builder.rays(false).smooth_normals(false).build().unwrap();
    assert!(mesh.memory_bytes() <= 100 * soup.0.len(), "{} bytes", mesh.memory_bytes());
    let units: Vec<_> =
        (0..16).map(|_| Unit { position: point_on_mesh(&mut random, &mesh), ..Unit::default() }).collect();
    for storey in [Storey::Highest, Storey::Below] {
        let query = Query::new(&units, Settings { storey, step: 0.25, ..Settings::default() });
        assert!(query.assert_backends_agree(&mesh, "a hostile mesh").status.contains(&Status::Hit));
    }
    mesh
}

#[test]
fn what_rays_and_smooth_normals_need_is_bounded_too() {
    for soup in [Soup::fan(COUNT / 16), Soup(vec![floor(3.0).0[0]; COUNT / 4])] {
        assert!(soup.build().memory_bytes() <= 200 * soup.0.len());
    }
}

#[test]
fn stacked_triangles() {
    let storeys = (0..COUNT / 2).flat_map(|storey| floor((storey * 7919 % (COUNT / 2)) as f32).0);
    let mesh = assert_right_in_bounded_memory(&Soup(storeys.collect()));
    for (y, height) in [(-9.0, 0.0), (31_415.4, 31_415.0), (31_415.5, 31_416.0), (1e9, 49_999.0)] {
        assert_eq!(mesh.sample_at(Probe::new(1.0, 2.0).below(y, 0.5)).height, height);
    }
}

#[test]
fn one_triangle_repeated() {
    let mesh = assert_right_in_bounded_memory(&Soup(vec![floor(3.0).0[0]; COUNT]));
    assert_eq!(mesh.sample_at(Probe::new(1.0, 2.0)).triangle, 0);
}

#[test]
fn fanned_triangles() {
    let mesh = assert_right_in_bounded_memory(&Soup::fan(COUNT / 4));
    for (x, z) in [(0.0, 0.0), (1e-30, 0.0), (-1.0, 0.3), (0.7, 3.9), (4.0, -4.0)] {
        assert_relative_eq!(
            mesh.height_at(x, z).unwrap(),
            1.0 - f32::max(x.abs(), z.abs()) / 4.0,
            epsilon = 1e-5
        );
    }
}

#[test]
fn crossing_slivers() {
    assert_right_in_bounded_memory(&Soup::slivers(&mut Random::new(91), COUNT));
}

#[test]
fn a_dense_speck_on_a_vast_plain() {
    let speck = Soup::sheet(&mut Random::new(92), 100, 0.2, 1.0).placed(1e-12, [0.0; 3]);
    assert_right_in_bounded_memory(&speck.and(floor(-1.0).placed(1e17, [-4e17, 0.0, -4e17])));
}

#[test]
fn tiny_and_vast_extents_are_right_or_refused() {
    let expected = glam::Vec3::new(-1.0, 1.0, -2.0).normalize().to_array();
    for size in [1e-20, 1e17, 1e30] {
        let heights = [0.0, size, 2.0 * size, 3.0 * size];
        let grids = [0, 1, 2].map(|at| {
            HeightGrid::builder(2, 2).spacing(size, size).surface(SURFACES[at]).build(&heights).unwrap()
        });
        let (positions, triangles) = grids[1].triangles();
        let mesh = TriangleMesh::new(&positions, &triangles);
        if size == 1e30 {
            assert!(mesh.as_ref().is_err_and(|error| error.to_string().contains("within 1e18 of 0")));
        } else {
            assert!(mesh.is_ok());
        }
        for ground in
            grids.iter().map(|grid| grid as &dyn Ground).chain(mesh.iter().map(|mesh| mesh as &dyn Ground))
        {
            let sample = ground.sample_at(Probe::new(0.25 * size, 0.5 * size));
            assert_relative_eq!(sample.height / size, 1.25, epsilon = 1e-6);
            assert_relative_eq!(sample.normal[..], expected[..], epsilon = 1e-6);
            assert_eq!(ground.height_at(size * 1.000_001, 0.0), None);
        }
    }
}
