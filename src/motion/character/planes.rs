//! The walls that one stride has met, as half-planes in plan, and the move that they allow.

use glam::Vec2;

/// The most times that a stride is turned before it is given up.
pub(super) const MAX_TURNS: usize = 8;

/// Allows the moves whose part along the unit `normal` is at least `least`.
#[derive(Clone, Copy, Default)]
pub(super) struct Plane {
    pub(super) normal: Vec2,
    pub(super) least: f32,
}

#[derive(Default)]
pub(super) struct Planes {
    list: [Plane; MAX_TURNS],
    len: usize,
}

impl Planes {
    pub(super) fn add(&mut self, plane: Plane) {
        self.list[self.len] = plane;
        self.len += 1;
    }

    /// How many of them face much the same way.
    pub(super) fn times_met(&self, normal: Vec2) -> usize {
        self.list[..self.len].iter().filter(|plane| plane.normal.dot(normal) > 0.99).count()
    }

    /// The allowed move that is nearest to `wish`: the wish itself, a slide along one plane, or the corner of two.
    /// There are so few that all are tried, which unlike relaxation is exact in a sharp corner.
    pub(super) fn nearest(&self, wish: Vec2, tolerance: f32) -> Option<Vec2> {
        let planes = &self.list[..self.len];
        let slides = planes.iter().map(|plane| wish + plane.normal * (plane.least - plane.normal.dot(wish)));
        let corners = planes.iter().enumerate().flat_map(|(index, a)| {
            planes[..index].iter().map(move |b| {
                (a.normal.perp() * b.least - b.normal.perp() * a.least) / a.normal.perp_dot(b.normal)
            })
        });
        let allowed = |by: &Vec2| {
            by.is_finite() && planes.iter().all(|plane| plane.normal.dot(*by) >= plane.least - tolerance)
        };
        let moves = [wish].into_iter().chain(slides).chain(corners).filter(allowed);
        moves.reduce(
            |best, next| if next.distance_squared(wish) < best.distance_squared(wish) { next } else { best },
        )
    }
}
