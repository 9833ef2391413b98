//! Some or all of a terrain's layers, as a query sees them.

use super::{Layer, Terrain};
use crate::ground::{Ground, Sealed, View};
use crate::lanes::{Bounds, LayerId};
use crate::{Error, reference};

#[derive(Clone, Copy, Debug)]
struct Filter<'a> {
    listed: &'a [LayerId],
    sorted: bool,
    /// Whether the listed layers are the ones seen, or the ones left out.
    wanted: bool,
}

/// Some of a terrain's layers, from [`Terrain::only`] or [`Terrain::except`]. It is a [`Ground`], so every
/// query can be limited in this way.
#[derive(Clone, Copy, Debug)]
pub struct LayerSelection<'a> {
    terrain: &'a Terrain,
    filter: Filter<'a>,
}

/// What a query runs on. Other crates cannot name it.
#[derive(Clone, Copy, Debug)]
pub struct Layers<'a> {
    pub(super) terrain: &'a Terrain,
    filter: Option<&'a Filter<'a>>,
}

impl Terrain {
    /// The listed layers alone, as far as they are enabled. Nothing is allocated. A long list is searched
    /// faster if it is sorted.
    ///
    /// # Errors
    /// A stale handle.
    pub fn only<'a>(&'a self, layers: &'a [LayerId]) -> Result<LayerSelection<'a>, Error> {
        self.select(layers, true)
    }

    /// All enabled layers but the listed ones; otherwise as [`only`](Self::only).
    ///
    /// # Errors
    /// A stale handle.
    pub fn except<'a>(&'a self, layers: &'a [LayerId]) -> Result<LayerSelection<'a>, Error> {
        self.select(layers, false)
    }

    fn select<'a>(&'a self, listed: &'a [LayerId], wanted: bool) -> Result<LayerSelection<'a>, Error> {
        listed.iter().try_for_each(|&layer| self.slot(layer).map(drop))?;
        Ok(LayerSelection { terrain: self, filter: Filter { listed, sorted: listed.is_sorted(), wanted } })
    }
}

impl Ground for Terrain {}
impl Sealed for Terrain {
    #[inline]
    fn view(&self) -> View<'_> {
        View::Terrain(Layers { terrain: self, filter: None })
    }
}

impl Ground for LayerSelection<'_> {}
impl Sealed for LayerSelection<'_> {
    #[inline]
    fn view(&self) -> View<'_> {
        View::Terrain(Layers { terrain: self.terrain, filter: Some(&self.filter) })
    }
}

impl<'a> Layers<'a> {
    /// The layer in a slot that the index lists, unless it is filtered out.
    #[inline]
    pub(super) fn get(self, slot: u32) -> Option<&'a Layer> {
        Some(self.terrain.at(slot)).filter(|layer| self.admits(layer))
    }

    /// The layers that the query sees, in the order added.
    pub(super) fn iter(self) -> impl Iterator<Item = &'a Layer> + Clone {
        self.terrain.layers().filter(move |layer| layer.enabled && self.admits(layer))
    }

    /// The clamping grids that the query sees.
    pub(super) fn clamping(self) -> impl Iterator<Item = &'a Layer> {
        self.terrain.clamping.iter().filter_map(move |&slot| self.get(slot))
    }

    /// A mesh that the query sees and that has no smooth normals.
    pub(crate) fn faceted(self) -> Option<&'a Layer> {
        self.terrain.faceted.iter().find_map(|&slot| self.get(slot))
    }

    /// A mesh that the query sees and that takes no rays.
    pub(crate) fn rayless(self) -> Option<&'a Layer> {
        self.terrain.rayless.iter().find_map(|&slot| self.get(slot))
    }

    #[inline]
    fn admits(self, layer: &Layer) -> bool {
        self.filter.is_none_or(|&Filter { listed, sorted, wanted }| {
            wanted
                == if sorted { listed.binary_search(&layer.id).is_ok() } else { listed.contains(&layer.id) }
        })
    }

    /// The handle and the ground of a slot that was found.
    #[inline]
    pub(crate) fn owner(self, slot: u32) -> (LayerId, View<'a>) {
        let layer = self.terrain.at(slot);
        (layer.id, layer.view())
    }

    pub(crate) fn bounds(self) -> Option<Bounds> {
        self.iter().filter_map(Layer::bounds).reduce(Bounds::union)
    }

    /// The layers as the scalar reference takes them.
    pub(crate) fn parts(self) -> impl Iterator<Item = reference::terrain::Part<'a, View<'a>>> + Clone {
        self.iter().map(|layer| reference::terrain::Part {
            id: layer.id,
            ground: layer.view(),
            grid: layer.grid().map(|grid| &**grid),
            offset: layer.offset,
            reach: [layer.reach.min, layer.reach.max],
        })
    }
}
