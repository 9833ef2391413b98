//! The box around a sphere's path or a body against a node's boxes and a leaf's triangles, a vector at a time.

use super::tree::{Bvh, FAN, LEAF, Leaf, Node};
use crate::batch::Bounds;
use crate::ids::NO_INDEX;
use crate::math::vector::difference;
use crate::mesh::storage::TriangleMesh;
use crate::simd::{Engine, Floats, Ints, Mask, Simd, dispatch};

impl TriangleMesh {
    /// Visits the leaves whose boxes meet `near`, depth first.
    pub(crate) fn for_each_leaf(&self, engine: Engine, near: &Bounds, mut visit: impl FnMut(&Leaf)) {
        let open =
            |node: u32| (node, dispatch!(engine, |s| self.nodes()[node as usize].overlapping(s, near)));
        let (mut path, mut depth) = ([open(0); Bvh::MAX_DEPTH], 1);
        while let Some((node, waiting)) = path[..depth].last_mut() {
            if *waiting == 0 {
                depth -= 1;
                continue;
            }
            let child = self.nodes()[*node as usize].children[waiting.trailing_zeros() as usize];
            *waiting &= *waiting - 1;
            match child & LEAF {
                0 => (path[depth], depth) = (open(child), depth + 1),
                _ => visit(&self.leaves()[(child & !LEAF) as usize]),
            }
        }
    }
}

impl Node {
    /// A bit for each of a node's boxes that meets `swept`.
    #[inline(always)]
    pub(crate) fn overlapping<S: Simd>(&self, s: S, swept: &Bounds) -> u32 {
        let mut slots = 0;
        for at in s.vectors(FAN) {
            // An endless box meets even the slots that are not used.
            let mut meets = s.load(&self.planes[0][0], at).is_finite();
            for (axis, [least, greatest]) in self.planes.iter().enumerate() {
                meets = meets
                    & s.load(least, at).le(s.splat(swept.max[axis]))
                    & s.load(greatest, at).ge(s.splat(swept.min[axis]));
            }
            slots |= meets.bits() << at;
        }
        slots
    }
}

impl Leaf {
    /// Which of a vector of triangles have boxes that meet `swept`.
    #[inline(always)]
    pub(crate) fn overlapping<S: Simd>(&self, s: S, at: usize, swept: &Bounds) -> S::M {
        let mut meets = !s.load_int(&self.triangles, at).equals(NO_INDEX);
        for (axis, [a, b, c]) in self.coordinates.iter().enumerate() {
            let (a, b, c) = (s.load(a, at), s.load(b, at), s.load(c, at));
            meets = meets
                & a.min(b).min(c).le(s.splat(swept.max[axis]))
                & a.max(b).max(c).ge(s.splat(swept.min[axis]));
        }
        meets
    }

    /// The corners of a vector of triangles after a `stretch`, relative to `origin`.
    #[inline(always)]
    pub(crate) fn seen_from<S: Simd>(
        &self,
        s: S,
        at: usize,
        stretch: [f32; 3],
        origin: [S::F; 3],
    ) -> [[S::F; 3]; 3] {
        let ([x, y, z], mut corners) = (&self.coordinates, [origin; 3]);
        for (corner, position) in corners.iter_mut().enumerate() {
            *position = difference(
                [
                    s.load(&x[corner], at) * stretch[0],
                    s.load(&y[corner], at) * stretch[1],
                    s.load(&z[corner], at) * stretch[2],
                ],
                origin,
            );
        }
        corners
    }
}
