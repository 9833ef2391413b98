//! The last few lanes of a search.
//!
//! A round takes as long with one lane as with a vector full, and a lane in a crowded bin can need dozens. So
//! these lanes share out the vectors, each testing whole sheets at once.

use super::index::{HEADER, entry};
use super::sample::Search;
use crate::simd::{MAX_WIDTH, Simd};

/// The tests that all stragglers together aim to make in a round. More would be wasted below the first hit.
const TESTS_A_ROUND: usize = 64;

#[derive(Clone, Copy, Default)]
struct Straggler {
    lane: u32,
    place: usize,
    /// The bits of x and z.
    point: [u32; 2],
    at_header: bool,
}

impl Search<'_> {
    /// The least room that the queues need for [`finish`](Self::finish).
    pub(super) const LEAST_ROOM: usize = TESTS_A_ROUND + MAX_WIDTH;

    /// Ends the search of every waiting lane, of which there is at most a vector.
    #[inline(always)]
    pub(super) fn finish<S: Simd>(&mut self, s: S, pass_over: bool) {
        let (mut stragglers, mut count) = ([Straggler::default(); MAX_WIDTH], 0);
        for (queue, at_header) in [(&mut self.entering, true), (&mut self.testing, false)] {
            for row in 0..queue.restart() {
                let [lane, place, x, z] = queue.columns.each_ref().map(|column| column[row]);
                stragglers[count] = Straggler { lane, place: place as usize, point: [x, z], at_header };
                count += 1;
            }
        }
        while count > 0 {
            let share = (TESTS_A_ROUND * S::WIDTH / MAX_WIDTH).div_ceil(count);
            for number in 0..std::mem::take(&mut count) {
                let mut straggler = stragglers[number];
                let goes_on = self.queue_sheets(s, &mut straggler, share, pass_over);
                stragglers[count] = straggler;
                count += usize::from(goes_on);
            }
            self.test_entries(s);
            self.keep_best_hits();
        }
    }

    /// Queues the entries of whole sheets, until there are `share`. Says whether any sheet is left.
    #[inline(always)]
    fn queue_sheets<S: Simd>(
        &mut self,
        s: S,
        straggler: &mut Straggler,
        share: usize,
        pass_over: bool,
    ) -> bool {
        let (lists, lane) = (&self.mesh.index.lists[..], straggler.lane as usize);
        let (best, ceiling) =
            (self.height[lane], self.ceiling.map_or(f32::INFINITY, |ceiling| ceiling[lane]));
        let enough = (self.testing.len + share).min(self.entries.len() - MAX_WIDTH);
        while self.testing.len < enough {
            let mut overhead = false;
            if std::mem::replace(&mut straggler.at_header, true) {
                let [top, bottom] = [0, 1].map(|word| f32::from_bits(lists[straggler.place + word]));
                if top < best && best <= ceiling {
                    return false;
                }
                overhead = pass_over && bottom > ceiling;
                straggler.place += HEADER as usize;
            }
            let first = lists[straggler.place];
            let len = ((first & entry::REST) >> entry::REST_SHIFT) as usize + 1;
            for at in s.vectors(len) {
                let (to, [lanes, _, x, z]) = (self.testing.len + at, &mut self.testing.columns);
                // With no count and no flag, an entry leads nowhere.
                s.store_int(self.entries, to, s.load_int(lists, straggler.place + at) & entry::TRIANGLE);
                s.store_int(lanes, to, s.splat_int(straggler.lane));
                s.store_int(x, to, s.splat_int(straggler.point[0]));
                s.store_int(z, to, s.splat_int(straggler.point[1]));
            }
            self.testing.len += if overhead { 0 } else { len };
            straggler.place += len;
            if first & entry::MORE == 0 {
                return false;
            }
        }
        true
    }
}
