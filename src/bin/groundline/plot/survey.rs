//! What the ground is under each pixel.

use anyhow::Result;
use groundline::{HeightGrid, Output, Probes, Status};

use super::scale::Scale;
use crate::terrain::Opened;
use crate::{memory, progress};

#[derive(Clone, Copy, PartialEq)]
pub enum Cover {
    Ground,
    /// No data in a grid; in a mesh, a gap with ground all around it.
    Hole,
    /// Beyond the ground's outline.
    Outside,
    /// All of the ground here is above `--below`.
    Above,
}

/// The part of the world that is shown, and its size in pixels.
#[derive(Clone, Copy)]
pub struct Window {
    pub x: Scale,
    pub z: Scale,
    pub columns: usize,
    pub rows: usize,
}

impl Window {
    /// Pixels are square, but for a strip that would be too thin to see.
    pub fn new(x: Scale, z: Scale, longer_side: u32) -> Self {
        let pixels = |side: Scale| {
            let share = side.span() / x.span().max(z.span());
            (f64::from(longer_side) * share).round().max(24.0) as usize
        };
        Self { x, z, columns: pixels(x), rows: pixels(z) }
    }

    pub fn pixel_size(self) -> [f64; 2] {
        [self.x.span() / self.columns as f64, self.z.span() / self.rows as f64]
    }

    /// The column and row that show a point, if any do.
    pub fn pixel_of(self, x: f64, z: f64) -> Option<[usize; 2]> {
        let place = |fraction: f64, count: usize| {
            (-1e-6..=1.0 + 1e-6)
                .contains(&fraction)
                .then(|| ((fraction * count as f64) as usize).min(count - 1))
        };
        Some([place(self.x.fraction(x), self.columns)?, place(self.z.fraction(z), self.rows)?])
    }

    fn centres(scale: Scale, count: usize) -> Vec<f32> {
        (0..count).map(|index| scale.value((index as f64 + 0.5) / count as f64) as f32).collect()
    }
}

/// One entry a pixel, row by row.
pub struct Survey {
    pub window: Window,
    pub may_have_walls: bool,
    pub cover: Vec<Cover>,
    pub height: Vec<f32>,
    pub normal: [Vec<f32>; 3],
}

impl Survey {
    pub fn take(terrain: &Opened, window: Window, below: Option<f32>) -> Result<Self> {
        let Window { columns, rows, .. } = window;
        let lane = || memory::filled(0.0, columns * rows);
        let may_have_walls = terrain.grid().is_none();
        let mut survey = Self {
            window,
            may_have_walls,
            cover: Vec::new(),
            height: lane()?,
            normal: [lane()?, lane()?, lane()?],
        };
        memory::reserve(&mut survey.cover, columns * rows)?;
        let x = Window::centres(window.x, columns);
        let ceiling = below.map(|y| vec![y; columns]);
        let mut status = vec![Status::Miss; columns];
        let bar = progress::steps("drawing", rows as u64);
        for (row, z) in bar.wrap_iter(Window::centres(window.z, rows).into_iter().enumerate()) {
            let z = vec![z; columns];
            let probes = Probes::new(&x, &z);
            let pixels = row * columns..(row + 1) * columns;
            let [nx, ny, nz] = survey.normal.each_mut().map(|lane| &mut lane[pixels.clone()]);
            terrain.ground().sample(
                if let Some(y) = &ceiling { probes.below(y, 0.0) } else { probes },
                Output::new().height(&mut survey.height[pixels]).normal(nx, ny, nz).status(&mut status),
            )?;
            survey.cover.extend(status.iter().map(|status| match status {
                Status::Hit | Status::Clamped => Cover::Ground,
                Status::Buried => Cover::Above,
                _ => Cover::Hole,
            }));
        }
        match terrain.grid() {
            Some(grid) => survey.mark_grid(grid),
            None => survey.mark_outside_of_mesh()?,
        }
        Ok(survey)
    }

    /// The pixels that show ground.
    pub fn ground(&self) -> impl Iterator<Item = usize> {
        (0..self.cover.len()).filter(|&pixel| self.cover[pixel] == Cover::Ground)
    }

    pub fn normal_at(&self, pixel: usize) -> [f32; 3] {
        self.normal.each_ref().map(|lane| lane[pixel])
    }

    /// The rise for each unit along x and along z.
    pub fn gradient(&self, pixel: usize) -> [f32; 2] {
        let [x, y, z] = self.normal_at(pixel);
        [-x / y.max(1e-12), -z / y.max(1e-12)]
    }

    fn mark_grid(&mut self, grid: &HeightGrid) {
        let window = self.window;
        let ([left, _, top], [across, down]) = (grid.origin().map(f64::from), grid.spacing().map(f64::from));
        let place = |column: usize, row: usize| (left + column as f64 * across, top + row as f64 * down);
        let (right, bottom) = place(grid.columns() - 1, grid.rows() - 1);
        let (x, z) = (Window::centres(window.x, window.columns), Window::centres(window.z, window.rows));
        for (pixel, cover) in self.cover.iter_mut().enumerate().filter(|(_, cover)| **cover == Cover::Hole) {
            let (x, z) = (f64::from(x[pixel % window.columns]), f64::from(z[pixel / window.columns]));
            if x < left || x > right || z < top || z > bottom {
                *cover = Cover::Outside;
            }
        }
        // A hole narrower than a pixel would slip between the probes.
        for (column, row) in crate::terrain::holes(grid) {
            let (x, z) = place(column, row);
            if let Some([column, row]) = window.pixel_of(x, z) {
                self.cover[row * window.columns + column] = Cover::Hole;
            }
        }
    }

    /// Floods the empty pixels from the picture's border.
    fn mark_outside_of_mesh(&mut self) -> Result<()> {
        let Window { columns, rows, .. } = self.window;
        let mut open: Vec<_> = (0..columns).flat_map(|column| [(column, 0), (column, rows - 1)]).collect();
        open.extend((0..rows).flat_map(|row| [(0, row), (columns - 1, row)]));
        while let Some((column, row)) = open.pop() {
            if column < columns && row < rows && self.cover[row * columns + column] == Cover::Hole {
                self.cover[row * columns + column] = Cover::Outside;
                let (left, up) = (column.wrapping_sub(1), row.wrapping_sub(1));
                memory::reserve(&mut open, 4)?;
                open.extend([(left, row), (column + 1, row), (column, up), (column, row + 1)]);
            }
        }
        Ok(())
    }
}
