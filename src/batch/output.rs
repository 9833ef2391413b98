//! The outputs of a batch.

use super::probes::Probes;
use super::status::Status;
use crate::Error;
use crate::ids::LayerId;

/// The lanes to fill, each as long as the probes. Only what is asked for is computed, every lane that is
/// asked for is written on every call, and the choice never changes a value.
///
/// Angles are radians. With slope `a` along the heading `(sin yaw, cos yaw)` and slope `b` along
/// `(cos yaw, -sin yaw)`, a body's rotation is yaw about Y, then pitch about its X, then roll about its Z:
/// `Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll)`. Its up axis is the normal, and its heading seen from
/// above is unchanged.
#[derive(Debug, Default)]
#[must_use]
pub struct Output<'a> {
    pub(crate) height: Option<&'a mut [f32]>,
    /// The step, if the height lane also holds each unit's y.
    pub(crate) in_place: Option<f32>,
    pub(crate) normal: Option<[&'a mut [f32]; 3]>,
    pub(crate) pitch: Option<&'a mut [f32]>,
    pub(crate) roll: Option<&'a mut [f32]>,
    pub(crate) rotation: Option<[&'a mut [f32]; 4]>,
    pub(crate) slope: Option<&'a mut [f32]>,
    pub(crate) grade: Option<&'a mut [f32]>,
    pub(crate) camber: Option<&'a mut [f32]>,
    pub(crate) status: Option<&'a mut [Status]>,
    pub(crate) layer: Option<&'a mut [LayerId]>,
    pub(crate) object: Option<&'a mut [u32]>,
    pub(crate) triangle: Option<&'a mut [u32]>,
}

impl<'a> Output<'a> {
    /// No lanes yet. A query with none still counts its misses.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// The ground's y, plus the [offset](Probes::offset).
    #[inline]
    pub fn height(self, height: &'a mut [f32]) -> Self {
        Self { height: Some(height), in_place: None, ..self }
    }

    /// [`Probes::below`] and [`height`](Self::height) on one lane: reads each unit's y, picks its storey and
    /// writes its new y. A lane with no ground keeps its y, unless there is a [fallback](Probes::fallback).
    ///
    /// With an [offset](Probes::offset) the lane holds eye heights, on the way in as on the way out. Giving
    /// `below` as well is an error.
    #[inline]
    pub fn height_in_place(self, y: &'a mut [f32], step: f32) -> Self {
        Self { height: Some(y), in_place: Some(step), ..self }
    }

    /// The unit normal, which points up.
    #[inline]
    pub fn normal(self, x: &'a mut [f32], y: &'a mut [f32], z: &'a mut [f32]) -> Self {
        Self { normal: Some([x, y, z]), ..self }
    }

    /// `-atan(a)`: positive lifts the nose of a model that faces -Z.
    #[inline]
    pub fn pitch(self, pitch: &'a mut [f32]) -> Self {
        Self { pitch: Some(pitch), ..self }
    }

    /// `atan(b / sqrt(1 + a * a))`: positive lifts the body's +X side.
    #[inline]
    pub fn roll(self, roll: &'a mut [f32]) -> Self {
        Self { roll: Some(roll), ..self }
    }

    /// Yaw, pitch and roll as one unit quaternion.
    #[inline]
    pub fn rotation(self, x: &'a mut [f32], y: &'a mut [f32], z: &'a mut [f32], w: &'a mut [f32]) -> Self {
        Self { rotation: Some([x, y, z, w]), ..self }
    }

    /// The angle between the normal and +Y, from 0 to a quarter turn.
    #[inline]
    pub fn slope(self, slope: &'a mut [f32]) -> Self {
        Self { slope: Some(slope), ..self }
    }

    /// `atan(a)`: the angle at which the ground rises along the body's +Z axis.
    #[inline]
    pub fn grade(self, grade: &'a mut [f32]) -> Self {
        Self { grade: Some(grade), ..self }
    }

    /// `atan(b)`: the angle at which the ground rises along the body's +X axis, before any tilt. Grade and
    /// camber together are not a rotation that fits the ground; pitch and roll are.
    #[inline]
    pub fn camber(self, camber: &'a mut [f32]) -> Self {
        Self { camber: Some(camber), ..self }
    }

    /// What each lane found.
    #[inline]
    pub fn status(self, status: &'a mut [Status]) -> Self {
        Self { status: Some(status), ..self }
    }

    /// The layer of a [`Terrain`](crate::Terrain) under the centre, to which the object and the triangle belong.
    /// [`LayerId::NONE`] on other grounds and where there is no ground.
    #[inline]
    pub fn layer(self, layer: &'a mut [LayerId]) -> Self {
        Self { layer: Some(layer), ..self }
    }

    /// The mesh object under the centre, numbered in the order given to the builder.
    /// [`NO_INDEX`](crate::NO_INDEX) on a grid and where there is no ground.
    #[inline]
    pub fn object(self, object: &'a mut [u32]) -> Self {
        Self { object: Some(object), ..self }
    }

    /// The triangle under the centre. A mesh numbers them as given, on through its objects. On a grid it is
    /// `2 * (row * (columns - 1) + column)` for the cell's triangle on its low-z side and for a bilinear cell,
    /// and one more for the other triangle. [`NO_INDEX`](crate::NO_INDEX) where there is no ground, or it is
    /// clamped.
    #[inline]
    pub fn triangle(self, triangle: &'a mut [u32]) -> Self {
        Self { triangle: Some(triangle), ..self }
    }

    /// The lanes before `index` and the rest, to go with [`Probes::split_at`].
    #[inline]
    pub fn split_at(mut self, index: usize) -> (Self, Self) {
        let floats = |lane: &mut &'a mut [f32]| cut(lane, index);
        let front = Self {
            height: self.height.as_mut().map(floats),
            in_place: self.in_place,
            normal: self.normal.as_mut().map(|lanes| lanes.each_mut().map(floats)),
            pitch: self.pitch.as_mut().map(floats),
            roll: self.roll.as_mut().map(floats),
            rotation: self.rotation.as_mut().map(|lanes| lanes.each_mut().map(floats)),
            slope: self.slope.as_mut().map(floats),
            grade: self.grade.as_mut().map(floats),
            camber: self.camber.as_mut().map(floats),
            status: self.status.as_mut().map(|lane| cut(lane, index)),
            layer: self.layer.as_mut().map(|lane| cut(lane, index)),
            object: self.object.as_mut().map(|lane| cut(lane, index)),
            triangle: self.triangle.as_mut().map(|lane| cut(lane, index)),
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

    /// Whether any output depends on the slopes.
    #[inline]
    pub(crate) fn needs_slopes(&self) -> bool {
        self.normal.is_some() || self.slope.is_some() || self.needs_heading()
    }

    /// Whether any output depends on which piece of ground was found.
    #[inline]
    pub(crate) fn needs_identity(&self) -> bool {
        self.status.is_some() || self.layer.is_some() || self.object.is_some() || self.triangle.is_some()
    }

    #[inline]
    pub(crate) fn check(&self, probes: &Probes<'_>) -> Result<(), Error> {
        let len = probes.len();
        check_lane("height", &self.height, len)?;
        check_lane("pitch", &self.pitch, len)?;
        check_lane("roll", &self.roll, len)?;
        check_lane("slope", &self.slope, len)?;
        check_lane("grade", &self.grade, len)?;
        check_lane("camber", &self.camber, len)?;
        check_lane("status", &self.status, len)?;
        check_lane("layer", &self.layer, len)?;
        check_lane("object", &self.object, len)?;
        check_lane("triangle", &self.triangle, len)?;
        if let Some(normal) = &self.normal {
            for (what, lane) in ["normal x", "normal y", "normal z"].iter().zip(normal) {
                Error::check_length(what, lane.len(), len)?;
            }
        }
        if let Some(rotation) = &self.rotation {
            for (what, lane) in ["rotation x", "rotation y", "rotation z", "rotation w"].iter().zip(rotation)
            {
                Error::check_length(what, lane.len(), len)?;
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

/// Takes the values before `index` off the front of a lane.
#[inline]
pub(super) fn cut<'a, T>(lane: &mut &'a mut [T], index: usize) -> &'a mut [T] {
    let whole = std::mem::take(lane);
    let front;
    (front, *lane) = whole.split_at_mut(index.min(whole.len()));
    front
}

#[inline(always)]
pub(super) fn check_lane<T>(what: &'static str, lane: &Option<&mut [T]>, len: usize) -> Result<(), Error> {
    lane.as_ref().map_or(Ok(()), |lane| Error::check_length(what, lane.len(), len))
}
