//! A packed list of the triangles near one body.

use glam::Vec3;

use super::placed::{Placed, Relative};
use super::probes::Face;
use crate::batch::Bounds;
use crate::ids::NO_INDEX;
use crate::math::greater;
use crate::mesh::bvh::tree::{FAN, Leaf};
use crate::simd::{Floats, Ints, Mask, Simd};

/// More than this are tested in several lots.
const CAPACITY: usize = 11 * FAN;
/// A store needs a spare vector.
const ROOM: usize = CAPACITY + FAN;
/// A body among planks or blocks has many near it.
const LAYERS: usize = 32;
/// Set in the owner of a grid's triangle.
const GRID: u32 = 1 << 31;

#[repr(C, align(64))]
pub(super) struct Triangles<'a> {
    /// By corner, from the lowest to the highest, and then by axis.
    corners: [[[f32; ROOM]; 3]; 3],
    numbers: [u32; ROOM],
    /// Indices into `layers`.
    owners: [u32; ROOM],
    pub(super) len: usize,
    layers: [Option<Placed<'a>>; LAYERS],
    layer_count: usize,
    /// No corner of a grid's triangle is higher.
    pub(super) grid_top: f32,
}

impl<'a> Triangles<'a> {
    #[inline]
    pub(super) fn new() -> Self {
        let (corners, numbers, layers) = ([[[0.0; ROOM]; 3]; 3], [0; ROOM], [None; LAYERS]);
        Self {
            corners,
            numbers,
            owners: numbers,
            len: 0,
            layers,
            layer_count: 0,
            grid_top: f32::NEG_INFINITY,
        }
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        (self.len, self.layer_count, self.grid_top) = (0, 0, f32::NEG_INFINITY);
    }

    /// Whether another layer or leaf might not fit.
    #[inline]
    pub(super) fn is_full(&self) -> bool {
        self.len + FAN > CAPACITY || self.layer_count == LAYERS
    }

    /// Names the layer of the triangles that follow.
    #[inline]
    pub(super) fn push_layer(&mut self, layer: Placed<'a>) {
        self.layers[self.layer_count] = Some(layer);
        self.layer_count += 1;
    }

    #[inline]
    pub(super) fn layers(&self) -> impl Iterator<Item = &Placed<'a>> {
        self.layers[..self.layer_count].iter().flatten()
    }

    /// Adds those of a leaf's triangles whose boxes meet `near`, or for a grid are anywhere over its bottom.
    #[inline(always)]
    pub(super) fn push_leaf<S: Simd>(
        &mut self,
        s: S,
        leaf: &Leaf,
        (relative, is_grid): (&Relative, bool),
        mut near: Bounds,
    ) {
        let ([x, y, z], flag) = (&leaf.coordinates, if is_grid { GRID } else { 0 });
        near.max[1] = if is_grid { f32::INFINITY } else { near.max[1] };
        for at in s.vectors(FAN) {
            let (numbers, mut corners) = (s.load_int(&leaf.triangles, at), [[s.splat(0.0); 3]; 3]);
            for (index, corner) in corners.iter_mut().enumerate() {
                *corner =
                    relative.points([s.load(&x[index], at), s.load(&y[index], at), s.load(&z[index], at)]);
            }
            self.push(s, corners, (numbers, flag), &near);
        }
    }

    #[inline(always)]
    fn push<S: Simd>(
        &mut self,
        s: S,
        mut corners: [[S::F; 3]; 3],
        (numbers, flag): (S::I, u32),
        near: &Bounds,
    ) {
        // A sorting network, which spares every pass a search for the corner in the middle.
        for (low, high) in [(0, 1), (1, 2), (0, 1)] {
            let swaps = corners[low][1].gt(corners[high][1]);
            let (below, above) = corners.split_at_mut(high);
            for (first, second) in below[low].iter_mut().zip(&mut above[0]) {
                (*first, *second) = (swaps.select(*second, *first), swaps.select(*first, *second));
            }
        }
        let (kept, end) = (meet(&corners, near) & !numbers.equals(NO_INDEX), self.len.min(CAPACITY));
        if !kept.any() {
            return;
        }
        for (column, part) in self.corners.as_flattened_mut().iter_mut().zip(corners.as_flattened()) {
            s.store(column, end, part.to_bits().compress(kept).as_float_bits());
        }
        s.store_int(&mut self.numbers, end, numbers.compress(kept));
        s.store_int(&mut self.owners, end, s.splat_int((self.layer_count - 1) as u32 | flag));
        self.len += kept.count();
        if flag == GRID {
            self.grid_top = greater(s.greatest(kept.select(corners[2][1], f32::NEG_INFINITY)), self.grid_top);
        }
    }

    /// A vector of triangles as seen from `origin`, and those whose boxes meet `near`. Leaving the others out makes an
    /// answer the same, whatever else was gathered.
    #[inline(always)]
    pub(super) fn load<S: Simd>(
        &self,
        s: S,
        at: usize,
        origin: Vec3,
        near: &Bounds,
    ) -> ([[S::F; 3]; 3], S::M) {
        let (mut corners, at) = ([[s.splat(0.0); 3]; 3], at.min(CAPACITY));
        for (part, column) in corners.as_flattened_mut().iter_mut().zip(self.corners.as_flattened()) {
            *part = s.load(column, at);
        }
        let live = meet(&corners, near) & s.live(at, self.len);
        for corner in &mut corners {
            *corner = [corner[0] - origin.x, corner[1] - origin.y, corner[2] - origin.z];
        }
        (corners, live)
    }

    #[inline(always)]
    pub(super) fn are_grids<S: Simd>(&self, s: S, at: usize) -> S::M {
        s.load_int(&self.owners, at).has(GRID)
    }

    #[inline(always)]
    pub(super) fn face(&self, index: usize) -> Option<Face<'a>> {
        Some(self.layers[self.owners[index] as usize % LAYERS]?.face(self.numbers[index]))
    }
}

/// Where the box around a triangle, whose corners are in order of height, meets another.
#[inline(always)]
fn meet<F: Floats>([a, b, c]: &[[F; 3]; 3], Bounds { min, max }: &Bounds) -> F::M {
    let mut meets = a[1].le(a[1].splat(max[1])) & c[1].ge(a[1].splat(min[1]));
    for axis in [0, 2] {
        let (least, most) = (a[axis].min(b[axis]).min(c[axis]), a[axis].max(b[axis]).max(c[axis]));
        meets = meets & least.le(least.splat(max[axis])) & most.ge(least.splat(min[axis]));
    }
    meets
}
