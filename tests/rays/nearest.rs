//! The nearest hits along one ray.

use groundline::{Ground, Hit, Hits, Ray, Rays, Status, Surface, Terrain};

use crate::common::random::Random;
use crate::common::scenes::{SURFACES, Soup};
use crate::support::{DOWN, cast_all, grid};

fn heights(hits: &[Hit]) -> Vec<f32> {
    hits.iter().map(|hit| hit.point[1]).collect()
}

#[test]
fn storeys_come_in_order_with_each_edge_and_vertex_once() {
    let (random, mut tower) = (&mut Random::new(1), Soup::default());
    for storey in 0..150 {
        tower = tower.and(Soup::sheet(random, 2, 0.0, 0.0).placed(1.0, [0.0, storey as f32, 0.0]));
    }
    random.shuffle(&mut tower.0);
    let (mesh, expected) = (tower.build(), (0..150).rev().map(|storey| storey as f32).collect::<Vec<_>>());
    for [x, z] in [[0.3, 0.6], [1.0, 0.3], [0.5, 0.5], [1.0, 1.0], [2.0, 0.0]] {
        for most in [0, 1, 64, 200] {
            let hits = cast_all(&mesh, Ray::new([x, 200.0, z], DOWN), most);
            assert_eq!(heights(&hits), expected[..most.min(150)]);
            assert!(
                hits.iter().all(|hit| mesh.object_triangles(hit.object).unwrap().contains(&hit.triangle))
            );
        }
    }
    assert_eq!(cast_all(&mesh, Ray::new([0.3, 200.0, 0.6], DOWN).length(53.0), 9).len(), 3);
}

#[test]
fn coincident_faces_are_each_a_hit_in_the_order_of_their_numbers() {
    let mesh = Soup(vec![[[0.0, 0.0, 0.0], [4.0, 1.0, 0.0], [0.0, 2.0, 4.0]]; 140]).build();
    let hits = cast_all(&mesh, Ray::new([1.0, 9.0, 1.0], [0.01, -1.0, 0.02]), 200);
    assert!(hits.iter().map(|hit| hit.triangle).eq(0..140));
}

#[test]
fn a_slanted_ray_through_the_hub_of_a_fan_is_one_hit() {
    let hits = cast_all(&Soup::fan(50).build(), Ray::new([3.0, 8.0, -1.0], [-3.0, -7.0, 1.0]), 300);
    assert_eq!((hits.len(), hits[0].triangle, hits[0].point), (1, 0, [0.0, 1.0, 0.0]));
}

#[test]
fn a_ray_goes_in_and_out_of_a_grid_s_ridges() {
    for surface in [SURFACES[0], SURFACES[1], SURFACES[4]] {
        let ridges = grid([9, 3], surface, |column, _| [0.0, 1.0, 2.0, 1.0][column % 4]);
        let along = |x: f32, y: f32, z: f32| -> Vec<f32> {
            let hits = cast_all(&ridges, Ray::new([x, y, z], [2.0, 0.0, 0.0]), 9);
            hits.iter().map(|hit| hit.point[0]).collect()
        };
        for z in [0.3, 0.5, 1.0, 2.0] {
            assert_eq!(along(0.0, 1.5, z), [1.5, 2.5, 5.5, 6.5]);
            assert_eq!(along(0.0, 1.0, z), [1.0, 3.0, 5.0, 7.0]);
            assert_eq!(along(0.0, 2.0, z), [2.0, 6.0]);
            assert_eq!(along(2.0, 1.5, z), [2.0, 2.5, 5.5, 6.5], "from underground");
            assert_eq!(along(1.5, 1.5, z), [1.5, 2.5, 5.5, 6.5], "from the surface");
        }
    }
}

#[test]
fn one_patch_can_be_crossed_twice() {
    let saddle = grid([2, 2], SURFACES[0], |column, row| (column * row) as f32);
    let hits = cast_all(&saddle, Ray::between([0.0, 0.1875, 1.0], [1.0, 0.1875, 0.0]), 4);
    assert_eq!(hits.iter().map(|hit| hit.point[0]).collect::<Vec<_>>(), [0.25, 0.75]);
}

#[test]
fn a_bad_line_reads_as_clear_nowhere() {
    let (mesh, mut random) = (Soup::fan(2).build(), Random::new(182));
    let mut world = Terrain::new();
    world.add_mesh("", mesh.clone(), [0.0; 3]).unwrap();
    for ground in [&mesh as &dyn Ground, &grid([2, 2], Surface::Bilinear, |_, _| 0.0), &world] {
        for _ in 0..50 {
            let mut ends = [[0.5, 5.0, 0.5], [random.pick(&[0.5, 9.0]), 5.0, 0.5]];
            if ends[0] != ends[1] {
                ends[random.below(2)][random.below(3)] =
                    random.pick(&[f32::NAN, f32::INFINITY, -f32::INFINITY]);
            }
            let (line, columns) = (Ray::between(ends[0], ends[1]), ends.map(|end| end.map(|at| [at; 5])));
            let [from, to] = columns.each_ref().map(|end| end.each_ref().map(|column| &column[..]));
            let (mut status, mut distance) = ([Status::Miss; 5], [0.0; 5]);
            assert_eq!(ground.blocked(Rays::between(from, to), &mut status).unwrap().misses(), 0);
            assert_eq!((status, ground.blocked_one(line)), ([Status::Invalid; 5], Status::Invalid));
            ground.cast(Rays::between(from, to), Hits::new().distance(&mut distance)).unwrap();
            assert!(
                distance.iter().all(|distance| distance.is_nan()) && ground.cast_one(line).distance.is_nan()
            );
            let error = ground.cast_all(line, &mut [Hit::default(); 2]).unwrap_err();
            assert!(error.to_string().contains("finite, and have a direction"), "{error}");
        }
    }
}

#[test]
fn a_radius_is_refused() {
    let (mesh, mut hits) = (Soup::fan(2).build(), [Hit::default(); 2]);
    let error = mesh.cast_all(Ray::new([0.0; 3], DOWN).radius(1.0), &mut hits).unwrap_err();
    assert_eq!(error.to_string(), "radius is 1.0, but must be 0 for `cast_all`");
}
