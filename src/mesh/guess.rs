//! A block of points against a mesh with a guide: one test for most lanes, and a search for the rest.

use super::index::hints::{MAP_BITS, NO_GUESS};
use super::inside::Weighed;
use super::record::Record;
use super::storage::TriangleMesh;
use crate::batch::{BLOCK, Detail, Found, Points};
use crate::simd::{
    Engine, Floats, Ints, Lookups, MAX_WIDTH, Mask, NAN, Queue, Scratch, Simd, dispatch, prefetch,
};

impl TriangleMesh {
    /// Whether enough of the first lanes have guesses. In a town on a plain, the town's lanes have none.
    pub(super) fn is_worth_guessing(&self, engine: Engine, points: &Points<'_>) -> bool {
        let (guide, len) = (&self.index.guide[..], points.x.len().min(MAX_WIDTH));
        !guide.is_empty()
            && dispatch!(engine, |s| {
                let mut unguided = 0;
                for at in s.vectors(len) {
                    let top = self.index.top_bin([s.load(points.x, at), s.load(points.z, at)]);
                    let guess = s.gather_int(guide.as_flattened(), top << 2) >> MAP_BITS;
                    unguided += (guess.equals(NO_GUESS) & s.live(at, len)).count();
                }
                3 * unguided <= 2 * len
            })
    }

    pub(super) fn guess_then_search(&self, engine: Engine, points: &Points<'_>, found: &mut Found<'_>) {
        let mut room = Scratch::<4, { BLOCK + MAX_WIDTH }>::new();
        let mut rest = Queue::new(room.lanes(points.x.len() + MAX_WIDTH));
        dispatch!(engine, |s| self.test_guesses(s, points, found, &mut rest));
        if rest.len == 0 {
            return;
        }

        let [lanes, x, z, ceiling] = rest.columns.map(|column| &column[..rest.len]);
        let [x, z, ceiling] = [x, z, ceiling].map(bytemuck::must_cast_slice);
        let mut room = Scratch::<{ Found::LANES }, BLOCK>::new();
        let mut later = Found::new(room.lanes(rest.len));
        self.search(
            engine,
            &Points { x, z, ceiling: points.ceiling.and(Some(ceiling)), ..*points },
            &mut later,
        );
        for (at, &lane) in lanes.iter().enumerate() {
            found.set(lane as usize, Some(later.get(at)));
        }
    }

    /// Answers the lanes that are well inside their guesses, and queues the lane, x, z and ceiling of the others.
    #[inline(always)]
    fn test_guesses<S: Simd>(
        &self,
        s: S,
        points: &Points<'_>,
        found: &mut Found<'_>,
        rest: &mut Queue<'_, 4>,
    ) {
        let (x, z, len) = (points.x, &points.z[..points.x.len()], points.x.len());
        let mut words = Lookups::<1, BLOCK>::new(bytemuck::must_cast_slice(&self.index.guide));
        let mut records = Lookups::<3, BLOCK>::new(self.floats());
        for at in s.vectors(len) {
            words.aim(s, at, self.index.top_bin([s.load(x, at), s.load(z, at)]) << 2);
            words.prefetch_before(s, at);
            prefetch(x, at + BLOCK);
            prefetch(z, at + BLOCK);
        }
        for at in s.vectors(len) {
            let triangle = self.index.guess([s.load(x, at), s.load(z, at)], words.read(s, at)[0]);
            s.store_int(found.triangle, at, triangle);
            records.aim(s, at, triangle * Record::FLOATS);
            records.prefetch_before(s, at);
        }
        for at in s.vectors(len) {
            let (point, record) = ([s.load(x, at), s.load(z, at)], records.read(s, at));
            let (weighed, [_, slope_x, slope_z, _]) = (Weighed::new(point, record), record[2]);
            let guessed = !s.load_int(found.triangle, at).equals(NO_GUESS);
            let right = guessed & weighed.surely_inside() & !weighed.is_sliver();
            s.store(found.height, at, right.select(weighed.clamp(weighed.blend()), NAN));
            if points.detail != Detail::Height {
                s.store(found.slope_x, at, slope_x);
                s.store(found.slope_z, at, slope_z);
            }
            let ceiling = s.load(points.ceiling.unwrap_or(x), at);
            let row = [s.lane_numbers(at), point[0].to_bits(), point[1].to_bits(), ceiling.to_bits()];
            rest.push(s, s.live(at, len) & self.index.contains(point) & !right, row);
        }
    }
}
