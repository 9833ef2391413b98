//! The entry point of a batch of heights: checks the call, then sends it on.

use super::view::View;
use crate::Error;
use crate::batch::{Output, Probes, Scan, Summary};
use crate::simd::Runner;

/// Refuses a bad call before anything is written.
#[inline(always)]
pub(super) fn check(view: View<'_>, probes: &Probes<'_>, output: &Output<'_>) -> Result<Runner, Error> {
    probes.check()?;
    output.check(probes)?;
    view.check_normals(probes.settings.normals)?;
    Runner::choose(probes.settings.backend)
}

pub(super) fn sample(view: View<'_>, probes: &Probes<'_>, output: &mut Output<'_>) -> Result<Summary, Error> {
    Ok(check(view, probes, output)?.sample(view, probes, output))
}

pub(super) fn check_scan(scan: &Scan<'_>, heights: &[f32]) -> Result<Runner, Error> {
    scan.check(heights.len())?;
    Runner::choose(scan.probes.settings.backend)
}

pub(super) fn scan(view: View<'_>, scan: &Scan<'_>, heights: &mut [f32]) -> Result<Summary, Error> {
    Ok(check_scan(scan, heights)?.scan(view, scan, heights))
}
