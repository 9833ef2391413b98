//! The first stage: a block's inputs checked lane by lane, and put in the form that the later stages use.

use std::ops::Range;

use crate::batch::{Heading, Output, Probes};
use crate::math::Turn;
use crate::simd::{Engine, Floats, Mask, NAN, Simd, dispatch};

/// A value for each lane, or one for all.
#[derive(Clone, Copy)]
pub(super) struct PerLane<'a> {
    pub(super) lanes: Option<&'a [f32]>,
    pub(super) all: f32,
}

impl PerLane<'_> {
    #[inline(always)]
    pub(super) fn load<S: Simd>(self, s: S, at: usize) -> S::F {
        match self.lanes {
            Some(lanes) => s.load(lanes, at),
            None => s.splat(self.all),
        }
    }
}

/// How the units of a block stand.
pub(super) struct Stance<'a> {
    /// A lane is valid where x and z are finite: any other bad input has made x NaN.
    pub(super) x: &'a [f32],
    pub(super) z: &'a [f32],
    pub(super) ceiling: Option<&'a [f32]>,
    pub(super) step: PerLane<'a>,
    pub(super) sizes: Option<[&'a [f32]; 2]>,
    /// The sine and cosine of half the yaw, if it is given and needed.
    half_yaw: Option<[&'a [f32]; 2]>,
}

impl<'a> Stance<'a> {
    pub(super) fn needs_staging(probes: &Probes<'_>, output: &Output<'_>) -> bool {
        probes.heading.is_some() || probes.y.is_some() || probes.sizes.is_some() || output.in_place.is_some()
    }

    /// For probes that have only x and z.
    #[inline]
    pub(super) fn plain(probes: &Probes<'a>, block: Range<usize>) -> Self {
        let (x, z, step) = (&probes.x[block.clone()], &probes.z[block], PerLane { lanes: None, all: 0.0 });
        Self { x, z, ceiling: None, step, sizes: None, half_yaw: None }
    }

    #[inline(always)]
    pub(super) fn half_yaw<S: Simd>(&self, s: S, at: usize) -> Turn<S::F> {
        match self.half_yaw {
            Some([sin, cos]) => Turn { sin: s.load(sin, at), cos: s.load(cos, at) },
            None => Turn { sin: s.splat(0.0), cos: s.splat(1.0) },
        }
    }
}

/// Room for the lanes of a stance that are not the caller's own.
pub(super) struct Staging<'a> {
    x: &'a mut [f32],
    ceiling: &'a mut [f32],
    half_sin: &'a mut [f32],
    half_cos: &'a mut [f32],
}

impl<'a> Staging<'a> {
    pub(super) const LANES: usize = 4;

    pub(super) fn new([x, ceiling, half_sin, half_cos]: [&'a mut [f32]; Staging::LANES]) -> Self {
        Self { x, ceiling, half_sin, half_cos }
    }

    /// `turned` says whether a later stage needs the heading.
    pub(super) fn stance<'b>(
        &'b mut self,
        engine: Engine,
        probes: &Probes<'b>,
        output: &Output<'_>,
        block: Range<usize>,
        turned: bool,
    ) -> Stance<'b> {
        let probes = probes.map(|lane| &lane[block.clone()]);
        let step = PerLane { lanes: probes.steps, all: output.in_place.unwrap_or(probes.settings.step) };
        let y = match output.in_place.and(output.height.as_deref()) {
            Some(eyes) => Some((&eyes[block], probes.settings.offset)),
            None => probes.y.map(|feet| (feet, 0.0)),
        };
        dispatch!(engine, |s| self.fill(s, &probes, y, step, turned));
        Stance {
            x: &self.x[..probes.len()],
            z: probes.z,
            ceiling: y.map(|_| &self.ceiling[..probes.len()]),
            step,
            sizes: probes.sizes,
            half_yaw: probes.heading.filter(|_| turned).map(|_| [&*self.half_sin, &*self.half_cos]),
        }
    }

    /// `y` comes with its height above the feet.
    #[inline(always)]
    fn fill<S: Simd>(
        &mut self,
        s: S,
        probes: &Probes<'_>,
        y: Option<(&[f32], f32)>,
        step: PerLane<'_>,
        turned: bool,
    ) {
        for at in s.vectors(probes.len()) {
            let mut valid = match probes.heading {
                None => !s.mask(0),
                Some(Heading::Yaw(yaw)) => {
                    let yaw = s.load(yaw, at);
                    if turned {
                        self.store_half_yaw(s, at, Turn::half_of_yaw(yaw.is_finite().select(yaw, 0.0)));
                    }
                    yaw.is_finite()
                }
                Some(Heading::Direction(x, z, forward)) => {
                    let (x, z) = (s.load(x, at), s.load(z, at));
                    let finite = x.is_finite() & z.is_finite();
                    if turned {
                        let half =
                            Turn::half_of_direction(finite.select(x, 0.0), finite.select(z, 0.0), forward);
                        self.store_half_yaw(s, at, half);
                    }
                    finite
                }
            };
            if let Some((y, above_feet)) = y {
                let feet = s.load(y, at) - above_feet;
                s.store(self.ceiling, at, feet + step.load(s, at));
                valid = valid & feet.is_finite();
            }
            if let Some(steps) = probes.steps {
                valid = valid & is_distance(s.load(steps, at));
            }
            if let Some([length, width]) = probes.sizes {
                valid = valid & is_distance(s.load(length, at)) & is_distance(s.load(width, at));
            }
            s.store(self.x, at, valid.select(s.load(probes.x, at), NAN));
        }
    }

    #[inline(always)]
    fn store_half_yaw<S: Simd>(&mut self, s: S, at: usize, half: Turn<S::F>) {
        s.store(self.half_sin, at, half.sin);
        s.store(self.half_cos, at, half.cos);
    }
}

#[inline(always)]
fn is_distance<F: Floats>(value: F) -> F::M {
    value.ge(value.splat(0.0)) & value.is_finite()
}
