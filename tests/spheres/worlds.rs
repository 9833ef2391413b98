//! Small grounds with known answers, and helpers for asking about them.

use glam::Vec3;
use groundline::{Diagonal, HeightGrid, Hit, Surface, TriangleMesh};

use crate::common::random::Random;
use crate::common::scenes::Soup;

pub const BOTH_SURFACES: [Surface; 2] = [Surface::Bilinear, Surface::Triangles(Diagonal::Main)];

/// A square grid of spacing 1 from the origin.
pub fn grid(side: usize, surface: Surface, mut height: impl FnMut(f32, f32) -> f32) -> HeightGrid {
    let heights: Vec<f32> = (0..side * side).map(|i| height((i % side) as f32, (i / side) as f32)).collect();
    HeightGrid::builder(side, side).surface(surface).build(&heights).unwrap()
}

/// The parallelogram from a corner along two edges.
pub fn quad(corner: [f32; 3], u: [f32; 3], v: [f32; 3]) -> Soup {
    let [corner, u, v] = [corner, u, v].map(Vec3::from);
    let halves = [[corner, corner + u, corner + u + v], [corner, corner + u + v, corner + v]];
    Soup(halves.map(|half| half.map(Into::into)).to_vec())
}

pub fn floor(y: f32) -> Soup {
    quad([-50.0, y, -50.0], [100.0, 0.0, 0.0], [0.0, 0.0, 100.0])
}

/// From y = -1 to 9, between two places in plan.
pub fn wall([x, z]: [f32; 2], to: [f32; 2]) -> Soup {
    quad([x, -1.0, z], [to[0] - x, 0.0, to[1] - z], [0.0, 10.0, 0.0])
}

/// A floor at 0 and a wall across x = 5.
pub fn yard() -> TriangleMesh {
    floor(0.0).and(wall([5.0, -50.0], [5.0, 50.0])).build()
}

pub fn vector(random: &mut Random, reach: f32) -> Vec3 {
    Vec3::from([0; 3].map(|_| random.between(-reach, reach)))
}

#[track_caller]
pub fn assert_near(found: impl Into<Vec3>, expected: impl Into<Vec3>, within: f32) {
    let (found, expected) = (found.into(), expected.into());
    assert!(found.distance(expected) <= within, "{found} is not within {within} of {expected}");
}

/// Everything in a hit, in a form that tells zeros and NaNs apart.
pub fn bits(hit: &Hit) -> [u32; 11] {
    let ([x, y, z], [nx, ny, nz]) = (hit.point.map(f32::to_bits), hit.normal.map(f32::to_bits));
    [
        hit.status as u32,
        hit.distance.to_bits(),
        x,
        y,
        z,
        nx,
        ny,
        nz,
        hit.layer.number(),
        hit.object,
        hit.triangle,
    ]
}
