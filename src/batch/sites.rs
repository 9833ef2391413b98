//! Rectangles and discs in plan.

use std::ops::Range;

use super::amount::{Amount, MAX_RADIUS, Rule};
use super::lane_set::LaneSet;
use crate::Error;
use crate::math::trig::sin_cos;
use crate::simd::{Backend, Column, Engine, MAX_WIDTH, Simd, dispatch};

const SIZE: Rule = (is_size, "above 0 and at most 1e9");

fn is_size(size: f32) -> bool {
    size > 0.0 && size <= MAX_RADIUS
}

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

/// One of [`Sites`]. Kernels load it as two quads.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Site {
    pub(crate) centre: [f32; 2],
    /// Half its size along its own x and z.
    pub(crate) half: [f32; 2],
    /// Its +z axis, which for a disc is the world's.
    pub(crate) ahead: [f32; 2],
    padding: [f32; 2],
}

impl Site {
    #[inline(always)]
    pub(crate) fn new(centre: [f32; 2], half: [f32; 2], ahead: [f32; 2]) -> Self {
        Self { centre, half, ahead, padding: [0.0; 2] }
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
    pub(crate) fn load(&self, engine: Engine, lanes: Range<usize>, sites: &mut [Site]) -> LaneSet {
        let (mut valid, share) = (LaneSet::default(), if self.are_discs { 1.0 } else { 0.5 });
        dispatch!(engine, |s| for at in s.vectors(lanes.len()) {
            let (rows, mut yaw) =
                (lanes.start + at..lanes.end.min(lanes.start + at + engine.width()), [0.0; MAX_WIDTH]);
            self.yaw.iter().for_each(|column| column.copy_to(rows.clone(), &mut yaw));
            let (sin, cos) = sin_cos(if self.are_discs { s.splat(0.0) } else { s.load(&yaw, 0) });
            let (sin, cos) = (s.spill(sin), s.spill(cos));
            for (row, lane) in rows.enumerate() {
                let ([x, z], [width, length]) =
                    (self.centre.map(|column| *column.get(lane)), self.sizes.map(|size| size.get(lane)));
                let (half, ahead) = ([width * share, length * share], [sin[row], cos[row]]);
                sites[at + row] = Site::new([x, z], half, ahead);
                let is_finite = x.is_finite() & z.is_finite() & yaw[row].is_finite();
                valid.add(at + row, (is_finite & is_size(width) & is_size(length)).into());
            }
        });
        valid
    }
}
