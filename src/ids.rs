//! The handles that queries report and errors name.

use std::fmt;

/// Names one layer of a [`Terrain`](crate::Terrain), and of that terrain's clones, until the layer is
/// removed.
///
/// A terrain never gives out the same handle twice. Handles are ordered as their layers were added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LayerId(pub(crate) u32);

impl LayerId {
    /// What a query reports where it found nothing, and on a ground that is not a terrain. The default.
    pub const NONE: Self = Self(NO_INDEX);

    /// How many layers the terrain had been given before this one; [`NO_INDEX`](crate::NO_INDEX) for
    /// [`NONE`](Self::NONE).
    #[inline]
    pub fn number(self) -> u32 {
        self.0
    }
}

impl Default for LayerId {
    fn default() -> Self {
        Self::NONE
    }
}

impl fmt::Display for LayerId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::NONE { formatter.pad("none") } else { self.0.fmt(formatter) }
    }
}

/// What an object or triangle column holds where there is none.
pub const NO_INDEX: u32 = u32::MAX;
