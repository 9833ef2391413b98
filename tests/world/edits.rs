//! Any series of edits equals a fresh build, and a rejected one changes nothing.

use std::ops::Range;
use std::sync::Arc;

use groundline::{Backend, Diagonal, Error, Ground, HeightGrid, Normals, Outside, Surface, Terrain};

use crate::common::query::{Query, Settings, Unit};
use crate::common::random::Random;
use crate::common::scenes::{SURFACES, grid_point, point_on_grid};
use crate::worlds::{deck, field};

/// What a grid is built from.
struct Plan {
    size: [usize; 2],
    surface: Surface,
    heights: Vec<f32>,
    cut: Vec<bool>,
    main: Vec<bool>,
}

impl Plan {
    fn new(random: &mut Random, surface: Surface) -> Self {
        let size @ [columns, rows] = [0; 2].map(|_| random.pick(&[2, 5, 6, 17, 22]));
        let main: Vec<bool> = (0..(columns - 1) * (rows - 1)).map(|_| random.one_in(2)).collect();
        Self {
            size,
            surface,
            heights: random.lane(columns * rows, -1.0, 1.0),
            cut: vec![false; main.len()],
            main,
        }
    }

    fn build(&self) -> HeightGrid {
        let builder =
            HeightGrid::builder(self.size[0], self.size[1]).spacing(0.7, 1.1).origin([-3.3, 0.0, 5.1]);
        let builder = builder.surface(self.surface).cut_cells(&self.cut);
        let per_cell = self.surface == Surface::Triangles(Diagonal::PerCell);
        if per_cell { builder.cell_diagonals(&self.main) } else { builder }.build(&self.heights).unwrap()
    }
}

fn rectangle(random: &mut Random, counts: [usize; 2]) -> [Range<usize>; 2] {
    counts.map(|count| {
        let [a, b] = [0; 2].map(|_| random.below(count + 1));
        a.min(b)..a.max(b)
    })
}

/// Overwrites a random rectangle of a table, and returns it with its new values.
fn overwrite<T: Copy>(
    random: &mut Random,
    table: &mut [T],
    counts: [usize; 2],
    value: impl Fn(&mut Random) -> T,
) -> (Range<usize>, Range<usize>, Vec<T>) {
    let ([columns, rows], mut values) = (rectangle(random, counts), Vec::new());
    for at in rows.clone().flat_map(|row| columns.clone().map(move |column| row * counts[0] + column)) {
        table[at] = value(random);
        values.push(table[at]);
    }
    (columns, rows, values)
}

/// Calls `check` with an edited grid, the same as a terrain's layer, and a fresh build, after each of many edits.
pub fn after_each_edit(mut check: impl FnMut(&mut Random, &HeightGrid, &Terrain, &HeightGrid)) {
    let mut random = Random::new(1);
    for surface in SURFACES {
        let mut plan = Plan::new(&mut random, surface);
        let (mut grid, mut terrain) = (plan.build(), Terrain::new());
        let layer = terrain.add_grid("", plan.build(), [0.0; 3]).unwrap();
        for _ in 0..10 {
            let (odds, scale) = (random.pick(&[1, 2, 9, 9999, 9999]), random.pick(&[-0.0, 1.0, 9.0]));
            if random.one_in(3) {
                let cells = plan.size.map(|count| count - 1);
                let (columns, rows, cut) =
                    overwrite(&mut random, &mut plan.cut, cells, |random| random.one_in(odds));
                grid.set_cut_cells(columns.clone(), rows.clone(), &cut).unwrap();
                terrain.set_cut_cells(layer, columns, rows, &cut).unwrap();
            } else {
                let height = |random: &mut Random| {
                    if random.one_in(odds) { f32::NAN } else { random.between(-scale, scale) }
                };
                let (columns, rows, heights) = overwrite(&mut random, &mut plan.heights, plan.size, height);
                grid.set_heights(columns.clone(), rows.clone(), &heights).unwrap();
                terrain.set_heights(layer, columns, rows, &heights).unwrap();
            }
            check(&mut random, &grid, &terrain, &plan.build());
        }
    }
}

#[test]
fn heights_and_normals_equal_a_fresh_build() {
    after_each_edit(|random, grid, terrain, fresh| {
        let units: Vec<Unit> = (0..100).map(|_| Unit::at(point_on_grid(random, fresh))).collect();
        let normals = random.pick(&[Normals::Face, Normals::Smooth]);
        let query = Query::new(&units, Settings { normals, ..Settings::default() });
        let expected = query.on(fresh, Backend::Reference);
        for ground in [grid as &dyn Ground, terrain] {
            query.assert_same(&query.on(ground, Backend::best()), &expected, "after an edit");
            assert_eq!(ground.bounds(), fresh.bounds());
        }
        assert_eq!(grid.triangles(), fresh.triangles());
    });
}

#[test]
fn a_range_is_that_of_the_samples_that_are_ground() {
    after_each_edit(|random, grid, _, fresh| {
        let size = [grid.columns(), grid.rows()];
        for [columns, rows] in [size.map(|count| 0..count), rectangle(random, size), rectangle(random, size)]
        {
            let samples = rows.clone().flat_map(|row| columns.clone().map(move |column| (column, row)));
            let ground = samples.filter_map(|(column, row)| {
                let [x, z] = grid_point(fresh, column as f32, row as f32);
                fresh.height_at(x, z).and(fresh.stored_height(column, row))
            });
            let expected = ground.map(|height| [height; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
            assert_eq!(grid.height_range(columns.clone(), rows.clone()), Ok(expected));
            assert_eq!(fresh.height_range(columns, rows), Ok(expected));
        }
    });
}

#[test]
fn a_rejected_edit_changes_nothing() {
    let mut grid = HeightGrid::builder(4, 3).build(&[1.0; 12]).unwrap();
    let before = (grid.triangles(), grid.bounds());
    let refusals = [
        (grid.set_heights(3..5, 0..1, &[0.0; 2]), "columns is 3..5, but must be a range within 0..4"),
        (grid.set_heights(0..1, Range { start: 2, end: 1 }, &[]), "rows is 2..1"),
        (grid.set_heights(0..usize::MAX, 0..usize::MAX, &[]), "within 0..4"),
        (grid.set_heights(0..2, 0..2, &[0.0; 3]), "heights has 3 values, but 4 are needed"),
        (grid.set_heights(1..3, 1..3, &[0.0, f32::NAN, f32::INFINITY, 0.0]), "column 1, row 2 is inf"),
        (grid.set_heights(0..1, 0..1, &[-1e30]), "column 0, row 0 is -1e30"),
        (grid.set_cut_cells(0..1, 2..3, &[true]), "cell rows is 2..3, but must be a range within 0..2"),
        (grid.set_cut_cells(0..2, 0..1, &[true]), "cut cells has 1 values"),
        (grid.height_range(0..5, 0..1).map(drop), "columns is 0..5"),
    ];
    for (result, text) in refusals {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(text), "{message}");
    }
    assert_eq!((grid.triangles(), grid.bounds()), before);
}

#[test]
fn an_edit_reaches_one_layer_of_those_that_share_a_grid() {
    let (mut terrain, shared) = (Terrain::new(), Arc::new(field(1.0, Outside::Miss)));
    let [first, _] = [0.0, 5.0].map(|x| terrain.add_grid("", shared.clone(), [x, 1.0, 0.0]).unwrap());
    let mesh = terrain.add_mesh("roof", deck(1.0, 0.0), [9.0; 3]).unwrap();
    assert!(matches!(terrain.set_heights(mesh, 0..1, 0..1, &[0.0]), Err(Error::Setting { .. })));
    assert!(terrain.set_heights(first, 0..3, 0..1, &[0.0; 3]).is_err());
    assert_eq!(Arc::strong_count(&shared), 3, "a rejected edit must not copy the grid");
    terrain.set_heights(first, 0..1, 0..1, &[3.0]).unwrap();
    assert_eq!([0.0, 5.0].map(|x| terrain.height_at(x, 0.0)), [Some(4.0), Some(1.0)]);
}

#[test]
fn even_the_first_edits_allocate_nothing() {
    let mut terrain = Terrain::new();
    let layer =
        terrain.add_grid("", HeightGrid::builder(40, 40).build(&[0.0; 1600]).unwrap(), [0.0; 3]).unwrap();
    let counted = allocation_counter::measure(|| {
        terrain.set_heights(layer, 3..5, 3..4, &[1.0, f32::NAN]).unwrap();
        terrain.set_cut_cells(layer, 9..10, 9..10, &[true]).unwrap();
    });
    assert_eq!((counted.count_total, terrain.height_at(9.5, 9.5)), (0, None));
}
