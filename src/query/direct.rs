//! The commonest batches, heights with or without normals on a grid, straight from the kernel to the caller's lanes.

use super::load::Stance;
use super::view::View;
use crate::batch::{Normals, Output, Probes, Summary};
use crate::grid::{HeightGrid, Sink};
use crate::math::Slopes;
use crate::simd::{Engine, Floats, Mask, NAN, Simd, dispatch};

/// `None`, with nothing written, if the batch needs more stages than that.
#[inline]
pub(super) fn sample(
    view: View<'_>,
    engine: Engine,
    probes: &Probes<'_>,
    output: &mut Output<'_>,
) -> Option<Summary> {
    let (View::Shape(crate::terrain::Shape::Grid(grid)), settings) = (view, &probes.settings) else {
        return None;
    };
    let plain_probes = !Stance::needs_staging(probes, output)
        && settings.footprint.is_none()
        && settings.normals == Normals::Face
        && probes.normal_field.is_none();
    let plain_output = !(output.needs_identity() || output.needs_heading() || output.slope.is_some());
    if !(plain_probes && plain_output && grid.can_stream()) {
        return None;
    }
    let (len, fallback) = (probes.len(), settings.fallback.filter(|height| !height.is_nan()));
    let heights = Heights {
        lane: &mut output.height.as_deref_mut()?[..len],
        // A sum is a negative zero only if both its terms are.
        offset: settings.offset + 0.0,
        fallback: fallback.map_or(NAN, |height| height + 0.0),
        misses: 0,
    };
    let misses = match &mut output.normal {
        None => heights.fill(engine, grid, probes.x, probes.z),
        Some([x, y, z]) => dispatch!(engine, |s| {
            let len = probes.len();
            let mut contacts =
                Contacts { heights: heights.cut(len), normal: [&mut x[..len], &mut y[..len], &mut z[..len]] };
            grid.stream(s, probes.x, probes.z, &mut contacts);
            contacts.heights.misses
        }),
    };
    Some(Summary { lanes: probes.len(), misses })
}

pub(super) struct Heights<'a> {
    lane: &'a mut [f32],
    offset: f32,
    fallback: f32,
    misses: usize,
}

impl<'a> Heights<'a> {
    /// Takes heights as they are found. Adding a negative zero changes no bit.
    pub(super) fn unchanged(lane: &'a mut [f32]) -> Self {
        Self { lane, offset: -0.0, fallback: NAN, misses: 0 }
    }

    /// Gives the count of misses. The grid must be one that can stream.
    pub(super) fn fill(self, engine: Engine, grid: &HeightGrid, x: &[f32], z: &[f32]) -> usize {
        dispatch!(engine, |s| {
            let mut heights = self.cut(x.len());
            grid.stream(s, x, z, &mut heights);
            heights.misses
        })
    }

    /// Lets one test of the end serve both inputs and outputs.
    #[inline(always)]
    fn cut(self, len: usize) -> Self {
        Self { lane: &mut self.lane[..len], ..self }
    }
}

impl Sink for Heights<'_> {
    #[inline(always)]
    fn take<S: Simd>(&mut self, s: S, at: usize, height: S::F, _: Slopes<S::F>) {
        let ground = height.is_number();
        self.misses += (!ground & s.live(at, self.lane.len())).count();
        s.store(self.lane, at, ground.select(height + self.offset, self.fallback));
    }
}

struct Contacts<'a> {
    heights: Heights<'a>,
    normal: [&'a mut [f32]; 3],
}

impl Sink for Contacts<'_> {
    #[inline(always)]
    fn take<S: Simd>(&mut self, s: S, at: usize, height: S::F, slopes: Slopes<S::F>) {
        let ground = height.is_number();
        let normal = Slopes { x: ground.select(slopes.x, 0.0), z: ground.select(slopes.z, 0.0) }.normal();
        self.heights.take(s, at, height, slopes);
        s.store(self.normal[0], at, normal[0]);
        s.store(self.normal[1], at, normal[1]);
        s.store(self.normal[2], at, normal[2]);
    }
}
