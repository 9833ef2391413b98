//! Meshes made of boxes and cones, with an object for each paint.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec3};
use groundline::{Error, TriangleMesh};

/// What a surface is painted with. A mesh's object numbers are these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Paint {
    Grass,
    Meadow,
    Rock,
    Road,
    White,
    Stone,
    Needles,
    Red,
    Glass,
    Rubber,
    Water,
}

impl Paint {
    pub const ALL: [Self; 11] = {
        use Paint::*;
        [Grass, Meadow, Rock, Road, White, Stone, Needles, Red, Glass, Rubber, Water]
    };
}

#[derive(Default)]
pub struct Shapes {
    /// Where the next shapes go.
    pub place: Affine3A,
    corners: [Vec<[f32; 3]>; Paint::ALL.len()],
}

impl Shapes {
    /// The sides and both ends of the solid between two convex rings.
    pub fn loft(&mut self, paint: Paint, from: &[Vec3], to: &[Vec3]) {
        for i in 0..from.len() {
            let j = (i + 1) % from.len();
            let sides = [from[i], to[i], to[j], from[i], to[j], from[j]];
            let corners = sides.into_iter().chain([from[0], from[i], from[j], to[0], to[j], to[i]]);
            self.corners[paint as usize].extend(corners.map(|at| self.place.transform_point3(at).to_array()));
        }
    }

    /// A convex outline of (z, y), drawn out along x.
    pub fn prism(&mut self, paint: Paint, [left, right]: [f32; 2], outline: &[[f32; 2]]) {
        let ring = |x: f32| outline.iter().map(|&[z, y]| Vec3::new(x, y, z)).collect::<Vec<_>>();
        self.loft(paint, &ring(left), &ring(right));
    }

    pub fn block(&mut self, paint: Paint, x: [f32; 2], [low, high]: [f32; 2], [back, front]: [f32; 2]) {
        self.prism(paint, x, &[[back, low], [front, low], [front, high], [back, high]]);
    }

    pub fn cone(&mut self, paint: Paint, radius: f32, [low, high]: [f32; 2]) {
        let ring = circle::<6>(radius).map(|[x, z]| Vec3::new(x, low, z));
        self.loft(paint, &ring, &[Vec3::Y * high; 6]);
    }

    pub fn build(&self) -> Result<TriangleMesh, Error> {
        let most = self.corners.iter().map(Vec::len).max().unwrap_or(0) as u32;
        let triangles: Vec<[u32; 3]> =
            (0..most).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
        let names = Paint::ALL.map(|paint| format!("{paint:?}"));
        let objects = names.iter().zip(&self.corners);
        objects
            .fold(TriangleMesh::builder(), |mesh, (name, corners)| {
                mesh.object(name, corners, &triangles[..corners.len() / 3])
            })
            .build()
    }
}

pub fn circle<const N: usize>(radius: f32) -> [[f32; 2]; N] {
    std::array::from_fn(|i| (i as f32 * TAU / N as f32).sin_cos())
        .map(|(sin, cos)| [sin * radius, cos * radius])
}

/// A car that faces +Z, with its wheels on y = 0.
pub fn car() -> Result<TriangleMesh, Error> {
    let mut car = Shapes::default();
    let body = [[-2.0, 0.5], [2.0, 0.5], [2.1, 0.95], [0.9, 1.2], [-2.05, 1.2]];
    car.prism(Paint::Red, [-0.95, 0.95], &body);
    car.prism(Paint::Glass, [-0.8, 0.8], &[[-1.6, 1.2], [0.9, 1.2], [0.3, 1.8], [-1.2, 1.8]]);
    car.block(Paint::White, [-0.84, 0.84], [1.8, 1.9], [-1.3, 0.35]);
    car.block(Paint::Rubber, [-0.9, 0.9], [0.42, 0.62], [-2.15, 2.15]);
    for side in [-1.0, 1.0] {
        car.block(Paint::White, [0.5 * side, 0.85 * side], [0.85, 1.05], [-2.08, -2.0]);
        for axle in [-1.3, 1.3] {
            let tyre = circle::<12>(0.52).map(|[z, y]| [z + axle, y + 0.52]);
            car.prism(Paint::Rubber, [0.7 * side, 1.2 * side], &tyre);
        }
    }
    car.build()
}
