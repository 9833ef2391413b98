//! A rectangle in the xz plane, along some axes.

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rect {
    pub(super) min: [f32; 2],
    pub(super) max: [f32; 2],
}

impl Rect {
    pub(super) const EVERYWHERE: Self = Self { min: [f32::MIN; 2], max: [f32::MAX; 2] };
    pub(super) const EMPTY: Self = Self { min: [f32::MAX; 2], max: [f32::MIN; 2] };

    #[inline]
    pub(super) fn around([a, b, c]: [[f32; 2]; 3], error: f32) -> Self {
        Self {
            min: least(least(a, b), c).map(|at| at - error),
            max: greatest(greatest(a, b), c).map(|at| at + error),
        }
    }

    #[inline]
    pub(super) fn union(self, other: Self) -> Self {
        Self { min: least(self.min, other.min), max: greatest(self.max, other.max) }
    }

    /// Clamps both corners into `region`.
    #[inline]
    pub(super) fn clipped(self, region: Self) -> Self {
        let clamp = |corner| least(greatest(corner, region.min), region.max);
        Self { min: clamp(self.min), max: clamp(self.max) }
    }

    #[inline]
    pub(super) fn holds(self, other: Self) -> bool {
        (0..2).all(|axis| self.min[axis] <= other.min[axis] && other.max[axis] <= self.max[axis])
    }

    #[inline]
    pub(super) fn size(self) -> [f64; 2] {
        let side = |axis: usize| f64::from(self.max[axis]) - f64::from(self.min[axis]);
        [side(0), side(1)]
    }

    #[inline]
    pub(super) fn area(self) -> f64 {
        self.size()[0] * self.size()[1]
    }
}

// No coordinate is NaN, so these can be the CPU's own minimum and maximum, which `f32::min` is not.
#[inline]
fn least(a: [f32; 2], b: [f32; 2]) -> [f32; 2] {
    [if a[0] < b[0] { a[0] } else { b[0] }, if a[1] < b[1] { a[1] } else { b[1] }]
}

#[inline]
fn greatest(a: [f32; 2], b: [f32; 2]) -> [f32; 2] {
    [if a[0] > b[0] { a[0] } else { b[0] }, if a[1] > b[1] { a[1] } else { b[1] }]
}
