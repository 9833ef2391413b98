//! Blends the normals of a triangle's corners at a point.

use super::corners::FLOATS;
use crate::batch::{Found, Points};
use crate::math::Slopes;
use crate::mesh::inside::{Edges, by_exact_weights};
use crate::mesh::record::Record;
use crate::mesh::storage::TriangleMesh;
use crate::simd::{Floats, Mask, Owners, Simd};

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

    /// Replaces the slopes that were found with smooth ones, which the meshes must have.
    #[inline(always)]
    pub(in crate::mesh) fn smooth<'a, S: Simd>(
        s: S,
        meshes: impl Owners<'a, Self>,
        points: &Points<'_>,
        found: &mut Found<'_>,
    ) {
        let len = points.x.len();
        for at in s.vectors(len) {
            let ground = s.load(found.height, at).is_number() & s.live(at, len);
            if ground.any() {
                let triangle = ground.select(s.load_int(found.triangle, at), 0);
                let slopes = Self::smooth_slopes(
                    s,
                    (meshes, s.lane_numbers(at)),
                    [s.load(points.x, at), s.load(points.z, at)],
                    triangle,
                    ground,
                );
                s.store(found.slope_x, at, slopes.x);
                s.store(found.slope_z, at, slopes.z);
            }
        }
    }

    #[inline(always)]
    fn smooth_slopes<'a, S: Simd>(
        s: S,
        (meshes, lanes): (impl Owners<'a, Self>, S::I),
        point: [S::F; 2],
        triangle: S::I,
        live: S::M,
    ) -> Slopes<S::F> {
        let record = meshes.records(s, lanes, Self::floats, triangle * Record::FLOATS);
        let [on_a, on_b, on_c] = Edges::new(point, record).weights();
        let per_area = s.splat(1.0) / (on_a + on_b + on_c);
        let mut shares = [on_a * per_area, on_b * per_area, on_c * per_area];
        let slivers = live & Record::are_slivers(record);
        if slivers.any() {
            let exact = by_exact_weights(s, (meshes, lanes), point, triangle, slivers, |_, [a, b, c]| {
                [a, b, c].map(|weight| (weight / (a + b + c)) as f32)
            });
            for (share, exact) in shares.iter_mut().zip(exact) {
                *share = slivers.select(exact, *share);
            }
        }

        let [[ax, az, bx, bz], [cx, cz, ..]] = meshes.records(
            s,
            lanes,
            #[inline(always)]
            |mesh| &mesh.corner_slopes,
            triangle * FLOATS as u32,
        );
        let (a, b) = (Slopes { x: ax, z: az }.normal(), Slopes { x: bx, z: bz }.normal());
        let mut normal = Slopes { x: cx, z: cz }.normal();
        for axis in 0..3 {
            normal[axis] = a[axis] * shares[0] + b[axis] * shares[1] + normal[axis] * shares[2];
        }
        Slopes::of_normal(normal)
    }
}
