//! The formula of a grid's surface within one cell.

use super::axis::Span;
use super::{HeightGrid, Outside, Surface};
use crate::pose::Slopes;
use crate::simd::{Floats, Simd};

/// A point's place on the grid, after clamping.
#[derive(Clone, Copy)]
pub(super) struct Place<F: Floats> {
    pub(super) x: Span<F>,
    pub(super) z: Span<F>,
    /// Where the point is on the grid, or finite and the grid clamps.
    pub(super) covered: F::M,
}

/// A value at each corner of a cell. `c10` is one column on from `c00`, and `c01` one row on.
#[derive(Clone, Copy)]
pub(super) struct Corners<F> {
    pub(super) c00: F,
    pub(super) c01: F,
    pub(super) c10: F,
    pub(super) c11: F,
}

/// Which of a cell's two triangles: its diagonal, and whether it holds the cell's high-z edge.
#[derive(Clone, Copy)]
pub(super) struct Half<M> {
    pub(super) anti: M,
    pub(super) far: M,
}

/// A blend of corners, and its rise over the cell's whole width along x and z.
#[derive(Clone, Copy)]
pub(super) struct Blend<F> {
    pub(super) value: F,
    pub(super) rise_x: F,
    pub(super) rise_z: F,
}

/// Exact at both ends, and on level ground.
#[inline(always)]
fn lerp<F: Floats>(from: F, to: F, fraction: F) -> F {
    to.when(fraction.eq(fraction.splat(1.0)), from + fraction * (to - from))
}

impl<F: Floats> Place<F> {
    /// The z fraction of the diagonal at this x.
    #[inline(always)]
    pub(super) fn diagonal(&self, anti: F::M) -> F {
        let u = self.x.fraction;
        (u.splat(1.0) - u).when(anti, u)
    }

    /// The triangle that the fractions fall in. Both agree on the diagonal, so rounding does no harm.
    #[inline(always)]
    pub(super) fn half(&self, anti: F::M) -> Half<F::M> {
        let v = self.z.fraction;
        Half { anti, far: v.gt(self.diagonal(anti)) | v.eq(v.splat(1.0)) }
    }

    /// Blends over the triangle `half`, or without one bilinearly.
    #[inline(always)]
    pub(super) fn blend(
        &self,
        Corners { c00, c01, c10, c11 }: Corners<F>,
        half: Option<Half<F::M>>,
    ) -> Blend<F> {
        let (u, v) = (self.x.fraction, self.z.fraction);
        let Some(Half { anti, far }) = half else {
            let twist = (c11 - c01) - (c10 - c00);
            return Blend {
                value: lerp(lerp(c00, c10, u), lerp(c01, c11, u), v),
                rise_x: (c10 - c00) + v * twist,
                rise_z: (c01 - c00) + u * twist,
            };
        };
        // Along the triangle's edge that runs in x, then along the one that runs in z.
        let (from, to) = (c01.when(far, c00), c11.when(far, c10));
        let rise_z = (c01 - c00).when(anti ^ far, c11 - c10);
        Blend { value: lerp(from, to, u) + (v - 1.0).when(far, v) * rise_z, rise_x: to - from, rise_z }
    }

    #[inline(always)]
    pub(super) fn face_slopes(&self, height: Blend<F>) -> Slopes<F> {
        Slopes { x: height.rise_x / self.x.width, z: height.rise_z / self.z.width }
    }

    /// Clamped ground is level along the clamped axis.
    #[inline(always)]
    pub(super) fn level_outside(&self, slopes: Slopes<F>) -> Slopes<F> {
        Slopes { x: slopes.x.when_else(self.x.inside, 0.0), z: slopes.z.when_else(self.z.inside, 0.0) }
    }
}

impl HeightGrid {
    #[inline(always)]
    pub(super) fn locate<F: Floats>(&self, x: F, z: F) -> Place<F> {
        let (span_x, span_z) = (self.x.locate(x), self.z.locate(z));
        let covered = match self.outside {
            Outside::Miss => span_x.inside & span_z.inside,
            Outside::Clamp => x.is_finite() & z.is_finite(),
        };
        Place { x: span_x, z: span_z, covered }
    }

    #[inline(always)]
    pub(super) fn corners<S: Simd>(&self, s: S, column: S::I, row: S::I) -> Corners<S::F> {
        let [c00, c01, c10, c11] =
            s.gather_quads(self.pairs.as_flattened(), self.cell_index(column, row) << 1);
        Corners { c00, c01, c10, c11 }
    }

    /// The triangle at a place, if the surface has triangles.
    #[inline(always)]
    pub(super) fn half<S: Simd>(&self, s: S, place: &Place<S::F>) -> Option<Half<S::M>> {
        match self.surface {
            Surface::Bilinear => None,
            Surface::Triangles(_) => Some(place.half(self.anti(s, place.x.cell, place.z.cell))),
        }
    }
}
