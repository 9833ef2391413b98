//! Meshes that make a naive tree deep. Each is built and searched on a small stack.

use groundline::{Ray, Status};

use crate::common::random::Random;
use crate::common::scenes::Soup;
use crate::support::{DOWN, cast};

const COUNT: usize = 100_000;
const FLAT: [[f32; 3]; 3] = [[-1.0, 0.0, -1.0], [3.0, 0.0, -1.0], [-1.0, 0.0, 3.0]];

/// The triangle under a downward ray.
fn top_triangle(soup: Soup, [x, z]: [f32; 2]) -> u32 {
    let search = move || {
        // No triangle is a floor, which spares the test the index of height queries.
        let (positions, indices) = (soup.0.as_flattened(), soup.indices());
        let builder = groundline::TriangleMesh::builder().object("walls", positions, &indices).object(
            "floor",
            &[],
            &[],
        );
        let mesh = builder.floor_objects_containing("floor").build().unwrap();
        assert!(mesh.memory_bytes() < 130 * COUNT, "{} bytes", mesh.memory_bytes());
        let hit = cast(&mesh, Ray::new([x, 1e6, z], DOWN));
        assert_eq!(hit.status, Status::Hit);
        hit.triangle
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(search).unwrap().join().unwrap()
}

#[test]
fn stacked_in_pairs() {
    let layers = (0..COUNT).map(|layer| FLAT.map(|[x, _, z]| [x, (layer / 2) as f32, z]));
    assert_eq!(top_triangle(Soup(layers.collect()), [0.0; 2]) as usize, COUNT - 2);
}

#[test]
fn fanned() {
    assert_eq!(top_triangle(Soup::fan(COUNT / 4), [0.0; 2]), 0);
}

#[test]
fn slivers_and_copies_of_ever_smaller_triangles() {
    let sizes = std::iter::successors(Some(1e16_f32), |size| Some(size * 0.5)).take(170).collect::<Vec<_>>();
    let shrinking =
        sizes.iter().cycle().map(|size| FLAT.map(|[x, y, z]| [(x + 9.0) * size, y - 9.0, z * size]));
    let soup = Soup(shrinking.take(COUNT / 2).collect()).and(Soup::slivers(&mut Random::new(1), COUNT / 2));
    assert_eq!(top_triangle(soup, [9e16, 0.0]), 0);
}
