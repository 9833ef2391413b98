//! Meshes whose triangles are spread or shaped unevenly: the index stays small, and loses no triangle.

use groundline::{Ground, Output, Probes, TriangleMesh};

use crate::common::query::{Query, Settings, Storey, Unit, answer_of, assert_same_answer};
use crate::common::random::Random;
use crate::common::scenes::{Soup, point_on_mesh, unit_near};

/// Cells a side. The last is large enough to be laid out for a hint table.
const SIZES: [usize; 4] = [5, 14, 40, 130];

fn hills(random: &mut Random, cells: usize) -> Soup {
    Soup::sheet(random, cells, 0.24, 1.0)
}

/// A place in any direction, up to a million units away.
fn far_away(random: &mut Random) -> [f32; 3] {
    let reach = random.pick(&[1e3, 1e4, 1e6]);
    [random.between(-reach, reach), random.between(-9.0, 9.0), random.between(-reach, reach)]
}

/// Builds a kind of mesh at each size, and holds every back end and the one-unit query to the reference.
fn check(seed: u64, kind: impl Fn(&mut Random, usize) -> Soup) {
    let random = &mut Random::new(seed);
    for cells in SIZES {
        let soup = kind(random, cells);
        let (indices, what) = (soup.indices(), format!("{cells} cells"));
        let builder = TriangleMesh::builder().object("", soup.0.as_flattened(), &indices);
        let mesh = builder.rays(false).smooth_normals(false).build().unwrap();
        assert!(mesh.memory_bytes() <= 100 * soup.0.len() + 1024, "{what}: {} bytes", mesh.memory_bytes());
        assert_no_vertex_leaks(&soup, &mesh, &what);

        let units: Vec<_> = (0..300).map(|_| unit_on(random, &soup, &mesh)).collect();
        for storey in [Settings::default().storey, Storey::Below] {
            let settings = Settings { storey, step: 0.25, ..Settings::default() };
            let answers = Query::new(&units, settings).assert_backends_agree(&mesh, &what);
            for (lane, unit) in units.iter().enumerate() {
                let alone = mesh.sample_at(settings.probe(unit).unwrap());
                assert_same_answer(answer_of(&alone), answers.lane(lane), &what);
            }
        }
    }
}

/// Most stand on the many triangles, and some on the last few, which are the odd ones, or anywhere in the bounds.
fn unit_on(random: &mut Random, soup: &Soup, mesh: &TriangleMesh) -> Unit {
    let bounds = mesh.bounds().unwrap();
    let place = match random.below(6) {
        0 => [0, 1, 2].map(|axis| random.between(bounds.min[axis], bounds.max[axis])),
        1 => {
            let [a, b, c] = soup.0[soup.0.len() - 1 - random.below(8)];
            [0, 1, 2].map(|axis| (a[axis] + b[axis] + c[axis]) / 3.0)
        }
        _ => point_on_mesh(random, mesh),
    };
    unit_near(random, place, 1.0)
}

/// The reference is too slow to visit every bin, but the ground at a floor's vertex cannot be below that vertex.
fn assert_no_vertex_leaks(soup: &Soup, mesh: &TriangleMesh, what: &str) {
    assert_eq!(mesh.floor_count(), soup.0.len(), "{what}");
    let [x, y, z] = [0, 1, 2].map(|axis| soup.0.as_flattened().iter().map(|at| at[axis]).collect::<Vec<_>>());
    let mut heights = vec![0.0; x.len()];
    mesh.sample(Probes::new(&x, &z).fallback(f32::NAN), Output::new().height(&mut heights)).unwrap();
    assert_eq!(heights.iter().zip(&y).position(|(found, own)| found.is_nan() || found < own), None, "{what}");
}

#[test]
fn strays_in_all_directions() {
    check(1, |random, cells| {
        (0..random.pick(&[1, 3, 40]))
            .fold(hills(random, cells), |soup, _| soup.and(hills(random, 1).placed(8.0, far_away(random))))
    });
}

#[test]
fn islands_far_apart() {
    for islands in [2, 9] {
        check(2, |random, cells| {
            let cells = (cells * cells / islands).isqrt() + 1;
            (0..islands)
                .fold(Soup::default(), |soup, _| soup.and(hills(random, cells).placed(4.0, far_away(random))))
        });
    }
}

#[test]
fn an_ocean_below_through_or_above() {
    for (seed, level) in (3..).zip([-5.0, 0.0, 5.0]) {
        check(seed, |random, cells| {
            let squares = random.pick(&[1, 1, 30]);
            let ocean =
                Soup::sheet(random, squares, 0.0, 0.0).placed(2e5 / squares as f32, [-1e5, level, -1e5]);
            hills(random, cells).and(ocean)
        });
    }
}

#[test]
fn a_triangle_as_wide_as_is_allowed_over_tiny_ones() {
    let sky = Soup(vec![[[-1e18, 2.0, -1e18], [1e18, 2.0, 1e18], [1e18, 2.0, -1e18]]]);
    check(6, |random, cells| hills(random, cells).placed(1e-3, [0.0; 3]).and(sky.clone()));
}

#[test]
fn squeezed_along_x_z_or_a_diagonal() {
    let squeezes: [fn([f32; 3]) -> [f32; 3]; 3] = [
        |[x, y, z]| [x / 100.0, y, z],
        |[x, y, z]| [x, y, z / 100.0],
        |[x, y, z]| [x + z / 20.0, y, x - z / 20.0],
    ];
    for squeeze in squeezes {
        check(7, |random, cells| hills(random, cells).map(squeeze));
    }
}

#[test]
fn roads_of_thin_triangles_at_any_angle() {
    check(17, |random, cells| {
        (0..random.pick(&[1, 4])).fold(Soup::default(), |roads, _| {
            let ((sin, cos), thin) = (random.between(0.0, 7.0).sin_cos(), random.pick(&[1e-2, 1e-3, 1e-5]));
            let place = [random.between(-50.0, 50.0), 0.0, random.pick(&[0.0, 30.0, 1e4])];
            roads.and(
                hills(random, cells)
                    .map(|[x, y, z]| [x * cos - z * thin * sin, y, x * sin + z * thin * cos])
                    .placed(1.0, place),
            )
        })
    });
}

#[test]
fn a_long_diagonal_strip() {
    check(8, |random, cells| {
        let strip = (0..cells * cells / 16 + 1).fold(Soup::default(), |soup, at| {
            soup.and(hills(random, 4).placed(1.0, [4.0 * at as f32, 0.0, 0.0]))
        });
        strip.map(|[x, y, z]| [x + z, y, x - z])
    });
}

#[test]
fn a_town_on_a_plain() {
    check(9, |random, cells| {
        let plain = hills(random, cells).map(|[x, y, z]| [x * 30.0, y - 2.0, z * 30.0]);
        let town = hills(random, cells).placed(0.5, [40.0, 0.0, 40.0]);
        plain.and(town).and(hills(random, cells / 2).placed(0.05, [41.0, 1.0, 41.0]))
    });
}
