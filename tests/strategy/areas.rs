//! Surveys: against polygons in f64, tiles against the whole grid, and every back end against the reference.

use glam::DVec2;
use groundline::{
    Areas, Backend, Column, ColumnMut, ErrorKind, Ground, HeightGrid, Probe, Sites, Status, Surface, Terrain,
};

use crate::common::bits::simd_backends;
use crate::common::random::Random;
use crate::common::scenes::{GridPlan, SURFACES, Soup, grid_point};
use crate::land::{field, hills, whole_and_tiles};
use crate::worlds::World;

/// The x, z, yaw, width and length of some sites, and whether the widths are the radii of discs.
pub struct Plots(pub [Vec<f32>; 5], pub bool);

impl Plots {
    pub fn random(random: &mut Random, count: usize, [low, high]: [f32; 2], size: f32) -> Self {
        let turns = (0..count)
            .map(|_| [0.0, std::f32::consts::FRAC_PI_2, random.between(-7.0, 7.0)][random.below(4).min(2)])
            .collect();
        let [x, z, width, length] = [[low, high], [low, high], [0.01, size], [0.01, size]]
            .map(|[low, high]| random.lane(count, low, high));
        Self([x, z, turns, width, length], random.one_in(3))
    }

    pub fn sites(&self) -> Sites<'_> {
        let [x, z, yaw, width, length] = &self.0;
        let sites = Sites::discs(x, z, 1.0).yaw(yaw);
        if self.1 { sites.radii(width) } else { sites.sizes(width, length) }
    }

    /// How far apart a site and a convex polygon are, or less than zero if they overlap.
    pub fn gap(&self, lane: usize, polygon: &[DVec2]) -> f64 {
        let [x, z, yaw, width, length] = self.0.each_ref().map(|column| f64::from(column[lane]));
        let points: Vec<_> = polygon.iter().map(|&point| point - DVec2::new(x, z)).collect();
        let sides = [DVec2::new(yaw.cos(), -yaw.sin()), DVec2::new(yaw.sin(), yaw.cos())];
        let edges = points.iter().flat_map(|&from| points.iter().map(move |&to| (to - from).perp()));
        let axes = edges
            .chain(points.iter().copied())
            .chain(sides)
            .chain(sides.map(|side| -side))
            .filter_map(DVec2::try_normalize);
        let reach = |axis: DVec2| {
            if self.1 {
                width
            } else {
                (axis.dot(sides[0]).abs() * width + axis.dot(sides[1]).abs() * length) / 2.0
            }
        };
        axes.map(|axis| {
            points.iter().map(|point| point.dot(axis)).fold(f64::INFINITY, f64::min) - reach(axis)
        })
        .fold(f64::NEG_INFINITY, f64::max)
    }
}

/// Each lane's status, whether it has a hole, and the bits of its lowest, its highest and its slope.
fn survey(ground: &dyn Ground, sites: Sites<'_>, len: usize) -> Vec<(Status, bool, [u32; 3])> {
    let (mut status, mut hole, mut floats) =
        (vec![Status::Buried; len], vec![false; len], vec![[0.0; 3]; len]);
    let [lowest, highest, slope] = ColumnMut::new(&mut floats).parts();
    let areas = Areas::new()
        .status(&mut status)
        .hole(&mut hole)
        .lowest_column(lowest)
        .highest_column(highest)
        .slope_column(slope);
    let summary = ground.survey(sites, areas).unwrap();
    assert_eq!(summary.misses(), status.iter().filter(|&&status| status != Status::Hit).count());
    let ([mut lowest, mut highest], mut holes) = ([(); 2].map(|()| vec![0.0; len]), vec![false; len]);
    ground.survey(sites, Areas::new().lowest(&mut lowest).highest(&mut highest).hole(&mut holes)).unwrap();
    let answers: Vec<_> =
        (0..len).map(|lane| (status[lane], hole[lane], floats[lane].map(f32::to_bits))).collect();
    for (lane, &(_, hole, [low, high, _])) in answers.iter().enumerate() {
        assert_eq!(
            (holes[lane], lowest[lane].to_bits(), highest[lane].to_bits()),
            (hole, low, high),
            "without slopes"
        );
    }
    answers
}

/// The lowest, the highest, the steepest and whether there is a hole, among the cells that are within `margin` of a site.
fn brute_force(grid: &HeightGrid, plots: &Plots, lane: usize, margin: f64) -> ([f32; 3], bool) {
    let (mut found, mut hole) = ([f32::INFINITY, f32::NEG_INFINITY, 0.0], false);
    for (column, row) in (-2..grid.columns() as i32 + 1)
        .flat_map(|column| (-2..grid.rows() as i32 + 1).map(move |row| (column, row)))
    {
        let place = |[x, z]: [f32; 2]| grid_point(grid, column as f32 + x, row as f32 + z);
        let corners = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]];
        if plots.gap(lane, &corners.map(|corner| DVec2::from(place(corner).map(f64::from)))) >= margin {
            continue;
        }
        let (column, row, mut cut) = (column as usize, row as usize, [true]);
        if column < grid.columns() - 1 && row < grid.rows() - 1 {
            grid.read_cut_cells(column..column + 1, row..row + 1, &mut cut).unwrap();
        }
        let heights: Vec<_> = corners
            .iter()
            .filter(|_| !cut[0])
            .filter_map(|&[x, z]| grid.stored_height(column + x as usize, row + z as usize))
            .collect();
        heights.iter().for_each(|&height| found = [found[0].min(height), found[1].max(height), found[2]]);
        hole |= heights.len() < 4;
        for near in [[1e-4, 2e-4], [1e-4, 0.9998], [0.9999, 2e-4], [0.9999, 0.9998]]
            .into_iter()
            .filter(|_| heights.len() == 4)
        {
            let [x, z] = place(near);
            found[2] = found[2].max(grid.sample_at(Probe::new(x, z)).normal[1].acos());
        }
    }
    (found, hole)
}

#[test]
fn an_area_is_that_of_the_cells_that_its_polygon_overlaps() {
    let (random, mut decided) = (&mut Random::new(1), 0);
    for (number, surface) in SURFACES.into_iter().enumerate() {
        let plan = GridPlan {
            spacing: [0.7, 1.1],
            origin: [-1.3, 0.0, -0.2],
            holes: number % 3 == 1,
            cuts: number % 3 == 2,
            ..GridPlan::whole([21, 13], surface)
        };
        let (grid, plots) = (plan.build(random), Plots::random(random, 24, [-3.0, 15.0], 7.0));
        for (lane, (status, hole, bits)) in survey(&grid, plots.sites(), 24).into_iter().enumerate() {
            let ([inner, outer], [lowest, highest, slope]) = (
                [-3e-3, 0.0].map(|margin| brute_force(&grid, &plots, lane, margin)),
                bits.map(f32::from_bits),
            );
            if inner != outer {
                continue;
            }
            let ([low, high, steepest], has_hole) = inner;
            decided += 1;
            assert_eq!(
                (status == Status::Hit, hole),
                (low <= high, has_hole || low > high),
                "{surface:?}, lane {lane}"
            );
            assert!(
                low > high || ([lowest, highest] == [low, high] && (slope - steepest).abs() < 2e-3),
                "{surface:?}, lane {lane}: {slope} {inner:?}"
            );
        }
    }
    assert!(decided > 220, "{decided}");
}

#[test]
fn tiles_give_the_whole_grids_areas_and_a_missing_or_empty_tile_is_a_hole() {
    let random = &mut Random::new(2);
    for (spacing, surface) in [(1.0, Surface::Bilinear), (0.977, SURFACES[3]), (0.1, SURFACES[2])] {
        let mut heights = hills(random, 41);
        heights[700] = f32::NAN;
        let (mut whole, mut tiles) = whole_and_tiles(random, &heights, 8, spacing, surface);
        let gone = tiles.sample_at(Probe::new(20.0 * spacing, 12.0 * spacing)).layer;
        tiles.remove(gone).unwrap();
        whole.set_cut_cells(16..24, 8..16, &[true; 64]).unwrap();
        let empty = tiles.sample_at(Probe::new(12.0 * spacing, 28.0 * spacing)).layer;
        tiles.set_cut_cells(empty, 0..8, 0..8, &[true; 64]).unwrap();
        whole.set_cut_cells(8..16, 24..32, &[true; 64]).unwrap();
        let mut plots = Plots::random(random, 600, [-2.0 * spacing, 42.0 * spacing], 14.0 * spacing);
        // Half of them lie along the lines, as buildings do.
        for column in [0, 1, 3, 4] {
            plots.0[column][..300]
                .iter_mut()
                .for_each(|at| *at = ((*at / spacing / 2.0).round().max(1.0)) * 2.0 * spacing);
        }
        for (lane, pair) in
            survey(&tiles, plots.sites(), 600).into_iter().zip(survey(&whole, plots.sites(), 600)).enumerate()
        {
            assert_eq!(pair.0, pair.1, "spacing {spacing}, lane {lane}");
        }
    }
}

#[test]
fn a_sea_counts_only_where_it_shows() {
    let random = &mut Random::new(12);
    let mut heights = hills(random, 41);
    heights[700] = f32::NAN;
    let (whole, mut tiles) = whole_and_tiles(random, &heights, 8, 1.0, Surface::Bilinear);
    let level = whole.stored_height(20, 20).unwrap();
    let sea = HeightGrid::builder(2, 2).spacing(200.0, 200.0).build(&[0.0; 4]).unwrap();
    tiles.add_grid("sea", sea, [-80.0, level, -80.0]).unwrap();
    let (plots, mut dry) = (Plots::random(random, 600, [-2.0, 42.0], 12.0), 0);
    let answers = survey(&tiles, plots.sites(), 600).into_iter().zip(survey(&whole, plots.sites(), 600));
    for (lane, (found, (_, has_hole, land))) in answers.enumerate() {
        let [lowest, highest, _] = land.map(f32::from_bits);
        let expected = [if has_hole { level } else { lowest.max(level) }, highest.max(level)];
        assert_eq!((found.0, found.1), (Status::Hit, false), "lane {lane}");
        assert_eq!([found.2[0], found.2[1]].map(f32::from_bits), expected, "lane {lane}");
        dry += usize::from(expected[0] > level);
    }
    assert!((20..580).contains(&dry), "{dry}");
}

#[test]
fn every_back_end_gives_the_references_bits_among_turned_layers_and_awkward_lanes() {
    let random = &mut Random::new(3);
    for layers in [1, 9, 60] {
        let world = World::turned(random, layers * 3, 12.0, false);
        let plan = GridPlan { holes: layers == 9, ..GridPlan::whole([50, 40], random.pick(&SURFACES)) };
        for ground in [&world.terrain as &dyn Ground, &world.terrain.masked(5), &plan.build(random)] {
            let mut plots = Plots::random(random, 300, [-14.0, 30.0], 25.0);
            (0..60).for_each(|lane| plots.0[lane % 5][lane * 5] = random.awkward());
            let expected = survey(ground, plots.sites().backend(Backend::Reference), 300);
            for backend in simd_backends() {
                for (lane, found) in
                    survey(ground, plots.sites().backend(backend), 300).into_iter().enumerate()
                {
                    assert_eq!(
                        found,
                        expected[lane],
                        "{backend}, lane {lane}: {:?}",
                        plots.0.each_ref().map(|column| column[lane])
                    );
                }
            }
        }
    }
}

#[test]
fn a_bad_lane_has_a_status_and_a_bad_call_writes_nothing() {
    let grid = HeightGrid::builder(3, 3).build(&[1.0; 9]).unwrap();
    let places = [[1.0, 1.0], [9.0, 1.0], [f32::NAN, 1.0], [1.0, 1.0]];
    let [x, z] = Column::new(&places).parts();
    let found = survey(&grid, Sites::discs(x, z, 1.0).radii(&[1.0, 1.0, 1.0, 0.0]), 4);
    let expected =
        [(Status::Hit, false), (Status::Miss, true), (Status::Invalid, true), (Status::Invalid, true)];
    assert_eq!(found.iter().map(|area| (area.0, area.1)).collect::<Vec<_>>(), expected);
    let mut highest = [7.0; 4];
    let mut refusal = |ground: &dyn Ground, sites| {
        ground.survey(sites, Areas::new().highest(&mut highest)).unwrap_err().kind()
    };
    assert_eq!(refusal(&grid, Sites::discs(x, z, -1.0)), ErrorKind::Setting);
    assert_eq!(refusal(&grid, Sites::discs(x, z, 1.0).yaw(&[0.0])), ErrorKind::Length);
    assert_eq!(refusal(&grid, Sites::discs(&[0.0], &[0.0], 1.0)), ErrorKind::Length);
    assert_eq!(refusal(&Soup::cube().build(), Sites::discs(x, z, 1.0)), ErrorKind::Setting);
    assert_eq!(highest, [7.0; 4]);
}

/// Level water of one cell.
fn add_water(terrain: &mut Terrain, [x, z]: [f32; 2], side: f32, level: f32) {
    let water = HeightGrid::builder(2, 2).spacing(side, side).build(&[0.0; 4]).unwrap();
    terrain.add_grid("water", water, [x, level, z]).unwrap();
}

/// The lowest, the highest and the slope of a square of 4, which must have no hole.
fn square(ground: &dyn Ground, x: f32, z: f32) -> [f32; 3] {
    let (_, hole, bits) = survey(ground, Sites::rectangles(&[x], &[z], 4.0, 4.0), 1)[0];
    assert!(!hole);
    bits.map(f32::from_bits)
}

#[test]
fn a_sea_of_tiles_and_a_lakes_buried_edge_do_not_count() {
    let random = &mut Random::new(4);
    let (whole, mut terrain) =
        whole_and_tiles(random, &hills(&mut Random::new(5), 41), 8, 1.0, Surface::Bilinear);
    // The sea's seams lie on the land's, and between them.
    (0..16_u8).for_each(|at| {
        add_water(&mut terrain, [at % 4, at / 4].map(|at| f32::from(at) * 12.0 - 4.0), 12.0, -30.0)
    });
    add_water(&mut terrain, [7.3, 9.1], 17.0, -20.0);
    let plots = Plots::random(random, 400, [9.0, 31.0], 8.0);
    let expected = survey(&whole, plots.sites(), 400);
    assert_eq!(survey(&terrain, plots.sites(), 400), expected);
    // Nor does a grid that is finer than the land, and off its lattice.
    let fine =
        HeightGrid::builder(40, 40).spacing(0.37, 0.37).build(&random.lane(1600, -19.0, -15.0)).unwrap();
    terrain.add_grid("fine", fine, [10.2, 0.0, 11.3]).unwrap();
    for (lane, (_, hole, bits)) in survey(&terrain, plots.sites(), 400).into_iter().enumerate() {
        // Its cells take in a little more of the land.
        let (outer, _) = brute_force(&whole, &plots, lane, 0.37 * std::f64::consts::SQRT_2);
        let [[lowest, highest, slope], inner] = [bits, expected[lane].2].map(|bits| bits.map(f32::from_bits));
        assert!(!hole && highest == inner[1] && (outer[0]..=inner[0]).contains(&lowest), "lane {lane}");
        assert!((inner[2]..outer[2] + 2e-3).contains(&slope), "lane {lane}");
    }
}

#[test]
fn a_steep_bed_does_not_count_under_water_or_at_the_shore() {
    // A cliff under the water, a shelf, and a beach that comes out of it at x = 16.
    let mut terrain = field(|x, _| 3.0 * (x - 14.0).min(0.0) + 0.125 * (x - 16.0));
    add_water(&mut terrain, [-10.0; 2], 60.0, 0.0);
    assert_eq!(square(&terrain, 8.0, 8.0), [0.0; 3]);
    let [lowest, highest, slope] = square(&terrain, 15.0, 8.0);
    assert!([lowest, highest] == [0.0, 0.125] && (slope - 0.125_f32.atan()).abs() < 1e-6, "{slope}");
}

#[test]
fn the_land_counts_beside_a_raised_grid_of_one_cell() {
    let (_, mut terrain) = whole_and_tiles(&mut Random::new(1), &[1.0; 33 * 33], 8, 1.0, Surface::Bilinear);
    add_water(&mut terrain, [0.0; 2], 12.0, 3.0);
    assert_eq!(square(&terrain, 12.0, 4.0), [1.0, 3.0, 0.0]);
}

/// The lowest, the highest and the steepest of what height queries find within a margin of a site.
fn sampled(ground: &dyn Ground, plots: &Plots, lane: usize, margin: f64) -> [f32; 3] {
    let mut found = [f32::INFINITY, f32::NEG_INFINITY, 0.0];
    for at in 0..91 * 91_u16 {
        let [x, z] = [(0, at % 91), (1, at / 91)]
            .map(|(axis, at)| plots.0[axis][lane].round() + (f32::from(at) - 45.0) * 0.25);
        if plots.gap(lane, &[DVec2::new(x.into(), z.into())]) < margin {
            let point = ground.sample_at(Probe::new(x, z));
            found = [
                found[0].min(point.height),
                found[1].max(point.height),
                found[2].max(point.normal[1].acos()),
            ];
        }
    }
    found
}

#[test]
fn among_seas_and_lakes_an_area_is_what_height_queries_find_to_within_a_cell() {
    let random = &mut Random::new(6);
    let heights = hills(random, 41);
    let (_, mut terrain) = whole_and_tiles(random, &heights, 8, 1.0, Surface::Bilinear);
    (0..16_u8).for_each(|at| {
        add_water(
            &mut terrain,
            [at % 4, at / 4].map(|at| f32::from(at) * 12.5 - 4.5),
            12.5,
            heights[840] - 0.5,
        )
    });
    add_water(&mut terrain, [7.3, 9.1], 17.0, heights[840] + 0.5);
    let plots = Plots::random(random, 80, [-1.0, 41.0], 6.0);
    for (lane, (_, _, bits)) in survey(&terrain, plots.sites(), 80).into_iter().enumerate() {
        let ([lowest, highest, slope], [inner, outer]) =
            (bits.map(f32::from_bits), [-0.01, 2.0].map(|margin| sampled(&terrain, &plots, lane, margin)));
        let found = [lowest, highest, slope];
        assert!(
            lowest <= inner[0] && highest >= inner[1] && slope >= inner[2] - 1e-3,
            "lane {lane}: {found:?} {inner:?}"
        );
        assert!(
            lowest >= outer[0] && highest <= outer[1] && slope <= outer[2] + 0.05,
            "lane {lane}: {found:?} {outer:?}"
        );
    }
}

#[test]
fn a_wide_site_is_searched_down_to_its_cells_and_allocates_nothing() {
    // A cliff under the water at one end of a long, gentle beach.
    let beach = |at: usize| (at % 1001) as f32 / 64.0 - 1.0 - f32::from(at.is_multiple_of(1001)) * 9.0;
    let land = HeightGrid::builder(1001, 3).build(&(0..3003).map(beach).collect::<Vec<_>>()).unwrap();
    let (mut terrain, mut slope) = (Terrain::new(), [0.0]);
    terrain.add_grid("beach", land, [0.0; 3]).unwrap();
    add_water(&mut terrain, [-9.0; 2], 99.0, 0.0);
    let sites = Sites::rectangles(&[500.0], &[1.0], 1000.0, 2.0);
    let survey = || _ = terrain.survey(sites, Areas::new().slope(&mut slope)).unwrap();
    assert_eq!(allocation_counter::measure(survey).count_total, 0);
    assert!((slope[0] - (1.0_f32 / 64.0).atan()).abs() < 1e-6, "{slope:?}");
}
