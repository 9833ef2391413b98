//! One point against a terrain, and the rule that picks between layers.

use super::layer::Layer;
use super::selection::Layers;
use crate::batch::{Detail, SurfacePoint};
use crate::ids::LayerId;
use crate::simd::{Floats, Scalar, Simd};

/// Where a height is a better answer than the best so far: the highest at or below the ceiling; failing that,
/// the lowest. NaN is no answer.
#[inline(always)]
pub(super) fn beats<F: Floats>(height: F, best: F, ceiling: F) -> F::M {
    let has_floor = best.le(ceiling);
    (has_floor & height.gt(best) & height.le(ceiling)) | (!has_floor & height.is_number() & !height.ge(best))
}

/// [`beats`], with a tie going to the layer added first.
#[inline(always)]
pub(super) fn wins(height: f32, id: LayerId, best: f32, best_id: impl Fn() -> LayerId, ceiling: f32) -> bool {
    beats(Scalar.splat(height), Scalar.splat(best), Scalar.splat(ceiling)).0
        || (height == best && id < best_id())
}

impl Layers<'_> {
    /// [`sample_block`](Self::sample_block) for one point. An infinite ceiling is none.
    pub(crate) fn sample_point(self, x: f32, z: f32, ceiling: f32, detail: Detail) -> Option<SurfacePoint> {
        let point = [Scalar.splat(x), Scalar.splat(z)];
        let try_layer = |best: &mut Option<(SurfacePoint, LayerId)>, layer: &Layer| {
            let Some(spot) = layer.sample_point([x, z], ceiling, detail) else { return };
            if best.is_none_or(|(best, id)| wins(spot.height, layer.id, best.height, || id, ceiling)) {
                *best = Some((spot, layer.id));
            }
        };
        let mut best = None;
        self.terrain.index.for_each_at([x, z], |slot| {
            if let Some(layer) = self.get(slot).filter(|layer| layer.reaches([x, z])) {
                try_layer(&mut best, layer);
            }
        });
        if x.is_finite() && z.is_finite() && best.is_none_or(|(spot, _)| spot.height > ceiling) {
            let distances = || self.clamping().map(|layer| (layer, layer.reach.distance(point).0));
            let least = distances().map(|(_, distance)| distance).fold(f32::INFINITY, f32::min);
            for (layer, _) in distances().filter(|&(_, distance)| distance == least && least > 0.0) {
                try_layer(&mut best, layer);
            }
        }
        best.map(|(spot, _)| spot)
    }
}
