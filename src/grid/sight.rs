//! Settles most blocked sight lines a vector at a time, without looking for their hits.
//!
//! A line that starts over a grid with no holes, and has a point under it, must be blocked. A few points along
//! each line are tried; finding none proves nothing, and leaves the line to the exact search.

use super::cell::Corners;
use super::course::{COARSE, floor};
use super::{Axis, HeightGrid, Surface};
use crate::lanes::{Amount, Rays};
use crate::simd::{Engine, Floats, Mask, Simd, dispatch};

/// The shares of a line's length that are tried.
const SHARES: [f32; 4] = [0.16, 0.39, 0.61, 0.84];

impl HeightGrid {
    /// A bit for each of up to 32 rays with no radius that is valid and surely blocked.
    pub(crate) fn surely_blocked(&self, engine: Engine, rays: &Rays<'_>) -> u32 {
        if self.may_have_holes {
            return 0;
        }
        dispatch!(engine, |s| self.surely_blocked_with(s, rays))
    }

    #[inline(always)]
    fn surely_blocked_with<S: Simd>(&self, s: S, rays: &Rays<'_>) -> u32 {
        let mut blocked = 0;
        for at in s.vectors(rays.len()) {
            let (mut origin, mut step) = ([s.splat(0.0); 3], [s.splat(0.0); 3]);
            for axis in 0..3 {
                let aim = s.load(rays.aim[axis], at);
                origin[axis] = s.load(rays.origin[axis], at);
                step[axis] = if rays.ends_at_aim { aim - origin[axis] } else { aim };
            }
            let length = match rays.length {
                Amount::Same(length) => s.splat(length),
                Amount::Each(lengths) => s.load(lengths, at),
            };
            let speed = (step[0] * step[0] + step[1] * step[1] + step[2] * step[2]).sqrt();
            let reach = if rays.ends_at_aim { (length / speed).min(s.splat(1.0)) } else { length / speed };
            let ordinary = speed.gt(s.splat(1e-15)) & speed.is_finite() & length.ge(s.splat(0.0));
            let over = self.x.holds(origin[0]) & self.z.holds(origin[2]);
            if !(ordinary & over & reach.is_finite()).any() {
                continue;
            }
            let mut under = s.mask(0);
            for share in SHARES {
                let t = reach * share;
                under = under | self.surely_under(s, origin, [t * step[0], t * step[1], t * step[2]]);
            }
            blocked |= (ordinary & over & under & s.live(at, rays.len())).bits() << at;
        }
        blocked
    }

    /// Where a point over the grid, moved by an offset that is good to a few roundings, is under the surface.
    #[inline(always)]
    fn surely_under<S: Simd>(&self, s: S, origin: [S::F; 3], offset: [S::F; 3]) -> S::M {
        let (column, u, in_column) = place(&self.x, origin[0], offset[0]);
        let (row, v, in_row) = place(&self.z, origin[2], offset[2]);
        let Corners { c00, c01, c10, c11 } = self.corners(s, column, row);
        let (rise_x, rise_z) = (c10 - c00, c01 - c00);
        let twist = (c11 - c01) - rise_x;
        let depth = (u * rise_x + v * (rise_z + u * twist)) - ((origin[1] + offset[1]) - c00);
        let fold = if self.surface == Surface::Bilinear { 0.0 } else { 0.25 };
        let steepness = rise_x.abs() + rise_z.abs() + twist.abs();
        let rounding = steepness * (4.0 * (self.x.doubt() + self.z.doubt()))
            + (origin[1].abs() + offset[1].abs()) * COARSE;
        in_column & in_row & depth.gt(twist.abs() * fold + rounding + f32::MIN_POSITIVE)
    }
}

/// The cell and the fraction of it, and where the point is surely within that cell.
#[inline(always)]
fn place<F: Floats>(axis: &Axis, origin: F, offset: F) -> (F::I, F, F::M) {
    let cells = ((origin - axis.origin) + offset) * axis.per_unit;
    let cell = floor(cells.clamp(0.25, axis.samples as f32 - 1.75));
    let fraction = cells - cell;
    (cell.to_int(), fraction, (fraction - 0.5).abs().lt(cells.splat(0.5 - axis.doubt())))
}
