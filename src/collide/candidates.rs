//! Pieces that a filter has let through, to be given the exact test in order of promise.

use super::convex::Convex;
use super::exact::search::Search;
use super::filter::{ERROR, Filter};
use crate::math::{greater, lesser};
use crate::simd::{Floats, Ints, MAX_WIDTH, Mask, Portable, Scalar, Simd};

type Four = <Portable as Simd>::F;

/// The low bits of a key.
const INDEX: u32 = MAX_WIDTH as u32 - 1;

/// Up to [`MAX_WIDTH`] pieces, each with a lower bound: on the travel before the contact or, below zero, on
/// the gap at the start.
#[derive(Clone, Copy)]
pub(crate) struct Candidates {
    /// Each bound with its index in its low bits, so that a minimum finds both with no branch. Infinite for none.
    keys: [f32; MAX_WIDTH],
    pushed: u32,
    /// The least bound of those that there was no room for.
    dropped: f32,
}

/// It is lowered by more than its index can raise it.
#[inline(always)]
fn key<F: Floats>(bound: F, index: F::I) -> F {
    let bound = bound.clamp(-1e38, 1e38);
    ((bound - (bound.abs() * (2.0 * ERROR) + 1e-36)).to_bits() & !INDEX | index).as_float_bits()
}

impl Candidates {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self { keys: [f32::INFINITY; MAX_WIDTH], pushed: 0, dropped: f32::INFINITY }
    }

    /// Adds those of the `live` pieces from `at` on that the sphere may touch. `error` bounds how far their
    /// corners are from the true ones, beyond one rounding.
    #[inline(always)]
    pub(crate) fn add<S: Simd>(
        &mut self,
        s: S,
        at: usize,
        search: &Search,
        pieces: &impl Convex<S::F>,
        live: S::M,
        error: f32,
    ) {
        let filter = search.filter(s);
        let found = Filter { radius: filter.radius + error, ..filter }.approach(pieces, live);
        s.store(
            &mut self.keys,
            at,
            found.may_touch.select(key(found.bound(), s.lane_numbers(at)), f32::INFINITY),
        );
    }

    /// Adds one piece, in place of the least promising if they are full. Gives its index, unless it is that one itself.
    #[inline]
    pub(crate) fn push(&mut self, bound: f32) -> Option<usize> {
        let mut index = self.pushed;
        if index > INDEX {
            let worst = self.extreme(Floats::max);
            self.dropped = lesser(greater(worst, bound), self.dropped);
            index = (bound < worst).then_some(worst.to_bits() & INDEX)?;
        }
        self.keys[index as usize] = key(Scalar.splat(bound), Scalar.splat_int(index)).0;
        self.pushed += 1;
        Some(index as usize)
    }

    /// Removes the most promising piece, unless it can no longer win.
    #[inline]
    pub(crate) fn take(&mut self, search: &Search) -> Option<usize> {
        let best = self.extreme(Floats::min);
        let index = (best.to_bits() & INDEX) as usize;
        self.keys[index] = f32::INFINITY;
        search.wants_bound(best).then_some(index)
    }

    #[inline(always)]
    fn extreme(&self, pick: impl Fn(Four, Four) -> Four) -> f32 {
        let [a, b, c, d] = [0, 4, 8, 12].map(|at| Portable.load(&self.keys, at));
        let [a, b, c, d, ..] = Portable.spill(pick(pick(a, b), pick(c, d))).map(|key| Portable.splat(key));
        Portable.spill(pick(pick(a, b), pick(c, d)))[0]
    }

    /// Whether a piece that there was no room for could still win.
    #[inline]
    pub(crate) fn lacks(&self, search: &Search) -> bool {
        search.wants_bound(self.dropped)
    }
}

impl Search {
    #[inline]
    fn wants_bound(&self, bound: f32) -> bool {
        let limit = if self.limit < 0.0 { -1.0 / self.limit - self.sphere.radius } else { self.limit };
        bound < f32::INFINITY && f64::from(bound) <= limit
    }

    /// What is still of interest of the sphere's path, in every lane.
    #[inline(always)]
    pub(crate) fn filter<S: Simd>(&self, s: S) -> Filter<S::F> {
        let origin = self.sphere.centre.as_vec3();
        let mut rounding = 2.0 * (self.sphere.centre - origin.as_dvec3()).abs().element_sum();
        if self.sphere.stretch != glam::DVec3::ONE {
            rounding += f64::from(ERROR) * self.sphere.centre.abs().element_sum();
        }
        let (direction, reach) = (self.sphere.direction.as_vec3(), self.reach());
        Filter {
            origin: [s.splat(origin.x), s.splat(origin.y), s.splat(origin.z)],
            direction: [s.splat(direction.x), s.splat(direction.y), s.splat(direction.z)],
            reach: s.splat(reach as f32 * (1.0 + ERROR) + f32::MIN_POSITIVE).min(s.splat(f32::MAX)),
            radius: s.splat((self.sphere.radius + rounding) as f32),
        }
    }
}
