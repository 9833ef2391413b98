//! Queries for the ground under units.

use groundline::convert::Bake;
use groundline::{
    Backend, Footprint, Ground, Hits, LayerId, NormalMap, Normals, Output, Probes, Rays, Region,
};

use crate::common::query::{Answers, Query, Settings, Unit, answer_of};
use crate::common::scenes::{GridPlan, SURFACES, Scene, Soup, soups};
use crate::run::Run;
use crate::{casts, world};

fn hash_answers(run: &mut Run, answers: Answers) {
    run.floats(answers.floats.iter().flatten());
    run.words(answers.status.iter().map(|&status| status as u32));
    run.words(answers.object.into_iter().chain(answers.triangle).chain([answers.summary.misses() as u32]));
}

fn hash_query(run: &mut Run, ground: &dyn Ground, units: &[Unit], settings: Settings) {
    let answers = Query::new(units, settings).answer(|probes, output| {
        let probes = (probes.backend(run.backend), Probes::split_at as _);
        run.share(units.len(), probes, (output, Output::split_at), |probes, output| {
            ground.sample(probes, output).unwrap()
        })
    });
    hash_answers(run, answers);
    for unit in &units[..4] {
        let sample = settings.probe(unit).map(|probe| answer_of(&ground.sample_at(probe)).0);
        run.floats(sample.iter().flatten().chain(&ground.height_at(unit.position[0], unit.position[2])));
    }
}

/// Random settings, with neither a footprint nor smooth normals.
fn plain_settings(run: &mut Run, scale: f32) -> Settings {
    let settings = Settings::random(&mut run.random, scale);
    Settings { footprint: None, own_sizes: false, normals: Normals::Face, ..settings }
}

fn hash_plain(run: &mut Run, ground: &dyn Ground, units: &[Unit], scale: f32) {
    for settings in [Settings::default(), plain_settings(run, scale), plain_settings(run, scale)] {
        hash_query(run, ground, units, settings);
    }
    run.floats(ground.bounds().iter().flat_map(|bounds| bounds.min.iter().chain(&bounds.max)));
}

pub fn grids(run: &mut Run) {
    for surface in [SURFACES; 2].concat() {
        let plan = GridPlan::random(&mut run.random, surface);
        let scene = Scene::grid(&mut run.random, plan, 70);
        hash_plain(run, &scene.ground, &scene.units, scene.scale);
    }
}

pub fn meshes(run: &mut Run) {
    for soup in soups(&mut run.random) {
        let scene = Scene::mesh(&mut run.random, soup, 70);
        hash_plain(run, &scene.ground, &scene.units, scene.scale);
    }
}

pub fn terrains(run: &mut Run) {
    let (terrain, units) = (world::terrain(&mut run.random), world::units(&mut run.random, 300));
    let field = [terrain.layer_named("field").unwrap().id()];
    for ground in [&terrain as &dyn Ground, &terrain.except(&field).unwrap()] {
        hash_plain(run, ground, &units, 1.0);
        let mut layers = vec![LayerId::NONE; units.len()];
        let [x, z] = run.lanes(units.len(), -1.0, 12.0);
        ground.sample(Probes::new(&x, &z).backend(run.backend), Output::new().layer(&mut layers)).unwrap();
        run.words(layers.into_iter().map(LayerId::number));
    }
}

/// Every kind of query on some layers, with what it reports of them, and their checksum.
fn hash_world(run: &mut Run, ground: &dyn Ground, units: &[Unit]) {
    hash_plain(run, ground, units, 1.0);
    let footprint = Some(Footprint::new(2.0, 1.0));
    let settings = Settings { footprint, normals: Normals::Smooth, ..plain_settings(run, 1.0) };
    hash_query(run, ground, units, settings);
    [0.0, 0.3].into_iter().for_each(|radius| casts::hash_casts(run, ground, radius));

    let (len, [x, y, z]) =
        (units.len(), [0, 1, 2].map(|axis| units.iter().map(|unit| unit.position[axis]).collect::<Vec<_>>()));
    let (mut layers, mut materials) = (vec![LayerId::NONE; 2 * len], vec![0; 2 * len]);
    let ((under, along), (of_under, of_along)) = (layers.split_at_mut(len), materials.split_at_mut(len));
    ground
        .sample(Probes::new(&x, &z).backend(run.backend), Output::new().layer(under).material(of_under))
        .unwrap();
    let rays = Rays::between([&x, &y, &z], [&z, &y, &x]).backend(run.backend);
    ground.cast(rays, Hits::new().layer(along).material(of_along)).unwrap();
    run.words(layers.into_iter().map(LayerId::number).chain(materials.into_iter().map(u32::from)));
    run.words([0, 32].map(|shift| (ground.checksum() >> shift) as u32));
}

pub fn placements(run: &mut Run) {
    let (terrain, units) = (world::turned_props(&mut run.random), world::units(&mut run.random, 150));
    hash_world(run, &terrain, &units);
    hash_world(run, &terrain.masked(2), &units);
}

pub fn tilts_and_caves(run: &mut Run) {
    let (terrain, units) = (world::tilted_props(&mut run.random), world::units(&mut run.random, 150));
    hash_world(run, &terrain, &units);
}

pub fn seams(run: &mut Run) {
    let (mut terrain, mut units) = (world::tiles(&mut run.random), world::units(&mut run.random, 150));
    for (at, unit) in units.iter_mut().enumerate().step_by(2) {
        unit.position[at % 4] = run.random.beside((at % 5) as f32 * world::TILE_SIDE);
    }
    let crater = Region::new([1.0, 2.1], [5.0, 6.3]);
    terrain.edit_heights(crater, |x, z, old| old - 0.1 * (x + z)).unwrap();
    run.floats(terrain.height_range(crater).unwrap().iter().flatten());
    hash_world(run, &terrain, &units);
}

pub fn footprints(run: &mut Run) {
    let (car, units) = (Footprint::new(2.0, 1.0), world::units(&mut run.random, 100));
    for ground in world::grounds(&mut run.random) {
        for (footprint, own_sizes) in
            [(car, false), (car.lift(true), true), (car.slope_limit(f32::INFINITY), false)]
        {
            let settings = Settings { footprint: Some(footprint), own_sizes, ..plain_settings(run, 1.0) };
            hash_query(run, &ground, &units, settings);
        }
    }
}

pub fn smooth_normals(run: &mut Run) {
    let units = world::units(&mut run.random, 150);
    for ground in world::grounds(&mut run.random) {
        let settings = Settings { normals: Normals::Smooth, ..plain_settings(run, 1.0) };
        hash_query(run, &ground, &units, settings);
    }
}

pub fn normal_maps(run: &mut Run) {
    let units = world::units(&mut run.random, 100);
    for ground in world::grounds(&mut run.random) {
        let map = NormalMap::from_ground(&ground, 9, 7, Normals::Face).unwrap();
        let (query, backend) = (Query::new(&units, plain_settings(run, 1.0)), run.backend);
        hash_answers(
            run,
            query.answer(|probes, output| map.sample(probes.backend(backend), output).unwrap()),
        );
        let mapped = query.answer(|probes, output| {
            ground.sample(probes.backend(backend).normal_map(&map), output).unwrap()
        });
        hash_answers(run, mapped);
    }
}

pub fn edits(run: &mut Run) {
    let units = world::units(&mut run.random, 100);
    for surface in [0, 1, 9] {
        let mut grid = world::grid_plan(surface).build(&mut run.random);
        let mut heights = run.random.lane(5 * 6, -2.0, 4.0);
        heights[7] = f32::NAN;
        grid.set_heights(3..8, 5..11, &heights).unwrap();
        grid.set_cut_cells(1..3, 2..4, &[true, false, false, true]).unwrap();
        hash_query(run, &grid, &units, Settings { normals: Normals::Smooth, ..Settings::default() });
        casts::hash_casts(run, &grid, 0.0);
        run.floats(grid.height_range(2..9, 1..8).unwrap().iter().flatten());
    }
}

pub fn conversions(run: &mut Run) {
    let baked = Bake::new(0.7, 0.9).convert(&Soup::storeys(&mut run.random).build()).unwrap();
    let (positions, triangles) = baked.grid().triangles();
    run.floats(positions.as_flattened().iter().chain([&baked.worst_error()]));
    run.words(triangles.into_iter().flatten());
}

/// A mesh and batches large enough for rayon to share out, and so too large for the reference.
pub fn large_batches(run: &mut Run) {
    let backend = if run.backend == Backend::Reference { Backend::Portable } else { run.backend };
    let mesh = Soup::sheet(&mut run.random, 110, 0.2, 1.0).placed(0.08, [0.0; 3]).build();
    let settings = Settings { footprint: Some(Footprint::new(0.5, 0.25)), ..Settings::default() };
    let query = Query::new(&world::units(&mut run.random, 9000), settings);
    let answers = query.answer(|probes, output| {
        #[cfg(feature = "rayon")]
        return mesh.par_sample(probes.backend(backend), output).unwrap();
        #[cfg(not(feature = "rayon"))]
        mesh.sample(probes.backend(backend), output).unwrap()
    });
    hash_answers(run, answers);
    casts::hash_large_cast(run, &mesh, backend);
}
