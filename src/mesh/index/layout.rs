//! How finely to cut the plan, within the memory that an index may take.

use super::{FINE_BITS, Side};
use crate::batch::Bounds;
use crate::mesh::record::Record;

/// With its record, 100 bytes a triangle; a little is kept back for the rest of the mesh.
const WORDS_PER_TRIANGLE: f64 = 12.75;
/// Keeps the finest bins' numbers exact in f32.
const MAX_BINS_A_SIDE: f64 = 65_536.0;
const CACHED_FLOORS: f64 = 65_536.0;

/// One attempt at an index.
pub(super) struct Layout {
    pub(super) sides: [Side; 2],
    /// A bin with more triangles than this is split...
    pub(super) crowd: usize,
    /// ...if its sixteen parts together list at most this many times as many.
    pub(super) growth: usize,
    /// The words that the index may take.
    pub(super) budget: usize,
}

/// Sums over the floors, from which the size of an index follows.
#[derive(Default)]
pub(super) struct Survey {
    min: [f32; 2],
    max: [f32; 2],
    triangles: usize,
    floors: f64,
    area: f64,
    box_area: f64,
    box_sides: [f64; 2],
}

impl Survey {
    /// `None` if there are no floors.
    pub(super) fn of(records: &[Record]) -> Option<Self> {
        let mut survey = Self { triangles: records.len(), ..Self::default() };
        let boxes = records.iter().filter(|record| record.is_floor()).filter_map(|record| {
            let bounds = Bounds::around(record.plan.map(|[x, z]| [x, 0.0, z]))?;
            let [width, depth] = [0, 2].map(|axis| f64::from(bounds.max[axis]) - f64::from(bounds.min[axis]));
            let [a, b, c] = record.plan.map(|corner| glam::Vec2::from(corner).as_dvec2());
            survey.floors += 1.0;
            survey.area += 0.5 * (b - a).perp_dot(c - a).abs();
            survey.box_area += width * depth;
            survey.box_sides = [survey.box_sides[0] + width, survey.box_sides[1] + depth];
            Some(bounds)
        });
        let Bounds { min, max } = boxes.reduce(Bounds::union)?;
        Some(Self { min: [min[0], min[2]], max: [max[0], max[2]], ..survey })
    }

    /// The words that the index may take.
    pub(super) fn budget(&self) -> usize {
        (WORDS_PER_TRIANGLE * self.triangles as f64).max(256.0) as usize
    }

    /// Layouts from the fastest to the leanest. The last is one bin, which always fits.
    pub(super) fn layouts(&self) -> impl Iterator<Item = Layout> {
        let budget = self.budget();
        // More bins mean fewer tests, which wins only while the index stays in the cache.
        let first = (if self.floors < CACHED_FLOORS { 2.0 } else { 1.0 }, 8, 8);
        // Bins a floor, crowd and growth. A town on a plain needs deep splits more than top bins; storeys,
        // which splitting hardly thins, need the reverse.
        let attempts = [first, (0.4, 16, 8), (2.0, 16, 3), (1.0, 32, 3), (0.3, 64, 2), (0.04, 256, 2)];
        let layouts = attempts.into_iter().map(move |(share, crowd, growth)| {
            let mut bins = self.floors * share;
            while bins > 1.0 && !self.fits(self.sides(bins), 0.85 * budget as f64 * share.min(1.0).sqrt()) {
                bins *= 0.8;
            }
            Layout { sides: self.sides(bins), crowd, growth, budget }
        });
        layouts.chain([Layout { sides: self.sides(0.0), crowd: usize::MAX, growth: 0, budget: usize::MAX }])
    }

    /// About `bins` square bins.
    fn sides(&self, bins: f64) -> [Side; 2] {
        let size = [0, 1].map(|axis| f64::from(self.max[axis]) - f64::from(self.min[axis]));
        [0, 1].map(|axis| {
            let count =
                (bins * size[axis] / size[1 - axis]).sqrt().min(bins).round().clamp(1.0, MAX_BINS_A_SIDE);
            let scale = (count * f64::from(1 << FINE_BITS) / size[axis]).min(1e37) as f32;
            Side { min: self.min[axis], max: self.max[axis], bins: count as u32, scale }
        })
    }

    /// Whether the top bins' lists should fit in `words`, and be quick to fill.
    fn fits(&self, sides: [Side; 2], words: f64) -> bool {
        let [x, z] = sides.map(|side| f64::from(side.scale) / f64::from(1 << FINE_BITS));
        // A shape meets, on average, its area plus its width plus its depth plus one, all in bins.
        let outline = self.box_sides[0] * x + self.box_sides[1] * z + self.floors;
        let bins = f64::from(sides[0].bins) * f64::from(sides[1].bins);
        bins + self.area * x * z + outline <= words && self.box_area * x * z <= 8.0 * words
    }
}
