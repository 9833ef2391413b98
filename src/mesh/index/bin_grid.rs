//! One uniform grid of bins, and the formula that sends a point to its bin.

use bytemuck::{Pod, Zeroable};

use super::axes::{Axes, turned};
use super::rect::Rect;
use crate::simd::{Floats, Ints, Mask, Simd};

/// A bin has 4 by 4 *parts*, which the hint table tells apart.
pub(super) const PARTS: u32 = 4;
/// More than the relative error of the two roundings in [`locate`].
pub(super) const ROUNDING: f64 = 2.0 * f32::EPSILON as f64;

/// Rows of bins, and an *outer bin* for every point beyond them. Three 16-byte loads.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(16))]
pub(super) struct BinGrid {
    pub(super) min: [f32; 2],
    /// Parts in a world unit.
    pub(super) scale: [f32; 2],
    /// Parts along x and z.
    parts: [f32; 2],
    /// The number of its first bin, among all bins of the index.
    pub(super) first: u32,
    /// The bin after its last if some triangles reach beyond it; otherwise bin 0, which is empty.
    pub(super) outer: u32,
    /// All the above is along these.
    pub(super) axes: Axes,
    padding: [f32; 2],
}

impl BinGrid {
    pub(super) const FLOATS: u32 = 12;

    /// Every point of `bounds` falls in the rows, not in the outer bin.
    pub(super) fn new(axes: Axes, bounds: Rect, bins: [u32; 2], first: u32) -> Self {
        let (parts, size) = (bins.map(|bins| (bins * PARTS) as f32), bounds.size());
        let scale = [0, 1]
            .map(|axis| (f64::from(parts[axis]) / size[axis] * (1.0 - 2.0 * ROUNDING)).min(1e37) as f32);
        Self { min: bounds.min, scale, parts, first, outer: 0, axes, padding: [0.0; 2] }
    }

    /// Bins along x and z.
    #[inline]
    pub(super) fn bins(&self) -> [u32; 2] {
        [self.parts[0] as u32 / PARTS, self.parts[1] as u32 / PARTS]
    }

    /// The number of the bin after its last.
    pub(super) fn end(&self) -> u32 {
        self.first + self.bins()[0] * self.bins()[1]
    }

    /// The first and last bin of a rectangle along an axis. This rounds as [`locate`] does, and rounding is
    /// monotonic, so no point of the rectangle is sent to another row or column.
    #[inline]
    pub(super) fn reach(&self, rect: Rect, axis: usize) -> [u32; 2] {
        let last = self.parts[axis] as u32 - 1;
        let bin = |at: f32| (((at - self.min[axis]) * self.scale[axis]) as u32).min(last) / PARTS;
        [bin(rect.min[axis]), bin(rect.max[axis])]
    }

    /// A rectangle around all points that are sent to a bin of the rows.
    pub(super) fn region(&self, bin: u32) -> Rect {
        let place = [(bin - self.first) % self.bins()[0], (bin - self.first) / self.bins()[0]];
        let side = |axis: usize, bins: u32, slack: f64| {
            (f64::from(self.min[axis]) + f64::from(bins * PARTS) / f64::from(self.scale[axis]) * slack) as f32
        };
        Rect {
            min: [0, 1].map(|axis| side(axis, place[axis], 1.0 - ROUNDING).next_down()),
            max: [0, 1].map(|axis| side(axis, place[axis] + 1, 1.0 + ROUNDING).next_up()),
        }
    }

    /// This grid in every lane.
    #[inline(always)]
    pub(super) fn splat<S: Simd>(&self, s: S) -> [[S::F; 4]; 3] {
        let (first, outer) =
            (s.splat_int(self.first).as_float_bits(), s.splat_int(self.outer).as_float_bits());
        [
            [s.splat(self.min[0]), s.splat(self.min[1]), s.splat(self.scale[0]), s.splat(self.scale[1])],
            [s.splat(self.parts[0]), s.splat(self.parts[1]), first, outer],
            [s.splat(self.axes.0[0]), s.splat(self.axes.0[1]), first, outer],
        ]
    }
}

/// Each point's bin in its lane's grid, and its part of that bin: four times the row, plus the column.
#[inline(always)]
pub(super) fn locate<F: Floats>(grid: [[F; 4]; 3], point: [F; 2]) -> [F::I; 2] {
    let [[min_x, min_z, scale_x, scale_z], [parts_x, parts_z, first, outer], [cos, sin, ..]] = grid;
    let [x, z] = turned([cos, sin], point);
    let (u, v) = ((x - min_x) * scale_x, (z - min_z) * scale_z);
    let within = x.ge(min_x) & z.ge(min_z) & u.lt(parts_x) & v.lt(parts_z);
    let (column, row) = (u.to_int(), v.to_int());
    let bin = first.to_bits() + (row >> 2) * (parts_x.to_int() >> 2) + (column >> 2);
    [within.select(bin, outer.to_bits()), (row & 3) << 2 | column & 3]
}
