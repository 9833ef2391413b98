//! Rays through a terrain: each layer answers in its own coordinates, and the nearest answer wins.

use super::layer::Layer;
use super::plan::greatest_within;
use super::selection::Layers;
use super::shape::BroadPhase;
use crate::batch::{Hit, Ray, Status};
use crate::geometry::ray::Line;
use crate::geometry::sphere::Sphere;
use crate::simd::{Scalar, Simd};

/// The ray must be valid in each of these, with no radius.
impl Layers<'_> {
    pub(crate) fn first_hit(self, broad: &dyn BroadPhase, ray: &Ray) -> Hit {
        let mut best = Hit::MISS;
        self.along(broad, Sphere::along(ray), |layer| {
            if let Some(line) = layer.line(ray) {
                let own = Some(layer.shape().first_hit(broad, &line)).filter(|hit| hit.status == Status::Hit);
                for hit in own.into_iter().chain(layer.seam_hits(&line)) {
                    if (hit.distance, layer.id) < (best.distance, best.layer) {
                        best = layer.ray_hit(ray, hit);
                    }
                }
            }
            best.distance.into()
        });
        best
    }

    pub(crate) fn blocks(self, broad: &dyn BroadPhase, ray: &Ray) -> bool {
        let mut blocked = false;
        self.along(broad, Sphere::along(ray), |layer| {
            let blocks = |line| layer.shape().blocks(broad, &line) || layer.seam_hits(&line).next().is_some();
            blocked |= layer.line(ray).is_some_and(blocks);
            if blocked { -1.0 } else { f64::INFINITY }
        });
        blocked
    }

    /// Writes the nearest hits, and gives their count.
    pub(crate) fn nearest_hits(self, broad: &dyn BroadPhase, ray: &Ray, hits: &mut [Hit]) -> usize {
        let (room, mut count) = (hits.len(), 0);
        for layer in self.along_in_order(broad, Sphere::along(ray)) {
            let Some(line) = layer.line(ray) else { continue };
            let mut keep = |hit| self.keep(layer.ray_hit(ray, hit), hits, &mut count);
            layer.shape().each_hit(broad, &line, room, &mut keep);
            layer.seam_hits(&line).for_each(|hit| _ = keep(hit));
        }
        count
    }

    /// Sorts a hit into the first `count`, and says whether a later one may still find room.
    fn keep(self, hit: Hit, hits: &mut [Hit], count: &mut usize) -> bool {
        let at = hits[..*count].partition_point(|kept| kept.distance <= hit.distance);
        if at == hits.len() {
            return false;
        }
        // Tiles that adjoin each report a ray that meets their seam. The earliest stands for all.
        if hits[..at].last().is_some_and(|earlier| self.share_seam(earlier, &hit)) {
            return true;
        }
        if !hits[at..*count].first().is_some_and(|later| self.share_seam(&hit, later)) {
            *count = hits.len().min(*count + 1);
            hits[at..*count].rotate_right(1);
        }
        hits[at] = hit;
        true
    }

    fn share_seam(self, earlier: &Hit, later: &Hit) -> bool {
        let grid = |hit: &Hit| self.terrain.layer(hit.layer).ok().filter(|layer| layer.grid().is_some());
        let (Some(a), Some(b)) = (grid(earlier), grid(later)) else { return false };
        let blur: f32 = [a.slack(), b.slack(), a.seams, b.seams].as_flattened().iter().sum();
        later.distance - earlier.distance <= 4.0 * (blur + f32::EPSILON * later.distance)
            && (a.is_near_seam(earlier.point, blur) || b.is_near_seam(later.point, blur))
    }
}

impl Layer {
    /// A ray in the ground's own coordinates, unless the ground is empty.
    fn line(&self, ray: &Ray) -> Option<Line> {
        let [x, y, z] = ray.origin.map(|part| Scalar.splat(part));
        let [x, z] = self.local_plan([x, z]);
        // At or under one of the ground's own heights exactly where the origin is at or under it in the
        // world.
        let y = -greatest_within(-y, -self.offset[1]);
        Some(Line::within_layer(ray, &self.shape().bounds()?, [x.0, y.0, z.0], self.offset))
    }

    fn ray_hit(&self, ray: &Ray, hit: Hit) -> Hit {
        let buried = hit.distance == 0.0 && self.grid().is_some();
        let point = if buried { ray.origin.map(|part| part + 0.0) } else { self.to_world(hit.point) };
        Hit { point, layer: self.id, ..hit }
    }
}
