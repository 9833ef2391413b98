//! The inputs and outputs of turning bodies to normals.

use super::probes::{Forward, Heading};
use crate::Error;
use crate::simd::Backend;

/// How much of the ground's slope a body follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tilt {
    /// None, as for people and trees.
    Upright,
    /// Only that along its heading, as for a bicycle or a horse.
    Pitch,
    /// All of it, as for a car: its up axis is the normal.
    #[default]
    Full,
}

/// Normals and headings, to [`orient`](Self::orient) a batch of bodies by: borrowed columns of equal length.
///
/// Tilting never changes a heading seen from above. A lane with a NaN or infinite input, or a normal that has
/// no length or points down, keeps what its outputs held.
///
/// ```
/// use groundline::{Alignment, Orientations, Tilt};
///
/// let mut pitch = [0.0];
/// Alignment::new([&[-1.0], &[1.0], &[-1.0]])
///     .yaw(&[0.0])
///     .tilt(Tilt::Pitch)
///     .tilt_limit(0.5)
///     .orient(Orientations::new().pitch(&mut pitch))?;
/// assert!((pitch[0] + 0.5).abs() < 1e-6);
/// # Ok::<(), groundline::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Alignment<'a> {
    pub(crate) normal: [&'a [f32]; 3],
    pub(crate) heading: Option<Heading<&'a [f32]>>,
    pub(crate) tilt: Tilt,
    pub(crate) tilt_limit: f32,
    pub(crate) backend: Option<Backend>,
}

impl<'a> Alignment<'a> {
    /// The x, y and z columns of normals of any length, from a query or smoothed since. The yaw defaults to
    /// 0.
    #[inline]
    pub fn new(normal: [&'a [f32]; 3]) -> Self {
        Self { normal, heading: None, tilt: Tilt::Full, tilt_limit: f32::INFINITY, backend: None }
    }

    /// Headings in radians; see [`Probes::yaw`](crate::Probes::yaw).
    #[inline]
    pub fn yaw(self, yaw: &'a [f32]) -> Self {
        Self { heading: Some(Heading::Yaw(yaw)), ..self }
    }

    /// Headings as directions; see [`Probes::direction`](crate::Probes::direction).
    #[inline]
    pub fn direction(self, x: &'a [f32], z: &'a [f32], forward: Forward) -> Self {
        Self { heading: Some(Heading::Direction(x, z, forward)), ..self }
    }

    /// How much of the slope to follow: by default all.
    #[inline]
    pub fn tilt(self, tilt: Tilt) -> Self {
        Self { tilt, ..self }
    }

    /// The greatest angle between a body's up axis and +Y, in radians up to π. The default, infinity, is no
    /// limit.
    #[inline]
    pub fn tilt_limit(self, tilt_limit: f32) -> Self {
        Self { tilt_limit, ..self }
    }

    /// Forces a back end; see [`Probes::backend`](crate::Probes::backend).
    #[inline]
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend: Some(backend), ..self }
    }

    pub(crate) fn len(&self) -> usize {
        self.normal[0].len()
    }

    pub(crate) fn check(&self, output: &Orientations<'_>) -> Result<(), Error> {
        let len = self.len();
        self.normal.iter().try_for_each(|lane| Error::check_length("a normal column", lane.len(), len))?;
        if let Some(heading) = self.heading {
            heading.map(|column| column.len()).check(len)?;
            if output.in_place {
                return Err(Error::setting(
                    "the heading",
                    format_args!("set"),
                    "left out with `rotation_in_place`",
                ));
            }
        }
        if self.tilt_limit != f32::INFINITY {
            Error::check_angle("tilt limit", self.tilt_limit, std::f32::consts::PI)?;
        }
        check("pitch", &output.pitch, len)?;
        check("roll", &output.roll, len)?;
        check("a rotation column", &output.rotation, len)?;
        check("a right column", &output.right, len)?;
        check("an up column", &output.up, len)?;
        check("a forward column", &output.forward, len)?;
        check("an axis or angle column", &output.axis_angle, len)
    }
}

type Parts<'a, const N: usize> = Option<[&'a mut [f32]; N]>;

fn check<const N: usize>(what: &'static str, parts: &Parts<'_, N>, len: usize) -> Result<(), Error> {
    parts.iter().flatten().try_for_each(|lane| Error::check_length(what, lane.len(), len))
}

/// The columns that [`Alignment::orient`] fills. Only what is asked for is computed. Axes and angles are
/// those of [`Output`](crate::Output); vectors are x, y and z columns, and of unit length.
#[derive(Debug, Default)]
#[must_use]
pub struct Orientations<'a> {
    pub(crate) pitch: Parts<'a, 1>,
    pub(crate) roll: Parts<'a, 1>,
    pub(crate) rotation: Parts<'a, 4>,
    pub(crate) in_place: bool,
    pub(crate) right: Parts<'a, 3>,
    pub(crate) up: Parts<'a, 3>,
    pub(crate) forward: Parts<'a, 3>,
    pub(crate) faces_minus_z: bool,
    pub(crate) axis_angle: Parts<'a, 3>,
}

impl<'a> Orientations<'a> {
    /// No columns yet.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// Radians about the body's X axis.
    #[inline]
    pub fn pitch(self, pitch: &'a mut [f32]) -> Self {
        Self { pitch: Some([pitch]), ..self }
    }

    /// Radians about the body's Z axis.
    #[inline]
    pub fn roll(self, roll: &'a mut [f32]) -> Self {
        Self { roll: Some([roll]), ..self }
    }

    /// Yaw, pitch and roll as one unit quaternion.
    #[inline]
    pub fn rotation(self, x: &'a mut [f32], y: &'a mut [f32], z: &'a mut [f32], w: &'a mut [f32]) -> Self {
        Self { rotation: Some([x, y, z, w]), in_place: false, ..self }
    }

    /// Re-tilts quaternions: each keeps its heading, which the other outputs use too, and loses its old tilt.
    /// One of no length is a bad lane. Giving a yaw or a direction as well is an error.
    #[inline]
    pub fn rotation_in_place(
        self,
        x: &'a mut [f32],
        y: &'a mut [f32],
        z: &'a mut [f32],
        w: &'a mut [f32],
    ) -> Self {
        Self { rotation: Some([x, y, z, w]), in_place: true, ..self }
    }

    /// The body's +X axis, which is its right in Bevy, Godot and Unity.
    #[inline]
    pub fn right(self, x: &'a mut [f32], y: &'a mut [f32], z: &'a mut [f32]) -> Self {
        Self { right: Some([x, y, z]), ..self }
    }

    /// The body's +Y axis.
    #[inline]
    pub fn up(self, x: &'a mut [f32], y: &'a mut [f32], z: &'a mut [f32]) -> Self {
        Self { up: Some([x, y, z]), ..self }
    }

    /// The body's +Z or -Z axis.
    #[inline]
    pub fn forward(self, x: &'a mut [f32], y: &'a mut [f32], z: &'a mut [f32], axis: Forward) -> Self {
        Self { forward: Some([x, y, z]), faces_minus_z: axis == Forward::MinusZ, ..self }
    }

    /// The shortest turn from +Y to the body's up axis: `angle` radians about the level axis `(x, 0, z)`,
    /// which is +X where there is no tilt.
    #[inline]
    pub fn axis_angle(self, x: &'a mut [f32], z: &'a mut [f32], angle: &'a mut [f32]) -> Self {
        Self { axis_angle: Some([x, z, angle]), ..self }
    }
}
