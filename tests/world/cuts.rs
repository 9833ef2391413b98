//! Random grids, cut into random tiles that are added in random order, answer as the whole grid does.

use std::ops::Range;

use approx::assert_abs_diff_eq;
use groundline::{
    Backend, Diagonal, Ground, HeightGrid, Hit, Normals, Outside, Ray, Status, Surface, Terrain,
};

use crate::backends::compare;
use crate::casts::{all_hits, assert_batch_agrees};
use crate::common::query::{Query, Settings, Unit};
use crate::common::random::Random;
use crate::common::scenes::{SURFACES, grid_point, point_on_grid, unit_near};

/// Every output but the triangle, which each tile numbers for itself.
const BUT_THE_TRIANGLE: u32 = (1 << 10) - 1;

pub struct Cut {
    pub whole: HeightGrid,
    pub tiles: Terrain,
    /// The columns and rows at which it was cut.
    seams: [Vec<usize>; 2],
}

impl Cut {
    /// If it is `exact`, every line of a tile is where the whole grid's is. Otherwise they round apart.
    pub fn new(random: &mut Random, exact: bool, holes: bool) -> Self {
        let size = [0; 2].map(|_| 4 + random.below(14));
        let (spacing, origin) = match exact {
            true => random.pick(&[
                ([1.0, 1.0], [0.0, 0.0]),
                ([0.5, 2.0], [-64.0, 32.0]),
                ([3.0, 0.75], [96.0, 48.0]),
            ]),
            false => random.pick(&[([0.1, 0.1], [-0.7, 0.0]), ([0.977, 1.3], [-500.3, 77.7])]),
        };
        let (surface, outside) = (random.pick(&SURFACES), random.pick(&[Outside::Miss, Outside::Clamp]));
        let mut height =
            |_| if holes && random.one_in(14) { f32::NAN } else { random.between(-spacing[0], spacing[0]) };
        let heights: Vec<f32> = (0..size[0] * size[1]).map(&mut height).collect();
        let [main, cut] =
            [2, 9].map(|odds| (0..heights.len()).map(|_| random.one_in(odds)).collect::<Vec<_>>());
        let materials: Vec<u8> = heights.iter().map(|_| random.bits() as u8).collect();
        // A rule for the diagonals starts again in each tile, so such grids are cut at even lines.
        let stride =
            if matches!(SURFACES.iter().position(|&known| known == surface), Some(3..=8)) { 2 } else { 1 };
        let width = random.pick(&[None, Some(2), Some(4)]);
        let seams = size.map(|samples| {
            let cuts_at =
                |line: &usize| width.map_or_else(|| random.one_in(3), |width| line.is_multiple_of(width));
            [0].into_iter()
                .chain((stride..samples - 1).step_by(stride).filter(cuts_at))
                .chain([samples - 1])
                .collect::<Vec<_>>()
        });

        let build = |[columns, rows]: [Range<usize>; 2], origin: [f32; 3]| {
            let places = |more: usize| {
                let columns = columns.start..columns.end + more;
                (rows.start..rows.end + more)
                    .flat_map(move |row| columns.clone().map(move |column| row * size[0] + column))
            };
            let [main, cut] = [&main, &cut].map(|flags| places(0).map(|at| flags[at]).collect::<Vec<_>>());
            let materials: Vec<u8> = places(0).map(|at| materials[at]).collect();
            let builder =
                HeightGrid::builder(columns.len() + 1, rows.len() + 1).spacing(spacing[0], spacing[1]);
            let builder = builder.origin(origin).surface(surface).outside(outside).materials(&materials);
            let builder = if surface == Surface::Triangles(Diagonal::PerCell) {
                builder.cell_diagonals(&main)
            } else {
                builder
            };
            let builder = if holes { builder.cut_cells(&cut) } else { builder };
            builder.build(&places(1).map(|at| heights[at]).collect::<Vec<_>>()).unwrap()
        };
        let whole = build([0..size[0] - 1, 0..size[1] - 1], [origin[0], 0.0, origin[1]]);
        let [columns, rows] = seams.each_ref().map(|lines| lines.windows(2).map(|pair| pair[0]..pair[1]));
        let mut parts: Vec<_> =
            rows.flat_map(|rows| columns.clone().map(move |columns| [columns, rows.clone()])).collect();
        random.shuffle(&mut parts);
        let mut tiles = Terrain::new();
        for part in parts {
            let [x, z] = grid_point(&whole, part[0].start as f32, part[1].start as f32);
            // Taking an offset from a point near zero would round it, which the whole grid does not.
            let by_offset = random.one_in(2) && (!exact || origin != [0.0; 2]);
            let [origin, offset] = if by_offset { [[0.0; 3], [x, 0.0, z]] } else { [[x, 0.0, z], [0.0; 3]] };
            tiles.add_grid("tile", build(part, origin), offset).unwrap();
        }
        Self { whole, tiles, seams }
    }

    /// Half of them are on a seam or a corner, or a few floats from one.
    pub fn point(&self, random: &mut Random) -> [f32; 3] {
        let mut point = point_on_grid(random, &self.whole);
        let [column, row] = self.seams.each_ref().map(|lines| random.pick(lines) as f32);
        for (at, seam) in point.iter_mut().zip(grid_point(&self.whole, column, row)) {
            *at = if random.one_in(3) { random.beside(seam) } else { *at };
        }
        [point[0], self.whole.height_at(point[0], point[1]).unwrap_or(0.0), point[1]]
    }

    /// Not within rounding of the outer border, where the tiles may end a float sooner or later.
    fn inner_point(&self, random: &mut Random) -> [f32; 3] {
        let (bounds, room) = (self.whole.bounds().unwrap(), self.whole.spacing()[0] / 8.0);
        let inner = |point: &[f32; 3]| {
            [0, 2].iter().all(|&k| point[k] > bounds.min[k] + room && point[k] < bounds.max[k] - room)
        };
        std::iter::repeat_with(|| self.point(random)).find(inner).unwrap()
    }

    fn units(&self, random: &mut Random, point: fn(&Self, &mut Random) -> [f32; 3]) -> Vec<Unit> {
        let mut unit = |_| {
            let point = point(self, random);
            unit_near(random, point, self.whole.spacing()[0])
        };
        (0..280).map(&mut unit).collect()
    }

    /// From somewhere above, or along an axis, through a point.
    fn line(&self, random: &mut Random, point: [f32; 3]) -> [[f32; 3]; 2] {
        let cell = self.whole.spacing()[0];
        let [x, z] = [0; 2].map(|_| if random.one_in(3) { 0.0 } else { random.between(-2.0, 2.0) });
        let away = [x, random.pick(&[2.5, 2.5, 0.3]), z];
        [1.0, -0.7].map(|share| [0, 1, 2].map(|axis| point[axis] + share * cell * away[axis]))
    }
}

#[test]
fn heights_normals_and_feelers_have_the_whole_grids_bits() {
    let mut random = Random::new(1);
    for round in 0..120 {
        let cut = Cut::new(&mut random, true, round % 2 == 0);
        let units = cut.units(&mut random, Cut::point);
        for _ in 0..3 {
            let settings = Settings::random(&mut random, cut.whole.spacing()[0]);
            let query = Query { outputs: BUT_THE_TRIANGLE, ..Query::new(&units, settings) };
            let [whole, tiles] =
                [&cut.whole as &dyn Ground, &cut.tiles].map(|ground| query.on(ground, Backend::best()));
            query.assert_same(&tiles, &whole, format_args!("round {round}"));
        }
        for probe in units.iter().flat_map(|unit| Settings::default().probe(unit)) {
            assert_eq!(cut.tiles.sample_at(probe).material, cut.whole.sample_at(probe).material);
        }
    }
}

#[test]
fn tiles_that_round_apart_are_within_rounding_of_the_whole_grid() {
    let mut random = Random::new(2);
    for _ in 0..40 {
        let cut = Cut::new(&mut random, false, false);
        let units: Vec<_> =
            (0..200).map(|_| cut.inner_point(&mut random)).map(|[x, _, z]| Unit::at([x, z])).collect();
        let query = Query::new(&units, Settings { normals: Normals::Smooth, ..Settings::default() });
        let [whole, tiles] =
            [&cut.whole as &dyn Ground, &cut.tiles].map(|ground| query.on(ground, Backend::best()));
        assert_eq!(tiles.status, whole.status);
        // The height and the normal. A line may be two floats off, which at 500 is 6e-5 of a cell.
        for (tiles, whole) in tiles.floats[..4].iter().zip(&whole.floats) {
            assert_abs_diff_eq!(tiles[..], whole[..], epsilon = 3e-4);
        }
    }
}

#[test]
fn every_back_end_agrees_on_seams() {
    let mut random = Random::new(3);
    for round in 0..24 {
        let cut = Cut::new(&mut random, round % 2 == 0, round % 4 < 2);
        let units = cut.units(&mut random, Cut::point);
        compare(&mut random, &cut.tiles, &units, "tiles");
        let lines: Vec<_> = units[..70].iter().map(|unit| cut.line(&mut random, unit.position)).collect();
        assert_batch_agrees(&cut.tiles, &lines);
    }
}

#[track_caller]
fn assert_close(found: &Hit, expected: &Hit, epsilon: f32, ray: Ray) {
    let apart =
        if found.distance == expected.distance { 0.0 } else { (found.distance - expected.distance).abs() };
    assert!(found.status == expected.status && apart <= epsilon, "{ray:?}\n{found:?}\n{expected:?}");
}

#[test]
fn rays_and_spheres_meet_what_they_meet_on_the_whole_grid() {
    let (mut random, mut hits) = (Random::new(4), 0);
    for round in 0..60 {
        let cut = Cut::new(&mut random, true, round % 2 == 0);
        let (grounds, cell) = ([&cut.tiles as &dyn Ground, &cut.whole], cut.whole.spacing()[0]);
        for _ in 0..100 {
            let point = cut.point(&mut random);
            let [from, to] = cut.line(&mut random, point);
            let (ray, radius) = (Ray::between(from, to), cell * random.pick(&[0.1, 0.7]));
            let [tiles, whole] = grounds.map(|ground| ground.cast_one(ray));
            assert_close(&tiles, &whole, 1e-6 * cell, ray);
            if from[0] == to[0] && from[2] == to[2] {
                assert_eq!((tiles.normal, tiles.material), (whole.normal, whole.material), "{ray:?}");
            }
            hits += usize::from(whole.status == Status::Hit);
            let [tiles, whole] = grounds.map(|ground| ground.cast_one(ray.radius(radius)));
            assert_close(&tiles, &whole, 1e-4 * cell, ray.radius(radius));
            let [tiles, whole] = grounds.map(|ground| ground.overlap_one(from, 3.0 * radius));
            assert_close(&tiles, &whole, 1e-5 * cell, ray.radius(3.0 * radius));
        }
    }
    assert!(hits > 3000, "only {hits} rays hit");
}

#[test]
fn a_steep_ray_crosses_the_tiles_once() {
    let mut random = Random::new(5);
    for round in 0..40 {
        let cut = Cut::new(&mut random, round % 2 == 0, false);
        let cell = cut.whole.spacing()[0];
        for _ in 0..150 {
            // Steeper than any ground.
            let [x, z] = [0; 2].map(|_| if random.one_in(4) { 0.0 } else { random.between(-0.03, 0.03) });
            let (point, away) = (cut.inner_point(&mut random), [x, 3.0, z].map(|part| part * cell));
            let ray = Ray::new([0, 1, 2].map(|axis| point[axis] + away[axis]), away.map(|part| -part));
            let hits = all_hits(&cut.tiles, ray, 5);
            assert_eq!(hits.len(), 1, "{ray:?} gives {hits:?}");
            assert_close(&hits[0], &cut.whole.cast_one(ray), 3e-4, ray);
        }
    }
}
