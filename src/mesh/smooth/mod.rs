//! Smooth normals on a mesh: a normal for each corner of each floor, and their blend at a point.

pub(super) mod corners;
mod weld;

use super::record::Record;
use super::storage::TriangleMesh;
use crate::batch::{Found, Points, SurfacePoint};
use crate::math::Slopes;
use crate::math::orient::Offset;
use crate::simd::{Engine, Floats, Ints, MAX_WIDTH, Mask, Scalar, Simd, dispatch, set_bits};

/// A triangle's floats among the corner slopes: along x and z at each corner, in its record's order.
const FLOATS: usize = 6;
/// After the last triangle's, so that they can be read as two quads.
const PADDING: usize = 2;

impl TriangleMesh {
    /// Whether the mesh answers [`Normals::Smooth`](crate::Normals::Smooth); see
    /// [`smooth_normals`](crate::TriangleMeshBuilder::smooth_normals).
    pub fn has_smooth_normals(&self) -> bool {
        !self.corner_slopes.is_empty()
    }

    /// The slopes along x and z at a floor's corners. The mesh must have smooth normals.
    pub(crate) fn slopes_at_corners(&self, triangle: u32) -> [[f32; 2]; 3] {
        let own = &self.corner_slopes[triangle as usize * FLOATS..];
        [0, 2, 4].map(|at| [own[at], own[at + 1]])
    }

    /// Replaces the slopes that were found with smooth ones, which the mesh must have.
    pub(crate) fn smooth(&self, engine: Engine, points: &Points<'_>, found: &mut Found<'_>) {
        let len = points.x.len();
        dispatch!(engine, |s| for at in s.vectors(len) {
            let ground = s.load(found.height, at).is_number() & s.live(at, len);
            if ground.any() {
                let triangle = ground.select(s.load_int(found.triangle, at), 0);
                let slopes =
                    self.smooth_slopes(s, [s.load(points.x, at), s.load(points.z, at)], triangle, ground);
                s.store(found.slope_x, at, slopes.x);
                s.store(found.slope_z, at, slopes.z);
            }
        });
    }

    /// [`smooth`](Self::smooth) for one point.
    pub(crate) fn smooth_one(&self, x: f32, z: f32, spot: SurfacePoint) -> SurfacePoint {
        let s = Scalar;
        let Slopes { x, z } =
            self.smooth_slopes(s, [s.splat(x), s.splat(z)], s.splat_int(spot.triangle), s.mask(1));
        SurfacePoint { slope_x: x.0, slope_z: z.0, ..spot }
    }

    #[inline(always)]
    fn smooth_slopes<S: Simd>(&self, s: S, point: [S::F; 2], triangle: S::I, live: S::M) -> Slopes<S::F> {
        let [[ax, az, bx, bz], [cx, cz, ..], [.., tag]] =
            s.gather_records(self.floats(), triangle * Record::FLOATS);
        let (a, b) = (Offset::between(point, [ax, az]), Offset::between(point, [bx, bz]));
        let c = Offset::between(point, [cx, cz]);
        let (on_a, on_b, on_c) = (b.cross(c).value, c.cross(a).value, a.cross(b).value);
        let per_area = s.splat(1.0) / (on_a + on_b + on_c);
        let mut shares = [on_a * per_area, on_b * per_area, on_c * per_area];
        let slivers = (live & tag.to_bits().has(Record::SLIVER)).bits();
        if slivers != 0 {
            let exact =
                self.sliver_shares(slivers, s.spill_int(triangle), [s.spill(point[0]), s.spill(point[1])]);
            for (share, exact) in shares.iter_mut().zip(&exact) {
                *share = s.mask(slivers).select(s.load(exact, 0), *share);
            }
        }

        let [[ax, az, bx, bz], [cx, cz, ..]] =
            s.gather_records(&self.corner_slopes, triangle * FLOATS as u32);
        let (a, b) = (Slopes { x: ax, z: az }.normal(), Slopes { x: bx, z: bz }.normal());
        let mut normal = Slopes { x: cx, z: cz }.normal();
        for axis in 0..3 {
            normal[axis] = a[axis] * shares[0] + b[axis] * shares[1] + normal[axis] * shares[2];
        }
        Slopes::of_normal(normal)
    }

    #[cold]
    #[inline(never)]
    fn sliver_shares(
        &self,
        lanes: u32,
        triangles: [u32; MAX_WIDTH],
        [x, z]: [[f32; MAX_WIDTH]; 2],
    ) -> [[f32; MAX_WIDTH]; 3] {
        let mut shares = [[0.0; MAX_WIDTH]; 3];
        for lane in set_bits(lanes) {
            let weights = self.records[triangles[lane] as usize].exact_weights([x[lane], z[lane]]);
            for (share, weight) in shares.iter_mut().zip(weights) {
                share[lane] = (weight / (weights[0] + weights[1] + weights[2])) as f32;
            }
        }
        shares
    }
}
