//! A packet of moves as their meshes see them.

use super::gentle::{Courses, allowances, headroom};
use crate::batch::Bounds;
use crate::geometry::PACKET;
use crate::mesh::Grades;
use crate::mesh::bvh::tree::{FAN, Leaf};
use crate::mesh::bvh::visits::Boxes;
use crate::simd::{Floats, Mask, Simd, step};
use crate::terrain::Transforms;

#[derive(Default)]
pub(super) struct Packet {
    /// Around the regions, and around the parts of them that matter on open ground.
    pub(super) boxes: Boxes,
    reaches: Boxes,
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
        let ([[x, y, z, _], [dx, dz, radius, low], [high, _, open_radius, open_low]], zero) =
            (courses, s.splat(0.0));
        let (feet, up) = (transforms.own([x, y, z]), transforms.unrotated([zero, s.splat(1.0), zero]));
        let [steepest, rounding] = allowances((transforms, up), courses);
        s.store_int(&mut self.steepest, at, steepest.to_int());
        s.store(&mut self.rounding, at, rounding);
        let high = steepest.gt(zero).select(headroom(courses), high);
        for (boxes, radius, low) in
            [(&mut self.boxes, radius, low), (&mut self.reaches, open_radius, open_low)]
        {
            let ends = step!(s, own_box(transforms, (feet, up), [dx * 0.5, dz * 0.5, radius, low, high]));
            for (axis, ends) in ends.into_iter().enumerate() {
                boxes.set(s, at, axis, ends);
            }
        }
    }

    /// Whether a lane may cross a leaf untested, wherever it is.
    #[inline(always)]
    pub(super) fn is_gentle(&self, row: usize, grades: &Grades) -> bool {
        self.steep(row, grades) == 0 && grades.brinks == [0; 3]
    }

    /// Whether any of a leaf's triangles may be within a lane's reach on open ground, and whether a steep one or a brink may.
    /// To their boxes it adds the separating axes of their edges in plan, so a long wall or brink counts only near its line.
    #[inline(always)]
    pub(super) fn meets<S: Simd>(&self, s: S, row: usize, (leaf, grades): (&Leaf, &Grades)) -> [bool; 2] {
        let (reach, steep) = (self.reaches.get(row), self.steep(row, grades));
        let (mut met, mut rough) = (0, 0);
        for at in s.vectors(FAN) {
            let near = leaf.overlapping(s, at, &reach).bits() << at;
            if near != 0 {
                let (mut lefts, mut rights, mut crossed) = (0, 0, 0);
                for (edge, brinks) in grades.brinks.into_iter().enumerate() {
                    let [left, right] = step!(s, sides_of(s, (leaf, at, edge), &reach));
                    (lefts, rights) = (lefts | left.bits(), rights | right.bits());
                    crossed |= !(left | right).bits() << at & u32::from(brinks);
                }
                // Of two opposite sides, one is the outside, whichever way the corners run.
                let near = near & !((lefts & rights) << at);
                (met, rough) = (met | near, rough | (near & (steep | crossed)));
            }
        }
        [met != 0, rough != 0]
    }

    #[inline(always)]
    fn steep(&self, row: usize, grades: &Grades) -> u32 {
        grades.steep(self.steepest[row] as u8, self.rounding[row])
    }
}

/// The ends along a mesh's own axes of upright cylinders, which are relative to the `feet`, with room for rounding. A box
/// that f32 cannot hold is endless.
#[inline(always)]
fn own_box<F: Floats>(
    transforms: &Transforms<F>,
    (feet, up): ([F; 3], [F; 3]),
    [x, z, radius, low, high]: [F; 5],
) -> [[F; 2]; 3] {
    let (shift, half) = (transforms.unrotated([x, (low + high) * 0.5, z]), (high - low) * 0.5);
    let size = feet[0].abs()
        + feet[1].abs()
        + feet[2].abs()
        + (radius * 3.0 + high.abs() + low.abs()) * transforms.per_unit;
    let mut ends = [[x; 2]; 3];
    for (axis, ends) in ends.iter_mut().enumerate() {
        let (next, last) = (up[(axis + 1) % 3], up[(axis + 2) % 3]);
        let reach =
            (radius * (next * next + last * last).sqrt() + half * up[axis].abs()) * transforms.per_unit;
        let middle = (feet[axis] + shift[axis] * transforms.per_unit) / transforms.stretch[axis];
        let reach = (reach + size * (1.25 * Transforms::<F>::ERROR)) / transforms.stretch[axis].abs();
        *ends =
            [(middle - reach).max(x.splat(f32::NEG_INFINITY)), (middle + reach).min(x.splat(f32::INFINITY))];
    }
    ends
}

/// Where a box is surely all on the one side of an edge's line in plan, and where on the other. The room for rounding grows
/// with the edge's length, as a body's own view of it does.
#[inline(always)]
fn sides_of<S: Simd>(
    s: S,
    (leaf, at, edge): (&Leaf, usize, usize),
    Bounds { min, max }: &Bounds,
) -> [S::M; 2] {
    let mut parts = [[s.splat(0.0); 3]; 2];
    for (parts, axis) in parts.iter_mut().zip([0, 2]) {
        let corners = &leaf.coordinates[axis];
        let (from, to) = (s.load(&corners[edge], at), s.load(&corners[(edge + 1) % 3], at));
        *parts = [
            to - from,
            s.splat(min[axis].midpoint(max[axis])) - from,
            s.splat((max[axis] - min[axis]) * 0.505),
        ];
    }
    let [[run_x, x, half_x], [run_z, z, half_z]] = parts;
    let error = (x.abs() + z.abs()) * (16.0 * f32::EPSILON);
    let (across, reach) =
        (run_x * z - run_z * x, run_x.abs() * (half_z + error) + run_z.abs() * (half_x + error));
    [across.gt(reach), across.lt(-reach)]
}
