//! One ground in its place.

use std::sync::Arc;

use super::plan::{Rect, greatest_within};
use super::shape::Shape;
use crate::batch::{Bounds, Detail, SurfacePoint};
use crate::grid::{HeightGrid, Outside};
use crate::ids::LayerId;
use crate::mesh::TriangleMesh;
use crate::simd::{Floats, Mask, Scalar, Simd};

#[derive(Clone, Debug)]
pub(super) enum Shared {
    Grid(Arc<HeightGrid>),
    Mesh(Arc<TriangleMesh>),
}

impl Shared {
    pub(super) fn address(&self) -> usize {
        match self {
            Self::Grid(grid) => Arc::as_ptr(grid).addr(),
            Self::Mesh(mesh) => Arc::as_ptr(mesh).addr(),
        }
    }
}

/// One named grid or mesh of a [`Terrain`](crate::Terrain), with its offset.
#[derive(Clone, Debug)]
pub struct Layer {
    pub(super) ground: Shared,
    pub(super) id: LayerId,
    pub(super) slot: u32,
    pub(super) offset: [f32; 3],
    /// The world's points over the ground's box, with any seam that it closes.
    pub(crate) reach: Rect,
    /// How far a neighbour's border may be from a grid's high x border, and from its high z one; zero for
    /// none.
    pub(super) seams: [f32; 2],
    pub(super) enabled: bool,
    pub(super) name: Box<str>,
}

impl Layer {
    /// Its handle.
    pub fn id(&self) -> LayerId {
        self.id
    }

    /// The name that it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What is added to the ground's own coordinates.
    pub fn offset(&self) -> [f32; 3] {
        self.offset
    }

    /// Whether queries see it.
    pub fn is_enabled(&self) -> bool {
        self.enabled
    }

    /// Its ground, without the offset, if that is a grid.
    pub fn grid(&self) -> Option<&Arc<HeightGrid>> {
        match &self.ground {
            Shared::Grid(grid) => Some(grid),
            Shared::Mesh(_) => None,
        }
    }

    /// Its ground, without the offset, if that is a mesh.
    pub fn mesh(&self) -> Option<&Arc<TriangleMesh>> {
        match &self.ground {
            Shared::Grid(_) => None,
            Shared::Mesh(mesh) => Some(mesh),
        }
    }

    /// The box around it in the world, or `None` if it is empty or all holes.
    pub fn bounds(&self) -> Option<Bounds> {
        let Bounds { min, max } = self.shape().bounds()?;
        Some(Bounds { min: self.to_world(min), max: self.to_world(max) })
    }

    #[inline]
    pub(crate) fn shape(&self) -> Shape<'_> {
        match &self.ground {
            Shared::Grid(grid) => Shape::Grid(grid),
            Shared::Mesh(mesh) => Shape::Mesh(mesh),
        }
    }

    pub(crate) fn clamps(&self) -> bool {
        self.grid().is_some_and(|grid| grid.outside() == Outside::Clamp)
    }

    /// The world's points over the ground's box.
    pub(super) fn cover(&self) -> Rect {
        let own = match &self.ground {
            Shared::Grid(grid) => Rect { min: [grid.x.origin, grid.z.origin], max: [grid.x.end, grid.z.end] },
            Shared::Mesh(mesh) => match mesh.extent {
                Some(Bounds { min, max }) => Rect { min: [min[0], min[2]], max: [max[0], max[2]] },
                None => return Rect::EMPTY,
            },
        };
        own.moved([self.offset[0], self.offset[2]])
    }

    #[inline]
    pub(super) fn to_world(&self, point: [f32; 3]) -> [f32; 3] {
        [0, 1, 2].map(|axis| point[axis] + self.offset[axis] + 0.0)
    }

    /// A point in the ground's own coordinates. One in a seam lands on the border.
    #[inline(always)]
    pub(super) fn local_plan<F: Floats>(&self, [x, z]: [F; 2]) -> [F; 2] {
        let (own_x, own_z) = (x - self.offset[0], z - self.offset[2]);
        let Shared::Grid(grid) = &self.ground else { return [own_x, own_z] };
        [
            x.le(x.splat(self.reach.max[0])).select(x.splat(grid.x.end).min(own_x), own_x),
            z.le(z.splat(self.reach.max[1])).select(z.splat(grid.z.end).min(own_z), own_z),
        ]
    }

    /// The ceiling that parts the ground's own heights as `ceiling` parts them in the world.
    #[inline(always)]
    pub(super) fn local_ceiling<F: Floats>(&self, ceiling: F) -> F {
        if self.offset[1] == 0.0 { ceiling } else { greatest_within(ceiling, self.offset[1]) }
    }

    /// Hints that [`sample_point`](Self::sample_point) will soon look at this point.
    #[inline(always)]
    pub(super) fn prefetch(&self, [x, z]: [f32; 2]) {
        if let Shared::Grid(grid) = &self.ground {
            grid.prefetch(x - self.offset[0], z - self.offset[2]);
        }
    }

    /// Looks at one point of the world. An infinite ceiling is none.
    #[inline]
    pub(super) fn sample_point(
        &self,
        [x, z]: [f32; 2],
        mut ceiling: f32,
        detail: Detail,
    ) -> Option<SurfacePoint> {
        let [x, z] = self.local_plan([Scalar.splat(x), Scalar.splat(z)]);
        if ceiling < f32::INFINITY && self.shape().has_storeys() {
            ceiling = self.local_ceiling(Scalar.splat(ceiling)).0;
        }
        let spot = self.shape().sample_point(x.0, z.0, ceiling, detail)?;
        Some(SurfacePoint { height: spot.height + self.offset[1], ..spot })
    }
}
