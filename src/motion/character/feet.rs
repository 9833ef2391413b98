//! Where the feet come to rest: on the ground, over a crack, or in the air.

use std::array::from_fn;

use glam::{Vec2, Vec3};

use super::body::{Body, Capsule, Stance, plan};
use super::motions::Footing;
use crate::math::{greater, lesser};
use crate::motion::foothold::Foothold;

/// The sines of 0 to 11 sixteenths of a turn. The first eight, each with its cosine four on, are the lines along
/// which a crack is measured.
const SINES: [f32; 12] = {
    let [a, b, c] = [0.382_683_43, std::f32::consts::FRAC_1_SQRT_2, 0.923_879_5];
    [0.0, a, b, c, 1.0, c, b, a, 0.0, -a, -b, -c]
};
const LINES: usize = 8;
/// Looks to each side along a line.
const LOOKS: usize = 8;
/// The looks' spacing in radii. They span the body's width even on a line that is half-way to the next.
const SPACING: f32 = 2.04 / LOOKS as f32;

/// What the feet find at the end of a stride.
pub(super) enum Place {
    Free(Stance),
    /// They would be in ground that is too steep to stand on.
    Steep(Foothold),
    /// A ledge is above the step, but too low for the capsule to meet.
    TooHigh,
}

impl Body<'_> {
    /// What a character stands on as a move begins. Its first stride puts it there.
    pub(super) fn begin(&self, feet: Vec3, dy: f32) -> Stance {
        let skin = self.skin(feet);
        match self.ground_under(feet.with_y(self.ceiling(feet.y, skin, 0.0))) {
            Some(ground) if ground.height >= feet.y - skin && self.is_walkable(&ground, skin) => {
                Stance { feet, ..Stance::on(ground) }
            }
            Some(ground) if ground.height >= feet.y => Stance::airborne(feet.with_y(ground.height)),
            _ if dy > 0.0 => Stance::airborne(feet),
            _ => match self.bridge(plan(feet), [feet.y - skin, feet.y + self.step + skin]) {
                Some(ground) => Stance { feet, ..Stance::on(ground) },
                None => Stance::airborne(feet),
            },
        }
    }

    /// The highest ground at or below a point.
    pub(super) fn ground_under(&self, point: Vec3) -> Option<Foothold> {
        self.surveyor.look_at(point.into()).filter(|ground| ground.height <= point.y)
    }

    fn is_walkable(&self, ground: &Foothold, skin: f32) -> bool {
        let (surveyor, step) = (&self.surveyor, self.step + skin);
        !surveyor.is_steep(ground)
            || surveyor.ledge_height(ground, 2.0 * self.radius, step).is_some_and(|height| height <= step)
    }

    /// The slopes that the feet follow. A steep face that they stand on is part of a ledge, so it has none.
    pub(super) fn slopes(&self, ground: Option<&Foothold>) -> Vec2 {
        ground
            .filter(|ground| !self.surveyor.is_steep(ground))
            .map_or(Vec2::ZERO, |ground| ground.slopes().into())
    }

    /// Moves the feet `by` in plan. They follow the ground if `held`, and else go up by `rise`.
    pub(super) fn place(&self, from: &Stance, by: Vec2, rise: f32, held: bool) -> Place {
        let (skin, mut feet) = (self.skin(from.feet), from.feet + Vec3::new(by.x, rise, by.y));
        let start = greater(from.feet.y, feet.y);
        let found = self.ground_under(feet.with_y(self.ceiling(start, skin, by.length())));
        let [before, after] = [from.ground, found].map(|ground| self.slopes(ground.as_ref()).dot(by));
        let highest = start + greater(greater(before, after), 0.0) + self.step + skin;
        let lowest = match held {
            true => feet.y + lesser(lesser(before, after), 0.0) - self.snap - skin,
            false => feet.y - if rise > 0.0 { 0.0 } else { skin },
        };
        let mut touched = None;
        if let Some(ground) = found.filter(|ground| ground.height >= lowest) {
            let is_walkable = self.is_walkable(&ground, skin);
            // On the ground, it is stopped by a slope that it walks up into, and not by one that falls away.
            let walks_into =
                ground.rise(by.into()) > 0.0 && ground.height >= feet.y + lesser(before, 0.0) - skin;
            if !is_walkable && if held { walks_into } else { ground.height > feet.y } {
                return Place::Steep(ground);
            } else if ground.height > highest {
                return Place::TooHigh;
            } else if is_walkable {
                return Place::Free(Stance::on(ground));
            }
            feet.y = greater(feet.y, ground.height);
            touched = Some(ground).filter(|_| !held);
        }
        let bridge = if rise > 0.0 { None } else { self.bridge(plan(feet), [lowest, highest]) };
        let bridge = bridge.filter(|bridge| found.is_none_or(|ground| ground.height <= bridge.height));
        let footing = if touched.is_some() { Footing::Sliding } else { Footing::Airborne };
        Place::Free(bridge.map_or(Stance { feet, footing, ground: touched }, Stance::on))
    }

    /// The ground that holds up feet that are over a crack narrower than the body: there must be some to both
    /// sides, and the nearer must be within a range of heights. Its plane is carried on to the feet.
    fn bridge(&self, at: Vec2, [lowest, highest]: [f32; 2]) -> Option<Foothold> {
        // The far side may be a step lower, but no more: that is the foot of a drop.
        let floor = lesser(lowest, highest - 2.0 * self.step);
        // Most feet that are off the ground are nowhere near any.
        let reach = self.radius * (SPACING * (LOOKS / 2 + 1) as f32);
        self.contact(Capsule { bottom: Vec3::new(at.x, lowest, at.y), top: highest }, reach)?;
        let places = from_fn::<_, { 2 * LINES * LOOKS }, _>(|index| {
            let (line, run) = (index / (2 * LOOKS), (index % LOOKS + 1) as f32 * SPACING * self.radius);
            let run = if (index / LOOKS).is_multiple_of(2) { run } else { -run };
            (at + Vec2::new(SINES[line], SINES[line + 4]) * run).into()
        });
        let found = self.surveyor.survey(highest, &places);
        let first_ground = |side: usize| {
            let holds = |&(height, walkable): &(f32, bool)| walkable && height >= floor;
            Some((found[side * LOOKS..][..LOOKS].iter().position(holds)?, side))
        };
        let spans =
            (0..LINES).filter_map(|line| Some([first_ground(2 * line)?, first_ground(2 * line + 1)?]));
        let (look, side) = spans.filter(|[a, b]| a.0 + b.0 < LOOKS).flatten().min()?;
        let [x, z] = places[side * LOOKS + look];
        let edge = self.ground_under(Vec3::new(x, highest, z))?;
        let height = edge.height + edge.rise([at.x - x, at.y - z]);
        (lowest..=highest).contains(&height).then_some(Foothold { x: at.x, z: at.y, height, ..edge })
    }
}
