//! What makes adjoining grids one: closed gaps, and smooth normals that see the neighbour's samples.
//!
//! Each rule is given the `others` to consider: those that the index lists at the place, or for the reference all.

use glam::DVec3;

use super::border::Border;
use super::layer::Layer;
use crate::grid::{Axis, HeightGrid, is_round};
use crate::math::widen;

impl Layer {
    /// The point of a grid that answers for a point of the world: the same place if the grid spans it; the
    /// border, if it is in a gap between this grid and another, or within the rounding of an outer border; and
    /// otherwise none.
    #[inline]
    pub(crate) fn claim<'a>(
        &'a self,
        point: [f32; 2],
        others: impl Iterator<Item = &'a Layer> + Clone,
    ) -> Option<[f32; 2]> {
        let own = self.frame.own_point(point);
        if self.spans(own) {
            return Some(own);
        }
        (self.is_near(own) && self.closes_gap(point, own, others)).then(|| self.ground.plan().nearest_to(own))
    }

    /// Whether each border that the point is beyond has a neighbour that the point is beyond as well, or has none and
    /// [reaches](Self::reach) it. One that touches only at a corner counts, or four tiles could leave a pinhole.
    #[cold]
    fn closes_gap<'a>(
        &'a self,
        point: [f32; 2],
        own: [f32; 2],
        others: impl Iterator<Item = &'a Layer> + Clone,
    ) -> bool {
        self.borders().filter(|border| border.is_beyond(own)).all(|border| {
            let mut facing = border.facing(widen([point[0], 0.0, point[1]]), others.clone()).peekable();
            if facing.peek().is_none() {
                let [low, high] = self.reach(border.grid, border.axis);
                return (low..=high).contains(&own[border.axis]);
            }
            facing.any(|(other, _)| {
                let own = other.layer.frame.own_point(point);
                other.is_beyond(own) && other.layer.is_near(own)
            })
        })
    }

    /// The grid's reach along one of its own axes, and the rounding of the placement beyond that.
    pub(super) fn reach(&self, grid: &HeightGrid, axis: usize) -> [f32; 2] {
        let (frame, lines @ &Axis { reach: [low, high], .. }) = (&self.frame, grid.axes()[axis]);
        let [x, _, z] = frame.offset;
        let is_round =
            [x, z, frame.sin, frame.cos, frame.scale, lines.origin, lines.end].into_iter().all(is_round);
        let is_exact = is_round || (!frame.is_turned() && [x, z][axis] == 0.0);
        let slack = if is_exact { 0.0 } else { 1.5 * f32::EPSILON * self.magnitudes()[axis] };
        [low - slack, high + slack]
    }

    /// A grid's own height one step beyond a sample on its border, from a neighbour that has the same height at
    /// that sample; or NaN.
    pub(crate) fn height_beyond<'a, Others: Iterator<Item = &'a Layer>>(
        &'a self,
        (sample, axis, side): ([usize; 2], usize, usize),
        others_at: impl FnOnce([f32; 2]) -> Others,
    ) -> f32 {
        let Some(border) = self.borders().nth(2 * axis + side) else { return f32::NAN };
        let Some(height) = border.grid.stored_height(sample[0], sample[1]) else { return f32::NAN };
        let vertex = self.vertex(border.grid, sample, height);
        let [x, z] = border.outward().map(|part| part * border.grid.spacing()[axis] * self.frame.scale);
        let (next, blur) = (vertex + widen([x, 0.0, z]), self.blur(vertex.y as f32, 1.0));
        let continued = |(Border { layer: other, .. }, _): (Border<'_>, f64)| {
            let height_at = |point| {
                let height = other.height_near(other.frame.own_exact(point))?;
                Some(other.frame.world_exact(DVec3::Y * f64::from(height)))
            };
            let joined = (height_at(vertex)?.y - vertex.y).abs() <= blur.into();
            Some(self.frame.own_exact(height_at(next).filter(|_| joined)?).y as f32)
        };
        let others = others_at([vertex.x as f32, vertex.z as f32]);
        border.facing(vertex, others).filter_map(continued).fold(f32::NAN, f32::max)
    }
}
