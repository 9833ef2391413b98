//! An object as the caller gave it.

use std::borrow::Cow;

use glam::DMat3;

use crate::math::widen;

#[derive(Clone, Debug)]
pub(super) struct Source<'a> {
    pub(super) name: String,
    pub(super) positions: Cow<'a, [[f32; 3]]>,
    pub(super) triangles: Cow<'a, [[u32; 3]]>,
}

impl Source<'_> {
    /// Applies an affine matrix, given by columns. Sums are taken in f64 and rounded once.
    pub(super) fn transformed(mut self, matrix: [[f32; 3]; 4]) -> Self {
        let [x, y, z, offset] = matrix.map(widen);
        for position in self.positions.to_mut() {
            let own = widen(*position);
            *position = (x * own.x + y * own.y + z * own.z + offset).as_vec3().into();
        }
        // A mirror turns every triangle inside out.
        if DMat3::from_cols(x, y, z).determinant() < 0.0 {
            self.triangles.to_mut().iter_mut().for_each(|corners| corners.swap(1, 2));
        }
        self
    }
}
