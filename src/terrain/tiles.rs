//! The tile kernel: a block of points in any order, each against its own grid.
//!
//! The grid is a datum of the lane. A *round* gives each lane the next slot of its page's list, in two loops. The
//! first loads that layer's record, locates the cell and prefetches it, so that cache misses overlap arithmetic.
//! The second blends. The first round takes the block as it stands, and the few lanes with longer lists are
//! packed together for further rounds.

use super::best::{Best, Source};
use super::fringes::{Fringes, HIGH, LOW, OUTSIDE};
use super::index::Record;
use super::placement::Frame;
use crate::batch::{BLOCK, CLAMPED, Detail, SurfacePoint, SurfaceVector};
use crate::grid::{Cells, Ruler, Tiles, margin};
use crate::simd::{
    Floats, Ints, MAX_WIDTH, Mask, NAN, Queue, Scratch, Simd, dispatch, enter, prefetch, set_bits, step,
};

/// One round's rows, between its loops.
struct Round<'a, 'b> {
    lanes: &'a mut [u32],
    slots: &'a mut [u32],
    indices: &'a mut [u32],
    near_triangles: &'a mut [u32],
    flags: &'a mut [u32],
    fractions: [&'a mut [f32]; 2],
    runs: [&'a mut [f32]; 2],
    corners: &'a mut [&'b [f32; 4]],
    /// Whether any cell has flags to read.
    flagged: bool,
}

/// What all rounds of a tier share.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub(super) source: Source<'a>,
    /// Whether any layer needs the whole of its record.
    pub(super) turned: bool,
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
        let (mut room, mut corners) = (Scratch::<9, BLOCK>::new(), [&[0.0; 4]; BLOCK]);
        let [lanes, slots, indices, near_triangles, flags, u, v, run_x, run_z] = room.lanes(waiting.len);
        let [lanes, slots, indices, near_triangles, flags] =
            [lanes, slots, indices, near_triangles, flags].map(bytemuck::must_cast_slice_mut);
        let (fractions, runs, corners) = ([u, v], [run_x, run_z], &mut corners[..]);
        let round = &mut Round {
            lanes,
            slots,
            indices,
            near_triangles,
            flags,
            fractions,
            runs,
            corners,
            flagged: false,
        };
        while waiting.len > 0 {
            let len = waiting.len;
            if !in_place {
                self.start();
            }
            dispatch!(self.engine, |s| match job.turned {
                false => self.locate::<_, 2>(s, job.source, waiting, round, in_place, fringes.is_none()),
                true =>
                    enter!(s, self.locate::<_, 3>(s, job.source, waiting, round, in_place, fringes.is_none())),
            });
            if round.flagged || self.layers.is_filtered() {
                self.consult_layers(round, len);
            }
            dispatch!(self.engine, |s| self.blend(s, job, (round, len), in_place, fringes.as_deref_mut()));
            (self.blank, in_place) = (false, false);
        }
    }

    /// Queues each lane with its list, and says whether they stand in place. If most lists are empty, as when
    /// few feelers look again, the others are packed together.
    #[inline(always)]
    fn look_up_tiles<S: Simd>(&self, s: S, source: Source<'_>, waiting: &mut Queue<'_, 2>) -> bool {
        let (len, mut empty) = (self.len(), 0);
        for at in s.vectors(len) {
            let lists = source.lists_at(s, self.points(s, at), s.live(at, len));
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

    /// Takes the next slot off each waiting lane's list, and finds the lane's cell in that grid.
    #[inline(always)]
    fn locate<S: Simd, const QUADS: usize>(
        &self,
        s: S,
        source: Source<'_>,
        waiting: &mut Queue<'_, 2>,
        round: &mut Round<'_, 'a>,
        in_place: bool,
        endless: bool,
    ) {
        let (len, lists, Self { points, .. }) = (waiting.restart(), source.lists(), self);
        let records = bytemuck::must_cast_slice(&self.layers.terrain.index.records);
        for at in s.vectors(len) {
            let [lanes, list] = waiting.read(s, at);
            let (slots, rest) = lists.split(s, s.live(at, len).select(list, 0));
            if (!rest.equals(0)).any() {
                waiting.push(s, !rest.equals(0), [lanes, rest]);
            }
            s.store_int(round.lanes, at, lanes);
            s.store_int(round.slots, at, slots);
        }
        round.flagged = false;
        for at in s.vectors(len) {
            let (lanes, slots) = (s.load_int(round.lanes, at), s.load_int(round.slots, at));
            let point = if in_place {
                self.points(s, at)
            } else {
                [s.gather(points.x, lanes), s.gather(points.z, lanes)]
            };
            let record = s.gather_records::<QUADS>(records, slots * Record::FLOATS);
            let (mut cells, indices, near) = step!(s, locate_in_records(s, record, point));
            let on = !slots.equals(0) & if endless { !s.mask(0) } else { near };
            cells.flags =
                on.select(if endless { cells.flags & !(LOW | HIGH | OUTSIDE) } else { cells.flags }, 0);
            round.flagged |= cells.flagged().any();
            s.store_int(round.slots, at, on.select(slots, 0));
            s.store_int(round.indices, at, on.select(indices, 0));
            s.store(round.fractions[0], at, on.select(cells.fractions[0], NAN));
            s.store(round.fractions[1], at, cells.fractions[1]);
            s.store_int(round.flags, at, cells.flags);
            if points.detail != Detail::Height {
                s.store(round.runs[0], at, cells.runs[0]);
                s.store(round.runs[1], at, cells.runs[1]);
                s.store_int(round.near_triangles, at, cells.near_triangle);
            }
            // A vector behind, so that its indices have reached memory and do not stall.
            if let Some(before) = at.checked_sub(S::WIDTH) {
                self.aim(s, round, before);
            }
        }
        self.aim(s, round, (len - 1) / S::WIDTH * S::WIDTH);
    }

    /// Finds the corners of the vector at `at`, and hints that they will soon be read.
    #[inline(always)]
    fn aim<S: Simd>(&self, _: S, round: &mut Round<'_, 'a>, at: usize) {
        let (shelf, rows) = (&self.layers.terrain.slots, at..at + S::WIDTH);
        let cells = round.slots[rows.clone()].iter().zip(&round.indices[rows.clone()]);
        for ((&slot, &index), corners) in cells.zip(&mut round.corners[rows]) {
            *corners = shelf.quad(slot, 2 * index as usize);
            prefetch(*corners, 0);
        }
    }

    /// Reads the cuts and diagonals that are kept cell by cell, and switches off the layers that are not selected.
    #[inline(never)]
    fn consult_layers(&self, round: &mut Round<'_, 'a>, len: usize) {
        let layer = |slot: u32| self.layers.terrain.slots.get(slot);
        let rows = round.slots[..len].iter().zip(&*round.indices);
        if round.flagged {
            for ((&slot, &index), flags) in rows.zip(&mut *round.flags) {
                *flags |= layer(slot).and_then(|layer| layer.grid()).map_or(0, |grid| grid.flags_at(index));
            }
        }
        if self.layers.is_filtered() {
            for (&slot, fraction) in round.slots[..len].iter().zip(&mut *round.fractions[0]) {
                *fraction =
                    if layer(slot).is_some_and(|layer| self.layers.admits(layer)) { *fraction } else { NAN };
            }
        }
    }

    #[inline(always)]
    fn blend<S: Simd>(
        &mut self,
        s: S,
        job: Job<'_>,
        (round, len): (&Round<'_, 'a>, usize),
        in_place: bool,
        mut fringes: Option<&mut Fringes>,
    ) {
        let records = bytemuck::must_cast_slice(&self.layers.terrain.index.records);
        let mut quads = [[0.0; 4]; MAX_WIDTH];
        for at in s.vectors(len) {
            let (slots, flags) = (s.load_int(round.slots, at), s.load_int(round.flags, at));
            let cells = Cells {
                fractions: [s.load(round.fractions[0], at), s.load(round.fractions[1], at)],
                runs: [s.load(round.runs[0], at), s.load(round.runs[1], at)],
                near_triangle: s.load_int(round.near_triangles, at),
                flags,
            };
            quads
                .iter_mut()
                .zip(&round.corners[at..at + S::WIDTH])
                .for_each(|(quad, corners)| *quad = **corners);
            let corners = s.gather_quads(quads.as_flattened(), s.lane_numbers(0) << 2);
            let (mut surface, on_rim) = step!(s, cells.blend(corners));
            if job.turned {
                let [cos, sin, scale, y] = s.gather_quads(records, slots * Record::FLOATS + 8);
                let frame = Frame { offset: [y; 3], cos, sin, scale };
                (surface.height, surface.slopes) =
                    (frame.world_height(surface.height), frame.world_slopes(surface.slopes));
            }
            // A lane that is switched off has no fraction.
            let on_fringe = !(flags & (LOW | HIGH | OUTSIDE)).equals(0) & cells.fractions[0].is_number();
            if (on_fringe | on_rim).any() {
                let (lanes, answers) = (&round.lanes[at..], spill(s, surface));
                set_bits(on_rim.bits()).for_each(|row| self.doubtful.add(lanes[row] as usize, 1));
                if let Some(fringes) = &mut fringes {
                    for row in set_bits(on_fringe.bits()) {
                        let (lane, slot, flags) =
                            (lanes[row] as usize, round.slots[at + row], round.flags[at + row]);
                        self.doubtful.add(lane, fringes.add(lane, slot, flags, answers(row)).into());
                    }
                }
                surface.height = (flags & (HIGH | OUTSIDE)).equals(0).select(surface.height, NAN);
            }
            if in_place {
                step!(s, self.merge(s, at, surface, slots));
            } else {
                step!(s, self.scatter(s, surface, &round.lanes[at..], &round.slots[at..]));
            }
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

/// Each point's cell in the grid of its record, that cell's index, and where the point is within the margins.
#[inline(always)]
fn locate_in_records<S: Simd, const QUADS: usize>(
    s: S,
    record: [[S::F; 4]; QUADS],
    point: [S::F; 2],
) -> (Cells<S::F>, S::I, S::M) {
    let ([origin_x, origin_z, spacing_x, spacing_z], [columns, rows, x, z]) = (record[0], record[1]);
    let tiles = Tiles::new([origin_x, origin_z, spacing_x, spacing_z, columns, rows]);
    let ([cos, sin, scale, y], whole) = (record[QUADS - 1], QUADS == 3);
    let own = Frame { offset: [x, y, z], cos, sin, scale }.own_plan(point, whole);

    // As the layer worked out its margins.
    let [along_x, along_z] = tiles.axes;
    let (size_x, size_z) = (magnitude(&along_x), magnitude(&along_z));
    let mut sizes = [size_x + x.abs(), size_z + z.abs()];
    if whole {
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
    let (mut cells, indices) = tiles.locate(own);
    let fringe = high.select(s.splat_int(HIGH), low.select(s.splat_int(LOW), 0));
    cells.flags = cells.flags | cells.near_triangle.equals(CLAMPED).select(s.splat_int(OUTSIDE), fringe);
    (cells, indices, near)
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
