//! The 65,536 heights that a compact grid can hold.

use crate::Error;
use crate::simd::{Floats, Ints, Scalar, Simd};

/// Code `k` stands for the height `k * scale + offset`, in f32.
#[derive(Clone, Copy, Default)]
pub(super) struct Levels {
    pub(super) scale: f32,
    pub(super) offset: f32,
}

#[inline(always)]
pub(super) fn decode<F: Floats>(code: F::I, scale: F, offset: F) -> F {
    code.to_float() * scale + offset
}

impl Levels {
    pub(super) const LAST: u32 = u16::MAX as u32;

    /// No level may be beyond `limit` in size.
    pub(super) fn new(scale: f32, offset: f32, limit: f32) -> Result<Self, Error> {
        // With no negative zero here, no height is one.
        let levels = Self { scale, offset: offset + 0.0 };
        if scale.is_normal() && levels.range().iter().all(|end| end.abs() <= limit) {
            return Ok(levels);
        }
        let requirement =
            format!("a scale other than 0 and an offset whose heights are within {limit:?} of 0");
        Err(Error::setting("a compact grid's levels", [scale, offset], requirement))
    }

    /// The finest scale that is a power of two and spans these heights, and an offset that leaves as much room below
    /// them as above. Whole numbers are then kept exactly, if they are no more than 65,535 apart.
    pub(super) fn fitted([low, high]: [f32; 2], least_span: f32) -> [f32; 2] {
        let (low, high, last) = (f64::from(low), f64::from(high), f64::from(Self::LAST));
        let least = ((high - low).max(least_span.into()) / last).max(f32::MIN_POSITIVE.into());
        let mut scale = f64::from_bits(least.to_bits() & u64::MAX << 52);
        while scale < least || (high / scale).ceil() - (low / scale).floor() > last {
            scale *= 2.0;
        }
        let first = (low / scale).floor();
        let room = ((last - ((high / scale).ceil() - first)) / 2.0).floor();
        [scale as f32, ((first - room) * scale) as f32]
    }

    #[inline(always)]
    pub(super) fn height(self, code: u32) -> f32 {
        decode(Scalar.splat_int(code), Scalar.splat(self.scale), Scalar.splat(self.offset)).0
    }

    /// The lowest and the highest level.
    pub(super) fn range(self) -> [f32; 2] {
        let ends = [self.height(0), self.height(Self::LAST)];
        if self.scale < 0.0 { [ends[1], ends[0]] } else { ends }
    }

    /// Whether a height rounds to a level, or is a hole.
    #[inline]
    pub(super) fn holds(self, height: f32) -> bool {
        let ([low, high], half) = (self.range(), self.scale.abs() / 2.0);
        !((height < low - half) | (height > high + half))
    }

    /// The code of the nearest level. Where f32 is as coarse as the levels, the quotient may be one off.
    #[inline]
    pub(super) fn code(self, height: f32) -> u32 {
        let quotient = (f64::from(height) - f64::from(self.offset)) / f64::from(self.scale);
        let code = u32::from((quotient + 0.5) as u16);
        let near = [code, code.saturating_sub(1), Self::LAST.min(code + 1)];
        near.into_iter().find(|&code| self.height(code) == height).unwrap_or(code)
    }
}
