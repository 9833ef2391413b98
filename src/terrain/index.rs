//! Which layers lie where, kept up to date at a cost that follows the layer that changes.
//!
//! Layers are sorted into tiers by size, so that each covers a modest number of its tier's bins.

use std::collections::BTreeSet;

use super::bins::Bins;
use super::plan::Rect;

/// Up to this many layers of a tier are quicker to test one by one than to look up.
const FEW: usize = 8;

/// Layers whose longest sides are within a factor of eight.
#[derive(Clone, Debug)]
pub(super) struct Tier {
    size: u32,
    pub(super) slots: BTreeSet<u32>,
    pub(super) bins: Option<Bins>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct LayerIndex {
    /// The largest first. None is empty.
    pub(super) tiers: Vec<Tier>,
    /// The rectangle that each slot was last listed under.
    pub(super) rects: Vec<Rect>,
    /// The reach of each, which is within that.
    pub(super) reaches: Vec<Rect>,
    /// Around every rectangle so far. It never shrinks.
    pub(super) hull: Rect,
}

fn size_of_tier(rect: &Rect) -> u32 {
    (rect.longest_side().max(0.0).abs().to_bits() >> 23).div_ceil(3)
}

impl LayerIndex {
    pub(super) fn insert(&mut self, slot: u32, rect: Rect, reach: Rect) {
        self.rects.resize(self.rects.len().max(slot as usize + 1), Rect::EMPTY);
        self.reaches.resize(self.rects.len(), Rect::EMPTY);
        (self.rects[slot as usize], self.reaches[slot as usize]) = (rect, reach);
        self.hull = self.hull.union(rect);
        let size = size_of_tier(&rect);
        let at = self.tier(size).unwrap_or_else(|at| {
            self.tiers.insert(at, Tier { size, slots: BTreeSet::new(), bins: None });
            at
        });
        let tier = &mut self.tiers[at];
        tier.slots.insert(slot);
        if let Some(bins) = &mut tier.bins {
            bins.insert(slot, &rect);
        }
        tier.refit(&self.rects);
    }

    /// Does nothing if the slot is not listed.
    pub(super) fn remove(&mut self, slot: u32) {
        let Some(rect) = self.rects.get(slot as usize) else { return };
        let Ok(at) = self.tier(size_of_tier(rect)) else { return };
        let tier = &mut self.tiers[at];
        if let (true, Some(bins)) = (tier.slots.remove(&slot), &mut tier.bins) {
            bins.remove(slot, rect);
        }
        tier.refit(&self.rects);
        if tier.slots.is_empty() {
            self.tiers.remove(at);
        }
    }

    /// The slots whose rectangles meet this one.
    pub(super) fn meeting(&self, rect: &Rect) -> Vec<u32> {
        let meets = |slot: &u32| self.rects[*slot as usize].meets(rect);
        let mut slots = Vec::new();
        for tier in &self.tiers {
            match tier.bins.as_ref().filter(|bins| bins.count_under(rect) < tier.slots.len()) {
                Some(bins) => bins.for_each_meeting(rect, &self.rects, |slot| slots.push(slot)),
                None => slots.extend(tier.slots.iter().copied().filter(meets)),
            }
        }
        slots
    }

    pub(super) fn memory_bytes(&self) -> usize {
        let bins: usize = self.tiers.iter().flat_map(|tier| &tier.bins).map(Bins::memory_bytes).sum();
        bins + 2 * size_of_val(&self.rects[..]) + size_of_val(&self.tiers[..])
    }

    fn tier(&self, size: u32) -> Result<usize, usize> {
        self.tiers.binary_search_by(|tier| size.cmp(&tier.size))
    }
}

impl Tier {
    fn refit(&mut self, rects: &[Rect]) {
        if self.slots.len() <= FEW / 2 {
            self.bins = None;
        } else if self.bins.as_ref().map_or(self.slots.len() > FEW, Bins::is_outgrown) {
            self.bins = Some(Bins::new(self.slots.iter().map(|&slot| (slot, rects[slot as usize]))));
        }
    }
}
