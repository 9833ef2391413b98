//! How a move begins: a body finds its footing, and gets out of whatever has moved into it.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Vec2, Vec3};

use super::answers::Footing;
use super::body::Body;
use super::place::{Gait, Obstacle, Scene, Stance};
use super::slide::Met;
use crate::collide::body::Cylinder;
use crate::math::{greater, lesser};
use crate::motion::survey::{at_height, plan};
use crate::{LayerId, NO_INDEX, Ray, Status};

/// Half of the directions in which a squeezed body looks for room, and how far, in radii.
const WAYS: [Vec2; 4] =
    [Vec2::X, Vec2::Y, Vec2::splat(FRAC_1_SQRT_2), Vec2::new(FRAC_1_SQRT_2, -FRAC_1_SQRT_2)];
const RINGS: [f32; 3] = [0.5, 1.0, 1.5];
/// The axis must be free to go so much further than a place, for it to be tried.
const CLEARANCE: f32 = 0.5;
/// The thickest thing that an axis may leave through its side, in radii.
const THIN: f32 = 1.2;

impl<'a> Scene<'a, '_> {
    /// Its stance at the origin, or at the nearest place with room. The origin may be moved there.
    pub(super) fn settle(&mut self, rises: bool, met: &mut Met) -> Option<Stance<'a>> {
        let (Body { step, skin, .. }, gait) = (self.body, Gait::Settling { rises });
        let axis = Cylinder { centre: Vec2::ZERO, radius: 0.0, low: step + skin, high: 0.0 };
        let buried = self
            .near
            .grid_above(axis)
            .and_then(|_| self.kind.survey.buried_under(self.origin + Vec3::Y * axis.low));
        if let Some(surface) = buried.or_else(|| self.under_clamped()) {
            self.restart(self.origin.with_y(surface), LayerId::NONE);
        }
        match self.slide(&Stance::airborne(Vec3::ZERO), Vec3::ZERO, gait, met) {
            Some(stance) if self.is_pressed(stance.feet) => None,
            Some(stance) if !met.wall || self.can_reach(stance.feet) => Some(stance),
            _ => self.escape(gait, met),
        }
    }

    pub(super) fn restart(&mut self, origin: Vec3, ignored: LayerId) {
        self.origin = origin;
        self.near.restart(origin, self.body.radius, ignored);
    }

    /// The height of ground that a grid extends over its feet, with none below them.
    fn under_clamped(&self) -> Option<f32> {
        let ground = self.kind.clamps.then(|| self.kind.survey.look_at(self.origin))?;
        (ground.triangle == NO_INDEX && ground.height > self.origin.y + self.body.step)
            .then_some(ground.height)
    }

    /// The y of the normal of the floor that its feet are on, if they are on one.
    fn underfoot(&self) -> Option<f32> {
        let floor = self.kind.survey.look_at(self.origin + Vec3::Y * self.body.skin);
        ((floor.height - self.origin.y).abs() <= self.body.skin).then_some(floor.normal[1])
    }

    /// Whether what it would be lifted onto has come down on it: it is on a floor already, under an underside.
    #[inline(always)]
    pub(super) fn is_pressed(&self, feet: Vec3) -> bool {
        feet.y > 2.0 * self.body.skin && plan(feet) == Vec2::ZERO && self.has_underside_within(feet.y)
    }

    #[inline(never)]
    fn has_underside_within(&self, lift: f32) -> bool {
        let (survey, skin) = (&self.kind.survey, self.body.skin);
        self.underfoot().is_some() && {
            let hit = survey.cast_one(Ray::new(self.origin + Vec3::Y * skin, Vec3::Y).length(lift));
            let floor = survey.look_at(Vec3::from(hit.point) + Vec3::Y * skin);
            hit.status == Status::Hit && floor.height < hit.point[1] - skin
        }
    }

    /// Whether no surface lies between the origin and a place, at the knee or at the head.
    fn can_reach(&mut self, feet: Vec3) -> bool {
        let (knee, head) = (self.knee(), self.body.height - self.body.skin);
        self.free_share(knee, feet) > 1.0 && self.free_share(head, feet) > 1.0
    }

    /// Above all that the cone may rest on.
    fn knee(&self) -> f32 {
        let Body { height, step, cone, skin, .. } = self.body;
        lesser(greater(step, cone) + 4.0 * skin, height - skin)
    }

    /// How much of a move the axis can make at one height. If it is inside something thin, such as a door, it may cross
    /// that thing's side.
    #[inline(never)]
    fn free_share(&mut self, y: f32, by: Vec3) -> f32 {
        let (axis, length, thin) = (Vec3::Y * y, by.length(), THIN * self.body.radius);
        let share = self.near.cast(axis, axis + by);
        if share * length < thin && self.near.cast(axis, axis - by * (thin / length - share)) <= 1.0 {
            let beyond = share + self.body.skin / length;
            return beyond + (1.0 - beyond).abs() * self.near.cast(axis + by * beyond, axis + by);
        }
        share
    }

    /// A floor that it is sunk in lifts it, and else a ceiling pushes it down. Gives how far, and whether it is the floor.
    fn way_along_y(&self) -> Option<(f32, bool)> {
        let (Body { height, step, skin, .. }, survey) = (self.body, &self.kind.survey);
        let floor = survey.look_at(self.origin + Vec3::Y * (height / 2.0 + skin)).height - self.origin.y;
        if floor > step && floor <= height / 2.0 + skin {
            return Some((floor, true));
        }
        let ceiling =
            survey.cast_one(Ray::new(self.origin + Vec3::Y * (height / 2.0), Vec3::Y).length(height / 2.0));
        ceiling.distance.is_finite().then_some((ceiling.distance - height / 2.0 - skin, false))
    }

    /// The way out where pushing along the normals finds none.
    #[inline(never)]
    fn escape(&mut self, gait: Gait, met: &mut Met) -> Option<Stance<'a>> {
        let (Body { radius, height, step, skin, .. }, underfoot) = (self.body, self.underfoot());
        let region = self.body.measures().region(Vec3::ZERO, Vec3::ZERO, skin);
        self.near.expect(Cylinder { radius: region.radius + 1.6 * radius, ..region });
        let mut settle_at = |scene: &mut Self, feet| scene.slide(&Stance::airborne(feet), feet, gait, met);
        if let Some(cover) =
            self.near.wall(Cylinder { centre: Vec2::ZERO, radius: 0.0, low: step + skin, high: height })
        {
            if let Some((y, is_sunk)) = underfoot.is_none().then(|| self.way_along_y()).flatten() {
                let stance = settle_at(self, Vec3::Y * y)?;
                if !is_sunk {
                    met.add(&Obstacle { normal: Vec3::NEG_Y, depth: -y, face: cover.face, slope: None });
                }
                return Some(stance);
            } else if self.near.cast(Vec3::Y * (step + skin), Vec3::Y * height) <= 1.0 {
                return None;
            }
        }
        // One that was put in a steep pit has room higher up.
        let is_level = underfoot.is_some_and(|up| up >= self.kind.survey.cos);
        let (knee, furthest) = (self.knee(), RINGS[RINGS.len() - 1] + CLEARANCE);
        let ways = WAYS.map(|way| {
            [way, -way].map(|way| {
                let way = at_height(way * radius, 0.0);
                (way, self.free_share(knee, way * furthest) * furthest)
            })
        });
        // A place with ground is better than a nearer one over a drop.
        let cost = |stance: &Stance<'_>| (stance.footing != Footing::Grounded, stance.feet.length());
        let mut best = None;
        for ring in RINGS {
            let around = ways
                .as_flattened()
                .iter()
                .filter(|(_, free)| *free > ring + CLEARANCE)
                .map(|(way, _)| way * ring);
            let places = around.chain((!is_level).then_some(Vec3::Y * (ring * ring * ring * 2.0 * radius)));
            let freed = places.filter_map(|feet| {
                let stance = settle_at(self, feet)?;
                let has_room =
                    self.place(&Stance::airborne(stance.feet), stance.feet, gait, 0.9 * skin).is_ok();
                (has_room && self.can_reach(stance.feet)).then_some(stance)
            });
            best = best.into_iter().chain(freed).reduce(|a, b| if cost(&b) < cost(&a) { b } else { a });
            if best.is_some_and(|best| best.footing == Footing::Grounded) {
                break;
            }
        }
        best
    }
}
