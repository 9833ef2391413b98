//! A page table over the whole endless plan: for each page, a list of the layers that may lie over it.
//!
//! It is a spatial hash, so its size follows the layers and not the distances between them. A list may
//! therefore name layers that are far away, and whoever reads it tests them.

use super::layout::Layout;
use super::lists::Lists;
use super::plan::Rect;
use crate::simd::{Ints, Scalar, Simd};

const LEAST_TABLE: usize = 64;

#[derive(Clone, Debug)]
pub(super) struct Pages {
    pub(super) layout: Layout,
    /// A power of two of lists.
    table: Vec<u32>,
    pub(super) lists: Lists,
    entries: usize,
}

impl Pages {
    /// An empty table with room for these rectangles.
    pub(super) fn new<'a>(layout: Layout, rects: impl Iterator<Item = &'a Rect>) -> Self {
        let entries: usize = rects.map(|rect| layout.count_under(rect)).sum();
        let table = vec![0; (5 * entries / 2).next_power_of_two().max(LEAST_TABLE)];
        Self { layout, table, lists: Lists::default(), entries: 0 }
    }

    /// Whether the table has become too full or too empty. That takes a share of its layers, so rebuilds
    /// cost a constant time for each change.
    pub(super) fn is_outgrown(&self) -> bool {
        self.table.len() < 2 * self.entries || self.table.len() > (8 * self.entries).max(LEAST_TABLE)
    }

    /// Lists a slot behind those that go `before` it.
    pub(super) fn insert(&mut self, slot: u32, rect: &Rect, before: impl Fn(u32) -> bool) {
        for page in self.under(rect) {
            let at = self.lists.slots(&self.table[page]).partition_point(|&other| before(other));
            self.lists.insert(&mut self.table[page], at, slot);
            self.entries += 1;
        }
    }

    /// Undoes an insertion.
    pub(super) fn remove(&mut self, slot: u32, rect: &Rect) {
        for page in self.under(rect) {
            self.lists.remove(&mut self.table[page], slot);
            self.entries -= 1;
        }
    }

    /// The list at each point.
    #[inline(always)]
    pub(super) fn lists_at<S: Simd>(&self, s: S, [x, z]: [S::F; 2]) -> S::I {
        self.lists_of(s, self.layout.number(0, x), self.layout.number(1, z))
    }

    /// The list of each page.
    #[inline(always)]
    pub(super) fn lists_of<S: Simd>(&self, s: S, column: S::I, row: S::I) -> S::I {
        s.gather_int(&self.table, wrap(column, row, self.table.len()))
    }

    #[inline]
    pub(super) fn slots_at(&self, [x, z]: [f32; 2]) -> &[u32] {
        let (column, row) = (self.layout.number(0, Scalar.splat(x)), self.layout.number(1, Scalar.splat(z)));
        self.lists.slots(&self.table[wrap(column, row, self.table.len()).0 as usize])
    }

    /// Visits the slots of every page that a rectangle meets, and so some of them several times.
    #[inline(always)]
    pub(super) fn for_each_under(&self, rect: &Rect, mut visit: impl FnMut(u32)) {
        let [columns, rows] = self.layout.spans(rect);
        for row in rows {
            for column in columns.clone() {
                for &slot in self.lists.slots(&self.table[place(column, row, self.table.len())]) {
                    visit(slot);
                }
            }
        }
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of_val(&self.table[..]) + self.lists.memory_bytes()
    }

    fn under(&self, rect: &Rect) -> impl Iterator<Item = usize> + use<> {
        let ([columns, rows], len) = (self.layout.spans(rect), self.table.len());
        rows.flat_map(move |row| columns.clone().map(move |column| place(column, row, len)))
    }
}

#[inline(always)]
fn place(column: u32, row: u32, len: usize) -> usize {
    wrap(Scalar.splat_int(column), Scalar.splat_int(row), len).0 as usize
}

/// A page's place in the table, by Fibonacci hashing of its row. Rows start a golden share of the table apart,
/// so that neither a square world nor a long one overlaps itself until the table is nearly half full.
#[inline(always)]
fn wrap<I: Ints>(column: I, row: I, len: usize) -> I {
    // Islands a power of two apart would share their columns, so each run of 1,024 has rows of its own.
    let row = row + ((column + 512) >> 10) * 0x0001_3779;
    (column + ((row * 0x9e37_79b9) >> (32 - len.trailing_zeros()))) & (len as u32 - 1)
}
