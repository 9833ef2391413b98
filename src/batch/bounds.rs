//! The box around a ground.

use crate::math::greater;

/// A box along the world's axes, its faces included.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bounds {
    /// The least x, y and z.
    pub min: [f32; 3],
    /// The greatest x, y and z.
    pub max: [f32; 3],
}

impl Bounds {
    /// The box around finite points, if there are any.
    pub(crate) fn around(points: impl IntoIterator<Item = [f32; 3]>) -> Option<Self> {
        let boxes = points.into_iter().map(|point| Self { min: point, max: point });
        boxes.reduce(Self::union)
    }

    pub(crate) fn corners(self) -> [[f32; 3]; 8] {
        std::array::from_fn(|corner| [0, 1, 2].map(|axis| [self.min, self.max][corner >> axis & 1][axis]))
    }

    /// The greatest magnitude of a coordinate.
    #[inline]
    pub(crate) fn magnitude(&self) -> f32 {
        let along = |axis: usize| greater(-self.min[axis], self.max[axis]);
        greater(greater(along(0), along(1)), along(2))
    }

    #[inline]
    pub(crate) fn union(mut self, other: Self) -> Self {
        for axis in 0..3 {
            self.min[axis] = if other.min[axis] < self.min[axis] { other.min[axis] } else { self.min[axis] };
            self.max[axis] = if other.max[axis] > self.max[axis] { other.max[axis] } else { self.max[axis] };
        }
        self
    }
}
