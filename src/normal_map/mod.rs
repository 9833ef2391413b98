//! Normals on a lattice, as a source of tilt that is apart from the heights.

mod layout;

pub use layout::NormalLayout;

use crate::batch::NormalField;
use crate::simd::table;
use crate::{Error, Ground, HeightGrid, Normals, Output, Probes, Status, Summary};

/// Upward normals on a lattice over a rectangle, blended bilinearly. Takes 8 bytes a sample.
///
/// Give it to [`Probes::normal_map`] and bodies tilt as the terrain is lit, whatever ground gives their
/// heights.
///
/// ```
/// use groundline::{Ground, HeightGrid, NormalMap, Output, Probes};
///
/// let flat = HeightGrid::builder(2, 2).build(&[5.0; 4])?;
/// let map = NormalMap::new(2, 2, &[[0.0, 1.0, 1.0]; 4])?;
/// let (mut height, mut pitch) = ([0.0], [0.0]);
/// flat.sample(Probes::new(&[0.5], &[0.5]).normal_map(&map), Output::new().height(&mut height).pitch(&mut pitch))?;
/// assert_eq!((height[0], pitch[0].to_degrees().round()), (5.0, 45.0));
/// # Ok::<(), groundline::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct NormalMap {
    field: NormalField,
    /// Level ground under the rectangle, so that a query with no terrain runs like any other.
    level: HeightGrid,
}

impl NormalMap {
    /// A map of normals of any length, at index `row * columns + column`, 1 apart from x = 0, z = 0.
    /// A NaN in a normal makes it a hole. Each is kept to 16 bits.
    ///
    /// # Errors
    /// If a side has fewer than 2 samples, there are over 2^30 or not as many as normals, or a normal is
    /// zero, infinite or points down; too little memory.
    pub fn new(columns: usize, rows: usize, normals: &[[f32; 3]]) -> Result<Self, Error> {
        Error::check_length("normals", normals.len(), check_size(columns, rows)?)?;
        let is_bad = |normal: &[f32; 3]| {
            let is_hole = normal.iter().any(|part| part.is_nan());
            !is_hole
                && (normal[1] < 0.0 || *normal == [0.0; 3] || normal.iter().any(|part| part.is_infinite()))
        };
        if let Some(index) = normals.iter().position(is_bad) {
            let value =
                format_args!("{:?} at column {}, row {}", normals[index], index % columns, index / columns);
            return Err(Error::setting("a normal", value, "finite, not zero, and not pointing down"));
        }
        Self::from_fn(columns, rows, |column, row| normals[row * columns + column])
    }

    /// The normals of the top of `ground`, at `columns` by `rows` points that span its bounds. Where it has
    /// no ground, the map has a hole.
    ///
    /// # Errors
    /// If a side has fewer than 2 samples, there are over 2^30, `ground` has no area, or there is too
    /// little memory.
    pub fn from_ground(
        ground: &dyn Ground,
        columns: usize,
        rows: usize,
        normals: Normals,
    ) -> Result<Self, Error> {
        check_size(columns, rows)?;
        let bounds = ground
            .bounds()
            .ok_or_else(|| Error::setting("the ground", format_args!("empty"), "not empty"))?;
        let (min, max) = ([bounds.min[0], bounds.min[2]], [bounds.max[0], bounds.max[2]]);
        let place = |axis: usize, index: usize, count: usize| {
            let (low, high) = (f64::from(min[axis]), f64::from(max[axis]));
            (low + (high - low) * index as f64 / (count - 1) as f64) as f32
        };
        let (mut field, mut status) = (NormalField::new(columns, rows)?, table(Status::Miss, [columns, 1])?);
        let lane = || table(0.0, [columns, 1]);
        let [mut x, mut z, mut nx, mut ny, mut nz] = [lane()?, lane()?, lane()?, lane()?, lane()?];
        (0..columns).for_each(|column| x[column] = place(0, column, columns));
        for row in 0..rows {
            z.fill(place(1, row, rows));
            let output = Output::new().normal(&mut nx, &mut ny, &mut nz).status(&mut status);
            ground.sample(Probes::new(&x, &z).normals(normals), output)?;
            for column in (0..columns).filter(|&column| status[column].is_ground()) {
                field.set(column, row, [nx[column], ny[column], nz[column]]);
            }
        }
        Self::place(field, min, max)
    }

    /// Stretches the map so that its first sample lies at the x and z of `min`, and its last at `max`.
    ///
    /// # Errors
    /// Unless both are finite and `max` is the greater on both axes.
    pub fn covering(self, min: [f32; 2], max: [f32; 2]) -> Result<Self, Error> {
        Self::place(self.field, min, max)
    }

    /// The number of samples along x.
    pub fn columns(&self) -> usize {
        self.field.size[0]
    }

    /// The number of samples along z.
    pub fn rows(&self) -> usize {
        self.field.size[1]
    }

    /// The x and z of the first sample and of the last.
    pub fn corners(&self) -> ([f32; 2], [f32; 2]) {
        (self.field.min, self.field.max)
    }

    /// One sample's unit normal; `None` for a hole or off the map.
    pub fn stored_normal(&self, column: usize, row: usize) -> Option<[f32; 3]> {
        let normal = (column < self.columns() && row < self.rows()).then(|| self.field.get(column, row));
        normal.filter(|normal| normal[1] > 0.0)
    }

    /// Normals and tilt with no terrain: as [`Ground::sample`] on level ground at height 0 that fills the
    /// map's rectangle, with this as the [normal map](Probes::normal_map).
    ///
    /// # Errors
    /// As [`Ground::sample`].
    pub fn sample(&self, probes: Probes<'_>, output: Output<'_>) -> Result<Summary, Error> {
        self.level.sample(probes.normal_map(self), output)
    }

    /// The bytes that the samples take.
    pub fn memory_bytes(&self) -> usize {
        size_of_val(&self.field.codes[..])
    }

    pub(crate) fn from_fn(
        columns: usize,
        rows: usize,
        mut normal: impl FnMut(usize, usize) -> [f32; 3],
    ) -> Result<Self, Error> {
        check_size(columns, rows)?;
        let mut field = NormalField::new(columns, rows)?;
        for row in 0..rows {
            (0..columns).for_each(|column| field.set(column, row, normal(column, row)));
        }
        Self::place(field, [0.0; 2], [(columns - 1) as f32, (rows - 1) as f32])
    }

    fn place(mut field: NormalField, min: [f32; 2], max: [f32; 2]) -> Result<Self, Error> {
        let mut extent = [0, 1].map(|axis| max[axis] - min[axis]);
        let scale = [0, 1].map(|axis| (field.size[axis] - 1) as f32 / extent[axis]);
        if !scale.iter().all(|scale| scale.is_finite() && *scale > 0.0) {
            let value = format_args!("{min:?} to {max:?}");
            return Err(Error::setting(
                "the normal map's rectangle",
                value,
                "finite, and grow along x and z",
            ));
        }
        (field.min, field.max, field.scale) = (min, max, scale);
        for axis in (0..2).filter(|&axis| min[axis] + (max[axis] - min[axis]) < max[axis]) {
            extent[axis] = extent[axis].next_up();
        }
        let level = HeightGrid::builder(2, 2).spacing(extent[0], extent[1]).origin([min[0], 0.0, min[1]]);
        Ok(Self { field, level: level.build(&[0.0; 4])? })
    }
}

fn check_size(columns: usize, rows: usize) -> Result<usize, Error> {
    // A side is counted in `f32`, which is exact up to 2^23 in the kernel.
    let sides_fit = [columns, rows].iter().all(|side| (2..=1 << 23).contains(side));
    columns.checked_mul(rows).filter(|&count| sides_fit && count <= 1 << 30).ok_or_else(|| {
        let value = format_args!("{columns} x {rows}");
        Error::setting("the normal map's size", value, "2 to 2^23 samples a side, and at most 2^30 in all")
    })
}

impl<'a> Probes<'a> {
    /// Takes normals, and all tilt, from `map`. Heights and statuses stay the ground's, and so does the
    /// normal off the map and in its holes. Every storey gets the map's normal. A
    /// [footprint](Self::footprint), which takes its tilt from heights, is an error with it.
    #[inline]
    pub fn normal_map(mut self, map: &'a NormalMap) -> Self {
        self.normal_field = Some(&map.field);
        self
    }
}
