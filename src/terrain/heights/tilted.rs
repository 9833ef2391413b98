//! Points against tilted meshes: each pair's vertical line goes down its mesh's tree, which leaves a triangle or two.

use super::order::wins;
use crate::batch::{Detail, Points, SurfacePoint};
use crate::geometry::{PACKET, RayVector};
use crate::mesh::bvh::tree::Leaf;
use crate::mesh::bvh::visits::Room;
use crate::simd::{Engine, Simd, dispatch, set_bits};
use crate::terrain::index::PairPacket;

impl PairPacket<'_> {
    /// Each pair's best ground within its span of heights, and a bit for each that has any. It may also be outside the span.
    pub(super) fn sample_tilted(
        &self,
        engine: Engine,
        points: &Points<'_>,
        room: &mut Room,
    ) -> ([SurfacePoint; PACKET], u32) {
        let (mut found, mut hits) = ([SurfacePoint::NONE; PACKET], 0);
        let Some(first) = self.layers[0].mesh() else { return (found, hits) };
        let mut exact = |row: usize, triangles: &mut dyn Iterator<Item = u32>| {
            let (Some(tilted), lane, best) =
                (self.layers[row].as_tilted(), self.lanes[row] as usize, &mut found[row])
            else {
                return;
            };
            let point = [points.x[lane] - tilted.offset[0], points.z[lane] - tilted.offset[2]];
            let ceiling = points.ceiling.map_or(f32::INFINITY, |ceiling| ceiling[lane]);
            for ground in triangles.filter_map(|triangle| tilted.ground_in(triangle, point)) {
                if wins(ground.height, best.height, ceiling, || [ground.triangle, best.triangle]) {
                    hits |= 1 << row;
                    let smooth = (points.detail == Detail::Smooth)
                        .then(|| tilted.smooth_slopes(ground.triangle, point));
                    *best = smooth.flatten().map_or(ground, |[slope_x, slope_z]| SurfacePoint {
                        slope_x,
                        slope_z,
                        ..ground
                    });
                }
            }
        };
        let in_leaf = &mut |row, leaf: &Leaf, slots| {
            exact(row, &mut set_bits(slots).map(|slot| leaf.triangles[slot]));
            f32::INFINITY
        };
        let unfiltered = dispatch!(engine, |s| self.search_trees(
            s,
            (first, room),
            #[inline(always)]
            |at| {
                let (lanes, top, zero) =
                    (s.load_int(&self.lanes, at), s.load(&self.spans[0], at), s.splat(0.0));
                let origin = [s.gather(points.x, lanes), top, s.gather(points.z, lanes)];
                RayVector {
                    origin,
                    direction: [zero, s.splat(-1.0), zero],
                    length: top - s.load(&self.spans[1], at),
                    radius: zero,
                }
            },
            in_leaf
        ));
        for row in set_bits(unfiltered) {
            exact(row, &mut (0..self.layers[row].mesh().map_or(0, |mesh| mesh.records.len() as u32)));
        }
        (found, hits)
    }
}
