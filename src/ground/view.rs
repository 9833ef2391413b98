//! The kinds of ground, behind one plain value, so that no kernel is compiled in a user's crate.

use std::sync::Arc;

use super::Ground;
use super::terrain::Layers;
use crate::grid::HeightGrid;
use crate::lanes::{Bounds, Detail, Found, LayerId, NO_INDEX, Normals, Points, Spot};
use crate::mesh::TriangleMesh;
use crate::simd::Engine;
use crate::{Error, reference};

/// A borrowed ground. Other crates cannot name it.
#[derive(Clone, Copy, Debug)]
pub enum View<'a> {
    Grid(&'a HeightGrid),
    Mesh(&'a TriangleMesh),
    Terrain(Layers<'a>),
}

/// Seals [`Ground`].
pub trait Sealed {
    #[doc(hidden)]
    fn view(&self) -> View<'_>;
}

impl Ground for HeightGrid {}
impl Sealed for HeightGrid {
    #[inline]
    fn view(&self) -> View<'_> {
        View::Grid(self)
    }
}

impl Ground for TriangleMesh {}
impl Sealed for TriangleMesh {
    #[inline]
    fn view(&self) -> View<'_> {
        View::Mesh(self)
    }
}

macro_rules! through {
    ($($pointer:ty),*) => {$(
        impl<G: Ground + ?Sized> Ground for $pointer {}
        impl<G: Ground + ?Sized> Sealed for $pointer {
            #[inline]
            fn view(&self) -> View<'_> {
                (**self).view()
            }
        }
    )*};
}
through!(&G, &mut G, Box<G>, Arc<G>);

impl View<'_> {
    #[inline]
    pub(crate) fn find(self, engine: Engine, points: &Points<'_>, found: &mut Found<'_>) {
        match self {
            Self::Grid(grid) => grid.find(engine, points, found),
            Self::Mesh(mesh) => {
                mesh.find(engine, points, found);
                if points.detail == Detail::Smooth {
                    mesh.smooth(engine, points, found);
                }
            }
            Self::Terrain(layers) => layers.find(engine, points, found),
        }
    }

    /// [`find`](Self::find) for one point. An infinite ceiling is none.
    #[inline]
    pub(crate) fn find_one(self, x: f32, z: f32, ceiling: f32, detail: Detail) -> Option<Spot> {
        match self {
            Self::Grid(grid) => grid.find_one(x, z, detail),
            Self::Mesh(mesh) => {
                let spot = mesh.find_one(x, z, ceiling)?;
                Some(if detail == Detail::Smooth { mesh.smooth_one(x, z, spot) } else { spot })
            }
            Self::Terrain(layers) => layers.find_one(x, z, ceiling, detail),
        }
    }

    /// Refuses smooth normals if the query would see a mesh that was built without them.
    #[inline]
    pub(crate) fn check_normals(self, normals: Normals) -> Result<(), Error> {
        let lacking = match self {
            _ if normals == Normals::Face => return Ok(()),
            Self::Mesh(mesh) if !mesh.has_smooth_normals() => Some("the mesh".to_owned()),
            Self::Terrain(layers) => layers.faceted().map(|layer| format!("layer {:?}", layer.name())),
            _ => None,
        };
        lacking.map_or(Ok(()), |what| {
            Err(Error::setting(
                "normals",
                normals,
                format!("`Face`, as {what} was built without smooth normals"),
            ))
        })
    }

    /// Whether the answer can depend on the ceiling.
    #[inline]
    pub(crate) fn has_storeys(self) -> bool {
        !matches!(self, Self::Grid(_))
    }

    /// The layer, and the grid or mesh, that [`Found::layer`] stands for.
    #[inline]
    pub(crate) fn owner(self, layer: u32) -> (LayerId, Self) {
        match self {
            Self::Terrain(layers) => layers.owner(layer),
            _ => (LayerId::NONE, self),
        }
    }

    /// The object of a triangle that was found on its [owner](Self::owner).
    #[inline]
    pub(crate) fn object(self, triangle: u32) -> u32 {
        match self {
            Self::Grid(_) | Self::Terrain(_) => NO_INDEX,
            Self::Mesh(mesh) => mesh.records[triangle as usize].object(),
        }
    }

    pub(crate) fn bounds(self) -> Option<Bounds> {
        match self {
            Self::Grid(grid) => grid.extent(),
            Self::Mesh(mesh) => mesh.extent,
            Self::Terrain(layers) => layers.bounds(),
        }
    }
}

impl reference::Scene for View<'_> {
    fn find(&self, x: f32, z: f32, ceiling: f32, normals: Normals) -> Option<Spot> {
        match self {
            Self::Grid(grid) => reference::grid::find(grid, x, z, normals),
            Self::Mesh(mesh) => reference::mesh::find(mesh, x, z, ceiling, normals),
            Self::Terrain(layers) => {
                Some(reference::terrain::find(layers.parts(), [x, z], ceiling, normals)?.0)
            }
        }
    }

    fn owner(&self, x: f32, z: f32, ceiling: f32, spot: &Spot) -> (LayerId, u32) {
        let part = match self {
            Self::Terrain(layers) => reference::terrain::find(layers.parts(), [x, z], ceiling, Normals::Face),
            _ => None,
        };
        let (layer, ground) = part.map_or((LayerId::NONE, *self), |(_, part)| (part.id, part.ground));
        (layer, ground.object(spot.triangle))
    }
}
