//! A lane's bits depend on its own inputs alone, however the question is put.

use groundline::{Backend, Ground};

use crate::common::bits::simd_backends;
use crate::common::query::{OUTPUTS, Query, Settings, answer_of, assert_same_answer};
use crate::common::random::Random;
use crate::common::scenes::{GridPlan, SURFACES, Scene, soups};

/// Calls `check` with `rounds` random queries on each kind of scene.
fn for_queries(seed: u64, units: usize, rounds: usize, check: impl Fn(&mut Random, &Scene, Query)) {
    let mut random = Random::new(seed);
    for scene in Scene::each_kind(&mut random, units) {
        for _ in 0..rounds {
            let query = Query::new(&scene.units, Settings::random(&mut random, scene.scale));
            check(&mut random, &scene, query);
        }
    }
}

#[test]
fn of_lane_order() {
    for_queries(10, 300, 3, |random, scene, query| {
        let mut order: Vec<usize> = (0..query.units.len()).collect();
        random.shuffle(&mut order);
        let units: Vec<_> = order.iter().map(|&lane| query.units[lane]).collect();
        for backend in simd_backends() {
            let expected = query.on(&scene.ground, backend);
            let found = Query::new(&units, query.settings).on(&scene.ground, backend);
            for (now, &before) in order.iter().enumerate() {
                assert_same_answer(found.lane(now), expected.lane(before), &scene.name);
            }
        }
    });
}

#[test]
fn of_the_choice_of_outputs() {
    for_queries(11, 37, 8, |_, scene, mut query| {
        let expected = query.on(&scene.ground, Backend::Reference);
        for outputs in (0..OUTPUTS.len()).map(|bit| 1 << bit).chain([0]) {
            query.outputs = outputs;
            for backend in simd_backends() {
                query.assert_same(&query.on(&scene.ground, backend), &expected, &scene.name);
            }
        }
    });
}

#[test]
fn of_splitting_among_threads() {
    for_queries(12, 300, 6, |random, scene, query| {
        let (expected, anywhere) = (query.on(&scene.ground, Backend::best()), random.below(300));
        for index in [0, anywhere, 300, usize::MAX] {
            let found = query.answer(|probes, output| {
                let (probes, output) = (probes.split_at(index), output.split_at(index));
                std::thread::scope(|scope| {
                    let front = scope.spawn(|| scene.ground.sample(probes.0, output.0).unwrap());
                    scene.ground.sample(probes.1, output.1).unwrap() + front.join().unwrap()
                })
            });
            query.assert_same(&found, &expected, format_args!("{} split at {index}", scene.name));
        }
    });
}

#[cfg(feature = "rayon")]
#[test]
fn of_rayon_s_threads() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    for_queries(13, 1001, 1, |_, scene, mut query| {
        // With footprints, this many lanes are worth sharing out on any ground.
        query.settings.footprint = Some(groundline::Footprint::new(2.0, 1.0));
        let expected = query.on(&scene.ground, Backend::best());
        query.units = query.units.repeat(30);
        let found =
            pool.install(|| query.answer(|probes, output| scene.ground.par_sample(probes, output).unwrap()));
        for lane in 0..query.units.len() {
            assert_same_answer(found.lane(lane), expected.lane(lane % 1001), &scene.name);
        }
        assert_eq!(found.summary, [expected.summary; 30].into_iter().sum());
    });
}

#[test]
fn of_asking_one_at_a_time() {
    let mut random = Random::new(14);
    let plans = [SURFACES; 3].concat().into_iter().map(|surface| GridPlan::random(&mut random, surface));
    let plans: Vec<_> = plans.collect();
    let mut scenes: Vec<_> = plans.into_iter().map(|plan| Scene::grid(&mut random, plan, 100)).collect();
    scenes.extend(soups(&mut random).into_iter().map(|soup| Scene::mesh(&mut random, soup, 200)));
    for Scene { name, ground, scale, units } in scenes {
        let plain = Query::new(&units, Settings::default()).on(&ground, Backend::best());
        for (lane, unit) in units.iter().enumerate() {
            let expected = plain.status[lane].is_ground().then(|| plain.height()[lane].to_bits());
            let found = ground.height_at(unit.position[0], unit.position[2]);
            assert_eq!(found.map(f32::to_bits), expected, "{name}: {unit:?}");
        }
        let choices = std::iter::repeat_with(|| Settings::random(&mut random, scale));
        for settings in choices.filter(|settings| settings.probe(&units[0]).is_some()).take(3) {
            let expected = Query::new(&units, settings).on(&ground, Backend::best());
            for (lane, probe) in units.iter().flat_map(|unit| settings.probe(unit)).enumerate() {
                let found = answer_of(&ground.sample_at(probe));
                assert_same_answer(found, expected.lane(lane), format_args!("{name}: {probe:?}"));
            }
        }
    }
}
