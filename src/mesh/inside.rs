//! Whether points are inside their triangles' plans, decided exactly: by f32 with an error bound where that
//! is enough, then by f64, and last by adaptive arithmetic.

use super::record::Record;
use super::storage::TriangleMesh;
use crate::math::orient::{Cross, Offset};
use crate::simd::{Floats, MAX_WIDTH, Mask, Owners, Simd, set_bits};

/// The edge functions of a vector of points, each in its own triangle.
#[derive(Clone, Copy)]
pub(super) struct Edges<F> {
    point: [F; 2],
    corners: [[F; 2]; 3],
    offsets: [Offset<F>; 3],
    /// For each corner, twice the area that the point makes with the other two.
    pub(super) areas: [Cross<F>; 3],
}

impl<F: Floats> Edges<F> {
    #[inline(always)]
    pub(super) fn new(point: [F; 2], record: [[F; 4]; 3]) -> Self {
        let [[ax, az, bx, bz], [cx, cz, ..], _] = record;
        let (a, b) = (Offset::between(point, [ax, az]), Offset::between(point, [bx, bz]));
        let c = Offset::between(point, [cx, cz]);
        let (corners, areas) = ([[ax, az], [bx, bz], [cx, cz]], [b.cross(c), c.cross(a), a.cross(b)]);
        Self { point, corners, offsets: [a, b, c], areas }
    }

    /// The barycentric weights, not yet divided by their sum.
    #[inline(always)]
    pub(super) fn weights(&self) -> [F; 3] {
        [self.areas[0].value, self.areas[1].value, self.areas[2].value]
    }

    /// Where f32 proves the point to be inside and on no edge.
    #[inline(always)]
    pub(super) fn surely_inside(&self) -> F::M {
        let [on_a, on_b, on_c] = self.areas;
        on_a.surely_positive() & on_b.surely_positive() & on_c.surely_positive()
    }

    /// The `live` lanes that are inside, edges and vertices included, and those that are inside and on no
    /// edge.
    #[inline(always)]
    pub(super) fn inside<'a, S>(
        &self,
        s: S,
        owners: (impl Owners<'a, TriangleMesh>, S::I),
        triangle: S::I,
        live: S::M,
    ) -> (S::M, S::M)
    where
        S: Simd<F = F, M = F::M>,
    {
        let Self { point, corners, offsets: [a, b, c], areas: [on_a, on_b, on_c] } = *self;
        let mut strictly = live & self.surely_inside();
        let mut inside = live & !(on_a.surely_negative() | on_b.surely_negative() | on_c.surely_negative());
        let doubtful = inside ^ strictly;
        if doubtful.any() {
            // Where the offsets were not rounded, f64 holds their products exactly.
            let exact =
                a.is_exact(point, corners[0]) & b.is_exact(point, corners[1]) & c.is_exact(point, corners[2]);
            let (on_a, on_b, on_c) = (b.exact_sign(c), c.exact_sign(a), a.exact_sign(b));
            let settled = doubtful & exact;
            inside = strictly | (settled & !(on_a.1 | on_b.1 | on_c.1));
            strictly = strictly | (settled & on_a.0 & on_b.0 & on_c.0);
            let open = doubtful ^ settled;
            if open.any() {
                let [sign] = by_exact_weights(s, owners, point, triangle, open, |_, [a, b, c]| {
                    [a.min(b).min(c).partial_cmp(&0.0).map_or(-1.0, |sign| f32::from(sign as i8))]
                });
                inside = inside | (open & sign.ge(s.splat(0.0)));
                strictly = strictly | (open & sign.gt(s.splat(0.0)));
            }
        }
        (inside, strictly)
    }
}

/// For the rare `lanes` that f32 cannot handle: `formula` of the triangle and the point's exact weights in
/// it, one lane at a time. The other lanes are zero.
#[inline(always)]
pub(super) fn by_exact_weights<'a, S: Simd, const N: usize>(
    s: S,
    (meshes, owners): (impl Owners<'a, TriangleMesh>, S::I),
    [x, z]: [S::F; 2],
    triangle: S::I,
    lanes: S::M,
    formula: fn(&Record, [f64; 3]) -> [f32; N],
) -> [S::F; N] {
    let (owners, triangles) = (s.spill_int(owners), s.spill_int(triangle));
    let record = |lane: usize| meshes.of(owners[lane] as usize).records[triangles[lane] as usize];
    let values = each_lane(&record, [s.spill(x), s.spill(z)], lanes.bits(), formula);
    let mut vectors = [x; N];
    for (vector, values) in vectors.iter_mut().zip(&values) {
        *vector = s.load(values, 0);
    }
    vectors
}

#[cold]
#[inline(never)]
fn each_lane<const N: usize>(
    record: &dyn Fn(usize) -> Record,
    [x, z]: [[f32; MAX_WIDTH]; 2],
    lanes: u32,
    formula: fn(&Record, [f64; 3]) -> [f32; N],
) -> [[f32; MAX_WIDTH]; N] {
    let mut values = [[0.0; MAX_WIDTH]; N];
    for lane in set_bits(lanes) {
        let record = &record(lane);
        for (values, value) in
            values.iter_mut().zip(formula(record, record.exact_weights([x[lane], z[lane]])))
        {
            values[lane] = value;
        }
    }
    values
}
