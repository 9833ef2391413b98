//! A block of segments, each as thick as its radius, as the broad phase tests them against boxes. All is in f32, with
//! error bounds.

use super::base::Bases;
use super::layout::Layout;
use super::pairs::{ANY_PAGE, Volumes};
use crate::batch::{LaneSet, RayBlock};
use crate::geometry::RayVector;
use crate::math::vector::{difference, dot, scaled};
use crate::math::{greater, lesser};
use crate::simd::{Engine, Floats, Ints, Mask, Simd, dispatch};

/// The most segments in a block.
pub(crate) const SEGMENTS: usize = 128;
/// Far more than the rounding of a place or a distance, as a share of its size.
pub(super) const ERROR: f32 = 4e-6;
/// A bilinear patch is met as facets, which stray from it by a share of the radius.
const FACETS: f32 = 1.02;

pub(crate) struct Segments<'a> {
    pub(super) engine: Engine,
    pub(super) len: usize,
    /// For each lane, its origin and its padding: the radius and the error bound.
    pub(super) starts: &'a mut [[f32; 4]],
    /// Its unit direction, or zero at rest, and its reach, which is negative once nothing more is wanted.
    pub(super) courses: &'a mut [[f32; 4]],
    /// The distances at which its stretch starts and ends, its error bound, and its radius.
    pub(super) stretches: &'a mut [[f32; 4]],
    /// Of the tier being searched. All that is under a grid counts as in it.
    pub(super) layout: Layout,
    pub(super) has_grids: bool,
    /// Whether any lane takes more than one stretch through it.
    pub(super) has_stretches: bool,
    /// No lane runs further along x or z, with its padding, or rises by four times as much.
    /// It is infinite once any has been cut into stretches.
    pub(super) longest: f32,
    /// The error bounds hold for layers that are no further from zero along any axis.
    pub(super) world: f32,
    /// If the segments are chords: the distance along each lane's whole curve beyond which nothing is wanted.
    pub(super) limits: Option<&'a mut [f32]>,
}

impl Segments<'_> {
    /// Whether anything this far along a lane is still of interest.
    #[inline(always)]
    pub(crate) fn wants(&self, lane: usize, distance: f32) -> bool {
        distance <= self.courses[lane][3]
    }

    /// Nothing further along a lane is wanted; or with a negative distance, nothing at all.
    #[inline(always)]
    pub(crate) fn shorten(&mut self, lane: usize, distance: f32) {
        if let Some(limits) = &mut self.limits {
            limits[lane] = limits[lane].min(distance);
            if distance >= 0.0 {
                return;
            }
        }
        let reach = &mut self.courses[lane][3];
        *reach = lesser(distance * (1.0 + ERROR), *reach);
    }

    /// A vector of lanes, with their reach for a length.
    #[inline(always)]
    pub(crate) fn gather<S: Simd>(&self, s: S, lanes: S::I) -> RayVector<S::F> {
        let ([[x, y, z, _], [dx, dy, dz, length]], [.., radius]) =
            (self.read(s, lanes), self.stretch(s, lanes));
        RayVector { origin: [x, y, z], direction: [dx, dy, dz], length, radius }
    }

    #[inline(always)]
    pub(super) fn read<S: Simd>(&self, s: S, lanes: S::I) -> [[S::F; 4]; 2] {
        [
            s.gather_quads(self.starts.as_flattened(), lanes << 2),
            s.gather_quads(self.courses.as_flattened(), lanes << 2),
        ]
    }

    #[inline(always)]
    pub(super) fn stretch<S: Simd>(&self, s: S, lanes: S::I) -> [S::F; 4] {
        s.gather_quads(self.stretches.as_flattened(), lanes << 2)
    }

    #[inline(always)]
    pub(super) fn load<S: Simd>(&mut self, s: S, (rays, lanes): (&RayBlock<'_>, LaneSet)) {
        let mut longest = s.splat(0.0);
        for at in s.vectors(self.len) {
            let (RayVector { origin, direction, length, radius }, zero) =
                (RayVector::load(s, rays, at), s.splat(0.0));
            // Divided by its largest part first, so that no square overflows or underflows.
            let largest = direction[0].abs().max(direction[1].abs()).max(direction[2].abs());
            let divisor = largest.gt(zero).select(largest, 1.0);
            let direction = [direction[0] / divisor, direction[1] / divisor, direction[2] / divisor];
            let pace = dot(direction, direction).sqrt().max(s.splat(1.0));
            let reach = if rays.ends_at_aim { (largest * pace).min(length) } else { length };
            let reach = (reach * (1.0 + ERROR)).min(s.splat(f32::MAX));
            let error = self.error(origin, [reach, radius]);
            // What f32 cannot hold becomes a point of endless thickness, which meets every box.
            let sound = largest.is_finite() & error.lt(s.splat(1e24));
            let [dx, dy, dz] = scaled(direction, s.splat(1.0) / pace);
            let mut parts = [origin[0], origin[1], origin[2], dx, dy, dz];
            for part in &mut parts {
                *part = sound.select(*part, 0.0);
            }
            let ([x, y, z, dx, dy, dz], radius) = (parts, sound.select(radius, f32::INFINITY));
            let (padding, wanted) = (radius * FACETS + error, s.mask(lanes.bits(at)) & s.live(at, self.len));
            longest = wanted
                .select(reach * dx.abs().max(dz.abs()).max(dy.abs() * 0.25) + padding * 2.0, 0.0)
                .max(longest);
            s.store_quads(self.starts, at, [x, y, z, padding]);
            s.store_quads(self.courses, at, [dx, dy, dz, wanted.select(reach, -1.0)]);
            s.store_quads(self.stretches, at, [zero, s.splat(f32::INFINITY), error, radius]);
        }
        self.longest = s.greatest(longest);
    }

    /// Fits the error bounds of long segments to a tier of this magnitude, so that an ocean does not thicken them among the props.
    #[inline(always)]
    pub(super) fn fit(&mut self, world: f32) {
        if (world <= self.world && self.world <= 4.0 * world)
            || self.longest < 0.5 * lesser(world, self.world)
        {
            return;
        }
        self.world = world;
        dispatch!(self.engine, |s| for at in s.vectors(self.len) {
            let ([x, y, z, _], [.., reach]) = (s.load_quads(self.starts, at), s.load_quads(self.courses, at));
            let [from, to, _, radius] = s.load_quads(self.stretches, at);
            let error = self.error([x, y, z], [reach.abs(), radius]).min(s.splat(f32::MAX));
            s.store_quads(self.starts, at, [x, y, z, radius * FACETS + error]);
            s.store_quads(self.stretches, at, [from, to, error, radius]);
        });
    }

    #[inline(always)]
    fn error<F: Floats>(&self, [x, y, z]: [F; 3], [reach, radius]: [F; 2]) -> F {
        let away = x.abs() + y.abs() + z.abs() + radius;
        (away + reach.min((away + self.world) * 4.0)) * ERROR + 1e-30
    }
}

/// The slab test: the distances between which a padded segment is within a box.
#[inline(always)]
pub(super) fn clip<F: Floats>([start, course]: [[F; 4]; 2], low: [F; 3], high: [F; 3]) -> [F; 2] {
    let (mut enter, mut leave, padding) = (start[3].splat(0.0), course[3], start[3]);
    for axis in 0..3 {
        let rate = padding.splat(1.0) / nonzero(course[axis]);
        let (at_low, at_high) =
            ((low[axis] - start[axis] - padding) * rate, (high[axis] - start[axis] + padding) * rate);
        (enter, leave) = (at_low.min(at_high).max(enter), at_low.max(at_high).min(leave));
    }
    [enter, leave]
}

/// A part of a direction that can be divided by. The change is far within the error bound.
#[inline(always)]
pub(super) fn nonzero<F: Floats>(part: F) -> F {
    part.abs().lt(part.splat(1e-12)).select(part.splat(1e-12), part)
}

/// Tells apart the pages of any one stretch, and is never [`ANY_PAGE`].
#[inline(always)]
pub(super) fn page_key<I: Ints>(column: I, row: I) -> I {
    (column + (row << 15)) | 1 << 31
}

impl Volumes for Segments<'_> {
    const SPAN_PAGES: bool = true;

    #[inline(always)]
    fn meet<S: Simd>(&self, s: S, lanes: S::I, pages: S::I, extents: [[S::F; 4]; 2]) -> (S::M, [S::F; 2]) {
        let ([[west, north, east, south], [bottom, top, ..]], segment @ [start, course]) =
            (extents, self.read(s, lanes));
        let low = [west, if self.has_grids { s.splat(f32::NEG_INFINITY) } else { bottom }, north];
        let span @ [enter, leave] = clip(segment, low, [east, top, south]);
        let mut pair = enter.le(leave) & bottom.le(top);
        if !self.has_grids {
            let ([origin @ .., _], [way @ .., _]) = (start, course);
            let (from, to) =
                (difference(origin, scaled(way, -enter)), difference(origin, scaled(way, -leave)));
            pair = pair
                & !Bases(extents).are_missed(
                    [[from[0], from[2]], [to[0], to[2]]],
                    start[3],
                    from[1].max(to[1]) + start[3],
                );
        }
        if pair.any() {
            // Many pages and stretches may find one layer. Only those where the segment enters its box report it.
            if self.has_stretches {
                let [from, to, ..] = self.stretch(s, lanes);
                pair = pair & enter.ge(from) & enter.lt(to);
            }
            let column = self.layout.page(0, (start[0] + course[0] * enter).max(west).min(east));
            let row = self.layout.page(1, (start[2] + course[2] * enter).max(north).min(south));
            pair = pair & (pages.equals(ANY_PAGE) | pages.eq(page_key(column, row)));
        }
        (pair, span)
    }

    #[inline(always)]
    fn heights(&self, lane: usize) -> [f32; 2] {
        let ([_, y, _, padding], [_, rise, _, reach]) = (self.starts[lane], self.courses[lane]);
        let [from, to, error, _] = self.stretches[lane];
        let ([first, last], padding) =
            ([from, lesser(to, reach)].map(|at| y + rise * at), padding + error * 2.0);
        [lesser(first, last) - padding, greater(first, last) + padding]
    }
}
