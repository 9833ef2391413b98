//! One ground in its place.

use std::sync::Arc;

use super::placement::{Frame, Placement};
use super::plan::Rect;
use super::shape::Shape;
use crate::Error;
use crate::batch::{Bounds, Detail, SurfacePoint};
use crate::grid::{HeightGrid, Outside, margin};
use crate::ids::LayerId;
use crate::math::Slopes;
use crate::mesh::TriangleMesh;
use crate::simd::{Scalar, Shelved, Simd};

/// A grid or a mesh for [`Terrain::add`](crate::Terrain::add), which takes either, an `Arc` of either, or a
/// loaded file. A clone shares the ground, so make one of these to place a file many times.
#[derive(Clone, Debug)]
pub struct SharedGround(pub(super) Shared);

#[derive(Clone, Debug)]
pub(super) enum Shared {
    Grid(Arc<HeightGrid>),
    Mesh(Arc<TriangleMesh>),
}

macro_rules! conversions {
    ($($ground:ty => $kind:ident),*) => {$(
        impl From<$ground> for SharedGround {
            fn from(ground: $ground) -> Self {
                Self(Shared::$kind(ground.into()))
            }
        }
    )*};
}
conversions!(HeightGrid => Grid, Arc<HeightGrid> => Grid, TriangleMesh => Mesh, Arc<TriangleMesh> => Mesh);

impl Shared {
    #[inline]
    pub(super) fn address(&self) -> usize {
        match self {
            Self::Grid(grid) => Arc::as_ptr(grid).addr(),
            Self::Mesh(mesh) => Arc::as_ptr(mesh).addr(),
        }
    }

    /// Its rectangle in its own coordinates.
    #[inline]
    pub(super) fn plan(&self) -> Rect {
        match self {
            Self::Grid(grid) => Rect { min: [grid.x.origin, grid.z.origin], max: [grid.x.end, grid.z.end] },
            Self::Mesh(mesh) => mesh.extent.as_ref().map_or(Rect::EMPTY, Rect::under),
        }
    }

    /// Refuses a placement that is bad in itself, or that would make this ground's numbers overflow.
    pub(super) fn check(&self, placement: Placement) -> Result<(), Error> {
        placement.check()?;
        let (plan, frame) = (self.plan(), placement.frame());
        let reach = plan.magnitudes().into_iter().fold(0.0, f32::max) * frame.scale;
        if frame.is_turned() && plan != Rect::EMPTY && reach > Placement::FARTHEST {
            let requirement = "at most 1e18, if the layer is turned or scaled";
            return Err(Error::setting("the ground's furthest x or z, times its scale,", reach, requirement));
        }
        Ok(())
    }
}

/// One named grid or mesh of a [`Terrain`](crate::Terrain), with its placement.
#[derive(Clone, Debug)]
pub struct Layer {
    pub(super) ground: Shared,
    pub(super) id: LayerId,
    pub(super) slot: u32,
    pub(crate) frame: Frame<f32>,
    yaw: f32,
    /// The box in plan that the ground covers in the world; exactly its points, unless it is turned.
    pub(crate) cover: Rect,
    /// How far a grid's borders may be from where they were meant to be, in its own units along its own axes.
    pub(crate) margins: [f32; 2],
    pub(super) mask: u32,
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

    /// Where it stands.
    pub fn placement(&self) -> Placement {
        Placement { offset: self.frame.offset, yaw: self.yaw, scale: self.frame.scale }
    }

    /// Its placement's offset.
    pub fn offset(&self) -> [f32; 3] {
        self.frame.offset
    }

    /// Its placement's yaw.
    pub fn yaw(&self) -> f32 {
        self.yaw
    }

    /// Its placement's scale.
    pub fn scale(&self) -> f32 {
        self.frame.scale
    }

    /// Its bits for [`Terrain::masked`](crate::Terrain::masked).
    pub fn mask(&self) -> u32 {
        self.mask
    }

    /// Whether queries see it.
    pub fn is_enabled(&self) -> bool {
        self.enabled
    }

    /// Its ground, in its own coordinates, if that is a grid.
    #[inline]
    pub fn grid(&self) -> Option<&Arc<HeightGrid>> {
        match &self.ground {
            Shared::Grid(grid) => Some(grid),
            Shared::Mesh(_) => None,
        }
    }

    /// Its ground, in its own coordinates, if that is a mesh.
    #[inline]
    pub fn mesh(&self) -> Option<&Arc<TriangleMesh>> {
        match &self.ground {
            Shared::Grid(_) => None,
            Shared::Mesh(mesh) => Some(mesh),
        }
    }

    /// A box around it in the world, or `None` if it is empty or all holes.
    pub fn bounds(&self) -> Option<Bounds> {
        let Bounds { min, max } = self.shape().bounds()?;
        let corners = [min, [min[0], min[1], max[2]], [max[0], max[1], min[2]], max];
        Bounds::around(corners.into_iter().map(|corner| self.frame.world_point(corner)))
    }

    pub(super) fn new(name: String, ground: Shared, placement: Placement, id: LayerId, slot: u32) -> Self {
        let (frame, cover, name) = (placement.frame(), Rect::EMPTY, name.into());
        let mut layer = Self {
            ground,
            id,
            slot,
            frame,
            yaw: 0.0,
            cover,
            margins: [0.0; 2],
            mask: 1,
            enabled: true,
            name,
        };
        layer.place(placement);
        layer
    }

    pub(super) fn place(&mut self, placement: Placement) {
        let (frame, plan) = (placement.frame(), self.ground.plan());
        (self.frame, self.yaw) = (frame, placement.yaw);
        self.cover = match plan {
            Rect::EMPTY => plan,
            _ if frame.is_turned() => Rect::around(plan.corners().map(|corner| frame.world_exact(corner))),
            _ => plan.moved([frame.offset[0], frame.offset[2]]),
        };
        if let Shared::Grid(grid) = &self.ground {
            let [x, z] = self.magnitudes();
            self.margins = [(&grid.x, x), (&grid.z, z)]
                .map(|(axis, size)| margin(Scalar.splat(axis.spacing), Scalar.splat(size)).0);
        }
    }

    /// The size of the numbers that are rounded on the way from the world to each of the ground's own axes.
    pub(super) fn magnitudes(&self) -> [f32; 2] {
        let ([x, z], [offset_x, _, offset_z]) =
            (self.ground.plan().magnitudes(), self.frame.offset.map(f32::abs));
        if self.frame.is_turned() {
            [x + z + (offset_x + offset_z) / self.frame.scale; 2]
        } else {
            [x + offset_x, z + offset_z]
        }
    }

    #[inline]
    pub(crate) fn shape(&self) -> Shape<'_> {
        match &self.ground {
            Shared::Grid(grid) => Shape::Grid(grid),
            Shared::Mesh(mesh) => Shape::Mesh(mesh),
        }
    }

    #[inline]
    pub(crate) fn clamps(&self) -> bool {
        self.grid().is_some_and(|grid| grid.outside() == Outside::Clamp)
    }

    /// The ground at a point in its own coordinates, under a ceiling in the world's, as the world sees it.
    #[inline]
    pub(super) fn sample_point(
        &self,
        [x, z]: [f32; 2],
        mut ceiling: f32,
        detail: Detail,
    ) -> Option<SurfacePoint> {
        if ceiling < f32::INFINITY && self.shape().has_storeys() {
            ceiling = self.frame.splat(Scalar).own_ceiling(Scalar.splat(ceiling), self.frame.scale != 1.0).0;
        }
        Some(self.in_world(self.shape().sample_point(x, z, ceiling, detail)?))
    }

    #[inline(always)]
    pub(super) fn in_world(&self, point: SurfacePoint) -> SurfacePoint {
        let (frame, own) = (self.frame.splat(Scalar), point.splat(Scalar));
        let Slopes { x, z } = frame.world_slopes(own.slopes);
        SurfacePoint { height: frame.world_height(own.height).0, slope_x: x.0, slope_z: z.0, ..point }
    }
}

impl Shelved for Layer {
    type Holder = HeightGrid;

    fn holder(&self) -> Option<&Arc<HeightGrid>> {
        self.grid()
    }

    fn table(grid: &HeightGrid) -> &[f32] {
        grid.corner_floats()
    }
}
