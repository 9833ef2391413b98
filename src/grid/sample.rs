//! A grid's surface kernel: locate each point's cell, load its four corners, and blend them.
//!
//! The loop is software-pipelined. Each turn locates one vector, blends one that was located [`LEAD`] lanes
//! before and whose cells have been prefetched since, and hands on the one before that. No step waits for
//! another of its own turn, so arithmetic, cache misses and stores all overlap.

use std::mem::MaybeUninit;

use super::axis::Axis;
use super::cell::{Corners, Fractions, Lattice, One, triangle_number};
use super::rim::{RIM_LANES, may_be_on_rim};
use super::storage::{CUT, Cuts, HeightGrid};
use super::surface::Surface;
use crate::batch::{BLOCK, CLAMPED, Detail, Found, Points, Sink, SurfacePoint, SurfaceVector};
use crate::math::Slopes;
use crate::simd::{Engine, Fifo, Floats, Ints, Lookups, Mask, NAN, Scalar, Simd, dispatch, enter, prefetch};

/// The lanes that are located but not yet blended: about as many as pass while memory answers.
const LEAD: usize = 128;
/// A narrow back end is slower, and needs no more vectors than this.
const MOST_VECTORS: usize = 16;

/// The kernel for one kind of grid. A `PLAIN` one is [uniform](Lattice::is_uniform) and has no holes and a rule for its
/// diagonals, which saves four divisions and every branch.
#[derive(Clone, Copy)]
struct Kernel<'a, const PLAIN: bool, const TRIANGLES: bool> {
    grid: &'a HeightGrid,
    lattice: Lattice,
    diagonals: Option<[u32; 3]>,
    has_holes: bool,
}

/// Evaluates `$call` with `$kernel` as the type of [`Kernel`] that fits the grid.
macro_rules! with_kernel {
    ($grid:expr, $kernel:ident => $call:expr) => {
        match ($grid.is_plain(), $grid.surface != Surface::Bilinear) {
            (true, false) => with_kernel!(@ true, false, $kernel => $call),
            (true, true) => with_kernel!(@ true, true, $kernel => $call),
            (false, false) => with_kernel!(@ false, false, $kernel => $call),
            (false, true) => with_kernel!(@ false, true, $kernel => $call),
        }
    };
    (@ $plain:literal, $triangles:literal, $kernel:ident => $call:expr) => {{
        type $kernel<'a> = Kernel<'a, $plain, $triangles>;
        $call
    }};
}

/// A vector of points whose cells are known.
#[derive(Clone, Copy)]
struct Located<F: Floats> {
    /// `u` is NaN where the grid does not cover the point, which makes the height NaN.
    fractions: Fractions<F>,
    near_triangle: F::I,
    anti: F::M,
}

/// What else must be known of them on a grid that is not plain.
#[derive(Clone, Copy)]
struct Irregular<F: Floats> {
    runs: [F; 2],
    cell: F::I,
}

impl HeightGrid {
    /// The surface under a block of points. A grid has one storey, so the ceiling plays no part.
    pub(crate) fn sample_block(&self, engine: Engine, points: &Points<'_>, found: &mut Found<'_>) {
        let Points { x, z, detail, .. } = *points;
        if detail == Detail::Height {
            self.sample_into(engine, x, z, &mut found.height);
        } else {
            self.sample_into(engine, x, z, found);
        }
        if detail == Detail::Smooth {
            dispatch!(engine, |s| for at in s.vectors(x.len()) {
                let ground = s.load(found.height, at).is_number() & s.live(at, x.len());
                found.store_slopes(s, at, self.smooth_at(s, s.load(x, at), s.load(z, at), ground));
            });
        }
    }

    /// Gives `sink` the surface under any number of points, with face slopes, and counts the misses.
    #[inline(always)]
    pub(crate) fn sample_into<K: Sink>(&self, engine: Engine, x: &[f32], z: &[f32], sink: &mut K) -> usize {
        if !self.has_holes() {
            return self.run_kernel(engine, x, z, sink, 0, &mut []);
        }
        self.sample_beside_holes(engine, x, z, sink)
    }

    #[inline(never)]
    fn sample_beside_holes(&self, engine: Engine, x: &[f32], z: &[f32], sink: &mut impl Sink) -> usize {
        let mut misses = 0;
        for (start, x) in (0..).step_by(RIM_LANES).zip(x.chunks(RIM_LANES)) {
            let (z, rims) = (&z[start..], &mut [0; RIM_LANES / 32][..x.len().div_ceil(32)]);
            misses += self.run_kernel(engine, x, z, sink, start, rims);
            if rims.iter().any(|&bits| bits != 0) {
                misses +=
                    dispatch!(engine, |s| self.settle_rims(s, x, z, rims, sink.part(start..start + x.len())));
            }
        }
        misses
    }

    /// The points are the sink's lanes from `start` on.
    #[inline(always)]
    fn run_kernel<K: Sink>(
        &self,
        engine: Engine,
        x: &[f32],
        z: &[f32],
        sink: &mut K,
        start: usize,
        rims: &mut [u32],
    ) -> usize {
        with_kernel!(self, Fitting => dispatch!(engine, |s| {
            Fitting::new(self).run::<_, K>(s, x, z, sink.part(start..start + x.len()), rims)
        }))
    }

    /// [`sample_block`](Self::sample_block) at width one.
    #[inline(always)]
    pub(crate) fn sample_point(&self, x: f32, z: f32, detail: Detail) -> Option<SurfacePoint> {
        // Most points are inside a whole cell. Skipping clamps and rims halves the cost of a call.
        if detail != Detail::Smooth
            && let Some(place) = self.lattice().locate_interior(x, z)
            && let (column, row) = (place.x.cell.0 as usize, place.z.cell.0 as usize)
            && let Some(corners) = self.whole_cell(column, row)
        {
            let half = self.half(Scalar, &place);
            let blend = place.fractions().blend_as::<true>(corners, half);
            let triangle = triangle_number(self.lattice().near_triangle(&place), half);
            return Some(
                SurfaceVector { height: blend.value, slopes: blend.slopes(place.runs()), triangle }.point(),
            );
        }
        let point = self.sample_any_point(x, z, detail);
        (!point.height.is_nan()).then_some(point)
    }

    #[inline(never)]
    fn sample_any_point(&self, x: f32, z: f32, detail: Detail) -> SurfacePoint {
        let (s, x, z) = (Scalar, Scalar.splat(x), Scalar.splat(z));
        let (mut surface, on_rim) = with_kernel!(self, Fitting => {
            let kernel = Fitting::new(self);
            let (located, irregular) = kernel.locate(s, x, z, Detail::Face);
            let corners = s.gather_quads(self.pairs.as_flattened(), irregular.cell << 1);
            kernel.blend(s, &located, Some((irregular.runs, self.cut_flags(s, irregular.cell))), corners, Detail::Face)
        });
        if on_rim.any() {
            surface = enter!(s, self.on_rim(s, x, z, on_rim));
        }
        if detail == Detail::Smooth && surface.height.is_number().any() {
            surface.slopes = enter!(s, self.smooth_at(s, x, z, s.mask(1)));
        }
        surface.point()
    }

    /// A cell's corners, unless it has a hole.
    #[inline(always)]
    fn whole_cell(&self, column: usize, row: usize) -> Option<Corners<One>> {
        let cell = row * self.columns() + column;
        let &[[c00, c01], [c10, c11]] = self.pairs.get(cell..cell + 2)? else { return None };
        if self.has_holes() && ((c00 + c01 + c10 + c11).is_nan() || self.is_cut(column, row)) {
            return None;
        }
        let s = Scalar;
        Some(Corners { c00: s.splat(c00), c01: s.splat(c01), c10: s.splat(c10), c11: s.splat(c11) })
    }

    #[inline(always)]
    fn is_plain(&self) -> bool {
        self.lattice().is_uniform() & !self.has_holes() & self.parity.is_some()
    }

    /// Hints that the cell at a point will soon be read.
    #[inline(always)]
    pub(crate) fn prefetch(&self, x: f32, z: f32) {
        let cell = |axis: &Axis, at: f32| axis.guess(Scalar.splat(at)).to_int();
        prefetch(&self.pairs, self.cell_index(cell(&self.x, x), cell(&self.z, z)).0 as usize);
    }

    /// The smooth slopes at the points that have `ground`.
    #[inline(always)]
    fn smooth_at<S: Simd>(&self, s: S, x: S::F, z: S::F, ground: S::M) -> Slopes<S::F> {
        if self.has_holes() {
            let (place, half) = enter!(s, self.solid_piece(s, x, z, ground));
            return enter!(s, self.smooth_slopes(s, &place, half));
        }
        let place = self.lattice().locate(x, z);
        self.smooth_slopes(s, &place, self.half(s, &place))
    }
}

impl<'a, const PLAIN: bool, const TRIANGLES: bool> Kernel<'a, PLAIN, TRIANGLES> {
    #[inline(always)]
    fn new(grid: &'a HeightGrid) -> Self {
        // A plain grid has a rule anyway. Saying so removes the branch.
        let diagonals = if PLAIN { Some(grid.parity.unwrap_or_default()) } else { grid.parity };
        Self { grid, lattice: grid.lattice(), diagonals, has_holes: !PLAIN && grid.has_holes() }
    }

    /// Sets a bit in `rims` for each lane that may be on a rim, and counts the misses among the others.
    #[inline(always)]
    fn run<S: Simd, K: Sink>(
        self,
        s: S,
        x: &[f32],
        z: &[f32],
        mut sink: impl Sink,
        rims: &mut [u32],
    ) -> usize {
        let (len, z, pairs) = (x.len(), &z[..x.len()], self.grid.pairs.as_flattened());
        let (far, lead, mut misses) =
            (size_of_val(pairs) > S::NEAR_CACHE, LEAD.min(MOST_VECTORS * S::WIDTH), 0);
        let mut cells = Lookups::<1, LEAD>::new(pairs);
        let mut cuts = (self.has_holes && self.grid.cut_cells > 0).then(|| self.grid.cuts.lookups::<LEAD>());
        let mut room = ([MaybeUninit::uninit(); MOST_VECTORS], [MaybeUninit::uninit(); MOST_VECTORS]);
        let mut waiting = (
            Fifo::new(&mut room.0[..lead / S::WIDTH]),
            Fifo::<Irregular<_>>::new(&mut room.1[..lead / S::WIDTH]),
        );

        // The three steps. They are macros, as closures could not share the state.
        macro_rules! locate {
            ($at:expr) => {{
                let (located, irregular) = self.locate(s, s.load(x, $at), s.load(z, $at), K::DETAIL);
                waiting.0.push(located);
                cells.aim(s, $at % lead, irregular.cell << 1);
                if !PLAIN {
                    waiting.1.push(irregular);
                }
                if let Some(cuts) = &mut cuts {
                    cuts.aim(s, $at % lead, Cuts::word(irregular.cell));
                }
                // The caller's columns are read in bursts too short for the hardware prefetcher.
                prefetch(x, $at + BLOCK);
                prefetch(z, $at + BLOCK);
            }};
        }
        macro_rules! blend {
            ($at:expr) => {{
                let irregular = if PLAIN {
                    None
                } else {
                    let Irregular { runs, cell } = waiting.1.pop();
                    let flags = match &cuts {
                        Some(cuts) => Cuts::extract(cuts.read(s, $at % lead)[0][0].to_bits(), cell),
                        None => s.splat_int(0),
                    };
                    Some((runs, flags))
                };
                self.blend(s, &waiting.0.pop(), irregular, cells.read(s, $at % lead)[0], K::DETAIL)
            }};
        }
        macro_rules! hand_on {
            ($at:expr, $blended:expr) => {{
                let ((surface, on_rim), live): ((SurfaceVector<S::F>, S::M), _) =
                    ($blended, s.live($at, len));
                sink.take(s, $at, surface);
                misses += (live & !on_rim & !surface.height.is_number()).count();
                if self.has_holes {
                    rims[$at / 32] |= (live & on_rim).bits() << ($at % 32);
                }
            }};
        }

        // Prefetches run a vector behind, so that their indices have reached memory and do not stall.
        let mut done = 0;
        for at in s.vectors(len.min(lead)) {
            locate!(at);
            if far {
                cells.prefetch_before(s, at);
                if let Some(cuts) = &cuts {
                    cuts.prefetch_before(s, at);
                }
            }
        }
        if len == 0 {
            return 0;
        }
        let mut blended = blend!(0);
        // The first test follows from the second. It is spelt out so that the stores need none of their own.
        while s.is_whole(done, len) && s.is_whole(done + lead, len) {
            if far {
                let latest = (done + lead - S::WIDTH) % lead;
                cells.prefetch(s, latest);
                if let Some(cuts) = &cuts {
                    cuts.prefetch(s, latest);
                }
            }
            let next = blend!(done + S::WIDTH);
            hand_on!(done, blended);
            locate!(done + lead);
            (blended, done) = (next, done + S::WIDTH);
        }
        if done + lead < len {
            locate!(done + lead);
        }
        loop {
            hand_on!(done, blended);
            done += S::WIDTH;
            if done >= len {
                return misses;
            }
            blended = blend!(done);
        }
    }

    #[inline(always)]
    fn locate<S: Simd>(&self, s: S, x: S::F, z: S::F, detail: Detail) -> (Located<S::F>, Irregular<S::F>) {
        let place = self.lattice.locate_as::<_, PLAIN>(x, z);
        let (column, row) = (place.x.cell, place.z.cell);
        let located = Located {
            fractions: Fractions { u: place.covered.select(place.x.fraction, NAN), v: place.z.fraction },
            near_triangle: match detail {
                Detail::Face => self.lattice.near_triangle(&place),
                Detail::Slopes if !PLAIN => (place.x.inside & place.z.inside).select(s.splat_int(0), CLAMPED),
                _ => s.splat_int(0),
            },
            anti: if TRIANGLES { self.grid.anti_by(s, self.diagonals, column, row) } else { s.mask(0) },
        };
        let runs = if detail == Detail::Height { [s.splat(0.0); 2] } else { place.runs() };
        (located, Irregular { runs, cell: row * self.lattice.x.samples as u32 + column })
    }

    /// The surface within each point's own cell, and where a neighbour may have the last word. A grid that is not
    /// plain needs the cells' runs and cut flags.
    #[inline(always)]
    fn blend<S: Simd>(
        &self,
        s: S,
        located: &Located<S::F>,
        irregular: Option<([S::F; 2], S::I)>,
        [c00, c01, c10, c11]: [S::F; 4],
        detail: Detail,
    ) -> (SurfaceVector<S::F>, S::M) {
        let (corners, fractions) = (Corners { c00, c01, c10, c11 }, located.fractions);
        let half = if TRIANGLES { Some(fractions.half(located.anti)) } else { None };
        let (blend, triangle) = (
            fractions.blend(corners, half),
            match detail {
                Detail::Face => triangle_number(located.near_triangle, half),
                Detail::Slopes if !PLAIN => located.near_triangle,
                _ => s.splat_int(0),
            },
        );
        let Some((runs, cut_flags)) = irregular else {
            let slopes = Slopes {
                x: blend.rise_x * self.lattice.x.per_unit,
                z: blend.rise_z * self.lattice.z.per_unit,
            };
            return (SurfaceVector { height: blend.value, slopes, triangle }, s.mask(0));
        };
        let (mut height, mut on_rim) = (blend.value, s.mask(0));
        if self.has_holes {
            height = (blend.is_solid() & !cut_flags.has(CUT)).select(height, NAN);
            on_rim = may_be_on_rim(fractions, corners, half, cut_flags);
        }
        (SurfaceVector { height, slopes: blend.slopes(runs), triangle }, on_rim)
    }
}
