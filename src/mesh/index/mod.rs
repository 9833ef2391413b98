//! The plan index: for any point, a short list of the floors that it may be over.
//!
//! The plan is cut into about one bin a triangle, and a crowded bin is split 4 by 4, up to three times. A
//! bin's triangles are sorted into *sheets*, within which no two overlap in plan: a point strictly inside one
//! is done with that sheet. Sheets come highest first, and a sheet's triangles by how much of the bin they
//! cover. So open ground takes under two tests a point, and a storey that cannot matter takes none.
//!
//! Where memory is left over, a *guide* beside the bins names the likely triangle under a point in one read.

mod bands;
mod cover;
pub(super) mod hints;
mod layout;
mod sheets;

use super::record::Record;
use super::threads::Threads;
use crate::simd::{Floats, Ints, Mask, Simd};

/// A bin is a kind over an offset. An empty one is zero.
pub(super) mod bin {
    pub(crate) const OFFSET: u32 = (1 << 30) - 1;
    pub(crate) const KIND: u32 = !OFFSET;
    /// One sheet with no header, in the lists.
    pub(crate) const SHEET: u32 = 1 << 30;
    /// Several sheets, each after a header, in the lists.
    pub(crate) const STACK: u32 = 2 << 30;
    /// Sixteen smaller bins, among the bins.
    pub(crate) const SPLIT: u32 = 3 << 30;
}

/// An entry of a sheet is a triangle's number under the count of entries left in the sheet, and two flags.
pub(super) mod entry {
    pub(crate) const TRIANGLE: u32 = (1 << REST_SHIFT) - 1;
    pub(crate) const REST_SHIFT: u32 = 26;
    pub(crate) const REST: u32 = 15 << REST_SHIFT;
    /// Another sheet follows this one.
    pub(crate) const MORE: u32 = 1 << 30;
    /// The triangle is wholly above the later sheets.
    pub(crate) const CLEAR: u32 = 1 << 31;
}

/// A header is the bits of its sheet's greatest height, then of its least.
pub(super) const HEADER: u32 = 2;
pub(super) const MAX_TRIANGLES: usize = 1 << entry::REST_SHIFT;
/// A top bin is `1 << FINE_BITS` of the finest bins a side.
const FINE_BITS: u32 = 6;

/// The top bins along one axis.
#[derive(Clone, Copy, Debug, Default)]
struct Side {
    min: f32,
    max: f32,
    bins: u32,
    /// Finest bins in a world unit.
    scale: f32,
}

impl Side {
    /// The finest bin of a coordinate. It never falls as the coordinate rises.
    #[inline(always)]
    fn fine<F: Floats>(&self, at: F) -> F::I {
        ((at - self.min) * self.scale).clamp(0.0, ((self.bins << FINE_BITS) - 1) as f32).to_int()
    }

    #[inline(always)]
    fn contains<F: Floats>(&self, at: F) -> F::M {
        at.ge(at.splat(self.min)) & at.le(at.splat(self.max))
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct PlanIndex {
    sides: [Side; 2],
    /// The top bins row by row, then the tables of the split ones. Empty if there are no floors.
    pub(super) bins: Vec<u32>,
    /// Headers and entries, then a word of padding so that a header can be read as four words.
    pub(super) lists: Vec<u32>,
    /// Four words a top bin, or none.
    pub(super) guide: Vec<[u32; 4]>,
}

impl PlanIndex {
    pub(super) fn new(records: &[Record], threads: Threads) -> Self {
        let Some(survey) = layout::Survey::of(records) else { return Self::default() };
        let mut layouts = survey.layouts();
        let index = layouts
            .find_map(|layout| bands::build(records, &layout, threads))
            .expect("the last layout has no budget to break");
        let spare = survey.budget().saturating_sub(index.bins.len() + index.lists.len());
        Self { guide: index.make_guide(records, spare, threads), ..index }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.bins.is_empty()
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of_val(&self.bins[..]) + size_of_val(&self.lists[..]) + size_of_val(&self.guide[..])
    }

    /// Where the points are within the floors' bounds.
    #[inline(always)]
    pub(super) fn contains<F: Floats>(&self, [x, z]: [F; 2]) -> F::M {
        self.sides[0].contains(x) & self.sides[1].contains(z)
    }

    /// The number of each point's top bin; any bin's, outside the floors' bounds.
    #[inline(always)]
    pub(super) fn top_bin<F: Floats>(&self, [x, z]: [F; 2]) -> F::I {
        let [along_x, along_z] = &self.sides;
        (along_z.fine(z) >> FINE_BITS) * along_x.bins + (along_x.fine(x) >> FINE_BITS)
    }

    /// From each point's top bin down to one that is not split. The index must not be empty.
    #[inline(always)]
    pub(super) fn descend<S: Simd>(&self, s: S, [x, z]: [S::F; 2], top: S::I) -> S::I {
        let [along_x, along_z] = &self.sides;
        let mut bins = self.contains([x, z]).select(s.gather_int(&self.bins, top), 0);
        for shift in [4, 2, 0] {
            let split = bins.has(bin::SPLIT);
            if !split.any() {
                break;
            }
            let child = ((along_z.fine(z) >> shift & 3) << 2) + (along_x.fine(x) >> shift & 3);
            bins =
                split.select(s.gather_int(&self.bins, split.select((bins & bin::OFFSET) + child, 0)), bins);
        }
        bins
    }
}
