//! A terrain's layers, and the calls that change them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use super::index::LayerIndex;
use super::layer::{Layer, Shared};
use super::plan::Rect;
use crate::Error;
use crate::grid::HeightGrid;
use crate::ids::LayerId;
use crate::mesh::TriangleMesh;

const MAX_OFFSET: f32 = 1e18;
/// Keeps the numbers in the index within 31 bits.
const MAX_LAYERS: usize = 1 << 20;

/// Several grids and meshes as one [`Ground`](crate::Ground), each a named [`Layer`] with an offset.
///
/// A query takes the best answer of all enabled layers: any [`Hit`](crate::Status::Hit) beats `Clamped`,
/// which beats `Buried`, and ties go to the layer added first. Of several clamping grids only the nearest
/// extends. Grids whose borders meet but for rounding leave no crack. A clone shares its grounds with the
/// original.
///
/// ```
/// use groundline::{Ground, HeightGrid, Probe, Terrain, TriangleMesh};
///
/// let field = HeightGrid::builder(2, 2).spacing(100.0, 100.0).build(&[0.0; 4])?;
/// let deck = TriangleMesh::new(&[[0.0, 0.0, 0.0], [0.0, 0.0, 9.0], [9.0, 0.0, 0.0]], &[[0, 1, 2]])?;
/// let mut world = Terrain::new();
/// let field = world.add_grid("field", field, [0.0; 3])?;
/// let bridge = world.add_mesh("bridge", deck, [40.0, 5.0, 40.0])?;
///
/// assert_eq!(world.sample_at(Probe::new(41.0, 41.0)).layer, bridge);
/// assert_eq!(world.sample_at(Probe::new(41.0, 41.0).below(0.0, 0.5)).layer, field);
/// assert_eq!(world.except(&[bridge])?.height_at(41.0, 41.0), Some(0.0));
/// # Ok::<(), groundline::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Terrain {
    /// A layer keeps its slot, by which the index knows it, until it is removed.
    slots: Vec<Option<Layer>>,
    spare_slots: Vec<u32>,
    slot_of: BTreeMap<LayerId, u32>,
    added: u32,
    /// Lists the enabled layers.
    pub(super) index: LayerIndex,
    /// The slots of the enabled grids that clamp.
    pub(super) clamping: BTreeSet<u32>,
    /// The slots of the enabled meshes that have no smooth normals.
    pub(super) faceted: BTreeSet<u32>,
    /// The slots of the enabled meshes that take no rays.
    pub(super) rayless: BTreeSet<u32>,
}

impl Terrain {
    /// A terrain with no layers, on which every query misses.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a grid, or an `Arc` of one, moved by `offset`. Names need not be unique.
    ///
    /// # Errors
    /// An offset that is not finite or beyond 1e18; more than 2^20 layers at once, or 2^32 - 1 in all.
    pub fn add_grid(
        &mut self,
        name: impl Into<String>,
        grid: impl Into<Arc<HeightGrid>>,
        offset: impl Into<[f32; 3]>,
    ) -> Result<LayerId, Error> {
        self.add(name.into(), Shared::Grid(grid.into()), offset.into())
    }

    /// Adds a mesh, or an `Arc` of one, moved by `offset`. Any number of layers can share one mesh.
    ///
    /// # Errors
    /// As for [`add_grid`](Self::add_grid).
    pub fn add_mesh(
        &mut self,
        name: impl Into<String>,
        mesh: impl Into<Arc<TriangleMesh>>,
        offset: impl Into<[f32; 3]>,
    ) -> Result<LayerId, Error> {
        self.add(name.into(), Shared::Mesh(mesh.into()), offset.into())
    }

    /// Takes a layer out and hands it back. Its handle is stale from then on; all others stay valid.
    ///
    /// # Errors
    /// A stale handle.
    pub fn remove(&mut self, layer: LayerId) -> Result<Layer, Error> {
        let slot = self.slot(layer)?;
        self.lift(slot);
        self.slot_of.remove(&layer);
        self.spare_slots.push(slot);
        self.slots[slot as usize].take().ok_or(Error::Layer { layer })
    }

    /// Moves a layer. This is cheap enough for every frame, however large its ground.
    ///
    /// # Errors
    /// A stale handle; an offset that is not finite or beyond 1e18.
    pub fn set_offset(&mut self, layer: LayerId, offset: impl Into<[f32; 3]>) -> Result<(), Error> {
        let offset = checked_offset(offset.into())?;
        self.change(layer, |layer| layer.offset = offset)
    }

    /// Switches a layer off, so that no query sees it, or on again.
    ///
    /// # Errors
    /// A stale handle.
    pub fn set_enabled(&mut self, layer: LayerId, enabled: bool) -> Result<(), Error> {
        self.change(layer, |layer| layer.enabled = enabled)
    }

    /// The layer of a handle.
    ///
    /// # Errors
    /// A stale handle, or [`LayerId::NONE`].
    pub fn layer(&self, layer: LayerId) -> Result<&Layer, Error> {
        Ok(self.at(self.slot(layer)?))
    }

    /// The first layer with this name.
    pub fn layer_named(&self, name: &str) -> Option<&Layer> {
        self.layers().find(|layer| layer.name() == name)
    }

    /// The layer whose handle has this [`number`](LayerId::number), unless it was removed.
    pub fn layer_numbered(&self, number: u32) -> Option<&Layer> {
        self.layer(LayerId(number)).ok()
    }

    /// Every layer, enabled or not, in the order added.
    pub fn layers(&self) -> impl ExactSizeIterator<Item = &Layer> + Clone {
        self.slot_of.values().map(|&slot| self.at(slot))
    }

    /// The name of the mesh object that a query reported, if there is such a layer and object.
    pub fn object_name(&self, layer: LayerId, object: u32) -> Option<&str> {
        self.layer(layer).ok()?.mesh()?.object_name(object)
    }

    /// The memory that the terrain holds, in bytes. A ground that several layers share counts once.
    pub fn memory_bytes(&self) -> usize {
        let grounds: BTreeMap<_, _> = (self.layers())
            .map(|layer| match &layer.ground {
                Shared::Grid(grid) => (Arc::as_ptr(grid).addr(), grid.memory_bytes()),
                Shared::Mesh(mesh) => (Arc::as_ptr(mesh).addr(), mesh.memory_bytes()),
            })
            .collect();
        let names: usize = self.layers().map(|layer| layer.name.len()).sum();
        let own = size_of::<Self>() + size_of_val(&self.slots[..]) + self.index.memory_bytes() + names;
        own + grounds.values().sum::<usize>()
    }

    fn add(&mut self, name: String, ground: Shared, offset: [f32; 3]) -> Result<LayerId, Error> {
        let (id, offset) = (LayerId(self.added), checked_offset(offset)?);
        if id == LayerId::NONE || self.slot_of.len() == MAX_LAYERS {
            let requirement = "at most 2^20 at once, and 2^32 - 1 in a terrain's life";
            return Err(Error::setting("the count of layers", format_args!("too high"), requirement));
        }
        let slot = self.spare_slots.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        self.slots[slot as usize] = Some(Layer {
            ground,
            id,
            slot,
            offset,
            reach: Rect::EMPTY,
            seams: [0.0; 2],
            enabled: true,
            name: name.into(),
        });
        self.slot_of.insert(id, slot);
        self.added += 1;
        self.place(slot);
        Ok(id)
    }

    fn change(&mut self, layer: LayerId, change: impl FnOnce(&mut Layer)) -> Result<(), Error> {
        let slot = self.slot(layer)?;
        self.lift(slot);
        change(self.at_mut(slot));
        self.place(slot);
        Ok(())
    }

    pub(super) fn slot(&self, layer: LayerId) -> Result<u32, Error> {
        self.slot_of.get(&layer).copied().ok_or(Error::Layer { layer })
    }

    #[inline]
    pub(super) fn at(&self, slot: u32) -> &Layer {
        self.slots[slot as usize].as_ref().expect("a slot in use holds a layer")
    }

    pub(super) fn at_mut(&mut self, slot: u32) -> &mut Layer {
        self.slots[slot as usize].as_mut().expect("a slot in use holds a layer")
    }
}

fn checked_offset(offset: [f32; 3]) -> Result<[f32; 3], Error> {
    if offset.iter().all(|part| part.abs() <= MAX_OFFSET) {
        Ok(offset)
    } else {
        Err(Error::setting("a layer's offset", offset, "finite and within 1e18 of 0"))
    }
}

impl fmt::Debug for Terrain {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Terrain ")?;
        formatter.debug_list().entries(self.layers()).finish()
    }
}
