//! Orienting a batch of bodies.

use std::f32::consts::FRAC_PI_2;

use super::orient::orient;
use crate::batch::{Alignment, Orientations};
use crate::math::trig;
use crate::simd::{Runner, dispatch};
use crate::{Error, reference};

impl Alignment<'_> {
    /// Fills the columns that are asked for.
    ///
    /// # Errors
    /// Columns of unequal length, or a bad setting. Nothing has then been written.
    pub fn orient(self, mut output: Orientations<'_>) -> Result<(), Error> {
        self.check(&output)?;
        let steepest = (self.tilt_limit < FRAC_PI_2).then(|| {
            let (sin, cos) = trig::sin_cos_one(self.tilt_limit);
            sin / cos
        });
        match Runner::choose(self.backend)? {
            Runner::Kernels(engine) => dispatch!(engine, |s| orient(s, &self, steepest, &mut output)),
            Runner::Reference => reference::orient::orient(&self, steepest, &mut output),
        }
        Ok(())
    }
}
