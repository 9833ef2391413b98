//! A branch-and-bound search for the first thing that a sphere touches.
//!
//! Pieces are ordered by one number, their *rank*: the travel before the contact or, for those touched from
//! the start, minus the reciprocal of their distance, which puts the nearest first at any scale. Ties go to
//! the lowest triangle number, and among a patch's facets to the least corners, so the answer depends neither on the
//! order of the offers nor on what was skipped.

use glam::DVec3;

use super::sphere::{Contact, SHORT, Sphere};
use super::triangle::{LEAST_RADIUS, LEAST_WIDTH, Triangle};
use crate::batch::Bounds;
use crate::math::{greater, lesser, magnitude, widen};

pub(crate) struct Search {
    pub(in crate::collide) sphere: Sphere,
    /// The reciprocal of the direction, for slab tests.
    per_unit: DVec3,
    /// [`Sphere::slack`].
    slack: f64,
    /// The [`margin`] of the whole ground.
    room: f64,
    /// The winner's rank, or the length while there is none.
    pub(in crate::collide) limit: f64,
    winner: Option<(Contact, [DVec3; 3])>,
}

impl Search {
    /// Runs `offer`, which must offer every piece within `bounds` that the sphere may touch first.
    pub(crate) fn within(bounds: Bounds, sphere: Sphere, offer: impl FnOnce(&mut Self)) -> Option<Contact> {
        let [low, high] = stretched(bounds.min, bounds.max, sphere.stretch);
        sphere.near([low, high], |sphere| {
            Self::run(sphere, margin(low - sphere.centre, magnitude(high - low)), offer)
        })
    }

    /// `room` is the [`margin`] of all the pieces, if [`swept_box`](Self::swept_box) is used.
    pub(crate) fn run(sphere: Sphere, room: f64, offer: impl FnOnce(&mut Self)) -> Option<Contact> {
        let (per_unit, slack) = (sphere.direction.recip(), sphere.slack());
        let mut search = Self { sphere, per_unit, slack, room, limit: sphere.length, winner: None };
        offer(&mut search);
        search.winner.map(|(contact, _)| contact)
    }

    /// A box around the part of the path that is still of interest, with room for every rounding, in the ground's
    /// own coordinates.
    #[inline]
    pub(crate) fn swept_box(&self) -> Bounds {
        let Sphere { centre, direction, radius, stretch, .. } = self.sphere;
        let end = centre + direction * self.reach();
        let room = 1.001 * radius + self.room + 1e-6 * (centre.abs() + end.abs());
        let (low, high) = (centre.min(end) - room, centre.max(end) + room);
        let (low, high) = if stretch == DVec3::ONE { (low, high) } else { (low / stretch, high / stretch) };
        let [min, max] = [low.min(high), low.max(high)].map(|corner| corner.as_vec3().into());
        Bounds { min, max }
    }

    /// Whether what is left of the path is [`SHORT`].
    #[inline]
    pub(crate) fn is_short(&self) -> bool {
        self.reach() <= self.sphere.radius * f64::from(SHORT)
    }

    /// Whether a piece of this rank could still win.
    #[inline]
    pub(crate) fn wants(&self, rank: f64) -> bool {
        rank <= self.limit
    }

    /// A rank that nothing in the box beats, or `None` if nothing in it can win.
    #[inline]
    pub(crate) fn rank_box(&self, min: [f32; 3], max: [f32; 3]) -> Option<f64> {
        let [low, high] = stretched(min, max, self.sphere.stretch).map(|corner| corner - self.sphere.centre);
        let margin = margin(low, magnitude(high - low));
        let (direction, radius) = (self.sphere.direction, self.sphere.radius + margin);
        let mut travel = self.sphere.enter_box(low - radius, high + radius, self.per_unit, self.reach())?;
        // The box grown by the radius has square corners, which a large sphere misses by far. Newton's method
        // on the distance to the true box tightens the bound; that distance is convex, so no step passes the
        // contact.
        for _ in 0..2 {
            let centre = direction * travel;
            let towards = centre.max(low).min(high) - centre;
            let (distance, closing) = (towards.length(), towards.dot(direction));
            if distance <= radius {
                travel = if travel > 0.0 { travel } else { rank_at_start(distance - margin) };
                break;
            } else if closing <= 0.0 {
                return None;
            }
            travel += (distance - radius) * distance / closing;
        }
        self.wants(travel).then_some(travel)
    }

    /// A rank that nothing within `error` of a triangle beats, or `None` if nothing there can win.
    #[inline]
    pub(in crate::collide) fn rank_near(&self, corners: [DVec3; 3], error: f64) -> Option<f64> {
        self.rank(&Triangle::new(corners, self.sphere.centre), error)
    }

    #[inline]
    pub(crate) fn offer_triangle(&mut self, number: u32, corners: [DVec3; 3]) {
        self.offer_facet(number, corners.map(|corner| corner * self.sphere.stretch), 0.0);
    }

    /// Offers a triangle that stands for a surface within `error` of it.
    #[inline]
    pub(in crate::collide) fn offer_facet(&mut self, number: u32, corners: [DVec3; 3], error: f64) {
        let shape = Triangle::new(corners, self.sphere.centre);
        let Some(rank) = self.rank(&shape, 0.0) else { return };
        let order = |number: u32, corners: [DVec3; 3]| (number, corners.map(|corner| corner.to_array()));
        if rank == self.limit
            && self.winner.is_some_and(|(winner, own)| order(winner.triangle, own) <= order(number, corners))
        {
            return;
        }
        let (Sphere { centre, direction, radius, up, .. }, travel) = (self.sphere, greater(rank, 0.0));
        let nearest = shape.nearest(direction * travel);
        // A moving sphere that would only graze the facet, by less than its slack, passes it.
        let core = radius - self.slack - lesser(error, radius / 256.0);
        if self.sphere.surely_reaches(nearest.point, core)
            || shape.entry(direction, core, f64::INFINITY).is_some()
        {
            let side = if self.sphere.is_moving() { -direction } else { up };
            let (point, normal) =
                (centre + nearest.point, shape.normal_towards(direction * travel, &nearest, side));
            let contact = Contact { travel, gap: nearest.distance, point, normal, triangle: number };
            (self.limit, self.winner) = (rank, Some((contact, corners)));
        }
    }

    /// The rank of a triangle that is thickened by `error`, or `None` if it cannot win.
    #[inline]
    fn rank(&self, shape: &Triangle, error: f64) -> Option<f64> {
        let radius = self.sphere.radius + error;
        let mut travel = shape.entry(self.sphere.direction, radius, self.reach())?;
        if let Some([low, high]) = shape.confines(radius) {
            travel = greater(travel, self.sphere.enter_box(low, high, self.per_unit, self.reach())?);
        }
        let rank =
            if travel > 0.0 { travel } else { rank_at_start(shape.nearest(DVec3::ZERO).distance - error) };
        self.wants(rank).then_some(rank)
    }

    /// The travel that is still of interest.
    #[inline]
    pub(in crate::collide) fn reach(&self) -> f64 {
        greater(self.limit, 0.0)
    }
}

/// The least and the greatest corner of a box after a stretch, which may mirror it.
#[inline]
fn stretched(min: [f32; 3], max: [f32; 3], stretch: DVec3) -> [DVec3; 2] {
    let (first, last) = (widen(min) * stretch, widen(max) * stretch);
    [first.min(last), first.max(last)]
}

/// A distance that covers the rounding of any triangle within `size` of `point`, given relative to the
/// centre.
#[inline]
pub(in crate::collide) fn margin(point: DVec3, size: f64) -> f64 {
    2.0 * LEAST_RADIUS * magnitude(point) + 4.0 * LEAST_WIDTH * size
}

#[inline]
fn rank_at_start(distance: f64) -> f64 {
    -1.0 / greater(distance, 0.0)
}

/// Removes the least rank, the first of equals, and gives it with its index: a selection sort, a step at a
/// time, since a search seldom wants more than the first few.
#[inline]
pub(crate) fn take_least(ranks: &mut [Option<f64>]) -> Option<(usize, f64)> {
    let present = ranks.iter().enumerate().filter_map(|(index, rank)| Some((index, (*rank)?)));
    let least = present.reduce(|least, next| if next.1 < least.1 { next } else { least })?;
    ranks[least.0] = None;
    Some(least)
}
