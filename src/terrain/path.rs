//! Finds the layers that a ray or a sphere may meet, by marching along the pages, nearest first.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::index::{Extent, Tier};
use super::layer::Layer;
use super::plan::Rect;
use super::selection::Layers;
use super::shape::BroadPhase;
use crate::geometry::sphere::Sphere;
use crate::math::{greater, lesser, magnitude, widen};

/// Far more than the rounding of an f32, as a share of its size.
const ROUNDING: f64 = 1e-6;

/// The path of a sphere, or of a ray, whose radius is zero. It is cut short as things are found.
struct Path {
    sphere: Sphere,
    per_unit: DVec3,
    /// The radius, and room for rounding and for the facets that stand for a bilinear patch.
    girth: f64,
    /// A mailbox: the slots that were offered lately, by their low bits, as several pages may list one.
    offered: [u32; 16],
}

impl<'a> Layers<'a> {
    /// Visits the layers that a sphere may touch, roughly nearest first, and a few of them twice. `visit` gives
    /// the travel beyond which nothing is of interest any more, or a negative one to stop.
    #[inline]
    pub(super) fn along(
        self,
        broad: &dyn BroadPhase,
        sphere: Sphere,
        mut visit: impl FnMut(&'a Layer) -> f64,
    ) {
        if !broad.culls_layers() {
            return self.iter().for_each(|layer| _ = visit(layer));
        }
        let (index, mut path) = (&self.terrain.index, Path::new(sphere));
        for tier in &index.tiers {
            path.march(tier, &index.extents, &mut |slot| self.get(slot).map_or(f64::INFINITY, &mut visit));
        }
    }

    /// The grids that may be at a point.
    pub(super) fn grids_near(
        self,
        broad: &dyn BroadPhase,
        point: [f32; 2],
    ) -> impl Iterator<Item = &'a Layer> + Clone + use<'a> {
        let (listed, all) = if broad.culls_layers() {
            (Some(self.grids_at(point)), None)
        } else {
            (None, Some(self.iter().filter(|layer| layer.grid().is_some())))
        };
        listed.into_iter().flatten().chain(all.into_iter().flatten())
    }
}

impl Path {
    fn new(sphere: Sphere) -> Self {
        let girth = 1.02 * sphere.radius + ROUNDING * magnitude(sphere.centre) + f64::from(f32::MIN_POSITIVE);
        Self { sphere, per_unit: sphere.direction.recip(), girth, offered: [0; 16] }
    }

    /// Looks the path up a pitch at a time. Once that has cost as much as testing all of the tier's layers would,
    /// as it does between islands far apart, it tests them all.
    fn march(&mut self, tier: &Tier, extents: &[Extent], visit: &mut dyn FnMut(u32) -> f64) {
        if let Some(pages) = &tier.pages {
            let Some([mut from, to]) = self.within(&tier.hull) else { return };
            let stride = f64::from(pages.layout.pitch()) * self.per_unit.xz().abs().min_element();
            let mut budget = 2 * tier.slots.len();
            loop {
                let next = lesser(from + stride, lesser(to, self.sphere.length));
                let rect = self.rect([from, next]);
                let Some(left) = budget.checked_sub(pages.layout.count_under(&rect).max(1)) else { break };
                pages.for_each_under(&rect, |slot| {
                    if extents[slot as usize].rect.meets(&rect) {
                        self.offer(slot, extents, visit);
                    }
                });
                if next >= lesser(to, self.sphere.length) {
                    return;
                }
                (from, budget) = (next, left);
            }
        }
        let around = self.rect([0.0, self.sphere.length]);
        for &slot in tier.slots.iter().filter(|&&slot| extents[slot as usize].rect.meets(&around)) {
            self.offer(slot, extents, visit);
        }
    }

    #[inline]
    fn offer(&mut self, slot: u32, extents: &[Extent], visit: &mut dyn FnMut(u32) -> f64) {
        // Tiles a power of two apart are common, so the high bits are mixed in.
        let mailbox = &mut self.offered[(slot.wrapping_mul(0x9e37_79b9) >> 28) as usize];
        if std::mem::replace(mailbox, slot) != slot && self.within(&extents[slot as usize]).is_some() {
            self.sphere.length = lesser(visit(slot) * (1.0 + ROUNDING), self.sphere.length);
        }
    }

    /// The first and the last travel at which the sphere may be in a box.
    #[inline]
    fn within(&self, &Extent { rect, bottom, top, .. }: &Extent) -> Option<[f64; 2]> {
        let [low, high] = [rect.min, rect.max].map(|[x, z]| widen([x, 0.0, z]));
        let room = self.girth + ROUNDING * (magnitude(low) + magnitude(high) + f64::from(top.abs()));
        let low = low.with_y(bottom.into()) - self.sphere.centre - room;
        let high = high.with_y(top.into()) - self.sphere.centre + room;
        let [mut enter, mut leave] = [0.0, self.sphere.length];
        for axis in 0..3 {
            if self.sphere.direction[axis] != 0.0 {
                let (a, b) = (low[axis] * self.per_unit[axis], high[axis] * self.per_unit[axis]);
                (enter, leave) = (greater(lesser(a, b), enter), lesser(greater(a, b), leave));
            } else if low[axis] > 0.0 || high[axis] < 0.0 {
                return None;
            }
        }
        (enter <= leave && bottom <= top).then_some([enter, leave])
    }

    /// The plan of the path between two travels.
    #[inline]
    fn rect(&self, span: [f64; 2]) -> Rect {
        let [from, to] = span.map(|travel| self.sphere.centre.xz() + self.sphere.direction.xz() * travel);
        let room = self.girth + ROUNDING * (from.abs() + to.abs());
        let [min, max] = [from.min(to) - room, from.max(to) + room].map(|at: DVec2| at.as_vec2().into());
        Rect { min, max }
    }
}
