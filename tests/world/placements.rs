//! Turned and scaled layers, and objects with a matrix.

use std::f32::consts::FRAC_PI_2;

use approx::assert_abs_diff_eq;
use glam::{Affine3A, Quat, Vec3};
use groundline::{
    Backend, ErrorKind, Ground, HeightGrid, Normals, Output, Outside, Placement, Probe, Probes, Ray,
    SharedGround, Status, Terrain, TriangleMesh, Winding,
};

use crate::common::random::Random;
use crate::common::scenes::{GridPlan, SURFACES, Soup};
use crate::worlds::{deck, field};

fn with_matrix(soup: &Soup, matrix: Affine3A) -> TriangleMesh {
    let triangles: Vec<_> = (0..soup.0.len() as u32).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect();
    let builder = TriangleMesh::builder();
    builder
        .transformed_object("", soup.0.as_flattened(), &triangles, matrix.to_cols_array_2d())
        .build()
        .unwrap()
}

#[test]
fn a_placed_ground_answers_as_its_triangles_do_when_glam_moves_them() {
    let (mut random, mut hits) = (Random::new(1), 0);
    for round in 0..40 {
        let (offset, yaw) = ([0; 3].map(|_| random.between(-9.0, 9.0)), random.between(-7.0, 7.0));
        let scale = random.between(0.4, 3.0);
        let matrix = Affine3A::from_scale_rotation_translation(
            Vec3::splat(scale),
            Quat::from_rotation_y(yaw),
            offset.into(),
        );
        let (ground, soup): (SharedGround, _) = if round % 2 == 0 {
            let soup = Soup::sheet(&mut random, 4, 0.2, 0.2);
            (soup.build().into(), soup)
        } else {
            let grid =
                GridPlan { origin: [0.0; 3], ..GridPlan::whole([7, 5], SURFACES[3]) }.build(&mut random);
            let (positions, triangles) = grid.triangles();
            let soup =
                Soup(triangles.iter().map(|corners| corners.map(|at| positions[at as usize])).collect());
            (grid.into(), soup)
        };
        let (mut terrain, baked) = (Terrain::new(), with_matrix(&soup, matrix));
        terrain.add("", ground, Placement::new(offset).yaw(yaw).scale(scale)).unwrap();
        let [found, expected] = [terrain.bounds(), baked.bounds()].map(Option::unwrap);
        assert!(
            (0..3).all(|k| found.min[k] < expected.min[k] + 1e-4 && found.max[k] > expected.max[k] - 1e-4)
        );

        for _ in 0..40 {
            let own = Vec3::new(random.between(0.5, 3.5), 2.5, random.between(0.5, 3.5));
            let above @ [x, _, z] = matrix.transform_point3(own).to_array();
            let grounds = [&terrain as &dyn Ground, &baked];
            let [found, expected] = grounds.map(|ground| ground.sample_at(Probe::new(x, z)));
            assert_abs_diff_eq!(found.height, expected.height, epsilon = 1e-4);
            assert_abs_diff_eq!(found.normal[..], expected.normal[..], epsilon = 1e-4);
            let ray = Ray::new(above, [random.between(-0.1, 0.1), -2.0, random.between(-0.1, 0.1)]);
            let casts = [0.0, 0.3].map(|radius| grounds.map(|ground| ground.cast_one(ray.radius(radius))));
            for [found, expected] in
                casts.into_iter().chain([grounds.map(|ground| ground.overlap_one(above, 9.0))])
            {
                assert_eq!((found.status, expected.status), (Status::Hit, Status::Hit));
                assert_abs_diff_eq!(found.distance, expected.distance, epsilon = 1e-4);
                assert_abs_diff_eq!(found.point[..], expected.point[..], epsilon = 1e-3);
                assert_abs_diff_eq!(found.normal[..], expected.normal[..], epsilon = 1e-3);
                hits += 1;
            }
            let distance = terrain.cast_one(ray).distance;
            assert_eq!(
                [distance, 0.999 * distance].map(|length| terrain.blocked_one(ray.length(length))),
                [Status::Hit, Status::Miss]
            );
        }
    }
    assert_eq!(hits, 4800);
}

#[test]
fn smooth_normals_turn_with_their_layer() {
    let (grid, mut terrain) =
        (GridPlan::whole([6, 6], SURFACES[0]).build(&mut Random::new(2)), Terrain::new());
    let [x, y, z] = grid.sample_at(Probe::new(-2.0, -3.0).normals(Normals::Smooth)).normal;
    terrain.add("", grid, Placement::default().yaw(FRAC_PI_2).scale(2.0)).unwrap();
    let turned = terrain.sample_at(Probe::new(-6.0, 4.0).normals(Normals::Smooth)).normal;
    assert_abs_diff_eq!(turned[..], [z, y, -x][..], epsilon = 1e-6);
}

#[test]
fn a_unit_keeps_its_storey_with_no_step_at_any_scale() {
    let mut random = Random::new(3);
    for _ in 0..300 {
        let [y, raised] = [0; 2].map(|_| random.between(-1.0, 1.0) * random.pick(&[0.01, 1.0, 300.0]));
        let storeys = [y - 30.0, y].map(|y| [[0.0, y, 0.0], [0.0, y, 1.0], [1.0, y, 0.0]]);
        let (mut terrain, scale) = (Terrain::new(), random.between(0.01, 9.0));
        terrain
            .add("", Soup(storeys.to_vec()).build(), Placement::new([0.0, raised, 0.0]).scale(scale))
            .unwrap();
        let top = terrain.height_at(0.001, 0.001).unwrap();
        let storey = |feet: f32| terrain.sample_at(Probe::new(0.001, 0.001).below(feet, 0.0)).triangle;
        assert_eq!([storey(top), storey(top.next_down())], [1, 0], "{y} times {scale}, raised by {raised}");
    }
}

#[test]
fn a_bad_placement_is_named_and_changes_nothing() {
    let mut terrain = Terrain::new();
    let good = Placement::new([1.0, 2.0, 3.0]).yaw(0.5).scale(2.0);
    let layer = terrain.add("", field(1e13, Outside::Miss), good).unwrap();
    let before = terrain.checksum();
    for (bad, cause) in [
        (Placement::new([f32::NAN, 0.0, 0.0]), "offset"),
        (good.yaw(f32::INFINITY), "yaw"),
        (good.scale(0.0), "scale is [0.0, 0.0, 0.0]"),
        (good.scale(-1.0), "scale"),
        (good.scale(f32::NAN), "scale"),
        (good.scale(2e6), "scale"),
        (good.scale(1e6), "times its scale"),
    ] {
        for error in [
            terrain.set_placement(layer, bad).unwrap_err(),
            terrain.add("", field(1e13, Outside::Miss), bad).unwrap_err(),
        ] {
            assert!(error.kind() == ErrorKind::Setting && error.to_string().contains(cause), "{error}");
        }
    }
    assert_eq!((terrain.checksum(), terrain.layer(layer).unwrap().placement()), (before, good));
    terrain.set_offset(layer, [0.0; 3]).unwrap();
    assert_eq!(terrain.layer(layer).map(|layer| (layer.yaw(), layer.scale())), Ok((0.5, 2.0)));
    terrain.remove(layer).unwrap();
    for stale in [terrain.set_placement(layer, good), terrain.set_mask(layer, 2)] {
        assert_eq!(stale.unwrap_err().kind(), ErrorKind::Layer);
    }
}

#[test]
fn a_shrunken_grid_clamps_at_the_greatest_float() {
    let mut terrain = Terrain::new();
    terrain.add("", field(1.0, Outside::Clamp), Placement::new([0.0, 2.0, 0.0]).yaw(0.8).scale(0.5)).unwrap();
    for backend in Backend::available() {
        let (mut height, probes) = ([0.0; 2], Probes::new(&[f32::MAX, 0.0], &[f32::MIN; 2]));
        terrain.sample(probes.backend(backend), Output::new().height(&mut height)).unwrap();
        assert_eq!((height, terrain.height_at(f32::MAX, f32::MAX)), ([2.0; 2], Some(2.0)), "{backend}");
    }
}

#[test]
fn a_rider_is_carried_by_a_change_of_placement() {
    let (before, after) =
        (Placement::new([1.0, 2.0, 3.0]).yaw(0.4), Placement::new([-5.0, 7.0, 0.0]).yaw(2.0).scale(1.5));
    let mut terrain = Terrain::new();
    terrain.add("lift", deck(4.0, 1.0), after).unwrap();
    let [x, y, z] = after.to_world(before.to_local(before.to_world([1.0, 1.0, 2.0])));
    assert_eq!((terrain.height_at(x, z), y), (Some(8.5), 8.5));
}

#[test]
fn a_mirrored_object_keeps_its_winding_and_a_bad_matrix_is_refused() {
    let (corners, up) = ([[0.0, 0.0, 0.0], [0.0, 0.0, 4.0], [4.0, 0.0, 0.0]], [[0, 1, 2]]);
    let build = |matrix| {
        TriangleMesh::builder()
            .floor_winding(Winding::CounterClockwise)
            .transformed_object("roof", &corners, &up, matrix)
            .build()
    };
    let sheared = build([[-1.0, 0.5, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0, 3.0, 0.0]]).unwrap();
    assert_eq!(sheared.height_at(-2.0, 1.0), Some(4.0));
    assert!(build([[f32::NAN; 3]; 4]).unwrap_err().to_string().contains("of object \"roof\""));
}

#[test]
fn layers_stream_through_a_world_far_wider_than_its_index() {
    let (mut terrain, mut random, mut live) = (Terrain::new(), Random::new(4), Vec::new());
    let tile = SharedGround::from(HeightGrid::builder(3, 3).build(&[0.0; 9]).unwrap());
    let (prop, mut most) = (SharedGround::from(deck(1.5, 0.0)), 0);
    for step in 0..3000 {
        // All are spawned at the origin, and placed afterwards.
        let layer = terrain
            .add("", if step % 2 == 0 { tile.clone() } else { prop.clone() }, Placement::default())
            .unwrap();
        let place = [2.0 * (step / 8) as f32, step as f32, 1e6 * (step % 8) as f32];
        terrain.set_offset(layer, place).unwrap();
        live.push((layer, place));
        while live.len() > 600 - (step % 1000) / 2 {
            let (layer, [x, _, z]) = live.swap_remove(random.below(live.len()));
            terrain.remove(layer).unwrap();
            assert_eq!(terrain.height_at(x + 1.0, z + 1.0), None);
        }
        let (layer, [x, y, z]) = random.pick(&live);
        let found = terrain.sample_at(Probe::new(x + 1.0, z + 1.0));
        assert_eq!((found.layer, found.height), (layer, y));
        most = most.max(live.len());
    }
    assert!(most > 300 && live.len() < 110);
}
