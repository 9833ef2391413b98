//! One character's whole move, a stride at a time, in scalar code. It is also the reference.

use glam::Vec3;

use super::body::{Body, Met, Stance, plan};
use super::motions::{Advanced, Footing};
use crate::math::{clamp, lesser};

/// The longest move in plan, and along y, in radii.
pub(super) const MAX_MOVE: f32 = 1024.0;
/// More strides than the longest move needs.
const MAX_STRIDES: usize = 8 * MAX_MOVE as usize;

impl Body<'_> {
    pub(super) fn advance(&self, [position, wish]: [[f32; 3]; 2]) -> Advanced {
        let (feet, wish) = (Vec3::from(position), Vec3::from(wish));
        if !(feet.is_finite() && wish.is_finite()) {
            return Advanced::unmoved(position, Footing::Invalid);
        }
        let limit = MAX_MOVE * self.radius;
        let share = lesser(f64::from(limit) / plan(wish).as_dvec2().length(), 1.0) as f32;
        self.resume(self.begin(feet, wish.y), (wish * share).with_y(clamp(wish.y, -limit, limit)))
    }

    /// The next stride of a move, and what is then left of it.
    #[inline]
    pub(super) fn split(&self, left: Vec3, held: bool) -> (Vec3, Vec3) {
        let length = if held { plan(left).length() } else { left.length() };
        let stride = if length > self.stride { left * (self.stride / length) } else { left };
        (stride, left - stride)
    }

    /// Makes what is left of a move. Even a move of zero takes one stride, which settles the character.
    pub(super) fn resume(&self, mut stance: Stance, mut left: Vec3) -> Advanced {
        let mut met = Met::default();
        for _ in 0..MAX_STRIDES {
            let (held, last) = (stance.is_held(left.y), stance);
            let (wish, rest) = self.split(left, held);
            stance = match self.slide(&last, wish, &mut met) {
                Some(next) => next,
                None if self.penetration(last.feet).is_none() => self.blocked(&last, wish, &mut met),
                None => {
                    let Some(feet) = self.pushed_out(last.feet) else {
                        return Advanced::unmoved(last.feet.into(), Footing::Stuck);
                    };
                    met.wall = true;
                    let freed = self.begin(feet, wish.y);
                    self.slide(&freed, wish, &mut met).unwrap_or(freed)
                }
            };
            // The stride that leaves the ground has spent none of its fall.
            let has_left_ground = held && !stance.is_held(0.0);
            left = if has_left_ground { rest.with_y(left.y) } else { rest };
            // A stride that changed nothing would be repeated exactly.
            if left == Vec3::ZERO || (stance.feet == last.feet && stance.is_held(left.y) == held) {
                break;
            }
        }
        stance.answer(met)
    }

    /// What remains of a stride that found no free place: its part along y, or else its part in plan.
    fn blocked(&self, from: &Stance, wish: Vec3, met: &mut Met) -> Stance {
        met.wall |= plan(wish) != glam::Vec2::ZERO;
        if from.is_held(wish.y) || wish.y == 0.0 {
            return *from;
        }
        self.slide(from, Vec3::Y * wish.y, met).unwrap_or_else(|| {
            let level = self.slide(&Stance::airborne(from.feet), wish.with_y(0.0), met).unwrap_or(*from);
            // One that cannot fall is wedged, and must be able to jump out.
            let is_wedged = wish.y < 0.0 && level.footing != Footing::Grounded;
            met.ceiling |= wish.y > 0.0;
            if is_wedged { Stance { footing: Footing::Grounded, ground: None, ..level } } else { level }
        })
    }
}
