//! Points against tilted meshes: each pair's vertical line goes down its mesh's tree, which leaves a triangle or two. Those of
//! all the pairs are then placed and measured a vector at a time.

use super::order::wins;
use crate::batch::{Detail, SurfacePoint};
use crate::geometry::{PACKET, RayVector};
use crate::mesh::bvh::tree::Leaf;
use crate::mesh::bvh::visits::Room;
use crate::mesh::{Pose, Tilted, TriangleMesh};
use crate::simd::{Engine, Floats, Mask, Simd, dispatch, each, set_bits, step};
use crate::terrain::index::PairPacket;

const CANDIDATES: usize = 2 * PACKET;

/// The triangles that a packet's lines may meet, and the best ground of each pair so far.
struct Search<'a, 'b> {
    engine: Engine,
    packet: &'b PairPacket<'a>,
    lines: &'b [[f32; 4]],
    meshes: [&'a TriangleMesh; PACKET],
    /// For the pairs that have a bit in `posed`: the pose; and the point from the offset, with its ceiling.
    poses: [Pose; PACKET],
    places: [[f32; 4]; PACKET],
    posed: u32,
    /// The pair's row and the triangle.
    candidates: [[u32; CANDIDATES]; 2],
    len: usize,
    found: &'b mut [SurfacePoint; PACKET],
    hits: u32,
}

impl PairPacket<'_> {
    /// Writes each pair's best ground within its span of heights, and gives a bit for each that has any. It may also be outside
    /// the span. A line is a lane's x, z, floor and ceiling.
    pub(super) fn sample_tilted(
        &self,
        engine: Engine,
        (lines, detail): (&[[f32; 4]], Detail),
        (found, room): (&mut [SurfacePoint; PACKET], &mut Room),
    ) -> u32 {
        let Some(first) = self.layers[0].mesh() else { return 0 };
        let mut search = Search {
            engine,
            packet: self,
            lines,
            meshes: [first; PACKET],
            poses: [Pose::default(); PACKET],
            places: [[0.0; 4]; PACKET],
            posed: 0,
            candidates: [[0; CANDIDATES]; 2],
            len: 0,
            found,
            hits: 0,
        };
        let in_leaf = &mut |row, leaf: &Leaf, slots| {
            set_bits(slots).for_each(|slot| search.add(row, leaf.triangles[slot]));
            f32::INFINITY
        };
        let unfiltered = dispatch!(engine, |s| self.search_trees(
            s,
            (first, room),
            #[inline(always)]
            |at| {
                let (lanes, top, zero) =
                    (s.load_int(&self.lanes, at), s.load(&self.spans[0], at), s.splat(0.0));
                let [x, z, ..] = s.gather_quads(lines.as_flattened(), lanes << 2);
                RayVector {
                    origin: [x, top, z],
                    direction: [zero, s.splat(-1.0), zero],
                    length: top - s.load(&self.spans[1], at),
                    radius: zero,
                }
            },
            (in_leaf, false)
        ));
        for row in set_bits(unfiltered) {
            let count = self.layers[row].mesh().map_or(0, |mesh| mesh.records.len() as u32);
            (0..count).for_each(|triangle| search.add(row, triangle));
        }
        search.measure();
        for row in set_bits(search.hits).filter(|_| detail == Detail::Smooth) {
            let ([x, z, ..], ground) = (search.places[row], &mut search.found[row]);
            if let Some(slopes) =
                self.layers[row].as_tilted().and_then(|mesh| mesh.smooth_slopes(ground.triangle, [x, z]))
            {
                [ground.slope_x, ground.slope_z] = slopes;
            }
        }
        search.hits
    }
}

impl Search<'_, '_> {
    #[inline(always)]
    fn add(&mut self, row: usize, triangle: u32) {
        let [rows, triangles] = &mut self.candidates;
        (rows[self.len], triangles[self.len], self.len) = (row as u32, triangle, self.len + 1);
        if self.len == CANDIDATES {
            self.measure();
        }
    }

    /// Empties the list of candidates.
    #[inline(never)]
    fn measure(&mut self) {
        let len = std::mem::take(&mut self.len);
        let wanted = self.candidates[0][..len].iter().fold(0, |rows, row| rows | 1 << row);
        for row in set_bits(wanted & !self.posed) {
            let Some(tilted) = self.packet.layers[row].as_tilted() else { continue };
            let [x, z, _, ceiling] = self.lines[self.packet.lanes[row] as usize];
            (self.meshes[row], self.poses[row]) = (tilted.mesh, tilted.pose());
            self.places[row] = [x - tilted.offset[0], z - tilted.offset[2], ceiling, 0.0];
            self.found[row] = SurfacePoint::NONE;
        }
        self.posed |= wanted;
        dispatch!(self.engine, |s| for at in s.vectors(len) {
            let [rows, triangles] = &self.candidates;
            let (rows, triangles, live) = (s.load_int(rows, at), s.load_int(triangles, at), s.live(at, len));
            let poses = s.gather_records(self.poses.as_flattened().as_flattened(), rows * 12);
            let [x, z, ..] = s.gather_quads(self.places.as_flattened(), rows << 2);
            let (height, slopes, is_doubtful) =
                step!(s, Tilted::grounds(s, (each(&self.meshes), rows), (triangles, poses), [x, z]));
            let (heights, x, z) = (s.spill(height), s.spill(slopes.x), s.spill(slopes.z));
            for lane in set_bits((live & !is_doubtful & height.is_number()).bits()) {
                let triangle = self.candidates[1][at + lane];
                self.offer(
                    at + lane,
                    SurfacePoint { height: heights[lane], slope_x: x[lane], slope_z: z[lane], triangle },
                );
            }
            set_bits((live & is_doubtful).bits()).for_each(|lane| self.settle(at + lane));
        });
    }

    #[inline(never)]
    fn settle(&mut self, candidate: usize) {
        let [row, triangle] = self.candidates.each_ref().map(|column| column[candidate]);
        let ([x, z, ..], tilted) = (self.places[row as usize], self.packet.layers[row as usize].as_tilted());
        if let Some(ground) = tilted.and_then(|tilted| tilted.ground_in(triangle, [x, z])) {
            self.offer(candidate, ground);
        }
    }

    #[inline(always)]
    fn offer(&mut self, candidate: usize, ground: SurfacePoint) {
        let row = self.candidates[0][candidate] as usize % PACKET;
        let best = &mut self.found[row];
        if wins(ground.height, best.height, self.places[row][2], || [ground.triangle, best.triangle]) {
            (*best, self.hits) = (ground, self.hits | 1 << row);
        }
    }
}
