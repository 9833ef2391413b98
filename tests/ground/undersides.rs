//! Undersides are no floors, and all else stays one.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, EulerRot, Quat, Vec3};
use groundline::{Ground, Normals, Probe, TriangleMesh, Winding};

use crate::common::random::Random;
use crate::common::scenes::{Soup, point_on_mesh, soups};
use crate::lattice;
use crate::meshes::floor;

/// A line of (x, y) points drawn out along z, which faces up where it runs toward +x.
fn outline(points: &[[f32; 2]]) -> Soup {
    let strip = |pair: &[[f32; 2]]| {
        let [[a, d], [b, c]] = [0.0, 8.0].map(|z| [0, 1].map(|end| [pair[end][0], pair[end][1], z]));
        [[a, b, c], [a, c, d]]
    };
    Soup(points.windows(2).flat_map(strip).collect())
}

/// A ground with an overhang from x = 3 to 5, whose underside starts 0.3 above it.
fn cliff() -> Soup {
    outline(&[[0.0, 0.0], [5.0, 0.0], [5.0, 0.3], [3.0, 0.4], [3.0, 2.0], [8.0, 2.0]])
}

/// A unit cube that faces out, with its bottom first and its top last.
fn cube() -> Soup {
    let corner = |bits: usize| [0, 1, 2].map(|axis| (bits >> axis & 1) as f32);
    let sides = [[0, 1, 5, 4], [0, 2, 3, 1], [4, 5, 7, 6], [0, 4, 6, 2], [1, 3, 7, 5], [2, 6, 7, 3]];
    Soup(sides.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).map(|face| face.map(corner)).collect())
}

fn a_crate() -> Soup {
    cube().map(|[x, y, z]| [3.0 + 2.0 * x, [0.3, 1.5][y as usize], 3.0 + 2.0 * z])
}

/// A lumpy ball of radius about 1 that faces out. Of its 8 rings, the first `rings` from the top are there.
fn boulder(random: &mut Random, around: usize, rings: usize) -> Soup {
    let radii = random.lane(9 * around, 0.9, 1.1);
    let vertex = |step: usize, ring: usize| {
        let (step, down) = (if ring.is_multiple_of(8) { 0 } else { step % around }, ring as f32 / 8.0 * PI);
        let turn = step as f32 / around as f32 * TAU;
        let width = down.sin().max(0.0);
        [width * turn.sin(), down.cos(), width * turn.cos()].map(|at| at * radii[ring * around + step])
    };
    let quad = |(step, ring)| {
        let [a, b, c, d] = [[0, 0], [0, 1], [1, 1], [1, 0]].map(|[u, v]| vertex(step + u, ring + v));
        [[a, b, c], [a, c, d]]
    };
    Soup(lattice(around, rings).flat_map(quad).collect())
}

fn reversed(soup: Soup) -> Soup {
    Soup(soup.0.into_iter().map(|[a, b, c]| [a, c, b]).collect())
}

fn wound(soup: &Soup, winding: Winding) -> TriangleMesh {
    let indices = soup.indices();
    TriangleMesh::builder()
        .object("", soup.0.as_flattened(), &indices)
        .floor_winding(winding)
        .build()
        .unwrap()
}

fn feet(mesh: &TriangleMesh, x: f32, z: f32) -> f32 {
    mesh.sample_at(Probe::new(x, z).below(0.0, 0.5)).height
}

#[track_caller]
fn assert_floors_are(soup: &Soup, winding: Winding) {
    assert_eq!(wound(soup, Winding::default()).checksum(), wound(soup, winding).checksum());
}

#[test]
fn a_unit_under_a_crate_a_boulder_or_a_cliff_stays_on_the_ground() {
    let open_foot = outline(&[[4.5, 0.1], [3.0, 0.5], [4.0, 2.0], [6.0, 2.0], [5.5, 0.1]]);
    for ground in [floor(0.0), reversed(floor(0.0))] {
        for soup in [ground.clone().and(a_crate()), ground.and(open_foot.clone()), cliff()] {
            assert_eq!(feet(&soup.build(), 4.0, 4.2), 0.0);
            assert!(feet(&wound(&soup, Winding::Either), 4.0, 4.2) > 0.2);
        }
    }
}

#[test]
fn sheets_and_rooms_keep_every_floor() {
    let mut random = Random::new(170);
    let downward = |height| reversed(floor(height));
    for soup in [
        downward(0.0).and(downward(3.0)).and(downward(6.0)),
        downward(0.0).and(floor(3.0)),
        floor(0.0).and(downward(0.0)),
        reversed(cliff()),
        reversed(cube()),
        reversed(boulder(&mut random, 9, 8)),
        Soup::sheet(&mut random, 20, 0.2, 1.0).and(Soup::sheet(&mut random, 20, 0.2, 1.0)),
    ] {
        assert_floors_are(&soup, Winding::Either);
    }
    for _ in 0..100 {
        let faces = cliff().0.into_iter().map(|[a, b, c]| random.pick(&[[a, b, c], [a, c, b]]));
        let mesh = Soup(faces.collect()).build();
        assert_eq!(mesh.sample_at(Probe::new(4.0, 4.2).below(0.0, 0.1)).height, 0.0);
    }
}

#[test]
fn a_face_that_shows_through_a_gap_or_is_named_stays_a_floor() {
    // The lid has a slit, far from the middle and the corners of the bottom's triangles.
    let slit = outline(&[[1.01, 1.0], [8.0, 1.0], [8.0, 0.0], [0.0, 0.0], [0.0, 1.0], [1.0, 1.0]]);
    assert_eq!(slit.build().height_at(1.005, 4.0), Some(0.0));

    let (cube, indices) = (cube(), cube().indices());
    let (positions, (bottom, rest)) = (cube.0.as_flattened(), indices.split_at(2));
    let house = TriangleMesh::builder().object("floor", positions, bottom).object("walls", positions, rest);
    assert_eq!(house.floor_objects_containing("floor").build().unwrap().height_at(0.5, 0.5), Some(0.0));
}

#[test]
fn crates_that_share_edges_and_faces_have_no_floor_below() {
    let mut random = Random::new(171);
    for _ in 0..100 {
        let places =
            (0..27).filter(|_| random.one_in(3)).map(|at| [at % 3, at / 3 % 3, at / 9].map(|at| at as f32));
        let pile = places.fold(cube(), |pile, place| pile.and(cube().placed(1.0, place)));
        assert_floors_are(&pile, Winding::CounterClockwise);
    }
}

#[test]
fn only_the_upward_faces_of_any_placed_solid_are_floors() {
    let mut random = Random::new(172);
    for case in 0..300 {
        let around = 3 + random.below(12);
        let (soup, tilt) = match case % 4 {
            0 => (cube(), PI),
            1 => (boulder(&mut random, around, 8), PI),
            2 => (boulder(&mut random, around + 3, 7), 0.05),
            _ => (outline(&[[4.0, 0.0], [3.0, 1.0], [4.0, 2.0], [6.0, 2.0], [5.0, 0.0]]), 0.0),
        };
        let [yaw, pitch, roll] = [PI, tilt, tilt].map(|most| random.between(-most, most));
        let mirror = Vec3::new(random.pick(&[1.0, -1.0]), 1.0, random.pick(&[1.0, -1.0]));
        let scale = Vec3::from([0; 3].map(|_| random.between(0.5, 2.0))) * mirror;
        let offset =
            Vec3::from([0; 3].map(|_| random.between(-1.0, 1.0))) * random.pick(&[0.0, 10.0, 1000.0]);
        let turn = Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll);
        let (matrix, indices) =
            (Affine3A::from_scale_rotation_translation(scale, turn, offset), soup.indices());
        let builder = TriangleMesh::builder().transformed_object(
            "",
            soup.0.as_flattened(),
            &indices,
            matrix.to_cols_array_2d(),
        );
        // The checksum covers the floors and their smooth normals.
        let upward = builder.clone().floor_winding(Winding::CounterClockwise).build().unwrap();
        assert_eq!(builder.build().unwrap().checksum(), upward.checksum(), "case {case}");
    }
}

#[test]
fn a_solid_whose_faces_all_overlap_has_no_floor_below() {
    assert_floors_are(
        &boulder(&mut Random::new(173), 3000, 8).map(|[x, y, z]| [x + z, y, z]),
        Winding::CounterClockwise,
    );
}

#[test]
fn the_highest_ground_is_that_of_every_face() {
    let mut random = Random::new(174);
    let mut all: Vec<Soup> = soups(&mut random).into_iter().map(|(_, soup, _)| soup).collect();
    for _ in 0..100 {
        // Holed, and crumpled until it passes through itself.
        let (mut soup, crumple) = (boulder(&mut random, 7, 8), random.pick(&[0.0, 0.5, 2.0]));
        (0..random.below(3)).for_each(|_| _ = soup.0.swap_remove(random.below(100)));
        all.push(soup.map(|[x, y, z]| [x, y + crumple * (40.0 * x + 70.0 * z).sin(), z]));
    }
    let mut undersides = 0;
    for (case, soup) in all.iter().enumerate() {
        let (mesh, either) = (soup.build(), wound(soup, Winding::Either));
        undersides += either.floor_count() - mesh.floor_count();
        for _ in 0..300 {
            let [x, _, z] = point_on_mesh(&mut random, &mesh);
            let [found, expected] =
                [&mesh, &either].map(|mesh| mesh.sample_at(Probe::new(x, z).normals(Normals::Smooth)));
            assert_eq!(found.status, expected.status, "case {case} at {x}, {z}");
            // Where two faces meet, either may round higher.
            let is_same = found.height == expected.height || (found.height - expected.height).abs() < 1e-4;
            assert!(is_same || !found.status.is_ground(), "case {case}: {found:?}, {expected:?}");
        }
    }
    assert!(undersides > 1000);
}
