//! The surface kernel: points against a mesh, a block at a time or one alone.
//!
//! 1. Find each point's bin in the plan index.
//! 2. If the mesh has a hint table, test the one triangle that it names. That answers most points.
//! 3. Search the bins' lists for the others.
//! 4. Blend the corners' normals, if smooth ones are wanted.

use super::barycentric::{clamp_height, height_in};
use super::index::{NO_HINT, PlanIndex, bin, hinted_triangle};
use super::inside::Edges;
use super::record::Record;
use super::search::{Open, Wanted};
use super::storage::TriangleMesh;
use crate::batch::{BLOCK, Detail, Found, Points, SurfacePoint};
use crate::simd::{
    Engine, Floats, Ints, Lookups, MAX_WIDTH, Mask, NAN, Owners, Queue, SMALL, Scalar, Scratch, Simd,
    dispatch, each, prefetch, step, touch_each,
};

/// A mesh whose records take more bytes is worth its hints, and prefetches.
const LARGE: usize = 128 << 10;

/// The most points that go through the kernel together, each with its own mesh.
pub(crate) const PAIRS: usize = 64;

impl TriangleMesh {
    pub(crate) fn sample_block(&self, engine: Engine, points: &Points<'_>, found: &mut Found<'_>) {
        dispatch!(engine, |s| self.surface::<_, { BLOCK + MAX_WIDTH }>(s, points, found));
    }

    /// [`sample_block`](Self::sample_block) with another mesh in each lane, and no hints.
    pub(crate) fn sample_pairs(
        engine: Engine,
        meshes: &[&Self; PAIRS],
        points: &Points<'_>,
        wanted: Wanted<'_>,
        found: &mut Found<'_>,
    ) {
        let (len, mut room) = (points.x.len(), Scratch::<1, PAIRS>::new());
        let [bins] = room.integers(len);
        let far = size_of_val(&meshes[0].records[..]) > LARGE;
        if far && meshes[..len].iter().all(|&mesh| std::ptr::eq(mesh, meshes[0])) {
            // A kernel with less room spares the stack, and a small build cannot spare its bytes.
            return match SMALL {
                true => meshes[0].sample_block(engine, points, found),
                false => {
                    dispatch!(engine, |s| meshes[0].surface::<_, { PAIRS + MAX_WIDTH }>(s, points, found))
                }
            };
        }
        found.height[..len].fill(NAN);
        dispatch!(engine, |s| {
            for at in s.vectors(len) {
                let point = [s.load(points.x, at), s.load(points.z, at)];
                let bin = step!(s, PlanIndex::find_in_roots(s, (meshes, at), Self::index, point));
                s.store_int(bins, at, bin);
                if far {
                    each(meshes).prefetch(s, s.lane_numbers(at), |mesh| &mesh.index.bins, bin);
                }
            }
            let open = Open { lanes: None, bins, x: points.x, z: points.z };
            Self::search::<_, { PAIRS + MAX_WIDTH }>(s, (each(meshes), far), wanted, open, points, found);
            if points.detail == Detail::Smooth {
                step!(s, Self::smooth(s, each(meshes), points, found));
            }
        });
    }

    /// [`sample_block`](Self::sample_block) at width one. An infinite ceiling is none.
    pub(crate) fn sample_point(&self, x: f32, z: f32, ceiling: f32, detail: Detail) -> Option<SurfacePoint> {
        let ([mut height, mut slope_x, mut slope_z], mut triangle) = ([[0.0]; 3], [0]);
        let mut found = Found {
            height: &mut height,
            slope_x: &mut slope_x,
            slope_z: &mut slope_z,
            triangle: &mut triangle,
            layer: &mut [],
        };
        let points = Points { x: &[x], z: &[z], ceiling: Some(&[ceiling]), detail };
        self.surface::<_, 1>(Scalar, &points, &mut found);
        Some(found.get(0)).filter(|point| !point.height.is_nan())
    }

    /// `ROOM` is the most lanes that the queues can hold.
    #[inline(always)]
    fn surface<S: Simd, const ROOM: usize>(&self, s: S, points: &Points<'_>, found: &mut Found<'_>) {
        let len = points.x.len();
        if self.index.bins.is_empty() {
            return found.height[..len].fill(NAN);
        }
        let mut room = Scratch::<1, ROOM>::new();
        let mut room_for_missed = Scratch::<4, ROOM>::new();
        let [bins] = room.integers(len);
        step!(s, self.find_bins::<S, ROOM>(s, points, bins, found.triangle));
        let open = if self.index.hints.is_empty() {
            found.height[..len].fill(NAN);
            Open { lanes: None, bins, x: points.x, z: points.z }
        } else {
            let mut missed = Queue::new(room_for_missed.lanes((len + MAX_WIDTH).min(ROOM)));
            step!(s, self.try_hints::<S, ROOM>(s, points, bins, found, &mut missed));
            let (len, [lanes, bins, x, z]) = (missed.len, missed.into_columns());
            let (x, z) = (bytemuck::must_cast_slice(&x[..len]), bytemuck::must_cast_slice(z));
            Open { lanes: Some(lanes), bins, x, z }
        };
        if !open.x.is_empty() {
            Self::search::<S, ROOM>(
                s,
                (self, self.prefetches::<S, ROOM>()),
                Wanted::ALL,
                open,
                points,
                found,
            );
        }
        if points.detail == Detail::Smooth {
            step!(s, Self::smooth(s, self, points, found));
        }
    }

    #[inline(always)]
    fn find_bins<S: Simd, const ROOM: usize>(
        &self,
        s: S,
        points: &Points<'_>,
        bins: &mut [u32],
        parts: &mut [u32],
    ) {
        // Copied out of the loop by hand: the compiler cannot tell that its stores leave these alone.
        let (index, far, x, z) = (&self.index, self.prefetches::<S, ROOM>(), points.x, points.z);
        let (root, hints) = (index.root(s), &index.hints[..]);
        for at in s.vectors(x.len()) {
            let [bin, part] = index.find_bin(s, root, [s.load(x, at), s.load(z, at)]);
            s.store_int(bins, at, bin);
            if !hints.is_empty() {
                s.store_int(parts, at, part);
            }
            if ROOM > 1 {
                prefetch(x, at + BLOCK);
                prefetch(z, at + BLOCK);
            }
            if far && hints.is_empty() {
                s.prefetch(&index.bins, bin);
            } else if ROOM > 1 && size_of_val(hints) > S::NEAR_CACHE {
                s.prefetch(hints, bin);
            }
        }
    }

    /// Answers the lanes that are well inside their hinted triangles, and queues the lane, bin, x and z of
    /// the others. `found.triangle` comes holding each point's part of its bin.
    #[inline(always)]
    fn try_hints<S: Simd, const ROOM: usize>(
        &self,
        s: S,
        points: &Points<'_>,
        bins: &[u32],
        found: &mut Found<'_>,
        missed: &mut Queue<'_, 4>,
    ) {
        let (len, far) = (points.x.len(), self.prefetches::<S, ROOM>());
        if far {
            touch_each(bins.iter().take(len).map(|&bin| self.index.hints.get(bin as usize)?.first()));
        }
        let mut records = Lookups::<3, ROOM>::new(self.floats());
        for at in s.vectors(len) {
            let words =
                s.gather_quads(bytemuck::must_cast_slice(&self.index.hints), s.load_int(bins, at) << 2);
            let triangle = hinted_triangle(words, s.load_int(found.triangle, at));
            s.store_int(found.triangle, at, triangle);
            records.aim(s, at, triangle * Record::FLOATS);
            if far {
                records.prefetch_before(s, at);
            }
        }
        if far {
            records.touch(len);
        }
        for at in s.vectors(len) {
            let (point, bin) = ([s.load(points.x, at), s.load(points.z, at)], s.load_int(bins, at));
            let (mut right, mut height) = (!s.load_int(found.triangle, at).equals(NO_HINT), s.splat(NAN));
            if right.any() {
                let record @ [.., [_, slope_x, slope_z, _]] = records.read(s, at);
                let edges = Edges::new(point, record);
                right = right & edges.surely_inside() & !Record::are_slivers(record);
                height = clamp_height(record, height_in(record, edges.weights()));
                if let Some(ceiling) = points.ceiling {
                    // A hint names the highest floor. If that is overhead, it is the answer only if it is the
                    // only one.
                    let overhead = right & !height.le(s.load(ceiling, at));
                    if overhead.any() {
                        right = right & !(overhead & s.gather_int(&self.index.bins, bin).has(bin::STACK));
                    }
                }
                if points.detail != Detail::Height {
                    s.store(found.slope_x, at, slope_x);
                    s.store(found.slope_z, at, slope_z);
                }
            }
            s.store(found.height, at, right.select(height, NAN));
            let row = [s.lane_numbers(at), bin, point[0].to_bits(), point[1].to_bits()];
            missed.push(s, s.live(at, len) & !right & !bin.equals(0), row);
        }
        if far {
            touch_each(missed.rows(missed.len)[1].iter().map(|&bin| self.index.bins.get(bin as usize)));
            for at in s.vectors(missed.len) {
                s.prefetch(&self.index.bins, missed.read(s, at)[1]);
            }
        }
    }
}
