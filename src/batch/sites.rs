//! Rectangles and discs in plan.

use std::ops::Range;

use super::amount::{Amount, MAX_RADIUS, Rule};
use super::block::BLOCK;
use super::lane_set::LaneSet;
use crate::Error;
use crate::math::trig::sin_cos;
use crate::math::vector;
use crate::simd::{Backend, Column, Engine, Floats, Mask, Scratch, Simd, dispatch};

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
        let (mut valid, mut room, share) =
            (LaneSet::default(), Scratch::<5, BLOCK>::new(), if self.are_discs { 1.0 } else { 0.5 });
        let ([x, z], mut columns) = (self.centre.map(Amount::Each), room.lanes(lanes.len()));
        for (amount, values) in
            [x, z, self.sizes[0], self.sizes[1], self.yaw.map_or(Amount::Same(0.0), Amount::Each)]
                .into_iter()
                .zip(&mut columns)
        {
            match amount {
                Amount::Same(value) => values.fill(value),
                Amount::Each(column) => column.copy_to(lanes.clone(), values),
            }
        }
        dispatch!(engine, |s| for at in s.vectors(lanes.len()) {
            let ([x, z, width, length, yaw], zero) = (vector::load(s, &columns, at), s.splat(0.0));
            let (sin, cos) = sin_cos(if self.are_discs { zero } else { yaw });
            let has_size = width.gt(zero) & length.gt(zero) & width.max(length).le(s.splat(MAX_RADIUS));
            valid.add(
                at,
                (x.is_finite() & z.is_finite() & yaw.is_finite() & has_size & s.live(at, lanes.len())).bits(),
            );
            let (x, z, across, along) =
                (s.spill(x), s.spill(z), s.spill(width * share), s.spill(length * share));
            let (sin, cos) = (s.spill(sin), s.spill(cos));
            for (row, site) in sites[at..].iter_mut().take(engine.width()).enumerate() {
                *site = Site::new([x[row], z[row]], [across[row], along[row]], [sin[row], cos[row]]);
            }
        });
        valid
    }
}
