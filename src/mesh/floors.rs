//! Which of a mesh's triangles are floors, as it was built and under any placement.

use std::f32::consts::FRAC_PI_2;

use super::record::Record;
use crate::math::Slopes;
use crate::simd::{Scalar, Simd};

/// The order of a floor's corners, seen from above with y up in a right-handed world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Winding {
    /// Both count, undersides included.
    Either,
    /// `(b - a) x (c - a)` points up: the upward faces of glTF, OBJ and most engines.
    CounterClockwise,
    /// `(b - a) x (c - a)` points down.
    Clockwise,
    /// Both count, but an underside does not: the bottom of a crate, or the overhang of a boulder or a cliff.
    ///
    /// That is a face that looks down, in a consistently wound surface whose own upward faces wholly cover it.
    /// Triangles are one surface where they share an edge's two positions, whatever their indices and objects.
    /// So a sheet of any winding and a room whose faces look in are all floors, and the highest ground is
    /// that of `Either`.
    #[default]
    Auto,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct FloorRule {
    pub(super) max_slope: f32,
    pub(super) winding: Winding,
}

impl FloorRule {
    pub(super) const DEFAULT: Self = Self { max_slope: FRAC_PI_2, winding: Winding::Auto };

    #[inline]
    pub(super) fn limits_slope(&self) -> bool {
        self.max_slope != FRAC_PI_2
    }

    /// Judges a triangle that has an area in plan. Undersides are found later, from whole [shells](super::shells).
    #[inline]
    pub(super) fn admits(&self, record: &Record) -> bool {
        let [x, z] = record.slopes.map(|slope| Scalar.splat(slope));
        (!self.limits_slope() || Slopes { x, z }.angle().0 <= self.max_slope)
            && match self.winding {
                Winding::Auto | Winding::Either => true,
                Winding::CounterClockwise => record.faces_up(),
                Winding::Clockwise => record.faces_down(),
            }
    }

    /// Judges a mesh's `own` triangle as it is `placed`. A face that then looks down is an underside on a solid; and
    /// on an open shell that has undersides, such as a boulder with no foot, for as long as that `is_upright`.
    #[inline]
    pub(super) fn admits_placed(&self, own: &Record, placed: &Record, is_upright: bool) -> bool {
        let is_underside =
            placed.faces_down() && (own.has(Record::SOLID) || (own.has(Record::OVERHANGING) && is_upright));
        own.has(Record::NAMED) && !is_underside && self.admits(placed)
    }
}
