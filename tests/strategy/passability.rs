//! Passability, on worked scenes and after random edits.

use groundline::Passage::{self, *};
use groundline::{
    Backend, ErrorKind, Ground, HeightGrid, Passability, Placement, Raster, Region, SharedGround, Surface,
    Terrain,
};

use crate::common::bits::simd_backends;
use crate::common::random::Random;
use crate::common::scenes::Soup;
use crate::land::{add_box, field, hills, whole_and_tiles};

const PERSON: Passability = Passability::new(0.6, 0.3, 2.0);

fn map_of(unit: Passability, ground: &dyn Ground, raster: Raster) -> Vec<Passage> {
    let mut map = vec![Ledge; raster.count()];
    unit.fill(ground, raster, &mut map).unwrap();
    map
}

/// A row of cells of 1, with a letter for each.
fn row(unit: Passability, ground: &dyn Ground, row: usize) -> String {
    let map = map_of(unit, ground, Raster::new([32; 2], [0.5; 2], [1.0; 2]).unwrap());
    map[row * 32..][..20].iter().map(|&passage| char::from(b". ~/#|"[passage as usize])).collect()
}

#[test]
fn slopes_water_and_holes_close_the_land() {
    let terrain = field(|x, z| {
        if [x, z] == [18.0, 16.0] { f32::NAN } else { (x - 4.0).min(0.0) * 0.5 + (x - 8.0).clamp(0.0, 3.0) }
    });
    assert_eq!(row(PERSON.water(0.0, 1.0), &terrain, 16), "~~......///......  .");
    assert_eq!(row(Passability::new(0.8, 0.3, 2.0), &terrain, 3), "....................");
}

#[test]
fn a_kerb_is_a_step_but_a_long_slope_of_small_cells_is_not() {
    let heights: Vec<_> = (0..80_u8)
        .map(|at| f32::from(at % 40))
        .map(|x| 0.25 * (x - 9.0).clamp(0.0, 1.0) + 0.1 * (x - 25.0).max(0.0))
        .collect();
    let grid = HeightGrid::builder(40, 2).spacing(0.1, 1.0).build(&heights).unwrap();
    let map = map_of(PERSON, &grid, Raster::new([39, 2], [0.05, 0.25], [0.1, 0.5]).unwrap());
    assert!(
        map[..25].iter().all(|&passage| passage == Open)
            && map[25..39].iter().all(|&passage| passage == Steep),
        "{map:?}"
    );
}

#[test]
fn a_fence_and_a_trunk_block_but_a_pebble_and_a_crown_do_not() {
    let mut terrain = field(|_, _| 0.0);
    add_box(&mut terrain, [2.2, 0.0, 0.0], [2.21, 1.0, 32.0]);
    add_box(&mut terrain, [5.2, 0.0, 16.2], [6.8, 0.2, 16.8]);
    add_box(&mut terrain, [14.4, 0.0, 16.4], [14.6, 3.0, 16.6]);
    terrain
        .add("crown", Soup::fan(1).build(), Placement::new([14.5, 3.0, 16.5]).scales([1.0, 9.0, 1.0]))
        .unwrap();
    assert_eq!(row(PERSON, &terrain, 16), "..#...........#.....");
}

#[test]
fn a_wall_blocks_on_a_border_on_a_props_floor_and_on_a_slope() {
    let mut terrain = field(|x, _| 0.6 * (x - 14.0).max(0.0));
    add_box(&mut terrain, [1.995, 0.0, 0.0], [2.005, 3.0, 32.0]);
    // One that fills its cell leaves the next ones open.
    add_box(&mut terrain, [5.0, 0.0, 0.0], [6.0, 3.0, 32.0]);
    add_box(&mut terrain, [8.0, -1.0, 0.0], [13.0, 0.01, 32.0]);
    add_box(&mut terrain, [10.1, 0.0, 0.0], [10.3, 0.6, 32.0]);
    add_box(&mut terrain, [17.05, 0.0, 0.0], [17.1, 2.3, 32.0]);
    assert_eq!(row(PERSON, &terrain, 16), ".##..|....#......#..");
}

#[test]
fn a_bridge_and_stairs_are_open_but_the_edge_of_a_crate_is_a_ledge() {
    let mut terrain = field(|x, _| if (3.0..=6.0).contains(&x) { -5.0 } else { 0.0 });
    add_box(&mut terrain, [1.0, -0.3, 16.1], [8.0, 0.1, 16.9]);
    add_box(&mut terrain, [10.0, 0.0, 10.0], [13.0, 0.7, 20.0]);
    (0..12_u8).map(f32::from).for_each(|stair| {
        _ = add_box(&mut terrain, [15.0 + 0.4 * stair, 0.0, 10.0], [22.0, 0.2 * (stair + 1.0), 20.0])
    });
    assert_eq!(row(PERSON.water(-1.0, 0.5), &terrain, 16), "..........|.|.......");
    assert_eq!(row(PERSON.water(-1.0, 0.5), &terrain, 2), "..~~~~~.............");
}

#[test]
fn a_higher_tile_has_a_ledge_and_a_level_of_one_mesh_has_its_walls() {
    let mut tiles = Terrain::new();
    for (x, y) in [(0.0, 0.0), (8.0, 0.2), (16.0, 3.0)] {
        tiles
            .add_grid("", HeightGrid::builder(2, 2).spacing(8.0, 32.0).build(&[y; 4]).unwrap(), [x, 0.0, 0.0])
            .unwrap();
    }
    assert_eq!(row(PERSON, &tiles, 5), "................|...");
    let block = |scales: [f32; 3], x: f32| {
        Soup::cube().map(|[a, b, c]| [a * scales[0] + x, b * scales[1], c * scales[2]])
    };
    let level = block([8.0, 0.1, 30.0], 8.0).and(block([0.1, 3.0, 30.0], 4.2)).build();
    assert_eq!(row(PERSON, &level, 5), "....#...........    ");
}

#[test]
fn a_region_that_is_redone_after_an_edit_gives_the_whole_map() {
    let random = &mut Random::new(1);
    let (heights, rock) = (hills(random, 49), SharedGround::from(Soup::boulder(random, 2).build()));
    let (whole, mut terrain) = whole_and_tiles(random, &heights, 8, 1.0, Surface::Bilinear);
    let unit = Passability::new(0.45, 0.3, 2.0).water(-2.0, 0.5);
    let rasters =
        [Raster::of_cells(&whole).unwrap(), Raster::new([140, 20], [0.1, 17.0], [0.35, 0.6]).unwrap()];
    let mut maps = rasters.map(|raster| map_of(unit, &terrain, raster));
    assert!(
        maps[0] == map_of(unit, &whole, rasters[0])
            && [Open, Deep, Steep].iter().all(|passage| maps[0].contains(passage))
    );
    for turn in 0..12 {
        let [x, z] = [random.between(0.0, 48.0), random.between(15.0, 30.0)];
        let region @ [min, max] = [[x - 2.0, z - 2.0], [x + 2.0, z + 2.0]];
        match turn % 2 {
            0 => terrain.edit_heights(Region::new(min, max), |_, _, old| old - 0.6).unwrap(),
            _ => {
                _ = terrain
                    .add("", rock.clone(), Placement::new([x, whole.height_at(x, z).unwrap(), z]))
                    .unwrap()
            }
        }
        for (raster, map) in rasters.into_iter().zip(&mut maps) {
            let mut cells = [0..0, 0..0];
            assert_eq!(
                allocation_counter::measure(|| cells = unit.refill(&terrain, raster, region, map).unwrap())
                    .count_total,
                0
            );
            assert!(
                *map == map_of(unit, &terrain, raster) && cells[0].len() < raster.columns() / 3,
                "turn {turn}"
            );
        }
    }
    for backend in simd_backends().chain([Backend::Reference]) {
        assert!(map_of(unit.backend(backend), &terrain, rasters[0]) == maps[0], "{backend}");
    }
    #[cfg(feature = "rayon")]
    {
        let (tall, mut map) = (Raster::new([9, 150], [20.0, 0.1], [1.0, 0.3]).unwrap(), vec![Ledge; 1350]);
        unit.par_fill(&terrain, tall, &mut map).unwrap();
        assert!(map == map_of(unit, &terrain, tall));
    }
}

#[test]
fn a_bad_call_writes_nothing() {
    let (terrain, raster, mut map) =
        (field(|_, _| 0.0), Raster::new([2; 2], [0.5; 2], [1.0; 2]).unwrap(), [Ledge; 4]);
    assert_eq!(PERSON.fill(&terrain, raster, &mut map[1..]).unwrap_err().kind(), ErrorKind::Length);
    for unit in [
        Passability::new(30.0, 0.3, 2.0),
        Passability::new(0.5, -1.0, 2.0),
        Passability::new(0.5, 2.0, 1.0),
        PERSON.water(f32::NAN, 1.0),
    ] {
        assert_eq!(unit.fill(&terrain, raster, &mut map).unwrap_err().kind(), ErrorKind::Setting);
    }
    assert!(PERSON.refill(&terrain, raster, [[1.0; 2], [0.0; 2]], &mut map).is_err());
    assert_eq!(map, [Ledge; 4]);
}

#[test]
fn an_even_slope_has_no_ledge_on_any_raster() {
    let heights: Vec<f32> = (0..81_u8).map(|at| f32::from(at % 9) * 4.0 + f32::from(at / 9)).collect();
    let ramp = HeightGrid::builder(9, 9).spacing(8.0, 8.0).build(&heights).unwrap();
    for spacing in [0.5, 1.3, 7.0, 11.0] {
        let raster = Raster::new([(50.0 / spacing) as usize; 2], [6.0; 2], [spacing; 2]).unwrap();
        let mut map = vec![Passage::NoGround; raster.count()];
        Passability::new(0.5, 0.1, 2.0).fill(&ramp, raster, &mut map).unwrap();
        assert!(map.iter().all(|&passage| passage == Passage::Open), "at a spacing of {spacing}");
    }
}

/// A trunk in one cell, under a round crown from 3 to 9 above its foot.
fn add_tree(terrain: &mut Terrain, [x, y, z]: [f32; 3]) {
    add_box(terrain, [x - 0.2, y - 1.0, z - 0.2], [x + 0.2, y + 4.0, z + 0.2]);
    let crown = Soup::boulder(&mut Random::new(2), 4).build();
    terrain.add("crown", crown, Placement::new([x, y + 6.0, z]).scale(3.0)).unwrap();
}

#[test]
fn the_land_under_crowns_is_as_passable_as_among_their_trunks() {
    let land = || field(|x, z| 0.2 * z + 1.5 * (x - 22.0).clamp(0.0, 1.0));
    let (mut wood, mut trunks) = (land(), land());
    for [x, z] in [[6.5, 6.5], [9.1, 7.4], [21.5, 16.5], [12.7, 24.2]] {
        let y = land().height_at(x, z).unwrap();
        add_tree(&mut wood, [x, y, z]);
        add_box(&mut trunks, [x - 0.2, y - 1.0, z - 0.2], [x + 0.2, y + 2.5, z + 0.2]);
    }
    for spacing in [1.0, 2.0, 4.0] {
        let raster = Raster::new([(32.0 / spacing) as usize; 2], [spacing / 2.0; 2], [spacing; 2]).unwrap();
        let open =
            |ground| map_of(PERSON, ground, raster).iter().map(|&cell| cell == Open).collect::<Vec<_>>();
        assert!(open(&wood) == open(&trunks), "at a spacing of {spacing}");
    }
}

#[test]
fn a_bridge_is_crossed_under_a_crown() {
    let mut terrain = field(|x, _| if (4.0..=14.0).contains(&x) { -5.0 } else { 0.0 });
    add_box(&mut terrain, [2.0, -0.3, 16.1], [16.0, 0.1, 16.9]);
    add_tree(&mut terrain, [9.0, 0.0, 17.5]);
    assert_eq!(row(PERSON.water(-1.0, 0.5), &terrain, 16), "....................");
}

#[test]
fn a_platform_is_a_floor_once_stairs_reach_it_and_a_refill_finds_all_of_it() {
    let (mut terrain, raster) = (field(|_, _| 0.0), Raster::new([32; 2], [0.5; 2], [1.0; 2]).unwrap());
    add_box(&mut terrain, [10.0, 2.9, 14.0], [18.0, 3.0, 19.0]);
    let mut map = map_of(PERSON, &terrain, raster);
    assert_eq!(row(PERSON, &terrain, 16), "....................");
    for stair in (0..15_u8).map(f32::from) {
        add_box(&mut terrain, [2.5 + 0.5 * stair, 0.0, 15.0], [10.0, 0.2 * (stair + 1.0), 18.0]);
    }
    assert_eq!(row(PERSON, &terrain, 16), ".................|..");
    PERSON.refill(&terrain, raster, [[2.5, 15.0], [10.0, 18.0]], &mut map).unwrap();
    assert!(map == map_of(PERSON, &terrain, raster));
}
