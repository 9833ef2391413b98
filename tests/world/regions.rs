//! Edits and height ranges over rectangles of the world.

use std::sync::Arc;

use groundline::{
    ErrorKind, Ground, HeightGrid, LayerId, Outside, Placement, Probe, Region, Status, Terrain,
};

use crate::common::random::Random;
use crate::cuts::Cut;
use crate::worlds::field;

fn region(cut: &Cut, random: &mut Random) -> Region {
    let [[x0, _, z0], [x1, _, z1]] = [0; 2].map(|_| cut.point(random));
    Region::new([x0.min(x1), z0.min(z1)], [x0.max(x1), z0.max(z1)])
}

#[test]
fn tiles_are_edited_as_one_grid_is() {
    let mut random = Random::new(1);
    for round in 0..60 {
        let mut cut = Cut::new(&mut random, true, round % 2 == 0);
        let mut whole = Terrain::new();
        whole.add_grid("", cut.whole.clone(), [0.0; 3]).unwrap();
        let [crater, pit] = [0; 2].map(|_| region(&cut, &mut random));
        for terrain in [&mut whole, &mut cut.tiles] {
            terrain
                .edit_heights(crater, |x, z, old| if old.is_nan() { 0.0 } else { old - (x - z).abs() % 1.5 })
                .unwrap();
            terrain.edit_cut_cells(pit, |x, z, was_cut| was_cut != ((x + z) % 3.0 > 2.0)).unwrap();
        }
        for [x, _, z] in (0..200).map(|_| cut.point(&mut random)) {
            assert_eq!(cut.tiles.height_at(x, z), whole.height_at(x, z), "at {x}, {z} in round {round}");
        }
    }
}

#[test]
fn a_height_range_holds_the_ground_in_its_region() {
    let (mut random, mut inside) = (Random::new(4), 0);
    for round in 0..100 {
        let (holes, mut whole) = (round % 2 == 0, Terrain::new());
        let cut = Cut::new(&mut random, true, holes);
        whole.add_grid("", cut.whole.clone(), [0.0; 3]).unwrap();
        let points = [0; 30].map(|_| cut.point(&mut random));
        let [[x0, _, z0], [x1, _, z1], ..] = points;
        let (min, max) = ([x0.min(x1), z0.min(z1)], [x0.max(x1), z0.max(z1)]);
        let [tiles, whole] =
            [&cut.tiles, &whole].map(|terrain| terrain.height_range(Region::new(min, max)).unwrap());
        // Beside holes, one grid also counts a sample whose only ground is outside the region.
        assert!(
            tiles == whole
                || (holes
                    && tiles.is_none_or(|[low, high]| whole.unwrap()[0] <= low && high <= whole.unwrap()[1]))
        );
        for [x, y, z] in points {
            let hit = cut.whole.sample_at(Probe::new(x, z)).status == Status::Hit;
            if hit && (min[0]..=max[0]).contains(&x) && (min[1]..=max[1]).contains(&z) {
                assert!(tiles.is_some_and(|[low, high]| (low..=high).contains(&y)), "{y} in round {round}");
                inside += 1;
            }
        }
    }
    assert!(inside > 200, "only {inside} points were in their regions");
}

#[test]
fn borders_that_round_apart_stay_equal() {
    let mut random = Random::new(2);
    for _ in 0..40 {
        let mut cut = Cut::new(&mut random, false, false);
        // Its sides are on lines or a few floats off, and no two calls need give the same height.
        let crater = region(&cut, &mut random);
        cut.tiles.edit_heights(crater, |_, _, old| old + random.between(0.0, 7.0)).unwrap();
        let ([x, _, z], spacing) = (cut.whole.origin(), cut.whole.spacing());
        let mut heights = std::collections::HashMap::new();
        for (layer, grid) in cut.tiles.layers().map(|layer| (layer, layer.grid().unwrap())) {
            let [first_x, _, first_z] = layer.placement().to_world(grid.origin());
            let first =
                [(first_x - x) / spacing[0], (first_z - z) / spacing[1]].map(|lines| lines.round() as usize);
            for (column, row) in
                (0..grid.columns() * grid.rows()).map(|at| (at % grid.columns(), at / grid.columns()))
            {
                let height = grid.stored_height(column, row);
                assert_eq!(*heights.entry([first[0] + column, first[1] + row]).or_insert(height), height);
            }
        }
    }
}

#[test]
fn a_crater_on_a_corner_is_in_the_worlds_heights_and_leaves_the_sea_alone() {
    let (mut terrain, flat) =
        (Terrain::new(), Arc::new(HeightGrid::builder(5, 5).build(&[1.0; 25]).unwrap()));
    for quarters in 0..4 {
        let placement =
            Placement::new([0.0, 3.0, 0.0]).yaw(quarters as f32 * std::f32::consts::FRAC_PI_2).scale(2.0);
        terrain.add("", flat.clone(), placement).unwrap();
    }
    let far = terrain.add_grid("", flat.clone(), [50.0, 0.0, 0.0]).unwrap();
    let sea = terrain.add_grid("sea", field(16.0, Outside::Miss), [0.0, -9.0, 0.0]).unwrap();
    terrain.set_mask(sea, 2).unwrap();
    let crater = Region::new([-2.0; 2], [2.0; 2]);
    terrain.edit_heights(crater.masked(1), |_, _, old| old - 4.0).unwrap();
    for [x, z] in [[1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]] {
        assert_eq!([1.0, 3.0, 4.0].map(|out| terrain.height_at(out * x, out * z).unwrap()), [1.0, 4.0, 5.0]);
    }
    assert_eq!(terrain.height_range(crater.masked(1)), Ok(Some([1.0, 1.0])));
    assert_eq!(terrain.height_range(Region::new([-2.5; 2], [2.0; 2])), Ok(Some([-9.0, 5.0])));
    assert_eq!(terrain.height_range(Region::new([20.0; 2], [30.0; 2])), Ok(None));
    assert!(
        Arc::ptr_eq(terrain.layer(far).unwrap().grid().unwrap(), &flat)
            && flat.stored_height(0, 0) == Some(1.0)
    );
}

/// Flat tiles of 8 by 8 cells, side by side.
fn flat_tiles(terrain: &mut Terrain, side: usize) -> Vec<LayerId> {
    let flat = Arc::new(HeightGrid::builder(9, 9).build(&[0.0; 81]).unwrap());
    let corner = |at: usize| [at % side, 0, at / side].map(|tiles| 8.0 * tiles as f32);
    (0..side * side).map(|at| terrain.add_grid("", flat.clone(), corner(at)).unwrap()).collect()
}

#[test]
fn an_edit_reaches_a_tile_that_is_switched_off() {
    let mut terrain = Terrain::new();
    let (east, crater) = (flat_tiles(&mut terrain, 2)[1], Region::new([6.0, 2.0], [10.0, 6.0]));
    terrain.set_enabled(east, false).unwrap();
    terrain.edit_heights(crater, |_, _, old| old - 2.0).unwrap();
    assert_eq!(terrain.height_range(Region::new([9.0, 3.0], [10.0, 4.0])), Ok(None));
    terrain.set_enabled(east, true).unwrap();
    assert_eq!([7.9, 8.0, 8.1].map(|x| terrain.height_at(x, 4.0)), [Some(-2.0); 3]);
}

#[test]
fn which_tiles_are_switched_off_changes_no_edit() {
    let mut random = Random::new(178);
    for round in 0..60 {
        let cut = Cut::new(&mut random, round % 2 == 0, round % 3 == 0);
        let [crater, pit] = [0; 2].map(|_| region(&cut, &mut random));
        let off: Vec<_> = cut.tiles.layers().map(|layer| layer.id()).filter(|_| random.one_in(2)).collect();
        let [some_off, all_on] = [&off[..], &[]].map(|off| {
            let mut terrain = cut.tiles.clone();
            off.iter().for_each(|&tile| terrain.set_enabled(tile, false).unwrap());
            terrain.edit_heights(crater, |x, z, old| old + ((x.to_bits() ^ z.to_bits()) % 7) as f32).unwrap();
            terrain.edit_cut_cells(pit, |_, _, was_cut| !was_cut).unwrap();
            off.iter().for_each(|&tile| terrain.set_enabled(tile, true).unwrap());
            terrain.checksum()
        });
        assert_eq!(some_off, all_on, "round {round}");
    }
}

#[test]
fn a_masked_edit_tears_no_seam_and_a_tiled_sea_holds_none_back() {
    let mut random = Random::new(179);
    let everywhere = Region::new([0.0; 2], [24.0; 2]).masked(1);
    for _ in 0..40 {
        let mut terrain = Terrain::new();
        for tile in flat_tiles(&mut terrain, 3) {
            terrain.set_mask(tile, random.pick(&[1, 1, 2])).unwrap();
            terrain.set_enabled(tile, !random.one_in(4)).unwrap();
        }
        terrain.edit_heights(everywhere, |_, _, _| -2.0).unwrap();
        let mut heights = std::collections::HashMap::new();
        for (layer, grid) in terrain.layers().map(|layer| (layer, layer.grid().unwrap())) {
            assert_eq!(grid.stored_height(1, 1), Some(if layer.mask() == 1 { -2.0 } else { 0.0 }));
            let [x, _, z] = layer.offset().map(|at| at as usize);
            for (column, row) in (0..81).map(|at| (at % 9, at / 9)) {
                let height = grid.stored_height(column, row);
                assert_eq!(*heights.entry([x + column, z + row]).or_insert(height), height);
            }
        }
    }
    let mut terrain = Terrain::new();
    flat_tiles(&mut terrain, 3).into_iter().for_each(|sea| terrain.set_mask(sea, 2).unwrap());
    flat_tiles(&mut terrain, 3);
    terrain.edit_heights(everywhere, |_, _, _| -2.0).unwrap();
    assert_eq!(terrain.height_range(everywhere), Ok(Some([-2.0; 2])));
}

#[test]
fn a_refused_edit_changes_no_tile() {
    let mut terrain = Cut::new(&mut Random::new(3), true, false).tiles;
    let (bounds, before) = (terrain.bounds().unwrap(), terrain.checksum());
    let all = Region::new([bounds.min[0], bounds.min[2]], [bounds.max[0], bounds.max[2]]);
    for corner in [bounds.min, bounds.max] {
        let height = |x, z, _| if [x, z] == [corner[0], corner[2]] { f32::INFINITY } else { 7.0 };
        assert_eq!(terrain.edit_heights(all, height).unwrap_err().kind(), ErrorKind::Height);
    }
    for bad in [Region::new([1.0, 0.0], [0.0, 1.0]), Region::new([0.0; 2], [f32::NAN, 1.0])] {
        let refusals = [
            terrain.edit_heights(bad, |_, _, _| 0.0),
            terrain.edit_cut_cells(bad, |_, _, _| true),
            terrain.height_range(bad).map(drop),
        ];
        assert!(
            refusals
                .iter()
                .all(|refusal| refusal.as_ref().is_err_and(|error| error.to_string().contains("the region")))
        );
    }
    assert_eq!(terrain.checksum(), before);
}
