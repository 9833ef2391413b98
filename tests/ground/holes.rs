//! Holes: points on their rims, in long batches, and grids whose holes come and go.

use groundline::{Diagonal, Ground, HeightGrid, Normals, Status, Surface};

use crate::common::query::{EVERY_OUTPUT, FUSED_OUTPUTS, Query, Settings, Unit};
use crate::common::random::Random;
use crate::common::scenes::grid_point;
use crate::lattice;

const SIDE: usize = 24;
const SURFACES: [Surface; 2] = [Surface::Bilinear, Surface::Triangles(Diagonal::Checkerboard)];

/// Every vertex, edge midpoint and cell centre, and a ring beyond the border: more lanes than the kernel takes at once.
fn half_steps(grid: &HeightGrid) -> Vec<Unit> {
    let place = |step: usize| step as f32 / 2.0 - 0.5;
    lattice(2 * SIDE + 1, 2 * SIDE + 1).map(|(x, z)| Unit::at(grid_point(grid, place(x), place(z)))).collect()
}

#[test]
fn points_on_edges_and_vertices_of_a_grid_that_is_half_holes() {
    let random = &mut Random::new(1);
    for (surface, spacing) in SURFACES.into_iter().flat_map(|surface| [(surface, 1.0), (surface, 0.977)]) {
        // A coastline, and holes at random; each as NaN samples and as cut cells.
        for (coast, cut) in [(true, false), (true, true), (false, false), (false, true)] {
            let mut is_hole =
                |(x, z): (usize, usize)| if coast { x + random.below(3) > z } else { random.one_in(2) };
            let samples: Vec<_> = lattice(SIDE, SIDE).map(|at| !cut && is_hole(at)).collect();
            let cells: Vec<_> = lattice(SIDE - 1, SIDE - 1).map(|at| cut && is_hole(at)).collect();
            let heights: Vec<_> =
                samples.iter().map(|&hole| if hole { f32::NAN } else { random.between(0.0, 9.0) }).collect();
            let builder = HeightGrid::builder(SIDE, SIDE).spacing(spacing, spacing).origin([-5.0, 0.0, -7.0]);
            let grid = builder.surface(surface).cut_cells(&cells).build(&heights).unwrap();
            let units = half_steps(&grid);
            for (outputs, normals) in [(FUSED_OUTPUTS[4], Normals::Face), (EVERY_OUTPUT, Normals::Smooth)] {
                let query =
                    Query { outputs, ..Query::new(&units, Settings { normals, ..Settings::default() }) };
                let status =
                    query.assert_backends_agree(&grid, format_args!("{grid:?}, {coast}, {cut}")).status;
                assert!(status.contains(&Status::Hit) && status.contains(&Status::Miss));
            }
        }
    }
}

#[test]
fn a_grid_whose_holes_are_filled_is_a_fresh_one() {
    let random = &mut Random::new(2);
    for surface in SURFACES {
        let heights = random.lane(SIDE * SIDE, -9.0, 9.0);
        let fresh = HeightGrid::builder(SIDE, SIDE).surface(surface).build(&heights).unwrap();
        let mut grid = fresh.clone();
        // Overlapping edits, so that some samples and cells become holes twice.
        for _ in 0..6 {
            let [x, z] = [0; 2].map(|_| random.below(SIDE - 8));
            grid.set_heights(x..x + 3, z..z + 3, &[f32::NAN; 9]).unwrap();
            grid.set_cut_cells(z..z + 7, x..x + 7, &[0; 49].map(|_| !random.one_in(8))).unwrap();
            Query::new(&half_steps(&grid), Settings::default()).assert_backends_agree(&grid, "with holes");
        }
        grid.set_heights(0..SIDE, 0..SIDE, &heights).unwrap();
        grid.set_cut_cells(0..SIDE - 1, 0..SIDE - 1, &[false; (SIDE - 1) * (SIDE - 1)]).unwrap();
        let query = Query::new(&half_steps(&grid), Settings::default());
        query.assert_same(
            &query.assert_backends_agree(&grid, "filled"),
            &query.assert_backends_agree(&fresh, "fresh"),
            "filled",
        );
        assert_eq!((grid.bounds(), grid.memory_bytes()), (fresh.bounds(), fresh.memory_bytes()));
    }
}
