//! Divides a run of triangles in two.

use glam::Vec3A;

use super::tree::FAN;
use crate::mesh::index::MAX_TRIANGLES;
use crate::mesh::record::Record;

/// Below this depth every run is halved, so that no arrangement of triangles makes the tree deeper.
const MAX_FREE_DEPTH: usize = 28;
pub(in crate::mesh) const MAX_DEPTH: usize = MAX_FREE_DEPTH + (MAX_TRIANGLES / FAN).ilog2() as usize + 1;
/// A run this short is cut into full leaves, without weighing areas.
const SHORT: usize = 8 * FAN;
/// How many triangles stand for a long run when its cuts are weighed.
const SAMPLES: usize = 96;
const BINS: usize = 16;

/// A triangle's box and number.
#[derive(Clone, Copy, Default)]
pub(in crate::mesh) struct Item {
    min: [f32; 3],
    pub(in crate::mesh) triangle: u32,
    max: [f32; 3],
}

/// A box; by default, around nothing.
#[derive(Clone, Copy)]
pub(in crate::mesh) struct Hull {
    pub(in crate::mesh) min: Vec3A,
    pub(in crate::mesh) max: Vec3A,
}

impl Item {
    #[inline]
    pub(in crate::mesh) fn new(triangle: u32, record: &Record) -> Self {
        let [a, b, c] = record.corners().map(Vec3A::from);
        Self { min: a.min(b).min(c).into(), triangle, max: a.max(b).max(c).into() }
    }

    #[inline]
    pub(in crate::mesh) fn hull(&self) -> Hull {
        Hull { min: self.min.into(), max: self.max.into() }
    }

    /// Twice the centre.
    #[inline]
    fn middle(&self, axis: usize) -> f32 {
        self.min[axis] + self.max[axis]
    }
}

impl Hull {
    pub(in crate::mesh) const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    #[inline]
    pub(in crate::mesh) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box around the doubled centres of some boxes.
    fn of_middles(hulls: impl Iterator<Item = Self>) -> Self {
        hulls
            .map(|hull| hull.min + hull.max)
            .map(|at| Self { min: at, max: at })
            .fold(Self::EMPTY, Self::union)
    }

    fn half_area(self) -> f64 {
        let sides = (self.max - self.min).max(Vec3A::ZERO).as_dvec3();
        sides.x * sides.y + sides.y * sides.z + sides.z * sides.x
    }
}

/// Reorders more than a leaf's worth of items, and gives the length of the front part. Neither is empty.
pub(in crate::mesh) fn split(items: &mut [Item], depth: usize) -> usize {
    if items.len() > SHORT
        && depth < MAX_FREE_DEPTH
        && let Some((axis, limit)) = cheapest_cut(items)
    {
        let front = partition(items, axis, limit);
        if front > 0 && front < items.len() {
            return front;
        }
    }
    let middles = Hull::of_middles(items.iter().map(Item::hull));
    let axis = (middles.max - middles.min).max_position();
    let front = items.len().div_ceil(2 * FAN) * FAN;
    items.select_nth_unstable_by(front, |a, b| a.middle(axis).total_cmp(&b.middle(axis)));
    front
}

/// The axis and doubled coordinate of the cut with the least sum of area times count.
fn cheapest_cut(items: &[Item]) -> Option<(usize, f32)> {
    // Steps of the golden ratio keep out of step with the rows of a regular mesh.
    let pick =
        |sample: usize| (u64::from((sample as u32).wrapping_mul(0x9e37_79b9)) * items.len() as u64) >> 32;
    let samples: [Hull; SAMPLES] = std::array::from_fn(|sample| items[pick(sample) as usize].hull());
    let middles = Hull::of_middles(samples.into_iter());
    let bin_width = (middles.max - middles.min) / BINS as f32;
    let mut bins = [[(Hull::EMPTY, 0_u32); BINS]; 3];
    for sample in samples {
        let places = ((sample.min + sample.max - middles.min) / bin_width).to_array();
        for (bins, place) in bins.iter_mut().zip(places) {
            let (hull, count) = &mut bins[(place as usize).min(BINS - 1)];
            (*hull, *count) = (hull.union(sample), *count + 1);
        }
    }
    let mut cheapest = (f64::INFINITY, None);
    for axis in (0..3).filter(|&axis| bin_width[axis] > 0.0) {
        let (front, back) = (running_costs(bins[axis].iter()), running_costs(bins[axis].iter().rev()));
        for cut in 1..BINS {
            let cost = front[cut - 1] + back[BINS - 1 - cut];
            if cost < cheapest.0 {
                cheapest = (cost, Some((axis, middles.min[axis] + cut as f32 * bin_width[axis])));
            }
        }
    }
    cheapest.1
}

fn running_costs<'a>(bins: impl Iterator<Item = &'a (Hull, u32)>) -> [f64; BINS] {
    let (mut costs, mut all, mut count) = ([0.0; BINS], Hull::EMPTY, 0);
    for (cost, bin) in costs.iter_mut().zip(bins) {
        (all, count) = (all.union(bin.0), count + bin.1);
        *cost = all.half_area() * f64::from(count);
    }
    costs
}

/// Swaps always and counts sometimes, which leaves no branch to mispredict.
fn partition(items: &mut [Item], axis: usize, limit: f32) -> usize {
    let mut front = 0;
    for index in 0..items.len() {
        let before = items[index].middle(axis) < limit;
        items.swap(front, index);
        front += usize::from(before);
    }
    front
}
