//! The air surface is above all of the ground, and smooth.

use groundline::{AirSurface, Ground, Probe, Raster, Terrain};

use crate::common::random::Random;
use crate::common::scenes::Soup;
use crate::land::{add_box, field};
use crate::worlds::World;

#[test]
fn it_is_nowhere_below_grids_or_props() {
    let random = &mut Random::new(1);
    for (radius, spacing) in [(0.0, 0.9), (3.0, 2.7), (9.0, 0.6), (1e9, 5.0)] {
        let world = World::turned(random, 40, 12.0, false);
        let raster = Raster::new([(60.0 / spacing) as usize + 2; 2], [-30.0; 2], [spacing; 2]).unwrap();
        let air = AirSurface::new(radius).clearance(0.5).build(&world.terrain, raster).unwrap();
        for [x, _, z] in
            world.points(random, 3000).into_iter().filter(|point| point[0].abs().max(point[2].abs()) < 30.0)
        {
            assert!(
                air.height_at(x, z) >= world.terrain.height_at(x, z).map(|y| y + 0.5),
                "radius {radius}, at {x}, {z}"
            );
        }
    }
}

#[test]
fn it_rises_gently_to_a_mast_and_comes_down_again() {
    let mut terrain = field(|_, _| 0.0);
    add_box(&mut terrain, [16.2, 0.0, 16.2], [16.3, 4.0, 16.3]);
    let raster = Raster::new([33; 2], [0.0; 2], [1.0; 2]).unwrap();
    let air = AirSurface::new(6.0).build(&terrain, raster).unwrap();
    assert!(
        (4.0..4.001).contains(&air.height_at(16.25, 16.25).unwrap()) && air.height_at(1.0, 16.0) < Some(1e-4)
    );
    assert!((0..320_u16).all(|step| air.sample_at(Probe::new(f32::from(step) * 0.1, 16.0)).normal[1] > 0.85));
    assert!(
        AirSurface::new(-1.0).build(&terrain, raster).is_err()
            && AirSurface::new(1.0).build(&Terrain::new(), raster).is_err()
    );
}

#[test]
fn it_keeps_close_to_a_long_ramp_and_a_wall_on_a_diagonal() {
    let mut terrain = field(|_, _| 0.0);
    let ramp = [[0.0, 0.0, 1.0], [32.0, 16.0, 1.0], [32.0, 16.0, 3.0]];
    let wall = [[0.0, 9.0, 32.0], [24.0, 9.0, 8.0], [24.0, 0.0, 8.0]];
    terrain.add_mesh("", Soup(vec![ramp, wall]).build(), [0.0; 3]).unwrap();
    let air =
        AirSurface::new(1.0).build(&terrain, Raster::new([33; 2], [0.0; 2], [1.0; 2]).unwrap()).unwrap();
    for ([x, z], heights) in [([4.0, 1.0], 2.0..4.0), ([12.0, 20.0], 9.0..9.1), ([24.0, 30.0], 0.0..0.1)] {
        assert!(air.height_at(x, z).is_some_and(|height| heights.contains(&height)), "at {x}, {z}");
    }
}
