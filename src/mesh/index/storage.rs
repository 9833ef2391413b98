//! How the index is stored, and the way down from a point to its list.

use super::bin_grid::{BinGrid, locate};
use crate::simd::{Ints, Mask, Owners, Simd, parts_of};

/// A bin's word is a kind over an offset. An empty bin's is zero.
pub(in crate::mesh) mod bin {
    pub(crate) const OFFSET: u32 = (1 << 30) - 1;
    pub(crate) const KIND: u32 = !OFFSET;
    /// One sheet with no header, in the lists.
    pub(crate) const SHEET: u32 = 1 << 30;
    /// Several sheets, each after a header, in the lists.
    pub(crate) const STACK: u32 = 2 << 30;
    /// A grid of smaller bins, among the grids.
    pub(crate) const SPLIT: u32 = 3 << 30;
}

/// An entry of a sheet is a triangle's number under the count of entries left in the sheet, and two flags.
pub(in crate::mesh) mod entry {
    pub(crate) const TRIANGLE: u32 = (1 << REST_SHIFT) - 1;
    pub(crate) const REST_SHIFT: u32 = 26;
    pub(crate) const REST: u32 = 15 << REST_SHIFT;
    /// The most entries in a sheet.
    pub(crate) const MOST: usize = 16;
    /// Another sheet follows this one.
    pub(crate) const MORE: u32 = 1 << 30;
    /// The triangle is wholly above the later sheets.
    pub(crate) const CLEAR: u32 = 1 << 31;
}

/// The words of a sheet's header: the bits of its greatest height, then of its least.
pub(in crate::mesh) const HEADER: u32 = 2;
pub(in crate::mesh) const MAX_TRIANGLES: usize = 1 << entry::REST_SHIFT;

#[derive(Clone, Debug, Default)]
pub(in crate::mesh) struct PlanIndex {
    pub(super) root: BinGrid,
    /// The grids of the split bins.
    pub(super) grids: Vec<BinGrid>,
    /// An empty bin for the points that are over no floor's box, then those of each grid. None if there are
    /// no floors.
    pub(in crate::mesh) bins: Vec<u32>,
    /// Headers and entries, then padding so that any can be read as four words. The bins have it too.
    pub(in crate::mesh) lists: Vec<u32>,
    /// The hint table: four words for each of the first bins, and a blank that stands for the rest. May be
    /// empty.
    pub(in crate::mesh) hints: Vec<[u32; 4]>,
    /// How many of the first bins may lead to grids that have hints of their own.
    pub(super) directory: u32,
}

impl PlanIndex {
    pub(in crate::mesh) fn memory_bytes(&self) -> usize {
        size_of_val(&self.grids[..])
            + size_of_val(&self.bins[..])
            + size_of_val(&self.lists[..])
            + size_of_val(&self.hints[..])
    }

    /// Each point's bin and part in one of the grids of its lane's index.
    #[inline(always)]
    pub(in crate::mesh) fn find_in_split_bin<'a, S: Simd, T: 'a>(
        s: S,
        (owners, lanes): (impl Owners<'a, T>, S::I),
        index: impl Fn(&'a T) -> &'a Self,
        grid: S::I,
        point: [S::F; 2],
    ) -> [S::I; 2] {
        let grids = owners.records(
            s,
            lanes,
            #[inline(always)]
            |owner| bytemuck::must_cast_slice(&index(owner).grids),
            grid * BinGrid::FLOATS,
        );
        locate(grids, point)
    }

    /// Each point's bin in the root grid of its own index, for the vector of owners at a place.
    #[inline(always)]
    pub(in crate::mesh) fn find_in_roots<'a, S: Simd, T, const N: usize>(
        s: S,
        owners: (&[&'a T; N], usize),
        index: impl Fn(&'a T) -> &'a Self,
        point: [S::F; 2],
    ) -> S::I {
        let roots = parts_of(
            s,
            owners,
            #[inline(always)]
            |owner| bytemuck::must_cast_slice(std::slice::from_ref(&index(owner).root)),
        );
        locate(roots, point)[0]
    }

    /// The root grid in every lane, for [`find_bin`](Self::find_bin).
    #[inline(always)]
    pub(in crate::mesh) fn root<S: Simd>(&self, s: S) -> [[S::F; 4]; 3] {
        self.root.splat(s)
    }

    /// The number of the bin whose hint serves each point, and the point's part of it. On most meshes this is
    /// a bin of the root, and no table is read.
    #[inline(always)]
    pub(in crate::mesh) fn find_bin<S: Simd>(
        &self,
        s: S,
        root: [[S::F; 4]; 3],
        point: [S::F; 2],
    ) -> [S::I; 2] {
        let ([mut number, mut part], mut open) = (locate(root, point), !s.mask(0));
        while self.directory != 0 && open.any() {
            let word = s.gather_int(&self.bins, number);
            let split = open & word.has(bin::SPLIT);
            if !split.any() {
                break;
            }
            let child = Self::find_in_split_bin(
                s,
                (self, word),
                #[inline(always)]
                |index| index,
                split.select(word & bin::OFFSET, 0),
                point,
            );
            (number, part) = (split.select(child[0], number), split.select(child[1], part));
            open = split & number.at_most(self.directory - 1).eq(number);
        }
        [number, part]
    }
}
