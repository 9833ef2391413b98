//! The formula of a grid's surface within one cell.

use wide::f32x4;

use super::axis::{Axis, Span};
use super::samples::read_corners;
use super::storage::HeightGrid;
use super::surface::{Outside, Surface};
use crate::batch::CLAMPED;
use crate::math::Slopes;
use crate::simd::{Floats, Ints, Mask, Scalar, Simd};

/// A vector of one lane.
pub(super) type One = <Scalar as Simd>::F;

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

/// Exact at both ends, and on level ground. `INTERIOR` promises a fraction below 1.
#[inline(always)]
fn lerp<F: Floats, const INTERIOR: bool>(from: F, to: F, fraction: F) -> F {
    let between = from + fraction * (to - from);
    if INTERIOR { between } else { fraction.eq(fraction.splat(1.0)).select(to, between) }
}

impl<F: Floats> Fractions<F> {
    /// The z fraction of the diagonal at this x.
    #[inline(always)]
    pub(super) fn diagonal(&self, anti: F::M) -> F {
        let u = self.u;
        anti.select_unpredictable(u.splat(1.0) - u, u)
    }

    /// The triangle that the fractions fall in. Both agree on the diagonal, so rounding does no harm.
    #[inline(always)]
    pub(super) fn half(&self, anti: F::M) -> Half<F::M> {
        let v = self.v;
        Half { anti, far: v.gt(self.diagonal(anti)) | v.eq(v.splat(1.0)) }
    }

    /// Blends over the triangle `half`, or without one bilinearly.
    #[inline(always)]
    pub(super) fn blend(&self, corners: Corners<F>, half: Option<Half<F::M>>) -> Blend<F> {
        self.blend_as::<false>(corners, half)
    }

    /// `INTERIOR` promises fractions below 1.
    #[inline(always)]
    pub(super) fn blend_as<const INTERIOR: bool>(
        &self,
        Corners { c00, c01, c10, c11 }: Corners<F>,
        half: Option<Half<F::M>>,
    ) -> Blend<F> {
        let Self { u, v } = *self;
        let Some(Half { anti, far }) = half else {
            let twist = (c11 - c01) - (c10 - c00);
            return Blend {
                value: lerp::<F, INTERIOR>(
                    lerp::<F, INTERIOR>(c00, c10, u),
                    lerp::<F, INTERIOR>(c01, c11, u),
                    v,
                ),
                rise_x: (c10 - c00) + v * twist,
                rise_z: (c01 - c00) + u * twist,
            };
        };
        // Along the triangle's edge that runs in x, then along the one that runs in z.
        let (from, to) = (far.select_unpredictable(c01, c00), far.select_unpredictable(c11, c10));
        let rise_z = (anti ^ far).select_unpredictable(c01 - c00, c11 - c10);
        Blend {
            value: lerp::<F, INTERIOR>(from, to, u) + far.select_unpredictable(v - 1.0, v) * rise_z,
            rise_x: to - from,
            rise_z,
        }
    }
}

impl<F: Floats> Blend<F> {
    #[inline(always)]
    pub(super) fn slopes(&self, [run_x, run_z]: [F; 2]) -> Slopes<F> {
        Slopes { x: self.rise_x / run_x, z: self.rise_z / run_z }
    }

    /// Where no corner that was blended is NaN. The value alone can hide one, at the end of a `lerp`.
    #[inline(always)]
    pub(super) fn is_solid(&self) -> F::M {
        (self.rise_x + self.rise_z).is_number()
    }
}

impl<F: Floats> Place<F> {
    #[inline(always)]
    pub(super) fn fractions(&self) -> Fractions<F> {
        Fractions { u: self.x.fraction, v: self.z.fraction }
    }

    /// What to divide a rise by for a slope: the cell's widths, or infinity, as clamped ground is level.
    #[inline(always)]
    pub(super) fn runs(&self) -> [F; 2] {
        [self.x.inside.select(self.x.width, f32::INFINITY), self.z.inside.select(self.z.width, f32::INFINITY)]
    }
}

/// What is needed to locate a point. Kernels copy it, so that it stays in registers across their stores.
#[derive(Clone, Copy)]
pub(super) struct Lattice {
    pub(super) x: Axis,
    pub(super) z: Axis,
    outside: Outside,
}

impl Lattice {
    /// Whether one multiplication gives any slope: all cells are exactly as wide, and none is clamped.
    #[inline(always)]
    pub(super) fn is_uniform(&self) -> bool {
        self.x.aligned && self.z.aligned && self.outside == Outside::Miss
    }

    #[inline(always)]
    pub(super) fn locate<F: Floats>(&self, x: F, z: F) -> Place<F> {
        self.locate_as::<F, false>(x, z)
    }

    /// `UNIFORM` promises [`is_uniform`](Self::is_uniform), and so drops both branches.
    #[inline(always)]
    pub(super) fn locate_as<F: Floats, const UNIFORM: bool>(&self, x: F, z: F) -> Place<F> {
        let (span_x, span_z) = if UNIFORM || (self.x.aligned && self.z.aligned) {
            (self.x.locate_aligned(x), self.z.locate_aligned(z))
        } else {
            (self.x.locate(x), self.z.locate(z))
        };
        let covered = if UNIFORM || self.outside == Outside::Miss {
            span_x.inside & span_z.inside
        } else {
            x.is_finite() & z.is_finite()
        };
        Place { x: span_x, z: span_z, covered }
    }

    /// [`locate`](Self::locate) for one point that is on the grid, and not on or very near its cell's high
    /// lines. It checks the guess instead of correcting it, with both axes in one vector.
    #[inline(always)]
    pub(super) fn locate_interior(&self, x: f32, z: f32) -> Option<Place<One>> {
        let both = |of: fn(&Axis) -> f32| f32x4::from_array([of(&self.x), of(&self.z), 0.0, 0.0]);
        let (at, per_unit) = (f32x4::from_array([x, z, 0.0, 0.0]), both(|axis| axis.per_unit));
        let (origin, spacing) = (both(|axis| axis.origin), both(|axis| axis.spacing));
        let (cells, fractions, widths) = if self.x.aligned & self.z.aligned {
            let (in_cells, first_line) = (at * per_unit, both(|axis| axis.first_line));
            let cells = (in_cells - first_line).fast_trunc_int();
            (cells, in_cells - (cells.round_float() + first_line), spacing)
        } else {
            let cells = ((at - origin) * per_unit).fast_trunc_int();
            let low = cells.round_float() * spacing + origin;
            let widths = (cells.round_float() + 1.0) * spacing + origin - low;
            (cells, (at - low) / widths, widths)
        };
        // A negative fraction has its sign set, and NaN is not below 1.
        let within = (fractions.simd_lt(f32x4::ONE) & !fractions).to_bitmask() & 3 == 3;
        let (s, cells) = (Scalar, cells.cast_unsigned().to_array());
        let span = |axis: usize| Span {
            cell: s.splat_int(cells[axis]),
            fraction: s.splat(fractions.to_array()[axis]),
            width: s.splat(widths.to_array()[axis]),
            inside: s.mask(1),
        };
        (within && (cells[0] as usize) < self.x.samples - 1 && (cells[1] as usize) < self.z.samples - 1)
            .then(|| Place { x: span(0), z: span(1), covered: s.mask(1) })
    }

    /// The number of the cell's near triangle, or [`CLAMPED`].
    #[inline(always)]
    pub(super) fn near_triangle<F: Floats>(&self, place: &Place<F>) -> F::I {
        let cell = place.z.cell * self.x.samples as u32 + place.x.cell - place.z.cell;
        (place.x.inside & place.z.inside).select(cell << 1, CLAMPED)
    }
}

/// The number of the triangle `half`, from that of the cell's near one.
#[inline(always)]
pub(super) fn triangle_number<I: Ints>(near: I, half: Option<Half<I::M>>) -> I {
    let Some(half) = half else { return near };
    (half.far & !near.equals(CLAMPED)).select(near + 1, near)
}

impl HeightGrid {
    /// The height of the sample closest in plan; halfway, the one further along the axis. `None` if that
    /// sample is a hole, and outside the grid unless it clamps.
    pub fn nearest(&self, x: f32, z: f32) -> Option<f32> {
        let place = self.lattice().locate(Scalar.splat(x), Scalar.splat(z));
        let closest = |cell: u32, fraction: f32| cell as usize + usize::from(fraction >= 0.5);
        let column = closest(place.x.cell.0, place.x.fraction.0);
        self.stored_height(column, closest(place.z.cell.0, place.z.fraction.0)).filter(|_| place.covered.0)
    }

    #[inline(always)]
    pub(super) fn lattice(&self) -> Lattice {
        Lattice { x: self.x, z: self.z, outside: self.outside }
    }

    #[inline(always)]
    pub(super) fn corners<S: Simd>(&self, s: S, column: S::I, row: S::I) -> Corners<S::F> {
        let [c00, c01, c10, c11] = self.corners_of(s, self.cell_index(column, row));
        Corners { c00, c01, c10, c11 }
    }

    #[inline(always)]
    pub(crate) fn corners_of<S: Simd>(&self, s: S, cells: S::I) -> [S::F; 4] {
        read_corners(
            s,
            self.packing(s),
            cells,
            #[inline(always)]
            |index| s.gather_quads(self.samples.floats(), index),
        )
    }

    /// Whether it is compact, and the length of a row.
    #[inline(always)]
    pub(super) fn packing<S: Simd>(&self, s: S) -> (S::M, S::I) {
        (s.mask(if self.samples.levels.is_some() { u32::MAX } else { 0 }), s.splat_int(self.columns() as u32))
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
