//! A line against every cell or triangle, with no pyramid, BVH or filter.

use crate::grid::HeightGrid;
use crate::lanes::Normals;
use crate::mesh::TriangleMesh;
use crate::ray::{Crossings, Line, Triangle};

pub(crate) fn trace_grid(grid: &HeightGrid, line: &Line, crossings: &mut Crossings<'_>) {
    let [x, _, z] = line.start;
    grid.cross_start(line, super::grid::find(grid, x, z, Normals::Face), crossings);
    for row in 0..grid.rows() - 1 {
        for column in 0..grid.columns() - 1 {
            grid.cross_cell(line, column, row, crossings);
        }
    }
}

pub(crate) fn trace_mesh(mesh: &TriangleMesh, line: &Line, crossings: &mut Crossings<'_>) {
    for (number, record) in (0..).zip(&mesh.records) {
        Triangle(record.corners()).cross(line, number, crossings);
    }
}
