//! The tile kernel: the narrow phase of a block of points in any order, each against its own grid.
//!
//! Each lane carries its own layer index. Locating a point in a tile tests the tile's box too, so a *round* pairs
//! each lane with the next slot of its page's list as it stands. It uses group prefetching: one loop finds and prefetches the
//! cells of many vectors, and a second blends them. The first is software-pipelined, as each of its steps is a long chain: it reads one
//! vector's records while it locates the one before, and aims at the corners of the one before that. The
//! first round takes the block in place, and the few lanes with longer lists are packed for further rounds.

use std::mem::MaybeUninit;

use super::borders::{Borders, HIGH, LOW, OUTSIDE};
use super::collector::Collector;
use crate::batch::{BLOCK, CLAMPED, LaneSet, SurfacePoint, SurfaceVector, chunks, gather_ceilings};
use crate::grid::{Cells, Ruler, Tiles, first_word, read_corners};
use crate::simd::{
    Fifo, Floats, Ints, MAX_WIDTH, Mask, NAN, Queue, SMALL, Scratch, Simd, dispatch, enter, prefetch,
    prefetch_quad, set_bits, step,
};
use crate::terrain::index::lists::Lists;
use crate::terrain::index::points::Source;
use crate::terrain::index::storage::Index;
use crate::terrain::index::tier::Tier;
use crate::terrain::layers::frame::Frame;
use crate::terrain::layers::layer::Layer;

/// The vectors that take each step together.
const GROUP: usize = 16;

/// A vector of lanes, between the steps of a round. Scalar code reads the arrays.
#[derive(Clone, Copy)]
struct Located<'a, F: Floats> {
    cells: Cells<F>,
    lanes: [u32; MAX_WIDTH],
    slots: [u32; MAX_WIDTH],
    indices: [u32; MAX_WIDTH],
    packing: (F::M, F::I),
    /// Unless any grid is compact.
    corners: [&'a [f32; 4]; MAX_WIDTH],
}

/// What all rounds of a tier share.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub(crate) lists: &'a Lists,
    /// Whether the query may leave out some of the layers.
    pub(crate) filtered: bool,
    /// Whether any layer needs the whole of its record.
    pub(crate) turned: bool,
    /// No less than any layer's tolerances.
    pub(crate) tolerance: f32,
    /// The top of the tiers that follow.
    pub(crate) later: f32,
}

impl<'a> Collector<'a, '_> {
    /// Gives each `wanted` lane to the grids that a source lists for it.
    pub(crate) fn visit_tiles(
        &mut self,
        (tier, later): (&Tier, f32),
        source: Source<'_>,
        wanted: LaneSet,
        borders: &mut Borders,
    ) {
        let (lists, filtered) = (source.lists(), self.layers.filters(tier));
        let job = Job { lists, filtered, turned: tier.turned > 0, tolerance: tier.tolerance, later };
        let mut room = Scratch::<2, { BLOCK + MAX_WIDTH }>::new();
        let mut waiting = Queue::new(room.lanes(self.len() + MAX_WIDTH));
        let in_place = dispatch!(self.engine, |s| self.look_up_tiles(s, source, wanted, &mut waiting));
        self.run_rounds(job, &mut waiting, in_place, Some(borders));
    }

    /// Runs rounds until no lane is `waiting` with a list. With no `borders`, the grids extend without end.
    #[inline(never)]
    pub(crate) fn run_rounds(
        &mut self,
        job: Job<'_>,
        waiting: &mut Queue<'_, 2>,
        mut in_place: bool,
        mut borders: Option<&mut Borders>,
    ) {
        while waiting.len > 0 {
            if !in_place {
                self.start();
            }
            dispatch!(self.engine, |s| match (job.turned, borders.as_deref_mut()) {
                (false, borders) => enter!(s, self.run_round::<_, 2>(s, job, waiting, in_place, borders)),
                (true, borders) => enter!(s, self.run_round::<_, 3>(s, job, waiting, in_place, borders)),
            });
            (self.blank, in_place) = (false, false);
            if let Some(borders) = borders.as_deref().filter(|_| !SMALL && waiting.len > 0) {
                dispatch!(self.engine, |s| self.drop_hidden(s, job, waiting, borders.touched()));
            }
        }
    }

    /// Drops the lanes whose other grids are all below their ground, as a tile of sea is under a tile of land.
    #[inline(always)]
    fn drop_hidden<S: Simd>(&self, s: S, job: Job<'_>, waiting: &mut Queue<'_, 2>, on_borders: LaneSet) {
        let len = waiting.restart();
        for at in s.vectors(len) {
            let (row @ [lanes, list], live) = (waiting.read(s, at), s.live(at, len));
            let ceilings = gather_ceilings(s, self.points.ceiling, lanes);
            let floors = self.floors_under(s.gather(self.found.height, lanes), ceilings);
            let (mut is_hidden, mut rest) =
                (live & floors.gt(s.splat(job.later)) & !on_borders.have(s, lanes), list);
            while (is_hidden & !rest.equals(0)).any() {
                let (slots, next) = job.lists.split(s, is_hidden.select(rest, 0));
                let [_, [_, top, ..]] = step!(s, self.layers.terrain.grids.index.extents.gather(s, slots));
                (is_hidden, rest) = (is_hidden & (slots.equals(0) | floors.gt(top)), next);
            }
            waiting.push(s, live & !is_hidden, row);
        }
    }

    /// Queues each lane with its list, and says whether they stand in place. If most lists are empty, as when
    /// few feelers look again, the others are packed together.
    #[inline(always)]
    fn look_up_tiles<S: Simd>(
        &self,
        s: S,
        source: Source<'_>,
        wanted: LaneSet,
        waiting: &mut Queue<'_, 2>,
    ) -> bool {
        let (len, mut listed, [lanes, lists]) = (self.len(), 0, waiting.columns());
        source.find_lists(s, [self.points.x, self.points.z], wanted, [lists, lanes]);
        for at in s.vectors(len) {
            s.store_int(lanes, at, s.lane_numbers(at));
            listed += (!s.load_int(lists, at).equals(0)).count();
            // The caller's columns are read in bursts too short for the hardware prefetcher.
            prefetch(self.points.x, at + BLOCK);
            prefetch(self.points.z, at + BLOCK);
        }
        if 2 * listed > len {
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
        mut borders: Option<&mut Borders>,
    ) {
        let (len, lists, index) = (waiting.restart(), job.lists, &self.layers.terrain.grids.index);
        let tolerance = (job.tolerance, borders.is_none());
        for group in chunks(len, GROUP * S::WIDTH) {
            let (places, mut room) =
                (group.clone().step_by(S::WIDTH), [const { MaybeUninit::uninit() }; GROUP]);
            let (mut located, mut fetched) = (Fifo::new(&mut room), None);
            for number in 0..places.len() + 2 {
                let (at, last) = (group.start + number * S::WIDTH, fetched.take());
                if number < places.len() {
                    let [lanes, list] = waiting.read(s, at);
                    let (slots, rest) = lists.split(s, s.live(at, len).select(list, 0));
                    if (!rest.equals(0)).any() {
                        waiting.push(s, !rest.equals(0), [lanes, rest]);
                    }
                    let point = match in_place {
                        true => self.points(s, at),
                        false => [s.gather(self.points.x, lanes), s.gather(self.points.z, lanes)],
                    };
                    fetched = Some(((lanes, point, slots), step!(s, index.records::<S, QUADS>(s, slots))));
                }
                if number >= 2 {
                    self.aim(s, located.numbered(number - 2));
                }
                if let Some((lanes, records)) = last {
                    step!(
                        s,
                        located.push(self.locate::<S, QUADS>(s, lanes, Index::tiles(records), tolerance))
                    );
                }
            }
            for (number, at) in places.enumerate() {
                let vector = (&*located.numbered(number), in_place.then_some(at));
                step!(s, self.blend(s, vector, [QUADS == 3, job.filtered], borders.as_deref_mut()));
            }
        }
    }

    /// Finds each lane's cell in the grid of its slot. The grids may be `endless`.
    #[inline(always)]
    fn locate<S: Simd, const QUADS: usize>(
        &self,
        s: S,
        (lanes, point, slots): (S::I, [S::F; 2], S::I),
        (tiles, frame): (Tiles<S::F>, Frame<S::F>),
        (tolerance, endless): (f32, bool),
    ) -> Located<'a, S::F> {
        let turned = QUADS == 3;
        let own = frame.own_point(point, turned);
        let ((mut cells, indices), mut on) = (tiles.locate(own), !slots.equals(0));
        // Twice the tolerance covers the rounding of the depth.
        if endless {
            // Along an axis on which a point is within the grid's reach, clamped ground keeps its slope.
            for (at, Ruler { origin, end, .. }) in own.into_iter().zip(tiles.axes) {
                let excess = (origin - at).max(at - end);
                cells.flags = (excess.gt(s.splat(0.0)) & excess.le(s.splat(2.0 * tolerance)))
                    .select(cells.flags | OUTSIDE, cells.flags);
            }
        } else if (on & !tiles.depth(own).gt(s.splat(2.0 * tolerance))).any() {
            let (near, border) = step!(s, find_borders(s, &tiles, (&frame, turned), own));
            cells.flags =
                cells.flags | cells.near_triangle.equals(CLAMPED).select(s.splat_int(OUTSIDE), border);
            on = on & near;
        }
        (cells.flags, cells.fractions[0]) = (on.select(cells.flags, 0), on.select(cells.fractions[0], NAN));
        Located {
            cells,
            lanes: s.spill_int(lanes),
            slots: s.spill_int(on.select(slots, 0)),
            indices: s.spill_int(on.select(indices, 0)),
            packing: (on & tiles.packing().0, tiles.row_length()),
            corners: [&[0.0; 4]; MAX_WIDTH],
        }
    }

    /// Finds the corners, and hints that they will soon be read.
    #[inline(always)]
    fn aim<S: Simd>(&self, s: S, located: &mut Located<'a, S::F>) {
        let (slots, indices) = (s.load_int(&located.slots, 0), s.load_int(&located.indices, 0));
        let quad = self.layers.terrain.grids.layers.quads(s, slots, first_word(located.packing, indices));
        for lane in 0..S::WIDTH {
            located.corners[lane] = quad(lane);
            prefetch_quad(located.corners[lane], 0);
        }
    }

    /// The cuts and diagonals that are kept cell by cell, and a bit for each lane whose layer is not selected.
    #[inline(never)]
    pub(super) fn consult_layers(&self, slots: &[u32], indices: &[u32]) -> ([u32; MAX_WIDTH], u32) {
        let (mut flags, mut refused) = ([0; MAX_WIDTH], 0);
        for (lane, (&slot, &index)) in slots.iter().zip(indices).enumerate() {
            let layer = self.layers.terrain.grids.layers.get(slot).filter(|layer| self.layers.admits(layer));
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
        [turned, filtered]: [bool; 2],
        mut borders: Option<&mut Borders>,
    ) {
        let (mut cells, slots) = (located.cells, s.load_int(&located.slots, 0));
        if cells.flagged().any() || filtered {
            let (flags, refused) = self.consult_layers(&located.slots[..S::WIDTH], &located.indices);
            cells.flags = cells.flags | s.load_int(&flags, 0);
            cells.fractions[0] = (!s.mask(refused)).select(cells.fractions[0], NAN);
        }
        let corners = if located.packing.0.any() {
            let shelf = &self.layers.terrain.grids.layers;
            read_corners(
                s,
                located.packing,
                s.load_int(&located.indices, 0),
                #[inline(always)]
                |index| s.read_quads(shelf.quads(s, slots, index)),
            )
        } else {
            s.read_quads(
                #[inline(always)]
                |lane| located.corners[lane],
            )
        };
        let (mut surface, on_rim) = step!(s, cells.blend(corners, self.points.detail));
        if turned {
            let frame = self.layers.terrain.grids.index.turns(s, slots);
            (surface.height, surface.slopes) =
                (frame.world_height(surface.height), frame.world_slopes(surface.slopes));
        }
        // A lane that is switched off has no fraction.
        let on_border = !(cells.flags & (LOW | HIGH | OUTSIDE)).equals(0) & cells.fractions[0].is_number();
        if (on_border | on_rim).any() {
            let (answers, flags) = (spill(s, surface), s.spill_int(cells.flags));
            set_bits(on_rim.bits()).for_each(|row| self.doubtful.add(located.lanes[row] as usize, 1));
            for row in set_bits(on_border.bits()) {
                let (lane, slot) = (located.lanes[row] as usize, located.slots[row]);
                let is_doubtful =
                    borders.as_mut().is_none_or(|borders| borders.add(lane, slot, flags[row], answers(row)));
                self.doubtful.add(lane, is_doubtful.into());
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

/// Where each point is within the tolerances of its grid, and its flag if it is near a border.
#[inline(always)]
fn find_borders<S: Simd>(
    s: S,
    tiles: &Tiles<S::F>,
    (frame, turned): (&Frame<S::F>, bool),
    own: [S::F; 2],
) -> (S::M, S::I) {
    let (tolerances, mut near, mut low, mut high) =
        (frame.tolerances(tiles, turned), !s.mask(0), s.mask(0), s.mask(0));
    for (axis, Ruler { origin, end, .. }) in tiles.axes.into_iter().enumerate() {
        let (at, tolerance) = (own[axis], tolerances[axis]);
        near = near & at.ge(origin - tolerance) & at.le(end + tolerance);
        (low, high) = (low | at.le(origin + tolerance), high | at.ge(end - tolerance));
    }
    (near, high.select(s.splat_int(HIGH), low.select(s.splat_int(LOW), 0)))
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
