//! Collects a line's nearest intersections.
//!
//! A search *offers* every intersection that it finds, in any order. They are kept sorted by `t` and then by
//! triangle, so the answer does not depend on how the search went.

use super::line::Line;
use crate::math::greater;

/// A place where a line meets the ground.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Intersection {
    /// Along the line, or [`Intersection::BURIED`].
    pub(crate) t: f64,
    pub(crate) triangle: u32,
    /// Exactly on an edge of its triangle or patch. All that share the edge give the same `t`, and count as
    /// one.
    pub(crate) on_edge: bool,
}

impl Intersection {
    /// The `t` of a start on or under a grid, which comes before any other.
    pub(crate) const BURIED: f64 = f64::NEG_INFINITY;

    #[inline]
    pub(crate) fn is_buried(&self) -> bool {
        self.t == Self::BURIED
    }

    #[inline]
    pub(super) fn is_before(&self, other: &Self) -> bool {
        (self.t, self.triangle) < (other.t, other.triangle)
    }

    #[inline]
    fn shares_edge(&self, other: &Self) -> bool {
        self.on_edge && other.on_edge && self.t == other.t
    }
}

/// The nearest intersections so far.
pub(crate) struct Intersections<'a> {
    kept: &'a mut [Intersection],
    len: usize,
    /// The line's reach until `kept` is full, and then the `t` of its last.
    reach: f64,
    /// Any one intersection will do.
    any: bool,
    /// More intersections than `kept` holds are found a page at a time. These are the last of the earlier
    /// pages, and their last on an edge, so that none is reported twice.
    passed: [Option<Intersection>; 2],
}

impl<'a> Intersections<'a> {
    /// Keeps as many as `room` holds, which is at least one.
    #[inline(always)]
    pub(crate) fn nearest(line: &Line, room: &'a mut [Intersection]) -> Self {
        Self { kept: room, len: 0, reach: line.reach, any: false, passed: [None; 2] }
    }

    /// Keeps the nearest alone. With `any`, it is done at the first that is offered.
    #[inline(always)]
    pub(crate) fn first(line: &Line, room: &'a mut [Intersection; 1], any: bool) -> Self {
        Self { any, ..Self::nearest(line, room) }
    }

    /// Forgets what is kept, so that another search finds the intersections that come after it.
    pub(crate) fn next_page(&mut self, line: &Line) {
        let last_on_edge = self.kept().iter().rfind(|intersection| intersection.on_edge).copied();
        self.passed = [self.kept().last().copied(), last_on_edge.or(self.passed[1])];
        (self.len, self.reach) = (0, line.reach);
    }

    #[inline(always)]
    pub(crate) fn kept(&self) -> &[Intersection] {
        &self.kept[..self.len]
    }

    /// No intersection before this `t` is wanted, except a buried start.
    #[inline(always)]
    pub(crate) fn from(&self) -> f64 {
        self.passed[0].map_or(0.0, |last| greater(last.t, 0.0))
    }

    /// No intersection after this `t` is wanted. It may be below [`from`](Self::from), and even minus
    /// infinity.
    #[inline(always)]
    pub(crate) fn reach(&self) -> f64 {
        self.reach
    }

    #[inline(always)]
    pub(crate) fn is_done(&self) -> bool {
        self.any && self.len > 0
    }

    /// Takes any `t`, and ignores one that is behind the origin or out of reach.
    #[inline(always)]
    pub(crate) fn offer(&mut self, t: f64, triangle: u32, on_edge: bool) {
        if t >= 0.0 && t <= self.reach {
            self.keep(Intersection { t, triangle, on_edge });
        }
    }

    #[inline]
    pub(crate) fn offer_buried(&mut self, triangle: u32) {
        self.keep(Intersection { t: Intersection::BURIED, triangle, on_edge: false });
    }

    #[inline(always)]
    fn keep(&mut self, intersection: Intersection) {
        match &mut *self.kept {
            [only] if self.passed[0].is_none() => {
                if self.len == 0 || intersection.is_before(only) {
                    (*only, self.len, self.reach) = (intersection, 1, intersection.t);
                }
            }
            _ => self.insert(intersection.t, intersection.triangle, intersection.on_edge),
        }
    }

    #[inline(never)]
    fn insert(&mut self, t: f64, triangle: u32, on_edge: bool) {
        let ([last, last_on_edge], intersection) = (&self.passed, Intersection { t, triangle, on_edge });
        if last.is_some_and(|last| !last.is_before(&intersection))
            || last_on_edge.is_some_and(|last| last.shares_edge(&intersection))
        {
            return;
        }
        // An insertion sort. It starts from the slot of a twin on the same edge, or else a free one, or else
        // the last.
        let mut slot = match self.kept().iter().position(|kept| kept.shares_edge(&intersection)) {
            Some(twin) => twin,
            None => self.len.min(self.kept.len() - 1),
        };
        if slot == self.len {
            self.len += 1;
        } else if !intersection.is_before(&self.kept[slot]) {
            return;
        }
        while slot > 0 && intersection.is_before(&self.kept[slot - 1]) {
            self.kept[slot] = self.kept[slot - 1];
            slot -= 1;
        }
        self.kept[slot] = intersection;
        if self.len == self.kept.len() {
            self.reach = self.kept[self.len - 1].t;
        }
    }
}
