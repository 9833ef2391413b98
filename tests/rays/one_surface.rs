//! Rays meet the surface of the height queries and of the export, and never pass through it.

use approx::assert_abs_diff_eq;
use groundline::{Ground, Outside, Probe, Ray, Status, Surface, TriangleMesh};

use crate::common::random::Random;
use crate::common::scenes::{GridPlan, SURFACES, Soup, point_on_grid, point_on_mesh, soups};
use crate::support::{DOWN, Volley, bits, grid};

/// A downward ray finds ground exactly where a height query does, and the same ground.
fn drop_on(ground: &dyn Ground, [x, z]: [f32; 2], scale: f32) -> bool {
    let Some(bounds) = ground.bounds() else { return false };
    let hit = ground.cast_one(Ray::new([x, bounds.max[1] + scale, z], [0.0, -3.7, 0.0]));
    let sample = ground.sample_at(Probe::new(x, z));
    assert_eq!(hit.status, sample.status, "at {x:?}, {z:?} in {bounds:?}");
    if hit.status == Status::Hit {
        // One within the rounding of a grid's border lands on it.
        let on_ground = [x.clamp(bounds.min[0], bounds.max[0]), z.clamp(bounds.min[2], bounds.max[2])];
        assert_eq!([hit.point[0], hit.point[2]], on_ground);
        assert_abs_diff_eq!(hit.point[1], sample.height, epsilon = 1e-4 * scale + 3e-7 * sample.height.abs());
        if hit.triangle == sample.triangle {
            assert_abs_diff_eq!(hit.normal[..], sample.normal, epsilon = 1e-4);
        }
    }
    hit.status == Status::Hit
}

/// A ray tells a point from an edge to about 1e-12 of their distance from the corners; a height query, exactly.
fn flush(at: f32, scale: f32) -> f32 {
    if at.abs() < 1e-9 * scale { 0.0 } else { at }
}

#[test]
fn a_downward_ray_agrees_with_the_height_query_on_rims_and_borders_too() {
    let (random, mut hits) = (&mut Random::new(1), 0);
    for surface in SURFACES.into_iter().cycle().take(40) {
        let grid = GridPlan { outside: Outside::Miss, ..GridPlan::random(random, surface) }.build(random);
        for _ in 0..100 {
            let scale = grid.spacing()[0];
            hits +=
                usize::from(drop_on(&grid, point_on_grid(random, &grid).map(|at| flush(at, scale)), scale));
        }
    }
    for (_, soup, scale) in soups(random).into_iter().filter(|soup| soup.2 > 1e-30) {
        let mesh = soup.build();
        for _ in 0..150 {
            let [x, _, z] = point_on_mesh(random, &mesh).map(|at| flush(at, scale));
            hits += usize::from(drop_on(&mesh, [x, z], scale));
        }
    }
    assert!((2000..5500).contains(&hits), "{hits} hits");
}

#[test]
fn a_downward_ray_from_just_above_the_reported_height_does_not_fall_through() {
    let random = &mut Random::new(2);
    for surface in SURFACES {
        let grid = GridPlan { origin: [0.0; 3], ..GridPlan::whole([9, 9], surface) }.build(random);
        for _ in 0..200 {
            let (x, z) = (random.between(0.0, 5.0), random.between(0.0, 8.0));
            let y = grid.height_at(x, z).unwrap();
            assert_eq!(grid.cast_one(Ray::new([x, y, z], [0.0, 1.0, 0.0])).distance, 0.0);
            assert!(grid.cast_one(Ray::new([x, y.next_up(), z], DOWN)).distance < 1e-6);
        }
    }
}

#[test]
fn a_triangle_grid_and_a_mesh_of_its_export_give_the_same_bits() {
    let (random, mut compared) = (&mut Random::new(3), 0);
    for surface in SURFACES.into_iter().filter(|&surface| surface != Surface::Bilinear) {
        let grid = GridPlan::whole([14, 11], surface).build(random);
        let (positions, triangles) = grid.triangles();
        let (mesh, volley) =
            (TriangleMesh::new(&positions, &triangles).unwrap(), Volley::over_grid(random, &grid, 200));
        for ray in (0..volley.len()).map(|lane| volley.ray(lane)) {
            let (on_grid, mut on_mesh) = (grid.cast_one(ray), mesh.cast_one(ray));
            on_mesh.object = on_grid.object;
            if on_grid.distance > 0.0 {
                assert_eq!(bits(&on_grid), bits(&on_mesh), "{ray:?}");
                compared += usize::from(on_grid.status == Status::Hit);
            }
        }
    }
    assert!(compared > 300, "{compared} hits");
}

/// Steep rays at the inner vertices and edges of gentle ground, from near and far, must hit where they aim.
fn shoot_at_seams(random: &mut Random, ground: &dyn Ground, triangles: &[[[f32; 3]; 3]], scale: f32) {
    let (bounds, mut shots) = (ground.bounds().unwrap(), 0);
    let inner = |at: [f32; 3], axis: usize| {
        (bounds.min[axis] + 0.6 * scale..bounds.max[axis] - 0.6 * scale).contains(&at[axis])
    };
    for &[a, b, c] in triangles {
        for (to, share) in [(b, 0.0), (b, 0.5), (c, 0.5), (c, random.between(0.0, 1.0))] {
            let target = [0, 1, 2].map(|axis| a[axis] + share * (to[axis] - a[axis]));
            let (range, lean) = (scale * random.pick(&[1.0, 8.0, 300.0]), random.between(-0.5, 0.5));
            let offset = [random.pick(&[lean, 0.0, 0.5]), 1.0, random.pick(&[-lean, 0.0, 0.5, 0.1])];
            let origin = [0, 1, 2].map(|axis| target[axis] + range * offset[axis]);
            if inner(target, 0) && inner(target, 2) {
                let ray = Ray::new(origin, [0, 1, 2].map(|axis| target[axis] - origin[axis]));
                assert_abs_diff_eq!(ground.cast_one(ray).point[..], target, epsilon = 0.1 * scale);
                shots += 1;
            }
            if share == 0.0 {
                assert_eq!(ground.blocked_one(Ray::between(origin, a)), Status::Hit, "{origin:?} to {a:?}");
            }
        }
    }
    assert!(shots > triangles.len());
}

#[test]
fn rays_aimed_at_shared_edges_and_vertices_never_pass_through() {
    let random = &mut Random::new(4);
    for (jitter, scale, origin) in
        [(0.0, 1.0, [0.0; 3]), (0.2, 1.0, [-5.0; 3]), (0.2, 0.1, [1000.3, 7.0, -2000.7])]
    {
        let soup = Soup::sheet(random, 12, jitter, 0.1).placed(scale, origin);
        shoot_at_seams(random, &soup.build(), &soup.0, scale);
    }
    for surface in [SURFACES[0], SURFACES[1], SURFACES[3]] {
        let grid = grid([13, 13], surface, |_, _| random.between(-0.1, 0.1));
        let (positions, triangles) = grid.triangles();
        let corners: Vec<_> =
            triangles.iter().map(|triangle| triangle.map(|at| positions[at as usize])).collect();
        shoot_at_seams(random, &grid, &corners, 1.0);
    }
}

#[test]
fn no_ray_leaves_a_closed_mesh() {
    let random = &mut Random::new(5);
    let half =
        |side: f32| Soup::fan(9).map(move |[x, y, z]| [x + 0.3 * y, 3.0 * side * y + 0.1 * z, z - 0.7 * x]);
    let mesh = half(1.0).and(half(-1.0)).build();
    for _ in 0..2000 {
        let (origin, target) =
            ([0; 3].map(|_| random.pick(&[0.0, 0.25, -0.5, 0.1])), point_on_mesh(random, &mesh));
        let ray = Ray::new(origin, [0, 1, 2].map(|axis| target[axis] - origin[axis]));
        assert_eq!(mesh.blocked_one(ray), Status::Hit, "{ray:?}");
    }
}
