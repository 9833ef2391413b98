//! One stride: try a place, add the plane of what is in the way, and solve again.
//!
//! No sweep is needed. A stride is shorter than the radius, and the body is free at both of its ends. Each try is the
//! wish projected onto planes, so it gains on the wish and is no longer: a steady push cannot make a body shake.

use glam::{DVec3, Vec2, Vec3};

use super::answers::{Contact, Footing};
use super::body::Body;
use super::place::{Gait, Obstacle, Scene, Stance};
use crate::collide::Planes;
use crate::collide::body::Cylinder;
use crate::math::{greater, lesser};
use crate::motion::survey::{at_height, plan};

/// The most places that one stride tries.
const TURNS: usize = 8;
/// The share of the skin that is left of any stride's gap once its end has been rounded.
pub(super) const SETTLED_GAP: f32 = 0.375;
/// Halvings of a stride that find a ceiling to within the skin.
const BISECTIONS: usize = 8;

/// What a move has run into.
#[derive(Clone, Copy, Default)]
pub(super) struct Met {
    pub(super) wall: bool,
    pub(super) ceiling: bool,
    pub(super) contact: Option<Contact>,
}

impl Met {
    pub(super) fn add(&mut self, &Obstacle { normal, face, slope, .. }: &Obstacle<'_>) {
        *if normal == Vec3::NEG_Y { &mut self.ceiling } else { &mut self.wall } = true;
        // What has come through a resting body's axis is on no side of it, and bears down on it.
        let normal = if normal == Vec3::ZERO { Vec3::NEG_Y } else { normal };
        let normal = slope.map_or(normal, |slope| at_height(-slope.slopes, 1.0).normalize_or(Vec3::Y));
        self.contact = Some(Contact {
            normal: (normal + 0.0).into(),
            layer: face.layer,
            object: face.shape.object(face.triangle),
        });
    }
}

impl<'a> Scene<'a, '_> {
    /// Where a stride toward `goal` ends, or `None` if no free place was found.
    pub(super) fn slide(
        &mut self,
        from: &Stance<'a>,
        goal: Vec3,
        gait: Gait,
        met: &mut Met,
    ) -> Option<Stance<'a>> {
        // A turned stride aims at the whole skin but may settle for half, which rounding cannot deny it.
        let is_settling = matches!(gait, Gait::Settling { .. });
        match self.place(from, goal, gait, self.body.skin * if is_settling { SETTLED_GAP } else { 0.875 }) {
            Ok(stance) => Some(stance),
            Err(obstacle) => self.turn(from, (goal, gait), obstacle, met),
        }
    }

    #[inline(never)]
    fn turn(
        &mut self,
        from: &Stance<'a>,
        (goal, gait): (Vec3, Gait),
        mut obstacle: Obstacle<'a>,
        met: &mut Met,
    ) -> Option<Stance<'a>> {
        let (Body { radius, slope, skin, .. }, asked) = (self.body, goal - from.feet);
        let is_settling = matches!(gait, Gait::Settling { .. });
        let longest = if is_settling { radius + 2.0 * skin } else { asked.length() };
        let (mut planes, mut wish, mut by, mut rest) = (Planes::default(), asked, asked, None);
        let (mut contours, mut tried) = (planes, Vec3::NAN);
        let solve = |planes: Planes, wish: Vec3| {
            let nearest = |planes: Planes| planes.nearest_within(wish.as_dvec3(), longest.into());
            Some(nearest(planes).or_else(|| nearest(planes.relaxed(0.45 * f64::from(skin))))?.as_vec3())
        };
        for _ in 1..TURNS {
            let mut least = obstacle.normal.dot(by) + obstacle.depth;
            if by.y > 0.0 && obstacle.slope.is_none() {
                (obstacle.normal, least) = self.overhead(from, by, (obstacle.normal, least));
            }
            met.add(&obstacle);
            planes.add(obstacle.normal.as_dvec3(), least.into());
            if obstacle.normal.y > 0.0 {
                // Pushing into a slope does not hold a fall up.
                contours.add(obstacle.normal.with_y(0.0).as_dvec3(), 0.0);
                wish = contours.nearest(asked.as_dvec3())?.as_vec3();
                rest = Some((Footing::Sliding, obstacle.slope));
            }
            by = solve(if rest.is_some() { planes.with(DVec3::NEG_Y, 0.0) } else { planes }, wish)?;
            if let Some((footing, _)) = &mut rest
                && let Some(crease) = planes.wedge(by.as_dvec3(), f64::from(2.0 * skin), slope.into())
            {
                // It walks along the gully that holds it up, and climbs only if its push leads off neither side. Near the
                // limit it only stays, or it would climb and slip.
                let (crease, fall) = (crease.as_vec3(), Vec3::Y * asked.y);
                let lead = |contours: Planes| {
                    let level = plan(contours.nearest(asked.as_dvec3())?.as_vec3());
                    Some(at_height(if level.length() < longest / 1024.0 { plan(asked) } else { level }, 0.0))
                };
                let push = lead(contours)?;
                (wish, *footing) =
                    (fall + crease * (crease.dot(push) - crease.y * asked.y), Footing::Grounded);
                by = solve(planes, wish)?;
                // A pit has several gullies, and the sides that count are those of the one that it takes.
                let sides =
                    planes.touched(by.as_dvec3(), f64::from(skin / 8.0)).filter(|normal| normal.y > 0.0);
                let sides =
                    sides.fold(Planes::default(), |sides, normal| sides.with(normal.with_y(0.0), 0.0));
                if by.y > 0.8 * slope * plan(by).length()
                    || by.dot(push) <= 0.0
                    || by.dot(lead(sides)?) <= 0.0
                {
                    let sunk = solve(planes.with(DVec3::NEG_Y, 0.0), fall)?;
                    (wish, by) =
                        (fall, if -sunk.y > slope * plan(sunk).length() { sunk } else { Vec3::ZERO });
                }
            }
            // What is left of a push into a corner is rounding, and what is left of a fall into a pit is the skin. A slide
            // that loses no height may be crossing the gaps at a pit's two sides.
            let least_move = match rest {
                Some((Footing::Sliding, _)) if by.y > -skin / 64.0 => 2.0 * skin,
                Some(_) => lesser(skin, longest / 8.0),
                None => lesser(skin, longest) / 64.0,
            };
            if !is_settling && rest.is_none() && by.dot(wish) <= 0.0 {
                // Going back to its gap may cost a short stride more than it gains along a wall. It then spends half the gain.
                let along = planes.unmoved().nearest(wish.as_dvec3())?.as_vec3();
                if along.length() > longest / 8.0 {
                    by = along + (by - along) * (0.5 * along.dot(wish) / (along - by).dot(wish));
                }
            }
            let is_still = !is_settling && (by.dot(wish) <= 0.0 || by.length() < least_move);
            // A push into a corner must not hold a fall up either, so the fall is then tried alone.
            let is_wedged = matches!(rest, Some((Footing::Grounded, _)));
            if is_still && !is_wedged && asked.y < 0.0 && plan(asked) != Vec2::ZERO {
                return self.slide(from, from.feet.with_y(goal.y), gait, met);
            }
            // A plane that changed nothing would be met again, as by an axis that is inside a wall.
            if std::mem::replace(&mut tried, by) == by && !is_still {
                return None;
            }
            let placed =
                if is_still { Ok(*from) } else { self.place(from, from.feet + by, gait, skin / 2.0) };
            match (placed, rest) {
                (Ok(stance), Some((footing, ground))) if stance.footing != Footing::Grounded => {
                    return Some(Stance {
                        footing,
                        ground: ground.filter(|_| footing == Footing::Sliding),
                        ..stance
                    });
                }
                (Ok(stance), _) => return Some(stance),
                (Err(next), _) => obstacle = next,
            }
        }
        None
    }

    /// The plane of a wall that a rising body meets. One that would drive it back by more than it rises is a ceiling,
    /// and one that drives it back at all leans over it.
    fn overhead(&mut self, from: &Stance<'a>, by: Vec3, (normal, least): (Vec3, f32)) -> (Vec3, f32) {
        let Body { radius, height, skin, .. } = self.body;
        let is_covered = plan(normal) == -plan(by).normalize_or_zero() && least.abs() <= skin;
        if is_covered || least > greater(by.y, skin) {
            let (centre, head) = (plan(from.feet), from.feet.y + height);
            let low = head - self.body.chamfer();
            let mut is_free = |rise: f32| {
                self.beside_head(Cylinder { centre, radius, low, high: head + rise + skin }).is_none()
            };
            if !is_free(by.y) {
                let mut range = Vec2::new(0.0, by.y);
                for _ in 0..BISECTIONS {
                    let middle = range.element_sum() * 0.5;
                    range[usize::from(!is_free(middle))] = middle;
                }
                return (Vec3::NEG_Y, -range.x);
            }
        }
        if least > skin { (normal.with_y(-least / by.y).normalize_or(Vec3::Y), 0.0) } else { (normal, least) }
    }
}
