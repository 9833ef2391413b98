//! One triangle, packed for queries.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};

use crate::math::MAX_SLOPE;
use crate::math::orient::orient;
use crate::simd::{Floats, Ints};

/// Three 16-byte loads: `ax az bx bz`, `cx cz ay by`, `cy slope_x slope_z tag`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct Record {
    /// The corners' x and z, in an order that makes [`orient`] positive or zero.
    pub(crate) plan: [[f32; 2]; 3],
    pub(crate) heights: [f32; 3],
    /// Rise over run along x and z; zero for a triangle with no area in plan.
    pub(crate) slopes: [f32; 2],
    /// The flags, under the object's number.
    tag: u32,
}

impl Record {
    pub(super) const FLOATS: u32 = 12;
    pub(super) const MAX_OBJECTS: usize = 1 << (32 - Self::OBJECT_SHIFT);
    /// Height queries see it.
    const FLOOR: u32 = 1;
    /// So thin or small that f32 cannot weigh its corners.
    const SLIVER: u32 = 2;
    /// Its last two corners were given the other way round.
    pub(super) const SWAPPED: u32 = 4;
    /// It has an area in plan, and its corners as given run clockwise seen from above.
    const DOWNWARD: u32 = 8;
    /// It is part of a closed shell whose faces look out. Only [`Winding::Auto`](crate::Winding::Auto) looks for those.
    pub(super) const SOLID: u32 = 16;
    /// It is part of a shell that has undersides.
    pub(super) const OVERHANGING: u32 = 32;
    /// Its object's name allows it to be a floor.
    pub(super) const NAMED: u32 = 64;
    const OBJECT_SHIFT: u32 = 7;
    /// A triangle is a sliver if its box in plan is so many times its doubled area, or if that is less than the next.
    pub(super) const SLENDEREST: f32 = 64.0;
    pub(super) const LEAST_AREA: f32 = 1e-30;

    /// `is_floor` is asked about every triangle that has an area in plan.
    #[inline]
    pub(super) fn new([a, b, c]: [[f32; 3]; 3], object: u32, is_floor: impl Fn(&Self) -> bool) -> Self {
        let plan = |[x, _, z]: [f32; 3]| [x, z];
        let signed_area = orient(plan(a), plan(b), plan(c));
        let (corners, area) = (if signed_area < 0.0 { [a, c, b] } else { [a, b, c] }, signed_area.abs());
        let mut record = Self {
            plan: corners.map(plan),
            heights: corners.map(|corner| corner[1]),
            slopes: [0.0; 2],
            tag: object << Self::OBJECT_SHIFT | if signed_area < 0.0 { Self::SWAPPED } else { 0 },
        };
        if area > 0.0 {
            let [a, b, c] = corners.map(|corner| Vec3::from(corner).as_dvec3());
            let DVec3 { x, z, .. } = (b - a).cross(c - a);
            // A slope beyond the limit keeps its direction.
            let run = area.max(x.abs().max(z.abs()) / f64::from(MAX_SLOPE));
            record.slopes = [(x / run) as f32, (z / run) as f32];
            let size = a.max(b).max(c) - a.min(b).min(c);
            let is_sliver =
                size.x * size.z > f64::from(Self::SLENDEREST) * area || area < f64::from(Self::LEAST_AREA);
            record.tag |= if is_sliver { Self::SLIVER } else { 0 };
            record.tag |= if signed_area > 0.0 { Self::DOWNWARD } else { 0 };
            record.tag |= if is_floor(&record) { Self::FLOOR } else { 0 };
        }
        record
    }

    #[inline]
    pub(crate) fn is_floor(&self) -> bool {
        self.tag & Self::FLOOR != 0
    }

    pub(super) fn clear_floor(&mut self) {
        self.tag &= !Self::FLOOR;
    }

    #[inline]
    pub(super) fn has(&self, flag: u32) -> bool {
        self.tag & flag != 0
    }

    pub(super) fn mark(&mut self, flags: u32) {
        self.tag |= flags;
    }

    #[inline]
    pub(crate) fn is_sliver(&self) -> bool {
        self.tag & Self::SLIVER != 0
    }

    /// [`is_sliver`](Self::is_sliver) for a vector of records.
    #[inline(always)]
    pub(super) fn are_slivers<F: Floats>([.., [.., tag]]: [[F; 4]; 3]) -> F::M {
        tag.to_bits().has(Self::SLIVER)
    }

    /// Whether the corners as given run counter-clockwise seen from above.
    #[inline]
    pub(crate) fn faces_up(&self) -> bool {
        self.tag & Self::SWAPPED != 0
    }

    #[inline]
    pub(super) fn faces_down(&self) -> bool {
        self.tag & Self::DOWNWARD != 0
    }

    #[inline]
    pub(crate) fn object(&self) -> u32 {
        self.tag >> Self::OBJECT_SHIFT
    }

    /// The corners in the order given.
    #[inline]
    pub(crate) fn corners(&self) -> [[f32; 3]; 3] {
        let order = if self.faces_up() { [0, 2, 1] } else { [0, 1, 2] };
        order.map(|corner| self.corner(corner))
    }

    /// A corner, in the record's own order.
    #[inline(always)]
    pub(super) fn corner(&self, corner: usize) -> [f32; 3] {
        [self.plan[corner][0], self.heights[corner], self.plan[corner][1]]
    }

    /// The least and greatest height.
    #[inline]
    pub(crate) fn height_range(&self) -> [f32; 2] {
        let [a, b, c] = self.heights;
        [a.min(b).min(c), a.max(b).max(c)]
    }

    /// For each corner, twice the area that the point makes with the other two. The signs are exact, and all
    /// are positive inside.
    #[inline]
    pub(crate) fn exact_weights(&self, point: [f32; 2]) -> [f64; 3] {
        let [a, b, c] = self.plan;
        [orient(b, c, point), orient(c, a, point), orient(a, b, point)]
    }
}
