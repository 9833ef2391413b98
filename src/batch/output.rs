//! The outputs of a batch.

use super::columns::{Coded, plain_columns};
use super::probes::Probes;
use super::status::Status;
use crate::Error;
use crate::ids::LayerId;
use crate::simd::ColumnMut;

/// The columns to fill, each as long as the probes. Only what is asked for is computed, every column that is
/// asked for is written on every call, and the choice never changes a value. Each method that takes slices
/// has a twin that takes a [`ColumnMut`], for packed vectors and fields of structs.
///
/// Angles are radians. With slope `a` along the heading `(sin yaw, cos yaw)` and slope `b` along
/// `(cos yaw, -sin yaw)`, a body's rotation is yaw about Y, then pitch about its X, then roll about its Z:
/// `Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll)`. Its up axis is the normal, and its heading seen from
/// above is unchanged.
#[derive(Debug, Default)]
#[must_use]
pub struct Output<'a> {
    pub(crate) height: Option<ColumnMut<'a>>,
    /// The step, if the height column also holds each unit's y.
    pub(crate) in_place: Option<f32>,
    pub(crate) normal: Option<[ColumnMut<'a>; 3]>,
    pub(crate) pitch: Option<ColumnMut<'a>>,
    pub(crate) roll: Option<ColumnMut<'a>>,
    pub(crate) rotation: Option<[ColumnMut<'a>; 4]>,
    pub(crate) slope: Option<ColumnMut<'a>>,
    pub(crate) grade: Option<ColumnMut<'a>>,
    pub(crate) camber: Option<ColumnMut<'a>>,
    pub(crate) status: Option<Coded<'a, Status, u8>>,
    pub(crate) layer: Option<Coded<'a, LayerId, u32>>,
    pub(crate) object: Option<ColumnMut<'a, u32>>,
    pub(crate) triangle: Option<ColumnMut<'a, u32>>,
    pub(crate) material: Option<ColumnMut<'a, u8>>,
    pub(crate) travel: Option<ColumnMut<'a, [f32; 4]>>,
}

impl<'a> Output<'a> {
    /// No columns yet. A query with none still counts its misses.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// The ground's y, plus the [offset](Probes::offset).
    #[inline]
    pub fn height(self, height: &'a mut [f32]) -> Self {
        self.height_column(ColumnMut::new(height))
    }

    /// [`height`](Self::height) with any stride.
    #[inline]
    pub fn height_column(self, height: ColumnMut<'a>) -> Self {
        Self { height: Some(height), in_place: None, ..self }
    }

    /// [`Probes::below`] and [`height`](Self::height) on one column: reads each unit's y, picks its storey
    /// and writes its new y. A lane with no ground keeps its y, unless there is a
    /// [fallback](Probes::fallback).
    ///
    /// With an [offset](Probes::offset) the column holds eye heights, on the way in as on the way out. Giving
    /// `below` as well is an error.
    #[inline]
    pub fn height_in_place(self, y: &'a mut [f32], step: f32) -> Self {
        self.height_in_place_column(ColumnMut::new(y), step)
    }

    /// [`height_in_place`](Self::height_in_place) with any stride.
    #[inline]
    pub fn height_in_place_column(self, y: ColumnMut<'a>, step: f32) -> Self {
        Self { height: Some(y), in_place: Some(step), ..self }
    }

    /// The unit normal, which points up.
    #[inline]
    pub fn normal(self, x: &'a mut [f32], y: &'a mut [f32], z: &'a mut [f32]) -> Self {
        Self { normal: Some([x, y, z].map(ColumnMut::new)), ..self }
    }

    /// [`normal`](Self::normal) as packed vectors, with any stride.
    #[inline]
    pub fn normal_column(self, normal: ColumnMut<'a, [f32; 3]>) -> Self {
        Self { normal: Some(normal.parts()), ..self }
    }

    /// Yaw, pitch and roll as one unit quaternion.
    #[inline]
    pub fn rotation(self, x: &'a mut [f32], y: &'a mut [f32], z: &'a mut [f32], w: &'a mut [f32]) -> Self {
        Self { rotation: Some([x, y, z, w].map(ColumnMut::new)), ..self }
    }

    /// [`rotation`](Self::rotation) as packed vectors, with any stride.
    #[inline]
    pub fn rotation_column(self, rotation: ColumnMut<'a, [f32; 4]>) -> Self {
        Self { rotation: Some(rotation.parts()), ..self }
    }

    /// What each lane found.
    #[inline]
    pub fn status(self, status: &'a mut [Status]) -> Self {
        Self { status: Some(Coded::Values(status)), ..self }
    }

    /// [`status`](Self::status) with any stride, as `Status as u8`, which a `Pod` struct can hold.
    #[inline]
    pub fn status_column(self, codes: ColumnMut<'a, u8>) -> Self {
        Self { status: Some(Coded::Numbers(codes)), ..self }
    }

    /// The layer of a [`Terrain`](crate::Terrain) under the centre, to which the object and the triangle
    /// belong. [`LayerId::NONE`] on other grounds and where there is no ground.
    #[inline]
    pub fn layer(self, layer: &'a mut [LayerId]) -> Self {
        Self { layer: Some(Coded::Values(layer)), ..self }
    }

    /// [`layer`](Self::layer) with any stride, as [`LayerId::number`], which a `Pod` struct can hold.
    #[inline]
    pub fn layer_column(self, numbers: ColumnMut<'a, u32>) -> Self {
        Self { layer: Some(Coded::Numbers(numbers)), ..self }
    }

    plain_columns! {
        /// `-atan(a)`: positive lifts the nose of a model that faces -Z.
        pitch, pitch_column: f32;
        /// `atan(b / sqrt(1 + a * a))`: positive lifts the body's +X side.
        roll, roll_column: f32;
        /// The angle between the normal and +Y, from 0 to a quarter turn.
        slope, slope_column: f32;
        /// `atan(a)`: the angle at which the ground rises along the body's +Z axis.
        grade, grade_column: f32;
        /// `atan(b)`: the angle at which the ground rises along the body's +X axis, before any tilt. Grade and
        /// camber together are not a rotation that fits the ground; pitch and roll are.
        camber, camber_column: f32;
        /// The mesh object under the centre, numbered in the order given to the builder.
        /// [`NO_INDEX`](crate::NO_INDEX) on a grid and where there is no ground.
        object, object_column: u32;
        /// The triangle under the centre. A mesh numbers them as given, on through its objects. On a grid it is
        /// `2 * (row * (columns - 1) + column)` for the cell's triangle on its low-z side and for a bilinear
        /// cell, and one more for the other triangle. [`NO_INDEX`](crate::NO_INDEX) where there is no ground, or
        /// it is clamped.
        triangle, triangle_column: u32;
        /// The material of the cell or triangle under the centre, as given to the builder. 0 if none were given,
        /// and where there is no ground, or it is clamped.
        material, material_column: u8;
        /// For a footprint on [wheels](crate::Footprint::wheels), how far the ground at each is above the body's plane,
        /// which passes through the height less the offset. NaN for a wheel with no ground. In the body's axes they are at
        /// (-x, -z), (+x, -z), (-x, +z) and (+x, +z).
        travel, travel_column: [f32; 4];
    }

    /// The lanes before `index` and the rest, to go with [`Probes::split_at`].
    #[inline]
    pub fn split_at(mut self, index: usize) -> (Self, Self) {
        let floats = |column: &mut ColumnMut<'a>| column.split_off(index);
        let front = Self {
            height: self.height.as_mut().map(floats),
            in_place: self.in_place,
            normal: self.normal.as_mut().map(|parts| parts.each_mut().map(floats)),
            pitch: self.pitch.as_mut().map(floats),
            roll: self.roll.as_mut().map(floats),
            rotation: self.rotation.as_mut().map(|parts| parts.each_mut().map(floats)),
            slope: self.slope.as_mut().map(floats),
            grade: self.grade.as_mut().map(floats),
            camber: self.camber.as_mut().map(floats),
            status: self.status.as_mut().map(|column| column.split_off(index)),
            layer: self.layer.as_mut().map(|column| column.split_off(index)),
            object: self.object.as_mut().map(|column| column.split_off(index)),
            triangle: self.triangle.as_mut().map(|column| column.split_off(index)),
            travel: self.travel.as_mut().map(|column| column.split_off(index)),
            material: self.material.as_mut().map(|column| column.split_off(index)),
        };
        (front, self)
    }

    /// Whether any output depends on the heading.
    #[inline]
    pub(crate) fn needs_heading(&self) -> bool {
        self.pitch.is_some()
            || self.roll.is_some()
            || self.rotation.is_some()
            || self.grade.is_some()
            || self.camber.is_some()
    }

    #[inline(always)]
    pub(crate) fn needs_angles(&self) -> bool {
        self.slope.is_some() || self.needs_heading()
    }

    /// Whether any output depends on the slopes.
    #[inline]
    pub(crate) fn needs_slopes(&self) -> bool {
        self.normal.is_some() || self.travel.is_some() || self.needs_angles()
    }

    /// Whether any output names the piece of ground that was found.
    #[inline]
    pub(crate) fn needs_numbers(&self) -> bool {
        self.layer.is_some() || self.object.is_some() || self.triangle.is_some() || self.material.is_some()
    }

    #[inline(always)]
    pub(crate) fn check(&self, probes: &Probes<'_>) -> Result<(), Error> {
        let check = |what, len: Option<usize>| Error::check_any_length(what, len, probes.len());
        check("height", self.height.as_ref().map(ColumnMut::len))?;
        check("pitch", self.pitch.as_ref().map(ColumnMut::len))?;
        check("roll", self.roll.as_ref().map(ColumnMut::len))?;
        check("slope", self.slope.as_ref().map(ColumnMut::len))?;
        check("grade", self.grade.as_ref().map(ColumnMut::len))?;
        check("camber", self.camber.as_ref().map(ColumnMut::len))?;
        check("status", self.status.as_ref().map(Coded::len))?;
        check("layer", self.layer.as_ref().map(Coded::len))?;
        check("object", self.object.as_ref().map(ColumnMut::len))?;
        check("triangle", self.triangle.as_ref().map(ColumnMut::len))?;
        check("material", self.material.as_ref().map(ColumnMut::len))?;
        check("travel", self.travel.as_ref().map(ColumnMut::len))?;
        if self.travel.is_some() && !probes.settings.footprint.is_some_and(|footprint| footprint.wheels) {
            return Err(Error::setting(
                "`travel`",
                format_args!("set alone"),
                "given with `Footprint::wheels`",
            ));
        }
        if let Some([x, y, z]) = &self.normal {
            check("normal x", Some(x.len()))?;
            check("normal y", Some(y.len()))?;
            check("normal z", Some(z.len()))?;
        }
        if let Some(rotation) = &self.rotation {
            for (what, part) in
                ["rotation x", "rotation y", "rotation z", "rotation w"].into_iter().zip(rotation)
            {
                check(what, Some(part.len()))?;
            }
        }
        match (self.in_place, probes.y) {
            (Some(_), Some(_)) => {
                Err(Error::setting("`below`", format_args!("set"), "left out with `height_in_place`"))
            }
            (None, None) if probes.steps.is_some() => Err(Error::setting(
                "`steps`",
                format_args!("set alone"),
                "given with `below` or `height_in_place`",
            )),
            (Some(step), None) => Error::check_not_negative("step", step),
            (None, _) => Ok(()),
        }
    }
}
