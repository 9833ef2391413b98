//! Compact grids, and the queries of a strategy game.

use groundline::{
    AirSurface, Areas, Ground, HeightGrid, Observers, Output, Passability, Passage, Probes, Raster, Rays,
    Sites, Status, Viewsheds,
};

use crate::casts::{LEN, hash_casts, hash_shared, places};
use crate::run::{Run, lend, lend_mut};
use crate::world;

/// Those that have a grid.
fn lands(run: &mut Run) -> [Box<dyn Ground>; 5] {
    let ([bilinear, whole, cut, _, terrain], tiles) =
        (world::grounds(&mut run.random), world::tiles(&mut run.random));
    [bilinear, whole, cut, terrain, Box::new(tiles)]
}

fn raster() -> Raster {
    Raster::new([21, 18], [-0.3, 0.1], [0.45, 0.5]).unwrap()
}

pub fn compact_grids(run: &mut Run) {
    let mut heights = run.random.lane(13 * 11, -1.0, 2.0);
    let mut grid = HeightGrid::builder(13, 11).spacing(0.7, 0.8).compact(true).build(&heights).unwrap();
    grid.set_heights(3..5, 5..6, &[f32::NAN, 0.3]).unwrap();
    grid.read_heights(0..13, 0..11, &mut heights).unwrap();
    run.floats(&heights);
    let ([x, z], mut answers) = (run.lanes(LEN, -1.0, 9.0), [(); 4].map(|()| vec![0.0; LEN]));
    let [height, nx, ny, nz] = lend_mut(&mut answers);
    grid.sample(Probes::new(&x, &z).backend(run.backend), Output::new().height(height).normal(nx, ny, nz))
        .unwrap();
    run.floats(answers.iter().flatten());
    hash_casts(run, &grid, 0.0);
}

pub fn viewsheds(run: &mut Run) {
    for ground in lands(run) {
        let ([x, z], [radii, eyes]) = (run.lanes(20, -1.0, 9.0), run.lanes(20, 0.0, 7.0));
        let observers = Observers::new(&x, &z, 0.0, 0.0).radii(&radii).eyes(&eyes).backend(run.backend);
        let (mut seen, mut status) = (vec![0; raster().count()], [Status::Miss; 20]);
        for observers in [observers, observers.target(0.2).planet_radius(30.0)] {
            Viewsheds::new(raster()).unwrap().add(&*ground, observers, &mut seen, &mut status).unwrap();
        }
        run.words(seen.into_iter().map(u32::from).chain(status.map(|status| status as u32)));
    }
}

pub fn sites(run: &mut Run) {
    for ground in lands(run) {
        let ([x, z, yaw], [widths, lengths], [bottoms, tops]) =
            (run.lanes(LEN, -1.0, 9.0), run.lanes(LEN, 0.0, 3.0), run.lanes(LEN, -1.0, 3.0));
        let upright = Sites::discs(&x, &z, 1.0).sizes(&widths, &lengths).backend(run.backend);
        for sites in [upright, upright.yaw(&yaw), upright.radii(&widths)] {
            let (mut floats, mut hole, mut status) =
                ([(); 3].map(|()| vec![0.0; LEN]), [false; LEN], [Status::Miss; LEN]);
            let [lowest, highest, slope] = lend_mut(&mut floats);
            let areas = Areas::new().lowest(lowest).highest(highest).slope(slope).hole(&mut hole);
            run.share(LEN, (sites, Sites::split_at), (areas, Areas::split_at), |sites, areas| {
                ground.survey(sites, areas).unwrap()
            });
            run.floats(floats.iter().flatten());
            let mut layers = Vec::new();
            ground.touching(sites, [(&bottoms).into(), (&tops).into()], &mut status, &mut layers).unwrap();
            run.words(hole.map(u32::from).into_iter().chain(status.map(|status| status as u32)));
            run.words(layers.into_iter().map(|(lane, _)| lane as u32));
        }
    }
}

pub fn rasters(run: &mut Run) {
    for ground in lands(run) {
        let (mut passages, mut heights) =
            (vec![Passage::NoGround; raster().count()], vec![0.0; raster().count()]);
        let unit = Passability::new(0.9, 0.3, 1.0).water(0.0, 0.4).backend(run.backend);
        unit.fill(&*ground, raster(), &mut passages).unwrap();
        run.words(passages.into_iter().map(|passage| passage as u32));
        let air = AirSurface::new(1.0).clearance(0.5).build(&*ground, raster()).unwrap();
        air.read_heights(0..raster().columns(), 0..raster().rows(), &mut heights).unwrap();
        run.floats(&heights);
    }
}

pub fn arcs(run: &mut Run) {
    for ground in world::grounds(&mut run.random) {
        let (from, to, velocity) = (places(run, LEN), places(run, LEN), run.lanes(LEN, -3.0, 3.0));
        for rays in [
            Rays::new(lend(&from), lend(&velocity)).gravity(2.0),
            Rays::between(lend(&from), lend(&to)).planet_radius(20.0),
        ] {
            hash_shared(run, (rays.backend(run.backend), Rays::split_at), |rays, hits| {
                ground.cast(rays, hits)
            });
        }
    }
}
