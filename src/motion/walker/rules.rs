//! A walker's settings, checked and in the form that a stride needs.

use super::settings::Walker;
use crate::motion::foothold::Surveyor;
use crate::query::View;
use crate::{Bounds, Error, Ground, LayerId};

/// Bounds the time that one lane can take.
pub(super) const MAX_STRIDES: f32 = 1024.0;
/// A stride that is refused is tried again in halves, down to this share of the walker's stride.
pub(super) const FINEST: f32 = 1.0 / 8.0;
/// Heights are compared with this much to spare for each unit of their size, so that stairs of exactly the
/// step's height are climbed despite rounding.
pub(super) const HEIGHT_SLACK: f32 = 1e-6;
/// The same for each unit of the stride.
const STRIDE_SLACK: f32 = 1e-3;

pub(super) struct Rules<'a> {
    pub(super) walker: Walker,
    pub(super) surveyor: Surveyor<'a>,
    pub(super) slack: f32,
    pub(super) has_storeys: bool,
    /// The height above the feet of an eye that must not pass through anything either.
    pub(super) eye: Option<f32>,
}

impl<'a> Rules<'a> {
    pub(super) fn new(walker: &Walker, ground: &'a dyn Ground) -> Result<Self, Error> {
        Error::check_finite_not_negative("step", walker.step)?;
        Error::check_not_negative("max drop", walker.max_drop)?;
        if !walker.offset.is_finite() {
            return Err(Error::setting("offset", walker.offset, "finite"));
        }
        if !(walker.stride > 0.0 && walker.stride.is_finite()) {
            return Err(Error::setting("stride", walker.stride, "finite and above 0"));
        }
        let surveyor = Surveyor::new(ground, walker.backend, walker.max_slope, walker.stride * FINEST)?;
        if walker.walls {
            ground.view().check_rays()?;
        }
        let (slack, has_storeys) = (walker.stride * STRIDE_SLACK, ground.view().has_storeys());
        Ok(Self { walker: *walker, surveyor, slack, has_storeys, eye: None })
    }

    /// Whether the grid of `layer` is all that there is between two footholds, up to the height `top`. Nothing can
    /// then stand or hang over a face, so a stride within one face needs no ray.
    #[inline]
    pub(super) fn is_in_the_open(&self, [from, to]: [[f32; 3]; 2], top: f32, layer: LayerId) -> bool {
        match self.surveyor.ground.view() {
            View::Terrain(layers) if self.has_storeys => Bounds::around([from, to, [to[0], top, to[2]]])
                .is_some_and(|space| layers.has_only_grid(layer, &space)),
            _ => !self.has_storeys,
        }
    }
}
