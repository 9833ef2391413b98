//! The formula of a grid's surface within one cell.

use super::axis::{Axis, Span};
use super::storage::HeightGrid;
use super::surface::{Outside, Surface};
use crate::batch::CLAMPED;
use crate::math::Slopes;
use crate::simd::{Floats, Mask, Simd};

/// A point's place on the grid, after clamping.
#[derive(Clone, Copy)]
pub(super) struct Place<F: Floats> {
    pub(super) x: Span<F>,
    pub(super) z: Span<F>,
    /// Where the point is on the grid, or finite and the grid clamps.
    pub(super) covered: F::M,
}

/// How far across its cell a point is, along x and z.
#[derive(Clone, Copy)]
pub(super) struct Fractions<F> {
    pub(super) u: F,
    pub(super) v: F,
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
    fraction.eq(fraction.splat(1.0)).select(to, from + fraction * (to - from))
}

impl<F: Floats> Fractions<F> {
    /// The z fraction of the diagonal at this x.
    #[inline(always)]
    pub(super) fn diagonal(&self, anti: F::M) -> F {
        let u = self.u;
        anti.select(u.splat(1.0) - u, u)
    }

    /// The triangle that the fractions fall in. Both agree on the diagonal, so rounding does no harm.
    #[inline(always)]
    pub(super) fn half(&self, anti: F::M) -> Half<F::M> {
        let v = self.v;
        Half { anti, far: v.gt(self.diagonal(anti)) | v.eq(v.splat(1.0)) }
    }

    /// Blends over the triangle `half`, or without one bilinearly.
    #[inline(always)]
    pub(super) fn blend(
        &self,
        Corners { c00, c01, c10, c11 }: Corners<F>,
        half: Option<Half<F::M>>,
    ) -> Blend<F> {
        let Self { u, v } = *self;
        let Some(Half { anti, far }) = half else {
            let twist = (c11 - c01) - (c10 - c00);
            return Blend {
                value: lerp(lerp(c00, c10, u), lerp(c01, c11, u), v),
                rise_x: (c10 - c00) + v * twist,
                rise_z: (c01 - c00) + u * twist,
            };
        };
        // Along the triangle's edge that runs in x, then along the one that runs in z.
        let (from, to) = (far.select(c01, c00), far.select(c11, c10));
        let rise_z = (anti ^ far).select(c01 - c00, c11 - c10);
        Blend { value: lerp(from, to, u) + far.select(v - 1.0, v) * rise_z, rise_x: to - from, rise_z }
    }
}

impl<F: Floats> Place<F> {
    #[inline(always)]
    pub(super) fn fractions(&self) -> Fractions<F> {
        Fractions { u: self.x.fraction, v: self.z.fraction }
    }

    /// Clamped ground is level along the clamped axis.
    #[inline(always)]
    pub(super) fn level_outside(&self, slopes: Slopes<F>) -> Slopes<F> {
        Slopes { x: self.x.inside.select(slopes.x, 0.0), z: self.z.inside.select(slopes.z, 0.0) }
    }
}

/// What is needed to place a point. Kernels copy it, so that it stays in registers across their stores.
#[derive(Clone, Copy)]
pub(super) struct Lattice {
    pub(super) x: Axis,
    pub(super) z: Axis,
    pub(super) outside: Outside,
}

impl Lattice {
    #[inline(always)]
    pub(super) fn is_aligned(&self) -> bool {
        self.x.aligned && self.z.aligned
    }

    /// Whether one width serves every slope: all cells are as wide, and none is clamped.
    #[inline(always)]
    pub(super) fn is_uniform(&self) -> bool {
        self.is_aligned() && self.outside == Outside::Miss
    }

    /// [`locate`](Self::locate) on a uniform lattice.
    #[inline(always)]
    pub(super) fn locate_uniform<F: Floats>(&self, x: F, z: F) -> Place<F> {
        let (x, z) = (self.x.locate_aligned(x), self.z.locate_aligned(z));
        Place { x, z, covered: x.inside & z.inside }
    }

    #[inline(always)]
    pub(super) fn locate<F: Floats>(&self, x: F, z: F) -> Place<F> {
        let (span_x, span_z) = if self.is_aligned() {
            (self.x.locate_aligned(x), self.z.locate_aligned(z))
        } else {
            (self.x.locate(x), self.z.locate(z))
        };
        let covered = match self.outside {
            Outside::Miss => span_x.inside & span_z.inside,
            Outside::Clamp => x.is_finite() & z.is_finite(),
        };
        Place { x: span_x, z: span_z, covered }
    }

    /// The number of the cell's near triangle.
    #[inline(always)]
    pub(super) fn near_triangle<F: Floats>(&self, place: &Place<F>) -> F::I {
        let cell = place.z.cell * (self.x.samples as u32 - 1) + place.x.cell;
        (place.x.inside & place.z.inside).select(cell << 1, CLAMPED)
    }
}

impl<F: Floats> Corners<F> {
    #[inline(always)]
    pub(super) fn of<S: Simd<F = F>>(s: S, pairs: &[[f32; 2]], cell: S::I) -> Self {
        let [c00, c01, c10, c11] = s.gather_quads(pairs.as_flattened(), cell << 1);
        Self { c00, c01, c10, c11 }
    }
}

impl HeightGrid {
    #[inline(always)]
    pub(super) fn lattice(&self) -> Lattice {
        Lattice { x: self.x, z: self.z, outside: self.outside }
    }

    #[inline(always)]
    pub(super) fn locate<F: Floats>(&self, x: F, z: F) -> Place<F> {
        self.lattice().locate(x, z)
    }

    #[inline(always)]
    pub(super) fn corners<S: Simd>(&self, s: S, column: S::I, row: S::I) -> Corners<S::F> {
        Corners::of(s, &self.pairs, self.cell_index(column, row))
    }

    /// The triangle at a place, if the surface has triangles.
    #[inline(always)]
    pub(super) fn half<S: Simd>(&self, s: S, place: &Place<S::F>) -> Option<Half<S::M>> {
        match self.surface {
            Surface::Bilinear => None,
            Surface::Triangles(_) => Some(place.fractions().half(self.anti(s, place.x.cell, place.z.cell))),
        }
    }
}
