//! What a lane reports, and the count of it over a call.

use std::{fmt, iter, ops};

/// What a lane found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
#[non_exhaustive]
pub enum Status {
    /// Outside the ground, or over a hole. The height is the [fallback](crate::Probes::fallback), the
    /// normal is +Y and there is no tilt.
    #[default]
    Miss = 0,
    /// Ground was found.
    Hit = 1,
    /// Outside a grid built with [`Outside::Clamp`](crate::Outside::Clamp): the border's height, with no
    /// slope along a clamped axis.
    Clamped = 2,
    /// There is ground here, but all of it is above `y + step`. The answer is the lowest: accept it
    /// outdoors, treat it as a wall indoors.
    Buried = 3,
    /// An input of this lane is NaN or infinite, or its step or size is negative. Outputs are as for a miss,
    /// but a ray's or a sphere's distance is NaN.
    Invalid = 4,
}

impl Status {
    #[inline(always)]
    pub(crate) fn of(is_valid: bool, is_hit: bool) -> Self {
        if is_valid { if is_hit { Self::Hit } else { Self::Miss } } else { Self::Invalid }
    }

    /// Whether the outputs describe ground: `Hit`, `Clamped` or `Buried`.
    #[inline]
    pub fn is_ground(self) -> bool {
        matches!(self, Self::Hit | Self::Clamped | Self::Buried)
    }

    /// The name in lower case, as `Display` writes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Miss => "miss",
            Self::Hit => "hit",
            Self::Clamped => "clamped",
            Self::Buried => "buried",
            Self::Invalid => "invalid",
        }
    }

    #[inline(always)]
    pub(crate) fn from_code(code: u32) -> Self {
        match code {
            0 => Self::Miss,
            1 => Self::Hit,
            2 => Self::Clamped,
            3 => Self::Buried,
            _ => Self::Invalid,
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// Counts over one call. Those of the parts of a split batch add up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Summary {
    pub(crate) lanes: usize,
    pub(crate) misses: usize,
}

impl Summary {
    /// How many lanes were answered.
    pub fn lanes(&self) -> usize {
        self.lanes
    }

    /// How many lanes are [`Status::Miss`] or [`Status::Invalid`]. Of [sight lines](crate::Ground::blocked), only
    /// the former.
    pub fn misses(&self) -> usize {
        self.misses
    }
}

impl ops::Add for Summary {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { lanes: self.lanes + other.lanes, misses: self.misses + other.misses }
    }
}

impl ops::AddAssign for Summary {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl iter::Sum for Summary {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), ops::Add::add)
    }
}
