//! The outputs of a cast.

use std::ops::Range;

use super::columns::{Coded, plain_columns};
use super::status::Status;
use crate::Error;
use crate::ids::{LayerId, NO_INDEX};
use crate::simd::{ColumnMut, NAN};

/// Where a ray meets the ground. Each field is the [`Hits`] lane of the same name, bit for bit.
///
/// The default is a miss, to fill a buffer for [`Ground::cast_all`](crate::Ground::cast_all).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// `Hit`, `Miss` or `Invalid`.
    pub status: Status,
    /// From the origin, in world units. Infinity for a miss, and NaN if it is invalid.
    pub distance: f32,
    /// The place on the ground. NaN without a hit.
    pub point: [f32; 3],
    /// The surface's unit normal, on the side that the ray came from. +Y without a hit.
    pub normal: [f32; 3],
    /// The terrain's layer, or [`LayerId::NONE`].
    pub layer: LayerId,
    /// The mesh object, or [`NO_INDEX`].
    pub object: u32,
    /// The triangle, or [`NO_INDEX`].
    pub triangle: u32,
    /// The material of the cell or triangle, or 0.
    pub material: u8,
}

impl Hit {
    pub(crate) const MISS: Self = Self {
        status: Status::Miss,
        distance: f32::INFINITY,
        point: [NAN; 3],
        normal: [0.0, 1.0, 0.0],
        layer: LayerId::NONE,
        object: NO_INDEX,
        triangle: NO_INDEX,
        material: 0,
    };
    /// A hit of which only the status is wanted.
    pub(crate) const BLOCKED: Self = Self { status: Status::Hit, ..Self::MISS };
    pub(crate) const INVALID: Self = Self { status: Status::Invalid, distance: NAN, ..Self::MISS };
}

impl Default for Hit {
    fn default() -> Self {
        Self::MISS
    }
}

/// The columns for a cast to fill, each as long as the rays. Every column that is asked for is written on
/// every call, and the choice never changes a value. [`Hit`] says what a lane without a hit holds. Each method
/// that takes slices has a twin that takes a [`ColumnMut`], for packed vectors and fields of structs.
#[derive(Debug, Default)]
#[must_use]
pub struct Hits<'a> {
    status: Option<Coded<'a, Status, u8>>,
    distance: Option<ColumnMut<'a>>,
    point: Option<[ColumnMut<'a>; 3]>,
    normal: Option<[ColumnMut<'a>; 3]>,
    layer: Option<Coded<'a, LayerId, u32>>,
    object: Option<ColumnMut<'a, u32>>,
    triangle: Option<ColumnMut<'a, u32>>,
    material: Option<ColumnMut<'a, u8>>,
}

impl<'a> Hits<'a> {
    /// No columns yet. A cast with none still counts its misses.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// `Hit`, `Miss` or `Invalid`.
    #[inline]
    pub fn status(self, status: &'a mut [Status]) -> Self {
        Self { status: Some(Coded::Values(status)), ..self }
    }

    /// [`status`](Self::status) with any stride, as `Status as u8`. Asked for alone, it tests sight lines as
    /// quickly as [`blocked`](crate::Ground::blocked).
    #[inline]
    pub fn status_column(self, codes: ColumnMut<'a, u8>) -> Self {
        Self { status: Some(Coded::Numbers(codes)), ..self }
    }

    /// The place on the ground; for a ray that starts under a grid, its origin.
    #[inline]
    pub fn point(self, x: &'a mut [f32], y: &'a mut [f32], z: &'a mut [f32]) -> Self {
        Self { point: Some([x, y, z].map(ColumnMut::new)), ..self }
    }

    /// [`point`](Self::point) as packed vectors, with any stride.
    #[inline]
    pub fn point_column(self, point: ColumnMut<'a, [f32; 3]>) -> Self {
        Self { point: Some(point.parts()), ..self }
    }

    /// The surface's own unit normal, on the side that the ray came from; for a ray that starts under a grid,
    /// the upward normal above its origin.
    #[inline]
    pub fn normal(self, x: &'a mut [f32], y: &'a mut [f32], z: &'a mut [f32]) -> Self {
        Self { normal: Some([x, y, z].map(ColumnMut::new)), ..self }
    }

    /// [`normal`](Self::normal) as packed vectors, with any stride.
    #[inline]
    pub fn normal_column(self, normal: ColumnMut<'a, [f32; 3]>) -> Self {
        Self { normal: Some(normal.parts()), ..self }
    }

    /// The layer of a [`Terrain`](crate::Terrain), to which the object and the triangle belong.
    #[inline]
    pub fn layer(self, layer: &'a mut [LayerId]) -> Self {
        Self { layer: Some(Coded::Values(layer)), ..self }
    }

    /// [`layer`](Self::layer) with any stride, as [`LayerId::number`].
    #[inline]
    pub fn layer_column(self, numbers: ColumnMut<'a, u32>) -> Self {
        Self { layer: Some(Coded::Numbers(numbers)), ..self }
    }

    plain_columns! {
        /// From the origin, in world units, whatever the length of the direction.
        distance, distance_column: f32;
        /// The mesh object, numbered as by [`Output::object`](crate::Output::object).
        object, object_column: u32;
        /// The triangle, numbered as by [`Output::triangle`](crate::Output::triangle). Of several at the same
        /// place, the lowest number.
        triangle, triangle_column: u32;
        /// The material, as for [`Output::material`](crate::Output::material).
        material, material_column: u8;
    }

    /// The lanes before `index` and the rest, to go with [`Rays::split_at`](crate::Rays::split_at).
    #[inline]
    pub fn split_at(mut self, index: usize) -> (Self, Self) {
        let floats = |column: &mut ColumnMut<'a>| column.split_off(index);
        let front = Self {
            status: self.status.as_mut().map(|column| column.split_off(index)),
            distance: self.distance.as_mut().map(floats),
            point: self.point.as_mut().map(|parts| parts.each_mut().map(floats)),
            normal: self.normal.as_mut().map(|parts| parts.each_mut().map(floats)),
            layer: self.layer.as_mut().map(|column| column.split_off(index)),
            object: self.object.as_mut().map(|column| column.split_off(index)),
            triangle: self.triangle.as_mut().map(|column| column.split_off(index)),
            material: self.material.as_mut().map(|column| column.split_off(index)),
        };
        (front, self)
    }

    #[inline]
    pub(crate) fn needs(&self) -> Needs {
        let needs_all = self.point.is_some()
            || self.normal.is_some()
            || self.layer.is_some()
            || self.object.is_some()
            || self.triangle.is_some()
            || self.material.is_some();
        match self.distance {
            _ if needs_all => Needs::All,
            Some(_) => Needs::Distance,
            None => Needs::Status,
        }
    }

    /// Writes one answer to each of some lanes.
    #[inline(always)]
    pub(crate) fn fill(&mut self, lanes: Range<usize>, hit: &Hit) {
        #[inline(always)]
        fn fill<T: Copy>(column: Option<&mut ColumnMut<'_, T>>, lanes: &Range<usize>, value: T) {
            column.into_iter().for_each(|column| column.fill(lanes.clone(), std::iter::repeat(value)));
        }
        self.status.iter_mut().for_each(|column| column.fill(lanes.clone(), hit.status, hit.status as u8));
        self.layer.iter_mut().for_each(|column| column.fill(lanes.clone(), hit.layer, hit.layer.number()));
        fill(self.distance.as_mut(), &lanes, hit.distance);
        fill(self.object.as_mut(), &lanes, hit.object);
        fill(self.triangle.as_mut(), &lanes, hit.triangle);
        fill(self.material.as_mut(), &lanes, hit.material);
        for (parts, vector) in [(&mut self.point, hit.point), (&mut self.normal, hit.normal)] {
            parts
                .iter_mut()
                .flatten()
                .zip(vector)
                .for_each(|(column, part)| fill(Some(column), &lanes, part));
        }
    }

    /// [`fill`](Self::fill) for one lane, of the columns that [`needs`](Self::needs) allows.
    #[inline(always)]
    pub(crate) fn set(&mut self, lane: usize, hit: &Hit, needs: Needs) {
        #[inline(always)]
        fn set<T>(column: &mut Option<ColumnMut<'_, T>>, lane: usize, value: T) {
            if let Some(column) = column {
                *column.get_mut(lane) = value;
            }
        }
        self.status.iter_mut().for_each(|column| column.set(lane, hit.status, hit.status as u8));
        set(&mut self.distance, lane, hit.distance);
        if needs == Needs::All {
            self.layer.iter_mut().for_each(|column| column.set(lane, hit.layer, hit.layer.number()));
            set(&mut self.object, lane, hit.object);
            set(&mut self.triangle, lane, hit.triangle);
            set(&mut self.material, lane, hit.material);
            for (columns, parts) in [(&mut self.point, hit.point), (&mut self.normal, hit.normal)] {
                if let Some([x, y, z]) = columns {
                    [*x.get_mut(lane), *y.get_mut(lane), *z.get_mut(lane)] = parts;
                }
            }
        }
    }

    pub(crate) fn check(&self, len: usize) -> Result<(), Error> {
        Error::check_any_length("status", self.status.as_ref().map(Coded::len), len)?;
        Error::check_any_length("distance", self.distance.as_ref().map(ColumnMut::len), len)?;
        Error::check_any_length("layer", self.layer.as_ref().map(Coded::len), len)?;
        Error::check_any_length("object", self.object.as_ref().map(ColumnMut::len), len)?;
        Error::check_any_length("triangle", self.triangle.as_ref().map(ColumnMut::len), len)?;
        Error::check_any_length("material", self.material.as_ref().map(ColumnMut::len), len)?;
        let points = ["point x", "point y", "point z"].into_iter().zip(self.point.iter().flatten());
        let normals = ["normal x", "normal y", "normal z"].into_iter().zip(self.normal.iter().flatten());
        points.chain(normals).try_for_each(|(what, part)| Error::check_length(what, part.len(), len))
    }
}

/// How much of a [`Hit`] must be right.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Needs {
    /// Any hit will do, as for a sight line.
    Status,
    Distance,
    All,
}
