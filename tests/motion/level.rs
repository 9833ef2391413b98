//! Levels made of rectangles, whose heights are known without the library.

use groundline::TriangleMesh;

use crate::common::scenes::Soup;

/// A rectangle in plan, whose height goes from `y[0]` to `y[1]` along x. One with no length in x is a wall.
#[derive(Clone, Copy)]
pub struct Slab {
    pub x: [f32; 2],
    pub y: [f32; 2],
    pub z: [f32; 2],
}

impl Slab {
    /// A part of a corridor that runs along x, around z = 0.
    pub fn strip(x: [f32; 2], y: [f32; 2]) -> Self {
        Self { x, y, z: [-2.0, 2.0] }
    }

    pub fn height(&self, x: f32, z: f32) -> Option<f32> {
        let inside = self.x[0] <= x && x <= self.x[1] && self.z[0] <= z && z <= self.z[1];
        inside.then(|| self.y[0] + (self.y[1] - self.y[0]) * (x - self.x[0]) / (self.x[1] - self.x[0]))
    }
}

pub fn mesh(slabs: &[Slab]) -> TriangleMesh {
    let triangles = slabs.iter().flat_map(|Slab { x, y, z }| {
        let [a, b, c, d] = [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(end, side)| [x[end], y[end], z[side]]);
        [[a, b, c], [a, c, d]]
    });
    Soup(triangles.collect()).build()
}
