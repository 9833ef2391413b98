//! What a query asks of any kind of ground.

use crate::Error;
use crate::batch::{BLOCK, Bounds, Detail, Found, LaneSet, Normals, Points, Storeys, SurfacePoint};
use crate::grid::Outside;
use crate::ids::LayerId;
use crate::shape::Shape;
use crate::simd::{Engine, MAX_WIDTH, Scratch};
pub(crate) use crate::terrain::View;

/// The most points whose heights are asked for at once.
pub(super) const POINTS: usize = 4 * BLOCK;

/// For each block of those, the points that may have more than one surface.
pub(super) type Stacked = [LaneSet; POINTS / BLOCK];

impl<'a> View<'a> {
    /// The surface under a block of points. Given `storeys`, it gives the lanes that are stacked.
    #[inline]
    pub(super) fn sample_block(
        self,
        engine: Engine,
        points: &Points<'_>,
        storeys: Option<Storeys>,
        found: &mut Found<'_>,
    ) -> LaneSet {
        match self {
            Self::Shape(shape) => {
                shape.sample_block(engine, points, found);
                LaneSet::ALL
            }
            Self::Terrain(layers) => layers.sample_block(engine, points, storeys, found),
        }
    }

    /// The heights of [`sample_block`](Self::sample_block), for up to [`POINTS`] points.
    pub(super) fn sample_heights(
        self,
        engine: Engine,
        x: &[f32],
        z: &[f32],
        ceiling: Option<&[f32]>,
        storeys: Option<Storeys>,
        mut heights: &mut [f32],
    ) -> Stacked {
        let mut stacked = Stacked::default();
        if let Self::Shape(Shape::Grid(grid)) = self {
            // Its kernel has no use for blocks, and pipelines better without them.
            grid.sample_into(engine, x, z, &mut heights);
            return stacked;
        }
        let mut room = Scratch::<4, BLOCK>::new();
        let [a, b, c, d] = room.lanes(x.len().min(BLOCK));
        for (start, height) in (0..x.len()).step_by(BLOCK).zip(heights.chunks_mut(BLOCK)) {
            let block = start..x.len().min(start + BLOCK);
            let (x, z, ceiling) =
                (&x[block.clone()], &z[block.clone()], ceiling.map(|ceiling| &ceiling[block]));
            let room = x.len().next_multiple_of(MAX_WIDTH);
            let found = &mut Found::new([height, a, b, c, d].map(|column| &mut column[..room]));
            stacked[start / BLOCK] =
                self.sample_block(engine, &Points { x, z, ceiling, detail: Detail::Height }, storeys, found);
        }
        stacked
    }

    /// [`sample_block`](Self::sample_block) at width one, with the [`Found::layer`]. An infinite ceiling is
    /// none.
    #[inline(always)]
    pub(crate) fn sample_point(
        self,
        x: f32,
        z: f32,
        ceiling: f32,
        detail: Detail,
    ) -> Option<(SurfacePoint, u32)> {
        match self {
            Self::Shape(shape) => Some((shape.sample_point(x, z, ceiling, detail)?, 0)),
            Self::Terrain(layers) => layers.sample_point(x, z, ceiling, detail),
        }
    }

    /// Refuses smooth normals if the query would see a mesh that was built without them.
    #[inline(always)]
    pub(crate) fn check_normals(self, normals: Normals) -> Result<(), Error> {
        if self.has_normals(normals) { Ok(()) } else { Err(self.no_smooth_normals()) }
    }

    #[cold]
    fn no_smooth_normals(self) -> Error {
        let layer = if let Self::Terrain(layers) = self { layers.faceted() } else { None };
        let what = layer.map_or("the mesh".to_owned(), |layer| format!("layer {:?}", layer.name()));
        Error::setting(
            "normals",
            Normals::Smooth,
            format!("`Face`, as {what} was built without smooth normals"),
        )
    }

    /// Whether [`check_normals`](Self::check_normals) passes, without allocating its message.
    #[inline(always)]
    pub(super) fn has_normals(self, normals: Normals) -> bool {
        match self {
            _ if normals == Normals::Face => true,
            Self::Shape(Shape::Mesh(mesh)) => mesh.has_smooth_normals(),
            Self::Shape(Shape::Grid(_)) => true,
            Self::Terrain(layers) => layers.faceted().is_none(),
        }
    }

    /// Whether [`check_rays`](Self::check_rays) passes, without allocating its message.
    #[inline]
    pub(super) fn takes_rays(self) -> bool {
        match self {
            Self::Shape(Shape::Mesh(mesh)) => mesh.bvh.is_some(),
            Self::Shape(Shape::Grid(_)) => true,
            Self::Terrain(layers) => layers.rayless().is_none(),
        }
    }

    /// Refuses a ground that was built without what rays and spheres need.
    #[inline]
    pub(crate) fn check_rays(self) -> Result<(), Error> {
        if self.takes_rays() {
            return Ok(());
        }
        let layer = if let Self::Terrain(layers) = self { layers.rayless() } else { None };
        let place = layer.map_or(String::new(), |layer| format!(", in layer {:?} too", layer.name()));
        Err(Error::setting("the mesh's `rays` setting", false, format!("true for rays and spheres{place}")))
    }

    /// Whether the answer can depend on the ceiling.
    #[inline]
    pub(crate) fn has_storeys(self) -> bool {
        match self {
            Self::Shape(shape) => shape.has_storeys(),
            Self::Terrain(layers) => layers.has_storeys(),
        }
    }

    #[inline]
    pub(crate) fn has_meshes(self) -> bool {
        match self {
            Self::Shape(shape) => shape.has_storeys(),
            Self::Terrain(layers) => layers.tiers(&layers.terrain.meshes.index).next().is_some(),
        }
    }

    /// Whether any of it goes on beyond its border.
    #[inline]
    pub(crate) fn clamps(self) -> bool {
        match self {
            Self::Shape(shape) => matches!(shape, Shape::Grid(grid) if grid.outside() == Outside::Clamp),
            Self::Terrain(layers) => layers.clamping().next().is_some(),
        }
    }

    /// The layer, and the grid or mesh, that [`Found::layer`] stands for.
    #[inline]
    pub(crate) fn owner(self, layer: u32) -> (LayerId, Shape<'a>) {
        match self {
            Self::Shape(shape) => (LayerId::NONE, shape),
            Self::Terrain(layers) => layers.owner(layer),
        }
    }

    pub(super) fn checksum(self) -> u64 {
        match self {
            Self::Shape(shape) => shape.checksum(),
            Self::Terrain(layers) => layers.checksum(),
        }
    }

    pub(super) fn bounds(self) -> Option<Bounds> {
        match self {
            Self::Shape(shape) => shape.bounds(),
            Self::Terrain(layers) => layers.bounds(),
        }
    }
}
