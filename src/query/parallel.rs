//! A batch on rayon's threads.

use std::ops::Range;

use super::cast::Caster;
use super::sample;
use super::view::View;
use crate::Error;
use crate::batch::{BLOCK, Hit, Hits, Output, Probes, Rays, Summary};
use crate::simd::Runner;

/// Waking the pool can take 125 microseconds, in which one thread does about this many plain grid lanes.
const SERIAL_WORK: usize = 1 << 17;
/// Pieces are smaller than that, so that threads finish together.
const PIECE_WORK: usize = 1 << 15;

pub(crate) fn sample(view: View<'_>, probes: &Probes<'_>, output: &mut Output<'_>) -> Result<Summary, Error> {
    let runner = sample::check(view, probes, output)?;
    let feelers = if probes.settings.footprint.is_some() { 5 } else { 1 };
    let work_a_lane = feelers * if view.has_storeys() { 6 } else { 1 };
    if probes.len() < SERIAL_WORK / work_a_lane || rayon::current_num_threads() == 1 {
        return Ok(runner.sample(view, probes, output));
    }
    Ok(split(view, runner, *probes, std::mem::take(output), PIECE_WORK / work_a_lane))
}

fn split(
    view: View<'_>,
    runner: Runner,
    probes: Probes<'_>,
    mut output: Output<'_>,
    piece: usize,
) -> Summary {
    if probes.len() <= piece {
        return runner.sample(view, &probes, &mut output);
    }
    let middle = (probes.len() / 2).next_multiple_of(BLOCK);
    let (probes, output) = (probes.split_at(middle), output.split_at(middle));
    let (front, back) = rayon::join(
        || split(view, runner, probes.0, output.0, piece),
        || split(view, runner, probes.1, output.1, piece),
    );
    front + back
}

/// A ray takes about as long as this many plain grid lanes.
const WORK_A_RAY: usize = 64;

pub(crate) fn cast(view: View<'_>, rays: &Rays<'_>, hits: &mut Hits<'_>) -> Result<Summary, Error> {
    let caster = Caster::for_batch(view, rays, hits)?;
    if rays.len() < SERIAL_WORK / WORK_A_RAY || rayon::current_num_threads() == 1 {
        return Ok(caster.run(rays, hits));
    }
    Ok(split_rays(&caster, *rays, std::mem::take(hits)))
}

fn split_rays(caster: &Caster<'_>, rays: Rays<'_>, mut hits: Hits<'_>) -> Summary {
    if rays.len() <= PIECE_WORK / WORK_A_RAY {
        return caster.run(&rays, &mut hits);
    }
    let middle = (rays.len() / 2).next_multiple_of(BLOCK);
    let (rays, hits) = (rays.split_at(middle), hits.split_at(middle));
    let (front, back) =
        rayon::join(|| split_rays(caster, rays.0, hits.0), || split_rays(caster, rays.1, hits.1));
    front + back
}

/// A sphere takes about as long as this many plain grid lanes.
const WORK_A_SPHERE: usize = 256;

pub(crate) fn on_all_threads(hits: Hits<'_>, len: usize, answer: &(dyn Fn(usize) -> Hit + Sync)) -> Summary {
    fn split(hits: Hits<'_>, lanes: Range<usize>, answer: &(dyn Fn(usize) -> Hit + Sync)) -> Summary {
        if lanes.len() <= PIECE_WORK / WORK_A_SPHERE {
            return hits.fill(lanes, answer);
        }
        let (middle, (front, back)) = (lanes.start + lanes.len() / 2, hits.split_at(lanes.len() / 2));
        let (front, back) = rayon::join(
            || split(front, lanes.start..middle, answer),
            || split(back, middle..lanes.end, answer),
        );
        front + back
    }
    if len < SERIAL_WORK / WORK_A_SPHERE { hits.fill(0..len, answer) } else { split(hits, 0..len, answer) }
}
