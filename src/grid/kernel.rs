//! A grid's surface kernel: locate each point's cell, load its four corners, and blend them.
//!
//! The loop is software-pipelined. Each turn locates one vector, blends one that was located [`LEAD`] lanes
//! before and whose cells have been prefetched since, and hands on the one before that. No step waits for
//! another of its own turn, so arithmetic, cache misses and stores all overlap.

use std::mem::MaybeUninit;

use super::cell::{Corners, Fractions, Lattice, triangle_number};
use super::levels::Levels;
use super::rectangle::CellBounds;
use super::rim::may_be_on_rim;
use super::samples::{codes, first_code, heights, may_have_holes};
use super::storage::{CUT, HeightGrid};
use crate::batch::{CLAMPED, Detail, Sink, SurfaceVector};
use crate::math::Slopes;
use crate::simd::{Fifo, Floats, Ints, Lookups, MAX_WIDTH, Mask, NAN, SMALL, Simd, step};

/// The most lanes that are located but not yet blended: about as many as pass while memory answers.
const LEAD: usize = 128;
/// A narrower back end is slower, and needs half as many lanes unless it finds heights alone; in no more vectors
/// than this.
const MOST_VECTORS: usize = 16;

/// In a larger table, the few cells that lie across two cache lines would each stall on main memory.
const BEYOND_CACHES: usize = 24 << 20;

/// The kernel for one kind of grid. A `PLAIN` one is [uniform](Lattice::is_uniform), and has no holes and a
/// rule for its diagonals, which saves four divisions and every branch. `COMPACT` is only for a plain one: the others
/// look at the grid.
#[derive(Clone, Copy)]
pub(super) struct Kernel<'a, const PLAIN: bool, const COMPACT: bool, const TRIANGLES: bool> {
    grid: &'a HeightGrid,
    lattice: Lattice,
    diagonals: Option<[u32; 3]>,
    has_holes: bool,
    levels: Option<Levels>,
    cut_bounds: Option<CellBounds>,
}

/// Evaluates `$call` with `$kernel` as the type of [`Kernel`] that fits the grid.
macro_rules! with_kernel {
    ($grid:expr, $kernel:ident => $call:expr) => {
        match ($crate::grid::kernel::kind($grid), $grid.surface != $crate::grid::surface::Surface::Bilinear) {
            ([true, false], false) => with_kernel!(@ true, false, false, $kernel => $call),
            ([true, false], true) => with_kernel!(@ true, false, true, $kernel => $call),
            ([true, true], false) => with_kernel!(@ true, true, false, $kernel => $call),
            ([true, true], true) => with_kernel!(@ true, true, true, $kernel => $call),
            ([false, _], false) => with_kernel!(@ false, false, false, $kernel => $call),
            ([false, _], true) => with_kernel!(@ false, false, true, $kernel => $call),
        }
    };
    (@ $plain:literal, $compact:literal, $triangles:literal, $kernel:ident => $call:expr) => {{
        type $kernel<'a> = $crate::grid::kernel::Kernel<'a, $plain, $compact, $triangles>;
        $call
    }};
}
pub(super) use with_kernel;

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
    may_be_cut: F::M,
}

/// Whether a grid is plain, and whether it is compact.
#[inline(always)]
pub(super) fn kind(grid: &HeightGrid) -> [bool; 2] {
    [
        !SMALL & grid.lattice().is_uniform() & !grid.has_holes() & grid.parity.is_some(),
        !SMALL & grid.samples.levels.is_some(),
    ]
}

impl<'a, const PLAIN: bool, const COMPACT: bool, const TRIANGLES: bool>
    Kernel<'a, PLAIN, COMPACT, TRIANGLES>
{
    #[inline(always)]
    pub(super) fn new(grid: &'a HeightGrid) -> Self {
        // A plain grid has a rule anyway. Saying so removes the branch.
        let diagonals = if PLAIN { Some(grid.parity.unwrap_or_default()) } else { grid.parity };
        let (has_holes, cut_bounds) = (!PLAIN && grid.has_holes(), grid.cut_bounds.filter(|_| !PLAIN));
        let levels = if PLAIN {
            COMPACT.then(|| grid.samples.levels.unwrap_or_default())
        } else {
            grid.samples.levels
        };
        Self { grid, lattice: grid.lattice(), diagonals, has_holes, levels, cut_bounds }
    }

    /// Sets a bit in `rims` for each lane that may be on a rim, and counts the misses among the others.
    #[inline(always)]
    pub(super) fn run<S: Simd, K: Sink>(
        self,
        s: S,
        x: &[f32],
        z: &[f32],
        mut sink: impl Sink,
        rims: &mut [u32],
    ) -> usize {
        let (len, z, table) = (x.len(), &z[..x.len()], self.grid.samples.codes());
        // A grid that fits the near caches gains nothing from prefetches.
        let far = size_of_val(table) > S::NEAR_CACHE;
        let is_quick = S::WIDTH == MAX_WIDTH || K::DETAIL == Detail::Height;
        let lead = if is_quick { LEAD } else { LEAD / 2 }.min(MOST_VECTORS * S::WIDTH);
        let mut misses = 0;
        let mut cells = Lookups::<1, LEAD, _>::new(table);
        let mut room = ([MaybeUninit::uninit(); MOST_VECTORS], [MaybeUninit::uninit(); MOST_VECTORS]);
        let mut waiting = (
            Fifo::new(&mut room.0[..lead / S::WIDTH]),
            Fifo::<Irregular<_>>::new(&mut room.1[..lead / S::WIDTH]),
        );

        // The three steps. They are macros, as closures could not share the state.
        macro_rules! locate {
            ($at:expr) => {{
                let (located, irregular, first) =
                    step!(s, self.locate(s, s.load(x, $at), s.load(z, $at), K::DETAIL));
                waiting.0.push(located);
                cells.aim(s, $at % lead, first);
                if !PLAIN {
                    waiting.1.push(irregular);
                }
                sink.read_ahead([x, z], $at);
            }};
        }
        macro_rules! blend {
            ($at:expr) => {{
                let irregular = if PLAIN { None } else { Some(waiting.1.pop()) };
                let corners = step!(s, self.decode(s, cells.read(s, $at % lead)[0], irregular));
                step!(s, self.blend(s, &waiting.0.pop(), irregular, corners, K::DETAIL))
            }};
        }
        macro_rules! hand_on {
            ($at:expr, $blended:expr) => {{
                let ((surface, on_rim), live): ((SurfaceVector<S::F>, S::M), _) =
                    ($blended, s.live($at, len));
                step!(s, sink.take(s, $at, surface));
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
            }
        }
        if len == 0 {
            return 0;
        }
        let mut blended = blend!(0);
        // The first test follows from the second. It is spelt out so that the stores need none of their own.
        while s.is_whole(done, len) && s.is_whole(done + lead, len) {
            if far {
                cells.prefetch(s, (done + lead - S::WIDTH) % lead);
            }
            if size_of_val(table) > BEYOND_CACHES {
                cells.prefetch_ends(s, (done + lead - S::WIDTH) % lead);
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

    /// One vector, with nothing to overlap. Also gives the lanes that may be on a rim.
    #[inline(always)]
    pub(super) fn run_once<S: Simd>(self, s: S, x: S::F, z: S::F) -> (SurfaceVector<S::F>, S::M) {
        let (located, irregular, _) = self.locate(s, x, z, Detail::Face);
        self.blend(s, &located, Some(irregular), self.grid.corners_of(s, irregular.cell), Detail::Face)
    }

    /// The corners that a cell's load holds.
    #[inline(always)]
    fn decode<S: Simd>(&self, s: S, quad: [S::F; 4], irregular: Option<Irregular<S::F>>) -> [S::F; 4] {
        let Some(levels) = self.levels else { return quad };
        let codes = codes(quad[0].to_bits(), quad[3].to_bits());
        if let Some(Irregular { cell, .. }) = irregular
            && self.has_holes
            && may_have_holes(codes).any()
        {
            return self.grid.corners_of(s, cell);
        }
        heights(codes, s.splat(levels.scale), s.splat(levels.offset))
    }

    /// Also gives where each cell starts in the table, in halves of words.
    #[inline(always)]
    fn locate<S: Simd>(
        &self,
        s: S,
        x: S::F,
        z: S::F,
        detail: Detail,
    ) -> (Located<S::F>, Irregular<S::F>, S::I) {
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
        let may_be_cut = match self.cut_bounds {
            Some(bounds) => bounds.contain(column, row),
            None => s.mask(0),
        };
        let row_length = s.splat_int(self.lattice.x.samples as u32);
        let cell = row * row_length + column;
        let first = if self.levels.is_some() { first_code([column, row], row_length) } else { cell << 2 };
        (located, Irregular { runs, cell, may_be_cut }, first)
    }

    /// The surface within each point's own cell, and where a neighbour may have the last word.
    #[inline(always)]
    fn blend<S: Simd>(
        &self,
        s: S,
        located: &Located<S::F>,
        irregular: Option<Irregular<S::F>>,
        [c00, c01, c10, c11]: [S::F; 4],
        detail: Detail,
    ) -> (SurfaceVector<S::F>, S::M) {
        let (corners, fractions) = (Corners { c00, c01, c10, c11 }, located.fractions);
        let half = if TRIANGLES { Some(fractions.half(located.anti)) } else { None };
        let blend = fractions.blend(corners, half);
        let triangle = match detail {
            Detail::Face => triangle_number(located.near_triangle, half),
            Detail::Slopes if !PLAIN => located.near_triangle,
            _ => s.splat_int(0),
        };
        let Some(Irregular { runs, cell, may_be_cut }) = irregular else {
            let slopes = Slopes {
                x: blend.rise_x * self.lattice.x.per_unit,
                z: blend.rise_z * self.lattice.z.per_unit,
            };
            return (SurfaceVector { height: blend.value, slopes, triangle }, s.mask(0));
        };
        let (mut height, mut on_rim) = (blend.value, s.mask(0));
        if self.has_holes {
            let cut_flags = if may_be_cut.any() { self.grid.cuts.gather(s, cell) } else { s.splat_int(0) };
            height = (blend.is_solid() & !cut_flags.has(CUT)).select(height, NAN);
            on_rim = may_be_on_rim(fractions, corners, half, cut_flags);
        }
        (SurfaceVector { height, slopes: blend.slopes(runs), triangle }, on_rim)
    }
}
