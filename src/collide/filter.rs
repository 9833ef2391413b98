//! A conservative f32 test of spheres against a vector of pieces, by conservative advancement.
//!
//! A plane that has a piece's corners on one side and the sphere on the other proves that they are apart until
//! the sphere reaches it. The sphere is advanced that far, and a new plane is found. Any plane is a sound proof,
//! so only the few dot products need an error bound, and slivers need no special case. Whatever overflows or is
//! NaN proves nothing, and goes on to the exact test.

use super::convex::{Convex, Quads};
use super::exact::sphere::SHORT;
use crate::batch::{MAX_RADIUS, RayBlock};
use crate::geometry::RayVector;
use crate::math::vector::{difference, dot, scaled};
use crate::simd::{Floats, Mask, Simd};

/// A relative error of 32 roundings, which is more than any distance here goes through.
pub(super) const ERROR: f32 = 16.0 * f32::EPSILON;
/// A squared length outside this range has lost its precision, or may overflow in a product.
const SOUND_SQUARES: [f32; 2] = [1e-30, 1e30];
/// Head on, the advance converges quadratically. More rounds would help only a graze.
const ROUNDS: usize = 3;

/// The paths of a vector of spheres, or of one sphere in every lane.
#[derive(Clone, Copy)]
pub(crate) struct Filter<F> {
    pub(crate) origin: [F; 3],
    /// Unit, or zero at rest.
    pub(super) direction: [F; 3],
    /// Finite.
    pub(super) reach: F,
    /// Raised by the rounding of the origin.
    pub(super) radius: F,
}

/// Lower bounds for a vector of pieces.
pub(crate) struct Approach<F: Floats> {
    /// Where the sphere may touch the piece within its reach.
    pub(crate) may_touch: F::M,
    travel: F,
    /// The gap between the piece and the sphere at its start.
    first_gap: F,
}

impl<F: Floats> Approach<F> {
    /// The travel before the contact or, below zero, the gap at the start.
    #[inline(always)]
    pub(crate) fn bound(&self) -> F {
        self.travel.gt(self.travel.splat(0.0)).select(self.travel, self.first_gap)
    }
}

impl<F: Floats> Filter<F> {
    /// A vector of a batch's paths, and those that can be filtered. A line between a point and itself is a
    /// sphere at rest.
    #[inline(always)]
    pub(crate) fn of_rays<S>(s: S, rays: &RayBlock<'_>, at: usize) -> (Self, F::M)
    where
        S: Simd<F = F, M = F::M>,
    {
        let (RayVector { origin, direction, length, radius }, zero) =
            (RayVector::load(s, rays, at), s.splat(0.0));
        let square = dot(direction, direction);
        let moves = square.ge(s.splat(SOUND_SQUARES[0])) & square.le(s.splat(SOUND_SQUARES[1]));
        let [x, y, z] = direction;
        let rests = if rays.ends_at_aim { (x.abs() + y.abs() + z.abs()).eq(zero) } else { s.mask(0) };
        let sound = (moves | rests)
            & dot(origin, origin).le(s.splat(SOUND_SQUARES[1]))
            & length.ge(zero)
            & radius.ge(zero)
            & radius.le(s.splat(MAX_RADIUS));
        let reach = length.min(if rays.ends_at_aim { square.sqrt() } else { s.splat(f32::MAX / 2.0) });
        let direction = scaled(direction, moves.select(s.splat(1.0) / square.sqrt(), 0.0));
        (Self { origin, direction, reach: reach * (1.0 + ERROR), radius }, sound & s.live(at, rays.len()))
    }

    /// All but the origin, to keep in columns.
    #[inline(always)]
    pub(crate) fn motion(&self) -> [F; 5] {
        let [x, y, z] = self.direction;
        [x, y, z, self.reach, self.radius]
    }

    /// Paths that start at zero.
    #[inline(always)]
    pub(crate) fn from_motion([x, y, z, reach, radius]: [F; 5]) -> Self {
        Self { origin: [x.splat(0.0); 3], direction: [x, y, z], reach, radius }
    }

    /// Where the path is [`SHORT`].
    #[inline(always)]
    pub(crate) fn is_short(&self) -> F::M {
        self.reach.le(self.radius * SHORT)
    }

    /// The least and the greatest corner of a box around each path, with room for the exact test's rounding
    /// on a ground with no coordinate beyond `extent`.
    #[inline(always)]
    pub(crate) fn swept_box(&self, extent: F) -> [[F; 3]; 2] {
        let [x, y, z] = self.origin;
        let size = x.abs() + y.abs() + z.abs() + self.reach + self.radius;
        let room = self.radius + (size * ERROR + (extent * f32::EPSILON + f32::MIN_POSITIVE));
        let [mut min, mut max] = [self.origin; 2];
        for axis in 0..3 {
            let end = self.origin[axis] + self.direction[axis] * self.reach;
            (min[axis], max[axis]) = (min[axis].min(end) - room, max[axis].max(end) + room);
        }
        [min, max]
    }

    /// The centre and the radius of a sphere around each path.
    #[inline(always)]
    pub(crate) fn bounding_ball(&self) -> ([F; 3], F) {
        let ([x, y, z], half) = (self.origin, self.reach * 0.5);
        let size = x.abs() + y.abs() + z.abs() + self.reach + self.radius;
        (difference(self.origin, scaled(self.direction, -half)), self.radius + half + size * ERROR)
    }

    /// Where the path surely stays clear of a sphere, given as its centre and its radius.
    #[inline(always)]
    pub(crate) fn passes_ball(&self, [x, y, z, radius]: [f32; 4]) -> F::M {
        let splat = |value| self.radius.splat(value);
        let towards = difference([splat(x), splat(y), splat(z)], self.origin);
        let closest = dot(towards, self.direction).max(splat(0.0)).min(self.reach);
        let apart = difference(towards, scaled(self.direction, closest));
        let room = (self.radius + radius) * (1.0 + ERROR) + closest * ERROR;
        dot(apart, apart).gt(room * room)
    }

    /// Where the whole path surely stays above a plane that lies on a quad's corners.
    #[inline(always)]
    pub(crate) fn passes_over(&self, quads: &Quads<F>) -> F::M {
        let (normal, zero) = (quads.upward(), self.radius.splat(0.0));
        let (size, square) = (self.size(quads) + self.reach, dot(normal, normal));
        let gap = (dot(normal, self.direction) * self.reach).min(zero) - support(quads, normal);
        are_sound(size, square) & gap.gt((self.radius + (size + self.radius) * ERROR) * square.sqrt())
    }

    /// No less than the radius, or the distance to any corner.
    #[inline(always)]
    fn size(&self, pieces: &impl Convex<F>) -> F {
        let mut size = self.radius;
        for &[x, y, z] in pieces.corners() {
            size = size.max(x.abs() + y.abs() + z.abs());
        }
        size
    }

    /// Advances toward the `live` pieces, until each is passed or all but reached.
    #[inline(always)]
    pub(crate) fn approach(&self, pieces: &impl Convex<F>, live: F::M) -> Approach<F> {
        let (zero, size) = (self.radius.splat(0.0), self.size(pieces));
        let mut found = Approach { may_touch: live, travel: zero, first_gap: zero };
        for round in 0..ROUNDS {
            let normal = pieces.offset_to(scaled(self.direction, found.travel));
            let (support, square) = (support(pieces, normal), dot(normal, normal));
            let sound = are_sound(size, square);
            // The normal is not unit, so the gap and the rate at which it opens are scaled by its length.
            let (scale, opening) = (square.sqrt(), dot(normal, self.direction));
            let clearance = self.radius + (size + self.radius + found.travel) * ERROR;
            let gap = (opening * found.travel - support) - clearance * scale;
            let closing = (scale * ERROR - opening).max(zero);
            if round == 0 {
                found.first_gap = sound.select(gap / scale, f32::NEG_INFINITY);
            }
            let advances = found.may_touch & sound & gap.gt(zero);
            found.travel = advances.select(found.travel + gap / closing, found.travel);
            found.may_touch = found.may_touch & found.travel.le(self.reach);
            if !(advances & found.may_touch).any() {
                break;
            }
        }
        found
    }
}

/// How far the furthest corner is along a normal, times the normal's length.
#[inline(always)]
fn support<F: Floats>(pieces: &impl Convex<F>, normal: [F; 3]) -> F {
    let mut support = normal[0].splat(f32::NEG_INFINITY);
    for &corner in pieces.corners() {
        support = dot(normal, corner).max(support);
    }
    support
}

/// Where distances of this `size` can be measured along a normal of this squared length.
#[inline(always)]
fn are_sound<F: Floats>(size: F, square: F) -> F::M {
    let [least, most] = [size.splat(SOUND_SQUARES[0]), size.splat(SOUND_SQUARES[1])];
    (size * size).le(most) & square.ge(least) & square.le(most)
}
