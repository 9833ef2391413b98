//! Arcs, and sight lines over a planet.

use glam::{DVec3, Vec3};
use groundline::{
    Backend, ErrorKind, Ground, HeightGrid, Hit, Hits, Models, Ray, Rays, Status, Surface, Terrain, cast_each,
};

use crate::common::bits::simd_backends;
use crate::common::random::Random;
use crate::common::scenes::{GridPlan, SURFACES, Soup};
use crate::land::{add_box, field, hills, whole_and_tiles};
use crate::worlds::World;

fn cast(ground: &dyn Ground, rays: &[Ray], backend: Backend) -> Vec<Hit> {
    let mut hits = Vec::new();
    cast_each(ground, rays, |ray| ray.backend(backend), |_, hit| hits.push(hit));
    hits
}

/// A place and a velocity: lobbed, flat, straight up, dropped, or along an axis.
fn shell(random: &mut Random, [low, high]: [f32; 2], lift: f32) -> [[f32; 3]; 2] {
    let origin = [random.between(low, high), random.between(0.0, lift), random.between(low, high)];
    let velocity @ [x, y, z] = [(); 3].map(|()| random.between(-12.0, 12.0));
    let velocity = random.pick(&[
        velocity,
        velocity,
        velocity,
        [3.0 * x, 0.1 * y, 3.0 * z],
        [0.0, y, 0.0],
        [0.0; 3],
        [x, 0.0, 0.0],
        [1e-6 * x, y, 0.0],
    ]);
    [if random.one_in(5) { origin.map(f32::round) } else { origin }, velocity]
}

/// The first hit of a chain of short straight lines, which the path leaves by under 0.0002, and its time.
fn brute_force(ground: &dyn Ground, [origin, velocity]: [[f32; 3]; 2]) -> Option<(f32, Hit)> {
    const TICK: f64 = 0.01;
    let at = |t: f64| {
        (Vec3::from(origin).as_dvec3() + Vec3::from(velocity).as_dvec3() * t - DVec3::Y * 4.9 * t * t)
            .as_vec3()
    };
    (0..600).map(|tick| f64::from(tick) * TICK).find_map(|t| {
        let (from, to) = (at(t), at(t + TICK));
        Some(ground.cast_one(Ray::between(from, to)))
            .filter(|hit| hit.status == Status::Hit)
            .map(|hit| (t as f32 + TICK as f32 * hit.distance / from.distance(to), hit))
    })
}

fn grounds(random: &mut Random) -> Vec<Box<dyn Ground>> {
    let heights = hills(random, 65);
    let (whole, tiles) = whole_and_tiles(random, &heights, 8, 0.4, Surface::Bilinear);
    let holed = GridPlan { holes: true, cuts: true, ..GridPlan::whole([24, 24], SURFACES[3]) }.build(random);
    let mesh = Soup::sheet(random, 12, 0.3, 1.0).placed(2.0, [0.0; 3]).and(Soup::storeys(random)).build();
    vec![
        Box::new(whole),
        Box::new(tiles),
        Box::new(holed),
        Box::new(mesh),
        Box::new(World::turned(random, 60, 14.0, false).terrain),
    ]
}

#[test]
fn an_arc_ends_where_a_chain_of_short_lines_does() {
    let random = &mut Random::new(1);
    for (number, ground) in grounds(random).into_iter().enumerate() {
        let (mut hits, mut grazes) = (0, 0);
        for _ in 0..100 {
            // Off the lattice, as a chain rounds to either side of a hole's rim.
            let [origin, velocity] = shell(random, [0.0, 16.0], 14.0);
            let origin = origin.map(|at| at + 0.013);
            let (hit, expected) = (
                ground.cast_one(Ray::new(origin, velocity).gravity(9.8)),
                brute_force(&*ground, [origin, velocity]),
            );
            // A chain ends where it comes in under a grid from outside, and an arc does not.
            if expected.is_some_and(|(time, hit)| time > 0.0 && hit.distance == 0.0) {
                continue;
            }
            let is_alike = expected.map_or(hit.status == Status::Miss, |(time, other)| {
                (hit.distance - time).abs() < 2e-3
                    && Vec3::from(hit.point).distance(other.point.into()) < 0.02
                    && Vec3::from(hit.normal).dot(other.normal.into()) > 0.99
            });
            (hits, grazes) = (hits + usize::from(expected.is_some()), grazes + usize::from(!is_alike));
        }
        assert!(hits > 30 && grazes <= 1, "ground {number}: {grazes} of {hits} differ");
    }
}

#[test]
fn every_back_end_gives_the_references_bits() {
    let random = &mut Random::new(2);
    for (number, ground) in grounds(random).into_iter().enumerate() {
        for (curve, amount) in [9.8, -3.0, 0.0, 400.0, 30.0, 1e4].into_iter().enumerate() {
            let mut ray = |lane: usize| {
                let [mut origin, mut aim] = shell(random, [-4.0, 24.0], 9.0);
                if lane.is_multiple_of(10) {
                    [&mut origin, &mut aim][random.below(2)][random.below(3)] = random.awkward();
                }
                let ray = if curve == 4 { Ray::between(origin, aim) } else { Ray::new(origin, aim) }
                    .length(random.pick(&[f32::INFINITY, f32::INFINITY, 1.5]));
                if curve < 4 { ray.gravity(amount) } else { ray.planet_radius(amount) }
            };
            let rays: Vec<_> = (0..70).map(&mut ray).collect();
            let expected = cast(&*ground, &rays, Backend::Reference);
            for backend in simd_backends() {
                for ((ray, found), expected) in rays.iter().zip(cast(&*ground, &rays, backend)).zip(&expected)
                {
                    let ray = ray.backend(backend);
                    assert_eq!(
                        format!("{:?}", [found, ground.cast_one(ray)]),
                        format!("{:?}", [expected; 2]),
                        "ground {number}, {ray:?}"
                    );
                    assert_eq!(ground.blocked_one(ray), expected.status, "ground {number}, {ray:?}");
                }
            }
        }
    }
}

#[test]
fn no_arc_slips_through_a_vertex_or_a_seam_of_tiles() {
    let random = &mut Random::new(3);
    for surface in [Surface::Bilinear, SURFACES[3]] {
        let heights: Vec<_> = hills(random, 41).into_iter().map(|height| height * 0.3).collect();
        let (whole, tiles) = whole_and_tiles(random, &heights, 4, 0.977, surface);
        let mut ray = |_| {
            let ([x, z], [dx, dz]) = (
                [(); 2].map(|()| (1 + random.below(9)) as f32 * 4.0 * 0.977),
                [(); 2].map(|()| random.pick(&[0.0, 1.0, -2.0, 0.37])),
            );
            Ray::new([x - dx, whole.height_at(x, z).unwrap() + 8.0, z - dz], [dx, 0.0, dz]).gravity(16.0)
        };
        let rays: Vec<_> = (0..2000).map(&mut ray).collect();
        for (hit, other) in
            cast(&tiles, &rays, Backend::best()).into_iter().zip(cast(&whole, &rays, Backend::best()))
        {
            assert!(
                (hit.distance - 1.0).abs() < 1e-5 && (other.distance - 1.0).abs() < 1e-5,
                "{hit:?} {other:?}"
            );
        }
    }
}

#[test]
fn a_shell_clears_a_wall_that_stops_a_flatter_one_however_thin_it_is() {
    let mut terrain = field(|_, _| 0.0);
    let wall = add_box(&mut terrain, [11.0, 0.0, 0.0], [11.001, 4.0, 32.0]);
    let shoot = |velocity: [f32; 3]| terrain.cast_one(Ray::new([1.0, 1.0, 5.0], velocity).gravity(10.0));
    let flat = shoot([1000.0, 0.0, 0.0]);
    assert!(flat.layer == wall && flat.normal == [-1.0, 0.0, 0.0] && (flat.distance - 0.01).abs() < 1e-8);
    assert_eq!((shoot([10.0, 9.5, 0.0]).distance, shoot([10.0, 9.5, 0.0]).point), (2.0, [21.0, 0.0, 5.0]));
    assert_eq!(
        terrain.cast_one(Ray::new([1.0, 1.0, 5.0], [10.0, 9.5, 0.0]).gravity(10.0).length(1.9)).status,
        Status::Miss
    );
}

#[test]
fn the_earths_horizon_is_5048_m_from_an_eye_at_2() {
    let sea = HeightGrid::builder(3, 2).spacing(1e4, 1e4).build(&[0.0; 6]).unwrap();
    let sees = |x: f32| {
        sea.blocked_one(Ray::between([0.0, 2.0, 1.0], [x, 2.0, 1.0]).planet_radius(6.371e6)) == Status::Miss
    };
    assert!(sees(2.0 * 5045.0) && !sees(2.0 * 5051.0));
}

#[test]
fn a_curve_that_does_not_fit_its_rays_is_refused() {
    let (terrain, at): (_, [&[f32]; 3]) = (field(|_, _| 0.0), [&[1.0], &[2.0], &[3.0]]);
    let rays = Rays::new(at, at);
    for rays in [
        rays.gravity(f32::NAN),
        rays.gravity(1.0).radius(0.5),
        Rays::between(at, at).gravity(1.0),
        rays.planet_radius(0.0),
        rays.planet_radius(9.0).radii(&[0.0]),
    ] {
        assert_eq!(terrain.cast(rays, Hits::new()).unwrap_err().kind(), ErrorKind::Setting);
    }
    let arc = Ray::new([1.0; 3], [0.0; 3]).gravity(2.0);
    assert_eq!(
        cast(&terrain, &[arc, arc.radius(0.5), arc.gravity(0.0)], Backend::best())
            .iter()
            .map(|hit| hit.status)
            .collect::<Vec<_>>(),
        [Status::Hit, Status::Invalid, Status::Invalid]
    );
    assert!(
        terrain.cast_all(arc, &mut [Hit::default()]).is_err() && Models::new(&[]).try_cast_one(arc).is_err()
    );
}

/// Round numbers aim them at edges, and at the ends of chords. The second box draws the chords out, past the first.
#[test]
fn of_the_triangles_at_an_edge_a_batch_names_the_lowest() {
    let random = &mut Random::new(5);
    for far in [-20.0, -9.0, -3e4] {
        let mut world = Terrain::new();
        add_box(&mut world, [-1.0; 3], [1.0; 3]);
        add_box(&mut world, [far; 3], [far + 1.0; 3]);
        (0..4_u8)
            .map(|at| f32::from(at) * 3.0 + 9.0)
            .for_each(|at| _ = add_box(&mut world, [at; 3], [at + 1.0; 3]));
        let mut round = |most: f32| [(); 3].map(|()| random.between(-most, most).round());
        let rays: Vec<_> =
            (0..4000).map(|_| Ray::new(round(8.0).map(|at| at / 2.0), round(1.4)).gravity(1.0)).collect();
        let [found, expected] =
            [Backend::best(), Backend::Reference].map(|backend| cast(&world, &rays, backend));
        for ((ray, found), expected) in rays.iter().zip(found).zip(expected) {
            assert_eq!(format!("{found:?}"), format!("{expected:?}"), "{ray:?}");
        }
    }
}
