//! One ground in its place.

use std::sync::Arc;

use super::placement::Placement;
use super::transform::Transform;
use crate::Error;
use crate::batch::{Bounds, Detail, SurfacePoint};
use crate::grid::{HeightGrid, Outside, tolerance};
use crate::ids::LayerId;
use crate::math::Slopes;
use crate::mesh::{Tilted, TriangleMesh};
use crate::shape::Shape;
use crate::simd::{Scalar, Shelved, Simd};
use crate::terrain::rect::Rect;

/// Set in the slot of a mesh. Grids and meshes are numbered apart, so that a prop pays for none of a tile's tables.
pub(crate) const MESH: u32 = 1 << 30;

/// A grid or a mesh for [`Terrain::add`](crate::Terrain::add), which takes either, an `Arc` of either, or a
/// loaded file. A clone shares the ground, so make one of these to place a file many times.
#[derive(Clone, Debug)]
pub struct SharedGround(pub(crate) Shared);

#[derive(Clone, Debug)]
pub(crate) enum Shared {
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
    pub(crate) fn address(&self) -> usize {
        match self {
            Self::Grid(grid) => Arc::as_ptr(grid).addr(),
            Self::Mesh(mesh) => Arc::as_ptr(mesh).addr(),
        }
    }

    /// Its rectangle in its own coordinates.
    #[inline]
    pub(crate) fn rect(&self) -> Rect {
        match self {
            Self::Grid(grid) => Rect { min: [grid.x.origin, grid.z.origin], max: [grid.x.end, grid.z.end] },
            Self::Mesh(mesh) => mesh.extent.as_ref().map_or(Rect::EMPTY, Rect::under),
        }
    }

    /// Refuses a placement that is bad in itself, that this ground cannot take, or that would make its numbers
    /// overflow.
    pub(crate) fn check(&self, placement: Placement) -> Result<(), Error> {
        placement.check()?;
        let (Placement(transform), mut extent) =
            (placement, self.rect().magnitudes().into_iter().fold(0.0, f32::max));
        match self {
            Self::Grid(_) if transform.is_stretched() => {
                let requirement =
                    "one positive factor for all three axes; only a mesh can be stretched or mirrored";
                return Err(Error::setting("a grid's scale", placement.to_scales(), requirement));
            }
            Self::Grid(_) if transform.is_tilted() => {
                let requirement = "a yaw alone; only a mesh can be tilted";
                return Err(Error::setting("a grid's rotation", placement.to_rotation(), requirement));
            }
            Self::Mesh(mesh) if has_other_floors(mesh, &transform) => {
                if mesh.bvh.is_none() {
                    let requirement = "true to tilt it, or to stretch it if its floors have a slope limit";
                    return Err(Error::setting("the mesh's `rays` setting", false, requirement));
                }
                extent = mesh.magnitude;
            }
            _ => {}
        }
        let reach =
            transform.scales().into_iter().fold(0.0, |most, scale| f32::max(most, extent * scale.abs()));
        if transform.is_turned() && self.rect() != Rect::EMPTY && reach > Placement::FARTHEST {
            let requirement = "at most 1e18, if the layer is turned or scaled";
            return Err(Error::setting("the ground's furthest point, times its scale,", reach, requirement));
        }
        Ok(())
    }
}

/// Whether a placement changes which of a mesh's triangles are floors, so that its own index of them is no use.
#[inline]
fn has_other_floors(mesh: &TriangleMesh, transform: &Transform) -> bool {
    transform.is_tilted() || (transform.widths.map(f32::abs) != [transform.scale; 2] && mesh.limits_slope())
}

/// One named grid or mesh of a [`Terrain`](crate::Terrain), with its placement.
#[derive(Clone, Debug)]
// Two cache lines, of which a height query reads the first.
#[repr(C, align(64))]
pub struct Layer {
    pub(crate) ground: Shared,
    pub(crate) id: LayerId,
    pub(crate) mask: u32,
    pub(crate) enabled: bool,
    /// It is a mesh whose floors are found through its tree.
    pub(crate) tilted: bool,
    pub(crate) transform: Transform,
    /// Where the terrain keeps it, which is how the index knows it.
    pub(crate) slot: u32,
    /// What rounding has taken from its offset in [shifts](crate::Terrain::shift).
    pub(crate) residual: [f32; 3],
    /// How far a grid's borders may be from where they were meant to be, in its own units along its own axes.
    pub(crate) tolerances: [f32; 2],
    pub(crate) name: Box<str>,
}

const _: () = assert!(size_of::<Option<Layer>>() <= 128);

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
        Placement(self.transform)
    }

    /// Its placement's offset.
    pub fn offset(&self) -> [f32; 3] {
        self.transform.offset
    }

    /// Its placement's yaw: the heading of the ground's own +z axis.
    pub fn yaw(&self) -> f32 {
        self.transform.yaw
    }

    /// Its placement's scale along the ground's own y axis.
    pub fn scale(&self) -> f32 {
        self.transform.scale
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
        Bounds::around(self.shape().bounds()?.corners().map(|corner| self.transform.world_point(corner)))
    }

    pub(crate) fn new(name: String, ground: Shared, placement: Placement, id: LayerId, slot: u32) -> Self {
        let (transform, tolerances, name) = (placement.0, [0.0; 2], name.into());
        let mut layer = Self {
            ground,
            id,
            slot,
            transform,
            residual: [0.0; 3],
            tolerances,
            mask: 1,
            enabled: true,
            tilted: false,
            name,
        };
        layer.place(placement);
        layer
    }

    pub(crate) fn place(&mut self, Placement(transform): Placement) {
        (self.transform, self.residual) = (transform, [0.0; 3]);
        match &self.ground {
            Shared::Mesh(mesh) => self.tilted = has_other_floors(mesh, &transform),
            Shared::Grid(grid) => {
                let [x, z] = self.magnitudes();
                self.tolerances = [(&grid.x, x), (&grid.z, z)]
                    .map(|(axis, size)| tolerance(Scalar.splat(axis.spacing), Scalar.splat(size)).0);
            }
        }
    }

    /// The rectangle that a grid covers in the world; exactly its points, unless it is turned.
    pub(crate) fn cover(&self) -> Rect {
        let (transform, rect) = (&self.transform, self.ground.rect());
        match transform.is_turned() {
            true => Rect::around(rect.corners().map(|corner| transform.world_exact(corner))),
            false => rect.moved([transform.offset[0], transform.offset[2]]),
        }
    }

    /// The size of the numbers that are rounded on the way from the world to each of a grid's own axes.
    pub(crate) fn magnitudes(&self) -> [f32; 2] {
        let ([x, z], [offset_x, _, offset_z]) =
            (self.ground.rect().magnitudes(), self.transform.offset.map(f32::abs));
        if self.transform.is_turned() {
            [x + z + (offset_x + offset_z) / self.transform.scale; 2]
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

    /// A mesh under its placement, if that is [tilted](Self::tilted).
    #[inline(always)]
    pub(crate) fn as_tilted(&self) -> Option<Tilted<'_>> {
        let mesh = self.mesh().filter(|_| self.tilted)?;
        let is_mirrored = self.transform.scales().iter().filter(|&&scale| scale < 0.0).count() % 2 == 1;
        Some(Tilted { mesh, axes: self.transform.axes(), offset: self.transform.offset, is_mirrored })
    }

    /// An upright mesh's ground at a point of the world. An infinite ceiling is none.
    #[inline]
    pub(crate) fn sample_mesh(&self, point: [f32; 2], ceiling: f32, detail: Detail) -> Option<SurfacePoint> {
        let (frame, [x, z]) = (self.transform.splat(Scalar), self.transform.own_point(point));
        let ceiling = frame.own_ceiling(Scalar.splat(ceiling), self.transform.scale != 1.0).0;
        Some(self.stretched_in_world(self.mesh()?.sample_point(x, z, ceiling, detail)?))
    }

    /// [`in_world`](Self::in_world) for a mesh, whose scale may differ by axis.
    #[inline(always)]
    pub(crate) fn stretched_in_world(&self, own: SurfacePoint) -> SurfacePoint {
        let Slopes { x, z } = self.transform.splat(Scalar).stretched(own.splat(Scalar).slopes);
        self.in_world(SurfacePoint { slope_x: x.0, slope_z: z.0, ..own })
    }

    #[inline(always)]
    pub(crate) fn in_world(&self, point: SurfacePoint) -> SurfacePoint {
        let (frame, own) = (self.transform.splat(Scalar), point.splat(Scalar));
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
