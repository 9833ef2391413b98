//! How high a body's head reaches, and what is in its way.

use glam::Vec2;

use super::body::Body;
use super::place::{Gait, Scene};
use crate::collide::body::{Cylinder, Wall};
use crate::math::{greater, lesser};

impl<'a> Scene<'a, '_> {
    /// The top of its head, once its feet have gone `from` one height `to` another, onto ground of these `slopes`.
    ///
    /// Where its height has changed, a stride leaves room over the head for the rounding of its end. Where it has not, it spares
    /// some: levels have doorways of exactly its height, which rounding would else open and close.
    #[inline(always)]
    pub(super) fn crown(&self, gait: Gait, [from, to]: [f32; 2], slopes: Vec2) -> f32 {
        let Body { height, skin, .. } = self.body;
        let (is_level, stooped) = (to <= from + skin / 32.0, height - skin / 32.0);
        match gait {
            Gait::Settling { .. } if is_level => lesser(to, from) + stooped,
            Gait::Settling { .. } => to + stooped,
            Gait::Walking if slopes == Vec2::ZERO && is_level => lesser(to, from) + stooped,
            Gait::Flying if slopes == Vec2::ZERO && to == 0.0 && from == 0.0 => stooped,
            _ => to + (height + skin / 8.0 * (1.0 + slopes.length())),
        }
    }

    /// What a body passes through as its top rises to `high`: all from its shoulders up.
    #[inline(always)]
    pub(super) fn raised(&self, body: Cylinder, high: f32) -> Cylinder {
        Cylinder { low: greater(body.high - self.body.chamfer(), body.low), high, ..body }
    }

    #[inline(always)]
    pub(super) fn beside_head(&mut self, within: Cylinder) -> Option<Wall<'a>> {
        self.near.wall_to_head(within, self.body.chamfer())
    }

    /// What is in the way of a head that rises, and how much nearer that comes for each unit that it rises. The head
    /// keeps the skin's width under a ceiling, as the body does beside a wall.
    #[inline]
    pub(super) fn over_head(&mut self, within: Cylinder) -> Option<(Wall<'a>, f32)> {
        let skin = self.body.skin;
        let higher = self.beside_head(Cylinder { high: within.high + skin, ..within })?;
        let wall = if higher.distance == 0.0 { higher } else { self.beside_head(within)? };
        Some((wall, (wall.distance - higher.distance) / skin))
    }
}
