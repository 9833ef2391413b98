//! Tries a body at one place: either it stands or hangs there, or something is in the way.
//!
//! Whatever is above its knee is a wall, and must keep out of the cylinder, but for a chamfer round its head. The cone is lowered
//! onto all that is below. Its feet are at the height of the point that it touches: on the ground under them, or on top of an edge.

use glam::{Vec2, Vec3};

use super::answers::Footing;
use super::body::{Body, Kind, MOUNT};
use crate::collide::body::{Cylinder, Face, Floor, Support, Surroundings, Touch, Wall};
use crate::math::{clamp, greater, lesser};
use crate::motion::survey::{at_height, plan};
use crate::shape::Shape;

/// A face that leans back by less, for each unit of height, is upright.
const SHEER: f32 = 1.0 / 32.0;
/// How far over a steep crease the gaps at its sides may hold a body, in skins.
pub(super) const CLOSE: f32 = 16.0;

/// Where a character's feet are, and what they are on.
#[derive(Clone, Copy)]
pub(super) struct Stance<'a> {
    pub(super) feet: Vec3,
    pub(super) footing: Footing,
    pub(super) ground: Option<Support<'a>>,
    /// The highest tread within its radius, which a step may be measured from.
    pub(super) tread: f32,
    /// Its cone all but touches something.
    pub(super) is_close: bool,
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
        Self { feet, footing: Footing::Airborne, ground: None, tread: feet.y, is_close: false }
    }
}

impl Obstacle<'_> {
    /// For a wall that comes nearer by `approach` along x and z, as the ground takes the body up or down.
    fn leaning(self, approach: Vec2) -> Self {
        let opening = self.normal - at_height(approach, 0.0);
        Self {
            normal: opening.normalize_or(self.normal),
            depth: self.depth / greater(opening.length(), 1.0 / 16.0),
            ..self
        }
    }
}

/// The slopes that feet follow: those of a face under the tip.
#[inline(always)]
fn gradient(ground: Option<Support<'_>>) -> Vec2 {
    ground.filter(|ground| ground.touch == Touch::Tip).map_or(Vec2::ZERO, |ground| ground.slopes)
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
        let Body { radius, step, slope, cone, runs, skin, .. } = self.body;
        let (by, centre, top) = (plan(to - from.feet), plan(to), greater(from.feet.y, to.y));
        let own = if gait == Gait::Walking { gradient(from.ground) } else { Vec2::ZERO };
        // No stride's knee is higher than that of the body that settles after it, which would else push it back.
        let (highest, spare) = match gait {
            Gait::Settling { .. } => (from.tread + step + skin, step + slope * self.body.stride),
            Gait::Walking => (from.tread + step + skin, slope * runs[0]),
            Gait::Flying => (top + MOUNT * radius, slope * runs[1]),
        };
        let dip = lesser(own.dot(by), 0.0);
        let head = self.crown(gait, [from.feet.y, to.y], own) + dip;
        let uphill = own.length() * (radius + by.length());
        let knee = lesser(greater(highest + uphill, top + cone + spare + 2.0 * skin), head - radius / 32.0);
        let walls = Cylinder { centre, radius: radius + gap, low: knee, high: head };
        let rim = Cylinder { low: top + own.dot(by) + cone + skin, high: knee, ..walls };
        if let Some(wall) = self.wall(walls) {
            return Err(self.off_high_wall(wall, [walls, rim], (own, by)));
        }
        let Floor { support, tread } =
            self.floor((to, dip), Cylinder { high: knee, ..walls }, (gait, highest));
        let Some(support) = support else { return Ok(Stance::airborne(to + Vec3::Y * dip)) };
        let overlap = support.tip - to.y - if matches!(gait, Gait::Settling { .. }) { skin } else { 0.0 };
        let [lowest, highest] = self.reach(from, to, (gait, highest), (&support, overlap, tread));
        let may_reach =
            support.height + slope * self.body.look_ahead + skin >= lowest && support.height <= highest;
        let ground = may_reach.then(|| self.standing(support, centre)).flatten();
        let falls = gait == Gait::Flying && to.y < from.feet.y;
        let is_shallow = (may_reach || falls) && self.is_shallow(&support, centre, from.feet.y);
        if is_shallow && overlap > 0.0 {
            let Support { offset, face, .. } = support;
            return Err(self.off_wall(Wall { distance: offset.length(), offset, face }, by));
        }
        let ground = ground.filter(|_| !is_shallow);
        let mut is_refused = ground.is_none_or(|ground| ground.height > highest);
        if let Some(ground) = ground.filter(|ground| (lowest..=highest).contains(&ground.height)) {
            let (above, rise) = (
                self.raised(walls, self.crown(gait, [from.feet.y, ground.height], gradient(Some(ground)))),
                ground.height - to.y,
            );
            let sloped = greater(own.dot(by), gradient(Some(ground)).dot(by));
            // How much nearer this stride can have brought a wall. A step's rise is sudden, and no slide undoes a part of it.
            let gained =
                |wall: &Wall<'_>, lean: f32| match gait == Gait::Walking && rise > sloped.abs() + skin {
                    true => by.dot(wall.offset) / wall.distance,
                    false => by.length() + lean * rise.abs(),
                };
            match (above.high > head).then(|| self.over_head(above)).flatten() {
                None => {
                    let tread = greater(tread, ground.height);
                    return Ok(Stance {
                        feet: to.with_y(ground.height),
                        footing: Footing::Grounded,
                        ground: Some(ground),
                        tread,
                        is_close: true,
                    });
                }
                // One that hangs just under an edge is not pushed aside for want of room on top.
                Some(_)
                    if matches!(gait, Gait::Settling { .. })
                        && support.touch != Touch::Tip
                        && overlap <= 0.0 =>
                {
                    is_refused = true
                }
                // A lintel that this stride has come to, or a ceiling that slopes, which the ground may rise toward. One that
                // was over it already, or is behind it, as it steps up bars the step instead.
                Some((wall, lean))
                    if wall.distance > greater(radius - gained(&wall, lean), skin)
                        && (ground.touch == Touch::Tip || wall.offset.dot(support.offset) >= 0.0) =>
                {
                    return Err(self.off_wall(wall, by).leaning(gradient(Some(ground)) * lean));
                }
                Some(_) => is_refused = true,
            }
        }
        // What is refused above the cone is a wall after all.
        if is_refused
            && support.height > rim.low
            && let Some(wall) = self.near.wall(rim)
        {
            let lean = if own == Vec2::ZERO && !falls { 0.0 } else { self.lean(&wall, rim) };
            // A fall slides down a face that leans back.
            if !falls || lean > -SHEER {
                return Err(self.off_wall(wall, by).leaning(own * lean));
            }
        }
        match from.ground.filter(|_| gait == Gait::Walking) {
            Some(own) if is_refused => {
                let is_over =
                    support.touch == Touch::Tip && overlap > gradient(Some(own)).dot(by).abs() + skin;
                let support =
                    is_over.then(|| self.ledge_passed(from.feet, by, knee)).flatten().unwrap_or(support);
                // It keeps to the crease where the new ground takes the cone over from its own.
                let excess = support.tip - (own.rank + own.slopes.dot(by));
                let climbs = support.slopes.dot(by) > 0.0 && excess > -MOUNT * radius;
                (overlap > 0.0 || climbs)
                    .then(|| self.off_slope(support, support.slopes - own.slopes, excess, by))
            }
            _ if overlap <= 0.0 => None,
            _ if falls => {
                let normal = at_height(-support.slopes, 1.0).normalize_or(Vec3::Y);
                let depth = overlap * normal.y + lesser(skin / 2.0, (to - from.feet).length() / 8.0);
                Some(Obstacle { normal, depth, face: support.face, slope: Some(support) })
            }
            _ => Some(self.off_slope(support, support.slopes, support.tip - to.y, by)),
        }
        .map_or_else(|| self.leave_ground((to, by), (walls, dip), support.tip), Err)
        .map(|stance| Stance { is_close: overlap > -CLOSE * skin, ..stance })
    }

    /// The obstacle of a wall above the knee, as the ground's `own` slopes take the body up or down it.
    #[inline]
    fn off_high_wall(
        &mut self,
        wall: Wall<'a>,
        [walls, rim]: [Cylinder; 2],
        (own, by): (Vec2, Vec2),
    ) -> Obstacle<'a> {
        let (skin, key) = (self.body.skin, |wall: &Wall<'_>| (wall.face.layer, wall.face.triangle));
        // The level knee cuts a corner into a low wall that runs along a slope, which would catch a slide.
        let lower = (own != Vec2::ZERO).then(|| self.near.wall(rim)).flatten();
        let (wall, lean) = match lower {
            Some(lower) if key(&lower) == key(&wall) && lower.distance + skin / 8.0 < wall.distance => {
                (lower, self.lean(&lower, rim))
            }
            _ if own.dot(by) < 0.0 => {
                let nearer = self.beside_head(Cylinder { high: walls.high + skin, ..walls });
                (wall, nearer.map_or(0.0, |nearer| (wall.distance - nearer.distance) / skin))
            }
            _ => (wall, 0.0),
        };
        self.off_wall(wall, by).leaning(own * lean)
    }

    /// The head had room only if it followed the ground down by `dip`. So the feet do too, as far as the cone's `tip` can go.
    #[inline]
    fn leave_ground(
        &mut self,
        (to, by): (Vec3, Vec2),
        (walls, dip): (Cylinder, f32),
        tip: f32,
    ) -> Result<Stance<'a>, Obstacle<'a>> {
        let y = clamp(tip, to.y + dip, to.y);
        let above = self.raised(walls, walls.high + (y - (to.y + dip)));
        match (above.high > walls.high).then(|| self.beside_head(above)).flatten() {
            Some(wall) => Err(self.off_wall(wall, by)),
            None => Ok(Stance::airborne(to.with_y(y))),
        }
    }

    /// The lowest and the highest that the feet may be put, given the highest `ledge` and the cone's overlap with its
    /// support.
    #[inline(always)]
    fn reach(
        &self,
        from: &Stance<'a>,
        to: Vec3,
        (gait, ledge): (Gait, f32),
        (support, overlap, tread): (&Support<'a>, f32, f32),
    ) -> [f32; 2] {
        let (Body { snap, slope, skin, .. }, by) = (self.body, plan(to - from.feet));
        // How far the faces under the tip explain a change of height. A grid has no ledges at all.
        let (before, after, climb) =
            (gradient(from.ground).dot(by), gradient(Some(*support)).dot(by), slope * by.length());
        let is_on_grid = |ground: &Support<'_>| {
            ground.touch == Touch::Tip
                && matches!(ground.face.shape, Shape::Grid(_))
                && ground.face.layer == support.face.layer
        };
        let [fall, rise] = match is_on_grid(support) && from.ground.as_ref().is_some_and(is_on_grid) {
            true => [-climb, climb],
            false => [lesser(lesser(before, after), 0.0), greater(after, 0.0)],
        };
        match gait {
            Gait::Walking => {
                // A step is measured from where its own ground would be: under it, or at the ledge if that is higher.
                let gain = before + greater(gradient(from.ground).dot(support.offset), 0.0);
                let gain = lesser(gain, greater(from.feet.y + gain - from.tread, 0.0));
                let gain = greater(lesser(tread - from.tread, 0.0), gain);
                // And a drop to where the new ground is, or to where it would be under the edge that the body leaves.
                let loss =
                    from.ground.map_or(0.0, |own| greater(gradient(Some(*support)).dot(own.offset), 0.0));
                // Down steep stairs the cone passes over a tread, which parts the drop in two.
                let lowest = to.y + fall - loss - snap - skin;
                let lowest = if tread >= lowest { lesser(tread - snap - skin, lowest) } else { lowest };
                [lowest, greater(ledge + gain, to.y + rise + skin)]
            }
            Gait::Flying if to.y <= from.feet.y => [to.y - skin, ledge + rise],
            // Only a face that outruns a jump ends it.
            Gait::Flying if overlap > 0.0 && support.touch == Touch::Tip => [to.y, ledge + rise],
            Gait::Flying => [f32::INFINITY; 2],
            Gait::Settling { rises } => [
                to.y - climb - if rises { 0.0 } else { skin },
                if overlap > 0.0 { ledge } else { to.y + climb + skin },
            ],
        }
    }

    /// The nearest surface within a cylinder, or else the edge of a higher tile over it.
    #[inline]
    fn wall(&mut self, within: Cylinder) -> Option<Wall<'a>> {
        self.beside_head(within).or_else(|| {
            let above = Cylinder { low: within.high, ..within };
            self.kind.survey.cliff((self.near, self.origin), above, (within.low, self.body.skin))
        })
    }

    /// How much nearer a wall at the `rim` comes for each unit that the rim rises.
    fn lean(&mut self, wall: &Wall<'a>, rim: Cylinder) -> f32 {
        let (skin, deeper) = (self.body.skin, Cylinder { low: rim.low - self.body.skin, ..rim });
        self.near.wall(deeper).map_or(0.0, |nearer| (nearer.distance - wall.distance) / skin)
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
        let (normal, depth) = if excess > -margin * rate && rate > slope / 64.0 {
            let clear =
                if support.touch == Touch::Edge { radius + skin - support.offset.length() } else { radius };
            // A margin that drove it back past its start would cancel a slide at a small angle.
            let (normal, depth) = (-gradient / rate, lesser(excess / rate, clear));
            let gained = if by == Vec2::ZERO { margin } else { -normal.dot(by) - depth };
            (normal, depth + clamp(gained, margin / 32.0, margin))
        } else {
            let normal = (-support.slopes).try_normalize().unwrap_or(-by.normalize_or_zero());
            (normal, greater(-normal.dot(by), margin))
        };
        Obstacle { normal: at_height(normal, 0.0), depth, face: support.face, slope: Some(support) }
    }
}
