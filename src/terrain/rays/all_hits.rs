//! All of a ray's hits on a terrain, in order, with a seam counted once.
//!
//! Layers are met in no fixed order, so hits are sorted first, a page at a time on the stack, and merged after.

use crate::batch::{Hit, Ray};
use crate::geometry::Line;
use crate::math::widen;
use crate::shape::Midphase;
use crate::terrain::index::Kinds;
use crate::terrain::layers::selection::Layers;

const PAGE: usize = 32;

/// A hit, and its number among those of its layer, which tells it from another at the same distance.
type Numbered = (Hit, u32);

impl Layers<'_> {
    /// Writes the nearest hits of a valid ray with no radius, and gives their count.
    pub(crate) fn nearest_hits(self, midphase: &dyn Midphase, ray: &Ray, hits: &mut [Hit]) -> usize {
        let (mut page, mut passed, mut count) = ([(Hit::MISS, 0); PAGE], None, 0);
        let page = &mut page[..PAGE.min(hits.len())];
        loop {
            let len = self.next_page(midphase, ray, passed, page);
            for (hit, _) in &page[..len] {
                if !hits[..count].last().is_some_and(|earlier| self.share_seam(midphase, ray, earlier, hit)) {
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
        midphase: &dyn Midphase,
        ray: &Ray,
        passed: Option<Numbered>,
        page: &mut [Numbered],
    ) -> usize {
        let is_before = |(a, a_number): &Numbered, (b, b_number): &Numbered| {
            if (a.distance, a.layer) == (b.distance, b.layer) {
                a_number < b_number
            } else {
                self.is_before(midphase, a, b)
            }
        };
        let (room, mut len) = (page.len(), 0);
        self.along(midphase, Kinds::All, ray, |layer| {
            let mut line = Line::default();
            if self.set_line(midphase, layer, ray, &mut line) {
                self.find_shelter(midphase, layer, ray, &mut line);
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
                layer.shape().each_hit(midphase, &line, room, &mut |hit| keep(hit, &mut own));
                self.seam_hits(midphase, layer, (ray, &line), &mut |hit| _ = keep(hit, &mut on_seams));
            }
            if len == room { page[room - 1].0.distance } else { f32::INFINITY }
        });
        len
    }

    /// Whether two hits are one crossing of a seam, which each tile and the seam itself may report. Between the
    /// two, the ray must stay within rounding of both surfaces.
    fn share_seam(self, midphase: &dyn Midphase, ray: &Ray, earlier: &Hit, later: &Hit) -> bool {
        let tile = |hit: &Hit| {
            let layer = self.terrain.layer(hit.layer).ok()?;
            Some((layer, layer.grid()?.spacing().into_iter().fold(0.0, f32::max) * layer.transform.scale))
        };
        let (Some((a, cell_a)), Some((b, cell_b))) = (tile(earlier), tile(later)) else { return false };
        let height_tolerance = a.height_tolerance(earlier.point[1], 1.0)
            + b.height_tolerance(later.point[1], 1.0)
            + 4.0 * f32::EPSILON * later.distance;
        let (apart, direction) = (later.distance - earlier.distance, ray.path().normalize());
        let grazes = |hit: &Hit| apart * widen(hit.normal).dot(direction).abs() as f32 <= height_tolerance;
        if !(apart <= cell_a.min(cell_b) + height_tolerance && grazes(earlier) && grazes(later)) {
            return false;
        }
        // The seam lies between the two, or under one of them.
        let [from, to] = [earlier, later].map(|hit| widen(hit.point));
        [a, b].into_iter().flat_map(|layer| layer.borders()).any(|border| {
            let [first, last] =
                [from, to].map(|point| border.excess(border.layer.transform.own_exact(point)));
            let share = if first == last { 0.0 } else { (first / (first - last)).clamp(0.0, 1.0) };
            let point = from + (to - from) * share;
            let mut facing =
                border.facing(point, self.grids_near(midphase, [point.x as f32, point.z as f32]));
            let other = if border.layer.id == a.id { b } else { a };
            // Tiles that touch only at a corner face each other too.
            (first + (last - first) * share).abs() <= border.tolerance()
                && facing.any(|(facing, _)| a.id == b.id || facing.layer.id == other.id)
        })
    }
}
