//! A line against one cell of a grid, exactly.

use super::storage::HeightGrid;
use super::surface::Surface;
use crate::batch::{CLAMPED, SurfacePoint};
use crate::geometry::{HitPoint, Intersections, Line, Patch, ROUNDING, Triangle};
use crate::math::widen;

impl HeightGrid {
    /// Offers the intersections with the cell's patch or triangles, leaving out holes.
    #[inline(never)]
    pub(crate) fn intersect_cell(
        &self,
        line: &Line,
        column: usize,
        row: usize,
        intersections: &mut Intersections<'_>,
    ) {
        let number = 2 * (row * (self.columns() - 1) + column) as u32;
        let solid = |heights: &[f64]| !heights.iter().sum::<f64>().is_nan();
        if self.is_cut(column, row) {
            return;
        }
        if self.surface == Surface::Bilinear {
            let patch = self.cell_patch(column, row);
            if solid(patch.heights.as_flattened()) {
                patch.intersect(line, number, intersections);
            }
            return;
        }
        for (number, triangle) in (number..).zip(self.cell_halves(column, row)) {
            if solid(&triangle.0.map(|corner| corner[1].into())) {
                triangle.intersect(line, number, intersections);
            }
        }
    }

    /// Offers a buried start if the line starts on or under `ground`, which is what a height query finds
    /// there. That height is rounded, so a start under the f64 surface counts as well: the line would
    /// otherwise miss both.
    #[inline]
    pub(crate) fn intersect_start(
        &self,
        line: &Line,
        ground: Option<SurfacePoint>,
        intersections: &mut Intersections<'_>,
    ) {
        let Some(SurfacePoint { height, triangle, .. }) =
            ground.filter(|spot| spot.triangle != CLAMPED && !line.is_sheltered)
        else {
            return;
        };
        if line.start[1] <= height || line.true_start()[1] <= self.true_height(triangle, line.true_start()) {
            intersections.offer_buried(triangle);
        }
    }

    /// The f64 height of a triangle or patch at a place, raised by more than its rounding error.
    fn true_height(&self, triangle: u32, [x, _, z]: [f64; 3]) -> f64 {
        let (column, row) = self.cell_of(triangle);
        let patch = self.cell_patch(column, row);
        let ([u, v], [[c00, c01], [c10, c11]]) = (patch.fractions(x, z), patch.heights);
        let plane = |from: f64, to: f64, off: f64, rise: f64| from + u * (to - from) + off * rise;
        let height = match (self.surface, self.is_main(column, row), triangle % 2 == 1) {
            (Surface::Bilinear, ..) => patch.height(u, v),
            (_, main, false) => plane(c00, c10, v, if main { c11 - c10 } else { c01 - c00 }),
            (_, main, true) => plane(c01, c11, v - 1.0, if main { c01 - c00 } else { c11 - c10 }),
        };
        let relief: f64 = [c01 - c00, c11 - c10, c10 - c00, c11 - c01]
            .map(f64::abs)
            .iter()
            .filter(|rise| !rise.is_nan())
            .sum();
        height + ROUNDING * relief
    }

    /// The ground at an intersection with this triangle or, on a bilinear grid, with its cell's patch.
    pub(crate) fn hit_point(&self, triangle: u32, point: [f64; 3]) -> HitPoint {
        let (column, row) = self.cell_of(triangle);
        match self.surface {
            Surface::Bilinear => self.cell_patch(column, row).hit_point(point),
            Surface::Triangles(_) => self.cell_halves(column, row)[triangle as usize % 2].hit_point(point),
        }
    }

    #[inline]
    pub(crate) fn cell_of(&self, triangle: u32) -> (usize, usize) {
        let (cell, width) = (triangle / 2, self.columns() as u32 - 1);
        ((cell % width) as usize, (cell / width) as usize)
    }

    /// A cell's corners, by x and then by z.
    #[inline(always)]
    fn cell_corners(&self, column: usize, row: usize) -> [[[f32; 3]; 2]; 2] {
        let [near, far] = [self.z.line(row), self.z.line(row + 1)];
        let ([left, right], [c00, c01, c10, c11]) =
            ([self.x.line(column), self.x.line(column + 1)], self.samples.cell(column, row));
        [[[left, c00, near], [left, c01, far]], [[right, c10, near], [right, c11, far]]]
    }

    #[inline(always)]
    fn cell_patch(&self, column: usize, row: usize) -> Patch {
        let [[c00, c01], [c10, c11]] = self.cell_corners(column, row);
        let (c00, c01, c10, c11) = (widen(c00), widen(c01), widen(c10), widen(c11));
        Patch { x: [c00[0], c11[0]], z: [c00[2], c11[2]], heights: [[c00[1], c01[1]], [c10[1], c11[1]]] }
    }

    /// The corners come in the exported order, so a mesh of the export gives the same bits.
    #[inline(always)]
    fn cell_halves(&self, column: usize, row: usize) -> [Triangle; 2] {
        super::export::halves(self.cell_corners(column, row), self.is_main(column, row)).map(Triangle)
    }
}
