//! Stops the rays that would slip between two grid tiles.
//!
//! Tiles whose borders round apart leave a gap, and those whose heights round apart leave a step. A ribbon from
//! one border to the other closes both, and a level piece of it the corner where four tiles meet. Of two tiles, the one on the low side in the world holds it.

use glam::DVec3;

use super::border::Border;
use crate::batch::{Detail, Hit, Ray};
use crate::geometry::{Intersection, Line, ROUNDING};
use crate::ids::NO_INDEX;
use crate::math::{greater, lesser, magnitude};
use crate::shape::Midphase;
use crate::terrain::layers::layer::Layer;
use crate::terrain::layers::selection::Layers;

/// One cell's stretch of a border, which is straight.
#[derive(Clone, Copy)]
struct Edge<'a> {
    border: Border<'a>,
    /// Where it starts and ends along the border, and its heights there.
    ends: [f64; 2],
    heights: [f64; 2],
}

impl<'a> Border<'a> {
    #[inline]
    fn edge(self, cell: usize) -> Edge<'a> {
        let axes = self.grid.axes();
        let (across, along) = (self.side * (axes[self.axis].samples - 1), axes[1 - self.axis]);
        let height =
            |k| if self.axis == 0 { self.grid.height(across, k) } else { self.grid.height(k, across) };
        let samples = [cell, cell + 1];
        Edge {
            border: self,
            ends: samples.map(|k| along.line(k).into()),
            heights: samples.map(|k| height(k).into()),
        }
    }

    /// The index of the coordinate that runs along it, in a vector.
    #[inline]
    fn lengthwise(&self) -> usize {
        2 - 2 * self.axis
    }

    /// How far apart two tiles may put a line, in f64.
    #[inline]
    fn rounding(&self, line: &Line) -> f64 {
        let [x, z] = self.layer.magnitudes();
        ROUNDING * (magnitude(line.origin.into()) + f64::from(x + z))
    }

    #[inline]
    fn cell_at(&self, own: DVec3) -> usize {
        self.grid.axes()[1 - self.axis].cell_at(own[self.lengthwise()] as f32)
    }
}

impl Edge<'_> {
    /// How far a point in the grid's own coordinates is above it. NaN beside a hole.
    #[inline]
    fn clearance(&self, own: DVec3) -> f64 {
        let share = (own[self.border.lengthwise()] - self.ends[0]) / (self.ends[1] - self.ends[0]);
        own.y - (self.heights[0] + share.clamp(0.0, 1.0) * (self.heights[1] - self.heights[0]))
    }

    /// How far from it a neighbour's border may be in height, in the grid's own units.
    #[inline]
    fn height_tolerance(&self) -> f64 {
        let (layer, [first, last]) = (self.border.layer, self.heights);
        let steepness = (last - first).abs() / (self.ends[1] - self.ends[0]);
        let height = greater(first.abs(), last.abs()) as f32 * layer.transform.scale;
        f64::from(layer.height_tolerance(height, steepness as f32 + 1.0) / layer.transform.scale)
    }

    /// The triangle that it belongs to, unless that is a hole.
    fn triangle(&self) -> Option<u32> {
        let (across, along) = (self.border.line(), self.ends[0].midpoint(self.ends[1]) as f32);
        let [x, z] = if self.border.axis == 0 { [across, along] } else { [along, across] };
        Some(self.border.grid.sample_point(x, z, Detail::Face)?.triangle)
    }
}

impl<'a> Layers<'a> {
    /// Gives `take` the hits of a line, in a layer's own coordinates, on the ribbons that the layer holds.
    #[inline]
    pub(crate) fn seam_hits(
        self,
        midphase: &dyn Midphase,
        layer: &'a Layer,
        (ray, line): (&Ray, &Line),
        take: &mut dyn FnMut(Hit),
    ) {
        let Some(grid) = layer.grid().filter(|_| self.has_seams()) else { return };
        for axis in 0..2 {
            let high = Border { layer, grid, axis, side: 1 };
            let [x, z] = high.outward();
            let border =
                Border { side: usize::from(if x.abs() >= z.abs() { x > 0.0 } else { z > 0.0 }), ..high };
            let (start, pace) = (line.origin[2 * axis] - f64::from(border.line()), line.direction[2 * axis]);
            let (end, tolerance) = (start + pace * line.reach, f64::from(layer.tolerances[axis]));
            // One that keeps its distance from the border matters only in a gap, and if it is vertical it has
            // been moved out of that.
            let moves = pace != 0.0
                || (start * f64::from(border.sign()) > 0.0 && line.direction[border.lengthwise()] != 0.0);
            if moves && lesser(start, end) <= tolerance && greater(start, end) >= -tolerance {
                self.cross_border(midphase, border, (ray, line), take);
            }
        }
    }

    /// Tries each edge that the line passes while it is within the border's tolerance: one, unless it runs along.
    fn cross_border(
        self,
        midphase: &dyn Midphase,
        border: Border<'a>,
        (ray, line): (&Ray, &Line),
        take: &mut dyn FnMut(Hit),
    ) -> Option<()> {
        let [across, along] =
            [border.axis, 1 - border.axis].map(|axis| f64::from(border.layer.tolerances[axis]));
        let (at, lines) = (f64::from(border.line()), border.grid.axes()[1 - border.axis]);
        let span = over(line, 2 * border.axis, [at - across, at + across], [0.0, line.reach])?;
        let [from, to] = span.map(|t| line.at(t)[border.lengthwise()]);
        let passed = [lesser(from, to) - along, greater(from, to) + along];
        let mut cross = |edge: Edge<'a>, [low, high]: [f64; 2]| {
            let rounding = border.rounding(line);
            let span = over(line, border.lengthwise(), [low - rounding, high + rounding], span)?;
            let ([before, after], height_tolerance) =
                (span.map(|t| edge.clearance(line.at(t).into())), edge.height_tolerance());
            let is_near =
                lesser(before, after) <= height_tolerance && greater(before, after) >= -height_tolerance;
            is_near.then(|| self.cross_ribbon(midphase, &edge, (ray, line), span))?.map(&mut *take)
        };
        let [first, last] = passed.map(|at| lines.cell_at(at as f32));
        for edge in (first..=last).map(|cell| border.edge(cell)) {
            cross(edge, edge.ends);
        }
        for (side, end) in [lines.origin, lines.end].map(f64::from).into_iter().enumerate() {
            if (passed[0]..=passed[1]).contains(&end) {
                let edge = border.edge(side * (lines.samples - 2));
                let corner = Edge { heights: [edge.heights[side]; 2], ..edge };
                self.corner_reach(midphase, border, side).and_then(|reach| cross(corner, reach));
            }
        }
        Some(())
    }

    /// From where to where along a border its corner on one `side` lies: across the gap or the overlap with the tiles there.
    #[cold]
    fn corner_reach(self, midphase: &dyn Midphase, border: Border<'a>, side: usize) -> Option<[f64; 2]> {
        let (end, layer, mut corner) =
            (Border { axis: 1 - border.axis, side, ..border }, border.layer, DVec3::ZERO);
        (corner[2 * border.axis], corner[2 * end.axis]) = (border.line().into(), end.line().into());
        let (world, at) = (layer.transform.world_exact(corner), corner[2 * end.axis]);
        let error_bound = f64::from(2.0 * f32::EPSILON * layer.magnitudes()[end.axis]);
        end.facing(world, self.grids_near(midphase, [world.x as f32, world.z as f32]))
            .filter(|&(_, gap)| gap != 0.0)
            .map(|(_, gap)| {
                at + f64::from(end.sign() / layer.transform.scale) * (gap + error_bound.copysign(gap))
            })
            .fold(None, |reach, far| {
                let [low, high] = reach.unwrap_or([at; 2]);
                Some([lesser(far, low), greater(far, high)])
            })
    }

    /// The hit on the ribbon from an edge to the neighbour's border, if there is one within a span of `t`.
    #[cold]
    fn cross_ribbon(
        self,
        midphase: &dyn Midphase,
        edge: &Edge<'a>,
        (ray, line): (&Ray, &Line),
        span: [f64; 2],
    ) -> Option<Hit> {
        let (border, triangle) = (edge.border, edge.triangle()?);
        let (transform, at, sign) =
            (&border.layer.transform, f64::from(border.line()), f64::from(border.sign()));
        let clearance = |t: f64| edge.clearance(line.at(t).into());
        // The neighbours are those where the line comes closest.
        let mut foot = DVec3::from(line.at(nearest_zero(span, span.map(clearance))));
        foot[2 * border.axis] = at;
        foot[border.lengthwise()] = foot[border.lengthwise()].clamp(edge.ends[0], edge.ends[1]);
        foot.y -= edge.clearance(foot);
        let world = transform.world_exact(foot);
        let others = self.grids_near(midphase, [world.x as f32, world.z as f32]);
        let crossings = border.facing(world, others).filter_map(|(other, gap)| {
            // The two are compared where both have an edge, which for tiles that touch at a corner is there.
            let (mut own, scale) = (other.layer.transform.own_exact(world), f64::from(transform.scale));
            let beside = other.edge(other.cell_at(own));
            own[other.lengthwise()] = own[other.lengthwise()].clamp(beside.ends[0], beside.ends[1]);
            own.y -= beside.clearance(own);
            let step = edge.clearance(transform.own_exact(other.layer.transform.world_exact(own)));
            // A hole next door, or a cliff, leaves only the gap to close.
            let step = if step.abs() <= edge.height_tolerance() { step } else { 0.0 };
            let span = if line.direction[2 * border.axis] == 0.0 {
                // Each tile has rounded its place across the border, as for a height query.
                other
                    .is_beyond(other.layer.transform.own_point([ray.origin[0], ray.origin[2]]))
                    .then_some(span)?
            } else {
                let (far, rounding) = (at + sign * gap / scale, border.rounding(line));
                over(line, 2 * border.axis, [lesser(at, far) - rounding, greater(at, far) + rounding], span)?
            };
            // Within the ribbon the ground's height is anywhere from this border's to the other's.
            let [before, after] = span.map(clearance);
            let meets =
                lesser(before, after) <= greater(step, 0.0) && greater(before, after) >= lesser(step, 0.0);
            meets.then(|| nearest_zero(span, [before, after]))
        });
        let intersection = Intersection { t: crossings.reduce(lesser)?, triangle, ..Intersection::default() };
        let hit =
            line.hit(&intersection, &border.grid.hit_point(triangle, line.at(intersection.t)), NO_INDEX);
        Some(Hit { material: border.layer.shape().material(triangle), ..hit })
    }
}

/// The `t` of a span at which a value that changes linearly over it is nearest to zero.
fn nearest_zero([from, to]: [f64; 2], [before, after]: [f64; 2]) -> f64 {
    if before == after { from } else { from + (to - from) * (before / (before - after)).clamp(0.0, 1.0) }
}

/// The part of a span of `t` in which a line is between two coordinates.
#[inline]
fn over(line: &Line, axis: usize, [low, high]: [f64; 2], [from, to]: [f64; 2]) -> Option<[f64; 2]> {
    let (origin, direction) = (line.origin[axis], line.direction[axis]);
    if direction == 0.0 {
        return (low..=high).contains(&origin).then_some([from, to]);
    }
    let (a, b) = ((low - origin) / direction, (high - origin) / direction);
    Some([greater(lesser(a, b), from), lesser(greater(a, b), to)]).filter(|[from, to]| from <= to)
}
