//! Scans: the load stage for a block of units, then the surface for their points, a unit's side by side.

use std::ops::Range;

use super::fused;
use super::load::{self, Units};
use super::storey::{self, Around, Centre};
use super::view::{POINTS, View};
use crate::batch::{BLOCK, Detail, Found, Output, Points, Scan, Summary, chunks};
use crate::math::Turn;
use crate::shape::Shape;
use crate::simd::{Engine, Floats, MAX_WIDTH, Mask, Scalar, Scratch, Simd, dispatch};

/// A longer pattern is taken in parts.
const PART: usize = POINTS / 2;
/// The points that are asked for at once. A unit's last vector may overshoot them.
const FILL: usize = POINTS - MAX_WIDTH;

/// On a terrain, a pattern of so many points gets blocks of its own, so that the layers under it are found once.
const ALONE: usize = 96;

/// Part of the pattern, around a block of units.
struct Pattern<'a> {
    units: &'a Units<'a>,
    /// Which of the offsets, and of how many.
    part: Range<usize>,
    whole: usize,
    /// Along each unit's x and z, and the distance from it.
    offsets: [&'a [f32]; 3],
    /// The ground under each unit, or its feet if there is none; if the scan picks a storey.
    centres: Option<&'a Found<'a>>,
    furthest: f32,
}

/// Answers a scan that has been checked.
pub(super) fn run(view: View<'_>, engine: Engine, scan: &Scan<'_>, heights: &mut [f32]) -> Summary {
    let (Scan { probes, offsets }, output, mut misses) = (scan, Output::new(), 0);
    let mut loaded = load::Room::new();
    let mut pattern = Scratch::<3, PART>::new();
    let mut centres = Scratch::<_, BLOCK>::new();
    let mut points = Scratch::<5, POINTS>::new();
    let mut loader = load::Loader::new(&mut loaded, probes, &output);
    let [across, along, distance] = pattern.lanes(offsets.len().min(PART));
    let mut centres = Found::new(centres.lanes(probes.len().min(BLOCK)));
    let mut points = points.lanes((heights.len() + MAX_WIDTH).min(POINTS));
    for part in chunks(offsets.len(), PART) {
        for (index, &[x, z]) in offsets[part.clone()].iter().enumerate() {
            (across[index], along[index], distance[index]) = (x, z, (x * x + z * z).sqrt());
        }
        let furthest = distance[..part.len()].iter().copied().fold(0.0, f32::max);
        for block in chunks(probes.len(), BLOCK) {
            let units = &loader.load(engine, probes, &output, block.clone(), true);
            let feet = probes.y.filter(|_| view.has_storeys());
            if let Some(feet) = feet {
                let points =
                    Points { x: units.x, z: units.z, ceiling: units.ceiling, detail: Detail::Slopes };
                view.sample_block(engine, &points, None, &mut centres);
                for (row, lane) in block.clone().enumerate() {
                    if centres.height[row].is_nan() {
                        (centres.height[row], centres.slope_x[row], centres.slope_z[row]) =
                            (*feet.get(lane), 0.0, 0.0);
                    }
                }
            }
            let (part, whole, centres) = (part.clone(), offsets.len(), feet.and(Some(&centres)));
            let pattern =
                Pattern { units, part, whole, offsets: [across, along, distance], centres, furthest };
            misses += pattern.answer(view, engine, &mut points, &mut heights[block.start * whole..]);
        }
    }
    Summary { lanes: heights.len(), misses }
}

impl Pattern<'_> {
    /// Fills the block's rows of `heights`, and counts the points with no ground.
    fn answer(
        &self,
        view: View<'_>,
        engine: Engine,
        points: &mut [&mut [f32]; 5],
        heights: &mut [f32],
    ) -> usize {
        let (units, len, mut misses) = (self.units, self.part.len(), 0);
        let is_alone = matches!(view, View::Terrain(_)) && len >= ALONE;
        for lanes in chunks(units.len(), if is_alone { 1 } else { FILL / len }) {
            let (count, [x, z, low, high, found]) = (lanes.len() * len, &mut *points);
            dispatch!(engine, |s| self.aim(s, lanes.clone(), [x, z, low, high]));
            // Whole rows lie side by side, as their points do, so a grid's kernel can store them itself.
            if let View::Shape(Shape::Grid(grid)) = view
                && len == self.whole
                && units.fallback.each.is_none()
            {
                let rows = &mut heights[lanes.start * len..][..count];
                let settings =
                    [units.offset.all, units.fallback.all].map(|value| Scalar.splat(value).canonical().0);
                misses +=
                    fused::heights_alone(grid, engine, ([&x[..count], &z[..count]], None), rows, settings);
                continue;
            }
            let around = Around {
                x: &x[..count],
                z: &z[..count],
                ceilings: self.centres.and(Some([&low[..count], &high[..count]])),
                furthest: self.furthest,
                step: units.step,
            };
            around.find(view, engine, found, &|point| {
                self.centres.map_or(Centre::default(), |centres| {
                    Centre::of(units, centres, lanes.start + point / len)
                })
            });
            misses += dispatch!(engine, |s| self.store(s, lanes.clone(), found, heights));
        }
        misses
    }

    #[inline(always)]
    fn aim<S: Simd>(&self, s: S, lanes: Range<usize>, [xs, zs, low, high]: [&mut [f32]; 4]) {
        let (units, [across, along, distance]) = (self.units, self.offsets);
        for (lane, first) in lanes.zip((0..).step_by(self.part.len())) {
            let (half, place) = (units.half_yaws.at(lane), [s.splat(units.x[lane]), s.splat(units.z[lane])]);
            let yaw = Turn { sin: s.splat(half.sin), cos: s.splat(half.cos) }.doubled();
            for at in s.vectors(self.part.len()) {
                let [x, z] = yaw.place(place, [s.load(across, at), s.load(along, at)]);
                s.store(xs, first + at, x);
                s.store(zs, first + at, z);
                if let Some(centres) = self.centres {
                    let unit = [s.splat(centres.height[lane]), s.splat(units.step.at(lane))];
                    let slopes = [s.splat(centres.slope_x[lane]), s.splat(centres.slope_z[lane])];
                    let ceilings =
                        storey::ceilings(unit, slopes, ([x - place[0], z - place[1]], s.load(distance, at)));
                    s.store(low, first + at, ceilings[0]);
                    s.store(high, first + at, ceilings[1]);
                }
            }
        }
    }

    #[inline(always)]
    fn store<S: Simd>(&self, s: S, lanes: Range<usize>, found: &[f32], heights: &mut [f32]) -> usize {
        let (units, len, mut misses) = (self.units, self.part.len(), 0);
        for (lane, first) in lanes.zip((0..).step_by(len)) {
            let row = &mut heights[lane * self.whole..][self.part.clone()];
            let (offset, fallback) =
                (s.splat(units.offset.all), s.splat(units.fallback.at(lane)).canonical());
            for at in s.vectors(len) {
                let height = s.load(found, first + at);
                s.store(row, at, height.is_number().select(height + offset, fallback));
                misses += (s.live(at, len) & !height.is_number()).count();
            }
        }
        misses
    }
}
