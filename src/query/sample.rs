//! The entry point of a batch of heights: checks the call, then sends it on.

use super::view::View;
use crate::Error;
use crate::batch::{Output, Probes, Summary};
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
