//! A packet of moves as their meshes see them.

use super::gentle::{Courses, allowances, headroom};
use crate::geometry::PACKET;
use crate::mesh::Grades;
use crate::mesh::bvh::visits::Boxes;
use crate::simd::{Floats, Mask, Simd};
use crate::terrain::Transforms;

#[derive(Default)]
pub(super) struct Packet {
    /// Around the regions, with room for rounding. One that f32 cannot hold is endless.
    pub(super) boxes: Boxes,
    steepest: [u32; PACKET],
    rounding: [f32; PACKET],
}

impl Packet {
    #[inline(always)]
    pub(super) fn set<S: Simd>(
        &mut self,
        s: S,
        at: usize,
        transforms: &Transforms<S::F>,
        courses: Courses<S::F>,
    ) {
        let ([[x, y, z, _], [dx, dz, radius, low], [high, ..]], zero) = (courses, s.splat(0.0));
        let (feet, up) = (transforms.own([x, y, z]), transforms.unrotated([zero, s.splat(1.0), zero]));
        let [steepest, rounding] = allowances((transforms, up), courses);
        s.store_int(&mut self.steepest, at, steepest.to_int());
        s.store(&mut self.rounding, at, rounding);
        let high = steepest.gt(zero).select(headroom(courses), high);
        let (shift, half) =
            (transforms.unrotated([dx * 0.5, (low + high) * 0.5, dz * 0.5]), (high - low) * 0.5);
        let size = feet[0].abs()
            + feet[1].abs()
            + feet[2].abs()
            + (radius * 3.0 + high.abs() + low.abs()) * transforms.per_unit;
        for axis in 0..3 {
            let (next, last) = (up[(axis + 1) % 3], up[(axis + 2) % 3]);
            let reach =
                (radius * (next * next + last * last).sqrt() + half * up[axis].abs()) * transforms.per_unit;
            let middle = (feet[axis] + shift[axis] * transforms.per_unit) / transforms.stretch[axis];
            let reach = (reach + size * (1.25 * Transforms::<S::F>::ERROR)) / transforms.stretch[axis].abs();
            let ends = [
                (middle - reach).max(s.splat(f32::NEG_INFINITY)),
                (middle + reach).min(s.splat(f32::INFINITY)),
            ];
            self.boxes.set(s, at, axis, ends);
        }
    }

    /// A bit for each of a leaf's triangles that a lane cannot cross untested.
    #[inline(always)]
    pub(super) fn rough(&self, row: usize, leaf: &Grades) -> u32 {
        leaf.rough(self.steepest[row] as u8, self.rounding[row])
    }
}
