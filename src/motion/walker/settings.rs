//! What a kind of walker can walk over.

use std::f32::consts::FRAC_PI_4;

use crate::simd::Backend;

/// What a kind of unit can walk over. It holds no position: those are the caller's columns.
///
/// Each unit is first put on the ground of its storey, or on the lowest if it is under them all. Its move is
/// then tried a [stride](Self::stride) at a time, so a fast unit meets what a slow one would. If a stride
/// fails, the unit keeps its place and its [`Outcome`](crate::Outcome) says why. A walker is a point, with no
/// width or headroom.
///
/// ```
/// use groundline::{HeightGrid, Moves, Outcome, Walker};
///
/// let grid = HeightGrid::builder(2, 2).spacing(8.0, 8.0).build(&[0.0, 4.0, 0.0, 4.0])?;
/// let (mut x, mut y, mut z) = ([2.0, 2.0], [1.0, 1.0], [4.0, 4.0]);
/// let mut outcome = [Outcome::Moved; 2];
/// let moves = Moves::new([&mut x, &mut y, &mut z], [&[4.0, -4.0], &[0.0, 0.0]]);
/// Walker::new().walk(&grid, moves.outcome(&mut outcome))?;
/// assert_eq!((x, y, outcome), ([6.0, 2.0], [3.0, 1.0], [Outcome::Moved, Outcome::NoGround]));
/// # Ok::<(), groundline::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Walker {
    pub(crate) step: f32,
    pub(crate) max_drop: f32,
    pub(crate) max_slope: f32,
    pub(crate) offset: f32,
    pub(crate) stride: f32,
    pub(crate) walls: bool,
    pub(crate) partial_moves: bool,
    pub(crate) backend: Option<Backend>,
}

impl Default for Walker {
    fn default() -> Self {
        Self::new()
    }
}

impl Walker {
    /// The defaults, which suit a person in a world measured in metres.
    pub const fn new() -> Self {
        Self {
            step: 0.5,
            max_drop: 1.0,
            max_slope: FRAC_PI_4,
            offset: 0.0,
            stride: 0.25,
            walls: true,
            partial_moves: false,
            backend: None,
        }
    }

    /// The highest ledge that it climbs: finite and not negative, by default 0.5. Unlike the step of
    /// [`Probes::below`](crate::Probes::below), it need not cover slopes or speed.
    pub const fn step(self, step: f32) -> Self {
        Self { step, ..self }
    }

    /// The deepest ledge that it steps down: not negative, by default 1. With infinity it drops off any.
    pub const fn max_drop(self, max_drop: f32) -> Self {
        Self { max_drop, ..self }
    }

    /// The steepest ground that it walks onto, in radians: 0 to π/2 or infinity, by default π/4.
    /// A unit that already stands on steeper ground may still go down it. A steep face that is narrower than a stride,
    /// such as a stair's nose, counts as a ledge; so does rubble, up to half as wide again and 3/4 of the step high.
    pub const fn max_slope(self, max_slope: f32) -> Self {
        Self { max_slope, ..self }
    }

    /// A finite eye or ride height, which the y column includes on the way in and out. Default 0.
    pub const fn offset(self, offset: f32) -> Self {
        Self { offset, ..self }
    }

    /// The longest distance in plan between two looks at the ground: finite and above 0, by default 0.25.
    /// Off open ground each costs a query. A narrower hole may be stepped over.
    pub const fn stride(self, stride: f32) -> Self {
        Self { stride, ..self }
    }

    /// Whether it is stopped by what stands between two looks, such as a wall or a thin ridge; by default it is.
    /// Without that, a stride is judged by its ends alone, so a fast unit may pass where a slow one would not.
    pub const fn walls(self, walls: bool) -> Self {
        Self { walls, ..self }
    }

    /// Whether a unit that is stopped keeps the strides that it made, instead of its place. By default not.
    pub const fn partial_moves(self, partial_moves: bool) -> Self {
        Self { partial_moves, ..self }
    }

    /// Forces a back end; see [`Probes::backend`](crate::Probes::backend).
    pub const fn backend(self, backend: Backend) -> Self {
        Self { backend: Some(backend), ..self }
    }
}
