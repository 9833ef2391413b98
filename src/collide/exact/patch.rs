//! A sphere against a bilinear patch, by adaptive subdivision into flat facets.
//!
//! Each quarter of a patch is four times closer to its two triangles than the whole is to its own. So those
//! triangles, thickened by that distance, are ever tighter bounds, and only the few quarters near the contact
//! are split again. The facets' corners lie on the patch and a cell's sides are straight, so they leave no
//! crack.

use glam::DVec3;

use super::search::{Search, margin, take_least};
use crate::math::{greater, lesser, magnitude};

/// The facets' greatest distance from the patch, as a share of the radius.
pub(in crate::collide) const TOLERANCE: f64 = 1.0 / 512.0;
/// After this many splits, the facets are within the rounding of the f32 heights.
const MAX_SPLITS: u32 = 11;
/// Splits that are always allowed, as they make so few facets that all can be tested.
pub(in crate::collide) const BLIND_SPLITS: u32 = 4;

/// A part of a patch. Its corners are in the order (low x, low z), (low, high), (high, low), (high, high).
pub(in crate::collide) type Quad = [DVec3; 4];

/// How far a piece of a patch may be from its two triangles.
#[derive(Clone, Copy)]
pub(in crate::collide) struct Deviation {
    vertical: f64,
    /// The piece's size in plan, which is the better bound on a cliff.
    horizontal: f64,
    splits_left: u32,
}

impl Deviation {
    fn distance(self) -> f64 {
        lesser(self.vertical, self.horizontal)
    }

    pub(in crate::collide) fn of_quarter(self) -> Self {
        Self {
            vertical: self.vertical / 4.0,
            horizontal: self.horizontal / 2.0,
            splits_left: self.splits_left - 1,
        }
    }
}

impl Search {
    pub(crate) fn offer_patch(&mut self, number: u32, quad: Quad) {
        let deviation = self.deviation(quad);
        if self.is_fine(deviation) || self.rank_quad(quad, deviation).is_some() {
            self.open(number, quad, deviation);
        }
    }

    /// That of a whole patch.
    pub(in crate::collide) fn deviation(&self, quad: Quad) -> Deviation {
        let [c00, c01, c10, c11] = quad;
        let twist = (c11.y - c01.y) - (c10.y - c00.y);
        let horizontal = (c11.x - c00.x) + (c11.z - c00.z);
        let deviation = Deviation { vertical: twist.abs() / 4.0, horizontal, splits_left: MAX_SPLITS };
        // Most patches are fine before the splits can run out.
        let shrunk = deviation.vertical / f64::from(1 << (2 * BLIND_SPLITS));
        match self.is_fine(Deviation { vertical: shrunk, ..deviation }) {
            true => deviation,
            false => Deviation { splits_left: self.useful_splits(quad, deviation), ..deviation },
        }
    }

    /// How many splits still pay. Once a quad's error is as wide as many quads, ranks cannot rule any of them
    /// out, and the work would grow fourfold with each split.
    fn useful_splits(&self, quad: Quad, whole: Deviation) -> u32 {
        let (size, plan) = (size_of_quad(quad), quad[3] - quad[0]);
        let (farthest, width) = ((quad[0] - self.sphere.centre).abs() + size, lesser(plan.x, plan.z));
        let is_blind = |&splits: &u32| {
            let share = 1.0 / f64::from(1 << splits);
            let distance = lesser(whole.vertical * share, whole.horizontal) * share;
            distance + margin(farthest, 2.0 * size * share) > f64::from(1 << BLIND_SPLITS) * width * share
        };
        (BLIND_SPLITS..MAX_SPLITS).find(is_blind).unwrap_or(MAX_SPLITS)
    }

    pub(in crate::collide) fn is_fine(&self, deviation: Deviation) -> bool {
        deviation.distance() <= self.sphere.radius * TOLERANCE || deviation.splits_left == 0
    }

    /// A rank that no facet of the quad beats, or `None` if none can win.
    fn rank_quad(&self, quad: Quad, deviation: Deviation) -> Option<f64> {
        // The margin is the quad's own. On a spike, the whole cell's would be wider than the cell and rule
        // out nothing.
        let error = deviation.distance() + margin(quad[0] - self.sphere.centre, 2.0 * size_of_quad(quad));
        halves(quad).into_iter().filter_map(|half| self.rank_near(half, error)).reduce(lesser)
    }

    pub(in crate::collide) fn offer_halves(&mut self, number: u32, quad: Quad, deviation: Deviation) {
        for half in halves(quad) {
            self.offer_facet(number, half, deviation.distance());
        }
    }

    /// Offers the quad's two facets if they are close enough, and else opens its quarters, nearest first.
    fn open(&mut self, number: u32, quad: Quad, deviation: Deviation) {
        if self.is_fine(deviation) {
            return self.offer_halves(number, quad, deviation);
        }
        let (quarters, deviation) = (quarters(quad), deviation.of_quarter());
        if self.is_fine(deviation) {
            return quarters.into_iter().for_each(|quarter| self.open(number, quarter, deviation));
        }
        let mut ranks = quarters.map(|quarter| self.rank_quad(quarter, deviation));
        while let Some((index, rank)) = take_least(&mut ranks) {
            if self.wants(rank) {
                self.open(number, quarters[index], deviation);
            }
        }
    }
}

fn size_of_quad(quad: Quad) -> f64 {
    quad.iter().map(|&corner| magnitude(corner - quad[0])).fold(0.0, greater)
}

fn halves([c00, c01, c10, c11]: Quad) -> [[DVec3; 3]; 2] {
    [[c00, c11, c10], [c00, c01, c11]]
}

/// The quarter on the low (0) or high (1) side along x and z.
#[inline]
pub(in crate::collide) fn quarter(quad: Quad, [column, row]: [usize; 2]) -> Quad {
    quarters(quad)[2 * column + row]
}

#[inline]
fn quarters([c00, c01, c10, c11]: Quad) -> [Quad; 4] {
    let [low_x, high_x, low_z, high_z] =
        [(c00, c01), (c10, c11), (c00, c10), (c01, c11)].map(|(from, to)| (from + to) * 0.5);
    let middle = (low_x + high_x) * 0.5;
    [
        [c00, low_x, low_z, middle],
        [low_x, c01, middle, high_z],
        [low_z, middle, c10, high_x],
        [middle, high_z, high_x, c11],
    ]
}
