//! Closed gaps between adjoining grids, and the neighbour's samples that smooth normals see.
//!
//! Each rule is given the `others` to consider: those that the index lists at the place, or for the reference all.

use glam::DVec3;

use super::border::Border;
use crate::grid::{Axis, HeightGrid, is_round};
use crate::math::widen;
use crate::shape::Midphase;
use crate::terrain::layers::layer::Layer;
use crate::terrain::layers::selection::Layers;

impl<'a> Layers<'a> {
    /// The grids that may be at a point.
    pub(crate) fn grids_near(
        self,
        midphase: &dyn Midphase,
        point: [f32; 2],
    ) -> impl Iterator<Item = &'a Layer> + Clone + use<'a> {
        let listed = midphase.culls_layers().then(|| self.grids_at(point));
        let all = listed.is_none().then(|| self.iter().filter(|layer| layer.grid().is_some()));
        listed.into_iter().flatten().chain(all.into_iter().flatten())
    }
}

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
        let own = self.transform.own_point(point);
        if self.spans(own) {
            return Some(own);
        }
        (self.is_near(own) && self.closes_gap(point, own, others)).then(|| self.ground.rect().nearest_to(own))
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
                let own = other.layer.transform.own_point(point);
                other.is_beyond(own) && other.layer.is_near(own)
            })
        })
    }

    /// Whether it is a grid that [reaches](Self::reach) beyond its outermost samples.
    pub(crate) fn has_rounded_border(&self) -> bool {
        let is_rounded = |grid: &HeightGrid, axis: usize| {
            self.reach(grid, axis) != [grid.axes()[axis].origin, grid.axes()[axis].end]
        };
        self.grid().is_some_and(|grid| is_rounded(grid, 0) || is_rounded(grid, 1))
    }

    /// The grid's reach along one of its own axes, and the rounding of the placement beyond that.
    pub(crate) fn reach(&self, grid: &HeightGrid, axis: usize) -> [f32; 2] {
        let (transform, lines @ &Axis { reach: [low, high], .. }) = (&self.transform, grid.axes()[axis]);
        let [x, _, z] = transform.offset;
        let is_round = [x, z, transform.sin, transform.cos, transform.scale, lines.origin, lines.end]
            .into_iter()
            .all(is_round);
        let is_exact = is_round || (!transform.is_turned() && [x, z][axis] == 0.0);
        let slack = if is_exact { 0.0 } else { 1.5 * f32::EPSILON * self.magnitudes()[axis] };
        [low - slack, high + slack]
    }
}

impl<'a> Border<'a> {
    /// The grid's own heights one step beyond some samples on this border, each from a neighbour that has the same height
    /// at its sample; or NaN. `visit_others` gets the places of those steps in the world.
    #[inline(always)]
    pub(crate) fn heights_beyond<const N: usize>(
        self,
        samples: [[usize; 2]; N],
        visit_others: impl FnOnce([[f32; 2]; N], &mut dyn FnMut(&'a Layer)),
    ) -> [f32; N] {
        let (Self { layer, grid, axis, .. }, [x, z]) = (self, self.outward());
        let (spacing, scale) = (grid.axes()[axis].spacing, layer.transform.scale);
        let step = widen([x * spacing * scale, 0.0, z * spacing * scale]);
        let (mut vertices, mut places, mut highest) = ([(DVec3::ZERO, 0.0); N], [[0.0; 2]; N], [f32::NAN; N]);
        for (at, sample @ [column, row]) in samples.into_iter().enumerate() {
            // A hole is NaN, which no neighbour has the same height as.
            let vertex = layer.vertex(grid, sample, grid.height(column, row));
            vertices[at] = (vertex, self.excess(layer.transform.own_exact(vertex)));
            places[at] = [(vertex.x + step.x) as f32, (vertex.z + step.z) as f32];
        }
        visit_others(places, &mut |other| {
            let in_world = |y: f32| other.transform.world_exact(DVec3::Y * f64::from(y));
            for (highest, &(vertex, excess)) in highest.iter_mut().zip(&vertices) {
                let own = other.transform.own_exact(vertex);
                let shared = self.adjoins(excess, other, own).and_then(|_| other.height_near(own));
                let tolerance = layer.height_tolerance(vertex.y as f32, 1.0).into();
                if shared.is_some_and(|shared| (in_world(shared).y - vertex.y).abs() <= tolerance)
                    && let Some(beyond) = other.height_near(other.transform.own_exact(vertex + step))
                {
                    *highest = highest.max(layer.transform.own_exact(in_world(beyond)).y as f32);
                }
            }
        });
        highest
    }
}
