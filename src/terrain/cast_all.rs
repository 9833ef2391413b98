//! All of a ray's hits on a terrain, in order, with a seam counted once.
//!
//! Layers are met in no fixed order, so hits are sorted first, a page at a time on the stack, and merged after.

use super::selection::Layers;
use super::shape::BroadPhase;
use crate::batch::{Hit, Ray};
use crate::geometry::sphere::Sphere;
use crate::math::widen;

const PAGE: usize = 32;

/// A hit, and its number among those of its layer, which tells it from another at the same distance.
type Numbered = (Hit, u32);

impl Layers<'_> {
    /// Writes the nearest hits of a valid ray with no radius, and gives their count.
    pub(crate) fn nearest_hits(self, broad: &dyn BroadPhase, ray: &Ray, hits: &mut [Hit]) -> usize {
        let (mut page, mut passed, mut count) = ([(Hit::MISS, 0); PAGE], None, 0);
        let page = &mut page[..PAGE.min(hits.len())];
        loop {
            let len = self.next_page(broad, ray, passed, page);
            for (hit, _) in &page[..len] {
                if !hits[..count].last().is_some_and(|earlier| self.share_seam(broad, ray, earlier, hit)) {
                    hits[count] = *hit;
                    count += 1;
                }
                if count == hits.len() {
                    return count;
                }
            }
            if len < page.len() {
                return count;
            }
            passed = page.last().copied();
        }
    }

    /// Fills the page with the hits that come after `passed`, by insertion sort, and gives their count.
    fn next_page(
        self,
        broad: &dyn BroadPhase,
        ray: &Ray,
        passed: Option<Numbered>,
        page: &mut [Numbered],
    ) -> usize {
        let is_before = |(a, a_number): &Numbered, (b, b_number): &Numbered| {
            if (a.distance, a.layer) == (b.distance, b.layer) {
                a_number < b_number
            } else {
                self.is_before(broad, a, b)
            }
        };
        let (room, mut len) = (page.len(), 0);
        self.along(broad, Sphere::along(ray), |layer| {
            if let Some(line) = self.line(broad, layer, ray) {
                // Says whether a later hit may still find room.
                let mut keep = |own: Hit, number: &mut u32| {
                    *number += 1;
                    let new = (layer.ray_hit(ray, own), *number);
                    let at = page[..len].iter().take_while(|kept| is_before(kept, &new)).count();
                    let known = page[..len].iter().any(|kept| (kept.0.layer, kept.1) == (layer.id, new.1));
                    if at < room && !known && passed.is_none_or(|passed| is_before(&passed, &new)) {
                        len = room.min(len + 1);
                        page[at..len].rotate_right(1);
                        page[at] = new;
                    }
                    at < room
                };
                let (mut own, mut on_seams) = (0, u32::MAX / 2);
                layer.shape().each_hit(broad, &line, room, &mut |hit| keep(hit, &mut own));
                self.seam_hits(broad, layer, (ray, &line), &mut |hit| _ = keep(hit, &mut on_seams));
            }
            if len == room { page[room - 1].0.distance.into() } else { f64::INFINITY }
        });
        len
    }

    /// Whether two hits are one crossing of a seam, which each tile and the seam itself may report. Between the
    /// two, the ray must stay within rounding of both surfaces.
    fn share_seam(self, broad: &dyn BroadPhase, ray: &Ray, earlier: &Hit, later: &Hit) -> bool {
        let tile = |hit: &Hit| {
            let layer = self.terrain.layer(hit.layer).ok()?;
            Some((layer, layer.grid()?.spacing().into_iter().fold(0.0, f32::max) * layer.frame.scale))
        };
        let (Some((a, cell_a)), Some((b, cell_b))) = (tile(earlier), tile(later)) else { return false };
        let blur =
            a.blur(earlier.point[1], 1.0) + b.blur(later.point[1], 1.0) + 4.0 * f32::EPSILON * later.distance;
        let (apart, direction) = (later.distance - earlier.distance, Sphere::along(ray).direction);
        let grazes = |hit: &Hit| apart * widen(hit.normal).dot(direction).abs() as f32 <= blur;
        if !(apart <= cell_a.min(cell_b) + blur && grazes(earlier) && grazes(later)) {
            return false;
        }
        // The seam lies between the two, or under one of them.
        let [from, to] = [earlier, later].map(|hit| widen(hit.point));
        [a, b].into_iter().flat_map(|layer| layer.borders()).any(|border| {
            let [first, last] = [from, to].map(|point| border.excess(border.layer.frame.own_exact(point)));
            let share = if first == last { 0.0 } else { (first / (first - last)).clamp(0.0, 1.0) };
            let point = from + (to - from) * share;
            let mut facing = border.facing(point, self.grids_near(broad, [point.x as f32, point.z as f32]));
            let other = if border.layer.id == a.id { b } else { a };
            // Tiles that touch only at a corner face each other too.
            (first + (last - first) * share).abs() <= border.margin()
                && facing.any(|(facing, _)| a.id == b.id || facing.layer.id == other.id)
        })
    }
}
