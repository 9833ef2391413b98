//! Every back end gives the bits of testing every cell or triangle.

use groundline::{Ground, HeightGrid, Hits, Status};

use crate::common::bits::simd_backends;
use crate::common::random::Random;
use crate::common::scenes::{GridPlan, SURFACES, Soup, point_on_mesh, soups};
use crate::support::{Answers, Volley, bits, cast, cast_all, grid};

/// Compares every form of query, and gives the count of hits.
pub fn compare(ground: &dyn Ground, volley: &Volley) -> usize {
    let expected: Vec<_> = (0..volley.len()).map(|lane| bits(&cast(ground, volley.ray(lane)))).collect();
    let hits = expected.iter().filter(|lane| lane.0 == Status::Hit).count();
    for backend in simd_backends() {
        let (rays, mut answers) = (volley.rays().backend(backend), Answers::new(volley.len()));
        assert_eq!(ground.cast(rays, answers.lanes()).unwrap().misses(), volley.len() - hits);
        assert_eq!(answers.bits(), expected, "{backend}");
        let mut distances = vec![-7.0; volley.len()];
        ground.cast(rays, Hits::new().distance(&mut distances)).unwrap();
        assert!(
            distances.iter().zip(&expected).all(|(found, lane)| found.to_bits() == lane.1[0]),
            "{backend}"
        );
        let mut status = vec![Status::Clamped; volley.len()];
        let clear = answers.status.iter().filter(|&&status| status == Status::Miss).count();
        assert_eq!(ground.blocked(rays, &mut status).unwrap().misses(), clear);
        assert_eq!(status, answers.status, "{backend}");
    }
    for lane in (0..volley.len()).step_by(5) {
        let first = cast_all(ground, volley.ray(lane), 4).first().map(bits);
        assert_eq!(first, Some(expected[lane]).filter(|lane| lane.0 == Status::Hit));
    }
    hits
}

/// `GROUNDLINE_ROUNDS` lengthens the search.
pub fn seeds() -> impl Iterator<Item = Random> {
    (0..std::env::var("GROUNDLINE_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())).map(Random::new)
}

#[test]
fn small_grids_of_every_kind() {
    for mut random in seeds() {
        let mut hits = 0;
        for surface in SURFACES.into_iter().chain([SURFACES[0]; 6]).cycle().take(32) {
            let grid = GridPlan::random(&mut random, surface).build(&mut random);
            hits += compare(&grid, &Volley::over_grid(&mut random, &grid, 70));
        }
        assert!((400..2000).contains(&hits), "{hits} hits");
    }
}

#[test]
fn short_rays_that_skim_the_ground() {
    for mut random in seeds() {
        let mut hits = 0;
        for surface in SURFACES.into_iter().chain([SURFACES[0]; 6]).cycle().take(48) {
            let grid =
                GridPlan { size: [15, 13], ..GridPlan::random(&mut random, surface) }.build(&mut random);
            hits += compare(&grid, &Volley::skimming(&mut random, &grid, 100));
        }
        assert!((1000..3000).contains(&hits), "{hits} hits");
    }
}

#[test]
fn long_rays_use_every_level_of_the_pyramid() {
    for mut random in seeds() {
        for (size, surface) in [([1300, 3], 0), ([2, 1100], 1), ([53, 47], 0), ([41, 38], 3)] {
            // Mostly level, so that rays go far, with a few peaks and holes.
            let grid = grid(size, SURFACES[surface], |_, _| match random.below(120) {
                0 => random.between(0.0, 3.0),
                1 if surface == 3 => f32::NAN,
                _ => random.between(0.0, 0.1),
            });
            assert!(compare(&grid, &Volley::over_grid(&mut random, &grid, 60)) > 10);
        }
    }
}

#[test]
fn grids_at_the_limits_of_f32() {
    for mut random in seeds() {
        let cliff: Vec<f32> = (0..49).map(|_| random.pick(&[0.0, 1.0, 2.0, 1e6, -1e12, 3e17])).collect();
        let level = random.lane(49, 0.0, 1.0);
        for surface in [SURFACES[0], SURFACES[2]] {
            let builder = HeightGrid::builder(7, 7).surface(surface);
            let grids = [
                builder.build(&cliff),
                builder.origin([8e6, 1e7, -8e6]).spacing(1.3, 1.2).build(&level),
                builder.spacing(1e-6, 1e6).build(&level),
                builder.origin([-1e37, 0.0, -1e37]).spacing(3e36, 3e36).height_scale(1e37).build(&level),
                builder.spacing(1e-37, 1e-37).height_scale(1e-41).build(&level),
            ];
            for grid in grids.map(Result::unwrap) {
                assert!(compare(&grid, &Volley::over_grid(&mut random, &grid, 60)) > 0);
                assert!(compare(&grid, &Volley::skimming(&mut random, &grid, 60)) > 0);
            }
        }
    }
}

#[test]
fn meshes_of_every_kind() {
    for mut random in seeds() {
        for (name, soup, scale) in soups(&mut random) {
            let mesh = soup.build();
            let volley = Volley::awkward(&mut random, 100, scale, |random| point_on_mesh(random, &mesh));
            assert!(compare(&mesh, &volley) > 0, "{name}");
        }
    }
}

#[test]
fn rays_that_meet_more_boxes_than_a_packet_may_queue() {
    for mut random in seeds() {
        let mesh = Soup::scattered(&mut random, 1500, 4.0).build();
        let volley = Volley::awkward(&mut random, 24, 1.0, |random| point_on_mesh(random, &mesh));
        assert!(compare(&mesh, &volley) > 5);
    }
}

#[test]
fn sight_lines_over_hills() {
    for mut random in seeds() {
        for surface in [SURFACES[0], SURFACES[3]] {
            let plan = GridPlan::whole([19, 17], surface);
            let grid = plan.build(&mut random);
            let mut volley = Volley { between: true, ..Volley::default() };
            for _ in 0..300 {
                let [from, to] = [0; 2].map(|_| {
                    [(-4.0, 10.0), (1.8, 2.9), (-6.0, 13.0)].map(|(low, high)| random.between(low, high))
                });
                volley.push(from, to, random.pick(&[f32::INFINITY, f32::INFINITY, 3.0]));
            }
            assert!((60..260).contains(&compare(&grid, &volley)));
        }
    }
}
