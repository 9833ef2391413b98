//! On any terrain, every back end gives the bits of the reference, which tries every layer.

use std::collections::HashSet;

use groundline::{Backend, Footprint, Ground, LayerId, Normals, Output, Probes, Scan, Status};

use crate::common::bits::{assert_same_bits, simd_backends};
use crate::common::query::{EVERY_OUTPUT, Query, Settings, Unit};
use crate::common::random::Random;
use crate::worlds::World;

pub fn compare(random: &mut Random, ground: &dyn Ground, units: &[Unit], what: &str) -> Vec<Status> {
    let outputs = random.pick(&[EVERY_OUTPUT, EVERY_OUTPUT, 1]);
    let query = Query { outputs, ..Query::new(units, Settings::random(random, 1.0)) };
    let statuses = query.assert_backends_agree(ground, what).status;

    let [x, z] = [0, 2].map(|axis| units.iter().map(|unit| unit.position[axis]).collect::<Vec<_>>());
    let highest = |backend| {
        let (mut height, mut layer) = (vec![0.0; x.len()], vec![LayerId::NONE; x.len()]);
        let output = Output::new().height(&mut height).layer(&mut layer);
        ground.sample(Probes::new(&x, &z).fallback(1e9).backend(backend), output).unwrap();
        (height, layer)
    };
    let (heights, layers) = highest(Backend::Reference);
    simd_backends().for_each(|backend| assert_eq!(highest(backend).1, layers, "{what} on {backend}"));
    let singly: Vec<f32> = x.iter().zip(&z).map(|(&x, &z)| ground.height_at(x, z).unwrap_or(1e9)).collect();
    assert_same_bits(&singly, &heights, format_args!("{what}: height_at"));
    statuses
}

#[test]
fn as_layers_come_go_and_move() {
    let (mut random, mut seen) = (Random::new(1), HashSet::new());
    for (layers, spread, rounds) in [(1, 3.0, 8), (3, 2.0, 10), (8, 6.0, 6), (40, 25.0, 4), (70, 3000.0, 1)] {
        for (clamping, new) in
            [false, true].into_iter().flat_map(|c| [World::new, World::turned].map(|new| (c, new)))
        {
            let mut world = new(&mut random, layers, spread, clamping);
            for round in 0..rounds {
                (0..2 * layers).for_each(|_| world.change(&mut random));
                let (units, what) =
                    (world.units(&mut random, 270), format!("{layers} layers, round {round}"));
                seen.extend(compare(&mut random, &world.terrain, &units, &what));
            }
        }
    }
    assert_eq!(seen.len(), 5, "met only {seen:?}");
}

#[test]
fn on_units_that_stand_close_together() {
    let mut random = Random::new(4);
    for (new, clamping, spread) in
        [(World::new as fn(&mut _, _, _, _) -> _, false, 30.0), (World::turned, true, 12.0)]
    {
        let world: World = new(&mut random, 50, spread, clamping);
        for centre in world.points(&mut random, 800).into_iter().step_by(20) {
            let reach = random.pick(&[0.05, 0.3, 1.0]);
            let mut unit = |_| {
                let [x, y, z] = centre.map(|at| at + random.between(-reach, reach));
                Unit { position: [x, y, z], ..Unit::at([x, z]) }
            };
            let units: Vec<Unit> = (0..60).map(&mut unit).collect();
            compare(&mut random, &world.terrain, &units, "a squad");
        }
    }
}

#[test]
fn under_scans_that_have_blocks_of_their_own() {
    let mut random = Random::new(6);
    let world = World::turned(&mut random, 60, 12.0, false);
    let points = world.points(&mut random, 400);
    let [x, y, z] =
        [0, 1, 2].map(|axis| points.iter().step_by(16).map(|point| point[axis]).collect::<Vec<_>>());
    let offsets: Vec<_> = (0..100).map(|_| [0; 2].map(|_| random.between(-0.5, 0.5))).collect();
    let scan = |backend| {
        let (probes, mut heights) = (Probes::new(&x, &z).below(&y, 0.1), vec![0.0; x.len() * offsets.len()]);
        world.terrain.scan(Scan::new(probes.backend(backend), &offsets), &mut heights).unwrap();
        heights
    };
    let expected = scan(Backend::Reference);
    simd_backends().for_each(|backend| assert_same_bits(&scan(backend), &expected, backend));
}

#[test]
fn on_a_selection() {
    let mut random = Random::new(2);
    for layers in [4, 30] {
        let world = World::new(&mut random, layers, 8.0, true);
        let (mut listed, units) = (world.ids(), world.units(&mut random, 200));
        random.shuffle(&mut listed);
        let (some, others) = listed.split_at_mut(layers / 2);
        others.sort();
        let mut reduced = world.terrain.clone();
        others.iter().for_each(|&layer| drop(reduced.remove(layer).unwrap()));
        let query = Query::new(&units, Settings::default());
        for selection in [world.terrain.only(some).unwrap(), world.terrain.except(others).unwrap()] {
            compare(&mut random, &selection, &units, "a selection");
            let best = Backend::best();
            query.assert_same(&query.on(&selection, best), &query.on(&reduced, best), "without the others");
            assert_eq!(selection.bounds(), reduced.bounds());
        }
    }
}

#[test]
fn on_a_mask() {
    let mut random = Random::new(5);
    for (layers, mask) in [(5, 1), (40, 6), (40, 0)] {
        let world = World::turned(&mut random, layers, 8.0, true);
        let (mut reduced, units) = (world.terrain.clone(), world.units(&mut random, 200));
        let others = world.terrain.layers().filter(|layer| layer.mask() & mask == 0);
        others.for_each(|layer| drop(reduced.remove(layer.id()).unwrap()));
        let (selection, query) = (world.terrain.masked(mask), Query::new(&units, Settings::default()));
        compare(&mut random, &selection, &units, "a mask");
        let best = Backend::best();
        query.assert_same(&query.on(&selection, best), &query.on(&reduced, best), "without the others");
        assert_eq!(selection.checksum(), reduced.checksum());
    }
}

#[test]
fn queries_allocate_nothing() {
    let mut random = Random::new(3);
    let world = World::turned(&mut random, 60, 20.0, true);
    let (points, ids) = (world.points(&mut random, 600), world.ids());
    let [x, y, z] = [0, 1, 2].map(|axis| points.iter().map(|point| point[axis]).collect::<Vec<_>>());
    let (mut pitch, mut layer) = (vec![0.0; x.len()], vec![LayerId::NONE; x.len()]);
    let probes =
        Probes::new(&x, &z).below(&y, 0.5).footprint(Footprint::new(2.0, 1.0)).normals(Normals::Smooth);
    let counted = allocation_counter::measure(|| {
        let selection = world.terrain.except(&ids[..9]).unwrap();
        selection.sample(probes, Output::new().pitch(&mut pitch).layer(&mut layer)).unwrap();
        std::hint::black_box(selection.height_at(1e6, 0.0));
    });
    assert_eq!(counted.count_total, 0);
}
