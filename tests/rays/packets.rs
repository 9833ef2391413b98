//! A batch goes in packets, whose f32 filters are set up apart from those of one ray.

use glam::Vec3;
use groundline::{Backend, Ground, Hits, Ray, Rays, Status};

use crate::backends::{compare, seeds};
use crate::common::bits::simd_backends;
use crate::common::random::Random;
use crate::common::scenes::{GridPlan, SURFACES, Soup, point_on_mesh, soups};
use crate::support::{Answers, Volley, bits};

#[test]
fn any_count_of_rays_spheres_and_invalid_lanes() {
    for mut random in seeds() {
        let grid = GridPlan::whole([9, 7], SURFACES[1]).build(&mut random);
        let grounds: [&dyn Ground; 2] = [&grid, &Soup::storeys(&mut random).build()];
        for len in [1, 3, 4, 5, 15, 17, 31, 32, 33, 64, 67] {
            let volley = Volley::over_grid(&mut random, &grid, len);
            let radii: Vec<f32> =
                (0..len).map(|_| random.pick(&[0.0, 0.0, 0.0, -0.0, 0.5, -1.0, 2e9, f32::NAN])).collect();
            for (ground, backend) in
                grounds.iter().flat_map(|ground| simd_backends().map(move |b| (ground, b)))
            {
                let one = |lane| bits(&ground.cast_one(volley.ray(lane).radius(radii[lane])));
                let (rays, mut answers) = (volley.rays().radii(&radii).backend(backend), Answers::new(len));
                let summary = ground.cast(rays, answers.lanes()).unwrap();
                assert_eq!(answers.bits(), (0..len).map(one).collect::<Vec<_>>(), "{backend}");
                assert_eq!(ground.cast(rays, Hits::new()), Ok(summary));
            }
        }
    }
}

#[test]
fn rays_that_end_a_hair_from_their_hit() {
    for mut random in seeds() {
        for (name, soup, scale) in soups(&mut random) {
            let mesh = soup.build();
            let mut volley = Volley::awkward(&mut random, 64, scale, |random| point_on_mesh(random, &mesh));
            for lane in 0..volley.len() {
                let distance = mesh.cast_one(volley.ray(lane).backend(Backend::Reference)).distance;
                volley.lengths[lane] = random.pick(&[distance, distance, distance.next_down()]);
            }
            assert!(compare(&mesh, &volley) > 0, "{name}");
        }
    }
}

#[test]
fn rays_along_the_sides_of_boxes_that_drift_by_next_to_nothing() {
    for mut random in seeds() {
        for scale in [1.0, 1e-9, 4e16] {
            // Enough triangles for three levels of nodes, with a vertex at zero, where f32 is finest.
            let mesh = Soup::sheet(&mut random, 48, 0.0, 1.0).placed(scale / 2.0, [0.0; 3]).build();
            let mut volley = Volley::default();
            for _ in 0..96 {
                let mut origin = Vec3::splat(scale * random.pick(&[0.0, 1.0, 8.0]));
                let mut direction =
                    [0; 3].map(|_| random.pick(&[0.0, -0.0, 1e-45, -1e-45, 2e-39, -4e-39, 1e-30]));
                let (axis, sign) = (random.pick(&[0, 1, 1, 2]), random.pick(&[1.0, -1.0]));
                origin.x += random.pick(&[0.0, 1e-44, -1e-44, -1e-39 * scale]);
                origin.y = 0.5 * scale * random.between(0.0, 1.0);
                (origin[axis], direction[axis]) = (-30.0 * sign * scale, sign);
                volley.push(origin.into(), direction, f32::INFINITY);
            }
            assert!(compare(&mesh, &volley) > 10, "{scale}");
        }
    }
}

#[test]
fn ends_whose_difference_overflows() {
    let mesh = Soup::fan(20).build();
    let ([x, y, z], mut status) = ([[0.0; 4], [f32::MAX; 4], [0.0; 4]], [Status::Miss; 4]);
    mesh.blocked(Rays::between([&x, &y, &z], [&x, &[f32::MIN; 4], &z]), &mut status).unwrap();
    let one = mesh.blocked_one(Ray::between([0.0, f32::MAX, 0.0], [0.0, f32::MIN, 0.0]));
    assert_eq!(status, [one; 4]);
    assert_ne!(one, Status::Invalid);
}

#[test]
fn rays_that_fan_out_from_one_origin() {
    for mut random in seeds() {
        let mut hits = 0;
        for (_, soup, scale) in soups(&mut random) {
            let mesh = soup.build();
            for _ in 0..4 {
                let mut volley = Volley { between: random.one_in(2), ..Volley::default() };
                let (target, other) = (point_on_mesh(&mut random, &mesh), point_on_mesh(&mut random, &mesh));
                let reach = scale * random.pick(&[0.5, 3.0, 30.0, 1e3]);
                let away = Vec3::from(
                    [0; 3].map(|_| random.between(-reach, reach) * random.pick(&[1.0, 1.0, 1e-4, 0.0])),
                );
                let origin =
                    random.pick(&[Vec3::from(target) + away, Vec3::from(target) + away, other.into()]);
                let (way, spread) = (Vec3::from(target) - origin, random.pick(&[0.2, 0.2, 1e-3, 1e-7]));
                for _ in 0..40 {
                    // Vertices and points on edges, where those are in view.
                    let mut ends = (0..20).map(|_| Vec3::from(point_on_mesh(&mut random, &mesh)));
                    let seen = ends.find(|end| (end - origin).angle_between(way) < spread);
                    let aside = Vec3::from(
                        [0; 3].map(|_| random.between(-spread, spread) * random.pick(&[1.0, 1.0, 0.0])),
                    );
                    let end = seen.unwrap_or(Vec3::from(target) + aside * way.length());
                    let length = random.pick(&[f32::INFINITY, f32::INFINITY, origin.distance(end), 0.0]);
                    volley.push(
                        origin.into(),
                        (if volley.between { end } else { end - origin }).into(),
                        length,
                    );
                }
                hits += compare(&mesh, &volley);
            }
        }
        assert!(hits > 300, "{hits} hits");
    }
}

#[test]
fn scan_lines_whose_plane_holds_vertices_and_edges() {
    for mut random in seeds() {
        let mut hits = 0;
        for (_, soup, scale) in soups(&mut random) {
            let mesh = soup.build();
            for _ in 0..4 {
                let [first, last] = [0; 2].map(|_| Vec3::from(point_on_mesh(&mut random, &mesh)));
                let reach = 3.0 * first.distance(last) + scale * random.pick(&[0.5, 30.0]);
                let origin =
                    first + Vec3::from([0; 3].map(|_| random.between(-1.0, 1.0))).normalize() * reach;
                let mut volley = Volley { between: random.one_in(2), ..Volley::default() };
                for end in (0..32_u8).map(|ray| first.lerp(last, f32::from(ray) / 31.0)) {
                    let aim = if volley.between { end } else { end - origin };
                    volley.push(origin.into(), aim.into(), f32::INFINITY);
                }
                hits += compare(&mesh, &volley);
            }
        }
        assert!(hits > 300, "{hits} hits");
    }
}

#[test]
fn rays_up_through_many_storeys_of_which_some_go_far() {
    for mut random in seeds() {
        let storey = |random: &mut Random, level: usize| {
            let mut sheet = Soup::sheet(random, 6, 0.3, 0.1).placed(1.0, [0.0, level as f32, 0.0]);
            sheet.0.retain(|_| !random.one_in(12));
            sheet
        };
        let mesh = (0..60).map(|level| storey(&mut random, level)).reduce(Soup::and).unwrap().build();
        let (bounds, mut volley) = (mesh.bounds().unwrap(), Volley::default());
        for _ in 0..256 {
            let [x, z] = [0, 2].map(|axis| random.between(bounds.min[axis], bounds.max[axis]));
            let way = [random.between(-0.03, 0.03), 1.0, random.between(-0.03, 0.03)];
            volley.push(
                [x, random.between(0.2, 0.5), z],
                way,
                random.pick(&[f32::INFINITY, f32::INFINITY, 50.0, 0.7]),
            );
        }
        assert!(compare(&mesh, &volley) > 150);
    }
}
