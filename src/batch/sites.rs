//! Rectangles and discs in plan.

use std::ops::Range;

use super::amount::{Amount, MAX_RADIUS, Rule};
use super::lane_set::LaneSet;
use crate::Error;
use crate::math::trig::sin_cos;
use crate::simd::{Backend, Column, Engine, Floats, MAX_WIDTH, Mask, Simd, dispatch, step};

const SIZE: Rule = (|size| size > 0.0 && size <= MAX_RADIUS, "above 0 and at most 1e9");

/// A batch of turned rectangles or of discs, for [`Ground::survey`](crate::Ground::survey) and
/// [`Ground::touching`](crate::Ground::touching). A column is a slice, a vector, an array or a [`Column`].
///
/// A lane is [`Invalid`](crate::Status::Invalid) if its place or yaw is not finite, or a size is not above 0 and at
/// most 1e9.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Sites<'a> {
    centre: [Column<'a>; 2],
    /// The width and the length; or the radius, twice.
    sizes: [Amount<Column<'a>>; 2],
    yaw: Option<Column<'a>>,
    pub(crate) are_discs: bool,
    pub(crate) backend: Option<Backend>,
}

/// The most sites in a block.
pub(crate) const SITES: usize = 128;

/// One of [`Sites`].
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub(crate) centre: [f32; 2],
    /// Half its size along its own x and z.
    pub(crate) half: [f32; 2],
    /// Its +z axis, which for a disc is the world's.
    pub(crate) ahead: [f32; 2],
}

/// A block of them: a column for each of a [`Site`]'s numbers, in its order.
pub(crate) struct SiteColumns {
    pub(crate) columns: [[f32; SITES]; 6],
    pub(crate) len: usize,
}

impl SiteColumns {
    #[inline]
    pub(crate) fn new(sites: impl IntoIterator<Item = Site>) -> Self {
        let mut block = Self { columns: [[0.0; SITES]; 6], len: 0 };
        let [x, z, across, along, sin, cos] = &mut block.columns;
        for (lane, Site { centre, half, ahead }) in sites.into_iter().enumerate() {
            ([x[lane], z[lane]], [across[lane], along[lane]], [sin[lane], cos[lane]]) = (centre, half, ahead);
            block.len = lane + 1;
        }
        block
    }

    #[inline(always)]
    pub(crate) fn get(&self, lane: usize) -> Site {
        let [x, z, across, along, sin, cos] = &self.columns;
        Site::new([x[lane], z[lane]], [across[lane], along[lane]], [sin[lane], cos[lane]])
    }
}

impl Site {
    #[inline(always)]
    pub(crate) fn new(centre: [f32; 2], half: [f32; 2], ahead: [f32; 2]) -> Self {
        Self { centre, half, ahead }
    }

    /// A rectangle along the world's axes.
    #[inline(always)]
    pub(crate) fn square(centre: [f32; 2], half: [f32; 2]) -> Self {
        Self::new(centre, half, [0.0, 1.0])
    }

    /// Half the size of the rectangle around it, along x and z.
    #[inline(always)]
    pub(crate) fn reach(&self) -> [f32; 2] {
        let ([across, along], [sin, cos]) = (self.half, [self.ahead[0].abs(), self.ahead[1].abs()]);
        [cos * across + sin * along, sin * across + cos * along]
    }
}

impl<'a> Sites<'a> {
    /// Rectangles around these centres, with a `width` along their own x and a `length` along their own z.
    pub fn rectangles(x: impl Into<Column<'a>>, z: impl Into<Column<'a>>, width: f32, length: f32) -> Self {
        let sizes = [width, length].map(Amount::Same);
        Self { centre: [x.into(), z.into()], sizes, yaw: None, are_discs: false, backend: None }
    }

    /// Discs around these centres.
    pub fn discs(x: impl Into<Column<'a>>, z: impl Into<Column<'a>>, radius: f32) -> Self {
        Self { are_discs: true, ..Self::rectangles(x, z, radius, radius) }
    }

    /// Radians about Y, as for a unit. Default 0.
    pub fn yaw(self, yaw: impl Into<Column<'a>>) -> Self {
        Self { yaw: Some(yaw.into()), ..self }
    }

    /// Makes each lane a rectangle of its own width and length.
    pub fn sizes(self, widths: impl Into<Column<'a>>, lengths: impl Into<Column<'a>>) -> Self {
        Self { sizes: [widths.into(), lengths.into()].map(Amount::Each), are_discs: false, ..self }
    }

    /// Makes each lane a disc of its own radius.
    pub fn radii(self, radii: impl Into<Column<'a>>) -> Self {
        Self { sizes: [Amount::Each(radii.into()); 2], are_discs: true, ..self }
    }

    /// Forces a back end. The default is [`Backend::best`].
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend: Some(backend), ..self }
    }

    /// The lanes before `index` and the rest, to go with [`Areas::split_at`](crate::Areas::split_at).
    pub fn split_at(self, index: usize) -> (Self, Self) {
        let half = |half: usize| {
            let cut = |column: Column<'a>| column.split_at(index)[half];
            let sizes = self.sizes.map(|size| size.map(cut));
            Self { centre: self.centre.map(cut), sizes, yaw: self.yaw.map(cut), ..self }
        };
        (half(0), half(1))
    }

    pub(crate) fn len(&self) -> usize {
        self.centre[0].len()
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        Error::check_length("z", self.centre[1].len(), self.len())?;
        Error::check_any_length("yaw", self.yaw.map(|yaw| yaw.len()), self.len())?;
        let names = if self.are_discs {
            [["radius", "radii"]; 2]
        } else {
            [["width", "widths"], ["length", "lengths"]]
        };
        self.sizes.iter().zip(names).try_for_each(|(size, names)| size.check(names, self.len(), SIZE))
    }

    /// Writes some lanes to the front of `sites`, and gives those that are valid.
    pub(crate) fn load(&self, engine: Engine, lanes: Range<usize>, sites: &mut SiteColumns) -> LaneSet {
        let (mut valid, share) = (LaneSet::default(), if self.are_discs { 1.0 } else { 0.5 });
        sites.len = lanes.len();
        dispatch!(engine, |s| for at in s.vectors(lanes.len()) {
            let ([x, z], rows) = (self.centre.map(Amount::Each), lanes.start + at..lanes.end);
            let amounts =
                [x, z, self.sizes[0], self.sizes[1], self.yaw.map_or(Amount::Same(0.0), Amount::Each)];
            let mut parts = [s.splat(0.0); 5];
            for (part, amount) in parts.iter_mut().zip(amounts) {
                *part = step!(s, vector_of(s, amount, rows.clone()));
            }
            let ([x, z, width, length, yaw], zero) = (parts, s.splat(0.0));
            let is_turned = self.yaw.is_some() && !self.are_discs;
            let (sin, cos) = if is_turned { sin_cos(yaw) } else { (zero, s.splat(1.0)) };
            let has_size = width.gt(zero) & length.gt(zero) & width.max(length).le(s.splat(MAX_RADIUS));
            valid.add(
                at,
                (x.is_finite() & z.is_finite() & yaw.is_finite() & has_size & s.live(at, lanes.len())).bits(),
            );
            for (column, part) in
                sites.columns.iter_mut().zip([x, z, width * share, length * share, sin, cos])
            {
                s.store(column, at, part);
            }
        });
        valid
    }
}

/// The first vector of some lanes.
#[inline(always)]
fn vector_of<S: Simd>(s: S, amount: Amount<Column<'_>>, lanes: Range<usize>) -> S::F {
    let column = match amount {
        Amount::Same(value) => return s.splat(value),
        Amount::Each(column) => column,
    };
    if let Some(values) = column.as_slice() {
        return s.load(values, lanes.start);
    }
    let mut values = [0.0; MAX_WIDTH];
    column.copy_to(lanes.start..lanes.end.min(lanes.start + S::WIDTH), &mut values);
    s.load(&values, 0)
}
