//! A sphere against every cell or triangle, with no pyramid or tree.

use crate::grid::HeightGrid;
use crate::mesh::TriangleMesh;
use crate::sphere::{Search, widen};

pub(crate) fn offer_grid(grid: &HeightGrid, search: &mut Search) {
    for row in 0..grid.rows() - 1 {
        for column in 0..grid.columns() - 1 {
            grid.offer_cell(search, [column, row]);
        }
    }
}

pub(crate) fn offer_mesh(mesh: &TriangleMesh, search: &mut Search) {
    for (number, record) in (0..).zip(&mesh.records) {
        search.offer_triangle(number, record.corners().map(widen));
    }
}
