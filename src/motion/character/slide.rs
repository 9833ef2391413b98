//! One stride: move, find the capsule's nearest contact, add its plane, and solve again.
//!
//! No sweep is needed. A stride is made only if the capsule is free at its end, and it is so short that this
//! capsule overlaps the last. Together they are one free space, so no surface can lie between them.
//!
//! Contacts push only in plan, but for a ceiling that cuts a rise short. So nothing but the feet lifts a character,
//! and it falls no further than it was asked to.

use glam::{Vec2, Vec3};

use super::body::{Body, Met, Stance, plan};
use super::feet::Place;
use super::motions::Footing;
use super::planes::{MAX_TURNS, Plane, Planes};
use crate::Hit;
use crate::math::{greater, lesser};
use crate::motion::foothold::Foothold;

/// A contact that a move in plan opens more slowly than this, for each unit moved, cannot be slid off.
const LEAST_OPENING: f32 = 0.05;

/// A stride that is being solved.
struct Slide<'a> {
    body: &'a Body<'a>,
    from: &'a Stance,
    held: bool,
    skin: f32,
    planes: Planes,
    /// The latest try, in plan and upward.
    by: Vec2,
    rise: f32,
    /// The steep ground that it has met, and how often.
    steep: Option<(Foothold, u8)>,
}

impl Body<'_> {
    /// Where a stride ends, or `None` if no free place was found.
    pub(super) fn slide(&self, from: &Stance, wish: Vec3, met: &mut Met) -> Option<Stance> {
        let (held, skin) = (from.is_held(wish.y), self.skin(from.feet));
        let rise = if held { 0.0 } else { wish.y };
        let mut slide = Slide {
            body: self,
            from,
            held,
            skin,
            planes: Planes::default(),
            by: Vec2::ZERO,
            rise,
            steep: None,
        };
        for turn in 0..MAX_TURNS {
            slide.by = slide.solve(plan(wish))?;
            let plane = match self.place(from, slide.by, slide.rise, held) {
                Place::Steep(ground) => slide.off_steep_ground(ground),
                Place::TooHigh => slide.riser(self.step + skin)?,
                Place::Free(stance) => {
                    // A turned stride aims at the whole gap but may settle for half, which rounding cannot deny it.
                    let gap = if turn == 0 { skin } else { skin / 2.0 };
                    let Some(hit) = slide.contact(&stance, gap) else { return Some(slide.finish(stance)) };
                    let (normal, depth) = (Vec3::from(hit.normal), self.radius + skin - hit.distance);
                    if slide.rise > 0.0 && normal.y < -LEAST_OPENING {
                        met.ceiling = true;
                        slide.duck(normal, depth);
                        continue;
                    }
                    slide.note_slope(&hit);
                    match slide.off_contact(&stance, &hit, depth) {
                        _ if depth <= skin / 16.0 => return Some(slide.finish(stance)),
                        Some(plane) => plane,
                        None if depth <= skin / 2.0 => return Some(slide.finish(stance)),
                        // There is no headroom where the feet have stepped to.
                        None => slide.riser(skin)?,
                    }
                }
            };
            met.wall = true;
            slide.planes.add(plane);
        }
        None
    }
}

impl Slide<'_> {
    /// The move in plan that the planes allow, if it is short enough to be safe.
    fn solve(&self, wish: Vec2) -> Option<Vec2> {
        let (by, radius) = (self.planes.nearest(wish, self.skin / 256.0)?, self.body.radius);
        // What is left of a push into a corner is rounding.
        let by = if by != wish && by.length() < self.skin / 64.0 { Vec2::ZERO } else { by };
        // Within a radius, the new capsule holds the old axis. Further, the two must both be free to be one space.
        let is_near = by.length() <= radius
            || (by.length() <= 1.5 * radius && self.body.penetration(self.from.feet).is_none());
        is_near.then_some(by)
    }

    /// Notes steep ground that the capsule falls against before the feet do.
    fn note_slope(&mut self, hit: &Hit) {
        if self.rise < 0.0 && hit.normal[1] >= LEAST_OPENING && self.steep.is_none() {
            let ground = self.body.ground_under(Vec3::from(hit.point) + Vec3::Y * self.body.stride);
            let is_slope = |ground: &Foothold| {
                self.body.surveyor.is_steep(ground) && ground.height >= hit.point[1] - self.body.stride
            };
            self.steep = ground.filter(is_slope).map(|ground| (ground, 0));
        }
    }

    /// The nearest contact at the stride's end. After a high step, the capsule is drawn out to reach the last one.
    fn contact(&self, to: &Stance, gap: f32) -> Option<Hit> {
        let (body, radius) = (self.body, self.body.radius);
        let (last, mut capsule) = (body.capsule(self.from.feet, self.skin), body.capsule(to.feet, self.skin));
        capsule.bottom.y = lesser(capsule.bottom.y, last.top + radius);
        capsule.top = greater(capsule.top, last.bottom.y - radius);
        body.contact(capsule, radius + gap)
    }

    fn finish(&self, stance: Stance) -> Stance {
        match self.steep {
            Some((ground, _)) if stance.footing == Footing::Airborne && self.rise < 0.0 => {
                Stance { footing: Footing::Sliding, ground: Some(ground), ..stance }
            }
            _ => stance,
        }
    }

    /// Takes the head out of a ceiling, along its normal.
    fn duck(&mut self, normal: Vec3, depth: f32) {
        self.rise = greater(self.rise + normal.y * depth, 0.0);
        let level = plan(normal).length();
        if level >= LEAST_OPENING {
            let normal = plan(normal) / level;
            self.planes.add(Plane { normal, least: normal.dot(self.by) + depth * level });
        }
    }

    /// The plane that takes the latest try `push` further along `normal`. At first it does not drive a character
    /// back past its start, which would make it shake against what it is pressed to.
    fn plane(&self, normal: Vec2, push: f32) -> Plane {
        let (least, may_retreat) =
            (normal.dot(self.by) + push, self.rise < 0.0 || self.planes.times_met(normal) >= 2);
        Plane { normal, least: if may_retreat { least } else { lesser(least, 0.0) } }
    }

    fn off_contact(&self, at: &Stance, hit: &Hit, depth: f32) -> Option<Plane> {
        // An axis that all but touches may be on either side.
        if hit.distance < self.skin {
            return None;
        }
        let (normal, level) = (plan(hit.normal), plan(hit.normal).length());
        if level >= LEAST_OPENING && self.planes.times_met(normal / level) == 0 {
            // Clears the point of contact. That is exact for an edge or an upright wall, and never too much.
            let (reach, up) = (self.body.radius + self.skin, hit.normal[1] * hit.distance);
            return Some(
                self.plane(
                    normal / level,
                    greater(reach * reach - up * up, 0.0).sqrt() - level * hit.distance,
                ),
            );
        }
        // Clears the plane of contact, as the feet follow their ground.
        let opening = normal + self.body.slopes(at.ground.as_ref()) * hit.normal[1];
        let rate = opening.length();
        (rate >= LEAST_OPENING)
            .then(|| self.plane(opening / rate, lesser(depth / rate, self.body.radius / 2.0)))
    }

    fn off_steep_ground(&mut self, ground: Foothold) -> Plane {
        let (slopes, stride) = (Vec2::from(ground.slopes()), self.body.stride);
        let (slope, times) = (slopes.length(), self.steep.map_or(0, |(_, times)| times + 1));
        let downhill = -slopes / slope;
        self.steep = Some((ground, times));
        if !self.held {
            // On a gentle slope a whole fall would be a long slide.
            self.rise = greater(self.rise, -stride * slope);
            let depth = ground.height - (self.from.feet.y + self.rise) + self.skin / 2.0;
            return self.plane(downhill, lesser(depth / slope, 2.0 * stride));
        }
        // It stops at the crease between the two planes. Curved ground has none, so then it keeps to the contour,
        // and at last leans away.
        let own = self.body.slopes(self.from.ground.as_ref());
        let depth = ground.height - (self.from.feet.y + own.dot(self.by));
        let crease = slopes - own;
        if times == 0
            && depth > self.skin / 16.0
            && let Some(normal) = (-crease).try_normalize()
        {
            return self.plane(normal, depth / crease.length() + self.skin);
        }
        Plane { normal: downhill, least: self.by.length() * f32::from(times.saturating_sub(1)) / 8.0 }
    }

    /// The face of the ledge that is in the way, found by a ray at a height above the feet. If that finds none, the
    /// plane faces the move.
    fn riser(&self, above: f32) -> Option<Plane> {
        let (ahead, from) = (self.by.try_normalize()?, self.from.feet + Vec3::Y * above);
        let run = self.by + ahead * self.skin;
        let hit = self.body.surveyor.cast(from.into(), (from + Vec3::new(run.x, 0.0, run.y)).into());
        let face = hit.and_then(|hit| {
            let normal =
                plan(hit.normal).try_normalize().filter(|&normal| self.planes.times_met(normal) == 0)?;
            Some(Plane { normal, least: lesser(normal.dot(plan(hit.point) - plan(from)) + self.skin, 0.0) })
        });
        Some(face.unwrap_or(Plane { normal: -ahead, least: 0.0 }))
    }
}
