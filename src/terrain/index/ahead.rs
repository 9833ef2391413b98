//! Group prefetching: asks for what a queue of pairs will read, before the narrow phase takes the first of them.

use super::pairs::Pairs;
use super::segments::Segments;
use super::tier::Tier;
use crate::simd::{Floats, Ints, Mask, SMALL, Simd, dispatch, step};
use crate::terrain::layers::selection::Layers;

/// The most grid lines that a short segment crosses along an axis.
const SHORT: f32 = 4.0;

impl Layers<'_> {
    /// Hints that the cells under short segments will soon be read. A narrow phase has too few vectors in hand to hide
    /// their cache misses.
    #[inline(never)]
    pub(super) fn prefetch_cells(self, segments: &Segments<'_>, pairs: &Pairs<'_>, tier: &Tier) {
        if !SMALL && segments.has_grids {
            dispatch!(segments.engine, |s| for at in s.vectors(pairs.len) {
                // Pairs are mostly like those before them, and long ones should not pay for this.
                if !step!(s, self.prefetch_under(s, segments, (pairs, at), tier.turned > 0)) {
                    break;
                }
            });
        }
    }

    /// Does so for the vector of pairs at `at`, unless most are long.
    #[inline(always)]
    fn prefetch_under<S: Simd>(
        self,
        s: S,
        segments: &Segments<'_>,
        (pairs, at): (&Pairs<'_>, usize),
        turned: bool,
    ) -> bool {
        let ([lanes, slots, enter, leave], grids) = (pairs.read(s, at), &self.terrain.grids);
        let [[x, _, z, padding], [dx, _, dz, _]] = segments.read(s, lanes);
        let ((tiles, frame), mut ends) = (grids.index.tiles_if(s, slots, turned), [[x; 2]; 2]);
        for (end, along) in ends.iter_mut().zip([enter.as_float_bits(), leave.as_float_bits()]) {
            *end = frame.own_point([x + dx * along, z + dz * along], turned);
        }
        let (words @ [corners @ .., _, _], span) = tiles.words_around(ends, padding / frame.scale);
        let (live, is_short) = (s.live(at, pairs.len), span.le(s.splat(SHORT)));
        let are_short = 2 * (live & is_short).count() >= live.count();
        match (are_short, (live & span.gt(s.splat(1.0))).count() > S::WIDTH / 4) {
            (true, true) => grids.layers.prefetch_tables(s, slots, words),
            (true, false) => grids.layers.prefetch_tables(s, slots, corners),
            (false, _) => {}
        }
        are_short
    }
}
