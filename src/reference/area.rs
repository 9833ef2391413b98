//! The cells under a site, by a test of every cell.

use super::order::{max, min};
use crate::batch::Area;
use crate::grid::{HeightGrid, Outlines, Surface};
use crate::simd::{Scalar, Simd};

/// Also gives the runs of cells just beyond each border, as the kernel's [`Survey`](crate::grid::Survey) has them.
pub(crate) fn survey(grid: &HeightGrid, outline: &Outlines<<Scalar as Simd>::F>) -> (Area, [[f32; 2]; 4]) {
    let (mut area, mut beyond) = (Area::EMPTY, [[f32::INFINITY, f32::NEG_INFINITY]; 4]);
    let ([columns, rows], [north, south]) =
        (outline.counts.map(|count| count.0 as i32), outline.rows.map(|row| row.0 as i32));
    for (column, row) in
        (north.max(-1)..=south.min(rows)).flat_map(|row| (-1..=columns).map(move |column| (column, row)))
    {
        let [first, last] = outline.spans(Scalar.splat(row as f32));
        if !(first.0..=last.0).contains(&(column as f32)) {
            continue;
        }
        let borders =
            [(column == -1, row), (column == columns, row), (row == -1, column), (row == rows, column)];
        for (run, (_, along)) in beyond.iter_mut().zip(borders).filter(|(_, (is_beyond, _))| *is_beyond) {
            *run = [run[0].min(along as f32), run[1].max(along as f32)];
        }
        if borders.iter().all(|(is_beyond, _)| !is_beyond) {
            add_cell(&mut area, grid, column as usize, row as usize);
        }
    }
    (area, beyond)
}

fn add_cell(area: &mut Area, grid: &HeightGrid, column: usize, row: usize) {
    let corner = |[x, z]: [usize; 2]| {
        if grid.is_cut(column, row) { f32::NAN } else { grid.height(column + x, row + z) }
    };
    let corners = [[0, 0], [1, 1], [0, 1], [1, 0]];
    let has_hole = corners.into_iter().any(|at| corner(at).is_nan());
    for (number, at @ [x, z]) in corners.into_iter().enumerate() {
        // The plane through a corner and its two neighbours is a triangle unless the diagonal ends there.
        let is_face = grid.surface() == Surface::Bilinear || (number < 2) != grid.is_main(column, row);
        let along_x = (corner([1, z]) - corner([0, z])) * (1.0 / grid.x.spacing);
        let along_z = (corner([x, 1]) - corner([x, 0])) * (1.0 / grid.z.spacing);
        let steepness = if is_face && !has_hole { along_x * along_x + along_z * along_z } else { 0.0 };
        (area.lowest, area.highest) = (min(corner(at), area.lowest), max(corner(at), area.highest));
        (area.steepness, area.has_hole) = (max(steepness, area.steepness), area.has_hole | has_hole);
    }
}
