//! One point against a grid, without the set-up of a block.

use wide::f32x4;

use super::axis::Axis;
use super::cell::{Blend, Corners, Fractions, Half, Place};
use super::storage::HeightGrid;
use super::surface::Surface;
use crate::batch::{CLAMPED, Detail, SurfacePoint};
use crate::math::Slopes;
use crate::simd::{Scalar, Simd, prefetch};

impl HeightGrid {
    /// The column and row, and the fractions along x and z, of a point on the grid that is not on or very near
    /// its cell's high lines. The two axes share a vector.
    #[inline(always)]
    fn locate_quickly(&self, x: f32, z: f32) -> Option<([usize; 2], f32x4)> {
        let both = |of: fn(&Axis) -> f32| f32x4::from_array([of(&self.x), of(&self.z), 0.0, 0.0]);
        let (at, per_unit) = (f32x4::from_array([x, z, 0.0, 0.0]), both(|axis| axis.per_unit));
        let (cells, fractions) = if self.x.aligned & self.z.aligned {
            let (in_cells, first_line) = (at * per_unit, both(|axis| axis.first_line));
            let cells = (in_cells - first_line).fast_trunc_int();
            (cells, in_cells - (cells.round_float() + first_line))
        } else {
            let (origin, spacing) = (both(|axis| axis.origin), both(|axis| axis.spacing));
            let cells = ((at - origin) * per_unit).fast_trunc_int();
            let low = cells.round_float() * spacing + origin;
            (cells, (at - low) / ((cells.round_float() + 1.0) * spacing + origin - low))
        };
        let [column, row, ..] = cells.cast_unsigned().to_array().map(|cell| cell as usize);
        // A negative fraction has its sign set, and NaN is not below 1.
        let within = fractions.simd_lt(f32x4::ONE) & !fractions;
        (within.to_bitmask() & 3 == 3 && column < self.columns() - 1 && row < self.rows() - 1)
            .then_some(([column, row], fractions))
    }

    /// Most points are well inside a cell with ground at every corner, and take a short way.
    #[inline]
    pub(crate) fn find_height(&self, x: f32, z: f32) -> Option<f32> {
        if let Some(([column, row], fractions)) = self.locate_quickly(x, z)
            && let cell = row * self.columns() + column
            && let Some(&[[c00, c01], [c10, c11]]) = self.pairs.get(cell..cell + 2)
            && !(self.may_have_holes && ((c00 + c01 + c10 + c11).is_nan() || self.is_cut(column, row)))
        {
            let [u, v, ..] = fractions.to_array();
            if self.surface == Surface::Bilinear {
                let (near, far) = (c00 + u * (c10 - c00), c01 + u * (c11 - c01));
                return Some(near + v * (far - near));
            }
            // By index, as a branch on the triangle would go wrong half of the time.
            let main = self.is_main(column, row);
            let far = v > [1.0 - u, u][usize::from(main)];
            let [from, to, from_edge] = [[c00, c10, v], [c01, c11, v - 1.0]][usize::from(far)];
            let rise_z = [c11 - c10, c01 - c00][usize::from(main == far)];
            return Some(from + u * (to - from) + from_edge * rise_z);
        }
        self.sample_point(x, z, Detail::Height).map(|spot| spot.height)
    }

    /// Hints that the cell at a point will soon be read.
    #[inline(always)]
    pub(crate) fn prefetch(&self, x: f32, z: f32) {
        if let Some(([column, row], _)) = self.locate_quickly(x, z) {
            prefetch(&self.pairs, row * self.columns() + column);
        }
    }

    /// [`sample_block`](Self::sample_block) for one point.
    pub(crate) fn sample_point(&self, x: f32, z: f32, detail: Detail) -> Option<SurfacePoint> {
        let place = self.locate(Scalar.splat(x), Scalar.splat(z));
        if !place.covered.0 {
            return None;
        }
        let (cell, half) = (self.cell_index(place.x.cell, place.z.cell), self.half(Scalar, &place));
        let (fractions, corners): (Fractions<_>, _) =
            (place.fractions(), Corners::of(Scalar, &self.pairs, cell));
        let height = fractions.blend(corners, half);
        if self.may_have_holes {
            let (solid, rim) = self.beside_holes(Scalar, cell, fractions, corners, half, height);
            if rim.0 || !solid.0 {
                return rim.0.then(|| self.on_rim(x, z, detail))?;
            }
        }
        Some(self.spot(&place, half, height, detail))
    }

    #[inline]
    pub(super) fn spot(
        &self,
        place: &Place<<Scalar as Simd>::F>,
        half: Option<Half<<Scalar as Simd>::M>>,
        height: Blend<<Scalar as Simd>::F>,
        detail: Detail,
    ) -> SurfacePoint {
        let Slopes { x, z } = place.level_outside(if detail == Detail::Smooth {
            self.smooth_slopes(Scalar, place, half)
        } else {
            Slopes { x: height.rise_x / place.x.width, z: height.rise_z / place.z.width }
        });
        let near = self.lattice().near_triangle(place).0;
        let far = near != CLAMPED && half.is_some_and(|half| half.far.0);
        SurfacePoint { height: height.value.0, slope_x: x.0, slope_z: z.0, triangle: near + u32::from(far) }
    }
}
