//! Finds a bilinear patch's facets with the f32 filter: two splits, or sixteen quads, at a time.

use glam::DVec3;

use super::candidates::Candidates;
use super::convex::Quads;
use super::exact::patch::{BLIND_SPLITS, Deviation, Quad, TOLERANCE, quarter};
use super::exact::search::Search;
use super::filter::ERROR;
use crate::math::magnitude;
use crate::simd::{Engine, Ints, Simd, dispatch};

/// A quad that needs more splits is left to the f64 search, whose bounds stay tight on any shape.
const MAX_SPLITS: u32 = BLIND_SPLITS + 2;

impl Search {
    /// [`offer_patch`](Self::offer_patch), with the same answer.
    pub(crate) fn filter_patch(&mut self, engine: Engine, number: u32, quad: Quad) {
        let size = quad.iter().map(|&corner| magnitude(corner - self.sphere.centre)).sum::<f64>();
        let rounding = f64::from(ERROR) * size + f64::from(f32::EPSILON) * self.sphere.magnitude;
        let (mut deviation, mut splits) = (self.deviation(quad), 0);
        while !self.is_fine(deviation) {
            (deviation, splits) = (deviation.of_quarter(), splits + 1);
        }
        // Where f32 is much coarser than the facets, the filter would let them all through.
        if splits > MAX_SPLITS || rounding > 8.0 * TOLERANCE * self.sphere.radius {
            return self.offer_patch(number, quad);
        }
        self.open_filtered(engine, number, quad, splits, deviation);
    }

    /// Offers the facets that `splits` more splits make of a quad, which have the deviation `fine`.
    fn open_filtered(&mut self, engine: Engine, number: u32, quad: Quad, splits: u32, fine: Deviation) {
        if splits == 0 {
            return self.offer_halves(number, quad, fine);
        }
        // An odd split is made last, where the most bounds are worth having.
        let now = splits.min(2);
        let mut candidates = dispatch!(engine, |s| self.filter_parts(s, quad, now));
        while let Some(index) = candidates.take(self) {
            let (column, row) = (index >> now, index & ((1 << now) - 1));
            let part =
                (0..now).rev().fold(quad, |quad, bit| quarter(quad, [column >> bit & 1, row >> bit & 1]));
            self.open_filtered(engine, number, part, splits - now, fine);
        }
    }

    /// Filters the parts that one or two splits make, numbered by x and then by z.
    #[inline(always)]
    fn filter_parts<S: Simd>(&self, s: S, quad: Quad, splits: u32) -> Candidates {
        let origin = self.sphere.centre.as_vec3().as_dvec3();
        let [c00, c01, c10, c11] = quad.map(|corner: DVec3| (corner - origin).as_vec3());
        let (mut candidates, count, share) =
            (Candidates::new(), 1 << (2 * splits), 1.0 / (1 << splits) as f32);
        let error = ERROR * (c00.abs() + c01.abs() + c10.abs() + c11.abs()).element_sum();
        for at in s.vectors(count) {
            let u = (s.lane_numbers(at) >> splits).to_float() * share;
            let v = (s.lane_numbers(at) & ((1 << splits) - 1)).to_float() * share;
            let (mut x, mut z, mut heights) = ([u, u + share], [v, v + share], [u; 4]);
            for (corner, height) in heights.iter_mut().enumerate() {
                let (u, v) = (x[corner / 2], z[corner % 2]);
                let (near, far) = (u * (c10.y - c00.y) + c00.y, u * (c11.y - c01.y) + c01.y);
                *height = near + v * (far - near);
            }
            for side in 0..2 {
                (x[side], z[side]) = (x[side] * (c11.x - c00.x) + c00.x, z[side] * (c11.z - c00.z) + c00.z);
            }
            candidates.add(s, at, self, &Quads::new(x, z, heights), s.live(at, count), error);
        }
        candidates
    }
}
