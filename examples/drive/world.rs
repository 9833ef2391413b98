//! Hills, a figure-of-eight road through them, a bridge where it crosses itself, and trees.

use std::f32::consts::{FRAC_PI_4, PI, TAU};

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};
use groundline::{Error, Ground, HeightGrid, Terrain};

use crate::common::shapes::{Paint, Shapes};

/// The height of the road on the bridge.
pub const DECK: f32 = 6.5;
/// Where a lap begins, as a share of the road, which starts under the bridge.
pub const START: f32 = 0.9;
/// Half the road's width.
pub const VERGE: f32 = 3.0;
/// Half the bridge's length.
const SPAN: f32 = 13.0;

pub struct World {
    pub road: Road,
    pub terrain: Terrain,
    /// Not heights, but each place's distance from the middle of the road.
    pub from_road: HeightGrid,
}

/// Points on the middle of the road, and how far along it each is.
pub struct Road(Vec<(Vec3, f32)>);

impl Road {
    fn new() -> Self {
        let point = |t: f32| {
            let rolling = 1.1 * (5.0 * t).sin() * smooth_step(0.4, 0.9, t.sin().abs());
            let height = DECK * smooth_step(0.3, 2.5, PI - (t - PI).abs()) + rolling;
            Vec3::new(48.0 * t.sin(), height, 24.0 * (2.0 * t).sin())
        };
        let (mut last, mut length) = (Vec3::ZERO, 0.0);
        let points = (0..=400).map(|i| point(i as f32 / 400.0 * TAU)).map(|point| {
            (length, last) = (length + point.distance(last), point);
            (point, length)
        });
        Self(points.collect())
    }

    /// The point after this many laps.
    pub fn at(&self, laps: f32) -> Vec3 {
        let along = laps.fract() * self.0[self.0.len() - 1].1;
        let next = self.0.partition_point(|point| point.1 <= along).min(self.0.len() - 1);
        let ((from, start), (to, end)) = (self.0[next - 1], self.0[next]);
        from.lerp(to, (along - start) / (end - start))
    }

    /// The distance to the part of the road that lies on the ground, and the height of the road thereabouts.
    fn near(&self, place: Vec2) -> (f32, f32) {
        let (mut least, mut sum, mut weights) = (f32::INFINITY, 0.0, 0.0);
        for (point, _) in
            self.0.iter().filter(|(point, _)| point.y < DECK / 2.0 || point.xz().length() > SPAN)
        {
            let distance = point.xz().distance(place);
            let weight = (distance + 1.0).powi(-8);
            (least, sum, weights) = (least.min(distance), sum + weight * point.y, weights + weight);
        }
        (least, sum / weights)
    }
}

impl World {
    pub fn new() -> Result<Self, Error> {
        let road = Road::new();
        let from_road = grid(129, 1.0, |place| road.near(place).0)?;
        let land = grid(241, 1.5, |place| {
            if place.abs().max_element() > 80.0 {
                return hills(place);
            }
            let (distance, level) = road.near(place);
            level + (hills(place) - level) * smooth_step(VERGE + 0.5, 22.0, distance)
        })?;
        let trees = trees(&land, &from_road).build()?;
        let mut terrain = Terrain::new();
        terrain.add_grid("land", land, [0.0; 3])?;
        terrain.add_mesh("bridge", bridge().build()?, [0.0; 3])?;
        terrain.add_mesh("trees", trees, [0.0; 3])?;
        Ok(Self { road, terrain, from_road })
    }
}

fn smooth_step(from: f32, to: f32, at: f32) -> f32 {
    let t = ((at - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// A square grid around the origin.
fn grid(side: usize, spacing: f32, value: impl Fn(Vec2) -> f32) -> Result<HeightGrid, Error> {
    let corner = -0.5 * spacing * (side - 1) as f32;
    let place = |i: usize| Vec2::new((i % side) as f32, (i / side) as f32) * spacing + corner;
    let values: Vec<f32> = (0..side * side).map(|i| value(place(i))).collect();
    HeightGrid::builder(side, side).spacing(spacing, spacing).origin([corner, 0.0, corner]).build(&values)
}

/// Gentle near the road, and mountains all round.
fn hills(place: Vec2) -> f32 {
    let Vec2 { x, y: z } = place;
    let rolling = 3.5 * (x * 0.085 + 1.0).sin() * (z * 0.1 + 0.6).cos() + 1.5 * (x * 0.05 - z * 0.13).sin();
    let ridges = 1.0
        - (x * 0.024 + 0.8 * (z * 0.031).sin()).sin().abs() * 0.6
        - (z * 0.029 + x * 0.011).sin().abs() * 0.4;
    3.0 + rolling + 42.0 * ridges * smooth_step(75.0, 160.0, place.length())
}

/// A stone arch.
fn bridge() -> Shapes {
    let mut bridge = Shapes::default();
    bridge.place = Affine3A::from_rotation_y(-FRAC_PI_4);
    let (edge, end, top) = (VERGE + 0.8, SPAN + 1.5, DECK + 0.03);
    bridge.block(Paint::Road, [-edge + 0.1, edge - 0.1], [DECK - 0.2, top], [-end, end]);
    let arch = |i: i32| (i as f32 * PI / 12.0).sin_cos();
    for ((sin, cos), (next_sin, next_cos)) in (-6..6).map(|i| (arch(i), arch(i + 1))) {
        let (from, to) = ([7.5 * sin, 5.4 * cos], [7.5 * next_sin, 5.4 * next_cos]);
        bridge.prism(Paint::Stone, [-edge, edge], &[from, to, [to[0], DECK - 0.1], [from[0], DECK - 0.1]]);
    }
    for side in [-1.0, 1.0] {
        bridge.block(Paint::Stone, [-edge, edge], [-3.0, DECK - 0.1], [7.5 * side, end * side]);
        bridge.block(
            Paint::Stone,
            [(edge - 0.4) * side, (edge + 0.2) * side],
            [DECK - 0.2, DECK + 0.7],
            [-end, end],
        );
        for post in [-end, -end / 3.0, end / 3.0, end] {
            let across = [(edge - 0.55) * side, (edge + 0.35) * side];
            bridge.block(Paint::White, across, [DECK - 0.4, DECK + 1.2], [post - 0.45, post + 0.45]);
        }
    }
    bridge
}

/// Firs on a sunflower spiral, in groves, clear of the road.
fn trees(land: &HeightGrid, from_road: &HeightGrid) -> Shapes {
    let mut trees = Shapes::default();
    for i in 6..150 {
        let (turn, size) = (i as f32 * 2.399_963, 0.85 + 0.5 * (i as f32 * 0.37).fract());
        let Vec2 { x, y: z } = Vec2::from_angle(turn) * 7.0 * (i as f32).sqrt();
        let clear = from_road.height_at(x, z).is_none_or(|distance| distance > 8.0);
        let in_grove = (x * 0.11 + 2.0).sin() + (z * 0.13).cos() > 0.15;
        if let Some(y) = land.height_at(x, z).filter(|_| clear && in_grove) {
            let (scale, rotation) = (Vec3::splat(size), Quat::from_rotation_y(turn));
            trees.place = Affine3A::from_scale_rotation_translation(scale, rotation, Vec3::new(x, y, z));
            trees.cone(Paint::Rubber, 0.35, [-0.5, 4.0]);
            trees.cone(Paint::Needles, 2.0, [0.9, 4.6]);
            trees.cone(Paint::Needles, 1.4, [3.0, 6.6]);
        }
    }
    trees
}
