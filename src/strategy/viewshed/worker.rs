//! One thread's share of a call: the wedges along one axis, for some of the observers.

use std::ops::Range;

use super::bands::{Access, Bands, Block, SIDE, Source};
use super::observers::{HEIGHT, Observers};
use super::sweep::{room, sweep};
use crate::batch::{BLOCK, Eye, Sight, chunks};
use crate::grid::Axis;
use crate::simd::{Ints, Mask, Runner, Simd, dispatch, filled_vec, prefetch};
use crate::strategy::raster::Raster;
use crate::{Backend, Error, Ground, HeightGrid, Output, Probes, Status, reference};

/// So many observers are sorted at a time.
const SORTED: usize = 1 << 14;

/// A call that has been checked.
pub(super) struct Job<'a> {
    pub(super) ground: &'a dyn Ground,
    pub(super) observers: Observers<'a>,
    pub(super) raster: Raster,
    pub(super) runner: Runner,
    /// The ground, if it is a grid with no holes whose samples are the raster's points.
    pub(super) own_grid: Option<&'a HeightGrid>,
}

impl Job<'_> {
    /// The first of the columns lies along the axis `across`.
    fn heights(&self, columns: [&[f32]; 2], across: usize, heights: &mut [f32]) {
        let probes = Probes::new(columns[across], columns[1 - across])
            .backend(self.observers.backend.unwrap_or_else(Backend::best));
        self.ground
            .sample(probes, Output::new().height(heights))
            .expect("the lengths and the back end were checked");
    }

    /// The heights of a block whose columns lie along the axis `across`. On a whole grid's own samples they need no query.
    fn fill(&self, across: usize, [column, row]: [usize; 2], block: &mut Block) {
        let [along, down] = [across, 1 - across].map(|axis| self.raster.axes[axis]);
        if let (Some(grid), Runner::Kernels(engine)) = (self.own_grid, self.runner)
            && column + SIDE <= along.samples
            && row + SIDE <= down.samples
        {
            // Blocks mostly come in order, but each takes too little of a row for the CPU's own prefetcher.
            let [x, z] = if across == 0 { [column + 2 * SIDE, row] } else { [row, column + 2 * SIDE] };
            for first in (z..z + SIDE).step_by(2).map(|z| 2 * (z * grid.columns() + x)) {
                [0, SIDE, 2 * SIDE - 1]
                    .into_iter()
                    .for_each(|along| prefetch(grid.corner_floats(), first + along));
            }
            // A cell's corners are two columns of two rows, so every second cell of every second row holds them all.
            return dispatch!(engine, |s| for (pair, heights) in
                block.as_chunks_mut::<2>().0.iter_mut().enumerate()
            {
                for at in s.vectors(SIDE) {
                    let (lanes, down) = (s.lane_numbers(at), s.splat_int((row + 2 * pair) as u32));
                    let (cells, is_odd) = ((lanes & !1) + column as u32, lanes.has(1));
                    let cells =
                        if across == 0 { grid.cell_index(cells, down) } else { grid.cell_index(down, cells) };
                    let [c00, c01, c10, c11] = grid.corners_of(s, cells);
                    let [beside, below] = if across == 0 { [c10, c01] } else { [c01, c10] };
                    s.store(&mut heights[0], at, is_odd.select(beside, c00));
                    s.store(&mut heights[1], at, is_odd.select(c11, below));
                }
            });
        }
        let lines = |axis: Axis, first: usize| -> [f32; SIDE] {
            std::array::from_fn(|step| axis.line((first + step).min(axis.samples - 1)))
        };
        let (u, v) = ([lines(along, column); SIDE], lines(down, row).map(|line| [line; SIDE]));
        self.heights([u.as_flattened(), v.as_flattened()], across, block.as_flattened_mut());
    }

    /// Gives `take` each lane's eye, or its status if it has none.
    pub(super) fn for_each_eye(&self, lanes: Range<usize>, mut take: impl FnMut(usize, Result<Eye, Status>)) {
        let (Observers { place, y, radius, eye, .. }, [mut x, mut z, mut feet]) =
            (self.observers, [[0.0; BLOCK]; 3]);
        for block in chunks(lanes.len(), BLOCK).map(|rows| lanes.start + rows.start..lanes.start + rows.end) {
            place[0].copy_to(block.clone(), &mut x);
            place[1].copy_to(block.clone(), &mut z);
            match y {
                Some(y) => y.copy_to(block.clone(), &mut feet),
                None => self.heights([&x[..block.len()], &z[..block.len()]], 0, &mut feet[..block.len()]),
            }
            for (row, lane) in block.enumerate() {
                let (radius, eye, is_height) = (radius.get(lane), eye.get(lane), HEIGHT.0);
                let is_valid = x[row].is_finite()
                    && z[row].is_finite()
                    && radius >= 0.0
                    && is_height(eye)
                    && (y.is_none() || is_height(feet[row]));
                let place = self.raster.place([x[row], z[row]]).filter(|_| !feet[row].is_nan());
                let eye = place.map(|place| Eye { place, y: feet[row] + eye, radius }).ok_or(Status::Miss);
                take(lane, if is_valid { eye } else { Err(Status::Invalid) });
            }
        }
    }
}

#[derive(Clone)]
pub(super) struct Worker {
    eyes: Vec<Eye>,
    horizon: Vec<f32>,
    bands: Bands,
}

impl Worker {
    pub(super) fn new(raster: Raster) -> Result<Self, Error> {
        let size = [raster.columns(), raster.rows()];
        let rays = room(size[0].max(size[1]));
        let new = || {
            Some(Self {
                eyes: filled_vec(Eye::default(), SORTED)?,
                horizon: filled_vec(0.0, rays)?,
                bands: Bands::new(size)?,
            })
        };
        new().ok_or_else(|| Error::no_memory("the raster's size", size))
    }

    /// Rows run along the axis `across`, and the wedges open along the other.
    pub(super) fn run(&mut self, job: &Job<'_>, across: usize, lanes: Range<usize>, map: Access<'_>) {
        let axes = [job.raster.axes[across], job.raster.axes[1 - across]];
        let sight = Sight {
            size: axes.map(|axis| axis.samples),
            spacing: axes.map(|axis| axis.spacing),
            target: job.observers.target,
            drop: 0.5 / job.observers.planet_radius,
            has_diagonals: across == 0,
        };
        let heights = &|first, block: &mut _| job.fill(across, first, block);
        let strides = if across == 0 { [1, axes[0].samples] } else { [axes[1].samples, 1] };
        let mut source = Source { size: sight.size, heights, strides, map };
        for part in chunks(lanes.len(), SORTED) {
            let mut count = 0;
            job.for_each_eye(lanes.start + part.start..lanes.start + part.end, |_, eye| {
                let Ok(eye) = eye else { return };
                (self.eyes[count], count) =
                    (Eye { place: [eye.place[across], eye.place[1 - across]], ..eye }, count + 1);
            });
            // Neighbours come one after another, so that they find their bands in the CPU's cache.
            let eyes = &mut self.eyes[..count];
            eyes.sort_unstable_by_key(|eye| {
                let [column, row] = eye.place.map(|place| u64::from(place as u32));
                (row / 128) << 40 | (column / 16) << 7 | (row % 128)
            });
            for (eye, side) in eyes.iter().flat_map(|eye| [(eye, 1), (eye, -1)]) {
                match job.runner {
                    Runner::Kernels(engine) => dispatch!(engine, |s| sweep(
                        s,
                        (&sight, eye, side),
                        &mut self.horizon,
                        (&mut self.bands, &mut source)
                    )),
                    Runner::Reference => (source.map)(&mut |map| {
                        let height = |column: usize, row: usize| {
                            let (mut height, [u, v]) = ([0.0], [[axes[0].line(column)], [axes[1].line(row)]]);
                            job.heights([&u, &v], across, &mut height);
                            height[0]
                        };
                        reference::viewshed::wedge(
                            (&sight, eye, side),
                            &mut self.horizon,
                            height,
                            |column, row| {
                                let count = &mut map[column * strides[0] + row * strides[1]];
                                *count = count.saturating_add(1);
                            },
                        );
                    }),
                }
            }
        }
        self.bands.flush_all(&mut source);
    }
}
