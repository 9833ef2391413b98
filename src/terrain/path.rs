//! Finds the layers that a ray or a sphere may meet.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::bins::Bins;
use super::layer::Layer;
use super::plan::Rect;
use super::selection::Layers;
use super::shape::BroadPhase;
use crate::geometry::sphere::Sphere;
use crate::math::{greater, lesser, magnitude, widen};

/// Far more than the rounding of an f32, as a share of its size.
const ROUNDING: f64 = 1e-6;
/// A path is looked up in pieces that are this many bins long.
const BINS_A_PIECE: f64 = 3.0;

/// The path of a sphere, or of a ray, whose radius is zero. It is cut short as things are found.
struct Path {
    sphere: Sphere,
    per_unit: DVec3,
    /// The radius, and room for rounding and for the facets that stand for a bilinear patch.
    girth: f64,
}

impl<'a> Layers<'a> {
    /// Visits, once each and in no fixed order, the layers that a sphere may touch. `visit` gives the travel
    /// beyond which nothing is of interest any more, or a negative one to stop.
    pub(super) fn along(
        self,
        broad: &dyn BroadPhase,
        sphere: Sphere,
        mut visit: impl FnMut(&'a Layer) -> f64,
    ) {
        if !broad.culls_layers() {
            return self.iter().for_each(|layer| _ = visit(layer));
        }
        let index = &self.terrain.index;
        let mut path = Path::new(sphere);
        let Some(span) = path.within(&index.hull, [f64::NEG_INFINITY, f64::INFINITY]) else { return };
        let (whole, around) = (Path::new(sphere), path.rect(span));
        // Gives the travel that is still of interest.
        let mut offer = |slot: u32| {
            if let Some(layer) =
                self.get(slot).filter(|layer| path.may_touch(layer, &index.rects[slot as usize]))
            {
                path.sphere.length = lesser(visit(layer) * (1.0 + ROUNDING), path.sphere.length);
            }
            path.sphere.length
        };
        for tier in &index.tiers {
            if let Some((bins, pieces)) =
                tier.bins.as_ref().and_then(|bins| Some((bins, whole.pieces(bins, span, tier.slots.len())?)))
            {
                whole.walk(bins, &index.rects, span, pieces, &mut offer);
            } else {
                let near = tier.slots.iter().filter(|&&slot| index.rects[slot as usize].meets(&around));
                near.for_each(|&slot| _ = offer(slot));
            }
        }
    }

    /// The layers that a sphere may touch, in the order added.
    pub(super) fn along_in_order(
        self,
        broad: &dyn BroadPhase,
        sphere: Sphere,
    ) -> impl Iterator<Item = &'a Layer> + use<'a> {
        let all = !broad.culls_layers();
        let (path, rects) = (Path::new(sphere), &self.terrain.index.rects);
        self.iter().filter(move |layer| all || path.may_touch(layer, &rects[layer.slot as usize]))
    }
}

impl Path {
    fn new(sphere: Sphere) -> Self {
        let girth = 1.02 * sphere.radius + ROUNDING * magnitude(sphere.centre) + f64::from(f32::MIN_POSITIVE);
        Self { sphere, per_unit: sphere.direction.recip(), girth }
    }

    /// `rect` is the layer's in the index. All that is under a grid counts as in it.
    fn may_touch(&self, layer: &Layer, rect: &Rect) -> bool {
        let Some(bounds) = layer.shape().bounds() else { return false };
        let [low, high, offset] = [bounds.min[1], bounds.max[1], layer.offset[1]].map(f64::from);
        let room = ROUNDING * (low.abs() + high.abs() + offset.abs());
        let low = if layer.grid().is_some() { f64::NEG_INFINITY } else { low + offset - room };
        self.within(rect, [low, high + offset + room]).is_some()
    }

    /// The first and the last travel at which the sphere may be in a box.
    fn within(&self, rect: &Rect, [bottom, top]: [f64; 2]) -> Option<[f64; 2]> {
        let [low, high] = [rect.min, rect.max].map(|[x, z]| widen([x, 0.0, z]));
        let room = self.girth + ROUNDING * (magnitude(low) + magnitude(high));
        let (low, high) =
            (low.with_y(bottom) - self.sphere.centre - room, high.with_y(top) - self.sphere.centre + room);
        let [mut enter, mut leave] = [0.0, self.sphere.length];
        for axis in 0..3 {
            if self.sphere.direction[axis] != 0.0 {
                let (a, b) = (low[axis] * self.per_unit[axis], high[axis] * self.per_unit[axis]);
                (enter, leave) = (greater(lesser(a, b), enter), lesser(greater(a, b), leave));
            } else if low[axis] > 0.0 || high[axis] < 0.0 {
                return None;
            }
        }
        (enter <= leave).then_some([enter, leave])
    }

    /// The plan of the path between two travels.
    fn rect(&self, span: [f64; 2]) -> Rect {
        let [from, to] = span.map(|travel| self.sphere.centre.xz() + self.sphere.direction.xz() * travel);
        let room = self.girth + ROUNDING * (from.abs() + to.abs());
        let [min, max] = [from.min(to) - room, from.max(to) + room].map(|at: DVec2| at.as_vec2().into());
        Rect { min, max }
    }

    /// How many pieces to look a span up in, unless it is quicker to test all of the tier's layers.
    fn pieces(&self, bins: &Bins, [from, to]: [f64; 2], layers: usize) -> Option<u32> {
        let run = self.sphere.direction.xz().abs().max_element() * (to - from);
        let pieces = lesser(run * bins.scale() / BINS_A_PIECE + 1.0, u32::MAX.into()) as u32;
        let each = bins.count_under(&self.rect([to - (to - from) / f64::from(pieces), to]));
        (each.saturating_mul(pieces as usize) < layers).then_some(pieces)
    }

    /// Offers each slot listed along a span, at the first piece that meets its rectangle.
    fn walk(
        &self,
        bins: &Bins,
        rects: &[Rect],
        [from, to]: [f64; 2],
        pieces: u32,
        offer: &mut impl FnMut(u32) -> f64,
    ) {
        let travel = |piece: u32| from + (to - from) * f64::from(piece) / f64::from(pieces);
        let (mut before, mut wanted) = (Rect::EMPTY, to);
        for piece in 0..pieces {
            if travel(piece) > wanted {
                return;
            }
            let rect = self.rect([travel(piece), travel(piece + 1)]);
            bins.for_each_meeting(&rect, rects, |slot| {
                if !rects[slot as usize].meets(&before) {
                    wanted = offer(slot);
                }
            });
            before = rect;
        }
    }
}
