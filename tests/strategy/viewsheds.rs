//! Viewsheds: against sight lines, tiles against the whole grid, and every back end against the reference.

use groundline::{
    Backend, ErrorKind, Ground, HeightGrid, Observers, Raster, Ray, Status, Surface, Viewsheds, cast_each,
};

use crate::common::bits::simd_backends;
use crate::common::random::Random;
use crate::common::scenes::{GridPlan, SURFACES};
use crate::land::{add_box, field, hills, whole_and_tiles};

fn seen(ground: &dyn Ground, raster: Raster, observers: Observers<'_>, len: usize) -> (Vec<u8>, Vec<Status>) {
    let (mut map, mut status) = (vec![0; raster.count()], vec![Status::Buried; len]);
    Viewsheds::new(raster).unwrap().add(ground, observers, &mut map, &mut status).unwrap();
    (map, status)
}

#[test]
fn on_level_ground_each_point_of_the_disc_is_seen_once() {
    let random = &mut Random::new(1);
    let grid = HeightGrid::builder(70, 45).spacing(1.0, 1.5).build(&[3.0; 70 * 45]).unwrap();
    let raster = Raster::of_samples(&grid);
    for _ in 0..60 {
        let place = [69.0, 66.0].map(|most| random.between(0.0, most));
        let [x, z] = random.pick(&[
            place,
            place.map(f32::floor),
            raster.position(place[0] as usize, place[1] as usize / 2),
            [0.0, 66.0],
        ]);
        let radius = random.pick(&[0.0, 0.4, 5.0, 17.3, 40.0, f32::INFINITY]);
        for (at, count) in
            seen(&grid, raster, Observers::new(&[x], &[z], radius, 1.0), 1).0.into_iter().enumerate()
        {
            let [other_x, other_z] = raster.position(at % 70, at / 70);
            let beyond = (other_x - x).hypot(other_z - z) - radius;
            assert!(
                count == u8::from(beyond <= 0.0) || (beyond != 0.0 && beyond.abs() < 1e-4),
                "{x}, {z}, {radius}: {count} at {other_x}, {other_z}"
            );
        }
    }
}

#[test]
fn an_eye_just_beyond_the_outermost_points_sees_each_once() {
    let grid = HeightGrid::builder(30, 30).build(&[0.0; 900]).unwrap();
    let raster = Raster::new([20; 2], [5.0; 2], [1.0; 2]).unwrap();
    for ([x, z], backend) in [[4.6, 9.0], [9.3, 4.6], [24.4, 24.4], [4.6, 4.6]]
        .into_iter()
        .flat_map(|place| Backend::available().map(move |backend| (place, backend)))
    {
        let (map, _) = seen(&grid, raster, Observers::new(&[x], &[z], 99.0, 1.0).backend(backend), 1);
        assert!(map == [1; 400], "{backend} from {x}, {z}");
    }
}

#[test]
fn it_is_nearly_one_sight_line_a_sample() {
    let random = &mut Random::new(2);
    for (planet, target) in [(f32::INFINITY, 0.5), (900.0, 1.5)] {
        let grid = HeightGrid::builder(97, 97).build(&hills(random, 97)).unwrap();
        let (raster, [mut both, mut either]) = (Raster::of_samples(&grid), [0_u32; 2]);
        for _ in 0..6 {
            let [x, z] = [(); 2].map(|()| random.between(0.0, 96.0));
            let (map, _) = seen(
                &grid,
                raster,
                Observers::new(&[x], &[z], f32::INFINITY, 2.0).target(target).planet_radius(planet),
                1,
            );
            let above = |[x, z]: [f32; 2], lift: f32| [x, grid.height_at(x, z).unwrap() + lift, z];
            let line = |at: &usize| {
                Ray::between(above([x, z], 2.0), above(raster.position(at % 97, at / 97), target))
                    .planet_radius(planet)
            };
            cast_each(&grid, 0..map.len(), line, |at, hit| {
                let is_clear = hit.status == Status::Miss;
                (both, either) = (
                    both + u32::from(is_clear && map[at] == 1),
                    either + u32::from(is_clear || map[at] == 1),
                );
            });
        }
        assert!(either > 8000 && f64::from(both) > 0.98 * f64::from(either), "{both} of {either}");
    }
}

#[test]
fn every_back_end_and_count_of_threads_gives_the_references_map() {
    let random = &mut Random::new(3);
    for (size, spacing) in [([2, 2], [9.0, 9.0]), ([37, 90], [0.7, 0.4]), ([150, 19], [0.2, 1.3])] {
        let grid = GridPlan { holes: size[0] == 37, ..GridPlan::whole([30, 30], random.pick(&SURFACES)) }
            .build(random);
        let raster = Raster::new(size, [-0.6, 0.3], spacing).unwrap();
        let mut columns = [[-1.0, 30.0], [-1.0, 26.0], [0.0, 25.0], [0.0, 4.0]]
            .map(|[low, high]| random.lane(24, low, high));
        (0..8).for_each(|lane| columns[lane % 4][lane] = random.awkward());
        [columns[0][8], columns[1][8]] = raster.position(1, 1);
        let [x, z, radii, eyes] = &columns;
        let observers = Observers::new(x, z, 0.0, 0.0)
            .radii(radii)
            .eyes(eyes)
            .target(0.3)
            .planet_radius(random.pick(&[200.0, f32::INFINITY]));
        let expected = seen(&grid, raster, observers.backend(Backend::Reference), 24);
        assert!(expected.0.iter().any(|&count| count > 0));
        simd_backends().for_each(|backend| {
            assert!(seen(&grid, raster, observers.backend(backend), 24) == expected, "{backend} on {size:?}")
        });
        #[cfg(feature = "rayon")]
        for threads in [1, 5] {
            let (mut map, mut status) = (vec![0; raster.count()], vec![Status::Buried; 24]);
            Viewsheds::with_threads(raster, threads)
                .unwrap()
                .par_add(&grid, observers, &mut map, &mut status)
                .unwrap();
            assert!((map, status) == expected, "{threads} threads");
        }
    }
}

#[test]
fn a_map_too_large_for_the_cache_counts_as_its_parts_do() {
    let random = &mut Random::new(4);
    let grid = HeightGrid::builder(65, 65).spacing(80.0, 8.0).build(&hills(random, 65)).unwrap();
    let [wide, narrow] = [5000, 200].map(|columns| Raster::new([columns, 500], [0.0; 2], [1.0; 2]).unwrap());
    let (x, z) = (random.lane(12, 0.0, 40.0), random.lane(12, 0.0, 499.0));
    let [large, small] =
        [wide, narrow].map(|raster| seen(&grid, raster, Observers::new(&x, &z, 150.0, 0.3), 12).0);
    assert!(large.chunks(5000).zip(small.chunks(200)).all(|(large, small)| large[..200] == *small));
}

#[test]
fn tiles_give_the_whole_grids_map_and_a_crater_shows_in_the_next_call() {
    let random = &mut Random::new(5);
    let heights = hills(random, 65);
    let (mut whole, tiles) = whole_and_tiles(random, &heights, 16, 2.0, Surface::Bilinear);
    let (raster, x, z) =
        (Raster::of_samples(&whole), random.lane(300, 0.0, 128.0), random.lane(300, 0.0, 128.0));
    let observers = Observers::new(&x, &z, 50.0, 2.0);
    let before = seen(&whole, raster, observers, 300);
    assert!(seen(&tiles, raster, observers, 300) == before);

    let (mut scratch, mut map, mut status) =
        (Viewsheds::new(raster).unwrap(), vec![250; raster.count()], before.1.clone());
    let allocations =
        allocation_counter::measure(|| _ = scratch.add(&whole, observers, &mut map, &mut status).unwrap());
    assert!(
        allocations.count_total == 0
            && map.iter().zip(&before.0).all(|(&sum, count)| sum == count.saturating_add(250))
    );
    whole.set_heights(30..34, 30..34, &[-30.0; 16]).unwrap();
    map.fill(0);
    scratch.add(&whole, observers, &mut map, &mut status).unwrap();
    assert!(map != before.0 && map == seen(&whole, raster, observers, 300).0);
}

#[test]
fn props_block_the_view_unless_they_are_left_out_or_looked_over() {
    let mut terrain = field(|_, _| 0.0);
    let wall = [add_box(&mut terrain, [9.5, 0.0, 0.0], [11.5, 4.0, 32.0])];
    let (raster, scout) =
        (Raster::new([33; 2], [0.0; 2], [1.0; 2]).unwrap(), Observers::new(&[5.0], &[16.0], 99.0, 2.0));
    let sees =
        |ground: &dyn Ground, scout| seen(ground, raster, scout, 1).0[raster.index_at(20.2, 15.8).unwrap()];
    assert_eq!(
        [
            sees(&terrain, scout),
            sees(&terrain.except(&wall).unwrap(), scout),
            sees(&terrain, scout.y(&[30.0]))
        ],
        [0, 1, 1]
    );
}

#[test]
fn a_bad_observer_has_a_status_and_a_bad_call_writes_nothing() {
    let (terrain, raster) = (
        field(|x, _| if x == 9.0 { f32::NAN } else { 0.0 }),
        Raster::new([20; 2], [0.0; 2], [1.0; 2]).unwrap(),
    );
    let observers = Observers::new(&[3.0, 25.0, 9.0, f32::NAN, 3.0], &[3.0; 5], 0.0, 2.0)
        .radii(&[4.0, 99.0, 4.0, 4.0, -1.0]);
    let (map, status) = seen(&terrain, raster, observers, 5);
    assert_eq!(status, [Status::Hit, Status::Miss, Status::Miss, Status::Invalid, Status::Invalid]);
    assert_eq!(map, seen(&terrain, raster, Observers::new(&[3.0], &[3.0], 4.0, 2.0), 1).0);
    let (mut scratch, mut map, mut status) = (Viewsheds::new(raster).unwrap(), [7; 400], [Status::Buried; 5]);
    let error = scratch.add(&terrain, observers, &mut map[1..], &mut status).unwrap_err();
    assert_eq!(error.to_string(), "the map has 399 values, but 400 are needed");
    for bad in [
        observers.target(f32::NAN),
        observers.planet_radius(0.0),
        Observers::new(&[0.0; 5], &[0.0; 5], -1.0, 2.0),
    ] {
        assert_eq!(scratch.add(&terrain, bad, &mut map, &mut status).unwrap_err().kind(), ErrorKind::Setting);
    }
    assert_eq!((map, status), ([7; 400], [Status::Buried; 5]));
}
