//! Quantises heights to 16 bits.

/// How heights became 16-bit codes: a height is `zero + code * step`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Levels {
    /// The height of code 0.
    pub zero: f32,
    /// The height from one code to the next.
    pub step: f32,
    /// Whether code 0 is kept for holes.
    pub has_holes: bool,
}

impl Levels {
    pub(super) fn of(heights: impl Iterator<Item = f32>) -> Self {
        let widen = |(low, high, has_holes): (f32, f32, bool), height: f32| {
            (low.min(height), high.max(height), has_holes || height.is_nan())
        };
        let (low, high, has_holes) = heights.fold((f32::INFINITY, f32::NEG_INFINITY, false), widen);
        let first = f32::from(u8::from(has_holes));
        let step = if high > low { (high - low) / (65535.0 - first) } else { 1.0 };
        Self { zero: if low <= high { low - first * step } else { 0.0 }, step, has_holes }
    }

    pub(super) fn code(&self, height: f32) -> u16 {
        let code = ((f64::from(height) - f64::from(self.zero)) / f64::from(self.step)).round() as u16;
        if height.is_nan() { 0 } else { code.max(self.has_holes.into()) }
    }
}
