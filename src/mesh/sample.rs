//! A block of points against a mesh.
//!
//! Lanes need different numbers of tests, so the block goes round: every waiting lane tests its next triangle,
//! and those that are not done are packed together for the next round. Vectors stay full, and a round's loads
//! overlap.

use super::index::{HEADER, bin, entry};
use super::record::Record;
use super::storage::TriangleMesh;
use crate::batch::{BLOCK, Detail, Found, Points};
use crate::simd::{Engine, Floats, Ints, MAX_WIDTH, Mask, NAN, Queue, Scratch, Simd, dispatch, prefetch};

/// Whether a hit is a better answer than the best so far, whose height is NaN if there is none.
#[inline(always)]
pub(super) fn outranks(
    (height, triangle): (f32, u32),
    (best, best_triangle): (f32, u32),
    ceiling: f32,
) -> bool {
    best.is_nan()
        || if height == best {
            triangle < best_triangle
        } else if best <= ceiling {
            best < height && height <= ceiling
        } else {
            height < best
        }
}

pub(super) struct Search<'a> {
    pub(super) mesh: &'a TriangleMesh,
    pub(super) ceiling: Option<&'a [f32]>,
    /// The best hit so far of each lane.
    pub(super) height: &'a mut [f32],
    triangle: &'a mut [u32],
    slopes: [&'a mut [f32]; 2],
    /// Lane, place in the lists, x and z of the lanes at a sheet's header, and of those at an entry.
    pub(super) entering: Queue<'a, 4>,
    pub(super) testing: Queue<'a, 4>,
    /// The entries that `testing` is at.
    pub(super) entries: &'a mut [u32],
    /// Lane, triangle and height of this round's hits.
    hits: Queue<'a, 3>,
}

impl TriangleMesh {
    pub(crate) fn sample_block(&self, engine: Engine, points: &Points<'_>, found: &mut Found<'_>) {
        if self.is_worth_guessing(engine, points) {
            self.guess_then_search(engine, points, found);
        } else {
            self.search(engine, points, found);
        }
        if points.detail == Detail::Smooth {
            self.smooth(engine, points, found);
        }
    }

    pub(super) fn search(&self, engine: Engine, points: &Points<'_>, found: &mut Found<'_>) {
        found.height[..points.x.len()].fill(NAN);
        if !self.index.is_empty() {
            dispatch!(engine, |s| self.search_with(s, points, found));
        }
    }

    #[inline(always)]
    fn search_with<S: Simd>(&self, s: S, points: &Points<'_>, found: &mut Found<'_>) {
        let Points { x, z, ceiling, .. } = *points;
        let mut scratch = Scratch::<13, { BLOCK + MAX_WIDTH }>::new();
        let [bins, entries, e0, e1, e2, e3, t0, t1, t2, t3, h0, h1, h2] =
            scratch.lanes(x.len().max(Search::LEAST_ROOM) + MAX_WIDTH);
        let bins: &mut [u32] = bytemuck::must_cast_slice_mut(bins);
        let mut search = Search {
            mesh: self,
            ceiling,
            height: found.height,
            triangle: found.triangle,
            slopes: [found.slope_x, found.slope_z],
            entering: Queue::new([e0, e1, e2, e3]),
            testing: Queue::new([t0, t1, t2, t3]),
            entries: bytemuck::must_cast_slice_mut(entries),
            hits: Queue::new([h0, h1, h2]),
        };

        let far = size_of_val(&self.records[..]) > S::NEAR_CACHE;
        for at in s.vectors(x.len()) {
            let top = self.index.top_bin([s.load(x, at), s.load(z, at)]);
            s.store_int(bins, at, top);
            prefetch(x, at + BLOCK);
            prefetch(z, at + BLOCK);
            if far {
                s.prefetch(&self.index.bins, top);
            }
        }
        for at in s.vectors(x.len()) {
            let point = [s.load(x, at), s.load(z, at)];
            let own = s.live(at, x.len()).select(self.index.descend(s, point, s.load_int(bins, at)), 0);
            if far {
                s.prefetch(&self.index.lists, own & bin::OFFSET);
            }
            let row = [s.lane_numbers(at), own & bin::OFFSET, point[0].to_bits(), point[1].to_bits()];
            search.testing.push(s, own.has(bin::SHEET), row);
            if own.has(bin::STACK).any() {
                search.entering.push(s, own.has(bin::STACK), row);
            }
            s.store_int(bins, at, own);
        }

        // Sheets above the ceiling are passed over. Only lanes that then have no floor go again, for the lowest.
        let stacked = search.entering.len > 0;
        for pass_over in [true, false] {
            while search.entering.len + search.testing.len > S::WIDTH {
                search.enter_sheets(s, pass_over);
                search.fetch_entries(s);
                search.test_entries(s);
                search.keep_best_hits();
            }
            search.finish(s, pass_over);
            let Some(ceiling) = ceiling.filter(|_| pass_over && stacked) else { break };
            for at in s.vectors(x.len()) {
                let own = s.load_int(bins, at);
                let floorless = own.has(bin::STACK) & !s.load(search.height, at).le(s.load(ceiling, at));
                if floorless.any() {
                    let row = [
                        s.lane_numbers(at),
                        own & bin::OFFSET,
                        s.load(x, at).to_bits(),
                        s.load(z, at).to_bits(),
                    ];
                    search.entering.push(s, floorless, row);
                }
            }
        }
    }
}

impl Search<'_> {
    /// Sends each lane at a header into that sheet or a later one, or ends its search.
    #[inline(always)]
    fn enter_sheets<S: Simd>(&mut self, s: S, pass_over: bool) {
        while self.entering.len > 0 {
            let len = self.entering.restart();
            for at in s.vectors(len) {
                let [lane, place, x, z] = self.entering.read(s, at);
                let [top, bottom, first, _] =
                    s.gather_quads(bytemuck::must_cast_slice(&self.mesh.index.lists), place);
                let (best, first) = (s.gather(self.height, lane), first.to_bits());
                let mut wanted = s.live(at, len);
                if let Some(ceiling) = self.ceiling {
                    let ceiling = s.gather(ceiling, lane);
                    wanted = wanted & !(top.lt(best) & best.le(ceiling));
                    if pass_over {
                        let overhead = wanted & bottom.gt(ceiling);
                        let next = next_header(place + HEADER, first);
                        self.entering.push(s, overhead & first.has(entry::MORE), [lane, next, x, z]);
                        wanted = wanted ^ overhead;
                    }
                } else {
                    wanted = wanted & !top.lt(best);
                }
                self.testing.push(s, wanted, [lane, place + HEADER, x, z]);
            }
            // A few can wait for the next round's company.
            if self.entering.len < S::WIDTH {
                break;
            }
        }
    }

    #[inline(always)]
    fn fetch_entries<S: Simd>(&mut self, s: S) {
        let (len, lists, records) = (self.testing.len, &self.mesh.index.lists[..], &self.mesh.records[..]);
        let far = size_of_val(records) > S::NEAR_CACHE;
        for at in s.vectors(len) {
            let words = s.gather_int(lists, s.load_int(self.testing.columns[1], at));
            s.store_int(self.entries, at, words);
            if far {
                for word in &self.entries[at..][..S::WIDTH] {
                    // A record may straddle two cache lines.
                    let first = (word & entry::TRIANGLE) as usize * Record::FLOATS as usize;
                    prefetch(self.mesh.floats(), first);
                    prefetch(self.mesh.floats(), first + 8);
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn test_entries<S: Simd>(&mut self, s: S) {
        let len = self.testing.restart();
        for at in s.vectors(len) {
            let ([lane, place, x, z], word) = (self.testing.read(s, at), s.load_int(self.entries, at));
            let (triangle, live) = (word & entry::TRIANGLE, s.live(at, len));
            let contact = self.mesh.contact(s, [x.as_float_bits(), z.as_float_bits()], triangle, live);
            self.hits.push(s, contact.inside, [lane, triangle, contact.height.to_bits()]);
            let sheet_done = contact.strictly | (word & entry::REST).equals(0);
            self.testing.push(s, live & !sheet_done, [lane, place + 1, x, z]);
            let onward = live & sheet_done & word.has(entry::MORE);
            if onward.any() {
                let mut settled = contact.inside & word.has(entry::CLEAR);
                if let Some(ceiling) = self.ceiling {
                    settled = settled & contact.height.le(s.gather(ceiling, lane));
                }
                self.entering.push(s, onward & !settled, [lane, next_header(place, word), x, z]);
            }
        }
    }

    #[inline(always)]
    pub(super) fn keep_best_hits(&mut self) {
        let len = self.hits.restart();
        let [lanes, triangles, heights] = &self.hits.columns;
        let (best_heights, best_triangles) = (&mut *self.height, &mut *self.triangle);
        let best_triangles = &mut best_triangles[..best_heights.len()];
        let [slopes_x, slopes_z] = self.slopes.each_mut().map(|lane| &mut lane[..best_heights.len()]);
        for hit in 0..len {
            let (lane, found) =
                (lanes[..len][hit] as usize, (f32::from_bits(heights[..len][hit]), triangles[..len][hit]));
            let (best, best_triangle) = (&mut best_heights[lane], &mut best_triangles[lane]);
            let ceiling = || self.ceiling.map_or(f32::INFINITY, |ceiling| ceiling[lane]);
            if best.is_nan() || outranks(found, (*best, *best_triangle), ceiling()) {
                (*best, *best_triangle) = found;
                [slopes_x[lane], slopes_z[lane]] = self.mesh.records[found.1 as usize].slopes;
            }
        }
    }
}

/// The place just past the sheet that holds the entry `word`, which is at `place`.
#[inline(always)]
pub(super) fn next_header<I: Ints>(place: I, word: I) -> I {
    place + ((word & entry::REST) >> entry::REST_SHIFT) + 1
}
