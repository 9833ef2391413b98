//! A grid's lines along one axis, and the cell that a coordinate falls in.

use crate::Error;
use crate::simd::{Floats, Ints, Mask, Scalar, Simd, rarely};

/// Line `k` lies at `origin + k * spacing`, as computed in f32.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Axis {
    pub(crate) origin: f32,
    pub(crate) spacing: f32,
    /// The count of lines.
    pub(crate) samples: usize,
    /// Where the last line lies.
    pub(crate) end: f32,
    /// The least and the greatest coordinate that count as on the grid. 80 cells of 0.02 end one float short of
    /// 1.6, so a coordinate within the rounding of a border is taken to be on it.
    pub(crate) reach: [f32; 2],
    /// The width of the narrowest cell.
    pub(crate) narrowest: f32,
    /// The spacing is a power of two and every line a multiple of it, so a coordinate times `per_unit` is
    /// exactly its place in cells: no division, and no guess to check.
    pub(super) aligned: bool,
    /// The origin, in cells.
    pub(super) first_line: f32,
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
    /// Where the coordinate is within the [reach](Axis::reach) of the grid.
    pub(super) inside: F::M,
}

impl Axis {
    /// Keeps line numbers within what [`Floats::round`] handles.
    pub(super) const MAX_SAMPLES: usize = 1 << 22;
    const MAX_COORDINATE: f32 = 1e37;

    /// The x and the z axis of a lattice.
    pub(crate) fn both(
        [columns, rows]: [usize; 2],
        origin: [f32; 2],
        spacing: [f32; 2],
    ) -> Result<[Self; 2], Error> {
        let x = Self::new(columns, origin[0], spacing[0], ["columns", "origin x", "spacing x"])?;
        let z = Self::new(rows, origin[1], spacing[1], ["rows", "origin z", "spacing z"])?;
        // This keeps every index into a grid's storage within 31 bits.
        if columns as u64 * rows as u64 > 1 << 30 {
            return Err(Error::setting(
                "the grid's size",
                format_args!("{columns} by {rows}"),
                "at most 2^30 samples",
            ));
        }
        Ok([x, z])
    }

    /// `names` are those of the count, the origin and the spacing, for errors.
    fn new(samples: usize, origin: f32, spacing: f32, names: [&'static str; 3]) -> Result<Self, Error> {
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
        let first_line = origin * per_unit;
        let axis = Self {
            origin,
            spacing,
            samples,
            end,
            reach: [origin, end],
            narrowest: spacing,
            aligned: false,
            first_line,
            per_unit,
            last_cell,
        };
        // `locate` corrects a guess by one cell at most. The guess is monotonic, so that is enough if it
        // rounds to every line's own number.
        let guess = |k: usize| axis.guess(Scalar.splat(axis.line(k)));
        if let Some(lost) = (0..samples).find(|&k| guess(k).round().0 != k as f32) {
            let place = axis.line(lost);
            let requirement = format!("coarse enough for f32 to tell samples apart at {place:?}");
            return Err(Error::setting(
                names[2],
                spacing,
                format!("{requirement} ({} is {origin:?})", names[1]),
            ));
        }
        let width = |k: usize| axis.line(k) - axis.line(k - 1);
        let aligned = spacing.is_normal()
            && spacing.to_bits() << 9 == 0
            && first_line.abs() + (samples as f32) < Self::MAX_SAMPLES as f32
            && first_line.round() * spacing == origin
            // Scaled down, the least negative coordinate would round to zero and change cells.
            && (origin >= 0.0 || spacing <= 1.0);
        // Error bounds for the roundings of the origin, the spacing, their product and sum, and the coordinate.
        let slack = |size: f32| (size * f32::EPSILON).min(0.5 * spacing);
        let reach = if aligned || [origin, spacing, end].into_iter().all(is_round) {
            axis.reach
        } else {
            [origin - slack(1.5 * origin.abs()), end + slack(origin.abs() + (end - origin) + end.abs())]
        };
        Ok(Self { narrowest: (1..samples).map(width).fold(spacing, f32::min), aligned, reach, ..axis })
    }

    #[inline(always)]
    pub(crate) fn reaches<F: Floats>(&self, at: F) -> F::M {
        at.ge(at.splat(self.reach[0])) & at.le(at.splat(self.reach[1]))
    }

    #[inline(always)]
    pub(crate) fn line(&self, k: usize) -> f32 {
        self.origin + k as f32 * self.spacing
    }

    /// The cell that a coordinate falls in, or the nearest.
    #[inline]
    pub(crate) fn cell_at(&self, at: f32) -> usize {
        self.locate(Scalar.splat(at)).cell.0 as usize
    }

    /// The line that is nearest to a coordinate.
    pub(crate) fn nearest_line(&self, at: f32) -> usize {
        let cell = self.cell_at(at);
        cell + usize::from(at - self.line(cell) > self.line(cell + 1) - at)
    }

    /// The line that is within a `tolerance` of a coordinate.
    #[inline(always)]
    pub(crate) fn line_near(&self, at: f64, tolerance: f32) -> Option<usize> {
        let line = self.guess(Scalar.splat(at as f32)).clamp(0.0, self.last_cell + 1.0).round();
        ((f64::from(self.lines(line).0) - at).abs() <= f64::from(tolerance))
            .then_some(line.to_int().0 as usize)
    }

    #[inline(always)]
    pub(super) fn lines<F: Floats>(&self, k: F) -> F {
        k * self.spacing + self.origin
    }

    #[inline(always)]
    pub(super) fn guess<F: Floats>(&self, at: F) -> F {
        (at - self.origin) * self.per_unit
    }

    #[inline(always)]
    pub(super) fn locate<F: Floats>(&self, at: F) -> Span<F> {
        Span { inside: self.reaches(at), ..self.ruler(at).locate(at) }
    }

    /// [`locate`](Self::locate) on an aligned axis.
    #[inline(always)]
    pub(super) fn locate_aligned<F: Floats>(&self, at: F) -> Span<F> {
        let clamped = at.clamp(self.origin, self.end);
        let in_cells = clamped * self.per_unit;
        let line = in_cells.floor().min(at.splat(self.first_line + self.last_cell));
        let cell = (line - self.first_line).to_int();
        Span { cell, fraction: in_cells - line, width: at.splat(self.spacing), inside: clamped.eq(at) }
    }

    #[inline(always)]
    pub(super) fn span<F: Floats>(&self, cell: F::I, at: F) -> Span<F> {
        Span { inside: self.reaches(at), ..self.ruler(at).span(cell, at) }
    }

    #[inline(always)]
    fn ruler<F: Floats>(&self, like: F) -> Ruler<F> {
        Ruler {
            origin: like.splat(self.origin),
            spacing: like.splat(self.spacing),
            per_unit: like.splat(self.per_unit),
            last_cell: like.splat(self.last_cell),
            end: like.splat(self.end),
        }
    }
}

/// Whether a number is whole, or has so few bits that it was not rounded on its way into f32, as 0.25 was not.
pub(crate) fn is_round(value: f32) -> bool {
    value.to_bits().trailing_zeros() >= 8 || (value.abs() <= 16_777_216.0 && value.fract() == 0.0)
}

/// An [`Axis`] for each lane.
#[derive(Clone, Copy)]
pub(crate) struct Ruler<F> {
    pub(crate) origin: F,
    pub(crate) spacing: F,
    pub(super) per_unit: F,
    pub(super) last_cell: F,
    pub(crate) end: F,
}

impl<F: Floats> Ruler<F> {
    #[inline(always)]
    pub(super) fn new(origin: F, spacing: F, cells: F) -> Self {
        let (per_unit, end) = (spacing.splat(1.0) / spacing, cells * spacing + origin);
        Self { origin, spacing, per_unit, last_cell: cells - 1.0, end }
    }

    #[inline(always)]
    pub(crate) fn magnitude(&self) -> F {
        self.origin.abs().max(self.end.abs())
    }

    /// [`locate`](Self::locate)'s cell, or its neighbour.
    #[inline(always)]
    pub(super) fn guess(&self, at: F) -> F::I {
        ((at.max(self.origin).min(self.end) - self.origin) * self.per_unit).min(self.last_cell).to_int()
    }

    /// The last cell whose low line is at or before `at`, after clamping `at` to the grid.
    #[inline(always)]
    pub(super) fn locate(&self, at: F) -> Span<F> {
        let (clamped, cell) = (at.max(self.origin).min(self.end), self.guess(at));
        let line = cell.to_float();
        let too_far = clamped.lt(self.lines(line));
        let too_near = clamped.ge(self.lines(line + 1.0)) & line.lt(self.last_cell);
        if (too_far | too_near).any() {
            rarely();
            return self.span(too_far.select(cell - 1, too_near.select(cell + 1, cell)), at);
        }
        self.span(cell, at)
    }

    #[inline(always)]
    fn span(&self, cell: F::I, at: F) -> Span<F> {
        let (clamped, line) = (at.max(self.origin).min(self.end), cell.to_float());
        let low = self.lines(line);
        let width = self.lines(line + 1.0) - low;
        Span { cell, fraction: (clamped - low) / width, width, inside: clamped.eq(at) }
    }

    #[inline(always)]
    pub(crate) fn lines(&self, k: F) -> F {
        k * self.spacing + self.origin
    }
}
