//! What a camera sees of the valley and the vehicles.

use std::sync::Arc;

use glam::{EulerRot, Quat, Vec3};
use groundline::{Ground, Placement, Ray, Terrain, TriangleMesh};

use crate::drawing::picture;
use crate::drawing::shapes::Paint;
use crate::valley::{LAND, PROP, SEA, SEA_LEVEL, Valley};

const SITE: Vec3 = Vec3::new(600.0, -7.0, 372.0);
const VEHICLE: u32 = 8;

/// The valley, with a layer for each vehicle.
pub struct Shot<'a> {
    valley: &'a Valley,
    terrain: Terrain,
}

impl<'a> Shot<'a> {
    /// A pose is a position, and a yaw, a pitch and a roll.
    pub fn new(
        valley: &'a Valley,
        car: &Arc<TriangleMesh>,
        poses: impl Iterator<Item = ([f32; 3], [f32; 3])>,
    ) -> Self {
        let mut terrain = valley.terrain();
        for (position, [yaw, pitch, roll]) in poses {
            let placement =
                Placement::new(position).rotation(Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll));
            let layer = terrain.add("vehicle", car.clone(), placement).expect("a pose is finite");
            terrain.set_mask(layer, VEHICLE).expect("the layer is new");
        }
        Self { valley, terrain }
    }
}

impl picture::Shot for Shot<'_> {
    fn camera(&self) -> [Vec3; 2] {
        [SITE + Vec3::new(-14.0, 17.0, -26.0), SITE + Vec3::new(6.0, 3.0, 10.0)]
    }

    fn look(&self, from: Vec3, direction: Vec3) -> Option<(f32, Paint, Vec3)> {
        let hit = self.terrain.cast_one(Ray::new(from, direction));
        let layer = self.terrain.layer(hit.layer).ok()?;
        let (height, prop) = (hit.point[1] - layer.offset()[1], || {
            self.valley.props.iter().find(|prop| prop.offset == layer.offset())
        });
        let paint = match layer.mask() {
            LAND if height < SEA_LEVEL + 0.8 => Paint::Stone,
            LAND => Paint::Grass,
            SEA => Paint::Water,
            PROP => match prop()?.mesh {
                0..10 => Paint::Rock,
                10..18 if height < 2.0 => Paint::Rubber,
                10..18 => Paint::Needles,
                18..21 if height < 5.99 * layer.scale() => Paint::White,
                18..21 => Paint::Road,
                _ => Paint::Stone,
            },
            _ => Paint::ALL[hit.object as usize],
        };
        Some((hit.distance, paint, hit.normal.into()))
    }

    fn is_shaded(&self, point: Vec3, sun: Vec3) -> bool {
        self.terrain.blocked_one(Ray::new(point, sun).length(25.0)).is_ground()
    }
}
