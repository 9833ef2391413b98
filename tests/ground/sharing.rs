//! Grounds can be shared in any way, and queries allocate nothing.

use std::hint::black_box;
use std::sync::Arc;

use groundline::{
    Backend, Error, Footprint, Ground, HeightGrid, Normals, Output, Probe, Probes, Ray, Status, Summary,
    Terrain, TriangleMesh,
};

use crate::common::query::{Query, Settings};
use crate::common::random::Random;
use crate::common::scenes::Scene;
use crate::in_every_form;

#[test]
fn grounds_work_through_any_pointer_on_any_thread() {
    fn shareable<T: Send + Sync + Unpin + std::panic::RefUnwindSafe>() {}
    shareable::<(HeightGrid, TriangleMesh, Probes<'_>, Probe, Output<'_>, Error)>();

    fn height(ground: impl Ground) -> Option<f32> {
        std::thread::scope(|scope| scope.spawn(move || ground.height_at(0.5, 0.25)).join().unwrap())
    }
    for mut boxed in in_every_form(2, |x, _| x) {
        assert_eq!([height(&*boxed), height(&mut boxed)], [Some(0.5); 2]);
        let shared: Arc<dyn Ground> = boxed.into();
        assert_eq!([height(shared.clone()), height(Box::new(&shared))], [Some(0.5); 2]);
    }
}

/// What this thread allocates while it makes the call.
fn allocations(query: &Query, call: impl FnOnce(Probes<'_>, Output<'_>) -> Result<Summary, Error>) -> u64 {
    let mut count = 0;
    query.answer(|probes, output| {
        let mut summary = Summary::default();
        count = allocation_counter::measure(|| summary = call(probes, output).unwrap()).count_total;
        summary
    });
    count
}

#[test]
fn queries_allocate_nothing() {
    assert_eq!(allocation_counter::measure(|| drop(black_box(Box::new(1)))).count_total, 1);
    let mut random = Random::new(80);
    for Scene { name, ground, units, .. } in Scene::each_kind(&mut random, 300) {
        for settings in (0..6).map(|_| Settings::random(&mut random, 1.0)) {
            let query = Query::new(&units, settings);
            for backend in Backend::available() {
                let count =
                    allocations(&query, |probes, output| ground.sample(probes.backend(backend), output));
                assert_eq!(count, 0, "{name} on {backend}: {settings:?}");
            }
            let singly = allocation_counter::measure(|| {
                for unit in &units[..50] {
                    black_box(settings.probe(unit).map(|probe| ground.sample_at(probe)));
                    black_box((ground.height_at(unit.position[0], unit.position[2]), ground.bounds()));
                }
            });
            assert_eq!(singly.count_total, 0, "{name}: {settings:?}");
        }
    }
}

/// The counter sees one thread, so the call is made on a worker while the pool's other thread is held.
#[cfg(feature = "rayon")]
#[test]
fn parallel_queries_allocate_nothing() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let done = std::sync::Barrier::new(2);
    let settings = Settings { footprint: Some(Footprint::new(2.0, 1.0)), ..Settings::default() };
    for scene in Scene::each_kind(&mut Random::new(81), 1000) {
        let query = Query::new(&scene.units.repeat(30), settings);
        let counts = pool.broadcast(|worker| {
            let call = || allocations(&query, |probes, output| scene.ground.par_sample(probes, output));
            let count = (worker.index() == 0)
                .then(|| std::panic::catch_unwind(std::panic::AssertUnwindSafe(call)).ok());
            done.wait();
            count.flatten()
        });
        assert_eq!(counts, [Some(0), None], "{}", scene.name);
    }
}

#[test]
fn a_refused_unit_allocates_nothing() {
    let bare = TriangleMesh::builder().rays(false).smooth_normals(false).build().unwrap();
    let (mut world, grid) = (Terrain::new(), HeightGrid::builder(2, 2).build(&[0.0; 4]).unwrap());
    world.add_mesh("bare", bare.clone(), [0.0; 3]).unwrap();
    let (probe, ray) = (Probe::new(0.5, 0.5), Ray::new([0.5; 3], [0.0, -1.0, 0.0]));
    let counted = allocation_counter::measure(|| {
        for bad in
            [probe.below(0.0, -1.0), probe.offset(f32::NAN), probe.footprint(Footprint::new(-1.0, 1.0))]
        {
            assert_eq!(grid.sample_at(bad).status, Status::Invalid);
        }
        assert_eq!(grid.overlap_one([0.0; 3], -1.0).status, Status::Invalid);
        for ground in [&bare as &dyn Ground, &world] {
            let smooth = ground.sample_at(probe.normals(Normals::Smooth)).status;
            let touch = ground.overlap_one([0.0; 3], 1.0).status;
            assert_eq!(
                [smooth, touch, ground.cast_one(ray).status, ground.blocked_one(ray)],
                [Status::Invalid; 4]
            );
        }
    });
    assert_eq!(counted.count_total, 0);
}
