//! Square bins over the whole endless plan, for layers of about one size.
//!
//! The bins wrap round a table of limited size, so a layer can be placed anywhere without a rebuild. A bin
//! may therefore list layers that are far away, and whoever reads it tests their rectangles.

use std::ops::Range;

use super::plan::Rect;
use crate::simd::{Floats, Ints, Mask, ROUNDER, Scalar, Simd};

/// A list is a word: zero if empty, one more than a layer's slot, or this flag over the number of a link.
const LINKED: u32 = 1 << 31;
/// The mean layer is this many bins long.
const BINS_A_LAYER: f64 = 6.0;
/// Large enough that no layer wraps round onto itself.
const LEAST_TABLE: usize = 1 << 13;
/// Bin numbers stop here, where rounding does.
const FARTHEST_BIN: f32 = 4_000_000.0;

#[derive(Clone, Debug)]
pub(super) struct Bins {
    /// Bins in a world unit.
    scale: f32,
    /// A power of two of lists.
    table: Vec<u32>,
    /// A slot, and the rest of its list.
    links: Vec<[u32; 2]>,
    spare_links: Vec<u32>,
    entries: usize,
}

impl Bins {
    pub(super) fn new(layers: impl Iterator<Item = (u32, Rect)> + Clone) -> Self {
        let sides: f64 = layers.clone().map(|(_, rect)| f64::from(rect.longest_side().max(0.0))).sum();
        let scale = (BINS_A_LAYER * layers.clone().count() as f64 / sides).min(1e30) as f32;
        let mut bins = Self { scale, table: vec![], links: vec![], spare_links: vec![], entries: 0 };
        let entries: usize = layers.clone().map(|(_, rect)| bins.count_under(&rect)).sum();
        bins.table = vec![0; (4 * entries).next_power_of_two().max(LEAST_TABLE)];
        layers.for_each(|(slot, rect)| bins.insert(slot, &rect));
        bins
    }

    /// Whether the table has become too full or too empty. That takes a doubling, so rebuilds are rare.
    pub(super) fn is_outgrown(&self) -> bool {
        self.table.len() < 2 * self.entries || self.table.len() > (32 * self.entries).max(LEAST_TABLE)
    }

    pub(super) fn insert(&mut self, slot: u32, rect: &Rect) {
        for bin in self.under(rect) {
            self.entries += 1;
            if self.table[bin] == 0 {
                self.table[bin] = slot + 1;
                continue;
            }
            let link = self.spare_links.pop().unwrap_or_else(|| {
                self.links.push([0; 2]);
                self.links.len() as u32 - 1
            });
            self.links[link as usize] = [slot, self.table[bin]];
            self.table[bin] = LINKED | link;
        }
    }

    /// Undoes an insertion with the same arguments.
    pub(super) fn remove(&mut self, slot: u32, rect: &Rect) {
        for bin in self.under(rect) {
            self.entries -= 1;
            // The list's first slot is unlinked, and takes the place of the one that leaves.
            let list = self.table[bin];
            let (first, mut rest) = self.split_one(list);
            self.table[bin] = rest;
            self.spare_links.extend((list & LINKED != 0).then_some(list ^ LINKED));
            if first == slot {
                continue;
            }
            let mut holder = None;
            while rest & LINKED != 0 && self.split_one(rest).0 != slot {
                (holder, rest) = (Some((rest ^ LINKED) as usize), self.split_one(rest).1);
            }
            match holder {
                _ if rest & LINKED != 0 => self.links[(rest ^ LINKED) as usize][0] = first,
                Some(link) => self.links[link][1] = first + 1,
                None => self.table[bin] = first + 1,
            }
        }
    }

    /// The list at each point.
    #[inline(always)]
    pub(super) fn lists<S: Simd>(&self, s: S, [x, z]: [S::F; 2]) -> S::I {
        s.gather_int(&self.table, wrap(self.number(x), self.number(z), self.table.len()))
    }

    /// The first slot of each list, which means nothing for an empty one, and the rest of the list.
    #[inline(always)]
    pub(super) fn split<S: Simd>(&self, s: S, lists: S::I) -> (S::I, S::I) {
        let linked = lists.has(LINKED);
        if !linked.any() {
            return (lists - 1, s.splat_int(0));
        }
        let (links, link) = (self.links.as_flattened(), linked.select(lists << 1, 0));
        (linked.select(s.gather_int(links, link), lists - 1), linked.select(s.gather_int(links, link + 1), 0))
    }

    /// The slots of one list.
    #[inline]
    pub(super) fn slots(&self, mut list: u32) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || {
            let slot;
            (slot, list) = self.split_one(Some(list).filter(|&list| list != 0)?);
            Some(slot)
        })
    }

    /// Visits once each the slots whose rectangles meet this one: in the bin where the two start to overlap.
    #[inline]
    pub(super) fn for_each_meeting(&self, rect: &Rect, rects: &[Rect], mut visit: impl FnMut(u32)) {
        let [columns, rows] = self.spans(rect);
        for row in rows {
            for column in columns.clone() {
                for slot in self.slots(self.table[place(column, row, self.table.len())]) {
                    let own = &rects[slot as usize];
                    let first = |axis: usize| self.number(Scalar.splat(own.min[axis].max(rect.min[axis]))).0;
                    if own.meets(rect) && [first(0), first(1)] == [column, row] {
                        visit(slot);
                    }
                }
            }
        }
    }

    /// Bins in a world unit.
    pub(super) fn scale(&self) -> f64 {
        self.scale.into()
    }

    pub(super) fn count_under(&self, rect: &Rect) -> usize {
        let [columns, rows] = self.spans(rect);
        columns.len().saturating_mul(rows.len())
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of_val(&self.table[..]) + size_of_val(&self.links[..]) + size_of_val(&self.spare_links[..])
    }

    #[inline]
    fn split_one(&self, list: u32) -> (u32, u32) {
        let (slot, rest) = self.split(Scalar, Scalar.splat_int(list));
        (slot.0, rest.0)
    }

    /// A bin's number along an axis. It never falls as the coordinate rises.
    #[inline(always)]
    fn number<F: Floats>(&self, at: F) -> F::I {
        ((at * self.scale).clamp(-FARTHEST_BIN, FARTHEST_BIN) + ROUNDER).to_bits()
    }

    fn spans(&self, rect: &Rect) -> [Range<u32>; 2] {
        let number = |at| self.number(Scalar.splat(at)).0;
        [0, 1].map(|axis| number(rect.min[axis])..number(rect.max[axis]) + 1)
    }

    fn under(&self, rect: &Rect) -> impl Iterator<Item = usize> + use<> {
        let ([columns, rows], len) = (self.spans(rect), self.table.len());
        rows.flat_map(move |row| columns.clone().map(move |column| place(column, row, len)))
    }
}

#[inline]
fn place(column: u32, row: u32, len: usize) -> usize {
    wrap(Scalar.splat_int(column), Scalar.splat_int(row), len).0 as usize
}

/// A bin's place in the table. Rows start a golden share of it apart, so that neither a square world nor a
/// long one overlaps itself until the table is nearly half full.
#[inline(always)]
fn wrap<I: Ints>(column: I, row: I, len: usize) -> I {
    (column + ((row * 0x9e37_79b9) >> (32 - len.trailing_zeros()))) & (len as u32 - 1)
}
