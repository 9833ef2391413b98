//! A vector of points, each against its own triangle: is it inside, and how high?

use super::record::Record;
use super::storage::TriangleMesh;
use crate::math::orient::{Cross, Offset};
use crate::simd::{Floats, Ints, Mask, Simd, set_bits};

/// Where points lie in their triangles' plans.
#[derive(Clone, Copy)]
pub(super) struct Contact<F: Floats> {
    /// Edges and vertices included.
    pub(super) inside: F::M,
    /// Inside and on no edge.
    pub(super) strictly: F::M,
    /// Meaningful where inside.
    pub(super) height: F,
}

impl TriangleMesh {
    /// Tests the `live` lanes; the others are outside.
    #[inline(always)]
    pub(super) fn contact<S: Simd>(
        &self,
        s: S,
        point: [S::F; 2],
        triangle: S::I,
        live: S::M,
    ) -> Contact<S::F> {
        let weighed = Weighed::new(point, s.gather_records(self.floats(), triangle * Record::FLOATS));
        let Weighed { corners, offsets: [a, b, c], weights: [on_a, on_b, on_c], .. } = weighed;
        let mut strictly = live & weighed.surely_inside();
        let mut inside = live & !(on_a.surely_negative() | on_b.surely_negative() | on_c.surely_negative());

        let doubtful = inside ^ strictly;
        if doubtful.any() {
            let exact =
                a.is_exact(point, corners[0]) & b.is_exact(point, corners[1]) & c.is_exact(point, corners[2]);
            let (on_a, on_b, on_c) = (b.exact_sign(c), c.exact_sign(a), a.exact_sign(b));
            let settled = doubtful & exact;
            inside = strictly | (settled & !(on_a.1 | on_b.1 | on_c.1));
            strictly = strictly | (settled & on_a.0 & on_b.0 & on_c.0);
            let open = (doubtful ^ settled).bits();
            if open != 0 {
                let [within, clear] =
                    self.decide(open, s.spill_int(triangle), [s.spill(point[0]), s.spill(point[1])]);
                (inside, strictly) = (inside | s.mask(within), strictly | s.mask(clear));
            }
        }

        let mut height = weighed.blend();
        let slivers = (inside & weighed.is_sliver()).bits();
        if slivers != 0 {
            let mut heights = s.spill(height);
            self.sliver_heights(
                slivers,
                s.spill_int(triangle),
                [s.spill(point[0]), s.spill(point[1])],
                &mut heights,
            );
            height = s.load(&heights, 0);
        }
        Contact { inside, strictly, height: weighed.clamp(height) }
    }

    /// The lanes that are inside, and strictly so, by exact arithmetic.
    #[cold]
    #[inline(never)]
    fn decide(&self, lanes: u32, triangles: [u32; 16], [x, z]: [[f32; 16]; 2]) -> [u32; 2] {
        set_bits(lanes).fold([0; 2], |[inside, strictly], lane| {
            let [a, b, c] = self.records[triangles[lane] as usize].exact_weights([x[lane], z[lane]]);
            let least = a.min(b).min(c);
            [inside | u32::from(least >= 0.0) << lane, strictly | u32::from(least > 0.0) << lane]
        })
    }

    #[cold]
    #[inline(never)]
    fn sliver_heights(
        &self,
        lanes: u32,
        triangles: [u32; 16],
        [x, z]: [[f32; 16]; 2],
        heights: &mut [f32; 16],
    ) {
        for lane in set_bits(lanes) {
            let record = &self.records[triangles[lane] as usize];
            let ([a, b, c], [ay, by, cy]) =
                (record.exact_weights([x[lane], z[lane]]), record.heights.map(f64::from));
            heights[lane] = ((a * ay + b * by + c * cy) / (a + b + c)) as f32;
        }
    }
}

/// Points, each weighed against the corners of its own triangle in f32.
#[derive(Clone, Copy)]
pub(super) struct Weighed<F> {
    corners: [[F; 2]; 3],
    offsets: [Offset<F>; 3],
    weights: [Cross<F>; 3],
    heights: [F; 3],
    tag: F,
}

impl<F: Floats> Weighed<F> {
    #[inline(always)]
    pub(super) fn new(point: [F; 2], record: [[F; 4]; 3]) -> Self {
        let [[ax, az, bx, bz], [cx, cz, ay, by], [cy, _, _, tag]] = record;
        let corners = [[ax, az], [bx, bz], [cx, cz]];
        let [a, b, c] = [
            Offset::between(point, corners[0]),
            Offset::between(point, corners[1]),
            Offset::between(point, corners[2]),
        ];
        let weights = [b.cross(c), c.cross(a), a.cross(b)];
        Self { corners, offsets: [a, b, c], weights, heights: [ay, by, cy], tag }
    }

    /// Where f32 proves the point to be inside and on no edge.
    #[inline(always)]
    pub(super) fn surely_inside(&self) -> F::M {
        let [on_a, on_b, on_c] = self.weights;
        on_a.surely_positive() & on_b.surely_positive() & on_c.surely_positive()
    }

    #[inline(always)]
    pub(super) fn is_sliver(&self) -> F::M {
        self.tag.to_bits().has(Record::SLIVER)
    }

    /// Barycentric, and exact at the corners and on level ground.
    #[inline(always)]
    pub(super) fn blend(&self) -> F {
        let ([on_a, on_b, on_c], [a, b, c]) = (self.weights, self.heights);
        let whole = on_a.value + on_b.value + on_c.value;
        let per_area = whole.splat(1.0) / whole;
        let between = a + (on_b.value * per_area * (b - a) + on_c.value * per_area * (c - a));
        on_b.value.eq(whole).select(b, on_c.value.eq(whole).select(c, between))
    }

    /// Keeps a height within the triangle's own.
    #[inline(always)]
    pub(super) fn clamp(&self, height: F) -> F {
        let [a, b, c] = self.heights;
        height.max(a.min(b).min(c)).min(a.max(b).max(c))
    }
}
