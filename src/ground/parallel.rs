//! A batch on rayon's threads.

use super::{View, driver};
use crate::Error;
use crate::lanes::{BLOCK, Output, Probes, Summary};
use crate::simd::Engine;

/// Waking the pool can take 125 microseconds, in which one thread does about this many plain grid lanes.
const SERIAL_WORK: usize = 1 << 17;
/// Pieces are smaller than that, so that threads finish together.
const PIECE_WORK: usize = 1 << 15;

pub(crate) fn sample(view: View<'_>, probes: &Probes<'_>, output: &mut Output<'_>) -> Result<Summary, Error> {
    let engine = driver::check(probes, output)?;
    let feelers = if probes.settings.footprint.is_some() { 5 } else { 1 };
    let work_a_lane = feelers * if view.has_storeys() { 6 } else { 1 };
    if probes.len() < SERIAL_WORK / work_a_lane || rayon::current_num_threads() == 1 {
        return Ok(driver::run(view, engine, probes, output));
    }
    Ok(split(view, engine, *probes, std::mem::take(output), PIECE_WORK / work_a_lane))
}

fn split(
    view: View<'_>,
    engine: Option<Engine>,
    probes: Probes<'_>,
    mut output: Output<'_>,
    piece: usize,
) -> Summary {
    if probes.len() <= piece {
        return driver::run(view, engine, &probes, &mut output);
    }
    let middle = (probes.len() / 2).next_multiple_of(BLOCK);
    let (probes, output) = (probes.split_at(middle), output.split_at(middle));
    let (front, back) = rayon::join(
        || split(view, engine, probes.0, output.0, piece),
        || split(view, engine, probes.1, output.1, piece),
    );
    front + back
}
