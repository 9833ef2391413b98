//! Depenetration: frees a character that begins its move inside something.

use glam::Vec3;

use super::body::{Body, plan};
use crate::Hit;
use crate::math::{greater, lesser};

const MAX_PUSHES: u16 = 16;

impl Body<'_> {
    /// The nearest contact of a character that is in something, and not just resting against it.
    pub(super) fn penetration(&self, feet: Vec3) -> Option<Hit> {
        self.contact(self.capsule(feet, self.skin(feet)), self.radius)
    }

    /// A free place nearby, reached without crossing any surface but a floor that the character was sunk in.
    pub(super) fn pushed_out(&self, mut feet: Vec3) -> Option<Vec3> {
        for push in 1..=MAX_PUSHES {
            let Some(hit) = self.penetration(feet) else { return Some(feet) };
            let (skin, normal) = (self.skin(feet), Vec3::from(hit.normal));
            let capsule = self.capsule(feet, skin);
            let (hip, shoulder) = (capsule.bottom, feet.with_y(capsule.top));
            let is_clear = |from: Vec3, by: Vec3| {
                self.surveyor.cast((from + normal * (skin / 2.0)).into(), (from + by).into()).is_none()
            };
            // Each push leaves more to spare, or a sharp corner would take very many.
            let (depth, level) =
                (self.radius - hit.distance + skin * f32::from(push * push / 2 + 1), plan(normal).length());
            let is_pierced = hit.distance < skin && normal.y.abs() >= level;
            if hit.distance < 0.0 || is_pierced {
                // Under a grid, or sunk in a floor. What has come down on its head must not be climbed through.
                let lift = Vec3::Y * greater(hit.point[1] - feet.y, skin);
                let may_rise = hit.distance < 0.0
                    || (hit.point[1] <= (hip.y + shoulder.y) / 2.0 && is_clear(shoulder, lift));
                feet += may_rise.then_some(lift)?;
                continue;
            }
            let by = match normal.y < 0.0 && level > 0.3 {
                true => normal.with_y(0.0) / level * lesser(depth / level, self.radius),
                false => normal * depth,
            };
            feet += (is_clear(hip, by) && is_clear(shoulder, by)).then_some(by)?;
            if let Some(ground) =
                self.ground_under(feet.with_y(self.ceiling(feet.y - lesser(by.y, 0.0), skin, 0.0)))
            {
                feet.y = greater(feet.y, ground.height);
            }
        }
        None
    }
}
