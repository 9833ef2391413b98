//! Points on the edge of a hole, which belong to whichever ground they touch.

use super::axis::{Axis, Span};
use super::cell::{Half, Place};
use super::storage::HeightGrid;
use crate::batch::{Detail, SurfacePoint};
use crate::math::orient::orient;
use crate::simd::{Scalar, Simd};

type One = <Scalar as Simd>::F;

/// The coordinate's own cell, then the one before if it is on the line between them.
fn touching(axis: &Axis, own: Span<One>, at: f32) -> impl Iterator<Item = Span<One>> + Clone {
    let cell = own.cell.0 as usize;
    let shared = cell > 0 && at == axis.line(cell);
    std::iter::once(own).chain(shared.then(|| axis.span(own.cell - 1, Scalar.splat(at))))
}

impl HeightGrid {
    /// The first ground among the cells that touch a covered point.
    #[cold]
    #[inline(never)]
    pub(super) fn on_rim(&self, x: f32, z: f32, detail: Detail) -> Option<SurfacePoint> {
        let Place { x: own_x, z: own_z, covered } = self.locate(Scalar.splat(x), Scalar.splat(z));
        let point = [x.clamp(self.x.origin, self.x.end), z.clamp(self.z.origin, self.z.end)];
        let columns = touching(&self.x, own_x, x);
        let mut places =
            touching(&self.z, own_z, z).flat_map(|z| columns.clone().map(move |x| Place { x, z, covered }));
        places.find_map(|place| self.in_cell(&place, point, detail))
    }

    fn in_cell(&self, place: &Place<One>, point: [f32; 2], detail: Detail) -> Option<SurfacePoint> {
        let (column, row) = (place.x.cell.0 as usize, place.z.cell.0 as usize);
        if self.is_cut(column, row) {
            return None;
        }
        let corners = self.corners(Scalar, place.x.cell, place.z.cell);
        let solid = |half| {
            let height = place.fractions().blend(corners, half);
            (!(height.rise_x + height.rise_z).0.is_nan()).then(|| self.spot(place, half, height, detail))
        };
        let Some(guess) = self.half(Scalar, place) else { return solid(None) };
        let other = Half { far: !guess.far, ..guess };
        let (half, spot) = match (solid(Some(guess)), solid(Some(other))) {
            (Some(spot), Some(_)) => return Some(spot),
            (Some(spot), None) => (guess, spot),
            (None, spot) => (other, spot?),
        };
        let (low, high) = (self.z.line(row), self.z.line(row + 1));
        let (from, to) = if half.anti.0 { (high, low) } else { (low, high) };
        let beyond = orient([self.x.line(column), from], [self.x.line(column + 1), to], point);
        // The blend starts from the triangle's edge along x, and would round on its way to the third corner.
        let (tip, tip_fraction) = match (half.far.0, half.anti.0) {
            (false, false) => (corners.c11, 1.0),
            (false, true) => (corners.c01, 1.0),
            (true, false) => (corners.c00, 0.0),
            (true, true) => (corners.c10, 0.0),
        };
        let height = if place.z.fraction.0 == tip_fraction { tip.0 } else { spot.height };
        (if half.far.0 { beyond >= 0.0 } else { beyond <= 0.0 }).then_some(SurfacePoint { height, ..spot })
    }
}
