//! Divides a run of triangles in two, by the surface area heuristic (SAH) over bins of a sample.
//!
//! A node or a leaf costs the same to test whether it is full or not. So a cut through even ground is moved
//! to where one part fills its nodes exactly, and only a cut that parts distant things is left where it is.

use glam::Vec3A;

use super::tree::{Bvh, FAN};
use crate::math::ordered;
use crate::mesh::record::Record;

/// How many triangles stand for a long run when its cuts are weighed.
const SAMPLES: usize = 96;
const BINS: usize = 16;
/// A cut through an even surface costs about a half. One that costs less than this runs through a gap.
const GAP: f64 = 0.4;

/// A triangle's number, and the centre of its box.
#[derive(Clone, Copy, Default)]
pub(super) struct Item {
    centre: [f32; 3],
    pub(super) triangle: u32,
}

/// An axis-aligned box.
#[derive(Clone, Copy)]
pub(super) struct Aabb {
    pub(super) min: Vec3A,
    pub(super) max: Vec3A,
}

/// A plane across an axis.
struct Cut {
    axis: usize,
    at: f32,
    /// The share of the triangles that lie before it.
    share: f64,
    /// Area times count, summed over the two parts, as a share of the whole run's.
    cost: f64,
}

impl Item {
    #[inline]
    pub(super) fn new(triangle: u32, record: &Record) -> Self {
        Self { centre: Aabb::of(record).centre().into(), triangle }
    }

    #[inline]
    pub(super) fn aabb(&self, records: &[Record]) -> Aabb {
        Aabb::of(&records[self.triangle as usize])
    }
}

impl Aabb {
    pub(super) const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    #[inline]
    fn of(record: &Record) -> Self {
        let [a, b, c] = record.corners().map(Vec3A::from);
        Self { min: a.min(b).min(c), max: a.max(b).max(c) }
    }

    #[inline]
    fn around(points: impl Iterator<Item = Vec3A>) -> Self {
        points.map(|at| Self { min: at, max: at }).fold(Self::EMPTY, Self::union)
    }

    #[inline]
    pub(super) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    fn centre(self) -> Vec3A {
        (self.min + self.max) * 0.5
    }

    #[inline]
    fn half_area(self) -> f64 {
        let sides = (self.max - self.min).max(Vec3A::ZERO).as_dvec3();
        sides.x * sides.y + sides.y * sides.z + sides.z * sides.x
    }
}

/// Reorders more than a leaf's worth of items, and gives the length of the front part. Neither is empty.
pub(super) fn split(items: &mut [Item], records: &[Record], depth: usize) -> usize {
    let len = items.len();
    let is_weighed = len > FAN * FAN && depth < Bvh::MAX_SAH_DEPTH;
    let Some(cut) = is_weighed.then(|| cheapest_cut(items, records)).flatten() else {
        // A median cut along the longest axis, into full leaves.
        let centres = Aabb::around(items.iter().map(|item| item.centre.into()));
        return select(items, (centres.max - centres.min).max_position(), len.div_ceil(2 * FAN) * FAN);
    };
    match full_front(len, cut.share).filter(|_| cut.cost > GAP) {
        Some(front) => select(items, cut.axis, front),
        None => partition(items, &cut).clamp(1, len - 1),
    }
}

/// A length of the front part that is near this share of the run, and fills whole subtrees, the larger the
/// better.
fn full_front(len: usize, share: f64) -> Option<usize> {
    let wanted = (share * len as f64) as usize;
    let subtrees = (1..=len.ilog(FAN)).rev().map(|height| FAN.pow(height));
    let mut fronts = subtrees.map(|subtree| (wanted + subtree / 2) / subtree * subtree);
    fronts.find(|&front| (1..len).contains(&front) && front.abs_diff(wanted) <= len / 4)
}

/// Puts the `front` items that come first along an axis at the front. Ties go by number, which keeps a row of
/// a regular mesh in order.
fn select(items: &mut [Item], axis: usize, front: usize) -> usize {
    assert!(axis < 3);
    items.select_nth_unstable_by_key(front, |item| {
        i64::from(ordered(item.centre[axis])) << 32 | i64::from(item.triangle)
    });
    front
}

/// Puts the items before a cut at the front. It swaps always and counts sometimes, so it has no branch to
/// mispredict.
fn partition(items: &mut [Item], cut: &Cut) -> usize {
    let mut front = 0;
    for index in 0..items.len() {
        let before = items[index].centre[cut.axis] < cut.at;
        items.swap(front, index);
        front += usize::from(before);
    }
    front
}

/// `None` if the sampled centres coincide.
fn cheapest_cut(items: &[Item], records: &[Record]) -> Option<Cut> {
    // Steps of the golden ratio keep out of step with the rows of a regular mesh.
    let pick =
        |sample: usize| (u64::from((sample as u32).wrapping_mul(0x9e37_79b9)) * items.len() as u64) >> 32;
    let samples: [Aabb; SAMPLES] = std::array::from_fn(|sample| items[pick(sample) as usize].aabb(records));
    let centres = Aabb::around(samples.iter().map(|sample| sample.centre()));
    let bin_width = (centres.max - centres.min) / BINS as f32;
    let mut bins = [[(Aabb::EMPTY, 0_u32); BINS]; 3];
    for sample in samples {
        let places = ((sample.centre() - centres.min) / bin_width).to_array();
        for (bins, place) in bins.iter_mut().zip(places) {
            let (aabb, count) = &mut bins[usize::from(place as u8).min(BINS - 1)];
            (*aabb, *count) = (aabb.union(sample), *count + 1);
        }
    }
    let (mut least, mut cheapest) = (f64::INFINITY, None);
    for axis in (0..3).filter(|&axis| bin_width[axis] > 0.0) {
        let (front, back) = (running_costs(bins[axis].iter()), running_costs(bins[axis].iter().rev()));
        let mut count = 0;
        for bin in 1..BINS {
            let cost = front[bin - 1] + back[BINS - 1 - bin];
            count += bins[axis][bin - 1].1;
            if cost < least {
                let (at, share) =
                    (centres.min[axis] + bin as f32 * bin_width[axis], f64::from(count) / SAMPLES as f64);
                (least, cheapest) = (cost, Some(Cut { axis, at, share, cost: cost / front[BINS - 1] }));
            }
        }
    }
    cheapest
}

/// Area times count of the first bin, of the first two, and so on.
fn running_costs<'a>(bins: impl Iterator<Item = &'a (Aabb, u32)>) -> [f64; BINS] {
    let (mut costs, mut all, mut count) = ([0.0; BINS], Aabb::EMPTY, 0);
    for (cost, bin) in costs.iter_mut().zip(bins) {
        (all, count) = (all.union(bin.0), count + bin.1);
        *cost = all.half_area() * f64::from(count);
    }
    costs
}
