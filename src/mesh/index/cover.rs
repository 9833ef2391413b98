//! Which bins a triangle touches, and roughly how much of each.

use super::{FINE_BITS, Side};
use crate::mesh::record::Record;
use crate::simd::{Scalar, Simd};

/// A triangle that may be under some point of a bin.
#[derive(Clone, Copy, Default)]
pub(super) struct Candidate {
    pub(super) triangle: u32,
    /// From 0 to 1. It only orders the tests.
    pub(super) coverage: f32,
}

/// A rectangle of square bins, measured in finest bins.
#[derive(Clone, Copy)]
pub(super) struct Patch {
    pub(super) corner: [u32; 2],
    /// Each bin is `1 << bits` a side.
    pub(super) bits: u32,
    pub(super) bins: [u32; 2],
}

impl Patch {
    pub(super) fn len(&self) -> usize {
        self.bins[0] as usize * self.bins[1] as usize
    }

    /// The 4 by 4 parts of one bin, unless it is of the finest.
    pub(super) fn parts(&self, bin: usize) -> Option<Self> {
        let place = [bin as u32 % self.bins[0], bin as u32 / self.bins[0]];
        let corner = [0, 1].map(|axis| self.corner[axis] + (place[axis] << self.bits));
        Some(Self { corner, bits: self.bits.checked_sub(2)?, bins: [4, 4] })
    }
}

/// The first and last finest bin of a triangle along an axis, by the very formula that queries use.
#[inline]
pub(super) fn reach(record: &Record, sides: &[Side; 2], axis: usize) -> [u32; 2] {
    let [a, b, c] = record.plan.map(|corner| sides[axis].fine(Scalar.splat(corner[axis])).0);
    [a.min(b).min(c), a.max(b).max(c)]
}

/// Visits every bin of `patch` to which a point of the triangle can be sent, and few others.
#[inline]
pub(super) fn cover(record: &Record, sides: &[Side; 2], patch: Patch, mut visit: impl FnMut(u32, f32)) {
    let [columns, rows] = [0, 1].map(|axis| {
        let [first, last] = reach(record, sides, axis);
        let end = (last + (1 << patch.bits)).saturating_sub(patch.corner[axis]) >> patch.bits;
        first.saturating_sub(patch.corner[axis]) >> patch.bits..end.min(patch.bins[axis])
    });
    let size = f64::from(1 << patch.bits);
    // A query rounds twice on its way to a bin, so a bin takes in points a little beyond its sides.
    let half =
        sides.map(|side| 0.5 * size + f64::from(side.bins << FINE_BITS) * f64::from(4.0 * f32::EPSILON));
    // For each edge: how far inside it the first bin's centre is, and how that grows by column and by row,
    // scaled so that a bin reaches from -0.5 to 0.5.
    let edges = [[0, 1], [1, 2], [2, 0]].map(|[from, to]| {
        let [(along_x, away_x), (along_z, away_z)] = [0, 1].map(|axis| {
            let (Side { min, scale, .. }, start) = (sides[axis], f64::from(record.plan[from][axis]));
            let centre = f64::from(patch.corner[axis]) + 0.5 * size;
            let along = (f64::from(record.plan[to][axis]) - start) * f64::from(scale);
            (along, centre - (start - f64::from(min)) * f64::from(scale))
        });
        let unit = 0.5 / (along_x.abs() * half[1] + along_z.abs() * half[0]);
        [(along_x * away_z - along_z * away_x) * unit, -along_z * size * unit, along_x * size * unit]
    });
    for row in rows {
        for column in columns.clone() {
            let [a, b, c] =
                edges.map(|edge| 0.5 + edge[0] + edge[1] * f64::from(column) + edge[2] * f64::from(row));
            if (a >= 0.0) & (b >= 0.0) & (c >= 0.0) {
                let share = |inside: f64| if inside < 1.0 { inside } else { 1.0 };
                visit(row * patch.bins[0] + column, (share(a) * share(b) * share(c)) as f32);
            }
        }
    }
}
