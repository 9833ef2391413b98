//! The geometry of a wedge's rows, worked out a vector of rows at a time.

use super::bands::SIDE;
use crate::batch::{Eye, Sight};
use crate::simd::{Floats, Ints, Mask, NAN, Simd};

/// One instruction, which a cast from `usize` is not.
#[inline(always)]
pub(super) fn float(count: usize) -> f32 {
    count as i32 as f32
}

/// How an eye sees some rows, in the order of the sweep.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct Rows {
    /// In rows; its reciprocal; and its square in the world.
    pub(super) distance: [f32; SIDE],
    pub(super) per_row: [f32; SIDE],
    pub(super) square: [f32; SIDE],
    /// `per_row`, or NaN for a row that is so near that it hides nothing.
    pub(super) hiding: [f32; SIDE],
    /// The first of its points that are in the wedge and the disc, and their count.
    pub(super) column: [f32; SIDE],
    pub(super) count: [f32; SIDE],
    /// Where in the tables it starts.
    pub(super) start: [u32; SIDE],
}

impl Rows {
    /// From the row `first` on, whose band and the next are in these slots.
    #[inline(always)]
    pub(super) fn measure<S: Simd>(
        &mut self,
        s: S,
        (sight, eye, side): (&Sight, &Eye, isize),
        first: usize,
        (slots, stride): ([usize; 2], usize),
    ) {
        let ([x, z], edge, zero) = (eye.place, float(sight.size[0] - 1), s.splat(0.0));
        for at in s.vectors(SIDE) {
            let row = s.lane_numbers(at) * side as u32 + first as u32;
            let is_first = (row >> SIDE.ilog2()).equals((first / SIDE) as u32);
            let start = ((is_first.select(s.splat_int(slots[0] as u32), slots[1] as u32) << SIDE.ilog2())
                + (row & (SIDE as u32 - 1)))
                * stride as u32;
            let distance = (row.to_float() - z).abs();
            let square = (distance * sight.spacing[1]) * (distance * sight.spacing[1]);
            let chord = (s.splat(eye.radius * eye.radius) - square).sqrt() / sight.spacing[0];
            // Without its diagonals, the wedge ends at the float before them. One wedge has the eye's own point.
            let own = if sight.has_diagonals && side > 0 { 0.0 } else { -1.0 };
            let before = (distance.to_bits() - u32::from(!sight.has_diagonals)).as_float_bits();
            let width = distance.gt(zero).select(before, own).min(chord);
            // Each end is at the column nearest to it, or one further in.
            let (left, right) = ((-width + x).clamp(0.0, edge).round(), (width + x).clamp(0.0, edge).round());
            let left = (left - x).ge(-width).select(left, left + 1.0);
            let right = (right - x).le(width).select(right + 1.0, right);
            let per_row = s.splat(1.0) / distance.max(s.splat(1e-6));
            s.store(&mut self.distance, at, distance);
            s.store(&mut self.per_row, at, per_row);
            s.store(&mut self.square, at, square);
            s.store(&mut self.hiding, at, distance.ge(s.splat(Sight::NEAREST)).select(per_row, NAN));
            s.store(&mut self.column, at, left);
            s.store(&mut self.count, at, right - left);
            s.store_int(&mut self.start, at, start);
        }
    }
}
