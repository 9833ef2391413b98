//! The surface kernel: points against a mesh, a block at a time or one alone.
//!
//! 1. Find each point's bin in the plan index.
//! 2. If the mesh has a hint table, test the one triangle that it names. That answers most points.
//! 3. Search the bins' lists for the others. Lanes need different numbers of tests, so the search goes in rounds:
//!    every waiting lane tests its next triangle, and those that are not done are packed together for the next
//!    round (stream compaction). Vectors stay full, and a round's cache misses overlap.
//! 4. Blend the corners' normals, if smooth ones are wanted.

use super::index::{HEADER, NO_HINT, bin, entry, hinted_triangle};
use super::inside::{Edges, by_exact_weights};
use super::record::Record;
use super::storage::TriangleMesh;
use crate::batch::{BLOCK, Detail, Found, Points, SurfacePoint};
use crate::simd::{
    Engine, Floats, Ints, Lookups, MAX_WIDTH, Mask, NAN, Queue, Scalar, Scratch, Simd, dispatch, enter,
    prefetch,
};

/// Runs a step of the kernel. A debug build gives it a stack frame of its own. A release build inlines it, so that
/// the queues' lengths, and at width one the queues themselves, can stay in registers.
macro_rules! step {
    ($s:expr, $call:expr) => {
        if cfg!(debug_assertions) { enter!($s, $call) } else { $call }
    };
}

/// The height at a point in a triangle, from its barycentric weights. It is exact at the corners and on level ground.
#[inline(always)]
fn height_in<F: Floats>([_, [_, _, ay, by], [cy, ..]]: [[F; 4]; 3], [on_a, on_b, on_c]: [F; 3]) -> F {
    let whole = on_a + on_b + on_c;
    let per_area = whole.splat(1.0) / whole;
    let between = ay + (on_b * per_area * (by - ay) + on_c * per_area * (cy - ay));
    on_b.eq(whole).select(by, on_c.eq(whole).select(cy, between))
}

/// The same in f64, for a sliver.
fn height_in_sliver(record: &Record, [on_a, on_b, on_c]: [f64; 3]) -> [f32; 1] {
    let [ay, by, cy] = record.heights.map(f64::from);
    [((on_a * ay + on_b * by + on_c * cy) / (on_a + on_b + on_c)) as f32]
}

/// Keeps a height within those of its triangle's corners.
#[inline(always)]
fn clamp_height<F: Floats>([_, [_, _, ay, by], [cy, ..]]: [[F; 4]; 3], height: F) -> F {
    height.max(ay.min(by).min(cy)).min(ay.max(by).max(cy))
}

/// The rule that picks between floors: the highest at or below the ceiling; failing that, the lowest; of equals, the
/// first.
#[inline(always)]
fn outranks((height, triangle): (f32, u32), (best, best_triangle): (f32, u32), ceiling: f32) -> bool {
    if height == best {
        triangle < best_triangle
    } else if best <= ceiling {
        best < height && height <= ceiling
    } else {
        height < best
    }
}

impl TriangleMesh {
    pub(crate) fn sample_block(&self, engine: Engine, points: &Points<'_>, found: &mut Found<'_>) {
        dispatch!(engine, |s| self.surface::<_, { BLOCK + MAX_WIDTH }>(s, points, found));
    }

    /// [`sample_block`](Self::sample_block) at width one. An infinite ceiling is none.
    pub(crate) fn sample_point(&self, x: f32, z: f32, ceiling: f32, detail: Detail) -> Option<SurfacePoint> {
        let ([mut height, mut slope_x, mut slope_z], mut triangle) = ([[0.0]; 3], [0]);
        let mut found = Found {
            height: &mut height,
            slope_x: &mut slope_x,
            slope_z: &mut slope_z,
            triangle: &mut triangle,
            layer: &mut [],
        };
        let points = Points { x: &[x], z: &[z], ceiling: Some(&[ceiling]), detail };
        self.surface::<_, 1>(Scalar, &points, &mut found);
        Some(found.get(0)).filter(|point| !point.height.is_nan())
    }

    /// `ROOM` is the most lanes that the queues can hold.
    #[inline(always)]
    fn surface<S: Simd, const ROOM: usize>(&self, s: S, points: &Points<'_>, found: &mut Found<'_>) {
        let len = points.x.len();
        if self.index.bins.is_empty() {
            return found.height[..len].fill(NAN);
        }
        let (mut room, mut room_for_missed) = (Scratch::<1, ROOM>::new(), Scratch::<4, ROOM>::new());
        let [bins] = Queue::new(room.lanes(len)).columns;
        step!(s, self.find_bins::<S, ROOM>(s, points, bins, found.triangle));
        let open = if self.index.hints.is_empty() {
            found.height[..len].fill(NAN);
            Open { lanes: None, bins, x: points.x, z: points.z }
        } else {
            let mut missed = Queue::new(room_for_missed.lanes((len + MAX_WIDTH).min(ROOM)));
            step!(s, self.try_hints::<S, ROOM>(s, points, bins, found, &mut missed));
            let [lanes, bins, x, z] = missed.columns;
            let (x, z) = (bytemuck::must_cast_slice(&x[..missed.len]), bytemuck::must_cast_slice(z));
            Open { lanes: Some(lanes), bins, x, z }
        };
        if !open.x.is_empty() {
            self.search::<S, ROOM>(s, open, points, found);
        }
        if points.detail == Detail::Smooth {
            step!(s, self.smooth(s, points, found));
        }
    }

    /// Whether reads of the mesh repay a prefetch. A lone point has nothing to do while it waits.
    #[inline(always)]
    fn prefetches<S: Simd, const ROOM: usize>(&self) -> bool {
        ROOM > 1 && size_of_val(&self.records[..]) > S::NEAR_CACHE
    }

    #[inline(always)]
    fn find_bins<S: Simd, const ROOM: usize>(
        &self,
        s: S,
        points: &Points<'_>,
        bins: &mut [u32],
        parts: &mut [u32],
    ) {
        // Copied out of the loop by hand: the compiler cannot tell that its stores leave these alone.
        let (index, far, x, z) = (&self.index, self.prefetches::<S, ROOM>(), points.x, points.z);
        let (root, hints) = (index.root(s), &index.hints[..]);
        for at in s.vectors(x.len()) {
            let [bin, part] = index.find_bin(s, root, [s.load(x, at), s.load(z, at)]);
            s.store_int(bins, at, bin);
            if !hints.is_empty() {
                s.store_int(parts, at, part);
            }
            if ROOM > 1 {
                prefetch(x, at + BLOCK);
                prefetch(z, at + BLOCK);
            }
            if far && hints.is_empty() {
                s.prefetch(&index.bins, bin);
            } else if ROOM > 1 && size_of_val(hints) > S::NEAR_CACHE {
                s.prefetch(hints, bin);
            }
        }
    }

    /// Answers the lanes that are well inside their hinted triangles, and queues the lane, bin, x and z of the others.
    /// `found.triangle` comes holding each point's part of its bin.
    #[inline(always)]
    fn try_hints<S: Simd, const ROOM: usize>(
        &self,
        s: S,
        points: &Points<'_>,
        bins: &[u32],
        found: &mut Found<'_>,
        missed: &mut Queue<'_, 4>,
    ) {
        let (len, far) = (points.x.len(), self.prefetches::<S, ROOM>());
        let mut records = Lookups::<3, ROOM>::new(self.floats());
        for at in s.vectors(len) {
            let words =
                s.gather_quads(bytemuck::must_cast_slice(&self.index.hints), s.load_int(bins, at) << 2);
            let triangle = hinted_triangle(words, s.load_int(found.triangle, at));
            s.store_int(found.triangle, at, triangle);
            records.aim(s, at, triangle * Record::FLOATS);
            if far {
                records.prefetch_before(s, at);
            }
        }
        for at in s.vectors(len) {
            let (point, bin) = ([s.load(points.x, at), s.load(points.z, at)], s.load_int(bins, at));
            let (mut right, mut height) = (!s.load_int(found.triangle, at).equals(NO_HINT), s.splat(NAN));
            if right.any() {
                let record @ [.., [_, slope_x, slope_z, _]] = records.read(s, at);
                let edges = Edges::new(point, record);
                right = right & edges.surely_inside() & !Record::are_slivers(record);
                height = clamp_height(record, height_in(record, edges.weights()));
                if let Some(ceiling) = points.ceiling {
                    // A hint names the highest floor. If that is overhead, it is the answer only if it is the only one.
                    let overhead = right & !height.le(s.load(ceiling, at));
                    if overhead.any() {
                        right = right & !(overhead & s.gather_int(&self.index.bins, bin).has(bin::STACK));
                    }
                }
                if points.detail != Detail::Height {
                    s.store(found.slope_x, at, slope_x);
                    s.store(found.slope_z, at, slope_z);
                }
            }
            s.store(found.height, at, right.select(height, NAN));
            let row = [s.lane_numbers(at), bin, point[0].to_bits(), point[1].to_bits()];
            missed.push(s, s.live(at, len) & !right & !bin.equals(0), row);
        }
        if far {
            for at in s.vectors(missed.len) {
                s.prefetch(&self.index.bins, s.load_int(missed.columns[1], at));
            }
        }
    }

    #[inline(always)]
    fn search<S: Simd, const ROOM: usize>(
        &self,
        s: S,
        open: Open<'_>,
        points: &Points<'_>,
        found: &mut Found<'_>,
    ) {
        let (len, mut room) = (open.x.len(), Scratch::<14, ROOM>::new());
        let [e0, e1, e2, e3, t0, t1, t2, t3, h0, h1, h2, entries, stacked_lanes, stacked_places] =
            room.lanes((len.max(TAIL_ROOM) + MAX_WIDTH).min(ROOM));
        let mut search = Search {
            mesh: self,
            bins: &self.index.bins,
            lists: &self.index.lists,
            records: &self.records,
            far: self.prefetches::<S, ROOM>(),
            ceiling: points.ceiling,
            passed_over: false,
            any_hit: false,
            entering: Queue::new([e0, e1, e2, e3]),
            testing: Queue::new([t0, t1, t2, t3]),
        };
        step!(s, search.open_bins(s, open, Queue::new([&mut *h0, &mut *h1, &mut *h2, &mut *entries])));
        let (mut hits, entries) = (Queue::new([h0, h1, h2]), bytemuck::must_cast_slice_mut(entries));
        // The lanes with several sheets, and where their lists start, in case they must go again.
        let mut stacked = Queue::new([stacked_lanes, stacked_places]);
        if points.ceiling.is_some() {
            for at in s.vectors(search.entering.len) {
                let [lane, place, ..] = search.entering.read(s, at);
                stacked.push_first(s, (search.entering.len - at).min(S::WIDTH), [lane, place]);
            }
        }

        // Sheets above the ceiling are passed over. Only lanes that then have no floor go again, for the lowest.
        let mut pass_over = true;
        loop {
            while search.entering.len + search.testing.len > 0 {
                step!(s, search.enter_sheets(s, found.height, pass_over));
                if search.testing.len > tail::<S>() {
                    step!(s, search.fetch_entries(s, entries));
                } else if S::WIDTH > 1 {
                    step!(s, search.fetch_whole_sheets(s, entries));
                }
                step!(s, search.test_entries(s, entries, &mut hits));
                search.keep_best_hits(&mut hits, found);
            }
            if !(std::mem::take(&mut pass_over) && search.passed_over) {
                break;
            }
            step!(s, search.queue_floorless(s, &stacked, points, found.height));
        }
    }
}

/// The search's *tail* begins when at most this many lanes are left. A round takes as long with one lane as with a
/// vector full, so from then on the lanes share out [`TAIL_VECTORS`] vectors a round and test whole sheets.
const fn tail<S: Simd>() -> usize {
    match S::WIDTH {
        1 => 0,
        width @ ..8 => width,
        _ => 8,
    }
}

const TAIL_VECTORS: usize = 4;
/// The most tests in a round of the tail. Every call clears this much room, so a short batch pays for more.
const TAIL_ROOM: usize = 80;

/// The points that need a search: some lanes of the block, or all of them in order.
struct Open<'a> {
    lanes: Option<&'a [u32]>,
    bins: &'a [u32],
    x: &'a [f32],
    z: &'a [f32],
}

struct Search<'a> {
    mesh: &'a TriangleMesh,
    /// The mesh's tables, here so that no loop reads their addresses again after each store.
    bins: &'a [u32],
    lists: &'a [u32],
    records: &'a [Record],
    /// Whether reads of the mesh repay a prefetch.
    far: bool,
    ceiling: Option<&'a [f32]>,
    /// Whether any lane has skipped a sheet above its ceiling.
    passed_over: bool,
    /// Whether any lane has a floor yet. Until one has, the best heights need not be gathered.
    any_hit: bool,
    /// Lane, place in the lists, x and z of the lanes at a sheet's header, and of those at an entry.
    entering: Queue<'a, 4>,
    testing: Queue<'a, 4>,
}

impl Search<'_> {
    #[inline(always)]
    fn ceiling<S: Simd>(&self, s: S, lane: S::I) -> S::F {
        if let Some(ceiling) = self.ceiling { s.gather(ceiling, lane) } else { s.splat(f32::INFINITY) }
    }

    /// Reads each point's bin, and those of the grids within it, until the lane is at the start of a list.
    #[inline(always)]
    fn open_bins<S: Simd>(&mut self, s: S, open: Open<'_>, mut descending: Queue<'_, 4>) {
        for at in s.vectors(open.x.len()) {
            let lane = if let Some(lanes) = open.lanes { s.load_int(lanes, at) } else { s.lane_numbers(at) };
            let bin = s.live(at, open.x.len()).select(s.load_int(open.bins, at), 0);
            let (x, z) = (s.load(open.x, at).to_bits(), s.load(open.z, at).to_bits());
            self.open_bin(s, [lane, bin, x, z], &mut descending);
        }
        while descending.len > 0 {
            let len = descending.restart();
            for at in s.vectors(len) {
                let [lane, grid, x, z] = descending.read(s, at);
                let [bin, _] = self.mesh.index.find_in_grid(s, grid, [x.as_float_bits(), z.as_float_bits()]);
                self.open_bin(s, [lane, s.live(at, len).select(bin, 0), x, z], &mut descending);
            }
        }
    }

    #[inline(always)]
    fn open_bin<S: Simd>(&mut self, s: S, [lane, bin, x, z]: [S::I; 4], descending: &mut Queue<'_, 4>) {
        let word = s.gather_int(self.bins, bin);
        let (kind, row) = (word & bin::KIND, [lane, word & bin::OFFSET, x, z]);
        if self.far {
            s.prefetch(self.lists, word & bin::OFFSET);
        }
        self.testing.push(s, kind.equals(bin::SHEET), row);
        if kind.equals(bin::STACK).any() {
            self.entering.push(s, kind.equals(bin::STACK), row);
        }
        if kind.equals(bin::SPLIT).any() {
            descending.push(s, kind.equals(bin::SPLIT), row);
        }
    }

    /// Sends the `stacked` lanes that found no floor at or below their ceilings back to the start of their lists.
    #[inline(always)]
    fn queue_floorless<S: Simd>(&mut self, s: S, stacked: &Queue<'_, 2>, points: &Points<'_>, best: &[f32]) {
        for at in s.vectors(stacked.len) {
            let [lane, place] = stacked.read(s, at);
            let floorless = s.live(at, stacked.len) & !s.gather(best, lane).le(self.ceiling(s, lane));
            if floorless.any() {
                let (x, z) = (s.gather(points.x, lane), s.gather(points.z, lane));
                self.entering.push(s, floorless, [lane, place, x.to_bits(), z.to_bits()]);
            }
        }
    }

    /// Sends each lane at a header into that sheet or a later one. Its search ends if the sheet is below its best floor.
    #[inline(always)]
    fn enter_sheets<S: Simd>(&mut self, s: S, best: &[f32], pass_over: bool) {
        while self.entering.len > 0 {
            let len = self.entering.restart();
            for at in s.vectors(len) {
                let [lane, place, x, z] = self.entering.read(s, at);
                let [top, bottom, first, _] = s.gather_quads(bytemuck::must_cast_slice(self.lists), place);
                let (mut wanted, ceiling, first) = (s.live(at, len), self.ceiling(s, lane), first.to_bits());
                if self.any_hit {
                    let best = s.gather(best, lane);
                    wanted = wanted & !(top.lt(best) & best.le(ceiling));
                }
                if pass_over && self.ceiling.is_some() {
                    let overhead = wanted & bottom.gt(ceiling);
                    let next = next_header(place + HEADER, first);
                    self.entering.push(s, overhead & first.has(entry::MORE), [lane, next, x, z]);
                    self.passed_over |= overhead.any();
                    wanted = wanted ^ overhead;
                }
                self.testing.push(s, wanted, [lane, place + HEADER, x, z]);
            }
            // Less than a vector can wait for the next round, unless this one would be nearly empty.
            if self.entering.len < S::WIDTH && self.testing.len >= S::WIDTH {
                break;
            }
        }
    }

    /// Reads each lane's entry in a pass of its own, so that the triangles' cache misses overlap.
    #[inline(always)]
    fn fetch_entries<S: Simd>(&self, s: S, entries: &mut [u32]) {
        let floats: &[f32] = bytemuck::must_cast_slice(self.records);
        for at in s.vectors(self.testing.len) {
            let words = s.gather_int(self.lists, s.load_int(self.testing.columns[1], at));
            s.store_int(entries, at, words);
            if self.far {
                for word in &entries[at..][..S::WIDTH] {
                    // A record may straddle two cache lines.
                    let first = (word & entry::TRIANGLE) as usize * Record::FLOATS as usize;
                    prefetch(floats, first);
                    prefetch(floats, first + 8);
                }
            }
        }
    }

    /// The tail's fetch: replaces each lane's row with one for each entry of its next few sheets.
    #[inline(always)]
    fn fetch_whole_sheets<S: Simd>(&mut self, s: S, entries: &mut [u32]) {
        let (lists, [lanes, places, x, z]) = (self.lists, self.testing.read(s, 0));
        let (lanes, places, x, z) = (s.spill_int(lanes), s.spill_int(places), s.spill_int(x), s.spill_int(z));
        let rows = self.testing.restart();
        for row in 0..rows {
            let (lane, x, z) = (s.splat_int(lanes[row]), s.splat_int(x[row]), s.splat_int(z[row]));
            // Each later lane is left room for one test.
            let (mut place, most) = (places[row] as usize, TAIL_ROOM - (rows - 1 - row));
            let enough = most.min(self.testing.len + TAIL_VECTORS * S::WIDTH / rows);
            loop {
                let rest = (lists[place] & entry::REST) >> entry::REST_SHIFT;
                let len = (rest as usize + 1).min(most - self.testing.len);
                for at in s.vectors(len) {
                    s.store_int(entries, self.testing.len, s.load_int(lists, place + at) & entry::TRIANGLE);
                    let values = [lane, s.lane_numbers(place + at), x, z];
                    self.testing.push_first(s, (len - at).min(S::WIDTH), values);
                }
                let last = lists[place + len - 1];
                if last & entry::MORE == 0 || self.testing.len >= enough {
                    // Only this entry keeps its count and flags, so the lane goes on from here once.
                    entries[self.testing.len - 1] = last;
                    break;
                }
                place += len + HEADER as usize;
            }
        }
    }

    /// Tests each lane against its entry's triangle, and queues the lane, triangle and height of each hit.
    #[inline(always)]
    fn test_entries<S: Simd>(&mut self, s: S, entries: &[u32], hits: &mut Queue<'_, 3>) {
        let (len, records) = (self.testing.restart(), self.records);
        for at in s.vectors(len) {
            let ([lane, place, x, z], word) = (self.testing.read(s, at), s.load_int(entries, at));
            let (point, triangle) = ([x.as_float_bits(), z.as_float_bits()], word & entry::TRIANGLE);
            let (record, live) = (
                s.gather_records(bytemuck::must_cast_slice(records), triangle * Record::FLOATS),
                s.live(at, len),
            );
            let edges = Edges::new(point, record);
            let (inside, strictly) = edges.inside(s, records, triangle, live);

            // At width one a miss skips the division. A wider vector nearly always has a hit, so it does not ask.
            let mut height = s.splat(NAN);
            if S::WIDTH > 1 || inside.any() {
                height = height_in(record, edges.weights());
                let slivers = inside & Record::are_slivers(record);
                if slivers.any() {
                    let [exact] = by_exact_weights(s, records, point, triangle, slivers, height_in_sliver);
                    height = slivers.select(exact, height);
                }
                height = clamp_height(record, height);
                hits.push(s, inside, [lane, triangle, height.to_bits()]);
            }

            let sheet_done = strictly | (word & entry::REST).equals(0);
            self.testing.push(s, live & !sheet_done, [lane, place + 1, x, z]);
            let onward = live & sheet_done & word.has(entry::MORE);
            if onward.any() {
                let settled = inside & word.has(entry::CLEAR) & height.le(self.ceiling(s, lane));
                self.entering.push(s, onward & !settled, [lane, next_header(place, word), x, z]);
            }
        }
    }

    /// One hit at a time, as a lane may have several in a round.
    #[inline(always)]
    fn keep_best_hits(&mut self, hits: &mut Queue<'_, 3>, found: &mut Found<'_>) {
        let (len, [lanes, triangles, heights]) = (hits.restart(), &hits.columns);
        self.any_hit |= len > 0;
        // Cutting the slices to one length leaves one bounds check a hit.
        let (best_heights, records, ceiling) = (&mut *found.height, self.records, self.ceiling);
        let best_triangles = &mut found.triangle[..best_heights.len()];
        let (slopes_x, slopes_z) =
            (&mut found.slope_x[..best_heights.len()], &mut found.slope_z[..best_heights.len()]);
        for ((&lane, &triangle), &height) in lanes[..len].iter().zip(&triangles[..len]).zip(&heights[..len]) {
            let (lane, hit) = (lane as usize, (f32::from_bits(height), triangle));
            let best = (best_heights[lane], best_triangles[lane]);
            if best.0.is_nan() || outranks(hit, best, ceiling.map_or(f32::INFINITY, |ceiling| ceiling[lane]))
            {
                (best_heights[lane], best_triangles[lane]) = hit;
                [slopes_x[lane], slopes_z[lane]] = records[triangle as usize].slopes;
            }
        }
    }
}

/// The place just past the sheet that holds the entry `word`, which is at `place`.
#[inline(always)]
fn next_header<I: Ints>(place: I, word: I) -> I {
    place + ((word & entry::REST) >> entry::REST_SHIFT) + 1
}
