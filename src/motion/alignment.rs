//! Orienting a batch of bodies.

use std::f32::consts::FRAC_PI_2;

use crate::lanes::{Alignment, Orientations};
use crate::pose::orient;
use crate::simd::{Engine, dispatch};
use crate::{Error, reference};

impl Alignment<'_> {
    /// Fills the lanes that are asked for.
    ///
    /// # Errors
    /// Lanes of unequal length, or a bad setting. Nothing has then been written.
    pub fn orient(self, mut output: Orientations<'_>) -> Result<(), Error> {
        self.check(&output)?;
        let steepest = (self.tilt_limit < FRAC_PI_2).then(|| {
            let (sin, cos) = reference::trig::sin_cos(self.tilt_limit);
            sin / cos
        });
        match Engine::choose(self.backend)? {
            Some(engine) => dispatch!(engine, |s| orient(s, &self, steepest, &mut output)),
            None => reference::orient::orient(&self, steepest, &mut output),
        }
        Ok(())
    }
}
