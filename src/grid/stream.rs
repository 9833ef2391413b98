//! A whole batch against a grid with no holes, in one loop that keeps reads, arithmetic and writes going at once.
//!
//! Each turn places one vector, blends an earlier one and hands on one before that. No step waits for another of
//! its own turn, which matters as a vector's whole way is longer than a CPU looks ahead.

use super::cell::{Corners, Fractions, Lattice};
use super::storage::HeightGrid;
use super::surface::{Diagonal, Surface};
use crate::batch::BLOCK;
use crate::math::Slopes;
use crate::simd::{Floats, Lookups, MAX_WIDTH, Mask, NAN, Simd, prefetch};

/// The vectors that are placed but not yet blended: about as many as pass while memory answers.
const LEAD: usize = 8;

/// What takes a stream's answers.
pub(crate) trait Sink {
    /// The vector at `at`. The height is NaN where there is no ground; lanes past the end hold anything.
    fn take<S: Simd>(&mut self, s: S, at: usize, height: S::F, slopes: Slopes<S::F>);
}

#[derive(Clone, Copy)]
struct Placed<F: Floats> {
    /// `u` is NaN where the grid does not cover the point, which makes the height NaN.
    fractions: Fractions<F>,
    /// Infinite along a clamped axis.
    widths: [F; 2],
    anti: F::M,
}

/// A grid whose kind is known when compiling. `UNIFORM` cells are all as wide, and not clamped.
#[derive(Clone, Copy)]
struct Stream<'a, const UNIFORM: bool, const TRIANGLES: bool> {
    grid: &'a HeightGrid,
    lattice: Lattice,
    pairs: &'a [[f32; 2]],
    /// Every cell's diagonal, if they are all alike.
    all_anti: Option<bool>,
}

impl HeightGrid {
    #[inline]
    pub(crate) fn can_stream(&self) -> bool {
        !self.may_have_holes
    }

    /// Gives `sink` the heights and face slopes of all the points, in order.
    #[inline(always)]
    pub(crate) fn stream<S: Simd>(&self, s: S, x: &[f32], z: &[f32], sink: &mut impl Sink) {
        match (self.lattice().is_uniform(), self.surface != Surface::Bilinear) {
            (true, false) => Stream::<true, false>::new(self).run(s, x, z, sink),
            (true, true) => Stream::<true, true>::new(self).run(s, x, z, sink),
            (false, false) => Stream::<false, false>::new(self).run(s, x, z, sink),
            (false, true) => Stream::<false, true>::new(self).run(s, x, z, sink),
        }
    }
}

impl<'a, const UNIFORM: bool, const TRIANGLES: bool> Stream<'a, UNIFORM, TRIANGLES> {
    #[inline(always)]
    fn new(grid: &'a HeightGrid) -> Self {
        let all_anti = match grid.surface {
            Surface::Triangles(Diagonal::Main) => Some(false),
            Surface::Triangles(Diagonal::Anti) => Some(true),
            _ => None,
        };
        Self { grid, lattice: grid.lattice(), pairs: &grid.pairs, all_anti }
    }

    #[inline(always)]
    fn run<S: Simd>(self, s: S, x: &[f32], z: &[f32], sink: &mut impl Sink) {
        let (len, z) = (x.len(), &z[..x.len()]);
        let mut done = 0;
        if len >= 2 * LEAD * S::WIDTH {
            let far = size_of_val(self.pairs) > S::NEAR_CACHE;
            let mut cells = Lookups::<1, { LEAD * MAX_WIDTH }>::new(self.pairs.as_flattened());
            let mut ring = [self.place(s, x, z, 0).0; LEAD];
            for (slot, placed) in ring.iter_mut().enumerate() {
                let cell;
                (*placed, cell) = self.place(s, x, z, slot * S::WIDTH);
                cells.aim(s, slot * S::WIDTH, cell << 1);
            }
            let (mut blended, mut turn) = (self.blend(&ring[0], cells.read(s, 0)[0]), 0);
            while done < len.saturating_sub((LEAD + 1) * S::WIDTH - 1) {
                let [latest, free, oldest] = [(turn + LEAD - 1) % LEAD, turn % LEAD, (turn + 1) % LEAD];
                prefetch(x, done + BLOCK);
                prefetch(z, done + BLOCK);
                if far {
                    cells.prefetch(s, latest * S::WIDTH);
                }
                let next = self.blend(&ring[oldest], cells.read(s, oldest * S::WIDTH)[0]);
                sink.take(s, done, blended.0, blended.1);
                let (placed, cell) = self.place(s, x, z, done + LEAD * S::WIDTH);
                ring[free].fractions = placed.fractions;
                if !UNIFORM {
                    ring[free].widths = placed.widths;
                }
                if TRIANGLES {
                    ring[free].anti = placed.anti;
                }
                cells.aim(s, free * S::WIDTH, cell << 1);
                (blended, turn, done) = (next, turn + 1, done + S::WIDTH);
            }
        }
        while S::WIDTH < MAX_WIDTH && len - done >= MAX_WIDTH {
            self.side_by_side(s, x, z, done, sink);
            done += MAX_WIDTH;
        }
        while done < len {
            let (placed, cell) = self.place(s, x, z, done);
            let (height, slopes) = self.blend(&placed, s.gather_quads(self.pairs.as_flattened(), cell << 1));
            sink.take(s, done, height, slopes);
            done += S::WIDTH;
        }
    }

    /// Takes a few narrow vectors through each step together, so that the CPU has work while one waits.
    #[inline(always)]
    fn side_by_side<S: Simd>(self, s: S, x: &[f32], z: &[f32], start: usize, sink: &mut impl Sink) {
        let (x, z) = (&x[start..][..MAX_WIDTH], &z[start..][..MAX_WIDTH]);
        let mut cells = Lookups::<1, MAX_WIDTH>::new(self.pairs.as_flattened());
        let (mut placed, mut blended) = ([None; MAX_WIDTH / 4], [None; MAX_WIDTH / 4]);
        for (placed, at) in placed.iter_mut().zip(s.vectors(MAX_WIDTH)) {
            let (place, cell) = self.place(s, x, z, at);
            *placed = Some(place);
            cells.aim(s, at, cell << 1);
        }
        for ((blended, placed), at) in blended.iter_mut().zip(&placed).zip(s.vectors(MAX_WIDTH)) {
            if let Some(placed) = placed {
                *blended = Some(self.blend(placed, cells.read(s, at)[0]));
            }
        }
        for (blended, at) in blended.into_iter().zip(s.vectors(MAX_WIDTH)) {
            if let Some((height, slopes)) = blended {
                sink.take(s, start + at, height, slopes);
            }
        }
    }

    /// Gives the cell's index too.
    #[inline(always)]
    fn place<S: Simd>(self, s: S, x: &[f32], z: &[f32], at: usize) -> (Placed<S::F>, S::I) {
        let (lattice, x, z) = (self.lattice, s.load(x, at), s.load(z, at));
        let place = if UNIFORM { lattice.locate_uniform(x, z) } else { lattice.locate(x, z) };
        let placed = Placed {
            fractions: Fractions { u: place.covered.select(place.x.fraction, NAN), v: place.z.fraction },
            widths: [
                place.x.inside.select(place.x.width, f32::INFINITY),
                place.z.inside.select(place.z.width, f32::INFINITY),
            ],
            anti: match self.all_anti {
                None if TRIANGLES => self.grid.anti(s, place.x.cell, place.z.cell),
                all => s.mask(if all == Some(true) { u32::MAX } else { 0 }),
            },
        };
        (placed, place.z.cell * lattice.x.samples as u32 + place.x.cell)
    }

    #[inline(always)]
    fn blend<F: Floats>(self, placed: &Placed<F>, [c00, c01, c10, c11]: [F; 4]) -> (F, Slopes<F>) {
        let half = if TRIANGLES { Some(placed.fractions.half(placed.anti)) } else { None };
        let height = placed.fractions.blend(Corners { c00, c01, c10, c11 }, half);
        let slopes = if UNIFORM {
            Slopes { x: height.rise_x * self.lattice.x.per_unit, z: height.rise_z * self.lattice.z.per_unit }
        } else {
            Slopes { x: height.rise_x / placed.widths[0], z: height.rise_z / placed.widths[1] }
        };
        (height.value, slopes)
    }
}
