//! A few bits for each cell of a grid, packed into words.

use crate::simd::{Floats, Scalar, Simd};

/// `BITS`, a power of two, for each cell. A cell is numbered as its first sample is.
#[derive(Clone, Default)]
pub(super) struct CellFlags<const BITS: u32>(Vec<u32>);

impl<const BITS: u32> CellFlags<BITS> {
    const MASK: u32 = (1 << BITS) - 1;
    const PER_WORD: u32 = 32 / BITS;

    /// All clear. Three words of padding let any word be read as the first of four.
    /// `None` if the memory is not to be had.
    pub(super) fn new(cells: usize) -> Option<Self> {
        bytemuck::allocation::try_zeroed_vec(cells.div_ceil(Self::PER_WORD as usize) + 3).ok().map(Self)
    }

    /// Gives one that is empty its room.
    pub(super) fn grow(&mut self, cells: usize) {
        self.0.resize(cells.div_ceil(Self::PER_WORD as usize) + 3, 0);
    }

    /// 16-byte loads, as they are faster than the gather instruction.
    #[inline(always)]
    pub(super) fn gather<S: Simd>(&self, s: S, cell: S::I) -> S::I {
        let [word, ..] = s.gather_quads(bytemuck::must_cast_slice(&self.0), cell >> Self::PER_WORD.ilog2());
        word.to_bits() >> ((cell & (Self::PER_WORD - 1)) << BITS.ilog2()) & Self::MASK
    }

    #[inline]
    pub(super) fn get(&self, cell: usize) -> u32 {
        self.gather(Scalar, Scalar.splat_int(cell as u32)).0
    }

    #[inline]
    pub(super) fn set(&mut self, cell: usize, flags: u32) {
        let (word, shift) =
            (&mut self.0[cell / Self::PER_WORD as usize], cell as u32 % Self::PER_WORD * BITS);
        *word = *word & !(Self::MASK << shift) | flags << shift;
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}
