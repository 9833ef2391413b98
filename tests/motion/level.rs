//! Levels made of rectangles, whose heights are known without the library.

use glam::{Quat, Vec3};
use groundline::{Ground, Ray, Status, TriangleMesh};

use crate::common::random::Random;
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

pub const FLOOR: &[[f32; 2]] = &[[-20.0, 0.0], [20.0, 0.0]];

/// Lines of (x, y) points, drawn out along z from -20 to 20. They face up where they run toward +x.
pub fn outlines(lines: &[&[[f32; 2]]]) -> Soup {
    let triangles = lines.iter().flat_map(|line| line.windows(2)).flat_map(|ends| {
        let [a, b, c, d] =
            [(0, -20.0), (0, 20.0), (1, 20.0), (1, -20.0)].map(|(end, z)| [ends[end][0], ends[end][1], z]);
        [[a, b, c], [a, c, d]]
    });
    Soup(triangles.collect())
}

/// Flights from x = 0, each with a landing before and after it: a bevelled kerb, and stairs with sharp and with
/// rounded noses. Each comes with its height.
pub fn flights() -> [(TriangleMesh, f32); 3] {
    let stairs = |nose: &[[f32; 2]]| {
        let corner = |step: u8| [f32::from(step) * 0.28, f32::from(step) * 0.18];
        let steps = (0..10).map(corner).flat_map(|[x, y]| nose.iter().map(move |[dx, dy]| [x + dx, y + dy]));
        let line: Vec<_> = [[-20.0, 0.0]].into_iter().chain(steps).chain([[20.0, 1.8]]).collect();
        (outlines(&[&line]).build(), 1.8)
    };
    [
        (outlines(&[&[[-20.0, 0.0], [0.0, 0.0], [0.0176, 0.1], [20.0, 0.1]]]).build(), 0.1),
        stairs(&[[0.0, 0.0], [0.0, 0.18]]),
        stairs(&[[0.0, 0.0], [0.0, 0.16], [0.005_86, 0.174_14], [0.02, 0.18]]),
    ]
}

/// The faces of a box, counter-clockwise from outside.
fn block(centre: Vec3, half: Vec3, turn: Quat) -> Soup {
    let corner = |at: usize| {
        let signs = Vec3::from([1, 2, 4].map(|bit| if at & bit == 0 { -1.0 } else { 1.0 }));
        (centre + turn * (half * signs)).to_array()
    };
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    Soup(faces.iter().flat_map(|&[a, b, c, d]| [[a, b, c].map(corner), [a, c, d].map(corner)]).collect())
}

/// An upright box, from its least corner to its greatest.
pub fn cuboid(min: [f32; 3], max: [f32; 3]) -> Soup {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    block((min + max) / 2.0, (max - min) / 2.0, Quat::IDENTITY)
}

/// A closed room, which may lean, with blocks, planks and posts at any angle in it.
pub struct Room {
    pub mesh: TriangleMesh,
    /// The room's own shell, then each thing in it.
    solids: Vec<TriangleMesh>,
    pub middle: Vec3,
}

impl Room {
    pub fn random(random: &mut Random) -> Self {
        let middle = Vec3::splat(random.pick(&[0.0, 0.0, 300.0]));
        let turn = |random: &mut Random, lean: f32| {
            Quat::from_rotation_y(random.between(0.0, 6.0))
                * Quat::from_rotation_x(random.between(-lean, lean))
        };
        let lean = random.pick(&[0.0, 0.3]);
        // Mirrored through its middle, its faces look in.
        let mut solids = vec![block(middle, -Vec3::new(4.0, 2.5, 4.0), turn(random, lean))];
        for _ in 0..12 {
            let place =
                Vec3::new(random.between(-4.0, 4.0), random.between(-2.8, -0.5), random.between(-4.0, 4.0));
            let (half, lean) = (
                Vec3::from([(); 3].map(|()| random.pick(&[0.01, 0.15, 0.4, 1.2]))),
                random.pick(&[0.0, 0.4, 1.5]),
            );
            solids.push(block(middle + place, half, turn(random, lean)));
        }
        let mesh = Soup(solids.iter().flat_map(|solid| solid.0.clone()).collect()).build();
        Self { mesh, solids: solids.iter().map(Soup::build).collect(), middle }
    }

    /// Whether a point is in the room and outside everything in it. A convex solid holds the points from which it
    /// is hit in both directions.
    pub fn is_open(&self, point: impl Into<[f32; 3]> + Copy) -> bool {
        let holds = |solid: &TriangleMesh| {
            [Vec3::Y, Vec3::NEG_Y].iter().all(|&way| solid.blocked_one(Ray::new(point, way)) == Status::Hit)
        };
        holds(&self.solids[0]) && !self.solids[1..].iter().any(holds)
    }

    /// A place on the ground with open space over it.
    pub fn standing_place(&self, random: &mut Random) -> Vec3 {
        let mut places = (0..1000).filter_map(|_| {
            let high = self.middle + Vec3::new(random.between(-3.0, 3.0), 1.0, random.between(-3.0, 3.0));
            let feet = Vec3::from(self.mesh.cast_one(Ray::new(high, Vec3::NEG_Y)).point);
            let is_free = |y: &f32| {
                self.is_open(feet + Vec3::Y * *y)
                    && self.mesh.overlap_one((feet + Vec3::Y * *y).into(), 0.4).status == Status::Miss
            };
            [0.7, 1.1, 1.5, 1.7].iter().all(is_free).then_some(feet)
        });
        places.next().unwrap()
    }
}
