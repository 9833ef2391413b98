//! Points on the rim of a hole. Edges and vertices belong to the ground, so such a point takes the first
//! solid piece among the cells that touch it.

use super::axis::Axis;
use super::cell::{Corners, Fractions, Half, Place, triangle_number};
use super::storage::{CUT, ENCLOSED, HeightGrid};
use crate::batch::{Sink, SurfacePoint, SurfaceVector};
use crate::math::orient::side_of_line;
use crate::simd::{Floats, Ints, MAX_WIDTH, Mask, NAN, Scalar, Simd, enter, set_bits, step};

/// The lanes that one run takes on a grid with holes. Each has a bit on the stack that says if it is on a
/// rim.
pub(super) const RIM_LANES: usize = 2048;

/// Where a point is on an edge of a cell that has a hole, so that a neighbour may hold it.
#[inline(always)]
pub(super) fn may_be_on_rim<F: Floats>(
    fractions: Fractions<F>,
    Corners { c00, c01, c10, c11 }: Corners<F>,
    half: Option<Half<F::M>>,
    cut_flags: F::I,
) -> F::M {
    let (Fractions { u, v }, zero) = (fractions, c00.splat(0.0));
    let (on_x_line, on_z_line) = (u.eq(zero), v.eq(zero));
    let mut on_edge = on_x_line | on_z_line;
    if let Some(half) = half {
        // Each fraction is within three roundings of its true value.
        on_edge = on_edge | (v - fractions.diagonal(half.anti)).abs().lt(u.splat(1e-6));
    }
    if !on_edge.any() {
        return on_edge;
    }
    let whole = (c00 + c01 + c10 + c11).is_number() & !cut_flags.has(CUT);
    // Ground that holds the point shares a corner with this cell: that very corner, for a point on it.
    let others = c01.is_number() | c10.is_number() | c11.is_number();
    let beside_ground = (c00.is_number() | others & !(on_x_line & on_z_line)) & !cut_flags.has(ENCLOSED);
    u.is_number() & on_edge & !whole & beside_ground
}

/// Where a coordinate is on the line between its cell and the one before.
#[inline(always)]
fn on_shared_line<F: Floats>(axis: &Axis, cell: F::I, at: F) -> F::M {
    !cell.equals(0) & at.eq(axis.lines(cell.to_float()))
}

impl HeightGrid {
    /// Answers the lanes that have a bit in `rims`, and counts their misses. They are few, so they are
    /// gathered into whole vectors first.
    #[inline(always)]
    pub(super) fn settle_rims<S: Simd>(
        &self,
        s: S,
        x: &[f32],
        z: &[f32],
        rims: &[u32],
        mut sink: impl Sink,
    ) -> usize {
        let mut waiting =
            (0..).step_by(32).zip(rims).flat_map(|(first, &bits)| set_bits(bits).map(move |bit| first + bit));
        let (mut lanes, mut points, mut misses) = ([0; MAX_WIDTH], [[0.0; MAX_WIDTH]; 2], 0);
        loop {
            let mut count = 0;
            for lane in waiting.by_ref().take(S::WIDTH) {
                (lanes[count], points[0][count], points[1][count]) = (lane, x[lane], z[lane]);
                count += 1;
            }
            if count == 0 {
                return misses;
            }
            let surface = self.on_rim(s, s.load(&points[0], 0), s.load(&points[1], 0), s.live(0, count));
            misses += count - surface.height.is_number().count();
            let (height, triangle) = (s.spill(surface.height), s.spill_int(surface.triangle));
            let (slope_x, slope_z) = (s.spill(surface.slopes.x), s.spill(surface.slopes.z));
            for (k, &lane) in lanes[..count].iter().enumerate() {
                let point = SurfacePoint {
                    height: height[k],
                    slope_x: slope_x[k],
                    slope_z: slope_z[k],
                    triangle: triangle[k],
                };
                sink.take(Scalar, lane, point.splat(Scalar));
            }
        }
    }

    /// The surface at the `live` points, which the grid must cover. The other lanes have no ground.
    #[inline(always)]
    pub(super) fn on_rim<S: Simd>(&self, s: S, x: S::F, z: S::F, live: S::M) -> SurfaceVector<S::F> {
        let (place, half) = enter!(s, self.solid_piece(s, x, z, live));
        let corners = self.corners(s, place.x.cell, place.z.cell);
        let blend = place.fractions().blend(corners, half);
        let mut height = blend.value;
        if let Some(Half { anti, far }) = half {
            // The blend starts from the triangle's edge along x, and would round on its way to the third
            // corner.
            let tip =
                far.select(anti.select(corners.c10, corners.c00), anti.select(corners.c01, corners.c11));
            height = place.z.fraction.eq(far.select(s.splat(0.0), 1.0)).select(tip, height);
        }
        SurfaceVector {
            height: place.covered.select(height, NAN),
            slopes: blend.slopes(place.runs()),
            triangle: triangle_number(self.lattice().near_triangle(&place), half),
        }
    }

    /// The first cell and triangle that hold each `live` point and are solid. It is `covered` where there is
    /// one.
    #[inline(always)]
    pub(super) fn solid_piece<S: Simd>(
        &self,
        s: S,
        x: S::F,
        z: S::F,
        live: S::M,
    ) -> (Place<S::F>, Option<Half<S::M>>) {
        let own = step!(s, self.lattice().locate(x, z));
        let (shares_x, shares_z) =
            (on_shared_line(&self.x, own.x.cell, x), on_shared_line(&self.z, own.z.cell, z));
        let (mut column, mut row, mut far, mut open) = (own.x.cell, own.z.cell, s.mask(0), live);
        for (back_x, back_z, touches) in
            [(0, 0, live), (1, 0, shares_x), (0, 1, shares_z), (1, 1, shares_x & shares_z)]
        {
            let asking = open & touches;
            if asking.any() {
                (column, row) =
                    (asking.select(own.x.cell - back_x, column), asking.select(own.z.cell - back_z, row));
                let (solid, is_far) = step!(s, self.holds(s, [column, row], [x, z], asking));
                (far, open) = (far | solid & is_far, open & !solid);
            }
        }
        let place = Place { x: self.x.span(column, x), z: self.z.span(row, z), covered: live & !open };
        (
            place,
            self.half(s, &place).map(
                #[inline(always)]
                |half| Half { far, ..half },
            ),
        )
    }

    /// Where a cell has ground at the `asking` points, and where that is its far triangle.
    #[inline(always)]
    fn holds<S: Simd>(
        &self,
        s: S,
        [column, row]: [S::I; 2],
        [x, z]: [S::F; 2],
        asking: S::M,
    ) -> (S::M, S::M) {
        let uncut = asking & !self.cut_flags(s, self.cell_index(column, row)).has(CUT);
        let Corners { c00, c01, c10, c11 } = self.corners(s, column, row);
        let whole = uncut & (c00 + c01 + c10 + c11).is_number();
        let place = Place { x: self.x.span(column, x), z: self.z.span(row, z), covered: asking };
        let Some(Half { anti, far }) = self.half(s, &place) else { return (whole, s.mask(0)) };

        // With one triangle left, rounding must not decide: the side of the diagonal is found exactly.
        let near_alone = uncut & !whole & (c00 + c10 + anti.select(c01, c11)).is_number();
        let far_alone = uncut & !whole & (c01 + c11 + anti.select(c10, c00)).is_number();
        let (left, right) = (self.x.lines(column.to_float()), self.x.lines((column + 1).to_float()));
        let (low, high) = (self.z.lines(row.to_float()), self.z.lines((row + 1).to_float()));
        let point = [x.clamp(self.x.origin, self.x.end), z.clamp(self.z.origin, self.z.end)];
        let diagonal = [[left, anti.select(high, low)], [right, anti.select(low, high)]];
        let (beyond, before) = side_of_line(s, diagonal, point, near_alone | far_alone);
        (whole | near_alone & !beyond | far_alone & !before, whole & far | far_alone)
    }
}
