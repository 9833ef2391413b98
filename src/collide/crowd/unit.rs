//! One body of a crowd, and the sum of its pushes.

use bytemuck::{Pod, Zeroable};

/// A body that overlaps more than so many others, of at least half its radius, is in a pile. It stops counting, which
/// keeps a pile's cost linear, and is scattered instead.
pub(crate) const CROWDED: u32 = 32;
/// A push of one radius in fixed point, and the most radii that one neighbour pushes by.
pub(crate) const FIXED_ONE: f32 = 65536.0;
pub(crate) const MAX_PUSH: f32 = 16.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Unit {
    pub(super) feet: [f32; 3],
    /// The radius, which is NaN in an invalid lane; the height; and the weight.
    pub(super) sizes: [f32; 3],
}

/// What a body has met, in one strip or in all.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Sum {
    /// Along x and z, in fixed point.
    pub(super) push: [i32; 2],
    pub(super) overlaps: u32,
    /// The overlaps that count toward a pile.
    pub(super) peers: u32,
    pub(super) seed: u32,
}

/// Random bits that part bodies on one spot, from a body's own numbers and from how many just like it come before it.
#[inline]
pub(crate) fn seed(feet: [f32; 3], radius: f32, twins: u32) -> u32 {
    let mix = |hash: u32, word: u32| (hash.rotate_left(15) ^ word).wrapping_mul(0x9e37_79b1);
    let [x, y, z] = feet;
    mix([x, y, z, radius].map(f32::to_bits).into_iter().fold(0, mix), 0)
        .wrapping_add(twins.wrapping_mul(0xc13f_91e1))
}

impl Unit {
    #[inline(always)]
    pub(super) fn new((feet @ [x, y, z], [radius, height, weight]): ([f32; 3], [f32; 3])) -> Self {
        // Zero times anything that is not finite is NaN.
        let is_finite = x * 0.0 + y * 0.0 + z * 0.0 + radius * 0.0 + height * 0.0 == 0.0;
        let is_valid = is_finite & (radius > 0.0) & (height > 0.0) & (weight > 0.0);
        Self { feet, sizes: [if is_valid { radius } else { f32::NAN }, height, weight] }
    }

    /// Its radius, with room for the rounding of the overlap test.
    #[inline(always)]
    pub(super) fn reach(&self) -> f32 {
        self.sizes[0] * 1.001
    }

    /// How far it goes along x and z. The more neighbours push it, the less each counts, or a packed crowd would shake.
    #[inline(always)]
    pub(super) fn push(&self, sum: &Sum) -> [f32; 2] {
        let [radius, _, weight] = self.sizes;
        if sum.peers > CROWDED {
            let scale = if weight.is_finite() { radius / 32768.0 } else { 0.0 };
            return [sum.seed as i16, (sum.seed >> 16) as i16].map(|part| f32::from(part) * scale);
        }
        sum.push.map(|part| part as f32 * (radius * (4.0 / FIXED_ONE) / (sum.overlaps + 3) as f32))
    }
}
