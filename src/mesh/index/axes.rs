//! The axes that a grid of bins follows. Long thin triangles, as in roads and fences, need bins that lie along them.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec2};

use super::rect::Rect;
use crate::mesh::record::Record;
use crate::simd::{Floats, Scalar, Simd};

/// The first axis, as a unit vector in the xz plane. The second is a quarter turn on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Axes(pub(super) [f32; 2]);

impl Axes {
    pub(super) const WORLD: Self = Self([1.0, 0.0]);

    /// Along the mean of the triangles' longest edges. Angles are doubled, so that opposite edges add up.
    pub(super) fn along<'a>(records: impl Iterator<Item = &'a Record>) -> Self {
        let doubled = records.map(|record| {
            let [a, b, c] = record.plan.map(|corner| Vec2::from(corner).as_dvec2());
            let longest = [c - b, a - c].into_iter().fold(b - a, |most, edge| {
                if edge.length_squared() > most.length_squared() { edge } else { most }
            });
            longest.rotate(longest).normalize_or_zero()
        });
        let bisector = doubled.sum::<DVec2>().normalize_or_zero() + DVec2::X;
        bisector.try_normalize().map_or(Self::WORLD, |axis| Self(axis.as_vec2().into()))
    }

    /// A triangle's corners along them, and a bound on how far any of its points is rounded from that triangle.
    #[inline]
    pub(super) fn corners(self, record: &Record) -> ([[f32; 2]; 3], f32) {
        if self == Self::WORLD {
            return (record.plan, 0.0);
        }
        let size = record.plan.iter().fold(0.0, |most: f32, [x, z]| most.max(x.abs() + z.abs()));
        let turn =
            |point: [f32; 2]| turned(self.0.map(|part| Scalar.splat(part)), point.map(|at| Scalar.splat(at)));
        (record.plan.map(|corner| turn(corner).map(|at| at.0)), 4.0 * f32::EPSILON * size + 1e-37)
    }

    /// A rectangle along them that holds every point of a triangle, as a query rounds it.
    #[inline]
    pub(super) fn rect(self, record: &Record) -> Rect {
        let (corners, error) = self.corners(record);
        Rect::around(corners, error)
    }

    /// A rectangle along them that holds one along the `old` axes.
    pub(super) fn region(self, old: Self, region @ Rect { min, max }: Rect) -> Rect {
        let size = min[0].abs().max(max[0].abs()) + min[1].abs().max(max[1].abs());
        if self == old || size > 1e30 {
            return if self == old { region } else { Rect::EVERYWHERE };
        }
        let turn = Vec2::from(old.0).rotate(Vec2::new(self.0[0], -self.0[1]));
        let [a, b, c, d] =
            [min, [min[0], max[1]], max, [max[0], min[1]]].map(|corner| turn.rotate(corner.into()).into());
        let error = 16.0 * f32::EPSILON * size + 1e-37;
        Rect::around([a, b, c], error).union(Rect::around([d; 3], error))
    }
}

/// A point along some axes. The world's change no finite point.
#[inline(always)]
pub(super) fn turned<F: Floats>([cos, sin]: [F; 2], [x, z]: [F; 2]) -> [F; 2] {
    [x * cos + z * sin, z * cos - x * sin]
}
