//! Spheres over a grid: a vector of them at a time to drop those that touch nothing, or one through the pyramid,
//! nearest block first.

use std::ops::Range;

use glam::DVec3;

use super::axis::Axis;
use super::cell::Corners;
use super::pyramid::Pyramid;
use super::storage::HeightGrid;
use super::surface::Surface;
use crate::batch::{Bounds, Rays};
use crate::geometry::ray::PACKET;
use crate::geometry::sphere::{Candidates, Filter, Quads, Search, take_least};
use crate::math::widen;
use crate::simd::{Engine, Floats, Ints, Mask, Scalar, Simd, dispatch, enter};

const FAN: usize = Pyramid::FAN;

impl HeightGrid {
    /// Offers every cell that the sphere may touch first.
    pub(crate) fn sweep_sphere(&self, engine: Engine, search: &mut Search) {
        let Bounds { min, max } = search.swept_box();
        let cells = [(&self.x, 0), (&self.z, 2)].map(|(axis, part)| {
            let [first, last] = cells_met(axis, Scalar.splat(min[part]), Scalar.splat(max[part]));
            first.0 as usize..last.0 as usize + 1
        });
        if cells.iter().all(|cells| cells.len() <= FAN) {
            return self.offer_cells(engine, search, cells);
        }
        self.offer_block(engine, search, self.pyramid.levels.len() - 1, [0, 0], &cells);
    }

    /// A bit for each of up to [`PACKET`] spheres that surely touches nothing.
    pub(crate) fn filter_spheres(&self, engine: Engine, rays: &Rays<'_>) -> u32 {
        let (Some(bounds), mut under, mut clear) = (self.extent(), [0.0; PACKET], 0) else { return 0 };
        self.sample_into(engine, rays.origin[0], rays.origin[2], &mut &mut under[..]);
        dispatch!(engine, |s| for at in s.vectors(rays.len()) {
            let (filter, sound) = Filter::of_rays(s, rays, at);
            let buried = filter.origin[1].lt(s.load(&under, at));
            clear |= enter!(s, self.clears(s, &filter, &bounds, sound & !buried)).bits() << at;
        });
        clear
    }

    /// Which of the `live` paths pass every cell under them. One that covers many cells is not tried.
    #[inline(always)]
    pub(crate) fn clears<S: Simd>(&self, s: S, filter: &Filter<S::F>, bounds: &Bounds, live: S::M) -> S::M {
        let [min, max] = filter.swept_box(bounds);
        let [first_column, last_column] = cells_met(&self.x, min[0], max[0]);
        let [first_row, last_row] = cells_met(&self.z, min[2], max[2]);
        let (more_columns, more_rows) =
            ((last_column - first_column).to_float(), (last_row - first_row).to_float());
        let mut clear = live & more_columns.max(more_rows).lt(s.splat(FAN as f32));
        for row in 0..FAN as u32 {
            for column in 0..FAN as u32 {
                let live =
                    clear & more_columns.ge(s.splat(column as f32)) & more_rows.ge(s.splat(row as f32));
                if !live.any() {
                    break;
                }
                let (cells, near) =
                    self.cells_near(s, [first_column + column, first_row + row], filter, min[1]);
                if (live & near).any() {
                    clear = clear & !filter.approach(&cells, live & near).may_touch;
                }
            }
        }
        clear
    }

    /// A vector of cells as a filter sees them, and those with a corner that is not below `lowest`.
    #[inline(always)]
    fn cells_near<S: Simd>(
        &self,
        s: S,
        [column, row]: [S::I; 2],
        filter: &Filter<S::F>,
        lowest: S::F,
    ) -> (Quads<S::F>, S::M) {
        let (Corners { c00, c01, c10, c11 }, [x, y, z]) = (self.corners(s, column, row), filter.origin);
        let (column, row) = (column.to_float(), row.to_float());
        let cells = Quads::new(
            [self.x.lines(column) - x, self.x.lines(column + 1.0) - x],
            [self.z.lines(row) - z, self.z.lines(row + 1.0) - z],
            [c00 - y, c01 - y, c10 - y, c11 - y],
        );
        (cells, c00.ge(lowest) | c01.ge(lowest) | c10.ge(lowest) | c11.ge(lowest))
    }

    /// Offers those of up to [`FAN`] by `FAN` cells that pass the filter, nearest first.
    fn offer_cells(&self, engine: Engine, search: &mut Search, cells: [Range<usize>; 2]) {
        let mut candidates = dispatch!(engine, |s| self.filter_cells(s, search, &cells));
        while let Some(index) = candidates.take(search) {
            let cell = [cells[0].start + index % FAN, cells[1].start + index / FAN];
            self.offer_cell_by(search, cell, |search, number, quad| {
                search.filter_patch(engine, number, quad)
            });
        }
    }

    #[inline(always)]
    fn filter_cells<S: Simd>(
        &self,
        s: S,
        search: &Search,
        [columns, rows]: &[Range<usize>; 2],
    ) -> Candidates {
        let (mut candidates, filter, lowest) =
            (Candidates::new(), search.filter(s), search.swept_box().min[1]);
        for at in s.vectors(FAN * rows.len()) {
            let column = (s.lane_numbers(at) & (FAN as u32 - 1)) + columns.start as u32;
            let row = (s.lane_numbers(at) >> FAN.ilog2()) + rows.start as u32;
            let live = column.to_float().lt(s.splat(columns.end as f32))
                & row.to_float().lt(s.splat(rows.end as f32));
            let place = [live.select(column, columns.start as u32), live.select(row, rows.start as u32)];
            let (cells, near) = self.cells_near(s, place, &filter, s.splat(lowest));
            if (live & near).any() {
                candidates.add(s, at, search, &cells, live & near, 0.0);
            }
        }
        candidates
    }

    /// Opens the children of a block that lie within `cells`, nearest first. Those of the finest level are
    /// cells.
    fn offer_block(
        &self,
        engine: Engine,
        search: &mut Search,
        level: usize,
        block: [usize; 2],
        cells: &[Range<usize>; 2],
    ) {
        let below = level.checked_sub(1).map(|below| &self.pyramid.levels[below]);
        let shift = below.map_or(0, |below| below.shift);
        let [columns, rows] = [0, 1].map(|axis| {
            (block[axis] * FAN).max(cells[axis].start >> shift)
                ..((block[axis] + 1) * FAN).min(cells[axis].end.div_ceil(1 << shift))
        });
        let Some(below) = below else { return self.offer_cells(engine, search, [columns, rows]) };
        let mut ranks = [None; FAN * FAN];
        let ranks = &mut ranks[..columns.len() * rows.len()];
        let child =
            |index: usize| [columns.start + index % columns.len(), rows.start + index / columns.len()];
        for (index, rank) in ranks.iter_mut().enumerate() {
            let [column, row] = child(index);
            let [low, high] = below.range(column, row);
            if low <= high {
                let line = |axis: &Axis, block: usize| axis.line((block << shift).min(axis.samples - 1));
                let min = [line(&self.x, column), low, line(&self.z, row)];
                *rank = search.rank_box(min, [line(&self.x, column + 1), high, line(&self.z, row + 1)]);
            }
        }
        while let Some((index, _)) = take_least(ranks).filter(|&(_, rank)| search.wants(rank)) {
            self.offer_block(engine, search, level - 1, child(index), cells);
        }
    }

    /// Offers the cell's patch or triangles, where they are ground, with no filter.
    pub(crate) fn offer_cell(&self, search: &mut Search, cell: [usize; 2]) {
        self.offer_cell_by(search, cell, Search::offer_patch);
    }

    fn offer_cell_by(
        &self,
        search: &mut Search,
        [column, row]: [usize; 2],
        offer_patch: impl FnOnce(&mut Search, u32, [DVec3; 4]),
    ) {
        let corner = |[column, row]: [usize; 2]| -> DVec3 {
            widen([self.x.line(column), self.height(column, row), self.z.line(row)])
        };
        let (number, halves) =
            (2 * (row * (self.columns() - 1) + column) as u32, self.cell_triangles(column, row));
        if self.surface != Surface::Bilinear {
            for (number, half) in (number..).zip(halves) {
                half.into_iter().for_each(|samples| search.offer_triangle(number, samples.map(corner)));
            }
        } else if halves[0].is_some() {
            let samples = [[column, row], [column, row + 1], [column + 1, row], [column + 1, row + 1]];
            offer_patch(search, number, samples.map(corner));
        }
    }
}

/// The first and the last cell that a stretch of an axis meets. The stretch has room to spare at both ends, so
/// the cell before a line that it starts on does not count.
#[inline(always)]
fn cells_met<F: Floats>(axis: &Axis, from: F, to: F) -> [F::I; 2] {
    [axis.locate(from).cell, axis.locate(to).cell]
}
