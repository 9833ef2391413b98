//! Checks a grid's settings and samples, and packs them.

use super::axis::Axis;
use super::pyramid::Pyramid;
use super::storage::{ANTI, CUT, HeightGrid};
use super::surface::{Diagonal, Outside, SampleOrder, Surface};
use crate::Error;
use crate::math::MAX_SLOPE;
use crate::simd::large_vec;

/// Keeps every index into the storage within 31 bits.
const MAX_SAMPLES: u64 = 1 << 30;

/// The settings of a [`HeightGrid`]. They are checked by [`build`](Self::build).
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct HeightGridBuilder<'a> {
    size: [usize; 2],
    spacing: [f32; 2],
    origin: [f32; 3],
    height_scale: f32,
    surface: Surface,
    outside: Outside,
    order: SampleOrder,
    diagonals: Option<&'a [bool]>,
    cut: Option<&'a [bool]>,
}

impl<'a> HeightGridBuilder<'a> {
    pub(super) fn new(columns: usize, rows: usize) -> Self {
        Self {
            size: [columns, rows],
            spacing: [1.0; 2],
            origin: [0.0; 3],
            height_scale: 1.0,
            surface: Surface::default(),
            outside: Outside::default(),
            order: SampleOrder::default(),
            diagonals: None,
            cut: None,
        }
    }

    /// The distance between samples along x and z: positive, and coarse enough for f32 to tell every line
    /// from the next. Default 1, 1.
    pub fn spacing(self, x: f32, z: f32) -> Self {
        Self { spacing: [x, z], ..self }
    }

    /// Where sample (0, 0) with value 0 lies. Default zero.
    pub fn origin(self, origin: impl Into<[f32; 3]>) -> Self {
        Self { origin: origin.into(), ..self }
    }

    /// A sample's height is `value * scale + origin y`, in f32. Default 1.
    pub fn height_scale(self, scale: f32) -> Self {
        Self { height_scale: scale, ..self }
    }

    /// The surface between samples. Default [`Surface::Bilinear`].
    pub fn surface(self, surface: Surface) -> Self {
        Self { surface, ..self }
    }

    /// What lies beyond the border. Default [`Outside::Miss`].
    pub fn outside(self, outside: Outside) -> Self {
        Self { outside, ..self }
    }

    /// The order of the samples, and of any cell flags. Default [`SampleOrder::XFastest`].
    pub fn order(self, order: SampleOrder) -> Self {
        Self { order, ..self }
    }

    /// Makes the surface triangles with [`Diagonal::PerCell`]: for each of the `columns - 1` by `rows - 1`
    /// cells, true for main and false for anti.
    pub fn cell_diagonals(self, main: &'a [bool]) -> Self {
        Self { diagonals: Some(main), surface: Surface::Triangles(Diagonal::PerCell), ..self }
    }

    /// For each of the `columns - 1` by `rows - 1` cells, true to make it a hole.
    pub fn cut_cells(self, cut: &'a [bool]) -> Self {
        Self { cut: Some(cut), ..self }
    }

    /// Copies `columns * rows` samples into a grid. A NaN sample is a hole: it removes the bilinear cells or
    /// the triangles that touch it.
    ///
    /// # Errors
    /// A size, spacing, origin or scale out of range; a slice of the wrong length; a height that is infinite,
    /// or above 5e17 times the spacing; too little memory.
    pub fn build(self, heights: &[f32]) -> Result<HeightGrid, Error> {
        self.pack(heights)
    }

    /// [`build`](Self::build) from 16-bit samples, which usually want a [`height_scale`](Self::height_scale).
    ///
    /// # Errors
    /// As for `build`.
    pub fn build_u16(self, heights: &[u16]) -> Result<HeightGrid, Error> {
        self.pack(heights)
    }

    fn pack<T: Copy + Into<f32>>(self, values: &[T]) -> Result<HeightGrid, Error> {
        let mut grid = self.empty_grid(values.len())?;
        let [columns, rows] = self.size;
        let limit = grid.height_limit();
        let mut previous = Vec::new();
        for row in 0..rows {
            let value = |column| -> f32 { values[self.order.index([column, row], self.size)].into() };
            let height = |column| value(column) * self.height_scale + self.origin[1] + 0.0;
            let heights: Vec<f32> = (0..columns).map(height).collect();
            if !heights.iter().fold(true, |plain, height| plain & (height.abs() <= limit)) {
                grid.may_have_holes = true;
                // An infinite value times a scale of zero must not pass for a hole.
                let bad =
                    (0..columns).find(|&column| heights[column].abs() > limit || value(column).is_infinite());
                if let Some(column) = bad {
                    let value = if heights[column].is_nan() { value(column) } else { heights[column] };
                    return Err(Error::Height { column, row, value, limit });
                }
            }
            grid.pairs.extend(previous.iter().zip(&heights).map(|(&low, &high)| [low, high]));
            previous = heights;
        }
        for (cells, flag, when) in [(self.cut, CUT, true), (self.diagonals, ANTI, false)] {
            let Some(cells) = cells else { continue };
            for (column, row) in
                (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |column| (column, row)))
            {
                let on = cells[self.order.index([column, row], [columns - 1, rows - 1])] == when;
                grid.set_flag(column, row, flag, on);
            }
        }
        grid.refresh_pyramid(0..columns, 0..rows);
        Ok(grid)
    }

    /// Checks everything but the heights themselves, and makes room for them.
    fn empty_grid(&self, heights: usize) -> Result<HeightGrid, Error> {
        let [columns, rows] = self.size;
        let x = Axis::new(columns, self.origin[0], self.spacing[0], ["columns", "origin x", "spacing x"])?;
        let z = Axis::new(rows, self.origin[2], self.spacing[1], ["rows", "origin z", "spacing z"])?;
        let too_large =
            |requirement| Error::setting("the grid's size", format_args!("{columns} by {rows}"), requirement);
        if columns as u64 * rows as u64 > MAX_SAMPLES {
            return Err(too_large("at most 2^30 samples"));
        }
        for (name, value) in [("origin y", self.origin[1]), ("height scale", self.height_scale)] {
            if !value.is_finite() {
                return Err(Error::setting(name, value, "finite"));
            }
        }
        Error::check_length("heights", heights, columns * rows)?;
        for (what, cells) in [("cell diagonals", self.diagonals), ("cut cells", self.cut)] {
            cells
                .map_or(Ok(()), |cells| Error::check_length(what, cells.len(), (columns - 1) * (rows - 1)))?;
        }
        if (self.surface == Surface::Triangles(Diagonal::PerCell)) != self.diagonals.is_some() {
            return Err(Error::setting(
                "surface",
                self.surface,
                "`PerCell` if and only if `cell_diagonals` is given",
            ));
        }
        let pairs =
            large_vec(columns * (rows - 1)).ok_or_else(|| too_large("small enough for the free memory"))?;
        let Self { surface, outside, origin: [_, origin_y, _], .. } = *self;
        Ok(HeightGrid {
            x,
            z,
            origin_y,
            surface,
            outside,
            pairs,
            cell_flags: Vec::new(),
            spare_flags: vec![0; (columns * (rows - 1)).div_ceil(16)],
            may_have_holes: false,
            pyramid: Pyramid::new([columns - 1, rows - 1]),
        })
    }
}

impl HeightGrid {
    /// The greatest magnitude of a height: it keeps sums of heights finite and slopes within [`MAX_SLOPE`].
    pub(super) fn height_limit(&self) -> f32 {
        (self.x.narrowest.min(self.z.narrowest) * (0.5 * MAX_SLOPE)).min(1e37)
    }
}
