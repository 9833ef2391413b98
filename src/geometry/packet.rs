//! Rays that go through a grid or a mesh together, so that their waits for memory overlap.

use std::ops::Range;

use super::intersections::{Intersection, Intersections};
use super::line::Line;
use crate::batch::{Amount, Bounds, LaneSet, MAX_RADIUS, RayBlock};
use crate::math::vector::load;
use crate::simd::{Engine, Floats, Mask, Simd, dispatch};

/// The most rays in a packet. A set of its lanes is a `u32`, with a bit for each.
pub(crate) const PACKET: usize = 32;

/// A window on a batch of rays, and what has been found for those in it.
pub(crate) struct Packet<'a> {
    pub(crate) rays: RayBlock<'a>,
    /// The part of the batch that is in the packet.
    window: Range<usize>,
    /// Of the whole ground.
    pub(crate) bounds: Bounds,
    /// Any one intersection will do, as for a sight line.
    pub(crate) any: bool,
    /// The lanes to search: valid rays with no radius. A search takes out those that it leaves to be cast
    /// singly.
    pub(crate) searched: u32,
    /// The lanes that have an intersection in `nearest`.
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
    pub(crate) fn load<S: Simd<F = F>>(s: S, rays: &RayBlock<'_>, at: usize) -> Self {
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
fn load_amount<S: Simd>(s: S, amount: Amount<&[f32]>, at: usize) -> S::F {
    match amount {
        Amount::Same(value) => s.splat(value),
        Amount::Each(values) => s.load(values, at),
    }
}

/// The lanes of a block, by what must be done for them.
#[derive(Default)]
pub(crate) struct Sorted {
    pub(crate) invalid: LaneSet,
    /// Rays with no radius.
    pub(crate) lines: LaneSet,
    pub(crate) spheres: LaneSet,
}

impl Sorted {
    /// [`Ray::is_valid`](crate::Ray::is_valid), a vector at a time. With `all_spheres`, a lane need not move, and is a
    /// sphere even with no radius.
    pub(crate) fn new(engine: Engine, rays: &RayBlock<'_>, all_spheres: bool) -> Self {
        let mut sorted = Self::default();
        dispatch!(engine, |s| for at in s.vectors(rays.len()) {
            let (RayVector { origin, direction, length, radius }, zero) =
                (RayVector::load(s, rays, at), s.splat(0.0));
            let (live, all_spheres) =
                (s.live(at, rays.len()), s.mask(if all_spheres { u32::MAX } else { 0 }));
            let (mut valid, mut moves) = (
                live & length.ge(zero) & radius.ge(zero) & radius.le(s.splat(MAX_RADIUS)),
                all_spheres | s.mask(if rays.curve.pulls() { u32::MAX } else { 0 }),
            );
            for axis in 0..3 {
                valid = valid & origin[axis].is_finite() & s.load(rays.aim[axis], at).is_finite();
                moves = moves | !direction[axis].eq(zero);
            }
            let (valid, is_sphere) = (valid & moves, all_spheres | radius.gt(zero));
            sorted.invalid.add(at, (live & !valid).bits());
            sorted.lines.add(at, (valid & !is_sphere).bits());
            sorted.spheres.add(at, (valid & is_sphere).bits());
        });
        sorted
    }
}

impl<'a> Packet<'a> {
    #[inline]
    pub(crate) fn new(rays: RayBlock<'a>, bounds: Bounds, any: bool) -> Self {
        let (lines, nearest) = ([Line::default(); PACKET], [Intersection::default(); PACKET]);
        Self { rays, window: 0..0, bounds, any, searched: 0, hit: 0, lines, nearest }
    }

    /// Starts on at most [`PACKET`] lanes of the batch.
    #[inline]
    pub(crate) fn start(&mut self, window: Range<usize>, searched: u32) {
        (self.window, self.searched, self.hit) = (window, searched, 0);
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.window.len()
    }

    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, s: S, at: usize) -> RayVector<S::F> {
        RayVector::load(s, &self.rays, self.window.start + at)
    }

    /// The origins, aims and lengths of a vector of lanes, as they were given.
    #[inline(always)]
    pub(super) fn columns<S: Simd>(&self, s: S, at: usize) -> [S::F; 7] {
        let at = self.window.start + at;
        let ([x, y, z], [a, b, c]) = (load(s, &self.rays.origin, at), load(s, &self.rays.aim, at));
        [x, y, z, a, b, c, load_amount(s, self.rays.length, at)]
    }

    /// Makes a searched lane's line, for the exact tests.
    #[inline(always)]
    pub(crate) fn set_line(&mut self, lane: usize) {
        self.lines[lane].set(&self.rays.lane(self.window.start + lane), &self.bounds);
    }

    /// Keeps what a search found for a lane, unless it has something nearer.
    #[inline(always)]
    pub(crate) fn keep(&mut self, lane: usize, intersections: &Intersections<'_>) {
        intersections.kept().iter().for_each(|found| self.keep_nearer(lane, found));
    }

    /// A multiple of a lane's direction beyond which its hit leaves nothing to find, or a negative one if that is so everywhere.
    #[inline(always)]
    pub(crate) fn reach(&self, lane: usize) -> f32 {
        match self.hit >> lane & 1 == 1 {
            true if self.any => -1.0,
            true => self.nearest[lane].t as f32 + 1e-37,
            false => f32::INFINITY,
        }
    }

    #[inline(always)]
    pub(super) fn keep_nearer(&mut self, lane: usize, found: &Intersection) {
        if self.hit >> lane & 1 == 0 || found.is_before(&self.nearest[lane]) {
            // Field by field, as it was just written.
            let nearest = &mut self.nearest[lane];
            (nearest.t, nearest.triangle, nearest.on_edge) = (found.t, found.triangle, found.on_edge);
            self.hit |= 1 << lane;
        }
    }
}
