//! Spheres over a grid: a vector of them at a time to drop those that touch nothing, or one through the pyramid,
//! nearest block first.

use std::ops::Range;

use glam::DVec3;

use super::candidates::Candidates;
use super::convex::Quads;
use super::exact::search::{Search, take_least};
use super::filter::Filter;
use crate::batch::Bounds;
use crate::grid::{Axis, Grids, HeightGrid, Pyramid, Surface, Tiles};
use crate::math::widen;
use crate::simd::{Engine, Floats, Ints, Mask, Owners, Simd, dispatch, step};

const FAN: usize = Pyramid::FAN;

impl<F: Floats> Tiles<F> {
    /// Which of the `live` paths start above their grids and pass every cell under them. One that covers many cells
    /// is not tried. No coordinate of a grid is beyond its `extent`.
    #[inline(always)]
    pub(super) fn clears<'a, S: Simd<F = F, I = F::I, M = F::M>>(
        &self,
        s: S,
        grids: &Grids<'a, impl Owners<'a, HeightGrid>>,
        filter: &Filter<F>,
        extent: F,
        live: S::M,
    ) -> S::M {
        let ([min, max], [x, y, z]) = (filter.swept_box(extent), filter.origin);
        // The box has room to spare, so the cell before a line that it starts on does not count.
        let (first, last) =
            (step!(s, self.cell_at([min[0], min[2]])), step!(s, self.cell_at([max[0], max[2]])));
        let (more_columns, more_rows) = ((last[0] - first[0]).to_float(), (last[1] - first[1]).to_float());
        // The rows' cache misses would otherwise come one after another.
        for row in [first[1], (first[1] + last[1]) >> 1, last[1]] {
            step!(s, self.prefetch(s, grids, [first[0], row]));
            step!(s, self.prefetch(s, grids, [last[0] + 1, row]));
        }
        // A path that passes the hull of the cell that it starts over is on one side of any surface within that hull.
        let under = step!(s, self.bilinear_height(s, grids, [x, z]));
        let mut clear = live & !y.lt(under) & more_columns.max(more_rows).lt(s.splat(FAN as f32));
        // A cell's own plane clears most paths. Each lane keeps a bit for each other cell, and advances toward those alone.
        let mut doubts = s.splat_int(0);
        for row in 0..FAN as u32 {
            for column in 0..FAN as u32 {
                let has_cell = more_columns.ge(s.splat(column as f32)) & more_rows.ge(s.splat(row as f32));
                let live = clear & has_cell;
                if !live.any() {
                    break;
                }
                // The other lanes read their first cells again, as any beyond their own would be a cache miss.
                let cell =
                    [has_cell.select(first[0] + column, first[0]), has_cell.select(first[1] + row, first[1])];
                let (cells, near) = step!(s, self.cells_near(s, grids, cell, filter, min[1]));
                // Over a hole, a rounding could hide that the centre is under its rim.
                clear = clear & !(live & near & !under.is_number());
                let is_doubtful = live & near & !step!(s, filter.passes_over(&cells));
                doubts = doubts | is_doubtful.select(s.splat_int(1 << (row * FAN as u32 + column)), 0);
            }
        }
        loop {
            let live = clear & !doubts.equals(0);
            if !live.any() {
                return clear;
            }
            // The exponent of the lowest bit.
            let next = live.select(((doubts ^ doubts & (doubts - 1)).to_float().to_bits() >> 23) - 127, 0);
            let cell = [first[0] + (next & (FAN as u32 - 1)), first[1] + (next >> FAN.ilog2())];
            let (cells, _) = step!(s, self.cells_near(s, grids, cell, filter, min[1]));
            clear = clear & !step!(s, filter.approach(&cells, live)).may_touch;
            doubts = doubts & (doubts - 1);
        }
    }

    /// A vector of cells as a filter sees them, and those with a corner that is not below `lowest`.
    #[inline(always)]
    fn cells_near<'a, S: Simd<F = F, I = F::I, M = F::M>>(
        &self,
        s: S,
        grids: &Grids<'a, impl Owners<'a, HeightGrid>>,
        [column, row]: [S::I; 2],
        filter: &Filter<F>,
        lowest: F,
    ) -> (Quads<F>, S::M) {
        let ([c00, c01, c10, c11], [x, y, z]) = (self.corners(s, grids, [column, row]), filter.origin);
        let (column, row, [along_x, along_z]) = (column.to_float(), row.to_float(), &self.axes);
        let cells = Quads::new(
            [along_x.lines(column) - x, along_x.lines(column + 1.0) - x],
            [along_z.lines(row) - z, along_z.lines(row + 1.0) - z],
            [c00 - y, c01 - y, c10 - y, c11 - y],
        );
        (cells, c00.ge(lowest) | c01.ge(lowest) | c10.ge(lowest) | c11.ge(lowest))
    }
}

impl HeightGrid {
    /// Offers every cell that the sphere may touch first.
    pub(super) fn sweep_sphere(&self, engine: Engine, search: &mut Search) {
        let Bounds { min, max } = search.swept_box();
        let cells = [(&self.x, 0), (&self.z, 2)]
            .map(|(axis, part)| axis.cell_at(min[part])..axis.cell_at(max[part]) + 1);
        if cells.iter().all(|cells| cells.len() <= FAN) {
            return self.offer_cells(engine, search, cells);
        }
        self.offer_block(engine, search, self.pyramid.levels.len() - 1, [0, 0], &cells);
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
            let (cells, near) = self.tile().splat(s).cells_near(
                s,
                &Self::of_lanes(s, self, at),
                place,
                &filter,
                s.splat(lowest),
            );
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
            let [low, high] = self.block_range(below, [column, row]);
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
        if self.surface() != Surface::Bilinear {
            for (number, half) in (number..).zip(halves) {
                half.into_iter().for_each(|samples| search.offer_triangle(number, samples.map(corner)));
            }
        } else if halves[0].is_some() {
            let samples = [[column, row], [column, row + 1], [column + 1, row], [column + 1, row + 1]];
            offer_patch(search, number, samples.map(corner));
        }
    }
}
