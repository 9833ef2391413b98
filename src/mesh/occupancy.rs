//! A coarse voxel grid of where a mesh has floors, which turns away most points before its index is read.

use super::record::Record;
use crate::batch::Bounds;
use crate::simd::{Floats, Ints, Owners, Scalar, Simd};

/// The columns of voxels along x and z: one word for a triangle at most. There are 32 voxels along y.
pub(super) fn side_for(triangles: usize) -> u32 {
    triangles.isqrt().clamp(1, 16) as u32
}

#[derive(Clone, Debug)]
pub(crate) struct Occupancy {
    /// The least corner and the voxels along a side; then the voxels in a unit along each axis.
    lattice: [[f32; 4]; 2],
    /// For each column, a bit for each voxel that a floor's box reaches into. Then padding.
    columns: Vec<u32>,
}

impl Occupancy {
    pub(super) fn new(records: &[Record], Bounds { min, max }: Bounds) -> Self {
        let side = side_for(records.len());
        let [x, y, z] =
            [0, 1, 2].map(|axis| ([side, 32, side][axis] as f32 / (max[axis] - min[axis])).min(1e18));
        let lattice = [[min[0], min[1], min[2], side as f32], [x, y, z, 0.0]];
        let (mut columns, splat) =
            (vec![0; (side * side) as usize + 3], lattice.map(|quad| quad.map(|part| Scalar.splat(part))));
        for floor in records.iter().filter(|record| record.is_floor()) {
            let [a, b, c] = [0, 1, 2].map(|corner| {
                voxel(splat, floor.corner(corner).map(|part| Scalar.splat(part))).map(|at| at.0)
            });
            let [across, up, down] = [0, 1, 2]
                .map(|axis| a[axis].min(b[axis]).min(c[axis])..a[axis].max(b[axis]).max(c[axis]) + 1);
            let bits = u32::MAX << up.start & u32::MAX >> (32 - up.end);
            down.for_each(|row| {
                across.clone().for_each(|column| columns[(row * side + column) as usize] |= bits)
            });
        }
        Self { lattice, columns }
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of_val(&self.columns[..])
    }

    /// Where each lane's grid may have a floor at a point, between two heights.
    #[inline(always)]
    pub(crate) fn may_have_floor<'a, S: Simd>(
        s: S,
        (grids, lanes): (impl Owners<'a, Self>, S::I),
        [x, z]: [S::F; 2],
        [low, high]: [S::F; 2],
    ) -> S::M {
        let lattice = grids.records(
            s,
            lanes,
            #[inline(always)]
            |grid| grid.lattice.as_flattened(),
            s.splat_int(0),
        );
        let ([column, first, row], [_, last, _]) =
            (voxel(lattice, [x, low, z]), voxel(lattice, [x, high, z]));
        let bits = grids.words(
            s,
            lanes,
            #[inline(always)]
            |grid| &grid.columns,
            row * lattice[0][3].to_int() + column,
        );
        let [[west, _, north, side], [per_x, _, per_z, _]] = lattice;
        let is_over =
            x.ge(west) & z.ge(north) & ((x - west) * per_x).max((z - north) * per_z).lt(side + 0.01);
        is_over & !(bits >> first << first << (last ^ 31)).equals(0)
    }
}

/// The nearest to a point. Rounding is monotonic, so no point of a box falls outside the voxels of its corners.
#[inline(always)]
fn voxel<F: Floats>([min, per_unit]: [[F; 4]; 2], point: [F; 3]) -> [F::I; 3] {
    let (last, mut voxel) = ([min[3] - 1.0, min[3].splat(31.0), min[3] - 1.0], [min[3].to_bits(); 3]);
    for axis in 0..3 {
        voxel[axis] =
            ((point[axis] - min[axis]) * per_unit[axis]).max(min[3].splat(0.0)).min(last[axis]).to_int();
    }
    voxel
}
