//! Rays and spheres against every layer, cell and triangle, with no index or filter.

use crate::batch::{Normals, SurfacePoint};
use crate::collide::{Search, SphereMidphase};
use crate::geometry::{Intersections, Line, Triangle};
use crate::grid::HeightGrid;
use crate::math::widen;
use crate::shape::{Midphase, Shape};

pub(crate) struct Exhaustive;

/// Every column and row of a cell.
pub(super) fn cells(grid: &HeightGrid) -> impl Iterator<Item = [usize; 2]> {
    (0..grid.rows() - 1).flat_map(|row| (0..grid.columns() - 1).map(move |column| [column, row]))
}

impl Midphase for Exhaustive {
    fn cast_line(&self, shape: Shape<'_>, line: &Line, intersections: &mut Intersections<'_>) {
        match shape {
            Shape::Grid(grid) => {
                grid.intersect_start(
                    line,
                    self.surface_at(grid, line.start[0], line.start[2]),
                    intersections,
                );
                cells(grid).for_each(|[column, row]| grid.intersect_cell(line, column, row, intersections));
            }
            Shape::Mesh(mesh) => {
                for (number, record) in (0..).zip(&mesh.records) {
                    Triangle(record.corners()).intersect(line, number, intersections);
                }
            }
        }
    }

    fn surface_at(&self, grid: &HeightGrid, x: f32, z: f32) -> Option<SurfacePoint> {
        super::grid::find(grid, x, z, Normals::Face)
    }

    fn culls_layers(&self) -> bool {
        false
    }
}

impl SphereMidphase for Exhaustive {
    fn sweep_sphere(&self, shape: Shape<'_>, search: &mut Search) {
        match shape {
            Shape::Grid(grid) => cells(grid).for_each(|cell| grid.offer_cell(search, cell)),
            Shape::Mesh(mesh) => {
                for (number, record) in (0..).zip(&mesh.records) {
                    search.offer_triangle(number, record.corners().map(widen));
                }
            }
        }
    }
}
