//! How steep each leaf's triangles are, so that a body can cross gentle ground without testing them.
//!
//! A floor is *inner* if each of its edges has another floor beyond it. Where all triangles are inner and gentle they form
//! unbroken sheets, with no ledge, wall or crack.

use super::bvh::tree::{FAN, Leaf};
use super::record::Record;
use super::weld::{Welded, hash, key};
use crate::math::greater;
use crate::simd::large_vec;

/// Of a leaf's triangles.
#[derive(Clone, Copy)]
pub(crate) struct Grades {
    /// Each one's slope, rounded up to a [grade](Self::A_SLOPE). One that is not inner has the steepest, and an empty slot none.
    grades: [u8; FAN],
    /// About the most that f32 puts a height on them out by, in epsilons.
    rounding: f32,
}

impl Grades {
    /// The grades in a rise over run of 1.
    pub(crate) const A_SLOPE: f32 = 60.0;

    /// One for each leaf, or `None` if the memory cannot be allocated.
    pub(super) fn of_leaves(leaves: &[Leaf], records: &[Record], welded: &Welded) -> Option<Vec<Self>> {
        let (closed, mut all) = (closed_corners(records, welded), large_vec(leaves.len())?);
        all.extend(leaves.iter().map(|leaf| {
            let mut own = Self { grades: [0; FAN], rounding: 0.0 };
            for (grade, &triangle) in own.grades.iter_mut().zip(&leaf.triangles) {
                let Some(record) = records.get(triangle as usize) else { break };
                let [slope, rounding] = measure(record);
                // Two closed corners leave no edge without one.
                let is_graded =
                    closed[triangle as usize] >= 2 && slope * Self::A_SLOPE < f32::from(u8::MAX - 1);
                *grade = if is_graded { (slope * Self::A_SLOPE) as u8 + 1 } else { u8::MAX };
                own.rounding = if is_graded { greater(rounding, own.rounding) } else { own.rounding };
            }
            own
        }));
        Some(all)
    }

    /// A bit for each triangle that is steeper than a grade; for all, if they round by more than is allowed.
    #[inline(always)]
    pub(crate) fn rough(&self, steepest: u8, rounding: f32) -> u32 {
        let allowed = wide::u8x16::splat(if self.rounding <= rounding { steepest } else { 0 });
        !wide::u8x16::from_array(self.grades).max(allowed).simd_eq(allowed).to_bitmask() & ((1 << FAN) - 1)
    }
}

/// For each floor, the count of its corners that floors close all the way around. There each edge that leaves the vertex
/// also comes back to it, so the hashes of their far ends cancel.
fn closed_corners(records: &[Record], welded: &Welded) -> Vec<u8> {
    let mut closed = vec![0; records.len()];
    for vertex in 0..welded.vertex_count() {
        let floors =
            || welded.corners_at(vertex).iter().filter(|&&corner| records[corner as usize / 4].is_floor());
        let sum = floors().fold(0_u64, |sum, &corner| {
            let end = |step: u32| {
                hash(key(records[corner as usize / 4].corner((corner % 4 + step) as usize % 3)), 0)
                    .rotate_left(32)
            };
            sum.wrapping_add(end(1)).wrapping_sub(end(2))
        });
        floors().filter(|_| sum == 0).for_each(|&corner| closed[corner as usize / 4] += 1);
    }
    closed
}

/// The steepest that a triangle may seem once its corners are rounded, and its [`Grades::rounding`], which grows with its
/// distance from zero and with its thinness.
fn measure(record: &Record) -> [f32; 2] {
    let ([a, b, c], [low, high]) = (record.plan.map(glam::Vec2::from), record.height_range());
    let (slope, size) = (glam::Vec2::from(record.slopes).length(), (b - a).length().max((c - a).length()));
    let width = (b - a).perp_dot(c - a).abs() / size;
    let rounding = (a.abs().element_sum() + size) * slope + 1.5 * low.abs().max(high.abs());
    [slope + 2.0 * f32::EPSILON * rounding / width, rounding + 2.0 * (high - low) * size / width]
}
