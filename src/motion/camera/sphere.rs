//! A camera's body: a sphere that stops at things or slides along them.

use glam::DVec3;

use super::Obstacles;
use super::checks::{check_place, is_place};
use crate::batch::MAX_RADIUS;
use crate::collide::Planes;
use crate::math::{greater, lesser, magnitude, narrow, widen};
use crate::{Error, Hit, NO_INDEX, Probe, Ray};

/// Sweeps in one slide, and pushes to get free.
const MAX_STEPS: usize = 24;
/// How many skins a sweep looks past its end, and backs off at most from a glancing hit.
const LOOK_AHEAD: f64 = 16.0;
/// The radius is halved until it is the whole sphere's skin.
const HALVINGS: u32 = 6;
/// Above the rounding of an f32 normal, and far too little to see.
const ROUNDING: f64 = 1e-6;

/// A sphere around a camera that keeps it out of terrain, walls and models, at any speed.
///
/// It rests a sixty-fourth of its radius away from what it meets. If it starts inside something, as when a
/// model or the ground has moved onto it, it is first pushed out. In a gap too tight for it, it moves as a
/// smaller sphere, so it can always leave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraSphere {
    radius: f32,
}

/// Where a [`CameraSphere`] ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CameraMove {
    /// The sphere's centre.
    pub position: [f32; 3],
    /// The unit normal of the last thing that stopped, turned or pushed it, if anything did.
    pub normal: Option<[f32; 3]>,
}

impl CameraSphere {
    /// Choose a radius that holds the corners of the camera's near plane.
    ///
    /// # Errors
    /// A radius that is not above 0 and at most 1e9.
    pub fn new(radius: f32) -> Result<Self, Error> {
        match radius > 0.0 && radius <= MAX_RADIUS {
            true => Ok(Self { radius }),
            false => Err(Error::setting("radius", radius, "above 0 and at most 1e9")),
        }
    }

    /// Goes straight from one place towards another, and stops at the first thing in the way.
    ///
    /// # Errors
    /// A place that is not finite and within 1e18 of 0, or a mesh built without rays.
    pub fn stop<'a>(
        &self,
        obstacles: impl Into<Obstacles<'a>>,
        from: impl Into<[f32; 3]>,
        to: impl Into<[f32; 3]>,
    ) -> Result<CameraMove, Error> {
        Ok(self.travel(obstacles.into().checked()?, check_place("from", from)?, check_place("to", to)?, 1))
    }

    /// As [`stop`](Self::stop), but spends the rest of the move along whatever is in the way.
    ///
    /// # Errors
    /// As for `stop`.
    pub fn slide<'a>(
        &self,
        obstacles: impl Into<Obstacles<'a>>,
        from: impl Into<[f32; 3]>,
        to: impl Into<[f32; 3]>,
    ) -> Result<CameraMove, Error> {
        Ok(self.travel(
            obstacles.into().checked()?,
            check_place("from", from)?,
            check_place("to", to)?,
            MAX_STEPS,
        ))
    }

    /// The shortest push that surely frees the sphere of the nearest thing that it is in, at a place.
    pub(super) fn way_out(&self, obstacles: Obstacles<'_>, position: [f32; 3]) -> Option<DVec3> {
        let hit = obstacles.overlap(position, self.radius)?;
        Some(widen(hit.normal) * (f64::from(self.radius - hit.distance) + rounding(self.radius, position)))
    }

    /// The sphere at a place, or as near as it fits.
    pub(super) fn freed<'a>(&self, obstacles: Obstacles<'a>, position: [f32; 3]) -> Body<'a> {
        let mut body =
            Body { obstacles, radius: self.radius, at: CameraMove { position, normal: None }, side: 1.0 };
        body.get_free();
        body
    }

    fn travel(&self, obstacles: Obstacles<'_>, from: [f32; 3], to: [f32; 3], sweeps: usize) -> CameraMove {
        let mut body = self.freed(obstacles, from);
        let (mut planes, mut motion) = (Planes::default(), widen(to) - widen(body.at.position));
        for _ in 0..sweeps {
            let start = widen(body.at.position);
            let Some(normal) = body.advance(motion) else { break };
            let here = widen(body.at.position);
            if here.distance(start) > body.skin() {
                planes = Planes::default();
            }
            planes.add(normal, 0.0);
            motion = planes.nearest(widen(to) - here).unwrap_or_default();
            // Leaning off the planes keeps the next sweep from meeting them again by rounding.
            motion += planes.normals().sum::<DVec3>() * (ROUNDING * motion.length());
            // What is left of a head-on push is the normal's rounding.
            if motion.length() <= 1e-4 * here.distance(widen(to)) {
                break;
            }
        }
        body.at
    }
}

/// How far a place that was meant to be on a surface may be from it.
fn rounding(radius: f32, position: [f32; 3]) -> f64 {
    greater(f64::from(radius) / 4096.0, 4.0 * f64::from(f32::EPSILON) * magnitude(widen(position)))
}

pub(super) struct Body<'a> {
    obstacles: Obstacles<'a>,
    radius: f32,
    pub(super) at: CameraMove,
    /// The way along y out of a surface that its centre began on: up, unless that is a ceiling.
    side: f32,
}

impl Body<'_> {
    /// The gap left at a contact: more than the error of a bilinear grid's facets, and of the place in f32.
    fn skin(&self) -> f64 {
        greater(
            f64::from(self.radius) / 64.0,
            4.0 * f64::from(f32::EPSILON) * magnitude(widen(self.at.position)),
        )
    }

    /// Makes as much of a motion as is free, and gives the normal of what ended it.
    pub(super) fn advance(&mut self, motion: DVec3) -> Option<DVec3> {
        let (start, length, skin) = (widen(self.at.position), motion.length(), self.skin());
        let direction = motion.try_normalize()?;
        // Looking ahead makes a slow camera keep the same gap as a fast one.
        let ray = Ray::new(self.at.position, narrow(direction)).length((length + LOOK_AHEAD * skin) as f32);
        let free = |hit: &Hit| {
            f64::from(hit.distance) - skin / greater(-widen(hit.normal).dot(direction), 1.0 / LOOK_AHEAD)
        };
        let Some(hit) = self.obstacles.cast(ray.radius(self.radius)).filter(|hit| free(hit) < length) else {
            self.at.position = narrow(start + motion);
            return None;
        };
        // A sphere that is pressed against something stays still, to the bit.
        if free(&hit) > skin / 4.0 {
            self.at.position = narrow(start + direction * free(&hit) * (1.0 - 2.0 * f64::from(f32::EPSILON)));
        }
        self.at.normal = Some(hit.normal);
        Some(widen(hit.normal))
    }

    fn get_free(&mut self) {
        let Some(mut hit) = self.obstacles.overlap(self.at.position, self.radius) else { return };
        // A centre that was put on a surface is as likely to be rounded under it as over it.
        if self.lies_on_ground(&hit) {
            self.side = if self.is_ceiling(&hit) { -1.0 } else { 1.0 };
            if hit.normal[1] * self.side < 0.0 {
                (hit.normal, hit.distance) = (hit.normal.map(|part| 0.0 - part), -hit.distance);
            }
        }
        self.at.normal = Some(hit.normal);
        // In a tight gap its radius is halved until it fits. One that just fitted would shrink with every frame.
        let (whole, is_inside) = (self.radius, hit.distance < 0.0 && !self.lies_on_ground(&hit));
        for halving in 0..=if is_inside { 0 } else { HALVINGS } {
            self.radius = whole / (1 << halving) as f32;
            let fits = halving > 0 && self.radius < hit.distance;
            if let Some(place) = if fits { Some(self.at.position) } else { self.pushed_out(hit) } {
                return self.at.position = place;
            }
        }
        self.radius = whole;
        // Among models, the ground alone says how large a sphere has room.
        if self.obstacles.has_models() {
            let mut bare = Body { obstacles: self.obstacles.models(&[]), ..*self };
            bare.get_free();
            (self.radius, self.at.position) = (bare.radius, bare.at.position);
        }
        self.at.position = self.free_place_nearby().unwrap_or(self.at.position);
    }

    fn lies_on_ground(&self, nearest: &Hit) -> bool {
        // A model has no triangles, and knows its own inside.
        nearest.triangle != NO_INDEX
            && f64::from(nearest.distance.abs()) <= rounding(self.radius, self.at.position)
    }

    /// Whether a point is on an underside: a surface that is no floor, with ground above it.
    fn is_ceiling(&self, &Hit { point: point @ [x, y, z], normal, .. }: &Hit) -> bool {
        let margin = 4.0 * rounding(self.radius, point) as f32 / greater(normal[1].abs(), 1e-9);
        self.obstacles.ground.is_some_and(|ground| {
            let floor = ground.sample_at(Probe::new(x, z).below(y, margin)).height;
            (floor - y).abs() > margin && ground.sample_at(Probe::new(x, z).fallback(y)).height > y + margin
        })
    }

    fn pushed_out(&self, mut hit: Hit) -> Option<[f32; 3]> {
        let (mut place, mut last_normal) = (self.at.position, DVec3::ZERO);
        for _ in 0..MAX_STEPS {
            let normal = widen(hit.normal);
            // Between two surfaces, move along the last so as not to undo its push.
            let along = normal - last_normal * lesser(normal.dot(last_normal), 0.0);
            let push = if along.dot(normal) > 0.01 { along / along.dot(normal) } else { normal };
            let depth = f64::from(self.radius) - f64::from(hit.distance) + self.skin() / 2.0;
            let next = narrow(widen(place) + push * depth);
            if !is_place(next) || self.crosses_surface(place, next) {
                return None;
            }
            let Some(next_hit) = self.obstacles.overlap(next, self.radius) else { return Some(next) };
            (place, last_normal, hit) = (next, normal, next_hit);
        }
        None
    }

    /// The way out of a model whose nearest face is against a wall or the floor.
    fn free_place_nearby(&self) -> Option<[f32; 3]> {
        let ways = [DVec3::Y, DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z, DVec3::NEG_Y];
        let reaches = (0..32).map(|doubling| f64::from(self.radius) * f64::from(1_u32 << doubling));
        let mut places =
            reaches.flat_map(|reach| ways.map(|way| narrow(widen(self.at.position) + way * reach)));
        places.find(|&place| {
            !self.crosses_surface(self.at.position, place)
                && self.obstacles.overlap(place, self.radius).is_none()
        })
    }

    /// Rising out of a grid or leaving a surface that the centre lies on is not crossing, and nor is leaving a model.
    fn crosses_surface(&self, from: [f32; 3], to: [f32; 3]) -> bool {
        let (sinks, on) =
            ((to[1] - from[1]) * self.side < 0.0, 2.0 * rounding(self.radius, self.at.position));
        let ray =
            Ray::between(if sinks { from } else { narrow(widen(from).move_towards(widen(to), on)) }, to);
        let hit = self.obstacles.ground.map(|ground| ground.cast_one(ray));
        hit.is_some_and(|hit| hit.status.is_ground() && (sinks || hit.distance > 0.0))
            || self.obstacles.enters_model(Ray::between(from, to))
    }
}
