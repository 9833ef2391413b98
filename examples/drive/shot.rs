//! What the camera sees of the car and the land.

use glam::Vec3;
use groundline::{Ground, Hit, NO_INDEX, Normals, Probe, Ray, TriangleMesh};

use crate::Frame;
use crate::common::picture;
use crate::common::shapes::Paint;
use crate::world::{VERGE, World};

pub struct Shot<'a> {
    pub world: &'a World,
    pub car: &'a TriangleMesh,
    pub frame: &'a Frame,
}

impl picture::Shot for Shot<'_> {
    fn camera(&self) -> [Vec3; 2] {
        [self.frame.camera, self.frame.position + Vec3::Y * (0.36 * self.frame.boom - 0.5)]
    }

    fn look(&self, from: Vec3, direction: Vec3) -> Option<(f32, Paint, Vec3)> {
        let (car, land) =
            (self.cast_at_car(from, direction), self.world.terrain.cast_one(Ray::new(from, direction)));
        if car.distance < land.distance {
            return Some((
                car.distance,
                Paint::ALL[car.object as usize],
                self.frame.rotation * Vec3::from(car.normal),
            ));
        }
        let (paint, normal) = land.status.is_ground().then(|| self.surface(&land))?;
        Some((land.distance, paint, normal))
    }

    fn is_shaded(&self, point: Vec3, sun: Vec3) -> bool {
        self.cast_at_car(point, sun).status.is_ground()
            || self.world.terrain.blocked_one(Ray::new(point, sun).length(25.0)).is_ground()
    }
}

impl Shot<'_> {
    fn cast_at_car(&self, from: Vec3, direction: Vec3) -> Hit {
        let to_car = self.frame.rotation.inverse();
        self.car.cast_one(Ray::new(to_car * (from - self.frame.position), to_car * direction))
    }

    fn surface(&self, hit: &Hit) -> (Paint, Vec3) {
        if hit.object != NO_INDEX {
            return (Paint::ALL[hit.object as usize], hit.normal.into());
        }
        let [x, y, z] = hit.point;
        let normal =
            self.world.terrain.sample_at(Probe::new(x, z).below(y, 0.01).normals(Normals::Smooth)).normal;
        let paint = match self.world.from_road.height_at(x, z) {
            Some(distance) if distance < VERGE - 0.35 => Paint::Road,
            Some(distance) if distance < VERGE => Paint::White,
            _ if y > 27.0 + 2.0 * (x * 0.3).sin() * (z * 0.25).cos() => Paint::White,
            _ if y > 15.0 => Paint::Rock,
            _ if y > 5.0 => Paint::Meadow,
            _ => Paint::Grass,
        };
        (paint, normal.into())
    }
}
