//! Easing columns toward their targets.

use super::approach;
use crate::Error;
use crate::math::trig;
use crate::reference;
use crate::reference::smoothing;
use crate::simd::{Backend, Runner, Scalar, Simd, dispatch};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Rate {
    HalfLife { half_life: f32, dt: f32 },
    Weight(f32),
}

/// One frame's easing of the caller's columns toward their targets. It never overshoots.
///
/// A lane whose target is NaN or infinite, or a vector of no length, keeps its state. One whose state is so
/// takes its target at once: start new units at NaN, and they do not glide in from zero.
///
/// ```
/// use groundline::Smoothing;
///
/// let mut shown = [0.0, f32::NAN, 3.0];
/// Smoothing::half_life(0.1, 0.1).values(&mut shown, &[1.0, 7.0, f32::NAN])?;
/// assert_eq!(shown, [0.5, 7.0, 3.0]);
/// # Ok::<(), groundline::Error>(())
/// ```
///
/// # Errors
/// Each call refuses columns of unequal length and settings out of range, and has then changed nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Smoothing {
    rate: Rate,
    backend: Option<Backend>,
}

impl Smoothing {
    /// Halves the distance left every `half_life`, at any frame rate; `dt` is this frame's time in the same
    /// unit. Both are finite and not negative. A `dt` of 0 changes nothing; else a half-life of 0 arrives at
    /// once.
    #[inline]
    pub const fn half_life(half_life: f32, dt: f32) -> Self {
        Self { rate: Rate::HalfLife { half_life, dt }, backend: None }
    }

    /// Covers this share of the distance left, from 0 to 1, in each call: for a fixed time step.
    #[inline]
    pub const fn weight(weight: f32) -> Self {
        Self { rate: Rate::Weight(weight), backend: None }
    }

    /// Forces a back end; see [`Probes::backend`](crate::Probes::backend).
    #[inline]
    pub const fn backend(mut self, backend: Backend) -> Self {
        self.backend = Some(backend);
        self
    }

    /// The share of the distance that a call covers, for a `lerp` or `slerp` of your own.
    pub fn to_weight(self) -> Result<f32, Error> {
        match self.rate {
            Rate::Weight(weight) if (0.0..=1.0).contains(&weight) => Ok(weight + 0.0),
            Rate::Weight(weight) => Err(Error::setting("weight", weight, "from 0 to 1")),
            Rate::HalfLife { half_life, dt } => {
                Error::check_finite_not_negative("half-life", half_life)?;
                Error::check_finite_not_negative("dt", dt)?;
                let power = if dt == 0.0 { 0.0 } else { -dt / half_life.abs() };
                Ok(0.0
                    - match self.backend {
                        Some(Backend::Reference) => reference::trig::exp2_minus_one(power),
                        _ => trig::exp2_minus_one(Scalar.splat(power)).0,
                    })
            }
        }
    }

    /// Eases plain numbers.
    pub fn values(self, state: &mut [f32], target: &[f32]) -> Result<(), Error> {
        self.heights(state, target, f32::INFINITY)
    }

    /// Eases heights, and leaves none more than `max_sink` below its target: 0 keeps units out of rising
    /// ground, and a camera can lag by a part of its eye height. `max_sink` is not negative.
    pub fn heights(self, state: &mut [f32], target: &[f32], max_sink: f32) -> Result<(), Error> {
        Error::check_not_negative("max sink", max_sink)?;
        Error::check_length("target", target.len(), state.len())?;
        self.run(|weight, runner| match runner {
            Runner::Kernels(engine) => {
                dispatch!(engine, |s| approach::heights(s, weight, max_sink, state, target))
            }
            Runner::Reference => {
                one_by_one([state], [target], |[from], [to]| [smoothing::height(weight, max_sink, from, to)])
            }
        })
    }

    /// Eases angles in radians the short way round, and leaves them between -π and π.
    pub fn angles(self, state: &mut [f32], target: &[f32]) -> Result<(), Error> {
        Error::check_length("target", target.len(), state.len())?;
        self.run(|weight, runner| match runner {
            Runner::Kernels(engine) => dispatch!(engine, |s| approach::angles(s, weight, state, target)),
            Runner::Reference => {
                one_by_one([state], [target], |[from], [to]| [smoothing::angle(weight, from, to)])
            }
        })
    }

    /// Turns normals, as x, y and z columns, along the arc to their targets, and leaves them of unit length.
    /// One that points straight away from its target has no such arc, and arrives at once.
    pub fn normals(self, state: [&mut [f32]; 3], target: [&[f32]; 3]) -> Result<(), Error> {
        self.directions(state, target)
    }

    /// Turns quaternions, as x, y, z and w columns, the short way to their targets, and leaves them of unit
    /// length.
    pub fn rotations(self, state: [&mut [f32]; 4], target: [&[f32]; 4]) -> Result<(), Error> {
        self.directions(state, target)
    }

    fn directions<const N: usize>(
        self,
        mut state: [&mut [f32]; N],
        target: [&[f32]; N],
    ) -> Result<(), Error> {
        for part in 0..N {
            let len = state[0].len();
            Error::check_length(["state x", "state y", "state z", "state w"][part], state[part].len(), len)?;
            Error::check_length(
                ["target x", "target y", "target z", "target w"][part],
                target[part].len(),
                len,
            )?;
        }
        self.run(|weight, runner| match runner {
            Runner::Kernels(engine) => {
                dispatch!(engine, |s| approach::directions(s, weight, &mut state, &target))
            }
            Runner::Reference => one_by_one(state, target, |from, to| smoothing::direction(weight, from, to)),
        })
    }

    fn run(self, kernel: impl FnOnce(f32, Runner)) -> Result<(), Error> {
        let (weight, runner) = (self.to_weight()?, Runner::choose(self.backend)?);
        if weight > 0.0 {
            kernel(weight, runner);
        }
        Ok(())
    }
}

fn one_by_one<const N: usize>(
    mut state: [&mut [f32]; N],
    target: [&[f32]; N],
    step: impl Fn([f32; N], [f32; N]) -> [f32; N],
) {
    for lane in 0..state[0].len() {
        let next = step(state.each_ref().map(|part| part[lane]), target.map(|part| part[lane]));
        state.iter_mut().zip(next).for_each(|(part, value)| part[lane] = value);
    }
}
