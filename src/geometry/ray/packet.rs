//! Rays that go through a grid or a mesh together, so that their waits for memory overlap.

use std::ops::Range;

use super::intersections::{Intersection, Intersections};
use super::line::Line;
use crate::batch::{Amount, Bounds, MAX_RADIUS, Rays};
use crate::simd::{Engine, Floats, Mask, Simd, dispatch};

/// The most rays in a packet. A set of its lanes is a `u32`, with a bit for each.
pub(crate) const PACKET: usize = 32;

/// A window on a batch of rays, and what has been found for those in it.
pub(crate) struct Packet<'a> {
    pub(crate) rays: Rays<'a>,
    /// The part of the batch that is in the packet.
    window: Range<usize>,
    /// Of the whole ground.
    pub(crate) bounds: Bounds,
    /// Any one intersection will do, as for a sight line.
    pub(crate) any: bool,
    pub(crate) invalid: u32,
    /// The lanes to search: valid rays with no radius. A search takes out those that it leaves to be cast
    /// singly.
    pub(crate) searched: u32,
    /// The valid lanes that have a radius.
    pub(crate) spheres: u32,
    /// The lanes that have their line in `lines` and an intersection in `nearest`.
    pub(crate) hit: u32,
    pub(crate) lines: [Line; PACKET],
    pub(crate) nearest: [Intersection; PACKET],
}

/// A vector of a packet's rays.
pub(crate) struct RayVector<F> {
    pub(crate) origin: [F; 3],
    /// If it is the difference of two ends, it is rounded and may overflow.
    pub(crate) direction: [F; 3],
    pub(crate) length: F,
    pub(crate) radius: F,
}

impl<F: Floats> RayVector<F> {
    #[inline(always)]
    pub(crate) fn load<S: Simd<F = F>>(s: S, rays: &Rays<'_>, at: usize) -> Self {
        let zero = s.splat(0.0);
        let (mut origin, mut direction) = ([zero; 3], [zero; 3]);
        for axis in 0..3 {
            origin[axis] = s.load(rays.origin[axis], at);
            direction[axis] = s.load(rays.aim[axis], at) - if rays.ends_at_aim { origin[axis] } else { zero };
        }
        Self {
            origin,
            direction,
            length: load_amount(s, rays.length, at),
            radius: load_amount(s, rays.radius, at),
        }
    }
}

#[inline(always)]
fn load_amount<S: Simd>(s: S, amount: Amount<'_>, at: usize) -> S::F {
    match amount {
        Amount::Same(value) => s.splat(value),
        Amount::Each(values) => s.load(values, at),
    }
}

impl<'a> Packet<'a> {
    #[inline]
    pub(crate) fn new(rays: Rays<'a>, bounds: Bounds, any: bool) -> Self {
        let (lines, nearest) = ([Line::default(); PACKET], [Intersection::default(); PACKET]);
        Self { rays, window: 0..0, bounds, any, invalid: 0, searched: 0, spheres: 0, hit: 0, lines, nearest }
    }

    /// Starts on at most [`PACKET`] lanes of the batch, and sorts out which to search.
    pub(crate) fn start(&mut self, engine: Engine, window: Range<usize>) {
        (self.window, self.invalid, self.searched, self.spheres, self.hit) = (window, 0, 0, 0, 0);
        dispatch!(engine, |s| self.classify(s));
    }

    /// [`Ray::is_valid`](crate::Ray::is_valid), a vector at a time.
    #[inline(always)]
    fn classify<S: Simd>(&mut self, s: S) {
        for at in s.vectors(self.len()) {
            let (RayVector { origin, direction, length, radius }, zero) = (self.load(s, at), s.splat(0.0));
            let (mut valid, mut moves) =
                (length.ge(zero) & radius.ge(zero) & radius.le(s.splat(MAX_RADIUS)), s.mask(0));
            for axis in 0..3 {
                let aim = s.load(self.rays.aim[axis], self.window.start + at);
                valid = valid & origin[axis].is_finite() & aim.is_finite();
                moves = moves | !direction[axis].eq(zero);
            }
            // Lanes past the end of the batch load zeros, which do not move.
            self.invalid |= (s.live(at, self.len()) & !(valid & moves)).bits() << at;
            self.searched |= (valid & moves & radius.eq(zero)).bits() << at;
            self.spheres |= (valid & moves & radius.gt(zero)).bits() << at;
        }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.window.len()
    }

    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, s: S, at: usize) -> RayVector<S::F> {
        RayVector::load(s, &self.rays, self.window.start + at)
    }

    /// Makes a searched lane's line, for the exact tests.
    #[inline(always)]
    pub(crate) fn set_line(&mut self, lane: usize) {
        self.lines[lane].set(&self.rays.lane(self.window.start + lane), &self.bounds);
    }

    /// Keeps what a search found for a lane, unless it has something nearer.
    #[inline(always)]
    pub(crate) fn keep(&mut self, lane: usize, intersections: &Intersections<'_>) {
        if let [found] = intersections.kept()
            && (self.hit >> lane & 1 == 0 || found.is_before(&self.nearest[lane]))
        {
            self.nearest[lane] = *found;
            self.hit |= 1 << lane;
        }
    }
}
