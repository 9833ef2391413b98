//! The outputs of a cast.

use std::ops::Range;

use super::output::cut;
use super::status::{Status, Summary};
use crate::Error;
use crate::ids::{LayerId, NO_INDEX};
use crate::simd::NAN;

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
    pub(crate) const INVALID: Self = Self { status: Status::Invalid, distance: NAN, ..Self::MISS };
}

impl Default for Hit {
    fn default() -> Self {
        Self::MISS
    }
}

/// The columns for a cast to fill, each as long as the rays. Every column that is asked for is written on
/// every call, and the choice never changes a value. [`Hit`] says what a lane without a hit holds.
#[derive(Debug, Default)]
#[must_use]
pub struct Hits<'a> {
    pub(crate) status: Option<&'a mut [Status]>,
    distance: Option<&'a mut [f32]>,
    point: Option<[&'a mut [f32]; 3]>,
    normal: Option<[&'a mut [f32]; 3]>,
    layer: Option<&'a mut [LayerId]>,
    object: Option<&'a mut [u32]>,
    triangle: Option<&'a mut [u32]>,
    material: Option<&'a mut [u8]>,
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
        Self { status: Some(status), ..self }
    }

    /// From the origin, in world units, whatever the length of the direction.
    #[inline]
    pub fn distance(self, distance: &'a mut [f32]) -> Self {
        Self { distance: Some(distance), ..self }
    }

    /// The place on the ground; for a ray that starts under a grid, its origin.
    #[inline]
    pub fn point(self, x: &'a mut [f32], y: &'a mut [f32], z: &'a mut [f32]) -> Self {
        Self { point: Some([x, y, z]), ..self }
    }

    /// The surface's own unit normal, on the side that the ray came from; for a ray that starts under a grid,
    /// the upward normal above its origin.
    #[inline]
    pub fn normal(self, x: &'a mut [f32], y: &'a mut [f32], z: &'a mut [f32]) -> Self {
        Self { normal: Some([x, y, z]), ..self }
    }

    /// The layer of a [`Terrain`](crate::Terrain), to which the object and the triangle belong.
    #[inline]
    pub fn layer(self, layer: &'a mut [LayerId]) -> Self {
        Self { layer: Some(layer), ..self }
    }

    /// The mesh object, numbered as by [`Output::object`](crate::Output::object).
    #[inline]
    pub fn object(self, object: &'a mut [u32]) -> Self {
        Self { object: Some(object), ..self }
    }

    /// The triangle, numbered as by [`Output::triangle`](crate::Output::triangle). Of several at the same
    /// place, the lowest number.
    #[inline]
    pub fn triangle(self, triangle: &'a mut [u32]) -> Self {
        Self { triangle: Some(triangle), ..self }
    }

    /// The material, as for [`Output::material`](crate::Output::material).
    #[inline]
    pub fn material(self, material: &'a mut [u8]) -> Self {
        Self { material: Some(material), ..self }
    }

    /// The lanes before `index` and the rest, to go with [`Rays::split_at`](crate::Rays::split_at).
    #[inline]
    pub fn split_at(mut self, index: usize) -> (Self, Self) {
        let floats = |lane: &mut &'a mut [f32]| cut(lane, index);
        let front = Self {
            status: self.status.as_mut().map(|lane| cut(lane, index)),
            distance: self.distance.as_mut().map(floats),
            point: self.point.as_mut().map(|lanes| lanes.each_mut().map(floats)),
            normal: self.normal.as_mut().map(|lanes| lanes.each_mut().map(floats)),
            layer: self.layer.as_mut().map(|lane| cut(lane, index)),
            object: self.object.as_mut().map(|lane| cut(lane, index)),
            triangle: self.triangle.as_mut().map(|lane| cut(lane, index)),
            material: self.material.as_mut().map(|lane| cut(lane, index)),
        };
        (front, self)
    }

    /// Whether any column depends on which hit is the first.
    #[inline]
    pub(crate) fn needs_first(&self) -> bool {
        self.distance.is_some()
            || self.point.is_some()
            || self.normal.is_some()
            || self.layer.is_some()
            || self.object.is_some()
            || self.triangle.is_some()
            || self.material.is_some()
    }

    #[inline]
    pub(crate) fn set(&mut self, lane: usize, hit: &Hit) {
        #[inline(always)]
        fn put<T>(values: &mut Option<&mut [T]>, lane: usize, value: T) {
            if let Some(values) = values {
                values[lane] = value;
            }
        }
        put(&mut self.status, lane, hit.status);
        put(&mut self.distance, lane, hit.distance);
        put(&mut self.layer, lane, hit.layer);
        put(&mut self.object, lane, hit.object);
        put(&mut self.triangle, lane, hit.triangle);
        put(&mut self.material, lane, hit.material);
        for (lanes, vector) in [(&mut self.point, hit.point), (&mut self.normal, hit.normal)] {
            if let Some([x, y, z]) = lanes {
                [x[lane], y[lane], z[lane]] = vector;
            }
        }
    }

    /// Writes a miss to each of these lanes.
    #[inline]
    pub(crate) fn clear(&mut self, lanes: Range<usize>) {
        #[inline(always)]
        fn fill<T: Copy>(column: &mut Option<&mut [T]>, lanes: &Range<usize>, value: T) {
            column.iter_mut().for_each(|column| column[lanes.clone()].fill(value));
        }
        fill(&mut self.status, &lanes, Hit::MISS.status);
        fill(&mut self.distance, &lanes, Hit::MISS.distance);
        fill(&mut self.layer, &lanes, Hit::MISS.layer);
        fill(&mut self.object, &lanes, Hit::MISS.object);
        fill(&mut self.triangle, &lanes, Hit::MISS.triangle);
        fill(&mut self.material, &lanes, Hit::MISS.material);
        for (columns, vector) in [(&mut self.point, Hit::MISS.point), (&mut self.normal, Hit::MISS.normal)] {
            columns
                .iter_mut()
                .flatten()
                .zip(vector)
                .for_each(|(column, part)| column[lanes.clone()].fill(part));
        }
    }

    /// Writes the answers for these lanes of a batch, from the start of the slices.
    pub(crate) fn fill(mut self, lanes: Range<usize>, answer: impl Fn(usize) -> Hit) -> Summary {
        let mut summary = Summary { lanes: lanes.len(), misses: 0 };
        for (lane, hit) in lanes.map(answer).enumerate() {
            self.set(lane, &hit);
            summary.misses += usize::from(hit.status != Status::Hit);
        }
        summary
    }

    pub(crate) fn check(&self, len: usize) -> Result<(), Error> {
        Error::check_any_length("status", self.status.as_deref().map(<[_]>::len), len)?;
        Error::check_any_length("distance", self.distance.as_deref().map(<[_]>::len), len)?;
        Error::check_any_length("layer", self.layer.as_deref().map(<[_]>::len), len)?;
        Error::check_any_length("object", self.object.as_deref().map(<[_]>::len), len)?;
        Error::check_any_length("triangle", self.triangle.as_deref().map(<[_]>::len), len)?;
        Error::check_any_length("material", self.material.as_deref().map(<[_]>::len), len)?;
        let vectors = [
            (["point x", "point y", "point z"], &self.point),
            (["normal x", "normal y", "normal z"], &self.normal),
        ];
        for (names, lanes) in vectors {
            for (what, lane) in names.iter().zip(lanes.iter().flatten()) {
                Error::check_length(what, lane.len(), len)?;
            }
        }
        Ok(())
    }
}
