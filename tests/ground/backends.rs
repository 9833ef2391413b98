//! Every back end gives the reference's bits.

use std::collections::HashSet;

use groundline::{Backend, Status};

use crate::common::bits::simd_backends;
use crate::common::query::{EVERY_OUTPUT, FUSED_OUTPUTS, Query, Settings};
use crate::common::random::Random;
use crate::common::scenes::{GridPlan, SURFACES, Scene, Soup, soups};

/// Compares under the default settings and `rounds` random ones. Returns the statuses that occurred.
fn compare(random: &mut Random, scene: &Scene, rounds: usize) -> HashSet<Status> {
    let mut seen = HashSet::new();
    for round in 0..=rounds {
        let settings = if round == 0 { Settings::default() } else { Settings::random(random, scene.scale) };
        let any = random.bits() & EVERY_OUTPUT;
        let outputs = random.pick(&[EVERY_OUTPUT, EVERY_OUTPUT, any, 1]);
        let query = Query { outputs, misalignment: random.below(16), ..Query::new(&scene.units, settings) };
        seen.extend(query.assert_backends_agree(&scene.ground, &scene.name).status);
    }
    seen
}

#[test]
fn on_grids_of_every_surface() {
    let mut random = Random::new(1);
    for surface in SURFACES {
        let mut seen = HashSet::new();
        for _ in 0..12 {
            let plan = GridPlan::random(&mut random, surface);
            let scene = Scene::grid(&mut random, plan, 150);
            seen.extend(compare(&mut random, &scene, 3));
        }
        assert_eq!(seen.len(), 5, "{surface:?} met only {seen:?}");
    }
}

#[test]
fn on_batches_of_positions_alone_over_grids() {
    let mut random = Random::new(6);
    let mut plans = vec![GridPlan::whole([1100, 1000], SURFACES[0])];
    for surface in SURFACES.repeat(8) {
        let plan = GridPlan::random(&mut random, surface);
        plans.push(if random.one_in(2) { plan } else { GridPlan { holes: false, cuts: false, ..plan } });
    }
    let mut misses = 0;
    for plan in plans {
        let scene = Scene::grid(&mut random, plan, 600);
        let Settings { offset, fallback, .. } = Settings::random(&mut random, scene.scale);
        for len in [random.below(64), 64 + random.below(256), 256, 600] {
            let query = Query {
                outputs: random.pick(&FUSED_OUTPUTS),
                misalignment: random.below(16),
                ..Query::new(&scene.units[..len], Settings { offset, fallback, ..Settings::default() })
            };
            misses += query.assert_backends_agree(&scene.ground, &scene.name).summary.misses();
        }
    }
    assert!(misses > 0);
}

#[test]
fn on_meshes_of_every_kind() {
    let mut random = Random::new(2);
    for soup in soups(&mut random) {
        let scene = Scene::mesh(&mut random, soup, 300);
        let seen = compare(&mut random, &scene, 8);
        assert_eq!(seen.len(), 4, "{} met only {seen:?}", scene.name);
    }
}

#[test]
fn on_grids_large_enough_to_prefetch() {
    let mut random = Random::new(3);
    for (surface, holes) in [(SURFACES[0], false), (SURFACES[3], true)] {
        let scene =
            Scene::grid(&mut random, GridPlan { holes, ..GridPlan::whole([1100, 1000], surface) }, 700);
        assert!(compare(&mut random, &scene, 6).contains(&Status::Hit));
    }
}

#[test]
fn on_a_mesh_large_enough_to_prefetch_and_build_in_bands() {
    let mut random = Random::new(4);
    let soup = Soup::sheet(&mut random, 200, 0.2, 1.0)
        .and(Soup::sheet(&mut random, 30, 0.2, 0.1).placed(6.0, [9.0, 3.0, 9.0]))
        .and(Soup::sheet(&mut random, 60, 0.2, 1.0).placed(0.05, [99.0, 1.5, 99.0]));
    let scene = Scene::mesh(&mut random, ("large", soup, 1.0), 70);
    assert!(compare(&mut random, &scene, 1).contains(&Status::Hit));
}

#[test]
fn on_open_ground_whose_triangles_are_guessed() {
    let mut random = Random::new(7);
    let deck = Soup::sheet(&mut random, 12, 0.2, 0.1).placed(5.0, [9.0, 3.0, 9.0]);
    let soup = Soup::sheet(&mut random, 185, 0.3, 1.0).and(deck);
    let scene = Scene::mesh(&mut random, ("open ground", soup, 1.0), 300);
    assert!(compare(&mut random, &scene, 1).contains(&Status::Hit));
}

#[test]
fn at_every_length_and_alignment() {
    const LONGEST: usize = 2 * 512 + 17;
    let mut random = Random::new(5);
    let scenes = Scene::each_kind(&mut random, LONGEST);
    let cases = [0, 1, 2, 0, 1, 2, 0].map(|kind| {
        let (scene, settings) = (&scenes[kind], Settings::random(&mut random, 1.0));
        (scene, settings, Query::new(&scene.units, settings).on(&scene.ground, Backend::Reference))
    });
    let backends: Vec<_> = simd_backends().collect();
    for len in 0..=LONGEST {
        // Near the ends of blocks, every case on every back end; elsewhere they take turns.
        let near_an_end = len < 34 || (len + 1) % 256 < 3;
        let turns = cases.len() * backends.len();
        for turn in (0..turns).filter(|turn| near_an_end || len % turns == *turn) {
            let ((scene, settings, expected), backend) =
                (&cases[turn / backends.len()], backends[turn % backends.len()]);
            let query =
                Query { misalignment: random.below(16), ..Query::new(&scene.units[..len], *settings) };
            query.assert_same(
                &query.on(&scene.ground, backend),
                expected,
                format_args!("{} on {backend}", scene.name),
            );
        }
    }
}
