//! Spheres through a terrain: each layer answers in its own coordinates, and the first touch wins.

use super::{Layer, Layers};
use crate::lanes::Hit;
use crate::simd::Engine;
use crate::sphere::{Ball, Touch, greater, magnitude, widen};

impl Layers<'_> {
    pub(crate) fn sphere_hit(self, engine: Option<Engine>, ball: Ball) -> Hit {
        let mut best: Option<(Touch, &Layer)> = None;
        self.along(engine, ball, |layer| {
            if let Some(touch) = layer.view().touch(engine, layer.local_ball(ball)) {
                let wins = |(other, owner): &(Touch, &Layer)| {
                    touch.is_before(other) || (!other.is_before(&touch) && layer.id < owner.id)
                };
                if best.as_ref().is_none_or(wins) {
                    best = Some((touch, layer));
                }
            }
            best.map_or(f64::INFINITY, |(touch, _)| touch.travel)
        });
        best.map_or(Hit::MISS, |(touch, layer)| {
            let hit = ball.hit(&touch, layer.view().object(touch.triangle));
            Hit { point: layer.to_world(hit.point), layer: layer.id, ..hit }
        })
    }
}

impl Layer {
    /// A ball in the ground's own coordinates. A centre in a seam lands on the border.
    fn local_ball(&self, ball: Ball) -> Ball {
        let mut centre = ball.centre - widen(self.offset);
        for (axis, end) in self.grid().iter().flat_map(|grid| [grid.x.end, grid.z.end]).enumerate() {
            if ball.centre[2 * axis] <= f64::from(self.reach.max[axis]) && centre[2 * axis] > f64::from(end) {
                centre[2 * axis] = end.into();
            }
        }
        Ball { centre, magnitude: greater(ball.magnitude, magnitude(centre)), ..ball }
    }
}
