//! The tile kernel: a block of points in any order, each against its own grid.
//!
//! The grid is a datum of the lane. A *round* gives each lane the next slot of its page's list. Its loop is
//! software-pipelined: each turn locates one vector's cells from their layers' records, prefetches the corners of
//! the one before, and blends an earlier one. The first round takes the block as it stands, and the few lanes with
//! longer lists are packed together for further rounds.

use super::best::{Best, Source};
use super::fringes::{Fringes, HIGH, LOW, OUTSIDE};
use super::index::Record;
use super::layer::Layer;
use super::placement::Frame;
use crate::batch::{BLOCK, CLAMPED, SurfacePoint, SurfaceVector};
use crate::grid::{Cells, Ruler, Tiles, margin};
use crate::simd::{
    Floats, Ints, MAX_WIDTH, Mask, NAN, Queue, Scratch, Simd, dispatch, enter, prefetch, set_bits, step,
};

/// The vectors that are located but not yet blended. Memory answers within that many turns.
const LEAD: usize = 4;

/// A vector of lanes, between the steps of a round. Scalar code reads the arrays.
#[derive(Clone, Copy)]
struct Located<'a, F: Floats> {
    cells: Cells<F>,
    lanes: [u32; MAX_WIDTH],
    slots: [u32; MAX_WIDTH],
    indices: [u32; MAX_WIDTH],
    corners: [&'a [f32; 4]; MAX_WIDTH],
}

/// What all rounds of a tier share.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub(super) source: Source<'a>,
    /// Whether any layer needs the whole of its record.
    pub(super) turned: bool,
    /// No less than any layer's margins.
    pub(super) margin: f32,
}

impl<'a> Best<'a, '_> {
    /// Gives each lane to the grids that a source lists for it.
    pub(super) fn visit_tiles(&mut self, job: Job<'_>, fringes: &mut Fringes) {
        let mut room = Scratch::<2, { BLOCK + MAX_WIDTH }>::new();
        let mut waiting = Queue::new(room.lanes(self.len() + MAX_WIDTH));
        let in_place = dispatch!(self.engine, |s| self.look_up_tiles(s, job.source, &mut waiting));
        self.run_rounds(job, &mut waiting, in_place, Some(fringes));
    }

    /// Runs rounds until no lane is `waiting` with a list. With no `fringes`, the grids extend without end.
    #[inline(never)]
    pub(super) fn run_rounds(
        &mut self,
        job: Job<'_>,
        waiting: &mut Queue<'_, 2>,
        mut in_place: bool,
        mut fringes: Option<&mut Fringes>,
    ) {
        while waiting.len > 0 {
            if !in_place {
                self.start();
            }
            let fringes = fringes.as_deref_mut();
            dispatch!(self.engine, |s| match job.turned {
                false => enter!(s, self.run_round::<_, 2>(s, job, waiting, in_place, fringes)),
                true => enter!(s, self.run_round::<_, 3>(s, job, waiting, in_place, fringes)),
            });
            (self.blank, in_place) = (false, false);
        }
    }

    /// Queues each lane with its list, and says whether they stand in place. If most lists are empty, as when
    /// few feelers look again, the others are packed together.
    #[inline(always)]
    fn look_up_tiles<S: Simd>(&self, s: S, source: Source<'_>, waiting: &mut Queue<'_, 2>) -> bool {
        let (len, mut empty) = (self.len(), 0);
        for at in s.vectors(len) {
            let point = self.points(s, at);
            let lists = source.lists_at(s, point, source.covers(point) & s.live(at, len));
            s.store_int(waiting.columns[0], at, s.lane_numbers(at));
            s.store_int(waiting.columns[1], at, lists);
            empty += (lists.equals(0) & s.live(at, len)).count();
            // The caller's columns are read in bursts too short for the hardware prefetcher.
            prefetch(self.points.x, at + BLOCK);
            prefetch(self.points.z, at + BLOCK);
        }
        if 2 * empty < len {
            waiting.len = len;
            return true;
        }
        for at in s.vectors(len) {
            let row = waiting.read(s, at);
            waiting.push(s, !row[1].equals(0), row);
        }
        false
    }

    /// Takes the next slot off each waiting lane's list, and gives the lane to that grid.
    #[inline(always)]
    fn run_round<S: Simd, const QUADS: usize>(
        &mut self,
        s: S,
        job: Job<'_>,
        waiting: &mut Queue<'_, 2>,
        in_place: bool,
        mut fringes: Option<&mut Fringes>,
    ) {
        let (len, lists) = (waiting.restart(), job.source.lists());
        let (count, margin) = (len.div_ceil(S::WIDTH), fringes.is_some().then_some(job.margin));
        let (zero, none) = (s.splat(0.0), s.splat_int(0));
        let cells = Cells { fractions: [zero; 2], runs: [zero; 2], near_triangle: none, flags: none };
        let (numbers, corners) = ([0; MAX_WIDTH], [&[0.0; 4]; MAX_WIDTH]);
        let mut ring = [Located { cells, lanes: numbers, slots: numbers, indices: numbers, corners }; LEAD];
        for turn in 0..count + LEAD - 1 {
            if turn < count {
                let (at, located) = (turn * S::WIDTH, &mut ring[turn % LEAD]);
                let [lanes, list] = waiting.read(s, at);
                let (slots, rest) = lists.split(s, s.live(at, len).select(list, 0));
                if (!rest.equals(0)).any() {
                    waiting.push(s, !rest.equals(0), [lanes, rest]);
                }
                let point = match in_place {
                    true => self.points(s, at),
                    false => [s.gather(self.points.x, lanes), s.gather(self.points.z, lanes)],
                };
                s.store_int(&mut located.lanes, 0, lanes);
                step!(s, self.locate::<S, QUADS>(s, (point, slots), margin, located));
            }
            // A vector behind, so that its indices have reached memory and do not stall.
            if (1..=count).contains(&turn) {
                self.aim(s, &mut ring[(turn - 1) % LEAD]);
            }
            if let Some(ready) = turn.checked_sub(LEAD - 1) {
                let vector = (&ring[ready % LEAD], in_place.then_some(ready * S::WIDTH));
                step!(s, self.blend(s, vector, QUADS == 3, fringes.as_deref_mut()));
            }
        }
    }

    /// Finds each lane's cell in the grid of its slot. With no `margin`, the grids extend without end.
    #[inline(always)]
    fn locate<S: Simd, const QUADS: usize>(
        &self,
        s: S,
        (point, slots): ([S::F; 2], S::I),
        margin: Option<f32>,
        located: &mut Located<'a, S::F>,
    ) {
        let records = bytemuck::must_cast_slice(&self.layers.terrain.index.records);
        let record = s.gather_records::<QUADS>(records, slots * Record::FLOATS);
        let ([origin_x, origin_z, spacing_x, spacing_z], [columns, rows, x, z]) = (record[0], record[1]);
        let tiles = Tiles::new([origin_x, origin_z, spacing_x, spacing_z, columns, rows]);
        let ([cos, sin, scale, y], turned) = (record[QUADS - 1], QUADS == 3);
        let frame = Frame { offset: [x, y, z], cos, sin, scale };
        let own = frame.own_plan(point, turned);
        let ((mut cells, indices), mut on) = (tiles.locate(own), !slots.equals(0));
        // Twice the margin covers the rounding of the depth.
        if let Some(margin) = margin
            && (on & !tiles.depth(own).gt(s.splat(2.0 * margin))).any()
        {
            let (near, fringe) = step!(s, find_fringes(s, &tiles, (&frame, turned), own));
            cells.flags =
                cells.flags | cells.near_triangle.equals(CLAMPED).select(s.splat_int(OUTSIDE), fringe);
            on = on & near;
        }
        (cells.flags, cells.fractions[0]) = (on.select(cells.flags, 0), on.select(cells.fractions[0], NAN));
        located.cells = cells;
        s.store_int(&mut located.slots, 0, on.select(slots, 0));
        s.store_int(&mut located.indices, 0, on.select(indices, 0));
    }

    /// Finds the corners, and hints that they will soon be read.
    #[inline(always)]
    fn aim<S: Simd>(&self, _: S, located: &mut Located<'a, S::F>) {
        let shelf = &self.layers.terrain.slots;
        for lane in 0..S::WIDTH {
            located.corners[lane] = shelf.quad(located.slots[lane], 2 * located.indices[lane] as usize);
            prefetch(located.corners[lane], 0);
        }
    }

    /// The cuts and diagonals that are kept cell by cell, and a bit for each lane whose layer is not selected.
    #[inline(never)]
    fn consult_layers(&self, slots: &[u32], indices: &[u32]) -> ([u32; MAX_WIDTH], u32) {
        let (mut flags, mut refused) = ([0; MAX_WIDTH], 0);
        for (lane, (&slot, &index)) in slots.iter().zip(indices).enumerate() {
            let layer = self.layers.terrain.slots.get(slot).filter(|layer| self.layers.admits(layer));
            match layer.and_then(Layer::grid) {
                Some(grid) => flags[lane] = grid.flags_at(index),
                None => refused |= 1 << lane,
            }
        }
        (flags, refused)
    }

    /// Blends a vector's corners, and keeps the better answers. `place` is where the vector stands in the block.
    #[inline(always)]
    fn blend<S: Simd>(
        &mut self,
        s: S,
        (located, place): (&Located<'a, S::F>, Option<usize>),
        turned: bool,
        fringes: Option<&mut Fringes>,
    ) {
        let (mut cells, slots) = (located.cells, s.load_int(&located.slots, 0));
        if cells.flagged().any() || self.layers.is_filtered() {
            let (flags, refused) = self.consult_layers(&located.slots[..S::WIDTH], &located.indices);
            cells.flags = cells.flags | s.load_int(&flags, 0);
            cells.fractions[0] = (!s.mask(refused)).select(cells.fractions[0], NAN);
        }
        let [corners] = s.transpose(
            #[inline(always)]
            |lane| std::array::from_ref(located.corners[lane]),
        );
        let (mut surface, on_rim) = step!(s, cells.blend(corners, self.points.detail));
        if turned {
            let records = bytemuck::must_cast_slice(&self.layers.terrain.index.records);
            let [cos, sin, scale, y] = s.gather_quads(records, slots * Record::FLOATS + 8);
            let frame = Frame { offset: [y; 3], cos, sin, scale };
            (surface.height, surface.slopes) =
                (frame.world_height(surface.height), frame.world_slopes(surface.slopes));
        }
        // A lane that is switched off has no fraction.
        let on_fringe = !(cells.flags & (LOW | HIGH | OUTSIDE)).equals(0) & cells.fractions[0].is_number();
        if (on_fringe | on_rim).any() {
            let (answers, flags) = (spill(s, surface), s.spill_int(cells.flags));
            set_bits(on_rim.bits()).for_each(|row| self.doubtful.add(located.lanes[row] as usize, 1));
            if let Some(fringes) = fringes {
                for row in set_bits(on_fringe.bits()) {
                    let (lane, slot) = (located.lanes[row] as usize, located.slots[row]);
                    self.doubtful.add(lane, fringes.add(lane, slot, flags[row], answers(row)).into());
                }
            }
            surface.height = (cells.flags & (HIGH | OUTSIDE)).equals(0).select(surface.height, NAN);
        }
        match place {
            Some(at) => step!(s, self.merge(s, at, surface, slots)),
            None => step!(s, self.scatter(s, surface, &located.lanes, &located.slots)),
        }
    }

    #[inline(always)]
    fn scatter<S: Simd>(&mut self, s: S, surface: SurfaceVector<S::F>, lanes: &[u32], slots: &[u32]) {
        let answers = spill(s, surface);
        for row in set_bits(surface.height.is_number().bits()) {
            self.offer(lanes[row] as usize, answers(row), slots[row]);
        }
    }
}

/// Where each point is within the margins of its grid, and its flag if it is near a border.
#[inline(always)]
fn find_fringes<S: Simd>(
    s: S,
    tiles: &Tiles<S::F>,
    (frame, turned): (&Frame<S::F>, bool),
    own: [S::F; 2],
) -> (S::M, S::I) {
    let Frame { offset: [x, _, z], cos, sin, scale } = *frame;
    // As the layer worked out its margins.
    let [along_x, along_z] = tiles.axes;
    let (size_x, size_z) = (magnitude(&along_x), magnitude(&along_z));
    let mut sizes = [size_x + x.abs(), size_z + z.abs()];
    if turned {
        let (one, both) = (s.splat(1.0), size_x + size_z + (x.abs() + z.abs()) / scale);
        let only_moved = sin.eq(s.splat(0.0)) & cos.eq(one) & scale.eq(one);
        sizes = [only_moved.select(sizes[0], both), only_moved.select(sizes[1], both)];
    }
    let (mut near, mut low, mut high) = (!s.mask(0), s.mask(0), s.mask(0));
    for (axis, Ruler { origin, spacing, end, .. }) in [along_x, along_z].into_iter().enumerate() {
        let (at, margin) = (own[axis], margin(spacing, sizes[axis]));
        near = near & at.ge(origin - margin) & at.le(end + margin);
        (low, high) = (low | at.le(origin + margin), high | at.ge(end - margin));
    }
    (near, high.select(s.splat_int(HIGH), low.select(s.splat_int(LOW), 0)))
}

#[inline(always)]
fn magnitude<F: Floats>(axis: &Ruler<F>) -> F {
    axis.origin.abs().max(axis.end.abs())
}

/// The lanes of a vector, for scalar code.
#[inline(always)]
fn spill<S: Simd>(s: S, surface: SurfaceVector<S::F>) -> impl Fn(usize) -> SurfacePoint {
    let (height, triangle) = (s.spill(surface.height), s.spill_int(surface.triangle));
    let (x, z) = (s.spill(surface.slopes.x), s.spill(surface.slopes.z));
    move |lane| SurfacePoint {
        height: height[lane],
        slope_x: x[lane],
        slope_z: z[lane],
        triangle: triangle[lane],
    }
}
