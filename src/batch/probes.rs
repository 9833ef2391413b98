//! The inputs of a batch.

use super::footprint::Footprint;
use super::normal_field::NormalField;
use crate::Error;
use crate::simd::{Backend, Column};

/// Which of a model's axes points along a [direction](Probes::direction).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Forward {
    /// The model faces +Z, as in glTF and Unity.
    PlusZ,
    /// The model faces -Z, as in Bevy and Godot.
    MinusZ,
}

impl Forward {
    /// Whether the model's +Z axis points against its direction.
    #[inline(always)]
    pub(crate) fn is_backward(self) -> bool {
        self == Self::MinusZ
    }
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

/// How a heading is given: `T` is one lane's number, or a column of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Heading<T> {
    Yaw(T),
    Direction(T, T, Forward),
}

impl<T> Heading<T> {
    #[inline(always)]
    pub(crate) fn map<'a, U>(&'a self, convert: impl Fn(&'a T) -> U) -> Heading<U> {
        match self {
            Self::Yaw(yaw) => Heading::Yaw(convert(yaw)),
            Self::Direction(x, z, forward) => Heading::Direction(convert(x), convert(z), *forward),
        }
    }
}

impl Heading<usize> {
    /// Compares the lengths of its columns with the batch's.
    #[inline]
    pub(crate) fn check(self, len: usize) -> Result<(), Error> {
        match self {
            Self::Yaw(yaw) => Error::check_length("yaw", yaw, len),
            Self::Direction(x, z, _) => {
                Error::check_length("direction x", x, len)?;
                Error::check_length("direction z", z, len)
            }
        }
    }
}

/// Settings that [`sample_each`](crate::sample_each) lets differ between units, and has checked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OwnSettings<'a> {
    pub(crate) offsets: Option<&'a [f32]>,
    /// The footprints' slope limits, NaN for a unit with no footprint; and 1 for those that lift.
    pub(crate) footprints: [&'a [f32]; 2],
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

impl Settings {
    /// Whether [`check`](Self::check) and the footprint's pass, without allocating a message.
    #[inline(always)]
    pub(crate) fn is_in_range(&self) -> bool {
        let is_size = |size| (0.0..f32::INFINITY).contains(&size);
        let fits = |own: Footprint| is_size(own.length) && is_size(own.width) && own.slope_limit >= 0.0;
        self.step >= 0.0 && self.offset.is_finite() && self.footprint.is_none_or(fits)
    }

    /// Checks the step and the offset.
    #[inline(always)]
    pub(crate) fn check(&self) -> Result<(), Error> {
        Error::check_not_negative("step", self.step)?;
        if !self.offset.is_finite() {
            return Err(Error::setting("offset", self.offset, "finite"));
        }
        Ok(())
    }
}

/// Where a batch of units stands: borrowed columns of equal length and any alignment, and settings.
///
/// Each method that takes a slice has a twin that takes a [`Column`], for packed vectors and fields of
/// structs. Nothing is checked until the query, which refuses unequal lengths and bad settings.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Probes<'a> {
    pub(crate) x: Column<'a>,
    pub(crate) z: Column<'a>,
    pub(crate) heading: Option<Heading<Column<'a>>>,
    pub(crate) y: Option<Column<'a>>,
    pub(crate) steps: Option<Column<'a>>,
    pub(crate) sizes: Option<[Column<'a>; 2]>,
    /// Only in a batch that is never split.
    pub(crate) own: Option<&'a OwnSettings<'a>>,
    pub(crate) normal_field: Option<&'a NormalField>,
    pub(crate) settings: Settings,
}

impl<'a> Probes<'a> {
    /// Positions in plan. With nothing else, each lane finds the highest ground, at yaw 0.
    #[inline]
    pub fn new(x: &'a [f32], z: &'a [f32]) -> Self {
        Self::from_columns(Column::new(x), Column::new(z))
    }

    /// [`new`](Self::new) from columns with any stride.
    #[inline]
    pub fn from_columns(x: impl Into<Column<'a>>, z: impl Into<Column<'a>>) -> Self {
        Self {
            x: x.into(),
            z: z.into(),
            heading: None,
            y: None,
            steps: None,
            sizes: None,
            own: None,
            normal_field: None,
            settings: Settings::default(),
        }
    }

    /// Headings in radians about +Y: the body's +Z axis points along `(sin yaw, cos yaw)` in (x, z).
    #[inline]
    pub fn yaw(self, yaw: &'a [f32]) -> Self {
        self.yaw_column(Column::new(yaw))
    }

    /// [`yaw`](Self::yaw) with any stride.
    #[inline]
    pub fn yaw_column(mut self, yaw: impl Into<Column<'a>>) -> Self {
        self.heading = Some(Heading::Yaw(yaw.into()));
        self
    }

    /// Headings as directions of any length, in place of [`yaw`](Self::yaw). A zero direction means yaw 0.
    #[inline]
    pub fn direction(self, x: &'a [f32], z: &'a [f32], forward: Forward) -> Self {
        self.direction_columns(Column::new(x), Column::new(z), forward)
    }

    /// [`direction`](Self::direction) with any stride.
    #[inline]
    pub fn direction_columns(
        mut self,
        x: impl Into<Column<'a>>,
        z: impl Into<Column<'a>>,
        forward: Forward,
    ) -> Self {
        self.heading = Some(Heading::Direction(x.into(), z.into(), forward));
        self
    }

    /// Picks the storey: the highest ground at or below `y + step`, where `y` is the height of the feet.
    ///
    /// `step`, which must not be negative, has to cover the frame's whole climb: the ledge height plus the
    /// distance moved. With less, fast units fall through ramps. This is not wall collision.
    #[inline]
    pub fn below(self, y: &'a [f32], step: f32) -> Self {
        self.below_column(Column::new(y), step)
    }

    /// [`below`](Self::below) with any stride.
    #[inline]
    pub fn below_column(mut self, y: impl Into<Column<'a>>, step: f32) -> Self {
        self.y = Some(y.into());
        self.settings.step = step;
        self
    }

    /// A step for each lane, in place of the one given to [`below`](Self::below) or
    /// [`height_in_place`](crate::Output::height_in_place), one of which is needed. A negative step makes its
    /// lane invalid.
    #[inline]
    pub fn steps(self, steps: &'a [f32]) -> Self {
        self.steps_column(Column::new(steps))
    }

    /// [`steps`](Self::steps) with any stride.
    #[inline]
    pub fn steps_column(mut self, steps: impl Into<Column<'a>>) -> Self {
        self.steps = Some(steps.into());
        self
    }

    /// Rests each body on five feelers. By default it rests on one point.
    #[inline]
    pub fn footprint(mut self, footprint: Footprint) -> Self {
        self.settings.footprint = Some(footprint);
        self
    }

    /// A footprint size for each lane, in place of the size of the [`footprint`](Self::footprint), whose
    /// other settings still hold. A negative size makes its lane invalid.
    #[inline]
    pub fn footprint_sizes(self, length: &'a [f32], width: &'a [f32]) -> Self {
        self.footprint_sizes_columns(Column::new(length), Column::new(width))
    }

    /// [`footprint_sizes`](Self::footprint_sizes) with any stride.
    #[inline]
    pub fn footprint_sizes_columns(
        mut self,
        length: impl Into<Column<'a>>,
        width: impl Into<Column<'a>>,
    ) -> Self {
        self.sizes = Some([length.into(), width.into()]);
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
        self.len() == 0
    }

    /// The lanes before `index` and the rest, each with the same settings, for a scheduler of your own.
    /// An index past the end leaves the second part empty.
    #[inline]
    pub fn split_at(self, index: usize) -> (Self, Self) {
        (self.map(|column| column.split_at(index)[0]), self.map(|column| column.split_at(index)[1]))
    }

    #[inline(always)]
    fn map(self, part: impl Fn(Column<'a>) -> Column<'a>) -> Self {
        Self {
            x: part(self.x),
            z: part(self.z),
            heading: self.heading.map(|heading| heading.map(|&column| part(column))),
            y: self.y.map(&part),
            steps: self.steps.map(&part),
            sizes: self.sizes.map(|[length, width]| [part(length), part(width)]),
            ..self
        }
    }

    #[inline(always)]
    pub(crate) fn check(&self) -> Result<(), Error> {
        let check = |what, column: Option<Column<'_>>| {
            Error::check_any_length(what, column.map(|column| column.len()), self.len())
        };
        check("z", Some(self.z))?;
        if let Some(heading) = &self.heading {
            heading.map(Column::len).check(self.len())?;
        }
        check("y", self.y)?;
        check("steps", self.steps)?;
        check("footprint length", self.sizes.map(|sizes| sizes[0]))?;
        check("footprint width", self.sizes.map(|sizes| sizes[1]))?;
        self.settings.check()?;
        if self.normal_field.is_some() && self.settings.footprint.is_some() {
            return Err(Error::setting("footprint", format_args!("set"), "left out with a normal map"));
        }
        if let Some(footprint) = &self.settings.footprint {
            footprint.check()?;
        }
        Ok(())
    }
}
