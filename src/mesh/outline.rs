//! Shapes that hold a mesh more tightly than its box, for a terrain's broad phase.

use glam::{DVec2, Vec3Swizzles};

use super::record::Record;
use crate::batch::Bounds;
use crate::math::{greater, lesser, widen};

/// The heights at which a base may end.
const LEVELS: usize = 16;

/// All is measured from the middle of the mesh's box.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outline {
    /// Of an upright cylinder that holds it.
    pub(crate) radius: f64,
    /// Its *base* is all the triangles that reach below the `roof`: a tree's trunk, or the whole of a fence. They are within these
    /// distances along x and z.
    pub(crate) base: DVec2,
    pub(crate) roof: f64,
}

impl Outline {
    /// Takes the base that leaves the most room empty.
    pub(super) fn of(records: &[Record], Bounds { min, max }: Bounds) -> Self {
        let (middle, half) = (widen(min).midpoint(widen(max)), (f64::from(max[1]) - f64::from(min[1])) / 2.0);
        // The lowest height and the furthest reach of the triangles that start at each level.
        let (mut levels, mut square) = ([(f64::INFINITY, DVec2::ZERO); LEVELS], 0.0);
        let per_unit = LEVELS as f64 / (2.0 * half);
        for record in records {
            let low = f64::from(record.height_range()[0]) - middle.y;
            let (lowest, reach) = &mut levels[(((low + half) * per_unit) as usize).min(LEVELS - 1)];
            *lowest = lesser(low, *lowest);
            for corner in record.plan {
                let offset = DVec2::from(corner.map(f64::from)) - middle.xz();
                (*reach, square) = (reach.max(offset.abs()), greater(offset.length_squared(), square));
            }
        }
        let with_base = |count: usize| Self {
            radius: square.sqrt(),
            base: levels[..count].iter().fold(DVec2::ZERO, |base, level| base.max(level.1)),
            roof: levels[count..].iter().fold(f64::INFINITY, |roof, level| lesser(level.0, roof)),
        };
        let room = |own: &Self| (square - own.base.element_product()) * (lesser(own.roof, half) + half);
        (1..LEVELS)
            .map(with_base)
            .fold(with_base(LEVELS), |best, own| if room(&own) > room(&best) { own } else { best })
    }
}
