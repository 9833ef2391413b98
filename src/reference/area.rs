//! The cells under a site, by a test of every cell.

use super::exhaustive::cells;
use crate::batch::Area;
use crate::grid::{HeightGrid, Outline, Surface};
use crate::simd::{Scalar, Simd};

pub(crate) fn survey(grid: &HeightGrid, outline: &Outline) -> Area {
    let (mut area, [north, south]) = (Area::EMPTY, outline.bounds[1]);
    for [column, row] in cells(grid).filter(|&[_, row]| (north..=south).contains(&(row as i32))) {
        let [first, last] = outline.spans(grid, Scalar.splat(row as f32));
        if !(first.0..=last.0).contains(&(column as f32)) {
            continue;
        }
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
            area.add(Area { lowest: corner(at), highest: corner(at), steepness, has_hole });
        }
    }
    area
}
