//! Which layers lie where, and what a kernel must know of each, kept up to date at a cost that follows the
//! layer that changes.
//!
//! Layers are sorted into tiers by kind and size, so that each covers a modest number of its tier's pages.

use bytemuck::{Pod, Zeroable};

use super::layer::Layer;
use super::layout::Layout;
use super::occupancy::Occupancy;
use super::pages::Pages;
use super::plan::Rect;
use crate::grid::Tile;

/// Up to this many layers of a tier are quicker to test one by one than to look up.
const FEW: usize = 3;
/// The layers that stand for their tier when its layout is chosen.
const SAMPLE: usize = 16;

/// A box that holds a layer, with room for all rounding. Two 16-byte loads.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Extent {
    pub(super) rect: Rect,
    /// All that is under a grid counts as in it.
    pub(super) bottom: f32,
    pub(super) top: f32,
    /// Its tier's key, and its position in that tier.
    tier: u32,
    position: u32,
}

/// What the tile kernel loads for a lane, 16 bytes at a time. Layers that are only moved in plan need no more
/// than the first half.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub(super) struct Record {
    tile: Tile,
    offset: [f32; 2],
    /// Cosine, sine, scale and the offset's y.
    turn: [f32; 4],
}

/// Grids, or meshes, whose longest sides are within a factor of eight.
#[derive(Clone, Debug)]
pub(super) struct Tier {
    key: u32,
    pub(super) slots: Vec<u32>,
    /// Meshes are listed highest top first, so that a search can stop at the first that is too low.
    pub(super) pages: Option<Pages>,
    /// For meshes that have pages.
    pub(super) occupancy: Option<Occupancy>,
    /// How many of its layers need the whole of their records.
    pub(super) turned: usize,
    /// No less than the margins of any of its layers.
    pub(super) margin: f32,
    /// Holds all its layers. It shrinks only when the pages are rebuilt.
    pub(super) hull: Extent,
    /// Since the layout was last reviewed.
    changes: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct LayerIndex {
    /// Grids before meshes, and the largest first. None is empty.
    pub(super) tiers: Vec<Tier>,
    /// By slot.
    pub(super) extents: Vec<Extent>,
    pub(super) records: Vec<Record>,
    /// The count of grids. One alone has no seams.
    pub(super) grids: usize,
}

impl Extent {
    pub(super) const FLOATS: u32 = 8;
    const EMPTY: Self =
        Self { rect: Rect::EMPTY, bottom: f32::INFINITY, top: f32::NEG_INFINITY, tier: 0, position: 0 };

    fn of(layer: &Layer) -> Self {
        let (plan, frame) = (layer.ground.plan(), &layer.frame);
        if plan == Rect::EMPTY {
            return Self::EMPTY;
        }
        let magnitudes = layer.magnitudes();
        let room = [0, 1].map(|axis| layer.margins[axis] + 4.0 * f32::EPSILON * magnitudes[axis]);
        let rect = Rect::around(plan.grown(room).corners().map(|corner| frame.world_exact(corner)));
        let heights = layer.shape().bounds().map(|bounds| [bounds.min[1], bounds.max[1]]);
        let [bottom, top] = heights.map_or([Self::EMPTY.bottom, Self::EMPTY.top], |heights @ [low, high]| {
            let room = 4.0 * f32::EPSILON * (low.abs().max(high.abs()) * frame.scale + frame.offset[1].abs());
            let [low, high] = heights.map(|height| height * frame.scale + frame.offset[1]);
            [if layer.grid().is_some() { f32::NEG_INFINITY } else { low - room }, high + room]
        });
        Self { rect, bottom, top, ..Self::EMPTY }
    }

    fn union(self, other: &Self) -> Self {
        let (bottom, top) = (self.bottom.min(other.bottom), self.top.max(other.top));
        Self { rect: self.rect.union(other.rect), bottom, top, ..self }
    }

    fn longest_side(&self) -> f32 {
        let [x, z] = self.rect.sides();
        x.max(z)
    }
}

impl Record {
    pub(super) const FLOATS: u32 = 12;

    fn of(layer: &Layer) -> Self {
        let (frame, tile) = (&layer.frame, layer.grid().map_or(Tile::zeroed(), |grid| grid.tile()));
        let [x, y, z] = frame.offset;
        Self { tile, offset: [x, z], turn: [frame.cos, frame.sin, frame.scale, y] }
    }

    fn is_turned(&self) -> bool {
        self.turn != [1.0, 0.0, 1.0, 0.0]
    }
}

impl LayerIndex {
    pub(super) fn insert(&mut self, layer: &Layer) {
        let (slot, extent, record) = (layer.slot as usize, Extent::of(layer), Record::of(layer));
        if slot >= self.extents.len() {
            self.extents.resize(slot + 1, Extent::EMPTY);
            self.records.resize(slot + 1, Record::zeroed());
        }
        let size = (extent.longest_side().abs().to_bits() >> 23).div_ceil(3);
        let key = size | if layer.grid().is_some() { Tier::GRIDS } else { 0 };
        let at = self.tier(key).unwrap_or_else(|at| {
            let tier = Tier {
                key,
                slots: Vec::new(),
                pages: None,
                occupancy: None,
                turned: 0,
                margin: 0.0,
                hull: Extent::EMPTY,
                changes: 0,
            };
            self.tiers.insert(at, tier);
            at
        });
        let tier = &mut self.tiers[at];
        self.extents[slot] = Extent { tier: key, position: tier.slots.len() as u32, ..extent };
        self.records[slot] = record;
        self.grids += usize::from(tier.has_grids());
        tier.turned += usize::from(record.is_turned());
        tier.margin = layer.margins.into_iter().fold(tier.margin, f32::max);
        tier.slots.push(layer.slot);
        tier.list(layer.slot, &self.extents);
        tier.refit(&self.extents, &self.records);
    }

    /// Undoes an insertion.
    pub(super) fn remove(&mut self, slot: u32) {
        let (Extent { rect, position, .. }, at) = (self.extents[slot as usize], self.tier_of(slot));
        let tier = &mut self.tiers[at];
        tier.slots.swap_remove(position as usize);
        if let Some(&moved) = tier.slots.get(position as usize) {
            self.extents[moved as usize].position = position;
        }
        self.grids -= usize::from(tier.has_grids());
        tier.turned -= usize::from(self.records[slot as usize].is_turned());
        tier.pages.iter_mut().for_each(|pages| pages.remove(slot, &rect));
        tier.refit(&self.extents, &self.records);
        if tier.slots.is_empty() {
            self.tiers.remove(at);
        }
    }

    /// Follows an edit of a listed grid, which never changes its plan.
    pub(super) fn refresh(&mut self, layer: &Layer) {
        let (at, slot, Extent { bottom, top, .. }) =
            (self.tier_of(layer.slot), layer.slot as usize, Extent::of(layer));
        self.extents[slot] = Extent { bottom, top, ..self.extents[slot] };
        self.records[slot] = Record::of(layer);
        self.tiers[at].hull = self.tiers[at].hull.union(&self.extents[slot]);
    }

    /// The tiers of grids, and those of meshes.
    #[inline]
    pub(super) fn by_kind(&self) -> (&[Tier], &[Tier]) {
        self.tiers.split_at(self.tiers.iter().take_while(|tier| tier.has_grids()).count())
    }

    pub(super) fn memory_bytes(&self) -> usize {
        let own = |tier: &Tier| {
            size_of_val(&tier.slots[..])
                + tier.pages.as_ref().map_or(0, Pages::memory_bytes)
                + tier.occupancy.as_ref().map_or(0, Occupancy::memory_bytes)
        };
        let tiers: usize = self.tiers.iter().map(own).sum();
        tiers + size_of_val(&self.extents[..]) + size_of_val(&self.records[..]) + size_of_val(&self.tiers[..])
    }

    fn tier(&self, key: u32) -> Result<usize, usize> {
        self.tiers.binary_search_by(|tier| key.cmp(&tier.key))
    }

    fn tier_of(&self, slot: u32) -> usize {
        self.tier(self.extents[slot as usize].tier).expect("a listed slot has a tier")
    }
}

impl Tier {
    const GRIDS: u32 = 1 << 8;

    #[inline]
    pub(super) fn has_grids(&self) -> bool {
        self.key & Self::GRIDS != 0
    }

    /// At least the slots whose rectangles hold a point.
    #[inline]
    pub(super) fn slots_at(&self, point: [f32; 2]) -> &[u32] {
        self.pages.as_ref().map_or(&self.slots, |pages| pages.slots_at(point))
    }

    /// The slots whose rectangles meet this one, in rising order.
    pub(super) fn meeting(&self, rect: &Rect, extents: &[Extent]) -> Vec<u32> {
        let mut slots = Vec::new();
        self.for_each_meeting(rect, extents, |slot| slots.push(slot));
        slots.sort_unstable();
        slots.dedup();
        slots
    }

    /// Visits those slots in any order, some of them more than once.
    #[inline]
    pub(super) fn for_each_meeting(&self, rect: &Rect, extents: &[Extent], mut visit: impl FnMut(u32)) {
        let visit = |slot: u32| {
            if extents[slot as usize].rect.meets(rect) {
                visit(slot);
            }
        };
        match self.pages.as_ref().filter(|pages| pages.layout.count_under(rect) < self.slots.len()) {
            Some(pages) => pages.for_each_under(rect, visit),
            None => self.slots.iter().copied().for_each(visit),
        }
    }

    fn list(&mut self, slot: u32, extents: &[Extent]) {
        let (extent, unsorted) = (&extents[slot as usize], self.has_grids());
        self.hull = self.hull.union(extent);
        self.occupancy.iter_mut().for_each(|occupancy| occupancy.mark(&extent.rect));
        if let Some(pages) = &mut self.pages {
            pages.insert(slot, &extent.rect, |other| unsorted || extents[other as usize].top >= extent.top);
        }
    }

    /// Rebuilds the pages if they have been outgrown, or if the layers have moved to suit another layout. Each
    /// such review also clears the occupancy of layers that have gone.
    fn refit(&mut self, extents: &[Extent], records: &[Record]) {
        self.changes += 1;
        if self.slots.len() <= FEW - usize::from(self.pages.is_some()) {
            (self.pages, self.occupancy) = (None, None);
            return;
        }
        let outgrown = self.pages.as_ref().is_none_or(Pages::is_outgrown);
        if !outgrown && self.changes < self.slots.len() / 2 + SAMPLE {
            return;
        }
        self.changes = 0;
        let count = self.slots.len().min(SAMPLE);
        let sample: Vec<_> = (0..count).map(|k| self.slots[k * self.slots.len() / count] as usize).collect();
        let side = sample.iter().map(|&slot| extents[slot].longest_side() / count as f32).sum();
        let best = self.best_layout(&sample, side, extents, records);
        self.occupancy = None;
        let fitting =
            |layout: &Layout| sample.iter().filter(|&&slot| layout.fits(&extents[slot].rect)).count();
        let suits = |layout: &Layout| {
            (0.6..1.6).contains(&(layout.pitch() / best.pitch()))
                && fitting(layout) + count / 4 >= fitting(&best)
        };
        if outgrown || !self.pages.as_ref().is_some_and(|pages| suits(&pages.layout)) {
            self.pages = Some(Pages::new(best, self.slots.iter().map(|&slot| &extents[slot as usize].rect)));
            self.hull = Extent::EMPTY;
            (0..self.slots.len()).for_each(|at| self.list(self.slots[at], extents));
        }
        if !self.has_grids() {
            let occupancy = self.occupancy.insert(Occupancy::new(self.slots.len(), side));
            self.slots.iter().for_each(|&slot| occupancy.mark(&extents[slot as usize].rect));
        }
    }

    /// The lattice of the smallest tile if most lie on it, and otherwise even pages. No layer that this tier
    /// can hold is more than about fifty pages long.
    fn best_layout(&self, sample: &[usize], side: f32, extents: &[Extent], records: &[Record]) -> Layout {
        let longest = |slot: usize| extents[slot].longest_side();
        if !self.has_grids() {
            // Sparse props get larger pages, so that a ray crosses fewer that are empty.
            let around =
                |&slot: &usize| self.meeting(&extents[slot].rect.grown([6.0 * side; 2]), extents).len();
            let crowd = sample.iter().map(around).sum::<usize>() as f32 / sample.len() as f32;
            return Layout::even(side * (5.0 / crowd.max(1.0).sqrt()).max(1.0));
        }
        let smallest = sample.iter().copied().min_by(|&a, &b| longest(a).total_cmp(&longest(b))).unwrap_or(0);
        let sides = |slot: usize| {
            let Record { tile, turn: [cos, _, scale, _], .. } = records[slot];
            let [x, z] = tile.sides().map(|side| side * scale);
            if cos == 0.0 { [z, x] } else { [x, z] }
        };
        // Tiles far from zero have the widest margins. The strips must hold those, but not a turned tile's box.
        let overlaps = sample
            .iter()
            .flat_map(|&slot| [0, 1].map(|axis| extents[slot].rect.sides()[axis] - sides(slot)[axis]));
        let overlap = overlaps.filter(|&overlap| overlap < side / 16.0).fold(0.0, f32::max);
        let ([x, z], lattice) =
            (sides(smallest), Layout::lattice(&extents[smallest].rect, sides(smallest), overlap));
        let fitting = sample.iter().filter(|&&slot| lattice.fits(&extents[slot].rect)).count();
        let squat = 3.0 * x.min(z) >= x.max(z);
        if squat && 2 * fitting > sample.len() { lattice } else { Layout::even(side / 3.0) }
    }
}
