//! What a body's cone rests on, and whether its feet can stand there.

use glam::{Vec2, Vec3};

use super::body::Body;
use super::place::{Gait, Scene};
use crate::batch::{CLAMPED, Detail};
use crate::collide::body::{Cone, Cylinder, Face, Floor, Support, Touch};
use crate::math::{greater, lesser};
use crate::motion::survey::{at_height, plan};

/// How often a look ahead follows one steep face onto the next.
const LOOKS: usize = 3;

impl<'a> Scene<'a, '_> {
    /// Lowers the cone from the top of a cylinder. Treads are measured from where the ground's `dip` takes the feet.
    #[inline]
    pub(super) fn floor(
        &mut self,
        (feet, dip): (Vec3, f32),
        within @ Cylinder { high, .. }: Cylinder,
        (gait, ledge): (Gait, f32),
    ) -> Floor<'a> {
        let Body { radius, step, slope, cone: side, depth, skin, .. } = self.body;
        let within = Cylinder { low: feet.y - depth - 4.0 * skin, ..within };
        let cone = Cone {
            slope,
            tolerance: skin / 2.0,
            span: [f32::NEG_INFINITY, high],
            step: feet.y + dip + step + skin,
        };
        let mut floor = self.lower(within, cone);
        // The gap differs between gaits, so it must not decide whether an edge is stood on. Settling neither loses one that
        // a stride took, nor takes one that it left, however the place was rounded.
        let is_settling = matches!(gait, Gait::Settling { .. });
        let reach = radius + skin * if is_settling { 1.0 / 16.0 } else { 3.0 / 16.0 };
        if let Some(Support { touch, height, offset, .. }) = floor.support
            && offset.length() > reach
            && if is_settling { height > feet.y + skin } else { touch == Touch::Edge && height <= ledge }
        {
            floor = self.lower(Cylinder { radius: reach + skin / 16.0, ..within }, cone);
        }
        // Hysteresis: a body keeps what its last move left it on, though rounding its place has let a rival win.
        if is_settling
            && let Some(best) = floor.support
            && (best.height - feet.y).abs() > skin
            && (-side - 5.0 * skin..=2.0 * skin).contains(&(best.rank - feet.y))
        {
            let level = self.lower(within, Cone { span: [feet.y - skin, feet.y + skin], ..cone }).support;
            floor.support = level
                .filter(|level| level.touch != Touch::Steep && level.rank >= best.rank - skin / 2.0)
                .or(floor.support);
        }
        floor
    }

    /// The edge that a stride has taken the tip over, as if the cone were still on it. Its top does not tell which way it runs.
    #[inline(never)]
    pub(super) fn ledge_passed(&mut self, feet: Vec3, by: Vec2, high: f32) -> Option<Support<'a>> {
        let Body { radius, slope, cone, skin, .. } = self.body;
        let within = Cylinder { centre: plan(feet), radius, low: feet.y - cone, high };
        let cone = Cone { slope, tolerance: 0.0, span: [feet.y + skin, high], step: f32::NEG_INFINITY };
        let edge = self.lower(within, cone).support.filter(|edge| edge.touch == Touch::Edge)?;
        Some(Support { tip: edge.tip + edge.slopes.dot(by), offset: Vec2::ZERO, ..edge })
    }

    /// The cone passes over a face that it would touch above its span, as that is a wall. It is a little narrower than the
    /// cylinder, so that rounding cannot leave a face to neither test.
    #[inline(always)]
    fn lower(&mut self, within: Cylinder, cone: Cone) -> Floor<'a> {
        let (mut floor, within) =
            (Floor::NONE, Cylinder { radius: within.radius - self.body.skin / 16.0, ..within });
        self.near.floor(&within, &cone, &mut floor);
        if self.kind.clamps {
            self.lower_beyond(&within, &cone, &mut floor);
        }
        floor
    }

    /// Ground that a grid extends beyond its border has no triangles, and meets only the tip.
    #[inline(never)]
    fn lower_beyond(&self, within: &Cylinder, cone: &Cone, floor: &mut Floor<'a>) {
        let (view, Vec3 { x, y, z }) =
            (self.kind.survey.ground, self.origin + at_height(within.centre, within.high));
        let found = view.sample_point(x, z, y, Detail::Face).filter(|(ground, _)| ground.triangle == CLAMPED);
        floor.offer(found.filter(|(ground, _)| ground.height <= y || floor.support.is_none()).map(
            |(ground, slot)| {
                let ((layer, shape), slopes) = (view.owner(slot), Vec2::new(ground.slope_x, ground.slope_z));
                cone.on_tip(ground.height - self.origin.y, slopes, Face { shape, layer, triangle: CLAMPED })
            },
        ));
    }

    /// What the feet stand on, if anything. A steep face that levels out within a step of the tip, such as a stair's
    /// nose or a stone's flank, is a ledge: a small cone, lowered just beyond the rim, finds its top.
    pub(super) fn standing(&mut self, support: Support<'a>, mut centre: Vec2) -> Option<Support<'a>> {
        if support.touch != Touch::Steep {
            return Some(support);
        }
        let Body { slope, look_ahead, skin, .. } = self.body;
        let (radius, highest) = (0.6 * look_ahead, support.height + slope * look_ahead + skin);
        let (low, high) = (support.height - slope * radius, highest + slope * radius);
        let cone =
            Cone { slope, tolerance: skin / 2.0, span: [f32::NEG_INFINITY, high], step: f32::NEG_INFINITY };
        let mut last = support;
        for _ in 0..LOOKS {
            centre += last.offset + last.slopes.normalize_or_zero() * (0.8 * radius);
            let within = Cylinder { centre, radius, low, high };
            last = self.lower(within, cone).support.filter(|top| top.height <= highest)?;
            // The cone has passed over any face that goes on rising there.
            if self.near.wall(Cylinder { low: high, high: high + skin, ..within }).is_some() {
                return None;
            }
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

    /// Whether an edge has a wall so close behind it that it is no foothold, as where one storey is set back by a hair.
    #[inline]
    pub(super) fn is_shallow(&mut self, edge: &Support<'a>, centre: Vec2, feet: f32) -> bool {
        let Body { radius, step, slope, skin, .. } = self.body;
        let (depth, distance) = (Cone::FOOTHOLD * radius, edge.offset.length());
        edge.touch == Touch::Edge && distance > radius - depth && {
            let low = greater(lesser(edge.height, feet) + step, edge.height + slope * depth) + 2.0 * skin;
            let centre = centre + edge.offset * (1.0 + 0.5 * depth / distance);
            self.near.wall(Cylinder { centre, radius: 0.5 * depth, low, high: low + skin }).is_some()
        }
    }
}
