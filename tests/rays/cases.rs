//! Worked answers.

use approx::assert_abs_diff_eq;
use groundline::{Ground, HeightGrid, NO_INDEX, Outside, Ray, Status, Surface, TriangleMesh};

use crate::common::random::Random;
use crate::common::scenes::{SURFACES, Soup};
use crate::support::{DOWN, cast, grid};

fn thin_peaks() -> impl Iterator<Item = HeightGrid> {
    SURFACES[..9]
        .iter()
        .map(|&surface| grid([7, 2], surface, |column, _| if column == 3 { 5.0 } else { 0.0 }))
}

#[test]
fn a_thin_peak_is_not_stepped_over() {
    for (grid, speed) in thin_peaks().zip([1.0, 1e-30, 3e30, 0.3].into_iter().cycle()) {
        let ray = Ray::new([0.5, 4.9, 0.5], [speed, 0.0, 0.0]);
        let hit = cast(&grid, ray);
        assert_abs_diff_eq!(hit.point[..], [2.98, 4.9, 0.5], epsilon = 1e-6);
        assert_abs_diff_eq!(hit.distance, 2.48, epsilon = 1e-6);
        assert_abs_diff_eq!(
            hit.normal[..],
            [-5.0, 1.0, 0.0].map(|part| part / 26_f32.sqrt()),
            epsilon = 1e-6
        );
        assert_eq!((hit.status, hit.object, hit.triangle / 2), (Status::Hit, NO_INDEX, 2));
        assert_eq!(cast(&grid, ray.length(hit.distance)), hit);
        assert_eq!(cast(&grid, ray.length(2.479)).status, Status::Miss);
    }
}

#[test]
fn a_crest_belongs_to_the_ground() {
    for grid in thin_peaks() {
        let over = |y: f32| cast(&grid, Ray::between([0.5, y, 0.25], [6.0, y, 0.25]));
        assert_eq!((over(5.0).distance, over(5_f32.next_up()).status), (2.5, Status::Miss));
    }
}

#[test]
fn a_buried_start_is_blocked_at_once_on_a_grid_but_not_on_a_mesh() {
    for grid in thin_peaks() {
        for (y, direction) in
            [(1.0, [1.0, 0.0, 0.0]), (1.0, DOWN), (5.0, [0.0, 1.0, 0.0]), (-1e30, [0.0, 1.0, 0.0])]
        {
            let hit = cast(&grid, Ray::new([3.0, y, 0.5], direction).length(0.1));
            assert_eq!((hit.status, hit.distance, hit.point), (Status::Hit, 0.0, [3.0, y, 0.5]));
            assert!(hit.normal[1] > 0.0);
        }
        let (positions, triangles) = grid.triangles();
        let mesh = TriangleMesh::new(&positions, &triangles).unwrap();
        let hit = cast(&mesh, Ray::new([3.0, 1.0, 0.5], [1.0, 0.0, 0.0]));
        assert_abs_diff_eq!(hit.distance, 0.8, epsilon = 1e-6);
        assert!(hit.normal[0] < 0.0 && hit.normal[1] < 0.0, "the normal faces the ray");
    }
}

#[test]
fn endless_rays_miss_and_bad_ones_are_invalid() {
    let mesh = Soup::fan(3).build();
    for ground in [&thin_peaks().next().unwrap() as &dyn Ground, &mesh] {
        let (start, up) = ([0.5, 9.0, 0.5], [0.0, 1.0, 0.0]);
        let miss = cast(ground, Ray::new(start, up).length(f32::INFINITY));
        assert_eq!((miss.status, miss.distance, miss.normal), (Status::Miss, f32::INFINITY, up));
        assert!(miss.point.iter().all(|part| part.is_nan()) && miss.triangle == NO_INDEX);
        let bad = [
            Ray::new(start, [0.0, -0.0, 0.0]),
            Ray::between(start, start),
            Ray::new([f32::NAN, 9.0, 0.5], DOWN),
            Ray::new([0.5, f32::INFINITY, 0.5], DOWN),
            Ray::new(start, [0.0, f32::NEG_INFINITY, 0.0]),
            Ray::new(start, DOWN).length(-1.0),
            Ray::new(start, DOWN).length(f32::NAN),
            Ray::new(start, DOWN).radius(-1.0),
        ];
        assert_eq!(bad.map(|ray| cast(ground, ray).status), [Status::Invalid; 8]);
    }
}

#[test]
fn the_point_does_not_hang_on_the_start() {
    let deck = |y| Soup::sheet(&mut Random::new(1), 2, 0.0, 0.0).placed(1.0, [0.0, y, 0.0]);
    let (mesh, level) = (deck(0.01).and(deck(0.03)).build(), grid([3, 3], SURFACES[0], |_, _| 0.03));
    for ground in [&level as &dyn Ground, &mesh] {
        for y in [1.0, 999_999.0, 1e30, f32::MAX] {
            let hit = cast(ground, Ray::new([0.3, y, 1.6], [0.0, -0.7, 0.0]));
            assert_eq!((hit.point, hit.distance), ([0.3, 0.03, 1.6], y - 0.03));
        }
    }
}

#[test]
fn a_ray_meets_the_curved_patch() {
    // Along the anti diagonal the height is u (1 - u), which is 0.1875 at a quarter and 0.25 at the most.
    let saddle = grid([2, 2], SURFACES[0], |column, row| (column * row) as f32);
    let across = |y: f32| cast(&saddle, Ray::between([0.0, y, 1.0], [1.0, y, 0.0]));
    assert_eq!(across(0.1875).point, [0.25, 0.1875, 0.75]);
    assert_eq!((across(0.25).point, across(0.2501).status), ([0.5, 0.25, 0.5], Status::Miss));
}

#[test]
fn rays_see_the_finite_grid_from_both_sides() {
    let grid = HeightGrid::builder(2, 2).outside(Outside::Clamp).build(&[1.0; 4]).unwrap();
    for y in [5.0, 0.0] {
        assert_eq!(cast(&grid, Ray::new([-0.5, y, 0.5], DOWN)).status, Status::Miss);
    }
    let from_below = cast(&grid, Ray::new([-0.5, 0.0, 0.5], [1.0, 1.0, 0.0]));
    assert_eq!((from_below.point, from_below.normal), ([0.5, 1.0, 0.5], DOWN));
}

#[test]
fn walls_stop_rays_and_are_named() {
    let floor = [[0.0, 0.0, 0.0], [9.0, 0.0, 0.0], [0.0, 0.0, 9.0]];
    let wall = [[2.0, 0.0, 0.0], [2.0, 9.0, 0.0], [2.0, 0.0, 9.0]];
    let builder =
        TriangleMesh::builder().object("floor", &floor, &[[0, 1, 2]]).object("wall", &wall, &[[0, 1, 2]]);
    let mesh = builder.floor_objects_containing("floor").build().unwrap();
    let hit = cast(&mesh, Ray::new([5.0, 1.0, 1.0], [-2.0, 0.0, 0.0]));
    assert_eq!((mesh.object_name(hit.object), hit.triangle), (Some("wall"), 1));
    assert_eq!((hit.distance, hit.normal), (3.0, [1.0, 0.0, 0.0]));
    let to = |x: f32| cast(&mesh, Ray::between([5.0, 1.0, 1.0], [x, 1.0, 1.0])).status;
    assert_eq!([to(2.0), to(2_f32.next_up())], [Status::Hit, Status::Miss]);
}

#[test]
fn no_ground_is_a_miss() {
    let (holes, empty) = (grid([9, 9], SURFACES[0], |_, _| f32::NAN), TriangleMesh::new(&[], &[]).unwrap());
    for ground in [&holes as &dyn Ground, &empty] {
        assert_eq!(cast(ground, Ray::new([1.0; 3], DOWN)).status, Status::Miss);
    }
}

#[test]
fn height_range_is_that_of_the_samples_that_are_ground() {
    let random = &mut Random::new(5);
    let grid = grid([70, 37], SURFACES[0], |column, row| {
        if (column * 7 + row) % 5 == 0 { f32::NAN } else { random.between(-9.0, 9.0) }
    });
    for _ in 0..200 {
        let [columns, rows] = [70, 37].map(|count| {
            let ends = [0; 2].map(|_| random.below(count + 1));
            ends[0].min(ends[1])..ends[0].max(ends[1])
        });
        let samples = rows.clone().flat_map(|row| columns.clone().map(move |column| (column, row)));
        let heights =
            samples.filter_map(|(column, row)| Some([grid.height_at(column as f32, row as f32)?; 2]));
        let expected = heights.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        assert_eq!(grid.height_range(columns, rows), Ok(expected));
    }
    let error = grid.height_range(0..1, 30..38).unwrap_err();
    assert_eq!(error.to_string(), "rows is 30..38, but must be a range within 0..37");
}

#[test]
fn a_line_that_ends_on_a_face_is_blocked_both_ways() {
    let blocked_both_ways = |ground: &dyn Ground, free: [f32; 3], on: [f32; 3]| {
        for ray in [Ray::between(free, on), Ray::between(on, free)] {
            assert_eq!(cast(ground, ray).status, Status::Hit, "{ray:?}");
        }
    };
    let sheet = |[x0, y0]: [f32; 2], [x1, y1]: [f32; 2]| {
        let [a, b, c, d] = [[x0, y0, -20.0], [x0, y0, 20.0], [x1, y1, 20.0], [x1, y1, -20.0]];
        Soup(vec![[a, b, c], [a, c, d]]).build()
    };
    let (wall, ramp, random) =
        (sheet([5.0, 0.0], [5.0, 3.0]), sheet([0.0; 2], [8.0, 4.0]), &mut Random::new(9));
    blocked_both_ways(&wall, [4.0, 1.5, 0.0], [5.0, 1.5, 1.1]);
    // The first is a plane, and the second the saddle y = x z, which is exact in f32 at sixty-fourths.
    let grids =
        [SURFACES[0], SURFACES[1]].map(|surface| grid([9, 9], surface, |column, _| column as f32 / 2.0));
    let saddle = grid([3, 3], Surface::Bilinear, |column, row| (column * row) as f32);
    for _ in 0..500 {
        let [x, y, z] = [(); 3].map(|()| random.between(0.0, 3.0));
        let free = [random.between(-3.0, 4.9), random.between(4.1, 6.0), random.between(-9.0, 9.0)];
        blocked_both_ways(&wall, free, [5.0, y, z]);
        blocked_both_ways(&ramp, free, [x, x / 2.0, z]);
        grids.iter().for_each(|grid| blocked_both_ways(grid, free, [x, x / 2.0, z]));
        let [u, v] = [(); 2].map(|()| random.below(129) as f32 / 64.0);
        blocked_both_ways(&saddle, free, [u, u * v, v]);
        assert_eq!(cast(&ramp, Ray::between(free, [x, (x / 2.0).next_up(), z])).status, Status::Miss);
        assert_eq!(cast(&wall, Ray::between([5_f32.next_down(), y, z], free)).status, Status::Miss);
    }
}
