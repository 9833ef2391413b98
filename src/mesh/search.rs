//! The kernel's search of the bins' lists.
//!
//! Lanes need different numbers of tests, so the search goes in rounds: every waiting lane tests its next
//! triangle, and those that are not done are packed together for the next round (stream compaction). Vectors
//! stay full, and a round's cache misses overlap.

use super::barycentric::{clamp_height, height_in, height_in_sliver};
use super::index::{HEADER, PlanIndex, bin, entry};
use super::inside::{Edges, by_exact_weights};
use super::record::Record;
use super::storage::TriangleMesh;
use crate::batch::{Found, Points, gather_ceilings};
use crate::math::greater;
use crate::simd::{
    Floats, Ints, MAX_WIDTH, Mask, NAN, Owners, Queue, Scratch, Simd, prefetch, step, touch_each,
};

/// The rule that picks between floors: the highest at or below the ceiling; failing that, the lowest; of
/// equals, the first.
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
    /// Whether reads of the mesh repay a prefetch. A lone point has nothing to do while it waits.
    #[inline(always)]
    pub(super) fn prefetches<S: Simd, const ROOM: usize>(&self) -> bool {
        ROOM > 1 && size_of_val(&self.records[..]) > S::NEAR_CACHE
    }

    #[inline(always)]
    pub(super) fn search<'a, S: Simd, const ROOM: usize>(
        s: S,
        (meshes, far): (impl Owners<'a, Self>, bool),
        Wanted { floors, overhead }: Wanted<'_>,
        open: Open<'_>,
        points: &Points<'_>,
        found: &mut Found<'_>,
    ) {
        let len = open.x.len();
        let mut room = Scratch::<14, ROOM>::new();
        let [e0, e1, e2, e3, t0, t1, t2, t3, h0, h1, h2, entries, stacked_lanes, stacked_places] =
            room.lanes((len + MAX_WIDTH).max(TAIL_ROOM).min(ROOM));
        let mut search = Search {
            meshes,
            far,
            ceiling: points.ceiling,
            floors,
            passed_over: false,
            any_hit: false,
            entering: Queue::new([e0, e1, e2, e3]),
            testing: Queue::new([t0, t1, t2, t3]),
        };
        step!(s, search.open_bins(s, open, Queue::new([&mut *h0, &mut *h1, &mut *h2, &mut *entries])));
        let (mut hits, entries) = (Queue::new([h0, h1, h2]), bytemuck::must_cast_slice_mut(entries));
        // The lanes with several sheets, and where their lists start, in case they must go again.
        let mut stacked = Queue::new([stacked_lanes, stacked_places]);
        if points.ceiling.is_some() && overhead {
            for at in s.vectors(search.entering.len) {
                let [lane, place, ..] = search.entering.read(s, at);
                stacked.push_first(s, (search.entering.len - at).min(S::WIDTH), [lane, place]);
            }
        }

        // Sheets above the ceiling are passed over. Only lanes that then have no floor go again, for the
        // lowest.
        let mut pass_over = true;
        loop {
            while search.entering.len + search.testing.len > 0 {
                if S::WIDTH == 1 || search.entering.len + search.testing.len > tail::<S>() {
                    step!(s, search.enter_sheets(s, found.height, pass_over));
                    step!(s, search.fetch_entries(s, entries));
                } else {
                    step!(s, search.fetch_whole_sheets(s, (found.height, pass_over), entries));
                }
                step!(s, search.test_entries(s, entries, &mut hits));
                search.keep_best_hits(&mut hits, found);
            }
            if !(std::mem::take(&mut pass_over) && search.passed_over && overhead) {
                break;
            }
            step!(s, search.queue_floorless(s, &stacked, points, found.height));
        }
    }
}

/// The search's *tail* begins when at most this many lanes are left. A round takes as long with one lane as
/// with a vector full, so from then on a lane tests whole sheets at once.
const fn tail<S: Simd>() -> usize {
    match S::WIDTH {
        1 => 0,
        width @ ..8 => width,
        _ => 8,
    }
}

/// A lane of the tail takes no further sheet in a round once it has so many tests.
const TAIL_TESTS: usize = 6;
/// The most tests that it can then have, with a spare vector.
const TAIL_SPARE: usize = TAIL_TESTS + entry::MOST + MAX_WIDTH;
/// The least room in a queue. Every call clears it, so a short batch pays for more.
const TAIL_ROOM: usize = 64;
/// Set in the place of a lane that is at an entry, among those at headers.
const WITHIN: u32 = 1 << 31;

/// Which floors a search must find.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a> {
    /// For each lane, a height under which a floor may be passed over.
    pub(crate) floors: Option<&'a [f32]>,
    /// Without it, a lane with no floor under its ceiling gets any floor above it, or none.
    pub(crate) overhead: bool,
}

impl Wanted<'_> {
    pub(super) const ALL: Self = Self { floors: None, overhead: true };
}

/// The points that need a search: some lanes of the block, or all of them in order.
pub(super) struct Open<'a> {
    pub(super) lanes: Option<&'a [u32]>,
    pub(super) bins: &'a [u32],
    pub(super) x: &'a [f32],
    pub(super) z: &'a [f32],
}

struct Search<'a, M> {
    meshes: M,
    /// Whether reads of the mesh repay a prefetch.
    far: bool,
    ceiling: Option<&'a [f32]>,
    floors: Option<&'a [f32]>,
    /// Whether any lane has skipped a sheet above its ceiling.
    passed_over: bool,
    /// Whether any lane has a floor yet. Until one has, the best heights need not be gathered.
    any_hit: bool,
    /// Lane, place in the lists, x and z of the lanes at a sheet's header, and of those at an entry.
    entering: Queue<'a, 4>,
    testing: Queue<'a, 4>,
}

impl<'m, M: Owners<'m, TriangleMesh>> Search<'_, M> {
    /// Words of each lane's lists.
    #[inline(always)]
    fn lists(mesh: &TriangleMesh) -> &[u32] {
        &mesh.index.lists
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
                let point = [x.as_float_bits(), z.as_float_bits()];
                let [bin, _] =
                    PlanIndex::find_in_split_bin(s, (self.meshes, lane), TriangleMesh::index, grid, point);
                self.open_bin(s, [lane, s.live(at, len).select(bin, 0), x, z], &mut descending);
            }
        }
    }

    #[inline(always)]
    fn open_bin<S: Simd>(&mut self, s: S, [lane, bin, x, z]: [S::I; 4], descending: &mut Queue<'_, 4>) {
        let word = self.meshes.words(
            s,
            lane,
            #[inline(always)]
            |mesh| &mesh.index.bins,
            bin,
        );
        let (kind, row) = (word & bin::KIND, [lane, word & bin::OFFSET, x, z]);
        if self.far {
            self.meshes.prefetch(s, lane, Self::lists, word & bin::OFFSET);
        }
        self.testing.push(s, kind.equals(bin::SHEET), row);
        if kind.equals(bin::STACK).any() {
            self.entering.push(s, kind.equals(bin::STACK), row);
        }
        if kind.equals(bin::SPLIT).any() {
            descending.push(s, kind.equals(bin::SPLIT), row);
        }
    }

    /// Sends the `stacked` lanes that found no floor at or below their ceilings back to the start of their
    /// lists.
    #[inline(always)]
    fn queue_floorless<S: Simd>(&mut self, s: S, stacked: &Queue<'_, 2>, points: &Points<'_>, best: &[f32]) {
        for at in s.vectors(stacked.len) {
            let [lane, place] = stacked.read(s, at);
            let floorless =
                s.live(at, stacked.len) & !s.gather(best, lane).le(gather_ceilings(s, self.ceiling, lane));
            if floorless.any() {
                let (x, z) = (s.gather(points.x, lane), s.gather(points.z, lane));
                self.entering.push(s, floorless, [lane, place, x.to_bits(), z.to_bits()]);
            }
        }
    }

    /// Sends each lane at a header into that sheet or a later one. Its search ends if the sheet is below its
    /// best floor.
    #[inline(always)]
    fn enter_sheets<S: Simd>(&mut self, s: S, best: &[f32], pass_over: bool) {
        while self.entering.len > 0 {
            let len = self.entering.restart();
            for at in s.vectors(len) {
                let [lane, place, x, z] = self.entering.read(s, at);
                let [[top, bottom, first, _]] = self.meshes.records(
                    s,
                    lane,
                    #[inline(always)]
                    |mesh| bytemuck::must_cast_slice(Self::lists(mesh)),
                    place,
                );
                let (mut wanted, ceiling, first) =
                    (s.live(at, len), gather_ceilings(s, self.ceiling, lane), first.to_bits());
                if let Some(floors) = self.floors {
                    wanted = wanted & !top.lt(s.gather(floors, lane));
                }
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
        let [far_lanes, places, ..] = self.testing.rows(if self.far { self.testing.len } else { 0 });
        let meshes = || far_lanes.iter().map(|&lane| self.meshes.of(lane as usize));
        touch_each(meshes().zip(places).map(|(mesh, &at)| Self::lists(mesh).get(at as usize)));
        for at in s.vectors(self.testing.len) {
            let [lanes, places, ..] = self.testing.read(s, at);
            let words = self.meshes.words(s, lanes, Self::lists, places);
            s.store_int(entries, at, words);
            if self.far {
                for (word, &lane) in entries[at..][..S::WIDTH].iter().zip(&far_lanes[at..]) {
                    let floats = self.meshes.of(lane as usize).floats();
                    // A record may straddle two cache lines.
                    let first = (word & entry::TRIANGLE) as usize * Record::FLOATS as usize;
                    prefetch(floats, first);
                    prefetch(floats, first + 8);
                }
            }
        }
        for part in [0, Record::FLOATS - 1] {
            let place = |word: u32| ((word & entry::TRIANGLE) * Record::FLOATS + part) as usize;
            touch_each(meshes().zip(&*entries).map(|(mesh, &word)| mesh.floats().get(place(word))));
        }
    }

    /// The tail's fetch: gives as many lanes as there is room for a row for each entry of their next few sheets.
    #[inline(always)]
    fn fetch_whole_sheets<S: Simd>(&mut self, s: S, (best, pass_over): (&[f32], bool), entries: &mut [u32]) {
        let within = self.testing.restart();
        for at in s.vectors(within) {
            let [lane, place, x, z] = self.testing.read(s, at);
            self.entering.push_first(s, (within - at).min(S::WIDTH), [lane, place | WITHIN, x, z]);
        }
        let (meshes, mut left, mut len) = (self.meshes, self.entering.len, 0);
        let [lanes, places, xs, zs] = self.entering.rows(left);
        while left > 0 && len + TAIL_SPARE <= entries.len() {
            left -= 1;
            let (lane, mut place, enough) = (lanes[left] as usize, places[left], len + TAIL_TESTS);
            let (lists, ceiling) =
                (Self::lists(meshes.of(lane)), self.ceiling.map_or(f32::INFINITY, |ceiling| ceiling[lane]));
            let floor = self.floors.map_or(f32::NEG_INFINITY, |floors| floors[lane]);
            let floor = if best[lane] <= ceiling { greater(best[lane], floor) } else { floor };
            let (start, mut is_overhead) = (len, false);
            loop {
                if place & WITHIN == 0 {
                    let [top, bottom] = [0, 1].map(|word| f32::from_bits(lists[place as usize + word]));
                    if top < floor {
                        break;
                    } else if len >= enough {
                        // Its last test sends it on to this header.
                        (entries[len - 1], self.testing.columns()[1][len - 1]) =
                            (entries[len - 1] | entry::MORE, place - 1);
                        break;
                    }
                    (place, is_overhead) = (place + HEADER, pass_over & (bottom > ceiling));
                    self.passed_over |= is_overhead;
                }
                let first = (place & !WITHIN) as usize;
                let count = ((lists[first] & entry::REST) >> entry::REST_SHIFT) as usize + 1;
                for at in s.vectors(count) {
                    s.store_int(entries, len + at, s.load_int(lists, first + at) & entry::TRIANGLE);
                }
                len += if is_overhead { 0 } else { count };
                if lists[first] & entry::MORE == 0 {
                    break;
                }
                place = (first + count) as u32;
            }
            let [rows, _, row_xs, row_zs] = self.testing.columns();
            for at in s.vectors((len - start).max(1)) {
                s.store_int(rows, start + at, s.splat_int(lane as u32));
                s.store_int(row_xs, start + at, s.splat_int(xs[left]));
                s.store_int(row_zs, start + at, s.splat_int(zs[left]));
            }
        }
        (self.entering.len, self.testing.len) = (left, len);
    }

    /// Tests each lane against its entry's triangle, and queues the lane, triangle and height of each hit.
    #[inline(always)]
    fn test_entries<S: Simd>(&mut self, s: S, entries: &[u32], hits: &mut Queue<'_, 3>) {
        let (len, meshes) = (self.testing.restart(), self.meshes);
        for at in s.vectors(len) {
            let ([lane, place, x, z], word) = (self.testing.read(s, at), s.load_int(entries, at));
            let (point, triangle) = ([x.as_float_bits(), z.as_float_bits()], word & entry::TRIANGLE);
            let (record, live) =
                (meshes.records(s, lane, TriangleMesh::floats, triangle * Record::FLOATS), s.live(at, len));
            let edges = Edges::new(point, record);
            let (inside, strictly) = edges.inside(s, (meshes, lane), triangle, live);

            // At width one a miss skips the division. A wider vector nearly always has a hit, so it does not
            // ask.
            let mut height = s.splat(NAN);
            if S::WIDTH > 1 || inside.any() {
                height = height_in(record, edges.weights());
                let slivers = inside & Record::are_slivers(record);
                if slivers.any() {
                    let [exact] =
                        by_exact_weights(s, (meshes, lane), point, triangle, slivers, height_in_sliver);
                    height = slivers.select(exact, height);
                }
                height = clamp_height(record, height);
                hits.push(s, inside, [lane, triangle, height.to_bits()]);
            }

            let sheet_done = strictly | (word & entry::REST).equals(0);
            self.testing.push(s, live & !sheet_done, [lane, place + 1, x, z]);
            let onward = live & sheet_done & word.has(entry::MORE);
            if onward.any() {
                let settled =
                    inside & word.has(entry::CLEAR) & height.le(gather_ceilings(s, self.ceiling, lane));
                self.entering.push(s, onward & !settled, [lane, next_header(place, word), x, z]);
            }
        }
    }

    /// One hit at a time, as a lane may have several in a round.
    #[inline(always)]
    fn keep_best_hits(&mut self, hits: &mut Queue<'_, 3>, found: &mut Found<'_>) {
        let len = hits.restart();
        let [lanes, triangles, heights] = hits.rows(len);
        self.any_hit |= len > 0;
        // Cutting the slices to one length leaves one bounds check a hit.
        let (best_heights, meshes, ceiling) = (&mut *found.height, self.meshes, self.ceiling);
        let best_triangles = &mut found.triangle[..best_heights.len()];
        let (slopes_x, slopes_z) =
            (&mut found.slope_x[..best_heights.len()], &mut found.slope_z[..best_heights.len()]);
        for ((&lane, &triangle), &height) in lanes.iter().zip(triangles).zip(heights) {
            let (lane, hit) = (lane as usize, (f32::from_bits(height), triangle));
            let best = (best_heights[lane], best_triangles[lane]);
            if best.0.is_nan() || outranks(hit, best, ceiling.map_or(f32::INFINITY, |ceiling| ceiling[lane]))
            {
                (best_heights[lane], best_triangles[lane]) = hit;
                [slopes_x[lane], slopes_z[lane]] = meshes.of(lane).records[triangle as usize].slopes;
            }
        }
    }
}

/// The place just past the sheet that holds the entry `word`, which is at `place`.
#[inline(always)]
fn next_header<I: Ints>(place: I, word: I) -> I {
    place + ((word & entry::REST) >> entry::REST_SHIFT) + 1
}
