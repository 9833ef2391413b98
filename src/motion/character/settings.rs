//! The size of a kind of character, and what it can walk over.

use std::f32::consts::FRAC_PI_4;

use crate::simd::Backend;

/// A kind of body that slides along walls, climbs stairs, jumps and falls. It keeps no state: the position and
/// the velocity are yours, and so is gravity.
///
/// The body is an upright cylinder whose lower end is a cone, as steep as the [steepest ground](Self::max_slope) that
/// it walks on. So on open ground the cone's tip, its feet, is on the ground that [`sample`](crate::Ground::sample)
/// reports. Where the cone's side rests on an edge, the feet are at the height of that edge. It never ends on the far
/// side of a surface, and keeps a gap of 1/256 of its radius, or more far from the origin. Characters do not meet
/// each other, but [`Separation`](crate::Separation) keeps them apart.
///
/// Near anything but open ground, a move is made half a radius at a time, so its cost grows with its length. Its part
/// in plan and its part along y are each cut to 1,024 radii.
///
/// ```
/// use groundline::{Character, Footing, HeightGrid, Motions};
///
/// // Level ground, then a cliff from x = 4.
/// let ground = HeightGrid::builder(3, 2).spacing(4.0, 9.0).build(&[0.0, 0.0, 40.0, 0.0, 0.0, 40.0])?;
/// let (mut x, mut y, mut z, mut footing) = ([2.0], [0.0], [1.0], [Footing::Airborne]);
/// let motions = Motions::new([&mut x, &mut y, &mut z], [&[5.0], &[-0.1], &[5.0]]);
/// Character::new(0.3, 1.8).step(0.4).advance(&ground, motions.footing(&mut footing))?;
/// assert!(x[0] < 4.0 && (z[0] - 6.0).abs() < 1e-3);
/// assert_eq!((y, footing), ([0.0], [Footing::Grounded]));
/// # Ok::<(), groundline::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Character {
    pub(super) radius: f32,
    pub(super) height: f32,
    pub(super) step: Option<f32>,
    pub(super) snap: Option<f32>,
    pub(super) max_slope: f32,
    pub(super) backend: Option<Backend>,
}

impl Character {
    /// A radius from 1e-6 to 1e6, and a height from two radii to 1e9. They are checked when it moves.
    pub const fn new(radius: f32, height: f32) -> Self {
        Self { radius, height, step: None, snap: None, max_slope: FRAC_PI_4, backend: None }
    }

    /// The highest ledge that it climbs: from 0 to the height, though it climbs none within half a radius of the top
    /// of its head. The default is a third of the height less two radii, and at least a radius.
    pub const fn step(self, step: f32) -> Self {
        Self { step: Some(step), ..self }
    }

    /// The deepest drop that it is held to the ground over: finite and not negative, by default the step.
    pub const fn snap(self, snap: f32) -> Self {
        Self { snap: Some(snap), ..self }
    }

    /// The steepest ground that it stands on, in radians: 0 to π/2 or infinity, by default π/4. It slides down steeper
    /// ground, and down any that rises by over 4, or by over 0.85 of its height, for a run of 1 or of its radius. A steep
    /// face that is lower than its step, such as a stair's nose, counts as a ledge.
    pub const fn max_slope(self, max_slope: f32) -> Self {
        Self { max_slope, ..self }
    }

    /// Forces a back end; see [`Probes::backend`](crate::Probes::backend).
    pub const fn backend(self, backend: Backend) -> Self {
        Self { backend: Some(backend), ..self }
    }
}
