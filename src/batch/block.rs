//! What the pipeline asks a ground's surface kernel, a block at a time, and what it gets back.

use std::ops::Range;

use crate::math::Slopes;
use crate::simd::{Floats, Mask, NAN, Scalar, Simd, prefetch};

/// Lanes in a block: enough to hide memory latency, few enough that a block's columns stay in the L1 cache.
pub(crate) const BLOCK: usize = 256;

/// `0..len` in ranges of `size`. The last may be shorter.
#[inline(always)]
pub(crate) fn chunks(len: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    (0..len).step_by(size).map(move |start| start..len.min(start + size))
}

/// The triangle of a lane that a grid clamped.
pub(crate) const CLAMPED: u32 = u32::MAX - 1;

/// How much a kernel must work out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    /// Only `height` need be written.
    Height,
    /// Only `height` and the surface's own slopes need be written.
    Slopes,
    /// Everything, with the surface's own slopes.
    Face,
    /// Everything, with the slopes of the blended vertex normals.
    Smooth,
}

/// Up to [`BLOCK`] places to look. A non-finite x or z finds nothing, which is how a lane is switched off.
#[derive(Clone, Copy)]
pub(crate) struct Points<'a> {
    pub(crate) x: &'a [f32],
    pub(crate) z: &'a [f32],
    /// Find the highest ground at or below this; failing that, the lowest. Without it, the highest.
    pub(crate) ceiling: Option<&'a [f32]>,
    pub(crate) detail: Detail,
}

/// The [ceilings](Points::ceiling) of some lanes, which are endless if there are none.
#[inline(always)]
pub(crate) fn gather_ceilings<S: Simd>(s: S, ceilings: Option<&[f32]>, lanes: S::I) -> S::F {
    if let Some(ceilings) = ceilings { s.gather(ceilings, lanes) } else { s.splat(f32::INFINITY) }
}

/// Asks which lanes are *stacked*: they may have ground less than `high` below their ceilings, and under it other ground
/// that is no more than `low` below them.
#[derive(Clone, Copy)]
pub(crate) struct Storeys {
    pub(crate) high: f32,
    pub(crate) low: f32,
}

/// A kernel's answers, in columns as long as the points, rounded up to whole vectors. Where the height is NaN
/// there is no ground, and the other columns may hold anything; so may every lane past the points' length.
pub(crate) struct Found<'a> {
    pub(crate) height: &'a mut [f32],
    pub(crate) slope_x: &'a mut [f32],
    pub(crate) slope_z: &'a mut [f32],
    pub(crate) triangle: &'a mut [u32],
    /// Written by a terrain alone, with its own number for the layer.
    pub(crate) layer: &'a mut [u32],
}

/// One lane of [`Found`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct SurfacePoint {
    pub(crate) height: f32,
    pub(crate) slope_x: f32,
    pub(crate) slope_z: f32,
    pub(crate) triangle: u32,
}

/// One vector of [`Found`].
#[derive(Clone, Copy)]
pub(crate) struct SurfaceVector<F: Floats> {
    pub(crate) height: F,
    pub(crate) slopes: Slopes<F>,
    pub(crate) triangle: F::I,
}

/// What takes a kernel's answers, a vector at a time.
pub(crate) trait Sink {
    /// What it reads. Below `Face`, a triangle need only tell whether it is [`CLAMPED`].
    const DETAIL: Detail;

    /// A sink for some of the lanes, by value. Its slices can stay in registers, and as they have one known
    /// length, the compiler merges their bounds checks.
    fn part(&mut self, lanes: Range<usize>) -> impl Sink;

    /// Takes the vector at `at`. A lane may be given again, with a better answer.
    fn take<S: Simd>(&mut self, s: S, at: usize, surface: SurfaceVector<S::F>);

    /// Prefetches what follows the points at `at`. The caller's columns are read in bursts too short for the hardware prefetcher.
    #[inline(always)]
    fn read_ahead(&self, position: [&[f32]; 2], at: usize) {
        position.into_iter().for_each(|column| prefetch(column, at + BLOCK));
    }
}

/// Takes heights alone, as they are.
impl Sink for &mut [f32] {
    const DETAIL: Detail = Detail::Height;

    #[inline(always)]
    fn part(&mut self, lanes: Range<usize>) -> impl Sink {
        &mut self[lanes]
    }

    #[inline(always)]
    fn take<S: Simd>(&mut self, s: S, at: usize, surface: SurfaceVector<S::F>) {
        s.store(self, at, surface.height);
    }
}

impl Sink for Found<'_> {
    const DETAIL: Detail = Detail::Face;

    #[inline(always)]
    fn part(&mut self, lanes: Range<usize>) -> impl Sink {
        self.lanes(lanes)
    }

    #[inline(always)]
    fn take<S: Simd>(&mut self, s: S, at: usize, surface: SurfaceVector<S::F>) {
        s.store(self.height, at, surface.height);
        self.store_slopes(s, at, surface.slopes);
        s.store_int(self.triangle, at, surface.triangle);
    }
}

impl<F: Floats> SurfaceVector<F> {
    /// Level where there is no ground.
    #[inline(always)]
    pub(crate) fn slopes_or_level(self) -> Slopes<F> {
        let ground = self.height.is_number();
        Slopes { x: ground.select(self.slopes.x, 0.0), z: ground.select(self.slopes.z, 0.0) }
    }
}

impl SurfacePoint {
    pub(crate) const NONE: Self = Self { height: NAN, slope_x: 0.0, slope_z: 0.0, triangle: 0 };

    /// The point in every lane.
    #[inline(always)]
    pub(crate) fn splat<S: Simd>(self, s: S) -> SurfaceVector<S::F> {
        let slopes = Slopes { x: s.splat(self.slope_x), z: s.splat(self.slope_z) };
        SurfaceVector { height: s.splat(self.height), slopes, triangle: s.splat_int(self.triangle) }
    }
}

impl SurfaceVector<<Scalar as Simd>::F> {
    #[inline(always)]
    pub(crate) fn point(self) -> SurfacePoint {
        let Self { height, slopes, triangle } = self;
        SurfacePoint { height: height.0, slope_x: slopes.x.0, slope_z: slopes.z.0, triangle: triangle.0 }
    }
}

impl<'a> Found<'a> {
    pub(crate) const LANES: usize = 5;

    #[inline(always)]
    pub(crate) fn new([height, slope_x, slope_z, triangle, layer]: [&'a mut [f32]; Found::LANES]) -> Self {
        let [triangle, layer] = [triangle, layer].map(bytemuck::must_cast_slice_mut);
        Self { height, slope_x, slope_z, triangle, layer }
    }

    #[inline(always)]
    pub(crate) fn lanes(&mut self, lanes: Range<usize>) -> Found<'_> {
        Found {
            height: &mut self.height[lanes.clone()],
            slope_x: &mut self.slope_x[lanes.clone()],
            slope_z: &mut self.slope_z[lanes.clone()],
            triangle: &mut self.triangle[lanes],
            layer: self.layer,
        }
    }

    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, s: S, at: usize) -> SurfaceVector<S::F> {
        let slopes = Slopes { x: s.load(self.slope_x, at), z: s.load(self.slope_z, at) };
        SurfaceVector { height: s.load(self.height, at), slopes, triangle: s.load_int(self.triangle, at) }
    }

    #[inline(always)]
    pub(crate) fn store_slopes<S: Simd>(&mut self, s: S, at: usize, slopes: Slopes<S::F>) {
        s.store(self.slope_x, at, slopes.x);
        s.store(self.slope_z, at, slopes.z);
    }

    #[inline]
    pub(crate) fn get(&self, lane: usize) -> SurfacePoint {
        let (slope_x, slope_z) = (self.slope_x[lane], self.slope_z[lane]);
        SurfacePoint { height: self.height[lane], slope_x, slope_z, triangle: self.triangle[lane] }
    }

    #[inline]
    pub(crate) fn set(&mut self, lane: usize, spot: Option<SurfacePoint>) {
        let spot = spot.unwrap_or(SurfacePoint::NONE);
        self.height[lane] = spot.height;
        self.slope_x[lane] = spot.slope_x;
        self.slope_z[lane] = spot.slope_z;
        self.triangle[lane] = spot.triangle;
    }
}
