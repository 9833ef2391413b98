//! What walkers and characters ask of the ground under their feet.

use std::f32::consts::FRAC_PI_2;
use std::slice::from_ref;

use crate::batch::Sample;
use crate::math::{MAX_SLOPE, greater, lesser, trig};
use crate::query::{Caster, View};
use crate::simd::{Floats, Mask, NAN, Runner, Scalar, Simd};
use crate::{Backend, Error, Ground, Hit, LayerId, Output, Probe, Probes, Ray};

/// A normal's y is compared with this much to spare, so that ground of exactly the steepest slope is walked.
const NORMAL_SLACK: f32 = 1e-6;
/// Far from zero, f32 rounds a ground's corners and so tilts its faces. The slack grows to cover that, up to this.
const MAX_NORMAL_SLACK: f32 = 0.02;
/// A unit with no slope limit must still not look so far up that it finds the storey above.
const MAX_CLIMB: f32 = 4.0;
/// Looks to each side of a steep face, to find where it ends.
const LOOKS: usize = 8;

/// A place on the ground.
#[derive(Clone, Copy, Debug)]
pub(super) struct Foothold {
    pub(super) x: f32,
    pub(super) z: f32,
    pub(super) height: f32,
    pub(super) normal: [f32; 3],
    pub(super) layer: LayerId,
    pub(super) triangle: u32,
    pub(super) material: u8,
}

impl Foothold {
    /// Stands for no ground.
    #[inline]
    pub(super) const fn level([x, height, z]: [f32; 3]) -> Self {
        Self {
            x,
            z,
            height,
            normal: [0.0, 1.0, 0.0],
            layer: LayerId::NONE,
            triangle: crate::NO_INDEX,
            material: 0,
        }
    }

    /// Rise over run along x and z.
    #[inline]
    pub(super) fn slopes(&self) -> [f32; 2] {
        let [x, y, z] = self.normal;
        let y = greater(y, 1.0 / MAX_SLOPE);
        [-x / y, -z / y]
    }

    /// How far its plane rises over a move.
    #[inline]
    pub(super) fn rise(&self, [dx, dz]: [f32; 2]) -> f32 {
        let [x, z] = self.slopes();
        x * dx + z * dz
    }
}

/// A ground, the back end to ask it with, and the steepest slope that can be walked.
pub(super) struct Surveyor<'a> {
    pub(super) ground: &'a dyn Ground,
    pub(super) backend: Option<Backend>,
    pub(super) runner: Runner,
    /// The least y of a normal that can be walked on.
    pub(super) cos: f32,
    /// The rise over run of that slope, at most [`MAX_CLIMB`].
    pub(super) climb: f32,
    /// The slack for each unit of distance from zero.
    blur: f32,
}

impl<'a> Surveyor<'a> {
    /// `detail` is the size of the smallest face whose slope should be judged the same anywhere.
    pub(super) fn new(
        ground: &'a dyn Ground,
        backend: Option<Backend>,
        max_slope: f32,
        detail: f32,
    ) -> Result<Self, Error> {
        let max_slope = if max_slope == f32::INFINITY { FRAC_PI_2 } else { max_slope };
        Error::check_angle("max slope", max_slope, FRAC_PI_2)?;
        let (sin, cos) = trig::sin_cos_one(max_slope);
        let climb = if sin < cos * MAX_CLIMB { sin / cos } else { MAX_CLIMB };
        Ok(Self {
            ground,
            backend,
            runner: Runner::choose(backend)?,
            cos,
            climb,
            blur: f32::EPSILON / 2.0 / detail,
        })
    }

    #[inline(always)]
    pub(super) fn are_steep<F: Floats>(&self, [x, height, z]: [F; 3], normal_y: F) -> F::M {
        let slack = ((x.abs() + height.abs() + z.abs()) * self.blur).min(x.splat(MAX_NORMAL_SLACK));
        (normal_y + slack).lt(x.splat(self.cos - NORMAL_SLACK))
    }

    #[inline]
    pub(super) fn is_steep(&self, at: &Foothold) -> bool {
        self.are_steep([at.x, at.height, at.z].map(|part| Scalar.splat(part)), Scalar.splat(at.normal[1]))
            .any()
    }

    /// The highest ground at or below each point, or else the lowest. Its height is NaN if there is none.
    pub(super) fn look(&self, [x, y, z]: [&[f32]; 3], output: Output<'_>) {
        let mut probes = Probes::new(x, z).below(y, 0.0).fallback(NAN);
        probes.settings.backend = self.backend;
        let answered = self.ground.sample(probes, output);
        debug_assert!(answered.is_ok(), "the back end was checked, and the columns are our own");
    }

    /// [`look`](Self::look) for one point.
    pub(super) fn look_at(&self, [x, y, z]: [f32; 3]) -> Option<Foothold> {
        let Sample { height, normal, layer, triangle, material, .. } = match self.runner {
            // The form for a `&dyn` is inlined, so that the angles are never worked out.
            Runner::Kernels(_) => {
                Ground::sample_at(&self.ground, Probe::new(x, z).below(y, 0.0).fallback(NAN))
            }
            Runner::Reference => {
                let mut sample = Sample::invalid(NAN);
                self.look([from_ref(&x), from_ref(&y), from_ref(&z)], sample.as_output());
                sample
            }
        };
        (!height.is_nan()).then_some(Foothold { x, z, height, normal, layer, triangle, material })
    }

    /// [`look`](Self::look) at `N` places under one ceiling: each height, and whether it can be walked on.
    pub(super) fn survey<const N: usize>(&self, ceiling: f32, places: &[[f32; 2]; N]) -> [(f32, bool); N] {
        let (x, z) = (places.map(|place| place[0]), places.map(|place| place[1]));
        let [mut height, mut normal_x, mut normal_y, mut normal_z] = [[0.0; N]; 4];
        let output = Output::new().height(&mut height).normal(&mut normal_x, &mut normal_y, &mut normal_z);
        self.look([&x, &[ceiling; N], &z], output);
        std::array::from_fn(|at| {
            let found =
                Foothold { normal: [0.0, normal_y[at], 0.0], ..Foothold::level([x[at], height[at], z[at]]) };
            (height[at], height[at] <= ceiling && !self.is_steep(&found))
        })
    }

    /// A steep face that is no wider than `width`, such as a bevelled kerb or a stair's nose, is a ledge and not a
    /// slope. This gives its height, measured along the fall line, so that it is judged the same however it is met.
    pub(super) fn ledge_height(&self, steep: &Foothold, width: f32, step: f32) -> Option<f32> {
        let [x, _, z] = steep.normal;
        let spacing = width / LOOKS as f32 / (x * x + z * z).sqrt();
        let places = std::array::from_fn::<_, { 2 * LOOKS }, _>(|at| {
            let run = (at % LOOKS + 1) as f32 * if at < LOOKS { spacing } else { -spacing };
            [steep.x + x * run, steep.z + z * run]
        });
        let found = self.survey(steep.height + 2.0 * step, &places);
        let (mut low, mut high, mut looks) = (steep.height, steep.height, 0);
        for side in found.chunks(LOOKS) {
            let end = side.iter().position(|&(_, walkable)| walkable)?;
            for &(height, _) in &side[..=end] {
                (low, high) = (lesser(height, low), greater(height, high));
            }
            looks += end;
        }
        (looks < LOOKS).then_some(high - low)
    }

    /// The first hit between two points.
    pub(super) fn cast(&self, from: [f32; 3], to: [f32; 3]) -> Option<Hit> {
        let hit = self.ground.cast_one(Ray { backend: self.backend, ..Ray::between(from, to) });
        hit.status.is_ground().then_some(hit)
    }

    pub(super) fn caster(&self) -> Caster<View<'_>> {
        Caster { target: self.ground.view(), runner: self.runner }
    }
}
