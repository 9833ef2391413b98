//! An upright box or cylinder against a mesh's triangles, by Sutherland-Hodgman clipping in f64.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::batch::{Bounds, Site};
use crate::math::{magnitude, narrow, widen};
use crate::mesh::TriangleMesh;
use crate::mesh::bvh::tree::FAN;
use crate::simd::{Engine, Mask, Simd, dispatch, set_bits};
use crate::terrain::Transform;

/// A site between two heights, its faces included, and the placement of the mesh that it is tested against.
pub(crate) struct Prism<'a> {
    pub(crate) site: &'a Site,
    pub(crate) is_disc: bool,
    pub(crate) heights: [f32; 2],
    pub(crate) transform: &'a Transform,
}

impl Prism<'_> {
    pub(crate) fn touches_mesh(&self, engine: Engine, mesh: &TriangleMesh) -> bool {
        let ([x, z], [wide, deep]) = (self.site.centre, self.site.reach());
        let world = Bounds { min: [-wide, self.heights[0], -deep], max: [wide, self.heights[1], deep] };
        let corners =
            world.corners().map(|corner| self.transform.own_exact(widen(corner) + widen([x, 0.0, z])));
        let (low, high) = corners
            .into_iter()
            .fold((DVec3::INFINITY, DVec3::NEG_INFINITY), |(low, high), at| (low.min(at), high.max(at)));
        let error = (magnitude(low) + magnitude(high)) * 1e-6;
        let (near, mut touches) = (Bounds { min: narrow(low - error), max: narrow(high + error) }, false);
        mesh.for_each_leaf(engine, &near, |leaf| {
            let mut slots = 0;
            dispatch!(engine, |s| for at in s.vectors(if touches { 0 } else { FAN }) {
                slots |= leaf.overlapping(s, at, &near).bits() << at;
            });
            touches |= set_bits(slots).any(|slot| self.touches(leaf.corners(slot)));
        });
        touches
    }

    /// The corners of the part of a triangle that is within the box, along the site's axes, and their count.
    #[inline]
    pub(crate) fn clipped(&self, triangle: [[f32; 3]; 3]) -> ([DVec3; 16], usize) {
        let Site { centre: [x, z], half: [across, along], ahead, .. } = *self.site;
        let ([sin, cos], mut polygon, mut len) = (ahead.map(f64::from), [DVec3::ZERO; 16], 3);
        for (vertex, corner) in polygon.iter_mut().zip(triangle) {
            let at = self.transform.world_exact(widen(corner)) - widen([x, 0.0, z]);
            *vertex = DVec3::new(at.x * cos - at.z * sin, at.y, at.x * sin + at.z * cos);
        }
        let [bottom, top] = self.heights;
        for (axis, side, limit) in [
            (1, -1.0, -bottom),
            (1, 1.0, top),
            (0, -1.0, across),
            (0, 1.0, across),
            (2, -1.0, along),
            (2, 1.0, along),
        ] {
            let (whole, count, excess) =
                (polygon, std::mem::take(&mut len), |at: DVec3| at[axis] * side - f64::from(limit));
            for (from, to) in (0..count).map(|at| (whole[at], whole[(at + 1) % count])) {
                let (before, after) = (excess(from), excess(to));
                let crossing =
                    (before * after < 0.0).then(|| from + (to - from) * (before / (before - after)));
                for vertex in [(before <= 0.0).then_some(from), crossing].into_iter().flatten() {
                    (polygon[len], len) = (vertex, (len + 1).min(polygon.len() - 1));
                }
            }
        }
        (polygon, len)
    }

    pub(crate) fn touches(&self, triangle: [[f32; 3]; 3]) -> bool {
        let (polygon, len) = self.clipped(triangle);
        if !self.is_disc || len == 0 {
            return len > 0;
        }
        // What is left meets the disc if one of its edges does, or if the edges wind round the centre.
        let mut edges = (0..len).map(|at| (polygon[at].xz(), polygon[(at + 1) % len].xz()));
        let turns = |side: f64| edges.clone().any(|(from, to)| from.perp_dot(to) * side > 0.0);
        let is_near = |(from, to): (DVec2, DVec2)| {
            let share = crate::math::clamp(from.dot(from - to) / from.distance_squared(to), 0.0, 1.0);
            (from + (to - from) * share).length() <= f64::from(self.site.half[0])
        };
        turns(1.0) != turns(-1.0) || edges.any(is_near)
    }
}
