//! An oriented box around a placed mesh's [base](crate::mesh::Outline), and its lowest floor.
//!
//! The box along the world's axes is mostly empty under a tree's crown or beside a fence. These are quantised within that box,
//! so that they take one word of it.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::mesh::Outline;
use crate::simd::{Floats, Ints, Mask, Scalar, Simd};

/// A field's first bit and its greatest code.
type Field = (u32, u32);
const TURN: Field = (0, 63);
const HALVES: [Field; 2] = [(6, 63), (12, 63)];
const ROOF: Field = (18, 63);
const FLOOR: Field = (24, 255);

/// A vector of [`Extent`](super::extent::Extent)s, whose last word holds the fields.
#[derive(Clone, Copy)]
pub(crate) struct Bases<F>(pub(crate) [[F; 4]; 2]);

impl Bases<<Scalar as Simd>::F> {
    #[inline(always)]
    pub(super) fn one(extent: [[f32; 4]; 2]) -> Self {
        Self(Scalar.transpose(|_| &extent))
    }
}

impl<F: Floats> Bases<F> {
    /// No floor is lower. That rules out a deck for those who pass under it.
    #[inline(always)]
    pub(crate) fn lowest_floor(&self) -> F {
        self.height(FLOOR)
    }

    /// Where a segment in plan surely misses the mesh, with a square of `padding` around it and nothing higher than `top`.
    #[inline(always)]
    pub(crate) fn are_missed(&self, [from, to]: [[F; 2]; 2], padding: F, top: F) -> F::M {
        let (from, to, mut apart) = (self.along_axes(from), self.along_axes(to), top.lt(top));
        for axis in 0..2 {
            let reach = self.code(HALVES[axis]) * self.half_step() + padding;
            apart = apart | from[axis].min(to[axis]).gt(reach) | from[axis].max(to[axis]).lt(-reach);
        }
        apart & top.lt(self.height(ROOF))
    }

    /// A point from the middle of the box. The parts of each axis add up to one, so a square reaches as far along it as along x.
    #[inline(always)]
    fn along_axes(&self, [x, z]: [F; 2]) -> [F; 2] {
        let ([west, north, east, south], sin) = (self.0[0], self.code(TURN) * (1.0 / 64.0));
        let (x, z, cos) = (x - (west * 0.5 + east * 0.5), z - (north * 0.5 + south * 0.5), -sin + 1.0);
        [x * cos + z * sin, z * cos - x * sin]
    }

    #[inline(always)]
    fn half_step(&self) -> F {
        let [west, north, east, south] = self.0[0];
        (east - west).max(south - north) * (1.0 / 120.0)
    }

    /// The greatest code is infinity.
    #[inline(always)]
    fn height(&self, field @ (_, most): Field) -> F {
        let ([bottom, top, ..], code) = (self.0[1], self.code(field));
        code.lt(code.splat(most as f32))
            .select(bottom + (top - bottom) * (1.0 / most as f32) * code, f32::INFINITY)
    }

    #[inline(always)]
    fn code(&self, (shift, most): Field) -> F {
        (self.0[1][3].to_bits() >> shift & most).to_float()
    }
}

/// A mesh's box in the world.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub(super) middle: DVec3,
    /// Its own x, y and z, and half its own size along them.
    pub(super) axes: [DVec3; 3],
    pub(super) half: DVec3,
    /// Bounds the rounding of any query on it.
    pub(super) error: DVec3,
}

/// The last word of an `extent`. Each code is checked by the formula that reads it, so none is the less safe for rounding.
pub(super) fn pack(extent: [[f32; 4]; 2], placed: &Placed, outline: &Outline, lowest_floor: f32) -> u32 {
    let (Placed { middle, axes: [x, y, z], half, error }, [rect, [bottom, top, ..]]) = (*placed, extent);
    let with = |word| Bases::one([rect, [bottom, top, 0.0, f32::from_bits(word)]]);
    let below = |field @ (shift, most): Field, height: f64| {
        let guess = ((height - f64::from(bottom)) / f64::from(top - bottom) * f64::from(most)) as u32;
        let is_safe = |code: &u32| f64::from(with(code << shift).height(field).0) <= height;
        (0..=guess.min(most)).rev().find(is_safe).unwrap_or(0) << shift
    };
    // A quarter turn only swaps the axes.
    let way = if x.x * x.z < 0.0 { DVec2::new(x.z, x.x).abs() } else { x.xz().abs() };
    let turn = ((way.y / way.element_sum() * 64.0 + 0.5) as u32) % 64;
    let (along, step) =
        (DVec2::new(64.0 - f64::from(turn), turn.into()) / 64.0, f64::from(with(0).half_step().0));
    let [long, wide] = [along, along.perp()].map(|axis| {
        let reach = DVec3::new(axis.dot(x.xz()), axis.dot(y.xz()), axis.dot(z.xz())).abs();
        // The box's middle is rounded too.
        let reach = reach.dot(DVec3::new(outline.base.x, half.y, outline.base.y)) + 2.0 * (error.x + error.z);
        (reach / step * 1.0001 + 1.0) as u32
    });
    let dip = (x.y.abs() * half.x + z.y.abs() * half.z).min(DVec2::new(x.y, z.y).length() * outline.radius);
    let roof = match outline.roof {
        f64::INFINITY => f64::INFINITY,
        roof => middle.y + (y.y * roof).min(y.y * half.y) - dip - error.y,
    };
    let floor = below(FLOOR, lowest_floor.into());
    // A roof at the bottom rules out nothing.
    match long.max(wide) <= HALVES[0].1 && step > 0.0 {
        true => turn | long << HALVES[0].0 | wide << HALVES[1].0 | below(ROOF, roof) | floor,
        false => floor,
    }
}
