//! What the camera sees of the level and the people.

use std::sync::Arc;

use glam::Vec3;
use groundline::{Error, Ground, Ray, Terrain, TriangleMesh};

use crate::common::picture;
use crate::common::shapes::{Paint, Shapes};

/// The level, with a layer for each figure.
pub struct Shot(Terrain);

impl Shot {
    /// The first of the people is the player.
    pub fn new(
        mut level: Terrain,
        people: &[Vec3],
        [player, other]: &[Arc<TriangleMesh>; 2],
    ) -> Result<Self, Error> {
        for (number, &feet) in people.iter().enumerate() {
            level.add_mesh("figure", if number == 0 { player } else { other }.clone(), feet)?;
        }
        Ok(Self(level))
    }
}

impl picture::Shot for Shot {
    fn camera(&self) -> [Vec3; 2] {
        [Vec3::new(3.0, 8.0, 14.5), Vec3::new(0.0, 0.8, 0.0)]
    }

    fn look(&self, from: Vec3, direction: Vec3) -> Option<(f32, Paint, Vec3)> {
        let hit = self.0.cast_one(Ray::new(from, direction));
        Some((hit.distance, *Paint::ALL.get(hit.object as usize)?, hit.normal.into()))
    }

    fn is_shaded(&self, point: Vec3, sun: Vec3) -> bool {
        self.0.blocked_one(Ray::new(point, sun).length(9.0)).is_ground()
    }
}

pub fn figure(paint: Paint) -> Result<Arc<TriangleMesh>, Error> {
    let mut figure = Shapes::default();
    figure.block(Paint::Rubber, [-0.14, 0.14], [0.0, 0.7], [-0.14, 0.14]);
    figure.block(paint, [-0.22, 0.22], [0.7, 1.45], [-0.22, 0.22]);
    figure.block(Paint::White, [-0.15, 0.15], [1.48, 1.8], [-0.15, 0.15]);
    figure.build().map(Arc::new)
}
