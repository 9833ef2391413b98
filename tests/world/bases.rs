//! Props that fill little of their boxes, such as trees and fences, lose nothing to the broad phase.

use std::sync::Arc;

use glam::{Quat, Vec3};
use groundline::{Backend, Ground, Placement, Probe, Ray, Status, Terrain, cast_each};

use crate::backends::compare;
use crate::casts::assert_same;
use crate::common::bits::simd_backends;
use crate::common::query::Unit;
use crate::common::random::Random;
use crate::common::scenes::{Soup, point_on_mesh};

fn block(half: [f32; 3], centre: [f32; 3]) -> Soup {
    Soup::cube().map(|corner| (Vec3::from(corner) * Vec3::from(half) + Vec3::from(centre)).into())
}

/// A tree, a lamp whose post is at one end, a fence, a flat road, and a fence that is far from its own origin.
fn kit() -> [Soup; 5] {
    [
        block([0.2, 2.0, 0.3], [0.0; 3]).and(block([2.5, 1.0, 2.0], [0.0, 2.5, 0.0])),
        block([0.1, 3.0, 0.1], [0.0; 3]).and(block([1.5, 0.1, 0.6], [1.4, 3.0, 0.0])),
        block([8.0, 1.0, 0.05], [0.0; 3]),
        block([0.5, 0.0, 9.0], [0.0; 3]),
        block([0.1, 0.5, 4.0], [300.0, -40.0, 7.0]),
    ]
}

#[test]
fn queries_at_their_corners_and_edges_answer_as_the_reference_does() {
    let (random, kit, mut hits) = (&mut Random::new(18), kit().map(|soup| Arc::new(soup.build())), 0);
    for far in [0.0, 0.0, 0.0, 3e3, 2e5] {
        let (mut terrain, mut points) = (Terrain::new(), Vec::new());
        for mesh in kit.iter().cycle().take(30) {
            let yaw = Quat::from_rotation_y(random.between(-4.0, 4.0));
            let (any, lean) =
                (Quat::from_array(random.rotation()), Quat::from_rotation_x(random.between(-0.3, 0.3)));
            let placement = Placement::new([90.0, 3.0, 90.0].map(|most| far + random.between(-most, most)))
                .rotation(random.pick(&[Quat::IDENTITY, yaw, yaw, lean * yaw, any]))
                .scales(random.scales());
            terrain.add("", mesh.clone(), placement).unwrap();
            points.extend((0..20).map(|_| Vec3::from(placement.to_world(point_on_mesh(random, mesh)))));
        }
        let units =
            Vec::from_iter(points.iter().map(|&point| Unit { position: point.into(), ..Unit::default() }));
        (0..4).for_each(|_| drop(compare(random, &terrain, &units, "thin props")));

        let rays = Vec::from_iter(points.iter().map(|&point| {
            let away = Vec3::from([0; 3].map(|_| random.between(-1.0, 1.0) * random.pick(&[1.0, 1.0, 1e-3])));
            let radius = random.pick(&[0.0, 0.3]);
            // Each ends as it comes to the point.
            let end = point + away.normalize() * radius;
            Ray::between(end + away.normalize() * random.pick(&[0.1, 5.0]), end).radius(radius)
        }));
        let expected =
            Vec::from_iter(rays.iter().map(|ray| terrain.cast_one(ray.backend(Backend::Reference))));
        hits += expected.iter().filter(|hit| hit.status == Status::Hit).count();
        for backend in simd_backends() {
            let check = |lane: usize, hit| assert_same(&[hit], &[expected[lane]], rays[lane]);
            cast_each(&terrain, 0..rays.len(), |&lane| rays[lane].backend(backend), check);
        }
    }
    assert!(hits > 1500, "{hits} hits");
}

#[test]
fn a_unit_under_a_crown_with_no_ground_gets_the_crown() {
    let (mut terrain, tree) = (Terrain::new(), Arc::new(kit()[0].build()));
    for place in 0..5_u8 {
        terrain.add("", tree.clone(), Placement::new([f32::from(place) * 9.0, 0.0, 0.0]).yaw(0.4)).unwrap();
    }
    let units = [Unit::at([1.5, 0.0]); 40];
    assert_eq!(terrain.sample_at(Probe::new(1.5, 0.0).below(0.0, 0.5)).height, 3.5);
    let random = &mut Random::new(1);
    for _ in 0..8 {
        assert!(compare(random, &terrain, &units, "a crown").iter().all(|status| status.is_ground()));
    }
}
