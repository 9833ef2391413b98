//! How steep each leaf's triangles are, so that a body can cross gentle ground without testing them.
//!
//! A floor's edge is a *brink* if no other floor lies beyond it. Where all triangles are gentle and there is no brink, they
//! form unbroken sheets, with no ledge, wall or crack.

use super::bvh::tree::{FAN, Leaf};
use super::record::Record;
use super::weld::{Welded, hash, key};
use crate::math::greater;
use crate::simd::{large_vec, set_bits};

/// Of a leaf's triangles.
#[derive(Clone, Copy)]
pub(crate) struct Grades {
    /// Each one's slope, rounded up to a [grade](Self::A_SLOPE). One that is no floor has the steepest, and an empty slot none.
    grades: [u8; FAN],
    /// For the edge from each corner to the next, a bit for each triangle in which it is a brink.
    pub(crate) brinks: [u16; 3],
    /// About the most that f32 puts a height on them out by, in epsilons.
    rounding: f32,
}

impl Grades {
    /// The grades in a rise over run of 1.
    pub(crate) const A_SLOPE: f32 = 60.0;

    /// One for each leaf, or `None` if the memory cannot be allocated.
    pub(super) fn of_leaves(leaves: &[Leaf], records: &[Record], welded: &Welded) -> Option<Vec<Self>> {
        let (brinks, mut all) = (brinks(records, welded), large_vec(leaves.len())?);
        all.extend(leaves.iter().map(|leaf| {
            let mut own = Self { grades: [0; FAN], brinks: [0; 3], rounding: 0.0 };
            for (slot, (grade, &triangle)) in own.grades.iter_mut().zip(&leaf.triangles).enumerate() {
                let Some(record) = records.get(triangle as usize) else { break };
                let [slope, rounding] = measure(record);
                let is_graded = record.is_floor() && slope * Self::A_SLOPE < f32::from(u8::MAX - 1);
                *grade = if is_graded { (slope * Self::A_SLOPE) as u8 + 1 } else { u8::MAX };
                own.rounding = if is_graded { greater(rounding, own.rounding) } else { own.rounding };
                for edge in set_bits(brinks[triangle as usize].into()) {
                    // A leaf keeps the corners as given, and a record may run the other way round.
                    own.brinks[if record.faces_up() { 2 - edge } else { edge }] |= 1 << slot;
                }
            }
            own
        }));
        Some(all)
    }

    /// A bit for each triangle that is steeper than a grade; for all, if they round by more than is allowed.
    #[inline(always)]
    pub(crate) fn steep(&self, steepest: u8, rounding: f32) -> u32 {
        let allowed = wide::u8x16::splat(if self.rounding <= rounding { steepest } else { 0 });
        !wide::u8x16::from_array(self.grades).max(allowed).simd_eq(allowed).to_bitmask() & ((1 << FAN) - 1)
    }
}

/// For each floor, a bit for each corner of its record at which a brink begins. The floor beyond an edge has the same two
/// ends in the other order, so each edge that leaves a vertex is looked for among those that come to it, by a hash of the far end.
fn brinks(records: &[Record], welded: &Welded) -> Vec<u8> {
    let (mut brinks, mut coming) = (vec![0; records.len()], Vec::new());
    let end = |corner: u32, step: u32| {
        hash(key(records[corner as usize / 4].corner((corner % 4 + step) as usize % 3)), 0).rotate_left(32)
    };
    for vertex in 0..welded.vertex_count() {
        let floors =
            welded.corners_at(vertex).iter().filter(|&&corner| records[corner as usize / 4].is_floor());
        // Most vertices have floors all around, and there the hashes cancel.
        let add = |sum: u64, &corner: &u32| sum.wrapping_add(end(corner, 1)).wrapping_sub(end(corner, 2));
        if floors.clone().fold(0, add) != 0 {
            coming.clear();
            coming.extend(floors.clone().map(|&corner| end(corner, 2)));
            coming.sort_unstable();
            for corner in floors.filter(|&&corner| coming.binary_search(&end(corner, 1)).is_err()) {
                brinks[*corner as usize / 4] |= 1 << (corner % 4);
            }
        }
    }
    brinks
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
