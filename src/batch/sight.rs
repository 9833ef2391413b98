//! What the sweep of a viewshed's wedge is given. Its first axis runs along the rows, and its second across them.

/// An observer on a raster.
#[derive(Clone, Copy, Default)]
pub(crate) struct Eye {
    /// As a column and a row, with fractions.
    pub(crate) place: [f32; 2],
    pub(crate) y: f32,
    pub(crate) radius: f32,
}

/// What all observers share.
#[derive(Clone, Copy)]
pub(crate) struct Sight {
    pub(crate) size: [usize; 2],
    pub(crate) spacing: [f32; 2],
    pub(crate) target: f32,
    /// How far the planet drops away, for each square of a distance.
    pub(crate) drop: f32,
    /// Whether the points on a wedge's two edges are its own, or its neighbours'.
    pub(crate) has_diagonals: bool,
}

impl Sight {
    /// The gaps between the rays of a wedge, at first. With its two edges, they fill the widest vector.
    pub(crate) const FIRST_RAYS: usize = 15;
    /// The rows after which they first double.
    pub(crate) const FIRST_ROWS: usize = 8;
    /// A horizon that hides nothing. It is finite, so that it can be interpolated.
    pub(crate) const NO_HORIZON: f32 = -1e30;
    /// A row that is nearer to the eye than this is its own ground, and hides nothing.
    pub(crate) const NEAREST: f32 = 0.25;

    /// Draws a point's place among the rays toward the middle, so that no rounding takes it beyond the outermost.
    pub(crate) const INSIDE: f32 = 1.0 - 4.0 * f32::EPSILON;

    /// The gaps between the rays after so many rows. They double, so that two rays stay about a point apart or less.
    #[inline(always)]
    pub(crate) fn rays(passed: usize) -> usize {
        Self::FIRST_RAYS * (passed / Self::FIRST_ROWS + 1).next_power_of_two()
    }
}
