//! How a mesh is stored, and what can be read back from it.

use std::fmt;
use std::ops::Range;

use super::bvh::tree::{Bvh, Leaf, Node};
use super::floors::FloorRule;
use super::grades::Grades;
use super::index::PlanIndex;
use super::outline::Outline;
use super::record::Record;
use crate::batch::Bounds;
use crate::math::Checksum;

/// Any soup of triangles: overhangs, storeys, either winding, degenerate and vertical triangles, wildly
/// uneven sizes. Query it through [`Ground`](crate::Ground).
///
/// Whether a point is in a triangle's plan is decided exactly, with edges and vertices inside. A height stays
/// within its triangle's own, the normal points up, and ties go to the lowest triangle number: the answer is
/// that of testing every triangle. Vertical triangles are never floors, and by default nor are
/// [undersides](crate::Winding::Auto).
#[derive(Clone)]
pub struct TriangleMesh {
    /// Every triangle, in the caller's order.
    pub(crate) records: Vec<Record>,
    pub(super) index: PlanIndex,
    /// For rays and spheres, unless they were left out.
    pub(crate) bvh: Option<Bvh>,
    /// One for each of its leaves.
    pub(crate) grades: Vec<Grades>,
    /// Empty if smooth normals were left out.
    pub(super) corner_slopes: Vec<f32>,
    pub(super) objects: Vec<Object>,
    /// One for each triangle, or none.
    pub(crate) materials: Vec<u8>,
    pub(super) floors: usize,
    pub(super) floor_rule: FloorRule,
    pub(crate) extent: Option<Bounds>,
    /// The greatest magnitude of a coordinate.
    pub(crate) magnitude: f32,
    pub(crate) outline: Outline,
    /// No point of a floor is lower.
    pub(crate) lowest_floor: f32,
}

#[derive(Clone, Debug)]
pub(super) struct Object {
    pub(super) name: Box<str>,
    pub(super) triangles: Range<u32>,
}

impl TriangleMesh {
    /// The count of triangles given, floors or not.
    pub fn triangle_count(&self) -> usize {
        self.records.len()
    }

    /// The count of triangles that height queries see.
    pub fn floor_count(&self) -> usize {
        self.floors
    }

    /// A triangle's corners as they were given, if it exists.
    pub fn triangle(&self, triangle: u32) -> Option<[[f32; 3]; 3]> {
        self.records.get(triangle as usize).map(Record::corners)
    }

    /// A triangle's material. `None` if the mesh was built without materials, or has no such triangle.
    pub fn material(&self, triangle: u32) -> Option<u8> {
        self.materials.get(triangle as usize).copied()
    }

    /// The count of objects.
    #[inline]
    pub fn object_count(&self) -> usize {
        self.objects.len()
    }

    /// An object's name, if the object exists.
    pub fn object_name(&self, object: u32) -> Option<&str> {
        self.objects.get(object as usize).map(|object| &*object.name)
    }

    /// The numbers of an object's triangles, if the object exists.
    pub fn object_triangles(&self, object: u32) -> Option<Range<u32>> {
        self.objects.get(object as usize).map(|object| object.triangles.clone())
    }

    /// The memory that the mesh holds, in bytes.
    pub fn memory_bytes(&self) -> usize {
        let objects: usize = self.objects.iter().map(|object| size_of::<Object>() + object.name.len()).sum();
        size_of::<Self>()
            + size_of_val(&self.records[..])
            + size_of_val(&self.corner_slopes[..])
            + self.index.memory_bytes()
            + self.bvh.as_ref().map_or(0, Bvh::memory_bytes)
            + size_of_val(&self.grades[..])
            + self.materials.len()
            + objects
    }

    pub(crate) fn content_checksum(&self) -> u64 {
        let mut sum = Checksum::new("mesh");
        sum.words([self.records.len() as u32, u32::from(self.bvh.is_some())]);
        for (triangle, record) in (0..).zip(&self.records) {
            let material = u32::from(self.material(triangle).unwrap_or(0));
            sum.floats(record.corners().into_iter().flatten());
            sum.words([record.object(), material << 1 | u32::from(record.is_floor())]);
        }
        sum.floats(self.corner_slopes.iter().copied());
        sum.finish()
    }

    /// The same, with what decides its floors when it is tilted.
    pub(crate) fn tilted_checksum(&self) -> u64 {
        let (mut sum, upright) = (Checksum::new("tilted"), self.content_checksum());
        sum.words([
            upright as u32,
            (upright >> 32) as u32,
            self.floor_rule.winding as u32,
            self.floor_rule.max_slope.to_bits(),
        ]);
        sum.words(self.records.iter().map(|record| u32::from(record.has(Record::NAMED))));
        sum.finish()
    }

    pub(crate) fn limits_slope(&self) -> bool {
        self.floor_rule.limits_slope()
    }

    #[inline(always)]
    pub(super) fn index(&self) -> &PlanIndex {
        &self.index
    }

    /// Those of its tree, if it has one.
    #[inline(always)]
    pub(crate) fn nodes(&self) -> &[Node] {
        self.bvh.as_ref().map_or(&[], |bvh| &bvh.nodes)
    }

    #[inline(always)]
    pub(crate) fn leaves(&self) -> &[Leaf] {
        self.bvh.as_ref().map_or(&[], |bvh| &bvh.leaves)
    }

    #[inline(always)]
    pub(super) fn floats(&self) -> &[f32] {
        bytemuck::must_cast_slice(&self.records)
    }
}

impl fmt::Debug for TriangleMesh {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("TriangleMesh")
            .field("triangles", &self.records.len())
            .field("floors", &self.floors)
            .field("objects", &self.objects.len())
            .field("bounds", &self.extent)
            .finish_non_exhaustive()
    }
}
