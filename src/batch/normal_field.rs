//! The samples of a normal map, as a query reads them.

use crate::Error;
use crate::simd::filled_vec;

/// Each code is a unit normal's x in the low 16 bits and its z in the high ones; y follows from them.
/// A sample lies beside the one in the next row, so a cell's four corners are one 16-byte load.
#[derive(Clone)]
pub(crate) struct NormalField {
    pub(crate) codes: Vec<u32>,
    /// Columns and rows.
    pub(crate) size: [usize; 2],
    pub(crate) min: [f32; 2],
    pub(crate) max: [f32; 2],
    /// Cells for each unit of x and of z.
    pub(crate) scale: [f32; 2],
}

impl NormalField {
    pub(crate) const HOLE: u32 = 0;
    /// Half a code is `ZERO` plus its part of the normal times `ONE`.
    pub(crate) const ZERO: f32 = 32768.0;
    pub(crate) const ONE: f32 = 32767.0;
    /// Keeps the y of a cliff above zero, which marks a hole.
    pub(crate) const LEAST_Y_SQUARED: f32 = 1e-10;

    /// All holes, and not yet placed.
    pub(crate) fn new(columns: usize, rows: usize) -> Result<Self, Error> {
        let codes = filled_vec(Self::HOLE, 2 * columns * (rows - 1));
        let codes = codes.ok_or_else(|| Error::no_memory("the normal map's size", [columns, rows]))?;
        Ok(Self { codes, size: [columns, rows], min: [0.0; 2], max: [0.0; 2], scale: [0.0; 2] })
    }

    /// Takes a normal of any length. One with a NaN leaves a hole.
    pub(crate) fn set(&mut self, column: usize, row: usize, normal: [f32; 3]) {
        let [x, y, z] = normal.map(f64::from);
        let length = (x * x + y * y + z * z).sqrt();
        let half = |part: f64| (part / length * f64::from(Self::ONE) + f64::from(Self::ZERO) + 0.5) as u32;
        let code = half(x) | half(z) << 16;
        if row + 1 < self.size[1] {
            self.codes[2 * (row * self.size[0] + column)] = code;
        }
        if row > 0 {
            self.codes[2 * ((row - 1) * self.size[0] + column) + 1] = code;
        }
    }

    /// The unit normal, or zero for a hole.
    pub(crate) fn get(&self, column: usize, row: usize) -> [f32; 3] {
        let cell_row = row.min(self.size[1] - 2);
        let code = self.codes[2 * (cell_row * self.size[0] + column) + (row - cell_row)];
        if code == Self::HOLE {
            return [0.0; 3];
        }
        let [x, z] = [code & 0xffff, code >> 16].map(|half| (half as f32 - Self::ZERO) * (1.0 / Self::ONE));
        let y_squared = 1.0 - x * x - z * z;
        [x, if y_squared > Self::LEAST_Y_SQUARED { y_squared } else { Self::LEAST_Y_SQUARED }.sqrt(), z]
    }
}

impl std::fmt::Debug for NormalField {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("NormalField");
        fields
            .field("size", &self.size)
            .field("min", &self.min)
            .field("max", &self.max)
            .finish_non_exhaustive()
    }
}
