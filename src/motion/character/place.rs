//! Tries a body at one place: either it stands or hangs there, or something is in the way.
//!
//! Whatever is above its knee is a wall, and must keep out of the cylinder. The cone is lowered onto all that is
//! below. Its feet are at the height of the point that it touches: on the ground under them, or on top of an edge.

use glam::{Vec2, Vec3};

use super::answers::Footing;
use super::body::{Body, Kind};
use crate::batch::{CLAMPED, Detail};
use crate::collide::body::{Cone, Cylinder, Face, Floor, Support, Surroundings, Touch, Wall};
use crate::math::{greater, lesser};
use crate::motion::survey::{at_height, plan};
use crate::shape::Shape;

/// The highest edge over its feet that a body in the air lands on, in radii.
const MOUNT: f32 = 0.28;
/// How often a look ahead follows one steep face onto the next.
const LOOKS: usize = 3;

/// Where a character's feet are, and what they are on.
#[derive(Clone, Copy)]
pub(super) struct Stance<'a> {
    pub(super) feet: Vec3,
    pub(super) footing: Footing,
    pub(super) ground: Option<Support<'a>>,
    /// The highest ground within its radius, which its step is measured from.
    pub(super) tread: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gait {
    /// It finds its footing as a move begins, and does not drop onto the ground if it is about to rise.
    Settling { rises: bool },
    /// It follows the ground.
    Walking,
    /// It goes up or down only as far as it is asked to.
    Flying,
}

/// The body must go `depth` further along a unit normal.
#[derive(Clone, Copy)]
pub(super) struct Obstacle<'a> {
    pub(super) normal: Vec3,
    pub(super) depth: f32,
    pub(super) face: Face<'a>,
    /// What the cone touches, if that is the obstacle.
    pub(super) slope: Option<Support<'a>>,
}

/// A body among its surroundings.
pub(super) struct Scene<'a, 'b> {
    pub(super) kind: &'b Kind<'a>,
    pub(super) body: Body,
    pub(super) near: &'b mut dyn Surroundings<'a>,
    /// The place in the world that all others are relative to.
    pub(super) origin: Vec3,
}

impl Stance<'_> {
    #[inline]
    pub(super) fn airborne(feet: Vec3) -> Self {
        Self { feet, footing: Footing::Airborne, ground: None, tread: feet.y }
    }
}

impl<'a> Scene<'a, '_> {
    /// Walls must be further than the radius by `gap`.
    #[inline]
    pub(super) fn place(
        &mut self,
        from: &Stance<'a>,
        to: Vec3,
        gait: Gait,
        gap: f32,
    ) -> Result<Stance<'a>, Obstacle<'a>> {
        let Body { radius, height, step, snap, slope, cone, skin, .. } = self.body;
        let (by, centre, top, head) =
            (plan(to - from.feet), plan(to), greater(from.feet.y, to.y), to.y + height);
        let climb = slope * by.length();
        let highest = match gait {
            Gait::Flying => top + MOUNT * radius,
            _ => from.tread + step + skin,
        };
        let knee = lesser(greater(highest, top + cone + climb + 2.0 * skin), head - radius / 32.0);
        if let Some(wall) = self.wall(Cylinder { centre, radius: radius + gap, low: knee, high: head }) {
            return Err(self.off_wall(wall, by));
        }
        let Floor { support, tread } = self.floor(centre, [to.y - self.body.depth(), knee], gait);
        let Some(support) = support else { return Ok(Stance::airborne(to)) };
        // How far the faces under the tip explain a change of height. A grid has no ledges at all.
        let rise_of =
            |ground: &Support<'_>| if ground.touch == Touch::Tip { ground.slopes.dot(by) } else { 0.0 };
        let (before, after) = (from.ground.as_ref().map_or(0.0, rise_of), rise_of(&support));
        let is_on_grid = |ground: &Support<'_>| {
            ground.touch == Touch::Tip
                && matches!(ground.face.shape, Shape::Grid(_))
                && ground.face.layer == support.face.layer
        };
        let keeps_to_grid = is_on_grid(&support) && from.ground.as_ref().is_some_and(is_on_grid);
        let [fall, rise] = if keeps_to_grid {
            [-climb, climb]
        } else {
            [lesser(lesser(before, after), 0.0), greater(after, 0.0)]
        };
        let overlap = support.tip - to.y - if matches!(gait, Gait::Settling { .. }) { skin } else { 0.0 };
        let [lowest, highest] = match gait {
            Gait::Walking => [to.y + fall - snap - skin, greater(highest, to.y + rise + skin)],
            Gait::Flying if to.y <= from.feet.y => [to.y - skin, highest + rise],
            Gait::Flying => [if overlap > 0.0 { to.y } else { f32::INFINITY }, highest + rise],
            Gait::Settling { rises } => [
                to.y - climb - if rises { 0.0 } else { skin },
                if overlap > 0.0 { highest } else { to.y + climb + skin },
            ],
        };
        let may_reach =
            support.height + slope * self.body.look_ahead + skin >= lowest && support.height <= highest;
        let ground = may_reach.then(|| self.standing(support, centre)).flatten();
        let mut is_refused = ground.is_none_or(|ground| ground.height > highest);
        if let Some(ground) = ground.filter(|ground| (lowest..=highest).contains(&ground.height)) {
            let above =
                Cylinder { centre, radius: radius + gap, low: head, high: ground.height + height + skin };
            match (ground.height > to.y).then(|| self.near.wall(above)).flatten() {
                None => {
                    let uphill =
                        if ground.touch == Touch::Tip { ground.slopes.length() * radius } else { 0.0 };
                    let tread = greater(tread, ground.height + uphill);
                    return Ok(Stance {
                        feet: to.with_y(ground.height),
                        footing: Footing::Grounded,
                        ground: Some(ground),
                        tread,
                    });
                }
                // A lintel that this stride has come to; else a ceiling, which the ground must not rise into.
                Some(wall) if wall.distance > greater(radius - by.length(), skin) => {
                    return Err(self.off_wall(wall, by));
                }
                Some(_) => is_refused = true,
            }
        }
        match from.ground.filter(|_| gait == Gait::Walking) {
            Some(own) if is_refused => {
                // It keeps to the crease where the new ground takes the cone over from its own.
                let excess = support.tip - (own.rank + own.slopes.dot(by));
                let climbs = support.slopes.dot(by) > 0.0 && excess > -skin;
                (overlap > 0.0 || climbs)
                    .then(|| self.off_slope(support, support.slopes - own.slopes, excess, by))
            }
            _ if overlap <= 0.0 => None,
            _ if gait == Gait::Flying && to.y < from.feet.y => {
                let normal = at_height(-support.slopes, 1.0).normalize_or(Vec3::Y);
                let depth = overlap * normal.y + lesser(skin / 2.0, (to - from.feet).length() / 8.0);
                Some(Obstacle { normal, depth, face: support.face, slope: Some(support) })
            }
            _ => Some(self.off_slope(support, support.slopes, support.tip - to.y, by)),
        }
        .map_or(Ok(Stance::airborne(to)), Err)
    }

    /// The nearest surface within a cylinder, or else the edge of a higher tile over it.
    #[inline]
    fn wall(&mut self, within: Cylinder) -> Option<Wall<'a>> {
        self.near.wall(within).or_else(|| {
            let above = Cylinder { low: within.high, ..within };
            self.kind.survey.cliff((self.near, self.origin), above, (within.low, self.body.skin))
        })
    }

    /// Lowers the cone between two heights.
    #[inline]
    fn floor(&mut self, centre: Vec2, [low, high]: [f32; 2], gait: Gait) -> Floor<'a> {
        let Body { radius, slope, skin, .. } = self.body;
        // Hysteresis: a body that a move has left on its tip is on it still, though its place has been rounded.
        let tolerance = if matches!(gait, Gait::Settling { .. }) { skin } else { skin / 2.0 };
        self.lower(Cylinder { centre, radius, low, high }, Cone { slope, tolerance, ceiling: high })
    }

    /// Ground that a grid extends beyond its border has no triangles, and meets only the tip.
    #[inline]
    fn lower(&mut self, within: Cylinder, cone: Cone) -> Floor<'a> {
        let mut floor = self.near.floor(within, cone);
        if self.kind.clamps {
            let (view, Vec3 { x, y, z }) =
                (self.kind.survey.ground.view(), self.origin + at_height(within.centre, within.high));
            let found =
                view.sample_point(x, z, y, Detail::Face).filter(|(ground, _)| ground.triangle == CLAMPED);
            floor.offer(found.filter(|(ground, _)| ground.height <= y || floor.support.is_none()).map(
                |(ground, slot)| {
                    let ((layer, shape), slopes) =
                        (view.owner(slot), Vec2::new(ground.slope_x, ground.slope_z));
                    cone.on_tip(
                        ground.height - self.origin.y,
                        slopes,
                        Face { shape, layer, triangle: CLAMPED },
                    )
                },
            ));
        }
        floor
    }

    /// What the feet stand on, if anything. A steep face that levels out within a step of the tip, such as a stair's
    /// nose or a stone's flank, is a ledge: a small cone, lowered just beyond the rim, finds its top.
    fn standing(&mut self, support: Support<'a>, mut centre: Vec2) -> Option<Support<'a>> {
        if support.touch != Touch::Steep {
            return Some(support);
        }
        let Body { slope, look_ahead, skin, .. } = self.body;
        let (radius, highest) = (0.6 * look_ahead, support.height + slope * look_ahead + skin);
        let cone = Cone { slope, tolerance: skin / 2.0, ceiling: f32::INFINITY };
        let mut last = support;
        for _ in 0..LOOKS {
            centre += last.offset + last.slopes.normalize_or_zero() * (0.8 * radius);
            let within = Cylinder {
                centre,
                radius,
                low: support.height - slope * radius,
                high: highest + slope * radius,
            };
            last = self.lower(within, cone).support.filter(|top| top.height <= highest)?;
            if last.touch == Touch::Edge || (last.touch == Touch::Tip && last.slopes.length() <= slope) {
                return Some(Support {
                    height: greater(last.height, support.height),
                    touch: Touch::Edge,
                    face: last.face,
                    ..support
                });
            }
        }
        None
    }

    /// A surface that the axis all but touches may be on either side of it, so the way out is the way in.
    fn off_wall(&self, Wall { distance, offset, face }: Wall<'a>, by: Vec2) -> Obstacle<'a> {
        let (normal, depth) = match distance > self.body.skin {
            true => (-offset / distance, self.body.radius + self.body.skin - distance),
            false => (-by.normalize_or_zero(), by.length()),
        };
        Obstacle { normal: at_height(normal, 0.0), depth, face, slope: None }
    }

    /// The level way down a `gradient` by `excess`. Where that says nothing, the way is back to the contour at which
    /// the move began.
    fn off_slope(&self, support: Support<'a>, gradient: Vec2, excess: f32, by: Vec2) -> Obstacle<'a> {
        let (Body { radius, slope, skin, .. }, rate) = (self.body, gradient.length());
        let margin = if by == Vec2::ZERO { skin } else { lesser(skin / 2.0, by.length() / 8.0) };
        let (normal, depth) = if excess > 0.0 && rate > slope / 64.0 {
            let clear =
                if support.touch == Touch::Edge { radius + skin - support.offset.length() } else { radius };
            (-gradient / rate, lesser(excess / rate + margin, clear))
        } else {
            let normal = (-support.slopes).try_normalize().unwrap_or(-by.normalize_or_zero());
            (normal, greater(-normal.dot(by), margin))
        };
        Obstacle { normal: at_height(normal, 0.0), depth, face: support.face, slope: Some(support) }
    }
}
