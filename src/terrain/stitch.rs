//! Stops the rays that would slip between two grid tiles.
//!
//! Tiles whose borders round apart leave a gap, and those that round together leave a step. Either is within
//! a hair of the low tile's border, so a thin thread along that border is part of the ground for rays.

use super::layer::Layer;
use crate::batch::{Bounds, Detail, Hit};
use crate::geometry::ray::{Intersection, Line};
use crate::grid::HeightGrid;
use crate::ids::NO_INDEX;
use crate::math::{greater, lesser};

/// How a line passes the border's heights at one place.
#[derive(Clone, Copy)]
struct Passing {
    t: f64,
    /// The line's height over the border's.
    clearance: f64,
    /// How far the heights of the two tiles may be apart by rounding.
    blur: f64,
    triangle: u32,
}

impl Layer {
    /// Where a line in the grid's own coordinates meets the seams along its high x and high z borders.
    pub(super) fn seam_hits(&self, line: &Line) -> impl Iterator<Item = Hit> {
        (0..2)
            .filter(|&axis| self.seams[axis] > 0.0)
            .filter_map(move |axis| self.seam_hit(self.grid()?, line, axis))
    }

    pub(super) fn is_near_seam(&self, [x, _, z]: [f32; 3], distance: f32) -> bool {
        (0..2).any(|axis| self.seams[axis] > 0.0 && ([x, z][axis] - self.reach.max[axis]).abs() <= distance)
    }

    fn seam_hit(&self, grid: &HeightGrid, line: &Line, axis: usize) -> Option<Hit> {
        // A line that keeps its distance from the border was given to one tile or the other.
        let Bounds { min, max } = grid.extent().filter(|_| line.direction[2 * axis] != 0.0)?;
        let (across, along) = if axis == 0 { (&grid.x, &grid.z) } else { (&grid.z, &grid.x) };
        let width = f64::from(self.seams[0] + self.seams[1]);
        let rounding = |height: f32| f64::from(4.0 * f32::EPSILON * (height.abs() + self.offset[1].abs()));
        let [from, to] = (0..3).try_fold([0.0, line.reach], |span, side| {
            let [low, high] = [if side == 2 * axis { max[side] } else { min[side] }, max[side]];
            let room = if side == 1 { width + rounding(low) + rounding(high) } else { width };
            over(line, side, [f64::from(low) - room, f64::from(high) + room], span)
        })?;
        let pass = |t: f64| {
            let point = line.at(t);
            let at = (point[2 - 2 * axis] as f32).clamp(along.origin, along.end);
            let [x, z] = if axis == 0 { [across.end, at] } else { [at, across.end] };
            let spot = grid.sample_point(x, z, Detail::Face)?;
            let slope = f64::from([spot.slope_z, spot.slope_x][axis].abs());
            let (clearance, blur) =
                (point[1] - f64::from(spot.height), rounding(spot.height) + slope * width);
            Some(Passing { t, clearance, blur, triangle: spot.triangle })
        };

        let (mut before, mut after) = (pass(from)?, pass(to)?);
        let crosses = (before.clearance < 0.0) != (after.clearance < 0.0);
        for _ in 0..if crosses { 32 } else { 0 } {
            let Some(middle) = pass(0.5 * (before.t + after.t)) else { break };
            *(if (middle.clearance < 0.0) == (before.clearance < 0.0) { &mut before } else { &mut after }) =
                middle;
        }
        let first =
            if crosses { before.clearance < 0.0 } else { before.clearance.abs() < after.clearance.abs() };
        let nearest = if first { before } else { after };
        // A line that starts beside the thread and draws away from it is clear.
        let grazes = nearest.clearance.abs() <= nearest.blur && nearest.t > 0.0;
        let point = line.at(nearest.t);
        if !(crosses || grazes) || point[1] > f64::from(max[1]) + rounding(max[1]) {
            return None;
        }
        // A little late, so that a hit on a tile itself comes first.
        let t =
            lesser(nearest.t + 2.0 * (width + nearest.blur) / line.direction[line.major].abs(), line.reach);
        let intersection = Intersection { t, triangle: nearest.triangle, ..Intersection::default() };
        Some(line.hit(&intersection, &grid.hit_point(nearest.triangle, point), NO_INDEX))
    }
}

/// The part of a span of `t` in which a line is between two coordinates.
fn over(line: &Line, axis: usize, [low, high]: [f64; 2], [from, to]: [f64; 2]) -> Option<[f64; 2]> {
    let (origin, direction) = (line.origin[axis], line.direction[axis]);
    if direction == 0.0 {
        return (low..=high).contains(&origin).then_some([from, to]);
    }
    let (a, b) = ((low - origin) / direction, (high - origin) / direction);
    Some([greater(lesser(a, b), from), lesser(greater(a, b), to)]).filter(|[from, to]| from <= to)
}
