//! How a mesh is stored, and what can be read back from it.

use std::fmt;
use std::ops::Range;

use super::bvh::tree::Bvh;
use super::index::PlanIndex;
use super::record::Record;
use crate::batch::Bounds;

/// Any soup of triangles: overhangs, storeys, either winding, degenerate and vertical triangles, wildly
/// uneven sizes. Query it through [`Ground`](crate::Ground).
///
/// Whether a point is in a triangle's plan is decided exactly, with edges and vertices inside. A height stays
/// within its triangle's own, the normal points up, and ties go to the lowest triangle number: the answer is
/// that of testing every triangle. Vertical triangles are never floors.
#[derive(Clone)]
pub struct TriangleMesh {
    /// Every triangle, in the caller's order.
    pub(crate) records: Vec<Record>,
    pub(super) index: PlanIndex,
    /// For rays and spheres, unless they were left out.
    pub(crate) bvh: Option<Bvh>,
    /// Empty if smooth normals were left out.
    pub(super) corner_slopes: Vec<f32>,
    pub(super) objects: Vec<Object>,
    pub(super) floors: usize,
    pub(crate) extent: Option<Bounds>,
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

    /// The count of objects.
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
            + objects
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
