//! Some or all of a terrain's layers, as a query sees them.

use std::collections::BTreeMap;

use super::layer::Layer;
use super::shape::Shape;
use super::storage::Terrain;
use crate::Error;
use crate::batch::Bounds;
use crate::ids::LayerId;
use crate::math::Checksum;

#[derive(Clone, Copy, Debug)]
struct Filter<'a> {
    listed: &'a [LayerId],
    sorted: bool,
    /// Whether the listed layers are the ones seen, or the ones left out.
    wanted: bool,
}

/// Some of a terrain's layers, from [`Terrain::only`] or [`Terrain::except`]. It is a
/// [`Ground`](crate::Ground), so every query can be limited in this way.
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

impl<'a> From<&'a Terrain> for Layers<'a> {
    #[inline]
    fn from(terrain: &'a Terrain) -> Self {
        Self { terrain, filter: None }
    }
}

impl<'a> From<&'a LayerSelection<'_>> for Layers<'a> {
    #[inline]
    fn from(selection: &'a LayerSelection<'_>) -> Self {
        Self { terrain: selection.terrain, filter: Some(&selection.filter) }
    }
}

impl<'a> Layers<'a> {
    /// The layer in a slot that the index lists, unless it is filtered out.
    #[inline]
    pub(super) fn get(self, slot: u32) -> Option<&'a Layer> {
        Some(self.terrain.at(slot)).filter(|layer| self.admits(layer))
    }

    /// The layers that the query sees, in the order added.
    pub(crate) fn iter(self) -> impl Iterator<Item = &'a Layer> + Clone {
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
    pub(crate) fn owner(self, slot: u32) -> (LayerId, Shape<'a>) {
        let layer = self.terrain.at(slot);
        (layer.id, layer.shape())
    }

    /// Of the layers that the query sees, in order. A ground that several share is read once.
    pub(crate) fn checksum(self) -> u64 {
        let (mut sum, mut grounds) = (Checksum::new("terrain"), BTreeMap::new());
        for layer in self.iter() {
            let ground = *grounds.entry(layer.ground.address()).or_insert_with(|| layer.shape().checksum());
            sum.words([ground as u32, (ground >> 32) as u32]);
            sum.floats(layer.offset);
        }
        sum.finish()
    }

    pub(crate) fn bounds(self) -> Option<Bounds> {
        self.iter().filter_map(Layer::bounds).reduce(Bounds::union)
    }
}
