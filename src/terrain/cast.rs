//! Rays through a terrain: each layer answers in its own coordinates, and the nearest answer wins.

use super::border::Border;
use super::layer::Layer;
use super::placement::Frame;
use super::selection::Layers;
use super::shape::BroadPhase;
use crate::batch::{Hit, Ray, Status};
use crate::geometry::ray::Line;
use crate::geometry::sphere::Sphere;
use crate::math::widen;
use crate::simd::{Floats, Scalar, Simd};

/// The ray must be valid in each of these, with no radius.
impl<'a> Layers<'a> {
    /// With `any`, only the status is right.
    pub(crate) fn first_hit(self, broad: &dyn BroadPhase, ray: &Ray, any: bool) -> Hit {
        let mut best = Hit::MISS;
        self.along(broad, Sphere::along(ray), |layer| {
            if let Some(line) = self.line(broad, layer, ray) {
                self.cast_in_layer(broad, layer, (ray, &line), any, &mut best);
            }
            if any && best.status == Status::Hit { -1.0 } else { best.distance.into() }
        });
        best
    }

    /// Improves on the best hit with one layer's. The line is the ray in its coordinates.
    #[inline]
    pub(super) fn cast_in_layer(
        self,
        broad: &dyn BroadPhase,
        layer: &'a Layer,
        (ray, line): (&Ray, &Line),
        any: bool,
        best: &mut Hit,
    ) {
        if any && layer.shape().blocks(broad, line) {
            best.status = Status::Hit;
            return;
        }
        let own =
            (!any).then(|| layer.shape().first_hit(broad, line)).filter(|own| own.status == Status::Hit);
        self.keep_nearest(broad, layer, (ray, line), own, best);
    }

    /// Improves on the best hit with the one on a layer's `own` ground, and those on its seams.
    #[inline]
    pub(super) fn keep_nearest(
        self,
        broad: &dyn BroadPhase,
        layer: &'a Layer,
        (ray, line): (&Ray, &Line),
        own: Option<Hit>,
        best: &mut Hit,
    ) {
        let mut offer = |own: Hit| {
            let hit =
                Some(own).filter(|own| own.distance <= best.distance).map(|own| layer.ray_hit(ray, own));
            *best = hit.filter(|hit| self.is_before(broad, hit, best)).unwrap_or(*best);
        };
        own.into_iter().for_each(&mut offer);
        self.seam_hits(broad, layer, (ray, line), &mut offer);
    }

    /// The order of hits: by distance, then as one grid would order its triangles, then by the order of adding.
    #[inline]
    pub(super) fn is_before(self, broad: &dyn BroadPhase, hit: &Hit, other: &Hit) -> bool {
        if hit.distance != other.distance {
            return hit.distance < other.distance;
        }
        let rank = |hit: &Hit| match self.terrain.layer(hit.layer) {
            Ok(layer) => self.seam_rank(broad, layer, (hit.point, hit.triangle), hit.distance == 0.0),
            Err(_) => u8::MAX,
        };
        (rank(hit), hit.layer) < (rank(other), other.layer)
    }

    /// On a seam, one grid would report the earlier row and column; but for a `buried` start the later, as a
    /// height query does. This is a tile's place in that order, and 0 away from seams.
    #[cold]
    pub(super) fn seam_rank(
        self,
        broad: &dyn BroadPhase,
        layer: &'a Layer,
        (point, triangle): ([f32; 3], u32),
        buried: bool,
    ) -> u8 {
        let plan = [point[0], point[2]];
        let grids = self.grids_near(broad, plan);
        if buried {
            return layer.yields_at(plan, grids).into();
        }
        let own = layer.frame.own_exact(widen(point));
        let adjoined = |border: &Border<'a>| {
            border.excess(own).abs() <= border.margin()
                && border.facing(widen(point), grids.clone()).next().is_some()
        };
        let Some(Border { grid, .. }) = layer.borders().find(adjoined) else { return 0 };
        let cell: [usize; 2] = grid.cell_of(triangle).into();
        let starts_here =
            |axis: usize| own[2 * axis] as f32 <= grid.axes()[axis].line(cell[axis]) + layer.margins[axis];
        2 * u8::from(starts_here(1)) + u8::from(starts_here(0))
    }

    /// Where a point of the world is in a layer's own plan. One in a gap between tiles lands on the border.
    #[inline]
    pub(super) fn own_start(self, broad: &dyn BroadPhase, layer: &'a Layer, point: [f32; 2]) -> [f32; 2] {
        let own = layer.frame.own_point(point);
        if layer.spans(own) || !layer.is_near(own) {
            return own;
        }
        layer.claim(point, self.grids_near(broad, point)).unwrap_or(own)
    }

    /// A ray in a layer's own coordinates, unless the ground is empty.
    #[inline]
    pub(super) fn line(self, broad: &dyn BroadPhase, layer: &'a Layer, ray: &Ray) -> Option<Line> {
        let ([x, mut y, z], frame) = (ray.origin, &layer.frame);
        let [x, z] = self.own_start(broad, layer, [x, z]);
        if frame.offset[1] != 0.0 || frame.scale != 1.0 {
            // At or under one of the ground's own heights exactly where the origin is at or under it in the world.
            let upside_down = Frame { offset: frame.offset.map(|part| -part), ..*frame }.splat(Scalar);
            y = -upside_down.own_ceiling(Scalar.splat(-y), frame.scale != 1.0).0;
        }
        let start = [x, y, z].map(|part| Scalar.splat(part).clamp(f32::MIN, f32::MAX).0);
        let turn =
            frame.is_turned().then_some((|direction| frame.own_direction(direction), frame.scale.into()));
        Some(Line::within_layer(
            ray,
            &layer.shape().bounds()?,
            (start, frame.own_exact(widen(ray.origin))),
            turn,
        ))
    }
}

impl Layer {
    /// True only if it is a grid, and a segment whose ends have been rounded passes over it and its seams.
    #[inline]
    pub(super) fn is_cleared_by(&self, segment: [[f32; 3]; 2]) -> bool {
        let (Some(grid), frame) = (self.grid(), &self.frame) else { return false };
        let (room, per_unit) = (self.margins[0] + self.margins[1], frame.scale.recip());
        let own = |[x, y, z]: [f32; 3]| {
            let [x, z] = frame.own_point([x, z]);
            [x, (y - frame.offset[1]) * per_unit, z]
        };
        let headroom = 2.0 * room + 8.0 * f32::EPSILON * frame.offset[1].abs() * per_unit;
        grid.is_cleared_by([own(segment[0]), own(segment[1])], room, headroom)
    }

    /// A hit in the ground's own coordinates, as the world sees it.
    #[inline]
    pub(super) fn world_hit(&self, hit: Hit) -> Hit {
        let normal = self.frame.world_direction(hit.normal);
        Hit { point: self.frame.world_point(hit.point), normal, layer: self.id, ..hit }
    }

    pub(super) fn ray_hit(&self, ray: &Ray, own: Hit) -> Hit {
        let (hit, buried) = (self.world_hit(own), own.distance == 0.0 && self.grid().is_some());
        if buried { Hit { point: ray.origin.map(|part| part + 0.0), ..hit } } else { hit }
    }
}
