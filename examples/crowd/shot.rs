//! What the camera sees of the level and the people.

use std::sync::Arc;

use glam::Vec3;
use groundline::{Error, Ground, Placement, Ray, Terrain, TriangleMesh};

use crate::drawing::picture;
use crate::drawing::shapes::{Paint, Shapes};

/// The level, with a layer for each figure.
pub struct Shot<'a> {
    level: Terrain,
    site: Vec3,
    paints: &'a [Paint],
}

impl<'a> Shot<'a> {
    /// Each of the people has feet and a size, and the first is the player.
    pub fn new(
        (mut level, site, paints): (Terrain, Vec3, &'a [Paint]),
        people: &[(Vec3, [f32; 2])],
        [player, other]: &[Arc<TriangleMesh>; 2],
    ) -> Result<Self, Error> {
        for (number, &(feet, [_, height])) in people.iter().enumerate() {
            let figure = if number == 0 { player } else { other }.clone();
            level.add("figure", figure, Placement::new(feet).scale(height / 1.8))?;
        }
        Ok(Self { level, site, paints })
    }
}

impl picture::Shot for Shot<'_> {
    fn camera(&self) -> [Vec3; 2] {
        [Vec3::new(3.0, 8.0, 14.5), Vec3::new(0.0, 0.8, 0.0)].map(|place| place + self.site)
    }

    fn look(&self, from: Vec3, direction: Vec3) -> Option<(f32, Paint, Vec3)> {
        let hit = self.level.cast_one(Ray::new(from, direction));
        let paint = self.paints.get(hit.layer.number() as usize).or(Paint::ALL.get(hit.object as usize))?;
        Some((hit.distance, *paint, hit.normal.into()))
    }

    fn is_shaded(&self, point: Vec3, sun: Vec3) -> bool {
        self.level.blocked_one(Ray::new(point, sun).length(9.0)).is_ground()
    }
}

pub fn figure(paint: Paint) -> Result<Arc<TriangleMesh>, Error> {
    let mut figure = Shapes::default();
    figure.block(Paint::Rubber, [-0.14, 0.14], [0.0, 0.7], [-0.14, 0.14]);
    figure.block(paint, [-0.22, 0.22], [0.7, 1.45], [-0.22, 0.22]);
    figure.block(Paint::White, [-0.15, 0.15], [1.48, 1.8], [-0.15, 0.15]);
    figure.build().map(Arc::new)
}
