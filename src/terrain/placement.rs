//! Where a layer stands, and the way between its own coordinates and the world's.

use glam::DVec3;

use super::plan::{greatest_factor, greatest_within};
use crate::Error;
use crate::math::trig::sin_cos_one;
use crate::math::{Slopes, widen};
use crate::simd::{Floats, Scalar, Simd};

/// Where a layer's ground stands: it is scaled about its own origin, turned about Y, and then moved.
///
/// ```
/// use groundline::{Ground, HeightGrid, Placement, Terrain};
///
/// let ramp = HeightGrid::builder(2, 2).build(&[0.0, 0.0, 1.0, 1.0])?; // Rises along +z.
/// let mut world = Terrain::new();
/// world.add("ramp", ramp, Placement::new([10.0, 0.0, 0.0]).yaw(90_f32.to_radians()).scale(4.0))?;
/// assert_eq!(world.height_at(13.0, -2.0), Some(3.0)); // Now it rises along +x.
/// # Ok::<(), groundline::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Placement {
    pub(super) offset: [f32; 3],
    pub(super) yaw: f32,
    pub(super) scale: f32,
}

impl Default for Placement {
    fn default() -> Self {
        Self::new([0.0; 3])
    }
}

impl Placement {
    pub(super) const FARTHEST: f32 = 1e18;

    /// Moved by `offset`, which must be within 1e18 of 0.
    pub fn new(offset: impl Into<[f32; 3]>) -> Self {
        Self { offset: offset.into(), yaw: 0.0, scale: 1.0 }
    }

    /// Radians about Y, as for a unit: the ground's +z axis points along `(sin yaw, cos yaw)`. Within a
    /// millionth of a quarter turn it is exactly that turn, so that turned tiles meet. Default 0.
    pub fn yaw(self, radians: f32) -> Self {
        Self { yaw: radians, ..self }
    }

    /// One factor for all three axes, from 1e-6 to 1e6. Default 1.
    pub fn scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Where a point of the ground is in the world.
    ///
    /// With [`to_local`](Self::to_local), this carries a rider along when its platform's placement changes.
    pub fn to_world(self, point: impl Into<[f32; 3]>) -> [f32; 3] {
        self.frame().world_point(point.into())
    }

    /// Where a point of the world is in the ground's own coordinates.
    pub fn to_local(self, point: impl Into<[f32; 3]>) -> [f32; 3] {
        let ([x, y, z], frame) = (point.into(), self.frame());
        let [x, z] = frame.own_point([x, z]);
        [x, (y - self.offset[1]) / self.scale, z]
    }

    pub(super) fn check(self) -> Result<(), Error> {
        if !self.offset.iter().all(|part| part.abs() <= Self::FARTHEST) {
            return Err(Error::setting("a layer's offset", self.offset, "finite and within 1e18 of 0"));
        }
        if !self.yaw.is_finite() {
            return Err(Error::setting("a layer's yaw", self.yaw, "finite"));
        }
        if !(1e-6..=1e6).contains(&self.scale) {
            return Err(Error::setting("a layer's scale", self.scale, "from 1e-6 to 1e6"));
        }
        Ok(())
    }

    pub(super) fn frame(self) -> Frame<f32> {
        let (sin, cos) = match sin_cos_one(self.yaw) {
            (sin, cos) if sin.abs() < 1e-6 => (0.0, cos.signum()),
            (sin, cos) if cos.abs() < 1e-6 => (sin.signum(), 0.0),
            turn => turn,
        };
        Frame { offset: self.offset, cos, sin, scale: self.scale }
    }
}

/// A placement as kernels use it, for one layer or for a layer in each lane.
///
/// With no turn and a scale of 1, each formula gives the bits of the offset alone. So a kernel may skip the
/// rest if no lane needs it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame<F> {
    pub(crate) offset: [F; 3],
    pub(crate) cos: F,
    pub(crate) sin: F,
    pub(crate) scale: F,
}

impl<F: Floats> Frame<F> {
    #[inline(always)]
    pub(super) fn own_plan(&self, [x, z]: [F; 2], turned: bool) -> [F; 2] {
        let (x, z) = (x - self.offset[0], z - self.offset[2]);
        if !turned {
            return [x, z];
        }
        let (x, z) = ((x * self.cos - z * self.sin) / self.scale, (x * self.sin + z * self.cos) / self.scale);
        // A finite point must stay finite, for a grid that clamps. NaN stays NaN.
        let (least, most) = (x.splat(f32::MIN), x.splat(f32::MAX));
        [least.max(most.min(x)), least.max(most.min(z))]
    }

    /// The ceiling that parts the ground's own heights as `ceiling` parts them in the world.
    #[inline(always)]
    pub(super) fn own_ceiling(&self, ceiling: F, scaled: bool) -> F {
        let unraised = greatest_within(ceiling, self.offset[1]);
        if scaled { greatest_factor(unraised, self.scale) } else { unraised }
    }

    #[inline(always)]
    pub(super) fn world_height(&self, height: F) -> F {
        height * self.scale + self.offset[1]
    }

    #[inline(always)]
    pub(super) fn world_slopes(&self, Slopes { x, z }: Slopes<F>) -> Slopes<F> {
        Slopes { x: x * self.cos + z * self.sin, z: z * self.cos - x * self.sin }
    }
}

impl Frame<f32> {
    /// Whether it does more than move.
    #[inline(always)]
    pub(super) fn is_turned(&self) -> bool {
        self.sin != 0.0 || self.cos != 1.0 || self.scale != 1.0
    }

    #[inline(always)]
    pub(super) fn splat<S: Simd>(&self, s: S) -> Frame<S::F> {
        let Self { offset: [x, y, z], cos, sin, scale } = *self;
        let offset = [s.splat(x), s.splat(y), s.splat(z)];
        Frame { offset, cos: s.splat(cos), sin: s.splat(sin), scale: s.splat(scale) }
    }

    #[inline(always)]
    pub(super) fn own_point(&self, point: [f32; 2]) -> [f32; 2] {
        self.splat(Scalar).own_plan(point.map(|at| Scalar.splat(at)), self.is_turned()).map(|at| at.0)
    }

    #[inline]
    pub(super) fn world_point(&self, point: [f32; 3]) -> [f32; 3] {
        let turned = self.world_direction(point.map(|part| part * self.scale));
        [0, 1, 2].map(|axis| turned[axis] + self.offset[axis] + 0.0)
    }

    #[inline]
    pub(super) fn world_direction(&self, [x, y, z]: [f32; 3]) -> [f32; 3] {
        [x * self.cos + z * self.sin + 0.0, y, z * self.cos - x * self.sin + 0.0]
    }

    /// A direction in the ground's own axes, as long as it was but for rounding.
    #[inline]
    pub(super) fn own_direction(&self, DVec3 { x, y, z }: DVec3) -> DVec3 {
        let (cos, sin) = (f64::from(self.cos), f64::from(self.sin));
        DVec3::new(x * cos - z * sin, y, x * sin + z * cos)
    }

    /// [`own_point`](Self::own_point) in f64.
    #[inline]
    pub(super) fn own_exact(&self, point: DVec3) -> DVec3 {
        let moved = point - widen(self.offset);
        if self.is_turned() { self.own_direction(moved) / f64::from(self.scale) } else { moved }
    }

    /// The inverse of [`own_exact`](Self::own_exact). The rounded sine and cosine are not quite a unit vector.
    #[inline]
    pub(super) fn world_exact(&self, DVec3 { x, y, z }: DVec3) -> DVec3 {
        let (cos, sin) = (f64::from(self.cos), f64::from(self.sin));
        let square = cos * cos + sin * sin;
        DVec3::new((x * cos + z * sin) / square, y, (z * cos - x * sin) / square) * f64::from(self.scale)
            + widen(self.offset)
    }
}
