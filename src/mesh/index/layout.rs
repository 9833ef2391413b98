//! Where to put a grid over some triangles, and how finely to cut it within an allowance of memory.

use glam::Vec2;

use super::axes::Axes;
use super::cover::Candidate;
use super::rect::Rect;
use crate::math::{ordered, sorted_pairs};
use crate::mesh::record::Record;

/// Keeps the parts' numbers exact in f32, and their rounding a small share of a bin.
const MAX_BINS_A_SIDE: f64 = 65_536.0;
/// Where the triangles are is judged from a sample of this many...
const SAMPLE: usize = 512;
/// ...if there are at least this many. Fewer are quick to search however they lie.
const LEAST_SAMPLED: usize = 128;

/// The triangles of a region, as a grid over them needs to know them.
#[derive(Clone, Copy)]
pub(super) struct Floors<'a> {
    pub(super) records: &'a [Record],
    pub(super) candidates: &'a [Candidate],
    pub(super) axes: Axes,
    pub(super) region: Rect,
}

impl Floors<'_> {
    /// The same along other axes, if those make the triangles' boxes far smaller.
    pub(super) fn aligned(self) -> Self {
        let axes = Axes::along(self.sample());
        let turned = Self { axes, region: axes.region(self.axes, self.region), ..self };
        let gains = |record: &&Record| {
            3.0 * axes.rect(record).clipped(turned.region).area()
                < self.axes.rect(record).clipped(self.region).area()
        };
        if 4 * self.sample().filter(gains).count() > 3 * self.sample().count() { turned } else { self }
    }

    /// A triangle's box within the region.
    #[inline]
    pub(super) fn rect(&self, candidate: &Candidate) -> Rect {
        self.axes.rect(&self.records[candidate.triangle as usize]).clipped(self.region)
    }

    /// Scattered by Fibonacci hashing, as a stride could follow one column of a regular mesh.
    fn sample(&self) -> impl Iterator<Item = &Record> {
        let len = self.candidates.len();
        let scattered = move |at: usize| {
            ((u64::from((at as u32 + 1).wrapping_mul(0x9e37_79b9)) * len as u64) >> 32) as usize
        };
        (0..len.min(SAMPLE)).map(move |at| {
            &self.records[self.candidates[if len > SAMPLE { scattered(at) } else { at }].triangle as usize]
        })
    }

    fn sampled_rects(&self) -> impl Iterator<Item = Rect> {
        self.sample().map(|record| self.axes.rect(record).clipped(self.region))
    }

    /// Whether the typical triangle has nothing of like size over or under it, as on a landscape. An ocean
    /// does not count, but a storey or a solid's underside does.
    pub(super) fn is_one_storey(&self) -> bool {
        const PROBES: usize = 8;
        let (mut x, mut z, mut largest, mut floors) =
            ([0.0; PROBES], [0.0; PROBES], [0.0; PROBES], [0; PROBES]);
        for (probe, record) in self.sample().take(PROBES).enumerate() {
            let ([a, b, c], _) = self.axes.corners(record);
            [x[probe], z[probe]] = [0, 1].map(|axis| (a[axis] + b[axis] + c[axis]) / 3.0);
            largest[probe] = 64.0 * self.axes.rect(record).area();
        }
        for record in self.candidates.iter().map(|candidate| &self.records[candidate.triangle as usize]) {
            let rect @ Rect { min, max } = self.axes.rect(record);
            let near = |probe: usize| {
                (min[0] <= x[probe]) & (x[probe] <= max[0]) & (min[1] <= z[probe]) & (z[probe] <= max[1])
            };
            if (0..PROBES).fold(false, |any, probe| any | near(probe)) {
                for probe in (0..PROBES).filter(|&probe| near(probe) && rect.area() <= largest[probe]) {
                    let weights = record
                        .exact_weights(Vec2::from(self.axes.0).rotate(Vec2::new(x[probe], z[probe])).into());
                    floors[probe] += u32::from(weights.iter().all(|&weight| weight > 0.0));
                }
            }
        }
        floors.iter().filter(|&&floors| floors > 1).count() <= PROBES / 2
    }

    /// The box around all but the outliers, such as a stray triangle or an ocean, if it is below `largest` in
    /// area.
    pub(super) fn core(&self, largest: f64) -> Option<Rect> {
        if self.candidates.len() < LEAST_SAMPLED {
            return None;
        }
        // As with Tukey's fences: from a low quantile to a high one, widened by a share of the distance
        // between them.
        let (sample, mut fence) = (self.sampled_rects().collect::<Vec<_>>(), Rect::EMPTY);
        let rank = sample.len() / 32;
        for axis in 0..2 {
            let [low, high] = [1.0, -1.0].map(|sign| {
                let side = |rect: &Rect| if sign > 0.0 { rect.min[axis] } else { -rect.max[axis] };
                let keys = sample.iter().map(|rect| ordered(side(rect)).abs_diff(i32::MIN)).zip(0..);
                sorted_pairs(keys).nth(rank).map_or(0.0, |(_, at)| sign * side(&sample[at as usize]))
            });
            (fence.min[axis], fence.max[axis]) = (low - 0.2 * (high - low), high + 0.2 * (high - low));
        }
        if fence.area() >= largest {
            return None;
        }
        let rects = self.candidates.iter().map(|candidate| self.rect(candidate));
        rects.filter(|&rect| fence.holds(rect)).reduce(Rect::union)
    }

    /// The share of the triangles that lie where they are at most `density` times as dense as on average over
    /// `bounds`. The others are in clusters, for which finer bins everywhere would be a waste.
    pub(super) fn unclustered_share(&self, bounds: Rect, density: f64) -> f64 {
        let len = self.candidates.len().min(SAMPLE);
        if len < LEAST_SAMPLED {
            return 1.0;
        }
        let (side, size) = ((len / 4).isqrt(), bounds.size());
        let mut histogram = vec![0.0; side * side];
        for rect in self.sampled_rects() {
            let [column, row] = [0, 1].map(|axis| {
                let centre = 0.5 * (rect.min[axis] + rect.max[axis]) - bounds.min[axis];
                ((f64::from(centre) / size[axis] * side as f64) as usize).min(side - 1)
            });
            histogram[row * side + column] += 1.0 / len as f64;
        }
        histogram.iter().filter(|&&share| share <= density / (side * side) as f64).sum()
    }
}

/// Sums over the triangles, from which the size of a grid's lists can be told without building them.
pub(super) struct Survey {
    pub(super) bounds: Rect,
    count: f64,
    area: f64,
    box_area: f64,
    box_sides: [f64; 2],
}

impl Survey {
    pub(super) fn of(floors: &Floors<'_>) -> Self {
        let count = floors.candidates.len() as f64;
        let mut survey = Self { bounds: Rect::EMPTY, count, area: 0.0, box_area: 0.0, box_sides: [1e-60; 2] };
        for candidate in floors.candidates {
            let record = &floors.records[candidate.triangle as usize];
            let corner = |number: usize| Vec2::from(record.plan[number]).as_dvec2();
            let area = 0.5 * (corner(1) - corner(0)).perp_dot(corner(2) - corner(0)).abs();
            let rect = floors.rect(candidate);
            survey.bounds = survey.bounds.union(rect);
            // A fat triangle may fill its clipped box, and a thin one only a share.
            survey.area += area.min(rect.area() * 2.0 * area / floors.axes.rect(record).area());
            survey.box_area += rect.area();
            survey.box_sides = [survey.box_sides[0] + rect.size()[0], survey.box_sides[1] + rect.size()[1]];
        }
        survey
    }

    /// How many floors are over a point, on average.
    pub(super) fn storeys(&self) -> f64 {
        self.area / self.bounds.area()
    }

    /// Bins along x and z: about `wanted`, or fewer so that they and their lists should fit in `words`.
    pub(super) fn bins(&self, mut wanted: f64, words_a_bin: f64, words: f64) -> [u32; 2] {
        // Bins shaped like the average triangle's box make the shortest lists.
        let size = self.bounds.size();
        let aspect = ((size[0] + 1e-60) / self.box_sides[0]) / ((size[1] + 1e-60) / self.box_sides[1]);
        while wanted > 1.5 {
            let columns = (wanted * aspect).sqrt().min(wanted).round().clamp(1.0, MAX_BINS_A_SIDE);
            let rows = (wanted / columns).round().clamp(1.0, MAX_BINS_A_SIDE);
            let (bins, entries) = (columns * rows, self.entries([columns as u32, rows as u32]));
            // Two words for each storey of each bin, and more where sheets do not fit together.
            let headers =
                if self.storeys() > 1.1 { 2.0 * self.storeys() * bins + 0.1 * entries } else { 0.0 };
            // Rasterising visits every bin of a triangle's box, so that is bounded too.
            let visits = self.box_area / self.bounds.area() * bins;
            if words_a_bin * bins + entries + headers <= words && visits <= 8.0 * words {
                return [columns as u32, rows as u32];
            }
            wanted *= if wanted > 100.0 { 0.95 } else { 0.75 };
        }
        [1, 1]
    }

    /// The expected length of all lists. A convex shape meets one bin, one more for each line between bins
    /// that it crosses, and one more for each crossing of two lines within it.
    pub(super) fn entries(&self, bins: [u32; 2]) -> f64 {
        let [x, z] = [0, 1].map(|axis| f64::from(bins[axis] - 1) / (self.bounds.size()[axis] + 1e-60));
        self.area * x * z + self.box_sides[0] * x + self.box_sides[1] * z + self.count
    }
}
