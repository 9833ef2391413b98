//! The commonest batch, heights and normals of points on a grid, straight from the kernel to the caller's lanes.

use super::View;
use super::stance::Stance;
use crate::grid::Sink;
use crate::lanes::{NAN, Normals, Output, Probes, Summary};
use crate::pose::Slopes;
use crate::simd::{Engine, Floats, Mask, Simd, dispatch};

/// `None`, with nothing written, if the batch needs more stages than that.
#[inline]
pub(super) fn sample(
    view: View<'_>,
    engine: Engine,
    probes: &Probes<'_>,
    output: &mut Output<'_>,
) -> Option<Summary> {
    let (View::Grid(grid), settings) = (view, &probes.settings) else { return None };
    let plain_probes = !Stance::needs_staging(probes, output)
        && settings.footprint.is_none()
        && settings.normals == Normals::Face
        && probes.normal_field.is_none();
    let plain_output = !(output.needs_identity() || output.needs_heading() || output.slope.is_some());
    if !(plain_probes && plain_output && grid.can_stream()) {
        return None;
    }
    let (Some(height), Some([x, y, z])) = (&mut output.height, &mut output.normal) else { return None };
    let misses = dispatch!(engine, |s| {
        let len = probes.len();
        let mut contacts = Contacts {
            height: &mut height[..len],
            normal: [&mut x[..len], &mut y[..len], &mut z[..len]],
            // A sum is a negative zero only if both its terms are.
            offset: settings.offset + 0.0,
            fallback: settings.fallback.filter(|height| !height.is_nan()).map_or(NAN, |height| height + 0.0),
            misses: 0,
        };
        grid.stream(s, probes.x, probes.z, &mut contacts);
        contacts.misses
    });
    Some(Summary { lanes: probes.len(), misses })
}

struct Contacts<'a> {
    height: &'a mut [f32],
    normal: [&'a mut [f32]; 3],
    offset: f32,
    fallback: f32,
    misses: usize,
}

impl Sink for Contacts<'_> {
    #[inline(always)]
    fn take<S: Simd>(&mut self, s: S, at: usize, height: S::F, slopes: Slopes<S::F>) {
        let ground = height.is_number();
        let normal =
            Slopes { x: slopes.x.when_else(ground, 0.0), z: slopes.z.when_else(ground, 0.0) }.normal();
        self.misses += (!ground & s.live(at, self.height.len())).count();
        s.store(self.height, at, (height + self.offset).when_else(ground, self.fallback));
        s.store(self.normal[0], at, normal[0]);
        s.store(self.normal[1], at, normal[1]);
        s.store(self.normal[2], at, normal[2]);
    }
}
