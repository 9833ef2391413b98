//! Reading edits back, editing materials, and shifting the origin.

use groundline::{ErrorKind, Ground, HeightGrid, Probe, Ray, Region, Status, Surface};

use crate::common::random::Random;
use crate::land::{hills, whole_and_tiles};
use crate::worlds::World;

#[test]
fn what_is_read_back_from_a_region_makes_a_peers_terrain_the_same() {
    let random = &mut Random::new(1);
    let mut terrain = World::turned(random, 60, 8.0, false).terrain;
    let mut peer = terrain.clone();
    for _ in 0..10 {
        let min = [(); 2].map(|()| random.between(-8.0, 4.0).round());
        let region = Region::new(min, min.map(|at| at + 5.0));
        terrain
            .edit_heights(region, |x, z, old| if x * z > 30.0 { f32::NAN } else { old - 0.1 * x })
            .unwrap();
        terrain.edit_cut_cells(region, |x, _, was| was != (x.fract() > 0.7)).unwrap();
        terrain.edit_materials(region, |_, _, old| old + 1).unwrap();
        assert_ne!(terrain.checksum(), peer.checksum());
        for (layer, [columns, rows]) in terrain.samples_in(region).unwrap() {
            let (grid, [across, down]) = (
                terrain.layer(layer).unwrap().grid().unwrap(),
                [&columns, &rows].map(|samples| samples.start..samples.end - 1),
            );
            let (mut heights, cells) = (vec![0.0; columns.len() * rows.len()], across.len() * down.len());
            let (mut cut, mut materials) = (vec![false; cells], vec![0; cells]);
            grid.read_heights(columns.clone(), rows.clone(), &mut heights).unwrap();
            grid.read_cut_cells(across.clone(), down.clone(), &mut cut).unwrap();
            grid.read_materials(across.clone(), down.clone(), &mut materials).unwrap();
            peer.set_heights(layer, columns, rows, &heights).unwrap();
            peer.set_cut_cells(layer, across.clone(), down.clone(), &cut).unwrap();
            peer.set_materials(layer, across, down, &materials).unwrap();
        }
        assert_eq!(terrain.checksum(), peer.checksum());
    }
}

#[test]
fn queries_report_an_edited_material_and_a_bad_rectangle_is_refused() {
    let mut grid = HeightGrid::builder(4, 3).build(&[0.0; 12]).unwrap();
    grid.set_materials(1..3, 1..2, &[7, 9]).unwrap();
    assert_eq!([0.5, 1.5, 2.5].map(|x| grid.sample_at(Probe::new(x, 1.5)).material), [0, 7, 9]);
    assert_eq!(grid.set_materials(2..4, 0..1, &[1; 2]).unwrap_err().kind(), ErrorKind::Setting);
    assert_eq!(grid.read_materials(0..3, 0..2, &mut [0; 5]).unwrap_err().kind(), ErrorKind::Length);
    assert_eq!(grid.read_heights(0..5, 0..1, &mut [0.0; 5]).unwrap_err().kind(), ErrorKind::Setting);
}

#[test]
fn a_shift_moves_every_layer_as_set_offset_does() {
    let random = &mut Random::new(2);
    let mut world = World::turned(random, 80, 20.0, true);
    (0..20).for_each(|_| world.change(random));
    let (mut moved, by) = (world.terrain.clone(), [1024.0, -3.0, 77.7]);
    for layer in world.terrain.layers() {
        moved.set_offset(layer.id(), [0, 1, 2].map(|axis| layer.offset()[axis] + by[axis])).unwrap();
    }
    let before = world.terrain.checksum();
    assert!(world.terrain.shift([f32::NAN; 3]).is_err() && world.terrain.shift([2e18, 0.0, 0.0]).is_err());
    assert_eq!(world.terrain.checksum(), before);
    world.terrain.shift(by).unwrap();
    assert_eq!(world.terrain.checksum(), moved.checksum());
    for [x, y, z] in world.points(random, 500) {
        let ask = |ground: &dyn Ground| {
            format!(
                "{:?}",
                (
                    ground.sample_at(Probe::new(x, z)),
                    ground.cast_one(Ray::new([x, y + 3.0, z], [1.0, -1.0, 0.5]))
                )
            )
        };
        assert_eq!(ask(&world.terrain), ask(&moved));
    }
    (0..20).for_each(|_| world.change(random));
}

#[test]
fn tiles_that_go_far_away_and_come_back_still_meet() {
    let random = &mut Random::new(3);
    let heights = hills(random, 33);
    let (_, mut tiles) = whole_and_tiles(random, &heights, 8, 0.977, Surface::Bilinear);
    let before = tiles.checksum();
    [3e6, 2e6, -5e6].into_iter().for_each(|x| tiles.shift([x, 0.0, -x]).unwrap());
    assert_eq!(tiles.checksum(), before);
    assert_eq!(tiles.sample_at(Probe::new(8.0 * 0.977, 24.0 * 0.977)).status, Status::Hit);
}
