//! Pieces that a filter has let through, to be given the exact test in order of promise.

use super::convex::Convex;
use super::exact::search::Search;
use super::filter::{ERROR, Filter};
use crate::simd::{Floats, MAX_WIDTH, Mask, Simd, set_bits};

/// Up to [`MAX_WIDTH`] pieces, each with a lower bound: on the travel before the contact or, below zero, on
/// the gap at the start.
#[derive(Clone, Copy)]
pub(crate) struct Candidates {
    bounds: [f32; MAX_WIDTH],
    waiting: u32,
}

impl Candidates {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self { bounds: [0.0; MAX_WIDTH], waiting: 0 }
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
        s.store(&mut self.bounds, at, found.bound());
        self.waiting |= found.may_touch.bits() << at;
    }

    /// Adds one piece after the others, and gives its index if there is room.
    #[inline]
    pub(crate) fn push(&mut self, bound: f32) -> Option<usize> {
        let index = self.waiting.trailing_ones() as usize;
        *self.bounds.get_mut(index)? = bound;
        self.waiting |= 1 << index;
        Some(index)
    }

    /// Removes the most promising piece, unless it can no longer win.
    #[inline]
    pub(crate) fn take(&mut self, search: &Search) -> Option<usize> {
        let nearer =
            |best: usize, next: usize| if self.bounds[next] < self.bounds[best] { next } else { best };
        let best = set_bits(self.waiting).reduce(nearer)?;
        self.waiting ^= 1 << best;
        let limit =
            if search.limit < 0.0 { -1.0 / search.limit - search.sphere.radius } else { search.limit };
        (f64::from(self.bounds[best]) <= limit).then_some(best)
    }
}

impl Search {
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
