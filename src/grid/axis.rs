//! A grid's lines along one axis, and the cell that a coordinate falls in.

use crate::Error;
use crate::simd::{Floats, Scalar, Simd};

/// Line `k` lies at `origin + k * spacing`, as computed in f32.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Axis {
    pub(crate) origin: f32,
    pub(crate) spacing: f32,
    /// The count of lines.
    pub(crate) samples: usize,
    /// Where the last line lies.
    pub(crate) end: f32,
    /// The width of the narrowest cell.
    pub(crate) narrowest: f32,
    pub(super) per_unit: f32,
    last_cell: f32,
}

/// A coordinate's place along one axis.
#[derive(Clone, Copy)]
pub(super) struct Span<F: Floats> {
    pub(super) cell: F::I,
    /// From 0 at the cell's low line to 1 at its high line.
    pub(super) fraction: F,
    pub(super) width: F,
    /// Where the coordinate is between the first line and the last, and so was not clamped.
    pub(super) inside: F::M,
}

impl Axis {
    /// Keeps line numbers within what [`Floats::round`] handles.
    pub(super) const MAX_SAMPLES: usize = 1 << 22;
    const MAX_COORDINATE: f32 = 1e37;

    /// `names` are those of the count, the origin and the spacing, for errors.
    pub(super) fn new(
        samples: usize,
        origin: f32,
        spacing: f32,
        names: [&'static str; 3],
    ) -> Result<Self, Error> {
        if !(2..=Self::MAX_SAMPLES).contains(&samples) {
            return Err(Error::setting(
                names[0],
                samples,
                format!("from 2 to {} samples", Self::MAX_SAMPLES),
            ));
        }
        if !(-Self::MAX_COORDINATE..=Self::MAX_COORDINATE).contains(&origin) {
            return Err(Error::setting(names[1], origin, "finite and within 1e37 of 0"));
        }
        if !(spacing > 0.0 && spacing.is_finite()) {
            return Err(Error::setting(names[2], spacing, "positive and finite"));
        }
        let end = origin + (samples - 1) as f32 * spacing;
        if end > Self::MAX_COORDINATE {
            return Err(Error::setting(
                names[2],
                spacing,
                format!("such that {samples} samples end below 1e37"),
            ));
        }
        let (per_unit, last_cell) = (1.0 / spacing, (samples - 2) as f32);
        let axis = Self { origin, spacing, samples, end, narrowest: spacing, per_unit, last_cell };
        // The guess never falls as the coordinate rises, so if it is right on every line, then in every
        // cell it is one of that cell's two lines. `locate` relies on this.
        if let Some(lost) = (0..samples).find(|&k| axis.guess_line(Scalar.splat(axis.line(k))).0 != k as f32)
        {
            let place = axis.line(lost);
            let requirement = format!("coarse enough for f32 to tell samples apart at {place:?}");
            return Err(Error::setting(
                names[2],
                spacing,
                format!("{requirement} ({} is {origin:?})", names[1]),
            ));
        }
        let narrowest = (1..samples).map(|k| axis.line(k) - axis.line(k - 1)).fold(spacing, f32::min);
        Ok(Self { narrowest, ..axis })
    }

    #[inline(always)]
    pub(crate) fn line(&self, k: usize) -> f32 {
        self.origin + k as f32 * self.spacing
    }

    /// How far rounding the sum with the origin can move a line, in cells.
    #[inline(always)]
    pub(super) fn wobble(&self) -> f32 {
        f32::EPSILON * self.origin.abs() * self.per_unit
    }

    #[inline(always)]
    fn lines<F: Floats>(&self, k: F) -> F {
        k * self.spacing + self.origin
    }

    #[inline(always)]
    fn guess_line<F: Floats>(&self, at: F) -> F {
        ((at - self.origin) * self.per_unit).round()
    }

    /// The cell that `at` is in or beside, nearly always: enough to prefetch.
    #[inline(always)]
    pub(super) fn guess_cell<F: Floats>(&self, at: F) -> F::I {
        ((at - self.origin) * self.per_unit).clamp(0.0, self.last_cell).to_int()
    }

    /// The last cell whose low line is at or before `at`, after clamping `at` to the grid.
    #[inline(always)]
    pub(super) fn locate<F: Floats>(&self, at: F) -> Span<F> {
        let clamped = at.clamp(self.origin, self.end);
        let line = self.guess_line(clamped);
        let cell = (line - 1.0).when(clamped.lt(self.lines(line)), line).min(at.splat(self.last_cell));
        self.span(cell, at)
    }

    #[inline(always)]
    pub(super) fn span<F: Floats>(&self, cell: F, at: F) -> Span<F> {
        let clamped = at.clamp(self.origin, self.end);
        let low = self.lines(cell);
        let width = self.lines(cell + 1.0) - low;
        Span { cell: cell.to_int(), fraction: (clamped - low) / width, width, inside: clamped.eq(at) }
    }
}
