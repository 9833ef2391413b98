//! Worked cases on grids.

use approx::assert_abs_diff_eq;
use glam::Vec3;
use groundline::{
    Diagonal, Ground, HeightGrid, NO_INDEX, Normals, Outside, Probe, SampleOrder, Status, Surface,
};

use crate::common::bits::assert_same_bits;
use crate::common::query::{Query, Settings, Unit};
use crate::common::random::Random;
use crate::common::scenes::{GridPlan, SURFACES, answered_at, grid_point};
use crate::exact::on_triangle;
use crate::{answers_at, lattice};

const MAIN: Surface = Surface::Triangles(Diagonal::Main);
const ANTI: Surface = Surface::Triangles(Diagonal::Anti);
const THREE: [Surface; 3] = [Surface::Bilinear, MAIN, ANTI];

fn square(surface: Surface, heights: &[f32]) -> HeightGrid {
    let side = heights.len().isqrt();
    HeightGrid::builder(side, side).surface(surface).build(heights).unwrap()
}

#[test]
fn the_surface_is_the_one_that_is_drawn() {
    for (surface, height) in THREE.into_iter().zip([0.25, 0.5, 0.0]) {
        assert_eq!(answers_at(&square(surface, &[0.0, 0.0, 0.0, 1.0]), [[0.5, 0.5]]).height(), [height]);
    }
}

#[test]
fn each_rule_splits_each_cell_on_its_own_diagonal() {
    let peak = [0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0];
    let centres = [[0.5, 0.5], [1.5, 0.5], [0.5, 1.5], [1.5, 1.5]];
    for (diagonal, heights) in [
        (Diagonal::Main, [0.5, 0.0, 0.0, 0.5]),
        (Diagonal::Anti, [0.0, 0.5, 0.5, 0.0]),
        (Diagonal::Checkerboard, [0.5; 4]),
        (Diagonal::CheckerboardAnti, [0.0; 4]),
        (Diagonal::Rows, [0.5, 0.0, 0.5, 0.0]),
        (Diagonal::RowsAnti, [0.0, 0.5, 0.0, 0.5]),
        (Diagonal::Columns, [0.5, 0.5, 0.0, 0.0]),
        (Diagonal::ColumnsAnti, [0.0, 0.0, 0.5, 0.5]),
    ] {
        let grid = square(Surface::Triangles(diagonal), &peak);
        assert_eq!(answers_at(&grid, centres).height(), heights, "{diagonal:?}");
    }
    let grid = HeightGrid::builder(3, 3).cell_diagonals(&[true, false, true, true]).build(&peak).unwrap();
    assert_eq!(answers_at(&grid, centres).height(), [0.5, 0.5, 0.0, 0.5]);
}

#[test]
fn the_map_is_not_transposed() {
    let builder = HeightGrid::builder(3, 2);
    let by_column = builder.order(SampleOrder::ZFastest);
    for grid in [
        builder.build(&[0.0, 1.0, 2.0, 10.0, 11.0, 12.0]),
        by_column.build(&[0.0, 10.0, 1.0, 11.0, 2.0, 12.0]),
        builder.build_u16(&[0, 1, 2, 10, 11, 12]),
        by_column.height_scale(-0.5).origin([0.0, 12.0, 0.0]).build_u16(&[24, 4, 22, 2, 20, 0]),
    ] {
        let points = [[2.0, 0.0], [0.0, 1.0], [1.5, 0.5]];
        assert_eq!(answers_at(&grid.unwrap(), points).height(), [2.0, 10.0, 6.5]);
    }
}

#[test]
fn cell_flags_come_in_the_order_of_the_samples() {
    let mut random = Random::new(30);
    let [main, cut] = [0; 2].map(|_| [[0; 3]; 19].map(|column| column.map(|_| random.one_in(3))));
    let by_row = |flags: [[bool; 3]; 19]| lattice(19, 3).map(|(x, z)| flags[x][z]).collect::<Vec<_>>();
    let (builder, heights) = (HeightGrid::builder(20, 4), [0.0; 80]);
    let one = builder.cell_diagonals(&by_row(main)).cut_cells(&by_row(cut)).build(&heights).unwrap();
    let other = builder.order(SampleOrder::ZFastest).cell_diagonals(main.as_flattened());
    assert_eq!(one.triangles(), other.cut_cells(cut.as_flattened()).build(&heights).unwrap().triangles());
    let answers = answers_at(&one, lattice(19, 3).map(|(x, z)| [x as f32 + 0.9, z as f32 + 0.5]));
    for (cell, (x, z)) in lattice(19, 3).enumerate() {
        let expected = if cut[x][z] { NO_INDEX } else { 2 * cell as u32 + u32::from(!main[x][z]) };
        assert_eq!(answers.triangle[cell], expected);
    }
}

#[test]
fn the_far_border_is_not_lost_to_rounding() {
    for (columns, spacing) in
        (2..40).flat_map(|columns| [0.1, 0.3, 1.0 / 3.0, 30.9].map(|size| (columns, size)))
    {
        let heights: Vec<_> = lattice(columns, 2).map(|(column, _)| column as f32).collect();
        let builder = HeightGrid::builder(columns, 2).spacing(spacing, spacing).surface(THREE[columns % 3]);
        let (grid, last) = (builder.build(&heights).unwrap(), (columns - 1) as f32);
        let border = last * spacing;
        let answers =
            answers_at(&grid, [[border, spacing], [border * 1.000_001, 0.0], [0.0, spacing * 1.000_001]]);
        assert_eq!(
            (answers.height()[0], &answers.status[..]),
            (last, &[Status::Hit, Status::Miss, Status::Miss][..])
        );
    }
}

#[test]
fn outside_is_a_miss_or_the_border_s_height() {
    let points = [[-0.5, 0.25], [-1e-45, 0.25], [0.25, -0.5], [1.5, 0.25], [0.25, 1e30], [-9.0, 9.0]];
    for surface in THREE {
        let builder = HeightGrid::builder(2, 2).surface(surface);
        let [plain, clamped] = [Outside::Miss, Outside::Clamp]
            .map(|outside| builder.outside(outside).build(&[1.0, 2.0, 5.0, 6.0]).unwrap());
        assert_eq!(answers_at(&plain, points).status, [Status::Miss; 6]);
        let answers = answers_at(&clamped, points);
        assert_eq!(answers.height(), [2.0, 2.0, 1.25, 3.0, 5.25, 5.0]);
        assert_eq!((answers.status, answers.triangle), (vec![Status::Clamped; 6], vec![NO_INDEX; 6]));
        for (normals, ([x, z], slopes)) in [Normals::Face, Normals::Smooth].into_iter().flat_map(|normals| {
            [([-0.5, 0.5], [0.0, 4.0]), ([0.5, 2.0], [1.0, 0.0]), ([2.0, 2.0], [0.0; 2])]
                .map(|case| (normals, case))
        }) {
            let [nx, ny, nz] = clamped.sample_at(Probe::new(x, z).normals(normals)).normal;
            assert_abs_diff_eq!([-nx / ny, -nz / ny][..], slopes[..], epsilon = 1e-5);
        }
    }
}

#[test]
fn no_point_is_lost_on_a_grid_line() {
    for (surface, origin) in THREE.into_iter().flat_map(|surface| [-0.7, 1000.3].map(|at| (surface, at))) {
        let builder = HeightGrid::builder(15, 15).spacing(0.1, 0.1).origin([origin, 0.0, origin]);
        let grid = builder.surface(surface).build(&[2.0; 225]).unwrap();
        let points = lattice(29, 29).map(|(x, z)| grid_point(&grid, x as f32 / 2.0, z as f32 / 2.0));
        assert_same_bits(answers_at(&grid, points).height(), &[2.0; 29 * 29], format_args!("{grid:?}"));
    }
}

#[test]
fn a_vertex_has_exactly_its_sample_s_height() {
    let mut random = Random::new(31);
    for surface in [SURFACES; 8].concat() {
        let grid = GridPlan::random(&mut random, surface).build(&mut random);
        let (positions, triangles) = grid.triangles();
        let used = triangles.as_flattened().iter().map(|&at| positions[at as usize]);
        let expected: Vec<_> = used.clone().map(|[_, y, _]| y).collect();
        let answers = answers_at(&grid, used.map(|[x, _, z]| [x, z]));
        assert_same_bits(answers.height(), &expected, format_args!("{grid:?}"));
    }
}

#[test]
fn a_hole_removes_only_what_touches_it() {
    let mut heights = [7.0; 9];
    heights[4] = f32::NAN;
    let units = [[1.8, 0.2], [1.2, 0.8], [0.1, 0.1], [1.5, 0.5], [1.0, 0.0]].map(Unit::at);
    let ground = [[false; 5], [true, false, false, true, true], [false, false, true, false, true]];
    for (surface, ground) in THREE.into_iter().zip(ground) {
        for normals in [Normals::Face, Normals::Smooth] {
            let query = Query::new(&units, Settings { normals, fallback: Some(-1.0), ..Settings::default() });
            let answers = query.assert_backends_agree(&square(surface, &heights), "a hole");
            assert_eq!(answers.height(), ground.map(|ground| if ground { 7.0 } else { -1.0 }), "{surface:?}");
            assert_eq!(answers.floats[2], [1.0; 5]);
        }
    }
}

/// Across zero, a point's place in its cell is rounded more than once, and can seem to be on the wrong side.
#[test]
fn a_hole_s_diagonal_rim_is_exact() {
    let mut random = Random::new(34);
    for (surface, hole) in [(MAIN, 1), (MAIN, 2), (ANTI, 0), (ANTI, 3)].repeat(8) {
        let heights = [0, 1, 2, 3].map(|corner| if corner == hole { f32::NAN } else { 7.0 });
        let [x, z, width, depth] = [-0.9, -0.9, 1.0, 1.0].map(|least| random.between(least, least + 0.8));
        let builder = HeightGrid::builder(2, 2).spacing(width, depth).origin([x, 0.0, z]);
        let grid = builder.surface(surface).build(&heights).unwrap();
        let mut point = |u: f32| {
            grid_point(&grid, u, if surface == MAIN { u } else { 1.0 - u }).map(|at| random.beside(at))
        };
        let points: Vec<_> = (0..100).map(|step| point(step as f32 / 100.0)).collect();
        let (positions, triangles) = grid.triangles();
        let corners = triangles[0].map(|at| positions[at as usize]);
        for (point, status) in points.iter().zip(answers_at(&grid, points.clone()).status) {
            assert_eq!(
                status.is_ground(),
                on_triangle(corners, answered_at(&grid, *point, status)).is_some(),
                "{grid:?} at {point:?}"
            );
        }
    }
}

#[test]
fn a_cut_cell_keeps_its_rim() {
    let cut = [false, false, false, false, true, false, false, false, false];
    for surface in THREE {
        let grid = HeightGrid::builder(4, 4).surface(surface).cut_cells(&cut).build(&[7.0; 16]).unwrap();
        let across = [1.0, 1.0_f32.next_up(), 1.5, 2.0_f32.next_down(), 2.0];
        let answers = answers_at(&grid, lattice(5, 5).map(|(x, z)| [across[x], across[z]]));
        for ((x, z), status) in lattice(5, 5).zip(answers.status) {
            assert_eq!(status.is_ground(), x % 4 == 0 || z % 4 == 0, "{surface:?} at {x}, {z}");
        }
    }
}

#[test]
fn exported_triangles_face_up_and_are_numbered_as_queries_number_them() {
    for surface in &SURFACES[1..] {
        let grid = GridPlan::whole([6, 5], *surface).build(&mut Random::new(32));
        let (positions, triangles) = grid.triangles();
        let centres = triangles.iter().map(|corners| {
            let [a, b, c] = corners.map(|at| Vec3::from(positions[at as usize]));
            assert!((b - a).cross(c - a).y > 0.0);
            [(a + b + c).x / 3.0, (a + b + c).z / 3.0]
        });
        assert_eq!(answers_at(&grid, centres).triangle, (0..40).collect::<Vec<_>>());
    }
}

#[test]
fn nearest_is_the_closest_sample() {
    let builder = HeightGrid::builder(3, 2).spacing(2.0, 4.0).origin([10.0, 100.0, 20.0]);
    let heights = [0.0, 1.0, 2.0, 3.0, f32::NAN, 5.0];
    let [grid, clamped] =
        [builder, builder.outside(Outside::Clamp)].map(|builder| builder.build(&heights).unwrap());
    let points = [[10.9, 21.9], [11.0, 20.0], [14.0, 22.0], [12.0, 24.0], [9.9, 23.0], [f32::NAN, 20.0]];
    assert_eq!(
        points.map(|[x, z]| grid.nearest(x, z)),
        [Some(100.0), Some(101.0), Some(105.0), None, None, None]
    );
    assert_eq!([clamped.nearest(9.9, 23.0), clamped.nearest(f32::INFINITY, 20.0)], [Some(103.0), None]);
    assert_eq!([(2, 1), (1, 1), (3, 0)].map(|(x, z)| grid.stored_height(x, z)), [Some(105.0), None, None]);
    let bounds = builder.surface(ANTI).build(&[0.0, 1.0, 5.0, 3.0, 2.0, f32::NAN]).unwrap().bounds().unwrap();
    assert_eq!((bounds.min, bounds.max), ([10.0, 100.0, 20.0], [14.0, 105.0, 24.0]));
    assert_eq!(square(MAIN, &[f32::NAN; 4]).bounds(), None);
}

#[test]
fn a_grid_takes_at_most_ten_bytes_a_sample() {
    let plan = GridPlan { cuts: true, ..GridPlan::whole([129, 129], SURFACES[9]) };
    assert!(plan.build(&mut Random::new(33)).memory_bytes() <= 10 * 129 * 129);
}
