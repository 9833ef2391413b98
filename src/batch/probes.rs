//! The inputs of a batch.

use super::footprint::Footprint;
use super::normal_field::NormalField;
use crate::Error;
use crate::simd::Backend;

/// Which of a model's axes points along a [direction](Probes::direction).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Forward {
    /// The model faces +Z, as in glTF and Unity.
    PlusZ,
    /// The model faces -Z, as in Bevy and Godot.
    MinusZ,
}

/// Where normals, and the tilt that follows them, come from. Heights are the same either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Normals {
    /// The surface's own normal, which jumps at edges.
    #[default]
    Face,
    /// A blend of vertex normals, continuous across edges.
    Smooth,
}

/// How a heading is given, for a lane (`T = f32`) or for all (`T = &[f32]`).
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Heading<T> {
    Yaw(T),
    Direction(T, T, Forward),
}

impl Heading<&[f32]> {
    #[inline]
    pub(crate) fn check(self, len: usize) -> Result<(), Error> {
        let check = |what, lane: &[f32]| Error::check_length(what, lane.len(), len);
        match self {
            Self::Yaw(yaw) => check("yaw", yaw),
            Self::Direction(x, z, _) => check("direction x", x).and(check("direction z", z)),
        }
    }
}

/// What holds for every lane of a call.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Settings {
    pub(crate) step: f32,
    pub(crate) footprint: Option<Footprint>,
    pub(crate) offset: f32,
    pub(crate) fallback: Option<f32>,
    pub(crate) normals: Normals,
    pub(crate) backend: Option<Backend>,
}

/// Where a batch of units stands: borrowed lanes of equal length and any alignment, and settings.
///
/// Nothing is checked until the query, which refuses unequal lengths and bad settings.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Probes<'a> {
    pub(crate) x: &'a [f32],
    pub(crate) z: &'a [f32],
    pub(crate) heading: Option<Heading<&'a [f32]>>,
    pub(crate) y: Option<&'a [f32]>,
    pub(crate) steps: Option<&'a [f32]>,
    pub(crate) sizes: Option<[&'a [f32]; 2]>,
    pub(crate) normal_field: Option<&'a NormalField>,
    pub(crate) settings: Settings,
}

impl<'a> Probes<'a> {
    /// Positions in plan. With nothing else, each lane finds the highest ground, at yaw 0.
    #[inline]
    pub fn new(x: &'a [f32], z: &'a [f32]) -> Self {
        Self {
            x,
            z,
            heading: None,
            y: None,
            steps: None,
            sizes: None,
            normal_field: None,
            settings: Settings::default(),
        }
    }

    /// Headings in radians about +Y: the body's +Z axis points along `(sin yaw, cos yaw)` in (x, z).
    #[inline]
    pub fn yaw(mut self, yaw: &'a [f32]) -> Self {
        self.heading = Some(Heading::Yaw(yaw));
        self
    }

    /// Headings as directions of any length, in place of [`yaw`](Self::yaw). A zero direction means yaw 0.
    #[inline]
    pub fn direction(mut self, x: &'a [f32], z: &'a [f32], forward: Forward) -> Self {
        self.heading = Some(Heading::Direction(x, z, forward));
        self
    }

    /// Picks the storey: the highest ground at or below `y + step`, where `y` is the height of the feet.
    ///
    /// `step`, which must not be negative, has to cover the frame's whole climb: the ledge height plus the
    /// distance moved. With less, fast units fall through ramps. This is not wall collision. Levels made of
    /// closed solids want [upward faces only](crate::TriangleMeshBuilder::floor_winding) as floors.
    #[inline]
    pub fn below(mut self, y: &'a [f32], step: f32) -> Self {
        self.y = Some(y);
        self.settings.step = step;
        self
    }

    /// A step for each lane, in place of the one given to [`below`](Self::below) or
    /// [`height_in_place`](crate::Output::height_in_place), one of which is needed. A negative step makes its
    /// lane invalid.
    #[inline]
    pub fn steps(mut self, steps: &'a [f32]) -> Self {
        self.steps = Some(steps);
        self
    }

    /// Rests each body on five feelers. By default it rests on one point.
    #[inline]
    pub fn footprint(mut self, footprint: Footprint) -> Self {
        self.settings.footprint = Some(footprint);
        self
    }

    /// A footprint size for each lane, in place of the size of the [`footprint`](Self::footprint), whose other
    /// settings still hold. A negative size makes its lane invalid.
    #[inline]
    pub fn footprint_sizes(mut self, length: &'a [f32], width: &'a [f32]) -> Self {
        self.sizes = Some([length, width]);
        self.settings.footprint.get_or_insert(Footprint::new(0.0, 0.0));
        self
    }

    /// A finite eye or ride height, added to the height wherever there is ground. Default 0.
    #[inline]
    pub fn offset(mut self, offset: f32) -> Self {
        self.settings.offset = offset;
        self
    }

    /// The height of a lane with no ground. By default the lane's own y if it has one, else NaN.
    #[inline]
    pub fn fallback(mut self, height: f32) -> Self {
        self.settings.fallback = Some(height);
        self
    }

    /// Face normals, the default, or smooth ones.
    #[inline]
    pub fn normals(mut self, normals: Normals) -> Self {
        self.settings.normals = normals;
        self
    }

    /// Forces a back end, to compare speeds. The query is refused if this CPU lacks it.
    #[inline]
    pub fn backend(mut self, backend: Backend) -> Self {
        self.settings.backend = Some(backend);
        self
    }

    /// The number of lanes.
    #[inline]
    pub fn len(&self) -> usize {
        self.x.len()
    }

    /// Whether there are no lanes.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.x.is_empty()
    }

    /// The lanes before `index` and the rest, each with the same settings, for a scheduler of your own.
    /// An index past the end leaves the second part empty.
    #[inline]
    pub fn split_at(self, index: usize) -> (Self, Self) {
        (self.map(|lane| &lane[..index.min(lane.len())]), self.map(|lane| &lane[index.min(lane.len())..]))
    }

    #[inline(always)]
    pub(crate) fn map(self, part: impl Fn(&'a [f32]) -> &'a [f32]) -> Self {
        Self {
            x: part(self.x),
            z: part(self.z),
            heading: self.heading.map(|heading| match heading {
                Heading::Yaw(yaw) => Heading::Yaw(part(yaw)),
                Heading::Direction(x, z, forward) => Heading::Direction(part(x), part(z), forward),
            }),
            y: self.y.map(&part),
            steps: self.steps.map(&part),
            sizes: self.sizes.map(|[length, width]| [part(length), part(width)]),
            ..self
        }
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), Error> {
        let check = |what, lane: &[f32]| Error::check_length(what, lane.len(), self.len());
        check("z", self.z)?;
        self.heading.map_or(Ok(()), |heading| heading.check(self.len()))?;
        self.y.map_or(Ok(()), |y| check("y", y))?;
        self.steps.map_or(Ok(()), |steps| check("steps", steps))?;
        if let Some([length, width]) = self.sizes {
            check("footprint length", length).and(check("footprint width", width))?;
        }
        Error::check_not_negative("step", self.settings.step)?;
        if !self.settings.offset.is_finite() {
            return Err(Error::setting("offset", self.settings.offset, "finite"));
        }
        if self.normal_field.is_some() && self.settings.footprint.is_some() {
            return Err(Error::setting("footprint", format_args!("set"), "left out with a normal map"));
        }
        self.settings.footprint.as_ref().map_or(Ok(()), Footprint::check)
    }
}
