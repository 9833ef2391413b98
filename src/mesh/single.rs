//! One point against a mesh, without the set-up of a block.

use super::index::hints::NO_GUESS;
use super::index::{HEADER, bin, entry};
use super::sample::{next_header, outranks};
use super::storage::TriangleMesh;
use crate::batch::{Detail, SurfacePoint};
use crate::simd::{NAN, Scalar, Simd};

impl TriangleMesh {
    /// [`sample_block`](Self::sample_block) for one point, with face slopes. An infinite ceiling is none.
    pub(crate) fn sample_point(&self, x: f32, z: f32, ceiling: f32, detail: Detail) -> Option<SurfacePoint> {
        let point = self.search_one(x, z, ceiling)?;
        Some(if detail == Detail::Smooth { self.smooth_one(x, z, point) } else { point })
    }

    fn search_one(&self, x: f32, z: f32, ceiling: f32) -> Option<SurfacePoint> {
        if self.index.is_empty() {
            return None;
        }
        let (s, lists) = (Scalar, &self.index.lists);
        let point = [s.splat(x), s.splat(z)];
        let top = self.index.top_bin(point);
        if let Some(spot) = self.guess_one(point, top) {
            return Some(spot);
        }
        let own = self.index.descend(s, point, top).0;
        let (mut place, mut more, mut best) = ((own & bin::OFFSET) as usize, own != 0, (NAN, 0));
        while more {
            if own & bin::KIND == bin::STACK {
                if f32::from_bits(lists[place]) < best.0 && best.0 <= ceiling {
                    break;
                }
                place += HEADER as usize;
            }
            let end = next_header(s.splat_int(place as u32), s.splat_int(lists[place])).0 as usize;
            for triangle in lists[place..end].iter().map(|word| word & entry::TRIANGLE) {
                let contact = self.contact(s, point, s.splat_int(triangle), s.mask(1));
                if contact.inside.0 && outranks((contact.height.0, triangle), best, ceiling) {
                    best = (contact.height.0, triangle);
                }
                if contact.strictly.0 {
                    break;
                }
            }
            (place, more) = (end, lists[place] & entry::MORE != 0);
        }
        let (height, triangle) = best;
        let [slope_x, slope_z] = self.records[triangle as usize].slopes;
        (!height.is_nan()).then_some(SurfacePoint { height, slope_x, slope_z, triangle })
    }

    /// The answer, if the guide's guess is right. That waits for memory twice, where a search does thrice.
    #[inline(always)]
    fn guess_one(&self, point: [<Scalar as Simd>::F; 2], top: <Scalar as Simd>::I) -> Option<SurfacePoint> {
        let words = self.index.guide.get(top.0 as usize)?.map(|word| Scalar.splat(f32::from_bits(word)));
        let triangle = Some(self.index.guess(point, words)).filter(|triangle| triangle.0 != NO_GUESS)?;
        let contact = self.contact(Scalar, point, triangle, Scalar.mask(1));
        let [slope_x, slope_z] = self.records[triangle.0 as usize].slopes;
        contact.strictly.0.then_some(SurfacePoint {
            height: contact.height.0,
            slope_x,
            slope_z,
            triangle: triangle.0,
        })
    }
}
